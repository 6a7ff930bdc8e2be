"""Measures of ink. A grammar runs again at every stroke, so each is kept for the strokes that it was taken of."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy, hull_of, path_length, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Item

Ink = tuple[Stroke, ...]
KEPT = 2048  # answers of each kind
STEP = 2.0  # pixels between samples
_STRAIGHT = 0.85  # of a straight path's length lies between its ends
_FILLING = 1.45  # times a patch's perimeter: the least ink that fills it
_LARGEST_HOLE = 0.3  # of a filled patch's radius
_MOST_SAMPLES = 600  # of a stroke
PROBES = 40  # points that stand for many
_HOLE_RING, _HOLE_PROBES = 0.45, 6  # where a hole is looked for: a share of the radius, and a count


class HasStrokes(Protocol):
    """A drawing or a diagram."""

    @property
    def strokes(self) -> Mapping[int, Stroke]: ...


class Extent(NamedTuple):
    """Where some strokes lie, in the forms that are quick to measure against."""

    points: Points  # evenly spaced along each stroke
    lines: shapely.Geometry
    hull: shapely.Geometry
    box: Box


def ink_of(page: HasStrokes, strokes: Item | Iterable[int]) -> Ink:
    return tuple(page.strokes[stroke] for stroke in (strokes.strokes if isinstance(strokes, Item) else strokes))


@lru_cache(KEPT)
def samples(stroke: Stroke) -> Points:
    """Points along the stroke, about STEP pixels apart."""
    return resample(stroke.points, STEP * stroke.pixel, most=_MOST_SAMPLES)


@lru_cache(KEPT)
def extent(ink: Ink) -> Extent:
    points = np.concatenate([samples(stroke) for stroke in ink])
    lines = shapely.MultiLineString([as_line(stroke.points) for stroke in ink])
    return Extent(points, lines, hull_of(points), Box.around(points))


def extent_of(page: HasStrokes, strokes: Item | Iterable[int]) -> Extent:
    return extent(ink_of(page, strokes))


def gap_to(ink: Extent, place: complex) -> float:
    """From the place to the nearest sample of the ink."""
    return float(np.abs(ink.points - place).min())


def lies_in(ink: Extent, place: complex) -> bool:
    """Whether the place is within the ink's convex hull."""
    return ink.box.holds(place) and bool(shapely.contains_xy(ink.hull, place.real, place.imag))


def share_near(points: Points, ground: shapely.Geometry, reach: float) -> float:
    """The share of the points that are within reach of the ground, judged from a few dozen."""
    return float(shapely.dwithin(ground, shapely.points(as_xy(points[:: 1 + len(points) // PROBES])), reach).mean())


def is_straight(path: Points) -> bool:
    return bool(abs(path[-1] - path[0]) > _STRAIGHT * path_length(path))


def is_filled(ink: Ink) -> bool:
    """Whether a roundish patch has been scribbled in, as a start dot or a solid head is."""
    whole = extent(ink)
    return is_scribbled(whole.points, whole.hull, sum(path_length(stroke.points) for stroke in ink))


def is_scribbled(points: Points, area: shapely.Geometry, length: float) -> bool:
    """Whether ink of this length leaves no hole in a convex area. Going over an outline again leaves one."""
    if not area.area:
        return False
    radius = 2 * area.area / area.length  # about that of the largest circle that fits
    middle = complex(area.centroid.x, area.centroid.y)
    probes = middle + radius * np.append(0, _HOLE_RING * np.exp(2j * np.pi * np.arange(_HOLE_PROBES) / _HOLE_PROBES))
    hole = np.abs(probes[:, None] - points).min(axis=1).mean()
    return bool(length > _FILLING * area.length and hole < _LARGEST_HOLE * radius)
