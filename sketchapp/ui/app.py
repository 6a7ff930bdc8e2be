"""The app: takes events and the time, and paints on any Skia canvas."""

import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import skia

from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.session import Session
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.log import explained
from sketchapp.packs import installed_packs
from sketchapp.settings import Settings
from sketchapp.threads import State
from sketchapp.ui import chrome, selection_bar, turning
from sketchapp.ui.board import Board
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.documents import Documents, Source
from sketchapp.ui.input.contacts import Press
from sketchapp.ui.input.events import Event, Sample
from sketchapp.ui.notices import Notice, Notices
from sketchapp.ui.panels import meaning
from sketchapp.ui.panels.files import save_elsewhere
from sketchapp.ui.panels.packs import switch_pack
from sketchapp.ui.panels.versions import Versions
from sketchapp.ui.presenting import Presentation
from sketchapp.ui.router import Router
from sketchapp.ui.shell import Panel
from sketchapp.ui.spotlight import as_shown
from sketchapp.ui.tools.tool import Gesture
from sketchapp.ui.viewport import Viewport
from sketchapp.ui.widgets import Action, Widgets

_WORK_SECONDS, _INKING_SECONDS = 0.005, 0.001  # of each frame, for news and tiles; and while the pen is drawing
_SHADOW = 10.0  # how far a control paints outside itself
_STEP_SECONDS = 0.005  # between looks at how leaving a sketch is getting on
_TIMER_SECONDS = 0.05  # between looks at whatever is waiting for time to pass
_LEAST_FOR_TILES = 0.2  # of a frame's work, however long the news took
_ROOM_BETWEEN_BARS, _ABOVE_BARS = 1240, 80  # in a narrower window, notices stand this high


