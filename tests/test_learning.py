import gzip
import json
from dataclasses import replace

import pytest

import sketchapp
from sketchapp.document.sketch import Sketch
from sketchapp.formats.page import Page
from sketchapp.learning.examples import stored_examples
from sketchapp.recognition.reading import Reading
from tests.drawing import (
    as_page,
    assert_boxes_joined,
    demo_ink,
    drawn,
    glyph,
    read,
    run,
    summary,
    two_boxes,
    write_pages,
)
from tests.driver import Driver
from tests.writing import OWN_FORMS, written

GLYPHS = ("bolt", "ground", "hourglass")


def gate(seed):
    """An AND gate as far as the bundled model knows, with its wires."""

    def draw(pen):
        pen.lines(500 + 340j, 500 + 440j)
        pen.curve(500 + 340j, 560 + 346j, 594 + 390j, 560 + 434j, 500 + 440j)
        for start, end in ((380 + 365j, 498 + 365j), (380 + 415j, 498 + 415j), (596 + 390j, 700 + 390j)):
            pen.lines(start, end)

    return drawn(draw, seed)


def first_label(pack, ink):
    return sketchapp.load_pack(pack).recognize(ink).item_of(0).label


@pytest.fixture
def corrected_gate(tmp_path):
    with Driver(tmp_path / "first.sketch") as driver:
        driver.tap("Packs", "Logic circuit", "Close")
        driver.draw(gate(1))
        driver.settle()
        assert driver.sketch.reading.item_of(0).label == "and"
        driver.hold(540 + 390j)
        driver.tap("Another symbol", "or")
        driver.settle()
        yield driver


def test_a_corrected_gate_is_right_after_a_restart(corrected_gate, tmp_path):
    assert corrected_gate.sketch.reading.item_of(0).label == "or"
    with Driver(tmp_path / "second.sketch") as driver:
        driver.tap("Packs", "Logic circuit", "Close")
        driver.draw(gate(2))
        driver.settle()
        assert driver.sketch.reading.item_of(0).label == "or"


def test_one_wrong_correction_does_only_local_harm(corrected_gate):
    labels = summary(sketchapp.load_pack("logic").recognize(demo_ink("logic")))
    assert labels[:3] + labels[4:] == ["A", "B", "C", "not", "or", *["wire"] * 6, "Y"]


@pytest.mark.parametrize(
    "taps",
    [
        ["Undo"],
        ["Menu", "What it has learnt", "Forget or"],
        ["Menu", "What it has learnt", "Forget everything", "Forget"],
    ],
)
def test_undoing_or_forgetting_a_correction_unlearns_it(corrected_gate, taps):
    for name in taps:
        corrected_gate.tap(name)
        corrected_gate.settle()
    assert stored_examples() == [] and first_label("logic", gate(2)) == "and"


def test_damaged_models_are_rebuilt_and_damaged_examples_passed_over(corrected_gate, home):
    for path in (home / "cache").iterdir():
        path.write_bytes(path.read_bytes()[:200])
    (home / "corrections" / "logic" / "torn.jsonl").write_text('{"format": "sketchapp corr')
    assert first_label("logic", gate(2)) == "or"


def test_rewriting_text_by_pen_teaches_the_word_and_its_letters(driver):
    driver.draw(written("karacs", forms=OWN_FORMS))
    driver.settle()
    driver.hold(250 + 193j)
    driver.tap("Rewrite or type", "Write")
    driver.draw_in("Write here", drawn(lambda pen: pen.write("karacs", 0j)))
    driver.settle()
    driver.tap("Done")
    driver.settle()
    assert summary(driver.sketch.reading) == ["karacs"]
    again = written("karacs", seed=5, forms=OWN_FORMS)
    before, after = (summary(sketchapp.load_pack(personal=on).recognize_text(again)) for on in (False, True))
    assert before != after == ["karacs"]


def test_each_kind_of_correction_by_pen_alone(driver):
    driver.draw(drawn(lambda pen: (two_boxes(pen), pen.oval(800 + 560j, 160, 90))))
    driver.settle()
    reading, (first, start, second, _, arrow, oval) = driver.sketch.reading, driver.sketch.reading

    def correct(place, *taps):
        driver.hold(place)
        driver.tap(*taps)
        driver.settle()

    correct(570 + 302j, "Reverse")
    assert (reading.item_of(arrow.key).source, reading.item_of(arrow.key).target) == (second.key, first.key)
    correct(570 + 302j, "Reattach start")
    driver.drag([800 + 560j])
    driver.settle()
    assert (reading.item_of(arrow.key).source, reading.item_of(arrow.key).target) == (oval.key, first.key)
    correct(800 + 560j, "This is text")
    assert reading.item_of(oval.key).is_text
    correct(800 + 560j, "This is a shape")
    correct(350 + 300j, "Leave as ink")
    assert reading.item_of(oval.key).label == "ellipse" and not driver.stage.is_clean(start.key)
    driver.tap("Ink")
    driver.lasso(driver.sketch.strokes[arrow.key + 1].box.grown(6))
    driver.tap("Align, order and more", "These are one item")
    driver.settle()
    assert reading.item_of(arrow.key + 1).strokes == (arrow.key + 1,)


