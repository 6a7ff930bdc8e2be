"""What has been written already: its words, the signs that follow each other in it, and its language."""

from collections import Counter, defaultdict

import numpy as np

from sketchapp.recognition.handwriting import outline
from sketchapp.recognition.handwriting.lexicon import LANGUAGES, lexicon
from sketchapp.recognition.handwriting.spacing import without_optional_spaces

_RAREST = 2e-6  # the chance of a word in a language that does not list it
_DECISIVE = 4.0  # nats by which a language must lead
_MOST_LEAD = 60.0  # so that a notebook which changes language is soon followed
_ENGLISH_SHARE = 0.1  # English words turn up in notes of every language


class Familiar:
    """Counts of the words and patterns in some text, which make the same ones likelier."""

    def __init__(self) -> None:
        self.words: Counter[str] = Counter()  # in lower case
        self.cased_words: Counter[str] = Counter()  # as they were written
        self.beginnings: Counter[str] = Counter()
        self.word_count = 0.0
        self.followers: dict[int, Counter[int]] = defaultdict(Counter)  # outline tokens, by the one before
        self.tokens = np.zeros(outline.TOKENS)
        self._language_odds = np.zeros(len(LANGUAGES))

    @property
    def language(self) -> str | None:
        """None until one is clearly ahead."""
        runner_up, best = np.argsort(self._language_odds, kind="stable")[-2:]
        return LANGUAGES[best] if self._language_odds[best] - self._language_odds[runner_up] > _DECISIVE else None

    def add(self, spelling: str, weight: float = 1) -> None:
        """`weight` is how likely the spelling is to be right. A negative one takes it out again."""
        for place, token in outline.steps(without_optional_spaces(spelling)):
            self.followers[place.tokens[-1]][token] += weight  # type: ignore[assignment]
            self.tokens[token] += weight
            if len(word := place.word.lower()) > 1:
                self.word_count += weight
                self.words[word] += weight  # type: ignore[assignment]
                self.cased_words[place.word] += weight  # type: ignore[assignment]
                for length in range(1, len(word) + 1):
                    self.beginnings[word[:length]] += weight  # type: ignore[assignment]

    def note_language(self, spelling: str, weight: float = 1) -> None:
        """Lets this line's words vote on the page's language."""
        for place, _ in outline.steps(spelling):
            if len(place.word) > 1:
                chances = lexicon().by_language(place.word.lower())
                odds = self._language_odds + weight * np.log(chances + _ENGLISH_SHARE * chances[0] + _RAREST)
                self._language_odds = np.maximum(odds - odds.max(), -_MOST_LEAD)
