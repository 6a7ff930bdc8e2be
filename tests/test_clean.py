"""What is shown clean must be true. The items here are given their labels, so the network plays no part."""

import cmath
import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import sketchapp
from benchmarks.breaches import breaches
from sketchapp.arranging.whole import LAYOUTS
from sketchapp.beautify.diagram import Diagram
from sketchapp.document.sketch import Sketch
from sketchapp.editing.arrange import arrange
from sketchapp.ink.geometry import Box, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.packs import bundled_packs
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.graph import as_dot, as_mermaid
from sketchapp.recognition.reading import Change, Item, Reading, Word
from sketchapp.render.scene import Text


class Page:
    def __init__(self, seed=0):
        self.random, self.strokes, self.items = np.random.default_rng(seed), {}, []

    def ink(self, runs):
        """Unsteady strokes through these corners."""
        first = len(self.strokes)
        for run in runs:
            path = resample(np.array(run, complex), 2)
            tremor = np.sin(np.arange(len(path)) / 9 + self.random.uniform(0, 6)) * (0.6 + 0.6j)
            self.strokes[len(self.strokes)] = Stroke(len(self.strokes), path + tremor)
        return tuple(range(first, len(self.strokes)))

    def shape(self, label, *runs, source=None, target=None):
        self.items.append(
            Item("shape", self.ink(runs), label, source=source and source.key, target=target and target.key)
        )
        return self.items[-1]

    def box(self, box, label="rectangle", *more):
        return self.shape(label, box.places([0, 1, 1 + 1j, 1j, 0]), *more)

    def text(self, text, centre, of=None):
        """Each word is written 16 pixels a letter, which is wider than its type."""
        words, x = [], centre - 8 * len(text)
        for word in text.split():
            pen = DemoPen(1)
            pen.write(word, 0j, 22)
            drawn, room = Box.around(np.concatenate([each.points for each in pen.strokes])), 16 * len(word)
            target = Box.at(x + room / 2, room, 20)
            words.append(Word(word, self.ink(target.places(drawn.shares(each.points)) for each in pen.strokes)))
            x += room + 16
        strokes = tuple(stroke for word in words for stroke in word.strokes)
        self.items.append(Item("text", strokes, text=text, words=tuple(words), of=of and of.key))
        return self.items[-1]

    def diagram(self, pack="general"):
        chosen = bundled_packs()[pack]
        return chosen.diagram(self.strokes, Reading(self.items), chosen.vocabulary)


def ring(box, start=0, sweep=math.tau):
    return box.places(0.5 + 0.5j + 0.5 * np.exp(1j * np.linspace(start, start + sweep, 60)))


def word_box(diagram, line, word):
    (mark,) = (mark for mark in diagram.marks(line) if isinstance(mark, Text) and mark.text == word)
    return mark.box


BOX, LID = Box(100, 100, 300, 220), Box(100, 100, 300, 136)
ANGLES = np.linspace(0, math.tau, 200)
FIGURES = {
    "hexagon": [BOX.places([0.25, 0.75, 1 + 0.5j, 0.75 + 1j, 0.25 + 1j, 0.5j, 0.25])],
    "trapezium": [BOX.places([0, 1, 0.8 + 1j, 0.2 + 1j, 0])],
    "double-ellipse": [ring(BOX), ring(BOX.grown(-12))],
    "cylinder": [ring(LID), [100 + 118j, *(ring(LID, math.pi, -math.pi) + 84j), 300 + 118j]],
    "cloud": [BOX.places(0.5 + 0.5j + (0.42 + 0.08 * np.abs(np.sin(4 * ANGLES))) * np.exp(1j * ANGLES))],
    "actor": [
        ring(Box(185, 100, 215, 130)),
        [200 + 130j, 200 + 185j],
        [170 + 148j, 230 + 148j],
        [175 + 220j, 200 + 185j, 225 + 220j],
    ],
    "brace": [[120 + 100j, 110 + 108j, 110 + 150j, 100 + 160j, 110 + 170j, 110 + 212j, 120 + 220j]],
}


