"""Recognition by the logic and Euler packs, with and without their grammars."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

import sketchapp
from benchmarks.common import Corpus, Json, row, run
from sketchapp.engine.loading import as_strokes
from sketchapp.packs.euler import composer as sets
from sketchapp.packs.logic import composer as circuits
from sketchapp.recognition.reading import Reading
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.training.composer.bank import Bank
from sketchapp.training.composer.compose import Kind, compose
from sketchapp.training.corpus import load_set

_FIGURES = ("symbols", "connectors", "links")
_BANKED = ("flowchart", "circuits", "gates", "shapes", "words", "lines", "characters", "unistrokes", "multistrokes")


def _reader(pack: str, has_grammar: bool) -> Callable[[list[Json]], Reading]:
    knowledge = sketchapp.load_pack(pack).knowledge
    if not has_grammar:
        knowledge = replace(knowledge, vocabulary=replace(knowledge.vocabulary, grammar=None))

    def recognize(strokes: list[Json]) -> Reading:
        (recogniser := Recogniser(knowledge)).update(as_strokes(strokes))
        recogniser.finish_mending()
        return recogniser.reading

    return recognize


def _report(corpus: Corpus, name: str, truths: list[Json], pack: str) -> None:
    mended, bare = (corpus.score(truths, _reader(pack, has_grammar)) for has_grammar in (True, False))
    row(name, len(truths), *(f"{mended[key]:.1f} ({bare[key]:.1f})" if key in mended else "" for key in _FIGURES))


def real(corpus: Corpus) -> None:
    row("set", "pages", *_FIGURES)
    for topic, part in (("logic", "dev"), ("logic", "train"), ("euler", "train")):
        _report(corpus, f"notes, {topic}, {part}", corpus.scorer.on_topic(corpus.truths("notes", part), topic), topic)
    for name in ("circuits", "gates", "coursework"):
        _report(corpus, name, corpus.truths(name), "logic")


def _composed(kinds: list[Kind], bank: Bank, random: Random) -> list[Json]:
    truths = []
    for number in range(90):
        page = compose(random, bank, kinds[number % len(kinds)])
        items = [{"kind": item["kind"], "label": item.get("role"), "strokes": []} for item in page.items]
        for at, item in enumerate(page.items):
            items[item.get("part_of", at)]["strokes"] += item["strokes"]
        strokes = [{"x": path.real, "y": path.imag} for path in page.paths]
        truths.append({"id": number, "strokes": strokes, "items": [item for item in items if item["strokes"]]})
    return truths


def composed(corpus: Corpus) -> None:
    """The packs' own composers, fed with dev ink."""
    random = Random(0)
    bank = Bank(random, {name: load_set(corpus.folder / "ink", name, "dev") for name in _BANKED})
    _report(
        corpus, "sequential", _composed([circuits.flip_flops, circuits.block, circuits.latch], bank, random), "logic"
    )
    _report(corpus, "shaded", _composed([sets.venn], bank, random), "euler")


if __name__ == "__main__":
    run(__doc__, real, composed)
