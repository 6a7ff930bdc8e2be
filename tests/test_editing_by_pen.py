"""The clean diagram, edited in the app as a user would."""

import itertools

import numpy as np
import pytest

from sketchapp.document.elements import CENTRED
from sketchapp.document.sketch import Edit
from sketchapp.editing.editor import Editor
from sketchapp.editing.routes import shaft_of
from sketchapp.editing.structure import middle_of
from sketchapp.engine.notes import Notes
from sketchapp.ink.geometry import Box, as_line, distances_to, resample
from sketchapp.packs.graph import describe_edges
from sketchapp.render.scene import Text
from sketchapp.ui import hits
from sketchapp.ui.handles import handles_of
from sketchapp.ui.input.events import Device
from tests.drawing import demo_ink, drawn, two_boxes
from tests.driver import Driver

LINE = "paint the door red"


@pytest.fixture
def boxes(driver):
    return with_ink(driver, two_boxes)


def with_ink(driver, draw):
    driver.draw(drawn(draw))
    driver.settle()
    return driver


def diagram(driver):
    driver.settle()
    return driver.app.board.session.loaded.diagram(driver.sketch)


def edges(driver):
    return describe_edges(diagram(driver))


def node(driver, name):
    now = diagram(driver)
    (item,) = (item for item in now.reading if not item.is_text and now.caption(item) == name)
    return driver.app.board.elements.get(item.key)


def frame(driver, name):
    return node(driver, name).form.box


def arrows(driver):
    driver.settle()
    return [each for each in driver.app.board.elements if each.connector]


def select(driver, name):
    driver.key("escape") if driver.app.board.selection else None
    box = frame(driver, name)
    driver.drag([box.places([0.3])[0]])
    assert driver.app.board.selection == set(node(driver, name).strokes)


def pull(driver, start, end, **how):
    driver.drag(np.linspace(start, end, 6), **how)


def typed_words(driver):
    driver.settle()
    pieces = [piece for piece in driver.stage.shown.values() if piece.item.is_text]
    found = [
        (word.text, Box(*ground.bounds))
        for piece in pieces
        for word, (ground, _) in zip(piece.item.words, hits.parts_of(piece), strict=True)
    ]
    return dict(sorted(found, key=lambda pair: pair[1].left))


def wide_line(driver):
    """Handwriting that is much longer than its type."""
    for stroke in drawn(lambda pen: pen.write(LINE, 0j, 24, centred=False)):
        driver.drag(stroke.points.real * 1.5 + 1j * stroke.points.imag + 200 + 300j)
    words = typed_words(driver)
    ink_end = max(stroke.box.right for stroke in driver.sketch.strokes.values())
    assert list(words) == LINE.split() and words["red"].right < ink_end - words["red"].width
    return words


def test_the_eraser_takes_the_word_that_is_shown_and_the_rest_stay_put(driver):
    words = wide_line(driver)
    pull(driver, words["door"].centre - 20j, words["door"].centre + 20j, device=Device.ERASER)
    left = typed_words(driver)
    assert list(left) == ["paint", "the", "red"] and all(np.allclose(left[word], words[word]) for word in left)
    assert Notes(driver.sketch, driver.app.board.session.loaded).text().strip() == "paint the red"
    driver.key("ctrl+z")
    assert typed_words(driver) == words


def test_scribbling_takes_the_word_that_is_shown(driver):
    box = wide_line(driver)["door"]
    driver.drag(resample(box.places(np.arange(10) % 2 + 1j * np.linspace(0.1, 0.9, 10)), 3))
    assert list(typed_words(driver)) == ["paint", "the", "red"]


