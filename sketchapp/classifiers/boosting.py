"""The published dividers: LogitBoost on stumps, and LADTree.

LogitBoost is that of Friedman, Hastie and Tibshirani (2000), and LADTree is LT1PC of Holmes, Pfahringer, Kirkby, Frank
and Hall (2002). Where the papers leave a choice, it is made so as to agree with Weka. Both fit an alternating tree.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from sketchapp.classifiers.alternating_tree import ROOT, Branch, as_arrays, tree_chances
from sketchapp.classifiers.cuts import NO_CUT, Cut, SortedRows
from sketchapp.classifiers.estimators import Classifier
from sketchapp.ink.geometry import Floats, Ints

# A row that is badly wrong has a huge response. Friedman and colleagues advise a limit from 2 to 4.
_LOGITBOOST_LIMIT, _LADTREE_LIMIT = 3, 4
_LEAST_WEIGHT = 1e-100  # of a row that is fitted perfectly, so that no mean divides by zero
_LEAST_GAIN = 1e-12  # any less, and every row is fitted as well as rounding allows
_KEPT_VALUES = 50_000_000  # at about three bytes each. Nodes beyond these are sorted again at each search
_AGEING = 0.05  # how much a node's promise grows for each round that it is passed over
_ROWS_OF_OVERHEAD = 50  # what starting on a node costs, in rows searched


class _Working(NamedTuple):
    """The regression that makes one Newton step on the log-likelihood. Each array has a line for each class."""

    responses: Floats
    weights: Floats

    @classmethod
    def of(cls, scores: Floats, is_class: np.ndarray, limit: float) -> "_Working":
        chances = softmax(scores, axis=0)
        residuals = is_class - chances
        sizes = 1 / np.maximum(np.where(is_class, chances, 1 - chances), 1 / limit)
        # A limited response gets more weight, so that the two still multiply to the gradient.
        return cls(np.where(is_class, sizes, -sizes), np.maximum(np.abs(residuals) / sizes, _LEAST_WEIGHT))

    def means(self, rows: np.ndarray) -> Floats:
        """Each class's weighted mean response over some rows."""
        weights = self.weights[:, rows]
        return (weights * self.responses[:, rows]).sum(axis=1) / weights.sum(axis=1)


def _balanced(steps: Floats) -> Floats:
    """The change in each class's score, from steps that were fitted to each class alone."""
    return (len(steps) - 1) / len(steps) * (steps - steps.mean())


class BoostedTree(Classifier):
    """A classifier whose whole fitted model is `tree_`: plain arrays, which `tree_chances` runs."""

    def _fit(self, table: Floats, truths: Ints) -> None:
        if not np.isfinite(table).all():
            raise ValueError("a feature's value is missing or infinite")
        is_class = truths == np.arange(len(self.classes_))[:, None]
        self.tree_ = as_arrays(self._grow(np.ascontiguousarray(np.transpose(table)), is_class), len(self.classes_))

    def _grow(self, columns: Floats, is_class: np.ndarray) -> list[Branch]:
        raise NotImplementedError

    def predict_proba(self, table: Floats) -> Floats:
        return tree_chances(self.tree_, table)


class LogitBoost(BoostedTree):
    """Each round fits a stump to each class, and adds `shrinkage` of it to the scores."""

    def __init__(self, rounds: int = 5000, shrinkage: float = 0.1) -> None:
        self.rounds = rounds
        self.shrinkage = shrinkage

    def _grow(self, columns: Floats, is_class: np.ndarray) -> list[Branch]:
        classes, count = is_class.shape
        everything = SortedRows(columns, np.arange(count))
        scores, stumps = np.zeros(is_class.shape), []
        # Two classes' stumps are mirror images, so one is fitted and serves for both.
        directions = [np.array([1.0, -1.0])] if classes == 2 else list(np.eye(classes))
        for _ in range(self.rounds):
            working = _Working.of(scores, is_class, _LOGITBOOST_LIMIT)
            for at, direction in enumerate(directions):
                own = _Working(working.responses[[at]], working.weights[[at]])
                cut = everything.best_cut(own.responses, own.weights)
                above = _is_above(columns[cut.feature], cut)
                lower = own.means(~above)
                upper = own.means(above) if above.any() else lower
                steps = np.outer([lower, upper], self.shrinkage * _balanced(direction))
                scores += steps[above.astype(int)].T
                stumps.append(Branch(ROOT, cut.feature, cut.threshold, steps))
        return stumps


