"""A diagram as nodes and edges, in Graphviz's and Mermaid's languages."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.looks import LOOKS, Look
from sketchapp.packs.escaping import for_dot, for_mermaid
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role


class Edge(NamedTuple):
    item: Item
    source: Item
    target: Item
    directed: bool
    both_ways: bool = False


def edges_of(diagram: Diagram) -> list[Edge]:
    """An arrow points the way that its heads are drawn."""
    edges = []
    for item in diagram.playing(*CONNECTORS):
        source, target = diagram.ends(item)
        if source and target:
            symbol = diagram.symbol(item)
            at_source, at_target = (
                head not in (None, "dot") and not symbol.head for head in diagram.traced(item).heads
            )
            ends = (target, source) if at_source and not at_target else (source, target)
            edges.append(Edge(item, *ends, symbol.role is Role.ARROW, at_source and at_target))
    return edges


def nodes_of(diagram: Diagram) -> list[Item]:
    """Every node, and any bare text or drawing that a connector joins."""
    ends = (end for edge in edges_of(diagram) for end in (edge.source, edge.target))
    return diagram.reading.items_of(item.key for item in (*diagram.playing(Role.NODE), *ends))


def _look(diagram: Diagram, node: Item) -> Look | None:
    return None if node.is_text else LOOKS.get(next(iter(diagram.symbol(node).figures), ""))


def _nested(
    diagram: Diagram, plain: Callable[[Item], str], opening: Callable[[Item], str], closing: str
) -> Iterator[str]:
    """A line for each node, with those in a container between its opening and closing lines."""
    held: dict[int | None, list[Item]] = defaultdict(list)
    for node in nodes_of(diagram):
        container = diagram.container(node)
        held[container.key if container else None].append(node)

    def lines(within: int | None, indent: str) -> Iterator[str]:
        for node in held[within]:
            if node.key in held:
                yield from (indent + opening(node), *lines(node.key, indent + "  "), indent + closing)
            else:
                yield indent + plain(node)

    return lines(None, "  ")


def _is_dashed(diagram: Diagram, edge: Edge) -> bool:
    return diagram.traced(edge.item).dashed


def as_dot(diagram: Diagram) -> str:
    def plain(node: Item) -> str:
        look = _look(diagram, node)
        return f"n{node.key} [label={for_dot(diagram.caption(node))}, {look.dot if look else 'shape=plaintext'}];"

    def cluster(node: Item) -> str:
        """Graphviz cannot end an edge on a cluster, so one with edges holds a point for them."""
        point = f" n{node.key} [shape=point];" * (node.key in joined)
        return f"subgraph cluster_{node.key} {{ label={for_dot(diagram.caption(node))};{point}"

    joined = {end.key for edge in edges_of(diagram) for end in (edge.source, edge.target)}
    lines = list(_nested(diagram, plain, cluster, "}"))
    for edge in edges_of(diagram):
        caption = diagram.caption(edge.item)
        looks = (
            [f"label={for_dot(caption)}"] * bool(caption)
            + ["dir=none"] * (not edge.directed)
            + ["dir=both"] * edge.both_ways
            + ["style=dashed"] * _is_dashed(diagram, edge)
        )
        lines.append(f"  n{edge.source.key} -> n{edge.target.key}{' [' + ', '.join(looks) + ']' if looks else ''};")
    return "\n".join(["digraph sketch {", *lines, "}", ""])


def as_mermaid(diagram: Diagram) -> str:
    def named(node: Item, brackets: str) -> str:
        return f"n{node.key}" + brackets.format(f'"{for_mermaid(diagram.caption(node))}"')

    def plain(node: Item) -> str:
        return named(node, look.mermaid if (look := _look(diagram, node)) else "[{}]")

    lines = list(_nested(diagram, plain, lambda node: "subgraph " + named(node, "[{}]"), "end"))
    for edge in edges_of(diagram):
        caption = diagram.caption(edge.item)
        shaft = ("-.->" if edge.directed else "-.-") if _is_dashed(diagram, edge) else "-->" if edge.directed else "---"
        label = f'|"{for_mermaid(caption)}"|' if caption else ""
        lines.append(f"  n{edge.source.key} {'<' * edge.both_ways}{shaft}{label} n{edge.target.key}")
    return "\n".join(["flowchart TD", *lines, ""])


def describe_edges(diagram: Diagram) -> list[str]:
    def name(node: Item) -> str:
        return diagram.caption(node) or f"({node.label})"

    return [
        f"{name(edge.source)} {'↔' if edge.both_ways else '→' if edge.directed else '—'} {name(edge.target)}"
        + (f"  ({caption})" if (caption := diagram.caption(edge.item)) else "")
        for edge in edges_of(diagram)
    ]


GRAPH_EXPORTS = {".dot": as_dot, ".mmd": as_mermaid}
