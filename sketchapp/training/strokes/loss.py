"""How wrong the network's scores for a batch are."""

import torch
from torch import Tensor, nn

from sketchapp.recognition.vocabulary import TEXT
from sketchapp.training.strokes.labels import COLUMNS, DETAILS, PACKS
from sketchapp.training.strokes.targets import UNKNOWN

_IN_PACK = torch.tensor([[column[0] == pack for column in COLUMNS] for pack in PACKS])
_IS_TEXT = torch.tensor([label == TEXT for _, label in COLUMNS])
_RELATION_WEIGHTS = torch.tensor([0.4, 0.5, 0.5, 0.2, 0.3])
_binary_loss = nn.functional.binary_cross_entropy_with_logits


def _surprise(scores: Tensor, among: Tensor, allowed: Tensor) -> Tensor:
    return scores.masked_fill(~among, -40).logsumexp(-1) - scores.masked_fill(~(allowed & among), -40).logsumexp(-1)


def label_loss(scores: Tensor, among: Tensor, allowed: Tensor, is_text: Tensor) -> Tensor:
    """For each stroke. Taking writing for a shape, or the reverse, counts twice."""
    right_kind = torch.where(is_text, (allowed & is_text).any(-1, True), (allowed & ~is_text).any(-1, True))
    both = _surprise(scores, among, allowed) + _surprise(scores, among, right_kind)
    return torch.where(allowed.any(-1), both, 0)


def relation_loss(scores: Tensor, truths: Tensor, present: Tensor) -> Tensor:
    """For each stroke, summed over the neighbours that are present."""
    known = (truths != UNKNOWN) & present[..., None]
    return _binary_loss(scores.float(), truths.float(), known * _RELATION_WEIGHTS, reduction="none").sum((-1, -2))


def fit_loss(scores: Tensor, fits: Tensor) -> Tensor:
    return 0.03 * _binary_loss(scores.float(), fits.float(), reduction="none").sum(-1)


def trunk_loss(network: nn.Module, strokes: Tensor, neighbours: Tensor, pairs: Tensor, *targets: Tensor) -> Tensor:
    """The arguments after `network` are a Batch's fields."""
    packs, allowed, notation, details, relations, weights = targets
    own = torch.arange(len(strokes))[:, None]
    labels, related, fits = network(strokes, neighbours, pairs)
    labels, finer = labels.float().split([len(COLUMNS), len(DETAILS)], dim=1)
    related = related.view(*neighbours.shape, len(PACKS), -1)
    second = related.gather(2, packs[:, 1, None, None, None].expand(-1, related.shape[1], 1, related.shape[3]))
    related = torch.stack([related[:, :, 0], second[:, :, 0]], dim=1)
    in_each_pack = label_loss(labels[:, None], _IN_PACK[packs], allowed, _IS_TEXT)
    in_each_pack = in_each_pack + relation_loss(related, relations, (neighbours != own)[:, None])
    # A page of a pack's own notation is all that its head has to learn that notation from.
    each = in_each_pack[:, 0] + in_each_pack[:, 1] * torch.where(packs[:, 1] == notation, 1.0, 0.3)
    each = each + 0.2 * nn.functional.cross_entropy(finer, details, ignore_index=UNKNOWN, reduction="none")
    return (each * weights + fit_loss(fits, notation[:, None] == torch.arange(len(PACKS)))).mean()
