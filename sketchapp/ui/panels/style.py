"""Restyling the selection. It shows only the rows that apply to what is selected."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from sketchapp.document.elements import Element
from sketchapp.editing import labels, moving, styling, themes
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box
from sketchapp.recognition.vocabulary import CONNECTORS, Role
from sketchapp.render import painter
from sketchapp.render.connectors import CURVED, ELBOWED, STRAIGHT, Connector, Course, connector_marks
from sketchapp.render.palette import tint_on, visible
from sketchapp.settings import COLOURS
from sketchapp.ui import colour_picker
from sketchapp.ui.colour_picker import ColourPicker
from sketchapp.ui.handles import frame_of
from sketchapp.ui.input.events import Key, Typed
from sketchapp.ui.layout import TARGET, Column, box_at, columns, grid, grid_height
from sketchapp.ui.panels.nibs import COLOUR_NAMES
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Action, Widgets

_WIDTH, _TITLE_WIDTH = 430.0, 62.0
_FILLS = {"Blue": "#dbe7fd", "Red": "#fde0e2", "Green": "#d9f2e1", "Yellow": "#fdf0c4", "Grey": "#e8eaee"}
_WIDTHS = {"Thin": 1.3, "Medium": 2.2, "Thick": 3.8}
_ROUTES = {"Straight": STRAIGHT, "Curved": CURVED, "Elbowed": ELBOWED}
_HEADS = (None, "open", "filled triangle", "triangle", "filled diamond", "diamond", "dot")
_SIZE_STEP = 1.2


class Row(NamedTuple):
    """One line of the panel."""

    title: str
    paint: Callable[[Widgets, Box], object]
    height: float = TARGET


class EditingPanel(Panel):
    """One that stays open while things are tried, so that Undo and Redo work through it."""

    def on_key(self, event: Key | Typed) -> None:
        history, name = self.app.board.session.history, event.name if isinstance(event, Key) else ""
        if name == "ctrl+z":
            history.undo()
        elif name in ("ctrl+y", "ctrl+shift+z"):
            history.redo()


def beside_selection(ui: Widgets, app: Shell, width: float, height: float) -> Box:
    """On whichever side of the window leaves more of the selection in view."""
    is_on_left = app.board.view.logical(frame_of(app.board)).centre.real < ui.screen.centre.real
    return box_at(ui.screen.right - width - 14 if is_on_left else 80, 80, width, min(height, ui.screen.height - 96))


class Style(EditingPanel):
    """Colour, fill, line, route, heads, text and symbol."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._picker: tuple[str, ColourPicker] | None = None  # with the title of its row
        self._shows_symbols = False

    def _doing(self, change: Callable[..., object], *values: Any) -> Action:
        board = self.app.board
        return lambda: board.edit("Restyle", lambda editor: change(editor, board.selection, *values))

    def _rows(self) -> Iterator[Row]:
        board = self.app.board
        editor = Editor(board.elements)
        elements = styling.whole_elements(editor, board.selection)
        shapes = [each for each in elements if not each.item.is_text]
        joins = [each.connector for each in shapes if each.connector]
        yield from self._with_picker(Row("Colour", self._paint_colours))
        if nodes := [each for each in shapes if editor.symbol(each).role in (Role.NODE, Role.DRAWING)]:
            yield from self._with_picker(Row("Fill", partial(self._paint_fills, nodes[0].fill)))
        if strokes := [board.sketch.strokes[key] for key in (shapes[0].strokes if shapes else ())]:
            is_dashed = joins[0].dashed if joins else bool(shapes[0].dashed)
            options = [
                (name, each == strokes[0].style.width, self._doing(styling.set_width, each))
                for name, each in _WIDTHS.items()
            ]
            yield _choices("Line", [*options, ("Dashed", is_dashed, self._doing(styling.set_dashed, not is_dashed))])
        if joins:
            style = joins[0].course.style
            yield _choices(
                "Route", [(name, each == style, self._doing(styling.set_route, each)) for name, each in _ROUTES.items()]
            )
            for at, title in enumerate(("Start", "End")):
                yield Row(title, partial(self._paint_heads, title, at, joins[0].heads[at]))
        if texts := [each for each in styling.texts_in(editor, board.selection) if labels.pieces_of(editor, each)]:
            yield self._text_row(editor, texts)
        yield from self._symbol_rows(editor, shapes)
        if len(shapes) > 1:
            yield _choices("Theme", [(name, False, partial(apply_theme, self.app, name)) for name in themes.THEMES])

    def _with_picker(self, row: Row) -> Iterator[Row]:
        yield row
        if self._picker and self._picker[0] == row.title:
            yield Row("", self._picker[1].paint, colour_picker.HEIGHT)

    def _paint_picker_button(self, ui: Widgets, box: Box, title: str, picker: ColourPicker) -> None:
        is_open = bool(self._picker and self._picker[0] == title)
        toggle = partial(setattr, self, "_picker", None if is_open else (title, picker))
        ui.button(box, toggle, icon="palette", tip=f"Another {title.lower()}", chosen=is_open, flat=True)

    def _paint_colours(self, ui: Widgets, box: Box) -> None:
        *slots, last = columns(box, len(COLOURS) + 1, 4)
        for slot, colour in zip(slots, COLOURS, strict=True):
            shown = visible(colour or None, self.app.board.stage.palette)
            ui.swatch(slot, shown, self._doing(styling.set_colour, colour or None), COLOUR_NAMES[colour])
        picker = ColourPicker(COLOURS[1], lambda colour: self._doing(styling.set_colour, colour)())
        self._paint_picker_button(ui, last, "Colour", picker)

    def _paint_fills(self, now: str | None, ui: Widgets, box: Box) -> None:
        first, *slots, last = columns(box, len(_FILLS) + 2, 4)
        ui.button(first, self._doing(styling.set_fill, None), icon="ban", tip="No fill", chosen=not now, flat=True)
        for slot, (name, colour) in zip(slots, _FILLS.items(), strict=True):
            fill = f"{colour}ff"
            shown = tint_on(self.app.board.stage.palette, fill)
            ui.swatch(slot, shown, self._doing(styling.set_fill, fill), f"{name} fill", now == fill, 13)
        picker = ColourPicker(
            now or _FILLS["Blue"], lambda colour: self._doing(styling.set_fill, f"{colour}ff")(), True
        )
        self._paint_picker_button(ui, last, "Fill", picker)

    def _paint_heads(self, title: str, at: int, now: str | None, ui: Widgets, box: Box) -> None:
        for slot, head in zip(columns(box, len(_HEADS), 4), _HEADS, strict=True):
            ui.button(
                slot, self._doing(styling.set_head, at, head), tip=f"{title}: {head or 'plain'}", chosen=head == now
            )
            tips = slot.centre + np.array([-17, 17]) * (1 if at else -1)
            sample = Connector(Course(STRAIGHT, tips), (None, head), False)
            painter.paint_marks(ui.canvas, connector_marks(sample, 1.6, None, 0.7), self.app.board.stage.palette)

    def _text_row(self, editor: Editor, texts: list[Element]) -> Row:
        size, is_bold = labels.usual_size(editor, texts) or 1, labels.pieces_of(editor, texts[0])[0].bold

        def setting(size: float | None, bold: bool | None) -> Action:
            return self._doing(lambda now, chosen: styling.set_type(now, styling.texts_in(now, chosen), size, bold))

        smaller, larger = (
            ("Smaller", False, setting(size / _SIZE_STEP, None)),
            ("Larger", False, setting(size * _SIZE_STEP, None)),
        )
        return _choices("Text", [smaller, larger, ("Bold", is_bold, setting(None, not is_bold))])

    def _symbol_rows(self, editor: Editor, shapes: list[Element]) -> Iterator[Row]:
        roles: Sequence[Role] = ()
        if any(map(editor.is_node, shapes)):
            roles = (Role.NODE,)
        elif any(each.connector for each in shapes):
            roles = CONNECTORS
        names = [
            label for label, symbol in editor.vocabulary.symbols.items() if symbol.role in roles and label != "table"
        ]
        if not names:
            return
        if not self._shows_symbols:
            yield _choices("Symbol", [("Change into…", False, partial(setattr, self, "_shows_symbols", True))])
            return

        def paint(ui: Widgets, box: Box) -> None:
            for slot, label in zip(grid(box, len(names), 3), names, strict=True):
                is_now = all(each.item.label == label for each in shapes)
                ui.button(slot, self._doing(styling.set_symbol, label), label.replace("-", " "), chosen=is_now)

        yield Row("Symbol", paint, grid_height(len(names), 3))

    def paint(self, ui: Widgets) -> None:
        if not self.app.board.selection:
            self.close()
            return
        rows = list(self._rows())
        height = sum(row.height + 4 for row in rows) - 4
        room = self.popup(ui, beside_selection(ui, self.app, _WIDTH, height + 16))
        with ui.scrolling("style", room, height) as top:
            column = Column(room._replace(top=top))
            for row in rows:
                box = column.take(row.height)
                ui.label(box_at(box.left + 6, box.top, _TITLE_WIDTH, TARGET), row.title, 14, ui.theme.quiet)
                row.paint(ui, box._replace(left=box.left + _TITLE_WIDTH))


def _choices(title: str, options: Sequence[tuple[str, bool, Action]]) -> Row:
    return Row(title, lambda ui, box: ui.choices(box, options))


def apply_theme(app: Shell, name: str) -> None:
    """To the selection and all that it holds, or with none to the whole sketch."""
    board = app.board

    def change(editor: Editor) -> None:
        elements = moving.family(editor, board.selection)[0] if board.selection else board.elements
        themes.apply_theme(editor, elements, themes.THEMES[name])

    if not board.edit("Theme", change):
        app.say("There is no diagram to give a theme")


class Themes(EditingPanel):
    """Chooses a theme for the selection, or for the whole sketch."""

    def paint(self, ui: Widgets) -> None:
        room = self.popup(ui, Box.at(complex(ui.screen.centre.real, 110), _WIDTH, TARGET + 16))
        ui.choices(room, [(name, False, partial(apply_theme, self.app, name)) for name in themes.THEMES])
