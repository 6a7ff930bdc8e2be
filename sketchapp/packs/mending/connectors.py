"""Makes each connector one item, with its head, and finds what its tips reach."""

from collections.abc import Collection, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.tracing import HEAD_REACH
from sketchapp.ink.geometry import Box, as_line, heading, path_length
from sketchapp.packs.mending.measures import (
    Extent,
    extent_of,
    gap_to,
    ink_of,
    is_straight,
    lies_in,
    samples,
    share_near,
)
from sketchapp.packs.mending.regrouping import BORNE_OUT, free, held_by, is_current, regroup, relabel
from sketchapp.packs.mending.tips import OPEN, Path, Tip, path_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, OTHER, Role, Symbol

# In pixels.
AT_NODE = 14.0  # a tip so near a node has arrived
_NEAR_NODE, _FURTHEST_NODE = 26.0, 70.0  # the gap allowed for the shortest connector, and for the longest
_FURTHEST_READ = 130.0  # the gap allowed where the network says so
_JOINT, _DASH_GAP = 16.0, 42.0  # between two pieces that meet at any angle, and between two in line
_HEAD_GAP = 11.0  # between a tip and a head that was read apart
_SHORTEST_SHAFT = 36.0
_SLIGHTEST_HEAD = 7.0  # of ink
_GAP_SHARE = 0.3  # of a connector's length: how far short of its node it may stop
_READ_SO = 0.55  # scales the gap to the node that the network says a connector ends on
_STRADDLE = 0.25  # of a head's width lies on each side of its shaft, at the least
_MOST_IN_FILLING = 3  # strokes
_TRUSTED = 0.6  # the confidence past which the network's arrow is not taken for another's head
_CONVINCED = 0.9  # the network's chance for a label
_IN_LINE = 0.85  # a cosine


class Node(NamedTuple):
    item: Item
    ink: Extent
    is_leaf: bool  # whether no other node lies within it


def nodes_in(drawing: Drawing, labels: Collection[str]) -> list[Node]:
    return [
        Node(item, extent_of(drawing, item), not held_by(drawing, item, labels)) for item in drawing.shapes(*labels)
    ]


def connectors_in(drawing: Drawing) -> list[Item]:
    return [item for item in drawing.shapes() if _is_connector(drawing.vocabulary.symbol(item.label))]


def _is_connector(symbol: Symbol) -> bool:
    """A line that keeps its shape, such as a lifeline, is something that connectors end on."""
    return symbol.role in CONNECTORS and symbol.movable


def course(drawing: Drawing, item: Item) -> Path:
    return path_of(ink_of(drawing, item))


def _has_arrived(nodes: Sequence[Node], place: complex, reach: float) -> bool:
    return any(node.ink.box.grown(reach).holds(place) and gap_to(node.ink, place) < reach for node in nodes)


def mend_connectors(drawing: Drawing, labels: Collection[str]) -> None:
    """`labels` are those of the nodes that connectors may join. Labels of connectors are left to the notation."""
    if not (nodes := nodes_in(drawing, labels)):
        return
    for item in drawing.shapes(OTHER, "brace", "underline", "strike"):
        _claim(drawing, item, nodes)
    for item in connectors_in(drawing):
        _split(drawing, item, nodes)
    for _ in range(2):  # an outline, and then what fills it
        _gather_heads(drawing, nodes)
    while _join_a_pair(drawing, nodes):
        pass
    for item in connectors_in(drawing):
        _find_ends(drawing, item, nodes)


