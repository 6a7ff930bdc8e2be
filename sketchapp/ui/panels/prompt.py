"""Asking for text, by keyboard, input method, on-screen keys or handwriting; and asking for a yes."""

from collections.abc import Callable, Sequence
from functools import partial

import skia

from sketchapp.engine.requests import ReadText
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.render import painter
from sketchapp.render.fonts import caret_offset, is_right_to_left
from sketchapp.render.scene import Text
from sketchapp.ui.input.contacts import Press
from sketchapp.ui.input.events import Key, Typed
from sketchapp.ui.panels.pad import Pad
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import TARGET, Action, Region, Widgets, box_at, columns, wrapped

_KEYS = (
    ("1234567890-=", "qwertyuiop[]", "asdfghjkl;'\\", "zxcvbnm,./`"),
    ("!@#$%^&*()_+", "QWERTYUIOP{}", 'ASDFGHJKL:"|', "ZXCVBNM<>?~"),
)
_SIZE = 19


class Prompt(Panel):
    def __init__(
        self,
        app: Shell,
        title: str,
        text: str,
        done: Callable[[str], object],
        verb: str = "Done",
        back: Panel | None = None,
    ) -> None:
        super().__init__(app)
        self.title, self.text, self._done, self._verb, self._back = title, text, done, verb, back
        self.caret, self.caret_box = len(text), Box(0, 0, 0, 0)
        self._composing, self._shifted, self._writing = "", False, False
        self._pad = Pad("Write here", self._read_pad)

    def close(self) -> None:
        self.app.show(self._back)

    def set_text(self, text: str, caret: int) -> None:
        self.text, self.caret = text, min(max(caret, 0), len(text))

    def insert(self, text: str) -> None:
        self.set_text(self.text[: self.caret] + text + self.text[self.caret :], self.caret + len(text))
        self._composing, self._shifted = "", False

    def accept(self) -> None:
        self.close()
        self._done(self.text)

    def on_key(self, event: Key | Typed) -> None:
        text, caret = self.text, self.caret
        rightwards = -1 if is_right_to_left(text) else 1
        if isinstance(event, Typed):
            self._composing = event.text if event.composing else ""
            self.insert(event.text) if not event.composing else None
        elif self._composing:
            return  # the input method has the keys
        elif event.name in ("return", "enter"):
            self.accept()
        elif event.name == "shift+return":
            self.insert("\n")
        elif event.name == "backspace" and caret:
            self.set_text(text[: caret - 1] + text[caret:], caret - 1)
        elif event.name == "delete":
            self.set_text(text[:caret] + text[caret + 1 :], caret)
        elif event.name in (
            moves := {"left": caret - rightwards, "right": caret + rightwards, "home": 0, "end": len(text)}
        ):
            self.set_text(text, moves[event.name])

    def _read_pad(self) -> None:
        self.app.board.session.ask(ReadText(list(self._pad.strokes)), lambda text: self.set_text(text, len(text)))

    def _clear(self) -> None:
        self._pad.strokes = []
        self.set_text("", 0)

    def paint_field(self, ui: Widgets, box: Box) -> None:
        shown = (self.text[: self.caret] + self._composing + self.text[self.caret :]).replace("\n", "↵")
        before, through = (caret_offset(shown, end, _SIZE) for end in (self.caret, self.caret + len(self._composing)))
        left = box.left + 14 - max(through - box.width + 28, 0)

        def place_caret(press: Press, place: complex) -> None:
            self.caret = min(
                range(len(self.text) + 1), key=lambda at: abs(left + caret_offset(shown, at, _SIZE) - place.real)
            )

        ui.outline(box, ui.theme.accent, width=1.5)
        ui.add(Region(box, raw=place_caret))
        self.caret_box = box_at(left + through, box.top + 10, 1.5, box.height - 20)
        with skia.AutoCanvasRestore(ui.canvas):
            ui.canvas.clipRect(painter.rect(box.grown(-4)))
            painter.paint_text(
                ui.canvas, Text(literal(shown), complex(left, box.centre.imag + 7), _SIZE), ui.theme.text
            )
            ui.fill(box_at(left + min(before, through), box.bottom - 10, abs(through - before), 1.5), ui.theme.text, 0)
            ui.fill(self.caret_box, ui.theme.accent, 0)

    def paint_entry(self, ui: Widgets, box: Box) -> None:
        """Keys or a writing pad, in five rows, the last of which is the same for both."""
        rows = [box_at(box.left, box.bottom - 48 * (5 - row) + 4, box.width, TARGET) for row in range(5)]
        if self._writing:
            self._pad.paint(ui, Box.union(rows[:4]), self.app.board.stage.palette)
        for row, keys in zip(rows, () if self._writing else _KEYS[self._shifted], strict=False):
            places = columns(row, 12, 4)
            for place, key in zip(places[12 - len(keys) :], keys, strict=True):
                ui.button(place, partial(self.insert, key), key)
            if len(keys) < 12:
                ui.button(
                    places[0],
                    partial(setattr, self, "_shifted", not self._shifted),
                    icon="arrow-big-up",
                    tip="Shift",
                    chosen=self._shifted,
                )
        places = columns(rows[4], 12, 4)
        ui.button(
            Box.union(places[:3]),
            partial(setattr, self, "_writing", not self._writing),
            *(("Keys", "keyboard") if self._writing else ("Write", "signature")),
        )
        ui.button(Box.union(places[3:7]), partial(self.insert, " "), "Space")
        ui.button(places[7], partial(self.on_key, Key("backspace")), icon="delete", tip="Backspace")
        ui.button(Box.union(places[8:10]), self._clear, "Clear")
        ui.button(Box.union(places[10:]), self.accept, self._verb, primary=True)

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 660, 388)
        self.paint_field(ui, room._replace(bottom=room.top + 48))
        self.paint_entry(ui, room)


class NotePrompt(Prompt):
    """For text that belongs in the sketch, and is not to be lost by quitting before it is accepted."""

    def keep_work(self) -> None:
        if self.text.strip():
            self.accept()


class Confirm(Panel):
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
