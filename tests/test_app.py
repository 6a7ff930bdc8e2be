import threading

import numpy as np
import pytest

from sketchapp.document import library
from sketchapp.ink.geometry import Box, resample
from sketchapp.ink.stroke import box_around
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.settings import Settings
from sketchapp.ui.demo import DemoScript
from sketchapp.ui.input.events import Device, Wheel
from sketchapp.ui.shell import Panel
from tests.drawing import assert_boxes_joined, demo_ink, drawn, summary, two_boxes
from tests.driver import Driver

ACROSS = np.linspace(300 + 500j, 700 + 500j, 41)


@pytest.fixture
def boxes(driver):
    driver.draw(drawn(two_boxes))
    driver.settle()
    return driver


def zigzag(box, passes=9):
    return resample(box.places(np.linspace(0, 1, passes + 1) + 1j * (np.arange(passes + 1) % 2)), 3)


def test_drawing_becomes_a_clean_diagram(boxes):
    assert_boxes_joined(boxes.sketch.reading)
    assert all(map(boxes.stage.is_clean, boxes.sketch.strokes))


def test_nothing_moves_under_the_pen(driver):
    driver.draw(drawn(two_boxes)[:1])
    driver.drag([340 + 288j, 360 + 288j, 340 + 312j, 360 + 312j], lift=False)
    driver.settle()
    assert summary(driver.sketch.reading) == ["rectangle"] and not driver.stage.is_clean(0)
    driver.drag([360 + 312j])
    driver.drag([900 + 700j, 960 + 700j])
    driver.settle()
    assert driver.stage.is_clean(0)


def test_the_view_control_switches_between_ink_clean_and_both(boxes):
    pictures = []
    for view in ("Ink", "Both", "Clean"):
        boxes.tap(view)
        boxes.settle()
        pictures.append(boxes.pixels()[240:360, 240:460])
    assert all(np.abs(pictures[at] - pictures[at - 1]).max() > 40 for at in range(3))
    text, outline = pictures[0][35:85, 50:170], pictures[0][:20]
    assert np.sign(text.min(axis=(0, 1)) @ [1, 0, -1]) == -np.sign(outline.min(axis=(0, 1)) @ [1, 0, -1])


def test_a_panel_may_close_itself_as_it_is_painted(driver):
    class Outdated(Panel):
        def paint(self, ui):
            self.close()

    driver.app.show(Outdated(driver.app))
    driver.frame(0.01)
    assert driver.app.panel is None


def test_a_result_for_undone_ink_is_dropped(driver):
    driver.settle()
    gate = threading.Event()
    driver.draw(drawn(two_boxes)[:1])
    driver.app.board.session.worker.submit(gate.wait)
    driver.key("ctrl+z")
    gate.set()
    driver.settle()
    assert not driver.sketch.reading.items and not driver.stage.shown and not driver.is_inked(350 + 250j)
    driver.tap("Redo")
    driver.settle()
    assert summary(driver.sketch.reading) == ["rectangle"] and driver.is_inked(350 + 250j)


def test_a_recogniser_error_is_shown_and_survived(driver, monkeypatch):
    driver.settle()
    ink = drawn(two_boxes)
    with monkeypatch.context() as broken:
        broken.setattr(Recogniser, "update", lambda *_: 1 / 0)
        driver.draw(ink[:1])
        driver.app.board.session.settle()
    assert "ZeroDivisionError" in driver.app.notice.text
    driver.draw(ink[1:])
    driver.settle()
    assert_boxes_joined(driver.sketch.reading)


def test_ink_is_taken_before_the_models_have_loaded(tmp_path, monkeypatch):
    from sketchapp.engine import recognition

    gate, load = threading.Event(), recognition.load_pack
    monkeypatch.setattr(recognition, "load_pack", lambda *how: gate.wait() and load(*how))
    with Driver(tmp_path / "a.sketch") as driver:
        driver.draw(drawn(two_boxes))
        assert driver.is_inked(350 + 250j) and not driver.sketch.reading.items
        gate.set()
        driver.settle()
        assert_boxes_joined(driver.sketch.reading)


