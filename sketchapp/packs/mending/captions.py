"""Gives writing to the node that it is in, or to the connector that it is beside."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.packs.mending.connectors import Node, connectors_in, course, nodes_in
from sketchapp.packs.mending.measures import lies_in
from sketchapp.packs.mending.regrouping import free, regroup
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import TEXT

_BESIDE = 1.0  # of a line's height: how far from its connector a caption may be, if the network named no owner
_LONGEST_CAPTION = 10.0  # times its height: a longer line is prose
_NAME_REACH = 50.0  # pixels


def mend_captions(drawing: Drawing, labels: Collection[str]) -> None:
    """`labels` are those of the nodes that are written in."""
    nodes = sorted(nodes_in(drawing, labels), key=lambda node: node.ink.box.diagonal)
    leaves = [node for node in nodes if node.is_leaf]
    for text in free(drawing, drawing.texts()):
        _part_at_walls(drawing, text, leaves)
    connectors = [item for item in connectors_in(drawing) if item.source is not None or item.target is not None]
    for text in drawing.texts():
        box, named = drawing.box(text), drawing.reading.item_of(text.of)
        home = _home(nodes, box.centre)
        if home and home.is_leaf:
            if not (named and named.key == home.item.key):
                drawing.change(text, of=home.item.key)
        elif not named and not drawing.reading.referrers(text):
            owner = nearest_connector(drawing, box, connectors) or (home and home.item)
            if owner:
                drawing.change(text, of=owner.key)


def _home(nodes: Sequence[Node], place: complex) -> Node | None:
    return next((node for node in nodes if lies_in(node.ink, place)), None)


def _part_at_walls(drawing: Drawing, text: Item, leaves: Sequence[Node]) -> None:
    """One line cannot be written in two nodes."""
    near = [node for node in leaves if node.ink.box.meets(drawing.box(text))]
    if len(near) < 2:
        return
    parts: dict[int, list[int]] = {}
    for stroke in text.strokes:
        centre = drawing.strokes[stroke].box.centre
        if home := _home(near, centre):
            parts.setdefault(home.item.key, []).append(stroke)
    for strokes in list(parts.values())[1:]:
        regroup(drawing, strokes, TEXT)


def gap_from(drawing: Drawing, box: Box, connector: Item) -> float:
    """The least distance from the box to the connector's shaft."""
    shaft = course(drawing, connector).shaft
    nearest = shaft.real.clip(box.left, box.right) + 1j * shaft.imag.clip(box.top, box.bottom)
    return float(np.abs(shaft - nearest).min())


def nearest_connector(drawing: Drawing, box: Box, connectors: Sequence[Item]) -> Item | None:
    """None if none is within about a line's height of this writing."""
    reach = _BESIDE * box.height
    if box.width > _LONGEST_CAPTION * box.height:
        return None
    near = (item for item in connectors if drawing.box(item).meets(box.grown(reach)))
    gap, key = min(((gap_from(drawing, box, item), item.key) for item in near), default=(np.inf, -1))
    return drawing.reading.item_of(key) if gap < reach else None


def name_from_outside(drawing: Drawing, nodes: Iterable[Item]) -> None:
    """Give these nodes the writing that stands just over or under them, if it belongs to nothing else."""
    for node in nodes:
        box = drawing.box(node)
        for text in (other for other in drawing.near(box.grown(_NAME_REACH * drawing.pixel)) if other.is_text):
            line = drawing.box(text)
            gap = max(line.top - box.bottom, box.top - line.bottom)
            in_column = box.left < line.centre.real < box.right or line.left < box.centre.real < line.right
            if text.of is None and in_column and -line.height / 2 < gap < _BESIDE * line.height:
                drawing.change(text, of=node.key)
