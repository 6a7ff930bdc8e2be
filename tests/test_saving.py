import os
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest

from sketchapp import SketchError, load_pack
from sketchapp.document import codec
from sketchapp.document.autosave import Autosave
from sketchapp.document.elements import Element
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, History, Sketch
from sketchapp.document.sketch_file import parse_sketch, whole_file
from sketchapp.engine.session import opening
from sketchapp.files import Stamp
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.learning.examples import stored_examples
from sketchapp.recognition.reading import Correction, Item
from sketchapp.settings import Settings
from sketchapp.workbench.project import Project
from tests.drawing import demo_ink, drawn, glyph, read, summary, two_boxes
from tests.driver import Driver

FROZEN = Path(__file__).parent / "frozen"


def line(key, count=5):
    return Stroke(key, np.arange(count) + 1j * key)


def saving(path):
    opened = opening(path)
    history, autosave = History(opened.sketch), Autosave(opened)
    history.listeners.append(lambda edit, reverse: autosave.record(edit))
    return history, autosave


def draw(history, count=5):
    key = history.sketch.new_id()
    history.do(Edit("Draw", {key: line(key, count)}))


def saved(path):
    sketch, damaged = parse_sketch(path.read_bytes())
    assert not damaged
    return sketch


def state(sketch):
    return (
        {key: codec.encode_stroke(each) for key, each in sketch.strokes.items()},
        sketch.notes,
        sketch.corrections,
        {key: codec.TABLES["elements"].encode(each) for key, each in sketch.elements.items()},
        sketch.facts,
    )


@pytest.mark.parametrize("seed", range(5))
def test_the_file_follows_any_run_of_edits_undos_and_redos(tmp_path, seed):
    random, (history, autosave) = Random(seed), saving(tmp_path / "a.sketch")
    sketch = history.sketch
    draw(history)
    for _ in range(80):
        key = random.choice(list(sketch.strokes) or [None])
        edits = (
            []
            if key is None
            else [
                Edit("Erase", {key: None}),
                Edit("Move", {key: sketch.strokes[key].moved(Placement(1.5, 3 + 4j))}),
                Edit("Bend", {key: sketch.strokes[key].bent_to(np.array([0, 1j, 2]))}),
                Edit("Type", notes={sketch.new_id(): Note("é\n", 1j)}, facts={"pack": "uml"}),
                Edit(
                    "Correct",
                    corrections={sketch.new_id(): Correction((key,), "text", text="", source=0)},
                    elements={(new := sketch.new_id()): Element(Item("text", (key,)), "uml", id=new, size=14.0)},
                ),
            ]
        )
        random.choice(
            [history.undo, history.redo, lambda: draw(history), *(lambda edit=edit: history.do(edit) for edit in edits)]
        )()
    assert autosave.flush()
    assert state(saved(autosave.path)) == state(sketch)
    autosave.close()
    assert state(saved(autosave.path))[:2] == state(sketch)[:2]
    assert saved(autosave.path).next_id > max(sketch.strokes, default=0)


def test_a_stroke_only_adds_to_the_file_and_erased_ink_is_gone_after_closing(tmp_path):
    history, autosave = saving(tmp_path / "a.sketch")
    draw(history, 5000)
    autosave.flush()
    before = autosave.path.read_bytes()
    history.do(Edit("Erase", {0: None}))
    autosave.flush()
    assert autosave.path.read_bytes().startswith(before) and autosave.path.stat().st_size < len(before) + 60
    autosave.close()
    assert autosave.path.stat().st_size < 300


def test_a_sketch_reopens_with_its_ink_and_reading(tmp_path):
    with Driver(tmp_path / "a.sketch") as first:
        first.draw(drawn(two_boxes))
        first.settle()
    with Driver(tmp_path / "a.sketch") as second:
        assert list(second.sketch.reading) == list(first.sketch.reading) != []
        second.settle()
        assert state(second.sketch) == state(first.sketch) and list(second.sketch.reading) == list(first.sketch.reading)
        assert np.abs(second.pixels() - first.pixels())[200:400, 200:1000].max() < 40