@pytest.mark.parametrize("density", [1, 1.5, 2])
def test_ink_lands_under_the_tip_at_any_scale_pan_and_zoom(tmp_path, density):
    with Driver(tmp_path / "a.sketch", (1500, 1000), density, paper="plain") as driver:
        driver.app.handle(Wheel(500 + 400j, -3j, True), driver.now)
        driver.app.handle(Wheel(500 + 400j, 2 + 1j, False), driver.now)
        driver.app.resize(1000 + 1000j, density)
        driver.settle()
        for x in range(400, 601, 10):
            driver.send(x + 600j, x < 600)
        driver.frame()
        rows, columns = np.nonzero(driver.pixels()[500:700, 300:700].min(axis=2) < 128)
        assert (rows.mean() + 500.5, columns.min() + 300) == (pytest.approx(600, abs=0.6), pytest.approx(400, abs=3))
        assert driver.sketch.strokes[0].zoom == pytest.approx(1.15**3)


def test_pressure_or_a_fixed_width_colours_and_the_highlighter(driver):
    driver.tap("Colour and width", "Red", "Colour and width", "Thick")
    driver.drag(ACROSS, pressure=0.9)
    driver.tap("Menu", "Settings", "Fixed", "Close", "Highlighter")
    driver.drag(ACROSS + 80j)
    driver.settle()
    red, marker = driver.sketch.in_order()
    assert (red.style.colour, red.style.width, red.pressures[0]) == ("#dc2626", 4, 0.9)
    assert marker.style.highlighter and marker.pressures is None and not driver.sketch.reading.item_of(marker.id)
    assert (Settings.load().colour, Settings.load().pressure) == ("#dc2626", False)


def test_the_eraser_end_and_the_barrel_button_erase_and_drawing_resumes(driver):
    driver.drag(ACROSS)
    driver.drag([500 + 470j, 500 + 530j], device=Device.ERASER)
    assert not driver.sketch.strokes
    driver.key("ctrl+z")
    driver.drag([500 + 470j, 500 + 530j], lift=False, barrel=True)
    driver.drag([500 + 540j, 500 + 640j])
    assert [round(stroke.box.height) for stroke in driver.sketch.strokes.values()] == [100]


def test_the_partial_eraser_cuts_a_stroke_and_undoes_in_one_step(driver):
    driver.drag(ACROSS)
    driver.tap("Eraser", "Eraser options", "Parts")
    driver.drag([500 + 470j, 500 + 500j, 520 + 500j, 520 + 530j])
    left, right = sorted(stroke.box for stroke in driver.sketch.strokes.values())
    assert (left.left, left.right, right.left, right.right) == pytest.approx((300, 491, 529, 700), abs=3)
    driver.tap("Undo")
    assert list(driver.sketch.strokes) == [0]


def test_erasing_typed_text_takes_the_word_touched(driver):
    driver.draw(drawn(lambda pen: pen.write("green moon", 500 + 400j)))
    driver.settle()
    (typed,) = driver.stage.piece_of(0).marks
    driver.drag([complex(typed.box.right - 12, 400)], device=Device.ERASER)
    driver.settle()
    assert summary(driver.sketch.reading) == ["green"]


def test_a_palm_neither_draws_nor_disturbs_and_fingers_pan_and_pinch(driver):
    driver.drag(ACROSS[:20], lift=False)
    driver.drag([800 + 700j, 830 + 720j], lift=False, device=Device.FINGER, finger=7)
    driver.drag(ACROSS[20:])
    driver.frame(5)
    driver.drag([850 + 750j], device=Device.FINGER, finger=7)
    assert (
        np.allclose(driver.sketch.strokes[0].points, ACROSS)
        and len(driver.sketch.strokes) == 1
        and driver.app.view.corner == 0
    )
    for place, finger in ((400 + 400j, 1), (600 + 400j, 2), (300 + 400j, 1), (700 + 400j, 2)):
        driver.send(place, True, Device.FINGER, finger=finger)
    assert driver.app.view.zoom == pytest.approx(2) and driver.on_screen(500 + 400j) == pytest.approx(500 + 400j, abs=1)


def test_scratching_out_takes_a_word_with_its_dots_and_can_be_undone(boxes):
    word = boxes.sketch.reading.item_of(max(boxes.sketch.strokes) - 3)
    count, box = len(boxes.sketch.strokes), box_around(boxes.sketch.strokes[key] for key in word.strokes)
    boxes.drag(zigzag(box._replace(top=box.top + 7)))
    boxes.settle()
    assert summary(boxes.sketch.reading) == ["rectangle", "start", "rectangle", "arrow"]
    boxes.key("ctrl+z")
    assert len(boxes.sketch.strokes) == count + 1


