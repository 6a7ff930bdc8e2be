"""The app: takes events and the time, and paints on any Skia canvas."""

import contextlib
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import skia

from sketchapp.beautify.diagram import is_sure
from sketchapp.document.opening import Opening
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine import editing
from sketchapp.engine.editing import Selection
from sketchapp.engine.requests import CatchUp
from sketchapp.engine.session import Session
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Style
from sketchapp.log import explained
from sketchapp.packs import installed_packs
from sketchapp.recognition.reading import Correction
from sketchapp.recognition.vocabulary import SHAPE
from sketchapp.settings import Settings
from sketchapp.threads import State
from sketchapp.ui import chrome, hits
from sketchapp.ui.board import Board
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.documents import Documents, Source
from sketchapp.ui.input.contacts import Contacts, Intent, Phase, Pinch, Press, Tap
from sketchapp.ui.input.events import Event, Key, Sample, Typed, Wheel
from sketchapp.ui.notices import Notice, Notices
from sketchapp.ui.panels import meaning
from sketchapp.ui.panels.files import save_elsewhere
from sketchapp.ui.panels.item_menu import ItemMenu
from sketchapp.ui.panels.packs import switch_pack
from sketchapp.ui.panels.prompt import NotePrompt
from sketchapp.ui.panels.versions import Versions
from sketchapp.ui.shell import Panel
from sketchapp.ui.tools.eraser import Erase
from sketchapp.ui.tools.lasso import Drag, Lasso, grabs_selection
from sketchapp.ui.tools.pen import Draw
from sketchapp.ui.tools.tool import Gesture, Pan, Point
from sketchapp.ui.viewport import Viewport
from sketchapp.ui.widgets import Action, Widgets

_TILE_SECONDS = 0.005  # of each frame
_STEP_SECONDS = 0.005  # between looks at how leaving a sketch is getting on
_TOOLTIP_SECONDS = 0.5
_WHEEL_STEP = 60.0
_MARKER_WIDTH = 18.0


