"""Write and draw with one pen, and watch it become a diagram. docs/python.md describes this interface."""

import importlib
import os
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sketchapp.engine.converting import convert
    from sketchapp.engine.loading import load_pack
    from sketchapp.errors import SketchError
    from sketchapp.formats.importing import read_pages
    from sketchapp.ink.stroke import Stroke
    from sketchapp.recognition.recogniser import Recogniser

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reads this as it is imported, and otherwise reports its use

__all__ = ["Recogniser", "SketchError", "Stroke", "convert", "load_pack", "read_pages"]
__version__ = "0.1.0"
_HOMES = {
    "Recogniser": "recognition.recogniser", "SketchError": "errors", "Stroke": "ink.stroke",
    "convert": "engine.converting", "load_pack": "engine.loading", "read_pages": "formats.importing",
}  # fmt: skip


def __getattr__(name: str) -> Any:
    """Imported on first use, so that the window and `--help` do not wait for the models' libraries."""
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(importlib.import_module(f"sketchapp.{_HOMES[name]}"), name)
