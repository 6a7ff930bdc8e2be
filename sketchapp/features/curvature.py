"""Features of curvature, direction and self-crossing. A turn is the angle between successive segments, in radians."""

import math

import numpy as np

from sketchapp.features.library import feature, ratio
from sketchapp.features.measured import Measured, principal_axis, turns_of
from sketchapp.ink.geometry import heading, smooth


@feature("curvature")
def bezier_cusps(stroke: Measured) -> float:
    """Places where the smoothed stroke still turns by over 60° within two steps."""
    turns = turns_of(smooth(stroke.even, 2))
    sharp = np.abs(turns[1:] + turns[:-1]) > math.pi / 3
    return int((np.diff(sharp.astype(int), prepend=0) > 0).sum())


@feature("curvature")
def polyline_cusps(stroke: Measured) -> float:
    """Turns of over 60°."""
    return int((np.abs(stroke.turns) > math.pi / 3).sum())


@feature("curvature")
def total_turn(stroke: Measured) -> float:
    """Sum of turns; clockwise on screen is positive."""
    return stroke.total_turn


@feature("curvature")
def absolute_turn(stroke: Measured) -> float:
    """Sum of absolute turns."""
    return float(np.abs(stroke.turns).sum())


@feature("curvature")
def squared_turn(stroke: Measured) -> float:
    """Sum of squared turns."""
    return float((stroke.turns**2).sum())


@feature("curvature")
def mean_turn(stroke: Measured) -> float:
    """Mean absolute turn."""
    return ratio(absolute_turn(stroke), len(stroke.turns))


@feature("curvature")
def largest_turn(stroke: Measured) -> float:
    """Largest absolute turn."""
    return float(np.abs(stroke.turns).max(initial=0))


@feature("curvature")
def gentle_turn(stroke: Measured) -> float:
    """Sum of absolute turns under 19°."""
    turns = np.abs(stroke.turns)
    return float(turns[turns < math.radians(19)].sum())


@feature("curvature")
def fragment_turn(stroke: Measured) -> float:
    """Sum of absolute turns in the largest fragment."""
    return float(np.abs(turns_of(stroke.largest_fragment)).sum())


@feature("curvature")
def revolutions(stroke: Measured) -> float:
    """Total turn over 2π."""
    return stroke.total_turn / math.tau


@feature("curvature")
def turn_per_length(stroke: Measured) -> float:
    """Total turn over length."""
    return ratio(stroke.total_turn, stroke.length)


@feature("curvature")
def turn_consistency(stroke: Measured) -> float:
    """Total turn over absolute turn."""
    return ratio(stroke.total_turn, absolute_turn(stroke))


@feature("curvature")
def diagonal_angle(stroke: Measured) -> float:
    """Angle of the box's diagonal."""
    return math.atan2(stroke.box.height, stroke.box.width)


@feature("curvature")
def start_cosine(stroke: Measured) -> float:
    """Cosine of the direction from the first point to the third."""
    return heading(stroke.points[:3][-1] - stroke.start).real


@feature("curvature")
def start_sine(stroke: Measured) -> float:
    """Sine of that direction."""
    return heading(stroke.points[:3][-1] - stroke.start).imag


@feature("curvature")
def chord_cosine(stroke: Measured) -> float:
    """Cosine of the direction from the first point to the last."""
    return heading(stroke.end - stroke.start).real


@feature("curvature")
def chord_sine(stroke: Measured) -> float:
    """Sine of that direction."""
    return heading(stroke.end - stroke.start).imag


@feature("curvature")
def chord(stroke: Measured) -> float:
    """Distance from the first point to the last."""
    return abs(stroke.end - stroke.start)


@feature("curvature")
def openness(stroke: Measured) -> float:
    """That distance over the box's diagonal."""
    return ratio(chord(stroke), stroke.box.diagonal)


@feature("curvature")
def line_fit_error(stroke: Measured) -> float:
    """Summed squared distance of the points from their best line, over length."""
    return ratio(principal_axis(stroke.points)[2] * len(stroke.points), stroke.length)


@feature("curvature")
def direction_extremes(stroke: Measured) -> float:
    """Path distance between the greatest and the least direction, over length (NDDE)."""
    directions = np.cumsum(np.append(0, turns_of(stroke.even))).round(6)
    return abs(int(directions.argmax()) - int(directions.argmin())) / len(directions)


@feature("curvature")
def fragments(stroke: Measured) -> float:
    """Pieces between ShortStraw corners."""
    return len(stroke.corners) + 1


@feature("curvature")
def slope_changes(stroke: Measured) -> float:
    """Changes in the sign of the slope."""
    steps = np.diff(stroke.points)
    signs = np.sign((steps.real * steps.imag).round(9))
    return int(np.count_nonzero(np.diff(signs[signs != 0])))


@feature("curvature")
def is_straight(stroke: Measured) -> float:
    """Whether all points lie within 8% of the diagonal of the line through those at one and two thirds."""
    return stroke.is_straight


@feature("curvature")
def cups(stroke: Measured) -> float:
    """U-shaped stretches: each turning of the way by 150° to one side."""
    count, turned = 0, 0.0
    for turn in turns_of(smooth(stroke.even, 2)).tolist():
        turned = turned + turn if turn * turned >= 0 or abs(turn) < 0.05 else turn
        if abs(turned) > math.radians(150):
            count, turned = count + 1, 0.0
    return count


@feature("direction")
def direction_change_ratio(stroke: Measured) -> float:
    """Largest over mean absolute turn (DCR)."""
    return ratio(largest_turn(stroke), mean_turn(stroke))


@feature("direction")
def axis_angle(stroke: Measured) -> float:
    """Angle of the principal axis."""
    return stroke.axis[0]


@feature("direction")
def eigenvalue_ratio(stroke: Measured) -> float:
    """Variance across the principal axis over variance along it."""
    return ratio(stroke.axis[2], stroke.axis[1])


@feature("direction")
def fragment_axis_angle(stroke: Measured) -> float:
    """Angle of the largest fragment's principal axis."""
    return principal_axis(stroke.largest_fragment)[0]


@feature("intersections")
def end_self_crossings(stroke: Measured) -> float:
    """Self-crossings that involve the first or last tenth."""
    return stroke.self_crossings[0]


@feature("intersections")
def other_self_crossings(stroke: Measured) -> float:
    """Self-crossings elsewhere."""
    return stroke.self_crossings[1]


@feature("intersections")
def self_crossings(stroke: Measured) -> float:
    """All self-crossings."""
    return sum(stroke.self_crossings)
