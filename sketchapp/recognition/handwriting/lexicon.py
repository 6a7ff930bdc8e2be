"""How likely a run of letters is as a word of six languages. Any run is possible: unknown words are spelt out."""

import bisect
import io
import math
import string
from functools import cache, lru_cache

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Floats
from sketchapp.locations import MODELS

LANGUAGES = ("en", "es", "it", "fr", "de", "pt")
ACCENTS = notation.GRAVE + notation.ACUTE + notation.HAT + notation.TILDE + notation.DIAERESIS + notation.CEDILLA
LETTERS = " " + string.ascii_lowercase + "ßœ" + ACCENTS  # the space stands for a word's edge
SPELLING_ORDER = 4
COST_STEP = 0.08  # nats in one unit of the stored tables
ABSENT = 255  # the stored cost of a word that a language lacks

_CODE_OF = {letter: code for code, letter in enumerate(LETTERS)}
_CONTEXTS = len(LETTERS) ** (SPELLING_ORDER - 1)
_UNLISTED = 0.1  # the share of words that are in no list, but spelt like those that are
_JUMBLED, _JUMBLED_LETTER = 0.1, 0.4 / 26  # the share that are initials or products, and the chance of each next letter
_OWN_SHARE, _ENGLISH_SHARE, _STRAY_SHARE = 0.8, 0.18, 0.004  # of the words on a page in one language
_UNDECIDED = (0.7, 0.07, 0.06, 0.06, 0.06, 0.05)  # the languages' shares before the page has shown its own


class Lexicon:
    """How likely each word is in each language, and how unlisted words are spelt."""

    def __init__(self) -> None:
        with np.load(MODELS / "handwriting" / "words.npz") as stored:
            # Line by line, since one call of `split` would hold Python's lock, and the pen, for a whole frame.
            self.words = [line.decode().rstrip() for line in io.BytesIO(stored["words"].tobytes())]
            self.costs: np.ndarray = stored["costs"]  # (languages, words)
            self._spelling: bytes = stored["spelling"].tobytes()
        self._chance_of_cost = np.exp(-COST_STEP * np.arange(ABSENT + 1)) * (np.arange(ABSENT + 1) < ABSENT)

    def place(self, word: str) -> int | None:
        at = bisect.bisect_left(self.words, word)
        return at if at < len(self.words) and self.words[at] == word else None

    def by_language(self, word: str) -> Floats:
        """The word's chance in each language."""
        at = self.place(word)
        return np.zeros(len(LANGUAGES)) if at is None else self._chance_of_cost[self.costs[:, at]]

    @cache  # noqa: B019 - there is one lexicon, and it lives as long as the program
    def _chances_before(self, language: str | None) -> Floats:
        """For each place in the list, the chance of a word before it, on a page in this language."""
        shares = np.array(_UNDECIDED)
        if language:
            shares[:] = _STRAY_SHARE
            shares[0] = _ENGLISH_SHARE
            shares[LANGUAGES.index(language)] += _OWN_SHARE
        chances = sum((share * self._chance_of_cost)[costs] for share, costs in zip(shares, self.costs, strict=True))
        return np.concatenate([[0], np.cumsum(chances)])

    @lru_cache(maxsize=50_000)  # noqa: B019
    def _spelt(self, word: str) -> tuple[int, int]:
        """The cost of the letters, and the row of the table that says what comes next."""
        if not word:
            return 0, 0
        cost, row = self._spelt(word[:-1])
        entry = row + _CODE_OF[word[-1]]
        return cost + self._spelling[entry], entry % _CONTEXTS * len(LETTERS)

    @lru_cache(maxsize=50_000)  # noqa: B019
    def chances(self, word: str, language: str | None) -> tuple[float, float]:
        """That a word begins so, and that it is just this."""
        before = self._chances_before(language)
        first = bisect.bisect_left(self.words, word)
        last = bisect.bisect_left(self.words, word + "\uffff", first)
        is_listed = first < last and self.words[first] == word
        cost, row = self._spelt(word)
        unlisted, jumbled = _UNLISTED * math.exp(-cost * COST_STEP), _JUMBLED * _JUMBLED_LETTER ** (len(word) - 1) / 10
        begun = before.item(last) - before.item(first) + unlisted + jumbled
        ended = before.item(first + is_listed) - before.item(first) + jumbled / 2
        return begun, ended + unlisted * math.exp(-self._spelling[row] * COST_STEP)


@cache
def lexicon() -> Lexicon:
    return Lexicon()
