"""Pages, slides, pictures, the clipboard and presenting, in the app."""

import numpy as np
import pytest
import skia
from PIL import Image

from sketchapp.document.sketch_file import parse_sketch
from sketchapp.engine.session import opening
from sketchapp.ink.geometry import Box
from sketchapp.render.palette import DOUBT, LIGHT, channels
from sketchapp.ui import backdrops, clipboard, pasting, turning
from sketchapp.ui.panels.files import Browser
from tests.drawing import drawn
from tests.driver import Driver
from tests.pages import UNSURE, two_nodes
from tests.slides import BAND, has_colour, page_texts, picture, slides
from tests.test_notes import Paper, table

GREEN = (0, 160, 0)


@pytest.fixture
def talk(tmp_path):
    (tmp_path / "talk.pdf").write_bytes(slides(12))
    with Driver(tmp_path / "talk.pdf", theme="dark") as driver:
        driver.settle()
        yield driver


@pytest.fixture
def system(monkeypatch):
    """A clipboard, which holds one text or one picture."""
    held = [""]
    monkeypatch.setattr(clipboard, "may_have_picture", lambda: isinstance(held[-1], bytes))
    monkeypatch.setattr(clipboard, "copy_text", held.append)
    monkeypatch.setattr(clipboard, "pasted_text", lambda: held[-1] if isinstance(held[-1], str) else "")
    monkeypatch.setattr(clipboard, "pasted_picture", lambda: held[-1] if isinstance(held[-1], bytes) else None)
    return held


def shows(driver, colour):
    pixels = driver.surface.makeImageSnapshot().toarray(colorType=skia.kRGBA_8888_ColorType)[..., :3].astype(int)
    return has_colour(pixels, colour)


def write_here(driver, word):
    driver.draw(drawn(lambda pen: pen.write(word, driver.app.view.box.centre)))
    driver.settle()


def words_by_page(driver):
    pages, reading = driver.app.board.pages, driver.sketch.reading
    return [[item.text for item in reading.items_of(keys)] for keys in pages.contents().values()][:-1]


def test_slides_are_written_on_and_open_again_without_their_file(talk, tmp_path):
    talk.key("page down")
    write_here(talk, "start")
    assert words_by_page(talk)[:3] == [[], ["start"], []] and talk.stage.palette.ink == LIGHT.ink
    path = talk.app.board.session.autosave.path
    assert (tmp_path / "talk.pdf").read_bytes() == slides(12)
    (tmp_path / "talk.pdf").unlink()
    (copy := tmp_path / "copy.sketch").write_bytes(path.read_bytes())  # as a crash would leave it
    with Driver(copy) as again:
        again.settle()
        assert shows(again, BAND) and len(again.app.board.pages) == 12


def test_opening_the_same_slides_again_brings_back_what_was_written(tmp_path):
    (path := tmp_path / "talk.pdf").write_bytes(slides(2))
    with Driver(path) as driver:
        write_here(driver, "start")
    assert [item.text for item in opening(path).sketch.reading] == ["start"]
    path.write_bytes(slides(3))
    assert not opening(path).sketch.strokes


def test_pictures_that_overlap_are_all_shown_however_little_room_there_is(driver, system, monkeypatch):
    monkeypatch.setattr(backdrops, "BUDGET", 1)
    for colour, side in ((GREEN, 300), (BAND, 100)):
        system.append(picture(colour, (side, side)))
        driver.key("ctrl+v")
        driver.settle()
    assert shows(driver, GREEN) and shows(driver, BAND) and not driver.app.board.backdrops.is_busy


def test_the_screen_shows_the_whole_of_a_slide_truly(talk):
    talk.key("page down")
    talk.settle()
    page = talk.app.view.logical(talk.app.board.pages.sheets[1].box).grown(-2)
    pixels = talk.pixels()[round(page.top) : round(page.bottom), round(page.left) : round(page.right)]
    assert np.ptp(pixels[:15].reshape(-1, 3), axis=0).max() == 0 and pixels[220:].min() == 255


def test_only_so_many_rendered_pages_are_kept(talk, monkeypatch):
    monkeypatch.setattr(backdrops, "BUDGET", 16 * 2**20)
    for number in range(1, 12):
        talk.key("page down")
        talk.settle()
        assert turning.current_page(talk.app.board) == number and shows(talk, BAND)
    assert 0 < talk.app.board.backdrops.bytes_kept <= backdrops.BUDGET


def test_pages_are_added_moved_and_deleted_with_what_is_on_them(driver):
    driver.tap("Menu", "Pages", "A5", "Squared", "Add a page", "Close")
    write_here(driver, "start")
    driver.tap("Add a page")
    write_here(driver, "finish")
    driver.tap("Pages", "Earlier")
    driver.settle()
    assert words_by_page(driver) == [["finish"], ["start"]]
    driver.tap("Add a page", "Dotted", "Page 1", "Delete", "Close")
    driver.settle()
    assert words_by_page(driver) == [[], ["start"]]
    assert [(round(sheet.box.width), sheet.ruling) for sheet in driver.app.board.pages.sheets] == [
        (559, "dotted"),
        (559, "squared"),
    ]
    driver.key("ctrl+z")
    driver.settle()
    assert words_by_page(driver) == [["finish"], [], ["start"]]


