"""Each feature against a value worked out by geometry."""

import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from sketchapp.features import FEATURES, stroke_table
from sketchapp.ink.stroke import Stroke
from tests.drawing import drawn

PI = math.pi


def stroke(*points, t=None, p=None):
    return Stroke.from_xy(np.real(points), np.imag(points), t, p)


def within(value, margin):
    return pytest.approx(value, abs=margin)


# 40 right and then 30 down: the two short sides of a 3-4-5 triangle.
CORNER = stroke(0, 20, 40, 40 + 30j, t=[100, 110, 150, 160], p=[0.6, 0.2, 0.8, 0.4])
CIRCLE = stroke(*50 * np.exp(1j * np.linspace(0, 2 * PI, 361)))
LINE = stroke(0, 15 + 20j, 30 + 40j)
CROSS = stroke(0, 100, 100 + 50j, 50 + 50j, 50 - 50j)
HOOKED = stroke(45, 100, 100 + 50j, 50 + 50j, 50 - 5j)
BEFORE = stroke(30 + 10j, 30 - 20j, t=[0, 50])
AFTER = stroke(43 + 34j, 43 + 64j, 83 + 64j, t=[180, 190, 200])
WIRE, FRAME, DOT = stroke(0, 400), stroke(-90 - 90j, 150 - 90j, 150 + 150j, -90 + 150j, -90 - 90j), stroke(5 + 5j)
WORD = drawn(lambda pen: pen.write("aeons", 0j, 28))

CASES = [
    (
        [CORNER],
        0,
        {
            "bezier_cusps": 1,
            "polyline_cusps": 1,
            "total_turn": PI / 2,
            "absolute_turn": PI / 2,
            "squared_turn": PI**2 / 4,
            "mean_turn": PI / 4,
            "largest_turn": PI / 2,
            "fragment_turn": within(0, 0.05),
            "revolutions": 0.25,
            "turn_per_length": PI / 140,
            "turn_consistency": 1,
            "diagonal_angle": math.atan(0.75),
            "start_cosine": 1,
            "start_sine": 0,
            "chord_cosine": 0.8,
            "chord_sine": 0.6,
            "chord": 50,
            "openness": 1,
            "fragments": 2,
            "is_straight": 0,
            "direction_change_ratio": 2,
            "fragment_axis_angle": within(0, 0.01),
            "direction_extremes": within(4 / 7, 0.03),
            "length_per_chord": 1.4,
            "chord_per_length": 5 / 7,
            "length_per_area": 70 / 1200,
            "length_per_perimeter": 70 / 120,
            "hull_point_share": 0.75,
            "density": 1.4,
            "entropy": -(54 / 55 * math.log2(54 / 55) + 1 / 55 * math.log2(1 / 55)) / 50,
            "length": 70,
            "log_length": math.log(71),
            "width": 40,
            "height": 30,
            "longer_side": 40,
            "log_longer_side": math.log(41),
            "diagonal": 50,
            "box_area": 1200,
            "log_box_area": math.log(1201),
            "width_per_height": 4 / 3,
            "aspect": PI / 4 - math.atan(0.75),
            "log_aspect": math.log1p(PI / 4 - math.atan(0.75)),
            "rectangle_fill": 0.5,
            "fragment_length": 40,
            "fragment_long_side": 40,
            "perimeter_per_area": 0.2,
            "thinness": 24,
            "mean_pressure": 0.5,
            "largest_pressure": 0.8,
            "least_pressure": 0.2,
            "pressure_minima": 1,
            "duration": 60,
            "mean_speed": 5.5 / 3,
            "least_speed": 0.5,
            "largest_speed": 3,
            "squared_speed": 9,
            "speed_minima": 1,
        },
    ),
    (
        [CIRCLE],
        0,
        {
            "gentle_turn": within(2 * PI, 0.02),
            "slope_changes": 3,
            "cups": 2,
            "eigenvalue_ratio": within(1, 0.03),
            "points_inside": 356,
            "arc_radius": 50,
            "compactness": within(1, 1e-3),
            "rectangle_ratio": within(1, 1e-3),
            "line_fit_error": within(1250 * 360 / (100 * PI), 1),
        },
    ),
    ([LINE], 0, {"is_straight": 1, "axis_angle": math.atan(4 / 3), "line_fit_error": within(0, 1e-9), "arc_radius": 0}),
    ([CROSS], 0, {"end_self_crossings": 0, "other_self_crossings": 1, "self_crossings": 1}),
    ([HOOKED], 0, {"end_self_crossings": 1, "other_self_crossings": 0}),
    (
        [BEFORE, CORNER, AFTER],
        1,
        {
            "close_count": 2,
            "close_total_turn": -PI / 4,
            "close_density": 1.2,
            "close_length": 50,
            "close_ended_count": 1,
            "close_ended_total_turn": -PI / 2,
            "close_ended_density": 1.4,
            "close_ended_length": 70,
            "crossings": 1,
            "strokes_crossed": 1,
            "overlapping_vertically": 1,
            "close_vertically": 1,
            "close_horizontally": 1,
            "similar_height": 2,
            "nearest_end_to_start": math.hypot(30, 10),
            "nearest_end_to_end": 5,
            "closest_length": 30,
            "previous_total_turn": 0,
            "previous_density": 1,
            "previous_length": 30,
            "previous_gap": math.hypot(30, 20),
            "previous_pause": 50,
            "previous_log_pause": math.log(51),
            "previous_log_interval": math.log(101),
            "previous_gap_speed": math.hypot(30, 20) / 50,
            "next_total_turn": -PI / 2,
            "next_density": 1.4,
            "next_length": 70,
            "next_gap": 5,
            "next_pause": 20,
            "next_log_pause": math.log(21),
            "next_log_interval": math.log(81),
            "next_gap_speed": 0.25,
            "next_jump_x": 3,
            "next_jump_y": 4,
            "next_step_x": 43,
            "next_step_y": 34,
        },
    ),
    (
        [CROSS, stroke(20 + 20j, 120 + 20j)],
        0,
        {"crossings": 2, "crossings_with_self": 3, "strokes_crossed_with_self": 2},
    ),
    ([FRAME, CORNER, DOT, stroke(60, 60 + 28j)], 1, {"contains": 1, "is_contained": 1, "on_same_line": 3}),
    (WORD, 1, {"simple_verdict": 1, "previous_verdict": 1, "next_verdict": 1, "closest_verdict": 1}),
    ([WIRE, FRAME, WIRE], 1, {"simple_verdict": 0, "previous_verdict": 0, "next_verdict": 0, "closest_verdict": 0}),
    (WORD, 0, {"text_confidence": within(0.85, 0.15)}),
    ([WIRE, stroke(380 - 12j, 400, 380 + 12j)], 1, {"is_arrowhead": 1}),
    ([WIRE, stroke(380 - 12j, 400)], 1, {"is_arrowhead": 0}),
]


