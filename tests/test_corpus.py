"""Floors on real dev ink, a little under the figures in docs/accuracy.md, so that a regression shows."""

import json
from dataclasses import replace

import pytest

import sketchapp
from sketchapp.beautify.footprints import contacts
from sketchapp.editing.tidy import tidy
from sketchapp.learning.examples import save_example
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.scratch_out import scratched_out
from tests.drawing import run

FLOORS = [
    (
        "notes",
        [],
        {
            "strokes": 98.6,
            "shape_recall": 88,
            "lines": 88,
            "symbols": 75,
            "connectors": 75,
            "edges": 66,
            "attached": 82,
            "clean_shapes": 65,
            "clean_shapes_right": 96,
        },
    ),
    ("flowchart", ["--live"], {"strokes": 99.3, "pen_up": 96, "attached": 97}),
    ("circuits", [], {"strokes": 98}),
    ("coursework", [], {"strokes": 98}),
    ("statics", [], {"strokes": 98}),
    ("shapes", [], {"symbols": 98}),
    ("flowchart", ["--pack", "flowchart"], {"symbols": 96.5, "edges": 95}),
    ("circuits", ["--pack", "logic"], {"symbols": 92, "links": 95}),
    ("uml-composed", ["--pack", "auto"], {"symbols": 97, "edges": 95}),
]


@pytest.fixture
def scored(shared, shared_module, tmp_path, capsys):
    def score(name, options, step=1):
        scorer = shared_module("score")
        truths = scorer.read(shared / "ink" / f"{name}.dev.jsonl.xz")[::step]
        (bare := tmp_path / "bare.jsonl").write_text("".join(json.dumps(scorer.strip(page)) + "\n" for page in truths))
        return scorer.score(truths, list(map(json.loads, run(capsys, "recognize", bare, *options)[1].splitlines())))

    return score


@pytest.mark.parametrize(("name", "options", "floors"), FLOORS)
def test_diagrams(scored, name, options, floors):
    figures = scored(name, options)
    assert {key: figures[key] for key, floor in floors.items() if figures[key] < floor} == {}


def test_handwriting(scored):
    assert scored("words", ["--as", "text"], step=10)["cer"] < 5.5
    assert scored("maths", ["--as", "text"], step=4)["text_exact"] > 53
    notebooks = scored("notes", [])
    assert notebooks["cer_plain"] < 10 and notebooks["cer_maths"] < 17
    assert notebooks["typed"] > 45 and notebooks["typed_cer"] < 2.6


@pytest.mark.parametrize(("name", "pack"), [("flowchart", "flowchart"), ("circuits", "logic"), ("statics", "general")])
def test_tidying_real_pages_brings_nothing_into_contact(dev_pages, name, pack):
    loaded = sketchapp.load_pack(pack)
    for page in dev_pages(name)[::2]:
        page.sketch.reading = loaded.recognize(page.sketch.in_order())
        before = contacts(diagram := loaded.diagram(page.sketch, best_guess=True))
        page.sketch.apply(tidy(diagram, pack))
        diagram = loaded.diagram(page.sketch, best_guess=True)
        assert contacts(diagram) <= before and any([diagram.marks(item) for item in diagram.reading])  # noqa: C419


def test_real_strokes_scratch_nothing_out(dev_pages):
    for page in (page for name in ("lines", "statics", "gates", "coursework", "flowchart") for page in dev_pages(name)):
        ink = page.sketch.in_order()
        assert not any(scratched_out(stroke, lambda box, earlier=ink[:at]: earlier) for at, stroke in enumerate(ink)), (
            page.id
        )


@pytest.mark.parametrize(("drawn", "said"), [("or", "and"), ("not", "xor"), (None, "not")])
def test_one_wrong_correction_leaves_other_pages_alone(dev_pages, drawn, said):
    first, *others = dev_pages("circuits")

    def labels():
        readings = [sketchapp.load_pack("logic").recognize(page.sketch.in_order()) for page in others]
        return {
            (at, stroke, item.label) for at, read in enumerate(readings) for item in read for stroke in item.strokes
        }

    before, item = labels(), next(item for item in first.labels if item.label == drawn)
    save_example("logic", replace(first, labels=Reading([Item("shape", item.strokes, said)])))
    assert len(labels() - before) <= 3
