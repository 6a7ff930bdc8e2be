"""Ink that only resembles what it was read as stays ink. The items are given their labels."""

import math
from dataclasses import replace

import numpy as np
import pytest

from sketchapp.ink.geometry import Box, resample
from sketchapp.recognition.reading import Word
from sketchapp.render import curves
from tests.test_clean import FIGURES, Page, ring

LONG = Box(0, 0, 360, 60)
CORNERS = [0, 1, 1 + 1j, 1j, 0]


def changed(page, item, **fields):
    page.items[page.items.index(item)] = item = replace(item, **fields)
    return item


@pytest.mark.parametrize(
    ("label", "outline", "is_clean"),
    [
        ("rectangle", LONG.places(CORNERS), True),
        ("ellipse", ring(LONG), True),
        ("rectangle", curves.flattened(curves.rounded_box(LONG, 75, 30)), False),
        ("ellipse", curves.flattened(curves.rounded_box(LONG, 14, 14)), False),
    ],
)
def test_a_long_outline_is_shown_only_with_the_corners_that_it_has(label, outline, is_clean):
    node = (page := Page()).shape(label, outline)
    page.text("name", LONG.centre, node)
    assert bool(page.diagram().marks(node)) == is_clean
    assert not page.diagram().fitted(node) or page.diagram().marks(changed(page, node, pinned=True))


def test_an_empty_table_is_clean_only_if_it_is_even():
    even = (page := Page()).box(Box(0, 0, 300, 80), "table", *([x, x + 80j] for x in (100, 200)))
    fence = page.box(Box(0, 200, 300, 280), "table", *([x + 200j, x + 280j] for x in (30, 70, 150)))
    assert page.diagram().marks(even) and page.diagram().marks(fence) is None
    page.text("sum", 225 + 240j)
    assert page.diagram().marks(fence)


def test_a_ring_that_is_scribbled_round_and_round_stays_ink():
    turns = np.linspace(0, 5 * math.tau, 400)
    storm = (page := Page()).shape("ellipse", (60 + 4 * np.sin(1.3 * turns)) * np.exp(1j * turns))
    assert page.diagram().fitted(storm) and page.diagram().marks(storm) is None


def test_an_outline_beside_an_unknown_drawing_is_part_of_it():
    base = (page := Page()).box(Box(0, 100, 120, 140))
    page.shape("other", [30 + 95j, 40 + 40j, 80 + 40j, 90 + 95j, 30 + 95j])
    assert page.diagram().marks(base) is None


@pytest.mark.parametrize(("text", "is_clean"), [("o", False), ("water", True)])
def test_a_doubtful_sign_does_not_name_an_outline_but_a_doubtful_word_does(text, is_clean):
    outline = (page := Page()).shape("ellipse", ring(Box(0, 0, 160, 120)))
    changed(page, page.text(text, 80 + 60j, outline), confidence=0.1)
    assert bool(page.diagram().marks(outline)) == is_clean


def test_a_rule_under_nothing_is_no_underline():
    rule = (page := Page()).shape("underline", [100j, 90 + 100j])
    assert page.diagram().marks(rule) is None


def test_a_square_head_stays_square():
    robot = (page := Page()).shape("actor", Box(185, 100, 215, 130).places(CORNERS), *FIGURES["actor"][1:])
    head = page.diagram().marks(robot)[0]
    assert np.abs(curves.flattened(head.curve) - head.box.corner).min() < 1e-6


def brace(*corners):
    item = (page := Page()).shape("brace", corners)
    marks = page.diagram().marks(item)
    return marks and resample(curves.flattened(marks[0].curve), 1)


@pytest.mark.parametrize("point", [60j, 90j])
def test_a_brace_with_a_small_point_is_curly_there(point):
    clean = brace(24, 6, 6 + point - 9j, point, 6 + point + 9j, 6 + 160j, 24 + 160j)
    tip = clean[clean.real < clean.real.min() + 1]
    assert np.abs(tip - point).max() < 8


