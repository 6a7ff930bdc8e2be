"""The classes and relations that a diagram states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from sketchapp.ink.clusters import components, reachable
from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.graph import Edge, edges_of
from sketchapp.packs.mending.writing import list_lines, says_something, share_along
from sketchapp.packs.uml.boxes import UmlDiagram, is_stereotype
from sketchapp.packs.uml.grammar import LOLLIPOP, RELATIONS
from sketchapp.packs.uml.members import Member, looks_like_member, member_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

MULTIPLICITY = r"(\d+\.\.)?(\d+|[*nm])"
INHERITANCE = ("generalization", "realization")
_NEAR_END = 0.33  # of a relation's length: writing further from both ends is its name
_BARE_GAP = 3.0  # in line heights: the most between the lines of a class that has no box


@dataclass(eq=False)
class Class:
    """A box, a lollipop, or a bare name that a relation reaches. `key` is its item's."""

    key: int
    name: str
    stereotype: str
    members: list[Member]
    box: Box
    package: int | None = None
    is_lollipop: bool = False
    parents: list["Class"] = field(default_factory=list)  # without any that would close a cycle

    @property
    def is_interface(self) -> bool:
        return unmarked(self.stereotype).lower() == "interface"

    def lineage(self) -> list["Class"]:
        """Itself and all that it inherits from, nearest first."""
        return reachable(self, lambda member: member.parents)


class End(NamedTuple):
    """One end of a relation, by the key of what is there."""

    key: int
    multiplicity: str
    role: str

    @property
    def text(self) -> str:
        return f"{self.role} {self.multiplicity}".strip()


class Relation(NamedTuple):
    """`kind` is its label."""

    kind: str
    source: End
    target: End  # the end with the head, triangle or diamond
    name: str


class Package(NamedTuple):
    """`parent` is the key of the package that it is in."""

    name: str
    parent: int | None


class Model(NamedTuple):
    """Classes, notes and packages are by their items' keys."""

    classes: dict[int, Class]
    notes: dict[int, str]
    relations: list[Relation]
    cycles: list[Class]  # each class whose inheritance leads back to itself
    packages: dict[int, Package]


def _package_of(diagram: UmlDiagram, item: Item) -> int | None:
    around = diagram.container(item)
    return around.key if around and around.label == "package" else None


def _class(diagram: UmlDiagram, item: Item) -> Class:
    """Its name is what stands above the first rule or the first member; failing that, what is written over the box."""
    parts = diagram.compartments(item)
    title, *rest = (list_lines(diagram, part) for part in parts)
    stereotypes, rows = [row for row in title if is_stereotype(row)], [row for row in title if not is_stereotype(row)]
    count = next((at for at, row in enumerate(rows) if looks_like_member(row)), len(rows))
    if rest and len(rows) == 1 or not rest and (count == len(rows) or count > 2):
        count = 1
    outside = [text for text in diagram.reading.texts_of(item) if not any(text in part for part in parts)]
    over = diagram.rows(text for text in outside if diagram.box(text).top < diagram.box(item).top)
    under = diagram.rows(text for text in outside if diagram.box(text).top >= diagram.box(item).top)
    members = [*rows[count:], *(row for part in rest for row in part), *filter(looks_like_member, under)]
    written = "".join(stereotypes)
    stereotype = unmarked(written).strip("<>«»() ") + (DOUBT_MARK if DOUBT_MARK in written else "")
    name = " ".join(rows[:count] or over[-1:]).rstrip(":")
    return Class(
        item.key, name, stereotype, list(map(member_of, members)), diagram.box(item), _package_of(diagram, item)
    )


def _bare_class(diagram: UmlDiagram, name: Item) -> Class:
    """One with no box: writing that a relation ends at, and the members listed under it."""
    box, members = diagram.box(name), list[Item]()
    for text in sorted((item for item in diagram.reading if item.text), key=lambda text: diagram.box(text).top):
        line, last = diagram.box(text), diagram.box(members[-1] if members else name)
        follows = last.centre.imag < line.top < last.bottom + _BARE_GAP * last.height
        if follows and line.left < box.right and line.right > box.left and not diagram.owner(text):
            if not looks_like_member(diagram.caption(text)):
                break
            members.append(text)
    rows = diagram.rows(members)
    return Class(name.key, diagram.caption(name), "", list(map(member_of, rows)), box, _package_of(diagram, name))


