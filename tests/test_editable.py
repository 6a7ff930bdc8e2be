"""Diagrams to and from other editors, with their structure and their styles."""

import io
import json
import os
import re
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import shapely
from PIL import Image

import sketchapp
from sketchapp.arranging.whole import LAYOUTS
from sketchapp.beautify.looks import LOOKS
from sketchapp.beautify.standard_forms import standard_form
from sketchapp.document import records
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing import styling
from sketchapp.editing.arrange import arrange
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.tidy import tidy
from sketchapp.formats import drawio, excalidraw
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box, as_line
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.packs import bundled_packs
from sketchapp.packs.graph import as_dot, as_mermaid, describe_edges
from sketchapp.render.curves import flattened, polygon
from sketchapp.render.scene import Line, Text
from tests.conftest import missing
from tests.drawing import demo_ink, read, run
from tests.in_excalidraw import Excalidraw
from tests.scenes import arrow, kitchen, named, opened, picture_of, shape, text

EDGES = ["tap ↔ kettle  (water)", "kettle → pot  (boil)", "pot → ready"]
FIGURES = [figure for figure in LOOKS if standard_form(figure, Box(0, 0, 9, 9))]


def cells_of(picture):
    cells = list(ElementTree.fromstring(drawio.write(picture)).iter("mxCell"))
    return {cell.get("value") or cell.get("id"): cell for cell in cells}


def elements_of(picture):
    return {element["id"]: element for element in json.loads(excalidraw.write(picture))["elements"]}


def structure(diagram):
    nodes = [item for item in diagram.reading if diagram.layout(item)]
    held = {
        diagram.caption(node): (node.label, (outer := diagram.container(node)) and diagram.caption(outer))
        for node in nodes
    }
    looks = [diagram.connector(item)[1:] for item in diagram.reading if diagram.connector(item)]
    return held, sorted(describe_edges(diagram)), sorted(looks, key=str)


def as_figure(figure):
    sketch = opened(
        [*shape("a", 0, 0, "urn", size=(160, 120)), *shape("b", 400, 20), *arrow("a", "b", [(160, 60), (400, 60)])]
    )
    editor = Editor(Elements.of(diagram := picture_of(sketch).diagram, "general"))
    styling.set_symbol(editor, frozenset(named(diagram, "urn").strokes), figure)
    sketch.apply(editor.edit("Change"))
    return picture_of(sketch)


def test_native_shapes_labels_and_bindings_arrive_as_elements():
    diagram = picture_of(opened(kitchen())).diagram
    assert describe_edges(diagram) == EDGES
    assert structure(diagram)[0] == {
        "kitchen": ("rectangle", None),
        "tap": ("ellipse", None),
        "kettle": ("rectangle", "kitchen"),
        "pot": ("rounded-rectangle", "kitchen"),
        "ready": ("diamond", None),
    }
    assert diagram.connector(named(diagram, "boil")).course.style == "elbowed"
    outlines = {name: diagram.marks(named(diagram, name))[0] for name in ("kitchen", "tap", "kettle")}
    assert (outlines["kitchen"].fill, outlines["tap"].colour, outlines["kettle"].dashed) == (
        "#e7f5ffff",
        "#e03131",
        True,
    )


def test_frames_groups_and_loose_arrows_arrive_too():
    frame = {"id": "f", "type": "frame", "name": "shelf", "x": 0, "y": 0, "width": 500, "height": 200}
    cups = [*shape("a", 20, 20, "cup", groupIds=["g"]), *shape("b", 400, 150, "mug", groupIds=["g"], frameId="f")]
    sketch = opened([*cups, frame, *text("spoon", 90, 330), *arrow(None, None, [(90, 95), (90, 310)])])
    diagram = picture_of(sketch).diagram
    assert [diagram.container(named(diagram, name)) for name in ("cup", "mug")] == [named(diagram, "shelf")] * 2
    assert sketch.groups[named(diagram, "cup").key] == sketch.groups[named(diagram, "mug").key]
    assert describe_edges(diagram) == ["cup → spoon"]
    cells = cells_of(picture_of(sketch))
    assert cells["cup"].get("parent") == cells["mug"].get("parent") and "group" in cells[
        cells["cup"].get("parent")
    ].get("style")
    assert len(set(opened(excalidraw.write(picture_of(sketch))).groups.values())) == 1


def test_a_diagram_comes_back_from_excalidraw_as_it_went():
    picture = picture_of(opened(kitchen()))
    again = opened(excalidraw.write(picture))
    assert structure(picture_of(again).diagram) == structure(picture.diagram) and not again.groups


