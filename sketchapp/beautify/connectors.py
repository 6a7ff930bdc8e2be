"""Finds a connector's clean course, straight, elbowed or curved, and puts its ends on its nodes."""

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


def course_of(shaft: Points, pixel: float) -> Course:
    length, ends = path_length(shaft), shaft[[0, -1]]
    if distances_to(ends, shaft).max() < max(5 * pixel, min(0.075 * length, 12 * pixel + 0.025 * length)):
        return Course(STRAIGHT, ends)
    corners = _without_stubs(simplify(shaft, min(3 * pixel + 0.022 * length, 16 * pixel)), min(14 * pixel, length / 8))
    runs = np.diff(corners)
    if (
        len(runs) > 1
        and np.abs(runs).max() > 0.85 * length
        and np.abs(np.angle(runs / (ends[1] - ends[0] + 1e-9))).max() < 1.1
    ):
        return Course(STRAIGHT, ends)  # one run, and a wobble at its end
    axes = np.array([nearest_axis(run) for run in runs.tolist()])
    if len(runs) > 1 and ((unit(runs) / axes).real > 0.88).all():
        turns = np.flatnonzero(np.diff(axes)) + 1
        elbows = _squared(corners[[0, *turns, -1]])
        if len(turns) and distances_to(elbows, shaft).mean() < 4 * pixel + 0.018 * length:
            return Course(ELBOWED, elbows)
    turning = np.abs(np.angle(runs[1:] / runs[:-1]))
    if len(runs) <= 5 and (turning > 0.6).all() and distances_to(corners, shaft).mean() < 0.8 * pixel + 0.004 * length:
        return Course(BENT if len(runs) > 1 else STRAIGHT, corners)
    count = min(3 + round(float(turning.sum()) / 0.8), 40)
    return Course(
        CURVED, resample(smooth(resample(shaft, 1, least=6 * count, most=6 * count), 4), 1, least=count, most=count)
    )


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
        if abs(across - middle) < {"rectangle": 0.4, "diamond": 1}.get(figure, 0.6) * half and all(
            abs(middle - other) < 0.8 * reach for other, reach, _ in spans
        ):
            return middle
    low, high = (
        max((m - 0.85 * h for m, h, _ in spans), default=-np.inf),
        min((m + 0.85 * h for m, h, _ in spans), default=np.inf),
    )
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
        if course.style == STRAIGHT and slope < _NEARLY_LEVEL * (1 + (all(nodes) and abs(run) < 60 * pixel)):
            points = _levelled(points, [node for node in nodes if node], all(centre))
    for end, before, node in ((0, 1, nodes[0]), (-1, -2, nodes[1])):
        if node:
            landing = _landing(node, points[before], points[end], _FURTHEST_PULL * pixel)
            way = heading(points[end] - points[before])
            along = (landing - points[before]) / way
            if course.style == ELBOWED and abs(along.imag) > pixel:  # it passes by the node, so it takes one more turn
                turn = np.array([points[before] + along.real * way, landing])
                points = np.concatenate([points[:-1], turn] if end else [turn[::-1], points[1:]])
            elif along.real > 0.1 * abs(points[end] - points[before]):
                points[end] = landing
    return course._replace(points=points)
