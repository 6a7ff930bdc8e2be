"""A connector's shaft and heads are found in untidy ink."""

import cmath

import numpy as np
import pytest

from sketchapp.beautify.tracing import trace
from sketchapp.ink.geometry import resample


def traced(*runs, turn=1):
    return trace([resample(np.array(run, complex) * turn, 1) for run in runs], 1.0, headed=True)


def scribbled(half_height):
    """To and fro across a head that lies between 200 and 230, whose half height at each place is given."""
    xs = np.arange(201, 230, 1.2)
    return xs + 1j * half_height(xs) * (-1.0) ** np.arange(len(xs))


@pytest.mark.parametrize("angle", [0, 0.7, 1.57, 3.5])
def test_a_head_that_is_scribbled_full_keeps_its_shape(angle):
    turn = cmath.rect(1, angle)
    outline, filling = [200, 215 - 19j, 230, 215 + 19j, 200], scribbled(lambda x: 18 - 1.2 * np.abs(x - 215))
    diamond = traced([0, 200], outline, filling, turn=turn)
    assert diamond.heads == (None, "filled diamond") and abs(diamond.shaft[-1] - 230 * turn) < 2 and not diamond.stray
    triangle = traced([0, 200], [200 - 15j, 230, 200 + 15j, 200 - 15j], scribbled(lambda x: (230 - x) / 2), turn=turn)
    assert set(triangle.heads) == {None, "filled triangle"}


def test_a_wide_hollow_triangle_is_not_made_an_open_head():
    assert set(traced([0, 100], [100 - 16j, 113, 100 + 16j, 100 - 16j]).heads) == {None, "triangle"}


def test_a_small_loop_is_the_shaft_and_not_the_head():
    loop = 18 * np.exp(1j * np.linspace(2.4, 7.2, 40))
    onward = (loop[-1] - loop[-2]) / abs(loop[-1] - loop[-2])
    found = traced(loop, loop[-1] + onward * np.array([-9 + 17j, 2, -9 - 17j]))
    assert np.abs(np.abs(found.shaft[:-6]) - 18).max() < 3 and set(found.heads) == {None, "open"}


def test_a_long_shaft_may_be_gone_over_loosely_but_a_stroke_beside_it_is_stray():
    shaft, head = [0, 300], [280 - 10j, 300, 280 + 10j]
    assert not traced(shaft, [130 + 2j, 160 + 7j], head).stray
    assert traced(shaft, [130 + 2j, 160 + 16j], head).stray


def spiral(centre, radius):
    turns = np.linspace(0, 1, 90)
    return centre + radius * (1 - 0.8 * turns) * np.exp(30j * turns)


def test_a_dot_at_the_end_of_a_line_does_not_vanish():
    line = resample(np.array([0, 200], complex), 1)
    assert trace([line, spiral(200, 4)], 1.0, headed=False).stray and not trace([line], 1.0, headed=False).stray


def test_a_dot_on_an_open_head_is_not_its_filling():
    shaft, rim = [0, 200], 198 + 4.5 * np.exp(1j * np.linspace(0, 2 * np.pi, 30))
    assert traced(shaft, [186 - 7j, 200, 186 + 7j], rim, spiral(198, 3.5)).stray
    filled = traced([0, 186], [186 - 7j, 200, 186 + 7j, 186 - 7j], spiral(191, 3.5))
    assert not filled.stray and "filled triangle" in filled.heads


def test_a_rounded_head_is_open_though_the_shaft_ends_in_a_flick():
    cup = [*(87 + 13 * np.exp(1j * np.linspace(-1.57, 1.57, 20))), 87 + 7j]
    assert traced([0, 90, 88 - 3j], cup).heads == (None, "open")


def test_an_open_head_that_was_gone_over_is_not_filled():
    assert traced([0, 200], [182 - 12j, 200, 182 + 12j, 199, 183 - 11j, 200, 183 + 11j]).heads == (None, "open")


def test_a_head_that_begins_with_a_step_aside_has_both_its_barbs():
    assert traced([0, 100, 97 - 9j, 108, 96 + 11j]).heads[1] in ("open", "triangle")


def test_a_star_and_a_pair_of_legs_are_no_heads():
    star = 24 * np.exp(0.8j * np.pi * np.arange(6) + 0.8j * np.pi)
    assert traced([star[-2], *star[:-1]]).stray
    assert traced([0, 60], [62 - 7j, 44, 62 + 7j]).stray


def test_a_curl_round_a_short_stroke_is_no_head():
    assert traced([0, 7 + 4j, 13 - 2j], 4 + 7 * np.exp(1j * np.linspace(0.6, -3.2, 20))).stray
