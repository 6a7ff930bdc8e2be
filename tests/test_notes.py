"""The structure of notes, and the text that is made of it. Readings are given, so that nothing rests on the models."""

import csv
import io
import random
import re
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import sketchapp
from sketchapp.document.records import Note
from sketchapp.engine.notes import Notes
from sketchapp.formats.attachments import Attachments
from sketchapp.ink.geometry import Box
from sketchapp.packs import bundled_packs
from tests.drawing import AWKWARD, demo_ink, read, run
from tests.pages import SURE, UNSURE, Given, two_nodes


class Paper(Given):
    def __init__(self):
        super().__init__("general")

    def line(self, text, x, y, height=26, confidence=SURE, **more):
        written = re.sub("[^a-z ]", "o", text.lower())
        draw = lambda pen: pen.write(written, complex(x, y), height, centred=False)  # noqa: E731
        return self._item(draw, "text", text, confidence, **more)

    def lines(self, x, y, *texts):
        for row, text in enumerate(texts):
            self.line(text.lstrip(), x + 22 * (len(text) - len(text.lstrip())), y + 46 * row)

    def node(self, name, centre):
        key = self.shape("rectangle", lambda pen: pen.box(centre, 170, 70))
        self.text(name, centre, of=key)
        return key

    def notes(self, guess=False):
        return Notes(self.sketch(), sketchapp.load_pack(), guess)


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def test_headings_paragraphs_and_lists_come_in_order():
    page = Paper()
    page.line("Bread at home", 100, 60, height=48)
    page.lines(100, 150, "Mix the flour with warm water and", "leave it to stand for an hour.")
    page.lines(100, 290, "- rye is heavy", "  - add some wheat", "- spelt is light")
    page.lines(100, 470, "1. knead it", "2. shape it")
    assert page.notes().markdown() == (
        "# Bread at home\n\nMix the flour with warm water and leave it to stand for an hour.\n\n"
        "- rye is heavy\n  - add some wheat\n- spelt is light\n\n1. knead it\n2. shape it\n"
    )
    assert page.notes().text().startswith("Bread at home\n=============\n\nMix the")


def test_typed_text_is_given_as_it_was_typed_however_it_wraps():
    page, text = Paper(), "A well-worn path runs over the north-facing slope, and costs $5 or $6 to walk"
    page.shape("line", lambda pen: pen.lines(100 + 500j, 700 + 502j))
    sketch = page.sketch()
    sketch.notes = {sketch.new_id(): Note(f"{text}\n- {text}", 100 + 100j, width=150)}
    assert Notes(sketch, sketchapp.load_pack()).text() == f"{text}\n\n- {text}\n\n* * *\n"


def test_columns_are_read_one_after_the_other():
    page = Paper()
    page.lines(100, 60, "two ways over the hills to the old town by the sea")
    page.lines(100, 150, "- by the road", "- along the river", "- past the mill")
    page.lines(560, 150, "- up the steps", "- through the wood")
    assert re.findall(r"- (\w+)", page.notes().text()) == ["by", "along", "past", "up", "through"]


def test_lists_that_stand_close_are_still_two_columns():
    page = Paper()
    page.lines(100, 100, "- by the road", "- by the mill")
    edge = max(stroke.box.right for stroke in page.pen.strokes)
    page.lines(edge + 40, 100, "- up the steps", "- over the wall")
    assert page.notes().text() == "- by the road\n- by the mill\n- up the steps\n- over the wall\n"


def test_a_formula_with_a_bar_that_was_not_read_stays_ink():
    page = Paper()
    page.text("y = a + b", 300 + 100j, written="y o a o b")
    page.shape("other", lambda pen: pen.lines(300 + 80j, 360 + 79j))
    assert page.notes().markdown(Attachments()).count("![") == 1 and "a + b" not in page.notes().text(Attachments())


def test_a_sloping_row_of_a_table_is_one_row():
    page = table([["p", "q", "r"], ["", "", ""], ["", "", ""]], inner_rules=False)
    for column, text in enumerate("abd"):
        page.line(text, 120 + 200 * column, 195 + 9 * column)
    assert page.notes().csv() == "p,q,r\na,b,d\n"


def test_numbers_that_jump_are_shown_as_written():
    page = Paper()
    page.lines(100, 100, "1. north", "2. south", "7. east")
    assert '<ol start="7">\n<li>east' in rendered(page.notes().markdown())


@pytest.mark.parametrize("line", ["-5 degrees", "3.14 is close", "- x = 4", "2) = 7"])
def test_a_sign_or_a_number_is_no_bullet(line):
    page = Paper()
    page.line(line, 100, 100)
    assert rendered(page.notes().markdown()) == f"<p>{line}</p>\n"


def test_tick_boxes_and_marks_on_words():
    page = Paper()
    for row, text in enumerate(("oil the hinge", "paint the shed", "sell the mower")):
        page.shape("rectangle", lambda pen, row=row: pen.box(complex(100, 100 + 55 * row), 22, 22))
        page.line(text, 130, 100 + 55 * row)
    page.shape("other", lambda pen: pen.lines(92 + 152j, 100 + 164j, 120 + 133j))
    page.shape("strike", lambda pen: pen.lines(126 + 212j, 360 + 211j))
    assert page.notes().markdown() == "- [ ] oil the hinge\n- [x] paint the shed\n- [ ] ~~sell the mower~~\n"


