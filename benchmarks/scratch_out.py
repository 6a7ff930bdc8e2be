"""How often scratch-out fires when it should not, and when it should."""

import cmath
import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from random import Random

import numpy as np
import shapely

import sketchapp
from benchmarks.common import Corpus, row, run
from sketchapp.document.sketch import Sketch
from sketchapp.formats.importing import format_of
from sketchapp.ink.geometry import Box, as_xy, from_xy, hull_of, resample, smooth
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


def hatching(area: shapely.Geometry, random: Random) -> Stroke:
    """To and fro across an area in one stroke, at any angle, stopping a little short of its edge or past it."""
    turn, edge = cmath.rect(1, random.uniform(0, np.pi)), from_xy(shapely.get_coordinates(area.buffer(1)))
    level = shapely.Polygon(as_xy(edge / turn))
    left, top, right, bottom = level.bounds
    corners = []
    for count, x in enumerate(np.linspace(left, right, random.randint(10, 24))[1:-1].tolist()):
        _, upper, _, lower = level.intersection(shapely.LineString([(x, top), (x, bottom)])).bounds
        corners.append(complex(x, (upper, lower)[count % 2] + random.gauss(0, 1 + 0.03 * (lower - upper))) * turn)
    return Stroke(10**6 + random.randrange(10**6), smooth(resample(np.array(corners), 2), random.choice((0, 2, 5))))


def quiet(corpus: Corpus) -> None:
    notes = (path for path in sorted((corpus.folder / "formats").iterdir()) if format_of(path))
    pages = [
        page
        for path in (*sorted((corpus.folder / "ink").glob("*.dev.*")), *notes)
        for page in sketchapp.read_pages(path)
    ]
    fired = [(page.id, stroke.id) for page in pages for stroke in false_alarms(page.sketch)]
    row(f"{len(fired)} of {sum(len(page.sketch.strokes) for page in pages)} strokes", fired)


def _share_fired(results: Iterable[object]) -> tuple[int, float]:
    fired = list(map(bool, results))
    return len(fired), 100 * float(np.mean(fired))


def _fires(scribble: Stroke, ink: Sequence[Stroke]) -> list[Stroke]:
    return scratched_out(scribble, lambda box: [stroke for stroke in ink if stroke.box.meets(box)])


def shading(corpus: Corpus) -> None:
    """Real nodes, with whatever is written in them, are given one coat and then another."""
    random, first, second = Random(0), [], []
    for name in ("flowchart", "shapes", "notes"):
        nodes = [
            (page.sketch, item)
            for page in sketchapp.read_pages(corpus.path(name))
            for item in page.labels
            if item.label
            in ("process", "decision", "data", "terminator", "rectangle", "ellipse", "diamond", "triangle")
        ]
        for sketch, item in random.sample(nodes, min(len(nodes), 150)):
            outline = [sketch.strokes[stroke].points for stroke in item.strokes]
            ink = sketch.strokes_in(Box.around(np.concatenate(outline)).grown(60))
            coats = [hatching(hull_of(*outline), random) for _ in range(2)]
            first.append(_fires(coats[0], ink))
            second.append(_fires(coats[1], [*ink, coats[0]]))
    row("a first coat: tried, fired", *_share_fired(first))
    row("a second coat: tried, fired", *_share_fired(second))


def firing(corpus: Corpus) -> None:
    random = Random(0)
    for name in ("notes", "words", "flowchart", "statics"):
        targets = [
            (page.sketch, item)
            for page in itertools.islice(sketchapp.read_pages(corpus.path(name)), 500)
            for item in page.labels
            if item.is_text
        ]
        results = []
        for sketch, item in random.sample(targets, min(len(targets), 200)):
            box = box_around(sketch.strokes[stroke] for stroke in item.strokes)
            erased = {stroke.id for stroke in scratched_out(scribble_over(box, random), sketch.strokes_in)}
            results.append((bool(erased), erased >= set(item.strokes)))
        row(name, len(results), "texts: fired, and took it all", *(100 * np.mean(results, axis=0)).tolist())


if __name__ == "__main__":
    run(__doc__, quiet, shading, firing)
