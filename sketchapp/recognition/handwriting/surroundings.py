"""What the lines round a line say of it: the size of the writing, its baseline, and which are its siblings."""

import bisect
from collections.abc import Iterable, Mapping
from statistics import median
from typing import NamedTuple

from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.handwriting.encoding import levelled
from sketchapp.recognition.handwriting.interface import Context
from sketchapp.recognition.handwriting.labels import is_sibling
from sketchapp.recognition.handwriting.page import PageMemory

_DRAWN_AROUND = 12  # lines before and after in drawing order, among which the nearest are looked for
_NEAREST = 8
_LONG_LINE = 4  # strokes; shorter lines say little of the size of the writing
_MOST_LABEL_STROKES = 8
_FURTHEST = 150.0  # spreads
_FURTHEST_ON_ROW = 25.0  # spreads


class _Measured(NamedTuple):
    """In world units."""

    key: int
    box: Box
    spread: float
    baseline: float
    is_long: bool


class Surroundings:
    """The sketch's lines of writing, among which each finds its neighbours."""

    def __init__(self, strokes: Mapping[int, Stroke]) -> None:
        self._strokes = strokes
        self._lines: dict[int, tuple[int, ...]] = {}  # by key
        self._keys: list[int] = []  # in drawing order
        self._measured: dict[int, tuple[list[Stroke], _Measured]] = {}

    def add(self, strokes: tuple[int, ...]) -> None:
        if strokes[0] not in self._lines:
            bisect.insort(self._keys, strokes[0])
        self._lines[strokes[0]] = strokes

    def remove(self, key: int) -> None:
        if self._lines.pop(key, None):
            del self._keys[bisect.bisect_left(self._keys, key)]
            self._measured.pop(key, None)

    def context(self, key: int, touching: Iterable[int], page: PageMemory) -> Context:
        """`touching` are the keys of items known to be close by."""
        own, pixel = self._measure(key), self._strokes[key].pixel
        at = bisect.bisect_left(self._keys, key)
        others = {*self._keys[max(at - _DRAWN_AROUND, 0) : at + _DRAWN_AROUND + 1], *touching} - {key}
        gaps = sorted((_gap(own.box, self._measure(other).box), other) for other in others if other in self._lines)
        near = [line for gap, other in gaps if gap < _FURTHEST * (line := self._measure(other)).spread]
        telling = [line for line in near if line.is_long][:_NEAREST] or near[:_NEAREST]
        if not telling or (len(telling) == 1 and not telling[0].is_long):
            return Context(page=page, siblings=self._siblings(own, near, page))
        spread = median(line.spread for line in telling)
        beside = (line for line in near if line.is_long and _is_on_row(own.box, line))
        baseline = next((line.baseline / pixel for line in beside), None)
        return Context(None, page, spread / pixel, baseline, self._siblings(own, near, page))

    def _siblings(self, own: _Measured, near: list[_Measured], page: PageMemory) -> tuple[str, ...]:
        if len(self._lines[own.key]) > _MOST_LABEL_STROKES:
            return ()
        spellings = (page.lessons[line.key].spelling for line in near if line.key in page.lessons)
        return tuple(filter(is_sibling, spellings))[:_NEAREST]

    def _measure(self, key: int) -> _Measured:
        ink = [self._strokes[stroke] for stroke in self._lines[key]]
        if key not in self._measured or self._measured[key][0] != ink:
            spread = levelled([stroke.points for stroke in ink]).spread
            bottoms = [stroke.box.bottom for stroke in ink if stroke.box.height > spread] or [ink[0].box.bottom]
            self._measured[key] = ink, _Measured(key, box_around(ink), spread, median(bottoms), len(ink) >= _LONG_LINE)
        return self._measured[key][1]


def _gap(first: Box, second: Box) -> float:
    across = max(first.left - second.right, second.left - first.right, 0)
    return abs(complex(across, max(first.top - second.bottom, second.top - first.bottom, 0)))


def _is_on_row(box: Box, line: _Measured) -> bool:
    return box.top < line.baseline - line.spread < box.bottom and _gap(box, line.box) < _FURTHEST_ON_ROW * line.spread
