"""The X11 source by itself, on a real X server whose virtual devices behave as awkward real ones do."""

import contextlib
import os
import queue
import struct
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

if sys.platform != "linux":
    pytest.skip("X11 is Linux's", allow_module_level=True)

from Xlib import XK, X
from Xlib.ext import xtest

from sketchapp.ui.input import x_connection, xinput
from sketchapp.ui.input.events import Device

EXTRA_DEVICES = {
    "wayland_pen": ("xwayland-tablet stylus:9", "PointerAbsoluteProximity"),
    "pad": ("Slate S Pad", "PointerAbsoluteProximity"),
    "clicker": ("xwayland-relative-pointer:9", "Pointer"),
}
MOTION, BUTTON = 2, 4  # messages to Xorg's inputtest driver
LAST_PLACE = 777 + 555j


@pytest.fixture(scope="module")
def tablet(shared_module, program, as_root, tmp_path_factory):
    program("Xorg")
    virtual, folder = shared_module("virtual_pen"), tmp_path_factory.mktemp("x")
    last = ' InputDevice "Virtual touch"\n'
    listed = "".join(f' InputDevice "{name}"\n' for name, _ in EXTRA_DEVICES.values())
    virtual.SCREEN = virtual.SCREEN.replace(last, last + listed)
    sections = [
        virtual.DEVICE.format(name=name, kind=kind, socket=folder / key) for key, (name, kind) in EXTRA_DEVICES.items()
    ]
    virtual.SCREEN += "".join(sections)
    with virtual.VirtualTablet() as made:
        for key in EXTRA_DEVICES:
            setattr(made, key, virtual.Device(folder / key))
        yield made


@pytest.fixture
def desk(tablet, monkeypatch):
    """The left half of the screen is a window with a source, and the right half is another program's."""
    monkeypatch.setenv("DISPLAY", tablet.display)
    with contextlib.closing(x_connection.connect()) as other:
        root = other.screen().root
        ours = root.create_window(0, 0, 960, 1080, 0, X.CopyFromParent)
        theirs = root.create_window(960, 0, 960, 1080, 0, X.CopyFromParent, event_mask=X.ButtonPressMask)
        ours.map()
        theirs.map()
        root.warp_pointer(10, 10)
        other.sync()
        samples = queue.SimpleQueue()
        source = xinput.XInputSource(ours.id, samples.put)

        def pause():
            """Devices and programs reach the server by separate ways."""
            other.sync()
            time.sleep(0.1)

        def taken():
            """The samples so far, known to be all of them by one more that follows."""
            pause()
            for step in (1, 0):
                tablet.eraser.move(LAST_PLACE.real + step, LAST_PLACE.imag)
            found = []
            while abs((sample := samples.get(timeout=20)).place - LAST_PLACE) > 0.1:
                found.append(sample)
            return [sample for sample in found if sample.device is not Device.ERASER]

        def inked():
            return [complex(round(each.place.real), round(each.place.imag)) for each in taken() if each.down]

        yield SimpleNamespace(
            other=other, root=root, ours=ours, theirs=theirs, source=source, pause=pause, taken=taken, inked=inked
        )
        source.close()


def dash(pen, y):
    pen.move(290, y)
    pen.draw([(300, y, 0.5), (400, y, 0.5)])


def grab(desk):
    desk.theirs.grab_pointer(False, X.ButtonPressMask, X.GrabModeAsync, X.GrabModeAsync, 0, 0, X.CurrentTime)


def test_a_mouse_that_clicks_on_one_device_and_moves_on_another_draws_lines(tablet, desk):
    xtest.fake_input(desk.other, X.MotionNotify, x=100, y=100)
    desk.pause()
    tablet.clicker.send(BUTTON, struct.pack("<iiI4x", 0, 1, True) + bytes(1040))
    desk.pause()
    xtest.fake_input(desk.other, X.MotionNotify, x=200, y=150)
    desk.pause()
    tablet.clicker.send(BUTTON, struct.pack("<iiI4x", 0, 1, False) + bytes(1040))
    assert desk.inked() == [100 + 100j, 200 + 150j]


def test_a_relative_mouse_s_samples_are_where_the_cursor_has_got_to(tablet, desk):
    step = struct.pack("<I4xIQ4x64d64d", 0, 0, 0b11, 30, 20, *[0] * 126)
    tablet.clicker.send(MOTION, step)
    (sample,) = desk.taken()
    assert sample.place != 10 + 10j and (sample.place.real - 10) / (sample.place.imag - 10) == pytest.approx(1.5)


