"""A guess never passes for a fact: unsure ink stays ink, an unsure name is marked, and an unsure result is refused."""

import json
from dataclasses import replace

import pytest

import sketchapp
from sketchapp.document.sketch import Sketch
from sketchapp.recognition.reading import Alternative
from tests.drawing import as_page, demo_ink, drawn, glyph, run, two_boxes, write_pages
from tests.driver import Driver
from tests.pages import SURE, UNSURE, Given, and_gate, two_nodes

AND_TABLE = "A,B,Y\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"


@pytest.fixture
def convert(tmp_path, capsys):
    """Gives the export, or None and the message."""

    def convert(page, suffix, *options):
        (target := tmp_path / f"out{suffix}").unlink(missing_ok=True)
        status, _, err = run(capsys, "convert", page.save(tmp_path / "in.sketch"), target, *options)
        assert target.exists() == (status == 0) and err.count("\n") == status
        return (target.read_text(encoding="utf-8"), err) if status == 0 else (None, err)

    return convert


@pytest.mark.parametrize("suffix", [".svg", ".drawio", ".excalidraw"])
def test_a_picture_keeps_unsure_ink_as_ink_unless_told_to_guess(convert, suffix):
    page = two_nodes(second=UNSURE)
    shown, guessed = (convert(page, suffix, "--view", "clean", *more)[0] for more in ([], ["--guess"]))
    assert "start" in shown and "finish" not in shown and "finish" in guessed


def test_recognize_says_what_the_canvas_replaces(tmp_path, capsys):
    scrawl = drawn(
        lambda pen: (two_boxes(pen), pen.curve(300 + 500j, 420 + 640j, 330 + 620j, 600 + 520j, 350 + 560j, 640 + 680j))
    )
    unknown = [replace(stroke, id=len(scrawl) + stroke.id) for stroke in glyph("ground", 0, 900 + 600j)]
    path = write_pages(tmp_path / "a.jsonl", [as_page(scrawl + unknown)])
    items = json.loads(run(capsys, "recognize", path)[1])["items"]
    with Driver(path) as driver:
        driver.settle()
        assert [item["clean"] for item in items] == [driver.stage.is_clean(item["strokes"][0]) for item in items]
    assert {item["clean"] for item in items} == {True, False}
    for manner in (["--live"], ["--as", "text"], ["--as", "symbol"]):
        assert all("clean" in item for item in json.loads(run(capsys, "recognize", path, *manner)[1])["items"])


@pytest.mark.parametrize(
    ("pack", "node", "connector", "suffix"),
    [
        *(("general", "rectangle", "arrow", suffix) for suffix in (".dot", ".mmd")),
        *(("mindmap", "topic", "branch", suffix) for suffix in (".md", ".mmd")),
        *(("uml", "class", "directed-association", suffix) for suffix in (".puml", ".mmd", ".py", ".java")),
    ],
)
def test_an_unsure_name_is_marked_in_the_file(convert, pack, node, connector, suffix):
    unsure, sure = (two_nodes(pack, node, connector, confidence) for confidence in (UNSURE, SURE))
    marked = [line for line in convert(unsure, suffix)[0].splitlines() if "?" in line]
    assert len(marked) == 1 and "finish" in marked[0]
    assert convert(unsure, suffix, "--guess") == convert(sure, suffix) and "?" not in convert(sure, suffix)[0]


def test_an_unsure_task_is_marked_and_an_unsure_arrow_is_named(convert):
    tasks = Given("todo")
    tasks.text("pack", 400 + 100j)
    tasks.text("post", 400 + 200j, UNSURE)
    assert convert(tasks, ".md")[0] == "- [ ] pack\n- [ ] post (?)\n"
    page = two_nodes()
    page.change(page.connector, confidence=UNSURE)
    assert convert(page, ".dot")[0].splitlines()[-1].startswith("// Check this: the symbol arrow is unsure near x 57")


def test_leaving_a_name_as_ink_does_not_make_its_reading_sure(convert):
    page = two_nodes(second=UNSURE)
    page.change(page.name, confidence=1.0, keep_ink=True)
    assert "finish (?)" in convert(page, ".dot")[0]


