"""Our LogitBoost and LADTree beside Debian's Weka, on the same ARFF, folds and settings, each on one thread."""

import json
import subprocess
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from threadpoolctl import threadpool_limits

from benchmarks.common import Corpus, row, run
from sketchapp.classifiers.boosting import LADTree, LogitBoost
from sketchapp.features.symbols import STANDARD
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.workbench.project import labelled_pages
from sketchapp.workbench.tables import Row, as_arff, rows_of

WEKA = Path("/usr/share/java/weka.jar")
STROKES, FOLDS = 1500, 3
_TARGETS = {"label": 1, "kind": 2}  # where each is among a row's labels


class Result(NamedTuple):
    """Of a cross-validation."""

    chances: Floats  # for each row, from the model that did not see it
    seconds: float  # of CPU, training all the folds


def weka_command(model: LogitBoost | LADTree) -> list[str]:
    """Weka's classifier and options for the same settings."""
    if isinstance(model, LADTree):
        return ["weka.classifiers.trees.LADTree", "-B", str(model.rounds)]
    return ["weka.classifiers.meta.LogitBoost", "-I", str(model.rounds), "-H", str(model.shrinkage)]


def by_weka(model: LogitBoost | LADTree, arff: str, target: str, folds: Ints) -> Result:
    """Starting Java, reading the file, compiling and collecting garbage are left out of Weka's time."""
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "table.arff")).write_text(arff, encoding="utf-8")
        np.savetxt(listing := Path(folder, "folds.txt"), folds, "%d")
        java = ["java", "-XX:+UseSerialGC", "-cp", WEKA, Path(__file__).with_name("WekaFolds.java")]
        output = subprocess.check_output([*java, table, target, listing, *weka_command(model)], text=True)
    *chances, seconds = map(json.loads, output.splitlines())
    return Result(np.array(chances), seconds)


def by_us(model: LogitBoost | LADTree, table: Floats, truths: Ints, folds: Ints) -> Result:
    """Cross-validates our classifier."""
    chances, seconds = np.zeros((len(table), truths.max() + 1)), 0.0
    for fold in np.unique(folds):
        held = folds == fold
        with threadpool_limits(1):
            started = time.process_time()
            fitted = clone(model).fit(table[~held], truths[~held])
            seconds += time.process_time() - started
        chances[np.ix_(held, fitted.classes_)] = fitted.predict_proba(table[held])
    return Result(chances, seconds)


@cache
def _rows(path: Path) -> list[Row]:
    """Labelled strokes from pages taken at random."""
    pages, rows = labelled_pages(path), list[Row]()
    Random(0).shuffle(pages)
    while pages and len(rows) < STROKES:
        rows += [each for each in rows_of([pages.pop()], STANDARD) if all(each[2])]
    return rows[:STROKES]


def _compare(corpus: Corpus, name: str, target: str, models: Sequence[LogitBoost | LADTree]) -> None:
    rows = _rows(corpus.path(name))
    table = np.array([values for _, values, _ in rows], float)
    classes, truths = np.unique([labels[_TARGETS[target]] for _, _, labels in rows], return_inverse=True)
    folds = np.random.default_rng(0).permutation(len(rows)) % FOLDS
    for model in models:
        results = by_us(model, table, truths, folds), by_weka(model, as_arff(rows, STANDARD), target, folds)
        ours, theirs = (result.chances.argmax(axis=1) for result in results)
        row(
            f"{name}, {len(rows)} strokes, {len(classes)} classes",
            " ".join(weka_command(model)).split(".", 3)[-1],
            f"{100 * np.mean(ours == truths):.2f} / {100 * np.mean(theirs == truths):.2f}",
            f"{100 * np.mean(ours == theirs):.2f}",
            f"{results[0].seconds:.2f} / {results[1].seconds:.2f}",
            results[1].seconds / results[0].seconds,
        )


def _heading() -> None:
    row("Data", "Settings", "Right, ours / Weka", "Same answer", "CPU seconds, ours / Weka", "Times as fast")


def dividing(corpus: Corpus) -> None:
    """Text or shape."""
    _heading()
    for name in ("coursework", "flowchart", "notes"):
        _compare(corpus, name, "kind", [LogitBoost(100), LADTree(20)])


def labelling(corpus: Corpus) -> None:
    """Many classes: the label of each stroke's symbol."""
    _heading()
    for name in ("flowchart", "unistrokes"):
        _compare(corpus, name, "label", [LogitBoost(20), LADTree(20)])


def longer(corpus: Corpus) -> None:
    """More rounds, which take LADTree past its full searches. Weka needs minutes for these."""
    _heading()
    _compare(corpus, "flowchart", "kind", [LogitBoost(1000), LADTree(100)])


if __name__ == "__main__":
    run(__doc__, dividing, labelling, longer)
