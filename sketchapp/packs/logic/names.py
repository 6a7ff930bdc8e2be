"""The names of signals and pins."""

import re
import unicodedata
from typing import NamedTuple

from sketchapp import notation
from sketchapp.beautify.graph import Graph
from sketchapp.packs.logic.symbols import BOX
from sketchapp.recognition.reading import Item

CONSTANTS = ("0", "1")
AS_BITS = str.maketrans("OoØlI|/", "0001111")  # what a lone 0 or 1 may be read as
_SAME_SIGNS = str.maketrans({"’": "'", "′": "'", "\u0304": notation.BAR, notation.SAME_BAR: notation.BAR})
_OPERATORS = set("+·•*∧∨⊕()")


class Name(NamedTuple):
    """A signal's name, without the bar or prime that inverts it."""

    text: str
    inverted: bool = False

    @property
    def written(self) -> str:
        """With a bar over each letter, if it is inverted."""
        return "".join(letter + notation.BAR for letter in self.text) if self.inverted else self.text


def name_in(text: str) -> Name:
    """A bar over a name or a prime after it inverts it, and an index may be written below the line.

    In "Y = A + B" the name is Y.
    """
    written = notation.flattened(text)
    written = written.partition("=")[0].strip() or written
    written = unicodedata.normalize("NFKD", re.sub(r"\s", "", written)).translate(_SAME_SIGNS)
    plain = unicodedata.normalize("NFC", written.replace(notation.BAR, "")).rstrip("'").lstrip("¬")
    inversions = (notation.BAR in written) + len(written) - len(written.rstrip("'").lstrip("¬"))
    return Name(plain, inversions % 2 == 1) if plain else Name(written)


def is_expression(text: str) -> bool:
    """Whether it says what a wire carries, rather than naming it."""
    return "=" not in text and len(text) > 2 and not _OPERATORS.isdisjoint(notation.flattened(text))


def is_tag(graph: Graph, box: Item) -> bool:
    """A box that one wire ends at holds a name, and is no block."""
    return box.label == BOX and sum(not other.is_text for other in graph.reading.linked(box)) == 1


def names_at(graph: Graph, net: Item) -> list[Item]:
    """The texts at a wire's ends or in tags there, the surest first. A name at a gate's nose is its own wire."""
    if net.is_text:
        return [net] if net.text else []
    met = graph.reading.linked(net)
    tagged = [
        text for tag in met if is_tag(graph, tag) for text in graph.reading.linked(tag) + graph.reading.texts_of(tag)
    ]
    return sorted({item for item in (*met, *tagged) if item.text}, key=lambda item: (-item.confidence, item.key))
