"""Elements: items that the user has accepted by touching them. They are stored, and never read again."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.reading import Item
from sketchapp.render.connectors import Connector, connector_marks
from sketchapp.render.forms import Form
from sketchapp.render.scene import Line, Mark, Text

DRAFT = -1  # the id of an element that is not stored: an item as it would be if it were accepted now
UNFITTED = ""  # the figure of a form of which only the box is known; the rest is fitted to the ink
# Where text stands with regard to what it names.
BESIDE, INSIDE, CENTRED = "beside", "inside", "centred"
_OUTLINE_SHARE = 0.6  # of a node's size: a closed curve that is smaller is a detail, and not its outline
_CLEAN_WIDTH = 0.9  # of the pen's

Ports = tuple[complex | None, complex | None]


class Contact(NamedTuple):
    """Where something that is linked to a node meets it."""

    anchor: int  # one of that thing's strokes
    share: complex  # of the box round the node's ink


@dataclass(frozen=True)
class Element:
    """What an item means and how it is shown. Like an item, it names another by any one of that one's strokes.

    Typed text has an element too once it is bound to something, and then its one "stroke" is the text's id.
    Geometry that is left out is worked out from the ink, as for any item.
    """

    item: Item
    pack: str  # that gave the label; in another pack the figure stands for it
    figure: str | None = None
    id: int = DRAFT
    parent: int | None = None  # the node that contains it
    as_ink: bool = False
    # A node's
    form: Form | None = None
    fill: str | None = None  # "#rrggbbaa"
    dashed: bool | None = None
    contacts: tuple[Contact, ...] = ()  # for a pack to which it matters where a node is met
    facing: complex | None = None  # likewise, the way that it points
    # A connector's
    connector: Connector | None = None  # from its source to its target
    ports: Ports = (None, None)  # where each end is fixed, in shares of its node's box; None lets it slide round
    # A text's
    type: tuple[Text, ...] = ()
    stands: str = BESIDE
    size: float | None = None  # chosen by the user, in place of the handwriting's
    bold: bool = False

    @property
    def key(self) -> int:
        return self.item.key

    @property
    def strokes(self) -> tuple[int, ...]:
        return self.item.strokes

    @property
    def has_geometry(self) -> bool:
        return bool(self.form or self.connector or self.type)

    @cached_property
    def box(self) -> Box | None:
        """Round its clean geometry. None if it is shown by its content."""
        if self.form:
            return self.form.box if self.form.turn == 1 else self.form.bounds
        if self.type:
            return Box.union(piece.box for piece in self.type)
        return Box.around(self.connector.course.points) if self.connector and not self.as_ink else None

    def with_item(self, **changes: object) -> "Element":
        return replace(self, item=replace(self.item, **changes))  # type: ignore[arg-type]

    def moved(self, by: Placement) -> "Element":
        """With its clean geometry moved. Its ink is moved apart."""
        return replace(
            self,
            form=self.form and replace(self.form, box=self.form.box.moved(by.shift, by.scale)),
            connector=self.connector and self.connector.along(self.connector.course.points * by.scale + by.shift),
            type=tuple(piece.moved(by) for piece in self.type),
            size=self.size and self.size * by.scale,
        )


def pen_of(stroke: Stroke, curve: Points) -> Line:
    """A clean line in the pen that this stroke was drawn with."""
    return Line(curve, _CLEAN_WIDTH * stroke.width, stroke.style.colour)


def marks_of(element: Element, first: Stroke) -> tuple[Mark, ...]:
    """As far as they are known without the pack, in the pen of its first stroke. Empty if it has no geometry."""
    if element.as_ink:
        return ()
    if element.connector:
        pen = pen_of(first, first.points)
        return connector_marks(element.connector, pen.width, pen.colour, first.pixel)
    if element.form:
        return styled(tuple(pen_of(first, curve) for curve in element.form.curves), element, element.form)
    return element.type


def styled(marks: tuple[Mark, ...], element: Element, form: Form | None) -> tuple[Mark, ...]:
    """A node's marks with its element's dashes and fill."""
    if element.dashed is not None:
        marks = tuple(
            mark._replace(dashed=element.dashed) if isinstance(mark, Line) and not mark.fill else mark for mark in marks
        )
    if not element.fill or not form or not form.encloses:
        return marks
    closed = [
        at for at, mark in enumerate(marks) if isinstance(mark, Line) and np.isclose(mark.curve[0], mark.curve[-1])
    ]
    at = max(closed, key=lambda at: marks[at].box.diagonal, default=None)
    outline = None if at is None else marks[at]
    if isinstance(outline, Line) and outline.box.diagonal > _OUTLINE_SHARE * form.bounds.diagonal:
        if outline.fill:  # that is part of what it means
            return marks
        return (outline._replace(fill=element.fill), *(mark for mark in marks if mark is not outline))
    return (Line(form.curve, 0, fill=element.fill), *marks) if form.drawing else marks
