"""The course that a connector takes once its ends have moved. It keeps as much of its shape as it can."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.routing import square_route
from sketchapp.ink.geometry import (
    Box,
    Points,
    as_line,
    distances_along,
    distances_to,
    from_xy,
    heading,
    nearest_axis,
    nearest_on,
    resample,
)
from sketchapp.render import curves
from sketchapp.render.connectors import CURVED, DETOUR, ELBOWED, STRAIGHT, Course
from sketchapp.render.forms import Form

MARGIN = 22.0  # pixels that a route keeps from nodes
_DEEPEST_TIP = 9.0  # pixels inside a node: a connector that ends deeper points at that very place
_OFF_CENTRE = 0.18  # of a node's shorter side: a connector that aims this near its middle was meant to hit it
_SHORTEST_LEG = 10.0  # pixels
_LEG_KEPT = 0.9  # of its length: a leg that was shorter than that already may stay so
_LOOP_GAP = 0.02  # of a node's size: ends further apart than this, with one inside the node, point at a place in it
_BOW = 0.16  # of its length: how far a connector bows when it is first made curved
_NEEDLESS_CORNER = 0.05  # pixels off the straight line
_LOOP_RADIUS = 0.3  # of its node's shorter side
_LEAST_SHARE = 0.2  # of the way along a curve, before the place that it is pulled through
_CURVE_POINTS = 9  # that a new curve is stored as


class End(NamedTuple):
    """An end of a connector, as it is to be."""

    tip: complex
    aim: complex  # a point inside its node that it heads for; the tip itself if it cannot slide round the node
    outline: Form | None = None  # of its node

    @classmethod
    def at(cls, place: complex, outline: Form | None = None) -> "End":
        """One that is fixed at this place."""
        return cls(place, place, outline)

    @classmethod
    def aimed_at(cls, outline: Form) -> "End":
        """One that heads for the node's middle, and stops wherever it meets the outline."""
        return cls(outline.box.centre + outline.box.width / 2, outline.box.centre, outline)

    @property
    def slides(self) -> bool:
        return self.outline is not None and self.aim != self.tip


def aim_of(tip: complex, before: complex, far_end: complex, outline: Form | None, pixel: float) -> complex:
    """The point inside its node that an end heads for, coming from `before`."""
    if not outline or (outline.holds(far_end) and abs(far_end - tip) > _LOOP_GAP * outline.box.diagonal):
        return tip
    if outline.holds(tip) and distances_to(outline.outline, np.array([tip]))[0] > _DEEPEST_TIP * pixel:
        return tip
    way, box = heading(tip - before), outline.box
    shorter, middle = min(box.width, box.height), (box.centre - tip) / way
    if abs(middle.imag) < _OFF_CENTRE * shorter and middle.real > 0:
        return box.centre
    aim = tip + way * min(max(middle.real, pixel), max(box.width, box.height) / 2)
    return aim if outline.holds(aim) else box.centre


def _clipped(path: Points, ends: tuple[End, End]) -> Points:
    """The part of a path from aim to aim that lies between the two outlines."""
    whole = path
    for end in ends:
        if end.slides and end.outline:
            line = as_line(path)
            crossings = shapely.get_coordinates(line.intersection(as_line(end.outline.outline)))
            if len(crossings):
                along = shapely.line_locate_point(line, shapely.points(crossings))
                rest = path[distances_along(path) > along.min() + 1e-6]
                path = np.append(from_xy(crossings)[along.argmin()], rest)
        if len(path) < 2:
            return whole
        path = path[::-1]
    return path


def passes_through(points: Points, boxes: Sequence[Box], pixel: float) -> bool:
    """Whether the path does more than graze any of the boxes."""
    line = as_line(points)
    inner = (box.grown(-min(3 * pixel, box.width / 2, box.height / 2)) for box in boxes)
    return any(line.intersects(shapely.box(*box)) for box in inner)


