"""Pages, PDFs and pictures, from file to file."""

import io
import random
import subprocess

import numpy as np
import pytest
from PIL import Image

import sketchapp
from sketchapp import SketchError
from sketchapp.document.pages import Pages, parse_range
from sketchapp.document.sketch_file import whole_file
from sketchapp.formats.cutting import Thing, cut_into_pages
from sketchapp.formats.page import stacked
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.render import photos
from tests.drawing import run
from tests.pages import Given
from tests.slides import BAND, LOCKED, has_colour, page_pixels, page_texts, picture, plain_pdf, slides

RED = (255, 0, 0)


def opened(path):
    return stacked(list(sketchapp.read_pages(path))).sketch


def marked(tmp_path, data, *places):
    """A sketch of this PDF, with a red dash at each of these (page, place on it)."""
    (source := tmp_path / "source.pdf").write_bytes(data)
    sketch = opened(source)
    for number, place in places:
        start, key = Pages(sketch).sheets[number].box.corner + place, sketch.new_id()
        sketch.strokes[key] = Stroke(key, start + np.linspace(-8, 8, 5), style=Style("#ff0000", 6))
    (tmp_path / "in.sketch").write_bytes(whole_file(sketch))
    source.unlink()
    return tmp_path / "in.sketch"


def test_a_pdf_keeps_its_own_text_and_vectors_under_the_ink(tmp_path, program):
    sketchapp.convert(marked(tmp_path, slides(3), (1, 500 + 300j)), out := tmp_path / "out.pdf")
    assert [f"topic{at}x" in text for at, text in enumerate(page_texts(program, out), 1)] == [True] * 3
    pixels = page_pixels(program, out, 2)
    assert pixels.shape[:2] == (540, 960) and tuple(pixels[300, 500]) == RED and tuple(pixels[5, 5]) == BAND
    assert not has_colour(page_pixels(program, out, 1), RED)
    assert len(subprocess.check_output([program("pdfimages"), "-list", out]).splitlines()) == 2  # only its heading


@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_ink_lands_where_it_was_drawn_on_a_turned_and_cropped_page(tmp_path, program, turn):
    data = plain_pdf(f"/Rotate {turn}/CropBox[15 15 240 195]")
    (original := tmp_path / "original.pdf").write_bytes(data)
    sketchapp.convert(marked(tmp_path, data, (0, 60 + 100j)), out := tmp_path / "out.pdf")
    before, after = page_pixels(program, original), page_pixels(program, out)
    changed = np.argwhere(np.abs(after - before).max(axis=-1) > 100)
    assert np.allclose(changed.mean(axis=0), (100, 60), atol=2)


def test_writing_in_the_margin_widens_the_page_and_uncovers_nothing(tmp_path, program):
    sketchapp.convert(
        marked(tmp_path, plain_pdf("/CropBox[0 0 240 200]"), (0, 400 + 200j)), out := tmp_path / "out.pdf"
    )
    pixels = page_pixels(program, out)
    assert tuple(pixels[200, 400]) == RED and pixels[250, 20].max() == 0 and pixels[30, 365].min() == 255


def test_a_range_leaves_no_trace_of_the_other_pages(tmp_path, program, capsys):
    source = marked(tmp_path, slides(5), (0, 500 + 300j), (3, 500 + 300j))
    assert run(capsys, "convert", source, out := tmp_path / "out.pdf", "--pages", "2,4-")[0] == 0
    assert [text.split()[1] for text in page_texts(program, out)] == ["2", "4", "5"]
    assert [has_colour(page_pixels(program, out, at), RED) for at in (1, 2)] == [False, True]
    assert "1 to 5" in run(capsys, "convert", source, out, "--pages", "6")[2]


def test_an_exported_sketch_holds_only_the_slides_that_it_shows(tmp_path, program):
    sketchapp.convert(marked(tmp_path, slides(5)), part := tmp_path / "part.sketch", pages="2,4")
    (held := tmp_path / "held.pdf").write_bytes(*opened(part).blobs.values())
    sketchapp.convert(part, shown := tmp_path / "shown.pdf")
    for path in (held, shown):
        assert [text.split()[1] for text in page_texts(program, path)] == ["2", "4"]


