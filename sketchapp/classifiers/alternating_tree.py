"""An alternating decision tree as plain arrays. A row's scores are the sum over every node that it reaches.

Node 0 is the root. Branch `n` hangs from an earlier node, which may have many, and leads to nodes `2n + 1` (at or below
its threshold) and `2n + 2` (above it). A sum of stumps is such a tree with every branch on the root.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sketchapp.ink.geometry import Floats

ROOT = 0
_BATCH = 256  # rows run at once, which bounds the memory used


class Branch(NamedTuple):
    """A test, and the two nodes that it leads to."""

    parent: int  # a node
    feature: int
    threshold: float
    scores: Floats  # for the lower node and the upper, what it adds to each class


def as_arrays(branches: Sequence[Branch], classes: int) -> dict[str, np.ndarray]:
    """The tree of these branches, in a form that NumPy can store."""
    depths = [0]  # of each node
    for branch in branches:
        depths += [depths[branch.parent] + 1] * 2
    return {
        "parents": np.array([branch.parent for branch in branches], int),
        "depths": np.array([depths[branch.parent] for branch in branches], int),
        "features": np.array([branch.feature for branch in branches], int),
        "thresholds": np.array([branch.threshold for branch in branches], float),
        "scores": np.vstack([np.zeros((1, classes)), *(branch.scores for branch in branches)]),
    }


def tree_chances(tree: Mapping[str, np.ndarray], table: Floats) -> Floats:
    """Each row's probability of each class."""
    scores = np.zeros((len(table), tree["scores"].shape[1]))
    levels = [np.flatnonzero(tree["depths"] == depth) for depth in np.unique(tree["depths"])]
    for start in range(0, len(table), _BATCH):
        columns = np.transpose(table[start : start + _BATCH])
        above = columns[tree["features"]] > tree["thresholds"][:, None]
        reached = np.ones((len(tree["scores"]), columns.shape[1]), bool)
        for branches in levels:
            arrived = reached[tree["parents"][branches]]
            reached[2 * branches + 1] = arrived & ~above[branches]
            reached[2 * branches + 2] = arrived & above[branches]
        scores[start : start + _BATCH] = reached.T @ tree["scores"]
    return softmax(scores, axis=1)
