"""What the meaning panel shows of a machine: its table, its faults, and a word running through it."""

from collections.abc import Iterable

from sketchapp.packs.pack import Button, Buttons, Field, Inputs, Insight
from sketchapp.packs.states.looks import StatesDiagram
from sketchapp.packs.states.machine import Machine, parts_of, whole_machine
from sketchapp.packs.states.running import Step, accepts, problems_in, run, symbols_in, transition_table
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import Line, Mark

_RUNNING, _ACCEPTED, _REJECTED = "#2563eb", "#16a34a", "#dc2626"
_GLOW = 5.0  # pixels


def explain(diagram: StatesDiagram, inputs: Inputs) -> Insight:
    """`inputs` has the word, and the place that it has been stepped to."""
    if not (machines := list(parts_of(whole_machine(diagram)))):
        return Insight()
    word = inputs.get("word", "")
    length = max(len(symbols_in(machine, word)) for machine in machines)
    # The place is kept with its word, so that a new word is shown run to its end.
    place, _, of_word = inputs.get("place", "").partition(" ")
    at = min(int(place), length) if place.isdecimal() and of_word == word else length

    def button(text: str, to: int) -> Button:
        return Button(text, {"place": f"{to} {word}"} if 0 <= to <= length and to != at else None)

    steps = Buttons((button("Restart", 0), button("Back", at - 1), button("Step", at + 1), button("End", length)))
    parts = [
        _section(diagram, machine, word, at, (f"Machine {count}" if len(machines) > 1 else ""))
        for count, machine in enumerate(machines, 1)
    ]
    return Insight(controls=[Field("word", "Word", "letters, or events with spaces between"), steps], parts=parts)


def _section(diagram: StatesDiagram, machine: Machine, word: str, at: int, title: str) -> Insight:
    symbols = symbols_in(machine, word)
    steps = run(machine, symbols[:at])
    now, is_over = steps[-1], at >= len(symbols)
    can_accept = any(state.accepting and (symbols or not state.is_end) for state in machine.states)
    lines = [f"{_joined(symbols[:at])} ▸ {_joined(symbols[at:])}".strip()] if symbols else []
    if now.states:
        lines.append("In " + " or ".join(state.name for state in now.states))
    else:
        last = sum(bool(step.states) for step in steps) - 1
        lines.append(f"No way out of {' or '.join(state.name for state in steps[last].states)} on {symbols[last]}")
    if outputs := [way.output for step in steps for way in step.taken if way.output]:
        lines += ["Output: " + " ".join(outputs)] if all(len(step.states) <= 1 for step in steps) else []
    colour = _RUNNING
    if can_accept and (is_over or not now.states):
        colour = _ACCEPTED if accepts(now) else _REJECTED
        lines.append(f"{'The word' if symbols else 'The empty word'} is {'accepted' if accepts(now) else 'rejected'}")
    header, *rows = transition_table(machine)
    table = [["", *header[3:]]] + [
        [("→" if start else "") + ("*" if end else "") + name, *to] for name, start, end, *to in rows
    ]
    return Insight(
        lines,
        list(problems_in(machine)),
        table,
        1 + machine.leaves.index(now.states[0]) if len(now.states) == 1 else None,
        overlay=_lit(diagram, now, colour) if now.states else _lit(diagram, steps[last], _REJECTED),
        title=title,
    )


def _joined(symbols: list[str]) -> str:
    return ("" if all(len(symbol) == 1 for symbol in symbols) else " ").join(symbols)


def _lit(diagram: StatesDiagram, step: Step, colour: str) -> list[Mark]:
    items = diagram.reading.items_of([*(state.key for state in step.states), *(way.item.key for way in step.taken)])
    return [mark for item in items for mark in _glow(diagram, item, colour)]


def _glow(diagram: StatesDiagram, item: Item, colour: str) -> Iterable[Line]:
    """Over the clean lines, or over the ink if that is what is shown."""
    shown = [mark.curve for mark in diagram.marks(item) or () if isinstance(mark, Line)]
    drawn = [curves.polyline(path) for path in diagram.paths(item) if len(path) > 1]
    return (Line(curve, _GLOW * diagram.pixel(item), colour) for curve in shown or drawn)
