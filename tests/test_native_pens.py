"""The Windows and macOS sources against their systems' documented structures. Neither has met real hardware."""

import ctypes
import struct
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from sketchapp.ui.input.events import Device, Sample
from sketchapp.ui.input.macos import MacSource
from sketchapp.ui.input.windows import PenInfo, PointerInfo, WindowsSource


def pen_info(pixel, himetric, time, pointer_flags, pen_flags, pressure):
    """POINTER_PEN_INFO as 64-bit Windows lays it out."""
    pointer = struct.pack(
        "<4I2Q8i2IiIQi4x", 3, 5, 1, pointer_flags, 77, 1, *pixel, *himetric, *pixel, *himetric, time, 2, 0, 0, 0, 0
    )
    return pointer + struct.pack("<4I2i", pen_flags, 1, pressure, 0, 0, 0)


@pytest.mark.skipif(ctypes.sizeof(ctypes.c_void_p) != 8, reason="the layout is the 64-bit one")
def test_windows_history_comes_oldest_first_in_sub_pixels_on_a_second_monitor():
    assert (ctypes.sizeof(PointerInfo), ctypes.sizeof(PenInfo)) == (96, 120)
    latest_first = pen_info((2021, 51), (1013, 512), 908, 0x4, 0x5, 1024) + pen_info(
        (2020, 50), (1005, 502), 900, 0x4, 0, 256
    )

    def history(pointer, count, entries):
        assert pointer == 5
        ctypes.memmove(entries, latest_first, len(latest_first))
        count[0] = 2
        return 1

    def rects(device, tablet, screen):
        ctypes.memmove(tablet, struct.pack("<4i", 0, 0, 19200, 10800), 16)
        ctypes.memmove(screen, struct.pack("<4i", 1920, 0, 3840, 1080), 16)

    def to_screen(window, point):
        point[0].x, point[0].y = 1930, 20

    samples, sdl = [], Mock()
    source = WindowsSource(
        SimpleNamespace(GetPointerPenInfoHistory=history, GetPointerDeviceRects=rects, ClientToScreen=to_screen),
        sdl,
        samples.append,
    )
    hook = sdl.SDL_SetWindowsMessageHook.call_args.args[0]
    hook(None, 1, 0x0200, 0, 0)
    assert not samples and not source.covers(Device.MOUSE)
    hook(None, 1, 0x0245, 0x2016_0005, 0)
    assert [sample._replace(place=0j) for sample in samples] == [
        Sample(Device.PEN, 0j, True, 900, 0.25),
        Sample(Device.ERASER, 0j, True, 908, 1, True),
    ]
    assert [sample.place for sample in samples] == pytest.approx([90.5 + 30.2j, 91.3 + 31.2j])
    assert source.covers(Device.MOUSE)


def test_macos_tablet_events_are_flipped_scaled_and_kept_from_the_toolkit():
    def event(kind, subtype, **answers):
        window = Mock(backingScaleFactor=lambda: 2)
        window.contentView().frame().size.height = 600
        answers = {
            "type": kind,
            "subtype": subtype,
            "window": window,
            "locationInWindow": SimpleNamespace(x=10.25, y=500.5),
            "timestamp": 1.5,
            "pressure": 0.4,
        } | answers
        return Mock(**{f"{name}.return_value": value for name, value in answers.items()})

    samples, ns_event = [], Mock()
    MacSource(ns_event, samples.append)
    ns_event.setMouseCoalescingEnabled_.assert_called_with(False)
    handle = ns_event.addLocalMonitorForEventsMatchingMask_handler_.call_args.args[1]
    assert handle(mouse := event(6, 0)) is mouse
    assert handle(event(6, 1, buttonMask=1)) is None
    handle(event(24, 0, isEnteringProximity=True, pointingDeviceType=3))
    handle(event(2, 1, buttonMask=2))
    assert samples == [
        Sample(Device.PEN, 20.5 + 199j, True, 1500, 0.4),
        Sample(Device.ERASER, 20.5 + 199j, False, 1500, 0.4, True),
    ]
