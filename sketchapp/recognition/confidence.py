"""How likely an item is to have exactly the right strokes and label, by a logistic fit to people's notebooks."""

import json
import math
from functools import cache

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Floats
from sketchapp.locations import MODELS
from sketchapp.recognition.scores import GroupScores, sigmoid

CALIBRATION = "confidence.json"
_SUREST = 9.0  # log-odds past which the network's sureness says no more


def _bounded(odds: float) -> float:
    return min(max(odds, -_SUREST), _SUREST)


def _log_odds(chance: float) -> float:
    return _bounded(math.log((chance + 1e-9) / (1 - min(chance, 1) + 1e-9)))


def evidence(group: GroupScores, label: int) -> Floats:
    """What speaks for these strokes being one item with this label.

    It is the label's log-odds; those of the most doubtful choice to take a stroke in or leave one out; and the size.
    """
    inside, same, chances = group.inside, group.relations[..., 0], np.exp(group.labels[:, label])
    weakest = np.where(inside, same, -_SUREST).max(axis=1).min() if len(same) > 1 else _SUREST
    rival = np.where(inside, -_SUREST, same).max()
    return np.array([_log_odds(chances.sum() / len(same)), _bounded(min(weakest, -rival)), math.log(len(same))])


@cache
def _fits() -> dict[str, list[float]]:
    try:
        fits: dict[str, list[float]] = json.loads((MODELS / CALIBRATION).read_text())
    except (OSError, ValueError) as error:
        raise SketchError(f"{MODELS / CALIBRATION}: the model is missing or damaged; reinstall sketchapp") from error
    return fits


def confidence(kind: str, found: Floats) -> float:
    """`kind` is text or shape, and `found` is the item's `evidence`."""
    *weights, offset = _fits()[kind]
    return sigmoid(float(found @ weights) + offset)
