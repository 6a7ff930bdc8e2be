"""Pages in the notations that have a grammar, and ways to mend, explain and export them."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

import sketchapp
from sketchapp.editing import moving
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.engine.meaning import meaning_of
from sketchapp.ink.stroke import Placement
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.recogniser import Recogniser
from tests.conftest import missing
from tests.drawing import AWKWARD, diagram_of, read
from tests.pages import Given

# Words that mean something to one of the programs that take these exports.
HOSTILE = [
    *filter(None, AWKWARD),
    "direction TB",
    "a;b -- c",
    "@enduml",
    "\\input{x}",
    "x'); DROP",
    "[*]",
    "{a}%",
    "q₀ ε",
]


class Page(Given):
    """Any words may be given; the ink under them is always the same."""

    def words(self, text, place, of=None, **more):
        return self.text(text, place, written="mono", of=of, **more)

    def node(self, label, centre, *rows, size=(150, 70), figure="box", **more):
        key = self.shape(label, lambda pen: getattr(pen, figure)(centre, *size), **more)
        for at, row in enumerate(rows):
            self.words(row, centre + 34j * (at - (len(rows) - 1) / 2), key)
        return key

    def centre(self, key):
        points = np.concatenate(
            [self.pen.strokes[at].points for item in self.items if item.key == key for at in item.strokes]
        )
        return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2

    def join(self, label, source, target, *rows, headed=True, **more):
        """Along the middle of the way between the two."""
        end = self.centre(target)
        start = end - 300 if source in (None, target) else self.centre(source)
        way = start + 0.3 * (end - start), start + 0.7 * (end - start)
        key = self.shape(
            label, lambda pen: (pen.arrow if headed else pen.lines)(*way), source=source, target=target, **more
        )
        for at, row in enumerate(rows):
            self.words(row, (start + end) / 2 - 24j - 34j * (len(rows) - 1 - at), key)
        return key


def mended(page):
    """What the pack's grammar makes of a page, were its given items the network's reading."""
    knowledge = sketchapp.load_pack(page.pack).knowledge
    grammar = knowledge.vocabulary.grammar
    opinion = Recogniser(replace(knowledge, vocabulary=replace(knowledge.vocabulary, grammar=None)))
    opinion.update(page.pen.strokes)
    items = [replace(item, confidence=min(item.confidence, 0.5)) for item in page.items]
    grammar.mend(drawing := Drawing(items, opinion.strokes, knowledge.vocabulary, opinion))
    return drawing.reading


def shapes(reading):
    return [(item.label, len(item.strokes)) for item in reading if not item.is_text]


def ends(reading, key):
    item = reading.item_of(key)
    return tuple(end and end.key for end in map(reading.item_of, (item.source, item.target)))


def export(sketch, suffix, guess=False):
    return meaning_of(sketch, sketchapp.load_pack(sketch.pack), suffix, guess)


def explained(sketch, **inputs):
    loaded = sketchapp.load_pack(sketch.pack)
    return loaded.pack.explain(loaded.diagram(sketch, best_guess=True), inputs)


def said(sketch, **inputs):
    return [line for section in explained(sketch, **inputs).sections() for line in section.lines]


def problems(sketch):
    return [problem.message for section in explained(sketch).sections() for problem in section.problems]


def output(*command, **how):
    done = subprocess.run(command, capture_output=True, text=True, timeout=180, **how)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def svg_text(svg):
    return {"".join(text.itertext()) for text in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")}


def _written(folder, suffix, texts):
    paths = [folder / f"out{at}{suffix}" for at in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text, encoding="utf-8")
    return paths


def shown_by_plantuml(program, folder, texts):
    """The words in each picture."""
    paths = _written(folder, ".puml", texts)
    output(program("plantuml"), "-tsvg", "-charset", "utf-8", *paths)
    return [svg_text(path.with_suffix(".svg").read_bytes()) for path in paths]


def parsed_by_mermaid(program, folder, texts):
    """The kind of each diagram."""
    if not (modules := os.environ.get("SKETCHAPP_NODE_MODULES")):
        missing("Mermaid, in the folder that SKETCHAPP_NODE_MODULES names")
    script = (Path(__file__).parent / "parse_mermaid.mjs").read_text()
    paths = _written(folder, ".mmd", texts)
    return output(program("node"), "--input-type=module", "-e", script, *paths, cwd=Path(modules).parent).split()


def case(shared, name, pack):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{name}.jsonl")
    return read(page.sketch.in_order(), pack)


def moved(sketch, node, shift):
    moving.move(editor := Editor(Elements.of(diagram_of(sketch), sketch.pack)), node.strokes, Placement(1, shift))
    moving.settle(editor)
    sketch.apply(editor.edit("Move"))
    return sketch
