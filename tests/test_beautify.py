from random import Random

import numpy as np
import pytest
import shapely

from sketchapp.arranging.whole import LAYOUTS
from sketchapp.beautify import fitting
from sketchapp.beautify.footprints import contacts
from sketchapp.editing import moving
from sketchapp.editing.arrange import arrange
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.tidy import tidy
from sketchapp.ink.geometry import Box, as_line, distances_to
from sketchapp.ink.stroke import Placement
from sketchapp.packs import bundled_packs
from sketchapp.render import curves
from tests.drawing import demo_ink, diagram_of, drawn, read, reworded, tidied, two_boxes


def edges(diagram):
    return [(item.label, *(end.key for end in diagram.ends(item))) for item in diagram.labelled("arrow")]


def assert_attached(diagram):
    for arrow in diagram.labelled("arrow"):
        for end, tip in zip(diagram.ends(arrow), diagram.connector(arrow).course.points[[0, -1]], strict=True):
            assert distances_to(diagram.layout(end).form.outline, np.array([tip]))[0] < 0.5


@pytest.mark.parametrize("seed", range(8))
def test_fits_recover_the_drawn_box(seed):
    random = Random(seed)
    figure, box = (
        random.choice(["box", "oval", "diamond"]),
        Box.at(500 + 400j, random.uniform(150, 400), random.uniform(60, 110)),
    )
    (stroke,) = drawn(lambda pen: getattr(pen, figure)(box.centre, box.width, box.height), seed)
    form = fitting.fit(["rectangle", "ellipse", "diamond", "triangle", "parallelogram"], [stroke.points])
    assert form.figure == {"box": "rectangle", "oval": "ellipse"}.get(figure, figure)
    assert np.allclose(form.box, box, atol=0.04 * box.diagonal)


def test_a_fit_that_strays_is_refused():
    (stroke,) = drawn(lambda pen: pen.lines(0, 200 + 150j, 150j, 200))
    assert fitting.strays(fitting.fit(["ellipse"], [stroke.points]).outline, [stroke.points])


def test_connectors_are_straightened_squared_and_attached():
    diagram = diagram_of(read(demo_ink()))
    assert_attached(diagram)
    courses = [diagram.connector(arrow).course for arrow in diagram.labelled("arrow")]
    assert [course.style for course in courses] == ["straight"] * 3 + ["elbowed"]
    assert all(min(abs(run.real), abs(run.imag)) < 1e-6 for course in courses for run in np.diff(course.points))


@pytest.mark.parametrize("pack", ["general", "uml"])
def test_text_never_overflows_its_node(pack):
    diagram = diagram_of(
        reworded(read(demo_ink(pack), pack), ["a much longer text than was ever written in this little shape"])
    )
    layouts = [layout for item in diagram.reading if (layout := diagram.layout(item))]
    assert layouts and all(layout.texts for layout in layouts)
    assert all(
        layout.form.area.contains(shapely.box(*text.box))
        for layout in layouts
        for key, whole in layout.texts.items()
        for text in layout.rows.get(key, [whole])
    )


def test_tidy_equalises_aligns_and_evens_out():
    def draw(pen):
        for centre, width, height in ((100 + 100j, 150, 80), (370 + 112j, 170, 90), (680 + 95j, 160, 76)):
            pen.box(centre, width, height)
        pen.arrow(180 + 104j, 280 + 108j)
        pen.arrow(460 + 108j, 595 + 100j)

    diagram = tidied(read(drawn(draw)))
    boxes = [diagram.layout(item).form.box for item in diagram.labelled("rectangle")]
    assert np.ptp([(box.width, box.height, box.top) for box in boxes], axis=0).max() < 0.01
    assert boxes[1].left - boxes[0].right == pytest.approx(boxes[2].left - boxes[1].right, abs=0.01)
    assert_attached(diagram)


@pytest.mark.parametrize("pack", bundled_packs())
def test_tidy_adds_no_contact_and_changes_nothing_when_repeated(pack):
    sketch = read(demo_ink(pack), pack)
    before = contacts(diagram_of(sketch))
    assert contacts(diagram := tidied(sketch)) <= before
    assert not tidy(diagram, pack)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_arrange_keeps_the_graph_and_changes_nothing_when_repeated(layout):
    sketch = read(demo_ink("flowchart"), "flowchart")
    before, moved = edges(diagram_of(sketch)), arrange(diagram_of(sketch), "flowchart", layout)
    assert moved
    sketch.apply(moved)
    after = diagram_of(sketch)
    assert_attached(after)
    assert not arrange(after, "flowchart", layout)
    assert edges(after) == before


def test_moving_a_node_carries_its_text_and_reroutes_round_others():
    sketch = read(drawn(lambda pen: (two_boxes(pen), pen.box(600 + 540j, 150, 110))))
    _, _, node, text, arrow, obstacle = sketch.reading
    old = sketch.strokes[text.key]
    moving.move(editor := Editor(Elements.of(diagram_of(sketch), "general")), node.strokes, Placement(1, 60 + 480j))
    moving.settle(editor)
    sketch.apply(editor.edit("Move"))
    assert np.allclose(sketch.strokes[text.key].points, old.points + 60 + 480j)
    assert sketch.strokes[text.key].drawn is old.drawn
    diagram = diagram_of(sketch)
    assert_attached(diagram)
    arrow = diagram.reading.item_of(arrow.key)
    for path in (*diagram.paths(arrow), curves.flattened(diagram.connector(arrow).course.curve)):
        assert not as_line(path).intersects(diagram.layout(obstacle).form.area)
