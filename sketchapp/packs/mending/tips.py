"""A connector's shaft, and what is drawn at each of its tips."""

from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.arrowheads import end_heading
from sketchapp.beautify.tracing import HEAD_REACH, trace
from sketchapp.ink.geometry import Points, from_xy, heading, hull_of, path_length, resample
from sketchapp.packs.mending.measures import KEPT, STEP, Ink, extent, is_scribbled

OPEN, TRIANGLE, DIAMOND, FILLED_TRIANGLE, FILLED_DIAMOND = (
    "open", "triangle", "diamond", "filled triangle", "filled diamond",
)  # fmt: skip
_SHELL = 3.0  # pixels: the thickness of the rings round a tip in which the ink's spread is measured
_SHAFT_SPREAD = 5.5  # pixels: ink in one ring that spreads no further is only the shaft
_OFF_AXIS = 2.5  # pixels
_SMALLEST_HEAD = 20.0  # square pixels: a smaller one cannot be told from an open one
_OPEN_SIDE = 0.42  # of a head's radius: a side of its hull further than this from ink was not drawn
_WOBBLE, _RAGGED = 1.75, 2.5  # pixels that even the smallest head's hull may be from its ink: hollow, and filled
_TRIANGULAR = 0.76  # of a head's area is in its largest triangle; for a true diamond it is a half
_WIDEST_AT = 0.28  # of its length: how far from its back a diamond is widest, at the least
_RIM_POINTS = 24
_TRIOS = np.array(list(combinations(range(_RIM_POINTS), 3)))
_LONGEST_HEAD = 0.9  # of its connector's reach
_HEADING_RUN = 25  # pixels of shaft that give a tip its heading


class Tip(NamedTuple):
    """One end of a connector."""

    place: complex
    heading: complex  # outwards
    head: str | None
    size: float  # of the head


class Path(NamedTuple):
    """A connector's ink, made out. The tips are in the order of the shaft's ends."""

    shaft: Points
    tips: tuple[Tip, Tip]
    dashed: bool

    @property
    def length(self) -> float:
        return path_length(self.shaft)


@lru_cache(KEPT)
def path_of(ink: Ink) -> Path:
    """The ink may be in any order and direction."""
    found = trace([stroke.points for stroke in ink], ink[0].pixel, headed=True)
    first, last = (
        _tip(ink, shaft, traced)
        for shaft, traced in ((found.shaft[::-1], found.heads[0]), (found.shaft, found.heads[1]))
    )
    shaft = found.shaft
    for tip in (first, last):  # a closed head's own ink is no part of the shaft
        shaft = shaft[::-1]
        if tip.head not in (None, OPEN) and (clear := np.flatnonzero(np.abs(shaft - tip.place) > tip.size)).size:
            shaft = np.append(shaft[: clear[-1] + 1], tip.place)
    return Path(shaft, (first, last), found.dashed)


def _head_reach(offsets: Points, most: float, pixel: float) -> float:
    """How far from the tip the ink is wider than a single line."""
    shells = (np.abs(offsets) / (_SHELL * pixel)).astype(int)
    reach, narrow = 0.0, 0
    for shell in range(1, int(most / (_SHELL * pixel))):
        ring = offsets[shells == shell]
        if len(ring) and np.abs(ring - ring[0]).max() > _SHAFT_SPREAD * pixel:
            reach, narrow = (shell + 1) * _SHELL * pixel, 0
        elif (narrow := narrow + 1) > (1 if reach else 4):
            break
    return reach


def _tip(ink: Ink, shaft: Points, traced: str | None) -> Tip:
    """At the end of this shaft. `traced` is the head that tracing found, which tells barbs and dots better."""
    pixel, points, end = ink[0].pixel, extent(ink).points, complex(shaft[-1])
    reach = _head_reach(points - end, min(HEAD_REACH * pixel, _LONGEST_HEAD * float(np.abs(shaft - end).max())), pixel)
    plain = Tip(end, end_heading(shaft, _HEADING_RUN * pixel), OPEN if traced and traced != "dot" else None, reach)
    beyond = shaft[np.abs(shaft - end) > reach]
    if not reach or not len(beyond):
        return plain
    # Tracing may have run on along one side of a hollow head, so the axis is taken through the head's middle.
    near = points[np.abs(points - end) <= reach]
    middle = hull_of(near).centroid
    neck = complex(beyond[-1])
    onward = heading(complex(middle.x, middle.y) - neck)
    local = (near - neck) / onward
    if min(local.imag.max(), -local.imag.min()) < _OFF_AXIS * pixel:
        return plain
    body = local[local.real >= local.real[np.abs(local.imag) > _OFF_AXIS * pixel].min()]
    if (kind := _head_kind(body, pixel)) == OPEN:
        return plain
    return Tip(neck + onward * local.real.max(), onward, kind, reach)


def _head_kind(body: Points, pixel: float) -> str:
    hull = hull_of(body)
    if hull.area < _SMALLEST_HEAD * pixel**2:
        return OPEN
    rim = resample(from_xy(shapely.get_coordinates(hull)), 1, least=_RIM_POINTS + 1, most=_RIM_POINTS + 1)[:-1]
    gaps = np.abs(rim[:, None] - body).min(axis=1)
    filled = is_scribbled(body, hull, STEP * pixel * len(body))
    radius = 2 * hull.area / hull.length
    if np.sort(gaps)[-2] > max(_OPEN_SIDE * radius, (_RAGGED if filled else _WOBBLE) * pixel):
        return OPEN
    first, second, third = rim[_TRIOS].T
    triangle = np.abs(((second - first) * (third - first).conj()).imag).max() / 2
    if triangle < _TRIANGULAR * hull.area and _narrows_behind(body):
        return FILLED_DIAMOND if filled else DIAMOND
    return FILLED_TRIANGLE if filled else TRIANGLE


def _narrows_behind(body: Points) -> bool:
    """A rounded triangle is no triangle either, but it is still widest at its back."""
    corners = body[[body.imag.argmin(), body.imag.argmax()]]
    return bool(corners.real.mean() - body.real.min() > _WIDEST_AT * np.ptp(body.real))
