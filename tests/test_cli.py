import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import sketchapp
from sketchapp.cli.arguments import COMMANDS, parse
from sketchapp.engine.exporting import PICTURES, RECORDS
from tests.drawing import as_page, demo_ink, drawn, run, two_boxes, write_pages


@pytest.fixture
def pages(tmp_path):
    return write_pages(
        tmp_path / "in.jsonl", [as_page(drawn(two_boxes), "wrong", name="boxes"), as_page([], name="empty")]
    )


def test_recognize_prints_a_line_a_page(pages, capsys):
    status, out, err = run(capsys, "recognize", pages)
    boxes, empty = map(json.loads, out.splitlines())
    assert (status, err, empty) == (0, "", {"id": "empty", "pack": "general", "items": [], "links": []})
    assert [(item.get("text"), item.get("of"), item.get("from"), item.get("to")) for item in boxes["items"]][1::3] == [
        ("start", 0, None, None),
        (None, None, 0, 2),
    ]


def test_live_adds_each_stroke_s_first_kind_and_time(pages, capsys):
    live, whole = (json.loads(run(capsys, "recognize", pages, *how)[1].splitlines()[0]) for how in (["--live"], []))
    assert len(live["pen_up"]) == len(live["ms"]) == len(drawn(two_boxes)) and live["pen_up"][0] == "shape"
    assert [item["strokes"] for item in live["items"]] == [item["strokes"] for item in whole["items"]]


def test_as_text_as_symbol_and_auto(tmp_path, capsys):
    def first(ink, *options):
        return json.loads(run(capsys, "recognize", write_pages(tmp_path / "a.jsonl", [as_page(ink)]), *options)[1])

    ring = drawn(lambda pen: pen.oval(0j, 100, 120))
    assert first(ring, "--as", "text")["items"][0]["text"] in "0Oo"
    assert first(ring, "--as", "symbol")["items"][0]["label"] == "ellipse"
    assert first(demo_ink("todo"), "--as", "symbol")["items"][0]["label"] != "other"
    assert first(demo_ink("logic"), "--pack", "auto")["pack"] == "logic"


@pytest.mark.parametrize("suffix", [*PICTURES, *RECORDS, ".dot", ".mmd"])
@pytest.mark.parametrize(
    "text",
    [
        '{"strokes": []}',
        '{"strokes": [{"x": [1], "y": [1]}, {"x": [9, 9], "y": [9, 9], "t": [4, 4]}, {"x": [0, 9e6], "y": [0, 0]}]}',
    ],
)
def test_every_format_takes_empty_and_degenerate_pages(tmp_path, capsys, suffix, text):
    (tmp_path / "a.jsonl").write_text(text)
    for view in ("ink", "clean"):
        target = tmp_path / f"{view}{suffix}"
        status, out, err = run(capsys, "convert", tmp_path / "a.jsonl", target, "--view", view)
        if suffix in (".dot", ".mmd") and '"x"' in text:
            assert (status, out, target.exists()) == (1, "", False) and "finds nothing" in err
        else:
            assert (status, out, err) == (0, "", "") and target.stat().st_size


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["recognize", "gone.jsonl"], "gone.jsonl: No such file"),
        (["recognize", "in.jsonl", "--pack", "nope"], "no pack called 'nope'"),
        (["recognize", "late.jsonl"], "late.jsonl: line 2: it is not JSON"),
        (["convert", "in.jsonl", "out.doc"], "out.doc: sketchapp does not write .doc"),
        (["convert", "in.jsonl", "out.v"], "needs the pack logic"),
        (["convert", "in.jsonl", "out.csv", "--pack", "logic"], "circuit"),
        (["convert", "in.jsonl", "no/out.svg"], "out.svg: No such file"),
        (["convert", "in.jsonl", "in.jsonl"], "it is the input"),
        (["features", "in.jsonl", "out.csv", "--features", "nope"], "no feature or category called nope"),
        (["recognise"], "neither a command nor a file"),
    ],
)
def test_a_failure_is_one_line_and_leaves_nothing(pages, tmp_path, capsys, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "late.jsonl").write_text('{"strokes": []}\n{"strokes"')
    status, out, err = run(capsys, *arguments)
    assert (status, out, err.count("\n")) == (1, "", 1) and cause in err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.jsonl", "late.jsonl"]


