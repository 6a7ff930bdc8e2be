"""Train the handwriting network."""

import itertools
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from sketchapp.recognition.handwriting.encoding import ALPHABET, FEATURES, POINTS_PER_FRAME, encode
from sketchapp.recognition.handwriting.lines import split_lines
from sketchapp.training import loop
from sketchapp.training.corpus import load_set
from sketchapp.training.handwriting.network import HandwritingNetwork
from sketchapp.training.handwriting.samples import Example, Samples, diagram_labels
from sketchapp.training.handwriting.scribe import Written, as_written


def ctc_losses(network: nn.Module, batch: list[Example]) -> Tensor:
    points = nn.utils.rnn.pad_sequence([torch.from_numpy(features) for features, _ in batch], batch_first=True)
    # Few distinct shapes keep oneDNN's kernel cache useful.
    points = nn.functional.pad(points, (0, 0, 0, -points.shape[1] % (2 * POINTS_PER_FRAME)))
    targets = torch.tensor([ALPHABET.index(character) + 1 for _, text in batch for character in text])
    frames = torch.tensor([len(features) // POINTS_PER_FRAME for features, _ in batch])
    lengths = torch.tensor([len(text) for _, text in batch])
    scores = network(points)[0].transpose(0, 1)
    return nn.functional.ctc_loss(scores, targets, frames, lengths, reduction="none", zero_infinity=True)


def exact_share(network: nn.Module, examples: list[Example]) -> float:
    def greedy(features: np.ndarray) -> str:
        classes = network(torch.from_numpy(features)[None])[0][0].argmax(-1).tolist()
        return "".join(ALPHABET[index - 1] for index, _ in itertools.groupby(classes) if index)

    return 100 * float(np.mean([greedy(features) == text for features, text in examples]))


@torch.no_grad()
def checked_labels(network: nn.Module, corpus: Path) -> list[Written]:
    """One-line diagram labels that the network finds plausible, in the letter case that it finds likeliest."""
    network.eval()
    checked = []
    for label in diagram_labels(corpus):
        if set(label.text) <= set(ALPHABET) and len(split_lines(label.paths)) == 1:
            features = encode(label.paths).features
            cases = (label.text, label.text.lower(), label.text.upper(), label.text.capitalize(), label.text.title())
            texts = list(dict.fromkeys(cases))
            losses = ctc_losses(network, [(features, text) for text in texts])
            if 0 < losses.min() < 4 + 1.2 * len(label.text):
                checked.append(label._replace(text=texts[int(losses.argmin())]))
    return checked


def main() -> None:
    parser = loop.recipe_parser(__doc__, steps=20_000)
    parser.add_argument("--labels", action="store_true", help="add the diagram labels that these weights can confirm")
    options = parser.parse_args()
    network, done = loop.begin(options, HandwritingNetwork)
    labels = checked_labels(network, options.corpus) if options.labels else []
    samples = Samples(options.corpus, Random(options.seed + done), labels)
    batches = samples.batches(points=12_000)
    dev = [
        word
        for word in as_written(load_set(options.corpus, "words", "dev"))
        if word.text.lower() not in samples.known_texts
    ]
    unseen = [(encode(word.paths).features, word.text) for word in dev[:: max(len(dev) // 500, 1)]]

    def next_loss() -> Tensor:
        batch = next(batches)
        return ctc_losses(network, batch).sum() / sum(len(text) for _, text in batch)

    print(f"{len(labels)} diagram labels", flush=True)
    loop.train(
        network, done, options, next_loss, lambda: f"unseen dev words exact {exact_share(network, unseen):.1f}", 500
    )
    loop.export(
        network, {"points": torch.zeros(1, 64, FEATURES)}, 1, ["scores", "states"], options.out / "handwriting.onnx"
    )


if __name__ == "__main__":
    main()
