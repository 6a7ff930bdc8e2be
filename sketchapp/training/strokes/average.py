"""Average some checkpoints of the stroke network. Each errs in its own way, and their mean errs less."""

import argparse
from pathlib import Path

import numpy as np
import torch

from sketchapp.training import loop
from sketchapp.training.strokes.labels import COLUMNS, DETAILS, PACKS
from sketchapp.training.strokes.network import StrokeNetwork
from sketchapp.training.strokes.weights import export_network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", type=Path, nargs="+", help="checkpoints of one run, or of runs that carry it on")
    parser.add_argument("--checkpoint", type=Path, required=True, help="where their mean goes")
    parser.add_argument("--out", type=Path, default=Path("models"), help="where it is exported")
    options = parser.parse_args()
    network, parts = StrokeNetwork(len(COLUMNS) + len(DETAILS), len(PACKS)), list(map(np.load, options.parts))
    means = {name: np.mean([part[name] for part in parts], axis=0) for name in network.state_dict()}
    network.load_state_dict({name: torch.from_numpy(mean) for name, mean in means.items()})
    loop.save(network, 0, options.checkpoint)
    export_network(network, options.out)


if __name__ == "__main__":
    main()
