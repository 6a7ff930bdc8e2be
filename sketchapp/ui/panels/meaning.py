"""What the pack makes of the diagram, in a panel at the side and as marks on the canvas."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import skia

from sketchapp.document.sketch import Edit
from sketchapp.engine.requests import Explain
from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.packs.pack import Buttons, Choice, Control, Field, Insight, Problem, Settings
from sketchapp.render import painter
from sketchapp.render.scene import Mark, extent
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.pad import paint_fitted
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Shell
from sketchapp.ui.widgets import Region, Widgets, wrapped

WIDTH = 320
_INNER = WIDTH - 32
_LINE, _GAP = 24, 8
_MOST_LINES, _MOST_MARKED = 500, 200  # lines in a section; problems marked on the canvas


class Row(NamedTuple):
    """A strip of the panel."""

    height: float
    paint: Callable[[Widgets, Box], None] = lambda ui, box: None


def _text_row(text: str, bold: bool = False) -> Row:
    return Row(_LINE, lambda ui, box: ui.label(box, text, 14, bold=bold))


def _paint_cells(cells: list[str], is_header: bool, is_current: bool, ui: Widgets, box: Box) -> None:
    if is_current:
        ui.fill(box, ui.theme.soft, 6)
    for cell, text in zip(columns(box, len(cells), 0), cells, strict=True):
        ui.label(cell, text, 14, bold=is_header, centred=True)


class Meaning:
    """The whole diagram is studied for this, so only while the panel is open and the pen rests."""

    def __init__(self, app: Shell) -> None:
        self.app, self.insight = app, Insight()
        self.stale = True
        self._inputs: dict[str, str] = {}

    def refresh(self) -> None:
        """Asks for the meaning again if it is stale and the reading has caught up."""
        session = self.app.board.session
        if self.stale and session.worker.has_read_everything:
            self.stale = False
            session.ask(Explain(self._inputs), partial(setattr, self, "insight"))

    def _set(self, settings: Settings) -> None:
        merged = {**self._inputs, **settings}
        self._inputs, self.stale = {name: value for name, value in merged.items() if value is not None}, True

    def _flip(self, name: str) -> None:
        self._set({name: None if name in self._inputs else "1"})

    def _choose(self, choice: Choice, option: str) -> None:
        if not choice.stored:
            self._set({choice.name: option})
        elif option != choice.chosen:
            self.app.board.do(Edit(choice.title, options={choice.name: option}))
            self.stale = True

    def _ask_for(self, field: Field) -> None:
        text = self._inputs.get(field.name, "")
        self.app.show(Prompt(self.app, field.title, text, lambda given: self._set({field.name: given or None})))

    def _point_out(self, place: Box) -> None:
        self.app.board.view.show(place, self.app.board.view.zoom)
        self.app.spotlight = place

    def paint_overlay(self, canvas: skia.Canvas) -> None:
        """The pack's own marks, such as live wires, in world coordinates."""
        if not self.stale:
            for section in self.insight.sections():
                painter.paint_marks(canvas, section.overlay, self.app.board.stage.palette, 0.85)

    def paint_marks(self, ui: Widgets) -> None:
        """The warnings and switches that stand on the canvas."""
        view, sections = self.app.board.view, self.insight.sections()
        for problem in [problem for section in sections for problem in section.problems][:_MOST_MARKED]:
            box = view.logical(problem.place)
            ui.icon(complex(box.right + 10, box.top - 10), "triangle-alert", ui.theme.warning, 17)
        for name, place, on, sets in (switch for section in sections for switch in section.switches):
            box = Box.at(view.logical(Box.at(place, 0, 0)).centre - 38, 42, 24)
            ui.fill(box, "#16a34a" if on else ui.theme.edge, 12)
            ui.fill(Box.at(box.centre + (9 if on else -9), 18, 18), "#ffffff", 9)
            flip = partial(self._flip, name) if sets is None else partial(self._set, sets)
            ui.add(Region(box.grown(10), f"Switch {name}", flip, tip=True))

    def paint(self, ui: Widgets, left: float) -> None:
        """The panel itself, which scrolls if it is too tall."""
        rows = [row for section in self.insight.sections() for row in self._rows(section)]
        rows = rows or [_text_row("Nothing to explain yet")]
        height = sum(row.height for row in rows)
        box = box_at(left, 80, WIDTH, min(height + 62, ui.screen.height - 160))
        ui.card(box)
        ui.label(box_at(left + 16, box.top + 8, _INNER, 36), self.app.board.session.pack.title, 15, bold=True)
        room = Box(left + 16, box.top + 48, box.right - 16, box.bottom - 14)
        with ui.scrolling("meaning", room, height) as y:
            for row in rows:
                if (place := box_at(room.left, y, _INNER, row.height)).meets(room):
                    row.paint(ui, place)
                y += row.height

    def _rows(self, section: Insight) -> Iterator[Row]:
        if section.title:
            yield from (Row(_GAP), _text_row(section.title, bold=True))
        for problem in section.problems:
            lines = wrapped(problem.message, 14, _INNER - 28)
            yield Row(max(TARGET, 21 * len(lines) + _GAP), partial(self._paint_problem, problem))
        for control in section.controls:
            if not isinstance(control, Buttons):
                yield _text_row(control.title)
            yield from (Row(TARGET, partial(self._paint_control, control)), Row(_GAP))
        for line in section.lines[:_MOST_LINES]:
            yield from map(_text_row, [line] if line.startswith(" ") else wrapped(line, 14, _INNER))
        for marks in filter(None, section.pictures):
            whole = extent(marks)
            height = whole.height * min(_INNER / whole.width, 1)
            yield Row(height + 2 * _GAP, partial(self._paint_picture, marks))
        if section.table:
            yield Row(12)
        for at, cells in enumerate(section.table):
            yield Row(_LINE, partial(_paint_cells, cells, at == 0, at == section.current_row))

    def _paint_problem(self, problem: Problem, ui: Widgets, box: Box) -> None:
        ui.icon(complex(box.left + 10, box.centre.imag), "triangle-alert", ui.theme.warning, 17)
        height = 21 * len(wrapped(problem.message, 14, _INNER - 28))
        ui.paragraph(box_at(box.left + 28, box.centre.imag - height / 2, _INNER - 28, height), problem.message, 14)
        ui.add(Region(box, problem.message, partial(self._point_out, problem.place)))

    def _paint_picture(self, marks: list[Mark], ui: Widgets, box: Box) -> None:
        paint_fitted(ui, box, marks, self.app.board.stage.palette)

    def _paint_control(self, control: Control, ui: Widgets, box: Box) -> None:
        if isinstance(control, Buttons):
            for place, (text, sets) in zip(columns(box, len(control.buttons), 4), control.buttons, strict=True):
                ui.button(place, None if sets is None else partial(self._set, sets), text)
        elif isinstance(control, Choice):
            choose = partial(self._choose, control)
            ui.choices(box, [(option, option == control.chosen, partial(choose, option)) for option in control.options])
        else:
            given = self._inputs.get(control.name)
            ui.fill(box, ui.theme.well)
            ui.label(box.grown(-12), literal(given or control.hint), 15, None if given else ui.theme.quiet)
            ui.add(Region(box, control.title, partial(self._ask_for, control)))
