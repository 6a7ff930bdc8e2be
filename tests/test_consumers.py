"""Exports, given to the programs that they are for."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

import sketchapp
from sketchapp.document.sketch_file import whole_file
from tests.conftest import missing
from tests.drawing import AWKWARD, as_page, demo_ink, read, reworded, run, write_pages
from tests.pages import UNSURE, two_nodes


def output(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def exported(tmp_path):
    def export(pack, name, texts=None, view=None):
        sketch = read(demo_ink(pack), pack)
        (tmp_path / "in.sketch").write_bytes(whole_file(reworded(sketch, texts) if texts else sketch))
        sketchapp.convert(tmp_path / "in.sketch", tmp_path / name, view=view, guess=True, force=True)
        return tmp_path / name

    return export


def turns():
    """Awkward labels, in enough rotations that each is a name, a member and a caption."""
    return [AWKWARD[at:] + AWKWARD[:at] for at in range(len(AWKWARD))]


def svg_text(svg):
    return {"".join(text.itertext()) for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}


def test_graphviz(program, exported):
    shown = set().union(
        *(svg_text(output(program("dot"), "-Tsvg", exported("flowchart", "out.dot", texts))) for texts in turns()[::4])
    )
    assert shown == set(filter(None, AWKWARD))


def test_plantuml(program, exported):
    paths = [exported("uml", f"out{at}.puml", texts) for at, texts in enumerate(turns())]
    output(program("plantuml"), "-tsvg", "-charset", "utf-8", *paths)
    assert set().union(*(svg_text(path.with_suffix(".svg").read_bytes()) for path in paths)) >= set(
        filter(None, AWKWARD)
    )


def test_mermaid(program, exported):
    if not (modules := os.environ.get("SKETCHAPP_NODE_MODULES")):
        missing("Mermaid, in the folder that SKETCHAPP_NODE_MODULES names")
    paths = [
        exported(pack, f"{pack}{at}.mmd", texts)
        for pack in ("general", "uml", "mindmap")
        for at, texts in enumerate(turns())
    ]
    script = (Path(__file__).parent / "parse_mermaid.mjs").read_text()
    kinds = output(program("node"), "--input-type=module", "-e", script, *paths, cwd=Path(modules).parent).split()
    assert [kind[:5] for kind in kinds] == [kind for kind in ("flowc", "class", "mindm") for _ in AWKWARD]


def test_files_with_marked_doubts_still_load(program, tmp_path):
    if not (modules := os.environ.get("SKETCHAPP_NODE_MODULES")):
        missing("Mermaid, in the folder that SKETCHAPP_NODE_MODULES names")

    def marked(suffix, *kinds):
        page = two_nodes(*kinds, second=UNSURE)
        page.change(page.connector, confidence=UNSURE)
        target = tmp_path / f"{page.pack}{suffix}"
        sketchapp.convert(page.save(tmp_path / "in.sketch"), target)
        assert "?" in target.read_text() and "Check this" in target.read_text()
        return target

    uml = ("uml", "class", "directed-association")
    assert "finish (?)" in svg_text(output(program("dot"), "-Tsvg", marked(".dot")))
    output(program("plantuml"), "-tsvg", marked(".puml", *uml))
    assert "finish (?)" in svg_text((tmp_path / "uml.svg").read_bytes())
    output(program("javac"), "-d", tmp_path / "classes", marked(".java", *uml))
    exec(marked(".py", *uml).read_text(), {})
    paths = [marked(".mmd", *kinds) for kinds in ((), uml, ("mindmap", "topic", "branch"))]
    script = (Path(__file__).parent / "parse_mermaid.mjs").read_text()
    kinds = output(program("node"), "--input-type=module", "-e", script, *paths, cwd=Path(modules).parent).split()
    assert [kind[:5] for kind in kinds] == ["flowc", "class", "mindm"]


def test_javac_and_python(program, exported, tmp_path):
    members = [
        "<<interface>>",
        "toString()",
        "+run(a: int, a, int): str",
        "9 lives",
        "Object",
        "run(): bool",
        "*",
        "__init__(self)",
    ]
    for at, texts in enumerate(turns()[::3] + [members[at:] + members[:at] for at in range(len(members))]):
        exec(exported("uml", "out.py", texts).read_text(), stubs := {})
        assert sum(isinstance(value, type) for value in stubs.values()) == 3
        (tmp_path / f"Out{at}.java").write_text(f"package p{at};\n" + exported("uml", "out.java", texts).read_text())
    output(program("javac"), "-d", tmp_path / "classes", *tmp_path.glob("Out*.java"))


@pytest.mark.parametrize("names", [None, ["wire", "a<b", "w1", "9 out"], ["A", "1", "A'", "module"]])
def test_icarus_verilog_agrees_with_the_truth_table(program, exported, tmp_path, names):
    header, *rows = csv.reader(io.StringIO(exported("logic", "out.csv", names).read_text()))
    count = len(header) - 1
    ports = ", ".join(f"i[{bit}]" for bit in reversed(range(count)))
    (tmp_path / "bench.v").write_text(
        f"module bench; reg [{count}:0] i; wire y; circuit c({ports}, y);"
        f'initial for (i = 0; i < {2**count}; i = i + 1) #1 $display("%b%b", i[{count - 1}:0], y); endmodule'
    )
    output(program("iverilog"), "-o", tmp_path / "bench", exported("logic", "out.v", names), tmp_path / "bench.v")
    assert output(program("vvp"), tmp_path / "bench").split() == ["".join(row) for row in rows]


@pytest.mark.parametrize("view", ["ink", "clean"])
def test_pdftotext_finds_the_words(program, exported, view):
    assert {"idea", "sketch", "share", "modes"} <= set(
        output(program("pdftotext"), exported("general", "out.pdf", view=view), "-").split()
    )


@pytest.mark.parametrize("view", ["ink", "clean"])
def test_xournalpp_opens_our_notebook(program, exported, tmp_path, view):
    picture = tmp_path / "page.png"
    output(
        program("xournalpp"),
        f"--create-img={picture}",
        exported("general", "out.xopp", AWKWARD, view),
        env={**os.environ, "HOME": str(tmp_path)},
    )
    assert (np.array(Image.open(picture).convert("L")) < 128).sum() > 20_000


@pytest.mark.parametrize("view", ["ink", "clean"])
def test_a_browser_shows_the_svg_as_skia_does(browser, exported, tmp_path, view):
    ours = Image.open(exported("euler", "out.png", view=view)).convert("L").reduce(2)
    size, shot = f"--window-size={ours.width + 50},{ours.height + 250}", tmp_path / "shot.png"
    output(
        *browser,
        f"--user-data-dir={tmp_path}/profile",
        size,
        f"--screenshot={shot}",
        exported("euler", "out.svg", view=view).as_uri(),
    )
    theirs = Image.open(shot).convert("L").crop((0, 0, *ours.size))
    assert np.corrcoef(np.ravel(ours.reduce(4)), np.ravel(theirs.reduce(4)))[0, 1] > 0.95


def test_weka_loads_the_feature_table(program, tmp_path, capsys):
    if not (jar := Path("/usr/share/java/weka.jar")).exists():
        missing("Weka")
    pages = [as_page(demo_ink()[:2], label, "o'brien, 100%", label) for label in filter(None, AWKWARD)]
    assert run(capsys, "features", write_pages(tmp_path / "in.jsonl", pages), tmp_path / "out.arff")[0] == 0
    loaded = output(program("java"), "-cp", jar, "weka.core.Instances", tmp_path / "out.arff")
    assert "Num Instances:  20" in loaded and "Num Attributes: 124" in loaded


def test_editors_get_native_shapes_with_attached_connectors(exported):
    cells = {cell.get("id"): cell for cell in ElementTree.parse(exported("general", "out.drawio")).iter("mxCell")}
    joins = [
        (cells[cell.get("source")].get("value"), cells[cell.get("target")].get("value"), cell.get("value"))
        for cell in cells.values()
        if cell.get("edge")
    ]
    assert joins == [
        ("idea", "sketch it", ""),
        ("sketch it", "clear?", ""),
        ("clear?", "share", "yes"),
        ("clear?", "idea", "no"),
    ]
    assert any(cell.get("style", "").startswith("rhombus") for cell in cells.values())
    elements = {
        element["id"]: element for element in json.loads(exported("general", "out.excalidraw").read_text())["elements"]
    }
    arrows = [element for element in elements.values() if element["type"] == "arrow"]
    assert [elements[arrow["endBinding"]["elementId"]]["type"] for arrow in arrows] == [
        "rectangle",
        "diamond",
        "rectangle",
        "ellipse",
    ]
    for arrow in arrows:
        assert {"id": arrow["id"], "type": "arrow"} in elements[arrow["startBinding"]["elementId"]]["boundElements"]


def test_awkward_labels_stay_text_in_markup(exported):
    texts = ["</text>", '"]', "=1+1", "<b>&amp;"]
    assert svg_text(exported("general", "out.svg", texts, "clean").read_bytes()) == set(texts)
    cells = list(ElementTree.parse(exported("general", "out.drawio", texts)).iter("mxCell"))
    assert {cell.get("value") for cell in cells} >= set(texts) and not any(
        "html=1" in cell.get("style", "") for cell in cells
    )
    assert {item.text for item in next(sketchapp.read_pages(exported("general", "out.inkml", texts))).labels} >= set(
        texts
    )
