"""Pens, fingers and mice on X11 and XWayland, through XInput2 on a connection of its own.

All pointers share one cursor, which a resting palm drags about. So each physical device is listened to by itself,
and its place comes from its own axes: the cursor's place in its events is one event old.
"""

import contextlib
import os
import re
import select
import struct
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from Xlib import X, error
from Xlib.ext import ge, xinput

from sketchapp.ui.input import x_connection
from sketchapp.ui.input.events import Device, Emit, Sample

_TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END = 18, 19, 20
_RAW_TOUCH_BEGIN, _RAW_TOUCH_END = 22, 24
_POINTER_EVENTS = (xinput.ButtonPress, xinput.ButtonRelease, xinput.Motion)
_TOUCH_EVENTS = (_TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END)
_EMULATED = 1 << 16
_DIRECT_TOUCH = 1  # a touchscreen's mode, as against a touchpad's
_TIP, _MIDDLE, _RIGHT = 1, 2, 3  # buttons
_WINDOW_MOVING_KEYS = X.Mod1Mask | X.Mod4Mask  # with Alt or Super held, a window manager takes the drag
_PAD_NAME = re.compile(r"[ -]pad(:\d+)?$", re.IGNORECASE)
_FIXED = struct.Struct("=HII12x4iHH28x")  # xXIDeviceEvent, from its device id to its masks
_FLAGS_OFFSET = 46  # bytes, within that
_STEPS_A_PIXEL = 1 << 16


class Report(NamedTuple):
    """An XInput2 device event. `detail` is the button or the touch, and `axes` has only those that were sent."""

    device: int
    time: int
    detail: int
    root: complex
    place: complex
    axes: dict[int, float]
    flags: int


class _ReportParser:
    """python-xlib's own parser stops short of the axes."""

    @staticmethod
    def parse_binary(data: bytes, connection: object) -> tuple[Report, bytes]:
        device, time, detail, root_x, root_y, x, y, button_words, axis_words = _FIXED.unpack_from(data)
        start = _FIXED.size + 4 * button_words
        mask = int.from_bytes(data[start : start + 4 * axis_words], "little")
        numbers = [number for number in range(mask.bit_length()) if mask >> number & 1]
        values = struct.iter_unpack("=iI", data[start + 4 * axis_words :][: 8 * len(numbers)])
        axes = {number: whole + part / 2**32 for number, (whole, part) in zip(numbers, values, strict=True)}
        return Report(
            device,
            time,
            detail,
            complex(root_x, root_y) / _STEPS_A_PIXEL,
            complex(x, y) / _STEPS_A_PIXEL,
            axes,
            struct.unpack_from("=I", data, _FLAGS_OFFSET)[0],
        ), b""


@dataclass
class Buttons:
    """Those that are down."""

    held: set[int] = field(default_factory=set)
    are_refused: bool = False  # they went down for another program


@dataclass
class Pointer:
    """One physical device, and what it last reported."""

    name: str
    kind: Device
    ranges: dict[int, tuple[float, float]]  # of its bounded axes
    pressure_axis: int | None
    axes: dict[int, dict[int, float]] = field(default_factory=dict)  # the last values, for each finger
    buttons: Buttons = field(default_factory=Buttons)

    def scaled(self, axis: int, value: float, screen: float) -> float:
        """The place on the screen, along one axis. An unbounded axis is in pixels already."""
        if axis not in self.ranges:
            return value
        low, high = self.ranges[axis]
        return (value - low) / (high - low + 1) * screen

    def pressure(self, axes: dict[int, float]) -> float | None:
        """From 0 to 1, if it has been reported."""
        if self.pressure_axis is None or self.pressure_axis not in axes:
            return None
        low, high = self.ranges[self.pressure_axis]
        return (axes[self.pressure_axis] - low) / (high - low)

    @property
    def presses_before_moving(self) -> bool:
        """XWayland sends a pen's press first, and then the motion that says where it was."""
        return self.kind is not Device.MOUSE and self.name.startswith("xwayland")


