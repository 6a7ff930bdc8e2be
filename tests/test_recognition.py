from dataclasses import replace
from random import Random

import numpy as np
import pytest

import sketchapp
from sketchapp.engine.loading import best_pack
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement, Stroke, Style
from sketchapp.packs import bundled_packs
from sketchapp.recognition.attaching import Outside, arrow_ends
from sketchapp.recognition.grouping import partition
from sketchapp.recognition.network import RELATIONS
from sketchapp.recognition.reading import Correction
from sketchapp.recognition.recogniser import Recogniser
from tests.drawing import assert_boxes_joined, demo_ink, drawn, summary, two_boxes

FIGURES = {
    "rectangle": (0, 1, 1 + 1j, 1j),
    "triangle": (0.5, 1 + 1j, 1j),
    "diamond": (0.5, 1 + 0.5j, 0.5 + 1j, 0.5j),
    "parallelogram": (0.25, 1, 0.75 + 1j, 1j),
}


def structure(reading):
    return [(item.kind, item.label, item.strokes, item.source, item.target, item.of, item.links) for item in reading]


def test_two_labelled_boxes_and_an_arrow(general):
    assert_boxes_joined(general.recognize(drawn(two_boxes)))


def test_plain_lists_of_points_are_strokes(general):
    assert summary(general.recognize([[(0, 0), (200, 0), (200, 120), (0, 120), (0, 0)]])) == ["rectangle"]


@pytest.mark.parametrize("figure", FIGURES)
@pytest.mark.parametrize("seed", range(3))
def test_sides_in_any_order_and_direction_make_one_shape(general, figure, seed):
    random, corners = Random(seed), Box(100, 100, 320, 230).places(FIGURES[figure]).tolist()
    sides = [random.sample(side, 2) for side in zip(corners, corners[1:] + corners[:1], strict=True)]
    random.shuffle(sides)
    assert summary(general.recognize(drawn(lambda pen: [pen.lines(*side) for side in sides], seed))) == [figure]


@pytest.mark.parametrize("length", (40, 70, 140))
def test_an_arrow_out_into_the_open_is_no_loop(general, length):
    def draw(pen):
        pen.outline(Box(300, 300, 500, 420), FIGURES["triangle"])
        pen.arrow(400 + 297j, 400 + 297j - length * 1j)

    triangle, arrow = general.recognize(drawn(draw))
    assert (arrow.source, arrow.target) == (triangle.key, None)


def test_an_arrow_runs_the_way_that_both_its_ends_bear_out(general):
    def draw(pen):
        pen.box(350 + 300j, 200, 100)
        pen.box(800 + 304j, 200, 100)
        pen.arrow(456 + 300j, 694 + 303j)

    recogniser = Recogniser(general.knowledge)
    recogniser.update(drawn(draw))
    arrow = recogniser.scores_of(recogniser.reading.item_of(2).strokes)
    rows = np.array([recogniser.network.graph.row_of[box] for box in (0, 1)])
    odds = np.zeros((2, len(RELATIONS)))
    odds[:, [RELATIONS.index("from"), RELATIONS.index("to")]] = [
        [3, -5],
        [4, 3.5],
    ]  # the best of each is the second box
    boxes = Outside(rows, np.array([0, 1]), recogniser._scores.likeliest[rows], odds)
    assert arrow_ends(recogniser._scores, arrow, boxes) == (0, 1)


def test_a_head_added_last_joins_its_shaft(general):
    def draw(pen):
        pen.lines(456 + 300j, 694 + 303j)
        pen.box(350 + 300j, 200, 100)
        pen.box(800 + 304j, 200, 100)
        pen.head(694 + 303j, 456 + 300j)

    arrow = general.recognize(drawn(draw)).item_of(0)
    assert (arrow.label, arrow.strokes, arrow.source, arrow.target) == ("arrow", (0, 3), 1, 2)


