"""The main menu."""

import math

from sketchapp.ink.geometry import Box
from sketchapp.render.fonts import text_width
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.shell import POPUP_MARGIN, Panel, Shell
from sketchapp.ui.widgets import Widgets

_ENTRIES = (
    "new", "library", "open", "export", "versions", "pages", "present", "space", "insert picture", "paste", "all",
    "layered", "tree", "radial", "theme", "type anyway", "handwriting", "teach", "learnt", "settings", "diagnostics",
    "fullscreen", "quit",
)  # fmt: skip
_COLUMN_WIDTH = 310
_SHORTCUT_SIZE = 12


class Menu(Panel):
    """The commands that have no button of their own, in two columns if one would not fit the window."""

    def __init__(self, app: Shell, button: Box) -> None:
        super().__init__(app)
        self._corner = complex(button.left - 5, button.bottom + 11)

    def paint(self, ui: Widgets) -> None:
        fits_one_column = self._corner.imag + TARGET * len(_ENTRIES) + 3 * POPUP_MARGIN < ui.screen.bottom
        across = 1 if fits_one_column else 2
        rows = math.ceil(len(_ENTRIES) / across)
        box = box_at(self._corner.real, self._corner.imag, _COLUMN_WIDTH * across, TARGET * rows + 2 * POPUP_MARGIN)
        with self.scrolling_popup(ui, box) as room:
            for at, command in enumerate(COMMANDS[name] for name in _ENTRIES):
                column, row = divmod(at, rows)
                line = columns(box_at(room.left, room.top + TARGET * row, room.width, TARGET), across)[column]
                action = command.bound(self.app)
                ui.button(line, action and self.then_close(action), command.title, command.icon, flat=True)
                keys = line._replace(left=line.right - 12 - text_width(command.shortcut, _SHORTCUT_SIZE))
                ui.label(keys, command.shortcut, _SHORTCUT_SIZE, ui.theme.quiet)