@pytest.mark.parametrize(("height", "label"), [(1.15, "underline"), (0.55, "strike")])
def test_a_rule_stays_on_the_typed_word_that_it_was_drawn_on(driver, height, label):
    words = wide_line(driver)
    driver.drag(resample(words["door"].places([1j * height, 1 + 1j * height]), 3))
    assert typed_words(driver) == words
    (rule,) = (piece for piece in driver.stage.shown.values() if not piece.item.is_text)
    shown = Box.union(mark.box for mark in rule.marks or rule.ink)
    assert rule.item.label == label and abs(shown.centre - words["door"].centre) < words["door"].height


def test_writing_goes_on_from_the_visible_end_of_a_line(driver):
    end = wide_line(driver)["red"]
    with_ink(driver, lambda pen: pen.write("again", complex(end.right + 16, end.centre.imag), 24, centred=False))
    words = typed_words(driver)
    assert list(words) == [*LINE.split(), "again"]
    assert words["again"].top == pytest.approx(end.top) and 0 < words["again"].left - end.right < end.height


def test_a_lasso_takes_typed_words_where_they_are_shown_and_they_can_be_dragged_off(driver):
    words = wide_line(driver)
    driver.lasso(words["door"].grown(3))
    pull(driver, words["door"].centre, words["door"].centre + 200j)
    after = typed_words(driver)
    assert np.allclose(after["door"], words["door"].moved(200j)) and np.allclose(after["red"], words["red"])


def test_a_lasso_never_tears_a_dash_off_an_arrow(driver):
    def draw(pen):
        pen.box(300 + 300j, 160, 90)
        pen.box(800 + 300j, 160, 90)
        pen.dashes(386 + 300j, 712 + 300j)
        pen.head(714 + 300j, 600 + 300j)

    (arrow,) = arrows(with_ink(driver, draw))
    driver.lasso(Box(200, 230, 470, 370))
    assert driver.app.board.selection and driver.app.board.selection.isdisjoint(arrow.strokes)


def test_a_tap_selects_and_a_drag_takes_the_label_and_the_connector_along(boxes):
    count, old = len(boxes.sketch.strokes), frame(boxes, "finish")
    select(boxes, "finish")
    pull(boxes, old.centre, old.centre - 400 + 300j)
    new = frame(boxes, "finish")
    assert np.allclose(new, old.moved(-400 + 300j), atol=7) and edges(boxes) == ["start → finish"]
    tip = shaft_of(arrows(boxes)[0])[[-1]]
    assert distances_to(node(boxes, "finish").form.outline, tip)[0] < 0.5 and boxes.is_inked(tip[0])
    boxes.drag([100 + 700j])
    assert not boxes.app.board.selection and len(boxes.sketch.strokes) == count
    boxes.key("ctrl+z")
    assert frame(boxes, "finish") == old and not boxes.sketch.elements


def test_a_tap_on_bare_paper_or_inside_a_box_is_still_a_dot(boxes):
    count = len(boxes.sketch.strokes)
    boxes.drag([frame(boxes, "start").places([0.1 + 0.5j])[0]])
    boxes.drag([500 + 600j])
    assert len(boxes.sketch.strokes) == count + 2


def test_a_drag_snaps_into_line(boxes):
    start, old = frame(boxes, "start"), frame(boxes, "finish")
    select(boxes, "finish")
    pull(boxes, old.centre, start.centre + 4 + 250j)
    assert frame(boxes, "finish").centre.real == pytest.approx(start.centre.real)


def test_handles_resize_a_node_and_its_label_stays_in_the_middle(boxes):
    old = frame(boxes, "start")
    select(boxes, "start")
    (corner,) = (handle.place for handle in handles_of(boxes.app.board) if handle.share == 1j)
    pull(boxes, corner, corner - 60 + 90j)
    new = frame(boxes, "start")
    assert np.allclose(new, (old.left - 60, old.top, old.right, old.bottom + 90))
    assert abs(typed_words(boxes)["start"].centre - new.centre) < 4 and edges(boxes) == ["start → finish"]


def three_boxes(pen):
    two_boxes(pen)
    pen.box(560 + 600j, 130, 70)
    pen.write("wait", 560 + 600j)


