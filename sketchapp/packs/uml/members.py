"""A line in a class: its visibility, name, parameters and type."""

import re
from typing import NamedTuple

from sketchapp.packs.doubts import unmarked

_VISIBILITIES = {
    "+": "public", "-": "private", "–": "private", "−": "private", "#": "protected", "~": "package",
}  # fmt: skip
_MODIFIERS = re.compile(r"(?:(?:public|private|protected|static|final|abstract|const)\s+)*")
_MEMBER = re.compile(r"(?P<name>[^(:=]*)(?P<call>\((?P<parameters>[^)]*)\)?)?[^:]*:?(?P<type>[^=]*).*", re.DOTALL)
# As Java and C have it, with the type first. Two plain words are rather a name with a space in it.
_TYPE = r"(?:void|int|long|float|double|char|bool|boolean|[Ss]tring|\w+<[^>]*>)(?:\[\])?|\w+\[\]|[A-Z]\w+(?= +[a-z])"
_TYPE_FIRST = re.compile(rf"({_TYPE}) +(\w+)")


class Member(NamedTuple):
    """An attribute, a method or a parameter. `text` is as it was written."""

    text: str
    name: str
    type: str
    parameters: list["Member"] | None  # None for an attribute
    visibility: str = ""  # one of the values of _VISIBILITIES, if it is given

    @property
    def sign(self) -> str:
        """Its visibility, if that was written as a sign."""
        return re.sub("[–−]", "-", self.text[:1]) if self.text[:1] in _VISIBILITIES else ""


def looks_like_member(row: str) -> bool:
    """Rather than like the name of a class."""
    bare = unmarked(row).strip()
    return bare[:1] in _VISIBILITIES or bool(re.search(r"\(|[^:]:\s*[^:\s]", bare))


def member_of(text: str) -> Member:
    """Any text gives one; what cannot be made out is left empty."""
    bare = unmarked(text).strip()
    visibility = _VISIBILITIES.get(bare[:1], "")
    bare = bare.lstrip("".join(_VISIBILITIES) + "•· ")
    modifiers = _MODIFIERS.match(bare)
    assert modifiers
    parts = _MEMBER.fullmatch(bare[modifiers.end() :])
    assert parts
    visibility = visibility or next((word for word in _VISIBILITIES.values() if word in modifiers[0]), "")
    name, kind = parts["name"].strip(), parts["type"].strip().rstrip(";")
    if not kind and (typed := _TYPE_FIRST.fullmatch(name.rstrip(";"))):
        kind, name = typed.groups()
    listed = re.split(r",(?![^<]*>)", parts["parameters"] or "")
    parameters = [member_of(part) for part in listed if part.strip()] if parts["call"] else None
    return Member(text, name, kind, parameters, visibility)
