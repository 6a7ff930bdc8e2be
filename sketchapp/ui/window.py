"""The real window and its loop."""

import contextlib
import ctypes
import gc
import os
import queue
import re
import sys
import threading
import time
from collections.abc import Callable
from pathlib import Path

import pygame
import skia

from sketchapp.errors import SketchError
from sketchapp.log import explained
from sketchapp.ui import copying
from sketchapp.ui.app import App
from sketchapp.ui.input.events import Event
from sketchapp.ui.input.sdl import Translator, native_source
from sketchapp.ui.panels.prompt import TextPanel

NO_DISPLAY = (
    "there is no display to open a window on. These commands need none: recognize, convert, packs, learn, train, "
    "features, evaluate, doctor"
)
_FRAME_SECONDS = 1 / 144
_IDLE_POLL, _BUSY_POLL = 0.025, 0.002  # pygame's own wait spins at 1 kHz, so its events are polled for
Script = Callable[[App, float], list[Event] | None]  # makes events as time passes, and None once it is over


def open_display() -> str:
    """Returns the driver's name."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")
    asked = os.environ.get("SDL_VIDEODRIVER")
    if sys.platform == "linux" and not asked:
        if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
            raise SketchError(NO_DISPLAY)
        if os.environ.get("DISPLAY"):  # pens come through XWayland, but not through SDL 2's Wayland
            os.environ |= {"SDL_VIDEODRIVER": "x11", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
    try:
        pygame.display.init()
    except pygame.error as error:
        raise SketchError(NO_DISPLAY) from error
    if not asked and pygame.display.get_driver() in ("offscreen", "dummy"):
        raise SketchError(NO_DISPLAY)
    return pygame.display.get_driver()


def tune_interpreter() -> None:
    sys.setswitchinterval(0.0005)  # other threads must hand back to drawing quickly
    gc.freeze()
    gc.set_threshold(5000, 10, 1000)  # a full collection would stall a frame


def _log_thread_fault(fault: threading.ExceptHookArgs) -> None:
    """For the threads that read the pen and serve the clipboard, which are no services."""
    if fault.exc_value:
        print("sketchapp:", explained("an input thread", fault.exc_value), file=sys.stderr)


class Window:
    def __init__(self, fullscreen: bool) -> None:
        open_display()
        width, height = pygame.display.get_desktop_sizes()[0]
        self._windowed_size = (width * 3 // 4, height * 4 // 5)
        size = (width, height) if fullscreen else self._windowed_size
        self._window = pygame.Window(
            "sketchapp", size, resizable=True, allow_high_dpi=True, fullscreen_desktop=fullscreen
        )
        self._window.minimum_size = (720, 480)
        self._fullscreen, self._wake = fullscreen, threading.Event()
        self._samples: queue.SimpleQueue[tuple[Event, float]] = queue.SimpleQueue()
        try:
            self._source = native_source(self._window, self._emit)
            self._source_name = self._source.name if self._source else "Mouse events only"
        except Exception as error:  # whatever has gone wrong with the pen, the mouse must work
            self._source, self._source_name = None, f"Mouse events only ({error})"
        self._translator = Translator(self._source)
        pygame.key.set_repeat(400, 40)
        pygame.key.stop_text_input()
        self._typing = False

    def notify(self) -> None:
        self._wake.set()

    def _emit(self, event: Event) -> None:
        self._samples.put((event, time.monotonic()))
        self._wake.set()

    def _take_events(self, app: App, size: complex, ratio: float) -> tuple[bool, bool]:
        """Returns whether there were any, and whether the window needs painting afresh."""
        events, exposed = pygame.event.get(), False
        for event in events:
            if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                app.quit()
            elif event.type == pygame.DROPFILE:
                copying.drop(app, Path(event.file))
            elif translated := self._translator.translate(event, size, ratio):
                self._emit(translated)
            exposed |= event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED)
        count = self._samples.qsize()
        for _ in range(count):
            app.handle(*self._samples.get())
        return bool(events or count), exposed

    def _follow(self, app: App) -> None:
        if app.fullscreen != self._fullscreen:
            self._fullscreen = app.fullscreen
            if app.fullscreen:
                self._windowed_size = self._window.size
                self._window.set_fullscreen(desktop=True)
            else:
                self._window.set_windowed()
                self._window.size = self._windowed_size
        if isinstance(app.panel, TextPanel) != self._typing:
            self._typing = not self._typing
            (pygame.key.start_text_input if self._typing else pygame.key.stop_text_input)()
        if isinstance(app.panel, TextPanel):
            box = app.panel.caret_box.moved(0j, app.view.density * self._window.size[0] / app.view.size.real)
            pygame.key.set_text_input_rect((box.left, box.top, 1, box.height))
        autosave = app.board.session.autosave
        if (title := f"{autosave.path.stem} – sketchapp" if autosave else "sketchapp") != self._window.title:
            self._window.title = title

    def run(self, app: App, script: Script | None = None) -> None:
        tune_interpreter()
        threading.excepthook = _log_thread_fault
        app.fullscreen, app.pen_source = self._fullscreen, self._source_name
        scale, painted_at, active_at, size, ratio = system_scale(self._window), 0.0, 0.0, 0j, 1.0
        due: float | None = 0.0
        try:
            while not app.finished:
                woken = self._wake.is_set()
                self._wake.clear()
                came, exposed = self._take_events(app, size, ratio)
                now = time.monotonic()
                active_at = now if came else active_at
                if came or woken or script or (due is not None and now >= due):
                    surface = self._window.get_surface()
                    exposed |= complex(*surface.size) != size
                    size, ratio = complex(*surface.size), surface.width / self._window.size[0]
                    scale = system_scale(self._window) if exposed else scale
                    app.resize(size, ratio * scale)
                    scripted = script(app, now) if script else None
                    script = script if scripted is not None else None
                    for event in scripted or ():
                        app.handle(event, now)
                    wait = app.tick(now)
                    due = None if wait is None else now + wait
                    self._follow(app)
                    if self._paint(app, exposed):
                        time.sleep(max(painted_at + _FRAME_SECONDS - time.monotonic(), 0))
                        painted_at = time.monotonic()
                poll = _BUSY_POLL if script or now - active_at < 1 else _IDLE_POLL
                self._wake.wait(poll if due is None else min(poll, max(due - time.monotonic(), 0)))
        finally:
            if self._source:
                self._source.close()
            self._window.destroy()
            for remark in app.close():
                print("sketchapp:", remark, file=sys.stderr)
            pygame.quit()

    def _paint(self, app: App, whole: bool) -> bool:
        surface = self._window.get_surface()
        order = skia.kBGRA_8888_ColorType if surface.get_shifts()[0] == 16 else skia.kRGBA_8888_ColorType
        pixels = memoryview(surface.get_buffer())  # type: ignore[arg-type]
        target = skia.Surface.MakeRasterDirect(
            skia.ImageInfo.Make(*surface.size, order, skia.kOpaque_AlphaType), pixels, surface.get_pitch()
        )
        if changed := app.paint(target.getCanvas(), whole):
            self._window.flip()
        return changed


def system_scale(window: pygame.Window) -> float:
    """How much the system asks programs to enlarge their controls. macOS says so through the surface's size instead."""
    driver = pygame.display.get_driver()
    if driver == "windows":
        return int(ctypes.CDLL("user32").GetDpiForWindow(ctypes.c_void_p(window.handle))) / 96
    if driver == "x11":
        from Xlib import Xatom, display

        with contextlib.closing(display.Display()) as connection:
            resources = connection.screen().root.get_full_property(Xatom.RESOURCE_MANAGER, Xatom.STRING)
        dpi = resources and re.search(rb"Xft\.dpi:\s*(\d+)", resources.value)
        return min(max(int(dpi[1]) / 96, 1), 4) if dpi else 1.0
    return 1.0
