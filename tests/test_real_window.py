"""The real app on a real X server, worked by a virtual pen."""

import contextlib
import io
import os
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image

import sketchapp
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.learning.examples import stored_examples
from tests.drawing import assert_boxes_joined, drawn, summary, two_boxes
from tests.driver import Driver
from tests.slides import has_colour, page_pixels, page_texts, slides
from tests.test_learning import gate
from tests.waiting import until
from tests.writing import written


@pytest.fixture(scope="module")
def tablet(shared_module, program, as_root):
    for name in ("Xorg", "xdotool", "openbox"):
        program(name)
    with shared_module("virtual_pen").VirtualTablet() as made:
        made.env = {"DISPLAY": made.display}
        manager = subprocess.Popen(["openbox"], env=os.environ | made.env, stderr=subprocess.DEVNULL)
        until(lambda: xdotool(made, "get_num_desktops"))
        # Openbox misses windows that open while it starts, so wait until it answers.
        until(lambda: xdotool(made, "set_num_desktops", 7, "get_num_desktops").strip() == "7")
        yield made
        manager.terminate()
        manager.wait()


def xdotool(tablet, *command):
    return subprocess.run(
        ["xdotool", *map(str, command)], env=os.environ | tablet.env, capture_output=True, text=True
    ).stdout


def geometry(tablet):
    return {
        name: int(value)
        for name, value in (
            line.split("=") for line in xdotool(tablet, "getactivewindow", "getwindowgeometry", "--shell").split()
        )
    }


@contextlib.contextmanager
def running(tablet, path, *options):
    """Gives a way to read the file as it stands."""
    app = subprocess.Popen(
        [sys.executable, "-m", "sketchapp", path, *options],
        env=os.environ | tablet.env,
        stderr=subprocess.PIPE,
        text=True,
    )
    try:
        until(lambda: path.exists() and path.stem in xdotool(tablet, "getactivewindow", "getwindowname"))
        time.sleep(0.3)
        yield lambda: parse_sketch(path.read_bytes()).sketch
    finally:
        app.terminate()
        try:
            errors = app.communicate(timeout=30)[1]
        finally:
            app.kill()
    assert (app.returncode, errors) == (0, "")


def draw(tablet, strokes):
    for stroke in strokes:
        tablet.stylus.draw(list(zip(stroke.points.real, stroke.points.imag, stroke.pressures, strict=True)), hertz=500)


def test_slides_are_annotated_and_exported_after_the_app_is_killed(tablet, tmp_path, program, home):
    env = os.environ | tablet.env
    (source := tmp_path / "talk.pdf").write_bytes(slides(200))
    noise = np.random.default_rng(0).integers(0, 20, (900, 900, 3), np.uint8) + np.array((0, 150, 0), np.uint8)
    Image.fromarray(noise).save(tmp_path / "large.png")  # so large that the clipboard gives it in parts
    path = home / "sketches" / "talk.sketch"
    with subprocess.Popen([sys.executable, "-m", "sketchapp", source], env=env) as app:
        try:
            until(lambda: path.exists() and "talk" in xdotool(tablet, "getactivewindow", "getwindowname"))
            time.sleep(0.3)
            for count, word in enumerate(("start", "finish", "share"), 1):
                draw(tablet, drawn(lambda pen, word=word: pen.write(word, 500 + 800j)))
                until(lambda count=count: len(parse_sketch(path.read_bytes()).sketch.reading) == count)
                xdotool(tablet, "key", "Next")
                time.sleep(0.3)
            command = [program("xclip"), "-quiet", "-selection", "clipboard", "-t", "image/png", tmp_path / "large.png"]
            with subprocess.Popen(command, env=env, stderr=subprocess.DEVNULL) as owner:
                try:
                    time.sleep(0.5)
                    xdotool(tablet, "key", "ctrl+v")
                    until(lambda: parse_sketch(path.read_bytes()).sketch.images)
                finally:
                    owner.terminate()
        finally:
            app.kill()
    source.unlink()
    with running(tablet, path):
        pass
    sketchapp.convert(path, out := tmp_path / "out.pdf")
    texts = page_texts(program, out)
    assert len(texts) == 200 and "topic200x" in texts[-1]
    assert [word in text for word, text in zip(("start", "finish", "share"), texts, strict=False)] == [True] * 3
    assert has_colour(page_pixels(program, out, 4), (10, 160, 10))


def test_two_labelled_boxes_and_an_arrow_reach_the_saved_file(tablet, tmp_path, program):
    with running(tablet, tmp_path / "boxes.sketch") as saved:
        assert geometry(tablet)["WIDTH"] == 1920
        draw(tablet, drawn(two_boxes))
        until(lambda: summary(saved().reading)[3:] == ["finish", "arrow"])
        xdotool(tablet, "key", "ctrl+a", "ctrl+shift+c")
        paste = [program("xclip"), "-selection", "clipboard", "-t", "image/png", "-o"]
        assert (
            Image.open(
                io.BytesIO(
                    until(lambda: subprocess.run(paste, env=os.environ | tablet.env, capture_output=True).stdout)
                )
            ).width
            > 1200
        )
        xdotool(tablet, "key", "Escape", "Escape")
        until(lambda: geometry(tablet)["WIDTH"] < 1920)
    assert_boxes_joined(saved().reading)


def test_a_formula_is_read_and_copied_as_latex(tablet, tmp_path, program):
    formula = r"$\frac{a+b}{2}$"
    with running(tablet, tmp_path / "maths.sketch") as saved:
        draw(tablet, written(formula))
        until(lambda: summary(saved().reading) == [formula])
        xdotool(tablet, "key", "ctrl+a", "ctrl+shift+x")
        paste = [program("xclip"), "-selection", "clipboard", "-o"]
        pasted = until(
            lambda: subprocess.run(paste, env=os.environ | tablet.env, capture_output=True, text=True).stdout
        )
    assert pasted == formula