@pytest.mark.parametrize("figure", FIGURES)
def test_every_figure_is_native_in_drawio_and_comes_back_from_excalidraw(figure):
    picture = as_figure(figure)
    assert "stencil" not in cells_of(picture)["urn"].get("style")
    again = picture_of(opened(excalidraw.write(picture))).diagram
    assert named(again, "urn").label == figure and describe_edges(again) == ["urn → (rectangle)"]


def test_drawio_gets_containers_styles_and_elbows_with_no_fixed_corners():
    cells = cells_of(picture_of(opened(kitchen())))
    room = cells["kitchen"]
    assert [cells[name].get("parent") == room.get("id") for name in ("kettle", "pot", "boil", "water")] == [1, 1, 1, 0]
    assert cells["kettle"][0].get("x") == "40"
    assert "container=1" in room.get("style") and "fillColor=#e7f5ff;fillOpacity=100" in room.get("style")
    assert "strokeColor=#e03131" in cells["tap"].get("style") and "dashed=1" in cells["kettle"].get("style")
    assert "orthogonalEdgeStyle" in cells["boil"].get("style") and cells["boil"].find(".//Array") is None


def test_a_class_s_text_is_part_of_it_in_both_editors():
    sketch = read(demo_ink("uml"), "uml")
    picture = Picture(sketch, sketchapp.load_pack("uml").diagram(sketch, best_guess=True))
    node = picture.diagram.labelled("class")[0]
    said = picture.diagram.rows(picture.diagram.reading.texts_of(node))
    cells = list(ElementTree.fromstring(drawio.write(picture)).iter("mxCell"))
    assert {cell.get("value") for cell in cells if cell.get("parent") == f"n{node.key}"} >= set(said)
    elements = elements_of(picture)
    group = elements[f"n{node.key}"]["groupIds"]
    assert group and {each.get("text") for each in elements.values() if each["groupIds"] == group} >= set(said)


def test_pictures_go_to_both_editors_and_come_back_from_excalidraw():
    Image.new("RGB", (4, 4), "red").save(file := io.BytesIO(), "PNG")
    sketch = Sketch()
    sketch.apply(Edit("Add", images={0: records.Image("red", Box(0, 0, 40, 40))}, blobs={"red": file.getvalue()}))
    assert "image=data:image/png,iVBOR" in cells_of(Picture(sketch))["p0"].get("style")
    assert json.loads(excalidraw.write(Picture(sketch)))["files"]["red"]["dataURL"].startswith("data:image/png;base64,")
    again = opened(excalidraw.write(Picture(sketch)))
    assert [(image.box, again.blobs[image.blob]) for image in again.images.values()] == [
        ((0, 0, 40, 40), file.getvalue())
    ]


def test_graphviz_draws_the_styles(program):
    dot = as_dot(picture_of(opened(kitchen())).diagram)
    drawn = subprocess.run([program("dot"), "-Tsvg"], input=dot, capture_output=True, text=True, check=True)
    assert all(part in drawn.stdout for part in ('fill="#e7f5ff"', 'stroke="#e03131"', "stroke-dasharray"))
    assert "arrowhead=onormal" in dot and "penwidth=1.82" in dot and not drawn.stderr


@pytest.fixture(scope="module")
def modules():
    return os.environ.get("SKETCHAPP_NODE_MODULES") or missing("the npm packages in SKETCHAPP_NODE_MODULES")


def test_mermaid_takes_the_styles(program, modules, tmp_path):
    (path := tmp_path / "a.mmd").write_text(written := as_mermaid(picture_of(opened(kitchen())).diagram))
    assert all(part in written for part in ("fill:#e7f5ffff", "stroke:#e03131", "linkStyle 1 interpolate step"))
    script = (Path(__file__).parent / "parse_mermaid.mjs").read_text()
    subprocess.run([program("node"), "--input-type=module", "-e", script, path], cwd=Path(modules).parent, check=True)


def test_in_excalidraw_a_container_takes_its_contents_and_elbows_stay_square(modules, browser, tmp_path):
    if not (Path(modules) / "@excalidraw").is_dir():
        missing("Excalidraw, React and esbuild among the npm packages")
    sketch = opened(kitchen())
    sketch.apply(Edit("Draw", {900: Stroke(900, np.linspace(0, 600, 61) + 420j, style=Style("#00aa00", 12))}))
    picture = picture_of(sketch)
    before = elements_of(picture)
    after = Excalidraw(modules, browser, tmp_path).drag(excalidraw.write(picture), 500 + 300j, -30 + 40j)
    for caption, shift in (("kitchen", 40), ("kettle", 40), ("pot", 40), ("tap", 0)):
        for name in (f"n{named(picture.diagram, caption).key}{part}" for part in ("", "-text")):
            assert after[name]["y"] - before[name]["y"] == pytest.approx(shift, abs=6)
    [leaving] = (each for each in after.values() if each["type"] == "arrow" and each["strokeStyle"] == "dashed")
    assert (
        leaving["y"] == pytest.approx(310, abs=1) and np.abs(np.diff(leaving["points"], axis=0)).min(axis=1).max() < 1
    )
    is_green = (
        np.abs(np.array(Image.open(tmp_path / "shot.png").convert("RGB"), int) - (0, 170, 0)).max(axis=2) < 90
    ).sum(0)
    assert np.median(is_green[is_green > 0]) == pytest.approx(12, abs=1)


