"""Train the stroke network's trunk, together with a first head for every bundled pack."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from sketchapp.recognition.features import ORDER_COLUMNS
from sketchapp.training import loop
from sketchapp.training.corpus import load_set
from sketchapp.training.strokes.batches import SETS, Batch, Batches, Excerpt, make_batch
from sketchapp.training.strokes.labels import COLUMNS, DETAILS, PACKS, columns_of
from sketchapp.training.strokes.loss import trunk_loss
from sketchapp.training.strokes.network import StrokeNetwork
from sketchapp.training.strokes.real_pages import REAL_SETS, relabelled
from sketchapp.training.strokes.weights import export_network, load_network

_BATCH_STROKES = 1024
_REUSE = 2
_DECAY = 0.12
_STROKE_PUSH, _PAIR_PUSH = 0.02, 0.008  # the usual change to a feature, in the direction that misleads the most


def shaken(batch: Batch) -> list[Tensor]:
    """The batch's fields, with noise on the strokes and pairs, and some neighbours and drawing orders hidden."""
    strokes, neighbours, pairs, *rest = map(torch.from_numpy, batch)
    count = len(strokes)
    hidden = torch.rand(neighbours.shape) < 0.1
    strokes = strokes + (0.05 + 0.2 * torch.rand(count, 1)) * torch.randn_like(strokes)
    pairs = pairs + 0.05 * torch.randn(count, 1, pairs.shape[2])  # one draw for all of a stroke's pairs is far quicker
    pairs[..., ORDER_COLUMNS] *= torch.rand(count, 1, 1) > 0.15
    return [strokes, torch.where(hidden, torch.arange(count)[:, None], neighbours), pairs, *rest]


def _pushed(features: Tensor, distance: float) -> Tensor:
    assert features.grad is not None
    size = features.grad.square().mean(-1, keepdim=True).sqrt() + 1e-12
    return features.detach() + distance * features.grad / size


def losses(network: nn.Module, batches: Iterable[Batch]) -> Iterator[Tensor]:
    """Each batch twice: as it is, and then pushed the way that the first step showed to be worst.

    The second step is cheap, and makes the network lean on what differs widely between labels, not on fine detail.
    """
    for batch in batches:
        strokes, neighbours, pairs, *targets = shaken(batch)
        yield trunk_loss(network, strokes.requires_grad_(), neighbours, pairs.requires_grad_(), *targets)
        yield trunk_loss(network, _pushed(strokes, _STROKE_PUSH), neighbours, _pushed(pairs, _PAIR_PUSH), *targets)


def gentle_losses(network: nn.Module, batches: Iterable[Batch]) -> Iterator[Tensor]:
    """With nothing hidden or pushed, for a short last run in which fine distinctions are learnt again."""
    for batch in batches:
        strokes, *rest = map(torch.from_numpy, batch)
        yield trunk_loss(network, strokes + 0.05 * torch.randn_like(strokes), *rest)


def progress(network: nn.Module, name: str, batch: Batch) -> str:
    """In the set's own pack: strokes of the right kind, shapes' strokes rightly labelled, and pairs wrongly bonded."""
    pack = REAL_SETS[name][0]
    labels, relations, _ = (scores.numpy() for scores in network(*map(torch.from_numpy, batch[:3])))
    best, allowed = labels[:, columns_of(pack)].argmax(axis=1), batch.allowed[:, 1, columns_of(pack)]
    kind = ((best == 0) == allowed[:, 0])[allowed.any(axis=1)]
    label = allowed[np.arange(len(best)), best][allowed[:, 1:].any(axis=1)]
    bonds, truths = (
        relations.reshape(*batch.neighbours.shape, len(PACKS), -1)[..., PACKS.index(pack), 0],
        batch.relations[:, 1, :, 0],
    )
    wrong = ((bonds > 0) != truths)[truths >= 0]
    return f"{name} {100 * kind.mean():.2f}/{100 * label.mean():.1f}/{100 * wrong.mean():.2f}"


def main() -> None:
    parser = loop.recipe_parser(__doc__, steps=20_000)
    parser.add_argument("--from-models", type=Path, help="a folder of shipped models whose weights begin the run")
    parser.add_argument("--leave-out", nargs="*", default=[], choices=SETS, help="sets that training must not see")
    parser.add_argument("--gently", action="store_true", help="with little noise, to finish a network")
    parser.set_defaults(rate=1.2e-3)
    options = parser.parse_args()

    def build() -> StrokeNetwork:
        fresh = StrokeNetwork(len(COLUMNS) + len(DETAILS), len(PACKS))
        if options.from_models:
            load_network(fresh, options.from_models)
        return fresh

    network, done = loop.begin(options, build)
    assert isinstance(network, StrokeNetwork)
    random = Random(options.seed + done)
    sets = {name: load_set(options.corpus, name) for name in SETS if name not in options.leave_out}
    batches = Batches(sets, random).stream(_BATCH_STROKES, _REUSE)
    steps = (gentle_losses if options.gently else losses)(network, batches)
    dev = {}
    for name in ("notes", "flowchart", "circuits", "coursework", "statics"):
        pages = [relabelled(page, name) for page in load_set(options.corpus, name, "dev")]
        dev[name] = make_batch(
            [Excerpt(page, np.arange(len(page.paths))) for page in pages], random, REAL_SETS[name][0]
        )
    loop.train(
        network,
        done,
        options,
        lambda: next(steps),
        lambda: " ".join(progress(network, *entry) for entry in dev.items()),
        decay=loop.USUAL_DECAY if options.gently else _DECAY,
    )
    export_network(network, options.out)


if __name__ == "__main__":
    main()
