"""Selecting, and dragging or resizing what is selected."""

from collections.abc import Callable, Iterable

import numpy as np
import skia

from sketchapp.engine import editing
from sketchapp.engine.editing import Selection
from sketchapp.ink.geometry import Box, distances_to
from sketchapp.ink.stroke import Placement
from sketchapp.render import painter
from sketchapp.ui import hits
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import STILL, Gesture

MARGIN, HANDLE = 10.0, 22.0  # pixels round the selection, and round its resizing corner


def frame_of(board: Board) -> Box:
    return board.selection_box.moved(board.drag.shift, board.drag.scale).grown(MARGIN / board.view.zoom)


def grabs_selection(board: Board, place: complex) -> bool:
    frame = frame_of(board)
    return bool(board.selection) and (frame.holds(place) or _on_handle(board, place))


def _on_handle(board: Board, place: complex) -> bool:
    frame = frame_of(board)
    return abs(place - complex(frame.right, frame.bottom)) < HANDLE / board.view.zoom


class Lasso(Gesture):
    """A loop takes what it surrounds, and a tap takes the item under it."""

    def __init__(
        self, board: Board, sample: Sample, now: float, grouped: Callable[[int], Iterable[int]] | None = None
    ) -> None:
        """`grouped` gives the strokes that go with a tapped one, in place of the reading."""
        super().__init__(board, sample, now)
        self._loop, self._grouped = [self.start], grouped
        board.select(Selection())

    def move(self, sample: Sample, now: float) -> None:
        self._loop.append(self.board.view.world(sample.place))

    def lift(self, sample: Sample, now: float) -> None:
        board, loop = self.board, np.array(self._loop)
        if Box.around(loop).diagonal * board.view.zoom > 3 * STILL:
            board.select(hits.enclosed(board.stage, loop))
        elif self._grouped:
            touched = hits.ink_touched(board.stage, loop[:1], 12 / board.view.zoom)
            if nearest := min(touched, key=lambda stroke: distances_to(stroke.points, loop[:1])[0], default=None):
                board.select(Selection(frozenset(self._grouped(nearest.id))))
        elif notes := board.stage.notes_in(Box.around(loop)):
            board.select(Selection(notes=frozenset(notes[:1])))
        elif item := hits.item_at(board.stage, self.start, 12 / board.view.zoom):
            board.select(Selection(frozenset(item.strokes)))

    def paint(self, canvas: skia.Canvas) -> None:
        path, colour = painter.path_through(np.array(self._loop)), self.board.stage.palette.accent
        canvas.drawPath(path, painter.fill(colour, 0.07))
        canvas.drawPath(path, painter.pen(colour, 1.5 / self.board.view.zoom, dashed=True))


class Drag(Gesture):
    def __init__(self, board: Board, sample: Sample, now: float) -> None:
        super().__init__(board, sample, now)
        self._resizing = _on_handle(board, self.start)
        board.lift()

    def move(self, sample: Sample, now: float) -> None:
        board, place = self.board, self.board.view.world(sample.place)
        if self._resizing:
            anchor = board.selection_box.corner
            scale = min(max(((place - anchor) / (self.start - anchor + 1e-9)).real, 0.1), 10)
            board.drag = Placement(scale, anchor * (1 - scale))
        else:
            board.drag = Placement(1, place - self.start)

    def lift(self, sample: Sample, now: float) -> None:
        board, by = self.board, self.board.drag
        board.drop()
        if by != Placement():
            edit = editing.move(board.sketch, board.session.pack, board.selection, by)
            board.stage.carry(board.selection, by)
            board.do(edit)
