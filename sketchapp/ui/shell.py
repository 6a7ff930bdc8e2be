"""What panels and commands may use of the app."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Sketch
from sketchapp.ink.geometry import Box
from sketchapp.settings import Settings
from sketchapp.ui.board import Board
from sketchapp.ui.input.events import Key, Sample, Typed
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.widgets import Action, Region, Widgets

if TYPE_CHECKING:
    from sketchapp.ui.presenting import Presentation

POPUP_MARGIN = 8.0  # between the edge of a popup and what is in it


class Shell(Protocol):
    """`App` is one. Panels know it only by this, so that they need not import it."""

    board: Board
    settings: Settings
    panel: "Panel | None"
    presentation: "Presentation | None"
    tool: str
    clipboard: Sketch | None
    fullscreen: bool
    showing_meaning: bool
    pen_source: str
    last_samples: list[Sample]
    spotlight: Box | None  # a part of the world that is being pointed out

    def show(self, panel: "Panel | None") -> None:
        """Puts this panel in front in place of any other. None leaves the canvas bare."""

    def say(self, text: str, offer: tuple[str, Action] | None = None, warning: bool = False) -> None:
        """Shows a notice for a while. `offer` is the text and the action of its button."""

    def change(self, **settings: object) -> None:
        """Changes these settings, and saves them in the background."""

    def pick(self, prompt: str, chosen: Callable[[complex], None]) -> None:
        """Asks for a tap on the canvas, and gives `chosen` its place in the world. Escape calls it off."""

    def open(self, source: Path | Callable[[], Opening]) -> None:
        """Leaves this sketch for another, over the next frames."""

    def quit(self) -> None:
        """Quits once the work is saved and any export is written."""

    def stay(self) -> None:
        """Calls off quitting or leaving the sketch."""


class Panel:
    """Something in front of the canvas. A press outside it closes it."""

    foot_top = math.inf  # where it begins, if it stands at the foot of the window; notices then go above it

    def __init__(self, app: Shell) -> None:
        self.app = app

    def paint(self, ui: Widgets) -> None:
        """Lays the panel out afresh and paints it. Its controls take presses until the next time."""
        raise NotImplementedError

    def on_key(self, event: Key | Typed) -> None:
        """While it is in front it gets the keys, but for Escape, F11 and Ctrl+Q."""

    def close(self) -> None:
        self.app.show(None)

    def keep_work(self) -> None:
        """The sketch is about to be left: anything entered here that belongs in it must go in now."""

    def then_close(self, action: Action) -> Action:
        """An action that closes the panel first."""

        def run() -> None:
            self.close()
            action()

        return run

    def popup(self, ui: Widgets, box: Box) -> Box:
        """A card as near this box as the window allows, which a press outside closes. Returns the room inside."""
        ui.add(Region(ui.screen, action=self.close))
        box = ui.kept_on_screen(box)
        ui.card(box)
        return box.grown(-POPUP_MARGIN)

    @contextmanager
    def scrolling_popup(self, ui: Widgets, box: Box) -> Iterator[Box]:
        """A popup that scrolls if it is taller than the window. Gives the room for all of its content."""
        most, content = ui.screen.height - 2 * POPUP_MARGIN, box.height - 2 * POPUP_MARGIN
        if box.height <= most:
            yield self.popup(ui, box)
            return
        room = self.popup(ui, box._replace(bottom=box.top + most))
        with ui.scrolling(type(self).__name__, room, content) as top:
            yield box_at(room.left, top, room.width, content)

    def sheet(self, ui: Widgets, title: str, width: float, height: float) -> Box:
        """A titled card in the middle of the screen. Returns the room inside."""
        ui.fill(ui.screen, "#000000", 0, 0.28)
        ui.add(Region(ui.screen))  # a stray touch must not throw away what has been entered
        box = Box.at(ui.screen.centre, min(width, ui.screen.width - 16), min(height, ui.screen.height - 16))
        ui.card(box)
        ui.label(box_at(box.left + 22, box.top + 10, box.width - 90, TARGET), title, 19, bold=True)
        ui.button(box_at(box.right - 54, box.top + 10, TARGET, TARGET), self.close, icon="x", tip="Close", flat=True)
        return Box(box.left + 22, box.top + 64, box.right - 22, box.bottom - 20)
