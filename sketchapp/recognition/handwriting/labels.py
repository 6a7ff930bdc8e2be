"""A short label says little by itself, so its readings are weighed again by what stands round it."""

import math
import re
import string
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Box, Points
from sketchapp.recognition.handwriting import outline
from sketchapp.recognition.handwriting.decoding import PRIOR_WEIGHT, Choice, Stretch
from sketchapp.recognition.handwriting.interface import Context
from sketchapp.recognition.handwriting.pieces import Piece

LONGEST_LABEL = 3  # characters, not counting those that open and close scripts
_BEYOND_DOUBT = 0.85  # the chance of a reading, with those of the same shape
_SAME_SHAPE = str.maketrans("oli|", "0111")  # slanting cannot tell these apart
_COPIES = ((1.1, 0.15), (0.9, -0.15))  # how much wider each is, and how far it leans
_LIKE_SIBLINGS = 0.8  # the weight of how many siblings have its pattern
_STRANGER = 0.7  # siblings that any pattern is credited with
_SET_OTHERWISE = 0.6  # how much a sibling counts that has its pattern but for a subscript
_NEXT_IN_SERIES, _IN_SERIES, _REPEATED = 30.0, 6.0, 2.0  # odds for a numbered name, from the nearest sibling
_LEVEL, _LEVEL_SCRIPT = 0.2, -3.0  # the share of a capital's height within which another is level, and nats
_ON_ITS_ROW = 1.5  # nats for hanging below the row's baseline, or not, as its letters should
_HANGS, _STANDS = 1.3, 0.6  # spreads below the baseline past which ink hangs, and within which it stands on it
_LONE_LETTER, _LONE_DIGIT, _LONE_SIGN = 1e-2, 3e-3, 4e-4  # the network itself already leans to digits
_DESCENDERS = set("gjpqy")
_PATTERN = str.maketrans(
    dict.fromkeys(string.digits, "0")
    | dict.fromkeys(string.ascii_lowercase, "a")
    | dict.fromkeys(string.ascii_uppercase, "A")
)
_FLAT_PATTERN = _PATTERN | dict.fromkeys(map(ord, notation.SUB + notation.END_SUB))
_SCRIPTED_CAPITAL = re.compile(f"[A-Z][{notation.SUB}{notation.SUP}]")
_NUMBERED = re.compile(rf"(?P<stem>[^\W\d_]{{1,4}}){notation.SUB}?(?P<number>[0-9]{{1,2}}){notation.END_SUB}?")


def is_sibling(spelling: str) -> bool:
    """Whether it says anything of the labels near it."""
    return bool(is_label(spelling) or _NUMBERED.fullmatch(spelling)) and not proves_nothing(spelling)


def is_label(spelling: str) -> bool:
    """Whether it is too short to be read without its surroundings."""
    return sum(sign not in notation.STRUCTURE + notation.MARKS + " " for sign in spelling) <= LONGEST_LABEL


def proves_nothing(spelling: str) -> bool:
    """A ring or a bar that was taken for a letter. Were these to count as siblings, one slip would spread down a
    whole column of 0 and 1.
    """
    return set(spelling) <= set("OolI| ")


def is_doubtful_label(stretch: Stretch) -> bool:
    """Whether it is worth reading again from `slanted_copies`, which costs little when it is so short."""
    shapes = [(spelling.lower().translate(_SAME_SHAPE), chance) for spelling, chance in stretch.choices]
    agreeing = sum(chance for shape, chance in shapes if shape == shapes[0][0])
    return agreeing < _BEYOND_DOUBT and is_label(stretch.choices[0].spelling)


def slanted_copies(paths: Sequence[Points]) -> list[list[Points]]:
    return [[path.real * width + path.imag * (1j - slant) for path in paths] for width, slant in _COPIES]


def pooled(stretch: Stretch, copies: list[list[Stretch]]) -> Stretch:
    """The mean of a label's choices and those of each of its copies that also reads as one stretch."""
    readings = [stretch, *(copy[0] for copy in copies if len(copy) == 1)]
    chances: dict[str, float] = defaultdict(float)
    for reading in readings:
        for spelling, chance in reading.choices:
            chances[spelling] += chance / len(readings)
    return stretch._replace(choices=sorted(map(Choice._make, chances.items()), key=lambda choice: -choice.chance))


