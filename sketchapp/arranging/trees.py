"""Layouts that follow a spanning tree: from the top, or round a centre."""

import cmath
import itertools
import math
from collections import defaultdict
from collections.abc import Iterable

from sketchapp.arranging.layers import layered, roots
from sketchapp.arranging.plan import Edge, Level, Placed
from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box

_WIDENING = 1.05  # of a ring, at each try


def neighbours(edges: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """The nodes joined to each, either way, in order. A node with none gives an empty list."""
    joined = defaultdict(list)
    for one, other in sorted(pair for source, target in edges for pair in ((source, target), (target, source))):
        joined[one].append(other)
    return joined


def spanning_tree(root: int, edges: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    """Each node's children, with parents listed before them."""
    joined = neighbours(edges)
    children: dict[int, list[int]] = {}
    claimed = {root}
    for node in reachable(root, joined.__getitem__):
        children[node] = [other for other in dict.fromkeys(joined[node]) if other not in claimed]
        claimed.update(children[node])
    return children


def _pairs(level: Level) -> list[tuple[int, int]]:
    return [(edge.source, edge.target) for edge in level.edges]


def _hub(level: Level) -> int:
    joined = neighbours(_pairs(level))
    return max(sorted(level.boxes), key=lambda node: len(set(joined[node])))


def _root(level: Level) -> int:
    """Plain lines that were not drawn down from one top, as in a mind map, start from the node with most of them."""
    joined, drawn = neighbours(_pairs(level)), level.drawn
    tops = [node for node in level.boxes if all(drawn[other].imag > drawn[node].imag for other in joined[node])]
    return roots(level)[0] if len(tops) == 1 or any(edge.directed for edge in level.edges) else _hub(level)


def tree(level: Level) -> Placed:
    """Each node hangs under the middle of its parent's brood, as few steps from the root as it can be."""
    children = spanning_tree(_root(level), _pairs(level))
    both_ways: list[Edge] = [way for edge in level.edges for way in (edge, edge.reversed())]
    branches = [edge._replace(directed=True) for edge in both_ways if edge.target in children[edge.source]]
    return layered(level._replace(edges=branches, branching=frozenset()))


def _bearings(children: dict[int, list[int]]) -> tuple[dict[int, float], dict[int, int]]:
    """Each node's angle and ring. Every leaf has an equal share of the turn."""
    leaves: dict[int, int] = {}
    for node in reversed(children):
        leaves[node] = sum(leaves[child] for child in children[node]) or 1
    root = next(iter(children))
    share = math.tau / leaves[root]
    first = leaves[children[root][0]] if children[root] else 0
    angles, rings = {root: (leaves[root] - first) * share / 2}, {root: 0}  # so that the first branch is level
    for node, own in children.items():
        start = angles[node] - leaves[node] * share / 2
        for child in own:
            angles[child], rings[child] = start + leaves[child] * share / 2, rings[node] + 1
            start += leaves[child] * share
    return angles, rings


def radial(level: Level) -> Placed:
    """Round the node with most links. Each ring is as small as leaves its nodes, and their links' labels, clear."""
    hub = _hub(level)
    angles, rings = _bearings(spanning_tree(hub, _pairs(level)))
    middles, radius = {hub: 0j}, 0.0
    inner = [level.boxes[hub]]
    for ring in range(1, max(rings.values()) + 1):
        nodes = [node for node in rings if rings[node] == ring]
        labels = [edge.label for edge in level.edges if max(rings[edge.source], rings[edge.target]) == ring]
        room = level.gap + max(map(abs, labels)) / 2
        radius += level.gap
        while True:
            middles |= {node: cmath.rect(radius, angles[node]) for node in nodes}
            boxes = [level.boxes[node].moved(middles[node]) for node in nodes]
            crowded = any(one.grown(level.gap / 2).meets(other) for one, other in itertools.combinations(boxes, 2))
            if not crowded and not any(box.grown(room).meets(other) for box in boxes for other in inner):
                break
            radius *= _WIDENING
        inner += boxes
    return Placed(middles, Box.union(inner))
