"""Users' text, made harmless in each language that packs export."""

import re
from collections.abc import Collection


def for_dot(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n") + '"'


def for_mermaid(text: str, keep: str = "") -> str:
    return re.sub(rf"[^\w {re.escape(keep)}]", lambda sign: f"#{ord(sign[0])};", text) or " "


def for_plantuml(text: str, keep: str = "") -> str:
    return (
        re.sub(rf"__|[^\w {re.escape(keep)}]", lambda signs: "".join(f"<U+{ord(sign):04X}>" for sign in signs[0]), text)
        or " "
    )


def for_markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>#|~&!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", re.sub(r"^[-+=]", r"\\\g<0>", escaped))


def for_spreadsheet(text: str) -> str:
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def identifier(text: str, taken: set[str], reserved: Collection[str], fallback: str) -> str:
    """A name that any language accepts, and that is then taken."""
    name = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_") or fallback
    name = f"{fallback}_{name}" if name[0].isdigit() else name
    stem, count = name + "_" * (name in reserved), 1
    name = stem
    while name in taken:
        count += 1
        name = f"{stem}{count}"
    taken.add(name)
    return name
