"""The built-in handwriting engine: six languages, code and maths, read from the pen's path."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Floats, Points, path_length
from sketchapp.recognition.handwriting import labels
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.code import with_keyword
from sketchapp.recognition.handwriting.decoding import decode
from sketchapp.recognition.handwriting.encoding import Encoded, encode
from sketchapp.recognition.handwriting.familiar import Familiar
from sketchapp.recognition.handwriting.idioms import with_idioms
from sketchapp.recognition.handwriting.interface import Context, Transcription
from sketchapp.recognition.handwriting.lines import line_frame
from sketchapp.recognition.handwriting.network import Frames, Network, bundled_network
from sketchapp.recognition.handwriting.overbars import with_drawn_bars
from sketchapp.recognition.handwriting.page import Lesson, PageMemory, unit_rows
from sketchapp.recognition.handwriting.plain_signs import with_plain_signs
from sketchapp.recognition.handwriting.prior import Prior
from sketchapp.recognition.handwriting.second_look import with_second_look
from sketchapp.recognition.handwriting.sighting import Sighted, sighted
from sketchapp.recognition.handwriting.sureness import calibration, clues_of
from sketchapp.recognition.handwriting.words import ReadWord, strokes_of, with_plain_gap, words_in
from sketchapp.recognition.reading import Alternative, Word

_TEACHING_CHANCE, _TEACHING_LENGTH = 0.5, 3  # of a word whose letter forms are learnt; shorter ones prove nothing
_MOST_STROKES, _LONGEST_INK = 800, 6000  # strokes, and spreads of pen travel: more is no line, and is left unread
_MANY_POINTS = 5000  # with fewer, the ink is not worth measuring
_MOST_ALTERNATIVES = 12


class _Look(NamedTuple):
    encoded: Encoded
    seen: Sighted
    frames: Frames  # what the two networks make of the ink
    scores: Floats  # and with what the page and plain geometry add


class Deciphered(NamedTuple):
    """A line that has been read, before its words are given confidences."""

    encoded: Encoded
    frames: Frames
    words: list[ReadWord]
    clues: Floats


@dataclass(frozen=True)
class StrokeReader:
    """The bundled reader, which follows the pen's path."""

    words: Set[str] = frozenset()  # that the user has taught it, as spellings in lower case
    network: Network | None = None  # trained further on the user's hand
    lines: tuple[str, ...] = ()  # the spellings of the latest that the user has corrected

    @cached_property
    def _earlier(self) -> Familiar | None:
        earlier = Familiar()
        for spelling in self.lines:
            earlier.add(spelling)
            earlier.note_language(spelling)
        return earlier if self.lines else None

    def decipher(self, paths: Sequence[Points], context: Context) -> Deciphered:
        """Reads one line. A doubtful short label is also read from slanted copies."""
        page = context.page or PageMemory()
        prior = Prior(page.familiar, self.words | context.words if context.words else self.words, self._earlier)
        encoded, seen, frames, scores = self._look(paths, context.spread, page)
        stretches = decode(scores, prior)
        if len(stretches) == 1:
            label = stretches[0]
            if labels.is_doubtful_label(label):
                looks = (self._look(ink, context.spread, page) for ink in labels.slanted_copies(paths))
                label = labels.pooled(label, [decode(look.scores, prior) for look in looks])
            stretches = [labels.in_context(labels.with_level_pair(label, seen.pieces), paths, context)]
        stretches = [with_plain_gap(stretch, encoded) for stretch in stretches]
        words = words_in(scores, with_keyword(with_idioms(stretches, context.expects)))
        return Deciphered(encoded, frames, words, clues_of(words, frames.scores, page.legibility))

    def _look(self, paths: Sequence[Points], nearby_spread: float | None, page: PageMemory) -> _Look:
        encoded = encode(paths, nearby_spread)
        frames = (self.network or bundled_network()).run(encoded.features)
        seen = sighted(encoded, frames.scores)
        frames = frames._replace(scores=with_second_look(frames.scores, encoded, seen))
        scores = with_plain_signs(page.amended(frames), encoded, seen)
        return _Look(encoded, seen, frames, with_drawn_bars(scores, encoded, seen))

    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        """Reads one line, given in the writer's screen pixels."""
        if _is_too_long(paths):
            return Transcription("", 0.0)
        return self.transcribe(self.decipher(paths, context), context)

    @staticmethod
    def transcribe(deciphered: Deciphered, context: Context) -> Transcription:
        """Gives the words their text, ink and confidence."""
        encoded, frames, words, clues = deciphered
        confidences = calibration().sureness(words, clues)
        texts = [_text(word.spelling, context) for word in words]
        text, lesson = " ".join(texts), _lesson(words, frames)
        alternatives = _alternatives(words, texts, context)
        if (strokes := strokes_of(words, encoded)) is None:
            texts, strokes, confidences = [text], [tuple(range(len(encoded.boxes)))], [min(confidences)]
        placed = tuple(map(Word, texts, strokes))
        return Transcription(text, min(confidences), alternatives, placed, tuple(confidences), lesson)


def _is_too_long(paths: Sequence[Points]) -> bool:
    is_large = sum(map(len, paths)) > _MANY_POINTS
    return len(paths) > _MOST_STROKES or (
        is_large and sum(map(path_length, paths)) > _LONGEST_INK * line_frame(paths).spread
    )


def _text(spelling: str, context: Context) -> str:
    return (context.flat and notation.as_name(spelling)) or notation.text_of(spelling)


def _alternatives(words: list[ReadWord], texts: list[str], context: Context) -> tuple[Alternative, ...]:
    """The best reading, then those that differ from it in one word. Their chances are shares of the search's."""
    best = float(np.prod([word.chance for word in words]))
    chances = {" ".join(texts): best}
    others = [(other.chance / word.chance, at, other) for at, word in enumerate(words) for other in word.others]
    for odds, at, other in sorted(others, reverse=True):
        line = " ".join([*texts[:at], _text(other.spelling, context), *texts[at + 1 :]])
        chances.setdefault(line, best * min(odds, 1))
    return tuple(Alternative(line, round(chance, 3)) for line, chance in chances.items())[:_MOST_ALTERNATIVES]


def _lesson(words: list[ReadWord], frames: Frames) -> Lesson:
    shown = [
        (peak, CLASS_OF[character])
        for word in words
        if word.chance > _TEACHING_CHANCE and len(word.spelling) >= _TEACHING_LENGTH
        for peak, character in zip(word.peaks.tolist(), word.spelling, strict=True)
        if character != " "
    ]
    peaks, classes = np.array(shown, int).reshape(-1, 2).T
    spelling = " ".join(word.spelling for word in words)
    trust = 0.0 if labels.proves_nothing(spelling) else float(np.mean([word.chance for word in words]))
    return Lesson(spelling, trust, unit_rows(frames.states[peaks]), classes)
