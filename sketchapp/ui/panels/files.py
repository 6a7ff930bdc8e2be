"""Choosing a file to open, or a place and a format to write to."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from sketchapp.document import library
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import SUFFIX
from sketchapp.engine.worker import Worker
from sketchapp.files import unused_name
from sketchapp.formats.importing import format_of
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Box
from sketchapp.learning import pack_file
from sketchapp.ui.panels.prompt import Confirm, Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import TARGET, Widgets, box_at, columns


class Browser(Panel):
    last_folder: Path | None = None

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.folder, self.entries, self._trouble = Path.home(), list[Path](), ""
        self.enter(Browser.last_folder or Path.home())

    def enter(self, folder: Path) -> None:
        self.folder = Browser.last_folder = folder
        try:
            visible = (
                path
                for path in folder.iterdir()
                if not path.name.startswith(".") and (path.is_dir() or self.wants(path))
            )
            self.entries, self._trouble = (
                sorted(visible, key=lambda path: (not path.is_dir(), path.name.casefold())),
                "",
            )
        except OSError as error:
            self.entries, self._trouble = [], str(error.strerror)

    def wants(self, path: Path) -> bool:
        return False

    def choose(self, path: Path) -> None:
        pass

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
        if not self.entries:
            ui.label(listing, self._trouble or "Nothing here", 15, ui.theme.quiet, centred=True)
        with ui.scrolling(f"files {self.folder}", listing, TARGET * len(self.entries)) as top:
            for at, path in enumerate(self.entries):
                if (row := box_at(box.left, top + TARGET * at, box.width, TARGET)).meets(listing):
                    ui.button(
                        row,
                        partial(self.enter if path.is_dir() else self.choose, path),
                        path.name,
                        "folder" if path.is_dir() else "file",
                        flat=True,
                    )


class OpenFile(Browser):
    def wants(self, path: Path) -> bool:
        return format_of(path) is not None or path.suffix.lower() == pack_file.SUFFIX

    def choose(self, path: Path) -> None:
        self.close()
        if path.suffix.lower() == pack_file.SUFFIX:
            self.app.board.session.errand(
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
        path = self.folder / f"{library.file_stem(self.name)}{self.suffix}"
        if not path.exists():
            self._finish(path)
            return
        keep_both = ("Keep both", partial(self._finish, unused_name(self.folder, path.stem, self.suffix)))
        options = [keep_both] if self.suffix == SUFFIX else [("Replace", partial(self._finish, path)), keep_both]
        self.app.show(
            Confirm(self.app, "That name is taken", f"There is already a file called {path.name} here.", options, self)
        )

    def paint_options(self, ui: Widgets, room: Box) -> Box:
        return room

    def paint(self, ui: Widgets) -> None:
        room = self.paint_options(ui, self.sheet(ui, self.title, 700, 640))
        self.paint_listing(ui, room._replace(bottom=room.bottom - 54))
        places = columns(room._replace(top=room.bottom - TARGET), 4)
        rename = Prompt(self.app, "File name", self.name, partial(setattr, self, "name"), back=self)
        ui.button(Box.union(places[:3]), partial(self.app.show, rename), self.name + self.suffix, "pencil")
        ui.button(places[3], self.save, "Save", primary=True)


def sketch_name(app: Shell) -> str:
    autosave = app.board.session.autosave
    return autosave.path.stem if autosave else "Sketch"


def save_elsewhere(app: Shell) -> None:
    if autosave := app.board.session.autosave:
        app.show(SaveAs(app, "Keep this sketch somewhere else", sketch_name(app), SUFFIX, autosave.save_elsewhere))


def export_then(
    app: Shell, sketch: Sketch, suffix: str, view: str, deliver: Callable[[bytes], object], message: str
) -> None:
    """Exports in the background. Unsure ink stays ink, as it does on the canvas."""
    session = app.board.session

    def begin(worker: Worker) -> None:
        from sketchapp.engine.exporting import exported, read_for_export

        loaded, page = worker.loaded, Page(sketch_name(app), sketch)
        session.errand(
            lambda: deliver(
                exported(read_for_export(page, loaded, suffix, view), loaded, suffix, view, best_guess=False)
            ),
            lambda _: app.say(message),
        )

    session.worker.post(begin)


class Export(SaveAs):
    def __init__(self, app: Shell, sketch: Sketch, title: str = "Export") -> None:
        from sketchapp.engine.exporting import PICTURES, export_formats

        super().__init__(app, title, sketch_name(app), ".pdf", self._export)
        self._sketch, self._formats, self._pictures = sketch, export_formats(app.board.session.pack), PICTURES
        self.view = "ink" if app.settings.view == "ink" else "clean"

    def _export(self, path: Path) -> None:
        from sketchapp.engine.exporting import write_export

        export_then(
            self.app, self._sketch, self.suffix, self.view, partial(write_export, path), f"Exported {path.name}"
        )

    def _set_format(self, suffix: str) -> None:
        self.suffix = suffix
        self.enter(self.folder)

    def paint_options(self, ui: Widgets, room: Box) -> Box:
        cells = [
            cell
            for row in range(3)
            for cell in columns(box_at(room.left, room.top + 48 * row, room.width, TARGET), 6, 4)
        ]
        for cell, suffix in zip(cells, self._formats, strict=False):
            ui.button(cell, partial(self._set_format, suffix), suffix[1:], chosen=suffix == self.suffix)
        rows = -(-(len(self._formats) + 3) // 6)
        for cell, view in zip(cells[6 * rows - 2 :], ("ink", "clean"), strict=False):
            usable = self.suffix in self._pictures
            ui.button(
                cell,
                partial(setattr, self, "view", view) if usable else None,
                f"As {view}" if view == "ink" else "Clean",
                chosen=usable and view == self.view,
            )
        return room._replace(top=room.top + 48 * rows + 8)
