"""Steps through what an export is unsure of. Each answer is one tap, and is a correction like any other."""

import math
from functools import partial

import skia

from sketchapp.editing import correcting
from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import Doubt
from sketchapp.recognition.reading import Correction
from sketchapp.recognition.vocabulary import OTHER, TEXT
from sketchapp.render import painter
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Action, Region, Widgets

_WIDTH, _ACROSS, _ROW = 620, 4, 48
_HEAD = 64  # the height of the question


class Doubts(Panel):
    """A card at the foot of the window that asks about one doubt at a time."""

    def __init__(self, app: Shell, doubts: list[Doubt], then: Action, skip: tuple[str, Action]) -> None:
        """`then` is called once all are answered. `skip` names and does the export without the remaining answers."""
        super().__init__(app)
        self._doubts, self._then, self._skip = doubts, then, skip
        self._at, self._all_symbols = -1, False

    @property
    def doubt(self) -> Doubt:
        return self._doubts[self._at]

    def go_on(self) -> None:
        """Shows the next doubt whose ink is still there, or after the last goes on with the export."""
        board = self.app.board
        while (at := self._at + 1) < len(self._doubts):
            self._at, self._all_symbols = at, False
            if board.sketch.strokes.keys() >= set(self.doubt.item.strokes):
                self._bring_into_view(self.doubt.place)
                self.app.show(self)
                return
        self.app.show(None)
        self._then()

    def _bring_into_view(self, place: Box) -> None:
        """Into the upper half of the window, clear of the card."""
        view = self.app.board.view
        upper = view.box._replace(bottom=view.box.centre.imag + view.box.height / 8).grown(-80 / view.zoom)
        if not upper.encloses(place):
            view.show(place._replace(bottom=place.bottom + 0.8 * place.height), max(view.zoom, 1))
            view.corner += 40j / view.zoom

    def close(self) -> None:
        self.app.show(None)
        self.app.say("Nothing was exported")

    def _answer(self, correction: Correction) -> None:
        board = self.app.board
        if board.sketch.strokes.keys() >= set(correction.strokes):
            board.do(correcting.correct(board.elements, correction))
        self.go_on()

    def _say_text(self, text: str) -> None:
        if text := " ".join(text.split()):
            item = self.doubt.item
            self._answer(Correction(item.strokes, TEXT, text=text, keep_ink=item.keep_ink))

    def _say_label(self, label: str) -> None:
        self._answer(correcting.labelled(self.app.board.session.pack, self.doubt.item, label))

    def _choices(self) -> list[tuple[str, Action]]:
        """The best guess comes first."""
        item = self.doubt.item
        guesses = list(dict.fromkeys(filter(None, [item.text or item.label, *(each for each, _ in item.alternatives)])))
        rewrite = partial(self.app.show, Prompt(self.app, "The right text", item.text or "", self._say_text, back=self))
        if item.is_text:
            texts = [(text, partial(self._say_text, text)) for text in guesses[: 2 * _ACROSS - 2]]
            return [*texts, ("Rewrite or type", rewrite), ("Just a drawing", partial(self._say_label, OTHER))]
        symbols = self.app.board.session.pack.vocabulary.symbols
        labels = [*guesses, *symbols] if self._all_symbols else guesses
        choices: list[tuple[str, Action]] = [
            ("Just a drawing" if label == OTHER else label.replace("-", " "), partial(self._say_label, label))
            for label in dict.fromkeys([*labels, OTHER])
        ]
        more = [] if self._all_symbols else [("Another symbol", partial(setattr, self, "_all_symbols", True))]
        return [*choices, *more, ("This is text", rewrite)]

    def _point_out(self, ui: Widgets) -> None:
        """Its ink is shown as it was drawn, even where the canvas has replaced it."""
        board = self.app.board
        place = board.view.logical(self.doubt.place).grown(8)
        ui.fill(place, board.stage.palette.paper, 8, 0.75)
        ui.outline(place, ui.theme.accent, 8, 1.5)
        with skia.AutoCanvasRestore(ui.canvas):
            painter.look_at(ui.canvas, board.view.offset / board.view.scale, board.view.zoom)
            for stroke in filter(None, map(board.sketch.strokes.get, self.doubt.item.strokes)):
                painter.paint_ink(ui.canvas, stroke, board.stage.palette, tint=ui.theme.accent)

    def paint(self, ui: Widgets) -> None:
        self._point_out(ui)
        choices = self._choices()
        height = _HEAD + _ROW * math.ceil(len(choices) / _ACROSS) + TARGET + 32
        card = ui.kept_on_screen(
            box_at(ui.screen.centre.real - _WIDTH / 2, ui.screen.bottom - height - 14, _WIDTH, height)
        )
        ui.add(Region(ui.screen))  # a stray touch must not call the export off
        ui.card(card)
        self.foot_top = card.top
        room = card.grown(-14)
        count = f"Before exporting: {self._at + 1} of {len(self._doubts)}"
        ui.label(box_at(room.left + 4, room.top, room.width, 20), count, 13, ui.theme.quiet)
        question = f"{self.doubt.sentence}. What is it?"
        ui.label(box_at(room.left + 4, room.top + 22, room.width - 8, 28), question, 16, bold=True)
        for at, (text, action) in enumerate(choices):
            row = box_at(room.left, room.top + _HEAD - 4 + _ROW * (at // _ACROSS), room.width, TARGET)
            ui.button(columns(row, _ACROSS, 4)[at % _ACROSS], action, text, primary=at == 0)
        foot = columns(room._replace(top=room.bottom - TARGET), _ACROSS, 4)
        ui.button(foot[0], self.close, "Cancel", flat=True)
        ui.button(foot[-1], self._skip_the_rest, self._skip[0], flat=True)

    def _skip_the_rest(self) -> None:
        self.app.show(None)
        self._skip[1]()
