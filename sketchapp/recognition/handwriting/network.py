"""Runs the handwriting network. Its graph and its weights are apart, so that a writer's own weights can stand in."""

from functools import cache
from typing import NamedTuple

import numpy as np
import onnxruntime

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Floats
from sketchapp.locations import MODELS

FOLDER = MODELS / "handwriting"
Weights = dict[str, Floats]  # by their names in training


class Frames(NamedTuple):
    """What the network gives for each step along a line."""

    scores: Floats  # the log probability of each class
    states: Floats  # what those were worked out from


def bundled_weights() -> Weights:
    return stored_weights("weights.npz")


def stored_weights(file_name: str) -> Weights:
    """Bundled weights, in full precision."""
    try:
        with np.load(FOLDER / file_name) as stored:
            return {name: stored[name].astype(np.float32) for name in stored if name != "step"}
    except Exception as error:  # NumPy, zipfile and the system each have their own
        raise SketchError(f"{FOLDER}: the model is missing or damaged; reinstall sketchapp") from error


class Network:
    """The reader's network, with the bundled weights or a user's own."""

    def __init__(self, weights: Weights) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the work is small, and the other cores belong to drawing
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(values) for values in weights.values()]
        options.add_external_initializers(list(weights), values)
        self._session = onnxruntime.InferenceSession(FOLDER / "graph.onnx", options, ["CPUExecutionProvider"])

    def run(self, features: Floats) -> Frames:
        scores, states = self._session.run(None, {"points": features[None]})
        return Frames(scores[0], states[0])


@cache
def bundled_network() -> Network:
    return Network(bundled_weights())