def test_a_folder_is_converted_past_bad_files(pages, tmp_path, capsys):
    (folder := tmp_path / "in" / "deep").mkdir(parents=True)
    for name in ("good.jsonl", "twin.jsonl"):
        (folder / name).write_bytes(pages.read_bytes())
    (folder / "bad.xopp").write_text("?")
    (folder / "twin.inkml").write_text("<ink><trace>0 0, 9 9</trace></ink>")
    status, out, err = run(capsys, "convert", tmp_path / "in", tmp_path / "out", "--to", "svg")
    assert status == 1 and "3 of 4" in out and "bad.xopp" in err
    assert sorted(path.name for path in (tmp_path / "out" / "deep").iterdir()) == [
        "good.svg",
        "twin.inkml.svg",
        "twin.jsonl.svg",
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_names_the_commands_that_need_none():
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
    }
    app, doctor = (
        subprocess.run([sys.executable, "-m", "sketchapp", *command], capture_output=True, text=True, env=env)
        for command in ([], ["doctor"])
    )
    assert (
        (app.returncode, app.stderr.count("\n")) == (1, 1) and "no display" in app.stderr and "recognize" in app.stderr
    )
    assert doctor.returncode == 0 and all(
        part in doctor.stdout for part in ("no display", "ok       Models", "Tesseract", "Folders")
    )


def test_the_window_does_not_wait_for_heavy_libraries():
    check = (
        "import sys, sketchapp.cli.window; print(*{'onnxruntime', 'sklearn', 'scipy', 'torch'} & "
        "set(sys.modules), end='none')"
    )
    assert (
        subprocess.run([sys.executable, "-c", check], capture_output=True, text=True).stdout.splitlines()[-1] == "none"
    )


def test_onnxruntime_keeps_no_telemetry(pages, tmp_path):
    (elsewhere := tmp_path / "user").mkdir()
    env = {
        name: value
        for name, value in os.environ.items()
        if name not in ("ORT_DISABLE_TELEMETRY", "CI", "XDG_CACHE_HOME")
    }
    subprocess.run(
        [sys.executable, "-m", "sketchapp", "recognize", pages],
        env=env | {"HOME": str(elsewhere)},
        check=True,
        capture_output=True,
    )
    assert list(elsewhere.iterdir()) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", {"command": "app", "file": None, "windowed": False}),
        ("a.sketch --pack logic", {"command": "app", "file": Path("a.sketch"), "pack": "logic"}),
        ("--pack demo --windowed a.pdf", {"command": "app", "file": Path("a.pdf"), "pack": "demo", "windowed": True}),
        ("./convert", {"command": "app", "file": Path("convert")}),
        ("-- -odd.sketch", {"command": "app", "file": Path("-odd.sketch")}),
        ("convert --force a b", {"command": "convert", "target": Path("b"), "force": True}),
    ],
)
def test_without_a_command_the_app_is_meant(line, expected):
    assert vars(parse(line.split())).items() >= expected.items()


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_has_help_and_a_wrong_line_points_at_it(command, capsys):
    for option, status in (("--help", 0), ("--nonsense", 2)):
        with pytest.raises(SystemExit, match=str(status)):
            parse([command, option])
    out, err = capsys.readouterr()
    assert out.startswith(f"usage: sketchapp {command}") and err.endswith(f"(see 'sketchapp {command} --help')\n")


def test_every_command_line_in_the_manual_is_understood():
    root = Path(__file__).parents[1]
    manual = "\n".join(page.read_text("utf-8") for page in (root / "README.md", *root.glob("docs/**/*.md")))
    blocks = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL)).replace("\\\n", "")
    lines = [shlex.split(line, comments=True) for line in re.findall(r"^sketchapp ([^|>&;\n]*)", blocks, re.MULTILINE)]
    assert {parse(line).command for line in lines} >= {"convert", "evaluate"}


def test_piped_output_is_utf_8_whatever_the_code_page(tmp_path):
    env = os.environ | {"SKETCHAPP_HOME": str(tmp_path / "Даша"), "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "sketchapp", "doctor"], capture_output=True, env=env)
    assert (done.returncode, done.stderr) == (0, b"") and done.stdout.decode().count("Даша") == 3


def test_a_misspelt_command_is_named(capsys):
    with pytest.raises(SystemExit) as stopped:
        run(capsys, "conver", "a.sketch", "a.pdf")
    assert stopped.value.code == 2
    assert capsys.readouterr().err == "sketchapp: there is no command called 'conver' (see 'sketchapp --help')\n"


@pytest.mark.parametrize("strokes", [None, 3, "ink", [[1, 2]], [(0, 0), (9, 9)], [[(1,)]], [None]])
@pytest.mark.parametrize("method", ["recognize", "recognize_text", "recognize_symbol"])
def test_whatever_is_no_list_of_strokes_is_a_sketch_error(method, strokes):
    with pytest.raises(sketchapp.SketchError, match="stroke"):
        getattr(sketchapp.load_pack(), method)(strokes)


def test_a_misspelt_view_is_refused(pages, tmp_path):
    with pytest.raises(sketchapp.SketchError, match="no view called 'claen'"):
        sketchapp.convert(pages, tmp_path / "out.svg", view="claen")
