"""Accuracy on people's own notebooks, and the truth of what is shown clean there."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

import sketchapp
from benchmarks.breaches import breaches
from benchmarks.common import Corpus, result_of, row, run
from benchmarks.diagrams import OWN_PACKS, unread
from sketchapp.beautify.diagram import SURE_SHAPE, Diagram
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import as_strokes
from sketchapp.recognition.reading import Change, Reading
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.training.strokes.calibrate import cases_in, held_out_confidences

_FIGURES = (
    "strokes", "shape_recall", "lines", "symbols", "connectors", "edges", "attached", "clean_shapes",
    "clean_shapes_right", "disguised",
)  # fmt: skip
_TOPICS = {"logic": "logic", "euler": "euler"}
_GESTURES = {
    "triangle": "triangle", "rectangle": "rectangle", "circle": "ellipse", "arrow": "arrow", "line": "line",
    "left_curly_brace": "brace", "right_curly_brace": "brace",
}  # fmt: skip


def _held_out_diagrams(corpus: Corpus) -> Iterator[Diagram]:
    """Each dev page as the canvas shows it, but with confidence calibrated on the other writers alone."""
    loaded, pages = sketchapp.load_pack(), list(sketchapp.read_pages(corpus.path("notes")))
    held_out = held_out_confidences(cases_in(pages))
    for page in pages:
        recogniser = Recogniser(loaded.knowledge)
        recogniser.update(page.sketch.in_order())
        items = [replace(item, confidence=held_out.get((page.id, item.key), 0)) for item in recogniser.reading]
        recogniser.reading.apply(Change([], items))
        recogniser.read_text()
        page.sketch.reading = recogniser.reading
        yield loaded.diagram(page.sketch)


def pages(corpus: Corpus) -> None:
    truths, results, found = corpus.truths("notes"), [], Counter[str]()
    for truth, diagram in zip(truths, _held_out_diagrams(corpus), strict=True):
        results.append(result_of(truth, diagram.reading))
        for record in results[-1]["items"]:
            record["clean"] = diagram.is_clean(diagram.reading.items[record["strokes"][0]])
            found["clean shapes"] += record["clean"] and record["kind"] == "shape"
        found.update(how for _, how in breaches(diagram))
    figures = corpus.scorer.score(truths, results)
    row(*_FIGURES)
    row(*(figures[name] for name in _FIGURES))
    row(dict(found))


def rules(corpus: Corpus) -> None:
    """Breaches of the geometric rules on every dev page of diagrams, in the general pack."""
    loaded = sketchapp.load_pack()
    for name in ("notes", "statics", "gates", "shapes", *OWN_PACKS):
        counts = Counter[str]()
        for page in sketchapp.read_pages(corpus.path(name)):
            page.sketch.reading = loaded.recognize(page.sketch.in_order())
            diagram = loaded.diagram(page.sketch)
            counts["clean shapes"] += sum(not item.is_text and bool(diagram.marks(item)) for item in diagram.reading)
            counts.update(how for _, how in breaches(diagram))
        row(name, dict(counts))


def calibration(corpus: Corpus) -> None:
    """How often an item of each confidence has exactly the right strokes and label, for writers left out of the fit."""
    cases = cases_in(sketchapp.read_pages(corpus.path("notes")))
    held_out = held_out_confidences(cases)
    for kind in ("shape", "text"):
        confidence, right = np.array(
            [(held_out[case.page, case.key], case.right) for case in cases if case.kind == kind]
        ).T
        for low, high in ((0, SURE_SHAPE), (SURE_SHAPE, 0.8), (0.8, 0.95), (0.95, 1)):
            within = (low <= confidence) & (confidence < high)
            row(
                kind, f"{low} to {high}", int(within.sum()), 100 * confidence[within].mean(), 100 * right[within].mean()
            )


def topics(corpus: Corpus) -> None:
    for topic, pack in _TOPICS.items():
        if truths := corpus.scorer.on_topic(corpus.truths("notes"), topic):
            figures = corpus.score(truths, unread(pack))
            row(topic, pack, len(truths), {name: figures.get(name) for name in ("symbols", "connectors", "edges")})


def single_figures(corpus: Corpus) -> None:
    """Known figures that are read as exactly themselves, and unknown ones of which any part is shown clean."""
    loaded = sketchapp.load_pack()
    known = [
        page
        for name in ("unistrokes", "multistrokes")
        for page in corpus.truths(name)
        if page["items"][0]["label"] in _GESTURES
    ]
    recognize = unread("general")
    right = [
        [item.label for item in recognize(page["strokes"])] == [_GESTURES[page["items"][0]["label"]]] for page in known
    ]
    row("known gestures right", len(right), 100 * float(np.mean(right)))
    changed = []
    for page in corpus.truths("doodles"):
        sketch = Sketch(as_strokes(page["strokes"]))
        sketch.reading = Reading(loaded.recognize(sketch.in_order()))
        diagram = loaded.diagram(sketch)
        changed.append(any(diagram.marks(item) for item in sketch.reading))
    row("doodles made into something else", len(changed), 100 * float(np.mean(changed)))


if __name__ == "__main__":
    run(__doc__, pages, rules, calibration, topics, single_figures)
