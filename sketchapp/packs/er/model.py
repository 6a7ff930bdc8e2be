"""The entities and relationships that a diagram states, in Chen's notation or with crow's feet."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from sketchapp.ink.geometry import Box, distances_to
from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.er.cardinality import UNSTATED, Count, count_in, pair_in
from sketchapp.packs.er.feet import FEET
from sketchapp.packs.er.grammar import MULTIVALUED, SPECIALISATION
from sketchapp.packs.er.looks import ErDiagram
from sketchapp.packs.graph import Edge, edges_of
from sketchapp.packs.mending.outlines import fits_snugly
from sketchapp.packs.mending.walls import has_double_walls, rules_of
from sketchapp.packs.mending.writing import list_rows, row_text, says_something, share_along
from sketchapp.recognition.reading import Item

_KEY_MARK = re.compile(r"[(<\[{ ,]*\b(PK|FK)\b[)>\]} ,]*", re.IGNORECASE)
_OVALS = ("attribute", MULTIVALUED)
_WIDEST = 1.6  # times its box's width: a longer line is no part of an entity
_DOUBLED = 22.0  # pixels between two lines that are one double line
_FROM_ROW = 4.0  # pixels: a line that starts further inside an entity starts at one of its rows


class Attribute(NamedTuple):
    """An oval, or a row of an entity. Only a row has a `box`."""

    name: str
    type: str = ""
    is_key: bool = False
    is_foreign: bool = False
    is_multivalued: bool = False
    is_unsure: bool = False
    box: Box | None = None


@dataclass(eq=False)
class Entity:
    """`key` is its item's. Its attributes are its rows and then its ovals."""

    key: int
    name: str
    box: Box
    attributes: list[Attribute] = field(default_factory=list)
    is_weak: bool = False
    parent: "Entity | None" = None  # that it is a special kind of


class Leg(NamedTuple):
    """`cardinality` is how many of this entity go with one of the others."""

    entity: Entity
    cardinality: Count
    role: str = ""
    column: Attribute | None = None  # the row that the line starts at


@dataclass(eq=False)
class Relationship:
    """A diamond, or a line straight from one entity to another."""

    name: str
    box: Box
    legs: list[Leg]
    attributes: list[Attribute] = field(default_factory=list)
    is_identifying: bool = False
    counted_by: list[Item] = field(default_factory=list)  # the writing that its counts were read from


class Model(NamedTuple):
    """All that a diagram states, before it is mapped to tables."""

    entities: list[Entity]
    relationships: list[Relationship]
    strays: list[Item]  # attributes that are joined to nothing


def attribute_of(text: str, underlined: bool = False, box: Box | None = None) -> Attribute:
    """From `name`, `name: type` or `name[]`, with PK or FK before or after; a leading * or # marks a key too."""
    bare = unmarked(text).strip().lstrip("-–•·+ ")
    marks = {mark.upper() for mark in _KEY_MARK.findall(bare)}
    name, _, kind = _KEY_MARK.sub(" ", bare).strip().partition(":")
    is_key = underlined or "PK" in marks or name[:1] in ("*", "#")
    many = bare.replace(" ", "").endswith("[]")
    name, kind = (re.sub(r"\[ ?\]$", "", part.strip()) for part in (name.lstrip("*# "), kind))
    return Attribute(name, kind, is_key, "FK" in marks, many, DOUBT_MARK in text, box)


def _is_underlined(diagram: ErDiagram, line: Box) -> bool:
    under = Box(line.left, line.centre.imag, line.right, line.bottom + 0.5 * line.height)
    rules = (diagram.box(item) for item in diagram.near(under) if item.label == "underline")
    return any(under.top < rule.centre.imag < under.bottom for rule in rules)


def _entity(diagram: ErDiagram, boxes: list[Item]) -> Entity:
    """`boxes` are its outline, and for a weak entity the one inside that."""
    box = diagram.box(boxes[0])
    rows = list_rows(diagram, (text for item in boxes for text in diagram.reading.texts_of(item)))
    written = [(row_text(row), Box.union(map(diagram.box, row))) for row in rows]
    over = [text for text, line in written if line.centre.imag < box.top]
    # A list may run on past the foot of its box.
    said = [(text, line) for text, line in written if line.centre.imag >= box.top and line.width < _WIDEST * box.width]
    rules = [level for item in boxes for level in rules_of(tuple(diagram.ink(item)))]
    above_rule = sum(line.centre.imag < min(rules, default=box.top) for _, line in said)
    if above_rule or not said:
        count = above_rule
    elif re.search(r"^[-–•]|\w ?: ?\w", said[0][0]):
        count = 0
    else:  # a name may take two lines, but a list of attributes looks like one
        count = 1 if len(said) > 2 or any(_is_listed(diagram, text, line) for text, line in said[1:]) else len(said)
    attributes = [attribute_of(text, _is_underlined(diagram, line), line) for text, line in said[count:]]
    name = " ".join([text for text, _ in said[:count]] or over[-1:]).rstrip(": ")
    is_weak = len(boxes) > 1 or has_double_walls(tuple(diagram.ink(boxes[0])))
    return Entity(boxes[0].key, name, box, [each for each in attributes if each.name], is_weak)


