"""Signs that their geometry gives away, whatever the networks and the prior would make of them."""

from statistics import median

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Points, path_length
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.encoding import Encoded
from sketchapp.recognition.handwriting.sighting import Sighted, reweighed
from sketchapp.recognition.handwriting.zones import SMALL_LETTERS

# Lengths are in spreads, of which a small letter is about three high.
_DOT = 1.0  # the diagonal of the largest
_RING, _RING_GAP = 2.0, 0.15  # the largest of a colon's dots when it is drawn as a ring, and the least room between two
_RING_PROPORTION = 1.8  # the most that one of their sides is of another
_STRAIGHT = 0.85  # of a stroke's length, that its ends are apart
_WIDE_CROSS = 0.9  # of its height: a "t" is narrower
_TALL = 1.35  # of the line's small letters
_LIKE_CAPITALS = "εκντυω"  # small Greek letters that only their size tells from E, K, V, T, U and W
_SMALL_LATIN = "".join(filter(str.isascii, SMALL_LETTERS))
_UNLIKELY, _DOUBTFUL = 0.02, 0.15

_NO_LETTER = np.array([1.0, *(_UNLIKELY if sign.isalnum() and sign != "i" else 1.0 for sign in ALPHABET)])
_NO_T = np.where(np.arange(len(ALPHABET) + 1) == CLASS_OF["t"], _UNLIKELY, 1.0)
_NO_SMALL_GREEK = np.array([1.0, *(_DOUBTFUL if sign in _LIKE_CAPITALS else 1.0 for sign in ALPHABET)])


def with_plain_signs(scores: Floats, encoded: Encoded, seen: Sighted) -> Floats:
    """The scores, with dots and colons unlikely to be letters, a wide cross to be a "t", and a tall "E" an "ε"."""
    weights = {}
    small = [seen.pieces[at].box.height for at in seen.glyphs if seen.texts[at] in _SMALL_LATIN]
    for at, frames in seen.glyphs.items():
        strokes, box, _ = seen.pieces[at]
        if len(strokes) == 1 and box.diagonal < _DOT:
            weights[frames] = _NO_LETTER
        elif seen.texts[at] in _LIKE_CAPITALS and small and box.height > _TALL * median(small):
            weights[frames] = _NO_SMALL_GREEK
        elif len(strokes) == 2:
            if _is_colon(*(Box(*encoded.boxes[stroke].tolist()) for stroke in strokes)):
                weights[frames] = _NO_LETTER
            elif box.width > _WIDE_CROSS * box.height and all(_is_straight(encoded.paths[each]) for each in strokes):
                weights[frames] = _NO_T
    return reweighed(scores, weights)


def _is_colon(first: Box, second: Box) -> bool:
    gap = max(first.top - second.bottom, second.top - first.bottom)
    sides = (first.width, first.height, second.width, second.height)
    are_rings = max(sides) < min(_RING, _RING_PROPORTION * min(sides))
    return gap > _RING_GAP and (max(sides) < _DOT or are_rings)


def _is_straight(path: Points) -> bool:
    return Box.around(path).diagonal > _STRAIGHT * path_length(path)
