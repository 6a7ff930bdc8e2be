"""Tells a scribble that means "erase this" from writing, shading and plots.

Erasing by mistake is far worse than leaving a scribble, so it takes evidence: the scribble must lie on ink as intricate
as writing. An outline, straight lines and earlier shading are no evidence, since shading and plots lie on those.
"""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, distances_to, hull_of, path_length, resample, simplify
from sketchapp.ink.stroke import Stroke

_SMALLEST = 24.0  # pixels across: junction dots and blotted letters are smaller
_FEWEST_PASSES = 6
_COVERED = 0.6  # of a stroke's length, under the scribble, for it to go
_HIDDEN = 0.85  # of all that would go: a drawing that runs on beyond the scribble is only being adorned
_STRAIGHT = 0.1  # of its span: the most that a straight stroke strays from its chord
_LARGE = 0.35  # of the scribble's size, for a stroke to be an outline or a coat of shading
_DENSE = 8.0  # times its own size: a longer stroke is filling something in, however it winds
_FRAMED = 0.6  # of the scribble's rim, with an outline along it, for it to be filling that in
_SWEPT = 0.75  # of its ground, that a crossing-out passes close to; a letter gone over again does not
_FILLED = 0.25  # of its ground, that the ink being crossed out takes up
_MOST_SHADING = 0.5  # of the covered ink, that may be earlier scribbles
_LEAST_CURVED = 0.3  # of the rest
_FEWEST_CROSSINGS = 8
_LEAST_TURNS = 1.5  # whole turns, either way: a plain figure makes fewer
_CIRCLING = 0.8 * np.pi  # radians turned one way for each pass
_IN_PASSES = 0.75  # of a scribble's length
_EVEN_PASSES = 0.55  # a short pass, as a share of a long one
_SHORTEST_PASS, _DOT = 12.0, 6.0  # pixels
_OFF_RIM = 0.15  # of an outline's length, that may run through the middle of the scribble
_AXIS = 0.7  # of the scribble's longer side


def _passes(values: np.ndarray, least: float) -> list[float]:
    """The length of each swing back and forth that goes at least this far."""
    swings, anchor, peak, way = [], values[0], values[0], 0.0
    for value in values.tolist():
        if (value - peak) * way > 0 or (not way and abs(value - anchor) >= least):
            peak, way = value, way or value - anchor
        elif way and abs(value - peak) >= least:
            swings.append(abs(peak - anchor))
            anchor, peak, way = peak, value, -way
    return swings + [abs(peak - anchor)] * bool(way)


def is_scribble(path: Points, pixel: float, fewest_passes: int = _FEWEST_PASSES) -> bool:
    """Many even, straight passes back and forth, which make little headway beside their length."""
    box, length = Box.around(path), path_length(path)
    if box.diagonal < _SMALLEST * pixel or length < 2 * box.diagonal:
        return False
    even = resample(path, length / 300)
    across = (even / np.exp(0.5j * np.angle((np.diff(even) ** 2).sum()))).real
    swings = np.array(_passes(across, max(0.08 * np.ptp(across), 5 * pixel)))
    steps = np.diff(even[::3])
    turning = abs(np.angle(steps[1:] * steps[:-1].conj()).sum())
    circling = turning > _CIRCLING * (len(swings) - 1)  # emphasis, or a spring
    if len(swings) < fewest_passes or circling:
        return False
    return bool(
        swings.sum() > _IN_PASSES * length
        and np.quantile(swings, 0.25) > _EVEN_PASSES * np.quantile(swings, 0.75)
        and np.median(swings) > _SHORTEST_PASS * pixel
    )


def _is_straight(stroke: Stroke) -> bool:
    ends = stroke.points[[0, -1]]
    return bool(distances_to(ends, stroke.points).max() <= _STRAIGHT * abs(ends[1] - ends[0]) + stroke.pixel)


def _turns(stroke: Stroke) -> float:
    steps = np.diff(simplify(stroke.points, stroke.pixel))
    return float(np.abs(np.angle(steps[1:] * steps[:-1].conj())).sum()) / (2 * np.pi)


def _length(strokes: Sequence[Stroke]) -> float:
    return sum(path_length(stroke.points) for stroke in strokes)


def _lines(strokes: Sequence[Stroke]) -> shapely.Geometry:
    return shapely.MultiLineString([as_line(stroke.points) for stroke in strokes])