def _spans(drawing: Drawing, path: Path, nodes: Sequence[Node]) -> bool:
    """Whether it runs from a node to a node, and keeps clear of them on the way."""
    reach = _NEAR_NODE * drawing.pixel
    middle = complex(path.shaft[len(path.shaft) // 2])
    if path.length < _SHORTEST_SHAFT * drawing.pixel or any(lies_in(n.ink, middle) for n in nodes if n.is_leaf):
        return False
    return all(_has_arrived(nodes, tip.place, reach) for tip in path.tips) and not _has_arrived(
        nodes, middle, AT_NODE / 2 * drawing.pixel
    )


def _claim(drawing: Drawing, item: Item, nodes: Sequence[Node]) -> None:
    """What leads from one node to another is a connector, whatever else it looks like."""
    path = course(drawing, item)
    leaves = [node for node in nodes if node.is_leaf]
    is_plain = share_near(extent_of(drawing, item).points, as_line(path.shaft), HEAD_REACH / 4 * drawing.pixel) > 0.9
    if item.label != OTHER and not _parts_nodes(drawing, item, path, leaves):
        return
    if is_plain and _spans(drawing, path, leaves) and all(node.item.key != item.key for node in nodes):
        _make_connector(drawing, item.strokes)


def _parts_nodes(drawing: Drawing, item: Item, path: Path, nodes: Sequence[Node]) -> bool:
    """Whether its tips are at different nodes."""
    first, last = (_reached(drawing, item, path, end, nodes) for end in (0, 1))
    return first is not last


def _make_connector(drawing: Drawing, strokes: Collection[int], confidence: float = 0) -> Item | None:
    """With the likeliest label among the connectors'."""
    chances = drawing.chances(sorted(strokes))
    labels = [label for label, symbol in drawing.vocabulary.symbols.items() if _is_connector(symbol)]
    made = regroup(drawing, strokes, max(labels, key=lambda label: chances.get(label, 0)))
    return made and drawing.change(made, confidence=max(made.confidence, confidence))


def _split(drawing: Drawing, item: Item, nodes: Sequence[Node]) -> None:
    """Two strokes that each go from node to node, by different ways, are two connectors."""
    pixel, strokes = drawing.pixel, drawing.strokes
    longest = max(strokes[stroke].box.diagonal for stroke in item.strokes)
    if len(item.strokes) < 2 or drawing.is_fixed(item):
        return
    shafts: list[int] = []
    for stroke in sorted(item.strokes, key=lambda stroke: -strokes[stroke].box.diagonal):
        if strokes[stroke].box.diagonal < min(0.5 * longest, HEAD_REACH * pixel):
            break
        again = shafts and share_near(samples(strokes[stroke]), extent_of(drawing, shafts).lines, AT_NODE * pixel) > 0.5
        if not again and _spans(drawing, path_of((strokes[stroke],)), nodes):
            shafts.append(stroke)
    if len(shafts) < 2:
        return
    groups = {shaft: [shaft] for shaft in shafts}
    for stroke in (stroke for stroke in item.strokes if stroke not in groups):
        points = samples(strokes[stroke])[::3]
        gaps = {shaft: np.abs(points[:, None] - samples(strokes[shaft])).min(axis=1).mean() for shaft in shafts}
        groups[min(gaps, key=gaps.__getitem__)].append(stroke)
    for group in groups.values():
        _make_connector(drawing, group)


def _gather_heads(drawing: Drawing, nodes: Sequence[Node]) -> None:
    """A small thing on a connector's tip, by a node, is its head or a part of that."""
    pixel, keys = drawing.pixel, {node.item.key for node in nodes}
    for item in sorted(connectors_in(drawing), key=lambda item: -drawing.box(item).diagonal):
        if not is_current(drawing, item) or drawing.is_fixed(item):
            continue
        path, pieces = course(drawing, item), []
        for tip, far_tip in (path.tips, path.tips[::-1]):
            if far_tip.head and not tip.head and _has_arrived(nodes, tip.place, AT_NODE * pixel):
                continue  # that is its tail, and what lies there is another's head
            around = Box.at(tip.place, 0, 0).grown(_HEAD_GAP * pixel)
            pieces += [
                other
                for other in drawing.near(around)
                if other.key not in keys
                and other.key != item.key
                and not drawing.is_fixed(other)
                and _is_head(drawing, other, path, tip, nodes)
            ]
        if pieces:
            _make_connector(drawing, {stroke for part in (item, *pieces) for stroke in part.strokes}, item.confidence)


def _is_head(drawing: Drawing, piece: Item, path: Path, tip: Tip, nodes: Sequence[Node]) -> bool:
    pixel, ink = drawing.pixel, extent_of(drawing, piece)
    largest = min(HEAD_REACH * pixel, max(path.length, _SHORTEST_SHAFT * pixel))
    gap = gap_to(ink, tip.place)
    if ink.box.diagonal > largest or gap > _HEAD_GAP * pixel or (not piece.is_text and held_by(drawing, piece)):
        return False
    if any(node.is_leaf and lies_in(node.ink, ink.box.centre) for node in nodes):
        return False
    local = (ink.points - tip.place) / tip.heading
    if not _has_arrived(nodes, complex(ink.points[local.real.argmax()]), _NEAR_NODE * pixel):
        return False
    # A multiplicity or a label lies to one side, where a head lies across the tip.
    straddles = min(local.imag.max(), -local.imag.min()) > _STRADDLE * np.ptp(local.imag)
    if tip.head:  # so it can only be a filling, a missing side or the same gone over again
        is_on_head = abs(ink.box.centre - tip.place) < tip.size and ink.box.diagonal < 2 * tip.size + _HEAD_GAP * pixel
        return bool(is_on_head and (not piece.is_text or (straddles and len(piece.strokes) <= _MOST_IN_FILLING)))
    if piece.is_text:
        return bool(straddles and gap < _HEAD_GAP / 2 * pixel)
    is_arrow = (
        drawing.vocabulary.role(piece.label) is Role.ARROW
        and np.ptp(local.real) + np.ptp(local.imag) > _SHORTEST_SHAFT * pixel
    )
    is_own_connector = joins(drawing, piece, {node.item.label or OTHER for node in nodes}) == 2 or (
        is_arrow and piece.confidence > _TRUSTED
    )
    return not (is_own_connector and _has_arrived(nodes, tip.place, AT_NODE * pixel)) and piece.label != "underline"


def _join_a_pair(drawing: Drawing, nodes: Sequence[Node]) -> bool:
    """Join the two pieces whose loose tips meet best. False once none do."""
    pixel = drawing.pixel
    loose = [
        (item, tip)
        for item in free(drawing, connectors_in(drawing))
        for tip in course(drawing, item).tips
        if not tip.head and not _has_arrived(nodes, tip.place, AT_NODE * pixel)
    ]
    options = []
    for (first, one), (second, other) in combinations(loose, 2):
        gap = other.place - one.place
        if first.key == second.key or abs(gap) > _DASH_GAP * pixel:
            continue
        in_line = min((heading(gap) / one.heading).real, (-heading(gap) / other.heading).real) > _IN_LINE
        doubles_back = (one.heading / other.heading).real > 0.5
        at_fork = sum(abs(tip.place - one.place) < _JOINT * pixel for _, tip in loose) > 2
        if (in_line or abs(gap) < _JOINT * pixel) and not doubles_back and not at_fork:
            options.append((abs(gap), first.key, second.key))
    for _, *keys in sorted(options):
        pieces = drawing.reading.items_of(keys)
        strokes = [stroke for piece in pieces for stroke in piece.strokes]
        if _make_connector(drawing, strokes, min(piece.confidence for piece in pieces)):
            return True
    return False


def _gap(node: Node, tip: Tip, far_tip: Tip) -> float:
    """From a tip to a node. Ahead of the tip counts for less than beside or behind it."""
    if node.is_leaf and lies_in(node.ink, tip.place) and not lies_in(node.ink, far_tip.place):
        return 0.0
    local = (node.ink.points - tip.place) / tip.heading
    return float(np.hypot(np.where(local.real > 0, 0.75, 1.2) * local.real, 1.2 * local.imag).min())


def _reached(drawing: Drawing, item: Item, path: Path, end: int, nodes: Sequence[Node]) -> Node | None:
    pixel, tip, far_tip = drawing.pixel, path.tips[end], path.tips[1 - end]
    allowed = min(max(_GAP_SHARE * path.length, _NEAR_NODE * pixel), _FURTHEST_NODE * pixel)
    ends = drawing.reading.items_of(item.anchors)
    read = {other.key for other in (*ends, *drawing.reading.items_of(end.of for end in ends if end.of is not None))}
    gaps = []
    for node in nodes:
        scale = _READ_SO if node.item.key in read else 1
        if node.ink.box.grown(allowed / scale / 0.75).holds(tip.place):
            # A connector that stays within a container seldom means its wall.
            is_within = not node.is_leaf and node.item.key not in read and node.ink.box.encloses(drawing.box(item))
            gaps.append((scale * (_gap(node, tip, far_tip) + pixel) + is_within * _NEAR_NODE * pixel, node))
    gap, nearest = min(gaps, key=lambda pair: pair[0], default=(np.inf, None))
    return nearest if gap < allowed else None


def _find_ends(drawing: Drawing, item: Item, nodes: Sequence[Node]) -> None:
    path = course(drawing, item)
    if drawing.box(item).diagonal - Box.around(path.shaft).diagonal > HEAD_REACH * drawing.pixel:
        return  # the shaft was not followed to its ends
    reached = [_reached(drawing, item, path, end, nodes) for end in (0, 1)]
    longest = max(drawing.paths(item), key=path_length)  # tracing takes the far side of a small loop for a head
    turns_back = not is_straight(path.shaft) or abs(longest[-1] - longest[0]) < path_length(longest) / 2
    may_loop = turns_back and max(path.length, path_length(longest)) > _SHORTEST_SHAFT * drawing.pixel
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
    source, target = ends[::-1] if _runs_backwards(drawing, item, path) else ends
    drawing.change(item, source=source, target=target)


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


def head_of(drawing: Drawing, item: Item) -> str | None:
    """The kind of a connector's head; of its larger, if it has two."""
    return max(course(drawing, item).tips, key=lambda tip: (bool(tip.head), tip.size)).head


def joins(drawing: Drawing, item: Item, labels: Collection[str]) -> int:
    """How many of a connector's ends are on nodes with these labels."""
    ends = map(drawing.reading.item_of, (item.source, item.target))
    return sum(end is not None and end.label in labels for end in ends)


def name_by_heads(drawing: Drawing, nodes: Collection[str], names: Mapping[tuple[str | None, bool], str]) -> None:
    """Label each connector that reaches one of these nodes by its head and by whether it is dashed."""
    for item in free(drawing, connectors_in(drawing)):
        head, dashed = head_of(drawing, item), course(drawing, item).dashed
        label = names.get((head, dashed)) or names.get((head, False))
        if not label or not (head or joins(drawing, item, nodes)):
            continue
        if _stands(drawing, item, head) and item.label in names.values():
            continue
        if not head and drawing.vocabulary.role(item.label) is Role.ARROW and _may_hide_a_head(drawing, item):
            label = item.label if item.label in names.values() else names[OPEN, False]
        relabel(drawing, item, label or OTHER)


def _stands(drawing: Drawing, item: Item, head: str | None) -> bool:
    """Whether the network's label is likelier than the measured head. It misses closed heads but seldom invents one."""
    if drawing.chances(item.strokes).get(item.label or OTHER, 0) < _CONVINCED:
        return False
    if (read := drawing.vocabulary.symbol(item.label).head) is None:
        return head == OPEN and not any(tip.size for tip in course(drawing, item).tips)  # only a hook
    return read != OPEN and head is not None


def _may_hide_a_head(drawing: Drawing, item: Item) -> bool:
    """The network sees heads that are too slight to measure. It also imagines them on lines between boxes."""
    spare = sum(map(path_length, drawing.paths(item))) - course(drawing, item).length
    return spare > _SLIGHTEST_HEAD * drawing.pixel or course(drawing, item).dashed and item.confidence > BORNE_OUT
