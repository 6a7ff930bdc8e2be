"""Lines of type agree with each other in size, margin and baseline."""

from random import Random

import pytest

from sketchapp.beautify.typesetting import writing_of
from sketchapp.document.sketch import Sketch
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.reading import Item, Reading
from tests.writing import write, written

BODY = ["water the plants on monday", "green apples", "a simple tool", "no more room", "return each book"]


def typed(general, lines):
    """The type for these (text, place, height), each read as what it says."""
    pen, items = DemoPen(1), []
    for text, place, height in lines:
        start = len(pen.strokes)
        write(pen, text, place, height)
        items.append(Item("text", tuple(range(start, len(pen.strokes))), text=text))
    sketch = Sketch(pen.strokes)
    sketch.reading = Reading(items)
    diagram = general.diagram(sketch)
    return [diagram.typed(item) for item in items]


@pytest.mark.parametrize("seed", range(8))
def test_writing_of_one_size_gets_one_type_size_and_one_margin(general, seed):
    random = Random(seed)
    height = random.uniform(18, 34)
    lines = [
        (
            text,
            complex(random.uniform(-4, 4) + 2.5 * height * (row == 2), 2 * height * row),
            height * random.uniform(0.9, 1.1),
        )
        for row, text in enumerate(BODY)
    ]
    heading, *body = typed(general, [("Shopping", -3j * height, 2 * height), *lines])
    assert len({text.size for text in body}) == 1 and heading.size > body[0].size
    first, second, indented, *rest = (text.origin.real for text in body)
    assert [second, *rest] == pytest.approx([first] * 3) and indented > first + 2 * height


def test_a_row_shares_its_baseline_and_a_new_line_changes_no_earlier_one(general):
    row = [("name", 0j, 24), ("type", 150 + 2j, 24), ("Total", 300 - 1j, 24)]
    before = typed(general, row)
    assert len({round(text.origin.imag, 6) for text in before}) == 1
    assert typed(general, [*row, ("more", 4 + 60j, 30)])[:3] == before


def test_a_column_of_digits_lines_up_by_their_middles(general):
    column = typed(
        general,
        [(digit, complex(x, 45 * row), 26) for row, (digit, x) in enumerate(zip("4151", (0, 7, -3, 4), strict=True))],
    )
    assert len({round(text.box.centre.real, 6) for text in column}) == 1


def test_words_that_stand_far_apart_are_not_closed_up(general):
    pen = DemoPen(1)
    write(pen, "name", 0j)
    write(pen, "type", 190 + 0j)
    sketch = Sketch(pen.strokes)
    sketch.reading = general.recognize_text(pen.strokes)
    (line,) = sketch.reading
    first, second = general.diagram(sketch).marks(line)
    assert (first.text, second.text) == ("name", "type") and second.box.left > 180


def test_a_speck_of_a_label_or_one_cramped_line_does_not_set_the_size_of_what_follows(general):
    body = [(text, 60j * row, 26) for row, text in enumerate(BODY, 1)]
    usual = typed(general, body)[0].size
    assert {text.size for text in typed(general, [("x", 0j, 17), *body])[1:]} == {usual}
    cramped, *after = typed(general, [*body[:3], ("no more room", 240j, 19), body[4]])[3:]
    assert cramped.size <= usual and {text.size for text in after} == {usual}


def test_digits_under_a_large_heading_share_a_size_of_their_own(general):
    digits = [
        (digit, complex(0, 90 + 50 * row), height)
        for row, (digit, height) in enumerate(zip("45145", (22, 27, 24, 30, 21), strict=True))
    ]
    heading, *column = typed(general, [("Shopping list", 0j, 64), *digits])
    assert len({text.size for text in column}) == 1 and column[0].size < heading.size


def test_a_cramped_line_keeps_the_size_of_the_page_where_the_paper_is_blank(general):
    body = [(text, 60j * row, 26) for row, text in enumerate(BODY)]
    *others, cramped = typed(general, [*body, ("some more", 300j, 19)])
    assert cramped.size == others[0].size


def test_digits_of_one_height_suggest_one_size_whatever_their_shape():
    sizes = [writing_of(digit, written(digit)).written for digit in "012345"]
    assert max(sizes) < 1.1 * min(sizes)


def test_a_long_table_of_uneven_digits_keeps_one_size_to_its_end(general):
    random = Random(0)
    cells = [(random.choice("01"), complex(60 * (at % 5), 55 * (at // 5)), random.uniform(17, 31)) for at in range(90)]
    assert len({text.size for text in typed(general, cells)}) == 1
