"""No command replaces someone's work unless it is told to, and nothing that is shared says more than it must."""

import gzip
import json
import os
import stat
from dataclasses import replace

import numpy as np
import pytest

import sketchapp
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.formats.page import Page
from sketchapp.learning.pack_file import pack_path, read_pack
from sketchapp.recognition.reading import Item, Reading
from tests.drawing import as_page, drawn, glyph, run, two_boxes, write_pages
from tests.pages import two_nodes

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions and links")
STROKE = '<stroke tool="pen" color="#000000ff" width="1">10 50 200 50</stroke>'


def notebook(path, background="", content=STROKE, domain="absolute"):
    sheet = f'<background type="pdf" domain="{domain}" filename="{background}" pageno="1"/>' if background else ""
    path.write_text(f'<xournal><page width="600" height="800">{sheet}<layer>{content}</layer></page></xournal>')
    return path


def mine(path):
    path.write_bytes(whole_file(Sketch(notes=[Note("my work", 0j)])))
    return path


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("named", "domain", "file"),
    [
        ("lecture.pdf", "absolute", "lecture.pdf"),
        ("{folder}/lecture.pdf", "absolute", "lecture.pdf"),
        ("C:\\Users\\someone\\lecture.pdf", "absolute", "lecture.pdf"),
        ("bg.pdf", "attach", "lecture.xopp.bg.pdf"),
    ],
)
def test_the_pdf_that_a_notebook_is_written_on_is_not_replaced(tmp_path, capsys, named, domain, file):
    (slides := tmp_path / file).write_bytes(b"%PDF slides")
    source = notebook(tmp_path / "lecture.xopp", named.format(folder=tmp_path), domain=domain)
    status, _, err = run(capsys, "convert", source, slides)
    assert status == 1 and "written on it" in err
    for options in ([], ["--force"]):
        assert run(capsys, "convert", tmp_path, tmp_path, *options)[0] == 0
    assert slides.read_bytes() == b"%PDF slides" and len(list(tmp_path.glob("*.pdf"))) == 2
    assert run(capsys, "convert", source, slides, "--force")[0] == 0 and slides.read_bytes() != b"%PDF slides"


@pytest.mark.parametrize("suffix", [".sketch", ".xopp", ".inkml", ".jsonl", ".excalidraw", ".drawio", ".SKETCH"])
def test_a_file_that_is_worked_in_is_replaced_only_by_force(tmp_path, capsys, suffix):
    source, target = notebook(tmp_path / "x.xoj"), tmp_path / f"mine{suffix}"
    target.write_text("mine")
    status, _, err = run(capsys, "convert", source, target)
    assert (status, target.read_text()) == (1, "mine") and target.name in err and "--force" in err
    with pytest.raises(sketchapp.SketchError, match="exists already"):
        sketchapp.convert(source, target)
    assert run(capsys, "convert", source, target, "--force")[0] == 0 and target.read_bytes() != b"mine"
    assert "it is the input" in run(capsys, "convert", source, source, "--force")[2]


@pytest.mark.parametrize("suffix", [".svg", ".png", ".pdf", ".dot"])
def test_one_named_picture_or_generated_text_is_replaced(tmp_path, capsys, suffix):
    (target := tmp_path / f"out{suffix}").write_text("old")
    assert run(capsys, "convert", two_nodes().save(tmp_path / "in.sketch"), target)[0] == 0
    assert target.read_bytes() != b"old"


@posix
def test_a_sketch_is_known_behind_a_link_or_another_name(tmp_path, capsys):
    source = notebook(tmp_path / "x.xopp")
    (tmp_path / "link.svg").symlink_to(mine(tmp_path / "a.sketch"))
    (tmp_path / "table.csv").symlink_to(tmp_path / "a.sketch")
    mine(tmp_path / "misnamed.svg")
    before = contents(tmp_path)
    for command, name in (("convert", "link.svg"), ("convert", "misnamed.svg"), ("features", "table.csv")):
        assert run(capsys, command, source, tmp_path / name)[0] == 1
    assert contents(tmp_path) == before


