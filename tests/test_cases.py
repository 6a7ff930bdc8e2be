"""Small pages that each stand for a kind of drawing, through the network and the looks together."""

import cmath
from collections import Counter

import numpy as np
import pytest

import sketchapp
from benchmarks.breaches import breaches
from sketchapp.beautify.diagram import is_sure
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import box_around
from sketchapp.recognition.look_alikes import is_headless, runs_through_writing
from tests.drawing import drawn, read

BOX = Box.at(400 + 300j, 260, 130)


def grid(pen):
    pen.outline(BOX, (0, 1, 1 + 1j, 1j))
    for ends in ([0.33, 0.33 + 1j], [0.66, 0.66 + 1j], [0.5j, 1 + 0.5j]):
        pen.lines(*BOX.places(ends))


def underlined(pen):
    pen.write("never", 400 + 300j)
    pen.lines(352 + 320j, 450 + 321j)


def two_headed(pen):
    pen.arrow(200 + 300j, 450 + 300j)
    pen.lines(218 + 289j, 200 + 300j, 218 + 311j)


DRAWINGS = {
    "hexagon": lambda pen: pen.outline(BOX, (0.22, 0.78, 1 + 0.5j, 0.78 + 1j, 0.22 + 1j, 0.5j)),
    "trapezium": lambda pen: pen.outline(BOX, (0.25, 0.75, 1 + 1j, 1j)),
    "double-ellipse": lambda pen: (pen.oval(400 + 300j, 110, 110), pen.oval(400 + 300j, 86, 86)),
    "rectangle": lambda pen: pen.lines(*BOX.places([0, 1, 1 + 1j, 1j, 0]) * cmath.rect(1, 0.45)),
    "table": grid,
    "underline": underlined,
    "arrow": two_headed,
}


@pytest.mark.parametrize("label", DRAWINGS)
def test_a_general_figure_is_read_and_shown_clean(general, label):
    diagram = general.diagram(read(drawn(DRAWINGS[label])))
    assert [(item.label, bool(diagram.marks(item))) for item in diagram.reading if not item.is_text] == [(label, True)]


def test_a_fraction_is_one_line_of_writing():
    def draw(pen):
        pen.write("y", 300 + 300j)
        pen.lines(325 + 296j, 345 + 296j)
        pen.lines(325 + 305j, 345 + 305j)
        pen.write("a", 385 + 280j)
        pen.lines(360 + 301j, 412 + 300j)
        pen.write("b", 385 + 323j)

    assert [item.kind for item in read(drawn(draw)).reading] == ["text"]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("size", [(200, 100), (110, 110), (320, 200)])
def test_a_box_that_holds_one_small_sharp_stroke_is_still_a_box(seed, size):
    def draw(pen):
        pen.box(400 + 300j, *size)
        pen.lines(*(400 + 300j + np.array([[-12 + 10j, -10j, 12 + 10j], [-14, -5 + 12j, 5 - 12j, 14]][seed % 2])))

    box, _ = read(drawn(draw, seed)).reading
    assert (box.label, is_sure(box)) == ("rectangle", True)


def test_an_arrow_needs_a_head():
    assert is_headless(drawn(lambda pen: pen.curve(200 + 300j, 300 + 270j, 400 + 300j)), [])
    assert not is_headless(drawn(lambda pen: pen.lines(200 + 300j, 400 + 300j, 385 + 290j)), [])
    assert not is_headless(drawn(lambda pen: pen.arrow(200 + 300j, 400 + 300j)), [])


@pytest.mark.parametrize("word", ["door", "puppy"])
def test_a_strike_goes_through_letters_and_an_underline_only_through_their_tails(word):
    writing = drawn(lambda pen: pen.write(word, 400 + 300j))
    box, vowel = box_around(writing), min((stroke.box for stroke in writing), key=lambda box: box.diagonal)
    through, under = (
        drawn(lambda pen, y=y: pen.lines(box.left + 1j * y, box.right + 1j * y))
        for y in (vowel.centre.imag, vowel.bottom + 3)
    )
    assert runs_through_writing(through, writing) and not runs_through_writing(under, writing)


def test_a_plot_stays_ink(general):
    def draw(pen):
        pen.arrow(200 + 400j, 200 + 180j)
        pen.arrow(200 + 400j, 520 + 400j)
        pen.curve(*(np.linspace(210, 500, 12) + 1j * (300 + 60 * np.sin(np.linspace(0, 9, 12)))))

    diagram = general.diagram(read(drawn(draw)))
    assert not any(map(diagram.marks, diagram.reading))


CASES = {
    "hexagon": {"hexagon": 1},
    "tilted-box": {"rectangle": 1},
    "one-barb": {"arrow": 1},
    "table": {"table": 1},
    "circled-word": {"ellipse": 1},
    "two-headed-arrows": {"rectangle": 6, "arrow": 3},
    "architecture": {"actor": 1, "cylinder": 1, "cloud": 1, "arrow": 7},
    "code-lines": {"strike": 1},
    "lecture-notes": {"underline": 2, "ellipse": 1},
    "linked-list": {"arrow": 2, "ellipse": 6, "line": 5},
}


@pytest.mark.parametrize("name", CASES)
def test_the_corpus_cases(shared, general, name):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{name}.jsonl")
    diagram = general.diagram(read(page.sketch.in_order()))
    clean = Counter(item.label for item in diagram.reading if diagram.marks(item))
    assert {label: clean[label] for label in CASES[name]} == CASES[name]
    assert not list(breaches(diagram))


@pytest.mark.parametrize(("name", "count"), [("two-headed-arrows", 3), ("architecture", 7)])
def test_every_arrow_in_these_cases_joins_two_different_nodes(shared, general, name, count):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{name}.jsonl")
    diagram = general.diagram(read(page.sketch.in_order()))
    edges = {frozenset(end.key for end in diagram.ends(arrow) if end) for arrow in diagram.labelled("arrow")}
    assert list(map(len, edges)) == [2] * count


@pytest.mark.parametrize("seed", range(6))
def test_a_two_headed_arrow_is_no_loop(seed):
    def draw(pen):
        pen.box(130 + 300j, 130, 80)
        pen.box(520 + 300j, 130, 80)
        two_headed(pen)

    reading = read(drawn(draw, seed)).reading
    left, right, arrow = reading
    assert reading.items_of((arrow.source, arrow.target)) == [left, right]


def test_no_clean_shape_in_a_notebook_breaks_a_rule(dev_pages, general):
    diagrams = [general.diagram(read(page.sketch.in_order())) for page in dev_pages("notes")]
    assert sum(bool(diagram.marks(item)) for diagram in diagrams for item in diagram.reading if item.label) > 280
    assert [(at, item.key, how) for at, diagram in enumerate(diagrams) for item, how in breaches(diagram)] == []
