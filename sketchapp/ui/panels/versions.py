"""The open sketch's earlier versions: looking through them, restoring one, and clearing them."""

import time
from functools import partial
from pathlib import Path

import skia

from sketchapp.document import versions
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.document.versions import Version
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.render.palette import Palette
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.panels.library import paint_thumbnail, thumbnail_of
from sketchapp.ui.panels.prompt import Confirm
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

_ROW, _PICTURE_WIDTH = 104, 170


class Versions(Panel):
    """Lists the open sketch's versions with thumbnails, the latest first."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._session = app.board.session
        self._versions: list[Version] | None = None  # until they have been found
        self._images: dict[int, skia.Image | None] = {}
        if autosave := self._session.autosave:
            self._session.when_done(autosave.journals(), partial(self._list, autosave.path))

    def _list(self, path: Path, journals: list[Path]) -> None:
        find = partial(versions.versions_in, journals, path)
        self._session.run_in_background(find, partial(setattr, self, "_versions"), optional=True)

    def _restore(self, version: Version) -> None:
        app, board = self.app, self.app.board

        def put_in(earlier: Sketch) -> None:
            if edit := Edit.between("Restore", board.sketch, earlier):
                board.do(edit)
                if box := board.bounds():
                    board.view.show(box, board.view.zoom)
                app.say("Restored. What was here before is kept as a version too.", ("Undo", board.undoing_last()))
            else:
                app.say("The sketch is just like that already")

        self.close()
        self._session.run_in_background(version.sketch, put_in)

    def _clear(self) -> None:
        if autosave := self._session.autosave:
            self._session.when_done(autosave.clear_versions(), lambda _: self.app.say("Earlier versions are cleared"))
        self._versions = []

    def _paint_row(self, ui: Widgets, row: Box, number: int, version: Version) -> None:
        palette, picture = self.app.board.stage.palette, row._replace(right=row.left + _PICTURE_WIDTH)
        if number not in self._images:
            self._images[number] = None
            self._session.run_in_background(
                partial(_thumbnail, version, palette), partial(self._images.__setitem__, number), optional=True
            )
        paint_thumbnail(ui, picture, self._images[number], palette.paper)
        ui.outline(picture.grown(-1), ui.theme.edge)
        words = box_at(picture.right + 16, row.centre.imag - 22, row.width - _PICTURE_WIDTH - 140, 22)
        ui.label(words, time.strftime("%d %b %Y, %H:%M:%S", time.localtime(version.time)), 15, bold=True)
        ui.label(words.moved(23j), version.summary, 14, ui.theme.quiet)
        place = Box.at(complex(row.right - 55, row.centre.imag), 110, TARGET)
        ui.button(place, partial(self._restore, version), "Restore", tip=f"Restore version {number}")

    def paint(self, ui: Widgets) -> None:
        room, found = self.sheet(ui, "Earlier versions", 680, 640), self._versions or []
        text = "What you have erased from this sketch cannot be brought back once it is closed."
        sure = Confirm(self.app, "Clear the earlier versions?", text, [("Clear", self._clear)], self)
        foot = room._replace(top=room.bottom - TARGET)
        ui.button(
            foot._replace(left=foot.right - 150), partial(self.app.show, sure) if found else None, "Clear versions"
        )
        where = "Kept on this computer only, never in the sketch's file."
        ui.label(foot._replace(right=foot.right - 160), where, 13, ui.theme.quiet)
        listing = room._replace(bottom=foot.top - 10)
        if not found:
            empty = "Looking…" if self._versions is None else "None yet. One is kept whenever you erase something."
            ui.label(listing, empty, 15, ui.theme.quiet, centred=True)
        with ui.scrolling("versions", listing, _ROW * len(found)) as top:
            for at, version in enumerate(found):
                if (row := box_at(room.left, top + _ROW * at, room.width, _ROW - 8)).meets(listing):
                    self._paint_row(ui, row, at + 1, version)


def _thumbnail(version: Version, palette: Palette) -> skia.Image | None:
    """None if it has been cleared since it was listed."""
    try:
        return thumbnail_of(version.sketch(), palette)
    except SketchError:
        return None
