"""The library of sketches, and its bin."""

import math
import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

import skia

from sketchapp.document import library, versions
from sketchapp.document.opening import Opening, new_sketch
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.editing.selection import extracted, only_pages
from sketchapp.engine.session import opening
from sketchapp.engine.titles import title_of
from sketchapp.errors import SketchError
from sketchapp.files import Stamp
from sketchapp.formats.painted import image_of
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.render import painter
from sketchapp.render.palette import Palette
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.prompt import Confirm, Prompt
from sketchapp.ui.panels.search import Search
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Action, Region, Widgets

_CARD_HEIGHT, _CARD_WIDTH = 216, 270
_FOLDERS_WIDTH = 190
_THUMBNAIL_STROKES = 1500
_THUMBNAIL_WIDTH, _THUMBNAIL_HEIGHT = 480, 300


class Cover(NamedTuple):
    """What a sketch's card shows."""

    title: str
    image: skia.Image | None = None


def thumbnail_of(sketch: Sketch, palette: Palette) -> skia.Image:
    """Its first page, or the first that was drawn on its canvas."""
    picture = Picture(
        only_pages(sketch, "1")
        if sketch.pages
        else extracted(sketch, sorted(sketch.all_content())[:_THUMBNAIL_STROKES])
    )
    scale = min(_THUMBNAIL_WIDTH / picture.box.width, _THUMBNAIL_HEIGHT / picture.box.height, 1)
    return image_of(picture, scale, palette)


@lru_cache(maxsize=200)
def _stamped_cover(path: Path, stamp: Stamp, palette: Palette) -> Cover:
    sketch = parse_sketch(path.read_bytes()).sketch
    return Cover(title_of(path, sketch), thumbnail_of(sketch, palette))


def _cover(path: Path, palette: Palette) -> Cover:
    """It has no image if the file cannot be read, or has been renamed or deleted since it was listed."""
    try:
        return _stamped_cover(path, Stamp.of(path), palette)
    except (OSError, ValueError, SketchError):
        return Cover(path.stem)


def paint_thumbnail(ui: Widgets, box: Box, image: skia.Image | None, ground: str) -> None:
    """Fits the image, if it is ready, in a box of this colour."""
    ui.fill(box, ground)
    if image:
        scale = min((box.width - 12) / image.width(), (box.height - 12) / image.height())
        ui.canvas.drawImageRect(
            image,
            painter.rect(Box.at(box.centre, image.width() * scale, image.height() * scale)),
            skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear),
        )


class ChooseFolder(Panel):
    """Gives `chosen` the name of one of the library's folders, a new name, or none."""

    def __init__(self, app: Shell, names: list[str], chosen: Callable[[str], None], back: Panel) -> None:
        super().__init__(app)
        self._names, self._chosen, self._back = names, chosen, back

    def close(self) -> None:
        self.app.show(self._back)

    def paint(self, ui: Widgets) -> None:
        new = Prompt(self.app, "New folder", "", self._chosen, back=self._back)
        options = [
            ("New folder", "plus", partial(self.app.show, new)),
            ("No folder", "library", partial(self._chosen, "")),
            *((name, "folder", partial(self._chosen, name)) for name in self._names),
        ]
        room = self.sheet(ui, "Move to a folder", 420, min(84 + TARGET * len(options), 560))
        with ui.scrolling("choose folder", room, TARGET * len(options)) as top:
            for at, (text, icon, action) in enumerate(options):
                ui.button(box_at(room.left, top + TARGET * at, room.width, TARGET), action, text, icon, flat=True)


