"""Races Xournal++ from pen sample to pixel, both in one run. It needs what the corpus's pen_race.py does, and root."""

import gzip
import importlib
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import sketchapp
from benchmarks.common import Corpus, row, run, timed
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.ink.stroke import Placement

ROUNDS = 3
FIGURES = ("ms_p50", "ms_p99", "core_share", "first_ink_s", "mb")
_BLANK_PAGE = (
    '<xournal creator="sketchapp" fileversion="4"><page width="1400" height="1400">'
    '<background type="solid" color="#ffffffff" style="plain"/><layer/></page></xournal>'
)


def _race(corpus: Corpus, command: list[str], files: dict[str, bytes]) -> dict[str, float]:
    """Runs the command in a new home with these files, of which it is given the last."""
    sys.path.insert(0, str(corpus.folder))
    with tempfile.TemporaryDirectory() as home:
        for name, data in files.items():
            (Path(home) / name).parent.mkdir(parents=True, exist_ok=True)
            (Path(home) / name).write_bytes(data)
        env = os.environ | {"HOME": home, "SKETCHAPP_HOME": f"{home}/sketchapp"}
        return importlib.import_module("pen_race").race([*command, *[f"{home}/{name}" for name in files][-1:]], env)


def _report(corpus: Corpus, runners: dict[str, tuple[list[str], dict[str, bytes]]]) -> None:
    """The median of each figure over rounds in which the apps take turns."""
    rounds = [{name: _race(corpus, *runner) for name, runner in runners.items()} for _ in range(ROUNDS)]
    row("app", *FIGURES)
    for name in runners:
        row(name, *(float(statistics.median(each[name][figure] for each in rounds)) for figure in FIGURES))


def _xournal() -> dict[str, tuple[list[str], dict[str, bytes]]]:
    settings = b'<settings><property name="maximized" value="true"/></settings>'
    files = {".config/xournalpp/settings.xml": settings, "blank.xopp": gzip.compress(_BLANK_PAGE.encode())}
    return {"Xournal++": (["xournalpp"], files)} if shutil.which("xournalpp") else {}


def empty(corpus: Corpus) -> None:
    _report(corpus, {"sketchapp": ([sys.executable, "-m", "sketchapp"], {})} | _xournal())


def large(corpus: Corpus) -> None:
    """The ink lies far down the canvas, since the race needs blank paper. Unread, it is being read all the while."""
    ink = [stroke.moved(Placement(1, 300_000j)) for stroke in corpus.tiled(20_000)]
    corners = (sketchapp.Stroke.from_xy([x], [0], id=len(ink) + at) for at, x in enumerate((0, 10)))
    sketch = Sketch([*ink, *corners])
    unread = whole_file(sketch)
    sketch.reading = sketchapp.load_pack().read_sketch(sketch)
    command = [sys.executable, "-m", "sketchapp"]
    files = {"20,000 strokes": whole_file(sketch), "20,000 strokes being read": unread}
    _report(corpus, {name: (command, {"large.sketch": data}) for name, data in files.items()} | _xournal())


def pdf(corpus: Corpus) -> None:
    """People's own notebooks: Xournal++ from its file, and sketchapp from the recognised sketch. The best of five."""
    row("notebook", "our seconds", "theirs", "our kB", "theirs")
    with tempfile.TemporaryDirectory() as folder:
        sketch, ours, theirs = (Path(folder) / name for name in ("a.sketch", "ours.pdf", "theirs.pdf"))
        for path in sorted((corpus.folder / "formats").glob("*.xopp"), key=lambda path: -path.stat().st_size)[:3]:
            sketchapp.convert(path, sketch, force=True)
            commands = ([sys.executable, "-m", "sketchapp", "convert", sketch, ours], ["xournalpp", "-p", theirs, path])
            runs = [
                [timed(partial(subprocess.run, each, check=True, capture_output=True)) for each in commands]
                for _ in range(5)
            ]
            row(path.name, *map(min, zip(*runs, strict=True)), *(each.stat().st_size / 1e3 for each in (ours, theirs)))


if __name__ == "__main__":
    run(__doc__, empty, large, pdf)