def test_filling_in_a_diamond_or_shading_a_box_erases_nothing(driver):
    driver.draw(drawn(lambda pen: (pen.diamond(400 + 400j, 50, 34), pen.box(700 + 400j, 120, 80))))
    along = np.linspace(-1, 1, 12)
    driver.drag(resample(400 + 400j + 23 * along + 16j * (1 - abs(along)) * (-1) ** np.arange(12), 2))
    driver.drag(zigzag(Box.at(700 + 400j, 116, 78), 14))
    assert len(driver.sketch.strokes) == 4


def test_holding_at_a_stroke_s_end_snaps_it_at_once(driver):
    driver.drag(drawn(two_boxes)[0].points, lift=False)
    driver.frame(0.7)
    driver.app.board.session.settle()
    driver.frame()
    assert driver.stage.is_clean(0)


@pytest.mark.parametrize("how", ["long press", "finger tap", "right click"])
def test_a_pen_tap_is_a_dot_and_other_presses_open_an_item(boxes, how):
    count = len(boxes.sketch.strokes)
    if how == "long press":
        boxes.hold(280 + 330j)
    elif how == "finger tap":
        boxes.drag([280 + 330j], device=Device.FINGER)
    else:
        boxes.send(280 + 330j, False, Device.MOUSE, barrel=True)
        boxes.send(280 + 330j, False, Device.MOUSE)
    assert boxes.app.panel.item.label == "rectangle" and len(boxes.sketch.strokes) == count
    boxes.key("escape")
    boxes.drag([280 + 330j])
    assert len(boxes.sketch.strokes) == count + 1


def test_the_lasso_moves_resizes_copies_recolours_and_deletes(boxes):
    def ink():
        return {key: (stroke.points.tolist(), stroke.style) for key, stroke in boxes.sketch.strokes.items()}

    before, steps = ink(), len(boxes.app.board.session.history.undos)
    boxes.lasso(Box(690, 230, 920, 380))
    boxes.drag([800 + 304j, 800 + 400j, 820 + 560j])
    corner = boxes.app.board.selection_box.grown(10).places([1 + 1j])[0]
    boxes.drag([corner, corner + 105 + 55j])
    boxes.settle()
    assert_boxes_joined(boxes.sketch.reading)
    assert boxes.app.board.selection_box.width == pytest.approx(305, abs=8) and not boxes.is_inked(800 + 254j)
    boxes.tap("Style", "Blue")
    boxes.key("escape")
    boxes.tap("Copy", "Duplicate", "Delete")
    boxes.key("ctrl+v")
    blue = [stroke for stroke in boxes.sketch.strokes.values() if stroke.style.colour]
    assert len(blue) == 2 * len(boxes.app.board.selection)
    while len(boxes.app.board.session.history.undos) > steps:
        boxes.key("ctrl+z")
    assert ink() == before


def test_typed_text_with_an_input_method_and_on_screen_keys(driver):
    driver.tap("Type")
    driver.drag([500 + 400j])
    driver.type("にほ", composing=True)
    driver.key("return")
    driver.type("日本")
    driver.tap("Shift", "A", "b", "Backspace", "Done")
    assert [note.text for note in driver.sketch.notes.values()] == ["日本A"]
    driver.drag([510 + 400j])
    driver.key("home")
    driver.type("x")
    driver.key("return")
    assert [note.text for note in driver.sketch.notes.values()] == ["x日本A"]


def test_search_finds_handwriting_through_alternatives_and_jumps_to_it(boxes):
    word = next(item for item in boxes.sketch.reading if item.text == "finish")
    for query in ("FINI", word.alternatives[-1].value):
        boxes.app.view.corner = 9000 + 9000j
        boxes.key("ctrl+f")
        boxes.type(query)
        boxes.key("return")
        boxes.settle()  # the sketch is made ready to search in the background
        assert abs(boxes.app.view.box.centre - (800 + 304j)) < 12


def test_new_looks_are_not_held_back_by_the_tap_that_made_a_selection(boxes):
    line = next(item for item in boxes.sketch.reading if item.text == "finish")
    piece = boxes.stage.shown[line.key]
    for down in (True, False):
        boxes.send(boxes.on_screen(piece.box.centre), down)
    assert boxes.app.board.selection
    boxes.stage.offer([piece], boxes.now)
    boxes.settle()
    assert not boxes.stage.busy


