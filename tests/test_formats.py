import contextlib
import gzip
import io
import json
import lzma
import subprocess
import sys
import zipfile
from functools import partial
from random import Random

import numpy as np
import pypdfium2
import pytest
from PIL import Image
from scipy.ndimage import binary_dilation

import sketchapp
from sketchapp import SketchError
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.formats import painted
from sketchapp.formats.page import stacked
from sketchapp.formats.picture import Picture
from sketchapp.ink.stroke import Stroke, Style
from tests.drawing import demo_ink

XOPP = """<?xml version="1.0" encoding="UTF-8"?><xournal>
<page width="600" height="300"><background type="pdf"/><layer>
<stroke tool="pen" color="#ff0000ff" width="1.5 0.75 1.5">3 6 30.75 6 30.75 60</stroke>
<text size="12" x="75" y="75" color="blue">größe</text><image/></layer></page>
<page width="600" height="300"><layer><stroke tool="highlighter" color="yellow" width="9">0 0 75 0</stroke>
</layer></page>
</xournal>"""
OFFICE_INK = """<i:ink xmlns:i="http://www.w3.org/2003/InkML"><i:definitions><i:context xml:id="c">
<i:inkSource><i:traceFormat>
<i:channel name="X" units="cm"/><i:channel name="Y" units="cm"/><i:channel name="F" max="1000"/></i:traceFormat>
<i:channelProperties><i:channelProperty channel="X" name="resolution" value="1" units="1/in"/>
<i:channelProperty channel="Y" name="resolution" value="2" units="1/in"/></i:channelProperties></i:inkSource>
</i:context>
<i:brush xml:id="b"><i:brushProperty name="color" value="#00FF00"/>
<i:brushProperty name="width" value="0.254" units="cm"/></i:brush>
</i:definitions><i:trace contextRef="#c" brushRef="#b">1 8 500,'1'-2'100,"1"0"0,0-1-100,!0!0!0</i:trace></i:ink>"""
EXCALIDRAW = json.dumps(
    {
        "elements": [
            {
                "type": "freedraw",
                "x": 10,
                "y": 20,
                "angle": np.pi / 2,
                "points": [[0, 0], [40, 0]],
                "pressures": [0.1, 0.9],
                "strokeColor": "white",
            },
            {"type": "freedraw", "x": 0, "y": 0, "points": [[0, 0]], "isDeleted": True},
            {"type": "arrow", "x": 0, "y": 90, "points": [[0, 0], [100, 0]]},
            {"type": "image"},
        ]
    }
)
MIT = """<sketch units="himetric"><point id="a" x="0" y="0" time="5"/><point id="b" x="2540.0" y="0" time="9"/>
<shape type="substroke" id="s"><arg type="point">a</arg><arg type="point">b</arg></shape>
<shape type="stroke" id="t"><arg type="substroke">s</arg></shape><shape type="Wire" id="w">
<arg type="substroke">s</arg></shape></sketch>"""
GESTURE = """<Gesture Name="half_note~07" Subject="3"><Stroke><Point X="1.5" Y="2" T="0"/></Stroke><Stroke>
<Point X="4" Y="5" T="9"/></Stroke></Gesture>"""
PAGES = (
    '{"id": "p", "strokes": [{"x": [0, 4.5], "y": [0, 1], "t": [0, 8]}], "items": [{"kind": "text", "text": "é", '
    '"strokes": [0]}]}\n'
)
SAMPLES = {
    "a.xopp": XOPP,
    "a.inkml": OFFICE_INK,
    "a.excalidraw": EXCALIDRAW,
    "mit.xml": MIT,
    "dollar.xml": GESTURE,
    "a.jsonl": PAGES,
}


