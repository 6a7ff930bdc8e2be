"""Dragging to open or close vertical space."""

from collections.abc import Callable

import skia

from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import STILL, Gesture


class Space(Gesture):
    """Hands on where it began, and how far down it went."""

    def __init__(self, board: Board, sample: Sample, now: float, done: Callable[[complex, float], object]) -> None:
        super().__init__(board, sample, now)
        self._done, self._height = done, 0.0

    def move(self, sample: Sample, now: float) -> None:
        self._height = (self.board.view.world(sample.place) - self.start).imag

    def lift(self, sample: Sample, now: float) -> None:
        if abs(self._height) * self.board.view.zoom > STILL:
            self._done(self.start, self._height)

    def paint(self, canvas: skia.Canvas) -> None:
        view, accent = self.board.view, self.board.stage.palette.accent
        top, bottom = sorted((self.start.imag, self.start.imag + self._height))
        band = painter.rect(Box(view.box.left - 1, top, view.box.right + 1, bottom))
        canvas.drawRect(band, painter.fill(accent, 0.12))
        canvas.drawRect(band, painter.pen(accent, 1 / view.zoom))