@pytest.mark.parametrize("pack", bundled_packs())
@pytest.mark.parametrize("figure", FIGURES)
def test_every_pack_draws_the_general_figures(figure, pack):
    item = (page := Page()).shape(figure, *FIGURES[figure])
    marks = (diagram := page.diagram(pack)).marks(item)
    assert np.allclose(Box.union(mark.box for mark in marks), diagram.box(item), atol=12)
    assert not list(breaches(diagram))


@pytest.mark.parametrize("label", ["ellipse", "diamond", "triangle", "table", "actor", "underline", "brace"])
def test_ink_that_is_not_like_its_label_stays_ink(label):
    item = (page := Page()).shape(label, BOX.places([0, 1 + 1j, 1j, 1]))
    assert page.diagram().marks(item) is None


def test_a_stroke_that_no_mark_explains_keeps_its_item_ink():
    plain = (page := Page()).box(BOX)
    dotted = page.box(BOX.moved(300), "rectangle", [500 + 160j, 502 + 161j])
    assert page.diagram().marks(plain) and page.diagram().marks(dotted) is None


def test_a_missing_side_is_not_invented_but_a_shared_one_counts():
    lower = (page := Page()).shape("rectangle", BOX.moved(120j).places([0, 1j, 1 + 1j, 1]))
    assert page.diagram().marks(lower) is None
    page.box(BOX)
    assert page.diagram().marks(lower)


def test_a_turned_box_keeps_its_angle():
    item = (page := Page()).shape("rectangle", BOX.places([0, 1, 1 + 1j, 1j, 0]) * cmath.rect(1, 0.5))
    assert cmath.phase(page.diagram().layout(item).form.turn) == pytest.approx(0.5, abs=0.03)


def test_a_clean_outline_does_not_come_to_cross_what_its_ink_kept_clear_of():
    dented = (page := Page()).shape("rectangle", [0, 280, 300 + 16j, 320, 600, 600 + 300j, 300j, 0])
    assert page.diagram().marks(dented)
    page.shape("other", [300 - 40j, 300 + 3j])
    assert page.diagram().marks(dented) is None


HEAD, SHAFT = [280 + 90j, 300 + 100j, 280 + 110j], [100 + 100j, 300 + 100j]
BLOB = 100 + 100j + 4 * np.exp(1j * np.linspace(0, 20, 60))


@pytest.mark.parametrize(
    ("runs", "heads"),
    [
        ([SHAFT, HEAD], (None, "open")),
        ([SHAFT, HEAD, [120 + 90j, 100 + 100j, 120 + 110j]], ("open", "open")),
        ([[*SHAFT, 280 + 88j]], (None, "left barb")),
        ([[*SHAFT, 280 + 112j]], (None, "right barb")),
        ([BLOB, SHAFT, HEAD], ("dot", "open")),
        ([[100 + 100j, 280 + 100j], [*HEAD, HEAD[0]]], (None, "triangle")),
        ([SHAFT], None),
        ([[100 + 96j, 290 + 96j], [100 + 104j, 290 + 104j], HEAD], None),
    ],
)
def test_an_arrow_has_just_the_heads_that_were_drawn(runs, heads):
    arrow = (page := Page()).shape("arrow", *runs)
    connector = page.diagram().connector(arrow)
    assert (connector and connector.heads) == heads
    if heads and "barb" in heads[1]:
        assert (page.diagram().marks(arrow)[1].box.centre.imag < 100) == (runs[0][-1].imag < 100)


def test_a_row_of_dots_is_not_made_a_dashed_line():
    dots = (page := Page()).shape("line", *([x, x + 2] for x in range(0, 50, 10)))
    dashes = page.shape("line", *([x + 50j, x + 14 + 50j] for x in range(0, 150, 24)))
    assert page.diagram().marks(dots) is None and page.diagram().connector(dashes).dashed


def test_an_arrow_that_was_read_backwards_still_points_as_drawn():
    left, right = (page := Page()).box(Box(0, 70, 96, 130)), page.box(Box(304, 70, 400, 130))
    arrow = page.shape("arrow", SHAFT, HEAD, source=right, target=left)
    assert page.diagram().marks(arrow)[1].box.left > 280
    assert f"n{left.key} --> n{right.key}" in as_mermaid(page.diagram())