def _kept_elbows(old: Points, ends: tuple[End, End], obstacles: Sequence[Box], pixel: float) -> Points | None:
    """The same turns, with the first and last legs moved to the new tips, if that still makes a good route."""
    points, axes = old.copy(), [nearest_axis(run) for run in np.diff(old).tolist()]
    points[0], points[-1] = ends[0].tip, ends[1].tip
    for tip, corner, axis in ((0, 1, axes[0]), (-1, -2, axes[-1])) if len(points) > 2 else ():
        points[corner] = ((points[corner] / axis).real + 1j * (points[tip] / axis).imag) * axis
    runs, was = np.diff(points) / axes, np.abs(np.diff(old))
    if np.abs(runs.imag).max() > pixel or (runs.real < np.minimum(_SHORTEST_LEG * pixel, _LEG_KEPT * was)).any():
        return None
    own = [end.outline.box for end in ends if end.slides and end.outline and end.outline.figure == "rectangle"]
    return None if passes_through(points, [*obstacles, *own], pixel) else points


def elbowed(ends: tuple[End, End], obstacles: Sequence[Box], pixel: float, taken: Sequence[Points] = ()) -> Points:
    """A square route that goes round the obstacles, and does not run along the `taken` routes."""
    margin = MARGIN * pixel
    stubs = [_stub(end, margin) for end in ends]
    boxes = [
        end.outline.bounds if end.slides and end.outline else Box.at(stub, 0, 0)
        for end, stub in zip(ends, stubs, strict=True)
    ]
    fixed = [end.outline.bounds for end, stub in zip(ends, stubs, strict=True) if end.outline and stub != end.tip]
    points = square_route((boxes[0], boxes[1]), [*obstacles, *fixed], margin, taken=taken)
    first, last = (end.aim if end.slides else end.tip for end in ends)
    return _without_needless_corners(_clipped(np.array([first, *points, last]), ends), pixel)


def _stub(end: End, length: float) -> complex:
    """An end that is fixed on its node's outline leaves it squarely."""
    if end.slides or not end.outline or distances_to(end.outline.outline, np.array([end.tip]))[0] > length / 4:
        return end.tip
    return end.tip + length * nearest_axis(complex(end.outline.box.shares(np.array([end.tip]))[0]) - 0.5 - 0.5j)


def _without_needless_corners(points: Points, pixel: float) -> Points:
    simpler = from_xy(shapely.get_coordinates(as_line(points).simplify(_NEEDLESS_CORNER * pixel)))
    return simpler if len(simpler) > 1 else points[[0, -1]]


def _kept_level(old: Points, ends: tuple[End, End], pixel: float) -> tuple[End, End]:
    """A connector that was level or upright stays so, while it can still pass near the middles of both its nodes."""
    axis = nearest_axis(complex(old[-1] - old[0]))
    boxes = [end.outline.box for end in ends if end.slides and end.outline and end.outline.area.area]
    if len(boxes) < 2 or abs(((old[-1] - old[0]) / axis).imag) > pixel:
        return ends
    lanes = [(point / axis).imag for point in (old[0], ends[0].aim, ends[1].aim)]
    for lane in lanes:
        offsets = [abs(lane - (box.centre / axis).imag) / (box.height if axis.real else box.width) for box in boxes]
        if max(offsets) <= _OFF_CENTRE:
            first, last = (end._replace(aim=complex((end.aim / axis).real, lane) * axis) for end in ends)
            return first, last
    return ends


