"""What has been learnt from corrections, and teaching a new symbol."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import Stroke
from sketchapp.learning import examples
from sketchapp.learning.pack_file import PackFile, checked_name, pack_path, read_pack, save_pack, user_pack_names
from sketchapp.packs import DEFAULT, installed_packs
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import OTHER, SHAPE, TEXT
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.packs import switch_pack
from sketchapp.ui.panels.pad import Pad, paint_fitted
from sketchapp.ui.panels.prompt import Confirm, Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

if TYPE_CHECKING:
    from sketchapp.learning.teaching import Taught

WANTED, FEWEST = 10, 3  # examples of a new symbol


def _stored() -> tuple[dict[Path, Page], set[Path]]:
    """The examples, newest first, and those whose text is not what their ink says."""
    from sketchapp.learning.handwriting import is_borne_out, lines_of  # this brings in onnxruntime

    pages = examples.readable(reversed(examples.stored_examples()))
    return pages, {
        path for path, page in pages.items() if (lines := lines_of(page)) and not any(map(is_borne_out, lines))
    }


class Learnt(Panel):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._pages: dict[Path, Page] = {}
        self._set_aside: set[Path] = set()
        app.board.session.run_in_background(_stored, self._take, optional=True)

    def _take(self, stored: tuple[dict[Path, Page], set[Path]]) -> None:
        self._pages, self._set_aside = stored

    def _forget(self, path: Path | None) -> None:
        self._pages = {other: page for other, page in self._pages.items() if path not in (None, other)}
        self.app.board.session.relearn(
            partial(examples.delete_example, *((path.stem, path.parent.name) if path else ("*",)))
        )

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, "Learnt from your corrections", 640, 600)
        sure = Confirm(
            self.app,
            "Forget everything?",
            "Recognition goes back to how it came. Corrections in your sketches, and symbols that you taught, stay.",
            [("Forget", partial(self._forget, None))],
            self,
        )
        ui.button(
            box_at(room.right - 170, room.bottom - TARGET, 170, TARGET),
            partial(self.app.show, sure) if self._pages else None,
            "Forget everything",
        )
        ui.label(
            box_at(room.left, room.bottom - TARGET, room.width - 180, TARGET),
            "These never leave this computer.",
            13,
            ui.theme.quiet,
        )
        listing = room._replace(bottom=room.bottom - 54)
        if not self._pages:
            ui.label(
                listing,
                "Nothing yet. Long-press anything on the canvas to correct it.",
                15,
                ui.theme.quiet,
                centred=True,
            )
        with ui.scrolling("learnt", listing, 68 * len(self._pages)) as top:
            for at, (path, page) in enumerate(self._pages.items()):
                if (row := box_at(room.left, top + 68 * at, room.width, 60)).meets(listing):
                    items, picture = list(page.labels), row._replace(right=row.left + 130)
                    said = (
                        f"{len(items)} labelled items"
                        if len(items) != 1
                        else f"“{items[0].text}”"
                        if items[0].text
                        else items[0].label or items[0].kind or "One item"
                    )
                    ui.fill(picture, ui.theme.well)
                    paint_fitted(
                        ui,
                        picture.grown(-6),
                        [page.sketch.strokes[stroke] for item in items for stroke in item.strokes],
                        self.app.board.stage.palette,
                    )
                    ui.label(box_at(row.left + 146, row.top + 8, row.width - 200, 24), said)
                    remark = "Set aside: the ink does not say this" if path in self._set_aside else path.parent.name
                    ui.label(box_at(row.left + 146, row.top + 32, row.width - 200, 20), remark, 13, ui.theme.quiet)
                    ui.button(
                        box_at(row.right - TARGET, row.top + 8, TARGET, TARGET),
                        partial(self._forget, path),
                        icon="trash-2",
                        tip=f"Forget {said}",
                        flat=True,
                    )


class Teach(Panel):
    def __init__(self, app: Shell, label: str) -> None:
        super().__init__(app)
        self.label, self.drawn = label, list[list[Stroke]]()
        self._pad, self._trial = Pad("Draw it here, then tap Add"), Pad("Try it here", self._try)
        self._verdict = ""
        self._model: tuple[int, Taught] | None = None  # with the number of examples behind it

    @classmethod
    def begin(cls, app: Shell) -> None:
        def named(text: str) -> None:
            if (label := "-".join(text.split())[:40]) in ("", TEXT, OTHER):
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

        self._verdict = "" if not strokes else "…" if len(drawn) >= FEWEST else f"Add at least {FEWEST} examples first"
        if self._verdict == "…":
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
