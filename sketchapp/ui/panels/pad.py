"""A small area to write or draw in, inside a panel."""

from collections.abc import Callable, Sequence

import skia

from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.render import painter
from sketchapp.render.palette import Palette
from sketchapp.render.scene import Mark, extent
from sketchapp.ui.input.contacts import Intent, Phase, Press
from sketchapp.ui.tools.pen import WetInk
from sketchapp.ui.widgets import Region, Widgets


def paint_fitted(ui: Widgets, box: Box, marks: Sequence[Mark], palette: Palette) -> None:
    """Marks in the middle of a box, shrunk if they must be."""
    if marks:
        whole = extent(marks)
        scale = min(box.width / whole.width, box.height / whole.height, 1)
        with skia.AutoCanvasRestore(ui.canvas):
            painter.look_at(ui.canvas, whole.centre - box.centre / scale, scale)
            painter.paint_marks(ui.canvas, marks, palette)


class Pad:
    """Holds strokes in the window's own units. `changed` is called each time that the pen lifts."""

    def __init__(self, hint: str, changed: Callable[[], None] = lambda: None) -> None:
        self.strokes: list[Stroke] = []
        self._hint, self._changed = hint, changed
        self._wet: WetInk | None = None

    def take(self, press: Press, place: complex) -> None:
        """Draws, or with the eraser clears the pad."""
        if press.intent is Intent.ERASE:
            self.strokes = []
        elif press.phase is Phase.DOWN:
            self._wet = WetInk(Style())
        if self._wet and press.phase is not Phase.UP:
            self._wet.add(place, press.sample)
        elif press.phase is Phase.UP:
            if self._wet:
                self.strokes.append(self._wet.stroke(len(self.strokes)))
            self._wet = None
            self._changed()

    def paint(self, ui: Widgets, box: Box, palette: Palette) -> None:
        ui.fill(box, palette.paper)
        ui.outline(box, ui.theme.edge)
        if not self.strokes and not self._wet:
            ui.label(box, self._hint, 15, ui.theme.quiet, centred=True)
        with skia.AutoCanvasRestore(ui.canvas):
            ui.canvas.clipRect(painter.rect(box))
            painter.paint_marks(ui.canvas, self.strokes + ([self._wet.stroke(-1)] if self._wet else []), palette)
        ui.add(Region(box, self._hint, raw=self.take))
