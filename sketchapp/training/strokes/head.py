"""Train one pack's head on the installed trunk, which stays as it is. No other pack's files are touched."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from sketchapp.locations import MODELS
from sketchapp.packs import DEFAULT, packs_with_heads
from sketchapp.recognition.heads import head_path
from sketchapp.recognition.vocabulary import TEXT
from sketchapp.training import loop
from sketchapp.training.corpus import load_set
from sketchapp.training.strokes.batches import SETS, Batch, Batches
from sketchapp.training.strokes.labels import PACKS, columns_of
from sketchapp.training.strokes.loss import fit_loss, label_loss, relation_loss
from sketchapp.training.strokes.network import Head, StrokeNetwork
from sketchapp.training.strokes.weights import export_head, load_head, load_trunk

_BATCH_STROKES = 1024
_REUSE = 8
_OWN_SHARE = 0.5  # of pages; the rest are of every other kind, so that the head keeps the general symbols


def head_loss(trunk: StrokeNetwork, head: Head, batch: Batch, pack: str) -> Tensor:
    """As the trunk's loss, but in one pack, and with the trunk held still."""
    strokes, neighbours, pairs, _, allowed, notation, _, relations, weights = map(torch.from_numpy, batch)
    own = torch.arange(len(strokes))
    with torch.no_grad():
        states, edges = trunk.states(strokes, neighbours, pairs)
    labels, related, fits = head(states, own, neighbours, edges)
    is_text = torch.tensor([label == TEXT for label in packs_with_heads()[pack].vocabulary.labels])
    each = label_loss(labels.float(), torch.ones_like(is_text), allowed[:, 1, columns_of(pack)], is_text)
    each = each + relation_loss(related, relations[:, 1], neighbours != own[:, None])
    return (each * weights + fit_loss(fits, notation[:, None] == PACKS.index(pack))).mean()


def starting_head(pack: str) -> Head:
    """The pack's own head if it has one, and otherwise the general one, with new rows for any new labels."""
    vocabulary = packs_with_heads()[pack].vocabulary
    head, saved = Head(len(vocabulary.labels)), head_path(vocabulary.head)
    rows = {label: at for at, label in enumerate(vocabulary.labels)}
    load_head(head, saved if saved.exists() else head_path(DEFAULT), rows)
    return head


def _batches(corpus: Path, pack: str, random: Random) -> Iterator[Batch]:
    sets = {name: load_set(corpus, name) for name in SETS}
    return Batches(sets, random, favoured=(pack, _OWN_SHARE)).stream(_BATCH_STROKES, _REUSE, pack)


def main() -> None:
    parser = loop.recipe_parser(__doc__, steps=2000)
    parser.add_argument("pack", choices=PACKS)
    parser.set_defaults(rate=1e-3)
    options = parser.parse_args()
    head, done = loop.begin(options, lambda: starting_head(options.pack))
    assert isinstance(head, Head)
    load_trunk(trunk := StrokeNetwork(1, 1).eval(), MODELS)
    batches = _batches(options.corpus, options.pack, Random(options.seed + done))
    loop.train(head, done, options, lambda: head_loss(trunk, head, next(batches), options.pack), lambda: "", 500)
    vocabulary = packs_with_heads()[options.pack].vocabulary
    export_head(head, vocabulary.labels, MODELS, head_path(vocabulary.head, options.out))


if __name__ == "__main__":
    main()