def test_a_bracket_with_no_point_is_square():
    clean = brace(20, 0, 160j, 20 + 160j)
    assert np.ptp(clean[clean.real < clean.real.min() + 1].imag) > 150


def test_a_wavy_line_or_one_hook_is_no_brace():
    along = np.linspace(0, 240, 120)
    assert brace(12j, *(along + 3j * np.sin(along / 5)), 240 + 12j) is None
    assert brace(8, 0, 160j) is None


def shown(page, line):
    return bool(page.diagram().marks(line))


def strokes_read_as(page, text, *runs):
    return changed(page, page.shape(None, *runs), kind="text", text=text)


def test_specks_stay_ink():
    dots = strokes_read_as(page := Page(), "...", *([x, x + 2] for x in (0, 12, 24)))
    assert not shown(page, dots)
    assert shown(page, changed(page, dots, pinned=True))


def test_a_bare_stroke_is_a_digit_only_among_digits():
    tick = strokes_read_as(page := Page(), "1", [0, 24j])
    ticks = strokes_read_as(page, "1111", *([x + 300j, x + 324j] for x in (0, 30, 60, 90)))
    page.text("2", 40 + 270j)
    changed(page, page.text("01", 90 + 270j), confidence=0.1)
    assert not shown(page, tick) and not shown(page, ticks)
    page.text("2", 50j)
    page.text("0110", 40 + 360j)
    assert shown(page, tick) and shown(page, ticks)


def test_two_bare_strokes_are_not_typed_as_one():
    pair = strokes_read_as(page := Page(), "1", [0, 24j], [16, 16 + 24j])
    page.text("10", 8 + 60j)
    assert not shown(page, pair)


def test_a_lone_character_must_be_surer_than_a_word():
    page = Page()
    lone, word = (changed(page, page.text(text, place), confidence=0.5) for text, place in (("t", 0j), ("top", 90j)))
    assert not shown(page, lone) and shown(page, word)


def test_an_arrow_gets_no_kink_to_reach_its_node():
    target = (page := Page()).box(Box(92, 18, 212, 78))
    arrow = page.shape("arrow", [0, 90], [76 - 8j, 90, 76 + 8j], target=target)
    course = page.diagram().connector(arrow).course
    assert course.style == "straight" and np.ptp(course.points.imag) < 8


@pytest.mark.parametrize(("height", "is_clean"), [(24, False), (90, True)])
def test_a_brace_no_larger_than_a_letter_stays_ink(height, is_clean):
    bow = (page := Page()).shape("brace", 0.7 * height * np.exp(1j * np.linspace(2.35, 3.93, 30)))
    assert bool(page.diagram().marks(bow)) == is_clean


@pytest.mark.parametrize(("height", "is_typed"), [(40, True), (220, False)])
def test_a_huge_character_by_itself_stays_ink(height, is_typed):
    zigzag = (page := Page()).shape("other", height * np.array([0, 0.7, 0.3 + 0.5j, 0.7 + 0.7j, 1j]))
    three = changed(page, zigzag, kind="text", label=None, text="3")
    assert bool(page.diagram().marks(three)) == is_typed


@pytest.mark.parametrize(("length", "confidence", "is_clean"), [(26, 0.7, False), (26, 0.9, True), (80, 0.7, True)])
def test_an_arrow_no_larger_than_a_letter_must_be_surer(length, confidence, is_clean):
    arrow = (page := Page()).shape("arrow", [0, length], [length - 8 - 6j, length, length - 8 + 6j])
    arrow = changed(page, arrow, confidence=confidence)
    assert bool(page.diagram().marks(arrow)) == is_clean


@pytest.mark.parametrize(("gap", "is_typed"), [(4, True), (40, False)])
def test_a_word_is_not_typed_over_ink_that_lies_far_from_its_letters(gap, is_typed):
    line = (page := Page()).text("notes", 0j)
    strokes = (*line.strokes, *page.ink([[40 + gap - 4j, 40 + gap + 4j]]))
    line = changed(page, line, strokes=strokes, words=(Word("notes", strokes),))
    assert bool(page.diagram().marks(line)) == is_typed
