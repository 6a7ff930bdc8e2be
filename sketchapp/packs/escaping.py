"""Users' text, made harmless in each language that packs export."""

import re
import unicodedata
from collections.abc import Collection, Iterable

_COMMENTS = {
    **dict.fromkeys((".dot", ".java", ".v"), "// {}"),
    **dict.fromkeys((".md", ".html", ".jff", ".circ"), "<!-- {} -->"),
    ".mmd": "%% {}",
    ".puml": "' {}",
    ".py": "# {}",
    ".sql": "-- {}",
    ".tex": "% {}",
}


def as_comments(suffix: str, lines: Iterable[str]) -> str:
    """For the end of a file. Signs that could end a comment, or mean something in one, are left out."""
    form = _COMMENTS.get(suffix, "")
    return "".join(form.format(re.sub(r"[^\w :,.-]|-(?=-)", "", line)) + "\n" for line in lines if form)


def for_dot(text: str) -> str:
    """A Graphviz string, with its quotes."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;").replace("\n", "\\n") + '"'


def for_mermaid(text: str, keep: str = "") -> str:
    """Its lexers would also take "direction LR", anywhere on a line, for a statement."""
    return re.sub(rf"(?i)(?<=direction) |[^\w ?{re.escape(keep)}]", lambda sign: f"#{ord(sign[0])};", text) or " "


def for_plantuml(text: str, keep: str = "") -> str:
    """With every sign but those in `keep` as its code point."""
    return (
        re.sub(
            rf"__|[^\w ?{re.escape(keep)}]", lambda signs: "".join(f"<U+{ord(sign):04X}>" for sign in signs[0]), text
        )
        or " "
    )


def for_markdown(text: str) -> str:
    """One line that Markdown shows as it is."""
    escaped = re.sub(r"[\\`*_\[\]<>#|~&!]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d+)([.)])", r"\1\\\2", re.sub(r"^[-+=]", r"\\\g<0>", escaped))


def for_spreadsheet(text: str) -> str:
    """A cell that a spreadsheet will not run as a formula."""
    return "'" + text if text.lstrip()[:1] in ("=", "+", "-", "@") else text


def _in_ascii(character: str) -> str:
    """Ö as O, ß as ss, α as alpha, and anything else by its number."""
    plain = "".join(part for part in unicodedata.normalize("NFKD", character) if not unicodedata.combining(part))
    name = unicodedata.name(plain[0], "") if plain else ""
    if plain.isascii():
        return plain
    if plain.casefold().isascii():
        return plain.casefold()
    if name.startswith("GREEK"):
        return name.split()[-1].capitalize() if plain.isupper() else name.split()[-1].lower()
    return f"u{ord(character):04X}"


def identifier(text: str, taken: set[str], reserved: Collection[str], fallback: str, ascii_only: bool = False) -> str:
    """A name that is then taken. Letters of any script are kept, or with `ascii_only` spelt out."""
    normal = unicodedata.normalize("NFKC", text)  # as Python compares names
    letters = "".join(character if f"a{character}".isidentifier() and character != "·" else "_" for character in normal)
    name = re.sub("_+", "_", "".join(map(_in_ascii, letters)) if ascii_only else letters).strip("_") or fallback
    name = name if name[0].isalpha() else f"{fallback}_{name}"
    stem, count = f"{name}_" if name in reserved else name, 1
    name = stem
    while name in taken:
        count += 1
        name = f"{stem}{count}"
    taken.add(name)
    return name