def pointers(connection: Any) -> dict[int, Pointer]:
    """The pens, erasers, touchscreens and mice, by their ids."""
    found = {}
    mouse_buttons = Buttons()  # in common, since XWayland clicks with one mouse and moves another
    for info in connection.xinput_query_device(xinput.AllDevices).devices:
        if info.use != xinput.SlavePointer or not info.enabled:
            continue
        axes = [each for each in info.classes if each.type == xinput.ValuatorClass and each.max > each.min]
        ranges = {axis.number: (axis.min, axis.max) for axis in axes}
        has_place = {0, 1} <= {axis.number for axis in axes if axis.mode == xinput.ModeAbsolute}
        pressure = next(
            (axis.number for axis in axes if axis.label and connection.get_atom_name(axis.label) == "Abs Pressure"),
            None,
        )
        if any(each.type == xinput.TouchClass and each.mode == _DIRECT_TOUCH for each in info.classes):
            found[info.deviceid] = Pointer(info.name, Device.FINGER, ranges, pressure)
        elif has_place and _PAD_NAME.search(info.name):
            continue  # a tablet's row of buttons, to which drivers give a pen's axes
        elif has_place and pressure is not None:
            kind = Device.ERASER if "eraser" in info.name.lower() else Device.PEN
            found[info.deviceid] = Pointer(info.name, kind, ranges, pressure)
        else:
            found[info.deviceid] = Pointer(info.name, Device.MOUSE, ranges, None, buttons=mouse_buttons)
    return found


def connect() -> Any:
    """A connection that speaks XInput 2.2 and gives its events as reports."""
    connection = x_connection.connect()
    opcode = connection.display.get_extension_major(xinput.extname)
    xinput.XIQueryVersion(
        display=connection.display, opcode=opcode, major_version=2, minor_version=2
    )  # 2.2 brings touch
    for kind in (*_POINTER_EVENTS, *_TOUCH_EVENTS):
        connection.ge_add_event_data(opcode, kind, _ReportParser)
    return connection