KILLER = """
import os, random, signal, sys, time
from pathlib import Path
from tests.test_saving import draw, saved, saving
random.seed(0)
for trial in range(200):
    path, (reader, writer) = Path(sys.argv[1]) / f"{trial % 20}.sketch", os.pipe()
    if not (child := os.fork()):
        while True:
            history, autosave = saving(path)
            for _ in range(random.randint(1, 6)):
                draw(history)
                if random.random() < 0.5 and autosave.flush():
                    os.write(writer, b"%d " % len(history.sketch.strokes))
            autosave.close()
    os.close(writer)
    durable = os.read(reader, 20)
    time.sleep(random.uniform(0, 0.02))
    os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    with os.fdopen(reader, "rb") as rest:
        count = int((durable + rest.read()).split()[-1])
    assert sorted(saved(path).strokes)[:count] == list(range(count)), trial
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_two_hundred_kills_lose_nothing_that_was_saved(tmp_path):
    subprocess.run([sys.executable, "-c", KILLER, tmp_path], check=True, cwd=Path(__file__).parents[1])


def test_a_full_disk_warns_keeps_the_work_and_recovers(as_root, tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=128k", "tmpfs", disk]).returncode:
        pytest.skip("cannot mount a tmpfs")
    try:
        history, autosave = saving(disk / "a.sketch")
        (disk / "filler").write_bytes(bytes(90_000))
        for _ in range(8):
            draw(history, 5000)
            autosave.flush()
        assert "No space left" in autosave.problem and 0 < len(saved(disk / "a.sketch").strokes) < 8
        (disk / "filler").unlink()
        assert autosave.flush() and autosave.problem is None and len(saved(disk / "a.sketch").strokes) == 8
        subprocess.run(["mount", "-o", "remount,ro", disk], check=True)
        draw(history)
        assert not autosave.flush() and "Read-only" in autosave.problem
        autosave.close()
    finally:
        subprocess.run(["umount", disk], check=True)


def test_a_vanished_folder_shows_a_warning_and_offers_another_place(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)
    (folder := tmp_path / "drive").mkdir()
    with Driver(folder / "a.sketch") as driver:
        driver.settle()
        folder.rename(tmp_path / "unplugged")
        driver.draw(drawn(two_boxes))
        driver.settle()
        driver.frame(600)
        driver.tap("Save elsewhere", "Save")
        driver.settle()
        assert state(saved(tmp_path / "a.sketch")) == state(driver.sketch)
        assert "Save elsewhere" not in [region.name for region in driver.app.ui.regions]


def test_quitting_rescues_unsaved_work_into_the_library(tmp_path, home):
    with Driver(tmp_path / "nowhere" / "a.sketch") as driver:
        driver.draw(drawn(two_boxes))
        driver.key("ctrl+q")
    assert driver.app.finished and len(saved(home / "sketches" / "a (rescued).sketch").strokes) == len(
        driver.sketch.strokes
    )


def test_two_windows_cannot_overwrite_each_other(tmp_path):
    (path := tmp_path / "a.sketch").write_bytes(whole_file(Sketch([line(0)])))
    windows = [saving(path), saving(path)]
    for count in (10, 20, 10, 20):
        history, autosave = windows[count // 20]
        draw(history, count)
        autosave.flush()
    for history, autosave in windows:
        autosave.close()
        assert state(saved(autosave.path)) == state(history.sketch)
    assert [autosave.path.name for _, autosave in windows] == ["a.sketch", "a (copy).sketch"]


@pytest.mark.parametrize("seed", range(6))
def test_a_damaged_file_gives_up_what_it_can_and_is_left_alone(tmp_path, seed):
    random, data = Random(seed), bytearray(whole_file(read(demo_ink())))
    lines, at = data.split(b"\n"), random.randrange(len(data) // 3, len(data) // 2)
    data[at:] = b"" if seed % 2 else bytes(20) + data[at + 20 :]
    (path := tmp_path / "a.sketch").write_bytes(data)
    with Driver(path) as driver:
        assert len(driver.sketch.strokes) == sum(b'"ink' in each and each in data for each in lines) > 0
        assert "damaged" in driver.app.notice.text
        driver.drag([200 + 200j, 300 + 200j])
    assert path.read_bytes() == data and len(saved(tmp_path / "a (recovered).sketch").strokes) == len(
        driver.sketch.strokes
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'{"format": "sketchapp sketch", "version": 3}\nnew things', "newer"), (b"\x89PNG\r\n", "not a sketch")],
)
def test_a_newer_or_alien_file_is_refused_untouched(tmp_path, data, cause):
    (path := tmp_path / "a.sketch").write_bytes(data)
    with pytest.raises(SketchError, match=cause):
        opening(path)
    assert path.read_bytes() == data


def test_a_foreign_file_is_never_written_to(tmp_path, home):
    (path := tmp_path / "notes.jsonl").write_text('{"strokes": [{"x": [0, 90], "y": [0, 0]}]}')
    stamp = Stamp.of(path)
    with Driver(path) as driver:
        driver.drag([200 + 200j, 300 + 200j])
    assert Stamp.of(path) == stamp and len(saved(home / "sketches" / "notes.sketch").strokes) == 2


def test_damaged_settings_are_kept_and_newer_ones_left_alone(home):
    home.mkdir()
    (home / "settings.json").write_text('{"theme": ')
    Settings(theme="dark").save()
    assert Settings.load().theme == "dark" and (home / "settings (damaged).json").read_text() == '{"theme": '
    (home / "settings.json").write_text(newer := '{"format": "sketchapp settings", "version": 9}')
    Settings.load().save()
    assert (home / "settings.json").read_text() == newer


def test_the_first_version_of_each_stored_format_still_opens(monkeypatch, tmp_path):
    """These files are frozen: a failure here is fixed in the code, never by making them again."""
    shutil.copytree(FROZEN / "version-1", tmp_path / "old")
    monkeypatch.setenv("SKETCHAPP_HOME", str(tmp_path / "old"))
    sketch = saved(tmp_path / "old" / "sketches" / "sample.sketch")
    assert summary(sketch.reading) == ["process", "begin", "process", "finish", "arrow"]
    assert (
        sketch.pack,
        [note.text for note in sketch.notes.values()],
        [each.text for each in sketch.corrections.values()],
    ) == ("flowchart", ["typed é"], ["begin"])
    strokes = sketch.in_order()
    assert strokes[0].pressures is not None and strokes[-1].style.highlighter and sketch.elements
    assert any(stroke.bent is not None for stroke in strokes) and any(stroke.placement.shift for stroke in strokes)
    assert [summary(example.page().labels) for example in stored_examples()] == [["begin"]]
    assert summary(load_pack("marks").recognize_symbol(glyph("bolt", 99))) == ["bolt"]
    assert Settings.load().theme == "dark"
    (drawing,) = Project(tmp_path / "old" / "project").finished()
    assert summary(drawing.page().labels) == ["rectangle"]
