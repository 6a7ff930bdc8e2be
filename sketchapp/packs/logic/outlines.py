"""The geometry of a block's ink: closed outlines, tapers and clock wedges."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy, from_xy, path_length, resample
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.logic.ends import body_of, lines_of
from sketchapp.packs.logic.symbols import BOX, MULTIPLEXER

_SHORTEST_SIDE = 15.0  # pixels
CLOSED, _ON_OUTLINE = 0.93, 0.9  # the share of an outline that is inked; and of the ink that is on the outline
_FILLS, _UPRIGHT = 0.86, 0.72  # the share that a box fills of its tightest rectangle, and of its level one
_TAPERS = (0.25, 0.85)  # a multiplexer's short side, over its long one
_WEDGE_BOW = 0.1  # of a wedge's size: how far its sides may bow, as a letter's do further
_WEDGE_SIZES = (0.07, 1.05)  # of the side that it stands on
_ONCE_ROUND = (1.45, 2.7)  # an outline's length, over its width and height together
_STRAY = 1.5  # times the usual slack: how far from the rim an outline's ink may be
_STRAIGHT_SIDES, _CORNERS_KEEP = 0.07, 0.88  # how far a trapezium's sides bow; the share of it within its corners
_WEDGE_DEPTHS = (0.3, 2.5)  # of its base
_WEDGE_FOOT, _WEDGE_SKEW = 0.45, 0.2  # of its depth, a foot off the wall; of its base, the tip in from either end
_SLACK, _SLACK_SHARE = 2, 0.07  # in pixels, and of an outline's shorter side
_RIM_PROBES = 60
_STROKE_PROBES = 20
_CUTS = (0.12, 0.5, 0.88)  # the places along a body at which it is measured across
_CORNER_TOLERANCE = 0.03  # of a body's perimeter
_TOUCHING = 8  # pixels


def outline_slack(ink: tuple[Stroke, ...]) -> float:
    """How far this ink may stray from an outline and still lie on it."""
    box = box_around(ink)
    return _SLACK * ink[0].pixel + _SLACK_SHARE * min(box.width, box.height)


@lru_cache(maxsize=4096)
def inked_share(ink: tuple[Stroke, ...]) -> float:
    """How much of the rim of the ink's hull is inked."""
    rim = from_xy(shapely.get_coordinates(body_of(ink)))
    probes = shapely.points(as_xy(resample(rim, 1, least=_RIM_PROBES, most=_RIM_PROBES)))
    return float(shapely.dwithin(lines_of(ink), probes, outline_slack(ink)).mean())


@lru_cache(maxsize=8192)
def outline_kind(ink: tuple[Stroke, ...]) -> str | None:
    """BOX or MULTIPLEXER if these strokes make that closed outline, and nothing else."""
    box = box_around(ink)
    rim = box.width + box.height
    if min(box.width, box.height) < _SHORTEST_SIDE * ink[0].pixel:
        return None
    laps = sum(path_length(stroke.points) for stroke in ink) / rim
    if not _ONCE_ROUND[0] < laps < _ONCE_ROUND[1] or inked_share(ink) < CLOSED:
        return None
    body, slack = body_of(ink), outline_slack(ink)
    is_upright = body.area > _UPRIGHT * box.width * box.height
    for stroke in ink:
        probes = shapely.points(as_xy(resample(stroke.points, 1, least=_STROKE_PROBES, most=_STROKE_PROBES)))
        if shapely.dwithin(body.exterior, probes, _STRAY * slack).mean() < _ON_OUTLINE:
            return None
    if body.area > _FILLS * shapely.oriented_envelope(body).area and is_upright and not taper_of(body):
        return BOX
    return MULTIPLEXER if taper_of(body) else None


def taper_of(body: shapely.Geometry) -> complex:
    """The way that a trapezium narrows, or 0 if this is none."""
    box = Box(*body.bounds)
    for way in (1 + 0j, 1j):
        cuts = (box.places([share * way, share * way + 1 + 1j - way]) for share in _CUTS)
        first, middle, last = (body.intersection(shapely.LineString(as_xy(cut))).length for cut in cuts)
        wide, narrow = max(first, last), min(first, last)
        is_straight = abs(middle - (first + last) / 2) < _STRAIGHT_SIDES * wide
        if is_straight and _TAPERS[0] * wide < narrow < _TAPERS[1] * wide and _has_sharp_corners(body):
            return way if first > last else -way
    return 0j


def _has_sharp_corners(body: shapely.Geometry) -> bool:
    corners = shapely.simplify(body, _CORNER_TOLERANCE * body.length, preserve_topology=False)
    return bool(len(shapely.get_coordinates(corners)) in (5, 6) and corners.area > _CORNERS_KEEP * body.area)


def wedge_in(ink: tuple[Stroke, ...], outline: tuple[Stroke, ...]) -> Points | None:
    """The foot, tip and other foot of the clock's wedge, if these strokes are one on the inside of this outline."""
    box, own, pixel = box_around(outline), box_around(ink), ink[0].pixel
    slack = 3 * pixel + 0.06 * min(box.width, box.height)
    if not box.grown(slack).encloses(own):
        return None
    points = np.concatenate([resample(stroke.points, pixel) for stroke in ink])
    for inward in (1 + 0j, -1 + 0j, 1j, -1j):
        across = body_of(outline).intersection(as_line(own.centre + inward * box.diagonal * np.array([-1, 1])))
        wall = (from_xy(shapely.get_coordinates(across)) / inward).real.min(initial=np.inf)
        local = points / inward - (wall if np.isfinite(wall) else 0)
        low, high, tip = (local[at] for at in (local.imag.argmin(), local.imag.argmax(), local.real.argmax()))
        base, side = (high - low).imag, box.height if inward.real else box.width
        stands = max(abs(low.real), abs(high.real)) < min(slack, _WEDGE_FOOT * tip.real + pixel)
        is_sized = _WEDGE_SIZES[0] * side < base < _WEDGE_SIZES[1] * side
        is_deep = _WEDGE_DEPTHS[0] * base < tip.real < _WEDGE_DEPTHS[1] * base
        is_even = low.imag + _WEDGE_SKEW * base < tip.imag < high.imag - _WEDGE_SKEW * base
        if stands and is_sized and is_deep and is_even:
            corners = (np.array([low, tip, high]) + wall) * inward
            gaps = shapely.distance(shapely.LinearRing(as_xy(corners)), shapely.points(as_xy(points)))
            if gaps.max() < _WEDGE_BOW * max(base, tip.real) + pixel:
                return corners
    return None


def runs_of(strokes: list[Stroke], longest: int) -> Iterator[tuple[Stroke, ...]]:
    """Strokes that were drawn one after another and touch, the shortest runs first."""
    touches = [one.box.grown(_TOUCHING * one.pixel).meets(other.box) for one, other in pairwise(strokes)]
    for count in range(1, longest + 1):
        for start in range(len(strokes) - count + 1):
            if sum(touches[start : start + count - 1]) >= count - 1 - (count > 2):  # one lift may be a jump
                yield tuple(strokes[start : start + count])
