"""Accuracy of dividing, grouping, labelling and connecting, on the dev sets."""

import copy
from collections import Counter
from collections.abc import Callable
from random import Random

import numpy as np

import sketchapp
from benchmarks.common import Corpus, Json, result_of, row, run
from sketchapp.beautify.diagram import is_sure
from sketchapp.beautify.footprints import contacts
from sketchapp.document.sketch import Sketch
from sketchapp.editing.tidy import tidy
from sketchapp.engine.loading import as_strokes, best_pack
from sketchapp.ink.geometry import distances_to
from sketchapp.packs.euler.zones import zones_of
from sketchapp.recognition.reading import Reading
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.vocabulary import CONNECTORS

REAL = ("flowchart", "circuits", "coursework", "statics")
OWN_PACKS = {
    "flowchart": "flowchart", "circuits": "logic", "coursework": "logic", "uml-composed": "uml",
    "euler-composed": "euler", "mindmap-composed": "mindmap", "todo-composed": "todo",
}  # fmt: skip
_GEOMETRY = {
    "process": "rectangle",
    "decision": "diamond",
    "data": "parallelogram",
    "connection": "ellipse",
    "terminator": "ellipse",
}
_FIGURES = ("strokes", "stroke_labels", "symbols", "connectors", "edges", "attached", "links", "pages")


def unread(pack: str) -> Callable[[list], Reading]:
    """Recognition without the handwriting, which these figures do not use."""
    knowledge = sketchapp.load_pack(pack).knowledge

    def recognize(strokes: list[Json]) -> Reading:
        recogniser = Recogniser(knowledge)
        recogniser.update(as_strokes(strokes))
        recogniser.finish_mending()
        return recogniser.reading

    return recognize


def general(corpus: Corpus) -> None:
    for name in (*REAL, *list(OWN_PACKS)[3:]):
        row(name, "strokes", corpus.score(corpus.truths(name), unread("general"))["strokes"])
    row("shapes", "symbols", corpus.score(corpus.truths("shapes"), unread("general"))["symbols"])
    row("words", "text_recall", corpus.score(corpus.truths("words"), unread("general"))["text_recall"])
    truths, recognize = corpus.truths("flowchart"), unread("general")
    results = [result_of(page, recognize(page["strokes"])) for page in truths]
    for page, result in zip(truths, results, strict=True):
        terminators = {
            stroke for item in page["items"] if item.get("label") == "terminator" for stroke in item["strokes"]
        }
        for item in page["items"]:
            item.update({"label": _GEOMETRY[item["label"]]} if item.get("label") in _GEOMETRY else {})
        for item in result["items"]:
            item.update(
                {"label": "ellipse"}
                if item.get("label") == "rounded-rectangle" and item["strokes"][0] in terminators
                else {}
            )
    figures = corpus.scorer.score(truths, results)
    row("flowchart by geometry", "symbols, edges", figures["symbols"], figures["edges"])


def packs(corpus: Corpus) -> None:
    row("set", *_FIGURES, "auto")
    for name, pack in OWN_PACKS.items():
        figures = corpus.score(truths := corpus.truths(name), unread(pack))
        row(
            name,
            *(figures.get(key, "") for key in _FIGURES),
            100 * float(np.mean([best_pack(as_strokes(page["strokes"])) == pack for page in truths])),
        )


def messy(corpus: Corpus) -> None:
    """The training composer's own pages, with all their distortions, but made from dev ink. Needs the `train` extra."""
    from sketchapp.training.composer import layouts, networks
    from sketchapp.training.composer.compose import compose
    from sketchapp.training.corpus import load_set
    from sketchapp.training.strokes.batches import SETS, Batches
    from sketchapp.training.strokes.orders import drawing_order

    random = Random(0)
    batches = Batches(
        {name: load_set(corpus.folder / "ink", name, "dev") for name in SETS if corpus.path(name).exists()}, random
    )
    row("kind", *_FIGURES)
    for kind in (networks.uml, layouts.euler, networks.mindmap, layouts.todo):
        truths = []
        for number in range(100):
            page = batches.distorted(compose(random, batches.bank, kind))
            order = drawing_order(page, random)
            place = np.argsort(order).tolist()
            items = [
                {"kind": item["kind"], "label": item.get("role") or str(item.get("label")), "strokes": []}
                for item in page.items
            ]
            for at, item in enumerate(page.items):
                items[item.get("part_of", at)]["strokes"] += [place[stroke] for stroke in item["strokes"]]
                items[at] |= {
                    key: item[key]
                    for key in ("from", "to", "of")
                    if item.get(key) is not None and page.pack != "mindmap"
                }
            items = [item if item["strokes"] else {"kind": "shape", "label": "other", "strokes": []} for item in items]
            truths.append(
                {
                    "id": number,
                    "strokes": [{"x": page.paths[at].real, "y": page.paths[at].imag} for at in order],
                    "items": items,
                }
            )
        figures = corpus.score(truths, unread(page.pack))
        row(page.pack, *(figures.get(key, "") for key in _FIGURES))


