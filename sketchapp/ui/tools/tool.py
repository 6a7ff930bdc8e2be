"""What all tools have in common, and the two smallest."""

from collections.abc import Callable, Iterator

import skia

from sketchapp.ink.geometry import Box
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample

HOLD_SECONDS = 0.55
STILL = 4.0  # pixels that a held pen may wander
TAP_REACH = 12.0  # pixels by which a tap may miss a line


class Gesture:
    """One press, from touching down to lifting."""

    only_adds = False  # whether it changes nothing on the screen but for what it paints anew

    def __init__(self, board: Board, sample: Sample, now: float) -> None:
        self.board = board
        self.start = board.view.world(sample.place)
        self.rest: Iterator[None] = iter(())  # the steps that are still to do once it has lifted, one to a frame

    def finish(self) -> None:
        """Does all its remaining steps at once."""
        for _ in self.rest:
            pass

    @property
    def hides_selection(self) -> bool:
        """Whether the selection's frame and buttons would be in its way."""
        return False

    def move(self, sample: Sample, now: float) -> None:
        """Called for each sample while it is down."""

    def lift(self, sample: Sample, now: float) -> None:
        """Called once, with the last sample."""

    def tick(self, now: float) -> bool:
        """Returns whether anything happened."""
        return False

    def paint(self, canvas: skia.Canvas) -> None:
        """In world coordinates."""

    def paint_new(self, canvas: skia.Canvas) -> Box | None:
        """For one that `only_adds`: paints what is new over the last frame. Returns where, if there was anything."""
        return None


class Pan(Gesture):
    """Drags the view."""

    def __init__(self, board: Board, sample: Sample, now: float) -> None:
        super().__init__(board, sample, now)
        self._last = sample.place

    def move(self, sample: Sample, now: float) -> None:
        self.board.view.drag(self._last, sample.place)
        self._last = sample.place


class Point(Gesture):
    """Hands on the place where it lifts."""

    def __init__(self, board: Board, sample: Sample, now: float, chosen: Callable[[complex], object]) -> None:
        super().__init__(board, sample, now)
        self._chosen = chosen

    def lift(self, sample: Sample, now: float) -> None:
        self._chosen(self.board.view.world(sample.place))
