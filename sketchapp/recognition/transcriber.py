"""Gives text items their words.

A line is read when its strokes change. One that was left in doubt is read again once the page has taught more.
"""

import heapq
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace

from sketchapp.ink.geometry import Points
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import flattened, has_maths, split_words
from sketchapp.recognition.graph import StrokeGraph
from sketchapp.recognition.handwriting.alphabet import readable_spelling
from sketchapp.recognition.handwriting.interface import Context, Reader, Transcription
from sketchapp.recognition.handwriting.lines import split_lines
from sketchapp.recognition.handwriting.page import Lesson, PageMemory
from sketchapp.recognition.handwriting.sureness import calibration
from sketchapp.recognition.handwriting.surroundings import Surroundings
from sketchapp.recognition.reading import Alternative, Correction, Item, Reading, Word
from sketchapp.recognition.vocabulary import TEXT, Vocabulary

_LARGEST_FORMULA = 150  # strokes
# A formula is longer than any of its rows, so it is less sure even when it is right. Mere scripts seldom make rows.
_STACKED_HANDICAP, _SCRIPTS_HANDICAP = 0.05, 0.4
_LEAST_KEPT = 0.85  # of the rows' characters
_DOUBTFUL_GROUPING = 0.4  # the confidence that strokes are one line of writing, below which they stay ink
_BEYOND_DOUBT = 0.93  # the confidence of a line that is not worth reading again
_GROWTH = 1.25  # by which the lines read must grow before a doubt is read again
_ENOUGH_LINES = 120  # past this many the page has little more to teach


def as_written(strokes: list[Stroke]) -> list[Points]:
    """The ink in the writer's screen pixels, whatever the zoom."""
    return [stroke.points / strokes[0].pixel for stroke in strokes]


def with_transcription(item: Item, read: Transcription) -> Item:
    """`item` is as it was grouped, with the confidence of that."""
    words = tuple(Word(word.text, tuple(item.strokes[at] for at in word.strokes)) for word in read.words)

    def as_grouped(sureness: float) -> float:
        if read.is_saved:
            return sureness
        sureness = calibration().as_grouped(sureness, item.confidence)
        # A small drawing often reads clearly as a character. What a wire ends on is a name, though.
        may_be_drawing = item.confidence < _DOUBTFUL_GROUPING and not item.links
        return min(sureness, round(item.confidence / 2, 3)) if may_be_drawing else sureness

    return replace(
        item,
        text=read.text,
        words=words,
        alternatives=read.alternatives,
        confidence=1.0 if item.keep_ink else as_grouped(read.confidence),
        word_confidences=tuple(map(as_grouped, read.word_confidences)),
    )


def as_corrected(item: Item, correction: Correction) -> Item:
    """The line with the user's text, of which some words may still be in doubt."""
    if not correction.doubts:
        return replace(item, text=correction.text)
    confidences = tuple(float(at not in correction.doubts) for at in range(len(split_words(correction.text or ""))))
    return replace(item, text=correction.text, confidence=0.0, word_confidences=confidences, type_anyway=True)


def read_as_text(ink: list[Stroke], reader: Reader) -> list[Item]:
    """Ink that is all writing, line by line. The rows of a fraction or a sum look like lines too, so what is small
    enough to be a formula is also read whole, and the better reading is taken.
    """

    def read(strokes: list[Stroke], page: PageMemory | None) -> Item:
        line = reader.read(as_written(strokes), Context(page=page))
        if line.lesson and page:
            page.learn(strokes[0].id, line.lesson)
        return with_transcription(Item(TEXT, tuple(stroke.id for stroke in strokes)), line)

    rows = split_lines([stroke.points for stroke in ink]) if ink else []
    page = PageMemory() if len(rows) > 1 else None
    lines = [read([ink[at] for at in row], page) for row in rows]
    if len(lines) > 1 and len(ink) <= _LARGEST_FORMULA and _is_one_formula(whole := read(ink, None), lines):
        return [whole]
    return lines


def _is_one_formula(whole: Item, rows: list[Item]) -> bool:
    """Lines that are forced into a formula read with much less confidence than apart, and lose characters."""
    whole_length, *lengths = (len(flattened(item.text or "").replace(" ", "")) for item in (whole, *rows))
    handicap = (
        _STACKED_HANDICAP if re.search(r"\\(frac|sqrt|sum|prod|int|lim)", whole.text or "") else _SCRIPTS_HANDICAP
    )
    is_sure_enough = whole.confidence >= handicap * min(row.confidence for row in rows)
    return has_maths(whole.text or "") and is_sure_enough and whole_length >= _LEAST_KEPT * sum(lengths)