def rerouted(
    course: Course,
    old_aims: tuple[complex, complex],
    ends: tuple[End, End],
    obstacles: Sequence[Box],
    pixel: float,
    taken: Sequence[Points] = (),
) -> Course:
    """The course between these ends. `old_aims` are where they aimed before."""
    aims = np.array([end.aim for end in ends])
    if course.style in (STRAIGHT, DETOUR):
        ends = _kept_level(course.points, ends, pixel) if course.style == STRAIGHT else ends
        direct = _clipped(np.array([end.aim for end in ends]), ends)
        if passes_through(direct, obstacles, pixel):
            return Course(DETOUR, elbowed(ends, obstacles, pixel, taken))
        return Course(STRAIGHT, direct)
    if course.style == ELBOWED:
        kept = _kept_elbows(course.points, ends, obstacles, pixel)
        return Course(ELBOWED, elbowed(ends, obstacles, pixel, taken) if kept is None else kept)
    inner = curves.flattened(course.curve) if course.style == CURVED else course.points[1:-1]
    path, span = np.array([old_aims[0], *inner, old_aims[1]]), old_aims[1] - old_aims[0]
    along = distances_along(path)
    if abs(span) > along[-1] / 3:  # it is turned and scaled as a whole
        path = aims[0] + (path - path[0]) * (aims[1] - aims[0]) / span
    else:
        path = path + np.interp(along, [0, along[-1] + 1e-9], aims - old_aims)
    path, count = _clipped(path, ends), len(course.points)
    return Course(course.style, resample(path, 1, count, count) if course.style == CURVED else path)


def afresh(
    style: str, ends: tuple[End, End], obstacles: Sequence[Box], pixel: float, taken: Sequence[Points] = ()
) -> Course:
    """A course of this style that owes nothing to the one before."""
    if style == ELBOWED:
        return Course(ELBOWED, elbowed(ends, obstacles, pixel, taken))
    first, last = (end.aim for end in ends)
    if style == CURVED:
        return through(CURVED, ends, (first + last) / 2 - 1j * _BOW * (last - first), pixel)
    return Course(STRAIGHT, _clipped(np.array([first, last]), ends))


def loop_on(outline: Form, pixel: float) -> Course:
    """From a node back to itself, over its top right corner."""
    box = outline.box
    radius = max(_LOOP_RADIUS * min(box.width, box.height), MARGIN * pixel)
    corner = complex(nearest_on(outline.outline, box.places([1]))[0])
    ring = corner + 0.5 * radius * (1 - 1j) + radius * np.exp(1j * np.linspace(0.75, 2.75, 49) * np.pi)
    inside = End(corner, complex(ring[0]), outline)
    return Course(CURVED, resample(_clipped(ring, (inside, inside)), 1, _CURVE_POINTS, _CURVE_POINTS))


def through(style: str, ends: tuple[End, End], place: complex, pixel: float) -> Course:
    """A course that passes through this place: a square one if its style is elbowed, and otherwise a curve."""
    first, last = (end.aim for end in ends)
    if style == ELBOWED:
        between = Box.around(np.array([first, last]))
        outside = place - between.places(_clamped(between.shares(np.array([place]))))[0]
        is_level = abs(outside.imag) > abs(outside.real) if outside else between.height > between.width
        turns = [complex(aim.real, place.imag) if is_level else complex(place.real, aim.imag) for aim in (first, last)]
        return Course(ELBOWED, _without_needless_corners(_clipped(np.array([first, *turns, last]), ends), pixel))
    if abs(nearest_on(np.array([first, last]), np.array([place]))[0] - place) < _SHORTEST_LEG * pixel:
        return Course(STRAIGHT, _clipped(np.array([first, last]), ends))
    share = min(max(abs(place - first) / (abs(place - first) + abs(last - place)), _LEAST_SHARE), 1 - _LEAST_SHARE)
    control = (place - (1 - share) ** 2 * first - share**2 * last) / (2 * share * (1 - share))
    steps = np.linspace(0, 1, 33)
    parabola = (1 - steps) ** 2 * first + 2 * steps * (1 - steps) * control + steps**2 * last
    return Course(CURVED, resample(_clipped(parabola, ends), 1, _CURVE_POINTS, _CURVE_POINTS))


def _clamped(shares: Points) -> Points:
    return shares.real.clip(0, 1) + 1j * shares.imag.clip(0, 1)
