"""What is on the canvas is what the sketch gives, however it came to be."""

from dataclasses import replace

import pytest

import sketchapp
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.messages import Piece
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.recognition.reading import Change, Correction
from sketchapp.ui.easing import same_look
from tests.drawing import demo_ink, drawn
from tests.driver import Driver
from tests.monkey import canvas_pixels, unlike
from tests.pages import UNSURE, two_nodes


def moved_node(sketch, page):
    node = sketch.reading.item_of(sketch.reading.items[page.name].of)
    for key in node.strokes:
        sketch.strokes[key] = sketch.strokes[key].moved(Placement(1, 9 + 12j))
    return node


def longer_name(sketch, page):
    return replace(sketch.reading.items[page.name], text="one_name_so_long_that_its_box_has_to_grow_to_hold_it_all")


@pytest.mark.parametrize("change", [moved_node, longer_name])
def test_a_change_to_one_item_renews_the_looks_that_depend_on_it(change):
    sketch, pack = (page := two_nodes()).sketch(), sketchapp.load_pack()
    diagram = pack.diagram(sketch, best_guess=True)
    before = {item.key: diagram.marks(item) for item in sketch.reading}
    sketch.reading.apply(Change([], [changed := change(sketch, page)]))
    renewed = {item.key for item in diagram.refresh(Change([], [changed]))}
    fresh = pack.diagram(sketch, best_guess=True)
    altered = {item.key for item in sketch.reading if not same_look(before[item.key], fresh.marks(item))}
    assert page.connector in altered and altered <= renewed
    assert all(same_look(diagram.marks(item), fresh.marks(item)) for item in sketch.reading)


def test_a_shape_that_has_become_unsure_is_shown_as_it_will_be_when_reopened(tmp_path):
    with Driver(two_nodes().save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        piece = driver.stage.piece_of(0)
        dipped = replace(piece.item, confidence=0.3)
        driver.sketch.reading.apply(Change([], [dipped]))
        driver.stage.offer([Piece(dipped, piece.ink, None, piece.box)], driver.now)
        driver.frame(1)
        assert piece.marks and not driver.stage.is_clean(0)


def test_a_line_that_was_typed_regardless_reopens_exactly_as_sure():
    ink = drawn(lambda pen: (pen.write("start", 0j), pen.box(140 + 0j, 110, 60)))  # a doubtful grouping
    pack, sketch = sketchapp.load_pack(), Sketch(ink)
    sketch.corrections[sketch.new_id()] = Correction(tuple(sketch.strokes), "text", type_anyway=True)
    sketch.reading = pack.read_sketch(sketch)
    assert list(pack.read_sketch(sketch)) == list(sketch.reading)


def assert_tiles_are_fresh(driver):
    driver.settle()
    cached = canvas_pixels(driver)
    driver.app.board.tiles.invalidate()
    driver.settle()
    assert unlike(cached, canvas_pixels(driver)) == 0


@pytest.mark.parametrize("view", ["ink", "clean"])
@pytest.mark.parametrize("pause", [0.05, 2])
def test_arrange_and_undo_leave_nothing_unpainted(tmp_path, view, pause):
    with Driver(tmp_path / "a.sketch", view=view) as driver:
        driver.draw(demo_ink("flowchart"), 60 + 80j)
        driver.settle()
        driver.tap("Menu", "Arrange: radial")
        driver.app.board.session.settle()
        driver.frame(pause)
        driver.key("ctrl+z")
        for _ in range(20):
            driver.frame(0.001)
        assert_tiles_are_fresh(driver)


def test_a_clean_shape_that_is_moved_and_goes_back_to_ink_is_painted_where_it_is(tmp_path):
    with Driver(two_nodes().save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        piece, stage = driver.stage.piece_of(0), driver.stage
        ink = piece.ink[0].moved(Placement(1, 300j))
        driver.app.board.session.on_pieces = lambda pieces: None
        driver.app.board.do(Edit("Move", {0: ink}))
        driver.settle()
        drawing = replace(driver.sketch.reading.item_of(0), label="other", confidence=UNSURE)
        stage.offer([Piece(drawing, (ink,), None, Box(*ink.box))], driver.now)
        assert_tiles_are_fresh(driver)
        assert driver.is_inked(350 + 550j)
