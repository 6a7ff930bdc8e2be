"""Plane geometry. A point is the complex number x + yj, with y down, and a path is an array of them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import shapely
from numpy.typing import NDArray

# NumPy's stubs lose the element type in mixed arithmetic, so these names are for readers more than for the checker.
Points = NDArray[Any]  # complex
Floats = NDArray[Any]
Ints = NDArray[Any]


class Box(NamedTuple):
    """An upright rectangle."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, points: Points) -> "Box":
        x, y = points.real, points.imag
        return cls(float(x.min()), float(y.min()), float(x.max()), float(y.max()))

    @classmethod
    def union(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @classmethod
    def at(cls, centre: complex, width: float, height: float) -> "Box":
        """Centred here."""
        return cls(centre.real - width / 2, centre.imag - height / 2, centre.real + width / 2, centre.imag + height / 2)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def corner(self) -> complex:
        return complex(self.left, self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    @property
    def diagonal(self) -> float:
        return abs(complex(self.width, self.height))

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def meets(self, other: "Box") -> bool:
        """Boxes that only touch meet too."""
        return (
            self.left <= other.right
            and other.left <= self.right
            and self.top <= other.bottom
            and other.top <= self.bottom
        )

    def moved(self, shift: complex, scale: float = 1) -> "Box":
        """Scaled about the origin, and then shifted."""
        x, y = shift.real, shift.imag
        return Box(self.left * scale + x, self.top * scale + y, self.right * scale + x, self.bottom * scale + y)

    def places(self, shares: Sequence[complex] | Points) -> Points:
        """Points of the box, from 0 at its top left to 1+1j at its bottom right."""
        at = np.asarray(shares, complex)
        return self.corner + at.real * self.width + 1j * at.imag * self.height

    def shares(self, points: Points) -> Points:
        """The reverse of `places`."""
        return (points.real - self.left) / (self.width or 1) + 1j * (points.imag - self.top) / (self.height or 1)

    def encloses(self, other: "Box") -> bool:
        return self.holds(other.corner) and self.holds(complex(other.right, other.bottom))

    def holds(self, point: complex) -> bool:
        """Its edge counts as inside."""
        return self.left <= point.real <= self.right and self.top <= point.imag <= self.bottom


def distances_along(path: Points) -> Floats:
    """The length of the path up to each of its points."""
    along = np.zeros(len(path))
    np.cumsum(np.abs(path[1:] - path[:-1]), out=along[1:])
    return along


def path_length(path: Points) -> float:
    return float(np.abs(path[1:] - path[:-1]).sum())


def points_at(path: Points, shares: Floats) -> Points:
    """The points that lie these shares of the way along the path."""
    along = distances_along(path)
    return np.interp(shares * along[-1], along, path)


def resample(path: Points, step: float, least: int = 2, most: int = 4000) -> Points:
    """Evenly spaced points about `step` apart, with both ends kept."""
    along = distances_along(path)
    count = min(max(least, round(along[-1] / step) + 1), most)
    return np.interp(np.arange(count) * (along[-1] / (count - 1)), along, path)


def unit(vectors: Points) -> Points:
    """Vectors of length one; a zero vector stays zero."""
    return vectors / (np.abs(vectors) + 1e-9)


def heading(vector: complex) -> complex:
    """Its direction, of length 1. No vector at all points right."""
    return complex(vector) / abs(vector) if vector else 1 + 0j


def nearest_axis(vector: complex) -> complex:
    """Right, left, down or up."""
    return (
        complex(np.sign(vector.real) or 1) if abs(vector.real) >= abs(vector.imag) else 1j * float(np.sign(vector.imag))
    )


def as_xy(points: Points) -> Floats:
    return np.stack([points.real, points.imag], axis=-1)


def from_xy(xy: Floats) -> Points:
    return xy[..., 0] + 1j * xy[..., 1]


def as_line(path: Points) -> shapely.LineString:
    return shapely.LineString(as_xy(path if len(path) > 1 else np.repeat(path, 2)))


def hull_of(*paths: Points) -> shapely.Geometry:
    return shapely.MultiPoint(as_xy(np.concatenate(paths))).convex_hull


def simplify(path: Points, tolerance: float) -> Points:
    """The fewest of the path's points that stay within `tolerance` of it."""
    return from_xy(shapely.get_coordinates(shapely.simplify(as_line(path), tolerance, preserve_topology=False)))


def nearest_on(path: Points, points: Points) -> Points:
    """For each of `points`, the nearest place on the path."""
    if len(path) == 1:
        return np.full(len(points), path[0])
    starts, spans = path[:-1], path[1:] - path[:-1]
    shares = ((points[:, None] - starts) * spans.conj()).real / (np.abs(spans) ** 2 + 1e-18)
    places = starts + shares.clip(0, 1) * spans
    return places[np.arange(len(points)), np.abs(places - points[:, None]).argmin(axis=1)]


def distances_to(path: Points, points: Points) -> Floats:
    """From each of the points to the path."""
    return np.abs(nearest_on(path, points) - points)


def smooth(path: Points, passes: int = 1) -> Points:
    """A binomial blur along the path that leaves its ends in place."""
    path = path.copy()
    for _ in range(passes):
        path[1:-1] = (path[:-2] + 2 * path[1:-1] + path[2:]) / 4
    return path