def _is_above(values: Floats, cut: Cut) -> np.ndarray:
    return values > np.float64(cut.threshold)  # a plain float would be rounded to the precision of the values


@dataclass
class _Node:
    """A node of a growing LADTree."""

    rows: Ints
    kept: SortedRows | None = None
    cut: Cut = NO_CUT  # the best at its last search
    promise: float = np.inf  # that cut's gain, as a share of the whole weight then
    idle: int = 0  # rounds since that search

    def urgency(self) -> float:
        """An old search says little, so a node that has waited comes up again."""
        return self.promise * (1 + _AGEING * self.idle)


class LADTree(BoostedTree):
    """Each round adds the one test, under any node of the tree, that best fits all the classes together.

    A search of every node costs more with each round. So only the first `full_searches` rounds make one, as Weka always
    does. Later rounds search the most promising nodes, until they have covered as many rows as the table has.
    Fitting ends early once no test gains anything.
    """

    def __init__(self, rounds: int = 1500, full_searches: int = 50) -> None:
        self.rounds = rounds
        self.full_searches = full_searches

    def _grow(self, columns: Floats, is_class: np.ndarray) -> list[Branch]:
        count = is_class.shape[1]
        scores, branches = np.zeros(is_class.shape), list[Branch]()
        nodes = [_Node(np.arange(count), SortedRows(columns, np.arange(count)))]
        room = _KEPT_VALUES
        unchanged = np.zeros(count, int)  # for each row, the rounds for which its scores have stood still
        while len(branches) < self.rounds:
            working = _Working.of(scores, is_class, _LADTREE_LIMIT)
            budget = np.inf if len(branches) < self.full_searches else count
            parent, cut = _best_test(nodes, columns, working, unchanged, budget)
            if cut.gain < _LEAST_GAIN:
                break
            rows = nodes[parent].rows
            unchanged += 1
            unchanged[rows] = 0
            above = _is_above(columns[cut.feature, rows], cut)
            sides = rows[~above], rows[above]
            steps = np.array([_balanced(working.means(side)) for side in sides])
            branches.append(Branch(parent, cut.feature, cut.threshold, steps))
            for side, step in zip(sides, steps, strict=True):
                scores[:, side] += step[:, None]
                room -= len(side) * len(columns)
                nodes.append(_Node(side, SortedRows(columns, side) if room > 0 else None))
        return branches or [_by_frequency(is_class)]


def _by_frequency(is_class: np.ndarray) -> Branch:
    """For a table in which no test gains anything: each class is as likely as it is common."""
    return Branch(ROOT, NO_CUT.feature, NO_CUT.threshold, np.log([is_class.mean(axis=1)] * 2))


def _best_test(
    nodes: list[_Node], columns: Floats, working: _Working, unchanged: Ints, budget: float
) -> tuple[int, Cut]:
    """The best node and cut, among the most urgent nodes that hold `budget` rows between them."""
    # Two classes gain alike from every cut, so one can choose for both.
    responses, weights = (lines[:1] if len(lines) == 2 else lines for lines in working)
    whole_weight = weights.sum()
    for node in nodes:
        node.idle += 1
    parent, best = ROOT, NO_CUT
    for at in np.argsort([-node.urgency() for node in nodes], kind="stable").tolist():
        if budget <= 0 and best.gain >= _LEAST_GAIN:
            break
        node = nodes[at]
        if unchanged[node.rows].min() < node.idle:  # otherwise its last search still holds
            node.cut = (node.kept or SortedRows(columns, node.rows)).best_cut(responses, weights)
        node.promise, node.idle = node.cut.gain / whole_weight, 0
        budget -= len(node.rows) + _ROWS_OF_OVERHEAD
        if node.cut.gain > best.gain:
            parent, best = at, node.cut
    return parent, best