def _is_listed(diagram: ErDiagram, text: str, line: Box) -> bool:
    return bool(re.search(r"^[-–•·*#+]|:", text) or _KEY_MARK.search(text) or _is_underlined(diagram, line))


def _doubled(diagram: ErDiagram, label: str) -> list[list[Item]]:
    """The nodes with this label, each with any second outline inside it."""
    items = sorted(diagram.labelled(label), key=lambda item: -diagram.box(item).diagonal)
    groups: list[list[Item]] = []
    for item in items:
        outer = next((group for group in groups if fits_snugly(diagram.box(group[0]), diagram.box(item))), None)
        outer.append(item) if outer else groups.append([item])
    return sorted(groups, key=lambda group: group[0].key)


class _Reader:
    def __init__(self, diagram: ErDiagram) -> None:
        self.diagram, self.seen = diagram, set[int]()
        self.lines: dict[int, list[tuple[Edge, Item]]] = {}  # by node: each line, and what is at its far end
        for edge in edges_of(diagram):
            source, target = (self._node(end) for end in (edge.source, edge.target))
            self.lines.setdefault(source.key, []).append((edge, target))
            self.lines.setdefault(target.key, []).append((edge, source))
        self.entities: dict[int, Entity] = {}
        for boxes in _doubled(diagram, "entity"):
            self.entities |= dict.fromkeys((item.key for item in boxes), entity := _entity(diagram, boxes))
            entity.attributes += self.ovals_on(boxes)

    def _node(self, end: Item) -> Item:
        """A pointer may start or end at a row."""
        return (self.diagram.owner(end) or end) if end.is_text else end

    def joined(self, nodes: list[Item]) -> list[tuple[Edge, Item]]:
        return [pair for node in nodes for pair in self.lines.get(node.key, ())]

    def ovals_on(self, nodes: list[Item]) -> list[Attribute]:
        """One that has ovals of its own is given as those parts."""
        found: list[Attribute] = []
        for _, oval in self.joined(nodes):
            if oval.label in _OVALS and oval.key not in self.seen:
                self.seen.add(oval.key)
                lines = map(self.diagram.box, self.diagram.reading.texts_of(oval))
                underlined = any(_is_underlined(self.diagram, line) for line in lines)
                own = attribute_of(self.diagram.caption(oval), underlined)
                own = own._replace(is_multivalued=own.is_multivalued or oval.label == MULTIVALUED)
                parts = self.ovals_on([oval])
                found += [part._replace(is_key=part.is_key or own.is_key) for part in parts] or [own]
        return found

    def diamond(self, outlines: list[Item]) -> Relationship:
        diagram = self.diagram
        texts = [text for item in outlines for text in diagram.reading.texts_of(item)]
        ratio = [text for text in texts if pair_in(diagram.caption(text))]
        name = " ".join(diagram.rows(text for text in texts if text not in ratio))
        own = Relationship(name, diagram.box(outlines[0]), [], self.ovals_on(outlines), len(outlines) > 1, ratio[:1])
        ends = [(edge, end) for edge, end in self.joined(outlines) if end.key in self.entities]
        sides: list[list[tuple[Edge, Item]]] = []
        for pair in sorted(ends, key=lambda pair: sum(diagram.box(pair[1])[:2])):
            twin = next((side for side in sides if self._are_one_line(side[0], pair)), None)
            twin.append(pair) if twin else sides.append([pair])
        for side in sides:
            edge, end = side[0]
            count, role = self._said([text for each, _ in side for text in diagram.reading.texts_of(each.item)], own)
            if count is UNSTATED and edge.directed and edge.target.key == end.key:
                count = Count(many=False)
            own.legs.append(Leg(self.entities[end.key], count, role))
        if ratio and len(own.legs) == 2 and all(leg.cardinality is UNSTATED for leg in own.legs):
            counts = pair_in(diagram.caption(ratio[0])) or ()
            own.legs = [leg._replace(cardinality=count) for leg, count in zip(own.legs, counts, strict=True)]
        if len(sides) == 2:  # a double line says that each of its entity has one of the other
            for at, side in enumerate(sides[::-1]):
                leg = own.legs[at]
                if len(side) > 1 and not leg.cardinality.is_participation:
                    own.legs[at] = leg._replace(cardinality=leg.cardinality._replace(optional=False))
        return _looking_across(own)

    def _are_one_line(self, first: tuple[Edge, Item], second: tuple[Edge, Item]) -> bool:
        """Rather than the two sides of a relationship of an entity with itself."""
        one, other = (self.diagram.traced(edge.item).shaft for edge, _ in (first, second))
        is_close = distances_to(one, other).max() < _DOUBLED * self.diagram.pixel(first[0].item)
        are_both_counted = all(self.diagram.reading.texts_of(edge.item) for edge, _ in (first, second))
        return bool(self.entities[first[1].key] is self.entities[second[1].key] and is_close and not are_both_counted)

    def _said(self, texts: list[Item], relationship: Relationship) -> tuple[Count, str]:
        """The count among these texts, and the rest."""
        counted = [(text, count) for text in texts if (count := count_in(self.diagram.caption(text)))][:1]
        relationship.counted_by += [text for text, _ in counted]
        rest = self.diagram.rows(
            text for text in texts if says_something(self.diagram, text) and not (counted and text == counted[0][0])
        )
        return counted[0][1] if counted else UNSTATED, " ".join(rest)

    def direct(self, edge: Edge) -> Relationship | None:
        """A line from entity to entity."""
        diagram, ends = self.diagram, [self._node(end).key for end in (edge.source, edge.target)]
        if not all(end in self.entities for end in ends):
            return None
        first, last = (self.entities[end] for end in ends)
        if first is last and first.box.grown(_DOUBLED * diagram.pixel(edge.item)).encloses(diagram.box(edge.item)):
            return None  # a stray stroke by its wall
        shaft = diagram.traced(edge.item).shaft
        if edge.source != diagram.ends(edge.item)[0]:
            shaft = shaft[::-1]
        halves = (list[Item](), list[Item]())
        for text in diagram.reading.texts_of(edge.item):
            halves[share_along(diagram, shaft, text) > 1 / 2].append(text)
        own = Relationship("", diagram.box(edge.item), [])
        counts, words = zip(*(self._said(half, own) for half in halves), strict=True)
        own.name = " ".join(filter(None, words))
        if edge.item.label in FEET:
            counts = tuple(
                Count(foot.many, foot.optional or (foot.many and not foot.bars)) for foot in diagram.feet(edge.item)
            )
        elif edge.directed and not edge.both_ways and counts == (UNSTATED, UNSTATED):  # a foreign key
            counts = Count(many=True), Count(many=False)
        for end, count, tip in zip(ends, counts, shaft[[0, -1]].tolist(), strict=True):
            entity = self.entities[end]
            is_inside = entity.box.grown(-_FROM_ROW * diagram.pixel(edge.item)).holds(tip)
            rows = (each for each in entity.attributes if each.box and each.box.top <= tip.imag <= each.box.bottom)
            own.legs.append(Leg(entity, count, column=next(rows, None) if is_inside else None))
        return _looking_across(own)

    def specialise(self, triangle: Item) -> None:
        """The entity that is drawn highest is the general one."""
        kinds = [self.entities[end.key] for _, end in self.joined([triangle]) if end.key in self.entities]
        for kind in kinds:
            parent = min(kinds, key=lambda entity: entity.box.centre.imag)
            kind.parent = parent if parent.box.centre.imag < kind.box.centre.imag else kind.parent