class XInputSource:
    """Emits a window's samples from a thread of its own.

    A physical device's events ignore another program's grab of the cursor, as by an open menu. But the window is then
    told that the cursor has left it, or is never told that it has entered. Presses at such times are refused.
    """

    name = "XInput2"

    def __init__(self, window: int, emit: Emit) -> None:
        self._connection, self._emit = connect(), emit
        self._connection.set_error_handler(lambda *_: None)  # a device may be unplugged while it is being asked about
        self._window, self._root = (
            self._connection.create_resource_object("window", window),
            self._connection.screen().root,
        )
        raw_touches = 1 << _RAW_TOUCH_BEGIN | 1 << _RAW_TOUCH_END
        self._root.xinput_select_events(
            [(xinput.AllDevices, xinput.HierarchyChangedMask), (xinput.AllMasterDevices, raw_touches)]
        )
        self._window.change_attributes(event_mask=X.EnterWindowMask | X.LeaveWindowMask)
        cursor, size = self._window.query_pointer(), self._window.get_geometry()
        self._has_cursor = 0 <= cursor.win_x < size.width and 0 <= cursor.win_y < size.height
        self._touches = 0  # anywhere on the screen
        self._screen = 0j
        self._listen()
        self._stop, self._stopping = os.pipe()
        self._thread = threading.Thread(target=self._run, name="pen", daemon=True)
        self._thread.start()

    def covers(self, device: Device, touchscreen: int = 0) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        os.close(self._stopping)
        self._thread.join()

    def _listen(self) -> None:
        self.pointers = pointers(self._connection)
        for key, pointer in self.pointers.items():
            self._window.xinput_select_events(
                [
                    (
                        key,
                        sum(
                            1 << kind for kind in (_TOUCH_EVENTS if pointer.kind is Device.FINGER else _POINTER_EVENTS)
                        ),
                    )
                ]
            )
        self._measure()

    def _measure(self) -> None:
        geometry = self._root.get_geometry()
        self._screen = complex(geometry.width, geometry.height)

    def _run(self) -> None:
        with contextlib.suppress(error.ConnectionClosedError), contextlib.closing(self._connection):
            while (
                self._connection.pending_events()
                or self._stop not in select.select([self._connection, self._stop], [], [])[0]
            ):
                for _ in range(self._connection.pending_events()):
                    self._take(self._connection.next_event())
        os.close(self._stop)

    def _take(self, event: Any) -> None:
        if event.type == X.EnterNotify:
            self._has_cursor = True
        elif event.type == X.LeaveNotify:
            self._on_leave(event)
        elif event.type != ge.GenericEventCode:
            return
        elif isinstance(event.data, Report):
            self._translate(event.evtype, event.data)
        elif event.evtype == xinput.HierarchyChanged:
            self._listen()
        elif event.evtype == _RAW_TOUCH_BEGIN:
            self._touches += 1
        elif event.evtype == _RAW_TOUCH_END:
            self._touches = max(self._touches - 1, 0)

    def _on_leave(self, event: Any) -> None:
        pressed = [pointer for pointer in self.pointers.values() if pointer.buttons.held]
        if event.mode != X.NotifyGrab or not pressed:
            self._has_cursor = False
        elif event.state & _WINDOW_MOVING_KEYS:
            self._has_cursor = False
            for pointer in pressed:
                pointer.buttons.are_refused = True
                self._emit(
                    Sample(pointer.kind, complex(event.event_x, event.event_y), False, event.time, cancelled=True)
                )
        # Any other grab at a press is a window manager that looks at the click and gives it back.

    def _translate(self, kind: int, report: Report) -> None:
        pointer = self.pointers.get(report.device)
        if not pointer or (kind in _POINTER_EVENTS and report.flags & _EMULATED):
            return
        if kind in (xinput.ButtonPress, _TOUCH_BEGIN):
            self._measure()  # the screen may have been turned, or joined by another
        if kind == xinput.ButtonPress:
            self._on_press(pointer.buttons, report.detail)
        elif kind == xinput.ButtonRelease:
            pointer.buttons.held.discard(report.detail)
        finger = report.detail if kind in _TOUCH_EVENTS else 0
        axes = pointer.axes[finger] = pointer.axes.get(finger, {}) | report.axes
        if kind == _TOUCH_END:
            del pointer.axes[finger]
        if pointer.buttons.held and pointer.buttons.are_refused:
            return
        if kind == xinput.ButtonPress and not report.axes and pointer.presses_before_moving:
            return
        known = report.axes if pointer.kind is Device.MOUSE else axes  # another pointer may have moved a mouse's cursor
        x = pointer.scaled(0, known[0], self._screen.real) if 0 in known else report.root.real
        y = pointer.scaled(1, known[1], self._screen.imag) if 1 in known else report.root.imag
        place = report.place + complex(x, y) - report.root
        if pointer.kind is Device.FINGER:
            self._emit(Sample(Device.FINGER, place, kind != _TOUCH_END, report.time, finger=finger))
            return
        is_mouse, held = pointer.kind is Device.MOUSE, pointer.buttons.held
        pressure = pointer.pressure(axes)
        barrel = _RIGHT in held or (_MIDDLE in held and not is_mouse)
        middle = is_mouse and _MIDDLE in held
        self._emit(Sample(pointer.kind, place, _TIP in held, report.time, pressure, barrel, middle))

    def _on_press(self, buttons: Buttons, button: int) -> None:
        if not buttons.held:
            # A palm on another window holds the cursor too, and that must not stop the pen.
            buttons.are_refused = not self._has_cursor and not self._touches
        buttons.held.add(button)
