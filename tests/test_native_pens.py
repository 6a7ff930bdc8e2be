"""The Windows and macOS sources against their systems' documented structures. Neither has met real hardware."""

import ctypes
import struct
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pygame
import pytest

from sketchapp.ui.input.events import Device, Sample
from sketchapp.ui.input.macos import MacSource
from sketchapp.ui.input.sdl import Translator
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


def test_on_windows_a_palm_s_touch_gets_through_while_the_pen_s_echo_does_not(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    sdl = Mock(**{"SDL_GetNumTouchDevices.return_value": 2})
    sdl.SDL_GetTouchDevice.side_effect, sdl.SDL_GetTouchName.side_effect = (
        [11, 22].__getitem__,
        [b"touch", b"pen"].__getitem__,
    )
    source = WindowsSource(Mock(), sdl, lambda sample: None)

    def passes(touchscreen):
        touch = pygame.Event(pygame.FINGERDOWN, touch_id=touchscreen, finger_id=3, x=0.5, y=0.5)
        return Translator(source).translate(touch, 100 + 100j, 1) is not None

    assert passes(11) and passes(22)  # a pen that sends no pointer messages has only its echo
    source.on_message(None, 1, 0x0245, 5, 0)
    assert passes(11) and not passes(22)


DOWN, UP, MOVED, DRAGGED = 1, 2, 5, 6


def mac_event(kind, subtype=1, y=500.5, **answers):
    window = Mock(backingScaleFactor=lambda: 2)
    window.contentView().frame().size = SimpleNamespace(width=800, height=600)
    answers = {
        "type": kind,
        "subtype": subtype,
        "window": window,
        "locationInWindow": SimpleNamespace(x=10.25, y=y),
        "timestamp": 1.5,
        "pressure": 0.4,
        "buttonMask": 1,
    } | answers
    return Mock(**{f"{name}.return_value": value for name, value in answers.items()})


def test_macos_tablet_events_are_flipped_scaled_and_kept_from_the_toolkit():
    samples, ns_event = [], Mock()
    MacSource(ns_event, samples.append)
    ns_event.setMouseCoalescingEnabled_.assert_called_with(False)
    handle = ns_event.addLocalMonitorForEventsMatchingMask_handler_.call_args.args[1]
    assert handle(mouse := mac_event(DRAGGED, 0)) is mouse
    assert handle(mac_event(DRAGGED)) is None
    handle(mac_event(24, 0, isEnteringProximity=True, pointingDeviceType=3))
    handle(mac_event(UP, buttonMask=2))
    assert samples == [
        Sample(Device.PEN, 20.5 + 199j, True, 1500, 0.4),
        Sample(Device.ERASER, 20.5 + 199j, False, 1500, 0.4, True),
    ]


@pytest.mark.parametrize(
    ("events", "downs"),
    [
        ([(DOWN, 1, 610), (DRAGGED, 1, 590), (DRAGGED, 1, 610), (UP, 1, 610)], []),
        ([(DOWN, 1, 590), (DRAGGED, 1, 610), (UP, 1, 610)], [True, True, False]),
        ([(DOWN, 1, 590), (UP, 0, 590)], [True, False]),
    ],
    ids=["from the title bar", "on to the title bar", "ended by a plain mouse event"],
)
def test_on_macos_a_gesture_belongs_to_what_it_began_on(events, downs):
    samples = []
    source = MacSource(Mock(), samples.append)
    passed_on = [source.on_event(mac_event(*event)) is not None for event in events]
    assert [sample.down for sample in samples] == downs and passed_on == [not downs] * len(events)
    source.on_event(mac_event(DOWN))
    assert samples[-1].down


@pytest.mark.parametrize("turn", [(0, -1), (1, 0)], ids=["as it was rolled", "turned by macOS"])
def test_shift_and_the_wheel_pan_sideways(monkeypatch, turn):
    monkeypatch.setattr(pygame.key, "get_mods", lambda: pygame.KMOD_LSHIFT)
    monkeypatch.setattr(pygame.mouse, "get_pos", lambda: (0, 0))
    wheel = pygame.Event(pygame.MOUSEWHEEL, precise_x=turn[0], precise_y=turn[1])
    assert Translator(None).translate(wheel, 1 + 1j, 1).notches == 1


def test_shortcuts_on_punctuation_work_on_a_russian_layout(monkeypatch):
    monkeypatch.setattr(pygame.key, "name", chr)
    key = pygame.Event(pygame.KEYDOWN, key=ord("ъ"), scancode=pygame.KSCAN_RIGHTBRACKET, mod=pygame.KMOD_LCTRL)
    assert Translator(None).translate(key, 1 + 1j, 1).name == "ctrl+]"
