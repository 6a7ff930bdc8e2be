"""Finds the walls, lids and rules of boxes in ink, however many parts they were drawn in."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, Floats, Ints, Points, as_xy, path_length, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.mending.measures import KEPT, Ink, extent

_STEEPEST = 0.42  # the slope at which a run is still level or upright
_MOST_RUNS = 1200  # each way: more are hatching, and too many to compare pair by pair
SHORTEST_RULE = 0.55  # of its box's width
_CORNER_SHARE = 0.3  # of the shortest side: the most by which two sides miss at a corner
# Of a straight run: in pixels, of its stroke's length, and in pixels.
_LEAST_WOBBLE, _WOBBLE_SHARE, _MOST_WOBBLE = 2, 0.01, 6
_RULE_MISS = 0.13  # of its box's width
_LID_DEPTH = 0.1  # of a box's height
# The rest are in pixels.
_SHORTEST_RUN = 6.0
JOINT, _SLOPPY_JOINT = 9.0, 36.0  # the gap between two parts of a wall: at corners, and where it is just carried on
_OVERDRAWN, OFFSET = 5.0, 13.0  # sideways between two parts that overlap, and that meet end to end
CORNER = 26.0  # between the ends of a wall and of a lid, at the most
_SMALLEST_BOX = 11.0
ON_FRAME = 5.0


class Bar(NamedTuple):
    """Straight runs in line. Walls are held transposed, so that the real part is always the way along."""

    runs: Points  # rows of start and end
    start: complex
    end: complex

    def heights(self, along: Floats) -> Floats:
        """Where it lies across its way, at each of these places along it."""
        points = np.sort_complex(self.runs.ravel())
        return np.asarray(np.interp(along, points.real, points.imag))

    def across(self, along: float) -> float:
        """The same at one place."""
        return float(self.heights(np.array(along)))


class Frame(NamedTuple):
    """A box that was found in the ink. It is `closed` if it has both lids."""

    box: Box
    lines: shapely.Geometry  # its walls, lids and rules
    closed: bool
    rules: list[float]  # the height of each


def _transposed(points: Points | complex) -> Points:
    return np.asarray(1j * np.conj(points))


@lru_cache(KEPT)
def _runs(stroke: Stroke) -> tuple[list[list[complex]], list[list[complex]]]:
    """The stroke's level runs, and its upright ones transposed."""
    corners = simplify(
        stroke.points,
        min(_LEAST_WOBBLE * stroke.pixel + _WOBBLE_SHARE * path_length(stroke.points), _MOST_WOBBLE * stroke.pixel),
    )

    def level(points: Points) -> list[list[complex]]:
        runs = (sorted(run, key=lambda end: end.real) for run in pairwise(points.tolist()))
        shortest = _SHORTEST_RUN * stroke.pixel
        return [[a, b] for a, b in runs if (b - a).real > max(shortest, abs((b - a).imag) / _STEEPEST)]

    return level(corners), level(_transposed(corners))


def _bars(runs: Points, pixel: float, corners: Ints | None = None) -> list[Bar]:
    """`corners` gives the beam, or -1, at each end of each run. A gap between two beams parts two boxes."""
    if not len(runs):
        return []
    starts, ends = runs[:, 0], runs[:, 1]
    gaps = starts.real[None, :] - ends.real[:, None]  # from the end of each to the start of each other
    lengths = (ends - starts).real
    slopes = (ends - starts).imag / lengths
    within = np.minimum(starts.real[None, :], ends.real[:, None]) - starts.real[:, None]
    aside = np.abs(starts.imag[:, None] + slopes[:, None] * within - starts.imag[None, :])
    allowed = np.full(gaps.shape, JOINT)
    if corners is not None:
        before, after = corners[:, 1, None], corners[None, :, 0]
        allowed[(before < 0) | (after < 0) | (before == after)] = _SLOPPY_JOINT
    overlap = np.minimum(CORNER * pixel, np.minimum.outer(lengths, lengths) / 2)
    end_to_end = (gaps > -overlap) & (ends.real[None, :] > ends.real[:, None])
    sideways = np.where(end_to_end & (corners is not None), OFFSET, _OVERDRAWN)
    joined = (within >= 0) & (gaps < allowed * pixel) & (aside < sideways * pixel)
    joined |= joined.T
    bars = []
    for members in components(range(len(runs)), lambda at: np.flatnonzero(joined[at]).tolist()):
        points = runs[members].ravel()
        bars.append(Bar(runs[members], points[points.real.argmin()], points[points.real.argmax()]))
    return [bar for bar in bars if (bar.end - bar.start).real > _SMALLEST_BOX * pixel]


