"""A class model in PlantUML and Mermaid."""

from collections.abc import Callable

from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.escaping import for_mermaid, for_plantuml
from sketchapp.packs.uml.boxes import UmlDiagram
from sketchapp.packs.uml.model import Member, Relation, model_of

_ARROWS = {
    "association": "--", "directed-association": "-->", "generalization": "--|>", "realization": "..|>",
    "aggregation": "--o", "composition": "--*", "dependency": "..>",
}  # fmt: skip


def _relation(relation: Relation, escape: Callable[[str], str], arrow: str) -> str:
    source, target = (f' "{escape(end.text)}"' if end.text else "" for end in (relation.source, relation.target))
    return f"c{relation.source.key}{source} {arrow}{target} c{relation.target.key}" + (
        f" : {escape(relation.name)}" if relation.name else ""
    )


def _member(member: Member, escape: Callable[[str, str], str], keep: str) -> str:
    visibility = member.text[0] if member.text[0] in "+-#~" else ""
    doubt = " ?" if DOUBT_MARK in member.text else ""  # with brackets, it would be taken for a method
    return visibility + escape(unmarked(member.text)[len(visibility) :], keep) + doubt


def as_plantuml(diagram: UmlDiagram) -> str:
    model, lines = model_of(diagram), ["@startuml", "hide empty members"]
    for own in model.classes.values():
        name = for_plantuml(own.name)
        name += " " if name.endswith(">") else ""  # or its last escape would be taken for a type parameter
        stereotype = f" <<{for_plantuml(own.stereotype)}>>" if own.stereotype.lower() not in ("", "interface") else ""
        lines.append(f'{"interface" if own.is_interface else "class"} "{name}" as c{own.key}{stereotype} {{')
        lines += [
            f"  {{{'field' if member.parameters is None else 'method'}}} {_member(member, for_plantuml, '():,')}"
            for member in own.members
        ]
        lines.append("}")
    lines += [f'note "{for_plantuml(text)}" as c{key}' for key, text in model.notes.items()]
    for relation in model.relations:
        noted = relation.source.key in model.notes or relation.target.key in model.notes
        lines.append(
            _relation(
                relation,
                lambda text: for_plantuml(text, ".*" if text.count("*") < 2 else "."),
                ".." if noted else _ARROWS[relation.kind],
            )
        )
    return "\n".join([*lines, "@enduml", ""])


def as_mermaid(diagram: UmlDiagram) -> str:
    model, lines = model_of(diagram), []
    for own in model.classes.values():
        body = [f"<<{for_mermaid(own.stereotype)}>>"] * bool(own.stereotype) + [
            _member(member, for_mermaid, "():,") for member in own.members
        ]
        lines.append(f'class c{own.key}["{for_mermaid(own.name)}"]' + " {" * bool(body))
        lines += [f"  {line}" for line in body] + ["}"] * bool(body)
    about: dict[int, str] = {}
    for relation in model.relations:
        ends = (relation.source.key, relation.target.key)
        if all(end in model.classes for end in ends):
            lines.append(_relation(relation, lambda text: for_mermaid(text, ".*"), _ARROWS[relation.kind]))
        about |= {note: f"for c{other} " for note, other in (ends, ends[::-1]) if other in model.classes}
    lines += [f'note {about.get(key, "")}"{for_mermaid(text)}"' for key, text in model.notes.items()]
    return "classDiagram\n" + "".join(f"  {line}\n" for line in lines or ["direction TB"])