def test_a_table_is_ruled_evenly_and_its_text_stays_in_its_cells():
    rules = [[x, x + 100j] for x in (95, 206)] + [[48j, 300 + 48j]]
    table = (page := Page()).box(Box(0, 0, 300, 100), "table", *rules)
    places = [complex(x, y) for y in (25, 75) for x in (50, 150, 250)]
    texts = [
        page.text(word, place + 4, table) for word, place in zip(["a", "bc", "d", "ef", "g", "hi"], places, strict=True)
    ]
    diagram = page.diagram()
    uprights = sorted(mark.box.left for mark in diagram.marks(table) if mark.box.width < 1e-6)
    assert len(diagram.marks(table)) == 7 and np.ptp(np.diff(uprights)) < 1e-6
    typed = list(map(diagram.typed, texts))
    assert np.allclose([each.box.centre for each in typed], places, atol=3) and len({each.size for each in typed}) == 1


def test_cells_written_at_the_left_share_a_margin_and_each_row_a_baseline():
    table = (page := Page()).box(Box(0, 0, 500, 100), "table", [250, 250 + 100j], [50j, 500 + 50j])
    places = [40 + 18j, 296 + 32j, 52 + 82j, 288 + 68j]
    texts = [page.text("book", place, table) for place in places]
    first, second, third, fourth = (page.diagram().typed(text).origin for text in texts)
    assert first - third == pytest.approx(second - fourth) == pytest.approx(-50j, abs=1.5) and first.real < 30
    assert first.imag == pytest.approx(second.imag)


def test_a_slash_across_a_cell_is_kept_from_corner_to_corner():
    table = (page := Page()).box(Box(0, 0, 160, 60), "table", [100, 100 + 60j], [104 + 55j, 156 + 4j])
    page.text("a", 50 + 30j, table)
    (slash,) = (mark for mark in page.diagram().marks(table) if min(mark.box.width, mark.box.height) > 1)
    assert np.allclose(slash.box, (100, 0, 160, 60), atol=2)


def test_pin_names_stay_at_their_pins():
    block = (page := Page()).box(Box(0, 0, 160, 200))
    pins = {
        page.text(name, place, block): place for name, place in (("d", 20 + 60j), ("q", 140 + 60j), ("c", 20 + 140j))
    }
    assert all(abs(page.diagram().typed(pin).box.centre - place) < 8 for pin, place in pins.items())


def test_a_ring_an_underline_and_a_strike_stay_on_their_words():
    page = Page()
    circled = page.shape("ellipse", ring(Box.at(300 + 100j, 170, 56)))
    first = page.text("it is important to me", 300 + 100j, circled)
    second = page.text("never say wrong", 300 + 200j)
    underline, strike = (
        page.shape("underline", [180 + 215j, 260 + 216j]),
        page.shape("strike", [338 + 200j, 422 + 201j]),
    )
    diagram = page.diagram()
    held = [
        word.text
        for word in first.words
        if diagram.layout(circled).form.holds(word_box(diagram, first, word.text).centre)
    ]
    assert held == ["important"]
    (rule,), never = diagram.marks(underline), word_box(diagram, second, "never")
    assert np.allclose(rule.box[::2], never[::2], atol=3) and 0 <= rule.box.top - never.bottom < 6
    (line,), wrong = diagram.marks(strike), word_box(diagram, second, "wrong")
    assert np.allclose(line.box[::2], wrong[::2], atol=3) and wrong.holds(line.box.centre)


def test_two_underlines_side_by_side_stay_each_under_its_word():
    line = (page := Page()).text("green apples and plants", 300 + 100j)
    both = page.shape("underline", [116 + 114j, 196 + 114j], [212 + 118j, 308 + 118j])
    diagram = page.diagram()
    words = [word_box(diagram, line, word) for word in ("green", "apples")]
    assert np.allclose([rule.box[::2] for rule in diagram.marks(both)], [word[::2] for word in words], atol=3)


def test_an_underline_that_was_gone_over_and_over_becomes_one_rule():
    underline = (page := Page()).shape("underline", *([100j + 2.2j * row, 90 + 100j + 2.2j * row] for row in range(4)))
    page.items.append(Item("text", page.ink([[20 + 70j, 45 + 90j, 70 + 70j]])))
    (rule,) = page.diagram().marks(underline)
    assert np.allclose(rule.box, (0, 103, 90, 103), atol=2)


