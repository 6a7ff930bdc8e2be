"""Flowcharts."""

from collections import Counter

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.graph import GRAPH_EXPORTS, describe_edges, edges_of
from sketchapp.packs.pack import Inputs, Insight, Pack, Problem
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary

SYMBOLS = {
    "process": Symbol(Role.NODE, ("rectangle",), how="a rectangle"),
    "decision": Symbol(Role.NODE, ("diamond",), how="a diamond"),
    "data": Symbol(Role.NODE, ("parallelogram",), how="a parallelogram, for input or output"),
    "terminator": Symbol(Role.NODE, ("rounded-rectangle", "ellipse"), how="an oval, to start or stop"),
    "connection": Symbol(Role.NODE, ("ellipse",), how="a small circle"),
    "arrow": Symbol(Role.ARROW, ("arrow",), head="open", how="write its label beside it"),
    OTHER: Symbol(Role.DRAWING),
}


def explain(diagram: Diagram, inputs: Inputs) -> Insight:
    """The chart's steps, and what is wrong with it."""
    problems = [
        Problem("Loose arrow", diagram.box(arrow))
        for arrow in diagram.labelled("arrow")
        if not all(diagram.ends(arrow))
    ]
    ways_out = Counter(edge.source.key for edge in edges_of(diagram))
    for node in diagram.labelled("process", "decision", "data"):
        name = diagram.caption(node) or node.label
        if not ways_out[node.key]:
            problems.append(Problem(f"Dead end at {name}", diagram.box(node)))
        elif node.label == "decision" and ways_out[node.key] == 1:
            problems.append(Problem(f"Only one way out of {name}", diagram.box(node)))
    return Insight(describe_edges(diagram), problems)


def demo(pen: DemoPen) -> None:
    pen.oval(380 + 70j, 190, 74)
    pen.write("Start", 380 + 70j)
    pen.outline(Box.at(382 + 215j, 270, 76), (0.13, 1j, 0.87 + 1j, 1))
    pen.write("get mail", 382 + 215j)
    pen.arrow(380 + 112j, 382 + 172j)
    pen.diamond(384 + 400j, 260, 150)
    pen.write("urgent?", 384 + 400j)
    pen.arrow(382 + 258j, 384 + 320j)
    pen.box(790 + 402j, 210, 80)
    pen.write("reply", 790 + 402j)
    pen.arrow(520 + 400j, 680 + 403j)
    pen.write("yes", 590 + 368j, 24)
    pen.oval(386 + 610j, 180, 74)
    pen.write("Stop", 386 + 610j)
    pen.arrow(384 + 480j, 386 + 568j)
    pen.write("no", 424 + 518j, 24)
    pen.arrow(790 + 447j, 793 + 608j, 482 + 611j)


PACK = Pack(
    "flowchart",
    1,
    "Flowchart",
    "Steps and decisions joined by arrows. Flags dead ends and loose arrows.",
    Vocabulary(
        "flowchart", with_general(SYMBOLS, ("rectangle", "rounded-rectangle", "ellipse", "diamond", "parallelogram"))
    ),
    demo,
    explain,
    GRAPH_EXPORTS,
)
