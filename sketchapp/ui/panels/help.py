"""The help sheet."""

import math

from sketchapp.ink.geometry import Box
from sketchapp.render.fonts import text_width
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.layout import box_at, columns
from sketchapp.ui.shell import Panel
from sketchapp.ui.widgets import Widgets

_GESTURES = (
    ("Write or draw anywhere", "Shapes and text turn clean once the pen moves on."),
    ("Scribble over writing", "Erases it. The pen's other end and its button erase anything."),
    ("Hold at a stroke's end", "Snaps it at once."),
    ("Long-press, tap with a finger or right-click", "Corrects an item, and the app learns from it."),
    ("Tap something clean, or lasso it", "Selects it, to drag, resize or restyle. Tap again for its text."),
    ("Fingers, or the wheel", "Pan. Pinch, or hold Ctrl, to zoom."),
    ("There is no Save", "Every stroke is kept as you draw it."),
)
_SHORTCUTS = (
    *((command.title, command.shortcut) for command in COMMANDS.values() if command.keys),
    ("Pan, or move the selection", "Arrows"),
    ("Move it further", "Shift+Arrows"),
    ("Resize a node", "Ctrl+Arrows"),
    ("Close, or leave full screen", "Esc"),
)
_GESTURE_ROW, _SHORTCUT_ROW = 58, 27
_SHORTCUT_ROWS = math.ceil(len(_SHORTCUTS) / 2)
_GESTURES_WIDTH, _SHORTCUTS_WIDTH = 470, 560


def _paint_gestures(ui: Widgets, room: Box) -> None:
    for at, (gesture, effect) in enumerate(_GESTURES):
        line = box_at(room.left, room.top + _GESTURE_ROW * at, _GESTURES_WIDTH, 24)
        ui.label(line, gesture, 15, bold=True)
        ui.label(line.moved(23j), effect, 14, ui.theme.quiet)


def _paint_shortcuts(ui: Widgets, room: Box) -> None:
    for at, (title, keys) in enumerate(_SHORTCUTS):
        column, row = divmod(at, _SHORTCUT_ROWS)
        cell = columns(box_at(room.left, room.top + _SHORTCUT_ROW * row, room.width, 24), 2, 20)[column]
        keys_left = cell.right - text_width(keys, 13) - 1
        ui.label(cell._replace(right=keys_left - 5), title, 14)
        ui.label(cell._replace(left=keys_left), keys, 13, ui.theme.quiet)


class Help(Panel):
    """Every gesture, with the shortcuts beside them, or in a narrow window under them."""

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, "Help", 1080, 870)
        is_wide = room.width >= _GESTURES_WIDTH + _SHORTCUTS_WIDTH
        indent, drop = (_GESTURES_WIDTH, 0) if is_wide else (0, _GESTURE_ROW * len(_GESTURES))
        with ui.scrolling("help", room, drop + _SHORTCUT_ROW * _SHORTCUT_ROWS) as top:
            _paint_gestures(ui, room._replace(top=top))
            _paint_shortcuts(ui, room._replace(left=room.left + indent, top=top + drop))
