import csv
import io
import re
from itertools import product
from random import Random
from xml.etree import ElementTree

import pytest

from sketchapp.packs.doubts import DoubtError
from sketchapp.packs.states.machine import parsed, parts_of, whole_machine
from tests.drawing import demo_ink, diagram_of, read, reworded
from tests.notations import (
    HOSTILE,
    Page,
    case,
    ends,
    explained,
    export,
    mended,
    output,
    parsed_by_mermaid,
    problems,
    said,
    shapes,
    svg_text,
)
from tests.pages import UNSURE


def machine(ways, accepting="", starts="A"):
    """`ways` are (source, label, target), with a letter for each state."""
    page, names = Page("states"), sorted({name for way in ways for name in way[::2]} | set(starts + accepting))
    page.keys = {
        name: page.node(
            "final-state" if name in accepting else "state", complex(400 * at, 300 * at * at), name, figure="oval"
        )
        for at, name in enumerate(names, 1)
    }
    for name in starts:
        page.join("transition", None, page.keys[name])
    for source, label, target in ways:
        page.join("transition", page.keys[source], page.keys[target], *filter(None, [label]))
    return page


def is_accepted(sketch, word):
    return said(sketch, word=word)[-1].endswith("accepted")


def test_the_demo_accepts_the_words_that_end_in_ab():
    sketch = read(demo_ink("states"), "states")
    assert problems(sketch) == []
    for word in ("".join(letters) for length in range(5) for letters in product("ab", repeat=length)):
        assert is_accepted(sketch, word) == word.endswith("ab")


def test_a_word_is_stepped_through_and_lights_its_states():
    sketch = machine([("A", "0", "B"), ("B", "1", "C")], "C").sketch()
    restart, back, step, _ = explained(sketch, word="01").controls[1].buttons
    assert step.sets is None and said(sketch, word="01") == ["01 ▸", "In C", "The word is accepted"]
    assert said(sketch, word="01", **restart.sets) == ["▸ 01", "In A"]
    (part,) = explained(sketch, word="01", **back.sets).parts
    assert part.lines == ["0 ▸ 1", "In B"] and part.table[part.current_row][0] == "B"
    assert any(mark.box.holds(800 + 1200j) for mark in part.overlay)
    assert said(sketch, word="1", **back.sets)[1:] == ["No way out of A on 1", "The word is rejected"]


def test_unreachable_states_and_nondeterminism_are_flagged():
    ways = [
        ("A", "a,b", "A"),
        ("A", "a", "B"),
        ("B", "λ", "C"),
        ("D", "a", "C"),
        ("C", "go [x]", "A"),
        ("C", "go [y]", "B"),
    ]
    assert problems(machine(ways, "C").sketch()) == [
        "D cannot be reached",
        "Nondeterministic: A has more than one way out on a",
        "Nondeterministic: B may be left on ε",
    ]


@pytest.mark.parametrize(
    ("rows", "parts"),
    [
        (["a, b"], (("a", "b"), "", "")),
        (["0", "1"], (("0", "1"), "", "")),
        (["{a}"], (("a",), "", "")),
        (["0/1"], (("0",), "", "1")),
        (["push(a, b) [full]", "/ beep"], (("push(a, b)",), "[full]", "beep")),
        (["[n > 3] {n = 0}"], (("[n > 3]",), "[n > 3]", "{n = 0}")),
        ([], (("ε",), "", "")),
    ],
)
def test_labels(rows, parts):
    assert parsed(rows) == parts


def chart():
    page = Page("states")
    off = page.node("state", 100 + 300j, "Off", "entry / dim")
    on = page.node("state", 800 + 300j, size=(700, 300))
    page.words("On", 520 + 180j, on)
    low, high = page.node("state", 650 + 320j, "Low"), page.node("state", 1000 + 320j, "High")
    end = page.shape("final-state", lambda pen: (pen.oval(100 + 600j, 40, 40), pen.scribble(100 + 600j, 22, 22)))
    for way in (
        (None, off),
        (None, high),
        (off, on, "power"),
        (on, off, "power"),
        (high, low, "turn"),
        (off, end, "bin"),
    ):
        page.join("transition", *way)
    return page.sketch()


def test_nested_states():
    assert [said(chart(), word=word)[1] for word in ("power", "power turn", "power, turn, power")] == [
        "In High",
        "In Low",
        "In Off",
    ]
    assert problems(chart()) == []
    assert list(csv.reader(io.StringIO(export(chart(), ".csv"))))[:4] == [
        ["state", "start", "accepting", "bin", "power", "turn"],
        ["Off", "yes", "", "end", "High", ""],
        ["Low", "", "", "", "Off", ""],
        ["High", "", "", "", "Off", "Low"],
    ]


def jflap_accepts(text, word):
    """By the file alone."""
    root = ElementTree.fromstring(text)
    ways = [(way.findtext("from"), way.findtext("read"), way.findtext("to")) for way in root.iter("transition")]
    (start,) = (state.get("id") for state in root.iter("state") if state.find("initial") is not None)
    places = [(start, word)]
    for state, rest in places:
        onward = ((to, rest[len(read) :]) for source, read, to in ways if source == state and rest.startswith(read))
        places += [place for place in onward if place not in places]
    return any((state.get("id"), "") in places for state in root.iter("state") if state.find("final") is not None)


