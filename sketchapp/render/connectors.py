"""A clean connector: its course, and the lines and heads that show it."""

from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.geometry import Points, as_line, heading, path_length
from sketchapp.render import curves
from sketchapp.render.scene import SOLID, Line

STRAIGHT, ELBOWED, BENT, CURVED = "straight", "elbowed", "bent", "curved"
DETOUR = "detour"  # straight, but for now taken round a node that has come to be in its way
# The open heads, as seen looking back from the tip along the shaft.
_BARBS = {"open": [0.9 + 0.48j, 0, 0.9 - 0.48j], "left barb": [0.9 + 0.48j, 0], "right barb": [0.9 - 0.48j, 0]}
_DIAMOND, _TRIANGLE = [0, 0.85 + 0.48j, 1.7, 0.85 - 0.48j], [0, 1.15 + 0.6j, 1.15 - 0.6j]
_HEAD_PIXELS, _HEAD_WIDTHS = 11, 1.6  # a head's size is so many pixels and so many line widths
_HEADS_A_SHAFT = 2.8  # on a shorter shaft, the heads shrink
_DOT_WIDTHS = 1.2  # a dot's radius


class Course(NamedTuple):
    """The way that a connector runs."""

    style: str
    points: Points  # its corners, or points that a curve passes through

    @property
    def curve(self) -> Points:
        return curves.through(self.points) if self.style == CURVED else curves.polyline(self.points)

    @property
    def line(self) -> shapely.Geometry:
        return as_line(curves.flattened(self.curve))


class Connector(NamedTuple):
    """A course, with the kind of head at its start and at its end."""

    course: Course
    heads: tuple[str | None, str | None]
    dashed: bool

    def along(self, points: Points, style: str | None = None) -> "Connector":
        """The same, through other points."""
        return self._replace(course=Course(style or self.course.style, points))


def connector_marks(connector: Connector, width: float, colour: str | None, pixel: float) -> tuple[Line, ...]:
    """The shaft, and then each head. A shaft stops short of a closed head."""
    curve, heads = connector.course.curve.copy(), []
    size = min(_HEAD_PIXELS * pixel + _HEAD_WIDTHS * width, path_length(connector.course.points) / _HEADS_A_SHAFT)
    for kind, ordered in zip(connector.heads, (curve[::-1], curve), strict=True):
        if not kind:
            continue
        tip = complex(ordered[-1])
        back = size * heading((ordered[-2] if ordered[-2] != tip else ordered[-4]) - tip)
        if kind == "dot":
            heads.append(Line(curves.disc(tip, _DOT_WIDTHS * width + pixel), width, colour, fill=SOLID))
        elif kind in _BARBS:
            heads.append(Line(curves.polyline(tip + back * np.array(_BARBS[kind])), width, colour))
        else:
            corners = np.array(_DIAMOND if "diamond" in kind else _TRIANGLE)
            fill = SOLID if "filled" in kind else None
            heads.append(Line(curves.polygon(tip + back * corners), width, colour, fill=fill))
            ordered[-2:] += back * corners.real.max()
    return Line(curve, width, colour, connector.dashed), *heads