def live(corpus: Corpus) -> None:
    loaded = sketchapp.load_pack()
    for name in ("flowchart", "circuits"):
        truths, results, same = corpus.truths(name), [], 0
        for page in truths:
            reading, pen_up, times = loaded.recognize_live(page["strokes"])
            results.append(result_of(page, reading) | {"pen_up": pen_up, "ms": times})
            same += [(item.strokes, item.label, item.text, item.anchors) for item in reading] == [
                (item.strokes, item.label, item.text, item.anchors) for item in loaded.recognize(page["strokes"])
            ]
        figures = corpus.scorer.score(truths, results)
        row(
            name,
            "pen_up",
            figures["pen_up"],
            "ms",
            figures["ms_p50"],
            figures["ms_p99"],
            f"{same} of {len(truths)} pages as afresh",
        )


def robustness(corpus: Corpus) -> None:
    changes = {"as drawn": lambda v: v, "x 0.5": lambda v: 0.5 * v, "x 3": lambda v: 3 * v, "whole pixels": np.round}
    row("set", *changes)
    for name in REAL:
        figures = []
        for change in changes.values():
            truths = copy.deepcopy(corpus.truths(name))
            for page in truths:
                page["strokes"] = [
                    {axis: change(np.array(stroke[axis])) for axis in "xy"} for stroke in page["strokes"]
                ]
            figures.append(corpus.score(truths, unread("general"))["strokes"])
        row(name, *figures)


def letters_kept(corpus: Corpus) -> None:
    """How often letters snap into shapes."""
    loaded, counts = sketchapp.load_pack(), Counter[str]()
    for page in (page for name in (*REAL, "words") for page in list(sketchapp.read_pages(corpus.path(name)))[:2000]):
        page.sketch.reading = unread("general")(page.sketch.in_order())
        diagram = loaded.diagram(page.sketch)
        for stroke in (stroke for item in page.labels if item.is_text for stroke in item.strokes):
            item = page.sketch.reading.item_of(stroke)
            counts.update(
                ["text strokes"]
                + ["snapped into shapes"] * bool(item and not item.is_text and is_sure(item) and diagram.marks(item))
            )
    row(dict(counts))


def beautifying(corpus: Corpus) -> None:
    """What cleaning and tidying change that they should not, against the ink."""
    for name, pack in (*OWN_PACKS.items(), ("flowchart", "general"), ("statics", "general")):
        loaded, counts = sketchapp.load_pack(pack), Counter[str]()
        for page in sketchapp.read_pages(corpus.path(name)):
            sketch = Sketch(page.sketch.in_order())
            sketch.reading = loaded.read_sketch(sketch)
            diagram = loaded.diagram(sketch, best_guess=True)
            before = contacts(diagram, as_drawn=True)
            sketch.apply(tidy(diagram, pack))
            after = contacts(diagram := loaded.diagram(sketch, best_guess=True))
            counts["pages"] += 1
            counts["new overlaps"] += sum(
                how == "overlaps" and (a, b, "near") not in before and a < b for a, b, how in after - before
            )
            counts["containments lost"] += sum(
                how == "holds" and not sketch.reading.items[a].is_text and (a, b, "overlaps") not in after
                for a, b, how in before - after
            )
            for item in diagram.with_role(*CONNECTORS):
                if connector := diagram.connector(item):
                    counts["connectors"] += 1
                    for end, tip in zip(diagram.ends(item), connector.course.points[[0, -1]], strict=True):
                        counts["ends off their node"] += bool(
                            end
                            and (layout := diagram.layout(end))
                            and distances_to(layout.form.outline, np.array([tip]))[0] > 1
                        )
            if sets := diagram.labelled("set"):
                counts["zones changed"] += (
                    zones_of(diagram.areas(sets)).keys()
                    != zones_of({item.key: diagram.drawn(item) for item in sets}).keys()
                )
        row(name, pack, dict(counts))


if __name__ == "__main__":
    run(__doc__, general, packs, messy, live, robustness, letters_kept, beautifying)
