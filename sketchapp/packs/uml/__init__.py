"""UML class diagrams."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.pack import SOFTWARE, Inputs, Insight, Pack, Problem
from sketchapp.packs.uml.boxes import UmlDiagram
from sketchapp.packs.uml.grammar import mend
from sketchapp.packs.uml.model import MULTIPLICITY, model_of
from sketchapp.packs.uml.notations import as_mermaid, as_plantuml
from sketchapp.packs.uml.stubs import as_java, as_python
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary

_BESIDE = rf"{MULTIPLICITY}|[A-Za-z]{{3,}}.*"


def _relation(head: str, how: str, dashed: bool = False, points_up: bool = True) -> Symbol:
    return Symbol(Role.ARROW, ("arrow",), head, dashed, _BESIDE, points_up, how=how)


SYMBOLS = {
    "class": Symbol(Role.NODE, ("rectangle", "table"), how="a box; rule off name, attributes and methods"),
    "note": Symbol(Role.NODE, ("rectangle",), how="a box with a folded corner"),
    "package": Symbol(Role.NODE, ("rectangle",), how="a box round classes, with a tab on its lid"),
    "association": Symbol(Role.LINE, ("line",), expects=_BESIDE, how="a line; write multiplicities at its ends"),
    "directed-association": _relation("open", "an open arrow", points_up=False),
    "generalization": _relation("triangle", "a triangle at the parent"),
    "realization": _relation("triangle", "dashes, with a triangle at the interface", dashed=True),
    "aggregation": _relation("diamond", "a diamond at the whole"),
    "composition": _relation("filled diamond", "a scribbled-in diamond at the whole"),
    "dependency": _relation("open", "dashes, with an open head", dashed=True, points_up=False),
    OTHER: Symbol(Role.DRAWING),
}
_VERBS = {
    "association": "is associated with", "directed-association": "refers to", "generalization": "is a kind of",
    "realization": "implements", "aggregation": "belongs to", "composition": "is part of", "dependency": "depends on",
}  # fmt: skip


def explain(diagram: UmlDiagram, inputs: Inputs) -> Insight:
    """Each relation in words, and any cycle of inheritance."""
    model = model_of(diagram)
    names = {key: own.name or "(unnamed)" for key, own in model.classes.items()}
    names |= {key: package.name or "(unnamed)" for key, package in model.packages.items()}
    lines = [
        f"{names[each.source.key]} {_VERBS[each.kind]} {names[each.target.key]}"
        for each in model.relations
        if {each.source.key, each.target.key} <= names.keys()
    ]
    return Insight(lines, [Problem(f"Inheritance cycle through {names[own.key]}", own.box) for own in model.cycles])


def fit(diagram: UmlDiagram) -> float:
    """Data models have ruled boxes too, but no triangles or diamonds on the ends of their lines."""
    ruled = [own for own in diagram.labelled("class") if diagram.rules(own) and len(diagram.reading.texts_of(own)) > 1]
    headed = diagram.labelled("generalization", "realization", "aggregation", "composition")
    between = sum(all(end in ruled for end in diagram.ends(relation)) for relation in headed)
    signs = ((3.0 * min(between, 4), True), (-6.0, len(diagram.labelled("diamond")) > between))
    return chance_from(diagram, -2.0, signs, SYMBOLS)


def demo(pen: DemoPen) -> None:
    """Three classes, with a generalization and an aggregation."""

    def draw_class(top: complex, name: str, *members: str) -> None:
        pen.box(top + 28j * (1 + len(members)), 230, 56 * (1 + len(members)))
        pen.write(name, top + 28j, 24)
        for row, member in enumerate(members, 1):
            pen.lines(top - 114 + 56j * row, top + 114 + 56j * row)
            pen.write(member, top - 98 + 56j * row + 28j, 22, centred=False)

    draw_class(330 + 70j, "Animal", "age: int", "feed()")
    draw_class(334 + 430j, "Parrot", "speak()")
    draw_class(830 + 96j, "Shelter", "name")
    pen.lines(333 + 426j, 331 + 268j)
    pen.lines(331 + 243j, 317 + 268j, 346 + 268j, 331 + 243j)
    pen.lines(449 + 152j, 672 + 154j)
    pen.lines(711 + 154j, 691 + 142j, 672 + 154j, 691 + 166j, 711 + 154j)
    pen.write("0..*", 492 + 128j, 20)


PACK = Pack(
    "uml",
    2,
    "UML classes",
    "Classes and their relations, as PlantUML, Mermaid, Python or Java.",
    Vocabulary("uml", with_general(SYMBOLS, ("rectangle", "line", "arrow")), grammar=Grammar(mend, 60)),
    demo,
    explain,
    {".puml": as_plantuml, ".mmd": as_mermaid, ".py": as_python, ".java": as_java},
    UmlDiagram,
    group=SOFTWARE,
    fit=fit,
)
