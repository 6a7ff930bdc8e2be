"""The recognisers that scikit-learn lacks. For dividers, class 1 is text and class 0 is shape."""

import math
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.calibration import CalibratedClassifierCV
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from sketchapp.classifiers.ensemble import ensemble_chances, fit_ensemble
from sketchapp.features.symbols import BLOCKS, PATH_POINTS
from sketchapp.ink.geometry import Floats, Ints, Points
from sketchapp.recognition.scores import log_softmax

_LEAST_IN_LEAF = 15  # rows for each class
_MOST_ITERATIONS = 200
_THIN = 0.25  # of its length: a gesture that is narrower is a line
_SHARPNESS = 60  # from a template's distance to log-odds


class Classifier(ClassifierMixin, BaseEstimator):
    """A base for classifiers: `_fit` is given classes numbered from 0, and `predict` follows `predict_proba`."""

    def fit(self, table: Floats, truths: Ints) -> Self:
        self.classes_, indices = np.unique(truths, return_inverse=True)
        self._fit(table, indices)
        return self

    def _fit(self, table: Floats, truths: Ints) -> None:
        pass

    def predict(self, table: Floats) -> Ints:
        return self.classes_[self.predict_proba(table).argmax(axis=1)]


class LogisticModelTree(Classifier):
    """A shallow tree with a logistic model in each leaf."""

    def __init__(self, leaves: int = 6) -> None:
        self.leaves = leaves

    def _fit(self, table: Floats, truths: Ints) -> None:
        self.tree_ = DecisionTreeClassifier(
            max_leaf_nodes=self.leaves, min_samples_leaf=_LEAST_IN_LEAF * len(self.classes_), random_state=0
        ).fit(table, truths)
        leaves = self.tree_.apply(table)
        self.models_ = {}
        for leaf in np.unique(leaves):
            own = leaves == leaf
            self.models_[leaf] = (
                LogisticRegression(max_iter=_MOST_ITERATIONS) if len(set(truths[own])) > 1 else DummyClassifier()
            ).fit(table[own], truths[own])

    def predict_proba(self, table: Floats) -> Floats:
        chances, leaves = np.zeros((len(table), len(self.classes_))), self.tree_.apply(table)
        for leaf in np.unique(leaves):
            chances[np.ix_(leaves == leaf, self.models_[leaf].classes_)] = self.models_[leaf].predict_proba(
                table[leaves == leaf]
            )
        return chances


class Calibrated(CalibratedClassifierCV):
    """Probabilities for a classifier that has none. A class's only example is repeated, so that two folds have it."""

    def fit(self, table: Floats, truths: Ints) -> Self:
        _, firsts, counts = np.unique(truths, return_index=True, return_counts=True)
        rows = np.append(np.arange(len(truths)), firsts[counts == 1])
        return super().fit(table[rows], truths[rows])


class DollarOne(Classifier):
    """The $1 recogniser: the nearest template, once turned, squared up and turned again to fit best."""

    def __init__(self, templates: int = 30) -> None:
        self.templates = templates

    @staticmethod
    def _normalised(table: Floats) -> Points:
        x, y = table[:, BLOCKS["path"]].reshape(-1, 2, PATH_POINTS).transpose(1, 0, 2)
        points = (x + 1j * y) * np.exp(-1j * np.arctan2(y[:, :1], x[:, :1]))
        across, down = (np.ptp(part, axis=1, keepdims=True) + 1e-6 for part in (points.real, points.imag))
        thin = np.minimum(across, down) < _THIN * np.maximum(across, down)  # a line must not be stretched into a square
        return (
            points.real / np.where(thin, np.maximum(across, down), across)
            + 1j * points.imag / np.where(thin, np.maximum(across, down), down)
        ).astype(np.complex64)

    def _fit(self, table: Floats, truths: Ints) -> None:
        shuffled = np.random.default_rng(0).permutation(len(truths))
        kept = np.concatenate(
            [shuffled[truths[shuffled] == truth][: self.templates] for truth in range(len(self.classes_))]
        )
        self.shapes_, self.truths_ = self._normalised(table[kept]), truths[kept]

    def predict_proba(self, table: Floats) -> Floats:
        nearest = np.full((len(table), len(self.classes_)), np.inf)
        for row, shape in zip(nearest, self._normalised(table), strict=True):
            # The best turn in closed form, in place of a search.
            turns = np.angle(self.shapes_ @ shape.conj()).clip(-math.pi / 4, math.pi / 4)
            np.minimum.at(row, self.truths_, np.abs(self.shapes_ - shape * np.exp(1j * turns)[:, None]).mean(axis=1))
        return np.exp(log_softmax(-_SHARPNESS * nearest))


class BundledNetwork(Classifier):
    """The app's own divider. It is trained already, and its verdict is the table's last column."""

    def fit(self, table: Floats, truths: Ints) -> Self:
        self.classes_ = np.arange(2)
        return self

    def predict_proba(self, table: Floats) -> Floats:
        return np.column_stack([1 - table[:, -1], table[:, -1]])


class TaughtEnsemble(Classifier):
    """The app's own recogniser of taught symbols."""

    def _fit(self, table: Floats, truths: Ints) -> None:
        self.model_ = fit_ensemble(table, truths)

    def predict_proba(self, table: Floats) -> Floats:
        return ensemble_chances(self.model_, table)
