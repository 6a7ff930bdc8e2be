"""How likely a spelling is before the ink is seen, character by character: its outline, times each of its words."""

import math
from collections.abc import Set
from functools import lru_cache

import numpy as np

from sketchapp.ink.geometry import Floats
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
_CAPITALISED = 3.0  # the network has learnt how rare capitals are, so the prior must not count that in full again
_UNCLOSED_PART = -6.0  # nats, for a script, fraction or root that the line leaves open


@lru_cache(maxsize=2)
def _beginnings(words: frozenset[str]) -> set[str]:
    return {word[:length] for word in words for length in range(1, len(word) + 1)}


class Prior:
    """For one line. A `Place` stands for the spelling so far."""

    def __init__(self, familiar: Familiar, taught: Set[str] = frozenset(), earlier: Familiar | None = None) -> None:
        """`taught` are words from the user's corrections, in lower case. `earlier` is their latest corrected lines,
        which count as if they were on the page.
        """
        self._taught, self._taught_beginnings = taught, _beginnings(frozenset(taught))
        self._sources = [familiar, earlier] if earlier else [familiar]
        self.language = familiar.language or (earlier.language if earlier else None)
        self._lexicon = lexicon().chances
        count = max(sum(source.word_count for source in self._sources), 0)
        self._word_weight = min(1 / (count + _WORDS_HELD_BACK), _MOST_FAMILIAR / (count + 1))
        # A page that is full of digits, or of "q", or of subscripts, is likely to have more.
        tokens = (familiar.tokens + earlier.tokens if earlier else familiar.tokens).clip(min=0)
        shares = tokens / (tokens.sum() + _TOKENS_HELD_BACK)
        self._favour = (1 + _TOKENS_SAY * shares / (outline.usual_shares() + _RAREST_TOKEN)) ** _TOKENS_POWER
        self._favour[[TITLE, UPPER]] *= _CAPITALISED
        self._next: dict[tuple[tuple[int, ...], str], Floats] = {}
        self._followers: dict[int, Floats | None] = {}
        self._begun: dict[Place, float] = {}
        self._steps: dict[tuple[Place, str], tuple[Place, float] | None] = {}

    def step(self, place: Place, character: str) -> tuple[Place, float] | None:
        """The next place and the log chance of going there, or None if the character cannot come here."""
        key = place, character
        if (step := self._steps.get(key)) is None:
            step = self._steps[key] = self._step(place, character)
        return step

    def ended(self, place: Place) -> float:
        """The log chance that the line ends here."""
        chance = self._word_ends(place) * self._next_chances(outline.with_word_ended(place)).item(EDGE)
        return math.log(chance) + _UNCLOSED_PART * sum(opener in outline.PARTS for opener in place.open)

    def _step(self, place: Place, character: str) -> tuple[Place, float] | None:
        if outline.continues(place.word, character):
            longer = Place(place.tokens, place.open, place.word + character)
            return longer, math.log(self._word_begins(longer) / self._word_begins(place))
        between = outline.with_word_ended(place)
        if not (following := outline.after(between, character)):
            return None
        chance = (
            self._word_begins(following) if following.word else self._next_chances(between).item(CLASS_OF[character])
        )
        return following, math.log(self._word_ends(place) * chance)

    def _word_begins(self, place: Place) -> float:
        """The chance that a run of letters begins here as the one in hand does."""
        if (chance := self._begun.get(place)) is None:
            chance = self._begun[place] = self._chance_of_beginning(place)
        return chance

    def _chance_of_beginning(self, place: Place) -> float:
        word, chance_of = place.word, self._next_chances(place).item
        lower = word.lower()
        begun = self._lexicon(lower, self.language)[0] + _TAUGHT * (lower in self._taught_beginnings)
        for source in self._sources:
            if (times := source.beginnings.get(lower, 0)) > 0:
                begun += self._word_weight * times
        if len(word) > 1:
            return chance_of(outline.word_token(word)) * begun
        longer = chance_of(LOWER) if word == lower else chance_of(TITLE) + chance_of(UPPER)
        return chance_of(CLASS_OF[word]) + begun * longer

    def _word_ends(self, place: Place) -> float:
        """The chance that the run in hand, having begun so, ends here."""
        if not (word := place.word):
            return 1.0
        chance = self._next_chances(place).item(outline.word_token(word))
        if len(word) > 1:
            lower = word.lower()
            known = _TAUGHT * (lower in self._taught)
            for source in self._sources:
                seen = _ANY_CASE * source.words.get(lower, 0) + source.cased_words.get(word, 0)
                known += self._word_weight * max(seen, 0)
            chance *= self._lexicon(lower, self.language)[1] + known
        return chance / self._word_begins(place)

    def _next_chances(self, place: Place) -> Floats:
        key = place.tokens, place.open[-1:]
        if (chances := self._next.get(key)) is None:
            usual, total = outline.next_chances(*key)
            chances = self._next[key] = usual * self._favour
            chances *= total / usual.dot(self._favour)
            if (followed := self._followed_by(place.tokens[-1])) is not None:
                chances += followed
        return chances

    def _followed_by(self, token: int) -> Floats | None:
        """What is added to each token's chance, for having followed this one before."""
        if token not in self._followers:
            counts = None
            for source in self._sources:
                if followers := source.followers.get(token):
                    counts = np.zeros(outline.TOKENS) if counts is None else counts
                    counts[list(followers)] += list(followers.values())
            if counts is not None:
                total = np.maximum(counts, 0, out=counts).sum()
                counts *= min(1 / (total + _FOLLOWERS_HELD_BACK), _MOST_FOLLOWED / (total + 1))
            self._followers[token] = counts
        return self._followers[token]
