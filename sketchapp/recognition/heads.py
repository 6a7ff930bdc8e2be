"""A pack's head: the small model that turns the trunk's states into that pack's labels and relations."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import onnxruntime

from sketchapp.errors import SketchError
from sketchapp.locations import MODELS
from sketchapp.recognition.models import open_model, trunk_name


class Head(NamedTuple):
    """A head, loaded."""

    path: Path
    model: onnxruntime.InferenceSession
    labels: tuple[str, ...]  # of its outputs, in order

    def columns_in(self, labels: Sequence[str]) -> list[int]:
        """The place of each of the head's outputs among a vocabulary's labels."""
        if unknown := [label for label in self.labels if label not in labels]:
            raise SketchError(f"{self.path}: its pack has no symbol called {unknown[0]!r}; train the head again")
        return [labels.index(label) for label in self.labels]


def head_path(name: str, models: Path = MODELS) -> Path:
    """A name is one of the bundled heads. A head kept anywhere else is given by its full path, less the suffix."""
    return models / "heads" / f"{name}.onnx"


@cache
def load_head(name: str) -> Head:
    """Raises SketchError unless the head names its labels and was trained on the installed trunk."""
    model = open_model(path := head_path(name))
    facts = model.get_modelmeta().custom_metadata_map
    if facts.get("trunk") != trunk_name() or "labels" not in facts:
        raise SketchError(f"{path}: the head was trained on another stroke network; train it again")
    return Head(path, model, tuple(json.loads(facts["labels"])))
