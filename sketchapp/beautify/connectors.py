"""Finds a connector's clean course, straight, elbowed or curved, and puts its ends on its nodes."""

from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.geometry import (
    Points,
    as_line,
    distances_to,
    from_xy,
    heading,
    nearest_axis,
    nearest_on,
    path_length,
    resample,
    simplify,
    smooth,
    unit,
)
from sketchapp.render.connectors import BENT, CURVED, ELBOWED, STRAIGHT, Course
from sketchapp.render.forms import Form

_NEARLY_LEVEL = 0.19  # the sine of the largest angle that is taken for an unsteady level or upright line
_SMOOTHED_STEP = 12.0  # pixels between the points of a course that follows its ink
_FURTHEST_PULL = 60.0  # pixels by which an end may be moved to reach its node
_MAIN_RUN, _WOBBLE = 0.85, 1.1  # a share of the length that is all of it, if the rest turns by fewer radians
_ALONG_AXIS = 0.88  # the cosine of the largest angle between an elbow's leg and its axis
_CORNER, _MOST_LEGS = 0.6, 5  # radians; legs of a bent course
_TURN_A_POINT, _MOST_POINTS = 0.8, 40  # radians that a curve turns for each point that it is drawn through
_SHORT_LINK = 60.0  # pixels: a shorter connector between two nodes is levelled more readily
_LEAST_LEFT = 0.1  # of a last leg, after it is cut back to its node
# In half widths of a node, from its middle.
_PULL_TO_MIDDLE, _USUAL_PULL = {"rectangle": 0.4, "diamond": 1.0}, 0.6
_WELL_WITHIN, _WITHIN = 0.8, 0.85


class _Allowance(NamedTuple):
    """A tolerance that grows with the connector."""

    pixels: float
    share: float  # of its length

    def of(self, length: float, pixel: float) -> float:
        return self.pixels * pixel + self.share * length


_LEAST_BOW, _SHORT_BOW, _LONG_BOW = 5.0, 0.075, _Allowance(12, 0.025)  # of a straight line: pixels; a share; at most
_LEAST_CORNER, _SURE_CORNER = (
    _Allowance(3, 0.022),
    16.0,
)  # how far a corner stands out; in pixels, however long the line
_STUB, _STUB_SHARE = 14.0, 1 / 8  # a leg shorter than both, in pixels and as a share of the length, is none
_OFF_ELBOWS, _OFF_CORNERS = _Allowance(4, 0.018), _Allowance(0.8, 0.004)  # the ink's mean distance from such a course


def course_of(shaft: Points, pixel: float) -> Course:
    """The simplest course that the shaft may have been meant as: straight, elbowed, bent at corners, or else curved."""
    length, ends = path_length(shaft), shaft[[0, -1]]
    most_bow = max(_LEAST_BOW * pixel, min(_SHORT_BOW * length, _LONG_BOW.of(length, pixel)))
    if distances_to(ends, shaft).max() < most_bow:
        return Course(STRAIGHT, ends)
    least_corner = min(_LEAST_CORNER.of(length, pixel), _SURE_CORNER * pixel)
    shortest_leg = min(_STUB * pixel, _STUB_SHARE * length)
    corners = _without_stubs(simplify(shaft, least_corner), shortest_leg)
    runs = np.diff(corners)
    most_aside = np.abs(np.angle(runs / (ends[1] - ends[0] + 1e-9))).max()
    if len(runs) > 1 and np.abs(runs).max() > _MAIN_RUN * length and most_aside < _WOBBLE:
        return Course(STRAIGHT, ends)
    axes = np.array([nearest_axis(run) for run in runs.tolist()])
    if len(runs) > 1 and ((unit(runs) / axes).real > _ALONG_AXIS).all():
        turns = np.flatnonzero(np.diff(axes)) + 1
        elbows, elbow_slack = _squared(corners[[0, *turns, -1]]), _OFF_ELBOWS.of(length, pixel)
        if len(turns) and distances_to(elbows, shaft).mean() < elbow_slack:
            return Course(ELBOWED, elbows)
    turning, corner_slack = np.abs(np.angle(runs[1:] / runs[:-1])), _OFF_CORNERS.of(length, pixel)
    has_corners = len(runs) <= _MOST_LEGS and (turning > _CORNER).all()
    if has_corners and distances_to(corners, shaft).mean() < corner_slack:
        return Course(BENT if len(runs) > 1 else STRAIGHT, corners)
    count = min(3 + round(float(turning.sum()) / _TURN_A_POINT), _MOST_POINTS)
    smoothed = smooth(resample(shaft, 1, least=6 * count, most=6 * count), 4)
    return Course(CURVED, resample(smoothed, 1, least=count, most=count))


