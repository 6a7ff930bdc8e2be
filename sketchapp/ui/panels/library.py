"""The library of sketches, and its bin."""

import time
from functools import lru_cache, partial
from pathlib import Path

import skia

from sketchapp.document import library, versions
from sketchapp.document.opening import Opening, new_sketch
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.engine.session import opening
from sketchapp.errors import SketchError
from sketchapp.files import Stamp
from sketchapp.formats.painted import image_of
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.render.palette import Palette
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.prompt import Confirm, Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Region, Widgets

_CARD_HEIGHT = 216
_THUMBNAIL_STROKES = 1500


def thumbnail_of(sketch: Sketch, palette: Palette) -> skia.Image:
    picture = Picture(Sketch(sketch.in_order()[:_THUMBNAIL_STROKES], sketch.notes.values()))
    return image_of(picture, min(480 / picture.box.width, 300 / picture.box.height, 1), palette)


@lru_cache(maxsize=200)
def _stamped_thumbnail(path: Path, stamp: Stamp, palette: Palette) -> skia.Image:
    return thumbnail_of(parse_sketch(path.read_bytes()).sketch, palette)


def _thumbnail(path: Path, palette: Palette) -> skia.Image | None:
    """None if the file cannot be read, or has been renamed or deleted since it was listed."""
    try:
        return _stamped_thumbnail(path, Stamp.of(path), palette)
    except (OSError, ValueError, SketchError):
        return None


def paint_thumbnail(ui: Widgets, box: Box, image: skia.Image | None, palette: Palette) -> None:
    ui.fill(box, palette.paper)
    if image:
        scale = min((box.width - 12) / image.width(), (box.height - 12) / image.height())
        ui.canvas.drawImageRect(
            image,
            painter.rect(Box.at(box.centre, image.width() * scale, image.height() * scale)),
            skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear),
        )


class Library(Panel):
    def __init__(self, app: Shell, binned: bool = False) -> None:
        super().__init__(app)
        self._binned, self._images = binned, dict[Path, skia.Image | None]()
        self._entries = library.dated_sketches(binned)

    def _is_open(self, path: Path) -> bool:
        autosave = self.app.board.session.autosave
        return bool(autosave and autosave.path == path)

    def _refresh(self, binned: bool | None = None) -> None:
        self.app.show(Library(self.app, self._binned if binned is None else binned))

    def _rename(self, path: Path, name: str) -> None:
        if self._is_open(path):  # it is closed first, so that nothing is written under its old name
            self.app.open(lambda: opening(library.rename(path, name)))
        else:
            library.rename(path, name)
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

    def _paint_card(self, ui: Widgets, box: Box, path: Path, modified: float) -> None:
        app, picture, palette = self.app, box._replace(bottom=box.bottom - 58), self.app.board.stage.palette
        if path not in self._images:
            self._images[path] = None
            app.board.session.run_in_background(
                partial(_thumbnail, path, palette), partial(self._images.__setitem__, path), optional=True
            )
        paint_thumbnail(ui, picture, self._images[path], palette)
        ui.outline(
            picture.grown(-1), ui.theme.accent if self._is_open(path) else ui.theme.edge, width=1 + self._is_open(path)
        )
        if not self._binned:
            ui.add(Region(picture, path.stem, self.close if self._is_open(path) else partial(app.open, path)))
        ui.label(box_at(box.left + 4, picture.bottom + 8, box.width - 96, 22), path.stem, 14, bold=True)
        ui.label(
            box_at(box.left + 4, picture.bottom + 29, box.width - 96, 18),
            time.strftime("%d %b %Y, %H:%M", time.localtime(modified)),
            12,
            ui.theme.quiet,
        )
        first, second = (box_at(box.right - TARGET * at, picture.bottom + 6, TARGET, TARGET) for at in (2, 1))
        if self._binned:
            sure = Confirm(
                app,
                "Delete for good?",
                f"{path.stem} and its earlier versions cannot be brought back after this.",
                [("Delete", partial(self._destroy, path))],
                self,
            )
            ui.button(
                first, partial(self._set_binned, path, False), icon="rotate-ccw", tip=f"Restore {path.stem}", flat=True
            )
            ui.button(second, partial(app.show, sure), icon="x", tip=f"Delete {path.stem} for good", flat=True)
        else:
            ui.button(
                first,
                partial(app.show, Prompt(app, "Rename", path.stem, partial(self._rename, path), back=self)),
                icon="pencil",
                tip=f"Rename {path.stem}",
                flat=True,
            )
            ui.button(
                second,
                partial(self._set_binned, path, True),
                icon="trash-2",
                tip=f"Move {path.stem} to the bin",
                flat=True,
            )

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, "Bin" if self._binned else "Sketches", 1060, 660)
        ui.choices(
            box_at(room.left, room.top, 240, TARGET),
            [
                (text, self._binned == binned, partial(self._refresh, binned))
                for text, binned in (("Sketches", False), ("Bin", True))
            ],
        )
        ui.button(
            box_at(room.right - 150, room.top, 150, TARGET),
            partial(self.app.open, new_sketch),
            "New sketch",
            "plus",
            primary=True,
        )
        grid, across = room._replace(top=room.top + 60), max(int(room.width // 236), 1)
        if not self._entries:
            ui.label(
                grid,
                "The bin is empty" if self._binned else "Sketches appear here as soon as you draw",
                15,
                ui.theme.quiet,
                centred=True,
            )
        with ui.scrolling(f"library {self._binned}", grid, _CARD_HEIGHT * -(-len(self._entries) // across)) as top:
            for at, entry in enumerate(self._entries):
                box = columns(
                    box_at(grid.left, top + _CARD_HEIGHT * (at // across), grid.width, _CARD_HEIGHT - 10), across, 16
                )[at % across]
                if box.meets(grid):
                    self._paint_card(ui, box, *entry)
