"""Loads the bundled ONNX models, once each."""

from functools import cache

import onnxruntime

from sketchapp.errors import SketchError
from sketchapp.locations import MODELS

onnxruntime.disable_telemetry_events()  # for Windows, and for programs that imported it before sketchapp


@cache
def load_model(name: str) -> onnxruntime.InferenceSession:
    path = MODELS / f"{name}.onnx"
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # the work is small, and the other cores belong to drawing
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base
        raise SketchError(f"{path}: the model is missing or damaged; reinstall sketchapp") from error