@pytest.mark.parametrize("seed", range(6))
def test_the_jflap_file_has_the_language_that_the_panel_runs(seed):
    random = Random(seed)
    ways = [
        (source, random.choice(("a", "b", "a,b", "ε")), target)
        for source, target in zip("ABCABC", "BCAAAB", strict=True)
    ]
    sketch = machine(ways, random.choice("BC"), random.choice(("A", "AB"))).sketch()
    text = export(sketch, ".jff")
    for word in ("".join(letters) for length in range(4) for letters in product("ab", repeat=length)):
        assert jflap_accepts(text, word) == is_accepted(sketch, word)


def test_a_doubt_is_marked_in_a_picture_and_stops_a_table():
    page = machine([("A", "a", "B")], "B")
    page.change(page.items[-1].key, confidence=UNSURE)
    assert 'label="a (?)"' in export(page.sketch(), ".dot") and "a (?)" in export(page.sketch(), ".tex")
    for suffix in (".csv", ".jff"):
        with pytest.raises(DoubtError, match='"a" is unsure'):
            export(page.sketch(), suffix)
        assert export(page.sketch(), suffix, guess=True)


def hostile():
    return [reworded(chart(), HOSTILE[at:] + HOSTILE[:at]) for at in range(0, len(HOSTILE), 2)]


def test_graphviz(program):
    shown = [
        svg_text(output(program("dot"), "-Tsvg", input=export(sketch, ".dot", True)))
        for sketch in (chart(), *hostile())
    ]
    assert shown[0] == {"Off", "entry / dim", "On", "Low", "High", "power", "turn", "bin"}
    assert {text.replace("\xa0", " ") for text in set().union(*shown)} >= set(HOSTILE)


def test_mermaid(program, tmp_path):
    texts = [export(sketch, ".mmd", True) for sketch in (chart(), *hostile())]
    assert re.search(r'state "On" as s\d+ \{\n.*"Low".*\n.*"High".*\n +\[\*\] --> s\d+\n +\}', texts[0])
    assert set(parsed_by_mermaid(program, tmp_path, texts)) == {"stateDiagram"}


def test_latex(program, tmp_path):
    page = machine([("A", " ".join(HOSTILE), "B"), ("B", "$^_&#~", "B")], "B").sketch()
    for sketch, words in ((chart(), ["entry / dim", "High", "turn"]), (page, ["$", "&#"])):
        (tmp_path / "out.tex").write_text(export(sketch, ".tex", True), encoding="utf-8")
        output(program("pdflatex"), "-halt-on-error", "-no-shell-escape", "out.tex", cwd=tmp_path)
        assert all(word in output(program("pdftotext"), "-raw", tmp_path / "out.pdf", "-") for word in words)


def test_a_table_holds_no_formula():
    assert "'=1+1" in export(machine([("A", "=1+1", "B")]).sketch(), ".csv")


def test_the_grammar_finds_rings_heads_and_ends():
    page = Page("states")
    halves = [(200 + 250j, 150 + 300j, 200 + 350j), (200 + 250j, 250 + 300j, 200 + 350j)]
    for top, side, bottom in halves:
        bulge = (side - 200 - 300j) * 0.7
        page.shape("line", lambda pen, a=(top, top + bulge + 15j, side, bottom + bulge - 15j, bottom): pen.curve(*a))
    page.text("a", 200 + 300j)
    last = page.node("ellipse", 600 + 300j, size=(120, 120), figure="oval")
    page.node("ellipse", 600 + 300j, size=(96, 96), figure="oval")
    shaft = page.shape("line", lambda pen: pen.lines(256 + 300j, 400 + 300j))
    page.shape("line", lambda pen: pen.lines(404 + 300j, 534 + 300j))
    page.shape("other", lambda pen: pen.head(534 + 300j, 400 + 300j))
    dot = page.shape("shading", lambda pen: pen.scribble(40 + 300j, 22, 22))
    start = page.shape("arrow", lambda pen: pen.arrow(56 + 300j, 144 + 300j))
    reading = mended(page)
    assert shapes(reading) == [("state", 2), ("final-state", 2), ("transition", 3), ("start", 1), ("transition", 2)]
    assert ends(reading, shaft) == (0, last) and ends(reading, start) == (dot, 0)


def test_the_corpus_case(shared):
    diagram = diagram_of(case(shared, "state-machine", "states"))
    first, second = parts_of(whole_machine(diagram))
    at = first.states.index
    assert [(at(way.source), at(way.target)) for way in first.transitions] == [(0, 1), (1, 0), (1, 1), (0, 2)]
    assert first.starts == first.states[:1] and first.states[2].is_end and all(way.text for way in first.transitions)
    assert [state.accepting for state in second.states] == [False, True] and second.alphabet == ["a"]
    assert all(diagram.marks(item) for item in diagram.reading)


def test_the_app_offers_the_pack_and_runs_a_word(driver):
    driver.draw(demo_ink("states"))
    driver.app.board.session.settle()
    driver.tap("Switch", "What it means")
    driver.settle()
    driver.tap("Word")
    driver.type("bab")
    driver.key("return")
    driver.settle()
    assert driver.sketch.pack == "states" and driver.app.meaning.insight.parts[0].lines[-1] == "The word is accepted"
    driver.tap("Back")
    driver.settle()
    assert driver.app.meaning.insight.parts[0].lines == ["ba ▸ b", "In q1"]
