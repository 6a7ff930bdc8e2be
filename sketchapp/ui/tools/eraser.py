"""Erasing whole strokes, or only the parts rubbed. Type goes word by word. One sweep is one step to undo."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
import shapely
import skia

from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit
from sketchapp.editing import erasing
from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.ui import hits
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import Gesture

RADIUS = 9.0  # pixels


def _without(text: str, spans: Collection[tuple[int, int]]) -> str:
    """Each word takes a space beside it along."""
    for start, end in sorted(spans, reverse=True):
        before, after = text[:start], text[end:]
        text = before + after[1:] if after.startswith(" ") else before.removesuffix(" ") + after
    return text.strip("\n")


class TypedWords:
    """Erases words of typed text. The rest close up, so each is looked for where it was when the erasing began."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._notes: dict[int, tuple[Note, set[tuple[int, int]]]] = {}

    def erase(self, region: Box, is_hit: Callable[[Box], bool]) -> Edit:
        """The edit that takes out each word in the region that `is_hit`."""
        sketch = self._board.sketch
        for key in self._board.stage.others_in(region):
            if key in sketch.notes:
                self._notes.setdefault(key, (sketch.notes[key], set()))
        left: dict[int, Note | None] = {}
        for key, (note, erased) in self._notes.items():
            if note.box.meets(region) and (hit := {span for span, box in hits.words_of(note) if is_hit(box)} - erased):
                erased |= hit
                left[key] = replace(note, text=_without(note.text, erased))
        blank = [key for key, note in left.items() if note and not note.text.strip()]
        return Edit.merged([Edit("Erase", notes=left), erasing.erase(self._board.elements, blank)])


class Erase(Gesture):
    """One sweep of the eraser."""

    def __init__(self, board: Board, sample: Sample, now: float) -> None:
        super().__init__(board, sample, now)
        self._last, self._erased, self._typed = self.start, False, TypedWords(board)
        self.move(sample, now)

    def move(self, sample: Sample, now: float) -> None:
        board, place = self.board, self.board.view.world(sample.place)
        sweep, radius = np.array([self._last, place]), RADIUS / board.view.zoom
        ink, clean = hits.ink_touched(board.stage, sweep, radius), hits.clean_touched(board.stage, sweep, radius)
        words = {key for piece, strokes in clean if piece.item.is_text for key in strokes}
        drawn = {key for piece, strokes in clean if not piece.item.is_text for key in strokes}
        drawn.update(stroke.id for stroke in ink if stroke.id not in words)
        line = hits.sweep_of(sweep)
        edits = [self._typed.erase(Box.around(sweep), lambda box: shapely.box(*box).intersects(line))]
        if board.settings.partial_eraser:
            rubbed = [board.sketch.strokes[key] for key in sorted(drawn) if key in board.sketch.strokes]
            edits += [erasing.erase(board.elements, words), erasing.cut(board.sketch, rubbed, sweep, radius)]
        else:
            edits.append(erasing.erase(board.elements, words | drawn))
        board.do(edit := Edit.merged(edits), joined=self._erased)
        self._last, self._erased = place, self._erased or bool(edit)

    def paint(self, canvas: skia.Canvas) -> None:
        zoom = self.board.view.zoom
        canvas.drawCircle(
            self._last.real, self._last.imag, RADIUS / zoom, painter.pen(self.board.stage.palette.ink, 1 / zoom, 0.5)
        )
