"""A class model as Python and Java that compile, whatever was written in it."""

import builtins
import keyword
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from sketchapp.packs.doubts import DOUBT_MARK, unmarked
from sketchapp.packs.escaping import as_comments, identifier
from sketchapp.packs.uml.boxes import UmlDiagram
from sketchapp.packs.uml.members import Member
from sketchapp.packs.uml.model import INHERITANCE, Class, model_of, references

_JAVA_WORDS = """
    abstract assert boolean break byte case catch char class const continue default do double else enum extends
    false final finally float for goto if implements import instanceof int interface long native new null package
    permits private protected public record return sealed short static strictfp super switch synchronized this throw
    throws transient true try var void volatile while yield Object String List Integer Long Float Double Boolean
    Character UnsupportedOperationException java clone equals finalize getClass hashCode notify notifyAll toString wait
""".split()  # noqa: SIM905
_PYTHON_WORDS = [
    *keyword.kwlist,
    *(name for name in dir(builtins) if name[0].isupper()),
    "self",
    "annotations",
    "list",
    "mro",
]
_TYPES = {
    "int": ("int", "int"), "integer": ("int", "int"), "long": ("int", "long"), "float": ("float", "float"),
    "double": ("float", "double"), "str": ("str", "String"), "string": ("str", "String"),
    "char": ("str", "char"), "bool": ("bool", "boolean"), "boolean": ("bool", "boolean"),
}  # fmt: skip
_BOXED = {
    "int": "Integer",
    "long": "Long",
    "float": "Float",
    "double": "Double",
    "boolean": "Boolean",
    "char": "Character",
}
_LIST = re.compile(r"(?:(?:array)?list|set|vector) ?[<\[(](?P<within>.+)[>\])]|(?P<before>.+?) ?\[[\d.*]*\]")


class _Typed(NamedTuple):
    name: str
    type: str
    visibility: str = ""


class _Method(NamedTuple):
    name: str
    parameters: list[_Typed]
    returns: str | None
    visibility: str


class _Stubs:
    """Legal names and known types for one language: 0 is Python, 1 is Java."""

    def __init__(self, diagram: UmlDiagram, language: int, reserved: Collection[str]) -> None:
        self.model, self.language, self.reserved = model_of(diagram), language, reserved
        self._unknown = ("object", "Object")[language]
        taken: set[str] = set()
        self.names = {
            own: identifier(unmarked(own.name), taken, reserved, "Unnamed") for own in self.model.classes.values()
        }
        self.types: Mapping[str, str] = {
            unmarked(own.name).lower(): name for own, name in self.names.items() if own.name
        } | {word: names[language] for word, names in _TYPES.items()}
        self.in_order = sorted(self.names, key=lambda own: len(own.lineage()))

    def _type(self, written: str) -> str | None:
        """None if it is not known."""
        if listed := _LIST.fullmatch(written.lower()):
            return self._list_of(self._type(listed["within"] or listed["before"]) or self._unknown)
        return self.types.get(written.lower())

    def _list_of(self, kind: str) -> str:
        return f"java.util.List<{_BOXED.get(kind, kind)}>" if self.language else f"list[{kind}]"

    def _typed(self, members: list[Member], taken: set[str]) -> list[_Typed]:
        return [
            _Typed(
                identifier(each.name, taken, self.reserved, "value"),
                self._type(each.type) or self._unknown,
                each.visibility,
            )
            for each in members
        ]

    def remarks(self, own: Class, suffix: str, inherited: Collection[Class]) -> str:
        """Comments to go above a class: its unsure names, and the parents that the language cannot give it."""
        ends = [end.text for end, _ in references(self.model, own)]
        texts = [own.stereotype, own.name, *(member.text for member in own.members), *ends]
        unsure = as_comments(suffix, [f"Unsure reading: {unmarked(text)}" for text in texts if DOUBT_MARK in text])
        drawn = [
            self.model.classes.get(relation.target.key)
            for relation in self.model.relations
            if relation.kind in INHERITANCE and relation.source.key == own.key
        ]
        left_out = [self.names[parent] for parent in drawn if parent and parent not in inherited]
        lost = as_comments(
            suffix, [f"Also drawn as inheriting from {name}, which cannot be said here" for name in left_out]
        )
        return unsure.replace("\n", f"{DOUBT_MARK}\n") + lost

    def members(self, own: Class) -> tuple[list[_Typed], list[_Method]]:
        taken: set[str] = set()
        methods = [
            _Method(
                identifier(member.name, taken, self.reserved, "method"),
                self._typed(member.parameters, set()),
                self._type(member.type),
                member.visibility,
            )
            for member in own.members
            if member.parameters is not None
        ]
        fields = self._typed([member for member in own.members if member.parameters is None], taken)
        for end, other in references(self.model, own):
            many = unmarked(end.multiplicity).split(".")[-1] not in ("", "0", "1")
            name = unmarked(end.role) or self.names[other][0].lower() + self.names[other][1:] + ("s" if many else "")
            kind = self._list_of(self.names[other]) if many else self.names[other]
            fields.append(_Typed(identifier(name, taken, self.reserved, "value"), kind))
        return fields, methods