class App:
    """Holds the open sketch and the window's parts. `Router` takes its input, and `Documents` opens and closes."""

    remembers_sketch = True  # to open it again next time
    plain = False  # whether to show no sign of recognition

    def __init__(
        self,
        opened: Opening,
        settings: Settings,
        notify: Callable[[], None] = lambda: None,
        language: str | None = None,
    ) -> None:
        """`notify` is called from other threads when there is something new for `tick`."""
        self.settings, self._notify, self._language = settings, notify, language
        self.view, self.ui, self.router = Viewport(), Widgets(), Router(self)
        self.panel: Panel | None = None
        self.presentation: Presentation | None = None
        self.notices, self.documents = Notices(), Documents(self, notify)
        self.spotlight: Box | None = None
        self.clipboard: Sketch | None = None
        self.last_samples: list[Sample] = []
        self.tool, self.pen_source = "pen", "Mouse"
        self.fullscreen = self.showing_meaning = False
        self.now = 0.0
        self._parting_remarks: list[str] = []
        self._held_back: list[tuple[Event, float]] = []
        self._stale, self._framed = True, False
        self._painted_state: tuple[object, ...] = ()
        self._saving: tuple[Path | None, str | None] = None, None
        self.begin(opened)

    def begin(self, opened: Opening) -> None:
        """Starts work in a sketch. The one before must have been closed."""
        if self.presentation:
            self.presentation.end()
        session = Session(opened, self._language or self.settings.language, self._notify)
        self.view.zoom, self.view.corner, self._framed = 1.0, 0j, False
        self.board, self.meaning, self._suggested = (
            Board(session, self.view, self.settings, self.plain),
            meaning.Meaning(self),
            set[str](),
        )
        self._saving, self.spotlight, self._stale = (None, None), opened.focus, True
        self.router.stop_picking()
        self.notices.withdraw_offers()
        self.show(None)
        session.on_error, session.on_suggestion = partial(self.say, warning=True), self._suggest
        session.history.listeners.append(self._edited)
        session.reading_listeners.append(lambda items: setattr(self.meaning, "stale", True))
        if opened.incomplete:
            self.say(opened.remark, ("Earlier versions", lambda: self.show(Versions(self))), warning=True)
        elif opened.remark:
            self.say(opened.remark)

    def resize(self, size: complex, density: float) -> None:
        """Also frames a sketch that has just been opened."""
        density = self.settings.scale or density
        if (size, density) != (self.view.size, self.view.density):
            self.view.size, self.view.density, self._stale = size, density, True
        if not self._framed:
            self._framed = True
            self.frame_sketch()
        if self.presentation:
            self.presentation.follow_window()

    def frame_sketch(self) -> None:
        """What was searched for, or its first page, or all of it, or the top of a long canvas."""
        if self.spotlight:
            self.view.show(self.spotlight)
        elif self.board.pages:
            turning.open_at_first_page(self.board)
        elif (box := self.board.bounds()) and not self.view.clear_box.encloses(box):
            self.view.show(box if box.height < 3 * box.width else box._replace(bottom=box.top + box.width))

    @property
    def finished(self) -> bool:
        """Whether the window may close."""
        return self.documents.has_quit

    @property
    def notice(self) -> Notice | None:
        """The latest."""
        return self.notices.shown[-1] if self.notices.shown else None

    def show(self, panel: Panel | None) -> None:
        self.panel, self._stale = panel, True

    def say(self, text: str, offer: tuple[str, Action] | None = None, warning: bool = False) -> None:
        self.notices.add(Notice(text, offer, warning))
        self._stale = True

    def change(self, **settings: object) -> None:
        vars(self.settings).update(settings)
        if settings.keys() & {"theme", "paper", "view"}:
            self.board.restyle()
        self.board.session.run_in_background(replace(self.settings).save)

    def pick(self, prompt: str, chosen: Callable[[complex], None]) -> None:
        self.notices.add(Notice(prompt, asks=True))
        self.router.picking, self._stale = chosen, True

    def open(self, source: Source) -> None:
        self.documents.open(source)
        self.show(None)

    def quit(self) -> None:
        self.documents.quit()
        self._stale = True

    def stay(self) -> None:
        self.documents.stay()

    def close(self) -> list[str]:
        """Returns what the user has yet to be told, now that there is no window to say it in."""
        told = list(self.notices.shown)
        self.documents.close()
        untold = [notice.text for notice in self.notices.shown if notice.warning and notice not in told]
        if autosave := self.board.session.autosave:
            untold += [*self._parting_remarks, *autosave.remarks]
            if autosave.problem:
                untold.append(f"The last changes were not saved. {autosave.problem}")
            if self._remember(autosave.path):
                with contextlib.suppress(SketchError):
                    self.settings.save()
        return list(dict.fromkeys(untold))

    def put_pen_down(self) -> None:
        """Ends any gesture and keeps any typing, since the sketch is about to be left."""
        with self._surviving():
            if self.last_samples:
                self.router.lift(self.last_samples[-1])
            self.router.finish()
            if self.panel:
                self.panel.keep_work()

    def take_held_events(self) -> None:
        """Handles the input that came while one sketch was giving way to another."""
        held, self._held_back, self._stale = self._held_back, [], True
        self.resize(self.view.size, self.view.density)
        for event, when in held:
            self.handle(event, when)

    def _edited(self, edit: Edit, reverse: Edit) -> None:
        self._stale |= not edit.is_drawing  # the board knows where new ink is
        self.meaning.stale = True
        if "pack" in edit.facts:
            self.notices.withdraw_offers()
        if not self.settings.welcomed:
            self.change(welcomed=True)

    def _suggest(self, name: str) -> None:
        if name not in self._suggested and self.board.session.pack_name in installed_packs() and not self.plain:
            self._suggested.add(name)
            text = f"This looks like a job for the {installed_packs()[name].title} pack."
            self.notices.add_when_free(Notice(text, ("Switch", partial(switch_pack, self, name))))

    def handle(self, event: Event, now: float) -> None:
        """Takes one event. While one sketch is giving way to another, it is held back for the new one."""
        self.now = self.board.now = now
        if self.documents.holds_input:
            self._held_back.append((event, now))
            return
        with self._surviving():
            if self.router.take(event):
                self._stale = True

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (SketchError, OSError) as error:
            self.say(explained("that", error), warning=True)
        except Exception as error:  # a fault in one tool or panel must not close the window on someone's work
            self.router.gesture = None
            self.board.drop()
            self.on_fault(error)

    def on_fault(self, error: Exception) -> None:
        """Logs an unforeseen error, and tells the user."""
        self.say(f"{explained('that', error)}. Your ink is safe.", warning=True)

    def begin_gesture(self, press: Press) -> Gesture:
        """What a press on the canvas does. A subclass may have other tools."""
        return self.router.gesture_for(press)

    def commands(self) -> list[str]:
        """The names of those whose shortcuts work."""
        return list(COMMANDS)

    def _remember(self, path: Path) -> bool:
        """Returns whether the settings need saving."""
        is_new = self.remembers_sketch and self.settings.last_sketch != str(path.absolute())
        if is_new:
            self.settings.last_sketch = str(path.absolute())
        return is_new

    def follow_saving(self) -> None:
        """Tells the user what the saving thread has to say."""
        session = self.board.session
        if not (autosave := session.autosave):
            return
        while autosave.remarks:
            self.say(remark := autosave.remarks.popleft(), warning=True)
            if self.documents.is_quitting:
                self._parting_remarks.append(remark)
        if (autosave.path, autosave.problem) != self._saving and session.state is State.OPEN:
            self._saving, self._stale = (autosave.path, autosave.problem), True
            if self._remember(autosave.path):
                self.change()

    def tick(self, now: float) -> float | None:
        """Does what is due. Returns the seconds until it wants to be called again; None if only an event can matter."""
        self.now = self.board.now = now
        began = time.perf_counter()
        with self._surviving():
            self.documents.advance()
        if self.documents.holds_input:
            return _STEP_SECONDS
        seconds = _INKING_SECONDS if self.router.is_inking else _WORK_SECONDS
        if self.router.is_inking:
            self.board.session.worker.give_way()
        with self._surviving():
            if self.board.session.poll(seconds / 2):
                self._stale |= self.panel is not None or self.showing_meaning or bool(self.board.selection)
            self._stale |= self.router.tick(now)
        self.follow_saving()
        if self.showing_meaning and not self.router.gesture:
            self.meaning.refresh()
        changing = self.board.tick(now, max(seconds - (time.perf_counter() - began), _LEAST_FOR_TILES * seconds))
        is_pointing = bool(self.presentation and self.presentation.laser.tick(now))
        self._stale |= self.notices.tick(now) or is_pointing
        if changing or is_pointing or self.board.session.has_news or self.router.lifted:
            return 0.0
        if self.documents.is_busy:
            return _STEP_SECONDS
        has_timer = self.router.gesture or self.board.stage.busy or self.notice or self.router.awaits_tooltip
        return _TIMER_SECONDS if has_timer else None

    @property
    def has_only_new_ink(self) -> bool:
        """Whether `paint_new_ink` is all that the latest events call for."""
        return self.router.is_inking and not self._stale and self._controls_state() == self._painted_state

    def _controls_state(self) -> tuple[object, ...]:
        """What may change with a stroke of the pen, besides the ink."""
        history, is_welcoming = self.board.session.history, not (self.settings.welcomed or self.router.gesture)
        shown = (self.board.selection, self.spotlight, self.presentation and self.presentation.shows_bar)
        return self.view.corner, self.view.zoom, bool(history.undos), bool(history.redos), is_welcoming, *shown

    def paint_new_ink(self, canvas: skia.Canvas) -> list[Box]:
        """Adds to the last frame. Returns the pixels that have changed."""
        if not (gesture := self.router.gesture):
            return []
        canvas.save()
        self.board.look_at_world(canvas)
        box = gesture.paint_new(canvas)
        canvas.restore()
        return [self.view.pixels(box)] if box else []

    def paint(self, canvas: skia.Canvas, whole: bool = False) -> list[Box]:
        """The canvas must still hold the last frame, unless `whole`. Returns the pixels that have changed."""
        changes, state, gesture = self.board.take_changes(), self._controls_state(), self.router.gesture
        if whole or self._stale or state != self._painted_state or (gesture and not gesture.only_adds):
            self._stale, self._painted_state = False, state
            self._paint_part(canvas, None)
            return [Box(0, 0, self.view.size.real, self.view.size.imag)]
        new_ink, parts = self.paint_new_ink(canvas), [self.view.pixels(box) for box in changes]
        for part in (part for part in parts if part.width and part.height):
            with skia.AutoCanvasRestore(canvas):
                canvas.clipRect(skia.Rect(*part))
                self._paint_part(canvas, part)
        return [*new_ink, *parts]

    def _paint_part(self, canvas: skia.Canvas, pixels: Box | None) -> None:
        """With no pixels, the whole window."""
        view = self.view
        self.board.paint(canvas, pixels and pixels.moved(view.offset / view.scale, 1 / view.scale))
        with skia.AutoCanvasRestore(canvas):
            self.board.look_at_world(canvas)
            self.paint_on_world(canvas)
        if pixels and self._is_clear_of_controls(pixels.moved(0j, 1 / view.density).grown(_SHADOW)):
            return
        with skia.AutoCanvasRestore(canvas):
            size = view.size / view.density
            canvas.scale(view.density, view.density)
            self.ui.begin(canvas, Box(0, 0, size.real, size.imag), self.settings.theme)
            self.paint_controls(self.ui)
            self._paint_front(self.ui)

    def _is_clear_of_controls(self, box: Box) -> bool:
        has_marks = self.board.selection or self.spotlight or self.showing_meaning or self.ui.hovered or self.plain
        return self.settings.welcomed and not has_marks and not any(each.box.meets(box) for each in self.ui.regions)

    def paint_on_world(self, canvas: skia.Canvas) -> None:
        """Whatever lies over the sketch and moves with it."""
        if self.presentation:
            self.presentation.laser.paint(canvas, self.view.zoom)
        elif self.showing_meaning:
            self.meaning.paint_overlay(canvas)
        if self.router.gesture:
            self.router.gesture.paint(canvas)

    def paint_controls(self, ui: Widgets) -> None:
        """Whatever stays put as the sketch moves, but for panels and notices."""
        if self.presentation:
            self.presentation.paint(ui)
            return
        if not (self.settings.welcomed or self.board.sketch.strokes or self.board.pages or self.router.gesture):
            chrome.paint_welcome(ui)
        if self.spotlight:
            ui.fill(self.view.logical(as_shown(self.board.stage, self.spotlight)).grown(8), "#ffd60a", 8, 0.3)
        if self.showing_meaning:
            self.meaning.paint_marks(ui)
            self.meaning.paint(ui, chrome.beside(ui, self, meaning.WIDTH, far=True))
        chrome.paint_tools(ui, self)
        chrome.paint_zoom(ui, self)
        chrome.paint_top(ui, self)
        if self.board.pages:
            chrome.paint_pager(ui, self)
        gesture = self.router.gesture or self.router.lifted
        if self.board.selection and not (gesture and gesture.hides_selection):
            selection_bar.paint(ui, self)

    def _paint_front(self, ui: Widgets) -> None:
        bottom = ui.screen.bottom - (chrome.EDGE if ui.screen.width > _ROOM_BETWEEN_BARS else _ABOVE_BARS)
        if problem := self._saving[1]:
            warning = Notice(
                f"Not saved. {problem}. Your work is kept in memory for now.",
                ("Save elsewhere", partial(save_elsewhere, self)),
                True,
            )
            bottom = chrome.paint_notice(ui, warning, bottom) - 8
        if panel := self.panel:  # it may close itself as it is painted
            try:
                panel.paint(ui)
                bottom = min(bottom, panel.foot_top - 8)
            except Exception as error:  # or it would fail at every frame, and take the window with it
                self.show(None)
                self.on_fault(error)
        for notice in (each for each in self.notices.shown if each.warning or not self.presentation):
            bottom = chrome.paint_notice(ui, notice, bottom, partial(self.notices.dismiss, notice)) - 8
        if self.documents.is_opening:
            chrome.paint_notice(ui, Notice("Opening…"), bottom)
        elif self.documents.is_quitting and self.board.session.has_unfinished_tasks:
            chrome.paint_notice(ui, Notice("Finishing what is being written, and then quitting…"), bottom)
        if not self.router.awaits_tooltip:
            ui.tooltip()