def test_one_button_steps_through_what_is_unsure(driver):
    driver.draw(drawn(two_boxes))
    driver.settle()
    driver.tap("Next unsure item")
    assert driver.app.notice.text == "Nothing is unsure"
    unsure = list(driver.sketch.reading)[1:4:2]
    driver.sketch.reading.items.update({item.key: replace(item, confidence=0.1) for item in unsure})
    driver.tap("Next unsure item", "Next unsure")
    assert driver.app.panel.item.key == unsure[1].key


def test_learn_takes_pages_as_corrections(tmp_path, capsys):
    sketch = read(gate(1), "logic")
    labels = Reading(replace(item, label="xor") if item.label == "and" else item for item in sketch.reading)
    data = write_pages(tmp_path / "mine.jsonl", [Page("mine", Sketch(gate(1)), labels)])
    assert "has no wire, xor" in run(capsys, "learn", data, "--pack", "uml")[2]
    status, out, _ = run(capsys, "learn", data, data, "--pack", "logic")
    assert status == 0 and "now 100.0%" in out and len(stored_examples()) == 1
    assert first_label("logic", gate(2)) == "xor"


@pytest.fixture
def marks(tmp_path, capsys):
    pages = [as_page(glyph(name, seed), name, f"w{seed % 2}") for name in GLYPHS for seed in range(10)]
    status, out, _ = run(capsys, "train", "marks", write_pages(tmp_path / "marks.jsonl", pages))
    assert status == 0 and "w0" in out and "100.0%  of 30" in out
    return sketchapp.load_pack("marks")


def test_a_trained_pack_knows_its_symbols_and_rejects_other_ink(marks):
    for name in GLYPHS:
        assert summary(marks.recognize_symbol(glyph(name, 50))) == [name]
        ink = [*drawn(two_boxes), *glyph(name, 51, 570 + 520j)]
        assert summary(marks.recognize_live(ink).reading)[-1:] == summary(marks.recognize(ink))[5:] == [name]
    assert_boxes_joined(marks.recognize(drawn(two_boxes)))
    assert not set(summary(marks.recognize(demo_ink("uml")))) & set(GLYPHS)


def test_a_pack_is_shared_as_one_file_of_data(marks, tmp_path, capsys, monkeypatch):
    run(capsys, "packs", "--export", "marks", shared := tmp_path / "marks.sketchpack")
    assert all(isinstance(json.loads(line), dict) for line in gzip.decompress(shared.read_bytes()).splitlines())
    monkeypatch.setenv("SKETCHAPP_HOME", str(tmp_path / "friend"))
    assert [run(capsys, "packs", "--add", shared)[1].split()[-1] for _ in range(2)] == ["marks", "marks-2"]
    assert summary(sketchapp.load_pack("marks-2").recognize_symbol(glyph("ground", 7))) == ["ground"]


def test_a_pack_from_whole_diagrams(tmp_path, capsys):
    names, pages = {"process": "job", "decision": "choice", "data": "job", "terminator": "limit", "arrow": "flow"}, []
    for seed in range(4):
        sketch = read(demo_ink("flowchart", seed), "flowchart")
        pages.append(
            Page(
                seed,
                Sketch(sketch.in_order()),
                Reading(replace(item, label=names.get(item.label)) for item in sketch.reading),
            )
        )
    assert run(capsys, "train", "jobs", write_pages(tmp_path / "jobs.jsonl", pages[1:]))[0] == 0
    found = sketchapp.load_pack("jobs").recognize(pages[0].sketch.in_order())
    assert [(item.label, item.strokes, item.target) for item in found] == [
        (item.label, item.strokes, item.target) for item in pages[0].labels
    ]


@pytest.mark.parametrize("taps", [["Add to General"], ["Save in a new pack", "z", "Done"]])
def test_teaching_a_symbol_in_the_app(driver, taps):
    driver.tap("Menu", "Teach a symbol", "h", "g", "Next")
    for seed in range(10):
        driver.draw_in("Draw it here, then tap Add", glyph("hourglass", seed))
        driver.tap("Add")
    for name, verdict in (("bolt", "Not like anything taught"), ("hourglass", "Recognised as hg")):
        driver.draw_in("Try it here", glyph(name, 30))
        driver.settle()
        assert driver.app.panel._verdict == verdict
        driver.tap("Clear the trial")
    driver.tap(*taps)
    driver.draw(glyph("hourglass", 31))
    driver.settle()
    assert summary(driver.sketch.reading) == ["hg"] and driver.stage.is_clean(0)


def test_a_pack_name_cannot_leave_the_packs_folder(tmp_path, capsys):
    status, _, err = run(capsys, "train", "../up", tmp_path / "none.jsonl")
    assert status == 1 and "cannot name a pack" in err
