"""How time and memory grow with the sketch, outside the window."""

import cmath
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import median
from time import thread_time

import numpy as np

import sketchapp
from benchmarks.common import Corpus, row, run, timed
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.engine.exporting import PICTURES, RECORDS, exported, usual_view
from sketchapp.features import stroke_table
from sketchapp.formats.importing import READERS
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Placement, Stroke, box_around
from sketchapp.packs import bundled_packs
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.vocabulary import OTHER, SHAPE


def _peak_megabytes(work: partial[object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def updates(corpus: Corpus) -> None:
    """The same 400 strokes, drawn one at a time just below a sketch of each size."""
    knowledge, extra = sketchapp.load_pack().knowledge, corpus.tiled(400, ("coursework", "flowchart"))
    row("strokes in the sketch", "median ms", "99th percentile")
    for count in (100, 1000, 10_000):
        ink, recogniser = corpus.tiled(count), Recogniser(knowledge)
        recogniser.update(ink)
        below = Placement(1, 1j * (box_around(ink).bottom + 60))
        times = sorted(
            1000 * timed(partial(recogniser.update, [replace(stroke, id=count + stroke.id).moved(below)]), thread_time)
            for stroke in extra
        )
        row(count, median(times), times[-4])


def hatching(corpus: Corpus) -> None:
    """Strokes piled on one spot, drawn one at a time."""
    random, recogniser, times = Random(0), Recogniser(sketchapp.load_pack().knowledge), []
    row("strokes in the pile", "median ms of the last 100", "worst so far")
    for count in range(1, 3001):
        start = complex(random.uniform(300, 360), random.uniform(300, 360))
        stroke = Stroke(count, np.linspace(start, start + random.uniform(40, 70) * (1 - 1j), 20))
        times.append(1000 * timed(partial(recogniser.update, [stroke]), thread_time))
        if count in (100, 300, 3000):
            row(count, median(times[-100:]), max(times[1:]))


def whole_pages(corpus: Corpus) -> None:
    loaded = sketchapp.load_pack()
    row("strokes", "ms a stroke, with handwriting", "kB a stroke")
    for count in (500, 5000, 50_000):
        work = partial(loaded.recognize, corpus.tiled(count))
        row(count, 1000 * timed(work, thread_time) / count, 1024 * _peak_megabytes(work) / count)


def _lines(count: int, seed: int) -> tuple[list[Stroke], list[Item]]:
    """A few boxes, and straight lines that wander among them end to end, each read as an item of its own."""
    random, pen, side = Random(seed), DemoPen(seed), 90 * count**0.5

    def somewhere() -> complex:
        return complex(random.uniform(0, side), random.uniform(0, side))

    for _ in range(boxes := 1 + count // 40):
        pen.box(somewhere(), 150, 80)
    for at in range(count):
        if at % 5 == 0:
            place, angle = somewhere(), random.uniform(0, cmath.tau)
        angle += random.gauss(0, 0.5)
        pen.lines(place, place := place + cmath.rect(random.uniform(50, 120), angle))
    return pen.strokes, [Item(SHAPE, (at,), "rectangle" if at < boxes else "line") for at in range(len(pen.strokes))]


def _drawing(pack: str, strokes: list[Stroke], items: list[Item] | None = None) -> Drawing:
    """With the network's items, or these ones under the pack's own names for their figures."""
    knowledge = sketchapp.load_pack(pack).knowledge
    vocabulary = knowledge.vocabulary
    network = Recogniser(replace(knowledge, vocabulary=replace(vocabulary, grammar=None)))
    network.update(strokes)
    names = {figure: label for label, symbol in reversed(vocabulary.symbols.items()) for figure in symbol.figures}
    given = [replace(item, label=names.get(item.label or "", OTHER)) for item in items or ()]
    return Drawing(given or network.reading, network.strokes, vocabulary, network)


def grammars(corpus: Corpus) -> None:
    """Processor seconds for each pack's grammar to mend one drawing that it has not met before."""
    row("pack", "40 lines", "380 lines", "1,000 strokes of notebooks")
    notes = corpus.tiled(1000, ("notes",), gap=20)
    for name, pack in bundled_packs().items():
        if grammar := pack.vocabulary.grammar:
            drawings = [_drawing(name, *_lines(count, 0)) for count in (40, 380)]
            drawings.append(_drawing(name, [replace(stroke) for stroke in notes]))  # copies, which no cache knows
            row(name, *(timed(partial(grammar.mend, drawing), thread_time) for drawing in drawings))


def features(corpus: Corpus) -> None:
    row("strokes", "ms a stroke for all 118")
    for count in (200, 2000, 10_000):
        row(count, 1000 * timed(partial(stroke_table, corpus.tiled(count))) / count)


def formats(corpus: Corpus) -> None:
    """Each export from a sketch that has been read, and each import of what was written. Seconds, then peak MB."""
    loaded, figures = sketchapp.load_pack(), dict[str, list[float]]()
    for count in (2000, 20_000):
        page = Page("large", Sketch(corpus.tiled(count)))
        page.sketch.reading = loaded.read_sketch(page.sketch)
        for suffix in (*PICTURES, *RECORDS):
            works = {
                f"write {suffix} ({usual_view(suffix)})": partial(
                    exported, page, loaded, suffix, usual_view(suffix), True
                )
            }
            if suffix in READERS:
                data = exported(page, loaded, suffix, "ink", True)
                works[f"read {suffix}"] = partial(lambda parse, data: list(parse(data)), READERS[suffix], data)
            for name, work in works.items():
                figures.setdefault(name, []).extend((timed(work), _peak_megabytes(work)))
    row("", "2,000: s", "MB", "20,000: s", "MB")
    for name, values in figures.items():
        row(name, *values)


def commands(corpus: Corpus) -> None:
    """Seconds from the shell, start-up included."""
    figures: dict[str, list[float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (100, 5000):
            (Path(folder) / "in.sketch").write_bytes(whole_file(Sketch(corpus.tiled(count))))
            for command in (
                "--version",
                "packs",
                "recognize in.sketch",
                "convert in.sketch out.svg",
                "convert in.sketch out.pdf --view clean",
                "features in.sketch out.csv",
            ):
                call = partial(
                    subprocess.run,
                    [sys.executable, "-m", "sketchapp", *command.split()],
                    cwd=folder,
                    check=True,
                    capture_output=True,
                )
                figures.setdefault(command, []).append(timed(call))
    row("", "100 strokes", "5,000 strokes")
    for command, values in figures.items():
        row(command, *values)


if __name__ == "__main__":
    run(__doc__, updates, hatching, whole_pages, grammars, features, formats, commands)
