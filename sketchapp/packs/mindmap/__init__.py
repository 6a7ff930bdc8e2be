"""Mind-maps."""

import cmath
import math
from collections import Counter

from sketchapp.arranging.trees import spanning_tree
from sketchapp.beautify.diagram import Diagram
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.escaping import for_markdown, for_mermaid
from sketchapp.packs.graph import edges_of, nodes_of
from sketchapp.packs.pack import Insight, Pack
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary

SYMBOLS = {
    "topic": Symbol(Role.NODE, ("ellipse", "rounded-rectangle", "rectangle"), how="words, ringed or bare"),
    "branch": Symbol(Role.LINE, ("line", "arrow"), how="a line from topic to topic"),
    OTHER: Symbol(Role.DRAWING),
}


def outline(diagram: Diagram) -> list[tuple[int, str]]:
    """Every topic with its depth.

    A map's centre is ringed if any topic is, then has most branches; they go clockwise.
    """
    edges = [(edge.source.key, edge.target.key) for edge in edges_of(diagram)]
    branches = Counter(end for edge in edges for end in edge)
    topics = {
        item.key: item
        for item in (*nodes_of(diagram), *(text for text in diagram.reading if text.is_text and text.of is None))
    }
    lines = []
    for root in sorted(
        topics, key=lambda key: (-branches[key] - 1.5 * (not topics[key].is_text and branches[key] > 0), key)
    ):
        if root not in topics:
            continue
        children = spanning_tree(root, edges) if branches[root] else {root: []}
        stack = [(0, root)]
        while stack:
            depth, key = stack.pop()
            centre = diagram.box(topics[key]).centre
            lines.append((depth, diagram.caption(topics.pop(key))))
            clockwise = sorted(
                children[key],
                key=lambda child: cmath.phase(1j * (diagram.box(topics[child]).centre - centre)) % math.tau,
            )
            stack += [(depth + 1, child) for child in reversed(clockwise)]
    return lines


def as_markdown(diagram: Diagram) -> str:
    """The map as a nested list."""
    return "".join(f"{'  ' * depth}- {for_markdown(text)}\n" for depth, text in outline(diagram))


def as_mermaid(diagram: Diagram) -> str:
    """A Mermaid mind-map, with an empty root added if there is not just one."""
    lines = outline(diagram)
    if sum(depth == 0 for depth, _ in lines) != 1:  # Mermaid takes just one root
        lines = [(0, ""), *((depth + 1, text) for depth, text in lines)]
    return "mindmap\n" + "".join(
        f'{"  " * (depth + 1)}n{at}("{for_mermaid(text)}")\n' for at, (depth, text) in enumerate(lines)
    )


def demo(pen: DemoPen) -> None:
    pen.write("holiday", 540 + 340j, 30)
    pen.oval(540 + 340j, 230, 110)
    pen.lines(622 + 296j, 760 + 200j)
    pen.write("travel", 820 + 172j)
    pen.lines(868 + 146j, 930 + 96j)
    pen.write("train", 980 + 70j)
    pen.lines(880 + 196j, 940 + 246j)
    pen.write("ferry", 990 + 274j)
    pen.lines(616 + 386j, 730 + 480j)
    pen.write("budget", 800 + 520j)
    pen.oval(800 + 520j, 190, 84)
    pen.lines(460 + 384j, 330 + 490j)
    pen.write("packing", 270 + 524j)
    pen.lines(452 + 300j, 320 + 206j)
    pen.write("places", 260 + 174j)


PACK = Pack(
    "mindmap",
    5,
    "Mind-map",
    "Topics and branches, as an outline.",
    Vocabulary("mindmap", with_general(SYMBOLS, ("ellipse", "rounded-rectangle", "rectangle", "line"))),
    demo,
    explain=lambda diagram, _: Insight([f"{'    ' * depth}• {text}" for depth, text in outline(diagram)]),
    exports={".md": as_markdown, ".mmd": as_mermaid},
)
