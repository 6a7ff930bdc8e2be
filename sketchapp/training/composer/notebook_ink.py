"""Cuts people's notebook pages into words, lines, passages and arrows that can be placed on other pages."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from sketchapp.ink.geometry import Box, Points, resample
from sketchapp.training.corpus import LabelledPage

Ink = list[Points]
_WORD_GAP = 0.45  # of the height of capitals


def letter_height(page: LabelledPage) -> float:
    """About the height of the page's capitals."""
    heights = [np.ptp(path.imag) for item in page.items if item["kind"] == "text" for path in page.ink(item)]
    return max(float(np.percentile(heights, 80)), 6.0) if heights else 20.0


def words_in(line: Ink, letter: float) -> list[Ink]:
    """A line's strokes, cut at its wide gaps, from left to right."""
    lefts, rights = np.array([(path.real.min(), path.real.max()) for path in line]).T
    order = np.argsort(lefts)
    gaps = lefts[order][1:] - np.maximum.accumulate(rights[order])[:-1]
    return [
        [line[at] for at in sorted(word)] for word in np.split(order, np.flatnonzero(gaps > _WORD_GAP * letter) + 1)
    ]


def on_baseline(ink: Ink, letter: float) -> Ink:
    """With its left and its baseline at 0, and capitals about 1 high."""
    origin = complex(min(path.real.min() for path in ink), np.percentile([path.imag.max() for path in ink], 60))
    return [(path - origin) / letter for path in ink]


@dataclass
class Writer:
    """One person's writing, with capitals about 1 high."""

    names: list[Ink] = field(default_factory=list)  # of a character or two
    words: list[Ink] = field(default_factory=list)
    phrases: list[Ink] = field(default_factory=list)
    lines: list[Ink] = field(default_factory=list)
    passages: list[list[Ink]] = field(default_factory=list)  # a page's lines, where they were written

    def learn(self, page: LabelledPage) -> None:
        """Takes in the names, words, lines and passages of one of the writer's pages."""
        letter = letter_height(page)
        texts = [item for item in page.items if item["kind"] == "text"]
        for item in texts:
            ink = page.ink(item)
            box = Box.around(np.concatenate(ink))
            if box.width > 9 * letter:
                self.lines.append(on_baseline(ink, letter))
            if box.height > 2.4 * letter or "text" not in item:
                continue
            if len(item["text"]) <= 2 or box.width < 1.5 * letter:
                self.names.append(on_baseline(ink, letter))
                continue
            words = words_in(ink, letter)
            for count in (1, 1, 2, 3):
                some, words = [path for word in words[:count] for path in word], words[count:]
                width = np.ptp(np.concatenate(some).real) / letter if some else 0
                if 1.5 < width < 11:
                    (self.words if width < 5.5 else self.phrases).append(on_baseline(some, letter))
        if len(texts) > 2 and page.topic in ("prose", "maths", "list", "code"):
            in_order = sorted(texts, key=lambda item: min(item["strokes"]))
            self.passages.append([[path / letter for path in page.ink(item)] for item in in_order])


def writers_of(pages: Iterable[LabelledPage]) -> list[Writer]:
    """Those who wrote enough to fill a page of their own."""
    writers: dict[str, Writer] = defaultdict(Writer)
    for page in pages:
        writers[page.writer].learn(page)
    return [
        writer
        for writer in writers.values()
        if len(writer.words) >= 12 and len(writer.phrases) >= 4 and len(writer.lines) >= 3
    ]


def levelled_arrow(ink: Ink) -> tuple[float, Ink] | None:
    """A fairly straight arrow's length, and its ink on the way from 0 to 1. None if its head is in doubt."""
    points = np.concatenate([resample(path, 1.5) for path in ink])
    first = points[np.abs(points - points.mean()).argmax()]
    last = points[np.abs(points - first).argmax()]
    if abs(last - first) < 25:
        return None
    level = (points - first) / (last - first)
    at_first, at_last = (level.real < 0.3).sum(), (level.real > 0.7).sum()
    if np.abs(level.imag).max() > 0.25 or max(at_first, at_last) < 1.3 * min(at_first, at_last):
        return None
    tail, tip = (first, last) if at_last > at_first else (last, first)
    return float(abs(tip - tail)), [(path - tail) / (tip - tail) for path in ink]


def upright_brace(ink: Ink) -> Ink:
    """A brace or bracket turned to run down the page and open to the right."""
    points = np.concatenate([resample(path, 2) for path in ink])
    turn = 1j if np.ptp(points.real) > np.ptp(points.imag) else 1
    points = points * turn
    tips = points[[points.imag.argmin(), points.imag.argmax()]]
    return [path * turn * (1 if tips.real.mean() > points.real.mean() else -1) for path in ink]
