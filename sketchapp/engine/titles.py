"""A sketch that the user has not named takes its title from its heading."""

from heapq import nsmallest
from pathlib import Path
from typing import NamedTuple

from sketchapp.beautify.diagram import is_sure
from sketchapp.beautify.typesetting import writing_of
from sketchapp.document import library
from sketchapp.document.sketch import Sketch
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import plain
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.reading import Item

_TOP_LINES = 3  # among which the heading is, since a date or a name may stand above it
_LARGER = 1.3  # times the first line's size, for a later one to be the heading
_NEAR = 5.0  # of its own sizes, within which that lies
_LONGEST = 9  # words


class _Line(NamedTuple):
    text: str  # empty if it cannot be a title
    size: float
    box: Box


def _written(sketch: Sketch, item: Item) -> _Line:
    """A node's label is no heading."""
    line, named = writing_of(item.text or "line", _ink(sketch, item)), sketch.reading.item_of(item.of)
    is_label = named is not None and box_around(_ink(sketch, named)).holds(line.box.centre)
    is_usable = item.text and is_sure(item) and UNKNOWN not in item.text and not is_label
    return _Line(line.text if is_usable else "", line.written, line.box)


def _ink(sketch: Sketch, item: Item) -> list[Stroke]:
    return [sketch.strokes[stroke] for stroke in item.strokes]


def heading_of(sketch: Sketch) -> str | None:
    """The first line, or a larger one just below it, if that is short and was read with confidence."""
    texts = (item for item in sketch.reading if item.is_text)
    lines = [
        _written(sketch, item) for item in nsmallest(_TOP_LINES, texts, lambda item: sketch.strokes[item.key].box.top)
    ]
    lines += [_Line(line.text, line.size, line.box) for note in sketch.notes.values() for line in note.marks[:1]]
    top = nsmallest(_TOP_LINES, lines, lambda line: line.box.top)
    larger = (
        line for line in top if line.size > _LARGER * top[0].size and line.box.top < top[0].box.top + _NEAR * line.size
    )
    text = plain(next(larger, top[0]).text).strip(" :") if top else ""
    return text if text[:1].isalnum() and sum(map(str.isalpha, text)) > 2 and len(text.split()) <= _LONGEST else None


def title_of(path: Path, sketch: Sketch) -> str:
    """Its file's name; or its heading, if it has one and the user has not named it."""
    return (library.is_unnamed(path) and heading_of(sketch)) or path.stem
