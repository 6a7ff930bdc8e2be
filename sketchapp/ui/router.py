"""Sends each event to where it belongs: a control, the panel in front, a gesture on the canvas, or a command."""

import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from sketchapp.editing.pages import insert_space
from sketchapp.ink.stroke import Style
from sketchapp.ui import pointing, selection_commands
from sketchapp.ui.checkpoint import Checkpoint
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.handles import handle_at
from sketchapp.ui.input.contacts import Contacts, Intent, Landing, Phase, Pinch, Press, Tap, Withdrawal
from sketchapp.ui.input.events import Device, Event, Key, Sample, Typed, Wheel
from sketchapp.ui.panels.help import Help
from sketchapp.ui.presenting import LASER
from sketchapp.ui.tools.dragging import Drag
from sketchapp.ui.tools.eraser import Erase
from sketchapp.ui.tools.laser import Pointing
from sketchapp.ui.tools.lasso import Lasso
from sketchapp.ui.tools.pen import Draw
from sketchapp.ui.tools.space import Space
from sketchapp.ui.tools.tool import Gesture, Pan, Point

if TYPE_CHECKING:
    from sketchapp.ui.app import App

_TOOLTIP_SECONDS = 0.5
_WHEEL_STEP = 60.0  # pixels
_MARKER_WIDTH = 18.0
_ARROWS = {"left": -1, "right": 1, "up": -1j, "down": 1j}
_NUDGE, _LARGE_NUDGE = 2.0, 20.0  # pixels
_WHEEL_ZOOM = 1.15  # times, for each notch
_SAMPLES_KEPT = 30  # for the pen's diagnostics


