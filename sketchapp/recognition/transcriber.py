"""Gives text items their words. A line is read once, and again only if its strokes change."""

import heapq
import re
from collections.abc import Mapping
from dataclasses import replace
from statistics import median

from sketchapp.ink.geometry import Points
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.graph import StrokeGraph
from sketchapp.recognition.handwriting.interface import Context, Reader, Transcription
from sketchapp.recognition.handwriting.lines import line_frame, overbar_in, split_lines
from sketchapp.recognition.reading import Alternative, Item, Reading, Word
from sketchapp.recognition.vocabulary import OVERBAR, Vocabulary

_BARRED_ALREADY = set("TIJF5E7=ij")
_STEMS = set("1lI|!/Lt+kEFJj)5Ssb-_i")  # what those can look like without their top stroke


def barred(text: str) -> str:
    return "".join(character + OVERBAR for character in text)


def as_written(strokes: list[Stroke]) -> list[Points]:
    """The ink in the writer's screen pixels, whatever the zoom."""
    return [stroke.points / strokes[0].pixel for stroke in strokes]


def with_transcription(item: Item, read: Transcription) -> Item:
    words = tuple(Word(word.text, tuple(item.strokes[at] for at in word.strokes)) for word in read.words)
    confidence = 1.0 if item.keep_ink else round(item.confidence * read.confidence, 3)
    return replace(item, text=read.text, words=words, alternatives=read.alternatives, confidence=confidence)


class Transcriber:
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
        self._read: dict[int, tuple[tuple[int, ...], Transcription]] = {}  # by key
        self._lines: dict[int, tuple[list[Stroke], list[tuple[int, ...]]]] = {}
        self._pending: set[int] = set()
        self._words: set[str] = set()

    @property
    def has_pending(self) -> bool:
        return bool(self._pending)

    def carry_on_from(self, earlier: "Transcriber") -> None:
        self._read, self._words = earlier._read, earlier._words

    def remember(self, item: Item) -> None:
        """Take a saved line as read."""
        if item.text is not None and not item.pinned:
            place = {stroke: at for at, stroke in enumerate(item.strokes)}
            words = tuple(Word(word.text, tuple(place[stroke] for stroke in word.strokes)) for word in item.words)
            self._read[item.key] = item.strokes, Transcription(item.text, item.confidence, item.alternatives, words)
        self._note_words(item.text or "", item.confidence)

    def lines_in(self, strokes: tuple[int, ...]) -> list[tuple[int, ...]]:
        ink = [self._strokes[stroke] for stroke in strokes]
        if self._lines.get(strokes[0], (None,))[0] != ink:
            lines = split_lines([stroke.points for stroke in ink])
            self._lines[strokes[0]] = ink, [tuple(strokes[at] for at in line) for line in lines]
        return self._lines[strokes[0]][1]

    def with_known_text(self, item: Item) -> Item:
        """The item with its words if it has been read before; otherwise it is put down for reading."""
        if item.is_text and item.text is None:
            strokes, read = self._read.get(item.key, (None, None))
            if read and strokes == item.strokes:
                return with_transcription(item, read)
            self._pending.add(item.key)
        elif item.pinned:
            self._note_words(item.text or "", 1)
        return item

    def read_pending(self, most: int | None) -> list[Item]:
        done = []
        for key in heapq.nsmallest(most or len(self._pending), self._pending):
            self._pending.remove(key)
            item = self._reading.items.get(key)
            if item and item.is_text and item.text is None:
                read = self._transcribe(item)
                self._read[key] = item.strokes, read
                self._note_words(read.text, read.confidence)
                done.append(with_transcription(item, read))
        return done

    def _transcribe(self, item: Item) -> Transcription:
        ink, context = self._ink(item), self._context(item)
        read = self._reader.read(ink, context)
        if self._vocabulary.overbars and (bar := overbar_in(ink)) is not None:
            under = self._reader.read(ink[:bar] + ink[bar + 1 :], context)
            if not (read.text in _BARRED_ALREADY and (under.text in _STEMS or under.confidence < 0.4)):
                alternatives = tuple(Alternative(barred(text), chance) for text, chance in under.alternatives)
                return Transcription(
                    barred(under.text),
                    under.confidence,
                    alternatives,
                    (Word(barred(under.text), tuple(range(len(ink)))),),
                )
        return read

    def _note_words(self, text: str, confidence: float) -> None:
        if confidence > 0.85:
            self._words.update(re.findall(r"[a-z]{3,}", text.lower()))

    def _ink(self, item: Item) -> list[Points]:
        return as_written([self._strokes[stroke] for stroke in item.strokes])

    def _context(self, item: Item) -> Context:
        owner = self._reading.item_of(item.of)
        expects = (self._vocabulary.symbol(owner.label).expects if owner else None) or self._vocabulary.expects
        spreads: list[float] = []
        if len(item.strokes) <= 3:  # a lone character says little of its own size
            graph = self._graph
            near = graph.neighbours[graph.neighbours[[graph.row_of[stroke] for stroke in item.strokes]]]
            lines = self._reading.items_of(graph.ids[near].ravel().tolist())
            spreads = [line_frame(self._ink(line)).spread for line in lines if line.is_text and len(line.strokes) > 3]
        return Context(expects, self._words, median(spreads) if spreads else None)
