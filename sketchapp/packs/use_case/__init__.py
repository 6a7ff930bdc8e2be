"""UML use-case diagrams."""

from sketchapp.beautify.diagram import Diagram
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.graph import as_mermaid, edges_of
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.pack import SOFTWARE, Pack
from sketchapp.packs.use_case.grammar import NODES, mend
from sketchapp.packs.use_case.model import as_plantuml, explain
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

_NAME = r"[A-Z].*"
_STEREOTYPE = r"(<<|«)?(include|extend)s?(>>|»)?"
SYMBOLS = {
    "actor": Symbol(Role.NODE, ("actor",), expects=_NAME, how="a stick figure, with its name underneath"),
    "use-case": Symbol(Role.NODE, ("ellipse", "rounded-rectangle"), how="an oval"),
    "boundary": Symbol(Role.NODE, ("rectangle", "rounded-rectangle"), expects=_NAME, how="a box round the cases"),
    "association": Symbol(Role.LINE, ("line",), how="a line from an actor to a case"),
    "directed-association": Symbol(Role.ARROW, ("arrow",), "open", False, _STEREOTYPE, how="the same, with a head"),
    "dependency": Symbol(Role.ARROW, ("arrow",), "open", True, _STEREOTYPE, how="dashes, with include or extend"),
    "generalization": Symbol(Role.ARROW, ("arrow",), "triangle", False, points_up=True, how="a triangle at the parent"),
}


def fit(diagram: Diagram) -> float:
    """It takes stick figures that are joined to ovals."""
    pairs = [{edge.source.label, edge.target.label} for edge in edges_of(diagram)]
    uses = pairs.count({"actor", "use-case"})
    signs = (
        (2.5 * min(uses, 3), True),
        (2.0, bool(uses and diagram.labelled("boundary"))),
        (-3.0, len(diagram.labelled("use-case")) < len(diagram.labelled("rectangle", "table", "cylinder"))),
    )
    return chance_from(diagram, -3.0, signs, (*SYMBOLS, *NODES))


def demo(pen: DemoPen) -> None:
    """An actor, a boundary, three cases and an include."""
    pen.oval(120 + 270j, 40, 42)
    pen.lines(120 + 292j, 121 + 352j)
    pen.lines(86 + 314j, 154 + 315j)
    pen.lines(121 + 352j, 94 + 400j)
    pen.lines(121 + 352j, 148 + 400j)
    pen.write("Rider", 120 + 432j)
    pen.box(680 + 340j, 760, 520)
    pen.write("Bike hire", 400 + 116j)
    for name, centre in (("hire a bike", 470 + 240j), ("pay", 920 + 240j), ("report fault", 480 + 470j)):
        pen.oval(centre, 60 + 18 * len(name), 100)
        pen.write(name, centre, 24)
    pen.lines(168 + 312j, 340 + 256j)
    pen.lines(168 + 340j, 346 + 450j)
    pen.dashed_arrow(606 + 240j, 856 + 242j)
    pen.write("<<include>>", 725 + 212j, 19)


PACK = Pack(
    "use-case",
    8,
    "UML use cases",
    "Actors, their cases and the system's boundary, as PlantUML.",
    Vocabulary("general", with_general(SYMBOLS), grammar=Grammar(mend, reach=60)),
    demo,
    explain,
    {".puml": as_plantuml, ".mmd": as_mermaid},
    group=SOFTWARE,
    fit=fit,
)
