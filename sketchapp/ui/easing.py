"""One look turning smoothly into another."""

import math
from collections.abc import Sequence

import numpy as np
import skia

from sketchapp.ink.geometry import nearest_on, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.render import curves, painter
from sketchapp.render.palette import Palette
from sketchapp.render.scene import Line, Mark, Text, extent

SECONDS = 0.28
_POINTS = 48
_UNSEEN = 0.01  # world units: a smaller difference is rounding


def _alike(first: Mark, second: Mark) -> bool:
    if isinstance(first, Line) and isinstance(second, Line):
        return len(first.curve) == len(second.curve)
    if isinstance(first, Text) and isinstance(second, Text):
        return first.text == second.text
    return isinstance(first, Stroke) and isinstance(second, Stroke)


def _same_mark(first: Mark, second: Mark) -> bool:
    if isinstance(first, Line) and isinstance(second, Line):
        is_same_pen = first[2:] == second[2:] and math.isclose(first.width, second.width)
        return is_same_pen and _alike(first, second) and np.allclose(first.curve, second.curve, 0, _UNSEEN)
    if isinstance(first, Text) and isinstance(second, Text):
        shift = abs(first.origin - second.origin) + abs(first.size - second.size) + abs(first.turn - second.turn)
        return shift < _UNSEEN and first._replace(origin=second.origin, size=second.size, turn=second.turn) == second
    if isinstance(first, Stroke) and isinstance(second, Stroke):
        is_same_pen = first.style.colour == second.style.colour and math.isclose(first.width, second.width)
        is_as_long = len(first.points) == len(second.points)
        return is_same_pen and is_as_long and np.allclose(first.points, second.points, 0, _UNSEEN)
    return False


def same_look(first: Sequence[Mark] | None, second: Sequence[Mark] | None) -> bool:
    if first is None or second is None or len(first) != len(second):
        return first is second
    return all(map(_same_mark, first, second))


def _coarse(stroke: Stroke) -> Stroke:
    return stroke.bent_to(resample(stroke.points, 1, _POINTS, _POINTS))


def _between(first: Mark, second: Mark, share: float) -> Mark:
    if isinstance(first, Line) and isinstance(second, Line):
        return second._replace(curve=first.curve + share * (second.curve - first.curve))
    if isinstance(first, Text) and isinstance(second, Text):
        return second._replace(
            origin=first.origin + share * (second.origin - first.origin),
            size=first.size + share * (second.size - first.size),
        )
    assert isinstance(first, Stroke) and isinstance(second, Stroke)
    return second.bent_to(first.points + share * (second.points - first.points))


class Easing:
    """Like marks glide into each other. Otherwise the new fade in, while ink is drawn towards them as it fades."""

    def __init__(self, before: Sequence[Mark], after: Sequence[Mark], start: float) -> None:
        self.start, self._arriving = start, after
        self.box = extent([*before, *after])
        if len(before) == len(after) and all(map(_alike, before, after)):
            self._pairs = [
                (_coarse(a), _coarse(b)) if isinstance(a, Stroke) and isinstance(b, Stroke) else (a, b)
                for a, b in zip(before, after, strict=True)
            ]
            self._arriving = ()
            return
        lines = [curves.flattened(mark.curve) for mark in after if isinstance(mark, Line)]
        self._pairs = []
        for mark in before:
            if isinstance(mark, Stroke) and lines:
                ink = _coarse(mark)
                options = np.array([nearest_on(line, ink.points) for line in lines])
                self._pairs.append(
                    (ink, ink.bent_to(options[np.abs(options - ink.points).argmin(axis=0), np.arange(_POINTS)]))
                )
            else:
                self._pairs.append((mark, mark))

    def paint(self, canvas: skia.Canvas, palette: Palette, now: float) -> None:
        progress = min(max((now - self.start) / SECONDS, 0), 1)
        share = progress * progress * (3 - 2 * progress)
        marks = [first if first is second else _between(first, second, share) for first, second in self._pairs]
        painter.paint_marks(canvas, marks, palette, 1 - share**2 if self._arriving else 1)
        painter.paint_marks(canvas, self._arriving, palette, share**2)
