"""Build the guard set that personal models are checked against: the networks' view of ink, and not the ink."""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from sketchapp.document.sketch import Sketch
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.personal import letter_cases, stroke_cases
from sketchapp.learning.residual import FLOOR, Cases
from sketchapp.packs import bundled_packs
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.recogniser import Knowledge
from sketchapp.training.corpus import LabelledPage, load_set
from sketchapp.training.strokes.batches import SETS, Batches

STROKES, FRAMES = 1200, 2400


def _as_page(page: LabelledPage, pack: str) -> Page:
    labels = [item.get("label") if pack == "general" else item.get("role") for item in page.items]
    items = (
        Item(item["kind"], tuple(item["strokes"]), label if isinstance(label, str) else None)
        for item, label in zip(page.items, labels, strict=True)
    )
    return Page("", Sketch(Stroke(at, path) for at, path in enumerate(page.paths)), Reading(items))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options, random = parser.parse_args(), Random(0)
    sets = {name: load_set(options.corpus, name) for name in SETS}
    batches, packs = Batches(sets, random), bundled_packs()
    found: dict[str, list[Cases]] = {name: [] for name in packs}
    while wanting := [name for name, parts in found.items() if sum(len(part.truths) for part in parts) < STROKES]:
        page = batches.page()
        for name in sorted({"general", page.pack}.intersection(wanting)):
            cases, _ = stroke_cases(_as_page(page, name), Knowledge(packs[name].vocabulary, StrokeReader()))
            found[name].append(
                cases.pick(np.array(random.sample(range(len(cases.truths)), min(len(cases.truths), 16))))
            )
    found["handwriting"] = [
        frames
        for page in random.sample(sets["words"], 1200)
        if (frames := letter_cases(page.paths, page.items[0]["text"]))
    ]
    arrays: dict[str, np.ndarray] = {}
    for name, parts in found.items():
        whole = Cases.joined(*parts)
        kept = whole.pick(
            np.array(random.sample(range(len(whole.truths)), FRAMES if name == "handwriting" else STROKES))
        )
        arrays |= {
            f"{name}.vectors": kept.vectors.round(3).astype(np.float16),
            f"{name}.scores": kept.scores.clip(min=FLOOR).round(1).astype(np.float16),
            f"{name}.truths": kept.truths,
        }
    np.savez_compressed(options.out / "guard.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
