"""The real app in Weston, which runs in a window of an X server whose mouse and keyboard the test works."""

import contextlib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from PIL import ImageGrab

from sketchapp.document.sketch_file import parse_sketch
from sketchapp.render.palette import LIGHT
from tests.waiting import until

PAPER = tuple(bytes.fromhex(LIGHT.paper[1:]))


@contextlib.contextmanager
def started(command, **how):
    with subprocess.Popen(command, text=True, **how) as process:
        try:
            yield process
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def weston(program):
    """The outer display, and the environment of a program within Weston."""
    for name in ("weston", "Xwayland", "xdotool"):
        program(name)
    server = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1024x768x24"]
    with tempfile.TemporaryDirectory() as folder, started(server, stdout=subprocess.PIPE) as outer:
        display, log = f":{outer.stdout.readline().strip()}", Path(folder, "log")
        options = "--backend=x11-backend.so --use-pixman --xwayland --socket=wl --no-config --width=1024 --height=768"
        env = os.environ | {"DISPLAY": display, "XDG_RUNTIME_DIR": folder}
        with started(["weston", *options.split(), f"--log={log}"], env=env, stderr=subprocess.DEVNULL):
            inner = until(lambda: log.exists() and re.search(r"listening on display (:\d+)", log.read_text()))[1]
            yield display, {"DISPLAY": inner, "XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "wl"}


@pytest.mark.parametrize("way", ["xwayland", "native"])
def test_the_mouse_draws_a_line_that_is_shown_saved_and_undone(weston, tmp_path, way):
    display, inside = weston
    env, path = os.environ | inside, tmp_path / "line.sketch"
    env.pop("SDL_VIDEODRIVER", None)
    if way == "native":
        del env["DISPLAY"]

    def xdotool(command):
        subprocess.run(["xdotool", *command.split()], env=os.environ | {"DISPLAY": display}, check=True)

    def pixel(x, y):
        return ImageGrab.grab((x, y, x + 1, y + 1), xdisplay=display).getpixel((0, 0))

    def saved():
        return parse_sketch(path.read_bytes()).sketch.in_order()

    until(lambda: pixel(500, 303) != PAPER)  # the last run's window has faded away
    with started([sys.executable, "-m", "sketchapp", path], env=env, stderr=subprocess.PIPE) as app:
        until(lambda: path.exists() and pixel(500, 303) == PAPER)
        xdotool("mousemove 0 0 sleep 0.1")  # where Weston's cursor begins; it follows the outer one by differences
        steps = ["mousemove 290 303", "mousemove 300 303", "mousedown 1", "mousemove 450 303", "mousemove 600 303"]
        xdotool(" sleep 0.1 ".join([*steps, "mouseup 1"]))
        (stroke,) = until(saved)
        assert stroke.points.tolist() == pytest.approx([300 + 303j, 450 + 303j, 600 + 303j], abs=0.1)
        until(lambda: min(max(pixel(500, y)) for y in range(301, 306)) < 150)
        xdotool("key ctrl+z")
        until(lambda: not saved())
        xdotool("key ctrl+q")
        assert (app.wait(60), app.stderr.read()) == (0, "")
