"""How likely a spelling is before the ink is seen, character by character: its outline, times each of its words."""

import math
from collections.abc import Set
from functools import lru_cache

import numpy as np

from sketchapp.recognition.handwriting import outline
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.familiar import Familiar
from sketchapp.recognition.handwriting.lexicon import lexicon
from sketchapp.recognition.handwriting.outline import EDGE, LOWER, TITLE, UPPER, Place

_WORDS_HELD_BACK = 150.0  # the familiar words count as much as the lexicon once there are this many
_ANY_CASE = 0.25  # how much a familiar word counts in another letter case
_MOST_FAMILIAR = 0.3  # of a word's chance
_FOLLOWERS_HELD_BACK = 12.0  # the same for what follows a token
_MOST_FOLLOWED = 0.4
_TOKENS_HELD_BACK = 200.0  # and for how common each token is
_TOKENS_SAY, _TOKENS_POWER, _RAREST_TOKEN = 2.0, 0.6, 1e-3
_TAUGHT = 5e-4  # the chance of each word from a correction
_UNCLOSED_PART = -6.0  # nats, for a script, fraction or root that the line leaves open


@lru_cache(maxsize=2)
def _beginnings(words: frozenset[str]) -> set[str]:
    return {word[:length] for word in words for length in range(1, len(word) + 1)}


class Prior:
    """For one line. A `Place` stands for the spelling so far."""

    def __init__(self, familiar: Familiar, taught: Set[str] = frozenset()) -> None:
        """`taught` are words from the user's corrections, in lower case."""
        self._taught, self._taught_beginnings = taught, _beginnings(frozenset(taught))
        self._familiar, self._language = familiar, familiar.language
        self._lexicon = lexicon().chances
        count = max(familiar.word_count, 0)
        self._word_weight = min(1 / (count + _WORDS_HELD_BACK), _MOST_FAMILIAR / (count + 1))
        # A page that is full of digits, or of "q", or of subscripts, is likely to have more.
        shares = familiar.tokens.clip(min=0) / (familiar.tokens.sum() + _TOKENS_HELD_BACK)
        self._favour = (1 + _TOKENS_SAY * shares / (outline.usual_shares() + _RAREST_TOKEN)) ** _TOKENS_POWER
        self._next: dict[tuple[tuple[int, ...], str], list[float]] = {}
        self._begun: dict[Place, float] = {}
        self._steps: dict[tuple[Place, str], tuple[Place, float] | None] = {}

    def step(self, place: Place, character: str) -> tuple[Place, float] | None:
        """The next place and the log chance of going there, or None if the character cannot come here."""
        if (place, character) not in self._steps:
            self._steps[place, character] = self._step(place, character)
        return self._steps[place, character]

    def ended(self, place: Place) -> float:
        """The log chance that the line ends here."""
        chance = self._word_ends(place) * self._next_chances(outline.with_word_ended(place))[EDGE]
        return math.log(chance) + _UNCLOSED_PART * sum(opener in outline.PARTS for opener in place.open)

    def _step(self, place: Place, character: str) -> tuple[Place, float] | None:
        if outline.continues(place.word, character):
            longer = Place(place.tokens, place.open, place.word + character)
            return longer, math.log(self._word_begins(longer) / self._word_begins(place))
        between = outline.with_word_ended(place)
        if not (following := outline.after(between, character)):
            return None
        chance = self._word_begins(following) if following.word else self._next_chances(between)[CLASS_OF[character]]
        return following, math.log(self._word_ends(place) * chance)

    def _word_begins(self, place: Place) -> float:
        """The chance that a run of letters begins here as the one in hand does."""
        if place not in self._begun:
            self._begun[place] = self._chance_of_beginning(place)
        return self._begun[place]

    def _chance_of_beginning(self, place: Place) -> float:
        word, chances = place.word, self._next_chances(place)
        lower = word.lower()
        begun = self._lexicon(lower, self._language)[0] + self._word_weight * max(
            self._familiar.beginnings.get(lower, 0), 0
        )
        begun += _TAUGHT * (lower in self._taught_beginnings)
        if len(word) > 1:
            return chances[outline.word_token(word)] * begun
        return chances[CLASS_OF[word]] + begun * (chances[LOWER] if word == lower else chances[TITLE] + chances[UPPER])

    def _word_ends(self, place: Place) -> float:
        """The chance that the run in hand, having begun so, ends here."""
        if not (word := place.word):
            return 1.0
        chance = self._next_chances(place)[outline.word_token(word)]
        if len(word) > 1:
            lower = word.lower()
            seen = _ANY_CASE * self._familiar.words.get(lower, 0) + self._familiar.cased_words.get(word, 0)
            known = self._word_weight * max(seen, 0) + _TAUGHT * (lower in self._taught)
            chance *= self._lexicon(lower, self._language)[1] + known
        return chance / self._word_begins(place)

    def _next_chances(self, place: Place) -> list[float]:
        key = place.tokens, place.open[-1:]
        if key not in self._next:
            usual = outline.next_chances(*key)
            favoured = usual * self._favour
            chances = (favoured * (np.add.reduce(usual) / np.add.reduce(favoured))).tolist()
            if followers := self._familiar.followers.get(place.tokens[-1]):
                count = max(followers.total(), 0)
                weight = min(1 / (count + _FOLLOWERS_HELD_BACK), _MOST_FOLLOWED / (count + 1))
                for token, times in followers.items():
                    chances[token] += weight * max(times, 0)
            self._next[key] = chances
        return self._next[key]
