"""Build the guard sets that personal models are checked against: the stroke network's view of ink, and not the ink."""

import argparse
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from sketchapp.document.sketch import Sketch
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.personal import stroke_cases
from sketchapp.learning.residual import FLOOR, Cases, guard_path
from sketchapp.packs import DEFAULT, packs_with_heads
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.heads import load_head
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.recogniser import Knowledge
from sketchapp.recognition.vocabulary import Vocabulary
from sketchapp.training.corpus import LabelledPage, load_set
from sketchapp.training.strokes.batches import SETS, Batches

STROKES, STROKES_A_PAGE = 1200, 16


def _as_page(page: LabelledPage, pack: str) -> Page:
    labels = [(item.get("role") if pack != DEFAULT else None) or item.get("label") for item in page.items]
    items = (
        Item(item["kind"], tuple(item["strokes"]), label if isinstance(label, str) else None)
        for item, label in zip(page.items, labels, strict=True)
        if item["strokes"]
    )
    return Page("", Sketch(Stroke(at, path) for at, path in enumerate(page.paths)), Reading(items))


def _as_trained(vocabulary: Vocabulary) -> Vocabulary:
    """With just its head's labels, in the head's order, which is that of a guard's columns."""
    labels = load_head(vocabulary.head).labels[1:]
    return replace(vocabulary, symbols={label: vocabulary.symbols[label] for label in labels})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("packs", nargs="*", help="default: all")
    parser.add_argument("--out", type=Path, default=Path("models"))
    options, random = parser.parse_args(), Random(0)
    batches = Batches({name: load_set(options.corpus, name) for name in SETS}, random)
    for name in options.packs or packs_with_heads():
        vocabulary, parts = _as_trained(packs_with_heads()[name].vocabulary), list[Cases]()
        batches.favoured = (name, 0 if name == DEFAULT else 0.9)
        while sum(len(part.truths) for part in parts) < STROKES:
            cases, _ = stroke_cases(_as_page(batches.page(), name), Knowledge(vocabulary, StrokeReader()))
            count = len(cases.truths)
            parts.append(cases.pick(np.array(random.sample(range(count), min(count, STROKES_A_PAGE)))))
        kept = Cases.joined(*parts).pick(slice(STROKES))
        np.savez_compressed(
            guard_path(vocabulary.head, options.out),
            allow_pickle=False,
            vectors=kept.vectors.round(3).astype(np.float16),
            scores=kept.scores.clip(min=FLOOR).round(1).astype(np.float16),
            truths=kept.truths,
        )


if __name__ == "__main__":
    main()
