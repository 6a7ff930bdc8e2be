"""The clean outline of a node."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy
from sketchapp.render import curves

DIAMOND = (0.5 + 0j, 1 + 0.5j, 0.5 + 1j, 0.5j)
RECTANGLE = (0j, 1 + 0j, 1 + 1j, 1j)


@dataclass(frozen=True, eq=False)
class Form:
    """A figure in a box. All its parts are in shares of the box, so another box resizes it."""

    figure: str
    box: Box  # before turning
    pattern: Points | None = None  # the outline in shares of the box; None for an ellipse or a rounded rectangle
    rounding: float = 0.0  # a rounded rectangle's radius, as a share of its shorter side
    turn: complex = 1 + 0j  # about the centre
    # The rest are in shares of the box.
    drawing: tuple[Points, ...] | None = None  # what is drawn, if that is not just the outline
    text_share: float = 1.0  # the size of the middle part in which a label is centred; 0 if none is
    text_box: Box | None = None  # that part, where it is a box rather than the outline made smaller
    cells: tuple[tuple[Box, ...], ...] = ()  # a table's, column by column

    @cached_property
    def curve(self) -> Points:
        """Its outline, as one closed curve."""
        if self.pattern is not None:
            level = self.box.places(self.pattern)
        elif self.rounding:
            radius = self.rounding * min(self.box.width, self.box.height)
            level = curves.rounded_box(self.box, radius, radius)
        else:
            level = curves.ellipse(self.box)
        return self._turned(level)

    def _turned(self, level: Points) -> Points:
        return level if self.turn == 1 else (level - self.box.centre) * self.turn + self.box.centre

    @cached_property
    def curves(self) -> tuple[Points, ...]:
        """All that is drawn."""
        return tuple(self._turned(self.box.places(curve)) for curve in self.drawing) if self.drawing else (self.curve,)

    @cached_property
    def paths(self) -> list[Points]:
        return list(map(curves.flattened, self.curves))

    @cached_property
    def lines(self) -> shapely.Geometry:
        return shapely.MultiLineString(list(map(as_line, self.paths)))

    @property
    def encloses(self) -> bool:
        """Whether it has an inside. An actor's outline is only the room that it takes up."""
        return bool(self.text_share or self.cells)

    @property
    def text_room(self) -> "Form | None":
        """The part in which a label is centred."""
        if part := self.text_box:
            box = Box.around(self.box.places([part.corner, complex(part.right, part.bottom)]))
            return Form("rectangle", box, curves.polygon(RECTANGLE))
        if self.text_share in (0, 1):
            return self if self.text_share else None
        middle = Box.at(self.box.centre, self.text_share * self.box.width, self.text_share * self.box.height)
        return replace(self, box=middle, pattern=None)

    @cached_property
    def outline(self) -> Points:
        return curves.flattened(self.curve)

    @cached_property
    def bounds(self) -> Box:
        return Box.around(self.outline)

    @cached_property
    def area(self) -> shapely.Geometry:
        return shapely.make_valid(shapely.Polygon(as_xy(self.outline)))

    def holds(self, point: complex) -> bool:
        return bool(shapely.contains_xy(self.area, point.real, point.imag))

    def room(self, centre: complex, width: float, height: float) -> float:
        """By how much a block of this size could be scaled about this centre and still lie inside."""
        starts, spans = self.outline[:-1] - centre, np.diff(self.outline)
        normals = 1j * spans[np.abs(spans) > 1e-9]
        clearance = np.abs((starts[np.abs(spans) > 1e-9] * normals.conj()).real)
        return float(
            (clearance / (np.abs(normals.real) * width / 2 + np.abs(normals.imag) * height / 2 + 1e-12)).min(
                initial=np.inf
            )
        )
