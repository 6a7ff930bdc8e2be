"""Makes each connector one item, with its head."""

from collections.abc import Collection, Sequence
from functools import cache

import numpy as np
import shapely

from sketchapp.beautify.tracing import HEAD_REACH
from sketchapp.ink.geometry import Box, as_line, as_xy, unit
from sketchapp.packs.mending.connectors import (
    AT_NODE,
    NEAR_NODE,
    SHORTEST_SHAFT,
    Node,
    connectors_in,
    course,
    has_arrived,
    is_connector,
    joins,
    nodes_in,
)
from sketchapp.packs.mending.ends import find_ends, node_reached
from sketchapp.packs.mending.measures import extent_of, gap_to, ink_of, lies_in, samples, share_near
from sketchapp.packs.mending.regrouping import BORNE_OUT, MOST_SHAPES, free, held_by, is_current, regroup
from sketchapp.packs.mending.tips import Path, Tip, path_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER, Role

_STRADDLE = 0.25  # of a head's width lies on each side of its shaft, at the least
_MOST_IN_FILLING = 3  # strokes
_TRUSTED = 0.6  # the confidence past which the network's arrow is not taken for another's head
_IN_LINE, _SAME_WAY = 0.85, 0.5  # cosines
_PLAIN = 0.9  # of a connector's ink lies near its shaft
_SHAFT_TO_HEAD = 1.5  # the least ratio of an arrow's length to its head's
# The rest are in pixels.
_JOINT, _DASH_GAP = 16.0, 42.0  # between two pieces that meet at any angle, and between two in line
_HEAD_GAP = 11.0  # between a tip and a head that was read apart


def mend_connectors(drawing: Drawing, labels: Collection[str]) -> None:
    """`labels` are those of the nodes that connectors may join. Labels of connectors are left to the notation."""
    if len(drawing.shapes()) > MOST_SHAPES or not (nodes := nodes_in(drawing, labels)):
        return
    for item in drawing.shapes(OTHER, "brace", "underline", "strike"):
        _claim(drawing, item, nodes)
    for item in connectors_in(drawing):
        _split(drawing, item, nodes)
    for _ in range(2):  # an outline, and then what fills it
        _gather_heads(drawing, nodes)
    _join_pieces(drawing, nodes)
    for item in connectors_in(drawing):
        find_ends(drawing, item, nodes)