@pytest.mark.parametrize(("page", "place", "expected"), CASES)
def test_values(page, place, expected):
    (row,) = stroke_table(page, list(expected), [place]).tolist()
    assert dict(zip(expected, row, strict=True)) == {
        name: pytest.approx(value) if isinstance(value, int | float) else value for name, value in expected.items()
    }


def test_all_118_are_named_documented_and_tested():
    assert Counter(feature.category for feature in FEATURES.values()) == {
        "curvature": 25, "density": 8, "direction": 4, "intersections": 3, "pressure": 4, "size": 20, "time": 6,
        "spatial context": 23, "temporal context": 22, "divider results": 2, "second pass": 1,
    }  # fmt: skip
    assert {name for _, _, expected in CASES for name in expected} == set(FEATURES)
    documented = (Path(__file__).parents[1] / "docs" / "features.md").read_text(encoding="utf-8")
    assert all(f"| `{feature.name}` | {feature.meaning} |" in documented for feature in FEATURES.values())


def test_all_are_finite_on_degenerate_strokes():
    spiral = np.linspace(0, 300, 100_000)
    odd = [
        DOT,
        stroke(1, 1, 1, t=[5, 5, 5], p=[0, 0, 0]),
        stroke(0, 1e-9),
        stroke(0, 9, 0, 9, t=[9, 3, 3, 1]),
        stroke(0, 1e6j),
        stroke(*spiral * np.exp(1j * spiral)),
    ]
    assert np.isfinite(stroke_table(odd)).all() and np.isfinite(stroke_table([DOT])).all()
    assert stroke_table([]).shape == (0, 118)
