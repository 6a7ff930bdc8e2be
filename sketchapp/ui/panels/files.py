"""Choosing a file to open, or a place and a format to write to."""

import ctypes
import os
import stat
import string
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sketchapp.document import library
from sketchapp.document.pages import is_written_on
from sketchapp.document.sketch_file import SUFFIX
from sketchapp.engine.titles import title_of
from sketchapp.files import unused_name
from sketchapp.formats.importing import can_open
from sketchapp.ink.geometry import Box
from sketchapp.learning import pack_file
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.prompt import Confirm, Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets


def _other_drives(folder: Path) -> list[Path]:
    """On Windows, the top of each drive leads on to the others. None is touched, since one may be slow to answer."""
    if sys.platform != "win32" or folder.parent != folder:
        return []
    present = ctypes.CDLL("kernel32").GetLogicalDrives()
    drives = [Path(f"{letter}:/") for bit, letter in enumerate(string.ascii_uppercase) if present >> bit & 1]
    return [drive for drive in drives if drive != folder]


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if sys.platform == "win32" and entry.stat(follow_symlinks=False).st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN:
        return True
    return entry.name.startswith(".")


class Browser(Panel):
    """Lists a folder's folders, and those of its files that a subclass `wants`."""

    last_folder: Path | None = None

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.folder, self.entries, self._trouble = Path.home(), list[Path](), ""
        self.enter(Browser.last_folder or Path.home())

    def enter(self, folder: Path) -> None:
        """Lists this folder, which the next browser starts in too."""
        self.folder = Browser.last_folder = folder
        try:
            with os.scandir(folder) as listing:
                visible = [Path(entry) for entry in listing if not _is_hidden(entry)]
            offered = [path for path in visible if path.is_dir() or self.wants(path)]
            offered.sort(key=lambda path: (not path.is_dir(), path.name.casefold()))
            self._trouble = ""
        except OSError as error:
            offered, self._trouble = [], str(error.strerror)
        self.entries = [*_other_drives(folder), *offered]

    def wants(self, path: Path) -> bool:
        """Whether to list this file."""
        return False

    def choose(self, path: Path) -> None:
        """Called when a listed file is tapped."""

    def paint_listing(self, ui: Widgets, box: Box) -> None:
        up = partial(self.enter, self.folder.parent) if self.folder.parent != self.folder else None
        ui.button(box_at(box.left, box.top, TARGET, TARGET), up, icon="chevron-up", tip="Up a folder")
        ui.label(
            box_at(box.left + 56, box.top, box.width - 56, TARGET),
            " › ".join(self.folder.parts[-4:]),
            15,
            ui.theme.quiet,
        )
        listing = box._replace(top=box.top + 50)
        if not self.entries or self._trouble:
            ui.label(listing, self._trouble or "Nothing here", 15, ui.theme.quiet, centred=True)
        with ui.scrolling(f"files {self.folder}", listing, TARGET * len(self.entries)) as top:
            for at, path in enumerate(self.entries):
                if (row := box_at(box.left, top + TARGET * at, box.width, TARGET)).meets(listing):
                    is_folder = not path.name or path.is_dir()
                    action = partial(self.enter if is_folder else self.choose, path)
                    ui.button(row, action, path.name or path.drive, "folder" if is_folder else "file", flat=True)


class OpenFile(Browser):
    """Opens or imports a file, or installs a shared pack."""

    def wants(self, path: Path) -> bool:
        return can_open(path) or path.suffix.lower() == pack_file.SUFFIX

    def choose(self, path: Path) -> None:
        self.close()
        if path.suffix.lower() == pack_file.SUFFIX:
            self.app.board.session.run_in_background(
                partial(pack_file.install_pack, path), lambda name: self.app.say(f"Added the pack {name}")
            )
        else:
            self.app.open(path)

    def paint(self, ui: Widgets) -> None:
        self.paint_listing(ui, self.sheet(ui, "Open or import", 640, 600))


class SaveAs(Browser):
    """Asks before replacing anything."""

    def __init__(self, app: Shell, title: str, name: str, suffix: str, write: Callable[[Path], None]) -> None:
        self.title, self.name, self.suffix, self._write = title, name, suffix, write
        super().__init__(app)

    def wants(self, path: Path) -> bool:
        return path.suffix.lower() == self.suffix

    def choose(self, path: Path) -> None:
        self.name = path.stem

    def _finish(self, path: Path) -> None:
        self.close()
        self._write(path)

    def save(self) -> None:
        """Writes under the chosen name, or asks first if that is taken."""
        path = self.folder / f"{library.file_stem(self.name)}{self.suffix}"
        if not os.path.lexists(path):
            self._finish(path)
            return
        keep_both = ("Keep both", partial(self._finish, unused_name(self.folder, path.stem, self.suffix)))
        is_kept = self.suffix == SUFFIX or is_written_on(path, self.app.board.sketch)
        options = [keep_both] if is_kept else [("Replace", partial(self._finish, path)), keep_both]
        self.app.show(
            Confirm(self.app, "That name is taken", f"There is already a file called {path.name} here.", options, self)
        )

    def ask_for_name(self) -> None:
        self.app.show(Prompt(self.app, "File name", self.name, partial(setattr, self, "name"), back=self))

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 700, 640)
        self.paint_listing(ui, room._replace(bottom=room.bottom - 54))
        places = columns(room._replace(top=room.bottom - TARGET), 4)
        ui.button(Box.union(places[:3]), self.ask_for_name, self.name + self.suffix, "pencil")
        ui.button(places[3], self.save, "Save", primary=True)


def sketch_name(app: Shell) -> str:
    """The title that exports are named after."""
    autosave = app.board.session.autosave
    return title_of(autosave.path, app.board.sketch) if autosave else "Sketch"


def save_elsewhere(app: Shell) -> None:
    """Asks where the open sketch is to be kept from now on."""
    if autosave := app.board.session.autosave:
        app.show(SaveAs(app, "Keep this sketch somewhere else", sketch_name(app), SUFFIX, autosave.save_elsewhere))
