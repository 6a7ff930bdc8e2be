"""Finding things again: titles, folders, and searching every sketch."""

import shutil

import pytest

from sketchapp.document import library
from sketchapp.engine import library_search
from sketchapp.engine.session import opening
from sketchapp.engine.titles import title_of
from sketchapp.ink.geometry import Box
from sketchapp.ui.spotlight import as_shown
from tests.drawing import drawn, search
from tests.driver import Driver
from tests.pages import SURE, UNSURE, Given
from tests.slides import slides


def saved(name, *lines, confidence=SURE):
    page = Given("general")
    for row, line in enumerate(lines):
        page.text(line, complex(400, 200 + 3000 * row), confidence)
    return page.save(library.new_path(name))


def found(query):
    sketches = [library_search.indexed(path) for path in library_search.listed()]
    return sorted(each.title for each in library_search.find(sketches, query))


def index_text():
    return "".join(file.read_text() for file in library.index_folder().glob("*"))


def test_a_search_of_the_library_lands_on_the_word():
    target = saved("garden", "spring jobs", "prune the roses")
    with Driver(saved("kitchen", "buy flour")) as driver:
        driver.key("ctrl+shift+f")
        driver.type("ROSES")
        for _ in range(2):
            driver.settle()
        driver.key("return")
        driver.settle()
        assert driver.app.board.session.autosave.path == target
        assert driver.app.spotlight.holds(400 + 3200j) and driver.app.view.box.encloses(driver.app.spotlight)


def test_a_found_word_is_pointed_out_where_its_type_is(driver):
    driver.draw(drawn(lambda pen: pen.write("share the idea and finish", 600 + 300j, 40)))
    driver.settle()
    (hit,), (piece,) = search(driver.sketch, "finish"), driver.stage.shown.values()
    shown, line = as_shown(driver.stage, hit.box), Box.union(mark.box for mark in piece.marks)
    assert shown != hit.box and shown.right == pytest.approx(line.right, abs=3) and shown.width < line.width / 3


def test_the_index_is_only_a_cache():
    saved("garden", "prune the roses")
    assert found("roses") == found("garden") == ["garden"] and "roses" in index_text()
    for file in library.index_folder().iterdir():
        file.write_text('{"of": 3')
    assert found("roses") == ["garden"]
    shutil.rmtree(library.index_folder())
    assert found("roses") == ["garden"]


def test_the_index_forgets_what_is_binned_erased_or_gone():
    binned, erased, gone = (saved(name, f"{name} roses") for name in ("aster", "begonia", "crocus"))
    assert len(found("roses")) == 3
    library.set_binned(binned, True)
    with Driver(erased) as driver:
        driver.key("ctrl+a")
        driver.key("delete")
    assert "aster" not in index_text() and "begonia" not in index_text()
    gone.unlink()
    assert found("roses") == [] and "roses" not in index_text()


def test_a_phrase_is_found_at_its_own_words_on_a_slide(tmp_path):
    (tmp_path / "talk.pdf").write_bytes(slides(3))
    sketch = opening(tmp_path / "talk.pdf").sketch
    (first,), (last,) = search(sketch, "topic2x"), search(sketch, "2x comes next")
    assert first.box.holds(100 + 588j + 140j) and first.box.right < last.box.right - 100


@pytest.mark.parametrize(
    ("name", "line", "confidence", "title"),
    [(None, "Tides:", SURE, "Tides"), ("mine", "Tides", SURE, "mine"), (None, "Tides", UNSURE, None)],
)
def test_only_an_unnamed_sketch_takes_its_heading_as_its_title(name, line, confidence, title):
    path = saved(name, line, "twice a day", confidence=confidence)
    assert title_of(path, opening(path).sketch) == (title or path.stem)


def test_a_sketch_is_put_in_a_folder_and_goes_back_there_from_the_bin():
    saved("garden", "roses")
    with Driver(saved("kitchen", "flour")) as driver:
        driver.tap("Menu", "Sketches", "Move garden to a folder", "New folder")
        driver.type("../home")
        driver.key("return")
        driver.tap("-home")
        assert "kitchen" not in [region.name for region in driver.app.ui.regions]
        driver.tap("Move garden to the bin", "Bin", "Restore garden")
    assert sorted(map(library.folder_of, library.sketches())) == ["", "-home"] and found("roses") == ["garden"]


def test_names_suit_every_system():
    assert [library.file_stem(name) for name in ("CON", "nul.txt", "control")] == ["CON_", "nul_.txt", "control"]