def test_an_unsure_line_is_a_picture_of_its_ink_and_goes_when_it_is_erased(tmp_path):
    page, out = Paper(), tmp_path / "my notes.md"
    page.lines(100, 100, "what was said")
    unsure = page.line("qzxv wkj", 100, 146, confidence=UNSURE)
    sketchapp.convert(page.save(tmp_path / "in.sketch"), out)
    assert "qzxv" not in out.read_text()
    (link,) = re.findall(r'<img src="([^"]+)"', rendered(out.read_text()))
    picture = tmp_path / unquote(link)
    assert len(ElementTree.parse(picture).findall(".//{*}path")) >= 7
    (mine := picture.with_name("0123456789abcdef.svg")).write_text("mine")
    page.change(unsure, confidence=SURE)
    sketchapp.convert(page.save(tmp_path / "in.sketch"), out)
    assert "qzxv" in out.read_text() and list(picture.parent.iterdir()) == [mine]


def table(cells, inner_rules=True):
    page, box = Paper(), Box(100, 100, 700, 100 + 60 * len(cells))

    def rules(pen):
        pen.outline(box, (0, 1, 1 + 1j, 1j))
        for x in (300, 500):
            pen.lines(complex(x, box.top), complex(x, box.bottom))
        for row in range(1, len(cells) if inner_rules else 2):
            pen.lines(complex(100, 100 + 60 * row), complex(700, 100 + 60 * row))

    page.shape("table", rules)
    for row, texts in enumerate(cells):
        for column, text in enumerate(texts):
            if text:
                page.line(text, 120 + 200 * column, 130 + 60 * row, confidence=UNSURE if text == "blot" else SURE)
    return page


@pytest.mark.parametrize("inner_rules", [True, False])
def test_a_table_goes_to_markdown_and_csv(inner_rules):
    notes = table([["tree", "leaf", "age"], ["oak", "", "-40"], ["a|b", "=1+1", "blot"]], inner_rules).notes()
    rows = [["tree", "leaf", "age"], ["oak", "", "-40"], ["a|b", "'=1+1", "blot (?)"]]
    assert list(csv.reader(io.StringIO(notes.csv()))) == rows
    cells = re.findall("<t[dh]>(.*)</t[dh]>", rendered(notes.markdown()))
    assert cells == ["tree", "leaf", "age", "oak", "", "-40", "a|b", "=1+1", "blot (?)"]


def test_a_page_with_no_table_gives_no_csv(tmp_path, capsys):
    status, _, error = run(capsys, "convert", two_nodes().save(tmp_path / "in.sketch"), tmp_path / "out.csv")
    assert status == 1 and "no table" in error and not (tmp_path / "out.csv").exists()


def test_formulas_and_code_keep_their_form():
    page = Paper()
    page.line("$a^{2}<b$", 100, 60)
    page.lines(100, 200, "while more:", "  if x == y:", "    stop();")
    assert page.notes().markdown() == "$$a^{2}\\lt b$$\n\n```\nwhile more:\n    if x == y:\n        stop();\n```\n"


def test_a_sure_diagram_is_mermaid_and_a_doubtful_one_a_picture():
    sure, unsure = (Notes(two_nodes(second=second).sketch(), sketchapp.load_pack()) for second in (SURE, UNSURE))
    assert re.fullmatch(r'```mermaid\nflowchart .*"start".*"finish".*-->.*```\n', sure.markdown(), re.S)
    assert "mermaid" not in unsure.markdown() and "finish" not in unsure.markdown() + unsure.text()


def org_chart(bus):
    page = Paper()
    places = {"chair": 500 + 100j, "stores": 700 + 300j, "sales": 300 + 300j, "export": 300 + 500j}
    key = {name: page.node(name, place) for name, place in places.items()}
    page.shape("line", lambda pen: pen.lines(300 + 336j, 300 + 464j), source=key["export"], target=key["sales"])
    if bus:
        page.shape("line", lambda pen: pen.lines(500 + 136j, 500 + 200j), source=key["chair"])
        across = (300 + 264j, 300 + 200j, 700 + 200j, 700 + 264j)
        page.shape("line", lambda pen: pen.lines(*across), source=key["sales"], target=key["stores"])
    for name in () if bus else ("stores", "sales"):
        ends = (500 + 136j, places[name] - 36j)
        page.shape("line", lambda pen, ends=ends: pen.lines(*ends), source=key["chair"], target=key[name])
    return page, key


@pytest.mark.parametrize("bus", [False, True])
def test_a_tree_gives_an_outline(bus):
    notes = org_chart(bus)[0].notes()
    for text in (notes.markdown(), notes.text()):
        assert text.endswith("\n- chair\n  - sales\n    - export\n  - stores\n")


def test_a_diagram_with_a_loop_gives_no_outline():
    page, key = org_chart(bus=False)
    page.shape("line", lambda pen: pen.lines(386 + 500j, 700 + 336j), source=key["export"], target=key["stores"])
    assert "- chair" not in page.notes().text()


@pytest.mark.parametrize("text", [*filter(None, AWKWARD), "# not large", "<b>x</b>", "[a](b)", "$x_1<img src=y>$"])
def test_writing_stays_text(text):
    page = Paper()
    page.line(text, 100, 100)
    assert re.findall(r"<(\w+)", rendered(page.notes().markdown())) == ["p"]


@pytest.mark.parametrize("seed", range(8))
def test_no_line_is_lost_or_repeated_wherever_it_lies(seed):
    chance, page = random.Random(seed), Paper()
    names = [f"{chance.choice(['', '- ', '3. '])}word{letter}" for letter in "abcdefghijklmn"]
    for name in names:
        page.line(name, chance.uniform(0, 900), chance.uniform(0, 500), chance.choice([20, 26, 44]))
    assert sorted(re.findall(r"word\w", page.notes().markdown())) == [name[-5:] for name in names]


@pytest.mark.parametrize("pack", bundled_packs())
def test_every_pack_gives_text(pack):
    assert Notes(read(demo_ink(pack), pack), sketchapp.load_pack(pack)).text().strip()
