"""Selecting, by a loop or by a tap."""

from collections.abc import Callable, Iterable

import numpy as np
import skia

from sketchapp.document.elements import CENTRED
from sketchapp.editing.selection import Selection, with_groups
from sketchapp.ink.geometry import Box, distances_to
from sketchapp.render import painter
from sketchapp.ui import hits
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import STILL, TAP_REACH, Gesture


def tapped_at(board: Board, place: complex) -> Selection:
    """The whole item here. A label that is centred in a node stands for the node."""
    chosen = hits.content_at(board.stage, place, TAP_REACH / board.view.zoom)
    element = board.elements.get(min(chosen, default=None))
    if element and element.stands == CENTRED and (node := board.elements.get(element.item.of)):
        chosen = Selection(node.strokes)
    return with_groups(board.sketch, chosen)


class Lasso(Gesture):
    """A loop takes what it surrounds, and a tap takes the item under it."""

    def __init__(
        self, board: Board, sample: Sample, now: float, grouped: Callable[[int], Iterable[int]] | None = None
    ) -> None:
        """`grouped` gives the strokes that go with a tapped one, in place of the reading."""
        super().__init__(board, sample, now)
        self._loop, self._grouped = [self.start], grouped
        board.select(())

    def move(self, sample: Sample, now: float) -> None:
        self._loop.append(self.board.view.world(sample.place))

    def lift(self, sample: Sample, now: float) -> None:
        board, loop = self.board, np.array(self._loop)
        if Box.around(loop).diagonal * board.view.zoom > 3 * STILL:
            board.select(with_groups(board.sketch, hits.enclosed(board.stage, loop)))
        elif self._grouped:
            touched = hits.ink_touched(board.stage, loop[:1], TAP_REACH / board.view.zoom)
            if nearest := min(touched, key=lambda stroke: distances_to(stroke.points, loop[:1])[0], default=None):
                board.select(self._grouped(nearest.id))
        else:
            board.select(tapped_at(board, self.start))

    def paint(self, canvas: skia.Canvas) -> None:
        path, colour = painter.path_through(np.array(self._loop)), self.board.stage.palette.accent
        canvas.drawPath(path, painter.fill(colour, 0.07))
        canvas.drawPath(path, painter.pen(colour, 1.5 / self.board.view.zoom, dashed=True))
