"""What there is to see. One scene feeds the screen and every picture export."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.notation import has_maths, literal
from sketchapp.render import curves
from sketchapp.render.fonts import CAP_HEIGHT, text_width, typeset
from sketchapp.render.formulas import RULE_WIDTH

DASHES = (3.0, 3.5)  # in line widths
SOLID = "solid"  # a fill in the line's own colour
_ASCENT, _DESCENT, _TYPE_OVERHANG = 0.85, 0.22, 0.2  # of the type size


class Line(NamedTuple):
    """A clean curve, as a chain of Béziers."""

    curve: Points
    width: float = 2.0
    colour: str | None = None  # None is the theme's ink
    dashed: bool = False
    fill: str | None = None  # SOLID, or "#rrggbbaa"

    @property
    def box(self) -> Box:
        return Box.around(self.curve)

    def moved(self, by: Placement) -> "Line":
        return self._replace(curve=self.curve * by.scale + by.shift, width=self.width * by.scale)


class Text(NamedTuple):
    """A line of type."""

    text: str  # one line, with any maths as LaTeX between dollars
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
        """Placed by the middle of its capitals, rather than by its origin."""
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
        """From its ascenders to its descenders."""
        ascent, descent = _ASCENT, _DESCENT
        if has_maths(self.text):
            setting = typeset(self.text, self.bold)
            ascent, descent = max(ascent, setting.ascent), max(descent, setting.descent)
        level = Box(0, -ascent * self.size, self.length, descent * self.size)
        return Box.around(self.origin + level.places(np.array([0, 1, 1j, 1 + 1j])) * self.turn)

    def moved(self, by: Placement) -> "Text":
        return self._replace(origin=self.origin * by.scale + by.shift, size=self.size * by.scale)

    def typeset(self) -> list["Text | Line"]:
        """A line that has maths in it, as plain runs of type and the rules among them."""
        setting, scale = typeset(self.text, self.bold), self.size * self.turn
        runs = [
            self._replace(text=literal(run.text), origin=self.origin + run.origin * scale, size=run.size * self.size)
            for run in setting.runs
            if run.text.strip()
        ]
        rules = (curves.polyline(self.origin + line * scale) for line in setting.lines)
        return [*runs, *(Line(rule, RULE_WIDTH * self.size, self.colour) for rule in rules)]


class Photo(NamedTuple):
    """A picture, stretched over a box."""

    blob: str  # the name of its file among the sketch's blobs
    box: Box

    def moved(self, by: Placement) -> "Photo":
        return self._replace(box=self.box.moved(by.shift, by.scale))


Mark = Line | Text | Stroke | Photo


class Group(NamedTuple):
    """The marks of one item."""

    name: str
    marks: tuple[Mark, ...]


def extent(marks: Iterable[Mark]) -> Box:
    """All that painting these marks may touch."""
    boxes = [mark.box.grown(_overhang(mark)) for mark in marks]
    return boxes[0] if len(boxes) == 1 else Box.union(boxes)


def _overhang(mark: Mark) -> float:
    if isinstance(mark, Photo):
        return 0.0
    return _TYPE_OVERHANG * mark.size if isinstance(mark, Text) else mark.width


def page_box(scene: list[Group], margin: float = 24) -> Box:
    """Round the whole scene, with a margin."""
    marks = [mark for group in scene for mark in group.marks]
    return extent(marks).grown(margin) if marks else Box(0, 0, 2 * margin, 2 * margin)
