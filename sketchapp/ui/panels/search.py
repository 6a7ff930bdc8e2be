"""Searching the sketch's handwriting and typed text."""

from functools import partial

from sketchapp.engine.search import Hit, search
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Widgets


class Search(Prompt):
    def __init__(self, app: Shell) -> None:
        super().__init__(app, "Search", "", lambda _: self._jump(0), "Go")
        self.hits: list[Hit] = []

    def text_changed(self) -> None:
        self.hits = search(self.app.board.sketch, self.text)

    def _jump(self, at: int) -> None:
        if self.hits:
            view, hit = self.app.board.view, self.hits[at % len(self.hits)]
            view.show(hit.box, max(view.zoom, 1))
            self.app.spotlight = hit.box
            self.app.say(
                f"{at % len(self.hits) + 1} of {len(self.hits)}: {hit.text}",
                ("Next", partial(self._jump, at + 1)) if len(self.hits) > 1 else None,
            )

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, self.title, 660, 540)
        self.paint_field(ui, room._replace(bottom=room.top + 48))
        results = room._replace(top=room.top + 56, bottom=room.bottom - 248)
        if not self.hits:
            ui.label(
                results,
                "Nothing found" if self.text else "Finds handwriting as well as typed text",
                15,
                ui.theme.quiet,
                centred=True,
            )
        with ui.scrolling("search", results, TARGET * len(self.hits)) as top:
            for at, hit in enumerate(self.hits):
                if (row := box_at(room.left, top + TARGET * at, room.width, TARGET)).meets(results):
                    ui.button(row, self.then_close(partial(self._jump, at)), hit.text, "search", flat=True)
        self.paint_entry(ui, room)
