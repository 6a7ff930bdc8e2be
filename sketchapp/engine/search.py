"""Finds handwriting and typed text."""

import re
import unicodedata
from typing import NamedTuple

from sketchapp.document.sketch import Sketch
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.notation import flattened, has_maths, plain


class Hit(NamedTuple):
    text: str
    box: Box


def _plain(text: str) -> str:
    """As it would be typed in a hurry: no case, spaces, accents or raised digits."""
    letters = (each for each in unicodedata.normalize("NFKC", text).casefold() if not each.isspace())
    return "".join(unicodedata.normalize("NFD", each)[0] if each.isalpha() else each for each in letters)


def _says(text: str, wanted: str) -> bool:
    """Maths is found by its LaTeX, by how it reads on one line, or by its symbols alone: x^{2}, x^2, x² or x2."""
    forms = (text, re.sub("[{}]", "", text), plain(text), flattened(text)) if has_maths(text) else (plain(text),)
    return any(wanted in _plain(form) for form in forms)


def search(sketch: Sketch, query: str) -> list[Hit]:
    """Case, spaces and accents do not count. Matches in best readings come first, then those in alternatives."""
    wanted = _plain(query)
    if not wanted:
        return []
    found = [(0, Hit(note.text, note.box)) for note in sketch.notes.values() if wanted in _plain(note.text)]
    for item in sketch.reading:
        readings = [item.text, *(text for text, _ in item.alternatives)] if item.text else []
        rank = next((at for at, text in enumerate(readings) if _says(text, wanted)), None)
        if rank is not None:
            strokes = next(
                (word.strokes for word in item.words if _says(word.text, wanted) and word.strokes), item.strokes
            )
            found.append((min(rank, 1), Hit(readings[rank], box_around(sketch.strokes[stroke] for stroke in strokes))))
    return [hit for _, hit in sorted(found, key=lambda entry: (entry[0], entry[1].box.top))]
