"""The exact search for the threshold on one feature that best fits responses, by weighted least squares."""

from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints

_BLOCK = 16_384  # values scanned at once: few enough to stay in the processor's cache
_LEAST_SHARE = 1e-10  # a side with less of the weight than this is rounding error, and must gain nothing


class Cut(NamedTuple):
    """A test that parts rows by whether a feature is above a threshold."""

    gain: float  # the fall in weighted squared error
    feature: int
    threshold: float


NO_CUT = Cut(0.0, 0, np.inf)


class SortedRows:
    """Some of a table's rows, in the order of each feature, so that running sums try every threshold."""

    def __init__(self, columns: Floats, rows: Ints) -> None:
        """`columns` is the whole table, with one line for each feature."""
        self._columns, self._rows = columns, rows
        values = columns.take(rows, axis=1)
        self._features = np.flatnonzero(values.min(axis=1) < values.max(axis=1))  # the rest cannot part these rows
        values = values[self._features]
        self._order = values.argsort(axis=1).astype(np.min_scalar_type(len(rows)))
        values.sort(axis=1)
        self._can_cut_after = np.zeros(values.shape, bool)
        self._can_cut_after[:, :-1] = values[:, :-1] < values[:, 1:]

    def best_cut(self, responses: Floats, weights: Floats) -> Cut:
        """The cut that gains most over all classes. Each argument has a line a class, and covers the whole table."""
        responses, weights = responses.take(self._rows, axis=1), weights.take(self._rows, axis=1)
        totals = weights.sum(axis=1, keepdims=True)
        centred = responses - (weights * responses).sum(axis=1, keepdims=True) / totals
        # With centred responses and weights that add up to 1, a cut gains sum² / (share (1 - share)), from its lower
        # side's sum and share alone. As the parts of one complex number, both are gathered and added in one pass.
        pairs = weights * centred / np.sqrt(totals) + 1j * (weights / totals)
        best = NO_CUT
        step = max(_BLOCK // len(self._rows), 1)
        for first in range(0, len(self._order), step):
            block = slice(first, first + step)
            gains = _gains(pairs[0], self._order[block])
            for of_class in pairs[1:]:
                gains += _gains(of_class, self._order[block])
            gains *= self._can_cut_after[block]
            line, place = divmod(int(gains.argmax()), len(self._rows))
            if gains[line, place] > best.gain:
                best = self._cut_after(first + line, place, float(gains[line, place]))
        return best

    def _cut_after(self, line: int, place: int, gain: float) -> Cut:
        feature = int(self._features[line])
        below, above = self._columns[feature, self._rows[self._order[line, place : place + 2]]].tolist()
        middle = (below + above) / 2  # between neighbouring floats, this can round up to `above`
        return Cut(gain, feature, middle if middle < above else below)


def _gains(pairs: np.ndarray, order: Ints) -> Floats:
    """What a cut after each place in each line of `order` gains for one class."""
    running = pairs.take(order, mode="clip")  # all are in range, and this mode is the quickest
    running[:, 0] -= 0.5j  # share (1 - share) is 1/4 - (share - 1/2)², so that one pass squares both parts
    np.cumsum(running, axis=1, out=running)
    squares = np.square(running.view(float), out=running.view(float))
    balance = 0.25 + _LEAST_SHARE - squares[:, 1::2]
    return np.divide(squares[:, ::2], balance, out=balance)