def frames_in(strokes: list[Stroke], pixel: float) -> Iterator[Frame]:
    """A frame is a lid, on top or underneath, with a wall from each of its ends. No wall serves two."""
    level, upright = (
        np.array([run for stroke in strokes for run in _runs(stroke)[way]], complex).reshape(-1, 2) for way in (0, 1)
    )
    if not 0 < len(upright) <= _MOST_RUNS or len(level) > _MOST_RUNS or not (beams := _bars(level, pixel)):
        return
    beam_ends = np.array([[beam.start, beam.end] for beam in beams])
    to_beams = np.abs(_transposed(upright)[..., None, None] - beam_ends).min(axis=3)
    walls = _bars(upright, pixel, np.where(to_beams.min(axis=2) < OFFSET * pixel, to_beams.argmin(axis=2), -1))
    if len(walls) < 2:
        return
    wall_ends = _transposed(np.array([[wall.start, wall.end] for wall in walls]))
    options = []
    for side in (0, 1):
        misses = np.abs(beam_ends[..., None] - wall_ends[:, side])
        for beam, (left, right), miss in zip(beams, misses.argmin(axis=2), misses.min(axis=2).max(axis=1), strict=True):
            shortest = min((bar.end - bar.start).real for bar in (beam, walls[left], walls[right]))
            if left != right and miss < min(CORNER * pixel, _CORNER_SHARE * shortest):
                frame = _frame(walls[left], walls[right], beams, pixel)
                options += [(not frame.closed, miss, left, right, frame)] if frame else []
    used: set[int] = set()
    for *_, left, right, frame in sorted(options, key=lambda option: option[:4]):
        if used.isdisjoint((left, right)):
            used.update((left, right))
            yield frame


def _frame(left: Bar, right: Bar, beams: list[Bar], pixel: float) -> Frame | None:
    top, bottom = max(left.start.real, right.start.real), min(left.end.real, right.end.real)
    width = right.across(top) - left.across(top)
    if min(width, bottom - top) < _SMALLEST_BOX * pixel:
        return None
    slack = min(CORNER * pixel, _CORNER_SHARE * min(width, bottom - top))
    short = min(CORNER * pixel, _RULE_MISS * width + 2 * pixel)  # by how much a rule may fail to reach a wall
    spanning = [
        beam
        for beam in beams
        if beam.start.real < left.across(beam.start.imag) + short
        and beam.end.real > right.across(beam.end.imag) - short
        and left.start.real - slack < beam.across(left.across(beam.start.imag)) < left.end.real + slack
        and right.start.real - slack < beam.across(right.across(beam.end.imag)) < right.end.real + slack
    ]
    if not spanning:
        return None
    middle = left.across(top) + width / 2
    # Past the beam that is nearest an end of the walls, and past the walls too, lies the next box's lid.
    first, last = (min((beam.across(middle) for beam in spanning), key=lambda y: abs(y - end)) for end in (top, bottom))
    highest, lowest = min(first, left.start.real, right.start.real), max(last, left.end.real, right.end.real)
    spanning = [
        beam for beam in spanning if highest - ON_FRAME * pixel < beam.across(middle) < lowest + ON_FRAME * pixel
    ]
    levels = sorted(beam.across(middle) for beam in spanning)
    lidded = bool(levels[0] < top + slack), bool(levels[-1] > bottom - slack)
    top = levels[0] if lidded[0] else min(left.start.real, right.start.real)
    bottom = levels[-1] if lidded[1] else max(left.end.real, right.end.real)
    sides = [wall.across(y) for wall in (left, right) for y in (top, (top + bottom) / 2, bottom)]
    heights = [beam.across(x) for beam in spanning for x in (min(sides), max(sides))]
    box = Box(min(sides), min(top, *heights), max(sides), max(bottom, *heights))
    runs = np.concatenate([_transposed(left.runs), _transposed(right.runs), *(beam.runs for beam in spanning)])
    lines = shapely.clip_by_rect(shapely.MultiLineString(list(as_xy(runs))), *box.grown(slack))
    return Frame(box, lines, all(lidded), levels[lidded[0] : len(levels) - lidded[1]])


@lru_cache(KEPT)
def rules_of(ink: Ink) -> list[float]:
    """The height of each rule across a box, whichever strokes it was drawn with."""
    box, pixel = extent(ink).box, ink[0].pixel
    beams = _bars(np.array([run for stroke in ink for run in _runs(stroke)[0]], complex).reshape(-1, 2), pixel)
    long = [beam for beam in beams if (beam.end - beam.start).real > SHORTEST_RULE * box.width]
    # A sloping lid is told from a rule by there being no ink beyond it.
    points = extent(ink).points
    edge = min(_LID_DEPTH * box.height, OFFSET * pixel)
    beyond = [[(side * (points.imag - beam.heights(points.real)) > edge).any() for side in (1, -1)] for beam in long]
    levels = sorted(beam.across(box.centre.real) for beam, sides in zip(long, beyond, strict=True) if all(sides))
    return [level for at, level in enumerate(levels) if not at or level - levels[at - 1] > _OVERDRAWN * pixel]


def has_double_walls(ink: Ink) -> bool:
    """Whether a box has a second wall close inside each of its own, for most of its height."""
    whole, pixel, doubled = extent(ink), ink[0].pixel, 0
    heights = np.linspace(whole.box.top, whole.box.bottom, 12)[2:-2]
    for y in heights:
        across = shapely.LineString([(whole.box.left - pixel, y), (whole.box.right + pixel, y)])
        crossings = np.sort(shapely.get_coordinates(whole.lines.intersection(across))[:, 0])
        gaps = np.diff(crossings)[[0, -1]] if len(crossings) >= 4 else np.zeros(2)
        doubled += bool(((gaps > _OVERDRAWN * pixel) & (gaps < CORNER * pixel)).all())
    return doubled > len(heights) / 2
