"""Choosing features."""

from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from scipy.stats import rankdata
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectKBest, SequentialFeatureSelector, f_classif
from sklearn.tree import DecisionTreeClassifier

from sketchapp.ink.geometry import Floats, Ints

_SPARE_FEATURES = 12  # on the shortlist of a forward search, beyond those that it will keep


def relieff(table: Floats, truths: Ints, neighbours: int = 10, trials: int = 300) -> Floats:
    """A feature scores by differing more between near rows of other classes than between near rows of one."""
    scaled = (table - table.min(axis=0)) / (np.ptp(table, axis=0) + 1e-12)
    classes, counts = np.unique(truths, return_counts=True)
    chosen, scores = np.random.default_rng(0).permutation(len(table))[:trials], np.zeros(table.shape[1])
    for row, distances in zip(chosen, cdist(scaled[chosen], scaled, "cityblock"), strict=True):
        order, others = np.argsort(distances), (truths != truths[row]).sum()
        for truth, count in zip(classes, counts, strict=True):
            if len(near := order[(truths[order] == truth) & (order != row)][:neighbours]):
                weight = -1 if truth == truths[row] else count / others
                scores += weight * np.abs(scaled[near] - scaled[row]).mean(axis=0)
    return scores / len(chosen)


def merged_ranking(table: Floats, truths: Ints) -> Floats:
    """The mean rank by ReliefF, analysis of variance and a forest's importances."""
    forest = ExtraTreesClassifier(40, random_state=0).fit(table, truths)
    return np.mean(
        [
            rankdata(np.nan_to_num(scores))
            for scores in (relieff(table, truths), f_classif(table, truths)[0], forest.feature_importances_)
        ],
        axis=0,
    )


def selection_steps(method: str, keep: int) -> list[tuple[str, Any]]:
    """Pipeline steps that keep this many features. The last is called "select"."""
    if method == "wrapper":  # a forward search, among the better-ranked so that it ends in good time
        search = SequentialFeatureSelector(
            DecisionTreeClassifier(max_depth=6, random_state=0), n_features_to_select=keep, cv=2
        )
        return [("shortlist", SelectKBest(merged_ranking, k=keep + _SPARE_FEATURES)), ("select", search)]
    return [("select", SelectKBest(relieff if method == "relieff" else merged_ranking, k=keep))]
