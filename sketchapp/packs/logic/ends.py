"""The geometry of a wire's strokes: which are junction dots, and where the others end."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.geometry import Points, as_line, heading, hull_of, path_length, resample
from sketchapp.ink.stroke import Stroke

_SPECK, _LARGEST_DOT = 5.0, 26.0  # pixels across: always a dot; never one
_CURLED = 1.9  # the length of a dot's stroke, over its size
_SAME_WAY = 0.5  # the cosine of the angle between two ends
_ASKEW = 0.35  # the shorter side of an arrow's box, over its length
_LAST_LEG, _LONGEST_HOOK = 12, 12  # pixels: over which an end's direction is taken; that may be a hook
_JOINED = 0.8  # of `near`: an end so close to another run lies on it


class End(NamedTuple):
    """Where a stroke of wire stops."""

    stroke: int
    place: complex
    heading: complex  # outwards

    def finishes_with(self, other: "End", near: float) -> bool:
        """Whether the two arrive side by side, as two inputs do, or a wire that was gone over twice."""
        return abs(self.place - other.place) < near and (self.heading / other.heading).real > _SAME_WAY

    @property
    def point(self) -> shapely.Point:
        return as_point(self.place)


@lru_cache(maxsize=8192)
def as_point(place: complex) -> shapely.Point:
    return shapely.Point(place.real, place.imag)


@lru_cache(maxsize=4096)
def is_dot(stroke: Stroke) -> bool:
    """Whether it is a speck, or a small curled stroke."""
    size = stroke.box.diagonal / stroke.pixel
    is_curled = path_length(stroke.points) > _CURLED * stroke.box.diagonal
    return size < _SPECK or (size < _LARGEST_DOT and is_curled)


@lru_cache(maxsize=4096)
def line_of(stroke: Stroke) -> shapely.LineString:
    """The stroke as a geometry, simplified to within half a pixel."""
    return as_line(stroke.points).simplify(0.5 * stroke.pixel, preserve_topology=False)


@lru_cache(maxsize=4096)
def ends_of(stroke: Stroke) -> tuple[End, ...]:
    """A dot has none."""
    if is_dot(stroke):
        return ()
    path = resample(stroke.points, stroke.pixel)
    return _start_of(stroke.id, path), _start_of(stroke.id, path[::-1])


def _start_of(stroke: int, path: Points) -> End:
    """The path has a point a pixel. A hook, where the pen turned back as it landed or lifted, is left out."""
    hook = min(_LONGEST_HOOK, len(path) // 3)
    tip = int(np.abs(path[: hook + 1] - path[min(3 * hook, len(path) - 1)]).argmax())
    return End(stroke, complex(path[tip]), heading(path[tip] - path[min(tip + _LAST_LEG, len(path) - 1)]))


@lru_cache(maxsize=1024)
def body_of(ink: tuple[Stroke, ...]) -> shapely.Geometry:
    """The ground that a part or a name stands on."""
    return hull_of(*(stroke.points for stroke in ink))


@lru_cache(maxsize=1024)
def lines_of(ink: tuple[Stroke, ...]) -> shapely.Geometry:
    return shapely.MultiLineString([line_of(stroke) for stroke in ink])


def free_ends(ink: tuple[Stroke, ...], near: float) -> list[End]:
    """Those that do not lie on the rest of the net."""
    runs = [stroke for stroke in ink if ends_of(stroke)]

    def is_joined(end: End) -> bool:
        others = (run for run in runs if run.id != end.stroke and line_of(run).dwithin(end.point, _JOINED * near))
        # Strokes that finish together, as one gone over twice does, leave the end free.
        return any(not any(end.finishes_with(far, near) for far in ends_of(run)) for run in others)

    return [end for run in runs for end in ends_of(run) if not is_joined(end)]


def arrow_ends(ink: tuple[Stroke, ...]) -> list[End]:
    """Of an arrow that is straight and square enough to be a length of wire; otherwise none."""
    shaft = max(ink, key=lambda stroke: stroke.box.diagonal)
    tail, box = complex(shaft.points[0]), shaft.box
    tip = complex(shaft.points[abs(shaft.points - tail).argmax()])
    if is_dot(shaft) or min(box.width, box.height) > _ASKEW * box.diagonal:
        return []
    return [End(shaft.id, tail, heading(tail - tip)), End(shaft.id, tip, heading(tip - tail))]
