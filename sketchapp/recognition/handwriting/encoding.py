"""A line of ink as the sequence that the handwriting network reads."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints, Points, distances_along, unit
from sketchapp.recognition.handwriting.lines import boxes_of, line_frame
from sketchapp.recognition.handwriting.ordering import ABOVE, BAR, BELOW, reading_order

POINTS_PER_FRAME = 4
USUAL_SPREAD = 6.0  # of everyday writing, in screen pixels
STEP = 0.55  # between points, in spreads
CELL = 0.8  # of the map of surrounding ink, in spreads
_MAP_ROWS = 64
_WINDOW = np.array([column * _MAP_ROWS + row for column in (-1, 0, 1) for row in range(-4, 4)])
_PEN_FEATURES, _STROKE_FEATURES = 9, 11
FEATURES = _PEN_FEATURES + len(_WINDOW) + _STROKE_FEATURES + 4
SIZE_FEATURES = [8, -2, -1]  # those that say how large the line is written

_SPREAD_PER_HEIGHT = 0.42  # the most that a line's spread is, of the height of its middling stroke
_STEEP = 0.45  # radians
_LEAST_TURNED = 7  # strokes: with fewer, something tall is more often a fraction than writing on its side
_STROKE_POINTS, _HOP_POINTS = (5, 1500), (3, 6)  # the least and the most
_NEARLY_WIDEST = 0.8  # of the widest stroke's width
_ROOF_INSET, _ROOF_WIDER = 0.3, 1.2  # a bar or root may start this many spreads late, and is this many times as wide
_LOCAL_POINTS = 40  # either side of a point, over which the middle of the writing is taken
_HOP_STEP = 1.5  # spreads between points while the pen is up
_LEAST_SCALE = 0.2  # of the spread nearby, so that a dot is not blown up to the size of a letter


class Levelled(NamedTuple):
    """A line turned level and centred, with its strokes end to end."""

    points: Points
    starts: Ints  # of each stroke among the points
    boxes: Floats  # (left, top, right, bottom) of each stroke
    spread: float  # of the letters: less than the line's where it has fractions or limits, or wanders


class Encoded(NamedTuple):
    """A line as the network takes it."""

    features: Floats  # a row for each point
    strokes: Ints  # for each point, the position of the stroke that it is on or has just left
    boxes: Floats  # of each stroke, levelled and in spreads
    paths: list[Points]  # the strokes themselves, likewise


def levelled(paths: Sequence[Points]) -> Levelled:
    """Turns a line to run from left to right, and measures its size."""
    frame = line_frame(paths)
    if abs(np.angle(frame.direction)) > _STEEP and 1 < len(paths) < _LEAST_TURNED and _has_flat_middle(paths):
        frame = line_frame(paths, turning=False)
    points = frame.level(np.concatenate(paths))
    starts = np.cumsum([0, *map(len, paths[:-1])])
    boxes = boxes_of(points, starts)
    heights = np.sort(boxes[:, 3] - boxes[:, 1])
    weights = np.cumsum(np.sqrt(heights))  # dots and dashes count for little, and one tall bracket not for much
    middling = heights[np.searchsorted(weights, weights[-1] / 2)]
    return Levelled(points, starts, boxes, min(frame.spread, max(_SPREAD_PER_HEIGHT * middling, frame.spread / 4)))


def _has_flat_middle(paths: Sequence[Points]) -> bool:
    """Whether a flat stroke, neither the highest nor the lowest, is about the widest."""
    widths = [np.ptp(path.real) for path in paths]
    inner = np.argsort([path.imag.mean() for path in paths])[1:-1]
    return any(widths[at] > _NEARLY_WIDEST * max(widths) and widths[at] > 3 * np.ptp(paths[at].imag) for at in inner)


def encode(paths: Sequence[Points], nearby_spread: float | None = None) -> Encoded:
    """`nearby_spread` is that of the writing round about, if there is any. It tells "c" from "C" and "(" ."""
    line, usual = levelled(paths), nearby_spread or USUAL_SPREAD
    scale = max(line.spread, _LEAST_SCALE * usual)
    ink, boxes = line.points / scale, line.boxes / scale
    order, roles, depths = np.array(reading_order(boxes)).T
    points, piece = _pen_path(ink, line.starts, order)
    down = piece % 2 == 0
    steps = np.diff(points, prepend=points[0]) / STEP
    steps /= np.maximum(np.abs(steps) / 6, 1)
    headings = unit(steps)
    turns = np.append(headings[1:] * headings[:-1].conj(), 0)
    size = math.log(line.spread / usual + 1e-9)

    features = np.zeros((-(-len(points) // POINTS_PER_FRAME) * POINTS_PER_FRAME, FEATURES), np.float32)
    rows = features[: len(points)]
    rows[:, 0], rows[:, 1] = steps.real, steps.imag
    rows[:, 2], rows[:, 3] = 1 - turns.real, 2 * turns.imag
    rows[:, 4] = points.imag.clip(-5, 5)
    rows[:, 5] = np.log1p(np.maximum.accumulate(points.real) - points.real)
    rows[:, 6], rows[:, 7] = down, ~down
    rows[:, 8] = min(max(size, -2.5), 0.3)
    rows[:, _PEN_FEATURES : _PEN_FEATURES + len(_WINDOW)] = _surroundings(points, down)
    rows[:, -4 - _STROKE_FEATURES : -4] = _stroke_features(boxes[order], roles, depths)[(piece + 1) // 2]
    rows[:, -4] = np.arcsinh(points.imag / 3)
    rows[:, -3] = np.arcsinh((points.imag - _local_middle(points.imag)) / 1.5)
    if nearby_spread:
        rows[:, -2], rows[:, -1] = 0.5, 2 * min(max(size, -1), 1)
    scaled = [ink[start:end] for start, end in pairwise([*line.starts.tolist(), len(ink)])]
    return Encoded(features, order[piece // 2], boxes, scaled)


def _pen_path(points: Points, starts: Ints, order: Ints) -> tuple[Points, Ints]:
    """Evenly spaced points along the strokes in this order and the hops between them, and the piece that each is on.

    Even pieces are strokes, and odd ones hops.
    """
    counts = np.diff(starts, append=len(points))[order]
    lasts = np.cumsum(counts) - 1
    firsts = lasts - counts + 1
    points = points[np.arange(len(points)) + np.repeat(starts[order] - firsts, counts)]
    along = distances_along(points)
    edges = along[np.column_stack([firsts, lasts]).ravel()]
    lengths = np.diff(edges)
    is_hop = np.arange(len(lengths)) % 2
    counts = np.where(
        is_hop,
        (np.rint(lengths / _HOP_STEP) - 1).clip(*_HOP_POINTS),
        (np.rint(lengths / STEP) + 1).clip(*_STROKE_POINTS),
    ).astype(int)
    piece = np.repeat(np.arange(len(counts)), counts)
    within = np.arange(len(piece)) - (np.cumsum(counts) - counts)[piece]
    # A stroke's points include both its ends, and a hop's neither.
    shares = (within + is_hop[piece]) / (counts - 1 + 2 * is_hop)[piece]
    return np.interp(edges[piece] + shares * lengths[piece], along, points), piece


def _stroke_features(boxes: Floats, roles: Ints, depths: Ints) -> Floats:
    """Each stroke's size, how it stands to the one before, and its place under bars and roots."""
    lefts, tops, rights, bottoms = boxes.T
    before = np.concatenate([boxes[:1], boxes[:-1]])
    middles, widths = (lefts + rights) / 2, rights - lefts
    roofed = (
        (lefts < lefts[:, None] + _ROOF_INSET) & (rights > middles[:, None]) & (tops < tops[:, None]) & (roles != BAR)
    )
    roofed &= widths > np.maximum(_ROOF_WIDER * widths[:, None], 2)
    columns = [
        np.log(bottoms - tops + 0.5) - 1, np.log(widths + 0.5) - 1, np.arcsinh(tops - before[:, 1]) / 1.5,
        np.arcsinh(bottoms - before[:, 3]) / 1.5, np.arcsinh(lefts - np.maximum.accumulate(before[:, 2])) / 1.5,
        2 * (roles == BAR), roles == ABOVE, roles == BELOW, depths / 2, np.diff(depths, prepend=0),
        np.minimum(roofed.sum(axis=1), 3),
    ]  # fmt: skip
    return np.stack(columns, axis=1)


def _local_middle(heights: Floats) -> Floats:
    totals = np.concatenate([[0], np.cumsum(heights)])
    at = np.arange(len(heights))
    first, last = np.maximum(at - _LOCAL_POINTS, 0), np.minimum(at + _LOCAL_POINTS, len(heights))
    return (totals[last] - totals[first]) / (last - first)


def _surroundings(points: Points, down: np.ndarray) -> Floats:
    """A small picture of the ink round each point, which shows an "i" its dot whenever that was drawn."""
    x = (points.real - points.real.min()) / CELL + 1
    y = (points.imag / CELL + _MAP_ROWS / 2).clip(4, _MAP_ROWS - 5)
    cells = np.rint(x).astype(int) * _MAP_ROWS + np.rint(y).astype(int)
    ink = np.bincount(cells[down], minlength=cells.max() + 2 * _MAP_ROWS)
    return (np.minimum(ink, 2).astype(np.float32) / 2)[cells[:, None] + _WINDOW]