@pytest.mark.parametrize("way", [*LAYOUTS, "tidy"])
def test_arranging_keeps_containers_dashes_and_heads_and_takes_labels_off_lines(way):
    def edit(diagram):
        return tidy(diagram, "general") if way == "tidy" else arrange(diagram, "general", way)

    sketch = opened(kitchen())
    before = structure(diagram := picture_of(sketch).diagram)
    sketch.apply(edit(diagram))
    picture = picture_of(sketch)
    assert structure(diagram := picture.diagram) == before and not edit(diagram)
    frames = {name: diagram.layout(named(diagram, name)).form.box for name in before[0]}
    assert [name for name, frame in frames.items() if frames["kitchen"].grown(-5).meets(frame)] == [
        "kitchen",
        "kettle",
        "pot",
    ]
    assert frames["kitchen"].encloses(frames["kettle"]) and frames["kitchen"].encloses(frames["pot"])
    marks = [mark for group in picture.scene for mark in group.marks]
    lines = [as_line(flattened(mark.curve)) for mark in marks if isinstance(mark, Line)]
    assert not any(shapely.intersects(shapely.box(*mark.box), lines).any() for mark in marks if isinstance(mark, Text))


@pytest.mark.parametrize("pack", bundled_packs())
def test_every_pack_s_demonstration_means_the_same_when_tidied_or_arranged(pack):
    def meaning(sketch):
        """An export's words, line by line, but for its styles. Numbers and order may go by where things are."""
        export = loaded.pack.exports.get(".mmd") or next(iter(loaded.pack.exports.values()))
        lines = re.sub(r"\bn\d+(?=\()", "", export(loaded.diagram(sketch, True))).splitlines()
        return sorted(sorted(line.split()) for line in lines if "linkStyle" not in line)

    def picture_box(sketch):
        return Picture(sketch, loaded.diagram(sketch, True)).box

    loaded, drawn = sketchapp.load_pack(pack), read(demo_ink(pack), pack)
    for way in ("tidy", "layered", "radial"):
        diagram = loaded.diagram(sketch := drawn.copy(), True)
        sketch.apply(tidy(diagram, pack) if way == "tidy" else arrange(diagram, pack, way))
        assert meaning(sketch) == meaning(drawn)
        assert picture_box(sketch).diagonal < 2 * picture_box(drawn).diagonal


@pytest.mark.parametrize("suffix", [".sketch", ".excalidraw"])
def test_convert_arranges_as_the_app_does(tmp_path, capsys, suffix):
    (source := tmp_path / "in.excalidraw").write_text(json.dumps({"elements": kitchen()}))
    assert run(capsys, "convert", source, tmp_path / f"out{suffix}", "--arrange", "layered")[0] == 0
    sketch = next(sketchapp.read_pages(tmp_path / f"out{suffix}")).sketch
    sketch.reading = sketchapp.load_pack().read_sketch(sketch)
    diagram = picture_of(sketch).diagram
    levels = [diagram.layout(named(diagram, name)).form.box.centre.imag for name in ("tap", "kettle", "pot", "ready")]
    assert np.ptp(levels) < 0.1 and sorted(describe_edges(diagram)) == sorted(EDGES)


def test_tidy_takes_a_container_whose_outline_doubles_back():
    sketch = opened(kitchen())
    key, room = next((key, each) for key, each in sketch.elements.items() if each.fill)
    spiked = replace(room.form, pattern=polygon([0, 1, 1.2, 1, 1 + 1j, 1j]))
    sketch.apply(Edit("Bend", elements={key: replace(room, form=spiked)}))
    sketch.apply(tidy(picture_of(sketch).diagram, "general"))
    assert describe_edges(picture_of(sketch).diagram) == EDGES


def test_crow_s_feet_go_to_both_editors():
    sketch = read(demo_ink("er"), "er")
    picture = Picture(sketch, sketchapp.load_pack("er").diagram(sketch, best_guess=True))
    assert b"Arrow=ERmany" in drawio.write(picture) and b"crowfoot_many" in excalidraw.write(picture)
