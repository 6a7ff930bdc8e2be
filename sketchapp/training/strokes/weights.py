"""Moves the stroke network's weights between PyTorch and the ONNX files that the app runs."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from sketchapp.recognition.features import PAIR_FEATURES, STROKE_FEATURES
from sketchapp.recognition.graph import NEIGHBOURS
from sketchapp.recognition.models import trunk_name
from sketchapp.recognition.network import EDGE_WIDTH, RELATIONS, STATE_WIDTH
from sketchapp.training import loop
from sketchapp.training.strokes.labels import COLUMN_OF, COLUMNS, PACKS, columns_of
from sketchapp.training.strokes.network import Head, StrokeNetwork

_LAYER_INPUTS = {
    "states": torch.zeros(5, STATE_WIDTH), "own": torch.arange(3),
    "neighbours": torch.zeros(3, NEIGHBOURS, dtype=torch.long), "edges": torch.zeros(3, NEIGHBOURS, EDGE_WIDTH),
}  # fmt: skip
_PACKS_OWN = ("label_output", "relation_output", "fit_output")


def read_weights(path: Path) -> tuple[dict[str, Tensor], list[str]]:
    """An exported module's weights under their PyTorch names, and its labels if it is a head."""
    model = onnx.load(path)
    stored = {each.name: torch.tensor(numpy_helper.to_array(each)) for each in model.graph.initializer}
    weights = {name: value for name, value in stored.items() if not name.startswith("onnx::")}
    for node in model.graph.node:  # the exporter transposes some matrices, and only their node keeps the name
        if node.op_type == "MatMul" and node.input[1] in stored:
            weights[".".join([*node.name.split("/")[1:-1], "weight"])] = stored[node.input[1]].T
    facts = {entry.key: entry.value for entry in model.metadata_props}
    return weights, json.loads(facts.get("labels", "[]"))


def load_trunk(network: StrokeNetwork, models: Path) -> None:
    stages = {"stroke": network.stroke, "pair": network.pair}
    for name, stage in (stages | {f"layer{at}": layer for at, layer in enumerate(network.layers, 1)}).items():
        stage.load_state_dict(read_weights(models / "strokes" / f"{name}.onnx")[0])


@torch.no_grad()
def load_head(head: Head, path: Path, rows: dict[str, int], place: int = 0, body: bool = True) -> None:
    """Take a saved head's scores for the labels in `rows`, as the pack at this place among those of `head`."""
    weights, labels = read_weights(path)
    if body:
        head.load_state_dict({name: value for name, value in weights.items() if not name.startswith(_PACKS_OWN)}, False)
    for part in ("weight", "bias"):
        for label in rows.keys() & labels:
            getattr(head.label_output, part)[rows[label]] = weights[f"label_output.{part}"][labels.index(label)]
        getattr(head.relation_output, part).split(len(RELATIONS))[place][:] = weights[f"relation_output.{part}"]
        if f"fit_output.{part}" in weights:
            getattr(head.fit_output, part)[place] = weights[f"fit_output.{part}"][0]


def load_network(network: StrokeNetwork, models: Path) -> None:
    """Start from shipped models. A label that a pack's head lacks starts as the general head has it."""
    load_trunk(network, models)
    for place, pack in enumerate(PACKS):
        rows = {label: at for (owner, label), at in COLUMN_OF.items() if owner == pack}
        load_head(network.readout, models / "heads" / "general.onnx", rows, place)
        if (own := models / "heads" / f"{pack}.onnx").exists():
            load_head(network.readout, own, rows, place, body=False)


def _only(layer: nn.Linear, rows: Sequence[int]) -> nn.Linear:
    part = nn.Linear(layer.in_features, len(rows))
    part.load_state_dict({name: value[list(rows)] for name, value in layer.state_dict().items()})
    return part


def export_head(head: Head, labels: Sequence[str], models: Path, path: Path) -> None:
    """The file names its labels, and the trunk in `models` as the one that it was trained on."""
    loop.export(head, _LAYER_INPUTS, 0, ["labels", "relations", "fit"], path)
    model = onnx.load(path)
    onnx.helper.set_model_props(model, {"labels": json.dumps(list(labels)), "trunk": trunk_name(models)})
    onnx.save(model, path)


def export_network(network: StrokeNetwork, models: Path) -> None:
    """Writes the trunk's stages, and a separate head for each pack."""
    folder = models / "strokes"
    loop.export(network.stroke, {"strokes": torch.zeros(3, STROKE_FEATURES)}, 0, ["states"], folder / "stroke.onnx")
    loop.export(network.pair, {"pairs": torch.zeros(3, NEIGHBOURS, PAIR_FEATURES)}, 0, ["edges"], folder / "pair.onnx")
    for number, layer in enumerate(network.layers, 1):
        loop.export(layer, _LAYER_INPUTS, 0, ["next_states"], folder / f"layer{number}.onnx")
    for at, pack in enumerate(PACKS):
        head, columns = copy.deepcopy(network.readout), columns_of(pack)
        head.label_output = _only(head.label_output, columns)
        head.relation_output = _only(head.relation_output, range(at * len(RELATIONS), (at + 1) * len(RELATIONS)))
        head.fit_output = _only(head.fit_output, [at])
        export_head(head, [COLUMNS[column][1] for column in columns], models, models / "heads" / f"{pack}.onnx")
