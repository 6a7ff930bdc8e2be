"""A line of notes as words, each of them sure or not, and the bullet, number or tick box that it begins with."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import NamedTuple

from sketchapp.beautify.diagram import SURE_WORD, Diagram, doubtful_words
from sketchapp.beautify.typesetting import writing_of
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import has_maths, split_words
from sketchapp.notes.blocks import Ink, Spans, Words
from sketchapp.packs.doubts import is_unsure
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.reading import Item

_WIDEST_ERASED = 8.0  # type sizes: a wider gap is between columns
_TALLEST = 2.0  # type sizes: a line whose box is taller than this slopes, or has a fraction in it
_BULLET = re.compile(r"[•·∘◦▪‣→↳](?!$)|[-–*](?= *[(\"]?[^\W\d_]{2})")
_NUMBER = re.compile(r"\(?(\d{1,2})(?:\)|\.(?= |[^\W\d_]{2}))(?!$)(?! *[-+=·×/])")
_LETTER = re.compile(r"\(?[a-z]\) ")
_TICK_BOX = re.compile(r"(?:[-*] )?(\[[ xX✓]?\]|[☐□☑☒✓])(?!$)")
_SMALL_MARK = 0.35  # of a line's height: the most that a dot or a dash is tall


class Marker(NamedTuple):
    """What makes a line an item of a list."""

    number: int | None = None
    ticked: bool | None = None


@dataclass
class Word:
    """It is given as text if it is sure, and otherwise as its ink."""

    text: str
    box: Box
    strokes: tuple[Stroke, ...]
    sure: bool
    strong: bool = False
    struck: bool = False


@dataclass(eq=False)
class Line:
    """It gains its marker and its emphasis as the drawings round it are sorted."""

    words: list[Word]
    box: Box  # with its marker
    size: float  # of type that would suit it
    height: float
    marker: Marker | None = None
    underlined: bool = False  # from end to end
    opens_page: bool = False
    is_paragraph: bool = False  # of typed text, which may fill several rows

    @property
    def band(self) -> tuple[float, float]:
        """Its top and bottom, as if it were level."""
        reach = (self.box.height if self.is_paragraph else self.height) / 2
        return self.box.centre.imag - reach, self.box.centre.imag + reach

    @property
    def text(self) -> str:
        """The best guess."""
        return " ".join(word.text for word in self.words if word.text)

    @property
    def is_sure(self) -> bool:
        return all(word.sure for word in self.words)


def spans_of(words: Iterable[Word], line_height: float) -> Spans:
    """Runs of like words are joined."""
    spans: list[Words | Ink] = []
    for looks, group in itertools.groupby(words, lambda word: word.sure and (word.strong, word.struck)):
        run = list(group)
        text = " ".join(word.text for word in run if word.text)
        if looks:
            spans.append(Words(text, *looks))
        else:
            strokes = tuple(stroke for word in run for stroke in word.strokes)
            spans.append(Ink(strokes, "" if UNKNOWN in text else text, line_height))
    return tuple(spans)


def is_readable(diagram: Diagram, item: Item) -> bool:
    """Whether the whole line may be given as text."""
    return bool(item.text) and UNKNOWN not in (item.text or "") and (diagram.best_guess or not is_unsure(diagram, item))


def spread_over(text: str, box: Box) -> list[Word]:
    """Sure words whose own ink is not known, each given its share of the line's width."""
    words, start, step = [], 0, box.width / max(len(text), 1)
    for word in split_words(text):
        left = box.left + step * start
        words.append(Word(word, box._replace(left=left, right=left + step * len(word)), (), True))
        start += len(word) + 1
    return words


def words_of(diagram: Diagram, item: Item) -> list[Word]:
    """A word is sure if the canvas types it."""
    text, is_sure = item.text or "", is_readable(diagram, item)
    inked = sorted(stroke for word in item.words for stroke in word.strokes)
    is_split = inked == sorted(item.strokes) and all(word.strokes for word in item.words)
    if not is_split or [word.text for word in item.words] != split_words(text):
        whole = Word(text, diagram.box(item), tuple(diagram.ink(item)), False)
        return spread_over(text, diagram.box(item)) if is_sure else [whole]
    doubtful = doubtful_words(item) if not is_sure and diagram.marks(item) else []
    words = []
    for at, word in enumerate(item.words):
        strokes = tuple(diagram.strokes[stroke] for stroke in word.strokes)
        is_typed = is_sure or (bool(doubtful) and at not in doubtful and UNKNOWN not in word.text)
        words.append(Word(word.text, box_around(strokes), strokes, is_typed))
    return words


