"""What the pack makes of the diagram, in a panel at the side and as marks on the canvas."""

from functools import partial

import skia

from sketchapp.engine.requests import Explain
from sketchapp.ink.geometry import Box
from sketchapp.packs.pack import Insight
from sketchapp.render import painter
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import TARGET, Region, Widgets, box_at, columns, wrapped

WIDTH = 320


class Meaning:
    """The whole diagram is studied for this, so only while the panel is open and the pen rests."""

    def __init__(self, app: Shell) -> None:
        self.app, self.insight = app, Insight()
        self.stale = True
        self._on: frozenset[str] = frozenset()

    def refresh(self) -> None:
        session, switched_on = self.app.board.session, self._on
        if self.stale and session.worker.idle.is_set():
            self.stale = False
            session.ask(Explain(switched_on), partial(setattr, self, "insight"))

    def _flip(self, name: str) -> None:
        self._on, self.stale = self._on ^ {name}, True

    def _point_out(self, place: Box) -> None:
        self.app.board.view.show(place, self.app.board.view.zoom)
        self.app.spotlight = place

    def paint_overlay(self, canvas: skia.Canvas) -> None:
        if not self.stale:
            painter.paint_marks(canvas, self.insight.overlay, self.app.board.stage.palette, 0.85)

    def paint_marks(self, ui: Widgets) -> None:
        view = self.app.board.view
        for problem in self.insight.problems[:200]:
            box = view.logical(problem.place)
            ui.icon(complex(box.right + 10, box.top - 10), "triangle-alert", ui.theme.warning, 17)
        for name, place, on in self.insight.switches:
            box = Box.at(view.logical(Box.at(place, 0, 0)).centre - 38, 42, 24)
            ui.fill(box, "#16a34a" if on else ui.theme.edge, 12)
            ui.fill(Box.at(box.centre + (9 if on else -9), 18, 18), "#ffffff", 9)
            ui.add(Region(box.grown(10), f"Switch {name}", partial(self._flip, name), tip=True))

    def paint(self, ui: Widgets, left: float) -> None:
        insight, width = self.insight, WIDTH - 32
        lines = [
            part
            for line in insight.lines[:500]
            for part in ([line] if line.startswith(" ") else wrapped(line, 14, width))
        ]
        lines = lines or ([] if insight.problems else ["Nothing to explain yet"])
        height = TARGET * len(insight.problems) + 24 * len(lines) + 24 * len(insight.table) + 12 * bool(insight.table)
        box = box_at(left, 80, WIDTH, min(height + 62, ui.screen.height - 160))
        ui.card(box)
        ui.label(box_at(left + 16, box.top + 8, width, 36), self.app.board.session.pack.title, 15, bold=True)
        room = Box(left + 16, box.top + 48, box.right - 16, box.bottom - 14)
        with ui.scrolling("meaning", room, height) as y:
            for message, place in insight.problems:
                if (row := box_at(room.left, y, width, TARGET)).meets(room):
                    ui.icon(complex(row.left + 10, row.centre.imag), "triangle-alert", ui.theme.warning, 17)
                    ui.label(row._replace(left=row.left + 28), message, 14)
                    ui.add(Region(row, message, partial(self._point_out, place)))
                y += TARGET
            for at, line in enumerate(lines):
                if (row := box_at(room.left, y + 24 * at, width, 24)).meets(room):
                    ui.label(row, line, 14)
            for at, cells in enumerate(insight.table):
                row = box_at(room.left, y + 24 * (len(lines) + at) + 12, width, 24)
                if at == insight.current_row:
                    ui.fill(row, ui.theme.soft, 6)
                for cell, text in zip(columns(row, len(cells), 0), cells, strict=True):
                    ui.label(cell, text, 14, bold=not at, centred=True)
