"""The corpus's writing as training samples: spelt as the network reads, and all brought to everyday size."""

from collections import defaultdict
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import numpy as np

from sketchapp.ink.geometry import Points
from sketchapp.notation import FRACTION, ROOT, STRUCTURE, SUB, SUP, Part, parse, spelt
from sketchapp.recognition.handwriting.alphabet import readable_spelling
from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD, levelled
from sketchapp.training.corpus import LabelledPage, load_set

_LONG_LINE = 4  # strokes; shorter lines say little of the size of a page's writing


class Written(NamedTuple):
    """Ink with its transcription."""

    paths: list[Points]
    text: str  # a spelling
    writer: str = ""
    glyphs: tuple[tuple[str, tuple[int, ...]], ...] = ()  # each symbol and its strokes, where those are known

    def scaled(self, factor: float) -> "Written":
        return self._replace(paths=[path * factor for path in self.paths])


def as_written(pages: list[LabelledPage]) -> list[Written]:
    """Pages that are one line each."""
    return [Written(page.paths, readable_spelling(page.items[0]["text"]), page.writer) for page in pages]


def at_usual_size(samples: list[Written]) -> list[Written]:
    """Tablets differ in units, so each writer's median sample is brought to everyday size."""
    spreads: dict[str, list[float]] = defaultdict(list)
    for sample in samples:
        if len(spreads[sample.writer]) < 200:
            spreads[sample.writer].append(levelled(sample.paths).spread)
    scales = {writer: USUAL_SPREAD / median(values) for writer, values in spreads.items()}
    return [sample.scaled(scales[sample.writer]) for sample in samples]


def labels_in(pages: list[LabelledPage]) -> list[Written]:
    """Every transcribed line, with each page's writing brought to everyday size."""
    found = []
    for page in pages:
        lines = [
            Written(page.ink(item), readable_spelling(item["text"]), page.writer)
            for item in page.items
            if item.get("text", "").strip()
        ]
        if lines:
            telling = [line for line in lines if len(line.paths) >= _LONG_LINE] or lines
            scale = USUAL_SPREAD / median(levelled(line.paths).spread for line in telling)
            found += [line.scaled(scale) for line in lines]
    return found


def formulas(corpus: Path, part: str = "train") -> list[Written]:
    return at_usual_size([_formula(page, page.items[0]) for page in load_set(corpus, "maths", part)])


def _formula(page: LabelledPage, item: dict[str, Any]) -> Written:
    signs = {"\\frac": FRACTION, "\\sqrt": ROOT}
    glyphs = tuple(
        (signs.get(glyph["text"]) or readable_spelling(f"${glyph['text']}$") or glyph["text"], tuple(glyph["strokes"]))
        for glyph in item.get("glyphs", ())
    )
    spelling = readable_spelling(item["text"]).replace(" ", "")
    drawn = [min(strokes) for text, strokes in glyphs for _ in text]
    if len(drawn) == sum(sign not in STRUCTURE or sign in signs.values() for sign in spelling):
        spelling = spelt(_scripts_as_drawn(parse(spelling), drawn[::-1])[0])
    return Written(page.paths, spelling, page.writer, glyphs)


def _scripts_as_drawn(row: list[str | Part], drawn: list[int]) -> tuple[list[str | Part], int]:
    """The row with each upper script before its lower one if it was written first, and when the row was begun.

    `drawn` is the first stroke of each symbol, the last symbol first. It is used up.
    """
    ordered: list[str | Part] = []
    times: list[int] = []
    for each in row:
        if isinstance(each, str):
            time = min(drawn.pop() for _ in each)
        else:
            own = [drawn.pop()] if each.opener in (FRACTION, ROOT) else []
            rows = [_scripts_as_drawn(inner, drawn) for inner in each.rows]
            each, time = Part(each.opener, tuple(inner for inner, _ in rows)), min(own + [at for _, at in rows])
        last = ordered[-1] if ordered else None
        is_pair = isinstance(each, Part) and isinstance(last, Part) and {each.opener, last.opener} == {SUB, SUP}
        place = len(ordered) - (is_pair and time < times[-1])
        ordered.insert(place, each)
        times.insert(place, time)
    return ordered, min(times, default=np.iinfo(int).max)