class Transcriber:
    """Gives a sketch's lines of handwriting their text, and keeps track of those still to be read."""

    def __init__(
        self,
        strokes: Mapping[int, Stroke],
        reading: Reading,
        graph: StrokeGraph,
        vocabulary: Vocabulary,
        reader: Reader,
    ) -> None:
        self._strokes, self._reading, self._graph = strokes, reading, graph
        self._vocabulary, self._reader = vocabulary, reader
        self._page, self._surroundings = PageMemory(), Surroundings(strokes)
        # These are all by the line's key.
        self._grouped: dict[int, Item] = {}  # the lines that the reader answers for, without their text
        self._read: dict[int, tuple[tuple[int, ...], Transcription]] = {}
        self._pending: set[int] = set()
        self._doubts: dict[int, float] = {}  # how many lines must have been read before each is worth another look

    @property
    def has_pending(self) -> bool:
        return bool(self._pending or self._due_again())

    def carry_on_from(self, earlier: "Transcriber") -> None:
        """Keeps what has been read. If the reader has learnt the writer since, the doubts are read again."""
        self._read, self._page, self._doubts = earlier._read, earlier._page, earlier._doubts
        if getattr(self._reader, "network", None) is not getattr(earlier._reader, "network", None):
            self._page.forget_forms()
            self._read = {key: (strokes, read._replace(lesson=None)) for key, (strokes, read) in self._read.items()}
            latest = heapq.nlargest(_ENOUGH_LINES, earlier._grouped.keys() & self._read.keys())
            self._doubts = {key: 0 for key in latest if self._read[key][1].confidence < _BEYOND_DOUBT}

    def remember(self, item: Item) -> None:
        """Take a saved line as read."""
        if item.text is not None and (item.words or not item.pinned):
            place = {stroke: at for at, stroke in enumerate(item.strokes)}
            words = tuple(Word(word.text, tuple(place[stroke] for stroke in word.strokes)) for word in item.words)
            confidence = min(item.word_confidences, default=item.confidence)
            read = Transcription(item.text, confidence, item.alternatives, words, item.word_confidences, is_saved=True)
            self._read[item.key] = item.strokes, read

    def forget(self, keys: Iterable[int]) -> None:
        """These are lines no more."""
        for key in keys:
            self._page.forget(key)
            self._surroundings.remove(key)
            self._grouped.pop(key, None)
            self._doubts.pop(key, None)

    def with_known_text(self, item: Item) -> Item:
        """The item with its words if it has been read before; otherwise it is put down for reading."""
        if not item.is_text:
            self.forget([item.key])
            return item
        self._surroundings.add(item.strokes)
        if item.text is not None:  # the user has said so, or it was saved so
            self._grouped.pop(item.key, None)
            self._doubts.pop(item.key, None)
            if item.pinned or item.key not in self._page.lessons:
                self._page.learn(item.key, Lesson(readable_spelling(item.text), item.confidence))
            return item if item.words else self._with_words_as_read(item)
        self._grouped[item.key] = item
        strokes, read = self._read.get(item.key, (None, None))
        if read and strokes == item.strokes:
            return with_transcription(item, read)
        self._pending.add(item.key)
        return item

    def _with_words_as_read(self, item: Item) -> Item:
        """A corrected line's words are on the ink that was read for them, if there are still as many.

        Those that are still in doubt keep their other readings.
        """
        strokes, read = self._read.get(item.key, (None, None))
        texts = split_words(item.text or "")
        if not read or strokes != item.strokes or len(texts) != len(read.words):
            return replace(item, word_confidences=())
        as_read = with_transcription(item, read)
        others = (
            Alternative(" ".join([*texts[:at], other, *texts[at + 1 :]]), probability)
            for at, confidence in enumerate(item.word_confidences)
            if confidence < 1
            for other, probability in as_read.other_readings(at)
        )
        alternatives = (Alternative(item.text or "", 0.0), *others) if item.word_confidences else item.alternatives
        words = tuple(word._replace(text=text) for word, text in zip(as_read.words, texts, strict=True))
        return replace(item, words=words, alternatives=alternatives)

    def read_pending(self, most: int | None) -> list[Item]:
        """Reads new lines, and once there are none, the doubts that are due. With no `most`, all of both."""
        done: dict[int, Item] = {}
        for key in heapq.nsmallest(most or len(self._pending), self._pending):
            self._pending.remove(key)
            if key in self._grouped:
                done[key] = self._transcribe(self._grouped[key])
        if not most or not done:
            done |= {key: self._transcribe(self._grouped[key]) for key in self._due_again()[:most]}
        return list(done.values())

    def _due_again(self) -> list[int]:
        return sorted(key for key, due in self._doubts.items() if due <= len(self._page.lessons))

    def _transcribe(self, item: Item) -> Item:
        self._page.forget(item.key)  # a line must not vouch for itself
        ink = as_written([self._strokes[stroke] for stroke in item.strokes])
        read = self._reader.read(ink, self._context(item))
        self._read[item.key] = item.strokes, read
        if read.lesson:
            self._page.learn(item.key, read.lesson)
        known = len(self._page.lessons)
        self._doubts.pop(item.key, None)
        if read.lesson and read.confidence < _BEYOND_DOUBT and known < _ENOUGH_LINES:
            self._doubts[item.key] = max(_GROWTH * known, known + 1)
        return with_transcription(item, read)

    def _context(self, item: Item) -> Context:
        graph, owner = self._graph, self._reading.item_of(item.of)
        ends = [graph.row_of[stroke] for stroke in (item.strokes[0], item.strokes[-1])]
        touching = self._reading.items_of(graph.ids[graph.neighbours[graph.neighbours[ends]]].ravel().tolist())
        expects = (self._vocabulary.symbol(owner.label).expects if owner else None) or self._vocabulary.expects
        context = self._surroundings.context(item.key, (other.key for other in touching), self._page)
        return context._replace(expects=expects, words=self._vocabulary.words, flat=self._vocabulary.overbars)
