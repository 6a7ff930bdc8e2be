"""How often a real circuit's truth table is exported right, refused, or exported wrong."""

import csv
import io
from collections import Counter

import sketchapp
from benchmarks.common import Corpus, row, run
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import LoadedPack
from sketchapp.engine.meaning import doubts_in, meaning_of
from sketchapp.errors import SketchError

Table = frozenset[frozenset[tuple[str, str]]]


def table_of(sketch: Sketch, logic: LoadedPack, guess: bool) -> Table | None:
    """Without regard to the order of columns, or to case, which the labels do not keep. None if it is refused."""
    try:
        header, *rows = csv.reader(io.StringIO(meaning_of(sketch, logic, ".csv", guess)))
    except SketchError:
        return None
    return frozenset(frozenset(zip(map(str.casefold, header), cells, strict=True)) for cells in rows)


def tables(corpus: Corpus) -> None:
    """Of the circuits whose labels give a table."""
    logic, doubts = sketchapp.load_pack("logic"), []
    counts: dict[bool, Counter[str]] = {True: Counter(), False: Counter()}
    for page in sketchapp.read_pages(corpus.path("circuits")):
        labelled = page.sketch.copy()
        labelled.reading = page.labels
        if truth := table_of(labelled, logic, guess=True):
            page.sketch.reading = logic.read_sketch(page.sketch)
            doubts.append(len(doubts_in(page.sketch, logic, ".csv")))
            for guess, count in counts.items():
                found = table_of(page.sketch, logic, guess)
                count["refused" if found is None else "right" if found == truth else "wrong"] += 1
    row("taking", "right", "refused", "wrong")
    for guess, count in counts.items():
        row("the best guess" if guess else "no guess", count["right"], count["refused"], count["wrong"])
    row("doubts a circuit", sum(doubts) / len(doubts))


if __name__ == "__main__":
    run(__doc__, tables)