class App:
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
        self.view, self.ui, self.contacts = Viewport(), Widgets(), Contacts()
        self.panel: Panel | None = None
        self.notices, self.documents = Notices(), Documents(self, notify)
        self.spotlight: Box | None = None
        self.clipboard: Sketch | None = None
        self.last_samples: list[Sample] = []
        self.tool, self.pen_source = "pen", "Mouse"
        self.fullscreen = self.showing_meaning = False
        self.now = 0.0
        self._gesture: Gesture | None = None
        self._picking: Callable[[complex], None] | None = None
        self._parting_remarks: list[str] = []
        self._held_back: list[tuple[Event, float]] = []
        self._stale, self._framed, self._hover_began = True, False, math.inf
        self._saving: tuple[Path | None, str | None] = None, None
        self.begin(opened)

    def begin(self, opened: Opening) -> None:
        session = Session(opened, self._language or self.settings.language, self._notify)
        self.view.zoom, self.view.corner, self._framed = 1.0, 0j, False
        self.board, self.meaning, self._suggested = (
            Board(session, self.view, self.settings, self.plain),
            meaning.Meaning(self),
            set[str](),
        )
        self._saving, self._picking, self.spotlight, self._stale = (None, None), None, None, True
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
        density = self.settings.scale or density
        if (size, density) != (self.view.size, self.view.density):
            self.view.size, self.view.density, self._stale = size, density, True
        if not self._framed:
            self._framed = True
            self.frame_sketch()

    def frame_sketch(self) -> None:
        """All of it, or the top of a long notebook."""
        if (box := self.board.bounds()) and not self.view.box.encloses(box):
            self.view.show(box if box.height < 3 * box.width else box._replace(bottom=box.top + box.width))

    @property
    def finished(self) -> bool:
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
        self.say(prompt)
        self._picking = chosen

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
            untold += [f"The last changes were not saved. {autosave.problem}"] if autosave.problem else []
            if self._remember(autosave.path):
                with contextlib.suppress(SketchError):
                    self.settings.save()
        return list(dict.fromkeys(untold))

    def put_pen_down(self) -> None:
        with self._surviving():
            if (gesture := self._gesture) and self.last_samples:
                self._gesture = None
                gesture.lift(self.last_samples[-1], self.now)
            if self.panel:
                self.panel.keep_work()

    def take_held_events(self) -> None:
        held, self._held_back, self._stale = self._held_back, [], True
        self.resize(self.view.size, self.view.density)
        for event, when in held:
            self.handle(event, when)

    def _edited(self, edit: Edit, reverse: Edit) -> None:
        self._stale = self.meaning.stale = True
        if not self.settings.welcomed:
            self.change(welcomed=True)

    def _suggest(self, name: str) -> None:
        if name not in self._suggested and self.board.session.pack_name in installed_packs() and not self.plain:
            self._suggested.add(name)
            text = f"This looks like a job for the {installed_packs()[name].title} pack."
            self.notices.add_when_free(Notice(text, ("Switch", partial(switch_pack, self, name))))

    def handle(self, event: Event, now: float) -> None:
        self.now = self.board.now = now
        if self.documents.holds_input:
            self._held_back.append((event, now))
            return
        with self._surviving():
            if isinstance(event, Sample):
                self._on_sample(event)
            elif isinstance(event, Wheel):
                self._on_wheel(event)
            else:
                self._on_key(event)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except (SketchError, OSError) as error:
            self.say(explained("that", error), warning=True)
        except Exception as error:  # a fault in one tool or panel must not close the window on someone's work
            self._gesture = None
            self.on_fault(error)

    def on_fault(self, error: Exception) -> None:
        self.say(f"{explained('that', error)}. Your ink is safe.", warning=True)

    def _on_sample(self, sample: Sample) -> None:
        self.last_samples = [*self.last_samples[-30:], sample]
        density = self.view.density
        presses = (
            self.settings.finger_draws
            or self.ui.region_at(sample.place / density) is not None
            or grabs_selection(self.board, self.view.world(sample.place))
        )
        for contact in self.contacts.take(sample, self.now, presses, density):
            self._stale |= (
                not (isinstance(contact, Press) and contact.phase in (Phase.MOVE, Phase.HOVER))
                or self.panel is not None
            )
            if isinstance(contact, Pinch):
                self.view.drag(*contact)
            elif isinstance(contact, Tap):
                self._take_pick()(self.view.world(contact.place))
            elif contact.phase is Phase.HOVER:
                self._hover(contact.sample)
            elif self._gesture or not self.ui.take(contact, contact.sample.place / density):
                self._on_press(contact)
            else:
                self._stale = True

    def _hover(self, sample: Sample) -> None:
        region = self.ui.region_at(sample.place / self.view.density)
        if (region and region.box) != (self.ui.hovered and self.ui.hovered.box):
            self.ui.hovered, self._hover_began, self._stale = region, self.now, True
        if sample.pressure is not None:  # a pen that hovers nearby is about to write again
            self.board.stage.note_hover(self.view.world(sample.place), self.now)

    def _on_press(self, press: Press) -> None:
        sample = press.sample
        if press.phase is Phase.DOWN:
            self.spotlight = None
            self._gesture = self.begin_gesture(press)
        elif self._gesture and press.phase is Phase.MOVE:
            self._gesture.move(sample, self.now)
        elif gesture := self._gesture:
            self._gesture = None
            gesture.lift(sample, self.now)
        self.board.stage.note_pen(self.view.world(sample.place), self.now, press.phase is not Phase.UP)

    def _take_pick(self) -> Callable[[complex], object]:
        chosen, self._picking = self._picking or self.open_at, None
        return chosen

    def begin_gesture(self, press: Press) -> Gesture:
        board, settings, start = self.board, self.settings, (self.board, press.sample, self.now)
        if press.intent is Intent.PAN:
            return Pan(*start)
        if press.intent is Intent.OPEN or self._picking:
            return Point(*start, self._take_pick())
        if press.intent is Intent.USE and grabs_selection(board, self.view.world(press.sample.place)):
            return Drag(*start)
        board.select(Selection())
        if press.intent is Intent.ERASE or self.tool == "eraser":
            return Erase(*start)
        if self.tool in ("pen", "highlighter"):
            style = (
                Style(settings.marker, _MARKER_WIDTH, True)
                if self.tool == "highlighter"
                else Style(settings.colour or None, settings.width)
            )
            return Draw(*start, style, self.open_at, self._offer_readings, self._snap, self._scratched)
        return (
            Lasso(*start)
            if self.tool == "lasso"
            else Pan(*start)
            if self.tool == "pan"
            else Point(*start, self.type_at)
        )

    def open_at(self, place: complex) -> bool:
        """Opens whatever is here for correcting. Returns whether anything was."""
        stage = self.board.stage
        if stage.notes_in(Box.at(place, 0, 0)):
            self.type_at(place)
        elif not stage.plain and (item := hits.item_at(stage, place, 12 / self.view.zoom)):
            self.show(ItemMenu(self, item, place=place))
        return self.panel is not None

    def _offer_readings(self, place: complex) -> bool:
        """A tap of the pen on a word that is marked as doubtful offers its other readings, and leaves no dot."""
        return hits.is_on_marked_word(self.board.stage, place) and self.open_at(place)

    def type_at(self, place: complex) -> None:
        board, size = self.board, 24 / self.view.zoom
        key = next(iter(board.stage.notes_in(Box.at(place, 0, 0))), None)
        note = (
            Note("", place - 0.6j * size, size, self.settings.colour or None)
            if key is None
            else board.sketch.notes[key]
        )

        def write(text: str) -> None:
            board.do(editing.write_note(board.sketch, key, replace(note, text=text)))

        self.show(NotePrompt(self, "Text", note.text, write))

    def _scratched(self, count: int) -> None:
        self.say(f"Scratched out {count} stroke{'s' * (count > 1)}", ("Undo", self.board.undoing_last()))

    def _snap(self, stroke: int) -> None:
        """Holding says that this is a shape, however unsure the recogniser is."""
        board = self.board
        board.stage.hurry([stroke])

        def insist(found: object) -> None:
            item = board.sketch.reading.item_of(stroke)
            if item and not is_sure(item) and not item.is_text and board.sketch.next_id == stroke + 1:
                board.do(editing.correct(board.sketch, Correction(item.strokes, SHAPE)), joined=True)

        board.session.ask(CatchUp(), insist)

    def _on_wheel(self, wheel: Wheel) -> None:
        self._stale = True
        if region := self.ui.region_at(wheel.place / self.view.density):
            self.ui.scroll(region, wheel.notches.imag * _WHEEL_STEP)
        elif wheel.zooming:
            self.view.drag(wheel.place, wheel.place, 1.15**-wheel.notches.imag)
        else:
            self.view.drag(wheel.place, wheel.place - wheel.notches * _WHEEL_STEP * self.view.density)

    def commands(self) -> list[str]:
        return list(COMMANDS)

    def _on_key(self, event: Key | Typed) -> None:
        self._stale = True
        name = event.name if isinstance(event, Key) else ""
        if name == "escape":
            if self.panel:
                self.panel.close()
            elif self.board.selection or self._picking:
                self.board.select(Selection())
                self._picking = None
            else:
                self.fullscreen = False
        elif self.panel and name not in ("f11", "ctrl+q"):
            self.panel.on_key(event)
        elif name == "f1":
            self.show(chrome.Help(self))
        elif name in (arrows := {"left": 1, "right": -1, "up": 1j, "down": -1j}):
            self.view.drag(0j, arrows[name] * 2 * _WHEEL_STEP * self.view.density)
        elif not self._gesture:
            for command in map(COMMANDS.__getitem__, self.commands()):
                if name in command.keys and command.enabled(self):
                    command.run(self)

    def _remember(self, path: Path) -> bool:
        """Returns whether the settings need saving."""
        is_new = self.remembers_sketch and self.settings.last_sketch != str(path.absolute())
        if is_new:
            self.settings.last_sketch = str(path.absolute())
        return is_new

    def follow_saving(self) -> None:
        session = self.board.session
        if not (autosave := session.autosave):
            return
        while autosave.remarks:
            self.say(remark := autosave.remarks.popleft(), warning=True)
            self._parting_remarks += [remark] if self.documents.is_quitting else []
        if (autosave.path, autosave.problem) != self._saving and session.state is State.OPEN:
            self._saving, self._stale = (autosave.path, autosave.problem), True
            if self._remember(autosave.path):
                self.change()

    def tick(self, now: float) -> float | None:
        """Does what is due. Returns the seconds until it wants to be called again; None if only an event can matter."""
        self.now = self.board.now = now
        with self._surviving():
            self.documents.advance()
        if self.documents.holds_input:
            return _STEP_SECONDS
        with self._surviving():
            if self.board.session.poll():
                self._stale |= self.panel is not None or self.showing_meaning or not self._gesture
            self._stale |= bool(self._gesture and self._gesture.tick(now))
        self.follow_saving()
        if self.showing_meaning and not self._gesture:
            self.meaning.refresh()
        changing = self.board.tick(now, _TILE_SECONDS)
        self._stale |= changing
        self._stale |= self.notices.tick(now)
        if now - self._hover_began > _TOOLTIP_SECONDS:
            self._hover_began, self._stale = math.inf, True
        if changing or self.board.session.has_news:
            return 0.0
        if self.documents.is_busy:
            return _STEP_SECONDS
        return 0.05 if self._gesture or self.board.stage.busy or self.notice or self._hover_began < math.inf else None

    def paint(self, canvas: skia.Canvas, whole: bool = False) -> bool:
        """The canvas must still hold the last frame, unless `whole`. Returns whether it has changed."""
        if not (self._stale or whole):
            if not self._gesture:
                return False
            with skia.AutoCanvasRestore(canvas):
                self.board.look_at_world(canvas)
                if self._gesture.paint_new(canvas):
                    return True
        self._stale = False
        self.board.paint(canvas)
        with skia.AutoCanvasRestore(canvas):
            self.board.look_at_world(canvas)
            self.paint_on_world(canvas)
        with skia.AutoCanvasRestore(canvas):
            size = self.view.size / self.view.density
            canvas.scale(self.view.density, self.view.density)
            self.ui.begin(canvas, Box(0, 0, size.real, size.imag), self.settings.theme)
            self.paint_controls(self.ui)
            self._paint_front(self.ui)
        return True

    def paint_on_world(self, canvas: skia.Canvas) -> None:
        if self.showing_meaning:
            self.meaning.paint_overlay(canvas)
        if self._gesture:
            self._gesture.paint(canvas)

    def paint_controls(self, ui: Widgets) -> None:
        if not self.settings.welcomed and not self.board.sketch.strokes and not self._gesture:
            chrome.paint_welcome(ui)
        if self.spotlight:
            ui.fill(self.view.logical(self.spotlight).grown(8), "#ffd60a", 8, 0.3)
        if self.showing_meaning:
            self.meaning.paint_marks(ui)
            self.meaning.paint(ui, chrome.beside(ui, self, meaning.WIDTH, far=True))
        chrome.paint_tools(ui, self)
        chrome.paint_zoom(ui, self)
        chrome.paint_top(ui, self)
        if self.board.selection:
            chrome.paint_selection(ui, self)

    def _paint_front(self, ui: Widgets) -> None:
        bottom = ui.screen.bottom - (chrome.EDGE if ui.screen.width > 1240 else 80)
        if problem := self._saving[1]:
            warning = Notice(
                f"Not saved. {problem}. Your work is kept in memory for now.",
                ("Save elsewhere", partial(save_elsewhere, self)),
                True,
            )
            bottom = chrome.paint_notice(ui, warning, bottom) - 8
        if self.panel:
            try:
                self.panel.paint(ui)
                bottom = min(bottom, self.panel.foot_top - 8)
            except Exception as error:  # or it would fail at every frame, and take the window with it
                self.show(None)
                self.on_fault(error)
        for notice in self.notices.shown:
            bottom = chrome.paint_notice(ui, notice, bottom, partial(self.notices.dismiss, notice)) - 8
        if self.documents.is_opening:
            chrome.paint_notice(ui, Notice("Opening…"), bottom)
        elif self.documents.is_quitting and self.board.session.has_unfinished_tasks:
            chrome.paint_notice(ui, Notice("Finishing what is being written, and then quitting…"), bottom)
        if self._hover_began == math.inf:
            ui.tooltip()