def _edges(diagram: UmlDiagram) -> Iterator[Edge]:
    """Lines that meet under one triangle or diamond are a relation from each class that they come from."""
    lines = diagram.with_role(*CONNECTORS)
    met = {line.key: [end for end in diagram.ends(line) if end in lines] for line in lines}

    def touching(line: Item) -> list[Item]:
        return [*met[line.key], *(other for other in lines if line in met[other.key])]

    plain = {edge.item.key: edge for edge in edges_of(diagram)}
    for tree in components(lines, touching):
        headed = [line for line in tree if diagram.symbol(line).role is Role.ARROW]
        top = diagram.ends(headed[0])[1] if len(headed) == 1 else None
        if len(tree) == 1 or not top or top in tree:
            yield from (plain[line.key] for line in tree if line.key in plain)
            continue
        for line in tree:
            ends = (end for end in diagram.ends(line) if end and end not in tree and end != top)
            yield from (Edge(replace(line, label=headed[0].label), end, top, True) for end in ends)


def _relation(diagram: UmlDiagram, edge: Edge) -> Relation:
    shaft = diagram.traced(diagram.reading.items[edge.item.key]).shaft
    gaps = np.abs(shaft[[0, -1]] - diagram.box(edge.source).centre) - np.abs(
        shaft[[0, -1]] - diagram.box(edge.target).centre
    )
    shaft = shaft[::-1] if edge.source != diagram.ends(edge.item)[0] and gaps[0] > gaps[1] else shaft
    found: dict[tuple[str, bool], list[Item]] = {}
    for text in (text for text in diagram.reading.texts_of(edge.item) if says_something(diagram, text)):
        share = share_along(diagram, shaft, text)
        counts = bool(re.fullmatch(MULTIPLICITY, unmarked(text.text or "").replace(" ", "")))
        place = "middle" if _NEAR_END < share < 1 - _NEAR_END and not counts else "source" if share < 0.5 else "target"
        found.setdefault((place, counts), []).append(text)

    def said(place: str, counts: bool) -> str:
        return " ".join(diagram.rows(found.get((place, counts), [])))

    source, target = (
        End(end.key, said(place, True), said(place, False))
        for end, place in ((edge.source, "source"), (edge.target, "target"))
    )
    return Relation(edge.item.label or "", source, target, said("middle", False))


def model_of(diagram: UmlDiagram) -> Model:
    """Unsure names keep their mark."""
    classes = {item.key: _class(diagram, item) for item in diagram.labelled("class")}
    notes = {item.key: diagram.caption(item) for item in diagram.labelled("note")}
    packages = {
        item.key: Package(diagram.caption(item), _package_of(diagram, item)) for item in diagram.labelled("package")
    }
    relations = []
    for edge in _edges(diagram):
        if edge.source.label == LOLLIPOP:
            edge = edge._replace(source=edge.target, target=edge.source)
        if edge.target.label == LOLLIPOP and edge.source.label == "class" and not diagram.compartments(edge.target)[0]:
            ring = edge.target
            classes[ring.key] = Class(
                ring.key, diagram.caption(ring), "interface", [], diagram.box(ring), _package_of(diagram, ring), True
            )
            if not edge.directed:
                edge = edge._replace(item=replace(edge.item, label="realization"))
        for end in (edge.source, edge.target):
            if end.is_text and edge.directed and end.text and not looks_like_member(diagram.caption(end)):
                classes[end.key] = _bare_class(diagram, end)
        if {edge.source.key, edge.target.key} <= {
            *classes,
            *notes,
            *packages,
        } and edge.item.label in RELATIONS.values():
            relations.append(_relation(diagram, edge))
    cycles = []
    for relation in relations:
        child, parent = classes.get(relation.source.key), classes.get(relation.target.key)
        if relation.kind in INHERITANCE and child and parent and parent not in child.parents:
            (cycles.append(child) if child in parent.lineage() else child.parents.append(parent))
    return Model(classes, notes, relations, cycles, packages)


def references(model: Model, owner: Class) -> Iterator[tuple[End, Class]]:
    """The classes that this one holds or can reach, each with its end of the relation."""
    for relation in model.relations:
        near, far = relation.source, relation.target
        if relation.kind in ("aggregation", "composition"):
            near, far = far, near
        elif relation.kind not in ("association", "directed-association"):
            continue
        ways = {(near, far), (far, near)} if relation.kind == "association" and near.key != far.key else {(near, far)}
        yield from (
            (end, model.classes[end.key])
            for start, end in sorted(ways)
            if start.key == owner.key and end.key in model.classes
        )
