"""How a stroke's samples become lines of some width."""

from typing import TypeVar

import numpy as np

from sketchapp.ink.geometry import Floats, Points
from sketchapp.ink.stroke import Stroke

Pressure = TypeVar("Pressure", float, Floats)
_LIGHTEST, _RANGE = 0.3, 1.4  # of the nominal width; half pressure gives just that width
_WIDTH_STEP = 0.12
_DOT = 1.25  # of the nominal width
_STAIR_STEP = 1.3  # pixels off the line between its neighbours, beyond which a point is a corner
_STEADYING = 0.6  # of the way to that line, by which a point is moved


def widths_for(pressures: Pressure) -> Pressure:
    """In shares of the pen's nominal width."""
    return _LIGHTEST + _RANGE * pressures


def pressures_for(widths: Floats, nominal: float) -> tuple[float, Floats]:
    """A nominal width and pressures that give these widths."""
    nominal = min(max(nominal, float(widths.max()) / (_LIGHTEST + _RANGE)), 2 * float(widths.max())) or 1
    return nominal, ((widths / nominal - _LIGHTEST) / _RANGE).clip(0, 1)


def steadied(points: Points, pixel: float) -> Points:
    """Takes the stair-steps out of close samples, and leaves the corners of sparse ones alone."""
    if len(points) < 3:
        return points
    pull = (points[:-2] + points[2:]) / 2 - points[1:-1]
    steady = points.copy()
    steady[1:-1] += np.where(np.abs(pull) < _STAIR_STEP * pixel, _STEADYING * pull, 0)
    return steady


def runs_of(stroke: Stroke) -> list[tuple[Points, float]]:
    """The stroke in stretches of even width. Round caps hide the steps between them."""
    points = steadied(stroke.points, stroke.pixel)
    pressures = stroke.at_points(stroke.pressures)
    if len(points) == 1:
        return [(np.repeat(points, 2), _DOT * stroke.width)]
    if pressures is None or stroke.style.highlighter:
        return [(points, stroke.width)]
    levels = np.rint(widths_for((pressures[1:] + pressures[:-1]) / 2) / _WIDTH_STEP)
    cuts = [0, *(np.flatnonzero(np.diff(levels)) + 1).tolist(), len(levels)]
    return [
        (points[start : end + 1], float(levels[start]) * _WIDTH_STEP * stroke.width)
        for start, end in zip(cuts, cuts[1:], strict=False)
    ]
