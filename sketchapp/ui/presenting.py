"""Presenting: a page at a time on the whole screen, with no controls and no sign of recognition."""

from functools import partial

from sketchapp.ink.geometry import Box
from sketchapp.ui import turning
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.shell import Shell
from sketchapp.ui.tools.laser import Laser
from sketchapp.ui.widgets import Action, Region, Widgets

LASER = "laser"
_FAR = 10**6  # pages
_TURNS = {
    **dict.fromkeys(("right", "down", "page down", "space", "return"), 1),
    **dict.fromkeys(("left", "up", "page up", "backspace"), -1),
}
_ENDS = {"home": -_FAR, "end": _FAR}
_TOOLS = {
    LASER: ("l", "scan-search"),
    "pen": ("p", "pen"),
    "highlighter": ("h", "highlighter"),
    "eraser": ("e", "eraser"),
}
_PASSED_ON = ("ctrl+z", "ctrl+y", "ctrl+shift+z", "ctrl+q", "f11")  # no other shortcut may put a panel before the room
_SURROUND = "#000000"


class Presentation:
    """It begins when it is made, and takes the keys until it ends."""

    def __init__(self, app: Shell) -> None:
        self._app, self._before = app, (app.tool, app.fullscreen, app.board.view.zoom)
        self.laser, self.shows_bar = Laser(), True
        self._page, self._size = turning.current_page(app.board), 0j
        app.fullscreen = True
        app.tool = app.tool if app.tool in _TOOLS else "pen"
        app.board.present(True)
        self.follow_window()

    def end(self) -> None:
        """Brings back the tool, the zoom and the window, at the page that was on show."""
        app, board = self._app, self._app.board
        app.presentation, number = None, turning.current_page(board)
        app.tool, app.fullscreen, zoom = self._before
        board.present(False)
        if board.pages:
            board.view.zoom = zoom
            turning.show_page(board, number)

    def follow_window(self) -> None:
        """The page goes on filling it."""
        board = self._app.board
        if board.pages and board.view.size != self._size:
            turning.show_page(board, self._page, filling=True)
        self._page, self._size = turning.current_page(board), board.view.size

    def turn(self, step: int) -> None:
        turning.turn_page(self._app.board, step, filling=True)

    def takes_key(self, name: str) -> bool:
        """Acts on it. Returns False for the few that the app is to have as usual."""
        tool = next((tool for tool, (key, _) in _TOOLS.items() if key == name), None)
        self.shows_bar = False
        if name in ("escape", "f5"):
            self.end()
        elif name in _TURNS or (name in _ENDS and self._app.board.pages):
            self.turn((_TURNS | _ENDS)[name])
        elif tool:
            self._app.tool = tool
        return name not in _PASSED_ON

    def _paint_surround(self, ui: Widgets) -> None:
        """The pages before and after are hidden. Beside the page there is room to write."""
        board, screen = self._app.board, ui.screen
        page = board.view.logical(board.pages.sheets[turning.current_page(board)].box)
        if page.top > screen.top:
            ui.fill(screen._replace(bottom=page.top), _SURROUND, 0)
        if page.bottom < screen.bottom:
            ui.fill(screen._replace(top=page.bottom), _SURROUND, 0)

    def paint(self, ui: Widgets) -> None:
        app = self._app
        if app.board.pages:
            self._paint_surround(ui)
        if not self.shows_bar:
            corner = box_at(ui.screen.left, ui.screen.bottom - TARGET, TARGET, TARGET)
            ui.fill(Box.at(corner.centre, 6, 6), "#888888", 3, 0.35)
            ui.add(Region(corner, "Show the controls", partial(setattr, self, "shows_bar", True)))
            return
        buttons: list[tuple[str, str, Action, bool]] = [
            ("chevron-left", "Previous page  (Left)", partial(self.turn, -1), False),
            ("chevron-right", "Next page  (Right)", partial(self.turn, 1), False),
            *(
                (icon, f"{tool.capitalize()}  ({key.upper()})", partial(setattr, app, "tool", tool), app.tool == tool)
                for tool, (key, icon) in _TOOLS.items()
            ),
            ("x", "Stop presenting  (Esc)", self.end, False),
        ]
        bar = box_at(19, ui.screen.bottom - 19 - TARGET, TARGET * len(buttons), TARGET)
        ui.card(bar.grown(5))
        for place, (icon, tip, action, chosen) in zip(columns(bar, len(buttons), 0), buttons, strict=True):
            ui.button(place, action, icon=icon, tip=tip, chosen=chosen, flat=True)