def _looking_across(relationship: Relationship) -> Relationship:
    """A (least, most) pair says how often its own entity takes part, which is how many there are of the other."""
    legs = relationship.legs
    if len(legs) == 2 and any(leg.cardinality.is_participation for leg in legs):
        relationship.legs = [
            leg._replace(cardinality=other.cardinality) for leg, other in zip(legs, legs[::-1], strict=True)
        ]
    return relationship


def model_of(diagram: ErDiagram) -> Model:
    """Unsure names keep their mark."""
    reader = _Reader(diagram)
    diamonds = _doubled(diagram, "relationship")
    relationships = list(map(reader.diamond, diamonds))
    by_diamond = dict(zip((outlines[0].key for outlines in diamonds), relationships, strict=True))
    for edge in edges_of(diagram):
        under = next(
            (by_diamond[each.key] for each in diagram.reading.linked(edge.item) if each.key in by_diamond), None
        )
        if (direct := reader.direct(edge)) and under:  # the diamond was drawn on the line
            under.legs, under.counted_by = direct.legs, direct.counted_by
        elif direct:
            relationships.append(direct)
    for triangle in diagram.labelled(SPECIALISATION):
        reader.specialise(triangle)
    strays = [oval for oval in diagram.labelled(*_OVALS) if oval.key not in reader.seen]
    return Model(list(dict.fromkeys(reader.entities.values())), relationships, strays)
