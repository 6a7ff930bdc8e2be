"""Erasing whole strokes, or only the parts rubbed. One sweep is one step to undo."""

import numpy as np
import skia

from sketchapp.document.sketch import Edit
from sketchapp.engine import editing
from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.ui import hits
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import Gesture

RADIUS = 9.0  # pixels


class Erase(Gesture):
    def __init__(self, board: Board, sample: Sample, now: float) -> None:
        super().__init__(board, sample, now)
        self._last, self._erased = self.start, False
        self.move(sample, now)

    def move(self, sample: Sample, now: float) -> None:
        board, place = self.board, self.board.view.world(sample.place)
        sweep, radius = np.array([self._last, place]), RADIUS / board.view.zoom
        ink = hits.ink_touched(board.stage, sweep, radius)
        behind = [
            stroke
            for piece in hits.pieces_touched(board.stage, sweep, radius)
            for stroke in hits.strokes_behind(piece, place)
        ]
        notes = board.stage.notes_in(Box.at(place, radius, radius))
        if board.settings.partial_eraser:
            hidden = [board.sketch.strokes[stroke] for stroke in behind if board.sketch.strokes[stroke] not in ink]
            edit = Edit.merged([editing.erase((), notes), editing.cut(board.sketch, ink + hidden, sweep, radius)])
        else:
            edit = editing.erase([*(stroke.id for stroke in ink), *behind], notes)
        board.do(edit, joined=self._erased)
        self._last, self._erased = place, self._erased or bool(edit)

    def paint(self, canvas: skia.Canvas) -> None:
        zoom = self.board.view.zoom
        canvas.drawCircle(
            self._last.real, self._last.imag, RADIUS / zoom, painter.pen(self.board.stage.palette.ink, 1 / zoom, 0.5)
        )