class _Patch:
    """The ground that a scribble covers."""

    def __init__(self, scribble: Stroke) -> None:
        self.scribble, self.pixel, self.hull = scribble, scribble.pixel, hull_of(scribble.points)
        self.breadth = 2 * self.hull.area / self.hull.length
        self.slack = 4 * self.pixel + 0.2 * self.breadth  # by which a hand misses what it aims at
        self.reach, self.core = self.hull.buffer(self.slack), self.hull.buffer(-0.35 * self.breadth)

    def is_swept(self) -> bool:
        close = as_line(simplify(self.scribble.points, self.pixel)).buffer(0.3 * self.breadth, quad_segs=2)
        return bool(self.hull.intersection(close).area >= _SWEPT * self.hull.area)

    def covers(self, stroke: Stroke) -> bool:
        line = as_line(stroke.points)
        if not line.length:
            return bool(self.reach.contains(line.centroid))
        return bool(line.intersection(self.reach).length > _COVERED * line.length)

    def _is_large(self, stroke: Stroke) -> bool:
        return stroke.box.diagonal > _LARGE * self.scribble.box.diagonal

    def is_shading(self, stroke: Stroke) -> bool:
        """An earlier coat, or an earlier wave on the same axes."""
        is_dense = path_length(stroke.points) > _DENSE * stroke.box.diagonal
        return self._is_large(stroke) and (is_dense or is_scribble(stroke.points, stroke.pixel, _FEWEST_PASSES - 2))

    def is_outline(self, stroke: Stroke) -> bool:
        """Whether the stroke is large, and keeps to the rim or outside it."""
        line = as_line(stroke.points)
        return self._is_large(stroke) and line.intersection(self.core).length < _OFF_RIM * line.length

    def is_axis(self, stroke: Stroke) -> bool:
        """Whether it runs straight through every pass, as a plot's axis or a resistor's wire does."""
        inside = as_line(stroke.points).intersection(self.hull).length
        is_long = inside > _AXIS * max(self.scribble.box.width, self.scribble.box.height)
        return is_long and _is_straight(stroke) and not self.is_outline(stroke)

    def is_framed_by(self, outlines: Sequence[Stroke]) -> bool:
        along = self.hull.boundary.intersection(_lines(outlines).buffer(self.slack))
        return bool(along.length > _FRAMED * self.hull.length)

    def is_on_writing(self, ink: Sequence[Stroke]) -> bool:
        curved = [stroke for stroke in ink if not _is_straight(stroke)]
        if sum(map(_turns, curved)) < _LEAST_TURNS or _length(curved) < _LEAST_CURVED * _length(ink):
            return False
        if _lines(ink).intersection(self.reach).length < _HIDDEN * _lines(ink).length:
            return False
        crossings = shapely.get_num_geometries(_lines(ink).intersection(as_line(self.scribble.points)))
        filled = _lines(ink).convex_hull.intersection(self.hull).area
        return bool(crossings >= _FEWEST_CROSSINGS and filled >= _FILLED * self.hull.area)

    def dots_among(self, strokes: Sequence[Stroke]) -> list[Stroke]:
        """The dots of i and j, which a scribble often passes under."""
        wider = self.hull.buffer(16 * self.pixel)
        small = (stroke for stroke in strokes if stroke.box.diagonal < _DOT * self.pixel)
        return [stroke for stroke in small if wider.contains(as_line(stroke.points).centroid)]


def scratched_out(stroke: Stroke, strokes_in: Callable[[Box], Sequence[Stroke]]) -> list[Stroke]:
    """The ink that this stroke scribbles out; none unless it is clearly doing that."""
    if not is_scribble(stroke.points, stroke.pixel):
        return []
    patch = _Patch(stroke)
    around = stroke.box.grown(patch.slack + 16 * patch.pixel)
    near = [other for other in strokes_in(around) if not other.style.highlighter]
    covered = list(filter(patch.covers, near))
    shading = list(filter(patch.is_shading, covered))
    outlines = [other for other in near if other not in shading and patch.is_outline(other)]
    is_drawing = (
        _length(shading) > _MOST_SHADING * _length(covered)
        or any(map(patch.is_axis, near))
        or patch.is_framed_by(outlines)
    )
    # The box that a word was written in stays, even if the scribble runs over its edge.
    frames = [other for other in outlines if other.box.diagonal > 2 * _LARGE * stroke.box.diagonal]
    rest = [other for other in covered if other not in shading and other not in frames]
    if is_drawing or not patch.is_on_writing(rest) or not patch.is_swept():
        return []
    return [other for other in dict.fromkeys([*covered, *patch.dots_among(near)]) if other not in frames]
