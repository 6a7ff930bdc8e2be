"""The loop that runs the app in the real window."""

import gc
import math
import sys
import threading
import time
from collections.abc import Callable, Iterable

import pygame
import skia

from sketchapp.log import explained
from sketchapp.ui import pasting
from sketchapp.ui.app import App
from sketchapp.ui.input.events import Event
from sketchapp.ui.panels.prompt import TextPanel
from sketchapp.ui.screen import News, Screen, system_scale

_FRAME_SECONDS = 1 / 144  # the least between frames that answer the user
_ANIMATION_SECONDS = 1 / 60  # and between those that do not
_WHILE_INKING_SECONDS = 0.05  # and between looks at a pen that may be held still
_IDLE_POLL, _BUSY_POLL = 0.025, 0.002  # pygame's own wait spins at 1 kHz, so its events are polled for
Script = Callable[[App, float], list[Event] | None]  # makes events as time passes, and None once it is over


def tune_interpreter() -> None:
    """Sets Python's thread switching and cycle collector so that neither holds up the pen."""
    sys.setswitchinterval(0.0005)  # other threads must hand back to drawing quickly
    gc.freeze()
    gc.set_threshold(2000, 4, 6000)  # young collections stay small, and a full one, which would stall a frame, is rare


def _log_thread_fault(fault: threading.ExceptHookArgs) -> None:
    """For the threads that read the pen and serve the clipboard, which are no services."""
    if fault.exc_value:
        print("sketchapp:", explained("an input thread", fault.exc_value), file=sys.stderr)


class Window:
    """New ink goes to the screen as each sample comes. All else waits for the next frame."""

    def __init__(self, screen: Screen, app: App, script: Script | None = None) -> None:
        self._screen, self._app, self._script = screen, app, script
        self._surface: pygame.Surface | None = None
        self._target = skia.Surface(1, 1)
        self._scale, self._is_exposed = 1.0, True
        self._framed_at = -math.inf
        self._due = 0.0  # when the next frame is wanted

    def run(self, early: Iterable[tuple[Event, float]] = ()) -> None:
        """`early` is the input that came while the app was loading."""
        screen, app = self._screen, self._app
        tune_interpreter()
        threading.excepthook = _log_thread_fault
        app.fullscreen, app.pen_source = screen.fullscreen, screen.source_name
        try:
            self._follow_size()
            self._take_events(list(early))
            while not app.finished:
                self._take_news(screen.take_news())
                self._take_events(screen.take_events())
                now = time.monotonic()
                if screen.is_notified:
                    screen.is_notified = False
                    self._want_frame(_ANIMATION_SECONDS)
                if now >= self._due:
                    self._frame(now)
                is_polled = self._script or now - screen.polled_input_at < 1
                screen.wait(min(_BUSY_POLL if is_polled else _IDLE_POLL, self._due - time.monotonic()))
        finally:
            self._surface, self._target = None, skia.Surface(1, 1)
            screen.close()
            for remark in app.close():
                print("sketchapp:", remark, file=sys.stderr)
            pygame.quit()

    def _want_frame(self, seconds: float) -> None:
        """No sooner than this long after the last."""
        self._due = min(self._due, self._framed_at + seconds)

    def _take_events(self, events: list[tuple[Event, float]]) -> None:
        app = self._app
        for event, when in events:
            app.handle(event, when)
        if events and app.has_only_new_ink and not self._is_exposed:
            self._screen.show(app.paint_new_ink(self._target.getCanvas()))
            self._want_frame(_WHILE_INKING_SECONDS)
        elif events:
            self._want_frame(_FRAME_SECONDS)

    def _take_news(self, news: News) -> None:
        for path in news.dropped:
            pasting.drop(self._app, path)
        if news.is_closing:
            self._app.quit()
        self._is_exposed |= news.is_exposed
        if any(news):
            self._want_frame(0)

    def _follow_size(self) -> None:
        screen, size = self._screen, self._screen.size
        surface = screen.surface()
        self._is_exposed |= screen.size != size or surface is not self._surface
        if self._is_exposed:
            order = skia.kBGRA_8888_ColorType if surface.get_shifts()[0] == 16 else skia.kRGBA_8888_ColorType
            info = skia.ImageInfo.Make(*surface.size, order, skia.kOpaque_AlphaType)
            pixels = memoryview(surface.get_buffer())  # type: ignore[arg-type]
            self._surface, self._target = surface, skia.Surface.MakeRasterDirect(info, pixels, surface.get_pitch())
            self._scale = system_scale(screen.window)
        self._app.resize(screen.size, screen.ratio * self._scale)

    def _frame(self, now: float) -> None:
        screen, app = self._screen, self._app
        self._follow_size()
        scripted = self._script(app, now) if self._script else None
        self._script = self._script if scripted is not None else None
        for event in scripted or ():
            app.handle(event, now)
        wait = app.tick(now)
        wait = _FRAME_SECONDS if self._script else wait
        screen.show(app.paint(self._target.getCanvas(), self._is_exposed))
        self._framed_at, self._is_exposed = now, False
        least = _ANIMATION_SECONDS if app.board.is_only_easing else 0
        self._due = math.inf if wait is None else now + max(wait, least)
        self._follow_app()

    def _follow_app(self) -> None:
        screen, app = self._screen, self._app
        if app.fullscreen != screen.fullscreen:
            screen.set_fullscreen(app.fullscreen)
            self._due, self._is_exposed = 0.0, True
        screen.set_caret(app.panel.caret_box.moved(0j, app.view.density) if isinstance(app.panel, TextPanel) else None)
        autosave = app.board.session.autosave
        if (title := f"{autosave.path.stem} – sketchapp" if autosave else "sketchapp") != screen.window.title:
            screen.window.title = title