class Library(Panel):
    """A card for each sketch, the latest first."""

    def __init__(self, app: Shell, binned: bool = False, folder: str = "") -> None:
        """With no folder, it shows the sketches of all."""
        super().__init__(app)
        entries = library.dated_sketches(binned)
        self._binned, self._covers = binned, dict[Path, Cover]()
        self._folders = sorted({library.folder_of(path) for path, _ in entries} - {""}, key=str.casefold)
        self._folder = folder if folder in self._folders else ""
        self._entries = [entry for entry in entries if self._folder in ("", library.folder_of(entry[0]))]

    def _is_open(self, path: Path) -> bool:
        autosave = self.app.board.session.autosave
        return bool(autosave and autosave.path == path)

    def _refresh(self, binned: bool | None = None, folder: str | None = None) -> None:
        binned, folder = self._binned if binned is None else binned, self._folder if folder is None else folder
        self.app.show(Library(self.app, binned, folder))

    def _move(self, move: Callable[[Path, str], Path], path: Path, name: str) -> None:
        if self._is_open(path):  # it is closed first, so that nothing is written under its old name
            self.app.open(lambda: opening(move(path, name)))
        else:
            move(path, name)
            self._refresh()

    def _set_binned(self, path: Path, binned: bool) -> None:
        def bin_then_begin() -> Opening:
            library.set_binned(path, binned)
            return new_sketch()

        if self._is_open(path):
            self.app.open(bin_then_begin)
        else:
            library.set_binned(path, binned)
            self._refresh()

    def _destroy(self, path: Path) -> None:
        versions.delete_with_versions(path)
        self._refresh()

    def _card_buttons(self, path: Path, title: str) -> list[tuple[str, str, Action]]:
        """Each one's icon, tip and action."""
        app = self.app
        if self._binned:
            warning = f"{title} and its earlier versions cannot be brought back after this."
            sure = Confirm(app, "Delete for good?", warning, [("Delete", partial(self._destroy, path))], self)
            return [
                ("rotate-ccw", f"Restore {title}", partial(self._set_binned, path, False)),
                ("x", f"Delete {title} for good", partial(app.show, sure)),
            ]

        def rename() -> None:
            app.show(Prompt(app, "Rename", title, partial(self._move, library.rename, path), back=self))

        def choose_folder() -> None:
            app.show(ChooseFolder(app, self._folders, partial(self._move, library.move_to_folder, path), self))

        return [
            ("folder", f"Move {title} to a folder", choose_folder),
            ("pencil", f"Rename {title}", rename),
            ("trash-2", f"Move {title} to the bin", partial(self._set_binned, path, True)),
        ]

    def _paint_card(self, ui: Widgets, box: Box, path: Path, modified: float) -> None:
        app, picture, palette = self.app, box._replace(bottom=box.bottom - 72), self.app.board.theme
        if path not in self._covers:
            self._covers[path] = Cover(path.stem)
            app.board.session.run_in_background(
                partial(_cover, path, palette), partial(self._covers.__setitem__, path), optional=True
            )
        title, image = self._covers[path]
        paint_thumbnail(ui, picture, image, palette.paper)
        ui.outline(
            picture.grown(-1), ui.theme.accent if self._is_open(path) else ui.theme.edge, width=1 + self._is_open(path)
        )
        if not self._binned:
            ui.add(Region(picture, title, self.close if self._is_open(path) else partial(app.open, path)))
        ui.label(box_at(box.left + 4, picture.bottom + 6, box.width - 8, 22), literal(title), 14, bold=True)
        buttons, top = self._card_buttons(path, title), picture.bottom + 28
        left, date = box.right - TARGET * len(buttons), time.strftime("%d %b %Y, %H:%M", time.localtime(modified))
        ui.label(Box(box.left + 4, top, left, top + TARGET), date, 12, ui.theme.quiet)
        for at, (icon, tip, action) in enumerate(buttons):
            ui.button(box_at(left + TARGET * at, top, TARGET, TARGET), action, icon=icon, tip=tip, flat=True)

    def _paint_folders(self, ui: Widgets, box: Box) -> None:
        with ui.scrolling("folders", box, TARGET * (len(self._folders) + 1)) as top:
            for at, name in enumerate(["", *self._folders]):
                row, choose = box_at(box.left, top + TARGET * at, box.width, TARGET), partial(self._refresh, None, name)
                icon = "folder" if name else "library"
                ui.button(row, choose, name or "Everything", icon, chosen=name == self._folder, flat=True)

    def _begin(self) -> Opening:
        """A new sketch, in the folder that is on show."""
        return new_sketch()._replace(path=library.new_path(within=self._folder))

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, "Bin" if self._binned else "Sketches", 1140, 680)
        places = (("Sketches", False), ("Bin", True))
        ui.choices(
            box_at(room.left, room.top, 240, TARGET),
            [(text, self._binned == binned, partial(self._refresh, binned, "")) for text, binned in places],
        )
        find, new = columns(box_at(room.right - 328, room.top, 328, TARGET), 2)
        ui.button(find, lambda: self.app.show(Search(self.app, everywhere=True)), "Search all", "search")
        ui.button(new, partial(self.app.open, self._begin), "New sketch", "plus", primary=True)
        grid = room._replace(top=room.top + 60)
        if self._folders:
            self._paint_folders(ui, grid._replace(right=grid.left + _FOLDERS_WIDTH))
            grid = grid._replace(left=grid.left + _FOLDERS_WIDTH + 20)
        if not self._entries:
            empty = "The bin is empty" if self._binned else "Sketches appear here as soon as you draw"
            ui.label(grid, empty, 15, ui.theme.quiet, centred=True)
        across = max(int(grid.width // _CARD_WIDTH), 1)
        height = _CARD_HEIGHT * math.ceil(len(self._entries) / across)
        with ui.scrolling(f"library {self._binned} {self._folder}", grid, height) as top:
            for at, entry in enumerate(self._entries):
                row = box_at(grid.left, top + _CARD_HEIGHT * (at // across), grid.width, _CARD_HEIGHT - 6)
                if row.meets(grid):
                    self._paint_card(ui, columns(row, across, 16)[at % across], *entry)
