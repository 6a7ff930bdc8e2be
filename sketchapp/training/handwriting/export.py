"""Write a checkpoint of the handwriting network as the app loads it: half-precision weights, and a graph without."""

import argparse
import io
import warnings
from pathlib import Path

import numpy as np
import onnx
import torch

from sketchapp.recognition.handwriting.encoding import FEATURES
from sketchapp.training.handwriting.network import HandwritingNetwork


def weightless_graph() -> onnx.ModelProto:
    """The network's graph, whose weights are supplied when it is loaded."""
    traced = io.BytesIO()
    network = HandwritingNetwork().eval()
    for weights in network.parameters():
        torch.nn.init.normal_(weights)  # the exporter would merge those that start out equal
    with warnings.catch_warnings(action="ignore"):  # the tracing exporter is deprecated, but keeps LSTMs whole
        torch.onnx.export(
            network, (torch.zeros(1, 64, FEATURES),), traced, input_names=["points"], output_names=["scores", "states"],
            dynamic_axes={"points": {1: "points"}, "scores": {1: "frames"}, "states": {1: "frames"}},
            dynamo=False, opset_version=17, do_constant_folding=False,
        )  # fmt: skip
    model = onnx.load_from_string(traced.getvalue())
    for tensor in model.graph.initializer:
        onnx.external_data_helper.set_external_data(tensor, "weights.npz")
        tensor.ClearField("raw_data")
    return model


def export(checkpoint: Path, out: Path) -> None:
    """Writes the graph, and the checkpoint's weights at half precision."""
    folder = out / "handwriting"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "graph.onnx").write_bytes(weightless_graph().SerializeToString())
    with np.load(checkpoint) as saved:
        halved = {name: values if name == "step" else values.astype(np.float16) for name, values in saved.items()}
    np.savez(folder / "weights.npz", allow_pickle=False, **halved)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkpoint", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options = parser.parse_args()
    export(options.checkpoint, options.out)
