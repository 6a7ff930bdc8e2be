"""Recognisers that are made of others. A comparison fits each member once, and lends it to all that need it."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

from sketchapp.classifiers.estimators import Classifier
from sketchapp.features.symbols import STANDARD
from sketchapp.ink.geometry import Floats, Ints

_STACK_FOLDS = 2


class Combination(Classifier):
    """A classifier whose `members` each take the task's whole table."""

    def __init__(self, members: Sequence[Any] = ()) -> None:
        self.members = members

    def fit(self, table: Floats, truths: Ints) -> Self:
        return self.combine([clone(member).fit(table, truths) for member in self.members], table, truths)

    def combine(self, fitted: Sequence[Any], table: Floats, truths: Ints) -> Self:
        """The same as `fit`, given members that were fitted to this very table. They are not changed."""
        self.members_ = fitted
        return super().fit(table, truths)


class Vote(Combination):
    """The mean of the members' probabilities."""

    def predict_proba(self, table: Floats) -> Floats:
        return np.mean([member.predict_proba(table) for member in self.members_], axis=0)


class Stack(Combination):
    """Logistic regression on the members' probabilities, fitted to what they say of rows that they have not seen."""

    def _fit(self, table: Floats, truths: Ints) -> None:
        unseen = [
            cross_val_predict(member, table, truths, cv=_STACK_FOLDS, method="predict_proba") for member in self.members
        ]
        self.judge_ = LogisticRegression().fit(self._side_by_side(unseen), truths)

    def predict_proba(self, table: Floats) -> Floats:
        return self.judge_.predict_proba(self._side_by_side([member.predict_proba(table) for member in self.members_]))

    def _side_by_side(self, chances: list[Floats]) -> Floats:
        """Of two classes, one's probability says all."""
        return np.hstack([each[:, 1:] if len(self.classes_) == 2 else each for each in chances])


class SecondPass(Combination):
    """One divider, after which whatever looks like an arrowhead is a shape."""

    def predict_proba(self, table: Floats) -> Floats:
        (divider,) = self.members_
        is_arrowhead = table[:, [STANDARD.index("is_arrowhead")]] > 0
        surely_shape = np.eye(len(self.classes_))[0]
        return np.where(is_arrowhead, surely_shape, divider.predict_proba(table))