def test_space_is_opened_and_closed_but_never_over_writing(tmp_path):
    page = Paper()
    page.lines(300, 300, "above", "below")
    with Driver(page.save(tmp_path / "a.sketch")) as driver:
        driver.settle()
        above, below = (item.key for item in driver.sketch.reading)
        tops = lambda: np.array([driver.sketch.strokes[key].box.top for key in (above, below)])  # noqa: E731
        before = tops()
        driver.tap("Menu", "Insert vertical space")
        driver.drag([700 + 322j, 700 + 422j])
        assert np.allclose(tops() - before, (0, 100)) and driver.app.tool == "pen"
        driver.tap("Menu", "Insert vertical space")
        driver.drag([700 + 400j, 700 + 100j])
        assert tops()[0] + 15 < tops()[1] < before[1]


def test_a_picture_is_pasted_moved_and_kept(driver, system, tmp_path):
    system.append(picture(size=(200, 100)))
    driver.key("ctrl+v")
    driver.settle()
    (image,) = driver.sketch.images.values()
    assert shows(driver, GREEN) and (image.box.width, image.box.centre) == (200, driver.app.view.box.centre)
    driver.drag([image.box.centre, image.box.centre + 60, image.box.centre + 120])
    driver.settle()
    kept = parse_sketch(driver.app.board.session.autosave.path.read_bytes()).sketch
    assert [each.box.centre for each in kept.images.values()] == [pytest.approx(image.box.centre + 120)]
    assert list(kept.blobs.values()) == [system[-1]]
    (tmp_path / "huge.png").write_bytes(picture(size=(1, 30_001)))
    pasting.drop(driver.app, tmp_path / "huge.png")
    driver.settle()
    assert "too large" in driver.app.notice.text and len(driver.sketch.images) == 1


def test_whatever_was_copied_last_is_pasted(tmp_path, system):
    with Driver(two_nodes().save(tmp_path / "a.sketch")) as driver:
        count = len(driver.sketch.strokes)
        for key in ("ctrl+a", "ctrl+c", "ctrl+v"):
            driver.key(key)
        assert system[-1] == "start finish" and (len(driver.sketch.strokes), driver.sketch.notes) == (2 * count, {})
        system.append("from\r\nelsewhere " + "and on " * 60)
        driver.key("ctrl+v")
        (note,) = driver.sketch.notes.values()
        assert note.text.startswith("from\nelsewhere") and driver.app.view.box.encloses(note.box)


def test_a_selection_is_copied_as_a_table_or_as_latex(tmp_path, system):
    page = table([["tree", "age"], ["oak", "5%"]])
    page.line("$a^{2}$", 100, 300)
    page.lines(100, 400, "- one", r"- $\input{x}$")
    with Driver(page.save(tmp_path / "a.sketch")) as driver:
        for key in ("ctrl+a", "ctrl+shift+b", "ctrl+shift+l"):
            driver.key(key)
        driver.settle()
    assert system[1] == "tree\tage\t\noak\t5%\t"
    assert r"oak & 5\% &  \\" in system[2] and r"\[ a^{2} \]" in system[2] and "\\item one\n" in system[2]
    assert "\\input" not in system[2]


def test_presenting_turns_pages_and_the_laser_leaves_nothing(talk):
    talk.key("f5")
    for key in ("space", "right", "left", "l", "ctrl+e"):
        talk.key(key)
    talk.settle()
    board, middle = talk.app.board, talk.app.view.box.centre
    assert turning.current_page(board) == 1 and board.view.box.width == pytest.approx(960) and not talk.app.panel
    assert [region.name for region in talk.app.ui.regions] == ["Show the controls"]
    talk.drag([middle, middle + 50, middle + 100])
    assert shows(talk, (255, 45, 45)) and not talk.sketch.strokes
    talk.settle()
    assert not shows(talk, (255, 45, 45))
    talk.key("escape")
    assert (talk.app.presentation, talk.app.tool, turning.current_page(board)) == (None, "pen", 1)


def test_presenting_shows_no_tint_and_no_ring(tmp_path):
    with Driver(two_nodes(second=UNSURE).save(tmp_path / "a.sketch"), view="ink") as driver:
        signs = [channels(colour)[:3] for colour in (LIGHT.text_tint, LIGHT.shape_tint, DOUBT)]
        driver.settle()
        assert all(shows(driver, colour) for colour in signs[:2])
        driver.key("f5")
        driver.key("p")
        driver.settle()
        assert driver.pixels().std(axis=-1).max() < 12 and driver.pixels().min() < 60


def test_the_export_panel_previews_and_writes_what_is_chosen(talk, tmp_path, program, monkeypatch):
    monkeypatch.setattr(Browser, "last_folder", tmp_path)
    talk.tap("Menu", "Export", "Pages…")
    talk.type("3-4")
    talk.key("return")
    talk.settle()
    assert talk.app.panel.preview[1].page_count == 2
    talk.tap("Save")
    assert "Replace" not in [region.name for region in talk.app.ui.regions]  # it is the slides' own file
    talk.tap("Keep both")
    talk.settle()
    assert [text.split()[1] for text in page_texts(program, tmp_path / "talk 2.pdf")] == ["3", "4"]
    write_here(talk, "start")
    talk.lasso(Box.at(talk.app.view.box.centre, 300, 100))
    talk.tap("Export selection", "txt")
    talk.settle()
    assert talk.app.panel.preview[1].lines == ("start",)
    talk.tap("png", "Transparent", "Save")
    talk.settle()
    assert Image.open(tmp_path / "talk.png").getpixel((0, 0))[3] == 0