@pytest.mark.parametrize("suffix", ["sketch", "svg"])
@pytest.mark.parametrize("out", ["in", "out"])
def test_a_repeated_folder_conversion_adds_what_is_new_and_replaces_nothing(tmp_path, capsys, suffix, out):
    (folder := tmp_path / "in").mkdir()
    notebook(folder / "a.xopp")
    command = ("convert", folder, tmp_path / out, "--to", suffix)
    assert run(capsys, *command)[0] == 0
    edited = mine(tmp_path / out / f"a.{suffix}").read_bytes()
    notebook(folder / "b.xopp")
    status, said, err = run(capsys, *command)
    assert status == 1 and "1 of 2" in said and f"a.{suffix}: it exists already" in err
    made = {name: data for name, data in contents(tmp_path / out).items() if name.endswith(suffix)}
    assert made.keys() == {f"a.{suffix}", f"b.{suffix}"} and made[f"a.{suffix}"] == edited
    assert run(capsys, *command, "--force")[0] == 0 and (tmp_path / out / f"a.{suffix}").read_bytes() != edited


def test_a_sketch_that_was_replaced_by_force_is_among_the_versions(tmp_path, capsys):
    run(capsys, "convert", notebook(tmp_path / "x.xopp"), mine(tmp_path / "a.sketch"), "--force")
    assert run(capsys, "versions", tmp_path / "a.sketch", "--restore", 1)[0] == 0
    assert b"my work" in (tmp_path / "a (restored).sketch").read_bytes()


def test_evaluate_leaves_files_that_it_was_not_given(tmp_path, capsys):
    pages = [as_page(glyph(name, seed), name, f"w{seed % 2}") for name in ("bolt", "ground") for seed in range(4)]
    data = write_pages(tmp_path / "marks.jsonl", pages)
    command = (
        "evaluate",
        data,
        "--task",
        "symbol",
        "--recognisers",
        "rubine",
        "--jobs",
        1,
        "--out",
        tmp_path / "r.html",
    )
    (tmp_path / "r.json").write_text('{"mine": 1}')
    (tmp_path / "r.folds").mkdir()
    (tmp_path / "r.folds" / "notes.txt").write_text("mine")
    assert run(capsys, *command)[0] == 1 and (tmp_path / "r.json").read_text() == '{"mine": 1}'
    (tmp_path / "r.json").unlink()
    assert [run(capsys, *command)[0] for _ in range(2)] == [0, 0]
    assert contents(tmp_path / "r.folds") == {"notes.txt": b"mine"}


@pytest.fixture
def train(tmp_path, capsys):
    def train(names, *options):
        pages = [as_page(glyph(name, seed), name) for name in names for seed in range(3)]
        return run(capsys, "train", "marks", write_pages(tmp_path / "marks.jsonl", pages), *options)

    return train


def test_train_never_discards_a_pack_s_examples(train, home):
    def labels(path):
        return sorted(item.label for page in read_pack(path).pages for item in page.labels)

    train(["bolt", "ground"])
    status, _, err = train(["hourglass", "bolt"])
    assert status == 1 and "--add" in err and labels(pack_path("marks")) == ["bolt"] * 3 + ["ground"] * 3
    assert train(["hourglass", "bolt"], "--add")[0] == 0 and len(everything := labels(pack_path("marks"))) == 9
    assert train(["hourglass", "bolt"], "--force")[0] == 0 and "ground" not in labels(pack_path("marks"))
    assert labels(home / "bin" / "marks.sketchpack") == everything


def test_exporting_a_pack_replaces_nothing(train, tmp_path, capsys):
    train(["bolt", "ground"])
    mine(tmp_path / "v.sketch"), mine(tmp_path / "v.sketchpack")
    before = contents(tmp_path)
    for arguments in (["v.sketch"], ["v.sketchpack"], ["new.sketch"], ["v.sketch", "--force"]):
        assert run(capsys, "packs", "--export", "marks", tmp_path / arguments[0], *arguments[1:])[0] == 1
    assert contents(tmp_path) == before
    assert run(capsys, "packs", "--export", "marks", tmp_path / "v.sketchpack", "--force")[0] == 0


