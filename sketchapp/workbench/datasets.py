"""Labelled ink as a table for a task, and the ways of holding some of it back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import GroupKFold, GroupShuffleSplit, KFold, ShuffleSplit

from sketchapp.classifiers.registry import DIVIDER
from sketchapp.errors import SketchError
from sketchapp.features import stroke_table
from sketchapp.features.symbols import STANDARD, symbol_table
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.packs import DEFAULT
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.scores import text_chances
from sketchapp.recognition.vocabulary import OTHER

_TEST_SHARE = 0.3  # of a random split
_CURVE_SHARES = (10, 30, 50, 70, 90)  # per cent of the data
_CURVE_DRAWS = 3


class Unit(NamedTuple):
    """What a row stands for: a stroke or a symbol."""

    page: Page
    strokes: tuple[int, ...]
    truth: str
    source: str  # the name of its set


@dataclass
class Dataset:
    """Units to classify, with a row of features for each."""

    task: str
    units: list[Unit]
    table: Floats
    measuring_ms: float  # for each stroke

    def __post_init__(self) -> None:
        classes, self.truths = np.unique([unit.truth for unit in self.units], return_inverse=True)
        self.classes: list[str] = classes.tolist()
        self.sources = np.array([unit.source for unit in self.units])
        self.writers = np.array([unit.page.writer or "" for unit in self.units])


def units_in(page: Page, task: str, source: str) -> list[Unit]:
    """The page's labelled strokes for a divider; otherwise its symbols that have a name."""
    if task == DIVIDER:
        return [Unit(page, (stroke,), item.kind, source) for item in page.labels for stroke in item.strokes]
    return [Unit(page, item.strokes, item.label, source) for item in page.labels if item.label and item.label != OTHER]


def measure(units: Sequence[Unit], task: str) -> Floats:
    """A row of features for each unit."""
    if task != DIVIDER:
        return symbol_table([[unit.page.sketch.strokes[stroke] for stroke in unit.strokes] for unit in units])
    tables = []
    for _, own in groupby(units, lambda unit: id(unit.page)):
        same_page = list(own)
        strokes, network = same_page[0].page.sketch.in_order(), LiveNetwork()
        network.update(strokes)
        # In a new network, rows are in drawing order.
        rows = [network.graph.row_of[unit.strokes[0]] for unit in same_page]
        verdicts = text_chances(network, DEFAULT, np.array(rows))
        tables.append(np.column_stack([stroke_table(strokes, STANDARD, rows), verdicts]))
    return np.concatenate(tables).astype(np.float32)


class Split(NamedTuple):
    """The rows of a dataset to train on, and those to test."""

    source: str  # the set that it tests
    setting: str
    train: Ints
    test: Ints


def _own_splits(data: Dataset, source: str, setting: str, splitter: object, by_writer: bool) -> Iterator[Split]:
    rows = np.flatnonzero(data.sources == source)
    try:
        parts = list(splitter.split(rows, groups=data.writers[rows] if by_writer else None))  # type: ignore[attr-defined]
    except ValueError:
        return
    yield from (Split(source, setting, rows[train], rows[test]) for train, test in parts)


def splits(data: Dataset, manner: str, folds: int) -> list[Split]:
    """The ways to test each source: on other sets, other writers, or folds."""
    found: list[Split] = []
    for source in dict.fromkeys(data.sources.tolist()):
        own = data.sources == source
        writers = len(set(data.writers[own]))
        if manner == "sets":
            made = [] if own.all() else [Split(source, "other sets", np.flatnonzero(~own), np.flatnonzero(own))]
        elif manner == "writers":
            made = list(_own_splits(data, source, "other writers", GroupKFold(max(min(folds, writers), 2)), True))
        elif manner == "folds":
            made = list(
                _own_splits(
                    data,
                    source,
                    "cross-validation",
                    KFold(min(folds, max(own.sum(), 2)), shuffle=True, random_state=0),
                    False,
                )
            )
        else:
            made = list(
                _own_splits(
                    data, source, "random splits", ShuffleSplit(folds, test_size=_TEST_SHARE, random_state=0), False
                )
            )
        if not made:
            raise SketchError(
                f"{source}: there are too few {manner if manner in ('sets', 'writers') else 'examples'} to hold "
                "some back; try --split folds"
            )
        found += made
    return found


def curve_splits(data: Dataset, by_writer: bool) -> list[Split]:
    """Three draws at each share of the data. Shares that leave no writer to train on are passed over."""
    return [
        split
        for source in dict.fromkeys(data.sources.tolist())
        for share in _CURVE_SHARES
        for split in _own_splits(
            data,
            source,
            f"{share}%",
            (GroupShuffleSplit if by_writer else ShuffleSplit)(
                _CURVE_DRAWS, train_size=share / 100, random_state=share
            ),
            by_writer,
        )
    ]
