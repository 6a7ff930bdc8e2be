"""A line's outline: its signs, digits and lone letters as they are, and each word reduced to its letter case.

`x_1 = Total(a, b)` and `x_1 = Sum(a, b)` have one outline. A small network knows which outlines people write, so it
tells "O(" from "0(", closes brackets and scripts, and leaves the spelling of words to the lexicon.
"""

import string
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.locations import MODELS
from sketchapp.notation import ACCENTED, CLOSER_OF, DIVIDER_OF, FRACTION, OF, OVER, ROOT, SUB, SUP
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.lexicon import ACCENTS

EDGE = 0  # the token before and after a line. Characters' tokens are their classes, and words' follow those.
LOWER, TITLE, UPPER = range(len(ALPHABET) + 1, len(ALPHABET) + 4)
TOKENS = UPPER + 1
MEMORY = 5  # tokens
BRACKETS, PARTS = "([{⌊⌈⟨", SUB + SUP + FRACTION + OVER + ROOT + OF
OPENERS = " " + BRACKETS + PARTS  # the space stands for none

_SMALL, _CAPITALS = frozenset(string.ascii_lowercase + "ßœ"), frozenset(string.ascii_uppercase)
_CLOSING_BRACKETS = ")]}⌋⌉⟩"
_ENDED_BY = {closer: opener + DIVIDER_OF.get(opener, "") for opener, closer in CLOSER_OF.items()}
_ENDED_BY[CLOSER_OF[FRACTION]] = OVER
_DIVIDED_BY = {divider: opener for opener, divider in DIVIDER_OF.items()}
_LEAST_CHANCE, _FLATTENING = 6e-4, 0.75
_LONGEST_WORD = 40  # letters; past this a new word is taken to begin


class Place(NamedTuple):
    """All that matters of the line so far."""

    tokens: tuple[int, ...] = (EDGE,) * MEMORY  # the last few that are complete
    open: str = ""  # brackets and parts, the innermost last
    word: str = ""  # the run of letters in hand, as written


def word_token(word: str) -> int:
    """A lone letter stands for itself, and a longer word for its letter case."""
    if len(word) == 1:
        return CLASS_OF[word]
    return LOWER if word[0] in _SMALL else UPPER if word.isupper() else TITLE


def continues(word: str, character: str) -> bool:
    """Whether the character belongs to this run of letters. A change of case, as in camelCase, begins a new one."""
    if not word or len(word) >= _LONGEST_WORD:
        return False
    if character in _SMALL:
        return not word.isupper() or len(word.rstrip(ACCENTS)) == 1
    if character in _CAPITALS:
        return word.isupper()
    return character in ACCENTS and unicodedata.normalize("NFC", word[-1].lower() + character) in set(ACCENTED)


def is_letter(character: str) -> bool:
    return character in _SMALL or character in _CAPITALS


def with_word_ended(place: Place) -> Place:
    return Place((*place.tokens[1:], word_token(place.word)), place.open) if place.word else place


def after(place: Place, character: str) -> Place | None:
    """`place` has no word in hand. None if the character closes or divides a part that is not open."""
    if is_letter(character):
        return Place(place.tokens, place.open, character)
    opened = place.open
    if character in _ENDED_BY or character in _DIVIDED_BY:
        opened = opened.rstrip(BRACKETS)  # a bracket left open ends with the part that it is in
        is_empty = place.tokens[-1] == CLASS_OF.get(opened[-1:])
        if is_empty or not opened or opened[-1] not in (_ENDED_BY.get(character) or _DIVIDED_BY[character]):
            return None
        opened = opened[:-1] + character * (character in _DIVIDED_BY)
    elif character in BRACKETS + PARTS:
        opened += character
    elif character in _CLOSING_BRACKETS and opened and opened[-1] in BRACKETS:
        opened = opened[:-1]
    return Place((*place.tokens[1:], CLASS_OF[character]), opened)


def steps(spelling: str) -> Iterator[tuple[Place, int]]:
    """Each token of the outline with the place where it came, whose `word` is the token's letters if it has any."""
    place = Place()
    for character in spelling:
        if continues(place.word, character):
            place = place._replace(word=place.word + character)
            continue
        if place.word:
            yield place, word_token(place.word)
            place = with_word_ended(place)
        if following := after(place, character):
            if not following.word:
                yield place, CLASS_OF[character]
            place = following
    if place.word:
        yield place, word_token(place.word)
    yield with_word_ended(place), EDGE


def inputs_of(tokens: tuple[int, ...], innermost: str) -> list[int]:
    """Rows of the network's first table."""
    return [
        *(at * TOKENS + token for at, token in enumerate(tokens)),
        MEMORY * TOKENS + OPENERS.index(innermost or " "),
    ]


@cache
def _weights() -> tuple[Floats, ...]:
    with np.load(MODELS / "handwriting" / "outline.npz") as stored:
        return tuple(stored[name].astype(np.float32) for name in ("inputs", "outputs", "bias", "shares"))


@lru_cache(maxsize=4096)
def next_chances(tokens: tuple[int, ...], innermost: str) -> tuple[Floats, float]:
    """Of each token, and their total. They are flattened to add up to more than one, so that clear ink can overrule
    them.
    """
    inputs, outputs, bias, _ = _weights()
    odds = np.exp(np.maximum(np.add.reduce(inputs.take(inputs_of(tokens, innermost), axis=0)), 0) @ outputs + bias)
    chances = ((odds / np.add.reduce(odds) + _LEAST_CHANCE) ** _FLATTENING).astype(float)
    return chances, float(np.add.reduce(chances))


def usual_shares() -> Floats:
    """How common each token is."""
    return _weights()[-1]
