"""Finds a head that was scribbled full, and tells a diamond from a triangle or a disc by its outline."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, Points, from_xy, hull_of, path_length, resample

_LARGEST, _SMALLEST = 70.0, 18.0  # pixels across; the outline of a smaller blob is chance
_WIDEST_HATCH = 3.0  # pixels between the passes of the pen in a head that looks solid
_THINNEST = 0.16  # a head's area, as a share of its diagonal squared
_RING_POINTS = 16
# The share of a diamond that its largest inner triangle fills is a half, and of a triangle all. The share of a disc
# that its largest inner quadrilateral fills is under two thirds, and of a diamond all.
_MOST_TRIANGLE, _LEAST_QUADRILATERAL = 0.68, 0.77


class SolidDiamond(NamedTuple):
    """A filled diamond among a connector's strokes, and the hull round it."""

    strokes: list[int]  # places among the connector's
    outline: Points


def _largest_share(ring: Points, corners: int) -> float:
    """Of a convex ring's area, the most that a polygon on this many of its points covers."""

    def areas(polygons: Points) -> np.ndarray:
        return np.abs((polygons * np.roll(polygons, 1, axis=-1).conj()).imag.sum(axis=-1))

    return float(areas(ring[np.array(list(combinations(range(len(ring)), corners)))]).max() / areas(ring))


def solid_diamond(paths: Sequence[Points], pixel: float) -> SolidDiamond | None:
    """The strokes of a connector that make a filled diamond, if some do and others are left for its shaft."""
    boxes = list(map(Box.around, paths))
    longest = max(range(len(paths)), key=lambda at: abs(paths[at][-1] - paths[at][0]))
    small = [at for at, box in enumerate(boxes) if box.diagonal < _LARGEST * pixel and at != longest]
    for group in components(small, lambda at: [other for other in small if boxes[at].meets(boxes[other])]):
        ink, size = [paths[at] for at in group], Box.union(boxes[at] for at in group).diagonal
        hull = hull_of(*ink)
        is_head_sized = _SMALLEST * pixel < size < _LARGEST * pixel and hull.area > _THINNEST * size**2
        if is_head_sized and (sum(map(path_length, ink)) - hull.length) * _WIDEST_HATCH * pixel > hull.area:
            outline = from_xy(shapely.get_coordinates(hull))
            ring = resample(outline, 1, _RING_POINTS + 1, _RING_POINTS + 1)[:-1]
            if _largest_share(ring, 3) < _MOST_TRIANGLE and _largest_share(ring, 4) > _LEAST_QUADRILATERAL:
                return SolidDiamond(group, outline)
    return None
