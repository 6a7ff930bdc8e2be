"""Fitted models are plain arrays: scikit-learn fits them, and NumPy stores and runs them. No pickle is involved."""

import numpy as np

from sketchapp.ink.geometry import Floats

Arrays = dict[str, np.ndarray]


def squared_distances(rows: Floats, others: Floats) -> Floats:
    """From each of `rows`, a line each, to each of `others`."""
    return np.maximum((rows**2).sum(axis=1)[:, None] + (others**2).sum(axis=1) - 2 * rows @ others.T, 0)


def part(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays that `prefixed` put under this prefix, by their own names."""
    return {name.removeprefix(f"{prefix}."): values for name, values in arrays.items() if name.startswith(f"{prefix}.")}


def prefixed(prefix: str, arrays: Arrays) -> Arrays:
    """The arrays renamed, so that several models can be stored as one."""
    return {f"{prefix}.{name}": values for name, values in arrays.items()}
