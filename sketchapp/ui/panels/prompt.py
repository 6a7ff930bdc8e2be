"""Asking for text, by keyboard, input method, on-screen keys or handwriting; and asking for a yes."""

from collections.abc import Callable, Sequence
from functools import partial

import skia

from sketchapp.engine.requests import ReadText
from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.render.wrapping import TextBlock
from sketchapp.ui.input.events import Key, Typed
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.pad import Pad
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.text.field import TextField
from sketchapp.ui.widgets import Action, Region, Widgets, wrapped

_KEYS = (
    ("1234567890-=", "qwertyuiop[]", "asdfghjkl;'\\", "zxcvbnm,./`"),
    ("!@#$%^&*()_+", "QWERTYUIOP{}", 'ASDFGHJKL:"|', "ZXCVBNM<>?~"),
)
_SIZE = 19
_INSET = 14.0  # of the text in a prompt's field
_KEY_GAP = 4.0
ENTRY_HEIGHT = 5 * TARGET + 4 * _KEY_GAP


class TextPanel(Panel):
    """A panel with a text field, and the keys and writing pad that fill it for someone who has only a pen."""

    verb = "Done"

    def __init__(self, app: Shell, field: TextField) -> None:
        super().__init__(app)
        self.field = field
        self.caret_box = Box(0, 0, 0, 0)  # on screen, for an input method's window to stand by
        self._shifted = self._writing = False
        self._pad = Pad("Write here", self._read_pad)
        self._written: tuple[str, tuple[int, int]] | None = None  # the text and selection that the last reading left
        field.model.select_all()

    @property
    def text(self) -> str:
        return self.field.text

    def accept(self) -> None:
        """What Enter and the main button do."""
        raise NotImplementedError

    def on_key(self, event: Key | Typed) -> None:
        if event in (Key("return"), Key("enter")) and not self.field.model.composing:
            self.accept()
        else:
            self.field.on_key(event)

    def _press_key(self, event: Key | Typed) -> None:
        self._shifted = False
        self.field.on_key(event)

    def _read_pad(self) -> None:
        self.app.board.session.ask(ReadText(list(self._pad.strokes)), self._take_reading)

    def _take_reading(self, text: str) -> None:
        """Each reading is of all that is on the pad, so it takes the place of the last."""
        model = self.field.model
        if self._written == (model.text, model.selection):
            model.undo()
        self._written = None
        if text:
            start, end = model.selection
            follows_word = start == end and model.text[start - 1 : start].strip() != ""
            precedes_word = start == end and model.text[end : end + 1].isalnum()
            if follows_word != precedes_word:  # within a word, it needs no space
                text = f" {text}" if follows_word else f"{text} "
            self.field.insert(text)
            self._written = model.text, model.selection

    def _clear(self) -> None:
        self._pad.strokes, self._written = [], None
        self.field.model.select_all()
        self.field.insert("")

    def paint_entry(self, ui: Widgets, box: Box) -> None:
        """Keys or a writing pad at the foot of this box, in five rows, the last of which is the same for both."""
        top = box.bottom - ENTRY_HEIGHT
        rows = [box_at(box.left, top + row * (TARGET + _KEY_GAP), box.width, TARGET) for row in range(5)]
        if self._written not in (None, (self.text, self.field.model.selection)):
            self._pad.strokes, self._written = [], None  # the user has gone on, so the pad begins afresh
        if self._writing:
            self._pad.paint(ui, Box.union(rows[:4]), self.app.board.stage.palette)
        else:
            self._paint_keys(ui, rows[:4])
        places = columns(rows[4], 12, _KEY_GAP)
        ui.button(
            Box.union(places[:2]),
            partial(setattr, self, "_writing", not self._writing),
            *(("Keys", "keyboard") if self._writing else ("Write", "signature")),
        )
        copy = partial(self._press_key, Key("ctrl+c")) if self.field.model.selected else None
        ui.button(places[2], copy, icon="copy", tip="Copy")
        ui.button(places[3], partial(self._press_key, Key("ctrl+v")), icon="clipboard-paste", tip="Paste")
        ui.button(Box.union(places[4:7]), partial(self._press_key, Typed(" ")), "Space")
        ui.button(places[7], partial(self._press_key, Key("backspace")), icon="delete", tip="Backspace")
        ui.button(places[8], partial(self._press_key, Key("shift+return")), "↵", tip="New line")
        ui.button(places[9], self._clear, icon="trash-2", tip="Clear")
        ui.button(Box.union(places[10:]), self.accept, self.verb, primary=True)

    def _paint_keys(self, ui: Widgets, rows: list[Box]) -> None:
        for row, keys in zip(rows, _KEYS[self._shifted], strict=True):
            places = columns(row, 12, _KEY_GAP)
            for place, key in zip(places[12 - len(keys) :], keys, strict=True):
                ui.button(place, partial(self._press_key, Typed(key)), key)
            if len(keys) < 12:
                shift = partial(setattr, self, "_shifted", not self._shifted)
                ui.button(places[0], shift, icon="arrow-big-up", tip="Shift", chosen=self._shifted)


