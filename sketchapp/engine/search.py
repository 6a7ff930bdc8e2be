"""Finds handwriting and typed text."""

from typing import NamedTuple

from sketchapp.document.sketch import Sketch
from sketchapp.formats.picture import note_marks
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.render.scene import extent


class Hit(NamedTuple):
    text: str
    box: Box


def _plain(text: str) -> str:
    return "".join(text.casefold().split())


def search(sketch: Sketch, query: str) -> list[Hit]:
    """Case and spaces do not count. Matches in best readings come first, then those in alternatives."""
    wanted = _plain(query)
    if not wanted:
        return []
    found = [
        (0, Hit(note.text, extent(note_marks(note)))) for note in sketch.notes.values() if wanted in _plain(note.text)
    ]
    for item in sketch.reading:
        readings = [item.text, *(text for text, _ in item.alternatives)] if item.text else []
        rank = next((at for at, text in enumerate(readings) if wanted in _plain(text)), None)
        if rank is not None:
            strokes = next(
                (word.strokes for word in item.words if wanted in _plain(word.text) and word.strokes), item.strokes
            )
            found.append((min(rank, 1), Hit(readings[rank], box_around(sketch.strokes[stroke] for stroke in strokes))))
    return [hit for _, hit in sorted(found, key=lambda entry: (entry[0], entry[1].box.top))]