@pytest.fixture
def opened(tmp_path):
    def open_as(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return stacked(list(sketchapp.read_pages(tmp_path / name)))

    return open_as


def zipped(parts):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def contents(page):
    return (
        [(stroke.points.tolist(), stroke.style) for stroke in page.sketch.in_order()],
        list(page.sketch.notes.values()),
        list(page.labels),
    )


def test_xournal_pages_run_down_the_canvas(opened):
    page = opened("a.xopp", XOPP)
    pen, marker = page.sketch.in_order()
    assert np.allclose(pen.points, [4 + 8j, 41 + 8j, 41 + 80j])
    assert (pen.style.colour, pen.width, pen.pressures[1]) == ("#ff0000", 2, pytest.approx(0.5))
    assert marker.style.highlighter and marker.box.top > 400
    assert list(page.sketch.notes.values()) == [Note("größe", 100 + 100j, 16, "#3333cc")]
    assert page.left_out == {"image": 1, "page background": 1}
    assert (
        contents(opened("b.xopp", gzip.compress(XOPP.encode())))
        == contents(opened("c.xopp", zipped({"content.xml": XOPP})))
        == contents(page)
    )


def test_inkml_differences_and_resolutions(opened):
    (stroke,) = opened("a.inkml", OFFICE_INK).sketch.in_order()
    assert np.allclose(stroke.points, 96 * np.array([1 + 4j, 2 + 3j, 4 + 2j, 6 + 0.5j, 0]))
    assert np.allclose(stroke.pressures, [0.5, 0.6, 0.7, 0.7, 0])
    assert (stroke.style.colour, stroke.width) == ("#00ff00", pytest.approx(9.6))


def test_ink_in_a_word_document_fills_its_frame(opened):
    document = """<document xmlns:r="r"><p><r><t>Title</t></r></p><p><drawing><anchor><positionH>
<posOffset>952500</posOffset></positionH>
    <extent cx="1905000" cy="952500"/><contentPart r:id="k"/></anchor></drawing></p></document>"""
    relations = '<Relationships><Relationship Id="k" Target="ink/ink1.xml"/></Relationships>'
    page = opened(
        "a.docx",
        zipped(
            {"word/document.xml": document, "word/_rels/document.xml.rels": relations, "word/ink/ink1.xml": OFFICE_INK}
        ),
    )
    assert np.allclose(page.sketch.strokes[0].box, (100, 22, 300, 122))
    assert [note.text for note in page.sketch.notes.values()] == ["Title"]


def test_excalidraw_honours_angle_and_deletion_and_white_ink_stays_visible(opened, tmp_path):
    page = opened("a.excalidraw", EXCALIDRAW)
    assert len(page.sketch.strokes) == 3 and page.left_out == {"image": 1}
    assert (
        np.allclose(page.sketch.strokes[0].points, [30, 30 + 40j]) and page.sketch.strokes[0].style.colour == "#ffffff"
    )
    sketchapp.convert(tmp_path / "a.excalidraw", tmp_path / "a.png")
    assert np.array(Image.open(tmp_path / "a.png").convert("L"))[:140].min() < 90


def test_research_formats_keep_their_labels(opened):
    mit, gesture = opened("a.xml", MIT), opened("b.xml", GESTURE)
    assert np.allclose(mit.sketch.strokes[0].points, [0, 96]) and [item.label for item in mit.labels] == ["wire"]
    assert [(item.label, item.strokes) for item in gesture.labels] == [("half_note", (0, 1))] and gesture.writer == "3"


@pytest.mark.parametrize("name", SAMPLES)
def test_files_as_people_save_them(opened, name):
    text = SAMPLES[name]
    variants = [text.encode("utf-8-sig"), text.encode("utf-16"), text.replace("\n", "\r\n"), f"\n{text}\n\n"]
    if name.endswith(("xopp", "xml")):
        variants.append(text.replace(".", ",").replace('version="1,0"', 'version="1.0"'))
    for variant in variants:
        assert contents(opened("ünï 大" + name.upper(), variant)) == contents(opened(name, text))


@pytest.mark.parametrize("suffix", [".sketch", ".inkml", ".jsonl"])
@pytest.mark.parametrize("seed", range(4))
def test_ink_survives_a_round_trip(tmp_path, suffix, seed):
    random, strokes = np.random.default_rng(seed), []
    for key in range(8):
        count = random.integers(1, 40)
        x, y, t, p = (
            random.normal(0, 500, count),
            random.normal(0, 500, count),
            np.cumsum(random.random(count)),
            random.random(count),
        )
        style = Style((None, "#12ab9f")[key % 2], random.uniform(1, 9), bool(key % 3 == 0))
        strokes.append(
            Stroke.from_xy(x, y, t if key % 2 else None, p if key % 4 < 2 else None, key, style, (1, 0.4, 3)[key % 3])
        )
    strokes = [stroke.rounded() for stroke in strokes]
    (tmp_path / "in.sketch").write_bytes(whole_file(Sketch(strokes, [Note("<two>\nlines", 5 + 6j, 18, "#aa0000")])))
    sketchapp.convert(tmp_path / "in.sketch", tmp_path / f"out{suffix}")
    (page,) = sketchapp.read_pages(tmp_path / f"out{suffix}")
    assert list(page.sketch.notes.values()) == [Note("<two>\nlines", 5 + 6j, 18, "#aa0000")]
    for old, new in zip(strokes, page.sketch.in_order(), strict=True):
        for channel in ("points", "times", "pressures", "width", "pixel"):
            assert (
                getattr(new, channel) is None
                if getattr(old, channel) is None
                else np.allclose(getattr(old, channel), getattr(new, channel), atol=1e-5)
            )
        assert (old.style.colour, old.style.highlighter) == (new.style.colour, new.style.highlighter)


@pytest.mark.parametrize("name", SAMPLES)
def test_mangled_files_give_ink_or_a_clear_error(opened, name):
    random, outcomes = Random(name), set()
    junk = ["", "NaN", "-", "1e999", '"', "null", "[]", "{}", "<a>", "\0", "9" * 30, "true", "-1", ",", " "]
    for _ in range(300):
        text = SAMPLES[name]
        for _ in range(random.randint(1, 3)):
            start = random.randrange(len(text))
            text = text[:start] + random.choice(junk) + text[start + random.choice((0, 1, 1, 2, 12)) :]
        try:
            assert all(np.isfinite(stroke.points).all() for stroke in opened(name, text).sketch.strokes.values())
            outcomes.add("ink")
        except SketchError as error:
            assert name in str(error)
            outcomes.add("error")
    assert outcomes == {"ink", "error"}


def bomb(packer):
    with packer(data := io.BytesIO(), "wb") as stream:
        for _ in range(40):
            stream.write(b" " * 2**20)
    return data.getvalue()


HOSTILE = {
    "gzip.xopp": (lambda: bomb(gzip.open), "too large"),
    "xz.jsonl.xz": (lambda: bomb(partial(lzma.open, preset=0)), "too large"),
    "zip.pptx": (lambda: zipped({"ppt/presentation.xml": " " * 40_000_000}), "too large"),
    "entities.inkml": (lambda: b'<!DOCTYPE a [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><ink>&b;</ink>', "DOCTYPE"),
    "deep.inkml": (lambda: b"<ink>" + b"<traceGroup>" * 200_000, "200 levels"),
    "deep.excalidraw": (lambda: b"[" * 200_000, "nested too deeply"),
    "far.jsonl": (lambda: b'{"strokes": [{"x": [0, 1e300], "y": [0, 0]}]}', "beyond the limit"),
    "nan.jsonl": (lambda: b'{"strokes": [{"x": [0, NaN], "y": [0, 0]}]}', 'line 1: stroke 0: "x" holds NaN'),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_hostile_files_are_refused_under_a_memory_cap(tmp_path, name):
    make, cause = HOSTILE[name]
    (tmp_path / name).write_bytes(make())
    resource = pytest.importorskip("resource")

    def cap():
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))

    command = [sys.executable, "-m", "sketchapp", "convert", tmp_path / name, tmp_path / "out.svg"]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 1 and done.stderr.count("\n") == 1 and name in done.stderr and cause in done.stderr
    assert not (tmp_path / "out.svg").exists()


