"""Keys, wheels, and whatever pointers no native source covers, from pygame's events."""

import string
import sys
import time
from pathlib import Path

import pygame

from sketchapp.ui.input.events import Device, Emit, Event, Key, PenSource, Sample, Typed, Wheel

_SCANCODES = 512
_ON_US_LAYOUT = dict(enumerate(string.ascii_lowercase, pygame.KSCAN_A)) | {
    pygame.KSCAN_LEFTBRACKET: "[",
    pygame.KSCAN_RIGHTBRACKET: "]",
    pygame.KSCAN_COMMA: ",",
}


def native_source(window: pygame.Window, emit: Emit) -> PenSource | None:
    """Raises if the system has one and it cannot be opened."""
    driver = pygame.display.get_driver()
    if driver == "x11":
        from sketchapp.ui.input.xinput import XInputSource

        return XInputSource(window.handle, emit)
    if driver == "windows":
        from sketchapp.ui.input.windows import WindowsSource

        return WindowsSource.open(Path(pygame.__file__).parent, emit)
    if driver == "cocoa":
        from AppKit import NSEvent

        from sketchapp.ui.input.macos import MacSource

        return MacSource(NSEvent, emit)
    return None


def _commanding(modifiers: int) -> bool:
    """Windows reports AltGr, which types letters, as Ctrl with the right Alt."""
    return bool(modifiers & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not modifiers & pygame.KMOD_RALT


def _has_key(letter: str) -> bool:
    """Whether the present layout has this letter anywhere."""
    # This table of flags is indexed through the layout, so filled with scancodes it gives a key's, or 0.
    scancode_of = pygame.key.ScancodeWrapper(range(_SCANCODES))  # type: ignore[arg-type]
    return bool(scancode_of[ord(letter)])


def _key_name(event: pygame.Event) -> str:
    name, commanding = pygame.key.name(event.key), _commanding(event.mod)
    if not (name and name.isascii()):  # shortcuts stay where they are on a Cyrillic, Greek or Hebrew layout
        name = _ON_US_LAYOUT.get(event.scancode, name)
    elif not name.isalpha() and (letter := _ON_US_LAYOUT.get(event.scancode, "")).isalpha() and not _has_key(letter):
        name = letter  # Greek and Hebrew have punctuation where Q is
    if sys.platform == "darwin" and name in ("left", "right", "backspace", "delete"):
        if event.mod & pygame.KMOD_GUI:  # there Command goes to a line's end, and Option by words
            name = {"left": "home", "right": "end"}.get(name, name)
        commanding = bool(event.mod & pygame.KMOD_ALT)
    name = f"shift+{name}" if event.mod & pygame.KMOD_SHIFT else name
    return f"ctrl+{name}" if commanding else name


class Translator:
    """Turns the toolkit's events into the app's."""

    def __init__(self, source: PenSource | None) -> None:
        self._source, self._held = source, set[int]()

    def _covered(self, device: Device, touchscreen: int = 0) -> bool:
        return bool(self._source and self._source.covers(device, touchscreen))

    def translate(self, event: pygame.Event, size: complex, density: float) -> Event | None:
        """`size` is the window's in pixels, and `density` is pixels to each of the toolkit's points."""
        now = 1000 * time.monotonic()
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            (self._held.add if event.type == pygame.MOUSEBUTTONDOWN else self._held.discard)(event.button)
        if event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP, pygame.MOUSEMOTION):
            if not self._covered(Device.MOUSE) and not getattr(event, "touch", False):
                return Sample(
                    Device.MOUSE,
                    complex(*event.pos) * density,
                    1 in self._held,
                    now,
                    None,
                    3 in self._held,
                    2 in self._held,
                )
        elif event.type in (pygame.FINGERDOWN, pygame.FINGERMOTION, pygame.FINGERUP):
            is_trackpad = sys.platform == "darwin"
            if not is_trackpad and not self._covered(Device.FINGER, event.touch_id):
                return Sample(
                    Device.FINGER,
                    complex(event.x * size.real, event.y * size.imag),
                    event.type != pygame.FINGERUP,
                    now,
                    finger=event.finger_id,
                )
        elif event.type == pygame.MOUSEWHEEL:
            modifiers, notches = pygame.key.get_mods(), complex(event.precise_x, -event.precise_y)
            if modifiers & pygame.KMOD_SHIFT and abs(notches.imag) > abs(notches.real):  # macOS has turned it already
                notches *= -1j
            return Wheel(complex(*pygame.mouse.get_pos()) * density, notches, _commanding(modifiers))
        elif event.type == pygame.KEYDOWN:
            return Key(_key_name(event))
        elif event.type == pygame.TEXTINPUT:
            return Typed(event.text)
        elif event.type == pygame.TEXTEDITING:
            return Typed(event.text, True, event.start + event.length)
        return None
