"""Exporting from the app, in the background, with doubts settled first."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from sketchapp.editing.selection import Selection, extracted, only_pages
from sketchapp.engine.session import Session
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.page import Page
from sketchapp.formats.picture import Output
from sketchapp.packs.doubts import Computed, Doubt
from sketchapp.ui.panels.doubts import Doubts
from sketchapp.ui.panels.files import sketch_name
from sketchapp.ui.shell import Shell

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.loading import LoadedPack


class Exporter:
    """A copy of what is to be exported. It depends neither on the recogniser thread's health nor on its progress."""

    def __init__(self, app: Shell, selection: Selection | None, pages: str = "") -> None:
        """Of the selection if there is one, or else of this range of pages, or else of everything."""
        session: Session = app.board.session
        self._sketch, self._name, self._selection, self._pages = session.as_saved(), sketch_name(app), selection, pages
        self._pack, self._language, self._loaded = session.pack_name, session.language, session.loaded

    def read(self, suffix: str, view: str) -> "tuple[Page, LoadedPack]":
        """For the background."""
        from sketchapp.engine.exporting import read_for_export
        from sketchapp.engine.recognition import usable_pack

        sketch, loaded = self._sketch, self._loaded
        if self._selection or self._pages:
            sketch = extracted(sketch, self._selection) if self._selection else only_pages(sketch, self._pages)
        if not loaded or loaded.pack.name != self._pack:
            loaded = usable_pack(self._pack, self._language).loaded
        if loaded.pack.name != self._pack and suffix == ".sketch":  # a stand-in must not overwrite the saved reading
            return Page(self._name, sketch), loaded
        return read_for_export(Page(self._name, sketch), loaded, suffix, view), loaded


@dataclass(frozen=True)
class ExportJob:
    """One export. If it has to ask about doubts, it starts again once they are settled."""

    app: Shell
    selection: Selection | None  # None for the whole sketch
    suffix: str
    view: str
    deliver: Callable[[bytes], object]  # runs in the background
    message: str
    asks: bool = True  # about doubts, before anything is written
    guess: bool = False
    attachments: Attachments | None = None
    output: Output = Output()
    pages: str = ""

    def start(self) -> None:
        """Copies the sketch now, and writes it in the background."""
        work = partial(self._write, Exporter(self.app, self.selection, self.pages))
        self.app.board.session.run_in_background(work, self._done, failed=self.app.stay)

    def _write(self, exporter: Exporter) -> list[Doubt]:
        """Returns the doubts that held it back."""
        from sketchapp.engine.exporting import exported
        from sketchapp.engine.meaning import doubts_in

        page, loaded = exporter.read(self.suffix, self.view)
        if self.asks and self.suffix in loaded.pack.exports and (doubts := doubts_in(page.sketch, loaded, self.suffix)):
            return doubts
        self.deliver(
            exported(page, loaded, self.suffix, self.view, self.guess, attachments=self.attachments, output=self.output)
        )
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
