"""What has been learnt from corrections."""

from functools import partial
from pathlib import Path

from sketchapp.formats.page import Page
from sketchapp.learning import examples
from sketchapp.recognition.reading import Item
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.panels.pad import paint_fitted
from sketchapp.ui.panels.prompt import Confirm
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

_ROW = 68


def _stored() -> tuple[dict[Path, Page], set[Path]]:
    """The examples, newest first, and those whose text is not what their ink says."""
    from sketchapp.learning.handwriting import is_borne_out, lines_of  # this brings in onnxruntime

    pages = examples.readable(reversed(examples.stored_examples()))
    return pages, {
        path for path, page in pages.items() if (lines := lines_of(page)) and not any(map(is_borne_out, lines))
    }


def _summary(items: list[Item]) -> str:
    if len(items) != 1:
        return f"{len(items)} labelled items"
    (item,) = items
    return f"“{item.text}”" if item.text else item.label or item.kind or "One item"


class Learnt(Panel):
    """Lists the stored examples, to forget one or all."""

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
        with ui.scrolling("learnt", listing, _ROW * len(self._pages)) as top:
            for at, (path, page) in enumerate(self._pages.items()):
                if (row := box_at(room.left, top + _ROW * at, room.width, 60)).meets(listing):
                    items, picture = list(page.labels), row._replace(right=row.left + 130)
                    said = _summary(items)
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
