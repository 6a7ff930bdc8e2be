"""Pairs of general symbols that the network confuses, and that plain geometry tells apart."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np

from sketchapp.ink.geometry import resample, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.figures import is_oblong

Ink = Sequence[Stroke]
_TREMOR = 1.5  # pixels
_HEAD_TURN = 1.2  # radians: the least by which the pen turns to draw a head
_LEAST_EACH_SIDE = 0.25  # the share of a struck letter's ink that lies above the line, and below it
_MOSTLY_STRUCK = 0.45  # the share of a strike's length that lies on struck letters


def is_turned_box(ink: Ink, writing: Iterable[Stroke]) -> bool:
    """People draw diamonds so loosely that the network takes a turned rectangle for one. Its sides tell them apart."""
    return is_oblong(np.concatenate([stroke.points for stroke in ink]))


def is_headless(ink: Ink, writing: Iterable[Stroke]) -> bool:
    """One stroke that never turns sharply has no head, however much its place among other things says arrow."""
    if len(ink) > 1:
        return False
    runs = np.diff(simplify(ink[0].points, _TREMOR * ink[0].pixel))
    return bool((np.abs(np.angle(runs[1:] * runs[:-1].conj())) < _HEAD_TURN).all())


def runs_through_writing(ink: Ink, writing: Iterable[Stroke]) -> bool:
    """An underline may cross the tails of letters, but not their middles."""
    line = np.sort(np.concatenate([resample(stroke.points, 1, 24, 24) for stroke in ink]))
    is_on_letter = np.zeros(len(line), bool)
    for stroke in dict.fromkeys(writing):
        points = resample(stroke.points, 1, 24, 24)
        below = (points.imag > np.interp(points.real, line.real, line.imag)).mean()
        if _LEAST_EACH_SIDE < below < 1 - _LEAST_EACH_SIDE:
            is_on_letter |= (stroke.box.left <= line.real) & (line.real <= stroke.box.right)
    return bool(is_on_letter.mean() > _MOSTLY_STRUCK)


# A label; the one that is mistaken for it; and a test, given the ink and the writing by it, that it is that one.
LOOK_ALIKES: dict[str, tuple[str, Callable[[Ink, Iterable[Stroke]], bool]]] = {
    "diamond": ("rectangle", is_turned_box),
    "arrow": ("line", is_headless),
    "underline": ("strike", runs_through_writing),
}
