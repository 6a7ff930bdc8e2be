"""Editing text where it stands on the canvas."""

from collections.abc import Callable

import skia

from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.render.palette import visible
from sketchapp.render.wrapping import Block, TextBlock, block_box
from sketchapp.ui.input.contacts import Press
from sketchapp.ui.input.events import Device, Key, Typed
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.panels.prompt import ENTRY_HEIGHT, TextPanel
from sketchapp.ui.shell import Shell
from sketchapp.ui.text.field import TextField
from sketchapp.ui.widgets import Region, Widgets

_ENTRY_WIDTH = 616.0
_MARGIN = 12.0  # of the card at the foot of the window
_PADDING = 4.0  # between the text and its frame
_CLEARANCE = 24.0  # kept between the caret and the edge of what can be seen
_LEAST_SIZE = 11.0  # on screen; the view zooms in on smaller text


class InPlaceEditor(TextPanel):
    """Every way of leaving it keeps the text, since the sketch's own undo can take that back."""

    def __init__(
        self,
        app: Shell,
        block: Block,
        done: Callable[[str], object],
        place: complex | None = None,
        background: str | None = None,
        covers: Box | None = None,
        confirms: bool = False,
    ) -> None:
        """The caret goes to `place`, a point of the world; with none, everything is selected.

        `done` is called once, if the text has changed, or with `confirms` if Enter or Done is pressed.

        What is shown meanwhile under the block, or within `covers`, is hidden with `background`, which is the paper's
        colour unless given.
        """
        super().__init__(app, TextField(TextBlock.of(block), self._keep_caret_in_view))
        self._done, self._background, self._finished = done, background, False
        self._confirms = confirms
        self._covers = covers or block_box(block)
        self._has_keys = not app.last_samples or app.last_samples[-1].device is not Device.MOUSE
        if place is not None:
            self.field.model.move_to(self.field.layout.caret_at(place))
        view = app.board.view
        if block.size * view.zoom < _LEAST_SIZE:
            middle = view.logical(self._covers).centre * view.density
            view.drag(middle, middle, _LEAST_SIZE / (block.size * view.zoom))
        self._keep_caret_in_view()

    def close(self) -> None:
        self._finish(is_confirmed=False)

    def keep_work(self) -> None:
        self.close()

    def accept(self) -> None:
        self._finish(self._confirms)

    def _finish(self, is_confirmed: bool) -> None:
        text, was_finished, self._finished = self.field.model.shown[0], self._finished, True
        self.app.show(None)
        if (is_confirmed or text != self.field.block.text) and not was_finished:
            self._done(text)

    def _on_press(self, press: Press, place: complex) -> None:
        view = self.app.board.view
        self.field.on_press(press, view.world(place * view.density))

    def on_key(self, event: Key | Typed) -> None:
        super().on_key(event)
        self._keep_caret_in_view()

    def _show_keys(self) -> None:
        self._has_keys = True
        self._keep_caret_in_view()

    def _entry_box(self) -> Box:
        """The inside of the card at the foot of the window."""
        screen = self.app.board.view.size / self.app.board.view.density
        width, height = (_ENTRY_WIDTH, ENTRY_HEIGHT) if self._has_keys else (3 * TARGET, TARGET)
        return box_at((screen.real - width) / 2, screen.imag - 2 * _MARGIN - height, width, height)

    def _keep_caret_in_view(self) -> None:
        view = self.app.board.view
        room = Box(0, 0, view.size.real / view.density, self._entry_box().top - _MARGIN).grown(-_CLEARANCE)
        caret = view.logical(self.field.caret_box)
        right = max(min(room.right - caret.right, 0), room.left - caret.left)
        down = max(min(room.bottom - caret.bottom, 0), room.top - caret.top)
        if (right or down) and not self._finished:
            view.drag(0j, complex(right, down) * view.density)

    def paint(self, ui: Widgets) -> None:
        view, palette, room = self.app.board.view, self.app.board.stage.palette, self._entry_box()
        self.foot_top = room.top - _MARGIN
        ui.add(Region(ui.screen, action=self.close))

        frame = view.logical(self.field.layout.box).grown(_PADDING)
        ui.fill(Box.union([frame, view.logical(self._covers)]), self._background or palette.paper, _PADDING)
        ui.outline(frame, ui.theme.accent, _PADDING)
        ui.add(Region(frame.grown(2 * _PADDING), "Text", raw=self._on_press))
        with skia.AutoCanvasRestore(ui.canvas):
            painter.look_at(ui.canvas, view.offset / view.scale, view.zoom)
            self.field.paint(ui.canvas, visible(self.field.block.colour, palette), ui.theme.accent, 1 / view.zoom)
        self.caret_box = view.logical(self.field.caret_box)

        ui.card(room.grown(_MARGIN))
        if self._has_keys:
            self.paint_entry(ui, room)
        else:
            ui.button(box_at(room.left, room.top, TARGET, TARGET), self._show_keys, icon="keyboard", tip="Keys")
            ui.button(room._replace(left=room.left + TARGET + 4), self.accept, self.verb, primary=True)
