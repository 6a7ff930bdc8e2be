"""Finds the node that each tip of a connector reaches, and which way the connector runs."""

from collections.abc import Sequence

import numpy as np

from sketchapp.beautify.tracing import HEAD_REACH
from sketchapp.ink.geometry import Box, path_length
from sketchapp.packs.mending.connectors import AT_NODE, NEAR_NODE, SHORTEST_SHAFT, Node, course
from sketchapp.packs.mending.measures import extent_of, gap_to, is_straight, lies_in
from sketchapp.packs.mending.tips import Path, Tip
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

_GAP_SHARE = 0.3  # of a connector's length: how far short of its node it may stop
_AHEAD, _ASIDE = 0.75, 1.2  # scale the gap to a node that lies ahead of a tip, and beside or behind it
_READ_SO = 0.55  # scales the gap to the node that the network says a connector ends on
# The rest are in pixels.
_FURTHEST_NODE = 70.0  # the gap allowed for the longest connector
_FURTHEST_READ = 130.0  # the gap allowed where the network says so


def _gap(node: Node, tip: Tip, far_tip: Tip) -> float:
    """From a tip to a node. Ahead of the tip counts for less than beside or behind it."""
    if node.is_leaf and lies_in(node.ink, tip.place) and not lies_in(node.ink, far_tip.place):
        return 0.0
    local = (node.ink.points - tip.place) / tip.heading
    return float(np.hypot(np.where(local.real > 0, _AHEAD, _ASIDE) * local.real, _ASIDE * local.imag).min())


def node_reached(drawing: Drawing, item: Item, path: Path, end: int, nodes: Sequence[Node]) -> Node | None:
    """By the shaft's start, if `end` is 0, or by its end. The node that the network chose is preferred."""
    pixel, tip, far_tip = drawing.pixel, path.tips[end], path.tips[1 - end]
    allowed = min(max(_GAP_SHARE * path.length, NEAR_NODE * pixel), _FURTHEST_NODE * pixel)
    ends = drawing.reading.items_of(item.anchors)
    read = {other.key for other in (*ends, *drawing.reading.items_of(end.of for end in ends if end.of is not None))}
    gaps = []
    for node in nodes:
        scale = _READ_SO if node.item.key in read else 1
        if node.ink.box.grown(allowed / scale / _AHEAD).holds(tip.place):
            # A connector that stays within a container seldom means its wall.
            is_within = not node.is_leaf and node.item.key not in read and node.ink.box.encloses(drawing.box(item))
            gaps.append((scale * (_gap(node, tip, far_tip) + pixel) + is_within * NEAR_NODE * pixel, node))
    gap, nearest = min(gaps, key=lambda pair: pair[0], default=(np.inf, None))
    return nearest if gap < allowed else None


def find_ends(drawing: Drawing, item: Item, nodes: Sequence[Node]) -> None:
    """Sets the connector's source and target."""
    path = course(drawing, item)
    if drawing.box(item).diagonal - Box.around(path.shaft).diagonal > HEAD_REACH * drawing.pixel:
        return  # the shaft was not followed to its ends
    reached = [node_reached(drawing, item, path, end, nodes) for end in (0, 1)]
    longest = max(drawing.paths(item), key=path_length)  # tracing takes the far side of a small loop for a head
    turns_back = not is_straight(path.shaft) or abs(longest[-1] - longest[0]) < path_length(longest) / 2
    may_loop = turns_back and max(path.length, path_length(longest)) > SHORTEST_SHAFT * drawing.pixel
    if (both := reached[0]) and both is reached[1] and not may_loop:
        reached[int(gap_to(both.ink, path.tips[1].place) > gap_to(both.ink, path.tips[0].place))] = None
    ends = [node.item.key if node else None for node in reached]
    # Where no node is plainly meant, the network's end stands: it may be on writing, on a line, or far off.
    unplaced = [
        other for other in map(drawing.reading.item_of, (item.source, item.target)) if other and other.key != item.key
    ]
    for key in (key for key in ends if key is not None):
        if placed := next((other for other in unplaced if other.key == key or other.of == key), None):
            unplaced.remove(placed)
    for other in unplaced:
        gaps = [gap_to(extent_of(drawing, other), tip.place) for tip in path.tips]
        is_loop = other.key in ends and may_loop
        end = ends.index(None) if is_loop and None in ends else int(gaps[1] < gaps[0])
        if ends[end] is None and (is_loop or other.key not in ends) and gaps[end] < _FURTHEST_READ * drawing.pixel:
            ends[end] = other.key
    if len(set(ends) - {None}) < 2 and _touches_both_ends(drawing, item):
        return  # tracing has gone astray
    source, target = ends[::-1] if _runs_backwards(drawing, item, path) else ends
    drawing.change(item, source=source, target=target)


def _touches_both_ends(drawing: Drawing, item: Item) -> bool:
    """Whether the network has it join two different things, and its ink comes to each."""
    ends = drawing.reading.items_of(end for end in (item.source, item.target) if end is not None)
    lines, reach = extent_of(drawing, item).lines, AT_NODE * drawing.pixel
    return len(ends) == 2 and all(
        not end.is_text and lines.distance(extent_of(drawing, end).lines) < reach for end in ends
    )


def _runs_backwards(drawing: Drawing, item: Item, path: Path) -> bool:
    """Whether its target is at the shaft's start: by its head, and failing that by the network's opinion."""
    first, last = path.tips
    if bool(first.head) != bool(last.head):
        return bool(first.head)
    leaning = 0.0
    for sign, anchor in ((1, item.source), (-1, item.target)):
        if end := drawing.reading.item_of(anchor):
            ink = extent_of(drawing, end)
            leaning += sign * (gap_to(ink, first.place) - gap_to(ink, last.place))
    return leaning > 0
