"""Says what kind of head the ink at a connector's end is."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import (
    Box,
    Points,
    as_xy,
    distances_to,
    from_xy,
    heading,
    hull_of,
    path_length,
    points_at,
    resample,
)

APPROACH = 35.0  # pixels of a shaft that give its direction at a head
LARGEST_DOT = 18.0  # pixels across
_DOT_WINDING = 2.3  # how many times its size a dot's stroke runs, at the least
_RIM, _ROUND = 2.5, 0.72  # a dot's own outline is within these pixels of it, and fills this share of its box
_SLIGHTEST_HEAD = 2.0  # pixels that a head stands out from its shaft, at the least
_SHORTEST_BARB = 6.0  # pixels: anything shorter is a hook of the pen
_SMALLEST_DIAMOND = 10.0  # pixels
_SWEPT_BACK = 0.3  # of how far a barb stands out
_BARB_BOW = 0.3  # of its length: the most that a lone barb bends
_HEAVY_HEAD = 1.5  # times the shaft's length: an open head with more ink must keep to its barbs, as no star does
_MOST_BULGE = 0.3  # of its size: how far outside them it may go
_ON_BASE = np.array([0.28, 0.72])  # where a triangle's base must have ink, either side of the shaft
_BASE_SLACK, _WIDEST_OPENING = 0.11, 0.22  # of a head's width: how far from ink its base may be, and any of its outline
_PEN_SLACK = 0.6  # pixels that are added to those
_PAST_SHAFT = 0.5  # pixels that ink must reach on each side of the shaft, to be on both
_HOOKED_SHARE, _HOOKED_POINTS = 0.15, 4  # the end of a shaft, which is straightened as it is run on to its tip
# A head's depth, in its widths.
_LONGEST_HEAD = 2.2  # more is a second shaft
_SHORTEST_DIAMOND, _LONG_DIAMOND, _SHORTEST_TRIANGLE = 0.9, 1.4, 0.35
# In a head's depths, from its tip.
_WAIST = (0.25, 0.72)  # where a diamond is widest
_SPLAYED = 0.15  # ink that is widest this near the tip is no head
_STOPS_SHORT = 0.6  # where the shaft stops, at the least, if the head is hollow
_FILLED_INK = 2.6  # the length of a filled head's ink, in its depth and width together
_ROUND_DIAMOND = 1.8  # the length of a hollow diamond's, in its diagonals


def end_heading(path: Points, reach: float) -> complex:
    """Which way the path is going over its last stretch."""
    return heading(path[-1] - points_at(path, np.array([max(1 - reach / (path_length(path) + 1e-9), 0)]))[0])


def dots_among(paths: Sequence[Points], pixel: float) -> list[int]:
    """The places of the strokes that are a blob or a jab of the pen."""
    sizes = [Box.around(path).diagonal for path in paths]
    return [
        at
        for at, (path, size) in enumerate(zip(paths, sizes, strict=True))
        if 2 * pixel < size < LARGEST_DOT * pixel and path_length(path) > _DOT_WINDING * size
    ]


def is_filling(blob: Box, others: Sequence[Points], pixel: float) -> bool:
    """Whether a blob fills the head that the other strokes outline, rather than being a dot beside it or on its tip."""
    close = (path for path in others if blob.grown(_RIM * pixel).encloses(Box.around(path)))
    has_round_rim = any(hull_of(path).area > _ROUND * np.ptp(path.real) * np.ptp(path.imag) for path in close)
    return not has_round_rim and bool(shapely.contains_xy(hull_of(*others), blob.centre.real, blob.centre.imag))


def head_at(ink: Points, length: float, shaft: Points, pixel: float) -> tuple[str | None, Points]:
    """The kind of head that this ink, of this length, makes at the shaft's end; and the shaft run on to its tip."""
    onward = end_heading(shaft, APPROACH * pixel)
    local = (ink - shaft[-1]) / onward
    if len(ink) < 3 or np.abs(local.imag).max() < _SLIGHTEST_HEAD * pixel:
        return None, shaft
    if min(local.imag.max(), -local.imag.min()) < _PAST_SHAFT * pixel:
        return _barb(local, pixel), shaft
    front = local.real.max()
    if front > 0:
        unhooked = shaft[: len(shaft) - min(round(_HOOKED_SHARE * len(shaft)), _HOOKED_POINTS)]
        shaft = np.append(unhooked, unhooked[-1] + (front + ((shaft[-1] - unhooked[-1]) / onward).real) * onward)
    return _two_sided(local, length, pixel), shaft


