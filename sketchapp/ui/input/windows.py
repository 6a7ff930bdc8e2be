"""Pens on Windows, through pointer messages and their history. Untried on hardware."""

import ctypes
import math
import time
from ctypes import c_char_p, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from sketchapp.ui.input.events import Device, Emit, Sample

_POINTER_MESSAGES = (0x0245, 0x0246, 0x0247)  # WM_POINTERUPDATE, WM_POINTERDOWN, WM_POINTERUP
_IN_CONTACT = 0x4
_BARREL, _INVERTED, _ERASER = 0x1, 0x2, 0x4
_HAS_PRESSURE = 0x1
_MOST_HISTORY = 256
_ECHO_SECONDS = 0.5  # for which mouse events after a pen's are taken as Windows' echo of it
_FULL_PRESSURE = 1024


class Point(ctypes.Structure):
    """Windows' POINT."""

    _fields_ = (("x", c_int32), ("y", c_int32))


class Rect(ctypes.Structure):
    """Windows' RECT."""

    _fields_ = tuple((side, c_int32) for side in ("left", "top", "right", "bottom"))


class PointerInfo(ctypes.Structure):
    """Windows' POINTER_INFO."""

    _fields_ = (
        ("pointerType", c_uint32),
        ("pointerId", c_uint32),
        ("frameId", c_uint32),
        ("pointerFlags", c_uint32),
        ("sourceDevice", c_void_p),
        ("hwndTarget", c_void_p),
        ("ptPixelLocation", Point),
        ("ptHimetricLocation", Point),
        ("ptPixelLocationRaw", Point),
        ("ptHimetricLocationRaw", Point),
        ("dwTime", c_uint32),
        ("historyCount", c_uint32),
        ("InputData", c_int32),
        ("dwKeyStates", c_uint32),
        ("PerformanceCount", c_uint64),
        ("ButtonChangeType", c_int32),
    )


class PenInfo(ctypes.Structure):
    """Windows' POINTER_PEN_INFO."""

    _fields_ = (
        ("pointerInfo", PointerInfo), ("penFlags", c_uint32), ("penMask", c_uint32), ("pressure", c_uint32),
        ("rotation", c_uint32), ("tiltX", c_int32), ("tiltY", c_int32),
    )  # fmt: skip


def sample_from(pen: PenInfo, tablet: Rect, screen: Rect, origin: Point) -> Sample:
    """The himetric place is finer than a pixel.

    It is used where it agrees with the pixel one, as a turned screen's may not.
    """
    info = pen.pointerInfo
    place = complex(info.ptPixelLocation.x, info.ptPixelLocation.y)
    if tablet.right > tablet.left and tablet.bottom > tablet.top:
        fine = complex(
            screen.left
            + (info.ptHimetricLocation.x - tablet.left) * (screen.right - screen.left) / (tablet.right - tablet.left),
            screen.top
            + (info.ptHimetricLocation.y - tablet.top) * (screen.bottom - screen.top) / (tablet.bottom - tablet.top),
        )
        place = fine if abs(fine - place) < 2 else place
    device = Device.ERASER if pen.penFlags & (_INVERTED | _ERASER) else Device.PEN
    pressure = pen.pressure / _FULL_PRESSURE if pen.penMask & _HAS_PRESSURE else None
    return Sample(
        device,
        place - complex(origin.x, origin.y),
        bool(info.pointerFlags & _IN_CONTACT),
        info.dwTime,
        pressure,
        bool(pen.penFlags & _BARREL),
    )


class WindowsSource:
    """Looks at each message on its way to the toolkit. Windows echoes a pen as a mouse, and as a touch."""

    name = "Windows pointer input"

    def __init__(self, user32: Any, sdl: Any, emit: Emit) -> None:
        self._user32, self._sdl, self._emit, self._last_seen = user32, sdl, emit, -math.inf
        sdl.SDL_GetTouchDevice.restype, sdl.SDL_GetTouchName.restype = c_int64, c_char_p
        self._hook = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_uint32, c_uint64, c_int64)(self.on_message)
        sdl.SDL_SetWindowsMessageHook(self._hook, None)

    @classmethod
    def open(cls, pygame_folder: Path, emit: Emit) -> "WindowsSource":
        return cls(ctypes.CDLL("user32"), ctypes.CDLL(str(pygame_folder / "SDL2.dll")), emit)

    def covers(self, device: Device, touchscreen: int = 0) -> bool:
        """True of the pen's echoes."""
        if device is not Device.FINGER:
            return time.monotonic() - self._last_seen < _ECHO_SECONDS
        # Real touches must get through, or a palm would not be known as one once the pen has left.
        sdl, has_met_pen = self._sdl, self._last_seen > -math.inf
        return has_met_pen and any(
            sdl.SDL_GetTouchDevice(index) == touchscreen and sdl.SDL_GetTouchName(index) == b"pen"
            for index in range(sdl.SDL_GetNumTouchDevices())
        )

    def close(self) -> None:
        self._sdl.SDL_SetWindowsMessageHook(None, None)

    def on_message(self, data: int | None, window: int | None, message: int, wparam: int, lparam: int) -> None:
        """Emits every sample that Windows has gathered into one pointer message."""
        if message not in _POINTER_MESSAGES:
            return
        history, count = (PenInfo * _MOST_HISTORY)(), c_uint32(_MOST_HISTORY)
        if not self._user32.GetPointerPenInfoHistory(
            wparam & 0xFFFF, ctypes.pointer(count), history
        ):  # fails for all but pens
            return
        tablet, screen, origin = Rect(), Rect(), Point()
        self._user32.GetPointerDeviceRects(
            c_void_p(history[0].pointerInfo.sourceDevice), ctypes.pointer(tablet), ctypes.pointer(screen)
        )
        self._user32.ClientToScreen(c_void_p(window), ctypes.pointer(origin))
        self._last_seen = time.monotonic()
        for pen in reversed(history[: min(count.value, _MOST_HISTORY)]):  # the latest comes first
            self._emit(sample_from(pen, tablet, screen, origin))
