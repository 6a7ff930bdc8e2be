"""Lines that nobody wrote, in the hands of people who did write: prose in six languages, code, maths and labels."""

from collections import Counter
from collections.abc import Callable
from random import Random

from sketchapp.notation import MARKS, STRUCTURE
from sketchapp.recognition.handwriting.alphabet import readable_spelling
from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD
from sketchapp.training.handwriting.formulas import Formulas
from sketchapp.training.handwriting.glyphs import on_baseline
from sketchapp.training.handwriting.phrases import Phrases, common_words, squashed
from sketchapp.training.handwriting.real import Written
from sketchapp.training.handwriting.scribe import Scribe

_LANGUAGE_SHARES = {"en": 4, "es": 2, "it": 1.3, "fr": 1.5, "de": 1.5, "pt": 1.3}
_LEAST_PIECES = 25  # for a hand to be written in
_LONGEST = 48  # characters


class Composer:
    """Makes up lines of prose, code and maths, and has the scribe write them."""

    def __init__(self, scribe: Scribe, random: Random, banned: frozenset[str]) -> None:
        """Nothing whose `squashed` form is in `banned` is written."""
        self.scribe, self.random, self.banned = scribe, random, banned
        self.phrases = [Phrases(random, common_words(30_000, language)) for language in _LANGUAGE_SHARES]
        self.formulas = Formulas(random)
        self.hands = [scribe.printers]  # a group is drawn, and then a writer
        self.maths_hands: list[list[str]] = []
        for upright, turned in ("?¿", "!¡"):
            inks = (on_baseline([-path for path in scribe.glyphs.pick(upright, "")], turned) for _ in range(200))
            scribe.glyphs.add_placed(Written(ink, turned, "unknown") for ink in inks if ink)

    def learn_hands(self, pieces: list[Written], favour: int) -> None:
        self.scribe.glyphs.add_placed(pieces)
        counts = Counter(piece.writer for piece in pieces)
        self.hands += [sorted(writer for writer, count in counts.items() if count >= _LEAST_PIECES)] * favour

    def sentence(self) -> Written:
        return self._written(lambda: _plain(self._language().sentence()), self.hands)

    def code(self) -> Written:
        return self._written(lambda: _plain(self.phrases[0].label()), self.hands)

    def short(self) -> Written:
        return self._written(lambda: _plain(self.phrases[0].short()), self.hands + self.maths_hands)

    def formula(self) -> Written:
        return self._written(lambda: f"${self.formulas.any().strip()}$", self.hands + self.maths_hands * 2)

    def mixed(self) -> Written:
        def text() -> str:
            phrases, maths = self._language(), self.random.choice((self.formulas.any, self.formulas.scripted))
            return f"{_plain(phrases.sentence())} ${maths().strip()}$ {self.random.choice(('', phrases.word()))}"

        return self._written(text, self.hands)

    def with_words(self) -> Written:
        while True:
            line = self.scribe.with_words(self.random.choice(self.scribe.word_writers))
            if squashed(line.text) not in self.banned:
                return line.scaled(4 * USUAL_SPREAD)

    def _language(self) -> Phrases:
        return self.random.choices(self.phrases, list(_LANGUAGE_SHARES.values()))[0]

    def _written(self, invent: Callable[[], str], hands: list[list[str]]) -> Written:
        while True:
            spelling = readable_spelling(invent())
            has_glyphs = all(self.scribe.glyphs.has(sign) for sign in spelling if sign not in STRUCTURE + MARKS + " ")
            if has_glyphs and 0 < len(spelling) <= _LONGEST and squashed(spelling) not in self.banned:
                writer = self.random.choice(self.random.choice(hands))
                return self.scribe.spell(spelling, writer).scaled(4 * USUAL_SPREAD)


def _plain(text: str) -> str:
    return text.replace("$", "\\$")
