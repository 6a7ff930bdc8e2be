"""Runs a machine on a word, and finds what is wrong with it. Guards are not evaluated: each may hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from sketchapp.ink.clusters import reachable
from sketchapp.packs.pack import Problem
from sketchapp.packs.states.machine import EMPTY, Machine, State, Transition


class Step(NamedTuple):
    """A moment in a run."""

    states: list[State]  # where the machine may be; none if it is stuck
    taken: list[Transition]  # to get there


def entered(state: State) -> list[State]:
    """The innermost states that entering this one leads to: its marked children, or else the first drawn."""
    if not state.children:
        return [state]
    children = [child for child in state.children if child.initial] or state.children[:1]
    return [leaf for child in children for leaf in entered(child)]


def moves(machine: Machine, state: State, symbol: str) -> list[Transition]:
    """A nested state's own transitions come before those of the states round it.

    An unlabelled way out of a container is taken once its contents have ended.
    """
    for level in state.lineage():
        found = [each for each in machine.transitions if each.source is level and symbol in each.symbols]
        if found and (level is state or symbol != EMPTY or state.is_end):
            return found
    return []


def _closed(machine: Machine, states: Iterable[State], taken: Iterable[Transition]) -> Step:
    """With all that can be reached by reading nothing."""
    found, taken = list(dict.fromkeys(states)), list(taken)
    for state in found:
        for transition in moves(machine, state, EMPTY):
            taken.append(transition)
            found += [leaf for leaf in entered(transition.target) if leaf not in found]
    return Step(sorted(found, key=lambda state: state.key), taken)


def starting_states(machine: Machine) -> list[State]:
    """With none marked, the first drawn is taken."""
    return [leaf for start in machine.starts or machine.states[:1] for leaf in entered(start)]


def run(machine: Machine, word: Sequence[str]) -> list[Step]:
    """Before the first symbol, and after each."""
    steps = [_closed(machine, starting_states(machine), ())]
    for symbol in word:
        taken = [transition for state in steps[-1].states for transition in moves(machine, state, symbol)]
        steps.append(_closed(machine, (leaf for each in taken for leaf in entered(each.target)), taken))
    return steps


def accepts(step: Step) -> bool:
    """A bull's-eye within a state ends only that state."""
    return any(state.accepting and not (state.is_end and state.parent) for state in step.states)


def symbols_in(machine: Machine, word: str) -> list[str]:
    """The longest of the machine's symbols that fits is taken each time. Spaces and commas between them are skipped."""
    known = sorted((symbol for symbol in machine.alphabet if symbol != EMPTY), key=len, reverse=True)
    unknown = r"[^\s,]" if all(len(symbol) == 1 for symbol in known) else r"[^\s,]+"
    found = re.findall("|".join([*map(re.escape, known), unknown]), word)
    return [symbol for symbol in found if symbol != EMPTY]


def problems_in(machine: Machine) -> Iterator[Problem]:
    """Of its start, of what can be reached, and of choices that the input does not settle."""
    if not machine.starts:
        first = machine.states[0]
        yield Problem(f"No start is marked, so {first.name} is taken for it", first.box)
    for extra in machine.starts[1:]:
        yield Problem(f"Nondeterministic: {extra.name} is a second start", extra.box)
    yield from _unreachable(machine)
    is_automaton = any(state.accepting and not state.is_end for state in machine.states)
    for state in machine.states:
        ways = [transition for transition in machine.transitions if transition.source is state]
        clashes = {
            symbol
            for one, other in combinations(ways, 2)
            if one.target is not other.target and (one.guard == other.guard or not one.guard or not other.guard)
            for symbol in set(one.symbols) & set(other.symbols)
        }
        for symbol in sorted(clashes - {EMPTY}):
            yield Problem(f"Nondeterministic: {state.name} has more than one way out on {symbol}", state.box)
        if any(way.text and EMPTY in way.symbols and not way.output for way in ways) or EMPTY in clashes:
            yield Problem(f"Nondeterministic: {state.name} may be left on {EMPTY}", state.box)
        if is_automaton and any(not way.text for way in ways):
            yield Problem(f"A way out of {state.name} has no label, so it is taken as {EMPTY}", state.box)


def _unreachable(machine: Machine) -> Iterator[Problem]:
    def onward(state: State) -> list[State]:
        ways = (transition for symbol in machine.alphabet for transition in moves(machine, state, symbol))
        return [leaf for transition in ways for leaf in entered(transition.target)]

    reached = {state for start in starting_states(machine) for state in reachable(start, onward)}
    for state in machine.leaves:
        if state not in reached:
            yield Problem(f"{state.name} cannot be reached", state.box)


def transition_table(machine: Machine) -> list[list[str]]:
    """A row for each innermost state, with where each symbol leads. States that share a name are numbered."""
    names, starts = unique_names(machine), [leaf for start in machine.starts for leaf in entered(start)]
    rows = [["state", "start", "accepting", *machine.alphabet]]
    for state in machine.leaves:
        targets = (
            dict.fromkeys(names[leaf] for way in moves(machine, state, symbol) for leaf in entered(way.target))
            for symbol in machine.alphabet
        )
        marks = ("yes" if state in starts else ""), ("yes" if accepts(Step([state], [])) else "")
        rows.append([names[state], *marks, *(" | ".join(each) for each in targets)])
    return rows


def unique_names(machine: Machine) -> dict[State, str]:
    """The second state of a name has (2) after it, and so on."""
    names: dict[State, str] = {}
    for state in machine.states:
        options = (f"{state.name} ({count})" for count in range(2, len(machine.states) + 2))
        names[state] = next(name for name in (state.name, *options) if name not in names.values())
    return names
