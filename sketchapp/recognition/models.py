"""Loads the bundled ONNX models, once each."""

import hashlib
from functools import cache
from pathlib import Path

import onnxruntime

from sketchapp.errors import SketchError
from sketchapp.locations import MODELS

onnxruntime.disable_telemetry_events()  # for Windows, and for programs that imported it before sketchapp


@cache
def trunk_name(models: Path = MODELS) -> str:
    """A digest of the stroke network's trunk. Whatever was fitted to one trunk's states means nothing on another's."""
    stages = sorted((models / "strokes").glob("*.onnx"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in stages)).hexdigest()[:16]


@cache
def load_model(name: str) -> onnxruntime.InferenceSession:
    return open_model(MODELS / f"{name}.onnx")


def open_model(path: Path) -> onnxruntime.InferenceSession:
    """Raises SketchError if the file is missing or damaged."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the work is small, and the other cores belong to drawing
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise SketchError(f"{path}: the model is missing or damaged; reinstall sketchapp") from error
