"""A pointer whose trail fades, and which leaves nothing in the sketch."""

from collections import deque

import numpy as np
import skia

from sketchapp.render import painter
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import Gesture

_RED = "#ff2d2d"
_LINGERS, _FADES = 1.0, 0.5  # seconds, once the pen has lifted or stopped hovering
_LONGEST_TRAIL = 600  # points
_DOT, _LINE = 7.0, 4.0  # pixels
_MOST_TRAILS = 20


class Laser:
    """The spot and its trails, which outlast the gesture that made them."""

    def __init__(self) -> None:
        self._trails: deque[deque[complex]] = deque(maxlen=_MOST_TRAILS)
        self._spot: complex | None = None
        self._pointed_at = self._drawn_at = self._now = 0.0

    def point(self, place: complex, now: float) -> None:
        """Moves the spot, and leaves no trail."""
        self._spot, self._pointed_at = place, now

    def draw(self, place: complex, now: float, begins: bool = False) -> None:
        """Carries the last trail on to this place, or `begins` another."""
        if begins or not self._trails:
            self._trails.append(deque(maxlen=_LONGEST_TRAIL))
        self._trails[-1].append(place)
        self._drawn_at = now
        self.point(place, now)

    def _opacity(self, since: float) -> float:
        return min(max(1 - (self._now - since - _LINGERS) / _FADES, 0), 1)

    def tick(self, now: float) -> bool:
        """Returns whether it is to be seen, or was until now."""
        self._now, was_seen = now, self._spot is not None
        if not self._opacity(self._drawn_at):
            self._trails.clear()
        if not self._opacity(self._pointed_at):
            self._spot = None
        return was_seen

    def paint(self, canvas: skia.Canvas, zoom: float) -> None:
        """In world coordinates."""
        for trail in self._trails:
            path = painter.path_through(np.array(trail))
            for width, opacity in ((3 * _LINE, 0.25), (_LINE, 1)):
                canvas.drawPath(path, painter.pen(_RED, width / zoom, opacity * self._opacity(self._drawn_at)))
        if self._spot is not None:
            for radius, opacity in ((2 * _DOT, 0.25), (_DOT, 1)):
                paint = painter.fill(_RED, opacity * self._opacity(self._pointed_at))
                canvas.drawCircle(self._spot.real, self._spot.imag, radius / zoom, paint)


class Pointing(Gesture):
    """A press that draws with the laser."""

    def __init__(self, board: Board, sample: Sample, now: float, laser: Laser) -> None:
        super().__init__(board, sample, now)
        self._laser, self._place = laser, self.start
        laser.draw(self.start, now, begins=True)

    def move(self, sample: Sample, now: float) -> None:
        self._place = self.board.view.world(sample.place)
        self._laser.draw(self._place, now)

    def tick(self, now: float) -> bool:
        self._laser.point(self._place, now)
        return False
