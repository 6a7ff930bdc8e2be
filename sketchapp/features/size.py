"""Features of size and density, in the writer's pixels. Logs are of one more than the value."""

import math

import numpy as np
import shapely

from sketchapp.features.library import feature, ratio
from sketchapp.features.measured import Measured, rectangle_sides, turns_of
from sketchapp.ink.geometry import path_length


@feature("density")
def points_inside(stroke: Measured) -> float:
    """Points strictly inside the box."""
    box, x, y = stroke.box, stroke.points.real, stroke.points.imag
    return int(((x > box.left) & (x < box.right) & (y > box.top) & (y < box.bottom)).sum())


@feature("density")
def length_per_chord(stroke: Measured) -> float:
    """Length over the distance between the ends, taken as at least one pixel."""
    return stroke.length / max(abs(stroke.end - stroke.start), 1)


@feature("density")
def chord_per_length(stroke: Measured) -> float:
    """The same the other way up, which stays small for closed strokes."""
    return ratio(abs(stroke.end - stroke.start), stroke.length)


@feature("density")
def length_per_area(stroke: Measured) -> float:
    """Length over box area."""
    return ratio(stroke.length, box_area(stroke))


@feature("density")
def length_per_perimeter(stroke: Measured) -> float:
    """Length over hull perimeter."""
    return ratio(stroke.length, stroke.hull_perimeter)


@feature("density")
def hull_point_share(stroke: Measured) -> float:
    """Hull points over points."""
    return min((int(shapely.get_num_coordinates(stroke.hull)) - bool(stroke.hull.area)) / len(stroke.points), 1)


@feature("density")
def density(stroke: Measured) -> float:
    """Length over the box's diagonal."""
    return stroke.density


@feature("density")
def entropy(stroke: Measured) -> float:
    """Shannon entropy in bits of the resampled turns, in six bins of 30°, over the box's diagonal."""
    counts = np.bincount(np.minimum(np.abs(turns_of(stroke.even)) // (math.pi / 6), 5).astype(int))
    shares = counts[counts > 0] / max(counts.sum(), 1)
    return ratio(-(shares * np.log2(shares)).sum(), stroke.box.diagonal)


@feature("size")
def length(stroke: Measured) -> float:
    """Length."""
    return stroke.length


@feature("size")
def log_length(stroke: Measured) -> float:
    """Its log."""
    return math.log1p(stroke.length)


@feature("size")
def width(stroke: Measured) -> float:
    """Box width."""
    return stroke.box.width


@feature("size")
def height(stroke: Measured) -> float:
    """Box height."""
    return stroke.box.height


@feature("size")
def longer_side(stroke: Measured) -> float:
    """The box's longer side."""
    return max(stroke.box.width, stroke.box.height)


@feature("size")
def log_longer_side(stroke: Measured) -> float:
    """Its log."""
    return math.log1p(longer_side(stroke))


@feature("size")
def diagonal(stroke: Measured) -> float:
    """The box's diagonal."""
    return stroke.box.diagonal


@feature("size")
def box_area(stroke: Measured) -> float:
    """Box area."""
    return stroke.box.width * stroke.box.height


@feature("size")
def log_box_area(stroke: Measured) -> float:
    """Its log."""
    return math.log1p(box_area(stroke))


@feature("size")
def width_per_height(stroke: Measured) -> float:
    """Width over height, taken as at least one pixel."""
    return stroke.box.width / max(stroke.box.height, 1)


@feature("size")
def aspect(stroke: Measured) -> float:
    """Distance of the diagonal's angle from 45°."""
    return abs(math.pi / 4 - math.atan2(stroke.box.height, stroke.box.width))


@feature("size")
def log_aspect(stroke: Measured) -> float:
    """Its log."""
    return math.log1p(aspect(stroke))


@feature("size")
def arc_radius(stroke: Measured) -> float:
    """Radius of the least-squares circle; 0 for a straight stroke."""
    if stroke.axis[2] <= 1e-9 * stroke.axis[1]:
        return 0
    points = stroke.points - stroke.points.mean()
    x, y, rest = np.linalg.lstsq(
        np.column_stack([2 * points.real, 2 * points.imag, np.ones(len(points))]), np.abs(points) ** 2
    )[0]
    return math.sqrt(max(rest + x * x + y * y, 0))


@feature("size")
def rectangle_fill(stroke: Measured) -> float:
    """Hull area over the area of the smallest rectangle."""
    return ratio(stroke.hull.area, math.prod(stroke.rectangle))


@feature("size")
def rectangle_ratio(stroke: Measured) -> float:
    """That rectangle's short side over its long one."""
    return ratio(stroke.rectangle[1], stroke.rectangle[0])


@feature("size")
def fragment_length(stroke: Measured) -> float:
    """Length of the largest fragment."""
    return path_length(stroke.largest_fragment)


@feature("size")
def fragment_long_side(stroke: Measured) -> float:
    """Long side of that fragment's smallest rectangle."""
    return rectangle_sides(stroke.largest_fragment)[0]


@feature("size")
def compactness(stroke: Measured) -> float:
    """2√(π × hull area) over hull perimeter; 1 for a circle."""
    return ratio(2 * math.sqrt(math.pi * stroke.hull.area), stroke.hull_perimeter)


@feature("size")
def perimeter_per_area(stroke: Measured) -> float:
    """Hull perimeter over hull area."""
    return ratio(stroke.hull_perimeter, stroke.hull.area)


@feature("size")
def thinness(stroke: Measured) -> float:
    """Hull perimeter squared over hull area."""
    return ratio(stroke.hull_perimeter**2, stroke.hull.area)
