"""A short label says little by itself, so its readings are weighed again by what stands round it."""

import math
import re
import string
from collections.abc import Sequence

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Box, Points
from sketchapp.recognition.handwriting import outline
from sketchapp.recognition.handwriting.decoding import PRIOR_WEIGHT, Choice, Stretch
from sketchapp.recognition.handwriting.interface import Context
from sketchapp.recognition.scores import log_softmax

LONGEST_LABEL = 3  # characters, not counting those that open and close scripts
_EXPECTED = 2.5  # nats in favour of text that matches what its place expects
_LIKE_SIBLINGS = 0.8  # the weight of how many siblings have its pattern
_STRANGER = 0.7  # siblings that any pattern is credited with
_ON_ITS_ROW = 1.5  # nats for hanging below the row's baseline, or not, as its letters should
_HANGS, _STANDS = 1.3, 0.6  # spreads below the baseline past which ink hangs, and within which it stands on it
_LONE_LETTER, _LONE_DIGIT, _LONE_SIGN = 1e-2, 3e-3, 4e-4  # the network itself already leans to digits
_DESCENDERS = set("gjpqy")
_PATTERN = str.maketrans(
    dict.fromkeys(string.digits, "0")
    | dict.fromkeys(string.ascii_lowercase, "a")
    | dict.fromkeys(string.ascii_uppercase, "A")
)


def is_label(spelling: str) -> bool:
    return sum(sign not in notation.STRUCTURE + notation.MARKS + " " for sign in spelling) <= LONGEST_LABEL


def proves_nothing(spelling: str) -> bool:
    """A ring or a bar that was taken for a letter. Were these to count as siblings, one slip would spread down a
    whole column of 0 and 1.
    """
    return set(spelling) <= set("OolI| ")


def in_context(stretch: Stretch, paths: Sequence[Points], context: Context) -> Stretch:
    """The only stretch of a line, with its choices in a new order."""
    odds = [np.log(chance + 1e-12) + _favour(spelling, paths, context) for spelling, chance in stretch.choices]
    chances = np.exp(log_softmax(np.array(odds))).tolist()
    choices = [Choice(choice.spelling, chance) for choice, chance in zip(stretch.choices, chances, strict=True)]
    ranked = sorted((choice for choice in choices if choice.spelling), key=lambda choice: -choice.chance)
    return stretch._replace(choices=ranked)


def _favour(spelling: str, paths: Sequence[Points], context: Context) -> float:
    favour = 0.0
    if context.expects and re.fullmatch(context.expects, _bare_name(spelling)):
        favour += _EXPECTED
    if not context.siblings and not context.spread and len(spelling) == 1:
        favour += _evened(spelling)
    if context.siblings:
        favour += _LIKE_SIBLINGS * np.log(_STRANGER + sum(_kinship(spelling, other) for other in context.siblings))
    if context.baseline is not None and context.spread and is_label(spelling) and spelling.isalnum():
        depth = (Box.around(np.concatenate(paths)).bottom - context.baseline) / context.spread
        if not _STANDS <= depth <= _HANGS:
            favour += _ON_ITS_ROW * ((depth > _HANGS) != _DESCENDERS.isdisjoint(spelling))
    return float(favour)


def _evened(character: str) -> float:
    """The prior knows labels on pages, which are most often 0 or 1. With nothing round it, any letter is as likely."""
    usual = math.prod(
        outline.next_chances(place.tokens, place.open[-1:])[token] for place, token in outline.steps(character)
    )
    kinds = ((string.ascii_letters, _LONE_LETTER), (string.digits + string.punctuation, _LONE_DIGIT))
    even = next((chance for members, chance in kinds if character in members), _LONE_SIGN)
    return PRIOR_WEIGHT * math.log(even / usual)


def _bare_name(spelling: str) -> str:
    return (notation.as_name(spelling) or spelling).replace(notation.BAR, "").rstrip("'")


def _kinship(spelling: str, other: str) -> float:
    """q₀ is akin to x₁ by its pattern, and more so to q₁ by its letter."""
    if spelling.translate(_PATTERN) != other.translate(_PATTERN):
        return 0.0
    return 1.0 + (spelling[0] == other[0] and len(spelling) > 1)
