import json
import re
from html.parser import HTMLParser

import pytest

import sketchapp
from sketchapp.packs.mockup.icons import ICONS
from tests.drawing import demo_ink, diagram_of, read, reworded
from tests.notations import HOSTILE, Page, export, mended, output, problems, said, shapes
from tests.pages import UNSURE


class Elements(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(text[text.index("<body") :])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        self.words += [value for name, value in attributes if name == "placeholder"]

    def handle_data(self, data):
        self.words += filter(None, [data.strip()])


def demo():
    return read(demo_ink("mockup"), "mockup")


def test_the_demo():
    assert problems(demo()) == [] and said(demo()) == [
        "menu icon",
        "placeholder",
        "field: Name",
        "drop-down: Room garden",
        "slider: Guests",
        "checkbox: birthday (on)",
        "checkbox: high chair",
        "button: Send",
    ]
    diagram = sketchapp.load_pack("mockup").diagram(demo())
    assert all(diagram.marks(item) for item in diagram.reading if not item.is_text)
    assert "<h2>Book a table</h2>" in export(demo(), ".html")


def test_a_browser_lays_the_controls_out_as_they_were_drawn(browser, tmp_path):
    probe = """<script>document.title = JSON.stringify([...document.querySelectorAll("input, select, button, .picture")]
        .map(each => [each.type ?? "picture", each.labels?.[0]?.firstChild.data?.trim() ?? "", each.value ?? "",
            each.checked ?? false, each.getBoundingClientRect().x, each.getBoundingClientRect().y]))</script>"""
    (page := tmp_path / "page.html").write_text(export(demo(), ".html", guess=True) + probe, encoding="utf-8")
    shown = output(
        *browser, f"--user-data-dir={tmp_path}/profile", "--window-size=1200,900", "--dump-dom", page.as_uri()
    )
    menu, picture, name, room, guests, first, second, send = json.loads(re.search("<title>(.*)</title>", shown)[1])
    assert [name[:2], room[:3], guests[:2]] == [["text", "Name"], ["select-one", "Room", "garden"], ["range", "Guests"]]
    assert 20 < int(guests[2]) < 32 and (first[3], second[3]) == (True, False)
    assert picture[4] < name[4] and first[4] < second[4] and first[5] == second[5]
    assert menu[5] < name[5] < room[5] < guests[5] < first[5] < send[5]


def test_words_stay_text():
    shown = set()
    for at in range(0, len(HOSTILE), 4):
        page = Elements(export(reworded(demo(), ["<script>", *HOSTILE[at:], *HOSTILE[:at]]), ".html", guess=True))
        assert "script" not in dict(page.tags)
        shown.update(page.words)
    assert shown >= {"<script>", *HOSTILE}


def test_radio_groups_switches_and_doubts():
    page = Page("mockup")
    for at, y in enumerate((100, 150, 400)):
        place = complex(100, y)
        key = page.shape(
            "radio", lambda pen, p=place, on=at == 1: (pen.oval(p, 28, 28), on and pen.scribble(p, 10, 10))
        )
        page.words("tea", place + 70, key, confidence=UNSURE if at == 2 else 0.999)
    page.shape("switch", lambda pen: (pen.oval(110 + 500j, 70, 34), pen.oval(126 + 500j, 20, 20)))
    page.words("Password", 60 + 600j, page.node("field", 300 + 600j, size=(260, 50)))
    shown = Elements(export(page.sketch(), ".html"))
    first, second, third, switch, secret = (attributes for tag, attributes in shown.tags if tag == "input")
    assert first["name"] == second["name"] != third["name"]
    assert ["checked" in each for each in (first, second, third, switch)] == [False, True, False, True]
    assert secret["type"] == "password" and shown.words == ["tea", "tea", "tea (?)", "Password"]


def test_the_grammar_puts_controls_together_and_tells_boxes_apart():
    page = Page("mockup")
    page.node("rectangle", 400 + 350j, size=(700, 640))
    page.node("rectangle", 200 + 130j, size=(200, 140))
    for run in ((101 + 61j, 299 + 199j), (299 + 61j, 101 + 199j), (100 + 260j, 400 + 260j)):
        page.shape("line", lambda pen, run=run: pen.lines(*run))
    page.node("ellipse", 300 + 260j, size=(24, 24), figure="oval")
    page.node("rectangle", 250 + 340j, size=(300, 50))
    page.text("v", 375 + 338j)
    page.node("rectangle", 115 + 420j, size=(28, 28))
    page.shape("other", lambda pen: pen.lines(107 + 420j, 114 + 428j, 126 + 410j))
    label = page.words("tea", 180 + 420j)
    page.node("rectangle", 250 + 500j, size=(300, 50))
    page.words("hint", 145 + 500j)
    page.node("rounded-rectangle", 170 + 590j, "go", size=(140, 50))
    reading = mended(page)
    assert shapes(reading) == [
        ("frame", 1),
        ("placeholder", 3),
        ("sliders", 2),
        ("drop-down", 2),
        ("checkbox", 2),
        ("field", 1),
        ("button", 1),
    ]
    assert reading.item_of(reading.item_of(label).of).label == "checkbox"


def test_an_icon_is_not_shown_over_ink_that_is_unlike_it():
    page = Page("mockup")
    for label, x in (("back", 100), ("search", 300)):
        page.shape(label, lambda pen, x=x: pen.lines(x + 60 + 100j, x + 150j, x + 60 + 200j))
    diagram = diagram_of(page.sketch())
    assert [bool(diagram.marks(item)) for item in diagram.reading] == [True, False]


@pytest.mark.parametrize("label", [*ICONS, "checkbox", "drop-down", "sliders", "switch", "squiggle"])
def test_people_s_own_controls(controls, label):
    loaded = sketchapp.load_pack("mockup")
    readings = [
        loaded.recognize_symbol(page.sketch.in_order()) for page in controls if next(iter(page.labels)).label == label
    ]
    assert sum(next(iter(reading)).label == label for reading in readings) > 0.7 * len(readings) > 0


@pytest.fixture(scope="module")
def controls(dev_pages):
    return dev_pages("controls")
