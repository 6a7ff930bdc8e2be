"""Work survives other programs, damage and faults, and what is erased is in the versions but not in the file."""

import errno
import os
import re
import stat
import threading
import time
from random import Random

import pytest

import sketchapp
import sketchapp.cli.doctor
from sketchapp.document import autosave as autosaving
from sketchapp.document import library, versions, watched_file
from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.document.sketch_file import HEADER, blanked, parse_sketch, record_line, whole_file
from sketchapp.editing import correcting, erasing
from sketchapp.editing.drafts import Elements
from sketchapp.editing.selection import paste
from sketchapp.engine.session import opening
from sketchapp.log import log_path
from sketchapp.packs import installed_packs
from sketchapp.recognition.reading import Correction
from tests.drawing import drawn, run, summary, two_boxes
from tests.driver import Driver
from tests.pages import two_nodes
from tests.test_replacing import posix
from tests.test_saving import draw, line, saved, saving, state


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "a.sketch").write_bytes(whole_file(Sketch([line(0)], [Note("first", 0j)])))
    return path


def no_room(*arguments):
    raise OSError(errno.ENOSPC, "No space left on device")


def replaced(path):
    path.with_name("new").write_bytes(whole_file(Sketch(notes=[Note("theirs", 0j)])))
    path.with_name("new").replace(path)


