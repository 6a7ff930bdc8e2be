"""The system's window: its pixels and its input. It opens before the rest of the app has loaded."""

import contextlib
import ctypes
import os
import queue
import sys
import textwrap
import threading
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pygame

from sketchapp.errors import SketchError
from sketchapp.locations import ICON
from sketchapp.ui.input.events import Event
from sketchapp.ui.input.sdl import Translator, native_source

NO_DISPLAY = (
    "there is no display to open a window on. These commands need none: recognize, convert, versions, packs, learn, "
    "train, features, evaluate, launcher, doctor"
)
SMALLEST_WINDOW = (720, 480)
_KEY_DELAY_MS, _KEY_REPEAT_MS = 400, 40
_CLOSING = (pygame.QUIT, pygame.WINDOWCLOSE)
_EXPOSING = (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED, pygame.WINDOWDISPLAYCHANGED)


class News(NamedTuple):
    """What the system has said of the window as a whole."""

    dropped: list[Path]
    is_closing: bool
    is_exposed: bool  # it needs painting afresh


def open_display() -> str:
    """Returns the driver's name."""
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    os.environ.setdefault("SDL_MOUSE_FOCUS_CLICKTHROUGH", "1")
    os.environ.setdefault("SDL_VIDEO_MINIMIZE_ON_FOCUS_LOSS", "0")
    os.environ.setdefault("SDL_IME_SHOW_UI", "1")
    for system in ("X11", "WAYLAND"):  # by this name a desktop finds the window's launcher
        os.environ[f"SDL_VIDEO_{system}_WMCLASS"] = "sketchapp"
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


def alert(message: str) -> None:
    """Shows a failure, for a user who has no terminal, and waits until they have seen it."""
    with contextlib.suppress(SketchError, pygame.error):  # it may be the display that has failed
        open_display()
        pygame.display.message_box("sketchapp", textwrap.fill(message), "error")


@cache
def _sdl() -> ctypes.CDLL:
    """The SDL that pygame has loaded, for the one call that pygame lacks."""
    library = ctypes.CDLL("SDL2.dll" if sys.platform == "win32" else pygame.base.__file__)
    library.SDL_GetWindowFromID.restype = ctypes.c_void_p
    library.SDL_UpdateWindowSurfaceRects.argtypes = (ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int)
    return library


