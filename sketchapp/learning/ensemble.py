"""The recogniser of taught symbols: a vote of kernel machines, each on one view of the symbol."""

import numpy as np

from sketchapp.features import FEATURES
from sketchapp.features.symbols import BLOCKS, OWN, PATH_POINTS, STANDARD
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.learning.arrays import Arrays, part, prefixed, squared_distances
from sketchapp.recognition.scores import log_softmax

_VOTES = {"picture": 1.0, "path": 0.5, "features": 0.7, "embedding": 0.4}
_MOST_EXAMPLES = 6000  # a kernel machine's fit grows with the cube of this
# A pack is shared between devices, so it must not lean on their time or pressure.
_STEADY = [
    at
    for at, name in enumerate((*STANDARD, *OWN))
    if FEATURES[name].category not in ("pressure", "time")
    and not any(word in name for word in ("pause", "interval", "speed"))
]


def _views(table: Floats) -> dict[str, Floats]:
    points = table[:, BLOCKS["path"]].reshape(len(table), 2, PATH_POINTS)[..., ::3]
    steps = np.diff(points) / (np.linalg.norm(np.diff(points), axis=1, keepdims=True) + 1e-9)
    path = np.concatenate([3 * points, steps], axis=2).reshape(len(table), -1)
    return {
        "picture": table[:, BLOCKS["picture"]],
        "path": path,
        "features": np.arcsinh(table[:, _STEADY]),
        "embedding": table[:, BLOCKS["embedding"]],
    }


def fit_ensemble(table: Floats, truths: Ints) -> Arrays:
    """`table` is from `symbol_table`, and `truths` count classes from 0."""
    from sklearn.kernel_ridge import KernelRidge

    kept = np.random.default_rng(0).permutation(len(table))[:_MOST_EXAMPLES]
    targets, model = np.eye(truths.max() + 1, dtype=np.float32)[truths[kept]], Arrays()
    for name, view in _views(table[kept]).items():
        scale = view.std(axis=0) + 0.05 if name == "features" else np.ones(1, np.float32)
        scale = scale * np.sqrt(2 * (view / scale).var(axis=0).sum() + 1e-6)
        kernel = np.exp(-squared_distances(view / scale, view / scale))
        weights = KernelRidge(alpha=0.03, kernel="precomputed").fit(kernel, targets).dual_coef_
        model |= prefixed(
            name, {"centres": (view / scale).astype(np.float32), "scale": scale, "weights": weights.astype(np.float32)}
        )
    return model


def ensemble_chances(model: Arrays, table: Floats) -> Floats:
    total = np.zeros(1)
    for name, view in _views(table).items():
        member = part(name, model)
        total = (
            total
            + _VOTES[name] * np.exp(-squared_distances(view / member["scale"], member["centres"])) @ member["weights"]
        )
    return np.exp(log_softmax(9 * total / sum(_VOTES.values())))
