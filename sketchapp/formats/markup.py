"""XML, read within limits and written so that text stays text."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax import saxutils

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.files import text_of
from sketchapp.ink.geometry import Floats

MAX_DEPTH, MAX_ELEMENTS = 200, 3_000_000
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
_ILLEGAL = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_PIECE = 1 << 20  # characters fed to the parser at once


class _Builder:
    """Builds a tree whose tags and attributes have lost their namespaces, since prefixes vary."""

    def __init__(self) -> None:
        self._tree, self._depth, self._count = ElementTree.TreeBuilder(), 0, 0
        self.data, self.close = self._tree.data, self._tree.close

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        self._count += 1
        if self._depth > MAX_DEPTH or self._count > MAX_ELEMENTS:
            raise SketchError(f"its XML is past the limit of {MAX_DEPTH} levels or {MAX_ELEMENTS:,} elements")
        # A plain attribute and a namespaced one may share a name; the namespaced one is the one that is wanted.
        self._tree.start(
            tag.rpartition("}")[2], {name.rpartition("}")[2]: value for name, value in sorted(attributes.items())}
        )

    def end(self, tag: str) -> None:
        self._depth -= 1
        self._tree.end(tag.rpartition("}")[2])


def parse_xml(data: bytes) -> Element:
    """The root, without namespaces. Raises SketchError if it is malformed or past the limits."""
    parser, text = ElementTree.XMLParser(target=_Builder()), text_of(data).lstrip()
    if "<!ENTITY" in text or "<!ATTLIST" in text:
        raise SketchError("its DOCTYPE has declarations, which ink files never need and which can expand without limit")
    try:
        for start in range(0, len(text), _PIECE):  # in pieces, since the parser finishes each before it raises
            parser.feed(text[start : start + _PIECE])
        root: Element = parser.close()
    except ElementTree.ParseError as error:
        raise SketchError(f"it is not well-formed XML: {error}") from None
    return root


def number(element: Element, name: str, default: float | None = None) -> float:
    """An attribute, with a decimal point or a decimal comma."""
    text = element.get(name)
    if text is None and default is not None:
        return default
    try:
        return float((text or "").replace(",", "."))
    except ValueError:
        raise SketchError(f'<{element.tag}> needs a number for "{name}"') from None


def numbers(text: str | None) -> Floats:
    """Those in an attribute, parted by spaces. A comma is a decimal point."""
    return np.array((text or "").replace(",", ".").split(), dtype=float)


def escaped(text: str) -> str:
    """Safe between XML tags. Characters that XML forbids are dropped."""
    return saxutils.escape(_ILLEGAL.sub("", text))


def quoted(text: str) -> str:
    """Safe as an XML attribute, with its quotes. Characters that XML forbids are dropped."""
    return saxutils.quoteattr(_ILLEGAL.sub("", text))


def short(value: float, places: int = 2) -> str:
    """Rounded, and without trailing zeros. `places` must be 1 or more."""
    return f"{value:.{places}f}".rstrip("0").rstrip(".")