def test_tidy_and_arrange_are_one_step_each_and_animate(driver):
    driver.draw(demo_ink("flowchart"), 60 + 80j)
    driver.settle()
    undos = driver.app.board.session.history.undos
    for taps in (["Tidy"], ["Menu", "Arrange: layered"]):
        count = len(undos)
        driver.tap(*taps)
        driver.app.board.session.settle()
        driver.frame(0.01)
        assert driver.stage.easings
        driver.settle()
        driver.tap(*taps)
        driver.settle()
        assert len(undos) == count + 1


def test_a_suggested_pack_can_be_taken_worked_and_undone(driver):
    driver.draw(demo_ink("logic"), 60)
    driver.app.board.session.settle()
    driver.tap("Switch", "What it means")
    driver.settle()
    driver.tap("Switch C")
    driver.settle()
    assert driver.sketch.pack == "logic" and driver.app.meaning.insight.lines == ["Y = (A · B) + ¬C", "Y is now 0"]
    driver.tap("Undo")
    driver.settle()
    assert "wire" not in summary(driver.sketch.reading) and driver.app.board.session.pack.name == "general"


def test_the_library_renames_bins_and_restores(home):
    with Driver(library.new_path("first")) as driver:
        driver.draw(drawn(two_boxes))
        driver.tap("Menu", "Sketches", "Rename first", "Clear", "x", "Done")
        driver.tap("Menu", "New sketch", "Menu", "Sketches", "Move x to the bin")
        assert (library.sketches(), [path.stem for path in library.sketches(binned=True)]) == ([], ["x"])
        driver.tap("Bin", "Restore x", "Sketches", "x")
        driver.settle()
        assert_boxes_joined(driver.sketch.reading)


def test_an_export_never_replaces_a_file_unasked(boxes, tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)
    (tmp_path / "test.svg").write_text("mine")
    boxes.lasso(Box(230, 230, 460, 380))
    boxes.tap("Export selection", "svg", "Save", "Keep both")
    boxes.settle()
    exported = (tmp_path / "test 2.svg").read_text()
    assert (tmp_path / "test.svg").read_text() == "mine" and ">start<" in exported and "finish" not in exported


def test_a_bad_file_leaves_the_open_sketch_as_it_is(boxes, tmp_path):
    (tmp_path / "bad.xopp").write_text("<xournal")
    sketch = boxes.sketch
    boxes.app.open(tmp_path / "bad.xopp")
    boxes.frame()
    assert boxes.sketch is sketch and "bad.xopp" in boxes.app.notice.text


def test_the_demo_goes_through_the_pen_s_path(driver):
    script = DemoScript(driver.app.board.session.pack)
    while (events := script(driver.app, driver.now)) is not None:
        for event in events:
            driver.app.handle(event, driver.now)
        driver.frame(0.2)
    driver.settle()
    assert "idea → sketch it" in driver.app.meaning.insight.lines


def test_frames_that_are_only_patched_are_the_same_as_whole_ones(driver):
    """A stroke and its turning clean repaint only where they are, and only that is copied to the screen."""
    driver.drag(ACROSS)
    driver.settle()
    shown, patched = driver.pixels(), 0

    def frame(seconds):
        nonlocal patched
        driver.now += seconds
        driver.app.tick(driver.now)
        parts, pixels = driver.app.paint(driver.surface.getCanvas()), driver.pixels()
        for left, top, right, bottom in (map(int, part) for part in parts):
            shown[top:bottom, left:right] = pixels[top:bottom, left:right]
        patched += bool(parts) and all(part.width < 1280 for part in parts)
        return parts

    for stroke in drawn(lambda pen: (pen.box(300 + 126j, 300, 100), pen.oval(600 + 250j, 200, 100))):
        for at, point in enumerate(stroke.points):
            driver.send(point, at + 1 < len(stroke.points))
            if at % 9 == 0:
                frame(0)
    for seconds in (0, 2, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1):
        frame(seconds)
        driver.app.board.session.settle()
    while frame(1):
        pass
    driver.app.paint(driver.surface.getCanvas(), whole=True)
    assert patched > 20 and np.abs(shown - driver.pixels()).max() < 40
