"""A diagram as nodes and edges, in Graphviz's and Mermaid's languages."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.looks import LOOKS, Look
from sketchapp.packs import graph_styles
from sketchapp.packs.escaping import for_dot, for_mermaid
from sketchapp.packs.graph_styles import Appearance
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role


class Edge(NamedTuple):
    """A connector, with the nodes that it joins."""

    item: Item
    source: Item
    target: Item
    directed: bool
    both_ways: bool = False


def edges_of(diagram: Diagram) -> list[Edge]:
    """An arrow points the way that its heads are drawn."""
    edges = []
    for item in diagram.with_role(*CONNECTORS):
        source, target = diagram.ends(item)
        if source and target:
            symbol = diagram.symbol(item)
            heads = diagram.traced(item).heads if item.accepted or not symbol.head else (None, None)
            at_source, at_target = (head not in (None, "dot") for head in heads)
            ends = (target, source) if at_source and not at_target else (source, target)
            edges.append(Edge(item, *ends, symbol.role is Role.ARROW, at_source and at_target))
    return edges


def nodes_of(diagram: Diagram) -> list[Item]:
    """Every node, and any bare text or drawing that a connector joins."""
    ends = (end for edge in edges_of(diagram) for end in (edge.source, edge.target))
    return diagram.reading.items_of(item.key for item in (*diagram.with_role(Role.NODE), *ends))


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


def _heads(diagram: Diagram, edge: Edge) -> tuple[str | None, str | None]:
    """At the edge's source and target, which may be the other way round from its connector's."""
    first, last = diagram.traced(edge.item).heads
    return (first, last) if diagram.ends(edge.item)[0] is edge.source else (last, first)


def _appearances(diagram: Diagram) -> dict[int, Appearance]:
    return graph_styles.appearances(diagram, [*nodes_of(diagram), *(edge.item for edge in edges_of(diagram))])


def _dot_edge(diagram: Diagram, edge: Edge, look: Appearance, label: str) -> str:
    caption, (at_tail, at_head) = diagram.caption(edge.item), _heads(diagram, edge)
    has_tail, has_head = edge.both_ways or at_tail == "dot", edge.directed or at_head == "dot"
    direction = {(True, True): "both", (True, False): "back", (False, False): "none"}.get((has_tail, has_head))
    attributes = [f"{label}={for_dot(caption)}"] if caption else []
    if direction:
        attributes.append(f"dir={direction}")
    attributes += graph_styles.dot_heads(at_tail if has_tail else None, at_head if has_head else None)
    attributes += graph_styles.dot_attributes(look._replace(dashed=_is_dashed(diagram, edge)))
    return f"  n{edge.source.key} -> n{edge.target.key}{' [' + ', '.join(attributes) + ']' if attributes else ''};"


def as_dot(diagram: Diagram) -> str:
    """The diagram for Graphviz."""

    def plain(node: Item) -> str:
        figure = look.dot if (look := _look(diagram, node)) else "shape=plaintext"
        attributes = ", ".join(graph_styles.dot_attributes(looks[node.key], figure))
        return f"n{node.key} [label={for_dot(diagram.caption(node))}, {attributes}];"

    def cluster(node: Item) -> str:
        """Graphviz cannot end an edge on a cluster, so one with edges holds a point for them."""
        point = f" n{node.key} [shape=point];" if node.key in joined else ""
        attributes = "".join(f" {each};" for each in graph_styles.dot_attributes(looks[node.key]))
        return f"subgraph cluster_{node.key} {{ label={for_dot(diagram.caption(node))};{attributes}{point}"

    edges, looks = edges_of(diagram), _appearances(diagram)
    joined = {end.key for edge in edges for end in (edge.source, edge.target)}
    # Graphviz routes all edges in one way, and cannot label square ones but beside them.
    routes = {graph_styles.DOT_SPLINES.get(looks[edge.item.key].route or "") for edge in edges}
    splines = routes.pop() if len(routes) == 1 else None
    lines = [f"  splines={splines};"] if splines else []
    lines += _nested(diagram, plain, cluster, "}")
    label = "xlabel" if splines == "ortho" else "label"
    lines += [_dot_edge(diagram, edge, looks[edge.item.key], label) for edge in edges]
    return "\n".join(["digraph sketch {", *lines, "}", ""])


def _mermaid_link(diagram: Diagram, edge: Edge) -> str:
    """Mermaid has arrowheads and dots, and the two ends of a link must be alike if both have one."""
    at_source, at_target = _heads(diagram, edge)
    last = "o" if at_target == "dot" else ">" if edge.directed else ""
    first = "<" if edge.both_ways else "o" if at_source == at_target == "dot" else ""
    return first + (f"-.-{last}" if _is_dashed(diagram, edge) else f"--{last or '-'}")


def as_mermaid(diagram: Diagram) -> str:
    """The diagram as a Mermaid flowchart."""

    def named(node: Item, brackets: str) -> str:
        return f"n{node.key}" + brackets.format(f'"{for_mermaid(diagram.caption(node))}"')

    def plain(node: Item) -> str:
        return named(node, look.mermaid if (look := _look(diagram, node)) else "[{}]")

    lines = list(_nested(diagram, plain, lambda node: "subgraph " + named(node, "[{}]"), "end"))
    edges, looks = edges_of(diagram), _appearances(diagram)
    for edge in edges:
        caption = diagram.caption(edge.item)
        label = f'|"{for_mermaid(caption)}"|' if caption else ""
        lines.append(f"  n{edge.source.key} {_mermaid_link(diagram, edge)}{label} n{edge.target.key}")
    for node in nodes_of(diagram):
        lines += graph_styles.mermaid_node_style(f"n{node.key}", looks[node.key])
    for number, edge in enumerate(edges):
        lines += graph_styles.mermaid_link_style(number, looks[edge.item.key])
    return "\n".join(["flowchart TD", *lines, ""])


def describe_edges(diagram: Diagram) -> list[str]:
    """A line for each edge, for the panel."""

    def name(node: Item) -> str:
        return diagram.caption(node) or f"({node.label})"

    return [
        f"{name(edge.source)} {'↔' if edge.both_ways else '→' if edge.directed else '—'} {name(edge.target)}"
        + (f"  ({caption})" if (caption := diagram.caption(edge.item)) else "")
        for edge in edges_of(diagram)
    ]


GRAPH_EXPORTS = {".dot": as_dot, ".mmd": as_mermaid}
