"""Lays graphs out afresh: in layers, as a tree, or round a centre."""

import cmath
import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean, median

from sketchapp.beautify.diagram import Diagram
from sketchapp.document.sketch import Edit
from sketchapp.editing import moving
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.ink.clusters import components, reachable
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS

Edges = list[tuple[int, int]]
Sizes = dict[int, complex]
Places = dict[int, complex]
_GAP = 80.0  # pixels between nodes


def _onward(edges: Edges) -> dict[int, list[int]]:
    onward = defaultdict(list)
    for source, target in sorted(edges):
        onward[source].append(target)
    return onward


def _both_ways(edges: Edges) -> dict[int, list[int]]:
    return _onward(edges + [(target, source) for source, target in edges])


def _roots(sizes: Sizes, edges: Edges) -> list[int]:
    """The nodes in drawing order, those that nothing points at first."""
    targets = {target for _, target in edges}
    return sorted(sizes, key=lambda node: (node in targets, node))


def _levels(sizes: Sizes, edges: Edges) -> dict[int, int]:
    """The longest way down to each node, ignoring the edges that close loops."""
    onward, finished = _onward(edges), []
    seen: set[int] = set()
    for root in _roots(sizes, edges):
        trail = [] if root in seen else [(root, iter(onward[root]))]
        seen.add(root)
        while trail:
            child = next((node for node in trail[-1][1] if node not in seen), None)
            if child is None:
                finished.append(trail.pop()[0])
            else:
                seen.add(child)
                trail.append((child, iter(onward[child])))
    rank, levels = {node: -at for at, node in enumerate(finished)}, dict.fromkeys(sizes, 0)
    for node in reversed(finished):
        for child in onward[node]:
            if rank[child] > rank[node]:
                levels[child] = max(levels[child], levels[node] + 1)
    return levels


def _heights(sizes: Sizes, levels: dict[int, int], gap: float) -> dict[int, float]:
    tallest: dict[int, float] = defaultdict(float)
    for node, level in levels.items():
        tallest[level] = max(tallest[level], sizes[node].imag)
    y, middles = 0.0, {}
    for level in sorted(tallest):
        middles[level] = y + tallest[level] / 2
        y += tallest[level] + gap
    return {node: middles[level] for node, level in levels.items()}


def layered(sizes: Sizes, edges: Edges, gap: float) -> Places:
    levels, joined = _levels(sizes, edges), _both_ways(edges)
    rows = defaultdict(list)
    for node in sorted(sizes):
        rows[levels[node]].append(node)
    xs = dict.fromkeys(sizes, 0.0)
    for direction in (1, -1, 1):
        for level in sorted(rows)[::direction]:
            wanted = {
                node: median(
                    [xs[other] for other in joined[node] if (level - levels[other]) * direction > 0] or [xs[node]]
                )
                for node in rows[level]
            }
            rows[level].sort(key=wanted.__getitem__)
            edge = -math.inf
            for node in rows[level]:
                xs[node] = max(wanted[node], edge + sizes[node].real / 2)
                edge = xs[node] + sizes[node].real / 2 + gap
            drift = fmean(xs[node] - wanted[node] for node in rows[level])
            xs.update({node: xs[node] - drift for node in rows[level]})
    ys = _heights(sizes, levels, gap)
    return {node: complex(xs[node], ys[node]) for node in sizes}


def spanning_tree(root: int, edges: Edges) -> dict[int, list[int]]:
    """Each node's children, with parents listed before them."""
    joined = _both_ways(edges)
    children: dict[int, list[int]] = {}
    claimed = {root}
    for node in reachable(root, joined.__getitem__):
        children[node] = [other for other in dict.fromkeys(joined[node]) if other not in claimed]
        claimed.update(children[node])
    return children


def _spread(
    children: dict[int, list[int]], breadth: Callable[[int], float]
) -> tuple[dict[int, float], dict[int, int], float]:
    """Each node's place across the tree and its depth, and the whole tree's breadth."""
    spans: dict[int, float] = {}
    for node in reversed(children):
        spans[node] = max(breadth(node), sum(spans[child] for child in children[node]))
    root = next(iter(children))
    across, depths = {root: 0.0}, {root: 0}
    for node, own in children.items():
        edge = across[node] - sum(spans[child] for child in own) / 2
        for child in own:
            across[child], depths[child] = edge + spans[child] / 2, depths[node] + 1
            edge += spans[child]
    return across, depths, spans[root]


def tree(sizes: Sizes, edges: Edges, gap: float) -> Places:
    xs, depths, _ = _spread(spanning_tree(_roots(sizes, edges)[0], edges), lambda node: sizes[node].real + 0.7 * gap)
    ys = _heights(sizes, depths, gap)
    return {node: complex(xs[node], ys[node]) for node in sizes}


def radial(sizes: Sizes, edges: Edges, gap: float) -> Places:
    joined = _both_ways(edges)
    across, depths, leaves = _spread(
        spanning_tree(max(sorted(sizes), key=lambda node: len(joined[node])), edges), lambda _: 1.0
    )
    widest = max(map(abs, sizes.values()))
    first = max(widest + gap / 2, leaves * widest / math.tau)
    return {
        node: cmath.rect(
            (first + (depths[node] - 1) * (widest + gap / 2)) * (depths[node] > 0), math.tau * across[node] / leaves
        )
        for node in sizes
    }


LAYOUTS: dict[str, Callable[[Sizes, Edges, float], Places]] = {"layered": layered, "tree": tree, "radial": radial}


def _outermost(diagram: Diagram, item: Item) -> Item:
    while container := diagram.container(item):
        item = container
    return item


def arrange(diagram: Diagram, pack: str, layout: str) -> Edit:
    """Graphs stand side by side from the top left of where they were. The edit is empty if they are there already.

    A container moves as one node, with all that it holds.
    """
    edges = []
    for connector in diagram.playing(*CONNECTORS):
        source, target = (end and _outermost(diagram, end) for end in diagram.ends(connector))
        if source and target and source is not target:
            edges.append((target.key, source.key) if diagram.symbol(connector).points_up else (source.key, target.key))
    joined = _both_ways(edges)
    boxes = {key: diagram.box(diagram.reading.items[key]) for key in sorted(joined)}
    if not boxes:
        return Edit("Arrange")
    pixel = diagram.pixel(diagram.reading.items[min(boxes)])
    corner, shifts = Box.union(boxes.values()).corner, dict[int, complex]()
    for graph in components(list(boxes), joined.__getitem__):
        sizes = {key: complex(boxes[key].width, boxes[key].height) for key in graph}
        places = LAYOUTS[layout](sizes, [edge for edge in edges if edge[0] in sizes], _GAP * pixel)
        whole = Box.union(Box.at(places[key], size.real, size.imag) for key, size in sizes.items())
        shifts |= {key: places[key] - whole.corner + corner - boxes[key].centre for key in graph}
        corner += whole.width + 2 * _GAP * pixel
    if max(map(abs, shifts.values())) < pixel:
        return Edit("Arrange")
    editor = Editor(Elements.of(diagram, pack))
    for key, shift in shifts.items():
        moving.move(editor, diagram.reading.items[key].strokes, Placement(1, shift))
    moving.settle(editor)
    return editor.edit("Arrange")
