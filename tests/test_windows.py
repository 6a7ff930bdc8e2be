"""The Windows build's window, pen messages, clipboard, files and launcher. .ci/wine runs these.

They move the mouse and change the registry, so they are kept off a real Windows desktop.
"""

import contextlib
import ctypes
import io
import os
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

if sys.platform != "win32" or not hasattr(ctypes.CDLL("ntdll"), "wine_get_version"):
    pytest.skip("for the Windows build under Wine", allow_module_level=True)

import winreg
from ctypes import wintypes

import pypdfium2
import skia
from PIL import Image

import sketchapp
from sketchapp import launcher
from sketchapp.document import library
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.engine.session import opening
from sketchapp.render import unicode_tables
from sketchapp.settings import Settings
from sketchapp.ui import clipboard
from sketchapp.ui.app import App
from sketchapp.ui.clipboard_windows import _as_bitmap
from sketchapp.ui.panels.files import OpenFile
from sketchapp.ui.screen import Screen
from sketchapp.ui.window import Window
from tests.drawing import assert_boxes_joined, drawn, summary, two_boxes
from tests.slides import slides
from tests.test_native_pens import pen_info
from tests.waiting import until

user32 = ctypes.CDLL("user32")
WM_CLOSE, WM_CHAR, WM_MOUSEMOVE, WM_LBUTTONDOWN, WM_LBUTTONUP = 0x10, 0x102, 0x200, 0x201, 0x202
WM_POINTERUPDATE, WM_POINTERDOWN, WM_POINTERUP, IN_CONTACT, INVERTED = 0x245, 0x246, 0x247, 0x4, 0x2
CF_DIB = 8
KEYS = {"ctrl": 0x11, "shift": 0x10, "escape": 0x1B, "enter": 0x0D}


def press(*chords):
    for chord in chords:
        codes = [KEYS.get(name) or ord(name.upper()) for name in chord.split("+")]
        for code, flags in (*((code, 0) for code in codes), *((code, 2) for code in reversed(codes))):
            user32.keybd_event(code, user32.MapVirtualKeyW(code, 0), flags, None)
            time.sleep(0.03)
        time.sleep(0.3)


def drag(*places):
    for at, place in enumerate(places):
        user32.SetCursorPos(int(place.real), int(place.imag))
        user32.mouse_event(0x1, 0, 0, 0, None)
        time.sleep(0.1)
        if at == 0:
            user32.mouse_event(0x2, 0, 0, 0, None)
    user32.mouse_event(0x4, 0, 0, 0, None)


def frame_of(window):
    user32.GetWindowRect(window, ctypes.byref(rect := wintypes.RECT()))
    return rect


def darkest_near(window, x, y):
    """The least green among the pixels that the window shows round this one."""
    context = user32.GetDC(window)
    greens = [ctypes.CDLL("gdi32").GetPixel(context, x, y + step) >> 8 & 0xFF for step in range(-2, 3)]
    user32.ReleaseDC(window, context)
    return min(greens)


@contextlib.contextmanager
def opened(path, start):
    """Gives the app's window, and a way to read its file as it stands."""
    start()
    window = until(lambda: user32.FindWindowW(None, f"{path.stem} – sketchapp"))
    try:
        user32.SetForegroundWindow(window)
        until(path.exists)
        yield window, lambda: parse_sketch(path.read_bytes()).sketch
    finally:
        user32.PostMessageW(window, WM_CLOSE, 0, 0)
        until(lambda: not user32.IsWindow(window))


@contextlib.contextmanager
def running(path, source=None):
    with contextlib.ExitStack() as stack:
        app, command = [], [sys.executable, "-m", "sketchapp", source or path]
        with opened(
            path, lambda: app.append(stack.enter_context(subprocess.Popen(command, stderr=subprocess.PIPE)))
        ) as given:
            yield given
        assert (app[0].communicate(timeout=60)[1], app[0].returncode) == (b"", 0)


def exported_texts(path):
    """What each page says, once the sketch is a PDF."""
    sketchapp.convert(path, out := path.with_name("out.pdf"))
    with contextlib.closing(pypdfium2.PdfDocument(out)) as document:
        return [page.get_textpage().get_text_range() for page in document]


