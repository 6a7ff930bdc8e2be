"""Tells a scribble that means "erase this" from writing, hatching and filling in."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, hull_of, path_length, resample
from sketchapp.ink.stroke import Stroke, box_around

_SMALLEST = 24.0  # pixels across: junction dots and blotted letters are smaller
_FEWEST_PASSES = 6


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


def is_scribble(path: Points, pixel: float) -> bool:
    """Many even, straight passes back and forth, which make little headway beside their length."""
    box, length = Box.around(path), path_length(path)
    if box.diagonal < _SMALLEST * pixel or length < 2 * box.diagonal:
        return False
    even = resample(path, length / 300)
    across = (even / np.exp(0.5j * np.angle((np.diff(even) ** 2).sum()))).real
    swings = np.array(_passes(across, max(0.08 * np.ptp(across), 5 * pixel)))
    steps = np.diff(even[::3])
    circling = abs(np.angle(steps[1:] * steps[:-1].conj()).sum()) > 0.8 * np.pi * (
        len(swings) - 1
    )  # emphasis, or a spring
    if len(swings) < _FEWEST_PASSES or circling:
        return False
    return bool(
        swings.sum() > 0.75 * length
        and np.quantile(swings, 0.25) > 0.55 * np.quantile(swings, 0.75)
        and np.median(swings) > 12 * pixel
    )


def scratched_out(stroke: Stroke, strokes_in: Callable[[Box], Sequence[Stroke]]) -> list[Stroke]:
    """The ink that this stroke scribbles out; none if it is no scribble, or is shading something."""
    pixel = stroke.pixel
    if not is_scribble(stroke.points, pixel):
        return []
    hull = hull_of(stroke.points)
    breadth = 2 * hull.area / hull.length
    reach, core = hull.buffer(4 * pixel + 0.2 * breadth), hull.buffer(-0.3 * breadth)
    lines = {
        other: as_line(other.points)
        for other in strokes_in(stroke.box.grown(20 * pixel))
        if not other.style.highlighter
    }
    covered = [
        other
        for other, line in lines.items()
        if (line.intersection(reach).length > 0.6 * line.length if line.length else reach.contains(line.centroid))
    ]
    ink = shapely.MultiLineString([lines[other] for other in covered])
    # An outline that is being filled in lies round the scribble's edge, and holds nearly all of it.
    outlined = (
        ink.intersection(core).length < 0.2 * ink.length
        and ink.convex_hull.buffer(2 * pixel).intersection(hull).area > 0.85 * hull.area
    )
    if (
        outlined
        or ink.length < 0.3 * stroke.box.diagonal
        or shapely.get_num_geometries(ink.intersection(as_line(stroke.points))) < _FEWEST_PASSES // 2
    ):
        return []
    # Joined-up writing may run over the letter before it, but then that ink is all to one side.
    middle = complex(stroke.box.shares(np.array([box_around(covered).centre]))[0])
    if max(abs(middle.real - 0.5), abs(middle.imag - 0.5)) > 0.3:
        return []
    wider = hull.buffer(16 * pixel)
    dots = [other for other, line in lines.items() if other.box.diagonal < 6 * pixel and wider.contains(line.centroid)]
    return list(dict.fromkeys(covered + dots))
