"""A diagram as nodes and edges, in Graphviz's and Mermaid's languages."""

from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.packs.escaping import for_dot, for_mermaid
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

_DOT_SHAPES = {
    "rectangle": "shape=box", "rounded-rectangle": "shape=box, style=rounded", "ellipse": "shape=ellipse",
    "triangle": "shape=triangle", "diamond": "shape=diamond", "parallelogram": "shape=parallelogram",
}  # fmt: skip
_MERMAID_SHAPES = {
    "rounded-rectangle": "({})",
    "ellipse": "([{}])",
    "triangle": "[/{}\\]",
    "diamond": "{{{}}}",
    "parallelogram": "[/{}/]",
}


class Edge(NamedTuple):
    item: Item
    source: Item
    target: Item
    directed: bool


def edges_of(diagram: Diagram) -> list[Edge]:
    ends = ((item, *diagram.ends(item)) for item in diagram.playing(*CONNECTORS))
    return [
        Edge(item, source, target, diagram.symbol(item).role is Role.ARROW)
        for item, source, target in ends
        if source and target
    ]


def nodes_of(diagram: Diagram) -> list[Item]:
    """Every node, and any bare text or drawing that a connector joins."""
    ends = (end for edge in edges_of(diagram) for end in (edge.source, edge.target))
    return diagram.reading.items_of(item.key for item in (*diagram.playing(Role.NODE), *ends))


def _figure(diagram: Diagram, node: Item) -> str:
    return "" if node.is_text else next(iter(diagram.symbol(node).figures), "")


def _is_dashed(diagram: Diagram, edge: Edge) -> bool:
    return diagram.traced(edge.item).dashed


def as_dot(diagram: Diagram) -> str:
    lines = [
        f"  n{node.key} [label={for_dot(diagram.caption(node))}, "
        f"{_DOT_SHAPES.get(_figure(diagram, node), 'shape=plaintext')}];"
        for node in nodes_of(diagram)
    ]
    for edge in edges_of(diagram):
        caption = diagram.caption(edge.item)
        looks = (
            [f"label={for_dot(caption)}"] * bool(caption)
            + ["dir=none"] * (not edge.directed)
            + ["style=dashed"] * _is_dashed(diagram, edge)
        )
        lines.append(f"  n{edge.source.key} -> n{edge.target.key}{' [' + ', '.join(looks) + ']' if looks else ''};")
    return "\n".join(["digraph sketch {", *lines, "}", ""])


def as_mermaid(diagram: Diagram) -> str:
    lines = [
        f"  n{node.key}"
        + _MERMAID_SHAPES.get(_figure(diagram, node), "[{}]").format(f'"{for_mermaid(diagram.caption(node))}"')
        for node in nodes_of(diagram)
    ]
    for edge in edges_of(diagram):
        caption = diagram.caption(edge.item)
        shaft = ("-.->" if edge.directed else "-.-") if _is_dashed(diagram, edge) else "-->" if edge.directed else "---"
        label = f'|"{for_mermaid(caption)}"|' if caption else ""
        lines.append(f"  n{edge.source.key} {shaft}{label} n{edge.target.key}")
    return "\n".join(["flowchart TD", *lines, ""])


def describe_edges(diagram: Diagram) -> list[str]:
    def name(node: Item) -> str:
        return diagram.caption(node) or f"({node.label})"

    return [
        f"{name(edge.source)} {'→' if edge.directed else '—'} {name(edge.target)}"
        + (f"  ({caption})" if (caption := diagram.caption(edge.item)) else "")
        for edge in edges_of(diagram)
    ]


GRAPH_EXPORTS = {".dot": as_dot, ".mmd": as_mermaid}
