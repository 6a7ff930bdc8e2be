"""Type keeps off other type, stays under what was drawn on its words, and wraps when it is too long."""

import cmath
from dataclasses import replace
from itertools import combinations
from random import Random

import numpy as np
import pytest
import shapely

from sketchapp.beautify import clearance
from sketchapp.document.sketch import Sketch
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.recognition.reading import Change, Reading, Word
from sketchapp.render.scene import Text
from sketchapp.ui.input.events import Device
from tests.drawing import drawn
from tests.test_clean import Page, ring, word_box
from tests.test_editing_by_pen import pull, typed_words, wide_line

WORDS = ["green", "apples", "water", "plants", "return", "each", "book", "no", "room"]


def turn(page, strokes, angle, about):
    for key in strokes:
        page.strokes[key] = Stroke(key, (page.strokes[key].points - about) * cmath.rect(1, angle) + about)


def type_of(diagram, item):
    return [mark for mark in diagram.marks(item) or () if isinstance(mark, Text)]


@pytest.mark.parametrize("seed", range(12))
def test_type_never_lies_on_type(seed):
    random, page = Random(seed), Page(seed)
    for row in range(7):
        centre = complex(random.uniform(250, 400), row * random.uniform(17, 26))
        line = page.text(" ".join(random.sample(WORDS, random.randint(1, 4))), centre)
        turn(page, line.strokes, random.choice((0, random.uniform(-0.2, 0.2))), centre)
    diagram = page.diagram()
    typed = [type_of(diagram, item) for item in page.items]
    assert any(typed) and not any(clearance.overlap(first, second) for first, second in combinations(typed, 2))


def test_a_word_written_over_a_line_leaves_both_as_ink():
    line, over = (page := Page()).text("water the plants", 300 + 100j), page.text("feed", 230 + 101j)
    apart = page.text("green apples", 300 + 150j)
    assert [bool(page.diagram().marks(item)) for item in (line, over, apart)] == [False, False, True]


def test_an_underline_stays_under_its_word_on_a_line_written_uphill():
    line = (page := Page()).text("return each green book today", 300 + 100j)
    underline = page.shape("underline", [446 + 114j, 524 + 114j])
    turn(page, page.strokes, -0.11, 300 + 100j)
    page.items[1] = underline = replace(underline, confidence=0.1)  # so it stays ink, where it was drawn
    diagram = page.diagram()
    word, rule = word_box(diagram, line, "today"), diagram.box(underline)
    assert rule.left < word.centre.real < rule.right and 6 < rule.centre.imag - word.centre.imag < 22


def test_a_ring_round_part_of_a_word_keeps_the_line_ink():
    line = (page := Page()).text("watermelon", 300 + 100j)
    page.shape("ellipse", ring(Box.at(340 + 100j, 36, 34)))
    assert page.diagram().marks(line) is None


def test_a_ring_round_a_last_sign_keeps_it():
    line = (page := Page()).text("green apples o", 300 + 100j)
    circled = page.shape("ellipse", ring(Box.at(404 + 100j, 30, 34)))
    diagram = page.diagram()
    assert diagram.box(circled).holds(word_box(diagram, line, "o").centre)


def test_a_line_that_points_at_a_word_still_does():
    line = (page := Page()).text("return each green book today", 300 + 100j)
    page.shape("line", [470 + 10j, 480 + 84j])
    word = word_box(page.diagram(), line, "today")
    assert word.left < 480 < word.right


def test_the_words_that_nothing_holds_are_evenly_spaced():
    line = (page := Page()).text("never water these green plants again", 400 + 100j)
    page.shape("underline", [112 + 115j, 192 + 115j])
    boxes = [piece.box for piece in type_of(page.diagram(), line)]
    gaps = [following.left - box.right for box, following in zip(boxes[1:], boxes[2:], strict=False)]
    assert np.ptp(gaps) < 1e-6 and gaps[0] < 10


@pytest.mark.parametrize("in_box", [False, True])
def test_a_highlight_stays_on_its_word(general, in_box):
    page = Page()
    frame = page.box(Box.at(300 + 100j, 520, 90)) if in_box else None
    line = page.text("return each green book today", 300 + 100j, frame)
    sketch = Sketch([*page.strokes.values(), Stroke(999, np.array([446, 524]) + 100j, style=Style(None, 18, True))])
    sketch.reading = Reading(page.items)
    under = [piece.text for piece in type_of(general.diagram(sketch), line) if 446 < piece.box.centre.real < 524]
    assert under == ["today"]


LONG = "return each green book to the upper room by noon"