def line_of(diagram: Diagram, item: Item) -> Line:
    """A text item as a line, with any marker still among its words."""
    box, typed = diagram.box(item), diagram.typed(item) if diagram.is_typed(item) else None
    size = typed.size if typed else writing_of(item.text or "line", diagram.ink(item)).written
    line = Line(words_of(diagram, item), box, size, min(max(box.height, size), _TALLEST * size))
    first = line.words[0] if line.words else None
    if first and len(line.words) > 1 and item.word_confidences[:1] >= (SURE_WORD,):
        marker, length = _marker_in(line.text)
        first.sure |= marker is not None and length == len(first.text)  # it is plain even in an unsure line
    return line


def _marker_in(text: str) -> tuple[Marker | None, int]:
    """With how many characters it takes up."""
    if box := _TICK_BOX.match(text):
        return Marker(ticked=box[1] not in ("[]", "[ ]", "☐", "□")), box.end()
    if number := _NUMBER.match(text):
        return Marker(number=int(number[1])), number.end()
    if _BULLET.match(text) or (text[:2] in ("- ", "– ", "* ") and not _is_maths(text)):
        return Marker(), 1
    return (Marker(), 0) if _LETTER.match(text) else (None, 0)


def _without_start(words: list[Word], length: int) -> list[Word]:
    """Less this many characters of their text."""
    while words and length >= len(words[0].text) and length > 0:
        length, words = length - len(words[0].text) - 1, words[1:]
    return [replace(words[0], text=words[0].text[length:]), *words[1:]] if words and length > 0 else words


def _without_dash(line: Line) -> list[Word] | None:
    """An unsure line less its first stroke, if that is a dot or a dash that stands before all the rest."""
    first, *later = line.words
    mark = min(first.strokes, key=lambda stroke: stroke.box.left)
    rest = tuple(stroke for stroke in first.strokes if stroke is not mark)
    others = [*rest, *(stroke for word in later for stroke in word.strokes)]
    if not others or mark.box.height > _SMALL_MARK * line.height or mark.box.centre.real > box_around(others).left:
        return None
    return [replace(first, text=first.text[1:], strokes=rest), *later] if rest else later


def with_marker(line: Line) -> Line:
    """The line with the marker that is written at its start, if there is one, taken out of its words."""
    marker, length = _marker_in(line.text)
    if line.marker or not marker:
        return line
    if line.words[0].sure:
        words: list[Word] | None = _without_start(line.words, length)
    else:
        words = _without_dash(line) if length == 1 and marker == Marker() else None
    return replace(line, words=words, marker=marker) if words else line


def joined(lines: Sequence[Line]) -> Line:
    """Lines that stand side by side, from left to right, as one."""
    longest, first = max(lines, key=lambda line: len(line.text)), lines[0]
    words = [word for line in lines for word in line.words]
    underlined = all(line.underlined for line in lines)
    box = Box.union(line.box for line in lines)
    return replace(first, words=words, box=box, size=longest.size, height=longest.height, underlined=underlined)


def parts_of_lines(diagram: Diagram, texts: Iterable[Item]) -> list[list[Item]]:
    """The runs of words that were one line until some were erased. They still share its very baseline and size."""
    by_baseline: dict[tuple[float, float], list[Item]] = {}
    for text in texts:
        if text.accepted and text.of is None and (element := diagram.element(text)) and element.type:
            by_baseline.setdefault((element.type[0].origin.imag, element.type[0].size), []).append(text)
    runs: list[list[Item]] = []
    for (_, size), row in by_baseline.items():
        right = -math.inf
        for text in sorted(row, key=lambda text: diagram.box(text).left):
            if diagram.box(text).left - right > _WIDEST_ERASED * size:
                runs.append([])
            runs[-1].append(text)
            right = diagram.box(text).right
    return [run for run in runs if len(run) > 1]


def usual_height(lines: Iterable[Line], otherwise: float) -> float:
    return median([line.height for line in lines] or [otherwise])


def _is_maths(text: str) -> bool:
    wordy = sum(len(word) for word in split_words(text) if word.isalpha() and len(word) > 2)
    return (has_maths(text) or "=" in text) and 2 * wordy < len(text)


def is_formula(line: Line) -> bool:
    """Whether it is more maths than words."""
    return _is_maths(line.text)
