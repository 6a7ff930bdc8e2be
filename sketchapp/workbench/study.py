"""The published study, on a corpus of NAME.train and NAME.dev ink pages whose writers differ."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np

from sketchapp.classifiers.registry import DIVIDER, SYMBOL
from sketchapp.workbench.datasets import Dataset, Split, Unit, units_in
from sketchapp.workbench.project import labelled_pages

PARTS = (
    (DIVIDER, ("flowchart", "circuits", "coursework", "statics", "notes")),
    (SYMBOL, ("unistrokes",)),
    (SYMBOL, ("multistrokes",)),
)
MOST_STROKES = 4000  # from each train set, in whole pages, so that no set outweighs the rest
PUBLISHED = (
    ("Dividers on the 118 features, mean over six unseen kinds of diagram", "89.6"),
    ("The same on logic coursework: general; own-domain", "81.9; 91.8"),
    ("Entropy alone; the simple divider", "83.2; 78.9"),
    ("On the $1 gestures: Rata.SSR; $1; Rubine", "97.1; 98.3; 95.7"),
)


def study_units(corpus: Path, task: str, names: tuple[str, ...]) -> Iterator[Unit]:
    """The train and dev units of these sets. A divider gets a sample of the train pages."""
    for name in names:
        pages, count = labelled_pages(corpus / f"{name}.train.jsonl.xz"), 0
        Random(0).shuffle(pages)
        for page in pages:
            if task == SYMBOL or count < MOST_STROKES:
                count += len(units := units_in(page, task, f"{name} train"))
                yield from units
        yield from (
            unit for page in labelled_pages(corpus / f"{name}.dev.jsonl.xz") for unit in units_in(page, task, name)
        )


def study_splits(data: Dataset, names: tuple[str, ...]) -> Iterator[Split]:
    """Each dev set, tested after training on its own train set, and on the others'."""
    for name in names:
        own, test = data.sources == f"{name} train", np.flatnonzero(data.sources == name)
        yield Split(name, "own-domain", np.flatnonzero(own), test)
        if len(names) > 1:
            yield Split(name, "general", np.flatnonzero(np.char.endswith(data.sources, " train") & ~own), test)
