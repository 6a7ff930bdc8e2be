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
        return self._replace(course=Course(style or self.course.style, points))


def connector_marks(connector: Connector, width: float, colour: str | None, pixel: float) -> tuple[Line, ...]:
    """The shaft, and then each head. A shaft stops short of a closed head."""
    curve, heads = connector.course.curve.copy(), []
    size = min(11 * pixel + 1.6 * width, path_length(connector.course.points) / 2.8)
    for kind, ordered in zip(connector.heads, (curve[::-1], curve), strict=True):
        if kind:
            tip = complex(ordered[-1])
            back = size * heading((ordered[-2] if ordered[-2] != tip else ordered[-4]) - tip)
            if kind == "dot":
                heads.append(Line(curves.disc(tip, 1.2 * width + pixel), width, colour, fill=SOLID))
                continue
            if kind in _BARBS:
                heads.append(Line(curves.polyline(tip + back * np.array(_BARBS[kind])), width, colour))
                continue
            corners = [0, 0.85 + 0.48j, 1.7, 0.85 - 0.48j] if "diamond" in kind else [0, 1.15 + 0.6j, 1.15 - 0.6j]
            heads.append(
                Line(
                    curves.polygon(tip + back * np.array(corners)),
                    width,
                    colour,
                    fill=SOLID if "filled" in kind else None,
                )
            )
            ordered[-2:] += back * (1.7 if "diamond" in kind else 1.15)
    return Line(curve, width, colour, connector.dashed), *heads