def changed_within(path):
    """Its size, inode and time all stay."""
    before = path.stat()
    with open(path, "r+b") as file:
        file.write(whole_file(Sketch(notes=[Note("theirs", 0j)])).ljust(before.st_size, b"\n"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize("change", [replaced, changed_within, lambda path: path.write_bytes(b"")])
@pytest.mark.parametrize("draws_on", [False, True])
def test_a_change_from_elsewhere_stands_and_so_does_the_work(path, change, draws_on):
    history, autosave = saving(path)
    draw(history)
    autosave.flush()
    change(path)
    theirs = path.read_bytes()
    if draws_on:
        draw(history)
    autosave.close()
    assert path.read_bytes() == theirs and state(saved(path.with_name("a (copy).sketch"))) == state(history.sketch)


def test_a_change_that_no_stamp_shows_is_found_before_the_file_is_rewritten(path, monkeypatch):
    history, autosave = saving(path)
    history.do(Edit("Erase", {0: None}))
    autosave.flush()
    stamp = watched_file.Stamp.of(path)
    monkeypatch.setattr(watched_file.Stamp, "of", lambda file: stamp)
    changed_within(path)
    autosave.close()
    assert b"theirs" in path.read_bytes() and path.with_name("a (copy).sketch").exists()


def test_a_file_deleted_after_the_last_edit_is_written_again_and_the_user_is_told(path):
    with Driver(path) as driver:
        driver.drag([300 + 300j, 400 + 300j])
        driver.settle()
        path.unlink()
        driver.key("ctrl+q")
        assert driver.app.finished and "was deleted" in driver.app.close()[0]
    assert len(saved(path).strokes) == 2


def test_an_open_window_notices_a_change_without_waiting_for_an_edit(path, monkeypatch):
    monkeypatch.setattr(autosaving, "WATCH_SECONDS", 0.01)
    with Driver(path) as driver:
        driver.drag([300 + 300j, 400 + 300j])
        driver.settle()
        replaced(path)
        deadline = time.monotonic() + 30
        while not driver.app.notice and time.monotonic() < deadline:
            driver.frame()
        assert "a (copy).sketch" in driver.app.notice.text


def test_no_copy_is_made_for_a_file_that_was_only_touched_or_added_to(path):
    history, autosave = saving(path)
    draw(history)
    autosave.flush()
    path.with_name("new").write_bytes(path.read_bytes())
    path.with_name("new").replace(path)
    draw(history)
    autosave.flush()
    later, other = saving(path)
    draw(later)
    other.close()
    autosave.close()
    assert list(path.parent.glob("*.sketch")) == [path] and len(saved(path).strokes) == 4


@posix
@pytest.mark.parametrize("how", ["copy", "recovered", "deleted", "rescued"])
def test_every_file_made_of_a_private_sketch_is_private(path, home, how, monkeypatch):
    path.chmod(0o600)
    if how == "recovered":
        path.write_bytes(path.read_bytes().replace(b"first", b"frost"))
    history, autosave = saving(path)
    if how == "rescued":
        monkeypatch.setattr(watched_file, "append_whole", no_room)
    {"copy": replaced, "deleted": os.unlink}.get(how, str)(path)
    draw(history)
    autosave.close()
    made = [autosave.path, *versions.journals()]
    assert how in f"deleted {autosave.path.name}" and {stat.S_IMODE(each.stat().st_mode) for each in made} == {0o600}


def test_any_error_in_saving_is_shown_logged_and_survived(path, monkeypatch):
    def fail(*arguments):
        raise ValueError("pin is 4711")

    with Driver(path) as driver:
        with monkeypatch.context() as broken:
            for name in ("edit_lines", "whole_file"):
                broken.setattr(autosaving, name, fail)
            driver.drag([300 + 300j, 400 + 300j])
            assert not driver.app.board.session.autosave.flush()
            driver.frame()
            driver.region("Save elsewhere")
        assert driver.app.board.session.autosave.flush() and len(saved(path).strokes) == 2
    logged = log_path().read_text()
    assert "saving failed\n  ValueError\n" in logged and "autosave.py" in logged
    assert "4711" not in logged and "a.sketch" not in logged
    assert driver.app.board.session.autosave.flush()  # which returns even though the thread has ended


def test_doctor_names_the_log_and_a_command_s_fault_is_one_line(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sketchapp.cli.packs.installed_packs", lambda: {}["secret"])
    status, _, err = run(capsys, "packs")
    assert (status, err.count("\n")) == (1, 1) and str(log_path()) in err and "secret" not in log_path().read_text()
    monkeypatch.setattr("sketchapp.cli.doctor._CHECKS", sketchapp.cli.doctor._CHECKS[-1:])
    assert str(log_path()) in run(capsys, "doctor")[1]


def test_one_flipped_bit_anywhere_in_an_open_file_costs_one_record_at_most(path):
    history, autosave = saving(path)
    history.do(paste(history.sketch, Sketch(map(line, range(6)), [Note("pasted", 0j)]), 5j))
    autosave.flush()
    data, random = path.read_bytes(), Random(0)
    autosave.close()
    breaks = [at for at, byte in enumerate(data) if byte == 10]
    for at in (*range(len(HEADER)), *breaks, *random.sample(range(len(data)), 60)):
        for bit in range(8):
            sketch = parse_sketch(data[:at] + bytes([data[at] ^ 1 << bit]) + data[at + 1 :]).sketch
            assert len(sketch.strokes) + len(sketch.notes) >= 9 - (at >= len(HEADER) and at not in breaks)


def test_a_saved_line_has_no_more_confidences_than_words():
    page = two_nodes()
    page.change(page.name, word_confidences=(0.5, 0.5))
    assert parse_sketch(whole_file(page.sketch())).sketch.reading.items[page.name].word_confidences == ()


def test_a_really_newer_file_is_refused_even_if_its_number_is_one_bit_away():
    newer = HEADER.replace(b"2", b"3") + record_line({"version": 3, "next": 1})
    for data in (newer, newer.replace(b"format", b"fornat")):
        with pytest.raises(sketchapp.SketchError, match="newer"):
            parse_sketch(data)


def test_a_file_cut_short_at_the_end_of_a_line_is_known_to_be(path):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[:-1]))
    assert "damaged" in opening(path).remark


def test_a_damaged_file_is_recovered_once(path):
    path.write_bytes(path.read_bytes().replace(b"first", b"frost"))
    for count in (2, 3, 4):
        with Driver(path) as driver:
            assert "damaged" in driver.app.notice.text
            driver.drag([300 + 100j * count, 400 + 100j * count])
            assert len(driver.sketch.strokes) == count
    assert sorted(each.name for each in path.parent.glob("*.sketch")) == ["a (recovered).sketch", "a.sketch"]


def test_an_emptied_file_says_so_and_offers_what_it_held(path, capsys):
    with Driver(path) as driver:
        driver.drag([300 + 300j, 400 + 300j])
    path.write_bytes(b"")
    assert "a.sketch: it is empty" in run(capsys, "convert", path, path.with_suffix(".svg"))[2]
    with Driver(path) as driver:
        assert "empty" in driver.app.notice.text
        driver.tap("Earlier versions")
        driver.settle()
        driver.tap("Restore version 1")
        driver.settle()
    assert len(saved(path).strokes) == 2


@posix
def test_the_library_opens_past_a_dangling_link_and_a_sketch_renamed_as_it_loads(path):
    first, gate = library.new_path("first"), threading.Event()
    first.write_bytes(path.read_bytes())
    library.new_path("gone").symlink_to(path.with_name("nowhere"))
    with Driver(path) as driver:
        driver.app.board.session.run_in_background(gate.wait, optional=True)
        driver.tap("Menu", "Sketches", "Rename first", "x", "Done")
        gate.set()
        driver.settle()
        assert driver.app.notice is None and driver.region("x")
    assert library.new_path("gone").stem == "gone 2"


def test_a_missing_pack_s_symbols_are_kept_through_drawing_saving_and_exporting(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)
    page = two_nodes("music", "clef", "slur")
    with Driver(page.save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        assert "no pack called 'music'" in driver.app.notice.text and "stands in" in driver.app.notice.text
        driver.drag([300 + 650j, 400 + 650j])
        driver.drag([260 + 240j, 300 + 230j])
        driver.settle()
        driver.tap("Packs", "Flowchart", "Close")
        driver.settle()
        driver.key("ctrl+z")
        driver.settle()
        driver.tap("Menu", "Export", "sketch", "Save", "Keep both")
        driver.settle()
    for name in ("a.sketch", "a 2.sketch"):
        sketch = saved(tmp_path / name)
        assert (sketch.pack, list(sketch.reading)) == ("music", page.items) and len(sketch.strokes) == len(
            driver.sketch.strokes
        )


# What has been erased


def test_erasing_the_end_of_a_corrected_line_takes_its_text_from_every_file(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)
    with Driver(tmp_path / "a.sketch") as driver:
        driver.draw(drawn(lambda pen: pen.write("pin is 2301", 500 + 400j)))
        keys = tuple(driver.sketch.strokes)
        driver.app.board.do(correcting.correct(driver.app.board.elements, Correction(keys, "text", text="pin is 4711")))
        driver.settle()
        driver.app.board.do(erasing.erase(driver.app.board.elements, keys[-4:]))
        driver.tap("Menu", "Export", "sketch", "Save", "Keep both")
        driver.settle()
    for name in ("a.sketch", "a 2.sketch"):
        (correction,) = saved(tmp_path / name).corrections.values()
        assert b"is 4711" not in (tmp_path / name).read_bytes() and correction == Correction(keys[:-4], "text")


def with_secrets(path):
    """Leaves the file open, with an erased note, stroke and correction in it."""
    history, autosave = saving(path)
    draw(history)
    note, correction = history.sketch.new_id(), history.sketch.new_id()
    history.do(Edit("Type", notes={note: Note("secret note", 0j)}))
    history.do(Edit("Correct", corrections={correction: Correction((0, 2), "text", text="secret line")}))
    history.do(Edit("Erase", {2: None}, {note: None}))
    autosave.flush()
    assert path.read_bytes().count(b"secret") == 2
    return history, autosave


def assert_clean(path):
    data = path.read_bytes()
    assert b"secret" not in data and data.count(b'"ink') == 1
    assert list(saved(path).strokes) == [0] and [note.text for note in saved(path).notes.values()] == ["first"]


@pytest.mark.parametrize("torn", [b"", b'1234abcd {"stro'])
def test_a_crashed_file_that_is_only_opened_and_closed_loses_what_was_erased(path, torn):
    _, autosave = with_secrets(path)
    (crashed := path.with_name("crashed.sketch")).write_bytes(path.read_bytes() + torn)
    autosave.close()
    versions.clear(versions.journals())
    with Driver(crashed):
        pass
    assert_clean(crashed)
    assert any(len(version.sketch().notes) == 2 for version in versions.versions_in(versions.journals()))


def test_a_closed_file_that_is_only_looked_at_is_not_touched(path):
    stamp = watched_file.Stamp.of(path)
    with Driver(path) as driver:
        driver.settle()
    assert watched_file.Stamp.of(path) == stamp and versions.journals() == []


def test_what_was_erased_is_blanked_in_place_if_the_file_cannot_be_rewritten(path, monkeypatch):
    _, autosave = with_secrets(path)
    size = path.stat().st_size
    monkeypatch.setattr(watched_file, "write_whole", no_room)
    autosave.close()
    assert_clean(path)
    assert path.stat().st_size == size and not autosave.remarks


def test_the_user_is_told_if_that_fails_too(path, monkeypatch):
    _, autosave = with_secrets(path)
    monkeypatch.setattr(watched_file, "write_whole", no_room)
    monkeypatch.setattr(watched_file.WatchedFile, "overwrite", no_room)
    autosave.close()
    assert "what was erased is still in it" in autosave.remarks[0]


def test_an_open_file_is_scrubbed_at_a_pause_and_undo_still_brings_all_back(path, monkeypatch):
    history, autosave = with_secrets(path)
    with monkeypatch.context() as paused:
        paused.setattr(autosaving, "SCRUB_SECONDS", 0)
        deadline = time.monotonic() + 30
        while b"secret" in path.read_bytes() and time.monotonic() < deadline:
            autosave.flush()
    assert_clean(path)
    history.undo()
    assert autosave.flush() and state(saved(path)) == state(history.sketch)
    autosave.close()


def random_edits(history, random, count):
    sketch = history.sketch
    for _ in range(count):
        key, note = random.choice([*sketch.strokes] or [None]), random.choice([*sketch.notes, sketch.new_id()])
        steps = [history.undo, history.redo, lambda: draw(history), lambda: draw(history)]
        edits = [Edit("Type", notes={note: Note(f"note {random.random()}", 0j)}), Edit("Erase", notes={note: None})]
        if key is not None:
            both = (key, *list(sketch.strokes)[:1])
            edits += [
                Edit("Erase", {key: None}),
                correcting.correct(
                    Elements(sketch, "general", installed_packs()["general"].vocabulary),
                    Correction(both, "text", text=f"said {key}"),
                ),
            ]
        random.choice([*steps, *(lambda edit=edit: history.do(edit) for edit in edits)])()
        yield


@pytest.mark.parametrize("seed", range(8))
def test_blanking_leaves_just_what_rewriting_would(path, seed):
    history, autosave = saving(path)
    list(random_edits(history, Random(seed), 60))
    autosave.flush()
    data = path.read_bytes()
    autosave.close()
    scrubbed = blanked(data, parse_sketch(data).sketch)
    assert len(scrubbed) == len(data) and parse_sketch(scrubbed).damaged_lines == 0
    assert state(parse_sketch(scrubbed).sketch) == state(saved(path))
    texts = re.compile(rb"note 0[^\"]*|said \d+")
    assert set(texts.findall(scrubbed)) == set(texts.findall(path.read_bytes()))


# Earlier versions


@pytest.mark.parametrize("seed", range(8))
def test_all_that_was_ever_drawn_or_typed_is_in_some_version(path, seed, monkeypatch):
    monkeypatch.setattr(versions, "_JOURNAL_BYTES", 1500 if seed % 2 else 10**6)
    random, ever = Random(seed), set()
    for _ in range(3):
        history, autosave = saving(path)
        for _ in random_edits(history, random, 30):
            ever |= {*history.sketch.strokes, *(note.text for note in history.sketch.notes.values())}
            autosave.flush()
        autosave.close()
    kept = [version.sketch() for version in versions.versions_in(versions.journals())]
    assert ever <= {
        each for sketch in kept for each in (*sketch.strokes, *(note.text for note in sketch.notes.values()))
    }
    assert (len(versions.journals()) > 1) == bool(seed % 2)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_a_text_editor_has_recoded_is_saved_and_has_versions(path, encoding):
    path.write_text(path.read_text(), encoding=encoding)
    history, autosave = saving(path)
    history.do(Edit("Erase", {0: None}))
    assert autosave.flush() and not saved(path).strokes
    autosave.close()
    assert [version.strokes for version in versions.versions_in(versions.journals())] == [0, 1]


def test_the_app_restores_erased_ink_after_closing_and_clears_the_versions(tmp_path):
    with Driver(tmp_path / "a.sketch") as driver:
        driver.draw(drawn(two_boxes))
        before = state(driver.sketch)
        driver.key("ctrl+a")
        driver.key("delete")
    (tmp_path / "a.sketch").rename(path := tmp_path / "renamed.sketch")
    with Driver(path) as driver:
        driver.tap("Menu", "Earlier versions")
        driver.settle()
        driver.tap("Restore version 1")
        driver.settle()
        assert state(driver.sketch) == before and summary(driver.sketch.reading)[0] == "rectangle"
        driver.tap("Undo")
        driver.tap("Menu", "Earlier versions")
        driver.settle()
        driver.tap("Clear versions", "Clear")
        driver.settle()
        assert versions.journals() == [] and b'"ink' not in path.read_bytes()
    assert versions.journals() == []


def test_the_command_lists_restores_and_clears_versions_even_of_a_deleted_file(path, capsys):
    with_secrets(path)[1].close()
    listed = [each.split("  ")[-1] for each in run(capsys, "versions", path)[1].splitlines()]
    assert listed == [
        "1 stroke and 1 typed text",
        "2 strokes and 2 typed texts, then 2 erased",
        "1 stroke and 1 typed text",
    ]
    assert "exists already" in run(capsys, "versions", path, "--restore", 2, "--out", path)[2]
    assert "no version 9" in run(capsys, "versions", path, "--restore", 9)[2]
    path.unlink()
    assert run(capsys, "versions", path, "--restore", 2)[0] == 0
    assert len(saved(path.with_name("a (restored).sketch")).strokes) == 2
    assert run(capsys, "versions", path, "--clear")[0] == 0 and versions.journals() == []
    assert "no such file" in run(capsys, "versions", path)[2]


def test_work_that_could_not_be_saved_before_a_crash_is_among_the_versions(path, monkeypatch):
    history, autosave = saving(path)
    monkeypatch.setattr(watched_file, "append_whole", no_room)
    draw(history)
    assert not autosave.flush()
    assert state(versions.versions_in(versions.journals(path=path))[0].sketch()) == state(history.sketch)
    autosave.close()


def test_versions_stay_within_their_bound_and_a_large_sketch_gives_way_first(tmp_path, monkeypatch):
    monkeypatch.setattr(versions, "MOST_BYTES", 60_000)
    monkeypatch.setattr(versions, "_JOURNAL_BYTES", 1000)
    for name, points, sessions in (("small", 5, 1), ("large", 400, 12)):
        for _ in range(sessions):
            history, autosave = saving(tmp_path / f"{name}.sketch")
            draw(history, points)
            history.undo()
            autosave.close()
            assert versions.size_of(versions.journals()) <= 60_000
    assert 0 < len(versions.journals(path=tmp_path / "large.sketch")) < 12
    assert versions.journals(path=tmp_path / "small.sketch")


def test_deleting_a_sketch_for_good_takes_its_versions(path):
    with Driver(library.new_path("diary")) as driver:
        driver.drag([300 + 300j, 400 + 300j])
        driver.tap("Menu", "Sketches", "Move diary to the bin")
        assert versions.journals()
        driver.tap("Menu", "Sketches", "Bin", "Delete diary for good", "Delete")
    assert versions.journals() == []
