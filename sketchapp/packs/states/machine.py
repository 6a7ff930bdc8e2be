"""The states and transitions that a diagram shows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import unmarked
from sketchapp.packs.graph import edges_of
from sketchapp.packs.states.looks import StatesDiagram
from sketchapp.recognition.reading import Item

EMPTY = "ε"  # the symbol of a transition that reads nothing
_EMPTY_SPELLINGS = ("ε", "ϵ", "∈", "λ", "Λ", "eps", "epsilon", "lambda")
_START_WORDS = re.compile(r"(start|begin|init\w*|reset|ini[cz]io|d[ée]but)\W*", re.IGNORECASE)
_ACTION = re.compile(r".*[/=;:].*")


@dataclass(eq=False)
class State:
    """`key` is its item's. One that was drawn with no name is given one."""

    key: int
    name: str
    box: Box
    actions: list[str] = field(default_factory=list)
    accepting: bool = False
    is_end: bool = False  # a bull's-eye
    is_choice: bool = False  # a diamond
    initial: bool = False
    parent: "State | None" = None
    children: list["State"] = field(default_factory=list)

    def lineage(self) -> list["State"]:
        """Itself, then each state that it is nested in."""
        return [self, *(self.parent.lineage() if self.parent else ())]


class Transition(NamedTuple):
    """An arrow with two heads is two of these."""

    item: Item
    source: State
    target: State
    text: str  # all that is written by it
    symbols: tuple[str, ...]  # it is taken on any one of these
    guard: str
    output: str


class Machine(NamedTuple):
    """Its states are in drawing order, nested ones among them."""

    states: list[State]
    transitions: list[Transition]

    @property
    def leaves(self) -> list[State]:
        """The states that hold no others."""
        return [state for state in self.states if not state.children]

    @property
    def starts(self) -> list[State]:
        """Those that are marked. A nested one counts only when none is marked at the top."""
        marked = [state for state in self.states if state.initial]
        outermost = dict.fromkeys(state.lineage()[-1] for state in marked)
        return [state for state in marked if not state.parent] or list(outermost)

    @property
    def alphabet(self) -> list[str]:
        """The symbols on its transitions, in order, with the empty one last."""
        symbols = {symbol for transition in self.transitions for symbol in transition.symbols}
        return sorted(symbols, key=lambda symbol: (symbol == EMPTY, symbol))


def parsed(rows: list[str]) -> tuple[tuple[str, ...], str, str]:
    """A label's symbols, guard and output, from `a, b` or `event [guard] / output`.

    Single letters may be stacked in place of commas. A label that is only a guard stands as its own symbol.
    """
    rows = [unmarked(row).strip() for row in rows]
    label = ("," if all(len(row.strip(", ")) == 1 for row in rows) else " ").join(rows)
    guard = " ".join(re.findall(r"\[[^\]]*\]?", label))
    events, _, output = re.sub(r"\[[^\]]*\]?", "", label).partition("/")
    if guard and "{" in events:  # an action in braces, as Stateflow writes it
        events, brace, action = events.partition("{")
        output = brace + action + output
    names = (name.strip() for name in re.split(r"[,|](?![^(]*\))", events.strip().strip("{}")))
    symbols = [EMPTY if name in _EMPTY_SPELLINGS else name for name in names if name]
    return tuple(dict.fromkeys(symbols or [guard or EMPTY])), guard, output.strip()


def _state(diagram: StatesDiagram, item: Item) -> State:
    rows = diagram.rows(diagram.reading.texts_of(item))
    count = next((at for at, row in enumerate(rows) if at and _ACTION.fullmatch(row)), len(rows))
    return State(
        item.key,
        " ".join(rows[:count]).rstrip(":"),
        diagram.box(item),
        rows[count:],
        accepting=item.label == "final-state",
        is_end=diagram.is_bulls_eye(item),
        is_choice=item.label == "diamond",
    )


def _name_the_rest(states: list[State]) -> None:
    taken = {state.name for state in states}
    for state in (state for state in states if not state.name):
        stem = "end" if state.is_end else "choice" if state.is_choice else "s"
        names = (stem + str(count or "") for count in range(stem == "s", len(states) + 2))
        state.name = next(name for name in names if name not in taken)
        taken.add(state.name)


def is_start_arrow(diagram: StatesDiagram, arrow: Item) -> bool:
    """One that comes from nowhere, from a dot, or from a word such as "start"."""
    source, _ = diagram.ends(arrow)
    if source and source.is_text:
        return bool(_START_WORDS.fullmatch(unmarked(diagram.caption(source))))
    return source is None or source.label == "start"


def whole_machine(diagram: StatesDiagram) -> Machine:
    """Everything on the page."""
    items = diagram.labelled("state", "final-state")
    items += [item for item in diagram.labelled("diamond") if diagram.reading.referrers(item)]
    states = {item.key: _state(diagram, item) for item in items}
    for item in items:
        if (around := diagram.container(item)) and around.key in states:
            states[item.key].parent = states[around.key]
            states[around.key].children.append(states[item.key])
    _name_the_rest(list(states.values()))
    for arrow in diagram.labelled("transition"):
        if (first := diagram.ends(arrow)[1]) and first.key in states and is_start_arrow(diagram, arrow):
            states[first.key].initial = True
    transitions = []
    for edge in edges_of(diagram):
        source, target = states.get(edge.source.key), states.get(edge.target.key)
        if source and target and edge.directed:
            rows = diagram.rows(diagram.reading.texts_of(edge.item))
            ways = [(source, target)] + ([(target, source)] if edge.both_ways and source is not target else [])
            transitions += [Transition(edge.item, start, end, " ".join(rows), *parsed(rows)) for start, end in ways]
    return Machine(list(states.values()), transitions)


def parts_of(whole: Machine) -> Iterator[Machine]:
    """Each machine on a page. A state that is joined to nothing goes with the nearest."""
    joined: dict[State, list[State]] = {state: [*state.children, *state.lineage()[1:2]] for state in whole.states}
    for transition in whole.transitions:
        joined[transition.source].append(transition.target)
        joined[transition.target].append(transition.source)
    linked = [state for state in whole.states if joined[state] or state.initial] or whole.states[:1]
    for lone in (state for state in whole.states if state not in linked):
        nearest = min(linked, key=lambda state: abs(state.box.centre - lone.box.centre))
        joined[nearest].append(lone)
        joined[lone].append(nearest)
    for part in components(whole.states, joined.__getitem__):
        states = sorted(part, key=lambda state: state.key)
        yield Machine(states, [transition for transition in whole.transitions if transition.source in states])
