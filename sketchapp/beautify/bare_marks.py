"""Text that says too little to be typed: specks, ticks, a character that may be an icon, or less than its ink."""

import re
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.beautify.sureness import SURE_LONE, is_sure
from sketchapp.ink.geometry import Box, path_length
from sketchapp.notation import flattened
from sketchapp.recognition.reading import Item, Word

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_SPECKS = re.compile(r"[-.,·:'\"`_ ]+")
_BARE_SIGNS = "1lI|/\\"  # those that one straight stroke makes
_STRAIGHT, _STEEP = 0.85, 0.5  # a bare stroke's span, over its length; and its height, over its width
_MOSTLY = 0.75  # of a line's strokes, and of its characters
_LARGEST_CHARACTER = 170.0  # pixels, from corner to corner: a larger one by itself is more often a drawing
_WIDEST_GAP, _FEWEST_STROKES = 1.3, 3  # within a word, in heights of its tallest stroke; in a word so judged
_COMPANY = 4.0  # heights of the line, within which other digits vouch for it
_LONGEST_NUMBER = 2  # bare strokes that any digits vouch for; a longer row needs a binary number beside it


def is_bare(diagram: "Diagram", text: Item) -> bool:
    """Whether type would make the line no clearer, and might make it something else."""
    signs = flattened(text.text or "").replace(" ", "")
    if _SPECKS.fullmatch(signs) or any(_leaves_out_a_sign(diagram, word) for word in text.words):
        return True
    if len(signs) == 1 and not text.links:
        is_huge = diagram.box(text).diagonal > _LARGEST_CHARACTER * diagram.pixel(text)
        if is_huge or text.confidence < SURE_LONE:
            return True
    if not (count := _bare_strokes(diagram, text)):
        return False
    is_stroke_lost = count > len(signs)
    return is_stroke_lost or not (text.anchors or diagram.reading.referrers(text) or _has_company(diagram, text, count))


def _leaves_out_a_sign(diagram: "Diagram", word: Word) -> bool:
    """Letters lie close together, so ink far from the rest of a word of letters is a sign that was not read."""
    if not word.text.isalpha() or len(word.strokes) < _FEWEST_STROKES:
        return False
    lefts, tops, rights, bottoms = np.array(sorted(diagram.strokes[stroke].box for stroke in word.strokes)).T
    gaps = lefts[1:] - np.maximum.accumulate(rights[:-1])
    return bool(gaps.max() > _WIDEST_GAP * (bottoms - tops).max())


def _bare_strokes(diagram: "Diagram", text: Item) -> int:
    """How many there are, if the line is little else."""
    signs = flattened(text.text or "").replace(" ", "")
    if sum(sign in _BARE_SIGNS for sign in signs) < _MOSTLY * len(signs):
        return 0
    paths = diagram.paths(text)
    boxes = map(Box.around, paths)
    count = sum(
        box.diagonal > _STRAIGHT * path_length(path) and box.height > _STEEP * box.width
        for path, box in zip(paths, boxes, strict=True)
    )
    return count if count >= _MOSTLY * len(paths) else 0


def _has_company(diagram: "Diagram", text: Item, count: int) -> bool:
    box, number = diagram.box(text), r"[\d ]+" if count <= _LONGEST_NUMBER else r"[01 ]{2,}"
    others = (other for other in diagram.near(box.grown(_COMPANY * box.height)) if other.key != text.key)
    return any(other.text and is_sure(other) and re.fullmatch(number, other.text) for other in others)