def test_every_shared_file_opens_with_all_its_strokes(shared):
    counts = {
        path.name: len(stacked(list(sketchapp.read_pages(path))).sketch.strokes)
        for path in (shared / "formats").iterdir()
        if path.suffix not in (".md", ".tsv")
    }
    expected = {
        "CS307__notes.excalidraw": 795,
        "chore_planner__docs_eer_model.xopp": 112,
        "logs__diagram.xopp": 819,
        "pynq_agc__notes.xopp": 1645,
        "dpos__notes.xoj": 116,
        "mit-sketch-labelled.xml": 27,
        "flowchart-labelled.inkml": 106,
        "dollar-gesture.xml": 1,
    }
    assert {name: counts[name] for name in expected} == expected


def test_a_pdf_shows_the_same_ink_as_a_picture_in_few_bytes(tmp_path):
    ink = [*demo_ink(), Stroke.from_xy([300], [700], id=900, style=Style(width=8))]
    picture = Picture(Sketch(ink))
    data, expected = painted.write_pdf(picture), painted.image_of(picture, 1).toarray()[..., 1] < 128
    page = pypdfium2.PdfDocument(data)[0]
    shown = page.render(scale=expected.shape[1] / page.get_width()).to_numpy()[..., 1] < 128
    height, width = np.minimum(shown.shape, expected.shape)
    shown, expected = shown[:height, :width], expected[:height, :width]
    assert not (shown & ~binary_dilation(expected, iterations=2)).any()
    assert not (expected & ~binary_dilation(shown, iterations=2)).any()
    assert len(data) < 5 * sum(len(stroke.points) for stroke in ink)
