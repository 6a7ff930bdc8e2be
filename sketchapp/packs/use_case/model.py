"""The actors, cases and relations that a use-case diagram states, in words and in PlantUML."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.clusters import reachable
from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.escaping import for_plantuml
from sketchapp.packs.graph import edges_of
from sketchapp.packs.pack import Inputs, Insight, Problem
from sketchapp.packs.use_case.grammar import SYSTEM
from sketchapp.recognition.reading import Item

_STEREOTYPES = {"include": "include", "includes": "include", "uses": "include", "extend": "extend", "extends": "extend"}
_ALIKE = 0.8  # how nearly a word must be spelt like a stereotype
_ARROWS = {"association": "--", "directed-association": "-->", "generalization": "--|>", "dependency": "..>"}
_VERBS = {"include": "includes", "extend": "extends", "generalization": "is a kind of", "dependency": "depends on"}


class Relation(NamedTuple):
    """A connector between two of the diagram's members."""

    item: Item
    kind: str  # a connector's label, or include or extend
    source: Item
    target: Item
    text: str


def members_of(diagram: Diagram) -> list[Item]:
    """A plain box counts, as an actor that is a system, only if something is joined to it."""
    joined = {end.key for edge in edges_of(diagram) for end in (edge.source, edge.target)}
    systems = [item for item in diagram.labelled(SYSTEM) if item.key in joined]
    return [*diagram.labelled("actor"), *systems, *diagram.labelled("boundary", "use-case")]


def relations_of(diagram: Diagram) -> list[Relation]:
    """A stereotype that is misspelt by a letter or so still counts."""
    members, found = members_of(diagram), []
    for edge in edges_of(diagram):
        if edge.source in members and edge.target in members:
            text = diagram.caption(edge.item)
            word = re.sub(r"\W", "", unmarked(text).lower())
            stereotype = get_close_matches(word, _STEREOTYPES, 1, _ALIKE)
            plain = edge.item.label if edge.item.label in _ARROWS else "association"
            kind = _STEREOTYPES[stereotype[0]] if stereotype and edge.directed else plain
            found.append(Relation(edge.item, kind or "", edge.source, edge.target, text))
    return found


def explain(diagram: Diagram, inputs: Inputs) -> Insight:
    """Each relation in words, and whatever is left out of them."""
    relations, lines, problems = relations_of(diagram), [], []

    def name(item: Item) -> str:
        return diagram.caption(item) or f"(unnamed {item.label})"

    for relation in relations:
        source, target = relation.source, relation.target
        cases = [end.label for end in (source, target)].count("use-case")
        if relation.kind not in _VERBS and source.label == "use-case":
            source, target = target, source
        lines.append(f"{name(source)} {_VERBS.get(relation.kind, 'takes part in')} {name(target)}")
        if relation.kind in ("include", "extend") and cases < 2:
            problems.append(Problem(f"Only a case can {relation.kind} a case", diagram.box(relation.item)))
        elif relation.kind == "dependency" and cases == 2:
            problems.append(Problem("Write include or extend by this arrow", diagram.box(relation.item)))

    def joined_to(item: Item) -> list[Item]:
        return [end for each in relations if item in (each.source, each.target) for end in (each.source, each.target)]

    for member in (member for member in members_of(diagram) if member.label != "boundary"):
        is_case = member.label == "use-case"
        if all((other.label == "use-case") == is_case for other in reachable(member, joined_to)):
            message = f"No actor reaches {name(member)}" if is_case else f"{name(member)} takes part in no case"
            problems.append(Problem(message, diagram.box(member)))
    return Insight(lines, problems)


def as_plantuml(diagram: Diagram) -> str:
    """Everything is called by its key, so that its name may be any text."""
    members = members_of(diagram)

    def boundary_of(item: Item) -> Item | None:
        around = diagram.container(item)
        return around if around and around.label == "boundary" else None

    def block(within: Item | None, indent: str) -> Iterator[str]:
        for member in (member for member in members if boundary_of(member) == within):
            word = {"actor": "actor", "use-case": "usecase"}.get(member.label or "", "rectangle")
            line = f'{indent}{word} "{for_plantuml(diagram.caption(member))}" as n{member.key}'
            inner = list(block(member, indent + "  ")) if member.label == "boundary" else []
            yield from (line + " {", *inner, indent + "}") if inner else (line,)

    lines = ["@startuml", "left to right direction", *block(None, "")]
    for relation in relations_of(diagram):
        if relation.kind in _ARROWS:
            arrow, text = _ARROWS[relation.kind], for_plantuml(relation.text).strip()
        else:
            arrow, text = "..>", f"<<{relation.kind}>>" + (DOUBT_MARK if DOUBT_MARK in relation.text else "")
        lines.append(f"n{relation.source.key} {arrow} n{relation.target.key}" + (f" : {text}" if text else ""))
    return "\n".join([*lines, "@enduml", ""])
