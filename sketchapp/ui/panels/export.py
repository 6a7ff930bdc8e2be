"""Choosing what to export, in which format and where, with a look at the result."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import skia

from sketchapp.document.pages import parse_range
from sketchapp.editing.selection import Selection
from sketchapp.errors import SketchError
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.picture import FIT, Output
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.render import painter
from sketchapp.ui import turning
from sketchapp.ui.exporting import Exporter, ExportJob
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.files import SaveAs, sketch_name
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.selection_commands import with_followers
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Action, Widgets

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.previews import Preview

NAMES = {
    ".pdf": "PDF document", ".png": "Picture", ".svg": "Vector picture", ".md": "Markdown", ".txt": "Plain text",
    ".csv": "Table, for a spreadsheet", ".drawio": "draw.io diagram", ".excalidraw": "Excalidraw drawing",
    ".xopp": "Xournal++ notebook", ".dot": "Graphviz graph", ".mmd": "Mermaid diagram", ".puml": "PlantUML diagram",
    ".py": "Python code", ".java": "Java code", ".v": "Verilog code", ".sql": "SQL code", ".tex": "LaTeX",
    ".html": "Web page", ".jff": "JFLAP file", ".circ": "Logisim file", ".dig": "Digital file",
    ".sketch": "Copy of the sketch", ".inkml": "InkML ink", ".jsonl": "Ink and its reading",
}  # fmt: skip
_PAPERS = {"Automatic": None, "One page": FIT, "A4 pages": "a4", "Letter pages": "letter"}
_LIST_WIDTH, _ROW = 250.0, 36.0
_LINE = 19.0  # of a text's preview
_CHECK = 12  # pixels, of the chequers behind what is transparent


class _Choices(NamedTuple):
    suffix: str
    view: str
    selection: Selection | None
    pages: str
    output: Output
    number: int  # of the page on show


def _preview(exporter: Exporter, choices: _Choices) -> "Preview":
    from sketchapp.engine.previews import Preview, preview

    try:
        page, loaded = exporter.read(choices.suffix, choices.view)
        return preview(page, loaded, choices.suffix, choices.view, choices.output, choices.number)
    except SketchError as error:
        return Preview(remark=str(error)[:1].upper() + str(error)[1:])


class Export(SaveAs):
    """The formats on the left, and beside them the preview or the folders."""

    def __init__(self, app: Shell, selection: Selection | None = None) -> None:
        from sketchapp.engine.exporting import PAGED, PICTURES, export_formats

        super().__init__(app, "Export", sketch_name(app), ".pdf", self._export)
        order = list(NAMES)
        self._formats = sorted(export_formats(app.board.session.pack), key=lambda each: (order + [each]).index(each))
        self._pictures, self._paged = PICTURES, PAGED
        self._selected = selection or with_followers(app)
        self.selection, self.pages = selection, ""
        self.view = "ink" if app.settings.view == "ink" else "clean"
        self.paper: str | None = None
        self.transparent = self._is_browsing = self._is_previewing = False
        self._number = 0
        self.preview: tuple[_Choices, Preview] | None = None

    @property
    def _choices(self) -> _Choices:
        output = Output(self.paper, self.transparent and self.suffix in (".png", ".svg"))
        return _Choices(self.suffix, self.view, self.selection, self.pages, output, self._number)

    def _export(self, path: Path) -> None:
        from sketchapp.engine.replacing import write_output

        autosave, attachments = self.app.board.session.autosave, Attachments(path.name)
        write = partial(write_output, path, mode=autosave.mode if autosave else None, attachments=attachments)
        job = partial(ExportJob, self.app, self.selection, self.suffix, self.view, write, f"Exported {path.name}")
        job(attachments=attachments, output=self._choices.output, pages=self.pages).start()

    def _set(self, **choices: Any) -> Action:
        def choose() -> None:
            vars(self).update({"_number": 0} | choices)
            self.enter(self.folder)

        return choose

    def _ask_for_pages(self) -> None:
        def take(text: str) -> None:
            parse_range(text, len(self.app.board.pages))
            self._set(pages=text, selection=None)()

        self.app.show(Prompt(self.app, "Pages, such as 2-4, 7", self.pages, take, back=self))

    def _refresh_preview(self) -> None:
        """One is made at a time, of whatever is chosen by then."""
        choices = self._choices

        def take(made: "Preview") -> None:
            self.preview, self._is_previewing = (choices, made), False

        if not self._is_previewing and not (self.preview and self.preview[0] == choices):
            self._is_previewing = True
            work = partial(_preview, Exporter(self.app, self.selection, self.pages), choices)
            self.app.board.session.run_in_background(work, take, optional=True)

    def _options(self) -> list[list[tuple[str, bool, Action]]]:
        """The rows of choices that apply."""
        board, rows = self.app.board, []
        scopes = [("Everything", not (self.selection or self.pages), self._set(selection=None, pages=""))]
        if self._selected:
            scopes.append(("Selection", bool(self.selection), self._set(selection=self._selected, pages="")))
        if len(board.pages) > 1:
            here = str(turning.current_page(board) + 1)
            is_range = self.pages not in ("", here)
            scopes.append(("This page", self.pages == here, self._set(selection=None, pages=here)))
            scopes.append((f"Pages {self.pages}" if is_range else "Pages…", is_range, self._ask_for_pages))
        if len(scopes) > 1:
            rows.append(scopes)
        if self.suffix in self._pictures:
            views = (("As ink", "ink"), ("Clean", "clean"))
            rows.append([(text, self.view == view, self._set(view=view)) for text, view in views])
        if self.suffix in (".png", ".svg"):
            rows[-1].append(("Transparent", self.transparent, self._set(transparent=not self.transparent)))
        if self.suffix in self._paged and (self.selection or not board.pages):
            rows.append([(text, self.paper == paper, self._set(paper=paper)) for text, paper in _PAPERS.items()])
        return rows

    def _paint_formats(self, ui: Widgets, box: Box) -> None:
        height = min(max(box.height / len(self._formats), _ROW), TARGET)
        with ui.scrolling("formats", box, height * len(self._formats)) as top:
            for at, suffix in enumerate(self._formats):
                row, name = box_at(box.left, top + height * at, box.width, height), NAMES.get(suffix, f"{suffix} file")
                ui.button(
                    row,
                    self._set(suffix=suffix),
                    name,
                    tip=suffix[1:],
                    chosen=suffix == self.suffix,
                    flat=True,
                    left=True,
                )

    def _paint_image(self, ui: Widgets, box: Box, image: skia.Image) -> None:
        scale = min(box.width / image.width(), box.height / image.height(), 1)
        place = Box.at(box.centre, scale * image.width(), scale * image.height())
        chequers = skia.Image.fromarray(np.array([[255, 220], [220, 255]], np.uint8), skia.kGray_8_ColorType)
        shader = chequers.makeShader(
            skia.TileMode.kRepeat, skia.TileMode.kRepeat, skia.SamplingOptions(), skia.Matrix.Scale(_CHECK, _CHECK)
        )
        ui.canvas.drawRect(painter.rect(place), skia.Paint(Shader=shader))
        ui.canvas.drawImageRect(
            image, painter.rect(place), skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)
        )
        ui.outline(place, ui.theme.edge, 0)

    def _paint_preview(self, ui: Widgets, box: Box) -> None:
        self._refresh_preview()
        ui.fill(box, ui.theme.well)
        if not self.preview or self.preview[0].suffix != self.suffix:
            ui.label(box, "Making a preview…", 15, ui.theme.quiet, centred=True)
            return
        image, lines, count, remark = self.preview[1]
        foot = box._replace(top=box.bottom - TARGET)
        room = (box._replace(bottom=foot.top + 10) if remark or count > 1 else box).grown(-12)
        if image and room.height > 0:
            self._paint_image(ui, room, image)
        for at, line in enumerate(lines[: max(int(room.height // _LINE), 0)]):
            ui.label(box_at(room.left, room.top + _LINE * at, room.width, _LINE), literal(line), 13)
        if not image and not lines:
            ui.paragraph(room, remark or "It would be empty", 15, ui.theme.warning)
        elif count == 1:
            ui.label(foot, remark, 13, ui.theme.quiet, centred=True)
        else:
            ui.label(foot, f"Page {self._number + 1} of {count}", 13, ui.theme.quiet, centred=True)
            for step, icon, tip in ((-1, "chevron-left", "Previous page"), (1, "chevron-right", "Next page")):
                turn = self._set(_number=self._number + step) if 0 <= self._number + step < count else None
                ui.button(Box.at(foot.centre + 90 * step, TARGET, TARGET), turn, icon=icon, tip=tip, flat=True)

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 1000, 720)
        self._paint_formats(ui, room._replace(right=room.left + _LIST_WIDTH))
        room = room._replace(left=room.left + _LIST_WIDTH + 20)
        places = columns(room._replace(top=room.bottom - TARGET), 7)
        browse = partial(setattr, self, "_is_browsing", not self._is_browsing)
        ui.button(
            Box.union(places[:2]), browse, self.folder.name or str(self.folder), "folder", "Folder", self._is_browsing
        )
        ui.button(Box.union(places[2:6]), self.ask_for_name, self.name + self.suffix, "pencil")
        ui.button(places[6], self.save, "Save", primary=True)
        room = room._replace(bottom=room.bottom - TARGET - 12)
        if self._is_browsing:
            self.paint_listing(ui, room)
            return
        for options in reversed(self._options()):
            ui.choices(room._replace(top=room.bottom - TARGET), options)
            room = room._replace(bottom=room.bottom - TARGET - 6)
        self._paint_preview(ui, room)