def test_typed_text_goes_to_the_system_clipboard_and_comes_from_it(tablet, tmp_path, program):
    clipboard, env = [program("xclip"), "-selection", "clipboard"], os.environ | tablet.env
    with running(tablet, tmp_path / "typed.sketch") as saved:
        subprocess.run(clipboard, env=env, input="чай ".encode(), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        xdotool(tablet, "key", "t", "sleep", 0.5, "mousemove", 700, 300, "click", 1, "sleep", 1)
        xdotool(tablet, "key", "--delay", 100, "ctrl+v", "t", "e", "a", "ctrl+shift+Left", "ctrl+c", "Return")
        assert [note.text for note in until(lambda: saved().notes).values()] == ["чай tea"]
        assert subprocess.run([*clipboard, "-o"], env=env, capture_output=True, text=True).stdout == "tea"


def test_every_sample_arrives_with_its_pressure_and_none_is_the_palm_s(tablet, tmp_path):
    points = [(300.25 + 2 * step, 400.5 + 60 * np.sin(step / 20), 0.1 + step / 300) for step in range(200)]
    with running(tablet, tmp_path / "palm.sketch") as saved:
        tablet.stylus.move(*points[0])
        tablet.stylus.button(True)
        for step, point in enumerate(points[1:]):
            time.sleep(1 / 200)
            tablet.stylus.move(*point)
            if step >= 60:
                tablet.touch.touch(1, "begin" if step == 60 else "move", 900 + step, 900)
        tablet.stylus.button(False)
        tablet.touch.touch(1, "end", 1100, 900)
        (stroke,) = until(lambda: saved().in_order())
        assert np.allclose(
            np.column_stack([stroke.points.real, stroke.points.imag, stroke.pressures]),
            points,
            atol=[0.05, 0.05, 0.002],
        )
        assert np.median(np.diff(stroke.times)) >= 5

        tablet.eraser.draw([(500, y, 0.5) for y in range(250, 550, 10)])
        until(lambda: not saved().strokes)
        xdotool(tablet, "mousemove", 600, 600, "mousedown", 1, "mousemove", 700, 650, "mouseup", 1)
        assert until(lambda: saved().in_order())[0].points.tolist() == [600 + 600j, 700 + 650j]


def test_ink_lands_under_the_tip_in_a_moved_and_resized_window(tablet, tmp_path):
    with running(tablet, tmp_path / "moved.sketch", "--windowed") as saved:
        xdotool(tablet, "getactivewindow", "windowsize", 1000, 700, "windowmove", 500, 200)
        until(lambda: geometry(tablet)["WIDTH"] == 1000)
        time.sleep(0.3)
        xdotool(tablet, "mousemove", 900, 500, "mousedown", 1, "mousemove", 950, 500, "mouseup", 1)
        tablet.stylus.draw([(900, 500, 0.5), (950, 500, 0.5)])
        by_mouse, by_pen = until(lambda: (ink := saved().in_order())[1:] and ink)
        assert np.allclose(by_pen.points, by_mouse.points, atol=0.1) and abs(by_pen.points[0] - (400 + 300j)) < 30


def test_shortcuts_work_on_other_layouts_and_the_window_has_its_launcher_s_name(tablet, tmp_path, program):
    def set_layout(name):
        subprocess.run([program("setxkbmap"), name], env=os.environ | tablet.env, check=True)

    control_and_z, control_and_q = "37+52", "37+24"  # the keys' codes
    with running(tablet, tmp_path / "russian.sketch") as saved:
        tablet.stylus.draw([(300, 300, 0.5), (400, 300, 0.5)])
        until(lambda: saved().strokes)
        xdotool(tablet, "key", "shift")  # a layout is set for the keyboard that was last used
        try:
            set_layout("ru")
            xdotool(tablet, "sleep", 0.5, "key", control_and_z)
            until(lambda: not saved().strokes)
            for layout in ("dvorak", "gr"):  # both have punctuation there, but only Dvorak has a Q elsewhere
                process = int(xdotool(tablet, "search", "--class", "^sketchapp$", "getwindowpid"))
                set_layout(layout)
                xdotool(tablet, "sleep", 0.5, "key", control_and_q, "sleep", 1)
            until(lambda: os.waitid(os.P_PID, process, os.WEXITED | os.WNOHANG | os.WNOWAIT))
        finally:
            set_layout("us")


def test_a_corrected_gate_is_right_after_a_restart(tablet, tmp_path):
    with Driver(tmp_path / "layout.sketch", (1920, 1080)) as twin:  # only to learn where the menu's buttons will be
        twin.tap("Packs", "Logic circuit", "Close")
        twin.draw(gate(1))
        twin.settle()
        twin.hold(540 + 390j)
        taps = [twin.region("Another symbol").box.centre]
        twin.tap("Another symbol")
        taps.append(twin.region("or").box.centre)
    with running(tablet, tmp_path / "first.sketch", "--pack", "logic") as saved:
        draw(tablet, gate(1))
        until(lambda: summary(saved().reading) == ["and", "wire", "wire", "wire"])
        time.sleep(2.5)
        tablet.stylus.draw([(540, 390, 0.5)] * 100, hertz=100)
        for place in taps:
            time.sleep(0.4)
            tablet.stylus.draw([(place.real, place.imag, 0.5)] * 2)
        until(stored_examples)
    with running(tablet, tmp_path / "second.sketch", "--pack", "logic") as saved:
        draw(tablet, gate(2))
        until(lambda: summary(saved().reading) == ["or", "wire", "wire", "wire"])
