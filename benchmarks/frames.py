"""The app's frame times, with its real threads and clock. Frames are painted into memory, not sent to a screen."""

import gc
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import numpy as np
import skia

import sketchapp
from benchmarks.common import Corpus, row, run
from sketchapp.document.opening import Opening
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.settings import Settings
from sketchapp.ui.app import App
from sketchapp.ui.input.events import Device, Event, Key, Sample, Wheel
from sketchapp.ui.window import tune_interpreter

_FRAME = 1 / 120


class Bench:
    def __init__(self, size: complex, density: float) -> None:
        self.app, self.size = App(Opening(Sketch(), None), Settings(welcomed=True)), size
        self.app.resize(size, density)
        self.surface = skia.Surface(
            skia.ImageInfo.Make(int(size.real), int(size.imag), skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType)
        )

    def frame(self, events: Iterable[Event] = ()) -> float:
        started = time.monotonic()
        for event in events:
            self.app.handle(event, started)
        self.wanted = self.app.tick(started)
        self.app.paint(self.surface.getCanvas())
        elapsed = time.monotonic() - started
        time.sleep(max(_FRAME - elapsed, 0))
        return 1000 * elapsed

    def until_quiet(self) -> list[float]:
        times = [self.frame()]
        while (
            self.wanted == 0
            or self.app.documents.is_busy
            or self.app.board.stage.busy
            or not self.app.board.session.worker.idle.is_set()
        ):
            times.append(self.frame())
        return times

    def pen(self, places: Iterable[complex]) -> list[float]:
        """Two samples a frame."""
        samples = [Sample(Device.PEN, place, True, 0, 0.5) for place in places]
        samples.append(samples[-1]._replace(down=False))
        return [self.frame(samples[start : start + 2]) for start in range(0, len(samples), 2)]


def _measure(
    size: complex, density: float, path: Path, drawing: list[sketchapp.Stroke], report: Callable[..., None]
) -> None:
    bench = Bench(size, density)
    app, middle = bench.app, size / 2
    app.open(path)
    report("opening", bench.until_quiet())
    app.view.zoom = 1
    bench.until_quiet()
    report(
        "drawing", [time for stroke in drawing for time in bench.pen(((stroke.points + 300 + 150j) * density).tolist())]
    )
    bench.until_quiet()
    if len(app.board.sketch.strokes) > 1000:
        report("panning", [bench.frame([Wheel(middle, 0.3 + 0.2j, False)]) for _ in range(200)])
        report(
            "zooming",
            [bench.frame([Wheel(middle, 0.2j if step % 60 < 40 else 0j, True)]) for step in range(120)]
            + bench.until_quiet(),
        )
        report("undoing", [bench.frame([Key("ctrl+z")]) for _ in range(30)] + bench.until_quiet())
        for name, count in (("dragging 300 strokes", 300), ("dragging all", None)):
            app.board.select(list(app.board.sketch.strokes)[:count])
            app.view.show(app.board.selection_box)
            bench.until_quiet()
            report(name, bench.pen((middle + 3 * np.arange(100)).tolist()) + bench.until_quiet())
    app.close()


def frames(corpus: Corpus) -> None:
    tune_interpreter()
    large, drawing = Sketch(corpus.tiled(20_000)), corpus.tiled(90, ("circuits",))
    large.reading = sketchapp.load_pack().read_sketch(large)
    files = {"empty": whole_file(Sketch()), "20,000 strokes": whole_file(large)}
    del large

    def report(screen: str, sketch: str, what: str, times: list[float]) -> None:
        row(screen, sketch, what, *np.percentile(times, (50, 99, 100)).tolist(), float(np.mean(times)))

    row("screen", "sketch", "while", "median ms", "99th percentile", "worst", "mean")
    with tempfile.TemporaryDirectory() as folder:
        for screen, size, density in (("1080p", 1920 + 1080j, 1), ("4K", 3840 + 2160j, 2)):
            for name, data in files.items():
                (path := Path(folder) / f"{screen} {name}.sketch").write_bytes(data)
                _measure(size, density, path, drawing, partial(report, screen, name))
                gc.collect()


if __name__ == "__main__":
    run(__doc__, frames)
