"""Drawing, with its three gestures: scratch out, hold to snap, and long press to open."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import skia

from sketchapp.document.sketch import Edit
from sketchapp.editing import erasing
from sketchapp.editing.editor import Editor
from sketchapp.editing.words import gather_ink
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import MAX_POINTS, Stroke, Style
from sketchapp.recognition.scratch_out import is_scribble, scratched_out
from sketchapp.render import nib, painter
from sketchapp.render.palette import ink_colour
from sketchapp.ui import hits
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.eraser import TypedWords
from sketchapp.ui.tools.tool import HOLD_SECONDS, STILL, Gesture

_SMALLEST_SNAP = 40.0  # pixels: a pause within a letter is no request to snap
_COVERED = 0.6  # of a typed word's length: how much of it a scribble must run over


def _covers(scribble: Stroke, word: Box) -> bool:
    box = scribble.box
    shared = min(box.right, word.right) - max(box.left, word.left)
    return (
        box.top <= word.centre.imag <= box.bottom and box.height < 3 * word.height and shared >= _COVERED * word.width
    )


class WetInk:
    """Samples on their way to being a stroke."""

    def __init__(self, style: Style, zoom: float = 1, use_pressure: bool = True) -> None:
        self.style, self.zoom, self._use_pressure = style, zoom, use_pressure
        self.points: list[complex] = []
        self._samples: list[Sample] = []

    def add(self, point: complex, sample: Sample) -> None:
        """A sample that repeats the last is dropped."""
        last = self._samples[-1] if self._samples else None
        if not last or point != self.points[-1] or sample.pressure != last.pressure:
            self.points.append(point)
            self._samples.append(sample)

    def widths(self, start: int) -> list[float]:
        """In the world, at each sample from this one."""
        pressures = (sample.pressure if self._use_pressure else None for sample in self._samples[start:])
        return [self.style.width / self.zoom * (1 if each is None else nib.widths_for(each)) for each in pressures]

    def stroke(self, key: int, start: int = 0) -> Stroke:
        """The samples so far, from this one on."""
        samples = self._samples[start:]
        pressures = [sample.pressure for sample in samples]
        pressed = np.array(pressures, float).clip(0, 1) if self._use_pressure and None not in pressures else None
        return Stroke(
            key,
            np.array(self.points[start:]),
            np.array([sample.time for sample in samples], float),
            pressed,
            self.style,
            self.zoom,
        )


class Draw(Gesture):
    """One stroke, unless it turns out to be a tap, a long press or a scribble over writing."""

    def __init__(
        self,
        board: Board,
        sample: Sample,
        now: float,
        style: Style,
        opened: Callable[[complex], bool],
        tapped: Callable[[complex], bool],
        held: Callable[[int], None],
        scratched: Callable[[int], None],
    ) -> None:
        """`opened` is offered a long press and `tapped` a tap, and each says whether it took it. `held` is told of a
        stroke to snap, and `scratched` of how many strokes a scribble has erased.
        """
        super().__init__(board, sample, now)
        self._style, self._opened, self._held, self._scratched = style, opened, held, scratched
        self._tapped, self.only_adds = tapped, not style.highlighter
        self._nib = painter.pen(ink_colour(style, board.stage.palette), 1)
        self._ink: WetInk | None = self._begin(sample)
        self._resting, self._rest_began = sample, now
        self._painted, self._may_hold, self._spent = 0, not (style.highlighter or board.stage.plain), False

    def _begin(self, sample: Sample) -> WetInk:
        ink = WetInk(self._style, self.board.view.zoom, self.board.settings.pressure)
        ink.add(self.board.view.world(sample.place), sample)
        self._painted = 0
        return ink

    def move(self, sample: Sample, now: float) -> None:
        if abs(sample.place - self._resting.place) > STILL * self.board.view.density:
            if not self._ink and not self._spent:  # it was only a pause, so drawing goes on
                self._ink = self._begin(self._resting)
            self._resting, self._rest_began = sample, now
        if self._ink:
            self._ink.add(self.board.view.world(sample.place), sample)
            if len(self._ink.points) >= MAX_POINTS:
                self._finish()

    def lift(self, sample: Sample, now: float) -> None:
        if (
            self._ink
            and (point := self.board.view.world(sample.place)) != self._ink.points[-1]
            and sample.pressure is None
        ):
            self._ink.add(point, sample)
        if self._ink and self._may_hold and self._size(self._ink) <= 2 * STILL and self._tapped(self.start):
            self.board.tiles.changed.append(self._ink.stroke(-1).box.grown(_SMALLEST_SNAP / self._ink.zoom))  # the dot
            self._ink = None
        self._finish()

    @staticmethod
    def _size(ink: WetInk) -> float:
        return Box.around(np.array(ink.points)).diagonal * ink.zoom

    def tick(self, now: float) -> bool:
        if not self._ink or not self._may_hold or now - self._rest_began < HOLD_SECONDS:
            return False
        self._rest_began, size = float("inf"), self._size(self._ink)
        if size <= 2 * STILL and self._opened(self.start):
            self._ink, self._spent = None, True
        elif size > _SMALLEST_SNAP and (stroke := self._finish()):
            self._held(stroke.id)
        return True

    def _finish(self) -> Stroke | None:
        if not self._ink:
            return None
        board, drawn, self._ink = self.board, self._ink.stroke(-1).rounded(), None
        lines = board.elements.among(item.key for item in hits.lines_acted_on(board.stage, drawn))
        editor = Editor(board.elements)
        for line in lines:
            gather_ink(editor, line)
        has_gathered = bool(editor.content) and board.finish(editor, "Gather")
        stroke = replace(drawn, id=board.sketch.new_id())
        board.do(Edit("Draw", {stroke.id: stroke}, is_drawing=True), joined=has_gathered)
        return None if self._may_hold and board.settings.scratch_out and self._scratch_out(stroke) else stroke

    def _scratch_out(self, scribble: Stroke) -> bool:
        """It is a step of its own, so that one undo gives back both the ink and the scribble."""
        board = self.board
        if not is_scribble(scribble.points, scribble.pixel):
            return False
        under = scratched_out(
            scribble, lambda box: [each for each in board.sketch.strokes_in(box) if each is not scribble]
        )
        victims = {stroke.id for stroke in under}
        for piece in {piece.item.key: piece for key in victims if (piece := board.stage.piece_of(key))}.values():
            if piece.item.is_text and board.stage.is_clean(piece.item.key):  # a typed word goes whole or stays whole
                victims.difference_update(piece.item.strokes)
                covered = (
                    strokes for ground, strokes in hits.parts_of(piece) if _covers(scribble, Box(*ground.bounds))
                )
                victims.update(*covered)
        typed = TypedWords(board).erase(scribble.box, partial(_covers, scribble))
        if victims or typed:
            board.do(Edit.merged([erasing.erase(board.elements, [scribble.id, *victims]), typed]))
            self._scratched(len(victims))
        return bool(victims or typed)

    def paint(self, canvas: skia.Canvas) -> None:
        if self._ink:
            painter.paint_ink(canvas, self._ink.stroke(-1), self.board.stage.palette, cache=False)
            self._painted = len(self._ink.points)

    def paint_new(self, canvas: skia.Canvas) -> Box | None:
        """This is what stands between the pen and its ink, so it is kept to plain lines."""
        ink = self._ink
        if not ink or len(ink.points) == self._painted:
            return None
        start, self._painted = max(self._painted - 1, 0), len(ink.points)
        points, widths = ink.points[start:], ink.widths(start)
        for first, last, width in zip(points, points[1:] or points, widths[1:] or widths, strict=False):
            self._nib.setStrokeWidth(width)
            canvas.drawLine(first.real, first.imag, last.real, last.imag, self._nib)
        xs, ys = [point.real for point in points], [point.imag for point in points]
        return Box(min(xs), min(ys), max(xs), max(ys)).grown(max(widths))
