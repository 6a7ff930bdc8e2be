"""Entity-relationship diagrams."""

from collections.abc import Iterator

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.er import cardinality
from sketchapp.packs.er.exports import as_mermaid, as_sql
from sketchapp.packs.er.feet import FEET
from sketchapp.packs.er.grammar import NODES, mend
from sketchapp.packs.er.looks import ErDiagram
from sketchapp.packs.er.model import Model, model_of
from sketchapp.packs.er.schema import Schema, sides_of
from sketchapp.packs.graph import edges_of
from sketchapp.packs.mending.fit import chance_from
from sketchapp.packs.pack import SOFTWARE, Inputs, Insight, Pack, Problem
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.grammar import Grammar
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

_BESIDE = rf"{cardinality.PATTERN}|[A-Za-z]{{3,}}.*"
_HOW = ("a bar at each end; a ring says optional", "a bar, and three toes at the many", "toes at both ends")
SYMBOLS = {
    "entity": Symbol(
        Role.NODE,
        ("rectangle", "rounded-rectangle", "table"),
        how="a box, doubled if weak; list attributes under a rule",
    ),
    "attribute": Symbol(Role.NODE, ("ellipse",), how="an oval; underline a key; double it for many values"),
    "relationship": Symbol(Role.NODE, ("diamond",), how="a diamond, with 1, N or (0,n) by its lines"),
    "line": Symbol(Role.LINE, ("line",), expects=_BESIDE, how="joins any two of them"),
    **{label: Symbol(Role.LINE, ("line",), expects=_BESIDE, how=how) for label, how in zip(FEET, _HOW, strict=True)},
}


def _problems(diagram: ErDiagram, model: Model) -> Iterator[Problem]:
    for entity in model.entities:
        if not entity.name:
            yield Problem("An entity has no name", entity.box)
        elif not entity.parent and not any(each.is_key or each.name.lower() == "id" for each in entity.attributes):
            yield Problem(f"No key is marked for {entity.name}", entity.box)
    for each in model.relationships:
        name = each.name or "A relationship"
        if len(each.legs) < 2:
            yield Problem(f"{name} joins fewer than two entities", each.box)
        elif not all(leg.cardinality.is_stated for leg in each.legs):
            taken = "one to many" if sides_of(each) else "many to many"
            yield Problem(f"{name} lacks a cardinality, and is taken as {taken}", each.box)
    for oval in model.strays:
        yield Problem(f"{diagram.caption(oval) or 'An attribute'} belongs to nothing", diagram.box(oval))


def explain(diagram: ErDiagram, inputs: Inputs) -> Insight:
    """The tables that the model comes to, and what it leaves unsaid."""
    model, lines = model_of(diagram), []
    for table in Schema(model).tables:
        targets = {column: each.table.name for each in table.references for column in each.columns}
        columns = (
            column.name + (" (key)" if column.is_key else "") + (f" → {targets[column]}" if column in targets else "")
            for column in table.columns
        )
        lines.append(f"{table.name}: {', '.join(columns)}")
    return Insight(lines, list(_problems(diagram, model)))


def fit(diagram: ErDiagram) -> float:
    """Flowcharts have diamonds too, but their connectors have heads."""
    lines = [edge for edge in edges_of(diagram) if not edge.directed]
    pairs = [{edge.source.label, edge.target.label} for edge in lines]
    legs, ovals = pairs.count({"entity", "relationship"}), pairs.count({"entity", "attribute"})
    toed = len(diagram.labelled(*FEET[1:]))
    signs = (
        (1.2 * min(legs, 5), legs > 1),
        (0.6 * min(ovals, 4), legs > 1),
        (3.0 * min(toed, 2), True),
        (-4.0, len(diagram.labelled("arrow")) > len(lines)),
    )
    return chance_from(diagram, -2.2, signs, (*SYMBOLS, *NODES))


def demo(pen: DemoPen) -> None:
    """Chen's notation, and one line with a crow's foot."""
    for name, x in (("Author", 200), ("Book", 840)):
        pen.box(complex(x, 270), 190, 80)
        pen.write(name, complex(x, 270))
    pen.diamond(520 + 270j, 220, 120)
    pen.write("writes", 520 + 270j, 24)
    pen.lines(298 + 270j, 408 + 270j)
    pen.write("N", 330 + 246j, 22)
    pen.lines(632 + 270j, 742 + 271j)
    pen.write("M", 710 + 246j, 22)
    for name, centre, below in (("name", 200 + 90j, 200), ("isbn", 740 + 90j, 810), ("title", 950 + 90j, 875)):
        pen.oval(centre, 150, 76)
        pen.write(name, centre - 3j, 24)
        pen.lines(centre + 40j, complex(below, 228))
        if name != "title":
            pen.lines(centre - 36 + 16j, centre + 36 + 16j)
    pen.box(840 + 560j, 220, 160)
    pen.lines(731 + 530j, 949 + 530j)
    pen.write("Loan", 840 + 505j, 24)
    pen.write("id: int", 750 + 560j, 22, centred=False)
    pen.write("due: date", 750 + 606j, 22, centred=False)
    pen.lines(840 + 313j, 840 + 478j)
    pen.lines(826 + 332j, 854 + 332j)
    pen.lines(822 + 478j, 840 + 452j, 858 + 478j)


PACK = Pack(
    "er",
    9,
    "Data model",
    "Entities and relationships, by Chen or with crow's feet, as SQL or Mermaid.",
    Vocabulary("general", with_general(SYMBOLS), words=frozenset({"pk", "fk", "varchar"}), grammar=Grammar(mend, 60)),
    demo,
    explain,
    {".sql": as_sql, ".mmd": as_mermaid},
    ErDiagram,
    group=SOFTWARE,
    fit=fit,
)
