"""Finds handwriting and typed text in one sketch."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.notation import flattened, has_maths, literal, plain, split_words
from sketchapp.recognition.reading import Item
from sketchapp.render.fonts import text_width
from sketchapp.render.pdf_pages import PdfPage, is_pdf, text_of
from sketchapp.render.scene import Text


class Hit(NamedTuple):
    """A line that matches."""

    text: str
    box: Box  # of the words that match


class Entry(NamedTuple):
    """A line, made ready to be searched."""

    text: str
    box: Sequence[float]
    word_boxes: Sequence[Sequence[float]]  # none if they are not known
    best: str  # its `_forms`
    others: str  # those of its other readings


@lru_cache(maxsize=16_384)
def folded(text: str) -> str:
    """As it would be typed in a hurry: no case, spaces, accents or raised digits."""
    if text.isascii():
        return "".join(text.lower().split())
    letters = (each for each in unicodedata.normalize("NFKC", text).casefold() if not each.isspace())
    return "".join(unicodedata.normalize("NFD", each)[0] if each.isalpha() else each for each in letters)


def _forms(text: str) -> str:
    """The ways in which it may be asked for, a line each, with a space between words.

    Maths is found by its LaTeX, by how it reads on one line, or by its symbols alone: x^{2}, x^2, x² or x2.
    """
    words = split_words(text)
    ways = (plain, str, lambda word: re.sub("[{}]", "", word), flattened) if has_maths(text) else (plain,)
    return "\n".join(" ".join(folded(way(word)) for word in words) for way in ways)


def _written(sketch: Sketch, item: Item) -> Entry:
    def box(strokes: Iterable[int]) -> Box:
        return box_around(sketch.strokes[stroke] for stroke in strokes)

    words = [box(word.strokes) for word in item.words] if all(word.strokes for word in item.words) else []
    others = "\n".join(_forms(other) for other, _ in item.alternatives if other != item.text)
    return Entry(item.text or "", box(item.strokes), words, _forms(item.text or ""), others)


def _typed(line: Text) -> Entry:
    box, words, start = line.box, [], 0
    for word in split_words(line.text):
        start = line.text.index(word, start)
        left = box.left + text_width(line.text[:start], line.size, line.bold)
        words.append(box._replace(left=left, right=left + text_width(word, line.size, line.bold)))
        start += len(word)
    return Entry(line.text, box, words, _forms(line.text), "")


def _text_of(page: PdfPage) -> list[tuple[str, Box]]:
    try:
        return text_of(page)
    except SketchError:  # the rest of the sketch can still be searched
        return []


def _printed(sketch: Sketch) -> Iterator[Entry]:
    """The text on the pages of PDFs. Each word is taken to have its share of its line."""
    for sheet in sketch.pages.values():
        if is_pdf(data := sketch.blobs.get(sheet.blob or "", b"")):
            for text, shares in _text_of(PdfPage(data, sheet.number)):
                box = Box.around(sheet.box.places([shares.corner, complex(shares.right, shares.bottom)]))
                step = box.width / len(text)
                spans = (word.span() for word in re.finditer(r"\S+", text))
                words = [(box.left + step * start, box.top, box.left + step * end, box.bottom) for start, end in spans]
                yield Entry(literal(text), box, words, " ".join(map(folded, text.split())), "")


def entries_of(sketch: Sketch) -> list[Entry]:
    """From the top of the sketch."""
    typed = [_typed(line) for note in sketch.notes.values() for line in note.marks if line.text.strip()]
    written = [_written(sketch, item) for item in sketch.reading if item.text]
    return sorted([*typed, *written, *_printed(sketch)], key=lambda entry: entry.box[1])


def _hit(entry: Entry, forms: str, wanted: str) -> Hit:
    form = next(form for form in forms.split("\n") if wanted in form.replace(" ", ""))
    words, start = form.split(" "), form.replace(" ", "").index(wanted)
    if len(words) != len(entry.word_boxes):
        return Hit(entry.text, Box(*entry.box))
    boxes, at = [], 0
    for word, box in zip(words, entry.word_boxes, strict=True):
        if at < start + len(wanted) and at + len(word) > start:
            boxes.append(Box(*box))
        at += len(word)
    return Hit(entry.text, Box.union(boxes))


class Finder:
    """Case, spaces and accents do not count. Making one takes a while, and after that a search takes none."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self.entries = entries
        self._best = "\0".join(entry.best for entry in entries).replace(" ", "")
        self._others = "\0".join(entry.others for entry in entries).replace(" ", "")

    def hits(self, query: str, in_best: bool) -> Iterator[Hit]:
        """In the best reading of each line, or else in the other readings of lines whose best does not match."""
        wanted, text = folded(query.replace("\0", "")), self._best if in_best else self._others
        line = start = 0
        while wanted and (found := text.find(wanted, start)) >= 0:
            line += text.count("\0", start, found)
            entry = self.entries[line]
            if in_best or wanted not in entry.best.replace(" ", ""):
                yield _hit(entry, entry.best if in_best else entry.others, wanted)
            if (start := text.find("\0", found)) < 0:
                return

    def find(self, query: str) -> Iterator[Hit]:
        """Matches in best readings come first."""
        yield from self.hits(query, in_best=True)
        yield from self.hits(query, in_best=False)