@pytest.mark.parametrize("pack", bundled_packs())
def test_any_history_of_changes_ends_as_a_fresh_reading_would(pack):
    random, loaded = Random(pack), sketchapp.load_pack(pack)
    ink, live = demo_ink(pack), Recogniser(loaded.knowledge)
    present = {}
    for stroke in ink:
        present[stroke.id] = stroke
        live.update([stroke])
        victim = random.choice(list(present))
        if (luck := random.random()) < 0.15:
            live.update(removed=[present.pop(victim).id])
        elif luck < 0.3:
            present[victim] = present[victim].moved(
                Placement(1, complex(random.uniform(-90, 90), random.uniform(-90, 90)))
            )
            live.update([present[victim]])
    assert structure(live.reading) == structure(loaded.recognize(present.values()))


def test_a_change_reaches_only_its_neighbourhood(general):
    ink = demo_ink()
    far = [replace(stroke.moved(Placement(1, 5000)), id=stroke.id + len(ink)) for stroke in ink]
    recogniser = Recogniser(general.knowledge)
    recogniser.update(ink + far[:-1])
    _, reached = recogniser.network.update(far[-1:])
    assert reached and recogniser.network.graph.ids[list(reached)].min() >= len(ink)


@pytest.mark.parametrize("zoom", [0.05, 12])
def test_recognition_is_the_same_at_any_zoom(general, zoom):
    ink = drawn(two_boxes)
    assert_boxes_joined(general.recognize([replace(stroke, drawn=stroke.drawn / zoom, zoom=zoom) for stroke in ink]))


@pytest.mark.parametrize("pack", bundled_packs())
def test_degenerate_strokes_each_land_in_one_item(pack):
    spiral = np.linspace(0, 300, 100_000)
    paths = [[5 + 5j], [9 + 9j] * 40, spiral * np.exp(1j * spiral), [0, 1e6], [3, 3 + 1e-9j]]
    loaded = sketchapp.load_pack(pack)
    reading = loaded.recognize([Stroke(at, np.array(path, complex)) for at, path in enumerate(paths)])
    assert sorted(stroke for item in reading for stroke in item.strokes) == list(range(len(paths)))
    assert all(0 <= item.confidence <= 1 for item in reading)
    assert len(loaded.recognize([])) == len(loaded.recognize_text([])) == len(loaded.recognize_symbol([])) == 0


def test_highlighter_is_never_recognised(general):
    ink = drawn(two_boxes)
    marker = Stroke(len(ink), np.array([300 + 300j, 400 + 300j]), style=Style(highlighter=True))
    assert_boxes_joined(general.recognize([*ink, marker]))


def test_a_correction_outlasts_later_strokes_and_a_change_of_pack(general):
    ink, recogniser = drawn(two_boxes), Recogniser(general.knowledge)
    recogniser.update(ink[:1], corrected=[Correction((0,), "shape", "diamond", "diamond")])
    recogniser.update(ink[1:])
    assert recogniser.reading.item_of(0).label == "diamond"
    recogniser.reread(sketchapp.load_pack("flowchart").knowledge)
    assert recogniser.reading.item_of(0).label == "decision"


def test_a_saved_reading_stands_until_ink_comes_near(general):
    ink = drawn(two_boxes)
    saved = [replace(item, label="ellipse") if item.key == 0 else item for item in general.recognize(ink)]
    recogniser = Recogniser(general.knowledge)
    recogniser.restore(ink, saved, [])
    recogniser.update([Stroke(100, np.array([5000, 5100], complex))])
    assert recogniser.reading.item_of(0).label == "ellipse"
    recogniser.update([Stroke(101, np.array([350 + 352j, 350 + 450j]))])
    assert recogniser.reading.item_of(0).label == "rectangle"


def test_strong_evidence_against_outweighs_a_weak_bond():
    assert partition(3, {(0, 1): 5, (1, 2): 1, (0, 2): -4}) == [[0, 1], [2]]


@pytest.mark.parametrize("pack", ["flowchart", "uml", "logic", "euler", "mindmap", "todo"])
def test_auto_picks_each_demo_s_pack(pack):
    assert best_pack(demo_ink(pack)) == pack
