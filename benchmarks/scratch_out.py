"""How often scratch-out fires when it should not, and when it should."""

import cmath
from collections.abc import Iterator
from functools import partial
from random import Random

import numpy as np

import sketchapp
from benchmarks.common import Corpus, row, run
from sketchapp.document.sketch import Sketch
from sketchapp.formats.importing import format_of
from sketchapp.ink.geometry import Box, resample, smooth
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.scratch_out import scratched_out


def _drawn_before(sketch: Sketch, stroke: Stroke, box: Box) -> list[Stroke]:
    return [other for other in sketch.strokes_in(box) if other.id < stroke.id]


def false_alarms(sketch: Sketch) -> Iterator[Stroke]:
    for stroke in sketch.in_order():
        if not stroke.style.highlighter and scratched_out(stroke, partial(_drawn_before, sketch, stroke)):
            yield stroke


def scribble_over(box: Box, random: Random) -> Stroke:
    """Up and down, to and fro, or slanting; sharp or rounded; a little short of the box or well past it."""
    box = Box.at(
        box.centre, max(box.width, 20) * random.uniform(0.95, 1.3), max(box.height, 16) * random.uniform(0.9, 1.5)
    )
    upright = random.random() < 0.6
    passes = random.randint(6, 12) + round((box.width if upright else 0) / max(box.height, 16) * random.uniform(1.5, 3))
    along = np.linspace(0, 1, passes + 1) + [random.gauss(0, 0.25 / passes) for _ in range(passes + 1)]
    across = np.arange(passes + 1) % 2 + np.array([random.gauss(0, 0.08) for _ in range(passes + 1)])
    corners = box.places(along + 1j * across if upright else across + 1j * along) - box.centre
    corners = (corners + upright * random.uniform(-0.5, 0.2) * corners.imag) * cmath.rect(1, random.gauss(0, 0.03))
    return Stroke(10**6, smooth(resample(corners + box.centre, 2), random.choice((0, 2, 5))))


def quiet(corpus: Corpus) -> None:
    notes = (path for path in sorted((corpus.folder / "formats").iterdir()) if format_of(path))
    pages = [
        page
        for path in (*sorted((corpus.folder / "ink").glob("*.dev.*")), *notes)
        for page in sketchapp.read_pages(path)
    ]
    fired = [(page.id, stroke.id) for page in pages for stroke in false_alarms(page.sketch)]
    row(f"{len(fired)} of {sum(len(page.sketch.strokes) for page in pages)} strokes", fired)


def firing(corpus: Corpus) -> None:
    random, results = Random(0), []
    for name in ("flowchart", "statics", "todo-composed", "words", "circuits"):
        targets = [
            (page.sketch, item)
            for page in list(sketchapp.read_pages(corpus.path(name)))[:500]
            for item in page.labels
            if item.label in (None, "and", "or", "xor", "arrow")
        ]
        for sketch, item in random.sample(targets, min(len(targets), 200)):
            box = box_around(sketch.strokes[stroke] for stroke in item.strokes)
            erased = {stroke.id for stroke in scratched_out(scribble_over(box, random), sketch.strokes_in)}
            results.append((bool(erased), erased >= set(item.strokes)))
    row(len(results), "fired, and took the whole item", *(100 * np.mean(results, axis=0)).tolist())


if __name__ == "__main__":
    run(__doc__, quiet, firing)
