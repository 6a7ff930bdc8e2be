"""The quantities that many features share, each worked out once for a stroke."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Floats, Ints, Points, as_line, as_xy, from_xy, path_length, resample
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke

CLOSE = 20.0  # pixels between boxes, or between ends, within which strokes are close
REACH = 100.0  # pixels beyond its box that a stroke's context extends
_MOST_POINTS, _MOST_AROUND = 2000, 100
_STRAW = 3  # points either side, in ShortStraw
_STEPS_IN_DIAGONAL, _MOST_EVEN_POINTS = 40, 800
_SHORT_STRAW = 0.95  # of the median straw
_STRAIGHT = 0.08  # of the diagonal: how far a straight stroke may stray
_START_SHARE, _END_SHARE = 0.1, 0.9  # of a stroke: crossings outside these are at its ends


def turns_of(path: Points) -> Floats:
    """The signed change of direction at each inner point, in radians."""
    steps = np.diff(path)
    return np.angle(steps[1:] * steps[:-1].conj())


def rectangle_sides(path: Points) -> tuple[float, float]:
    """The long and the short side of the smallest enclosing rectangle at any angle."""
    corners = from_xy(shapely.get_coordinates(shapely.oriented_envelope(as_line(path))))
    sides = sorted([*np.abs(np.diff(corners[:3])).tolist(), 0.0, 0.0])
    return sides[-1], sides[-2]


def principal_axis(path: Points) -> tuple[float, float, float]:
    """The angle of the points' long axis, and their variances along and across it."""
    offsets = path - path.mean()
    moment, total = complex((offsets**2).mean()), float((np.abs(offsets) ** 2).mean())
    return float(np.angle(moment)) / 2, (total + abs(moment)) / 2, max(total - abs(moment), 0) / 2


def count_minima(values: Floats) -> int:
    """Dips between a fall and a rise. A flat dip counts once."""
    slopes = np.sign(np.diff(values.round(9)))
    return int((np.diff(slopes[slopes != 0]) > 0).sum())


