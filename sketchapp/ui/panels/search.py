"""Searching handwriting and typed text, in the open sketch or in all of the library."""

from collections.abc import Sequence
from functools import partial
from itertools import islice
from pathlib import Path

from sketchapp.engine import library_search
from sketchapp.engine.library_search import Found, Indexed
from sketchapp.engine.session import opening
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal, plain
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.panels.prompt import ENTRY_HEIGHT, Prompt
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Widgets

_MOST_SHOWN = 200
_BATCH = 20  # sketches that are indexed between one showing of results and the next


def _indexed(paths: Sequence[Path]) -> list[Indexed]:
    return [found for path in paths if (found := library_search.indexed(path))]


class Search(Prompt):
    """All reading of files, and making ready to search, is done in the background."""

    def __init__(self, app: Shell, everywhere: bool = False) -> None:
        super().__init__(app, "Search", "", lambda _: self._go(), "Go")
        session = app.board.session
        self.found: list[Found] = []
        self._path = session.autosave.path if session.autosave else Path("Sketch")
        self._own: Indexed | None = None
        self._others: list[Indexed] = []
        self._waiting: list[Path] | None = None  # to be indexed; None until the library has been listed
        self._everywhere = self._is_listed = self._is_awaited = False
        work = partial(Indexed.of, self._path, session.sketch.copy())
        session.run_in_background(work, self._take_own, optional=True)
        self._look(everywhere)

    def _take_own(self, own: Indexed) -> None:
        self._own = own
        self.text_changed()
        if self._is_awaited:
            self._jump(0)

    def _look(self, everywhere: bool) -> None:
        self._everywhere = everywhere
        if everywhere and not self._is_listed:
            self._is_listed = True
            self.app.board.session.run_in_background(library_search.listed, self._take_listing, optional=True)
        self.text_changed()

    def _take_listing(self, paths: list[Path]) -> None:
        self._waiting = [path for path in paths if path != self._path.absolute()]
        self._take_batch([])

    def _take_batch(self, batch: list[Indexed]) -> None:
        self._others += batch
        self.text_changed()
        if self._waiting and self.app.panel is self:
            work = partial(_indexed, self._waiting[:_BATCH])
            self.app.board.session.run_in_background(work, self._finish_batch, optional=True)

    def _finish_batch(self, batch: list[Indexed]) -> None:
        self._waiting = (self._waiting or [])[_BATCH:]
        self._take_batch(batch)

    def text_changed(self) -> None:
        """Searches whatever is ready."""
        own = [self._own] if self._own else []
        if self._everywhere:
            found = library_search.find(own + self._others, self.text)
        else:
            found = (Found(each.path, each.title, hit) for each in own for hit in each.finder.find(self.text))
        self.found = list(islice(found, _MOST_SHOWN))

    def _go(self) -> None:
        self._is_awaited = self._own is None
        self._jump(0)

    def _jump(self, at: int) -> None:
        if not self.found:
            return
        app, (path, _, hit) = self.app, self.found[at]
        if path != self._path:
            app.open(lambda: opening(path)._replace(focus=hit.box if hit else None))
        elif hit:
            app.board.view.show(hit.box, max(app.board.view.zoom, 1))
            app.spotlight = hit.box
            here = [place for place, each in enumerate(self.found) if each.path == path]
            following = here[(here.index(at) + 1) % len(here)]
            offer = ("Next", partial(self._jump, following)) if len(here) > 1 else None
            app.say(f"{here.index(at) + 1} of {len(here)}: {hit.text}", offer)

    @property
    def is_looking(self) -> bool:
        """Whether more may yet be found."""
        return not self._own or (self._everywhere and self._waiting != [])

    def _state(self) -> str:
        if self.is_looking:
            return "Looking…"
        return "Nothing found" if self.text else "Finds handwriting as well as typed text"

    def _paint_row(self, ui: Widgets, row: Box, at: int) -> None:
        _, title, hit = self.found[at]
        choose = self.then_close(partial(self._jump, at))
        if self._everywhere:
            name = row._replace(left=row.right - 0.34 * row.width)
            ui.label(name, literal(title), 13, ui.theme.quiet)
            row = row._replace(right=name.left - 8)
        ui.button(row, choose, literal(plain(hit.text) if hit else title), "search" if hit else "file", flat=True)

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 700, 620)
        scopes = (("This sketch", False), ("All sketches", True))
        ui.choices(
            box_at(room.right - 310, room.top - 54, 270, TARGET),
            [(text, self._everywhere == scope, partial(self._look, scope)) for text, scope in scopes],
        )
        self.paint_field(ui, room._replace(bottom=room.top + 48))
        results = room._replace(top=room.top + 56, bottom=room.bottom - ENTRY_HEIGHT - 12)
        if not self.found:
            ui.label(results, self._state(), 15, ui.theme.quiet, centred=True)
        with ui.scrolling("search", results, TARGET * len(self.found)) as top:
            for at in range(len(self.found)):
                if (row := box_at(room.left, top + TARGET * at, room.width, TARGET)).meets(results):
                    self._paint_row(ui, row, at)
        self.paint_entry(ui, room)
