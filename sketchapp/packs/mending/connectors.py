"""The nodes and connectors of a drawing, and what can be asked of them."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sketchapp.packs.mending.measures import Extent, extent_of, gap_to, ink_of
from sketchapp.packs.mending.regrouping import held_by
from sketchapp.packs.mending.tips import Path, path_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Symbol

# In pixels.
AT_NODE = 14.0  # a tip so near a node has arrived
NEAR_NODE = 26.0  # the gap to its node that even the shortest connector is allowed
SHORTEST_SHAFT = 36.0


class Node(NamedTuple):
    """Something that connectors may end on, with its ink measured."""

    item: Item
    ink: Extent
    is_leaf: bool  # whether no other node lies within it


def nodes_in(drawing: Drawing, labels: Collection[str]) -> list[Node]:
    """The shapes with these labels, measured."""
    return [
        Node(item, extent_of(drawing, item), not held_by(drawing, item, labels)) for item in drawing.shapes(*labels)
    ]


def connectors_in(drawing: Drawing) -> list[Item]:
    return [item for item in drawing.shapes() if is_connector(drawing.vocabulary.symbol(item.label))]


def is_connector(symbol: Symbol) -> bool:
    """A line that keeps its shape, such as a lifeline, is something that connectors end on."""
    return symbol.role in CONNECTORS and symbol.movable


def course(drawing: Drawing, item: Item) -> Path:
    """The connector's shaft and tips, as traced from its ink."""
    return path_of(ink_of(drawing, item))


def has_arrived(nodes: Sequence[Node], place: complex, reach: float) -> bool:
    """Whether the place is within reach of any node's ink."""
    return any(node.ink.box.grown(reach).holds(place) and gap_to(node.ink, place) < reach for node in nodes)


def head_of(drawing: Drawing, item: Item) -> str | None:
    """The kind of a connector's head; of its larger, if it has two."""
    return max(course(drawing, item).tips, key=lambda tip: (bool(tip.head), tip.size)).head


def joins(drawing: Drawing, item: Item, labels: Collection[str]) -> int:
    """How many of a connector's ends are on nodes with these labels."""
    ends = map(drawing.reading.item_of, (item.source, item.target))
    return sum(end is not None and end.label in labels for end in ends)