class Screen:
    """The toolkit's window, with input from the toolkit and from the system's pen source in one queue."""

    def __init__(self, fullscreen: bool) -> None:
        open_display()
        width, height = pygame.display.get_desktop_sizes()[0]
        self._windowed_size = (width * 3 // 4, height * 4 // 5)
        size = (width, height) if fullscreen else self._windowed_size
        self.window = pygame.Window(
            "sketchapp", size, resizable=True, allow_high_dpi=True, fullscreen_desktop=fullscreen
        )
        self.window.set_icon(pygame.image.load(ICON))
        self._has_been_windowed = not fullscreen
        self.window.minimum_size = SMALLEST_WINDOW
        self._handle = _sdl().SDL_GetWindowFromID(self.window.id)
        self.fullscreen, self._is_typing = fullscreen, False
        self.size, self.ratio = 0j, 1.0  # in pixels; and pixels to each of the toolkit's points
        self.is_notified = False
        self.polled_input_at = 0.0  # when input last came that cannot end a `wait`
        self._arrivals: queue.SimpleQueue[tuple[Event, float] | None] = queue.SimpleQueue()  # None only wakes
        self._kept: list[pygame.Event] = []
        self._events: list[tuple[Event, float]] = []
        try:
            self._source = native_source(self.window, self._emit)
            self.source_name = self._source.name if self._source else "Mouse events only"
        except Exception as error:  # whatever has gone wrong with the pen, the mouse must work
            self._source, self.source_name = None, f"Mouse events only ({error})"
        self._translator = Translator(self._source)
        pygame.key.set_repeat(_KEY_DELAY_MS, _KEY_REPEAT_MS)
        pygame.key.stop_text_input()

    def notify(self) -> None:
        """Ends a `wait`. Any thread may call it."""
        self.is_notified = True
        self._arrivals.put(None)

    def _emit(self, event: Event) -> None:
        if threading.current_thread() is threading.main_thread():  # as on Windows and macOS
            self.polled_input_at = time.monotonic()
        self._arrivals.put((event, time.monotonic()))

    def wait(self, seconds: float) -> None:
        """Until the pen reports or `notify` is called. The toolkit's own events cannot end it, so keep it short."""
        with contextlib.suppress(queue.Empty):
            if arrival := self._arrivals.get(timeout=max(seconds, 0)):
                self._events.append(arrival)

    def take_news(self, keep: bool = False) -> News:
        """Also puts the toolkit's input among the events. With `keep`, drops and closing are told again next time."""
        events = pygame.event.get()
        for event in events:
            if translated := self._translator.translate(event, self.size, self.ratio):
                self._emit(translated)
        events, kinds = [*self._kept, *events], {event.type for event in (*self._kept, *events)}
        self._kept = [event for event in events if event.type in (pygame.DROPFILE, *_CLOSING)] if keep else []
        return News(
            [Path(event.file) for event in events if event.type == pygame.DROPFILE],
            not kinds.isdisjoint(_CLOSING),
            not kinds.isdisjoint(_EXPOSING),
        )

    def take_events(self) -> list[tuple[Event, float]]:
        """Each with the time at which it came."""
        events, self._events = self._events, []
        return events + [arrival for _ in range(self._arrivals.qsize()) if (arrival := self._arrivals.get())]

    def surface(self) -> pygame.Surface:
        """Another one once the window has been resized."""
        surface = self.window.get_surface()
        self.size, self.ratio = complex(*surface.size), surface.width / self.window.size[0]
        return surface

    def show(self, parts: Sequence[Sequence[float]]) -> None:
        """Copies these parts of the surface, each a left, top, right and bottom within it, to the screen."""
        rectangles = [(left, top, right - left, bottom - top) for left, top, right, bottom in parts]
        if sides := [int(side) for each in rectangles if each[2] > 0 and each[3] > 0 for side in each]:
            _sdl().SDL_UpdateWindowSurfaceRects(self._handle, (ctypes.c_int * len(sides))(*sides), len(sides) // 4)

    def set_fullscreen(self, fullscreen: bool) -> None:
        """Leaving full screen gives back the window's earlier size."""
        if fullscreen and not self.fullscreen:
            self._windowed_size = self.window.size
            self.window.set_fullscreen(desktop=True)
        elif self.fullscreen and not fullscreen:
            self.window.set_windowed()
            self.window.size = self._windowed_size
            if not self._has_been_windowed:  # or it stays in the corner, with its title bar off screen on Windows
                self.window.position = pygame.WINDOWPOS_CENTERED
            self._has_been_windowed = True
        self.fullscreen = fullscreen

    def set_caret(self, caret: Sequence[float] | None) -> None:
        """Turns typing on, with an input method's list beside these pixels; or with None, off."""
        if (caret is not None) != self._is_typing:
            self._is_typing = not self._is_typing
            (pygame.key.start_text_input if self._is_typing else pygame.key.stop_text_input)()
        if caret is not None:
            left, top, _, bottom = (side / self.ratio for side in caret)
            pygame.key.set_text_input_rect((left, top, 1, bottom - top))

    def close(self) -> None:
        if self._source:
            self._source.close()
        self.window.destroy()


def system_scale(window: pygame.Window) -> float:
    """How much the system asks programs to enlarge their controls. macOS says so through the surface's size instead."""
    driver = pygame.display.get_driver()
    if driver == "windows":
        return int(ctypes.CDLL("user32").GetDpiForWindow(ctypes.c_void_p(window.handle))) / 96
    if driver == "x11":
        from sketchapp.ui.input.x_connection import asked_scale

        return asked_scale()
    return 1.0