def test_a_connector_s_end_goes_to_another_node_and_its_middle_round_an_obstacle(driver):
    (arrow,) = arrows(with_ink(driver, three_boxes))
    driver.drag([middle_of(arrow)])
    pull(driver, middle_of(arrow), 570 + 130j)
    assert distances_to(shaft_of(arrows(driver)[0]), np.array([570 + 130j]))[0] < 3
    assert edges(driver) == ["start → finish"]
    pull(driver, shaft_of(arrows(driver)[0])[-1], frame(driver, "wait").centre)
    assert edges(driver) == ["start → wait"]


def test_a_node_dropped_on_a_connector_splits_it(driver):
    (arrow,) = arrows(with_ink(driver, three_boxes))
    select(driver, "wait")
    pull(driver, frame(driver, "wait").centre, middle_of(arrow))
    assert edges(driver) == ["start → wait", "wait → finish"]
    driver.key("ctrl+z")
    assert edges(driver) == ["start → finish"]


def test_a_box_is_added_in_the_middle_and_named_from_the_keys(boxes):
    for _ in range(3):
        boxes.key("tab")
    boxes.key("n")
    boxes.type("check")
    boxes.key("return")
    assert edges(boxes) == ["start → check", "check → finish"]


def test_a_long_new_name_wraps_and_the_box_grows_to_hold_it(boxes):
    select(boxes, "start")
    boxes.key("return")
    boxes.type(name := "collect every parcel from the depot and weigh each of them twice over")
    boxes.key("return")
    assert edges(boxes) == [f"{name} → finish"]
    rows = [mark for piece in boxes.stage.shown.values() for mark in piece.marks if isinstance(mark, Text)]
    rows = [row for row in rows if row.text != "finish"]
    assert len(rows) > 1 and all(frame(boxes, name).encloses(row.box) for row in rows)


def test_typed_text_is_a_label_in_a_box_and_beside_a_connector(driver):
    def draw(pen):
        pen.box(350 + 300j, 200, 100)
        pen.box(800 + 304j, 200, 100)
        pen.arrow(456 + 300j, 694 + 303j)

    with_ink(driver, draw).key("t")
    for place, text in ((330 + 290j, "Kettle"), (780 + 320j, "Teapot"), (550 + 280j, "pour")):
        driver.drag([place])
        driver.type(text)
        driver.key("return")
        driver.settle()
    assert edges(driver) == ["Kettle → Teapot  (pour)"]
    driver.key("p")
    select(driver, "Teapot")
    pull(driver, 800 + 330j, 500 + 650j)
    assert edges(driver) == ["Kettle → Teapot  (pour)"]
    assert frame(driver, "Teapot").holds(next(n for n in driver.sketch.notes.values() if n.text == "Teapot").box.centre)


def test_the_eraser_takes_one_word_of_typed_text(driver):
    driver.key("t")
    driver.drag([300 + 300j])
    driver.type("one two three")
    driver.key("return")
    (note,) = driver.sketch.notes.values()
    middle = hits.words_of(note)[1][1].centre
    driver.drag(np.linspace(middle - 30j, middle + 30j, 20), device=Device.ERASER)
    assert [note.text for note in driver.sketch.notes.values()] == ["one three"]


def contained(pen):
    two_boxes(pen)
    pen.box(575 + 300j, 760, 260)
    pen.box(560 + 620j, 130, 70)
    pen.write("wait", 560 + 620j)


def holder_of(driver, name):
    now = diagram(driver)
    return now.container(now.reading.items[node(driver, name).key])


