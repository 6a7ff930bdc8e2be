"""Made-up ink for tests, and ways to run commands on it."""

import json
from dataclasses import replace

import numpy as np

import sketchapp
from sketchapp.cli.main import main
from sketchapp.document.sketch import Sketch
from sketchapp.editing.tidy import tidy
from sketchapp.engine.search import Finder, entries_of
from sketchapp.formats.ink_pages import page_record
from sketchapp.formats.page import Page
from sketchapp.packs import bundled_packs
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.reading import Change, Item, Reading

AWKWARD = [
    'say "hi"',
    "a < b & c",
    "</text>",
    "=1+1",
    '"]',
    "class",
    "end",
    "",
    "back\\slash",
    "%date() **x**",
    "größe 大",
]


def drawn(draw, seed=1):
    pen = DemoPen(seed)
    draw(pen)
    return pen.strokes


def demo_ink(pack="general", seed=1):
    return drawn(bundled_packs()[pack].demo, seed)


def two_boxes(pen):
    pen.box(350 + 300j, 200, 100)
    pen.write("start", 350 + 300j)
    pen.box(800 + 304j, 200, 100)
    pen.write("finish", 800 + 304j)
    pen.arrow(456 + 300j, 694 + 303j)


def read(strokes, pack="general"):
    sketch = Sketch(strokes)
    sketch.facts["pack"] = pack
    sketch.reading = sketchapp.load_pack(pack).read_sketch(sketch)
    return sketch


def diagram_of(sketch):
    return sketchapp.load_pack(sketch.pack).diagram(sketch, best_guess=True)


def tidied(sketch):
    """The sketch's diagram after Tidy."""
    sketch.apply(tidy(diagram_of(sketch), sketch.pack))
    return diagram_of(sketch)


def reworded(sketch, texts):
    lines = [item for item in sketch.reading if item.is_text]
    sketch.reading.apply(
        Change([], [replace(item, text=texts[at % len(texts)], words=()) for at, item in enumerate(lines)])
    )
    return sketch


def summary(reading):
    return [item.label or item.text for item in reading]


def assert_boxes_joined(reading):
    assert summary(reading) == ["rectangle", "start", "rectangle", "finish", "arrow"]
    first, start, second, finish, arrow = reading
    assert [reading.item_of(anchor) for anchor in (start.of, finish.of, arrow.source, arrow.target)] == [
        first,
        second,
    ] * 2


def write_pages(path, pages):
    path.write_text("".join(json.dumps(page_record(page, page.labels)) + "\n" for page in pages))
    return path


def as_page(strokes, label=None, writer=None, name="page"):
    labels = [Item("shape", tuple(stroke.id for stroke in strokes), label)] if label else []
    return Page(name, Sketch(strokes), Reading(labels), writer)


def run(capsys, *arguments):
    status = main([str(argument) for argument in arguments])
    out, err = capsys.readouterr()
    return status, out, err


def glyph(name, seed, centre=300 + 300j):
    """One of three symbols that no bundled pack knows, drawn a little differently for each seed."""
    random, pen = np.random.default_rng(seed), DemoPen(seed)
    runs = {
        "bolt": [[0.3 - 1j, -0.4 + 0.1j, 0.4 - 0.1j, -0.3 + 1j]],
        "ground": [[-1j, 0], [-1, 1], [-0.6 + 0.4j, 0.6 + 0.4j], [-0.25 + 0.8j, 0.25 + 0.8j]],
        "hourglass": [[-0.7 - 1j, 0.7 - 1j, -0.7 + 1j, 0.7 + 1j, -0.7 - 1j]],
    }[name]
    scale = random.uniform(40, 60) * np.exp(1j * random.normal(0, 0.05))
    for corners in runs:
        pen.lines(*(centre + scale * (np.array(corners) + random.normal(0, 0.04, len(corners)))).tolist())
    return pen.strokes


def search(sketch, query):
    return list(Finder(entries_of(sketch)).find(query))
