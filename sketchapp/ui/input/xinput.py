"""Pens, fingers and mice on X11 and XWayland, through XInput2 on a connection of its own.

All pointers share one cursor, which a resting palm drags about. So each physical device is listened to by itself,
and a pen's place comes from its own axes.
"""

import contextlib
import os
import select
import struct
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from Xlib import display, error
from Xlib.ext import ge, xinput

from sketchapp.ui.input.events import Device, Emit, Sample

_TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END = 18, 19, 20
_POINTER_EVENTS = (xinput.ButtonPress, xinput.ButtonRelease, xinput.Motion)
_TOUCH_EVENTS = (_TOUCH_BEGIN, _TOUCH_UPDATE, _TOUCH_END)
_EMULATED = 1 << 16
_FIXED = struct.Struct("=HII12x4iHH28x")  # xXIDeviceEvent, from its device id to its masks


class Report(NamedTuple):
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
            complex(root_x, root_y) / 65536,
            complex(x, y) / 65536,
            axes,
            struct.unpack_from("=I", data, 46)[0],
        ), b""


@dataclass
class Pointer:
    name: str
    kind: Device
    ranges: dict[int, tuple[float, float]]  # of its absolute axes
    pressure_axis: int | None
    axes: dict[int, dict[int, float]] = field(default_factory=dict)  # the last values, for each finger
    buttons: set[int] = field(default_factory=set)


def pointers(connection: Any) -> dict[int, Pointer]:
    found = {}
    for info in connection.xinput_query_device(xinput.AllDevices).devices:
        if info.use == xinput.SlavePointer and info.enabled:
            axes = [
                each
                for each in info.classes
                if each.type == xinput.ValuatorClass and each.mode == xinput.ModeAbsolute and each.max > each.min
            ]
            pressure = next(
                (axis.number for axis in axes if axis.label and connection.get_atom_name(axis.label) == "Abs Pressure"),
                None,
            )
            if any(
                each.type == xinput.TouchClass and each.mode == 1 for each in info.classes
            ):  # direct, unlike a touchpad
                kind = Device.FINGER
            elif pressure is not None and {0, 1} <= {axis.number for axis in axes}:
                kind = Device.ERASER if "eraser" in info.name.lower() else Device.PEN
            else:
                kind = Device.MOUSE
            found[info.deviceid] = Pointer(
                info.name, kind, {axis.number: (axis.min, axis.max) for axis in axes}, pressure
            )
    return found


def connect() -> Any:
    connection = display.Display()
    opcode = connection.display.get_extension_major(xinput.extname)
    xinput.XIQueryVersion(
        display=connection.display, opcode=opcode, major_version=2, minor_version=2
    )  # 2.2 brings touch
    for kind in (*_POINTER_EVENTS, *_TOUCH_EVENTS):
        connection.ge_add_event_data(opcode, kind, _ReportParser)
    return connection


class XInputSource:
    name = "XInput2"

    def __init__(self, window: int, emit: Emit) -> None:
        self._connection, self._emit = connect(), emit
        self._connection.set_error_handler(lambda *_: None)  # a device may be unplugged while it is being asked about
        self._window, self._root = (
            self._connection.create_resource_object("window", window),
            self._connection.screen().root,
        )
        self._root.xinput_select_events([(xinput.AllDevices, xinput.HierarchyChangedMask)])
        self._screen = 0j
        self._listen()
        self._stop, self._stopping = os.pipe()
        self._thread = threading.Thread(target=self._run, name="pen", daemon=True)
        self._thread.start()

    def covers(self, device: Device) -> bool:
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
                    event = self._connection.next_event()
                    if event.type == ge.GenericEventCode and event.evtype == xinput.HierarchyChanged:
                        self._listen()
                    elif event.type == ge.GenericEventCode and isinstance(event.data, Report):
                        self._translate(event.evtype, event.data)
        os.close(self._stop)

    def _translate(self, kind: int, report: Report) -> None:
        pointer = self.pointers.get(report.device)
        if not pointer or (kind in _POINTER_EVENTS and report.flags & _EMULATED):
            return
        if kind in (xinput.ButtonPress, _TOUCH_BEGIN):
            self._measure()  # the screen may have been turned, or joined by another
        if kind in (xinput.ButtonPress, xinput.ButtonRelease):
            (pointer.buttons.add if kind == xinput.ButtonPress else pointer.buttons.discard)(report.detail)
        finger = report.detail if kind in _TOUCH_EVENTS else 0
        axes = pointer.axes[finger] = pointer.axes.get(finger, {}) | report.axes
        if kind == _TOUCH_END:
            del pointer.axes[finger]
        shares = {
            number: (axes[number] - low) / (high - low + (number < 2))
            for number, (low, high) in pointer.ranges.items()
            if number in axes
        }
        place = report.place
        if pointer.kind is not Device.MOUSE and 0 in shares and 1 in shares:
            place += complex(shares[0] * self._screen.real, shares[1] * self._screen.imag) - report.root
        if pointer.kind is Device.FINGER:
            self._emit(Sample(Device.FINGER, place, kind != _TOUCH_END, report.time, finger=finger))
        else:
            is_mouse, held = pointer.kind is Device.MOUSE, pointer.buttons
            pressure = None if is_mouse or pointer.pressure_axis is None else shares.get(pointer.pressure_axis)
            self._emit(
                Sample(
                    pointer.kind,
                    place,
                    1 in held,
                    report.time,
                    pressure,
                    3 in held or (2 in held and not is_mouse),
                    is_mouse and 2 in held,
                )
            )