class Prompt(TextPanel):
    """Asks for a line of text. What it starts with is selected, so that typing or writing replaces it."""

    def __init__(
        self,
        app: Shell,
        title: str,
        text: str,
        done: Callable[[str], object],
        verb: str = "Done",
        back: Panel | None = None,
    ) -> None:
        super().__init__(app, TextField(TextBlock(text, size=_SIZE), self.text_changed, one_line=True))
        self.title, self.verb, self._done, self._back = title, verb, done, back
        self._scrolled = 0.0

    def text_changed(self) -> None:
        """For a panel that follows the text as it is typed."""

    def close(self) -> None:
        self.app.show(self._back)

    def accept(self) -> None:
        self.close()
        self._done(self.text)

    def paint_field(self, ui: Widgets, box: Box) -> None:
        layout, caret, room = self.field.layout, self.field.caret_box, box.width - 2 * _INSET
        spare = room - layout.box.width
        self._scrolled = min(max(self._scrolled, caret.left - room), caret.left, max(-spare, 0))
        indent = max(spare, 0) if layout.rows[0].right_to_left else 0
        origin = complex(box.left + _INSET + indent - self._scrolled, box.centre.imag - layout.box.height / 2)
        ui.outline(box, ui.theme.accent, width=1.5)
        ui.add(Region(box, "Text", raw=lambda press, place: self.field.on_press(press, place - origin)))
        self.caret_box = caret.moved(origin)
        with skia.AutoCanvasRestore(ui.canvas):
            ui.canvas.clipRect(painter.rect(box.grown(-4)))
            ui.canvas.translate(origin.real, origin.imag)
            self.field.paint(ui.canvas, ui.theme.text, ui.theme.accent)

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 660, 388)
        self.paint_field(ui, room._replace(bottom=room.top + 48))
        self.paint_entry(ui, room)


class Confirm(Panel):
    """Asks before something is done. Cancel comes first, the last option stands out, and closing shows `back`."""

    def __init__(
        self, app: Shell, title: str, text: str, options: Sequence[tuple[str, Action]], back: Panel | None = None
    ) -> None:
        super().__init__(app)
        self._title, self._text, self._options, self._back = title, text, options, back

    def close(self) -> None:
        self.app.show(self._back)

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self._title, 520, 150 + 22.5 * len(wrapped(self._text, 15, 476)))
        ui.paragraph(room, self._text)
        options = [("Cancel", lambda: None), *self._options]
        for at, (place, (text, action)) in enumerate(
            zip(columns(room._replace(top=room.bottom - TARGET), len(options)), options, strict=True)
        ):
            ui.button(place, self.then_close(action), text, primary=at == len(options) - 1)
