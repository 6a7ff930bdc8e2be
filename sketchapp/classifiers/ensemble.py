"""The recogniser of taught symbols: a vote of kernel machines, each on one view of the symbol."""

import numpy as np

from sketchapp.classifiers.arrays import Arrays, part, prefixed, squared_distances
from sketchapp.features import FEATURES
from sketchapp.features.symbols import BLOCKS, DETAIL_CELLS, OWN, PATH_POINTS, STANDARD
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.scores import log_softmax

_VOTES = {"picture": 0.8, "detail": 2.0, "path": 0.3, "features": 1.0, "embedding": 0.8}
_MOST_WITH_COPIES = 2400  # rows, counting the bent copies that stand in for more examples
_MOST_EXAMPLES = 6000  # a kernel machine's fit grows with the cube of this
# A pack is shared between devices, so it must not lean on their time or pressure.
_STEADY = [
    at
    for at, name in enumerate((*STANDARD, *OWN))
    if FEATURES[name].category not in ("pressure", "time")
    and not any(word in name for word in ("pause", "interval", "speed"))
]
_TURN, _SLANT, _TILT, _BOW_ACROSS, _BOW_DOWN = 0.13j, 0.17, 0.17j, 0.06, 0.06j  # of a bent copy
_MOST_COPIES = 10
_LEAST_SPREAD = 0.05  # of a feature, so that one that hardly varies is not magnified
_RIDGE = 0.03
_SHARPNESS = 9  # from the mean vote to log-odds


def _views(table: Floats) -> dict[str, Floats]:
    points = table[:, BLOCKS["path"]].reshape(len(table), 2, PATH_POINTS)[..., ::3]
    steps = np.diff(points) / (np.linalg.norm(np.diff(points), axis=1, keepdims=True) + 1e-9)
    path = np.concatenate([3 * points, steps], axis=2).reshape(len(table), -1)
    return {
        "picture": table[:, BLOCKS["picture"]],
        "detail": table[:, BLOCKS["detail"]],
        "path": path,
        "features": np.arcsinh(table[:, _STEADY]),
        "embedding": table[:, BLOCKS["embedding"]],
    }


def _bent(maps: Floats, way: int) -> Floats:
    """The detail maps as they would be of ink that was turned, slanted or bowed a little."""
    cells = np.linspace(-1, 1, DETAIL_CELLS)
    places, sign = cells[:, None] + 1j * cells, (-1) ** way
    shift = (_TURN * places, _SLANT * places.imag, _TILT * places.real, _BOW_ACROSS * places**2, _BOW_DOWN * places**2)[
        way // 2
    ]
    moved = places + sign * shift
    x, y = (
        np.maximum(1 - np.abs(part.clip(-1, 1).reshape(-1, 1) - cells) / (cells[1] - cells[0]), 0)
        for part in (moved.real, moved.imag)
    )
    mixing = (x[:, :, None] * y[:, None]).reshape(DETAIL_CELLS**2, -1)
    return (maps.reshape(-1, DETAIL_CELLS**2) @ mixing.T).reshape(maps.shape).astype(np.float32)


def fit_ensemble(table: Floats, truths: Ints) -> Arrays:
    """`table` is from `symbol_table`, and `truths` count classes from 0."""
    from sklearn.kernel_ridge import KernelRidge

    kept = np.random.default_rng(0).permutation(len(table))[:_MOST_EXAMPLES]
    targets, model = np.eye(truths.max() + 1, dtype=np.float32)[truths[kept]], Arrays()
    for name, view in _views(table[kept]).items():
        room = int(np.clip(_MOST_WITH_COPIES // len(view) - 1, 0, _MOST_COPIES)) if name == "detail" else 0
        copies = room - room % 2  # in pairs, bent opposite ways
        view = np.concatenate([view, *(_bent(view, way) for way in range(copies))])
        scale = view.std(axis=0) + _LEAST_SPREAD if name == "features" else np.ones(1, np.float32)
        scale = scale * np.sqrt(2 * (view / scale).var(axis=0).sum() + 1e-6)
        kernel = np.exp(-squared_distances(view / scale, view / scale))
        weights = (
            KernelRidge(alpha=_RIDGE, kernel="precomputed").fit(kernel, np.tile(targets, (copies + 1, 1))).dual_coef_
        )
        model |= prefixed(
            name, {"centres": (view / scale).astype(np.float32), "scale": scale, "weights": weights.astype(np.float32)}
        )
    return model


def ensemble_chances(model: Arrays, table: Floats) -> Floats:
    """Each row's probability of each class, by a model from `fit_ensemble`."""
    total = np.zeros(1)
    for name, view in _views(table).items():
        member = part(name, model)
        total = (
            total
            + _VOTES[name] * np.exp(-squared_distances(view / member["scale"], member["centres"])) @ member["weights"]
        )
    return np.exp(log_softmax(_SHARPNESS * total / sum(_VOTES.values())))