def with_level_pair(stretch: Stretch, pieces: list[Piece]) -> Stretch:
    """A character that is as tall as the capital before it, and stands level with it, is no script."""
    if len(pieces) != 2:
        return stretch
    first, second = (piece.box for piece in pieces)
    if max(abs(first.top - second.top), abs(first.bottom - second.bottom)) > _LEVEL * first.height:
        return stretch
    return stretch.reweighed(lambda spelling: _LEVEL_SCRIPT * bool(_SCRIPTED_CAPITAL.match(spelling)))


def in_context(stretch: Stretch, paths: Sequence[Points], context: Context) -> Stretch:
    """The only stretch of a line, with its choices in a new order."""
    stretch = stretch.reweighed(lambda spelling: _favour(spelling, paths, context))
    return _with_names_merged(stretch) if context.flat else stretch


def _with_names_merged(stretch: Stretch) -> Stretch:
    """Where scripts go on the line, B₁ and B1 are one reading, and no doubt."""
    merged: dict[str, Choice] = {}
    for spelling, chance in stretch.choices:
        name = notation.as_name(spelling) or spelling
        first = merged.get(name, Choice(spelling, 0.0))
        merged[name] = Choice(first.spelling, first.chance + chance)
    return stretch._replace(choices=sorted(merged.values(), key=lambda choice: -choice.chance))


def _favour(spelling: str, paths: Sequence[Points], context: Context) -> float:
    favour = 0.0
    if not context.siblings and not context.spread and len(spelling) == 1:
        favour += _evened(spelling)
    if context.siblings:
        favour += _LIKE_SIBLINGS * np.log(_STRANGER + sum(_kinship(spelling, other) for other in context.siblings))
        favour += _in_series(spelling, context.siblings)
    if context.baseline is not None and context.spread and is_label(spelling) and spelling.isalnum():
        depth = (Box.around(np.concatenate(paths)).bottom - context.baseline) / context.spread
        if not _STANDS <= depth <= _HANGS:
            favour += _ON_ITS_ROW * ((depth > _HANGS) != _DESCENDERS.isdisjoint(spelling))
    return float(favour)


def _evened(character: str) -> float:
    """The prior knows labels on pages, which are most often 0 or 1. With nothing round it, any letter is as likely."""
    usual = math.prod(
        outline.next_chances(place.tokens, place.open[-1:])[0][token] for place, token in outline.steps(character)
    )
    kinds = ((string.ascii_letters, _LONE_LETTER), (string.digits + string.punctuation, _LONE_DIGIT))
    even = next((chance for members, chance in kinds if character in members), _LONE_SIGN)
    return PRIOR_WEIGHT * math.log(even / usual)


def _kinship(spelling: str, other: str) -> float:
    """q₀ is akin to x₁ by its pattern, less so to x1, and more so to q₁ by its letter."""
    if spelling.translate(_FLAT_PATTERN) != other.translate(_FLAT_PATTERN):
        return 0.0
    is_set_alike = spelling.translate(_PATTERN) == other.translate(_PATTERN)
    return (1.0 if is_set_alike else _SET_OTHERWISE) * (1 + (spelling[0] == other[0] and len(spelling) > 1))


def _in_series(spelling: str, siblings: Sequence[str]) -> float:
    """Numbered names come in runs. Beside D0, D1 is far likelier than P1, and than a second D0.

    It is the more so on a page whose other names are in runs.
    """
    if not (name := _NUMBERED.fullmatch(spelling)):
        return 0.0
    numbered = [(rank, other) for rank, other in enumerate(map(_NUMBERED.fullmatch, siblings)) if other]
    steps = [
        (rank, abs(int(other["number"]) - int(name["number"])))
        for rank, other in numbered
        if other["stem"] == name["stem"]
    ]
    if any(step == 0 for _, step in steps):
        return math.log(_REPEATED)
    odds = sum((_NEXT_IN_SERIES if step == 1 else _IN_SERIES) / (1 + rank) for rank, step in steps)
    names = {other.group("stem", "number") for _, other in numbered}
    runs = len(names) - len({stem for stem, _ in names})  # names that carry on another's stem
    return math.log1p(odds * (1 + runs))
