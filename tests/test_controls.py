"""Every control can be seen and reached, and says what is so."""

import pytest

from sketchapp.engine import session, worker
from sketchapp.ink.geometry import Box
from sketchapp.learning.pack_file import PackFile, save_pack
from sketchapp.render.scene import extent
from sketchapp.ui import widgets
from sketchapp.ui.commands import COMMANDS
from sketchapp.ui.input.events import Wheel
from sketchapp.ui.panels import packs
from sketchapp.ui.screen import SMALLEST_WINDOW
from tests.drawing import as_page, drawn, glyph, two_boxes
from tests.driver import Driver
from tests.waiting import until

PANELS = (
    "search", "packs", "pages", "library", "open", "export", "versions", "teach", "handwriting", "learnt", "settings",
    "diagnostics", "theme", "style", "insert picture",
)  # fmt: skip


@pytest.fixture
def small(tmp_path):
    with Driver(tmp_path / "small.sketch", SMALLEST_WINDOW) as made:
        made.draw(drawn(lambda pen: pen.box(350 + 250j, 200, 100)))
        made.settle()
        yield made


def reachable(driver):
    """The names of the controls that can be brought wholly into the window."""
    ui, names = driver.app.ui, set()
    for _ in range(30):
        driver.app.paint(driver.surface.getCanvas(), whole=True)
        assert [each.name for each in ui.regions if each.name and not ui.screen.encloses(each.box)] == []
        names |= {each.name for each in ui.regions}
        for area in (each for each in ui.regions if each.scrolls and not each.name):
            driver.app.handle(Wheel(area.box.centre, 1j, False), driver.now)
    return names


@pytest.mark.parametrize("name", PANELS)
def test_a_panel_fits_the_smallest_window(small, name):
    small.key("ctrl+a")
    COMMANDS[name].run(small.app)
    small.settle()
    assert small.app.panel and reachable(small)


def test_all_of_the_menu_can_be_reached_in_the_smallest_window(small):
    small.tap("Menu")
    assert {"New sketch", "Arrange: layered", "Quit"} <= reachable(small)


def test_every_symbol_can_be_chosen_in_the_smallest_window(small):
    small.tap("Packs", "Mock-up", "Close")
    small.settle()
    small.hold(350 + 200j)
    small.tap("Another symbol")
    symbols = {label.replace("-", " ") for label in small.app.board.session.pack.vocabulary.symbols}
    assert {*symbols, "Delete"} <= reachable(small)


@pytest.mark.parametrize("size", [SMALLEST_WINDOW, (1000, 700), (1920, 1080)])
def test_nothing_in_the_help_is_cut_short(tmp_path, monkeypatch, size):
    shown, shorten = {}, widgets._shortened
    monkeypatch.setattr(widgets, "_shortened", lambda text, *how: shown.setdefault(text, shorten(text, *how)))
    with Driver(tmp_path / "help.sketch", size) as driver:
        driver.key("f1")
    assert [text for text, short in shown.items() if short != text] == []
    assert {"Esc", "Arrows", "Ctrl+Shift+M"} <= shown.keys()


def test_a_swatch_of_the_card_s_own_colour_can_be_seen(tmp_path):
    with Driver(tmp_path / "dark.sketch", theme="dark") as driver:
        driver.app.board.stage.palette = driver.app.board.stage.palette._replace(ink=driver.app.ui.theme.card)
        left, top, right, bottom = map(round, driver.region("Colour and width").box.grown(-6))
        patch = driver.pixels()[top:bottom, left:right]
    assert patch.max() - patch.min() > 60


@pytest.fixture
def arrow_to_reattach(driver):
    driver.draw(drawn(lambda pen: (two_boxes(pen), pen.oval(800 + 560j, 200, 100), pen.write("ready", 800 + 560j))))
    driver.settle()
    driver.hold(570 + 302j)
    driver.tap("Reattach end")
    return driver


def test_a_connector_is_reattached_to_the_node_whose_label_is_tapped(arrow_to_reattach):
    driver = arrow_to_reattach
    driver.drag([800 + 560j])
    driver.settle()
    reading = driver.sketch.reading
    (arrow,) = (item for item in reading if item.label == "arrow")
    assert reading.item_of(arrow.target).label == "ellipse"


def shown_arrow(driver):
    """Where its head is drawn, and what the panel says of it."""
    driver.key("i")
    driver.settle()
    arrow = next(item for item in driver.sketch.reading if item.label == "arrow")
    return driver.stage.piece_of(arrow.key).marks[-1].box.centre, driver.app.meaning.insight.lines


def test_a_reattached_connector_is_drawn_to_its_new_end(arrow_to_reattach):
    arrow_to_reattach.drag([800 + 560j])
    head, meaning = shown_arrow(arrow_to_reattach)
    assert meaning == ["start → ready"] and Box.at(800 + 560j, 240, 140).holds(head)


@pytest.mark.parametrize(("times", "meaning", "across"), [(1, "finish → start", 450), (2, "start → finish", 700)])
def test_reversing_an_arrow_moves_its_head_and_its_meaning(driver, times, meaning, across):
    driver.draw(drawn(two_boxes))
    for _ in range(times):
        driver.settle()
        driver.hold(570 + 302j)
        driver.tap("Reverse")
    head, lines = shown_arrow(driver)
    assert lines == [meaning] and head.real == pytest.approx(across, abs=20)


@pytest.mark.parametrize("ending", ["tap", "miss", "escape"])
def test_a_request_for_a_tap_stays_until_it_is_answered_and_no_longer(arrow_to_reattach, ending):
    driver = arrow_to_reattach

    def said():
        return [notice.text for notice in driver.app.notices.shown]

    driver.frame(60)
    assert said() == ["Tap what it should end at"]
    if ending == "escape":
        driver.key("escape")
    else:
        driver.drag([800 + 560j if ending == "tap" else 300 + 650j])
    assert said() == (["There is nothing there to end at"] if ending == "miss" else [])


def test_the_meaning_does_not_wait_for_other_packs_to_be_considered(driver, monkeypatch):
    monkeypatch.setattr(worker, "_LONG_PAUSE_SECONDS", 3600)
    driver.key("i")
    driver.draw(drawn(two_boxes))

    def is_explained():
        driver.frame(0.01)
        return driver.app.meaning.insight.lines == ["start → finish"]

    until(is_explained)


def test_a_blank_sketch_is_left_without_waiting_for_the_models(driver, monkeypatch):
    monkeypatch.setattr(session, "_PATIENCE_SECONDS", 3600)
    driver.settle()
    driver.app.board.session.worker.idle.clear()
    assert next(driver.app.board.session.finishing(), "finished") == "finished"
    driver.app.board.session.worker.idle.set()


def test_a_pack_s_card_shows_a_taught_symbol_in_its_own_proportions(driver, monkeypatch):
    save_pack(PackFile("power", "general", [as_page(glyph("bolt", seed), "bolt") for seed in range(5)]))
    painted = []
    monkeypatch.setattr(packs, "paint_fitted", lambda ui, box, marks, palette: painted.append(marks))
    driver.tap("Packs", "power")
    taught = extent(glyph("bolt", 0))

    def is_in_proportion():  # the examples are read in the background
        driver.settle()
        shown = extent(painted[-1])
        return shown.width / shown.height == pytest.approx(taught.width / taught.height, abs=0.1)

    until(is_in_proportion)