class Measured:
    """A stroke on its page. Lengths are in the writer's pixels, and times in milliseconds."""

    def __init__(self, stroke: Stroke, page: "MeasuredPage", place: int) -> None:
        self.stroke, self.page, self.place = stroke, page, place
        points = stroke.points / stroke.pixel
        moved = np.flatnonzero(np.append(True, points[1:] != points[:-1]))
        self._kept = (
            moved[np.linspace(0, len(moved) - 1, _MOST_POINTS).astype(int)] if len(moved) > _MOST_POINTS else moved
        )
        self.points: Points = points[self._kept]  # in the writer's pixels, without repeats
        self.box = Box.around(self.points)
        self.start, self.end = complex(self.points[0]), complex(self.points[-1])
        self.length = path_length(self.points)

    @property
    def density(self) -> float:
        """Its length over its box's diagonal; 0 for a dot."""
        return self.length / self.box.diagonal if self.length else 0.0

    @cached_property
    def turns(self) -> Floats:
        return turns_of(self.points)

    @cached_property
    def total_turn(self) -> float:
        return float(self.turns.sum())

    @cached_property
    def even(self) -> Points:
        """Resampled at a fortieth of the box's diagonal."""
        return resample(self.points, self.box.diagonal / _STEPS_IN_DIAGONAL + 1e-9, most=_MOST_EVEN_POINTS)

    @cached_property
    def line(self) -> shapely.LineString:
        return as_line(self.points)

    @cached_property
    def hull(self) -> shapely.Geometry:
        return self.line.convex_hull

    @cached_property
    def hull_perimeter(self) -> float:
        """A straight stroke counts there and back."""
        return float(self.hull.length) * (1 if self.hull.area else 2)

    @cached_property
    def rectangle(self) -> tuple[float, float]:
        """See `rectangle_sides`."""
        return rectangle_sides(self.points)

    @cached_property
    def axis(self) -> tuple[float, float, float]:
        """See `principal_axis`."""
        return principal_axis(self.even)

    @cached_property
    def corners(self) -> Ints:
        """Places in `even`, by ShortStraw: where the chord over a few points is unusually short."""
        straws = np.abs(self.even[2 * _STRAW :] - self.even[: -2 * _STRAW])
        short = np.flatnonzero(straws < _SHORT_STRAW * np.median(straws)) if len(straws) else np.zeros(0, int)
        runs = np.split(short, np.flatnonzero(np.diff(short) > 1) + 1) if len(short) else []
        return np.array([run[straws[run].argmin()] + _STRAW for run in runs], int)

    @cached_property
    def largest_fragment(self) -> Points:
        """The longest part of `even` between two corners or ends."""
        start, end = max(pairwise([0, *self.corners.tolist(), len(self.even) - 1]), key=lambda span: span[1] - span[0])
        return self.even[start : end + 1]

    @cached_property
    def is_straight(self) -> bool:
        """Whether it keeps near the line through the points a third and two thirds along it."""
        first, second = self.even[len(self.even) // 3], self.even[2 * len(self.even) // 3]
        return bool(
            first != second
            and np.abs(((self.points - first) * np.conj(second - first)).imag).max()
            < _STRAIGHT * self.box.diagonal * abs(second - first)
        )

    @cached_property
    def self_crossings(self) -> tuple[int, int]:
        """Those that involve the first or last tenth of the stroke, and the rest."""
        if self.line.is_simple:
            return 0, 0
        segments = shapely.linestrings(as_xy(np.stack([self.even[:-1], self.even[1:]], axis=1)))
        first, second = shapely.STRtree(segments).query(segments, "intersects")
        pairs = {(a, b) for a, b in zip(first.tolist(), second.tolist(), strict=True) if b > a + 1}
        # A crossing on a point between segments shows in the neighbouring pairs too.
        pairs = {(a, b) for a, b in pairs if not {(a - 1, b), (a, b - 1), (a - 1, b - 1), (a - 1, b + 1)} & pairs}
        at_ends = sum(a < _START_SHARE * len(segments) or b >= _END_SHARE * len(segments) for a, b in pairs)
        return at_ends, len(pairs) - at_ends

    @cached_property
    def pressures(self) -> Floats:
        """At each of `points`; a single 0 if the pen gave none."""
        pressures = self.stroke.at_points(self.stroke.pressures)
        return np.zeros(1) if pressures is None else pressures[self._kept]

    @cached_property
    def times(self) -> tuple[float, float] | None:
        """When it began and ended, if that is known."""
        times = self.stroke.times
        return None if times is None else (float(times[0]), float(times[-1]))

    @cached_property
    def speeds(self) -> Floats:
        """Pixels a millisecond, over each step in which time passed."""
        times = self.stroke.at_points(self.stroke.times)
        if times is None:
            return np.zeros(1)
        waits = np.diff(times[self._kept])
        timed = waits > 1e-6
        return np.abs(np.diff(self.points))[timed] / waits[timed] if timed.any() else np.zeros(1)

    def drawn(self, later: int) -> "Measured | None":
        """The stroke drawn this many later."""
        return self.page.strokes[self.place + later] if 0 <= self.place + later < len(self.page.strokes) else None

    @cached_property
    def around(self) -> list["Measured"]:
        """The other strokes within reach, nearest first by box centre."""
        others = (
            self.page.strokes[place]
            for place in sorted(self.page.index.meeting(self.box.grown(REACH)))
            if place != self.place
        )
        centre = self.box.centre
        return sorted(others, key=lambda other: abs(other.box.centre - centre))[:_MOST_AROUND]

    @cached_property
    def boxes_around(self) -> Floats:
        """The lefts, tops, rights and bottoms of `around`."""
        return np.array([other.box for other in self.around]).reshape(-1, 4).T

    @cached_property
    def gaps(self) -> tuple[Floats, Floats]:
        """Across and down to the box of each of `around`; negative where they overlap."""
        left, top, right, bottom = self.boxes_around
        return np.maximum(left - self.box.right, self.box.left - right), np.maximum(
            top - self.box.bottom, self.box.top - bottom
        )

    @cached_property
    def end_gaps(self) -> Floats:
        """From its start and from its end, to the nearer end of each of `around`."""
        ends = np.array([(other.start, other.end) for other in self.around], complex).reshape(-1, 2)
        return np.abs(ends - np.array([self.start, self.end])[:, None, None]).min(axis=2)

    @cached_property
    def close(self) -> list["Measured"]:
        """Those of `around` whose boxes are within CLOSE of its own."""
        return [self.around[at] for at in np.flatnonzero(np.maximum(*self.gaps) <= CLOSE)]

    @cached_property
    def close_ended(self) -> list["Measured"]:
        """Those of `around` with an end within CLOSE of one of its own."""
        return [self.around[at] for at in np.flatnonzero(self.end_gaps.min(axis=0) <= CLOSE)]

    @cached_property
    def crossings(self) -> list[int]:
        """How often it meets each stroke that it meets at all."""
        lines = [self.around[at].line for at in np.flatnonzero(np.maximum(*self.gaps) <= 0)]
        met = [line for line in lines if self.line.intersects(line)]
        return [int(shapely.get_num_geometries(self.line.intersection(line))) for line in met]


class MeasuredPage:
    """Strokes in drawing order, each of which is the others' context."""

    def __init__(self, strokes: Sequence[Stroke]) -> None:
        self.strokes = [Measured(stroke, self, place) for place, stroke in enumerate(strokes)]

    @cached_property
    def index(self) -> SpatialIndex:
        index = SpatialIndex()
        index.update({stroke.place: stroke.box for stroke in self.strokes})
        return index