def test_a_container_carries_its_contents_and_its_fill_hides_none(driver):
    old = frame(with_ink(driver, contained), "start")
    container = driver.app.board.elements.get(holder_of(driver, "start").key)
    driver.drag([container.form.box.places([0.3])[0]])
    driver.tap("Style", "Yellow fill")
    driver.key("escape")
    pull(driver, 560 + 200j, 620 + 250j)
    driver.key("escape")
    new = frame(driver, "start")
    assert np.allclose(new, old.moved(60 + 50j), atol=7) and edges(driver) == ["start → finish"]
    assert driver.is_inked(new.places([0.5])[0])
    place = driver.on_screen(new.corner - 12 - 12j)
    assert driver.pixels()[round(place.imag), round(place.real)].tolist() in ([0xFD, 0xF0, 0xC4], [0xC4, 0xF0, 0xFD])


def test_a_node_is_dragged_into_a_container_and_out_again(driver):
    select(with_ink(driver, contained), "wait")
    pull(driver, frame(driver, "wait").centre, 560 + 380j)
    assert holder_of(driver, "wait") == holder_of(driver, "start") is not None
    pull(driver, frame(driver, "wait").centre, 560 + 640j)
    assert holder_of(driver, "wait") is None


def test_restyling_a_connector_and_changing_a_symbol(boxes):
    boxes.drag([middle_of(arrows(boxes)[0])])
    boxes.tap("Style", "Red", "Thick", "Dashed", "Curved", "Start: open", "End: filled triangle")
    (arrow,) = arrows(boxes)
    assert (arrow.connector.course.style, *arrow.connector[1:]) == ("curved", ("open", "filled triangle"), True)
    shaft = boxes.stage.piece_of(arrow.key).marks[0]
    assert shaft.dashed and shaft.width > 3 and shaft.colour and edges(boxes) == ["start ↔ finish"]
    boxes.key("escape")
    select(boxes, "finish")
    boxes.tap("Style", "Change into…", "cylinder", "Bold", "Larger", "Another fill", "Hue")
    changed = node(boxes, "finish")
    (label,) = (each for each in Editor(boxes.app.board.elements).texts_of(changed) if each.stands == CENTRED)
    assert (changed.item.label, changed.form.figure) == ("cylinder",) * 2 and changed.fill and label.type[0].bold
    assert distances_to(changed.form.outline, shaft_of(arrows(boxes)[0])[[-1]])[0] < 1


def test_aligning_distributing_and_grouping(driver):
    with_ink(driver, three_boxes).key("ctrl+a")
    driver.tap("Align, order and more", "Align top", "Distribute across", "Group")
    first, middle, last = (frame(driver, name) for name in ("start", "wait", "finish"))
    assert first.top == pytest.approx(middle.top) == pytest.approx(last.top)
    assert middle.left - first.right == pytest.approx(last.left - middle.right)
    assert not as_line(shaft_of(arrows(driver)[0])).intersects(node(driver, "wait").form.area)
    driver.key("escape")
    driver.drag([middle.places([0.3 + 1j])[0]])
    assert driver.app.board.selection == set(driver.sketch.strokes)


def test_the_order_decides_which_fill_is_on_top(boxes):
    for name, fill in (("start", "Red fill"), ("finish", "Green fill")):
        select(boxes, name)
        boxes.tap("Style", fill)
        boxes.key("escape")
    pull(boxes, frame(boxes, "finish").centre, frame(boxes, "start").centre + 150 + 60j)
    place = boxes.on_screen(frame(boxes, "finish").corner + 22 + 14j)

    def is_green():
        boxes.settle()
        return boxes.pixels()[round(place.imag), round(place.real)].argmax() == 1

    assert is_green()
    boxes.key("ctrl+[")
    assert not is_green()


def test_a_duplicate_keeps_the_look_and_the_meaning_and_all_reopens(tmp_path):
    with Driver(tmp_path / "a.sketch") as first:
        with_ink(first, two_boxes).tap("Tidy")
        first.settle()
        first.tap("Menu", "Diagram theme", "Blue")
        first.key("escape")
        first.key("ctrl+a")
        first.key("ctrl+d")
        first.key("escape")
        first.key("f")
        assert edges(first) == ["start → finish"] * 2
        nodes = [each for each in first.app.board.elements if each.form]
        assert len({(each.fill, round(each.form.box.width, 3)) for each in nodes}) == 1 and nodes[0].fill
    with Driver(tmp_path / "a.sketch") as second:
        second.key("f")
        assert edges(second) == ["start → finish"] * 2
        assert np.abs(second.pixels() - first.pixels())[100:700, 100:1200].max() < 40


