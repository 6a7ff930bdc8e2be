"""The corpus, its scorer, and large sketches made from it."""

import argparse
import importlib.util
import itertools
import json
import lzma
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import sketchapp
from sketchapp.engine.loading import as_strokes
from sketchapp.formats.ink_pages import reading_record
from sketchapp.ink.stroke import Placement, Stroke, box_around
from sketchapp.recognition.reading import Reading

Json = dict[str, Any]
_HOME = tempfile.TemporaryDirectory()


class Corpus:
    """A folder with score.py, ink/ and formats/."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        spec = importlib.util.spec_from_file_location("score", folder / "score.py")
        assert spec and spec.loader
        self.scorer = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(self.scorer)

    def path(self, name: str, part: str = "dev") -> Path:
        return self.folder / "ink" / f"{name}.{part}.jsonl.xz"

    def truths(self, name: str, part: str = "dev") -> list[Json]:
        with lzma.open(self.path(name, part)) as lines:
            return [json.loads(line) for line in lines]

    def score(self, truths: list[Json], recognize: Callable[[list[Json]], Reading]) -> dict[str, float]:
        return self.scorer.score(truths, [result_of(page, recognize(page["strokes"])) for page in truths])

    def tiled(self, count: int, names: tuple[str, ...] = ("flowchart", "circuits"), gap: float = 150) -> list[Stroke]:
        """Real pages side by side in rows, until there are this many strokes."""
        sets = [[page.sketch.in_order() for page in sketchapp.read_pages(self.path(name))] for name in names]
        pages = itertools.cycle([page for pages in zip(*sets, strict=False) for page in pages])
        strokes: list[Stroke] = []
        corner, tallest = 0j, 0.0
        while len(strokes) < count:
            box = box_around(page := next(pages))
            strokes += [
                replace(stroke, id=len(strokes) + at, drawn=stroke.moved(Placement(1, corner - box.corner)).points)
                for at, stroke in enumerate(page)
            ]
            corner, tallest = corner + box.width + gap, max(tallest, box.height)
            if corner.real > 110 * count**0.5:
                corner, tallest = 1j * (corner.imag + tallest + gap), 0
        return strokes[:count]


def result_of(page: Json, reading: Reading) -> Json:
    return {"id": page["id"], **reading_record(reading, {stroke.id: stroke for stroke in as_strokes(page["strokes"])})}


def timed(work: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    started = clock()
    work()
    return clock() - started


def row(*cells: object) -> None:
    print(
        "| " + " | ".join(f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )


def run(description: str | None, *parts: Callable[[Corpus], None]) -> None:
    """The user's own corrections and packs are kept out of it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpus", type=Path, help="the folder that holds score.py, ink/ and formats/")
    parser.add_argument("parts", nargs="*", help=f"default: all of {', '.join(part.__name__ for part in parts)}")
    options = parser.parse_args()
    os.environ["SKETCHAPP_HOME"] = _HOME.name
    for part in parts:
        if part.__name__ in (options.parts or [part.__name__]):
            print(f"\n{part.__name__}")
            part(Corpus(options.corpus))


def fresh_homes() -> Iterator[None]:
    for count in itertools.count():
        os.environ["SKETCHAPP_HOME"] = f"{_HOME.name}/{count}-{time.monotonic_ns()}"
        yield