def test_unsure_text_that_an_export_does_not_use_stays_out_of_it(convert):
    page = two_nodes()
    page.text("secret", 500 + 700j, UNSURE)
    assert convert(page, ".dot") == convert(two_nodes(), ".dot")


@pytest.mark.parametrize("suffix", [".csv", ".v"])
def test_a_computed_result_on_an_unsure_name_is_refused_naming_it(convert, suffix):
    written, err = convert(and_gate(second=UNSURE), suffix)
    assert written is None and 'the name "B" is unsure near x 3' in err and "in.sketch" in err
    assert convert(and_gate(second=UNSURE), suffix, "--guess") == convert(and_gate(), suffix)
    assert convert(and_gate(), ".csv")[0] == AND_TABLE


def stopping_short(page):
    page.change(page.wires[0], links=(page.names[0],))
    name = page.text("C", 130 + 200j)
    page.shape("wire", lambda pen: pen.lines(160 + 200j, 400 + 200j), links=(name, page.gate))


def touching_unlinked(page):
    name = page.text("C", 350 + 520j)
    page.shape("wire", lambda pen: pen.lines(380 + 520j, 470 + 520j, 470 + 392j, 499 + 392j), links=(name,))


def in_two_pieces(page):
    extra = page.shape("wire", lambda pen: pen.lines(420 + 200j, 420 + 300j))
    page.items.pop()
    page.change(page.wires[0], strokes=(page.wires[0], extra))


SURE_BUT_WRONG = {
    'stops short of the symbol "and"': stopping_short,
    'touches the symbol "and" but is not joined': touching_unlinked,
    "has a gap": in_two_pieces,
    "is not understood": lambda page: page.shape("other", lambda pen: pen.oval(603 + 390j, 16, 16)),
    "is not attached": lambda page: page.change(page.wires[2], links=(page.gate,)),
    "has two names": lambda page: page.change(
        page.wires[2], links=(page.gate, page.names[2], page.text("F", 690 + 350j))
    ),
    'the symbol "and" is unsure': lambda page: page.change(
        page.gate, alternatives=(Alternative("and", 0.7), Alternative("or", 0.3))
    ),
    "only in case": lambda page: page.change(page.names[1], text="a", alternatives=()),
    "does not look like one": lambda page: page.change(page.names[1], text="50", alternatives=()),
}


@pytest.mark.parametrize("trouble", SURE_BUT_WRONG)
def test_a_circuit_that_is_at_odds_with_its_ink_is_refused_however_sure(convert, trouble):
    SURE_BUT_WRONG[trouble](page := and_gate())
    written, err = convert(page, ".csv")
    assert written is None and trouble in err


@pytest.mark.parametrize(
    ("pack", "suffix"), [("uml", ".py"), ("uml", ".puml"), ("euler", ".md"), ("flowchart", ".dot")]
)
def test_a_pack_that_finds_nothing_says_so(convert, pack, suffix):
    page = Given(pack)
    page.text("milk", 300 + 300j)
    written, err = convert(page, suffix, "--guess")
    assert written is None and f"the {pack} pack finds nothing" in err


def test_set_relations_on_an_unsure_name_are_refused(convert):
    page = Given("euler")
    for name, centre, confidence in (("A", 380 + 350j, SURE), ("B", 640 + 350j, UNSURE)):
        curve = page.shape("set", lambda pen, centre=centre: pen.oval(centre, 400, 380))
        page.text(name, centre - 215j, confidence, of=curve)
    assert 'the name "B" is unsure' in convert(page, ".md")[1]
    assert convert(page, ".md", "--guess")[0] == "- A and B overlap\n"


def test_names_keep_their_letters_in_code(convert):
    page = two_nodes("uml", "class", "association", name="Größe")
    exec(convert(page, ".py", "--guess")[0], stubs := {})
    assert "Größe" in stubs and "class Größe {" in convert(page, ".java", "--guess")[0]
    verilog = convert(and_gate(["Größe", "in[0]", "α"]), ".v", "--guess")[0]
    assert verilog.startswith("module circuit(input Grosse, input \\in[0] , output alpha);")