@pytest.mark.parametrize("figure", ["rectangle", "ellipse"])
def test_a_long_label_wraps_in_its_node_rather_than_shrink(figure):
    page, box = Page(), Box.at(300 + 100j, 260, 150)
    node = page.box(box) if figure == "rectangle" else page.shape(figure, ring(box))
    short = page.text("books", box.centre, node)
    size = page.diagram().typed(short).size
    page.items[1] = label = replace(short, text=LONG, words=(), pinned=True)
    diagram = page.diagram()
    rows, form = type_of(diagram, label), diagram.layout(node).form
    assert " ".join(row.text for row in rows) == LONG and len(rows) > 1 and rows[0].size >= 0.7 * size
    assert all(form.area.contains(shapely.box(*row.box)) for row in rows) and not diagram.has_moved(node)
    assert diagram.caption(node) == LONG


def test_a_long_caption_wraps_where_it_stands():
    short = (page := Page()).text("green books", 300 + 100j)
    size = page.diagram().typed(short).size
    page.items[0] = caption = replace(short, text=LONG, words=(), pinned=True)
    rows = type_of(page.diagram(), caption)
    assert " ".join(row.text for row in rows) == LONG and len(rows) > 1 and rows[0].size >= 0.7 * size


def test_rewording_one_line_leaves_the_type_of_the_others():
    (page := Page()).text("water plants", 0j)
    reworded, last = page.text("green", 380 + 3j), page.text("water", 700 + 4j)
    before = page.diagram().typed(last)
    page.items[1] = replace(reworded, text=LONG, words=(), pinned=True)
    assert page.diagram().typed(last) == before


def test_a_new_line_renews_no_line_but_those_next_to_it():
    page = Page()
    lines = [page.text("green apples", 300 + 70j * row) for row in range(6)]
    page.items.pop()
    diagram = page.diagram()
    assert all(map(diagram.marks, lines[:-1]))
    assert {item.key for item in diagram.refresh(Change([], lines[-1:]))} <= {line.key for line in lines[-2:]}


def test_erasing_a_word_leaves_the_type_of_later_lines(driver):
    wide_line(driver)
    driver.draw(drawn(lambda pen: pen.write("green apples", 200 + 370j, 24, centred=False)))
    before = typed_words(driver)
    pull(driver, before["door"].centre - 20j, before["door"].centre + 20j, device=Device.ERASER)
    after = typed_words(driver)
    assert "door" not in after and np.allclose(after["apples"], before["apples"], atol=1)


def test_a_label_whose_ink_touched_a_wall_is_typed_clear_of_it():
    (page := Page()).box(Box(300, 0, 600, 300))
    label = page.text("send", 272 + 150j, page.shape("line", [290 + 168j, 340 + 168j]))
    (typed,) = type_of(page.diagram(), label)
    assert typed.box.right < 297


def test_an_underline_that_slopes_with_its_words_is_levelled_with_them():
    line = (page := Page()).text("green apples", 300 + 100j)
    rule = page.shape("underline", [204 + 116j, 396 + 116j])
    turn(page, (*line.strokes, *rule.strokes), -0.11, 300 + 100j)
    diagram = page.diagram()
    assert type_of(diagram, line)[0].turn == 1 and diagram.marks(rule)[0].box.height == pytest.approx(0)


def test_a_word_that_runs_into_a_doubtful_one_stays_ink_with_it():
    line = (page := Page()).text("water each plant in no room", 300 + 100j)
    *sure, doubtful, last = line.words
    words = (*sure, Word("no", doubtful.strokes + last.strokes[:1]), Word("room", last.strokes[1:]))
    page.items[0] = line = replace(line, words=words, confidence=0.1, word_confidences=(1, 1, 1, 1, 0.1, 1))
    assert [typed.text for typed in type_of(page.diagram(), line)] == ["water", "each", "plant", "in"]


def test_a_word_that_is_pointed_at_along_its_length_stays_as_long():
    (page := Page()).text("green apples", 300 + 20j)
    word = page.text("planet", 300 + 100j)
    for key in word.strokes:
        page.strokes[key] = Stroke(key, (page.strokes[key].points - 300 - 100j) * 1.35 + 300 + 100j)
    for x in (242, 358):
        page.shape("arrow", [x + 170j, x + 120j], [x - 6 + 130j, x + 120j, x + 6 + 130j], target=word)
    (typed,) = type_of(page.diagram(), word)
    assert typed.box.left < 248 and typed.box.right > 352


def test_a_line_is_not_cut_into_many_scraps_of_type_and_ink():
    line = (page := Page()).text("water a plant in green a room", 300 + 100j)
    page.items[0] = line = replace(line, confidence=0.1, word_confidences=(1, 0.1, 1, 0.1, 1, 0.1, 1))
    assert page.diagram().marks(line) is None
