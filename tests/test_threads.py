"""The threads' lifecycle, and what the window does while they are busy, stale or broken."""

import threading
from concurrent.futures import CancelledError

import pytest

from sketchapp.document import library
from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.requests import CatchUp, Tidy
from sketchapp.engine.session import Session
from sketchapp.ink.stroke import Placement
from sketchapp.log import log_path
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.threads import Service, State
from sketchapp.ui.input.events import Key
from tests.drawing import as_page, drawn, two_boxes, write_pages
from tests.driver import Driver
from tests.pages import SURE, UNSURE, and_gate, two_nodes
from tests.test_saving import saved


@pytest.fixture(autouse=True)
def browsing_here(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.files.Browser.last_folder", tmp_path)


def test_a_service_settles_every_future_and_outlives_any_error():
    class Fragile(Service):
        def _take(self, messages):
            raise MemoryError

    service, gate = Fragile("testing"), threading.Event()
    service.post("message")
    with pytest.raises(ZeroDivisionError):
        service.submit(lambda: 1 / 0).result(30)
    service.submit(gate.wait)
    queued = service.submit(lambda: "done")
    service.begin_closing()
    assert service.state is State.CLOSING and not service.post("late")
    with pytest.raises(CancelledError):
        service.submit(lambda: "late").result(30)
    gate.set()
    service.close()
    assert (service.state, queued.result(0)) == (State.CLOSED, "done") and "MemoryError" in log_path().read_text()


@pytest.fixture
def session():
    session = Session(Opening(Sketch(), None))
    yield session
    session.close()


def test_chores_wait_while_the_pen_draws_but_edits_are_followed(session, monkeypatch):
    monkeypatch.setattr("sketchapp.engine.worker._GIVE_WAY_SECONDS", 3600)
    session.settle()
    worker, at_gate, gate = session.worker, threading.Event(), threading.Event()
    worker.submit(lambda: (at_gate.set(), gate.wait()))
    at_gate.wait()  # so that the next two are taken together, with no chore between
    worker.post(Edit("Draw", {stroke.id: stroke for stroke in drawn(two_boxes)}))
    worker.submit(worker.give_way)
    gate.set()
    for _ in range(20):  # between these, it would get on with its chores
        assert worker.submit(lambda: worker._recognition.has_stale_looks).result(30)
    assert worker._recognition.recogniser.reading.items
    worker.post(Edit("Erase", {0: None}))
    assert worker.idle.wait(30) and not worker._recognition.has_stale_looks


def test_callbacks_run_only_on_the_session_s_own_thread_even_as_it_closes(session):
    threads = []
    session.run_in_background(lambda: None, lambda _: threads.append(threading.current_thread()))
    session.worker.idle.wait()
    session.ask(CatchUp(), lambda _: threads.append(threading.current_thread())).result()
    other = Service("other")
    with pytest.raises(RuntimeError, match="only on the thread that made it"):
        other.submit(session.close).result()
    other.close()
    session.close()
    assert threads == [threading.current_thread()] * 2 and session.state is State.CLOSED


def test_a_faulty_callback_does_not_keep_a_session_from_closing(session):
    session.on_error = (said := []).append
    session.run_in_background(lambda: 0, lambda zero: 1 / zero)
    session.close()
    assert session.state is State.CLOSED and "ZeroDivisionError" in said[0]


def test_a_fault_in_painting_a_panel_closes_only_the_panel(tmp_path, monkeypatch):
    monkeypatch.setattr("sketchapp.ui.panels.help.Help.paint", lambda *_: 1 / 0)
    with Driver(tmp_path / "a.sketch") as driver:
        del driver.app.on_fault
        driver.key("f1")
        assert driver.app.panel is None and str(log_path()) in driver.app.notice.text


def test_closing_does_not_wait_for_optional_work(session):
    gate = threading.Event()
    running, queued = (session.run_in_background(gate.wait, optional=True) for _ in range(2))
    session.close()
    assert not running.done() or running.cancelled()
    gate.set()
    with pytest.raises(CancelledError):
        queued.result(30)


def held_up(session):
    """Lets the recogniser report on all so far, and then holds it. Nothing has been taken in."""
    session.worker.idle.wait()
    session.worker.submit((gate := threading.Event()).wait)
    return gate


def test_a_reading_of_ink_that_has_since_been_erased_is_dropped(session):
    session.history.do(Edit("Draw", {0: drawn(two_boxes)[0]}))
    gate, heard = held_up(session), []
    session.reading_listeners.append(heard.extend)
    session.history.undo()
    while session.poll():
        pass
    gate.set()
    assert heard == [] and not len(session.sketch.reading)


def test_a_look_for_ink_that_has_since_moved_is_dropped(session):
    session.history.do(Edit("Draw", {0: (stroke := drawn(two_boxes)[0])}))
    gate, offered = held_up(session), []
    session.on_pieces = offered.extend
    session.history.do(Edit("Move", {0: stroke.moved(Placement(1, 200j))}))
    while session.poll():
        pass
    stale = list(offered)
    gate.set()
    session.settle()
    assert stale == [] and offered[-1].ink == (session.sketch.strokes[0],)


def test_an_export_made_while_the_sketch_loads_is_written_before_quitting(tmp_path, monkeypatch):
    gate, restore = threading.Event(), Recogniser.restore

    def slow_on_its_own_thread(*arguments):
        if threading.current_thread().name == "recognition":
            gate.wait()
        return restore(*arguments)

    monkeypatch.setattr(Recogniser, "restore", slow_on_its_own_thread)
    with Driver(two_nodes().save(tmp_path / "a.sketch")) as driver:
        driver.tap("Menu", "Export", "svg", "Save")
        driver.key("ctrl+q")
        written = (tmp_path / "a.svg").read_text()
        gate.set()
        assert driver.app.finished and ">finish<" in written


@pytest.mark.parametrize("trouble", ["fails", "has doubts"])
def test_quitting_is_called_off_by_an_export_that_needs_the_user(tmp_path, trouble):
    gate = threading.Event()
    with Driver(and_gate(second=UNSURE if trouble == "has doubts" else SURE).save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        driver.app.board.session.run_in_background(gate.wait)
        driver.tap("Menu", "Export", "csv", "Save")
        (tmp_path / "a.csv").mkdir()
        driver.app.handle(Key("ctrl+q"), driver.now)
        gate.set()
        driver.frame()
        assert not driver.app.finished
        assert driver.app.panel.doubt if trouble == "has doubts" else "a.csv" in driver.app.notice.text


def test_exports_and_requests_work_after_an_error_on_the_recogniser_thread(tmp_path, monkeypatch):
    with Driver(two_nodes().save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        with monkeypatch.context() as broken:
            broken.setattr(Recogniser, "update", lambda *_: 1 / 0)
            driver.drag([300 + 650j, 400 + 650j])
            driver.settle()
            with pytest.raises(ZeroDivisionError):
                driver.app.board.session.worker.ask(Tidy()).result(30)
        driver.tap("Menu", "Export", "svg", "Save")
        driver.settle()
        assert ">finish<" in (tmp_path / "a.svg").read_text()
        assert driver.app.board.session.worker.ask(Tidy()).result(30).name == "Tidy"


def test_files_dropped_together_are_opened_in_turn_and_the_pen_s_stroke_is_kept(tmp_path):
    ink = drawn(two_boxes)
    files = [write_pages(tmp_path / f"{name}.jsonl", [as_page(ink[:count])]) for count, name in enumerate("wxyz", 1)]
    with Driver(tmp_path / "a.sketch") as driver:
        driver.drag([300 + 300j, 400 + 300j], lift=False)
        for path in (*files[:2], tmp_path / "gone.xopp", *files[2:]):
            driver.app.open(path)
        driver.frame()
        assert len(driver.sketch.strokes) == 4 and any("gone.xopp" in each.text for each in driver.app.notices.shown)
    assert {path.stem: len(saved(path).strokes) for path in library.sketches()} == {"w": 1, "x": 2, "y": 3, "z": 4}
    assert len(saved(tmp_path / "a.sketch").strokes) == 1


def test_text_that_is_being_typed_is_kept_by_quitting(tmp_path):
    with Driver(tmp_path / "a.sketch") as driver:
        driver.tap("Type")
        driver.drag([500 + 400j])
        driver.type("half a thought")
        driver.key("ctrl+q")
    assert [note.text for note in saved(tmp_path / "a.sketch").notes.values()] == ["half a thought"]