def test_the_keys_move_and_resize(boxes):
    old = frame(boxes, "start")
    for key in ("tab", "shift+down", "ctrl+shift+left"):
        boxes.key(key)
    assert np.allclose(frame(boxes, "start"), (old.left, old.top + 20, old.right - 20, old.bottom + 20))


def test_a_moved_box_takes_new_ink_and_corrections(boxes):
    select(boxes, "finish")
    pull(boxes, 800 + 330j, 800 + 480j)
    boxes.key("escape")
    box = frame(boxes, "finish")

    def more(pen):
        pen.box(350 + 620j, 200, 100)
        pen.write("rest", 350 + 620j)
        pen.arrow(456 + 600j, complex(box.left - 5, box.bottom - 15))

    assert edges(with_ink(boxes, more)) == ["start → finish", "rest → finish"]
    boxes.hold(middle_of(arrows(boxes)[0]))
    boxes.tap("Reverse")
    assert edges(boxes) == ["finish → start", "rest → finish"]
    tip = boxes.stage.piece_of(arrows(boxes)[0].key).marks[1].box.centre
    assert frame(boxes, "start").grown(15).holds(tip)


def test_a_box_drawn_round_moved_writing_takes_it_as_its_label(driver):
    with_ink(driver, lambda pen: pen.write("start", 300 + 300j))
    driver.drag([typed_words(driver)["start"].centre])
    pull(driver, typed_words(driver)["start"].centre, 500 + 400j)
    driver.key("escape")
    select(with_ink(driver, lambda pen: pen.box(500 + 400j, 200, 100)), "start")
    pull(driver, 440 + 420j, 740 + 420j)
    assert frame(driver, "start").encloses(typed_words(driver)["start"]) and frame(driver, "start").left > 650


def test_what_an_erased_container_held_is_in_the_one_outside(driver):
    with_ink(driver, lambda pen: (two_boxes(pen), pen.box(350 + 300j, 280, 180), pen.box(575 + 300j, 860, 300)))
    driver.tap("Menu", "Diagram theme", "Plain")
    driver.key("escape")
    inner, outer = holder_of(driver, "start"), holder_of(driver, "finish")
    assert inner != outer
    driver.drag([driver.app.board.elements.get(inner.key).form.box.places([0.3])[0]])
    driver.key("delete")
    assert holder_of(driver, "start") == outer


def test_a_member_is_typed_into_a_class_and_takes_a_row_of_its_own(driver):
    driver.app.board.do(Edit("Pack", facts={"pack": "uml"}))
    driver.draw(demo_ink("uml"))
    now = diagram(driver)
    owner = max(now.labelled("class"), key=lambda item: len(now.reading.texts_of(item)))
    member = now.reading.texts_of(owner)[1]
    driver.app.board.select(member.strokes)
    for key in ("return", "end", "shift+return"):
        driver.key(key)
    driver.type(added := "kind: RatherLongEnumeration")
    driver.key("return")
    now = diagram(driver)
    owner = now.reading.items[owner.key]
    rows = [now.typed(text) for text in now.reading.texts_of(owner)]
    assert all(now.layout(owner).form.box.encloses(row.box) for row in rows)
    assert not any(one.box.grown(-1).meets(other.box) for one, other in itertools.combinations(rows, 2))
    assert driver.app.board.session.pack.exports[".puml"](now).count("RatherLongEnumeration") == 1
    (key,) = driver.sketch.notes
    assert driver.stage.others_in(Box.at(next(row for row in rows if row.text == added).box.centre, 0, 0)) == [key]
