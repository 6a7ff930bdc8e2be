"""Accuracy of the packs for software's notations and state machines, on the dev notebooks of each topic."""

import cmath
from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np

import sketchapp
from benchmarks.common import Corpus, Json, result_of, row, run
from sketchapp.engine.loading import as_strokes, best_pack
from sketchapp.recognition.recogniser import Recogniser

PACKS = {
    "uml-class": "uml", "uml-sequence": "sequence", "uml-usecase": "use-case", "automaton": "states", "er": "er",
    "mockup": "mockup",
}  # fmt: skip
_FIGURES = ("symbols", "connectors", "edges")
_SCALES = (0.55, 0.7, 1.0, 1.4, 1.8)


def _result(corpus: Corpus, truth: Json, pack: str, with_grammar: bool) -> Json:
    """Notebooks are labelled by figure, so a label that the scorer does not know stands for its figures."""
    knowledge = sketchapp.load_pack(pack).knowledge
    vocabulary = knowledge.vocabulary if with_grammar else replace(knowledge.vocabulary, grammar=None)
    recogniser = Recogniser(replace(knowledge, vocabulary=vocabulary))
    recogniser.update(as_strokes(truth["strokes"]))
    recogniser.finish_mending()
    result = result_of(truth, recogniser.reading)
    labels = {stroke: item.get("label") for item in truth["items"] for stroke in item["strokes"]}
    for item in (item for item in result["items"] if "label" in item and pack in ("sequence", "use-case", "mockup")):
        true = labels.get(item["strokes"][0])
        if item["label"] not in corpus.scorer.DRAWN_AS and true in vocabulary.symbol(item["label"]).figures:
            item["label"] = true
    return result


def _report(corpus: Corpus, truths: list[Json], topic: str) -> None:
    if not (pages := corpus.scorer.on_topic(truths, topic)):
        return
    shapes = [item for page in pages for item in page["items"] if item.get("label", "other") != "other"]
    symbols = sum(item["label"] not in corpus.scorer.CONNECTORS for item in shapes)
    counts = f"{len(pages)} pieces, {symbols} symbols, {sum('from' in item for item in shapes)} edges"
    for with_grammar in (False, True):
        figures = corpus.scorer.score(pages, [_result(corpus, page, PACKS[topic], with_grammar) for page in pages])
        row(
            topic, counts, "mended" if with_grammar else "network alone", {name: figures.get(name) for name in _FIGURES}
        )


def topics(corpus: Corpus) -> None:
    truths = corpus.truths("notes")
    for topic in PACKS:
        _report(corpus, truths, topic)


def _redrawn(page: Json, scale: float, random: Random) -> Json:
    """At another size and slant, with the shapes' strokes first, in any order and direction."""
    shapes = [stroke for item in page["items"] if item["kind"] == "shape" for stroke in item["strokes"]]
    random.shuffle(shapes)
    order = shapes + sorted(set(range(len(page["strokes"]))) - set(shapes))
    turn, strokes = cmath.rect(scale, random.gauss(0, 0.05)), []
    for stroke in order:
        path = (np.array(page["strokes"][stroke]["x"]) + 1j * np.array(page["strokes"][stroke]["y"])) * turn
        path = path[::-1] if stroke in shapes and random.random() < 0.5 else path
        strokes.append({"x": path.real.tolist(), "y": path.imag.tolist()})
    items = [{**item, "strokes": sorted(map(order.index, item["strokes"]))} for item in page["items"]]
    return {**page, "id": f"{page['id']} at {scale}", "strokes": strokes, "items": items}


def redrawn(corpus: Corpus) -> None:
    """The same pieces, each drawn five other ways."""
    random, truths = Random(0), [page for page in corpus.truths("notes") if page["topic"] in PACKS]
    varied = [_redrawn(page, scale, random) for page in truths for scale in _SCALES]
    for topic in PACKS:
        _report(corpus, varied, topic)


def controls(corpus: Corpus) -> None:
    """Single controls: taken as one symbol, and as a page on which they must also be grouped."""
    loaded, truths = sketchapp.load_pack("mockup"), corpus.truths("controls")
    for name, recognize in (("as a symbol", loaded.recognize_symbol), ("as a page", loaded.recognize)):
        row(name, len(truths), corpus.score(truths, recognize)["symbols"])


def choosing(corpus: Corpus) -> None:
    """What `auto` chooses: for each of these topics, and for all other pieces together."""
    chosen: dict[str, Counter[str]] = {}
    for page in corpus.truths("notes"):
        topic = page["topic"] if page["topic"] in PACKS else "the rest"
        chosen.setdefault(topic, Counter())[best_pack(as_strokes(page["strokes"]))] += 1
    for topic, counts in chosen.items():
        row(topic, dict(counts))


if __name__ == "__main__":
    run(__doc__, topics, redrawn, controls, choosing)