def is_fair_likeness(head: str, ink: Sequence[Points], shaft: Points, pixel: float) -> bool:
    """Whether this kind of head, which is the nearest, would be known for the ink at the shaft's end."""
    local = (np.concatenate(ink) - shaft[-1]) / end_heading(shaft, APPROACH * pixel)
    if "barb" in head:
        end = local[np.abs(local).argmax()]
        return bool(distances_to(np.array([0, end]), local).max() < _BARB_BOW * abs(end) + pixel)
    if head != "open":
        return True
    barbs, depth = local[[local.imag.argmin(), local.imag.argmax()]], np.ptp(local.real)
    size = max(depth, np.ptp(local.imag))
    if depth > _SHORTEST_TRIANGLE * size and barbs.real.min() > local.real.max() - _SPLAYED * depth:
        return False  # it opens forwards, as legs do
    if depth > abs(shaft[-1] - shaft[0]):
        return False  # it curls right round the shaft
    bulge = shapely.distance(hull_of(np.append(barbs, 0)), shapely.points(as_xy(local))).max()
    return bool(sum(map(path_length, ink)) < _HEAVY_HEAD * path_length(shaft) or bulge < _MOST_BULGE * size)


def _barb(local: Points, pixel: float) -> str | None:
    """Ink on one side of the shaft is a barb if it sweeps back from the tip. The tip is at 0, heading for 1."""
    outermost = local[np.abs(local.imag).argmax()]
    sweeps_back = outermost.real <= local.real.max() - _SWEPT_BACK * abs(outermost.imag)
    if abs(outermost) < _SHORTEST_BARB * pixel or not sweeps_back:
        return None
    return "right barb" if outermost.imag > 0 else "left barb"


def _two_sided(local: Points, length: float, pixel: float) -> str | None:
    """The head that ink on both sides of the shaft makes, if it is one. The shaft stops at 0, heading for 1.

    A quick hand loops its pen round the tip, so a hollow head counts only if the shaft stops short, at its back.
    """
    front, depth, width = local.real.max(), np.ptp(local.real) + 1e-9, np.ptp(local.imag)
    if depth > _LONGEST_HEAD * width + _SHORTEST_BARB * pixel:
        return None
    left, right = local[local.imag.argmin()], local[local.imag.argmax()]
    widest_at = (front - np.array([left.real, right.real])) / depth
    is_deep = depth > max(_SHORTEST_DIAMOND * width, _SMALLEST_DIAMOND * pixel)
    has_waist = is_deep and _WAIST[0] < widest_at.min() and widest_at.max() < _WAIST[1]
    stops_short = front > _STOPS_SHORT * depth
    base, base_slack = left + (right - left) * _ON_BASE, _BASE_SLACK * width + _PEN_SLACK * pixel
    has_base = np.abs(local[:, None] - base).min(axis=0).max() < base_slack
    if length > _FILLED_INK * (depth + width) and (has_base or _is_closed(local, pixel)):
        return "filled diamond" if has_waist and (stops_short or depth > _LONG_DIAMOND * width) else "filled triangle"
    if has_waist and stops_short and length > _ROUND_DIAMOND * abs(complex(depth, width)):
        return "diamond"
    return "triangle" if has_base and stops_short and depth > _SHORTEST_TRIANGLE * width else "open"


def _is_closed(local: Points, pixel: float) -> bool:
    """Whether a head's ink goes right round it. One that was only gone over is still open at the back."""
    outline = resample(from_xy(shapely.get_coordinates(hull_of(local))), pixel, most=100)
    gap = np.abs(outline[:, None] - local).min(axis=1).max()
    return bool(gap < _WIDEST_OPENING * np.ptp(local.imag) + _PEN_SLACK * pixel)
