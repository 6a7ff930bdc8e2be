"""The clean marks of a unit. Its frame is a general figure, and needs no look of its own."""

import numpy as np

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import SOLID, Mark
from sketchapp_military.symbols import ARMS, MARKS_OF

_STROKES = {"bar": [(0.5, 0.5 + 1j)], "cross": [(0.1, 0.9 + 1j), (0.9, 0.1 + 1j)]}  # in shares of a mark's cell


class UnitDiagram(Diagram):
    """A page of units."""

    own_looks = (*ARMS, *MARKS_OF)

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """What replaces the ink of a unit's arms or echelon."""
        box, frame = self.box(item), self.reading.item_of(item.of)
        if item.label == "infantry":
            layout = self.layout(frame) if frame else None
            if frame and layout:  # from corner to corner, or in a diamond from side to side
                box = layout.form.box
                box = box if frame.label == "friendly" else Box.at(box.centre, box.width / 2, box.height / 2)
            return tuple(self.line(item, curves.polyline(box.places(ends))) for ends in ((0, 1 + 1j), (1, 1j)))
        if item.label == "armour":
            radius = min(box.width, box.height) / 2
            return (self.line(item, curves.rounded_box(box, radius, radius)),)
        if item.label == "artillery":
            return (self.line(item, curves.disc(box.centre, (box.width + box.height) / 4), SOLID),)
        mark, count = MARKS_OF[item.label or ""]
        width = box.width / count if mark == "cross" else 0
        spread = np.linspace(-0.5, 0.5, count) * (box.width - width) * (count > 1)
        cells = [Box.at(box.centre + offset, width, box.height) for offset in spread.tolist()]
        if mark == "dot":
            return tuple(self.line(item, curves.disc(cell.centre, 2 * self.pixel(item)), SOLID) for cell in cells)
        return tuple(self.line(item, curves.polyline(cell.places(ends))) for cell in cells for ends in _STROKES[mark])