def test_xwayland_s_press_begins_where_its_frame_says_and_not_where_the_pen_last_was(tablet, desk):
    pen = tablet.wayland_pen
    pen.move(100, 100)
    pen.button(True)
    pen.move(600, 700, 0.5)
    pen.move(610, 700, 0.5)
    pen.button(False)
    assert desk.inked() == [600 + 700j, 610 + 700j]


def test_a_tablet_s_pad_is_neither_pen_nor_mouse(tablet, desk):
    names = [pointer.name for pointer in desk.source.pointers.values()]
    assert "Slate S Pad" not in names and "Virtual Pen stylus" in names
    dash(tablet.pad, 300)
    assert desk.taken() == []


@pytest.mark.parametrize("cursor", [(500, 500), (1500, 500)], ids=["grabbed over the window", "grabbed elsewhere"])
def test_no_ink_while_another_program_has_the_cursor(tablet, desk, cursor):
    desk.root.warp_pointer(*cursor)
    grab(desk)
    dash(tablet.stylus, 300)
    desk.pause()
    desk.other.ungrab_pointer(X.CurrentTime)
    desk.pause()
    dash(tablet.stylus, 400)
    assert desk.inked() == [300 + 400j, 400 + 400j]


def test_a_window_manager_s_look_at_a_click_costs_no_ink(tablet, desk):
    desk.root.grab_button(1, 0, False, X.ButtonPressMask, X.GrabModeSync, X.GrabModeAsync, 0, 0)
    desk.pause()
    dash(tablet.stylus, 300)
    dash(tablet.stylus, 400)  # before the manager has answered
    desk.pause()
    desk.root.ungrab_button(1, 0)
    desk.other.allow_events(X.ReplayPointer, X.CurrentTime)
    assert desk.inked() == [300 + 300j, 400 + 300j, 300 + 400j, 400 + 400j]


def test_a_drag_that_moves_the_window_is_cancelled(tablet, desk):
    alt = desk.other.keysym_to_keycode(XK.XK_Alt_L)
    desk.root.grab_button(1, X.Mod1Mask, False, X.ButtonPressMask, X.GrabModeAsync, X.GrabModeAsync, 0, 0)
    xtest.fake_input(desk.other, X.KeyPress, alt)
    desk.pause()
    dash(tablet.stylus, 300)
    desk.pause()
    xtest.fake_input(desk.other, X.KeyRelease, alt)
    samples = desk.taken()
    (press,) = [at for at, sample in enumerate(samples) if sample.down]
    assert samples[press + 1].cancelled


def test_a_palm_on_another_window_does_not_stop_the_pen(tablet, desk):
    tablet.touch.touch(1, "begin", 1400, 800)
    desk.pause()
    dash(tablet.stylus, 300)
    desk.pause()
    tablet.touch.touch(1, "end", 1400, 800)
    assert desk.inked() == [300 + 300j, 400 + 300j]


def cookie_file(path, cookie):
    """An authority file with one entry, for any host and any display."""
    parts = (b"", b"", b"MIT-MAGIC-COOKIE-1", cookie)
    path.write_bytes(b"\xff\xff" + b"".join(struct.pack(">H", len(part)) + part for part in parts))
    return str(path)


def test_a_wildcard_cookie_is_used_and_a_refusal_is_no_fault(program, tmp_path, monkeypatch):
    right = cookie_file(tmp_path / "right", os.urandom(16))
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-auth", right]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            monkeypatch.setenv("DISPLAY", f":{server.stdout.readline().strip()}")
            monkeypatch.setenv("XAUTHORITY", right)
            with contextlib.closing(xinput.connect()) as connection:
                resources, text = map(connection.intern_atom, ("RESOURCE_MANAGER", "STRING"))
                connection.screen().root.change_property(resources, text, 8, b"Xft.dpi:\t192\n")
                assert xinput.pointers(connection)
            assert x_connection.asked_scale() == 2
            monkeypatch.setenv("XAUTHORITY", cookie_file(tmp_path / "wrong", os.urandom(16)))
            assert x_connection.asked_scale() == 1
        finally:
            server.terminate()
