"""The text editor as a control: it takes keys, an input method's text and presses, and paints itself."""

from collections.abc import Callable

import pygame
import skia

from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.render.wrapping import TextBlock
from sketchapp.ui.input.contacts import Phase, Press
from sketchapp.ui.input.events import Key, Typed
from sketchapp.ui.text.layout import Layout
from sketchapp.ui.text.model import Caret, EditedText

_DOUBLE_TAP_MS = 450.0
_TAP_DRIFT = 0.35  # in font sizes; a pen's tap wanders this far without meaning to select
_CARET_WIDTH = 1.5  # on screen
_SELECTION_OPACITY = 0.25
_WAYS = {"left": -1, "right": 1, "up": -1, "down": 1, "home": -1, "end": 1, "backspace": -1, "delete": 1}
_OTHER_NAMES = {"ctrl+shift+z": "ctrl+y", "shift+insert": "ctrl+v", "ctrl+insert": "ctrl+c", "shift+delete": "ctrl+x"}


class TextField:
    """Places are in the block's own units: the caller scales the canvas, and the presses, to suit."""

    def __init__(self, block: TextBlock, changed: Callable[[], object] = lambda: None, one_line: bool = False) -> None:
        """With `one_line`, line feeds are shown as signs."""
        self.block, self.model = block, EditedText(block.text)
        self._changed, self._one_line = changed, one_line
        self._layout = Layout(block)
        self._column: float | None = None  # the x that going up and down keeps to
        self._tap = (0j, float("-inf"), 0)  # the last one's place and time, and how many there have been
        self._pressed_span = (0, 0)

    @property
    def text(self) -> str:
        return self.model.text

    @property
    def layout(self) -> Layout:
        text = self.model.shown[0]
        block = self.block._replace(text=text.replace("\n", "↵") if self._one_line else text)
        if block != self._layout.block:
            self._layout = Layout(block)
        return self._layout

    @property
    def caret_box(self) -> Box:
        return self.layout.caret_box(self.model.shown[1])

    def insert(self, text: str) -> None:
        """In place of the selection."""
        self.model.insert(text)
        self._column = None
        self._changed()

    def on_key(self, event: Key | Typed) -> None:
        before, column, self._column = self.text, self._column, None
        if isinstance(event, Key):
            if not self.model.composing:  # or else the input method has the keys
                self._on_named_key(_OTHER_NAMES.get(event.name, event.name), column)
        elif event.composing:
            self.model.compose(event.text, event.caret)
        else:
            self.model.insert(event.text, typing=True)
        if self.text != before:
            self._changed()

    def _on_named_key(self, name: str, column: float | None) -> None:
        model = self.model
        commands = {
            "ctrl+a": model.select_all,
            "ctrl+z": model.undo,
            "ctrl+y": model.redo,
            "ctrl+c": self._copy,
            "ctrl+x": self._cut,
            "ctrl+v": lambda: model.insert(pasted) if (pasted := pygame.scrap.get_text()) else None,
            "shift+return": lambda: model.insert("\n"),
            "shift+enter": lambda: model.insert("\n"),
        }
        *modifiers, key = name.split("+")
        far, selecting = "ctrl" in modifiers, "shift" in modifiers
        if name in commands:
            commands[name]()
        elif key in ("backspace", "delete"):
            model.delete_to((model.next_word if far else model.next_grapheme)(_WAYS[key]))
        elif key in ("left", "right"):
            model.move_to(self._across(_WAYS[key], far, selecting), selecting)
        elif key in ("up", "down"):
            self._column = self.caret_box.left if column is None else column
            model.move_to(self.layout.down(model.caret, _WAYS[key], self._column), selecting)
        elif key in ("home", "end"):
            text_end = Caret(len(self.text)) if key == "end" else Caret(0, 1)
            model.move_to(text_end if far else self.layout.line_end(model.caret, _WAYS[key]), selecting)

    def _across(self, way: int, by_word: bool, selecting: bool) -> Caret:
        model, layout = self.model, self.layout
        onwards = -way if layout.rows[layout.line_of(model.caret)].right_to_left else way
        if by_word:
            return Caret(model.next_word(onwards), -onwards)
        if selecting:  # in the order of reading, since a selection is one stretch of the text
            return Caret(model.next_grapheme(onwards), -onwards)
        if model.selected:
            return Caret(model.selection[onwards > 0], -onwards)
        return layout.across(model.caret, way)

    def _copy(self) -> None:
        if self.model.selected:
            pygame.scrap.put_text(self.model.selected)

    def _cut(self) -> None:
        self._copy()
        self.model.insert("")

    def on_press(self, press: Press, place: complex) -> None:
        """A tap places the caret, two select a word and three everything. A drag selects."""
        model, self._column = self.model, None
        if model.composing:
            return
        caret = self.layout.caret_at(place)
        tapped, when, taps = self._tap
        is_near = abs(place - tapped) <= _TAP_DRIFT * self.block.size
        if press.phase is Phase.DOWN:
            taps = taps % 3 + 1 if is_near and 0 <= press.sample.time - when < _DOUBLE_TAP_MS else 1
            self._tap = place, press.sample.time, taps
            model.move_to(caret)
            if taps > 1:
                model.select(*(model.word_at(caret) if taps == 2 else (0, len(self.text))))
            self._pressed_span = model.selection
        elif taps == 1 and (not is_near or model.selected):
            model.move_to(caret, selecting=True)
        elif taps == 2 and not is_near:
            (first, last), (start, end) = self._pressed_span, model.word_at(caret)
            model.select(*((last, start) if start < first else (first, end)))

    def paint(self, canvas: skia.Canvas, colour: str, accent: str, pixel: float = 1.0) -> None:
        """`pixel` is how many of the block's units a pixel of the screen is."""
        model, layout = self.model, self.layout
        start, end = model.selection
        if model.composing:
            for box in layout.boxes(start, start + len(model.composing)):
                underline = box._replace(top=box.bottom - _CARET_WIDTH * pixel)
                canvas.drawRect(painter.rect(underline), painter.fill(colour))
        elif start < end:
            for box in layout.boxes(start, end):
                canvas.drawRect(painter.rect(box), painter.fill(accent, _SELECTION_OPACITY))
        for mark in layout.marks:
            painter.paint_text(canvas, mark, colour)
        if model.composing or start == end:
            caret = Box.at(self.caret_box.centre, _CARET_WIDTH * pixel, self.caret_box.height)
            canvas.drawRect(painter.rect(caret), painter.fill(accent))
