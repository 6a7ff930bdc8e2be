"""The canvas for labelling a study's drawings. The ink cannot be changed; labels are saved at each change."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

import skia

from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Sketch
from sketchapp.editing.selection import Selection
from sketchapp.engine.requests import ReadInk
from sketchapp.ink.stroke import box_around
from sketchapp.recognition.reading import Item, Reading
from sketchapp.render import painter
from sketchapp.ui import chrome, selection_bar
from sketchapp.ui.collecting import StudyApp
from sketchapp.ui.input.contacts import Intent, Press
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.tools.lasso import Lasso
from sketchapp.ui.tools.tool import Gesture, Pan
from sketchapp.ui.widgets import Widgets
from sketchapp.workbench.project import Drawing, Group, leaf

_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#9333ea", "#7c5e10", "#dc2626")
_WIDTH = 290
_LEAST_CHANCE = 0.1  # of another reading, for it to stand in where the template lacks the best


class LabellingApp(StudyApp):
    """Steps through a project's drawings, starting at the first that has no labels."""

    def __init__(self, drawings: list[Drawing], notify: Callable[[], None] = lambda: None) -> None:
        self.drawings, self.by_template, self.one_stroke = drawings, False, False
        self._labelled = {drawing for drawing in drawings if drawing.labels_path.exists()}
        super().__init__(
            self._load(next((drawing for drawing in drawings if drawing not in self._labelled), drawings[0])), notify
        )

    def _load(self, drawing: Drawing) -> Opening:
        sketch, self.groups = Sketch(drawing.page().sketch.in_order()), drawing.groups()
        self.drawing, self._undos = drawing, list[list[Group]]()
        return Opening(sketch, None)

    def begin(self, opened: Opening) -> None:
        super().begin(opened)
        if self.groups is None:
            strokes = opened.sketch.in_order()
            self.board.session.ask(ReadInk(strokes), partial(self._prelabel, self.drawing))

    def frame_sketch(self) -> None:
        if box := self.board.bounds():
            beside = box.width * 0.3 + _WIDTH  # room for the panel
            self.view.show(
                box._replace(right=box.right + beside)
                if self.settings.hand == "right"
                else box._replace(left=box.left - beside)
            )

    def _prelabel(self, drawing: Drawing, reading: Reading) -> None:
        """The likeliest label that the template has; failing that, just text or shape."""
        paths = {leaf(path): path for path in drawing.template.tree()}

        def label(item: Item) -> str:
            guesses = (
                [item.kind]
                if item.is_text
                else [str(item.label), *(guess for guess, chance in item.alternatives if chance > _LEAST_CHANCE)]
            )
            return next((paths[guess] for guess in guesses if guess in paths), item.kind)

        if self.groups is None and drawing == self.drawing:
            self.groups = [Group(label(item), item.strokes) for item in reading]

    def _keep(self, groups: list[Group]) -> None:
        self.drawing.save_groups(groups)
        self.groups = groups
        self._labelled.add(self.drawing)

    def label(self, path: str) -> None:
        """The selected strokes become one symbol with this label."""
        chosen, before = self.board.selection, self.groups or []
        rest = (
            Group(group.label, tuple(stroke for stroke in group.strokes if stroke not in chosen)) for group in before
        )
        self._keep([*(group for group in rest if group.strokes), Group(path, tuple(sorted(chosen)))])
        self._undos.append(before)
        self.board.select(Selection())

    def _order(self) -> list[Drawing]:
        return sorted(self.drawings, key=lambda drawing: drawing.template.name if self.by_template else "")

    def step(self, by: int, accept: bool = False) -> None:
        """Goes forwards or back. With `accept`, what is shown is saved first."""
        if accept and self.groups is not None:
            self._keep(self.groups)
        order = self._order()
        self.open(partial(self._load, order[(order.index(self.drawing) + by) % len(order)]))

    def _tapped(self, stroke: int) -> Iterable[int]:
        return next(
            (group.strokes for group in self.groups or () if stroke in group.strokes and not self.one_stroke), (stroke,)
        )

    def begin_gesture(self, press: Press) -> Gesture:
        start = self.board, press.sample, self.now
        return Pan(*start) if press.intent is Intent.PAN else Lasso(*start, self._tapped)

    def _colour(self, path: str) -> str:
        tree = self.drawing.template.tree()
        return _COLOURS[tree.index(path) % len(_COLOURS)] if path in tree else "#8a90a0"

    def paint_on_world(self, canvas: skia.Canvas) -> None:
        strokes, palette = self.board.sketch.strokes, self.board.stage.palette
        for group in self.groups or ():
            ink = [strokes[stroke] for stroke in group.strokes if stroke in strokes]
            for stroke in ink:
                painter.paint_ink(
                    canvas,
                    replace(
                        stroke,
                        style=replace(stroke.style, colour=self._colour(group.label), width=stroke.style.width + 0.8),
                    ),
                    palette,
                    cache=False,
                )
            if len(ink) > 1:
                canvas.drawRoundRect(
                    painter.rect(box_around(ink).grown(4)), 4, 4, painter.pen(self._colour(group.label), 1, 0.3)
                )
        super().paint_on_world(canvas)

    def paint_controls(self, ui: Widgets) -> None:
        drawing, tree = self.drawing, self.drawing.template.tree()
        chrome.paint_zoom(ui, self)
        if self.board.selection:
            selection_bar.paint_frame(ui, self)
        card = box_at(
            chrome.beside(ui, self, _WIDTH, far=True),
            chrome.EDGE,
            _WIDTH,
            min(ui.screen.height - 2 * chrome.EDGE, 300 + TARGET * len(tree)),
        )
        ui.card(card)
        room = card.grown(-12)
        rows = [box_at(room.left, room.bottom - 48 * row + 4, room.width, TARGET) for row in (4, 3, 2, 1)]
        ui.label(
            box_at(room.left + 4, room.top, room.width, 26),
            f"Participant {drawing.participant}: {drawing.template.name}",
            bold=True,
        )
        state = "labelled" if drawing in self._labelled else "guessed"
        ui.label(
            box_at(room.left + 4, room.top + 26, room.width, 20),
            f"This one is {state}. {len(self._labelled)} of {len(self.drawings)} done",
            13,
            ui.theme.quiet,
        )
        ui.fill(bar := box_at(room.left + 4, room.top + 52, room.width - 8, 6), ui.theme.well, 3)
        ui.fill(bar._replace(right=bar.left + bar.width * len(self._labelled) / len(self.drawings)), ui.theme.accent, 3)
        with ui.scrolling(
            "labels", room._replace(top=room.top + 70, bottom=rows[0].top - 8), TARGET * len(tree)
        ) as top:
            for at, path in enumerate(tree):
                row = box_at(room.left, top + TARGET * at, room.width, TARGET)
                ui.button(
                    row,
                    partial(self.label, path)
                    if self.board.selection
                    else partial(self.say, "Tap or lasso some ink first"),
                    tip=path,
                    flat=True,
                )
                ui.fill(
                    box_at(left := row.left + 10 + 18 * path.count("/"), row.top + 16, 12, 12), self._colour(path), 6
                )
                ui.label(row._replace(left=left + 22), leaf(path))
        for row, name, texts in (
            (rows[0], "one_stroke", ("Tap a symbol", "Tap a stroke")),
            (rows[1], "by_template", ("By participant", "By template")),
        ):
            ui.choices(
                row,
                [
                    (text, getattr(self, name) == value, partial(setattr, self, name, value))
                    for text, value in zip(texts, (False, True), strict=True)
                ],
            )
        back, undo, skip, leave = columns(rows[2], 4, 4)
        ui.button(back, partial(self.step, -1), icon="chevron-left", tip="Previous drawing")
        ui.button(undo, (lambda: self._keep(self._undos.pop())) if self._undos else None, icon="undo-2", tip="Undo")
        ui.button(skip, partial(self.step, 1), icon="chevron-right", tip="Next drawing")
        ui.button(leave, self.quit, icon="log-out", tip="Quit")
        ui.button(
            rows[3],
            partial(self.step, 1, accept=True) if self.groups is not None else None,
            "Accept and go on",
            primary=True,
        )
