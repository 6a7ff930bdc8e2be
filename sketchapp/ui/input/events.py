"""The events that the app takes."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple, Protocol


class Device(Enum):
    """The kinds of pointer."""

    PEN = auto()
    ERASER = auto()  # the pen's other end
    MOUSE = auto()
    FINGER = auto()


class Sample(NamedTuple):
    """The state of one pointer. Touching down and lifting are told from changes in `down`."""

    device: Device
    place: complex  # in the window's pixels
    down: bool
    time: float  # milliseconds, by the device's own clock where it has one
    pressure: float | None = None
    barrel: bool = False  # a pen's side button, or the right mouse button
    middle: bool = False
    finger: int = 0
    cancelled: bool = False  # the system has taken this press for itself, so what it did is to be taken back


class Wheel(NamedTuple):
    """A turn of a mouse's wheel, or a scroll on a touchpad."""

    place: complex
    notches: complex  # right and down are positive
    zooming: bool


class Key(NamedTuple):
    """A key going down or repeating, with its modifiers. Command on macOS counts as Ctrl."""

    name: str  # such as "z", "ctrl+shift+z" or "escape"


class Typed(NamedTuple):
    """Text from the keyboard or an input method."""

    text: str
    composing: bool = False  # an input method's text so far
    caret: int | None = None  # within that; None is its end


Event = Sample | Wheel | Key | Typed
Emit = Callable[[Event], None]


class PenSource(Protocol):
    """A system's own way to the pen, which the toolkit lacks."""

    name: str

    def covers(self, device: Device, touchscreen: int = 0) -> bool:
        """Whether the toolkit's events for this kind of device would now be duplicates.

        For a finger, `touchscreen` is the toolkit's id of what it touched.
        """

    def close(self) -> None: ...
