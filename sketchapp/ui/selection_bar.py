"""The frame round a selection, its handles, and the buttons above it."""

from sketchapp.ink.geometry import Box
from sketchapp.ui import chrome
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.handles import Does, frame_of, handles_of
from sketchapp.ui.layout import TARGET, Column, columns, grid_height
from sketchapp.ui.panels.style import EditingPanel, beside_selection
from sketchapp.ui.selection_commands import is_connector_selected
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Widgets

_BUTTONS = ("edit text", "style", "insert node", "duplicate", "copy", "text", "picture", "export selection", "delete")
_ALIGNING = ("left", "centre", "right", "top", "middle", "bottom")
_MORE = ("group", "ungroup", "front", "back", "one item", "type anyway", "latex", "markdown", "table")
_HANDLE = 11.0


def paint_frame(ui: Widgets, app: Shell) -> None:
    """The dashed line round the selection."""
    frame, near = app.board.view.logical(frame_of(app.board)), ui.screen.grown(50)  # dashing a huge frame is slow
    seen = Box(
        max(frame.left, near.left),
        max(frame.top, near.top),
        min(frame.right, near.right),
        min(frame.bottom, near.bottom),
    )
    ui.outline(seen, ui.theme.accent, 6, 1.5, dashed=True)


def paint(ui: Widgets, app: Shell) -> None:
    """The frame and its handles, and the buttons unless a panel is open."""
    board = app.board
    if not is_connector_selected(app):
        paint_frame(ui, app)
    for handle in handles_of(board):
        box = Box.at(board.view.logical(Box.at(handle.place, 0, 0)).centre, _HANDLE, _HANDLE)
        radius = _HANDLE if handle.does in (Does.END, Does.MIDDLE) else 3
        ui.fill(box, ui.theme.accent if handle.does is Does.MIDDLE else ui.theme.card, radius)
        ui.outline(box, ui.theme.accent, radius, 1.6)
    if app.panel:
        return
    names = [name for name in _BUTTONS if COMMANDS[name].enabled(app)]
    frame, widths = board.view.logical(frame_of(board)), [TARGET] * (len(names) + 1)
    middle = complex(frame.centre.real, frame.top - 46 if frame.top > 154 else frame.bottom + 50)
    *slots, last = chrome.bar(ui, ui.kept_on_screen(Box.at(middle, sum(widths) + 10, chrome.BAR)).corner, widths)
    for slot, name in zip(slots, names, strict=True):
        chrome.command_button(ui, app, slot, name)
    ui.button(last, lambda: app.show(More(app)), icon="ellipsis", tip="Align, order and more", flat=True)


class More(EditingPanel):
    """Aligning, grouping and ordering."""

    def paint(self, ui: Widgets) -> None:
        app = self.app
        if not app.board.selection:
            self.close()
            return
        column = Column(self.popup(ui, beside_selection(ui, app, 400, TARGET + 20 + grid_height(len(_MORE), 2))))
        names = [*(f"align {side}" for side in _ALIGNING), "distribute across", "distribute down"]
        for slot, name in zip(columns(column.take(), len(names), 2), names, strict=True):
            chrome.command_button(ui, app, slot, name)
        for slot, command in zip(column.grid(len(_MORE), 2), map(COMMANDS.__getitem__, _MORE), strict=True):
            action = command.bound(app)
            ui.button(slot, action and self.then_close(action), command.title, command.icon, flat=True)
