"""The outline of an org chart, or of any other tree."""

import itertools
from collections import Counter
from collections.abc import Collection, Mapping, Sequence

import shapely

from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.beautify.nodes import ink_lines
from sketchapp.ink.clusters import components
from sketchapp.notes.blocks import ListItem, Spans, Words
from sketchapp.notes.lines import line_of, spans_of
from sketchapp.packs.graph import Edge
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

_ON_A_LINE = 10.0  # pixels within which a connector ends on another

Branch = tuple[Item, Item, Item]  # two nodes, and the connector that reaches the second


def _names(diagram: Diagram, items: Sequence[Item], joined: Collection[Item]) -> dict[Item, Spans]:
    """What each item says. A name with no box round it takes in the loose lines just above and below it."""
    texts = {item: [item] if item.is_text else diagram.reading.texts_of(item) for item in items}
    bare = [node for node in joined if node.is_text]
    for loose in (item for item in items if item.is_text and item.of is None and item not in joined):
        box = diagram.box(loose)
        reach = box._replace(top=box.top - box.height, bottom=box.bottom + box.height)
        if near := [node for node in bare if diagram.box(node).meets(reach)]:
            texts[min(near, key=lambda node: abs(diagram.box(node).centre - box.centre))].append(loose)
    names = {}
    for item, own in texts.items():
        lines = [line_of(diagram, own[at]) for row in rows_of(list(map(diagram.box, own))) for at in row]
        names[item] = tuple(span for line in lines for span in spans_of(line.words, line.height))
    return names


def _buses(diagram: Diagram, connectors: Sequence[Item], loose: Sequence[Item]) -> list[list[Item]]:
    """An org chart's lines end on each other. These are the bunches that hang together so."""

    def ends_on(one: Item, other: Item) -> bool:
        tips = diagram.traced(one).shaft[[0, -1]].tolist()
        free = (tip for tip, end in zip(tips, diagram.ends(one), strict=True) if end is None or end in connectors)
        reach = _ON_A_LINE * diagram.pixel(one)
        return any(ink_lines(diagram, other).distance(shapely.Point(tip.real, tip.imag)) < reach for tip in free)

    def meeting(line: Item) -> list[Item]:
        near = diagram.near(diagram.box(line).grown(_ON_A_LINE * diagram.pixel(line)))
        return [other for other in near if other in connectors and (ends_on(line, other) or ends_on(other, line))]

    return list(components(loose, meeting))


def _branches_of(diagram: Diagram, bus: Sequence[Item]) -> list[Branch]:
    """From the highest node that it reaches to each of the others. None if no one node is the highest."""
    reached = {end: line for line in bus for end in diagram.ends(line) if end and end not in bus}
    nodes = sorted(reached, key=lambda node: diagram.box(node).centre.imag)
    if len(nodes) < 2 or diagram.box(nodes[1]).top < diagram.box(nodes[0]).bottom:
        return []
    return [(nodes[0], other, reached[other]) for other in nodes[1:]]


def _root(diagram: Diagram, nodes: set[Item], arrows: Sequence[Edge]) -> Item | None:
    """The one node that arrows lead away from. Otherwise the one above all others, or to the left of them."""
    if len(unreached := nodes.difference(edge.target for edge in arrows)) == 1:
        return unreached.pop()
    highest, second = sorted(nodes, key=lambda node: diagram.box(node).top)[:2]
    leftmost, beside = sorted(nodes, key=lambda node: diagram.box(node).left)[:2]
    if diagram.box(highest).bottom < diagram.box(second).top:
        root = highest
    elif diagram.box(leftmost).right < diagram.box(beside).left:
        root = leftmost
    else:
        return None
    sources = {edge.source for edge in arrows}
    return root if len(sources) == len(arrows) and root not in sources else None  # any arrows lead back to it


def outline_of(diagram: Diagram, items: Sequence[Item], edges: Sequence[Edge]) -> tuple[ListItem, ...]:
    """Nothing, unless sure connectors join all of the figure's nodes into one tree that forks."""
    connectors = [item for item in items if not item.is_text and diagram.symbol(item).role in CONNECTORS]
    edges = [edge for edge in edges if edge.source not in connectors and edge.target not in connectors]
    if any(item.label in diagram.own_looks or diagram.symbol(item).head for item in items):
        return ()  # a notation's own symbols mean more than who is under whom
    if not diagram.best_guess and not all(map(is_sure, connectors)):
        return ()
    direct = {edge.item for edge in edges}
    buses = _buses(diagram, connectors, [item for item in connectors if item not in direct])
    shared = [_branches_of(diagram, bus) for bus in buses]
    if not all(shared):
        return ()
    edges = [edge for edge in edges if not any(edge.item in bus for bus in buses)]
    branches = [*((edge.source, edge.target, edge.item) for edge in edges), *itertools.chain(*shared)]
    ends = Counter(node for branch in branches for node in branch[:2])
    boxes = (item for item in items if not item.is_text and diagram.symbol(item).role is Role.NODE)
    if len(ends) < 3 or len(branches) != len(ends) - 1 or not all(node in ends for node in boxes):
        return ()
    root = _root(diagram, set(ends), [edge for edge in edges if edge.directed and not edge.both_ways])
    if not root or (ends[root] < 2 and max(ends.values()) < 3):  # a chain is a sequence, and no hierarchy
        return ()
    outline = _walk(diagram, root, branches, _names(diagram, items, ends))
    return outline if len(outline) == len(ends) and all(item.lines[0] for item in outline) else ()


def _walk(
    diagram: Diagram, root: Item, branches: Sequence[Branch], names: Mapping[Item, Spans]
) -> tuple[ListItem, ...]:
    onward: dict[Item, dict[Item, Item]] = {}
    for one, other, connector in branches:
        onward.setdefault(one, {})[other] = onward.setdefault(other, {})[one] = connector
    outline, seen = [], {root}
    stack: list[tuple[Item, int, Spans]] = [(root, 0, ())]
    while stack:
        node, depth, label = stack.pop()
        name = names.get(node, ())
        outline.append(ListItem(((*label, Words("→"), *name) if label and name else name,), depth))
        children = [child for child in onward[node] if child not in seen]
        seen.update(children)
        centres = {child: diagram.box(child).centre for child in children}
        xs, ys = [centre.real for centre in centres.values()], [centre.imag for centre in centres.values()]
        is_row = bool(children) and max(xs) - min(xs) > max(ys) - min(ys)
        children.sort(key=lambda child: centres[child].real if is_row else centres[child].imag, reverse=True)
        stack += [(child, depth + 1, names[onward[node][child]]) for child in children]
    return tuple(outline)