def _spans(drawing: Drawing, path: Path, nodes: Sequence[Node]) -> bool:
    """Whether it runs from a node to a node, and keeps clear of them on the way."""
    reach = NEAR_NODE * drawing.pixel
    middle = complex(path.shaft[len(path.shaft) // 2])
    if path.length < SHORTEST_SHAFT * drawing.pixel or any(lies_in(n.ink, middle) for n in nodes if n.is_leaf):
        return False
    is_clear = not has_arrived(nodes, middle, AT_NODE / 2 * drawing.pixel)
    return is_clear and all(has_arrived(nodes, tip.place, reach) for tip in path.tips)


def _claim(drawing: Drawing, item: Item, nodes: Sequence[Node]) -> None:
    """What leads from one node to another is a connector, whatever else it looks like."""
    path = course(drawing, item)
    leaves = [node for node in nodes if node.is_leaf]
    is_plain = share_near(extent_of(drawing, item).points, as_line(path.shaft), HEAD_REACH / 4 * drawing.pixel) > _PLAIN
    if item.label != OTHER and (item.confidence > BORNE_OUT or not _parts_nodes(drawing, item, path, leaves)):
        return
    if is_plain and _spans(drawing, path, leaves) and all(node.item.key != item.key for node in nodes):
        _make_connector(drawing, item.strokes)


def _parts_nodes(drawing: Drawing, item: Item, path: Path, nodes: Sequence[Node]) -> bool:
    """Whether its tips are at different nodes."""
    first, last = (node_reached(drawing, item, path, end, nodes) for end in (0, 1))
    return first is not last


def _make_connector(drawing: Drawing, strokes: Collection[int], confidence: float = 0) -> Item | None:
    """With the likeliest label among the connectors'."""
    chances = drawing.chances(sorted(strokes))
    labels = [label for label, symbol in drawing.vocabulary.symbols.items() if is_connector(symbol)]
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
            if far_tip.head and not tip.head and has_arrived(nodes, tip.place, AT_NODE * pixel):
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
    largest = min(HEAD_REACH * pixel, max(path.length, SHORTEST_SHAFT * pixel))
    gap = gap_to(ink, tip.place)
    if ink.box.diagonal > largest or gap > _HEAD_GAP * pixel or (not piece.is_text and held_by(drawing, piece)):
        return False
    if any(node.is_leaf and lies_in(node.ink, ink.box.centre) for node in nodes):
        return False
    local = (ink.points - tip.place) / tip.heading
    if not has_arrived(nodes, complex(ink.points[local.real.argmax()]), NEAR_NODE * pixel):
        return False
    # A multiplicity or a label lies to one side, where a head lies across the tip.
    straddles = min(local.imag.max(), -local.imag.min()) > _STRADDLE * np.ptp(local.imag)
    if tip.head:  # so it can only be a filling, a missing side or the same gone over again
        is_on_head = abs(ink.box.centre - tip.place) < tip.size and ink.box.diagonal < 2 * tip.size + _HEAD_GAP * pixel
        is_filling = not piece.is_text or (straddles and len(piece.strokes) <= _MOST_IN_FILLING)
        return bool(is_on_head and is_filling) and not _is_own_arrow(drawing, piece)
    if piece.is_text:
        return bool(straddles and gap < _HEAD_GAP / 2 * pixel)
    joins_two = joins(drawing, piece, {node.item.label or OTHER for node in nodes}) == 2
    is_apart = (joins_two or _is_own_arrow(drawing, piece)) and has_arrived(nodes, tip.place, AT_NODE * pixel)
    return not is_apart and piece.label != "underline"


def _is_own_arrow(drawing: Drawing, piece: Item) -> bool:
    """Whether it has a shaft as well as a head, and the network believes in it."""
    if drawing.vocabulary.role(piece.label) is not Role.ARROW or piece.confidence < _TRUSTED:
        return False
    path = course(drawing, piece)
    return path.length > max(SHORTEST_SHAFT / 2 * drawing.pixel, _SHAFT_TO_HEAD * max(tip.size for tip in path.tips))


def _join_pieces(drawing: Drawing, nodes: Sequence[Node]) -> None:
    """Joins the two pieces whose loose tips meet best, again and again until none do."""

    @cache
    def loose_tips(strokes: tuple[int, ...]) -> list[Tip]:
        tips = path_of(ink_of(drawing, strokes)).tips
        return [tip for tip in tips if not tip.head and not has_arrived(nodes, tip.place, AT_NODE * drawing.pixel)]

    def join(keys: tuple[int, int]) -> Item | None:
        pieces = drawing.reading.items_of(keys)
        strokes = [stroke for piece in pieces for stroke in piece.strokes]
        return _make_connector(drawing, strokes, min(piece.confidence for piece in pieces))

    while True:
        loose = [(item.key, tip) for item in free(drawing, connectors_in(drawing)) for tip in loose_tips(item.strokes)]
        if not any(map(join, _meeting_pairs(loose, drawing.pixel))):
            return


def _meeting_pairs(loose: Sequence[tuple[int, Tip]], pixel: float) -> list[tuple[int, int]]:
    """From tips with their pieces' keys, the pairs of pieces of which one carries on the other, the nearest first."""
    if not loose:
        return []
    keys = np.array([key for key, _ in loose])
    places, headings = np.array([(tip.place, tip.heading) for _, tip in loose]).T
    points = shapely.points(as_xy(places))
    ones, others = shapely.STRtree(points).query(points, "dwithin", _DASH_GAP * pixel)
    gaps = places[others] - places[ones]
    is_joint = np.abs(gaps) < _JOINT * pixel
    at_fork = np.bincount(ones, is_joint)[ones] > 2  # the tip itself is one of them
    in_line = np.minimum((unit(gaps) / headings[ones]).real, (-unit(gaps) / headings[others]).real) > _IN_LINE
    doubles_back = (headings[ones] / headings[others]).real > _SAME_WAY
    meet = (keys[ones] < keys[others]) & (in_line | is_joint) & ~doubles_back & ~at_fork
    options = zip(np.abs(gaps[meet]).tolist(), keys[ones[meet]].tolist(), keys[others[meet]].tolist(), strict=True)
    return [(one, other) for _, one, other in sorted(options)]
