"""Build the guard set that a personal handwriting model must not spoil.

It is composed text in the train writers' hands, kept as the network's first layers see it, and not as ink.
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np

from sketchapp.learning.backpropagation import TrainableNetwork
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, USUAL_SPREAD, encode
from sketchapp.recognition.handwriting.network import bundled_weights
from sketchapp.training.corpus import load_set
from sketchapp.training.handwriting.composing import Composer
from sketchapp.training.handwriting.real import as_written
from sketchapp.training.handwriting.scribe import Scribe

LINES, FRAMES = 80, 48


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=Path("models"))
    options, random = parser.parse_args(), Random(0)
    characters, words, signs = (as_written(load_set(options.corpus, name)) for name in ("characters", "words", "signs"))
    composer = Composer(Scribe(random, characters + signs, words), random, frozenset())
    rows: list[np.ndarray] = []
    spellings = []
    while len(rows) < LINES:
        line = random.choice((composer.sentence, composer.sentence, composer.code, composer.formula))()
        features = encode(line.paths, USUAL_SPREAD).features
        if 0 <= (spare := FRAMES * POINTS_PER_FRAME - len(features)) <= 6 * POINTS_PER_FRAME:
            rows.append(np.pad(features, ((0, spare), (0, 0))))
            spellings.append(line.text)
    states = TrainableNetwork(bundled_weights()).front(np.stack(rows))[0]
    scale = np.abs(states).max(axis=(0, 1)) / 127
    np.savez_compressed(
        options.out / "handwriting" / "guard.npz",
        states=np.rint(states / scale).astype(np.int8),
        scale=scale,
        spellings=np.array(spellings),
    )


if __name__ == "__main__":
    main()
