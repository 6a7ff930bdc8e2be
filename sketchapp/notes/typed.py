"""Typed text wraps where its box ends, which is no break of its writer's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby

from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.graph import ROW_STEP, note_id
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.notes.lines import Line, spread_over
from sketchapp.render.wrapping import placed_rows


def unwrapped(diagram: Diagram, lines: Mapping[int, Line]) -> Iterator[Line]:
    """These lines, by their items' keys, with the rows of each typed paragraph as one."""
    notes = diagram.sketch.notes
    rows = {key: [row for row, _ in placed_rows(notes[key])] for key in notes.keys() & map(note_id, lines)}

    def paragraph(key: int) -> tuple[int, int]:
        own = note_id(key)
        return own, notes[own].text.count("\n", 0, rows[own][key // ROW_STEP].start) if own in rows else 0

    for (own, _), run in groupby(sorted(lines, key=lambda key: (note_id(key), key)), paragraph):
        first, *rest = run
        if rest:
            text = notes[own].text[rows[own][first // ROW_STEP].start : rows[own][rest[-1] // ROW_STEP].end]
            box = Box.union(lines[key].box for key in (first, *rest))
            yield replace(lines[first], words=spread_over(literal(text), box), box=box, is_paragraph=True)
        else:
            yield lines[first]
