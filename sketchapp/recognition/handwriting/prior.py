"""How likely a string is as English, a name or code. Any string is possible: unknown words are spelt out."""

import bisect
import math
from collections.abc import Set
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from sketchapp.locations import MODELS

LETTERS = 27  # a word's edge, then a to z
SPELLING_ORDER = 4
COST_STEP = 0.08  # nats in one unit of the stored spelling table
_UNLISTED = 0.2  # the share of words that are in no list
_FAMILIAR = 0.002  # the chance of each word that the user has already written
_OPENING, _LOWER, _UPPER, _SHOUTED, _DIGIT, _SIGN = range(6)
# The chance of each class of character after each: space, lower case, upper case, digit, sign.
_AFTER = np.log([
    [0.01, 0.55, 0.25, 0.10, 0.09],
    [0.60, 1.00, 0.015, 0.012, 0.25],
    [0.50, 0.65, 0.30, 0.040, 0.30],
    [0.60, 0.012, 1.00, 0.020, 0.25],
    [0.35, 0.025, 0.02, 1.000, 0.40],
    [0.35, 0.35, 0.15, 0.350, 0.25],
]).tolist()  # fmt: skip
_COMMON_SIGNS = ".,-=+():<>?/*'\"[]!;_"


class State(NamedTuple):
    """The log probability of all before the word in hand, that word so far, and the last character's class."""

    settled: float = 0.0
    word: str = ""
    last: int = _OPENING


class Lexicon:
    def __init__(self) -> None:
        with np.load(MODELS / "language.npz") as stored:
            self.words: list[str] = stored["words"].tobytes().decode().split()
            shares = 10.0 ** (-stored["rarity"] / 100)
            self.spelling: bytes = stored["spelling"].tobytes()
        self.before = np.concatenate([[0], np.cumsum(shares / shares.sum())])

    def _spelt(self, word: str) -> tuple[float, int]:
        context, cost = 0, 0
        for letter in word:
            context = context % LETTERS ** (SPELLING_ORDER - 1) * LETTERS + ord(letter) - 96
            cost += self.spelling[context]
        return -cost * COST_STEP, context % LETTERS ** (SPELLING_ORDER - 1) * LETTERS

    @lru_cache(maxsize=50_000)  # noqa: B019 - there is one lexicon, and it lives as long as the program
    def chances(self, word: str) -> tuple[float, float]:
        """That a word begins so, and that it is just this."""
        first, last = bisect.bisect_left(self.words, word), bisect.bisect_left(self.words, word + "{")
        spelt, ending = self._spelt(word)
        unlisted = _UNLISTED * math.exp(max(spelt, -600))
        listed = first < last and self.words[first] == word
        return (
            float(self.before[last] - self.before[first]) + unlisted,
            float(self.before[first + listed] - self.before[first])
            + unlisted * math.exp(-self.spelling[ending] * COST_STEP)
            + 0.002 * (len(word) == 1),
        )


@cache
def lexicon() -> Lexicon:
    return Lexicon()


class Prior:
    def __init__(self, *familiar: Set[str]) -> None:
        self._chances, self._familiar = lexicon().chances, familiar

    def step(self, state: State, character: str) -> State:
        if character.isalpha():
            upper = character.isupper()
            cost = _AFTER[state.last][2 if upper else 1]
            last = (_SHOUTED if state.last in (_UPPER, _SHOUTED) else _UPPER) if upper else _LOWER
            if upper and state.last == _LOWER:  # camelCase begins a new word
                return State(self.ended(state) + cost, character.lower(), last)
            return State(state.settled + cost, state.word + character.lower(), last)
        if character == " ":
            return State(self.ended(state) + _AFTER[state.last][0])
        if character.isdigit():
            return State(self.ended(state) + _AFTER[state.last][3] - 2.3, "", _DIGIT)
        return State(self.ended(state) + _AFTER[state.last][4] - (2.8 if character in _COMMON_SIGNS else 5), "", _SIGN)

    def so_far(self, state: State) -> float:
        return state.settled + math.log(self._chances(state.word)[0]) if state.word else state.settled

    def ended(self, state: State) -> float:
        if not state.word:
            return state.settled
        familiar = any(state.word in words for words in self._familiar)
        return state.settled + math.log(self._chances(state.word)[1] + _FAMILIAR * familiar)
