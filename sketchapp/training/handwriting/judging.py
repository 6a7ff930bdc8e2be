"""Runs the network in training over many lines at once: for its loss, and to vet and cut up the corpus's labels."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, USUAL_SPREAD, encode
from sketchapp.training.handwriting.harvest import pieces_of
from sketchapp.training.handwriting.real import Written

Example = tuple[Floats, str]  # features, and the spelling that they should give

_BATCH_POINTS = 16_000
_CAPITAL = 4 * USUAL_SPREAD  # the height of everyday capitals
_PLAUSIBLE, _PLAUSIBLE_PER_CHARACTER = 5.0, 1.2  # nats
_WORST_PIECE = 7.0  # nats: a piece that reads worse than this by itself was probably cut wrongly


def like_lengths(lengths: list[int], points: int) -> list[list[int]]:
    """Positions in `lengths`, in batches of about this many points."""
    batches: list[list[int]] = [[]]
    for at in np.argsort(lengths, kind="stable").tolist():
        if lengths[at] * len(batches[-1]) > points:
            batches.append([])
        batches[-1].append(at)
    return batches


def scores_and_losses(network: nn.Module, batch: list[Example]) -> tuple[Tensor, Tensor]:
    """The network's scores for a batch, and each line's CTC loss."""
    points = nn.utils.rnn.pad_sequence([torch.from_numpy(features) for features, _ in batch], batch_first=True)
    # Few distinct shapes keep oneDNN's kernel cache useful.
    points = nn.functional.pad(points, (0, 0, 0, -points.shape[1] % (2 * POINTS_PER_FRAME)))
    targets = torch.tensor([CLASS_OF[character] for _, text in batch for character in text])
    frames = torch.tensor([len(features) // POINTS_PER_FRAME for features, _ in batch])
    lengths = torch.tensor([len(text) for _, text in batch])
    scores, _ = network(points)
    losses = nn.functional.ctc_loss(
        scores.transpose(0, 1), targets, frames, lengths, reduction="none", zero_infinity=True
    )
    return scores, losses


def judged(network: nn.Module, examples: list[Example]) -> Iterator[tuple[int, Floats, float]]:
    """Each example's position, frames and loss, in no particular order."""
    network.eval()
    for batch in like_lengths([len(features) for features, _ in examples], _BATCH_POINTS):
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
            scores, losses = scores_and_losses(network, [examples[at] for at in batch])
        for at, frames, loss in zip(batch, scores.numpy(), losses.tolist(), strict=True):
            yield at, frames[: len(examples[at][0]) // POINTS_PER_FRAME], loss


def _is_plausible(loss: float, text: str) -> bool:
    return 0 < loss < _PLAUSIBLE + _PLAUSIBLE_PER_CHARACTER * len(text)


def vetted(network: nn.Module, lines: list[Written], any_case: bool = False) -> list[Written]:
    """The lines whose labels the network finds plausible; with `any_case`, in the case that it finds likeliest."""
    cases = (str, str.lower, str.upper, str.capitalize, str.title) if any_case else (str,)
    tried = [
        (at, features, text)
        for at, line in enumerate(lines)
        for features in [encode(line.paths).features]
        for text in dict.fromkeys(case(line.text) for case in cases)
        if set(text) <= CLASS_OF.keys()
    ]
    losses = sorted(((loss, at) for at, _, loss in judged(network, [each[1:] for each in tried])), reverse=True)
    best = {tried[at][0]: tried[at][2] for loss, at in losses if _is_plausible(loss, tried[at][2])}
    return [lines[at]._replace(text=text) for at, text in sorted(best.items())]


def harvested(network: nn.Module, lines: list[Written]) -> list[Written]:
    """Characters and runs cut from these lines, on their baselines."""
    encoded = [encode(line.paths, USUAL_SPREAD) for line in lines]
    pieces = [
        piece
        for at, frames, loss in judged(
            network, [(each.features, line.text) for each, line in zip(encoded, lines, strict=True)]
        )
        if _is_plausible(loss, lines[at].text)
        for piece in pieces_of(lines[at], encoded[at], frames)
    ]
    alone = [(encode(piece.scaled(_CAPITAL).paths, USUAL_SPREAD).features, piece.text) for piece in pieces]
    return [pieces[at] for at, _, loss in judged(network, alone) if 0 < loss < _WORST_PIECE]
