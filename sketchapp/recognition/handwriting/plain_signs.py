"""Signs that their geometry gives away, whatever the networks and the prior would make of them."""

from collections.abc import Iterable
from statistics import median

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Points, path_length, resample
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.encoding import STEP, Encoded
from sketchapp.recognition.handwriting.sighting import Sighted, reweighed
from sketchapp.recognition.handwriting.zones import SMALL_LETTERS

# Lengths are in spreads, of which a small letter is about three high.
_DOT = 1.0  # the diagonal of the largest
_RING, _RING_GAP = 2.0, 0.15  # the largest of a colon's dots when it is drawn as a ring, and the least room between two
_RING_PROPORTION = 1.8  # the most that one of their sides is of another
_STRAIGHT = 0.85  # of a stroke's length, that its ends are apart
_WIDE_CROSS = 0.9  # of its height: a "t" is narrower
_TALL = 1.35  # of the line's small letters
_VERY_TALL = 1.7  # the same
_LEAST_SLASH, _MORE_LEANING = 0.3, 0.22  # radians by which a slash leans: from upright, and beyond the rest of its line
_STEEP = 0.7  # radians from upright, within which ink shows the slant of the writing
# In heights of the glyph.
_HANGING = 0.25  # how far below the next digit a "q" reaches, and how far below its top it begins
_EVEN_CROSS = 0.08  # between the middles of a lone cross's strokes; the bar of a "t" is higher
_THIN = 0.25  # the width of an arrow's shaft
_SMALLER = 0.7  # the height of a digit that is set under a letter
_AT_TIP = 0.2  # from the end of an arrow's shaft to the point of its head
_BARB_SWEEP, _BARB_REACH = 0.15, 0.18  # how far back from there both barbs go, and how far to the side
_DEEPEST_HEAD = 0.6
_WIDER_THAN_L = 0.5  # for a glyph of several strokes
_HEAD_STEPS = 20  # at which a head is looked at, for each length of its shaft
_LIKE_CAPITALS = "εκντυω"  # small Greek letters that only their size tells from E, K, V, T, U and W
_SMALL_LATIN = "".join(filter(str.isascii, SMALL_LETTERS))
_RULED_OUT, _UNLIKELY, _DOUBTFUL = 1e-3, 0.02, 0.15


def _against(signs: Iterable[str], weight: float = _UNLIKELY) -> Floats:
    """A weight for each class, which is 1 but for these signs."""
    weights = np.ones(len(ALPHABET) + 1)
    weights[[CLASS_OF[sign] for sign in signs]] = weight
    return weights


_NO_LETTER = _against(sign for sign in ALPHABET if sign.isalnum() and sign != "i")
_ONLY_ARROW = _against((sign for sign in ALPHABET if sign not in "↑↓"), _RULED_OUT)
_NO_T, _NO_L, _NO_NINE, _NO_UPRIGHT = _against("t"), _against("l"), _against("9"), _against("1lI|", _RULED_OUT)
_HARDLY_SMALL_GREEK, _NO_SMALL_GREEK = _against(_LIKE_CAPITALS, _DOUBTFUL), _against(_LIKE_CAPITALS)


def with_plain_signs(scores: Floats, encoded: Encoded, seen: Sighted) -> Floats:
    """The scores, with each glyph unlikely to be what its shape, size or place rules out."""
    small = [seen.pieces[at].box.height for at in seen.glyphs if seen.texts[at] in _SMALL_LATIN]
    weights = {}
    for at, frames in seen.glyphs.items():
        height = seen.pieces[at].box.height
        if seen.texts[at] in _LIKE_CAPITALS and small and height > _TALL * median(small):
            weights[frames] = _NO_SMALL_GREEK if height > _VERY_TALL * median(small) else _HARDLY_SMALL_GREEK
        elif (by_shape := _by_shape(encoded, seen, at)) is not None:
            weights[frames] = by_shape
        elif _hangs_before_a_digit(seen, at):
            weights[frames] = _NO_NINE
    return reweighed(scores, weights)