def png(colour):
    Image.new("RGBA", (40, 30), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_pointer_messages_to_the_real_window_draw_and_erase_and_their_echo_does_not(tmp_path):
    """Wine has no pen, so the two calls that ask about one are answered here. All else is real."""
    screen, reports = Screen(fullscreen=False), {}
    window, origin = screen.window.handle, wintypes.POINT()
    user32.ClientToScreen(window, ctypes.byref(origin))

    def history(pointer, count, entries):
        latest_first = reports[pointer][::-1]
        ctypes.memmove(entries, data := b"".join(latest_first), len(data))
        count[0] = len(latest_first)
        return 1

    screen._source._user32 = SimpleNamespace(
        GetPointerPenInfoHistory=history, GetPointerDeviceRects=lambda *_: 0, ClientToScreen=user32.ClientToScreen
    )

    def post(message, points, flags, pen_flags):
        pixels = [(origin.x + round(point.real), origin.y + round(point.imag)) for point in points]
        number = len(reports) + 1  # as the pointer's id, by which `history` knows the message
        reports[number] = [pen_info(pixel, (0, 0), 8 * number, flags, pen_flags, 768) for pixel in pixels]
        assert user32.PostMessageW(window, message, number, 0)

    def stroke(points, pen_flags=0):
        post(WM_POINTERDOWN, points[:1], IN_CONTACT, pen_flags)
        user32.PostMessageW(window, WM_LBUTTONDOWN, 1, 300 << 16 | 300)
        for at in range(1, len(points), 4):
            post(WM_POINTERUPDATE, points[at : at + 4], IN_CONTACT, pen_flags)
        user32.PostMessageW(window, WM_MOUSEMOVE, 1, 350 << 16 | 350)
        post(WM_POINTERUP, points[-1:], 0, pen_flags)
        user32.PostMessageW(window, WM_LBUTTONUP, 0, 350 << 16 | 350)

    app, ink = App(opening(path := tmp_path / "pen.sketch"), Settings(), screen.notify), drawn(two_boxes)
    deadline = time.monotonic() + 90

    def steps():
        stroke([200 + 560j + step for step in range(0, 100, 5)])
        yield from iter(lambda: len(app.board.sketch.strokes), 1)
        stroke([250 + 540j, 250 + 580j], INVERTED)
        yield from iter(lambda: len(app.board.sketch.strokes), 0)
        for each in ink:
            stroke(each.points)
        yield from iter(lambda: summary(app.board.sketch.reading)[3:], ["finish", "arrow"])

    def script(app, now, left=steps()):  # noqa: B008 - made once, on purpose
        if next(left, "over") == "over" or now > deadline:
            app.quit()
            return None
        return []

    Window(screen, app, script).run()
    saved = parse_sketch(path.read_bytes()).sketch
    assert_boxes_joined(saved.reading)
    for given, kept in zip(ink, saved.in_order(), strict=True):
        assert set(kept.points) == {complex(round(point.real), round(point.imag)) for point in given.points}
        assert set(kept.pressures) == {0.75}
    assert exported_texts(path)[0].split() == ["start", "finish"]


def test_mouse_keys_clipboard_and_leaving_full_screen(tmp_path):
    with running(tmp_path / "чертёж.sketch") as (window, saved):
        assert frame_of(window).right == user32.GetSystemMetrics(0)
        drag(300 + 300j, 400 + 300j, 500 + 300j)
        (stroke,) = until(lambda: saved().in_order())
        assert stroke.points.tolist() == [300 + 300j, 400 + 300j, 500 + 300j]
        assert darkest_near(window, 450, 300) < 150 < darkest_near(window, 450, 330)

        press("ctrl+a", "ctrl+shift+c")
        assert Image.open(io.BytesIO(until(clipboard.pasted_picture))).width > 200
        press("escape")
        clipboard.copy_png(png("green"))
        press("ctrl+v")
        until(lambda: saved().images)

        press("escape", "t")
        drag(400 + 150j)
        time.sleep(1)
        for letter in "чай":
            user32.PostMessageW(window, WM_CHAR, ord(letter), 0)
        press("ctrl+a", "ctrl+x", "ctrl+v", "ctrl+v", "enter")
        assert [note.text for note in until(lambda: saved().notes).values()] == ["чайчай"]

        press("escape", "escape")
        until(lambda: frame_of(window).right - frame_of(window).left < user32.GetSystemMetrics(0))
        until(lambda: frame_of(window).top > 0 and frame_of(window).left > 0, seconds=5)


def test_a_pdf_is_shown_and_exported_and_not_kept_open(tmp_path, home):
    (source := tmp_path / "доклад.pdf").write_bytes(slides(3))
    with running(path := home / "sketches" / "доклад.sketch", source) as (window, saved):
        assert len(saved().pages) == 3
        source.unlink()
        until(lambda: any(darkest_near(window, x, y) < 100 for x in range(200, 900, 23) for y in range(100, 600, 25)))
    assert "topic3x" in exported_texts(path)[2]


def test_a_copied_picture_is_a_bitmap_on_white_too():
    clipboard.copy_png(png((0, 0, 0, 0)))
    assert all(map(user32.IsClipboardFormatAvailable, (CF_DIB, user32.RegisterClipboardFormatW("PNG"))))
    assert Image.open(io.BytesIO(_as_bitmap(png((0, 0, 0, 0))))).getpixel((0, 0)) == (255, 255, 255)


def test_the_file_browser_reaches_other_drives_and_hides_hidden_files(driver, tmp_path):
    driver.app.show(browser := OpenFile(driver.app))
    browser.enter(Path("C:/"))
    driver.tap("Z:")
    assert browser.folder == Path("Z:/") and Path("C:/") in browser.entries and Path("Z:/") not in browser.entries
    for name in ("shown", "hidden"):
        (tmp_path / "folder" / name).mkdir(parents=True)
    ctypes.CDLL("kernel32").SetFileAttributesW(str(tmp_path / "folder" / "hidden"), 0x2)
    browser.enter(tmp_path / "folder")
    assert [path.name for path in browser.entries] == ["shown"]


def test_renaming_to_another_case_and_to_a_device_s_name():
    (path := library.new_path("plan")).write_text("ink")
    path = library.rename(path, "Plan")
    assert os.listdir(path.parent) == ["Plan.sketch"]
    assert library.rename(path, "CON").read_text() == "ink"


def test_skia_s_tables_are_found_where_a_user_install_puts_them(tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").write_text("tables")
    monkeypatch.setattr(skia, "__file__", str(tmp_path / "skia.pyd"))
    listed = SimpleNamespace(name="icudtl.dat", locate=lambda: elsewhere)
    monkeypatch.setattr(unicode_tables.importlib.metadata, "files", lambda name: [listed])
    unicode_tables.unicode_tables.__wrapped__()
    assert (tmp_path / "icudtl.dat").read_text() == "tables"


def test_the_launcher_starts_the_app_and_opens_sketches_until_it_is_removed(tmp_path, driver):
    suffix, program = r"Software\Classes\.sketch", r"Software\Classes\sketchapp.Sketch"
    user = winreg.HKEY_CURRENT_USER
    winreg.SetValue(user, suffix, winreg.REG_SZ, "Other.Program")
    launcher.add()
    shortcut = launcher.add()
    driver.drag([300 + 300j, 500 + 300j])
    driver.app.board.session.settle()
    (path := tmp_path / "мой план & co.sketch").write_bytes(until((tmp_path / "test.sketch").read_bytes))
    (tmp_path / "json.py").write_text("raise SystemExit")
    # Wine looks up file types only among the machine's, where Windows looks among the user's first.
    for key in (suffix, program):
        subprocess.run(["reg", "copy", rf"HKCU\{key}", rf"HKLM\{key}", "/s", "/f"], check=True, capture_output=True)
    with opened(path, lambda: os.startfile(path, cwd=tmp_path)):
        pass
    until(lambda: Settings.load().last_sketch == str(path))
    time.sleep(2)
    with opened(path, lambda: os.startfile(shortcut)):
        pass

    assert launcher.remove() and not launcher.remove() and not shortcut.exists()
    assert winreg.QueryValue(user, suffix) == "Other.Program"
    winreg.DeleteKey(user, suffix)
    launcher.add()
    launcher.remove()
    for key in (suffix, program):
        with pytest.raises(FileNotFoundError):
            winreg.OpenKey(user, key)
