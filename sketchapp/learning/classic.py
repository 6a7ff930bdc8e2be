"""A workbench recogniser at work in a user's pack.

LogitBoost and LADTree are stored as arrays. The others are fitted again from stored features at each load.
"""

import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from sketchapp.classifiers.alternating_tree import tree_chances
from sketchapp.classifiers.arrays import Arrays, part, prefixed
from sketchapp.classifiers.boosting import BoostedTree
from sketchapp.classifiers.registry import DIVIDER, SYMBOL, build
from sketchapp.errors import SketchError
from sketchapp.features.library import stroke_table
from sketchapp.features.symbols import STANDARD
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke
from sketchapp.packs import DEFAULT
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.scores import Adapter, log_softmax, text_chances

_KEPT_ROWS = 20_000
_LEAST_CHANCE = 1e-4


def _fitted(name: str, task: str, table: Floats, truths: Ints) -> Any:
    if len(set(truths.tolist())) < 2:
        raise SketchError(
            f"{name} needs examples of {'both text and shapes' if task == DIVIDER else 'two symbols or more'}"
        )
    with warnings.catch_warnings(action="ignore"):
        return build(name, task).fit(table, truths)


def symbol_chances(name: str, table: Floats, truths: Ints) -> Callable[[Floats], Floats]:
    """Fits the recogniser, and gives a function from rows to the probability of each class up to the highest."""
    model = _fitted(name, SYMBOL, table, truths)
    return lambda rows: model.predict_proba(rows) @ np.eye(truths.max() + 1)[model.classes_]


def to_store(name: str, task: str, examples: Arrays) -> Arrays:
    """What a pack keeps: the examples' `table` and `truths`, and the fitted model if it is plain arrays."""
    if not isinstance(build(name, task)[-1], BoostedTree):
        return examples
    return examples | prefixed("tree", _fitted(name, task, examples["table"], examples["truths"])[-1].tree_)


def stored_chances(name: str, task: str, stored: Arrays) -> Callable[[Floats], Floats]:
    """From what `to_store` gave, a function that gives rows of the task's table their probabilities."""
    if tree := part("tree", stored):
        return partial(tree_chances, tree)  # its features are the table's first columns, unscaled
    return _fitted(name, task, stored["table"], stored["truths"]).predict_proba


@lru_cache(maxsize=_KEPT_ROWS)
def _features(stroke: Stroke, neighbourhood: tuple[Stroke, ...]) -> Floats:
    return stroke_table(neighbourhood, STANDARD, [neighbourhood.index(stroke)])[0]


def _table(network: LiveNetwork, rows: Ints) -> Floats:
    """A stroke's context is just its neighbours in the graph, so that it changes only when they do."""
    ids, table = network.graph.ids, []
    for row in rows.tolist():
        around = sorted({int(ids[row]), *ids[network.graph.neighbours[row]].tolist()})
        table.append(_features(network.strokes[int(ids[row])], tuple(network.strokes[key] for key in around)))
    return np.column_stack([table, text_chances(network, DEFAULT, rows)])


def fit_divider(name: str, pages: Sequence[Page]) -> Arrays:
    """What a pack keeps for its `Divider`."""
    tables, truths = [], []
    for page in pages:
        network = LiveNetwork()
        network.update(page.sketch.in_order())
        tables.append(
            _table(network, np.array([network.graph.row_of[stroke] for item in page.labels for stroke in item.strokes]))
        )
        truths += [int(item.is_text) for item in page.labels for _ in item.strokes]
    return to_store(name, DIVIDER, {"table": np.concatenate(tables), "truths": np.array(truths)})


class Divider:
    """An adapter that lets a workbench recogniser say what is text. The network still says which shape."""

    def __init__(self, name: str, stored: Arrays, base: Adapter | None) -> None:
        self._chances, self._base = stored_chances(name, DIVIDER, stored), base

    def adjust(self, network: LiveNetwork, rows: Ints, labels: Floats, relations: Floats) -> None:
        """Changes these rows' log-odds in place."""
        if self._base:
            self._base.adjust(network, rows, labels, relations)
        shape, text = np.log(self._chances(_table(network, rows)).clip(_LEAST_CHANCE).T)
        labels[:, 0], labels[:, 1:] = text, log_softmax(labels[:, 1:]) + shape[:, None]
