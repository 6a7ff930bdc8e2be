"""What there is to see. One scene feeds the screen and every picture export."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.render.fonts import CAP_HEIGHT, text_width

DASHES = (3.0, 3.5)  # in line widths
SOLID = "solid"  # a fill in the line's own colour


class Line(NamedTuple):
    curve: Points
    width: float = 2.0
    colour: str | None = None  # None is the theme's ink
    dashed: bool = False
    fill: str | None = None  # SOLID, or "#rrggbbaa"

    @property
    def box(self) -> Box:
        return Box.around(self.curve)


class Text(NamedTuple):
    text: str  # one line
    origin: complex  # the left end of the baseline
    size: float
    colour: str | None = None
    turn: complex = 1 + 0j
    bold: bool = False
    hidden_width: float | None = None  # set for text that is only there to be searched, stretched over its ink

    @classmethod
    def centred(
        cls,
        text: str,
        centre: complex,
        size: float,
        colour: str | None = None,
        turn: complex = 1 + 0j,
        bold: bool = False,
    ) -> "Text":
        return cls(
            text,
            centre + complex(-text_width(text, size, bold), CAP_HEIGHT * size) / 2 * turn,
            size,
            colour,
            turn,
            bold,
        )

    @property
    def length(self) -> float:
        return self.hidden_width or text_width(self.text, self.size, self.bold)

    @property
    def box(self) -> Box:
        level = Box(0, -0.85 * self.size, self.length, 0.22 * self.size)
        return Box.around(self.origin + level.places(np.array([0, 1, 1j, 1 + 1j])) * self.turn)


Mark = Line | Text | Stroke


class Group(NamedTuple):
    """The marks of one item."""

    name: str
    marks: tuple[Mark, ...]


def extent(marks: Iterable[Mark]) -> Box:
    """All that painting these marks may touch."""
    return Box.union(mark.box.grown(0.2 * mark.size if isinstance(mark, Text) else mark.width) for mark in marks)


def page_box(scene: list[Group], margin: float = 24) -> Box:
    marks = [mark for group in scene for mark in group.marks]
    return extent(marks).grown(margin) if marks else Box(0, 0, 2 * margin, 2 * margin)
