"""Train the stroke graph network, with a head for every bundled pack."""

import copy
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn

from sketchapp.recognition.features import PAIR_FEATURES, STROKE_FEATURES
from sketchapp.recognition.graph import NEIGHBOURS
from sketchapp.recognition.network import EDGE_WIDTH, RELATIONS, STATE_WIDTH
from sketchapp.training import loop
from sketchapp.training.corpus import load_set
from sketchapp.training.strokes.batches import SETS, Batch, Batches, Excerpt, make_batch
from sketchapp.training.strokes.network import StrokeNetwork
from sketchapp.training.strokes.real_pages import relabelled
from sketchapp.training.strokes.targets import COLUMNS, PACKS, UNKNOWN, columns_of

_SEGMENTS = torch.tensor([[column[0] == pack for column in COLUMNS] for pack in [*PACKS, ""]])
_IS_TEXT = torch.tensor([label == "text" for _, label in COLUMNS])


def _surprise(scores: Tensor, among: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~among, -40).logsumexp(-1) - scores.masked_fill(~(allowed & among), -40).logsumexp(-1)


def loss_of(network: nn.Module, batch: Batch) -> Tensor:
    strokes, neighbours, pairs, packs, allowed, relations, weights = map(torch.from_numpy, batch)
    own = torch.arange(len(strokes))[:, None]
    neighbours = torch.where(torch.rand(neighbours.shape) < 0.04, own, neighbours)
    labels, related = network(strokes + 0.03 * torch.randn_like(strokes), neighbours, pairs)
    scores, among = labels.float()[:, None], _SEGMENTS[nn.functional.pad(packs, (0, 1), value=len(PACKS))]
    right_kind = (allowed & _IS_TEXT).any(-1, keepdim=True) == _IS_TEXT
    each = _surprise(scores, among, allowed) * torch.tensor([1, 1, 0.03]) + _surprise(
        scores, among, right_kind
    ) * torch.tensor([1.5, 0.5, 0])
    label_loss = (torch.where(allowed.any(-1), each, 0).sum(1) * weights).mean()
    related = related.view(*neighbours.shape, len(PACKS), -1)[own, :, packs].float()
    known = (relations != UNKNOWN) & (neighbours != own)[:, None, :, None]
    pair_loss = nn.functional.binary_cross_entropy_with_logits(
        related, relations.float(), known.float(), reduction="sum"
    )
    return label_loss + 0.3 * pair_loss / len(strokes)


def progress(network: nn.Module, name: str, batch: Batch) -> str:
    """The share of strokes with the right kind in the general pack, and the right label in the set's own."""
    labels, _ = network(*map(torch.from_numpy, batch[:3]))
    allowed, labelled = torch.from_numpy(batch.allowed), batch.allowed[:, 0].any(-1)
    kind = (labels[:, columns_of("general")].softmax(-1)[:, 0] > 0.5) == allowed[:, 0, 0]
    best = labels.masked_fill(~_SEGMENTS[batch.packs[:, 1]], -1e4).argmax(-1)
    return (
        f"{name} {100 * kind[labelled].float().mean():.2f}"
        f"/{100 * allowed[np.arange(len(best)), 1, best][labelled].float().mean():.1f}"
    )


def _only(layer: nn.Linear, rows: list[int]) -> nn.Linear:
    part = nn.Linear(layer.in_features, len(rows))
    part.load_state_dict({name: value[rows] for name, value in layer.state_dict().items()})
    return part


def export(network: StrokeNetwork, out: Path) -> None:
    folder = out / "strokes"
    loop.export(network.stroke, {"strokes": torch.zeros(3, STROKE_FEATURES)}, 0, ["states"], folder / "stroke.onnx")
    loop.export(network.pair, {"pairs": torch.zeros(3, NEIGHBOURS, PAIR_FEATURES)}, 0, ["edges"], folder / "pair.onnx")
    inputs = {
        "states": torch.zeros(5, STATE_WIDTH), "own": torch.arange(3),
        "neighbours": torch.zeros(3, NEIGHBOURS, dtype=torch.long), "edges": torch.zeros(3, NEIGHBOURS, EDGE_WIDTH),
    }  # fmt: skip
    for number, layer in enumerate(network.layers, 1):
        loop.export(layer, inputs, 0, ["next_states"], folder / f"layer{number}.onnx")
    for at, pack in enumerate([*PACKS, ""]):
        head = copy.deepcopy(network.readout)
        head.label_output = _only(head.label_output, columns_of(pack))
        head.relation_output = _only(
            head.relation_output, [at % len(PACKS) * len(RELATIONS) + row for row in range(len(RELATIONS))]
        )
        loop.export(head, inputs, 0, ["labels", "relations"], out / "heads" / f"{pack or 'auto'}.onnx")


def main() -> None:
    parser = loop.recipe_parser(__doc__, steps=48_000)
    parser.add_argument(
        "--leave-out", nargs="*", default=[], choices=SETS, help="sets that training must not see at all"
    )
    options = parser.parse_args()
    network, done = loop.begin(options, lambda: StrokeNetwork(len(COLUMNS), len(PACKS)))
    assert isinstance(network, StrokeNetwork)
    random = Random(options.seed + done)
    sets = {name: load_set(options.corpus, name) for name in SETS if name not in options.leave_out}
    batches = Batches(sets, random).stream(strokes=704, reuse=4)
    dev = {}
    for name in ("flowchart", "circuits", "coursework", "statics"):
        pages = [relabelled(page, name) for page in load_set(options.corpus, name, "dev")]
        dev[name] = make_batch([Excerpt(page, np.arange(len(page.paths))) for page in pages], random)
    loop.train(
        network,
        done,
        options,
        lambda: loss_of(network, next(batches)),
        lambda: " ".join(progress(network, *entry) for entry in dev.items()),
    )
    export(network, options.out)


if __name__ == "__main__":
    main()
