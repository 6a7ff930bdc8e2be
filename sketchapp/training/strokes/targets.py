"""What the network should say of a labelled page, in the general pack and in the page's own."""

from typing import Any, NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.network import RELATIONS
from sketchapp.recognition.vocabulary import CONNECTORS, OTHER, TEXT, Role
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.strokes.labels import COLUMN_OF, COLUMNS, VOCABULARIES, labels_for

UNKNOWN = -1
_NOTHING = -2


class Targets(NamedTuple):
    """The right answers for one pack."""

    allowed: np.ndarray  # (strokes, COLUMNS): the right answers; none where the stroke is unlabelled
    relations: Ints  # (strokes, neighbours, RELATIONS): 1, 0 or UNKNOWN


def _labels(item: dict[str, Any], page: LabelledPage, pack: str, unfinished: bool) -> tuple[str, ...]:
    if item["kind"] == TEXT:
        return (TEXT, "bullet") if item.get("bulleted") and "bullet" in VOCABULARIES[pack] else (TEXT,)
    if unfinished:
        return tuple(VOCABULARIES[pack])
    if pack == page.pack and item.get("role"):
        return (item["role"],)
    return labels_for(item["label"], pack)


def _closest(same_pair: Ints, gaps: Floats) -> np.ndarray:
    """Of the stroke pairs between two items, those about as near as the nearest."""
    least = np.full(same_pair.max() + 1, np.inf)
    np.minimum.at(least, same_pair, gaps)
    return gaps <= 1.5 * least[same_pair] + 3


def targets(page: LabelledPage, kept: Ints, neighbours: Ints, gaps: Floats, pack: str) -> Targets:
    """`kept` are the strokes that are present; `neighbours` index into it, and `gaps` are the distances to them."""
    items, count = page.items, len(page.items)
    whole = [item.get("part_of" if pack == page.pack else "in_line", at) for at, item in enumerate(items)]
    item_of = np.full(len(page.paths), count)
    allowed, ends = np.zeros((count + 1, len(COLUMNS)), bool), np.full((count + 1, 3), UNKNOWN)
    text, loose, net, undirected, drawing = np.zeros((5, count + 1), bool)
    present = set(kept.tolist())
    for at, item in enumerate(items):
        item_of[item["strokes"]] = whole[at]
        if whole[at] != at:
            continue
        unfinished = not present.issuperset(item["strokes"]) and item.get("role") != "wire"
        labels = _labels(item, page, pack, unfinished)
        allowed[at, [COLUMN_OF[pack, label] for label in labels]] = True
        roles = {VOCABULARIES[pack].get(label) for label in labels}
        text[at], net[at] = item["kind"] == TEXT, roles == {Role.NET}
        undirected[at] = roles == {Role.LINE} or item.get("label") == "line" or item.get("two_headed", False)
        drawing[at] = labels == (OTHER,)
        loose[at] = item.get("loose", False) and (pack != page.pack or not item.get("role") or labels == (OTHER,))
        loose[at] |= text[at] and len(labels) > 1 or (Role.NET in roles and pack != page.pack and not unfinished)
        connects = not unfinished and not roles.isdisjoint(CONNECTORS)
        for column, key in enumerate(("from", "to", "of")):
            if key in item and (text[at] if key == "of" else connects):
                ends[at, column] = _NOTHING if item[key] is None else whole[item[key]]

    own, other = np.broadcast_arrays(item_of[kept][:, None], item_of[kept][neighbours])
    close = _closest(own * (count + 1) + other, gaps)
    relations = np.full((*neighbours.shape, len(RELATIONS)), UNKNOWN, np.int8)
    same = own == other
    # The far parts of one net are joined through the strokes between them, so only contacts are taught.
    unsure = (loose[own] & loose[other] & (text[own] == text[other])) | (
        net[own] & same & (gaps > 2 * gaps.min(axis=1, where=same & (gaps > 0), initial=1e9, keepdims=True) + 3)
    )
    # Where one unknown drawing ends and the next begins is a matter of opinion.
    unsure |= drawing[own] & drawing[other] & ~same & (pack != page.pack or pack == "general")
    relations[..., 0] = np.where(unsure, UNKNOWN, same)
    hits = ends[own] == other[..., None]
    hits[..., :2] |= undirected[own][..., None] & hits[..., 1::-1]
    unsure = (ends[own] == UNKNOWN) | (hits & ~close[..., None] & np.array([True, True, False]))
    relations[..., 1:4] = np.where(unsure, UNKNOWN, hits)
    if page.links and pack == page.pack:
        linked = np.zeros((count + 1, count + 1), bool)
        first, second = np.array(page.links).T
        linked[first, second] = linked[second, first] = True
        relations[..., 4] = np.where(linked[own, other] & ~close, UNKNOWN, linked[own, other])
    relations[(own == count) | (other == count) | (neighbours == np.arange(len(kept))[:, None])] = UNKNOWN
    return Targets(allowed[item_of[kept]], relations)