def as_python(diagram: UmlDiagram) -> str:
    """Parents come before their children, and every method raises."""
    stubs, blocks = _Stubs(diagram, 0, _PYTHON_WORDS), ["from __future__ import annotations"]
    built: dict[Class, type] = {}
    for own in stubs.in_order:
        bases: list[Class] = []
        built[own] = type("Stub", (), {})
        for parent in sorted(own.parents, key=stubs.in_order.index, reverse=True):
            try:  # Python refuses bases that it cannot put in one order
                built[own] = type("Stub", tuple(built[base] for base in (*bases, parent)), {})
                bases.append(parent)
            except TypeError:
                continue
        fields, methods = stubs.members(own)
        parts = ["\n".join(f"    {name}: {kind}" for name, kind, _ in fields)] if fields else []
        for method in methods:
            parameters = "".join(f", {name}: {kind}" for name, kind, _ in method.parameters)
            parts.append(
                f"    def {method.name}(self{parameters}) -> {method.returns}:\n        raise NotImplementedError"
            )
        inherits = f"({', '.join(stubs.names[base] for base in bases)})" if bases else ""
        blocks.append(
            stubs.remarks(own, ".py", bases)
            + f"class {stubs.names[own]}{inherits}:\n"
            + "\n\n".join(parts or ["    pass"])
        )
    return "\n\n\n".join(blocks) + "\n"


def _modifier(visibility: str) -> str:
    return "" if visibility in ("", "package") else f"{visibility} "


def as_java(diagram: UmlDiagram) -> str:
    """One file of classes that are not public, in which every method throws."""
    stubs, blocks = _Stubs(diagram, 1, _JAVA_WORDS), []
    returns: dict[tuple[str, ...], str] = {}  # an override must agree with what it overrides, so the first said stands
    takes: dict[tuple[str, ...], list[str]] = {}
    related = [own for own in stubs.in_order if own.parents or any(own in other.parents for other in stubs.in_order)]
    for own in stubs.in_order:
        fields, methods = stubs.members(own)
        counts = Counter(
            each.name for other in (related if own in related else [own]) for each in stubs.members(other)[1]
        )
        interfaces = [parent for parent in own.parents if parent.is_interface]
        declared = list(methods)
        if not own.is_interface:
            methods += [
                method
                for parent in interfaces
                for above in parent.lineage()
                if above.is_interface
                for method in stubs.members(above)[1]
            ]
        lines = [] if own.is_interface else [f"    {_modifier(seen)}{kind} {name};" for name, kind, seen in fields]
        for signature, method in {
            (method.name, *(each.type.partition("<")[0] for each in method.parameters)): method for method in methods
        }.items():
            kinds = takes.setdefault(signature, [each.type for each in method.parameters])
            head = (
                f"{returns.setdefault(signature, method.returns or 'void')} {method.name}"
                f"({', '.join(f'{kind} {each.name}' for kind, each in zip(kinds, method.parameters, strict=True))})"
            )
            # An override may not be less visible than what it overrides.
            modifier = _modifier(
                method.visibility if method.visibility and counts[method.name] == 1 and method in declared else "public"
            )
            lines.append(
                f"    {head};"
                if own.is_interface
                else f"\n    {modifier}{head} {{\n        throw new UnsupportedOperationException();\n    }}"
            )
        extended = interfaces if own.is_interface else [parent for parent in own.parents if not parent.is_interface][:1]
        clauses = (("extends", extended), ("implements", [] if own.is_interface else interfaces))
        inherits = "".join(
            f" {word} {', '.join(stubs.names[parent] for parent in parents)}" for word, parents in clauses if parents
        )
        blocks.append(
            stubs.remarks(own, ".java", [*extended, *interfaces])
            + "\n".join(
                [f"{'interface' if own.is_interface else 'class'} {stubs.names[own]}{inherits} {{", *lines, "}"]
            ).replace("{\n\n", "{\n")
        )
    return "\n\n".join(blocks) + "\n"
