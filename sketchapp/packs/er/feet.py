"""Crow's-foot notation: the toes, bars and rings at the ends of a line, as drawn and as shown."""

from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.tracing import trace
from sketchapp.ink.geometry import Points, as_line, as_xy, heading, path_length, points_at, unit
from sketchapp.packs.mending.measures import Ink, extent, samples
from sketchapp.packs.mending.outlines import is_outline
from sketchapp.render import curves

FEET = ("one-to-one", "one-to-many", "many-to-many")  # by the number of ends that have toes
_ROUNDNESS = 0.066  # of its perimeter squared: the least area of a ring; a circle has 0.08 and a triangle 0.048
_ACROSS = 0.35  # the cosine of the angle between a bar and its line, at the most
_SLANT = 0.12  # the product of the sine and cosine of a toe's angle, at the least
_MOSTLY_ACROSS = 0.6  # of a bar's ink runs across the line
_BAR_PITCH = 6  # pixels
# In pixels.
_REACH = 65.0  # from the entity to the furthest mark
_OFF_LINE = 3.5
_TOE_MISS = 9.0  # from the end of a toe to the end of its line
_SMALLEST_RING, _LARGEST_RING = 5.0, 43.0
_TOE, _SPREAD, _RING = 16.0, 9.0, 5.0  # as shown: a toe's length, half a bar's, and a ring's radius


class Foot(NamedTuple):
    """The marks at one end of a line."""

    many: bool = False
    optional: bool = False  # it has a ring
    bars: int = 0

    @property
    def is_marked(self) -> bool:
        return self.many or self.optional or self.bars > 0


def shaft_of(ink: Ink) -> Points:
    """The line without its marks, which tracing would take for heads or for more line."""
    size = max(stroke.box.diagonal for stroke in ink)
    long = [stroke.points for stroke in ink if stroke.box.diagonal >= min(size, _REACH * stroke.pixel)]
    return trace(long, ink[0].pixel, headed=True).shaft


def feet_of(ink: Ink, start: complex) -> tuple[Foot, Foot]:
    """At the end nearer `start`, and at the other."""
    shaft = shaft_of(ink)
    if abs(shaft[0] - start) > abs(shaft[-1] - start):
        shaft = shaft[::-1]
    return _foot(ink, shaft), _foot(ink, shaft[::-1])


def _foot(ink: Ink, shaft: Points) -> Foot:
    """At the shaft's start."""
    pixel, length = ink[0].pixel, path_length(shaft) + 1e-9
    reach = min(_REACH * pixel, length / 2)
    inward = heading(complex(points_at(shaft, np.array([min(reach / 2 / length, 1)]))[0] - shaft[0]))
    line, toes, optional, bars = as_line(shaft), set[float](), False, list[float]()
    for stroke in ink:
        points = samples(stroke)
        if np.abs(points - shaft[0]).min() > reach:
            continue
        if stroke.box.diagonal < _LARGEST_RING * pixel and is_outline((stroke,), _SMALLEST_RING):
            hull = extent((stroke,)).hull
            if hull.area > _ROUNDNESS * hull.length**2:
                optional |= bool(abs(stroke.box.centre - shaft[0]) < reach)
                continue
        local, ways = (points[1:] - shaft[0]) / inward, unit(np.diff(points)) / inward
        is_off = shapely.distance(line, shapely.points(as_xy(points[1:]))) > _OFF_LINE * pixel
        is_off &= np.abs(local) < reach
        across = is_off & (np.abs(ways.real) < _ACROSS)
        if (
            across.sum() >= 2
            and across.sum() > _MOSTLY_ACROSS * is_off.sum()
            and np.ptp(np.sign(local.imag[across])) == 2
        ):
            bars.append(float(local.real[across].mean()))
            continue
        for side in (1.0, -1.0):
            # A toe spreads towards the entity, where an arrow's barb spreads away from it.
            on_side = is_off & ~across & (local.imag * side > 0)
            if on_side.sum() >= 2 and (ways.real * ways.imag * side)[on_side].mean() < -_SLANT:
                widest = local[on_side][np.abs(local[on_side].imag).argmax()]
                if widest.real < _TOE_MISS * pixel:  # or it is the back of a diamond
                    toes.add(side)
    return Foot(len(toes) == 2, optional, min(len(bars), 2))


def foot_curves(foot: Foot, tip: complex, inward: complex, pixel: float) -> list[Points]:
    """The marks at one end of a clean line, from the entity inwards."""
    way = inward * pixel
    marks = [curves.polyline(tip + way * np.array([1j * _SPREAD, _TOE, -1j * _SPREAD]))] if foot.many else []
    along = _TOE + 4 if foot.many else _TOE / 2 + 2
    for _ in range(foot.bars):
        marks.append(curves.polyline(tip + way * np.array([along + 1j * _SPREAD, along - 1j * _SPREAD])))
        along += _BAR_PITCH
    return marks + ([curves.disc(tip + way * (along + _RING), _RING * pixel)] if foot.optional else [])
