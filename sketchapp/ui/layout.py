"""Places controls in rows, columns and grids."""

import math
from collections.abc import Sequence

from sketchapp.ink.geometry import Box

TARGET = 44.0  # a finger's worth


def box_at(x: float, y: float, width: float, height: float) -> Box:
    """By its top left corner."""
    return Box(x, y, x + width, y + height)


def columns(box: Box, count: int, gap: float = 8) -> list[Box]:
    """Of equal width."""
    return row(box, [(box.width - gap * (count - 1)) / max(count, 1)] * count, gap)


def row(box: Box, widths: Sequence[float], gap: float = 0) -> list[Box]:
    """From the left of the box, and as high as it."""
    lefts = (box.left + sum(widths[:at]) + gap * at for at in range(len(widths)))
    return [box_at(left, box.top, width, box.height) for left, width in zip(lefts, widths, strict=True)]


def grid_height(count: int, across: int, height: float = TARGET, gap: float = 4) -> float:
    return math.ceil(count / across) * (height + gap) - gap if count else 0


def grid(box: Box, count: int, across: int, height: float = TARGET, gap: float = 4) -> list[Box]:
    """Row by row, from the top of the box."""
    cells = columns(box._replace(bottom=box.top + height), across, gap)
    return [cells[at % across].moved(1j * (at // across) * (height + gap)) for at in range(count)]


class Column:
    """Hands out rows from the top of a box downwards."""

    def __init__(self, box: Box, gap: float = 4) -> None:
        self._box, self._gap, self.top = box, gap, box.top

    def take(self, height: float = TARGET) -> Box:
        """The next row."""
        taken = box_at(self._box.left, self.top, self._box.width, height)
        self.top += height + self._gap
        return taken

    def grid(self, count: int, across: int, height: float = TARGET) -> list[Box]:
        """The cells of the next rows."""
        return grid(self.take(grid_height(count, across, height, self._gap)), count, across, height, self._gap)
