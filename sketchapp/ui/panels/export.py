"""Exporting from the app: choosing a format and a place, and settling doubts first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from sketchapp.editing.selection import Selection, extracted
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Box
from sketchapp.packs.doubts import Computed, Doubt
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.doubts import Doubts
from sketchapp.ui.panels.files import SaveAs, sketch_name
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Widgets

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.loading import LoadedPack

_ACROSS = 6  # formats in a row


@dataclass(frozen=True)
class ExportJob:
    """It reads and writes in the background, and depends neither on the recogniser thread's health nor its progress."""

    app: Shell
    selection: Selection | None  # None for the whole sketch
    suffix: str
    view: str
    deliver: Callable[[bytes], object]  # runs in the background
    message: str
    asks: bool = True  # about doubts, before anything is written
    guess: bool = False
    attachments: Attachments | None = None

    def start(self) -> None:
        session = self.app.board.session
        sketch = session.as_saved()
        if self.selection:
            sketch = extracted(sketch, self.selection)
        work = partial(
            self._write, Page(sketch_name(self.app), sketch), session.pack_name, session.language, session.loaded
        )
        session.run_in_background(work, self._done, failed=self.app.stay)

    def _write(self, page: Page, pack: str, language: str | None, loaded: "LoadedPack | None") -> list[Doubt]:
        """Returns the doubts that held it back."""
        from sketchapp.engine.exporting import exported, read_for_export
        from sketchapp.engine.meaning import doubts_in
        from sketchapp.engine.recognition import usable_pack

        if not loaded or loaded.pack.name != pack:
            loaded = usable_pack(pack, language).loaded
        if loaded.pack.name == pack or self.suffix != ".sketch":  # a stand-in must not overwrite the saved reading
            page = read_for_export(page, loaded, self.suffix, self.view)
        if self.asks and self.suffix in loaded.pack.exports and (doubts := doubts_in(page.sketch, loaded, self.suffix)):
            return doubts
        self.deliver(exported(page, loaded, self.suffix, self.view, self.guess, None, self.attachments))
        return []

    def _done(self, doubts: list[Doubt]) -> None:
        if not doubts:
            self.app.say(self.message)
            return
        if isinstance(self.app.board.session.pack.exports.get(self.suffix), Computed):
            skip = "Guess the rest", replace(self, asks=False, guess=True).start
        else:
            skip = "Mark the rest (?)", replace(self, asks=False).start
        self.app.stay()
        Doubts(self.app, doubts, self.start, skip).go_on()


class Export(SaveAs):
    def __init__(self, app: Shell, selection: Selection | None = None) -> None:
        from sketchapp.engine.exporting import PICTURES, export_formats

        super().__init__(app, "Export selection" if selection else "Export", sketch_name(app), ".pdf", self._export)
        self._selection, self._formats, self._pictures = selection, export_formats(app.board.session.pack), PICTURES
        self.view = "ink" if app.settings.view == "ink" else "clean"

    def _export(self, path: Path) -> None:
        from sketchapp.engine.replacing import write_output

        autosave = self.app.board.session.autosave
        attachments, message = Attachments(path.name), f"Exported {path.name}"
        write = partial(write_output, path, mode=autosave.mode if autosave else None, attachments=attachments)
        ExportJob(self.app, self._selection, self.suffix, self.view, write, message, attachments=attachments).start()

    def _set_format(self, suffix: str) -> None:
        self.suffix = suffix
        self.enter(self.folder)

    def paint_options(self, ui: Widgets, room: Box) -> Box:
        rows = -(-(len(self._formats) + 3) // _ACROSS)  # with a gap and the two views
        cells = [
            cell
            for row in range(rows)
            for cell in columns(box_at(room.left, room.top + 48 * row, room.width, TARGET), _ACROSS, 4)
        ]
        for cell, suffix in zip(cells, self._formats, strict=False):
            ui.button(cell, partial(self._set_format, suffix), suffix[1:], chosen=suffix == self.suffix)
        usable = self.suffix in self._pictures
        for cell, view, text in zip(cells[-2:], ("ink", "clean"), ("As ink", "Clean"), strict=True):
            choose = partial(setattr, self, "view", view) if usable else None
            ui.button(cell, choose, text, chosen=usable and view == self.view)
        return room._replace(top=room.top + 48 * rows + 8)