def test_a_name_may_be_written_as_maths(convert):
    table = convert(and_gate([r"$\overline{A}$", "$B_{0}$", "Y"]), ".csv", "--guess")[0]
    assert table == "A,B0,Y\n0,0,0\n0,1,1\n1,0,0\n1,1,0\n"


def test_a_parent_that_java_cannot_have_is_named_in_a_comment(convert):
    page = two_nodes("uml", "class", "generalization")
    third = page.shape("class", lambda pen: pen.box(350 + 600j, 200, 100))
    page.text("other", 350 + 600j, of=third)
    page.shape("generalization", lambda pen: pen.arrow(350 + 355j, 350 + 545j), source=0, target=third)
    assert "// Also drawn as inheriting from other" in convert(page, ".java", "--guess")[0]


@pytest.fixture
def exporting(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)

    def begin(driver, suffix):
        driver.settle()
        driver.tap("Menu", "Export", suffix, "Save")
        driver.settle()
        return tmp_path / f"a.{suffix}"

    return begin


def test_the_app_steps_through_the_doubts_a_tap_each_and_then_exports(tmp_path, exporting):
    page = and_gate(["A", "P", "Y"], UNSURE)
    page.change(page.names[1], alternatives=(Alternative("P", 0.03), Alternative("B", 0.02)))
    page.change(page.gate, confidence=UNSURE)
    with Driver(page.save(tmp_path / "a.sketch")) as driver:
        target = exporting(driver, "csv")
        assert not target.exists() and driver.app.panel.doubt.item.text == "P"
        driver.tap("B")
        assert not target.exists() and driver.app.panel.doubt.item.label == "and"
        driver.tap("and")
        driver.settle()
        assert target.read_text() == AND_TABLE and driver.app.notice.text == "Exported a.csv"
        assert driver.sketch.reading.item_of(page.names[1]).text == "B"


@pytest.mark.parametrize(("tap", "written"), [("Mark the rest (?)", "finish (?)"), ("Cancel", None)])
def test_the_doubts_can_be_left_marked_or_the_export_called_off(tmp_path, exporting, tap, written):
    with Driver(two_nodes(second=UNSURE).save(tmp_path / "a.sketch")) as driver:
        target = exporting(driver, "dot")
        driver.tap(tap)
        driver.settle()
        assert written in target.read_text() if written else not target.exists()


def test_the_meaning_panel_names_the_doubts_beside_its_table(tmp_path):
    with Driver(and_gate(second=UNSURE).save(tmp_path / "a.sketch")) as driver:
        driver.tap("What it means")
        driver.settle()
        assert [problem.message for problem in driver.app.meaning.insight.problems] == ['The name "B" is unsure']


def test_ink_pages_keep_their_pack_and_null_is_no_text(tmp_path, capsys):
    sketch = Sketch(demo_ink("logic"))
    sketch.facts["pack"] = "logic"
    path = write_pages(tmp_path / "a.jsonl", [replace(as_page([]), sketch=sketch)] * 2)
    assert json.loads(run(capsys, "recognize", path)[1].splitlines()[0])["pack"] == "logic"
    sketchapp.convert(path, tmp_path / "a.sketch")
    assert next(sketchapp.read_pages(tmp_path / "a.sketch")).sketch.pack == "logic"
    typed = [{"text": None, "x": 0, "y": 0, "size": 9}]
    items = [{"kind": "shape", "label": None, "strokes": [0]}]
    path.write_text(json.dumps({"id": None, "strokes": [{"x": [0], "y": [0]}], "typed": typed, "items": items}))
    (scene := tmp_path / "a.excalidraw").write_text(json.dumps({"elements": [{"type": "text", **typed[0]}]}))
    (page,), (other,) = sketchapp.read_pages(path), sketchapp.read_pages(scene)
    assert (page.id, page.sketch.notes, other.sketch.notes, page.labels.item_of(0).label) == (1, {}, {}, "other")