def system(page):
    """A client joined both ways to a server, which is in a container with its store."""
    client, frame = page.box(Box(0, 150, 96, 210)), page.box(Box(240, 40, 700, 300))
    server, store = (
        page.box(Box(304, 150, 400, 210)),
        page.shape("cylinder", *(np.add(run, 370 + 20j) for run in FIGURES["cylinder"])),
    )
    page.text("back", 300 + 65j, frame)
    page.shape(
        "arrow",
        *(np.add(run, 80j) for run in (SHAFT, HEAD, [120 + 90j, 100 + 100j, 120 + 110j])),
        source=client,
        target=server,
    )
    page.shape("line", [403 + 180j, 467 + 180j], source=server, target=store)
    return client, frame, server, store


def test_containers_and_two_headed_arrows_are_exported():
    page = Page()
    client, frame, server, store = (f"n{item.key}" for item in system(page))
    assert as_mermaid(page.diagram()).splitlines()[2:7] == [
        f'  subgraph {frame}["back"]',
        f'    {server}[" "]',
        f'    {store}[(" ")]',
        "  end",
        f"  {client} <--> {server}",
    ]
    assert all(part in as_dot(page.diagram()) for part in ("subgraph cluster_", "shape=cylinder", "dir=both"))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_arranging_moves_a_container_with_what_it_holds(layout):
    client, frame, server, store = system(page := Page())
    sketch = Sketch(page.strokes.values())
    sketch.reading = Reading(page.items)
    moved = arrange(sketchapp.load_pack().diagram(sketch), "general", layout)
    page.strokes |= moved.strokes
    assert moved and [page.diagram().container(node) for node in (client, server, store)] == [None, frame, frame]


def summary(marks):
    return marks and [(type(mark), *np.round(mark.box, 6)) for mark in marks]


@pytest.mark.parametrize("seed", range(6))
def test_looks_kept_up_to_date_are_those_worked_out_afresh(seed):
    random, page = Random(seed), Page(seed)
    system(page)
    for _ in range(14):
        place = complex(random.uniform(0, 700), random.uniform(0, 300))
        end = place + cmath.rect(random.uniform(40, 200), random.uniform(0, math.tau))
        random.choice((
            lambda at, to: page.box(Box.at(at, 120, 70)),
            lambda at, to: page.shape("line", [at, (at + to) / 2 + 8j, to]),
            lambda at, to: page.shape("underline", [at, at + 90]),
            lambda at, to: page.text("two words", at),
        ))(place, end)  # fmt: skip
    live = Diagram(page.strokes, Reading(), bundled_packs()["general"].vocabulary)
    shown = {}
    for item in random.choices(page.items, k=50):
        gone = item.key in live.reading.items and random.random() < 0.5
        change = Change([item.key], []) if gone else Change([], [replace(item, confidence=random.choice((1, 1, 0.1)))])
        live.as_read.apply(change)
        shown.pop(item.key, None)
        shown |= {each.key: summary(live.marks(each)) for each in live.refresh(change)}
        fresh = Diagram(page.strokes, live.reading, live.vocabulary)
        assert shown == {each.key: summary(fresh.marks(each)) for each in live.reading}


def test_the_outline_of_a_doodle_stays_ink_unless_it_is_named():
    head = (page := Page()).shape("ellipse", ring(Box(0, 0, 120, 120)))
    page.shape("other", [35 + 35j, 35 + 50j], [85 + 35j, 85 + 50j], [30 + 80j, 60 + 98j, 90 + 80j])
    assert page.diagram().marks(head) is None
    page.text("me", 60 + 150j, head)
    assert page.diagram().marks(head)


def test_a_line_that_the_user_calls_an_arrow_gets_a_head_at_its_target():
    left, right = (page := Page()).box(Box(0, 70, 96, 130)), page.box(Box(304, 70, 400, 130))
    page.items[-1] = arrow = replace(page.shape("arrow", SHAFT, source=right, target=left), pinned=True)
    _, head = page.diagram().marks(arrow)
    assert head.box.right < 120
