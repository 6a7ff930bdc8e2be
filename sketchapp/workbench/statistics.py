"""Whether one recogniser is really better than another."""

import math

import numpy as np
from scipy import stats

from sketchapp.ink.geometry import Floats


def corrected_t_test(first: Floats, second: Floats, test_to_train: float) -> float | None:
    """The p-value of Nadeau and Bengio's paired test, which allows for folds that share training data."""
    differences = np.asarray(first) - second
    if len(differences) < 2:
        return None
    variance = (1 / len(differences) + test_to_train) * differences.var(ddof=1)
    if variance == 0:
        return float(differences.mean() == 0)
    return float(2 * stats.t.sf(abs(differences.mean()) / math.sqrt(variance), len(differences) - 1))


def tukey_half_width(accuracies: Floats, confidence: float = 0.95) -> float | None:
    """For a table of recognisers by sets or folds: two means differ if intervals of this half-width do not overlap."""
    recognisers, blocks = accuracies.shape
    freedom = (recognisers - 1) * (blocks - 1)
    if freedom < 1:
        return None
    residuals = accuracies - accuracies.mean(axis=0) - accuracies.mean(axis=1, keepdims=True) + accuracies.mean()
    return float(
        stats.studentized_range.ppf(confidence, recognisers, freedom)
        * math.sqrt((residuals**2).sum() / freedom / blocks)
        / 2
    )


def weighted_mean(rights: Floats, totals: Floats) -> float:
    """The mean of accuracies, each weighted by the inverse of its binomial variance."""
    shares = (rights + 0.5) / (totals + 1)  # so that a perfect score does not take all the weight
    return float(np.average(rights / totals, weights=totals / (shares * (1 - shares))))