@pytest.mark.parametrize("text", ["", "0", "3-2", "a", "1 2", "-", "1,,2"])
def test_a_bad_range_is_refused(text):
    with pytest.raises(SketchError):
        parse_range(text, 5)


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", LOCKED, "encrypted"),
        ("a.pdf", slides(4)[:-900], "damaged"),
        ("a.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("a.pdf", b"a letter", "not a PDF"),
        ("a.png", picture(size=(30_001, 1)), "too large"),
        ("a.png", picture(size=(900, 900))[:-900], "damaged"),
        ("a.jpg", b"a letter", "not a picture"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_refused(tmp_path, capsys, name, data, cause):
    (tmp_path / name).write_bytes(data)
    status, _, error = run(capsys, "convert", tmp_path / name, tmp_path / "out.svg")
    assert status == 1 and name in error and cause in error and not (tmp_path / "out.svg").exists()


def test_the_pdf_that_a_sketch_came_from_is_not_replaced(tmp_path, capsys):
    source = marked(tmp_path, data := slides(1), (0, 500 + 300j))
    (original := tmp_path / "renamed.pdf").write_bytes(data)
    assert run(capsys, "convert", source, original)[0] == 1 and original.read_bytes() == data


def test_a_photograph_is_kept_upright_and_without_its_camera_s_notes():
    notes = Image.Exif()
    notes[0x0112], notes[0x010E] = 6, "at my house"
    kept = photos.checked(picture(kind="JPEG", exif=notes))
    assert kept.size == 40 + 80j and b"house" not in kept.data


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf", ".xopp", ".md"])
def test_a_picture_that_is_opened_reaches_each_export(tmp_path, program, suffix):
    (source := tmp_path / "in.jpg").write_bytes(picture(kind="JPEG"))
    sketchapp.convert(source, out := tmp_path / f"out{suffix}")
    if suffix == ".svg":
        assert 'href="data:image/jpeg' in out.read_text()
    elif suffix == ".xopp":
        assert [image.box.width for image in opened(out).images.values()] == [80]
    else:
        file = next((tmp_path / "out.md.files").iterdir()) if suffix == ".md" else out
        pixels = page_pixels(program, out) if suffix == ".pdf" else np.array(Image.open(file).convert("RGB"))
        assert has_colour(pixels.astype(int), (0, 160, 0))


def test_pages_and_their_pdf_survive_xournal(tmp_path, program):
    sketchapp.convert(marked(tmp_path, slides(3), (2, 500 + 300j)), notebook := tmp_path / "out.xopp", pages="2-3")
    again = opened(notebook)
    assert [len(keys) for keys in Pages(again).contents().values()] == [0, 1, 0]
    subprocess.run(
        [program("xournalpp"), notebook, "-p", out := tmp_path / "theirs.pdf"], check=True, capture_output=True
    )
    assert "Slide 3" in page_texts(program, out)[1] and has_colour(page_pixels(program, out, 2), RED)


def test_the_text_of_slides_is_exported_with_the_notes(tmp_path):
    sketchapp.convert(marked(tmp_path, slides(2), (1, 500 + 300j)), out := tmp_path / "out.md")
    first, second = out.read_text().split("## Page ")[1:]
    assert "topic1x comes next" in first and ".png" not in first and ".png" in second


def long_canvas(tmp_path, lines):
    page = Given("general")
    for row in range(lines):
        page.text(f"line{row}x", complex(300, 100 + 47 * row), written="many long words")
    return page.save(tmp_path / "in.sketch")


def test_a_long_canvas_is_cut_between_its_lines(tmp_path, program):
    sketchapp.convert(source := long_canvas(tmp_path, 70), out := tmp_path / "out.pdf")
    texts = page_texts(program, out)
    assert len(texts) == 4 and "".join(texts).split() == [f"line{row}x" for row in range(70)]
    assert page_pixels(program, out).shape[:2] == (1123, 794)
    sketchapp.convert(source, out, paper="fit")
    assert len(page_texts(program, out)) == 1


@pytest.mark.parametrize("seed", range(30))
def test_every_line_is_whole_on_one_page_and_every_drawing_is_on_some(seed):
    chance, things = random.Random(seed), []
    for _ in range(chance.randrange(1, 120)):
        is_line, centre = chance.random() < 0.8, complex(chance.uniform(0, 1500), chance.uniform(0, 4000))
        size = (
            (chance.uniform(0, 250), chance.uniform(0, 50))
            if is_line
            else (chance.uniform(0, 900), chance.uniform(0, 1500))
        )
        things.append(Thing(Box.at(centre, *size), is_line))
    cuts = cut_into_pages(things, 700 + 1000j)
    for at, thing in enumerate(things):
        own = [cut.box.grown(1e-6) for cut in cuts if at in cut.members]
        assert Box.union(own).encloses(thing.box) and (len(own) == 1 or not thing.is_line)


def test_a_background_may_be_transparent(tmp_path):
    source = long_canvas(tmp_path, 1)
    for transparent in (False, True):
        sketchapp.convert(source, png := tmp_path / "out.png", transparent=transparent)
        sketchapp.convert(source, svg := tmp_path / "out.svg", transparent=transparent)
        alpha = Image.open(io.BytesIO(png.read_bytes())).convert("RGBA").getchannel("A")
        assert alpha.getextrema() == (0 if transparent else 255, 255) and ("<rect" in svg.read_text()) != transparent
