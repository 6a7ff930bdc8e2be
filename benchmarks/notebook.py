"""Writing on a long PDF, and searching, with the app's real threads and clock."""

import resource
import tempfile
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np
import skia
from PIL import Image

import sketchapp
from benchmarks.common import Corpus, row, run
from benchmarks.frames import Bench
from sketchapp.document import library
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.render import painter, photos
from sketchapp.render.scene import Text
from sketchapp.ui.input.events import Event, Key, Typed
from sketchapp.ui.window import tune_interpreter

_PAGES, _SKETCHES = 200, 500
_QUERIES = ("e", "the value", "qqq", "output")


def _deck() -> bytes:
    """Each slide has ten lines of text, and a photograph of its own."""
    stream, random = skia.DynamicMemoryWStream(), np.random.default_rng(0)
    document = skia.PDF.MakeDocument(stream)
    for number in range(_PAGES):
        canvas = document.beginPage(720, 405)
        for line in range(10):
            painter.paint_text(
                canvas, Text(f"Point {line} of slide {number}", complex(30, 50 + 30 * line), 18), "#222222"
            )
        photo = Image.fromarray(random.integers(0, 255, (48, 64, 3), np.uint8)).resize((1024, 768))
        image = skia.Image.MakeFromEncoded(skia.Data.MakeWithCopy(photos.encoded(photo, as_jpeg=True).data))
        canvas.drawImageRect(image, skia.Rect(340, 60, 700, 330))
        document.endPage()
    document.close()
    return bytes(stream.detachAsData())


class _Timed(Bench):
    """Also keeps the processor time of each frame, which a busy machine does not swell."""

    def __init__(self) -> None:
        self.work: list[float] = []
        super().__init__(1920 + 1080j, 1)

    def frame(self, events: Iterable[Event] = ()) -> float:
        started = time.thread_time()
        elapsed = super().frame(events)
        self.work.append(1000 * (time.thread_time() - started))
        return elapsed

    def report(self, what: str, times: list[float]) -> None:
        """Of the latest frames."""
        row(
            what,
            *np.percentile(times, (50, 99, 100)).tolist(),
            *np.percentile(self.work[-len(times) :], (50, 99, 100)).tolist(),
        )


def _until_shown(bench: Bench) -> list[float]:
    times = [bench.frame()]
    while bench.wanted == 0 or bench.app.documents.is_busy or bench.app.board.backdrops.is_busy:
        times.append(bench.frame())
    return times


def _megabytes_in_use() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def _slides(corpus: Corpus, folder: Path) -> None:
    (path := folder / "talk.pdf").write_bytes(_deck())
    bench, ink = _Timed(), corpus.tiled(_PAGES, ("circuits",))
    bench.until_quiet()
    started = time.monotonic()
    bench.app.open(path)
    _until_shown(bench)
    row(
        f"seconds until the first page of {path.stat().st_size / 2**20:.0f} MB and the next are ready",
        time.monotonic() - started,
    )
    bench.until_quiet()
    times = []
    for number, stroke in enumerate(ink[: _PAGES - 1], 2):
        times.append(bench.frame([Key("page down")]))
        times += bench.pen((stroke.points[:40] - stroke.box.centre + 500 + 800j).tolist()) + _until_shown(bench)
        if number in (25, 100, _PAGES):
            row(f"MB in use at page {number}", _megabytes_in_use())
    bench.report("turning each page and drawing at once", times)
    bench.report(
        "erasing a stroke, and drawing on",
        [bench.frame([Key("ctrl+z")])]
        + [each for _ in range(40) for each in bench.pen((500 + 500j + np.arange(30)).tolist())],
    )
    bench.app.close()


def _typing(bench: _Timed, key: str, what: str) -> None:
    started = time.monotonic()
    opening = [bench.frame([Key(key)])]
    while bench.app.panel.is_looking:
        opening.append(bench.frame())
    row(f"seconds until all of {what} can be searched", time.monotonic() - started)
    bench.report("frames meanwhile", opening)
    keys = [event for query in _QUERIES for event in (*map(Typed, query), *[Key("backspace")] * len(query))]
    bench.report(f"a key in a search of {what}", [bench.frame([event]) for event in keys])
    bench.frame([Key("escape")])


def _searching(corpus: Corpus, folder: Path) -> None:
    loaded, large = sketchapp.load_pack(), Sketch(corpus.tiled(20_000, ("notes",)))
    large.reading = loaded.read_sketch(large)
    (path := folder / "large.sketch").write_bytes(whole_file(large))
    pieces = [page.sketch for page in islice(sketchapp.read_pages(corpus.path("notes")), 25)]
    for sketch in pieces:
        sketch.reading = loaded.read_sketch(sketch)
    files = list(map(whole_file, pieces))
    for number in range(_SKETCHES):
        library.new_path(f"piece {number}").write_bytes(files[number % len(files)])
    del large, pieces
    bench = _Timed()
    for state in ("with no index", "indexed"):
        _typing(bench, "ctrl+shift+f", f"{_SKETCHES} sketches, {state}")
    bench.app.open(path)
    bench.until_quiet()
    _typing(bench, "ctrl+f", "20,000 strokes")
    bench.app.close()


def notebook(corpus: Corpus) -> None:
    tune_interpreter()
    row("frames", "median ms", "99th percentile", "worst", "processor: median", "99th percentile", "worst")
    with tempfile.TemporaryDirectory() as folder:
        _slides(corpus, Path(folder))
        _searching(corpus, Path(folder))


if __name__ == "__main__":
    run(__doc__, notebook)
