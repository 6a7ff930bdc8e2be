"""Teaching a new symbol."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.pack_file import PackFile, checked_name, pack_path, read_pack, save_pack, user_pack_names
from sketchapp.packs import DEFAULT, installed_packs
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import OTHER, SHAPE, TEXT
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.packs import switch_pack
from sketchapp.ui.panels.pad import Pad, paint_fitted
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

if TYPE_CHECKING:
    from sketchapp.learning.teaching import Taught

WANTED, FEWEST = 10, 3  # examples of a new symbol
_LONGEST_NAME = 40


class Teach(Panel):
    """Takes examples of one symbol, lets it be tried, and adds it to a pack."""

    def __init__(self, app: Shell, label: str) -> None:
        super().__init__(app)
        self.label, self.drawn = label, list[list[Stroke]]()
        self._pad, self._trial = Pad("Draw it here, then tap Add"), Pad("Try it here", self._try)
        self._verdict = ""
        self._model: tuple[int, Taught] | None = None  # with the number of examples behind it

    @classmethod
    def begin(cls, app: Shell) -> None:
        """Asks for the symbol's name first."""

        def named(text: str) -> None:
            if (label := "-".join(text.split())[:_LONGEST_NAME]) in ("", TEXT, OTHER):
                raise SketchError(f"A symbol needs a name other than '{TEXT}' and '{OTHER}'")
            app.show(cls(app, label))

        app.show(Prompt(app, "Name the new symbol", "", named, "Next"))

    def _add(self) -> None:
        self.drawn.append(self._pad.strokes)
        self._pad.strokes = []

    def _source(self, name: str, drawn: list[list[Stroke]]) -> PackFile:
        source = (
            read_pack(pack_path(name))
            if name in user_pack_names()
            else PackFile(name, name if name in installed_packs() else DEFAULT)
        )
        pages = [
            Page(
                f"{self.label} {at}",
                Sketch(own),
                Reading([Item(SHAPE, tuple(stroke.id for stroke in own), self.label)]),
            )
            for at, own in enumerate(drawn, 1)
        ]
        return replace(source, name=name, pages=source.pages + pages)

    def _try(self) -> None:
        strokes, drawn, name = list(self._trial.strokes), list(self.drawn), self.app.board.session.pack_name

        def judge() -> str:
            from sketchapp.learning.teaching import fit_pack, from_model

            if not self._model or self._model[0] != len(drawn):
                self._model = len(drawn), from_model(source := self._source(name, drawn), fit_pack(source))
            spotter = self._model[1].spotter
            found = (
                [
                    chances
                    for places, chances in spotter.spot(strokes, [False] * len(strokes))
                    if len(places) == len(strokes)
                ]
                if spotter
                else []
            )
            return f"Recognised as {max(found[0], key=found[0].__getitem__)}" if found else "Not like anything taught"

        if not strokes:
            self._verdict = ""
        elif len(drawn) < FEWEST:
            self._verdict = f"Add at least {FEWEST} examples first"
        else:
            self._verdict = "…"
            self.app.board.session.run_in_background(judge, partial(setattr, self, "_verdict"), optional=True)

    def _clear_trial(self) -> None:
        self._trial.strokes, self._verdict = [], ""

    def _save(self, name: str) -> None:
        app, source = self.app, self._source(checked_name(name.strip()), self.drawn)
        save_pack(source)
        self.close()
        if source.name == app.board.session.pack_name:
            app.board.session.relearn()
        switch_pack(app, source.name)
        app.say(f"{self.label} is now part of {source.name}")

    def paint(self, ui: Widgets) -> None:
        app, palette = self.app, self.app.board.stage.palette
        room = self.sheet(ui, f"Teach “{self.label}”", 900, 600)
        left, right = columns(room._replace(bottom=room.bottom - 196), 2, 16)
        self._pad.paint(ui, left, palette)
        self._trial.paint(ui, right, palette)
        add, clear = columns(box_at(left.left, left.bottom + 8, left.width, TARGET), 2)
        ui.button(
            add,
            self._add if self._pad.strokes else None,
            f"Add ({len(self.drawn)} of about {WANTED})",
            tip="Add",
            primary=True,
        )
        ui.button(clear, self._pad.strokes.clear if self._pad.strokes else None, "Clear")
        ui.label(box_at(right.left, right.bottom + 8, right.width - 110, TARGET), self._verdict)
        ui.button(
            box_at(right.right - 100, right.bottom + 8, 100, TARGET),
            self._clear_trial if self._trial.strokes else None,
            "Clear",
            tip="Clear the trial",
        )
        shown = list(enumerate(self.drawn))[-WANTED:]
        for at, cell in enumerate(columns(box_at(room.left, left.bottom + 64, room.width, 72), WANTED, 6)):
            if at < len(shown):
                ui.button(cell, partial(self.drawn.pop, shown[at][0]), tip="Take this example out")
                paint_fitted(ui, cell.grown(-8), shown[at][1], palette)
            else:
                ui.outline(cell, ui.theme.edge, dashed=True)
        places, enough = columns(room._replace(top=room.bottom - TARGET), 4), len(self.drawn) >= FEWEST
        ui.button(
            places[2],
            partial(app.show, Prompt(app, "Name the new pack", "", self._save, back=self)) if enough else None,
            "Save in a new pack",
        )
        ui.button(
            places[3],
            partial(self._save, app.board.session.pack_name) if enough else None,
            f"Add to {app.board.session.pack.title}",
            primary=True,
        )