def _by_shape(encoded: Encoded, seen: Sighted, at: int) -> Floats | None:
    strokes, box, _ = seen.pieces[at]
    paths = [encoded.paths[stroke] for stroke in strokes]
    if len(paths) == 1:
        if box.diagonal < _DOT:
            return _NO_LETTER
        return _NO_UPRIGHT if seen.texts[at] in "1lI|/" and _is_slash(encoded, seen, at) else None
    if len(paths) == 2:
        if _is_colon(*map(Box.around, paths)):
            return _NO_LETTER
        if _is_upright_arrow(*paths) or _is_upright_arrow(*paths[::-1]):
            return _ONLY_ARROW
        is_even = (
            len(seen.pieces) == 1
            and abs(Box.around(paths[0]).centre - Box.around(paths[1]).centre) < _EVEN_CROSS * box.height
        )
        if (is_even or box.width > _WIDE_CROSS * box.height) and all(map(_is_straight, paths)):
            return _NO_T
    return _NO_L if seen.texts[at].isupper() and box.width > _WIDER_THAN_L * box.height else None


def _hangs_before_a_digit(seen: Sighted, at: int) -> bool:
    """A number's digits are level and of one size. One that hangs below the next, or dwarfs it, is the "q" of q0."""
    if seen.texts[at] not in "9q" or at + 1 not in seen.glyphs or seen.texts[at + 1] not in "0123456789oOl":
        return False
    own, following = seen.pieces[at].box, seen.pieces[at + 1].box
    hangs = min(own.bottom - following.bottom, own.top - following.top) > _HANGING * own.height
    return hangs or (following.height < _SMALLER * own.height and following.centre.imag > own.centre.imag)


def _is_slash(encoded: Encoded, seen: Sighted, at: int) -> bool:
    """Whether a stroke between two glyphs is straight, and leans much further than they do."""
    path = encoded.paths[seen.pieces[at].strokes[0]]
    if not 0 < at < len(seen.pieces) - 1 or not _is_straight(path):
        return False
    lean = _lean(path[-1:] - path[:1])[0]
    beside = (encoded.paths[stroke] for piece in (seen.pieces[at - 1], seen.pieces[at + 1]) for stroke in piece.strokes)
    steps = np.concatenate([np.diff(resample(each, STEP)) for each in beside])
    leans = _lean(steps)
    steep = leans[np.abs(leans) < _STEEP]
    return bool(len(steep) and lean > max(_LEAST_SLASH, np.median(steep) + _MORE_LEANING))


def _lean(steps: Points) -> Floats:
    """In radians from upright, forwards, whichever way the pen went."""
    return np.asarray(np.arctan2(-steps.real * np.sign(steps.imag), np.abs(steps.imag)) + np.pi * (steps.imag == 0))


def _is_upright_arrow(shaft: Points, head: Points) -> bool:
    """A stem with a roof on its tip, or a cup under it. The bar of a "T" does not sweep back on both sides."""
    stem = Box.around(shaft)
    if stem.width >= _THIN * stem.height:
        return False
    if head.imag.mean() > stem.centre.imag:  # it points down
        shaft, head = shaft.conj(), head.conj()
    local = (resample(head, stem.height / _HEAD_STEPS) - shaft[shaft.imag.argmin()]) / stem.height
    point, (left, top, right, bottom) = local[local.imag.argmin()], Box.around(local)
    if abs(point) > _AT_TIP or bottom > _DEEPEST_HEAD or min(-left, right) < _BARB_REACH:
        return False
    barbs = (local[local.real < left / 2], local[local.real > right / 2])
    is_hollow = (local.imag[np.abs(local.real) < _BARB_REACH / 2] < _AT_TIP).all()
    return bool(is_hollow and min(barb.imag.max() for barb in barbs) > top + _BARB_SWEEP)


def _is_colon(first: Box, second: Box) -> bool:
    gap = max(first.top - second.bottom, second.top - first.bottom)
    sides = (first.width, first.height, second.width, second.height)
    are_rings = max(sides) < min(_RING, _RING_PROPORTION * min(sides))
    return gap > _RING_GAP and (max(sides) < _DOT or are_rings)


def _is_straight(path: Points) -> bool:
    return Box.around(path).diagonal > _STRAIGHT * path_length(path)
