"""What a sketch holds besides ink and elements: typed text, pictures and pages."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, Self

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import MAX_COORDINATE, Placement
from sketchapp.render.scene import Mark, Photo, Text
from sketchapp.render.wrapping import BASELINE, block_marks

LEFT, CENTRE, RIGHT = "left", "centre", "right"


class Content(Protocol):
    """Whatever lies on the canvas: a stroke, typed text or a picture. All share one series of ids and one index."""

    @property
    def box(self) -> Box: ...

    @property
    def marks(self) -> tuple[Mark, ...]:
        """What is painted for it, and what the pen can hit."""

    def moved(self, by: Placement) -> Self: ...


def checked_box(box: Box, name: str) -> Box:
    """Raises SketchError if it is inside out or too far away."""
    is_in_order = box.left <= box.right and box.top <= box.bottom
    if not (is_in_order and all(abs(side) <= 2 * MAX_COORDINATE for side in box)):
        raise SketchError(f"{name} has an impossible place or size")
    return box


@dataclass(frozen=True)
class Note:
    """Typed text, perhaps of several lines."""

    text: str
    corner: complex  # top left
    size: float = 20.0
    colour: str | None = None
    bold: bool = False
    width: float | None = None  # at which its lines wrap
    align: str = LEFT

    def __post_init__(self) -> None:
        has_width = self.width is None or 0 < self.width <= 2 * MAX_COORDINATE
        if not (abs(self.corner) <= 2 * MAX_COORDINATE and 0 < self.size <= MAX_COORDINATE and has_width):
            raise SketchError("typed text has an impossible place or size")
        if self.align not in (LEFT, CENTRE, RIGHT):
            raise SketchError("typed text is aligned neither left, centre nor right")

    @cached_property
    def marks(self) -> tuple[Text, ...]:
        return block_marks(self)

    @cached_property
    def box(self) -> Box:
        return Box.union(line.box for line in self.marks)

    def moved(self, by: Placement) -> "Note":
        corner, width = self.corner * by.scale + by.shift, self.width and self.width * by.scale
        return replace(self, corner=corner, size=self.size * by.scale, width=width)

    @classmethod
    def at_baseline(cls, text: str, line: Text) -> "Note":
        """Typed text whose first line begins where this one does."""
        return cls(text, line.origin - 1j * BASELINE * line.size, line.size, line.colour, line.bold)


@dataclass(frozen=True)
class Image:
    """A picture, whose file is among the sketch's blobs."""

    blob: str
    box: Box

    def __post_init__(self) -> None:
        checked_box(self.box, "a picture")

    @property
    def marks(self) -> tuple[Photo]:
        return (Photo(self.blob, self.box),)

    def moved(self, by: Placement) -> "Image":
        return replace(self, box=self.box.moved(by.shift, by.scale))


@dataclass(frozen=True)
class Sheet:
    """A page: a part of the canvas, with its ruling or the page of a PDF on it."""

    box: Box
    ruling: str = "plain"
    blob: str | None = None  # a PDF
    number: int = 0  # of the page in that, from 0

    def __post_init__(self) -> None:
        checked_box(self.box, "a page")
