"""Decides which strokes are buried: piled so deep on others of their size that looking at each would cost too much."""

import bisect
import math

from sketchapp.ink.stroke import Stroke

MOST_IN_CELL = 20
_SMALLEST_CELL = 16.0  # pixels

Cell = tuple[int, int, int]  # the power of two that is its side, then its column and row


class Crowds:
    """Each stroke falls in a grid cell of about its own size. The first few drawn in a cell show; the rest are buried.

    That depends only on the strokes present, and one stroke's coming or going changes at most one other's state.
    """

    def __init__(self) -> None:
        self._cell_of: dict[int, Cell] = {}
        self._members: dict[Cell, list[int]] = {}

    def add(self, stroke: Stroke) -> list[int]:
        """Returns the stroke that this buries, which may be itself, if there is one."""
        power = math.ceil(math.log2(max(stroke.box.diagonal, _SMALLEST_CELL * stroke.pixel)))
        place = stroke.box.centre / 2.0**power
        cell = self._cell_of[stroke.id] = (power, math.floor(place.real), math.floor(place.imag))
        members = self._members.setdefault(cell, [])
        bisect.insort(members, stroke.id)
        return [max(stroke.id, members[MOST_IN_CELL])] if len(members) > MOST_IN_CELL else []

    def remove(self, stroke_id: int) -> list[int]:
        """Returns the stroke that this uncovers, if there is one."""
        cell = self._cell_of.pop(stroke_id)
        members = self._members[cell]
        del members[place := bisect.bisect_left(members, stroke_id)]
        if not members:
            del self._members[cell]
        return members[MOST_IN_CELL - 1 : MOST_IN_CELL] if place < MOST_IN_CELL else []

    def is_buried(self, stroke_id: int) -> bool:
        return bisect.bisect_left(self._members[self._cell_of[stroke_id]], stroke_id) >= MOST_IN_CELL
