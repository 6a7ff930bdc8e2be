"""A class model in PlantUML and Mermaid."""

from collections.abc import Callable

from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.escaping import for_mermaid, for_plantuml, identifier
from sketchapp.packs.uml.boxes import UmlDiagram
from sketchapp.packs.uml.members import Member
from sketchapp.packs.uml.model import Class, Model, Relation, model_of

_ARROWS = {
    "association": "--", "directed-association": "-->", "generalization": "--|>", "realization": "..|>",
    "aggregation": "--o", "composition": "--*", "dependency": "..>",
}  # fmt: skip
_MERMAID_WORDS = (
    "class", "namespace", "note", "style", "classDef", "cssClass", "click", "link", "callback", "call", "href", "o",
    "classDiagram", "accTitle", "accDescr",
)  # fmt: skip


def _relation(relation: Relation, escape: Callable[[str], str], arrow: str) -> str:
    source, target = (f' "{escape(end.text)}"' if end.text else "" for end in (relation.source, relation.target))
    return f"c{relation.source.key}{source} {arrow}{target} c{relation.target.key}" + (
        f" : {escape(relation.name)}" if relation.name else ""
    )


def _member(member: Member, escape: Callable[[str, str], str], keep: str) -> str:
    visibility = member.sign
    doubt = " ?" if DOUBT_MARK in member.text else ""  # with brackets, it would be taken for a method
    return visibility + escape(unmarked(member.text)[len(visibility) :], keep) + doubt


def _plantuml_class(own: Class) -> list[str]:
    name = for_plantuml(own.name)
    name += " " if name.endswith(">") else ""  # or its last escape would be taken for a type parameter
    if own.is_lollipop:
        return [f'circle "{name}" as c{own.key}']
    stereotype = f" <<{for_plantuml(own.stereotype)}>>" if own.stereotype.lower() not in ("", "interface") else ""
    members = [
        f"  {{{'field' if member.parameters is None else 'method'}}} {_member(member, for_plantuml, '():,')}"
        for member in own.members
    ]
    return [f'{"interface" if own.is_interface else "class"} "{name}" as c{own.key}{stereotype} {{', *members, "}"]


def _plantuml_package(model: Model, within: int | None) -> list[str]:
    lines = [line for own in model.classes.values() if own.package == within for line in _plantuml_class(own)]
    for key, package in model.packages.items():
        if package.parent == within:
            inner = (f"  {line}" for line in _plantuml_package(model, key))
            lines += [f'package "{for_plantuml(package.name)}" as c{key} {{', *inner, "}"]
    return lines


def as_plantuml(diagram: UmlDiagram) -> str:
    """Everything is called by its key, so that its name may be any text."""
    model = model_of(diagram)
    lines = ["@startuml", "hide empty members", *_plantuml_package(model, None)]
    lines += [f'note "{for_plantuml(text)}" as c{key}' for key, text in model.notes.items()]
    for relation in model.relations:
        noted = relation.source.key in model.notes or relation.target.key in model.notes
        target = model.classes.get(relation.target.key)
        kind = "association" if target and target.is_lollipop and relation.kind == "realization" else relation.kind
        lines.append(
            _relation(
                relation,
                lambda text: for_plantuml(text, ".*" if text.count("*") < 2 else "."),
                ".." if noted else _ARROWS[kind],
            )
        )
    return "\n".join([*lines, "@enduml", ""])


def _mermaid_class(own: Class) -> list[str]:
    body = [f"<<{for_mermaid(own.stereotype)}>>"] if own.stereotype else []
    body += [_member(member, for_mermaid, "():,") for member in own.members]
    head = f'class c{own.key}["{for_mermaid(own.name)}"]'
    return [head + " {", *(f"  {line}" for line in body), "}"] if body else [head]


def as_mermaid(diagram: UmlDiagram) -> str:
    """Mermaid's namespaces have plain words for names, cannot be empty, and have no relations."""
    model, taken = model_of(diagram), set[str]()
    lines = [line for own in model.classes.values() if own.package is None for line in _mermaid_class(own)]
    for key, package in model.packages.items():
        if inner := [
            f"  {line}" for own in model.classes.values() if own.package == key for line in _mermaid_class(own)
        ]:
            name = identifier(unmarked(package.name), taken, _MERMAID_WORDS, "package", ascii_only=True)
            lines += [f"%% Unsure reading: {name}{DOUBT_MARK}"] if DOUBT_MARK in package.name else []
            lines += [f"namespace {name} {{", *inner, "}"]
    about: dict[int, str] = {}
    for relation in model.relations:
        ends = (relation.source.key, relation.target.key)
        if all(end in model.classes for end in ends):
            lines.append(_relation(relation, lambda text: for_mermaid(text, ".*"), _ARROWS[relation.kind]))
        about |= {note: f"for c{other} " for note, other in (ends, ends[::-1]) if other in model.classes}
    lines += [f'note {about.get(key, "")}"{for_mermaid(text)}"' for key, text in model.notes.items()]
    return "classDiagram\n" + "".join(f"  {line}\n" for line in lines or ["direction TB"])
