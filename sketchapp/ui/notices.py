"""The short messages at the foot of the window."""

import math
from typing import NamedTuple

from sketchapp.ui.widgets import Action

_MOST_WARNINGS = 2
_LETTERS_A_SECOND, _LEAST_SECONDS, _SECONDS_TO_ACT = 18, 3.0, 6.0


class Notice(NamedTuple):
    """A message, perhaps with a button."""

    text: str
    offer: tuple[str, Action] | None = None
    warning: bool = False
    asks: bool = False  # for a tap on the canvas, so that it stays until `withdraw_question`

    @property
    def seconds(self) -> float:
        """How long it is shown."""
        if self.asks:
            return math.inf
        reading = _LEAST_SECONDS + len(self.text) / _LETTERS_A_SECOND
        return reading + _SECONDS_TO_ACT if self.offer or self.warning else reading


class Notices:
    """A remark takes the place of the one before it, but never of a warning."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []  # the latest last
        self._ends: dict[int, float] = {}  # by each notice's identity
        self._waiting: Notice | None = None

    def add(self, notice: Notice) -> None:
        """It replaces one with the same text, and the oldest warning gives way to a third."""
        others = [each for each in self.shown if each.text != notice.text]
        warnings = [each for each in others if each.warning]
        remarks = [each for each in others if not each.warning]
        self.shown = [*remarks, *warnings, notice] if notice.warning else [*warnings, notice]
        if notice.warning and len(warnings) == _MOST_WARNINGS:
            self.shown.remove(warnings[0])
        self._ends = {id(each): self._ends[id(each)] for each in self.shown[:-1] if id(each) in self._ends}

    def add_when_free(self, notice: Notice) -> None:
        """For what can wait, and must not push aside an offer such as Undo."""
        if any(each.offer and not each.warning for each in self.shown):
            self._waiting = notice
        else:
            self.add(notice)

    def dismiss(self, notice: Notice) -> None:
        self.shown = [each for each in self.shown if each is not notice]

    def withdraw_question(self) -> None:
        self.shown = [each for each in self.shown if not each.asks]

    def withdraw_offers(self) -> None:
        """They were about a sketch that has been closed, or a pack that has been left."""
        self.shown, self._waiting = [each for each in self.shown if not each.offer], None

    def tick(self, now: float) -> bool:
        """Returns whether anything changed."""
        before = self.shown
        self.shown = [each for each in before if now <= self._ends.setdefault(id(each), now + each.seconds)]
        if waiting := self._waiting:
            self._waiting = None
            self.add_when_free(waiting)
        return self.shown != before
