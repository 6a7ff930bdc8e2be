"""A line of ink as the sequence that the handwriting network reads."""

import math
import string
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints, Points, resample, unit
from sketchapp.recognition.handwriting.lines import line_frame

ALPHABET = " " + string.digits + string.ascii_letters + string.punctuation  # class 0 is the CTC blank
POINTS_PER_FRAME = 4
USUAL_SPREAD = 6.0  # of everyday writing, in screen pixels
STEP = 0.55  # between points, in spreads
CELL = 0.8  # of the map of surrounding ink, in spreads
MAP_ROWS = 24
_WINDOW = np.array([column * MAP_ROWS + row for column in (-1, 0, 1) for row in range(-4, 4)])
FEATURES = 9 + len(_WINDOW)


class Encoded(NamedTuple):
    features: Floats  # a row for each point
    strokes: Ints  # for each point, the position of the stroke that it is on or has just left


def writing_order(paths: Sequence[Points]) -> list[int]:
    """Drawing order, with late dots, crossbars and insertions moved back to where they stand."""
    lefts = [float(path.real.min()) for path in paths]
    order: list[int] = []
    for index, path in enumerate(paths):
        right = float(path.real.max())
        place = len(order)
        if order and max(lefts[other] for other in order[-3:]) > right + 0.5:
            middle = (lefts[index] + right) / 2
            while place and max(lefts[other] for other in order[max(place - 3, 0) : place]) > middle + 0.5:
                place -= 1
        order.insert(place, index)
    return order


def encode(paths: Sequence[Points], usual_spread: float = USUAL_SPREAD) -> Encoded:
    """`usual_spread` is that of ordinary writing nearby: a weak hint that tells a comma from a bracket."""
    frame = line_frame(paths)
    scale = max(frame.spread, 0.2 * usual_spread)
    level = [frame.level(path) / scale for path in paths]
    order = writing_order(level)
    pieces: list[Points] = []
    for index in order:
        ink = resample(level[index], STEP, least=4, most=1500)
        if pieces:
            start, jump = pieces[-1][-1], ink[0] - pieces[-1][-1]
            hops = min(max(round(abs(jump) / 1.5), 3), 7)
            pieces.append(start + jump * np.arange(1, hops) / hops)
        pieces.append(ink)
    points = np.concatenate(pieces)
    piece = np.repeat(np.arange(len(pieces)), [len(part) for part in pieces])
    down = piece % 2 == 0
    steps = np.diff(points, prepend=points[0]) / STEP
    steps /= np.maximum(np.abs(steps) / 6, 1)
    headings = unit(steps)
    turns = np.append(headings[1:] * headings[:-1].conj(), 0)

    features = np.zeros((-(-len(points) // POINTS_PER_FRAME) * POINTS_PER_FRAME, FEATURES), np.float32)
    rows = features[: len(points)]
    rows[:, 0], rows[:, 1] = steps.real, steps.imag
    rows[:, 2], rows[:, 3] = 1 - turns.real, 2 * turns.imag
    rows[:, 4] = points.imag.clip(-5, 5)
    rows[:, 5] = np.log1p(np.maximum.accumulate(points.real) - points.real)
    rows[:, 6], rows[:, 7] = down, ~down
    rows[:, 8] = min(max(math.log(frame.spread / usual_spread + 1e-9), -2.5), 0.3)
    rows[:, 9:] = _surroundings(points, down)
    return Encoded(features, np.array(order)[piece // 2])


def _surroundings(points: Points, down: np.ndarray) -> Floats:
    """A small picture of the ink round each point, which shows an "i" its dot whenever that was drawn."""
    x = (points.real - points.real.min()) / CELL + 1
    y = (points.imag / CELL + MAP_ROWS / 2).clip(4, MAP_ROWS - 5)
    cells = np.rint(x).astype(int) * MAP_ROWS + np.rint(y).astype(int)
    ink = np.bincount(cells[down], minlength=cells.max() + 2 * MAP_ROWS)
    return np.minimum(ink, 2)[cells[:, None] + _WINDOW] / 2
