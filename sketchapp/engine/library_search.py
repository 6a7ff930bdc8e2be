"""Searches every sketch in the library, through an index that is only a cache of their files."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sketchapp.document import library
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.engine.search import Entry, Finder, Hit, entries_of, folded
from sketchapp.engine.titles import title_of
from sketchapp.errors import SketchError
from sketchapp.files import PRIVATE, Stamp, interpreting

_LAYOUT = 1  # of an index file. One of another layout is made afresh
_HITS_A_SKETCH = 3


class Indexed(NamedTuple):
    """A sketch, made ready to be searched."""

    path: Path
    title: str
    finder: Finder

    @classmethod
    def of(cls, path: Path, sketch: Sketch) -> "Indexed":
        return cls(path, title_of(path, sketch), Finder(entries_of(sketch)))


class Found(NamedTuple):
    """One result of a search of the library."""

    path: Path
    title: str
    hit: Hit | None  # None if it is only the title that matches


def _cached(path: Path, stamp: Stamp) -> Indexed | None:
    with contextlib.suppress(OSError, SketchError), interpreting():
        record = json.loads(library.index_file(path).read_bytes())
        if record["of"] == [_LAYOUT, *stamp]:
            return Indexed(path, str(record["title"]), Finder([Entry(*entry) for entry in record["entries"]]))
    return None


def _keep(indexed: Indexed, stamp: Stamp) -> None:
    """A file that is cut short is merely made again, so this is written without ceremony."""

    def rounded(box: Iterable[float]) -> list[float]:
        return [round(side, 2) for side in box]

    entries = [
        entry._replace(box=rounded(entry.box), word_boxes=list(map(rounded, entry.word_boxes)))
        for entry in indexed.finder.entries
    ]
    file = library.index_file(indexed.path)
    with contextlib.suppress(OSError):
        file.parent.mkdir(exist_ok=True)
        file.touch(PRIVATE)
        file.write_text(json.dumps({"of": [_LAYOUT, *stamp], "title": indexed.title, "entries": entries}))
        if not indexed.path.exists() or Stamp.of(indexed.path) != stamp:  # it has changed meanwhile
            file.unlink()


def indexed(path: Path) -> Indexed | None:
    """None if it cannot be read."""
    try:
        stamp = Stamp.of(path)
        if found := _cached(path, stamp):
            return found
        library.forget(path)
        with interpreting():
            found = Indexed.of(path, parse_sketch(path.read_bytes()).sketch)
    except (OSError, SketchError):
        return None
    _keep(found, stamp)
    return found


def listed() -> list[Path]:
    """The library's sketches, the latest first. The index forgets any others."""
    paths = library.sketches()
    wanted = {library.index_file(path) for path in paths}
    with contextlib.suppress(OSError):
        for file in set(library.index_folder().iterdir()) - wanted:
            file.unlink()
    return paths


def find(sketches: list[Indexed], query: str) -> Iterator[Found]:
    """Titles first, then a few lines from each sketch, then lines that only may say so."""
    wanted = folded(query)
    named = {each.path for each in sketches if wanted and wanted in folded(each.title)}
    for each in sketches:
        if each.path in named:
            yield Found(each.path, each.title, next(each.finder.hits(query, in_best=True), None))
    for in_best in (True, False):
        for each in sketches:
            given = int(in_best and each.path in named)
            for hit in islice(each.finder.hits(query, in_best), given, _HITS_A_SKETCH):
                yield Found(each.path, each.title, hit)