class Router:
    """Takes the app's events, and holds the one gesture that may be under way."""

    def __init__(self, app: "App") -> None:
        self._app, self.contacts = app, Contacts()
        self.gesture: Gesture | None = None
        self.lifted: Gesture | None = None  # it is over, but may have steps left
        self.picking: Callable[[complex], None] | None = None  # waits for the next tap on the canvas
        self._hover_began = math.inf
        self._before_touch: Checkpoint | None = None

    def take(self, event: Event) -> bool:
        """Returns whether the whole frame must be painted again."""
        if not isinstance(event, Sample) or event.down:
            self.finish()
        if isinstance(event, Sample):
            return self._on_sample(event)
        if isinstance(event, Wheel):
            self._on_wheel(event)
        else:
            self._on_key(event)
        return True

    @property
    def is_inking(self) -> bool:
        """Whether the gesture under way only adds ink, so that frames need not be painted whole."""
        return bool(self.gesture and self.gesture.only_adds)

    @property
    def awaits_tooltip(self) -> bool:
        return self._hover_began < math.inf

    def tick(self, now: float) -> bool:
        """Returns whether anything happened."""
        is_tooltip_due = now - self._hover_began > _TOOLTIP_SECONDS
        if is_tooltip_due:
            self._hover_began = math.inf
        if lifted := self.lifted:
            self.lifted = None
            if next(lifted.rest, True) is None:
                self.lifted = lifted
        has_stepped = lifted is not None and not lifted.only_adds
        return bool(self.gesture and self.gesture.tick(now)) or is_tooltip_due or has_stepped

    def lift(self, sample: Sample) -> None:
        """Ends the gesture under way, if there is one."""
        if gesture := self.gesture:
            self.gesture = None
            gesture.lift(sample, self._app.now)
            self.lifted = gesture

    def finish(self) -> None:
        """Does at once whatever a gesture has left for later frames."""
        if lifted := self.lifted:
            self.lifted = None
            lifted.finish()

    def _on_sample(self, sample: Sample) -> bool:
        app, view, is_stale = self._app, self._app.view, False
        app.last_samples = [*app.last_samples[-_SAMPLES_KEPT:], sample]
        finger_presses = sample.device is Device.FINGER and (
            app.settings.finger_draws
            or app.ui.region_at(sample.place / view.density) is not None
            or handle_at(app.board, view.world(sample.place)) is not None
        )
        if self._before_touch and not self._before_touch.is_intact(app.board):
            self._before_touch = None
        for contact in self.contacts.take(sample, app.now, finger_presses, view.density):
            was_inking = self.is_inking
            if isinstance(contact, Landing):
                self._before_touch = Checkpoint(app.board)
            elif isinstance(contact, Withdrawal):
                self._withdraw(contact)
                is_stale = True
            elif isinstance(contact, Pinch):
                view.drag(*contact)
            elif isinstance(contact, Tap):
                self._on_tap(contact)
            elif contact.phase is Phase.HOVER:
                is_stale |= self._hover(contact.sample)
            elif self.gesture or not app.ui.take(contact, contact.sample.place / view.density):
                self._on_press(contact)
            else:
                is_stale, self._before_touch = True, None  # what a control did stands
            is_hover = isinstance(contact, Press) and contact.phase is Phase.HOVER
            is_stale |= app.panel is not None or not (is_hover or was_inking or self.is_inking)
        if self._before_touch and sample.device is Device.FINGER:
            self._before_touch.note()
        return is_stale

    def _on_tap(self, tap: Tap) -> None:
        app, self._before_touch = self._app, None
        if app.presentation:
            app.presentation.turn(1 if tap.place.real > app.view.size.real / 3 else -1)
        else:
            self._take_pick()(app.view.world(tap.place))

    def _withdraw(self, withdrawal: Withdrawal) -> None:
        self.finish()
        self.gesture = None
        self._app.board.drop()
        self._app.ui.cancel_press()
        self._app.board.stage.note_lift(self._app.now)
        if withdrawal.was_palm and self._before_touch:
            self._before_touch.restore()
        self._before_touch = None

    def _hover(self, sample: Sample) -> bool:
        app = self._app
        region = app.ui.region_at(sample.place / app.view.density)
        has_changed = (region and region.box) != (app.ui.hovered and app.ui.hovered.box)
        if has_changed:
            app.ui.hovered, self._hover_began = region, app.now
        if app.presentation and app.tool == LASER:
            app.presentation.laser.point(app.view.world(sample.place), app.now)
        if sample.pressure is not None:  # a pen that hovers nearby is about to write again
            app.board.stage.note_hover(app.view.world(sample.place), app.now)
        return has_changed

    def _on_press(self, press: Press) -> None:
        app, sample = self._app, press.sample
        if press.phase is Phase.DOWN:
            app.spotlight = None
            self.gesture = app.begin_gesture(press)
        elif self.gesture and press.phase is Phase.MOVE:
            self.gesture.move(sample, app.now)
        else:
            self.lift(sample)
        if not app.board.selection:
            app.board.stage.note_pen(app.view.world(sample.place), app.now, press.phase is not Phase.UP)
        elif press.phase is Phase.UP:  # as when this press has made the selection
            app.board.stage.note_lift(app.now)

    def stop_picking(self) -> None:
        """The next tap on the canvas does what it usually does."""
        self.picking = None
        self._app.notices.withdraw_question()

    def _take_pick(self) -> Callable[[complex], object]:
        chosen = self.picking or partial(pointing.open_at, self._app)
        self.stop_picking()
        return chosen

    def gesture_for(self, press: Press) -> Gesture:
        """What a press on the canvas begins, given the tool and the selection."""
        app, board = self._app, self._app.board
        start, had_selection = (board, press.sample, app.now), bool(board.selection)
        if press.intent is Intent.PAN:
            return Pan(*start)
        if app.presentation:
            app.presentation.shows_bar = False
            if press.intent is Intent.OPEN or (press.intent is Intent.USE and app.tool == LASER):
                return Pointing(*start, app.presentation.laser)
        if press.intent is Intent.OPEN or self.picking:
            return Point(*start, self._take_pick())
        if press.intent is Intent.USE and (handle := handle_at(board, app.view.world(press.sample.place))):
            return Drag(*start, handle, partial(pointing.selection_tapped, app))
        board.select(())
        if press.intent is Intent.ERASE or app.tool == "eraser":
            return Erase(*start)
        if app.tool in ("pen", "highlighter"):
            return self._drawing(press.sample, had_selection)
        if app.tool == "space":
            app.tool = "pen"
            return Space(*start, lambda place, height: board.do(insert_space(board.elements, place, height)))
        if app.tool == "type":
            return Point(*start, partial(pointing.type_at, app))
        return Lasso(*start) if app.tool == "lasso" else Pan(*start)

    def _drawing(self, sample: Sample, had_selection: bool) -> Draw:
        app, settings = self._app, self._app.settings
        is_marker = app.tool == "highlighter"
        style = (
            Style(settings.marker, _MARKER_WIDTH, True) if is_marker else Style(settings.colour or None, settings.width)
        )

        def tapped(place: complex) -> bool:
            """A tap that ends a selection leaves no dot."""
            return pointing.pen_tapped(app, place) or had_selection

        def scratched(count: int) -> None:
            what = {0: "typed text", 1: "1 stroke"}.get(count, f"{count} strokes")
            app.say(f"Scratched out {what}", ("Undo", app.board.undoing_last()))

        if app.presentation:  # nothing may open in front of the room
            return Draw(
                app.board,
                sample,
                app.now,
                style,
                lambda _: False,
                lambda _: False,
                partial(pointing.snap, app),
                scratched,
            )
        opened, held = partial(pointing.open_at, app), partial(pointing.snap, app)
        return Draw(app.board, sample, app.now, style, opened, tapped, held, scratched)

    def _on_wheel(self, wheel: Wheel) -> None:
        ui, view = self._app.ui, self._app.view
        if region := ui.region_at(wheel.place / view.density):
            ui.scroll(region, wheel.notches.imag * _WHEEL_STEP)
        elif wheel.zooming:
            view.drag(wheel.place, wheel.place, _WHEEL_ZOOM**-wheel.notches.imag)
        else:
            view.drag(wheel.place, wheel.place - wheel.notches * _WHEEL_STEP * view.density)

    def _on_key(self, event: Key | Typed) -> None:
        app, name = self._app, event.name if isinstance(event, Key) else ""
        if app.presentation and not app.panel and (self.gesture or app.presentation.takes_key(name)):
            return
        if name == "escape":
            self._escape()
        elif app.panel and name not in ("f11", "ctrl+q"):
            app.panel.on_key(event)
        elif name == "f1":
            app.show(Help(app))
        elif name.rpartition("+")[2] in _ARROWS:
            self._on_arrow(name)
        elif not self.gesture:
            for command in map(COMMANDS.__getitem__, app.commands()):
                if name in command.keys and command.enabled(app):
                    command.run(app)

    def _escape(self) -> None:
        app = self._app
        if app.panel:
            app.panel.close()
        elif app.board.selection or self.picking:
            self.gesture = None if app.board.selection else self.gesture
            app.board.drop()
            app.board.select(())
            self.stop_picking()
        else:
            app.fullscreen = False

    def _on_arrow(self, name: str) -> None:
        """Moves the selection, or with Ctrl resizes it. With none, it pans."""
        app, way = self._app, _ARROWS[name.rpartition("+")[2]]
        if not app.board.selection or app.plain:
            app.view.drag(0j, -way * 2 * _WHEEL_STEP * app.view.density)
        elif not self.gesture:
            change = selection_commands.grow if "ctrl" in name else selection_commands.nudge
            change(app, way * (_LARGE_NUDGE if "shift" in name else _NUDGE))
