"""Handwriting whose place follows from type that the user has placed."""

from typing import TYPE_CHECKING

from sketchapp.beautify import clearance, typesetting
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box
from sketchapp.recognition.reading import Item
from sketchapp.render.fonts import text_width
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_FURTHEST_CARRYING_ON = 2.5  # type sizes from the end of a typed line to writing that goes on from it
_OVERLAP = 0.4  # type sizes by which such writing may begin before that end


def carried_on(diagram: "Diagram", item: Item) -> tuple[Text, ...]:
    """Writing that goes on from the end of an element's type is set after it, as part of the same line."""
    if not diagram.sketch.elements or not (line := diagram.writing(item)) or line.turn != 1:
        return ()
    ink = diagram.box(item)
    for other in diagram.near(ink._replace(left=ink.left - 2 * _FURTHEST_CARRYING_ON * ink.height, right=ink.left)):
        element = diagram.element(other) if other.is_text and other.key != item.key else None
        if not element or not element.type or (last := element.type[-1]).turn != 1:
            continue
        gap = (ink.left - last.box.right) / last.size
        if -_OVERLAP < gap < _FURTHEST_CARRYING_ON and last.box.top < line.centre.imag < last.box.bottom:
            after = last.origin + text_width(last.text + " ", last.size, last.bold)
            typed = last._replace(text=line.text, origin=after, colour=line.colour)
            if other.of == item.of or diagram.reading.item_of(other.of) is diagram.reading.item_of(item.of):
                return (typed,) if clearance.has_room(diagram, item, line, typed, diagram.paths(item)) else ()
    return ()


def writing_as_set(diagram: "Diagram", item: Item, pieces: tuple[Text, ...]) -> Writing:
    """The line's measures, taken from type that has its place already."""
    first, box = pieces[0], Box.union(piece.box for piece in pieces)
    as_written = typesetting.writing_of(item.text or "", diagram.ink(item))
    return as_written._replace(
        box=box, centre=box.centre, length=max(box.width, first.length), turn=first.turn, size=first.size
    )