def test_a_shared_pack_holds_its_symbols_and_nothing_else_of_their_pages(tmp_path, capsys):
    pages, private = [], []
    for seed, name in enumerate(["bolt", "ground"] * 3):
        symbol = [replace(stroke, times=1.7e12 + np.arange(len(stroke.points))) for stroke in glyph(name, seed)]
        diary = drawn(lambda pen: (pen.write("dear", 600 + 300j), pen.write("salary", 300 + 500j)), seed)
        ink = [replace(stroke, id=at) for at, stroke in enumerate([*symbol, *diary])]
        keys = tuple(range(len(ink)))
        items = [Item("shape", keys[: len(symbol)], name), Item("text", keys[-6:], text="salary", of=0)]
        pages.append(Page("diary page", Sketch(ink, [Note("pin is 4711", 0j)]), Reading(items), "Ada Writer"))
        private += [stroke.points.real.tolist() for stroke in diary]
    run(capsys, "train", "marks", write_pages(tmp_path / "marks.jsonl", pages))
    assert run(capsys, "packs", "--export", "marks", shared := tmp_path / "marks.sketchpack")[0] == 0
    text = gzip.decompress(shared.read_bytes()).decode()
    assert not any(secret in text for secret in ("pin is", "diary", "Ada", "salary", "170000000"))
    records = list(map(json.loads, text.splitlines()[1:]))
    assert not any(stroke["x"] in private for record in records for stroke in record["strokes"])
    for record, page in zip(records, pages, strict=True):
        symbol, writing = record["items"]
        assert len(record["strokes"]) == len(symbol["strokes"]) + len(writing["strokes"]) and writing["of"] == 0
        assert record["strokes"][0]["x"] == page.sketch.strokes[0].points.real.tolist()
    assert run(capsys, "packs", "--add", shared)[0] == 0
    assert next(iter(sketchapp.load_pack("marks-2").recognize_symbol(glyph("bolt", 40)))).label == "bolt"


def test_a_pack_of_whole_diagrams_still_works_with_made_up_handwriting(tmp_path, capsys):
    pages = []
    for at in range(3):
        sketch = two_nodes(node="job", connector="flow", seed=at + 2).sketch()
        pages.append(Page(at, Sketch(sketch.in_order()), sketch.reading))
    run(capsys, "train", "jobs", write_pages(tmp_path / "jobs.jsonl", pages))
    run(capsys, "packs", "--export", "jobs", shared := tmp_path / "jobs.sketchpack")
    run(capsys, "packs", "--add", shared)
    found = sketchapp.load_pack("jobs-2").recognize(drawn(two_boxes))
    assert [item.label for item in found] == ["job", None, "job", None, "flow"]


@posix
@pytest.mark.parametrize("suffix", [".sketch", ".pdf"])
def test_what_is_made_from_a_private_file_is_private(tmp_path, suffix):
    (source := mine(tmp_path / "a.sketch")).chmod(0o600)
    sketchapp.convert(source, target := tmp_path / f"b{suffix}")
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


def test_what_was_whited_out_in_a_notebook_does_not_come_to_light(tmp_path):
    text = '<text font="Sans" size="12" x="90" y="80" color="#000000ff">pin is 4711</text>'
    white_out = '<stroke tool="eraser" color="#ffffffff" width="20">100 20 100 120</stroke>'
    later = STROKE.replace("50", "60")
    (page,) = sketchapp.read_pages(notebook(tmp_path / "a.xopp", content=STROKE + text + white_out + later))
    spans = [(round(0.75 * stroke.box.left), round(0.75 * stroke.box.right)) for stroke in page.sketch.in_order()]
    assert np.allclose(spans, [(10, 90), (110, 200), (10, 200)], atol=3)
    assert not page.sketch.notes and page.left_out == {"whited-out text": 1}