def as_drawn(shaft: Points, pixel: float) -> Course:
    """The ink itself, with only its tremor taken out."""
    even = smooth(resample(shaft, 2 * pixel, least=8, most=400), 3)
    return Course(CURVED, resample(even, _SMOOTHED_STEP * pixel, least=4, most=60))


def _without_stubs(corners: Points, shortest: float) -> Points:
    """A cut corner or a hook at an end is no leg of the route."""
    points = corners.tolist()
    while len(points) > 2 and np.abs(np.diff(points)).min() < shortest:
        at = int(np.abs(np.diff(points)).argmin())
        points[at : at + 2] = [
            points[0] if at == 0 else points[-1] if at == len(points) - 2 else (points[at] + points[at + 1]) / 2
        ]
    return np.array(points)


def _squared(corners: Points) -> Points:
    square = corners.copy()
    for at, run in enumerate(np.diff(corners).tolist()):
        middle = (corners[at] + corners[at + 1]) / 2
        if nearest_axis(run).real:
            square.imag[at : at + 2] = middle.imag
        else:
            square.real[at : at + 2] = middle.real
    return square


def _lane(drawn: complex, axis: complex, nodes: list[Form]) -> float | None:
    """Where across `axis` a level or upright leg should run: through a node's middle if it was drawn near it."""
    across = (drawn / axis).imag
    spans = [
        ((node.bounds.centre / axis).imag, (node.bounds.height if axis.real else node.bounds.width) / 2, node.figure)
        for node in nodes
    ]
    pointed_first = sorted(spans, key=lambda span: (span[2] in ("rectangle", "parallelogram"), span[1]))
    for middle, half, figure in pointed_first:
        is_near = abs(across - middle) < _PULL_TO_MIDDLE.get(figure, _USUAL_PULL) * half
        if is_near and all(abs(middle - other) < _WELL_WITHIN * reach for other, reach, _ in spans):
            return middle
    low = max((middle - _WITHIN * half for middle, half, _ in spans), default=-np.inf)
    high = min((middle + _WITHIN * half for middle, half, _ in spans), default=np.inf)
    return min(max(across, low), high) if low <= high else None


def _levelled(leg: Points, nodes: list[Form], centre: bool) -> Points:
    axis = nearest_axis(leg[1] - leg[0])
    lane = _lane(complex(leg.mean()), axis, nodes if centre else [])
    return leg if lane is None else ((leg / axis).real + 1j * lane) * axis


def _landing(node: Form, before: complex, end: complex, reach: float) -> complex:
    """Where a connector coming this way meets the outline."""
    ray = as_line(np.array([before, end + heading(end - before) * reach]))
    hits = from_xy(shapely.get_coordinates(ray.intersection(as_line(node.outline))))
    nearest = complex(nearest_on(node.outline, np.array([end]))[0])
    if not len(hits):
        return nearest if abs(nearest - end) < reach else end
    return complex(hits[np.abs(hits - (end if node.holds(before) else before)).argmin()])


def attached(
    course: Course,
    nodes: tuple[Form | None, Form | None],
    shifts: tuple[complex, complex],
    pixel: float,
    centre: tuple[bool, bool] | None,
) -> Course:
    """`shifts` are how far each node's clean form lies from its ink; `centre` is whether each end may move to its
    middle, and without it nothing is made level either.
    """
    points = course.points.copy()
    if centre is None:
        points += np.linspace(*shifts, len(points))
    elif course.style == ELBOWED:
        for leg, node, shift, free in zip((slice(0, 2), slice(-2, None)), nodes, shifts, centre, strict=True):
            axis = nearest_axis(complex(np.diff(points[leg])[0]))
            points[leg] = _levelled(points[leg] + (shift / axis).imag * 1j * axis, [node] if node else [], free)
    else:
        points += np.linspace(*shifts, len(points))
        drawn, run = course.points[-1] - course.points[0], points[-1] - points[0]
        slope = min(abs((heading(way) / nearest_axis(way)).imag) for way in (drawn, run))
        is_short_link = all(nodes) and abs(run) < _SHORT_LINK * pixel
        if course.style == STRAIGHT and slope < (2 * _NEARLY_LEVEL if is_short_link else _NEARLY_LEVEL):
            points = _levelled(points, [node for node in nodes if node], all(centre))
    for end, before, node in ((0, 1, nodes[0]), (-1, -2, nodes[1])):
        if node:
            landing = _landing(node, points[before], points[end], _FURTHEST_PULL * pixel)
            way = heading(points[end] - points[before])
            along = (landing - points[before]) / way
            if course.style == ELBOWED and abs(along.imag) > pixel:  # it passes by the node, so it takes one more turn
                turn = np.array([points[before] + along.real * way, landing])
                points = np.concatenate([points[:-1], turn] if end else [turn[::-1], points[1:]])
            elif along.real > _LEAST_LEFT * abs(points[end] - points[before]):
                points[end] = landing
    return course._replace(points=points)
