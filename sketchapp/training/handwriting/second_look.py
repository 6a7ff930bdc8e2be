"""Train the small network that takes a second look at each character that stands by itself."""

import argparse
import cmath
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import nn

from sketchapp.ink.geometry import Box, Floats, Ints, Points
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.decoding import align
from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD
from sketchapp.recognition.handwriting.glyph_features import glyph_features
from sketchapp.recognition.handwriting.network import bundled_network, bundled_weights
from sketchapp.recognition.handwriting.pieces import INKLESS, stroke_at
from sketchapp.recognition.handwriting.sighting import sighted
from sketchapp.training.distort import skew
from sketchapp.training.handwriting.network import HandwritingNetwork
from sketchapp.training.handwriting.samples import Samples

# Printed text and short labels have more characters that stand apart, and are quicker to read.
_FAVOUR = {
    "words": 0.35, "lines": 0.4, "characters": 3.5, "notes": 0.9, "tablets": 0.6, "formulas": 0.4,
    "altered formulas": 0.1, "composed sentences": 0.5, "composed formulas": 0.3, "composed labels": 1.2,
    "flowcharts": 0,
}  # fmt: skip
_DISTORTED, _RINGED = 0.55, 0.12  # shares of the lines
_DOT = 0.6 * USUAL_SPREAD  # the largest
_WIDTHS, _BATCH = (512, 320), 512


def _with_ringed_dots(paths: list[Points], random: Random) -> list[Points]:
    """Some people draw every dot as a small ring or hook."""
    radius = USUAL_SPREAD * random.uniform(0.1, 0.5)

    def ring(centre: complex) -> Points:
        turn = random.choice((-1, -1, 1)) * random.uniform(0.5, 1.5) * math.tau
        arc = cmath.rect(radius, random.uniform(0, math.tau)) * np.exp(1j * np.linspace(0, turn, 14))
        return centre + skew([arc], random.uniform(0.7, 1.4))[0]

    return [ring(box.centre) if (box := Box.around(path)).diagonal < _DOT else path for path in paths]


def glyphs(samples: Samples) -> Iterator[tuple[Floats, int]]:
    """Lines are cut up just as the reader cuts them. A piece counts if the line's text has one character there."""
    random = samples.random
    while True:
        line = samples.line()
        paths = _with_ringed_dots(line.paths, random) if random.random() < _RINGED else line.paths
        encoded = samples.encoded(samples.distorted(paths) if random.random() < _DISTORTED else paths)
        scores = bundled_network().run(encoded.features).scores
        if (frames := align(scores, line.text)) is None:
            continue
        seen, truths = sighted(encoded, scores), defaultdict(list)
        piece_of = {stroke: at for at, piece in enumerate(seen.pieces) for stroke in piece.strokes}
        for character, frame in zip(line.text, frames.tolist(), strict=True):
            if character not in INKLESS:
                truths[piece_of[stroke_at(encoded, frame)]].append(CLASS_OF[character])
        if seen.glyphs:
            rows = zip(glyph_features(encoded, seen), seen.glyphs, strict=True)
            yield from ((row, truths[at][0]) for row, at in rows if len(truths[at]) == 1)


def gathered(corpus: Path, count: int) -> tuple[Floats, Ints]:
    """The features and true classes of this many glyphs."""
    network = HandwritingNetwork()
    network.load_state_dict({name: torch.from_numpy(values) for name, values in bundled_weights().items()})
    found = itertools.islice(glyphs(Samples(corpus, Random(0), network, _FAVOUR)), count)
    rows, classes = zip(*((row.astype(np.float16), truth) for row, truth in found), strict=True)
    return np.stack(rows), np.array(classes)


def fitted(rows: Floats, classes: Ints, epochs: int) -> dict[str, Floats]:
    """The layers' weights, and how common each class was."""
    inputs, targets = torch.from_numpy(rows).bfloat16(), torch.from_numpy(classes)
    widths = (rows.shape[1], *_WIDTHS, len(ALPHABET) + 1)
    layers = [nn.Linear(*pair) for pair in itertools.pairwise(widths)]
    network = nn.Sequential(layers[0], nn.ReLU(), nn.Dropout(0.1), layers[1], nn.ReLU(), layers[2])
    batches = [batch for _ in range(epochs) for batch in torch.randperm(len(rows)).split(_BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=len(batches), pct_start=0.1)
    for batch in batches:
        with torch.autocast("cpu", torch.bfloat16):
            scores = network(inputs[batch])
        nn.functional.cross_entropy(scores.float(), targets[batch], label_smoothing=0.01).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    counts = Counter(classes.tolist())
    arrays = {"shares": np.array([counts[at] / len(classes) for at in range(widths[-1])], np.float32)}
    for at, layer in enumerate(layers):
        arrays[f"weights.{at}"] = layer.weight.detach().T.half().numpy()
        arrays[f"bias.{at}"] = layer.bias.detach().half().numpy()
    return arrays


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    parser.add_argument("--glyphs", type=int, default=600_000)
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    arrays = fitted(*gathered(options.corpus, options.glyphs), options.epochs)
    np.savez(options.out / "handwriting" / "glyphs.npz", allow_pickle=False, **arrays)


if __name__ == "__main__":
    main()
