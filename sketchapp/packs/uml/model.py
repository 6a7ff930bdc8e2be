"""The classes and relations that a diagram states."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box, distances_along
from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.graph import Edge, edges_of
from sketchapp.packs.uml.boxes import UmlDiagram, is_stereotype
from sketchapp.recognition.reading import Item

MULTIPLICITY = r"(\d+\.\.)?(\d+|[*nm])"
INHERITANCE = ("generalization", "realization")
_MEMBER = re.compile(r"[-+#~ ]*(?P<name>[^(:]*)(?P<call>\((?P<parameters>[^)]*)\)?)?[^:]*:?(?P<type>.*)", re.DOTALL)


class Member(NamedTuple):
    text: str
    name: str
    type: str
    parameters: list["Member"] | None  # None for an attribute


@dataclass(eq=False)
class Class:
    key: int
    name: str
    stereotype: str
    members: list[Member]
    box: Box
    parents: list["Class"] = field(default_factory=list)  # without any that would close a cycle

    @property
    def is_interface(self) -> bool:
        return unmarked(self.stereotype).lower() == "interface"

    def lineage(self) -> list["Class"]:
        return reachable(self, lambda member: member.parents)


class End(NamedTuple):
    key: int
    multiplicity: str
    role: str

    @property
    def text(self) -> str:
        return f"{self.role} {self.multiplicity}".strip()


class Relation(NamedTuple):
    kind: str
    source: End
    target: End  # the end with the head, triangle or diamond
    name: str


class Model(NamedTuple):
    classes: dict[int, Class]
    notes: dict[int, str]
    relations: list[Relation]
    cycles: list[Class]  # each class whose inheritance leads back to itself


def member_of(text: str) -> Member:
    parts = _MEMBER.fullmatch(unmarked(text))
    assert parts
    parameters = [member_of(part) for part in parts["parameters"].split(",") if part.strip()] if parts["call"] else None
    return Member(text, parts["name"].strip(), parts["type"].strip(), parameters)


def _class(diagram: UmlDiagram, item: Item) -> Class:
    title, *rest = map(diagram.rows, diagram.compartments(item))
    stereotypes, names = [row for row in title if is_stereotype(row)], [row for row in title if not is_stereotype(row)]
    members = [row for part in rest for row in part] if rest else names[1:]
    name = " ".join(names if rest else names[:1])
    written = "".join(stereotypes)
    stereotype = unmarked(written).strip("<>«»() ") + (DOUBT_MARK if DOUBT_MARK in written else "")
    return Class(item.key, name, stereotype, list(map(member_of, members)), diagram.box(item))


def _relation(diagram: UmlDiagram, edge: Edge) -> Relation:
    shaft = diagram.traced(edge.item).shaft
    along = distances_along(shaft)
    found: dict[tuple[str, bool], list[Item]] = {}
    for text in diagram.reading.texts_of(edge.item):
        share = along[np.abs(shaft - diagram.box(text).centre).argmin()] / (along[-1] + 1e-9)
        counts = bool(re.fullmatch(MULTIPLICITY, unmarked(text.text or "").replace(" ", "")))
        place = "middle" if 0.33 < share < 0.67 and not counts else "source" if share < 0.5 else "target"
        found.setdefault((place, counts), []).append(text)

    def said(place: str, counts: bool) -> str:
        return " ".join(diagram.rows(found.get((place, counts), [])))

    source, target = (
        End(end.key, said(place, True), said(place, False))
        for end, place in ((edge.source, "source"), (edge.target, "target"))
    )
    return Relation(edge.item.label or "", source, target, said("middle", False))


def model_of(diagram: UmlDiagram) -> Model:
    classes = {item.key: _class(diagram, item) for item in diagram.labelled("class")}
    notes = {item.key: diagram.caption(item) for item in diagram.labelled("note")}
    relations = [
        _relation(diagram, edge)
        for edge in edges_of(diagram)
        if {edge.source.key, edge.target.key} <= classes.keys() | notes.keys()
    ]
    cycles = []
    for relation in relations:
        child, parent = classes.get(relation.source.key), classes.get(relation.target.key)
        if relation.kind in INHERITANCE and child and parent and parent not in child.parents:
            (cycles.append(child) if child in parent.lineage() else child.parents.append(parent))
    return Model(classes, notes, relations, cycles)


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
