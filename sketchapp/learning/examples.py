"""The user's corrections, each with the ink around it. They are the truth; fitted models are only a cache."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import check_version
from sketchapp.errors import SketchError
from sketchapp.files import blaming, interpreting, write_whole
from sketchapp.formats.ink_pages import as_line, page_record, parse_pages
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import box_around
from sketchapp.locations import home
from sketchapp.recognition.reading import Item, Reading

FORMAT, VERSION = "sketchapp correction", 1
_SURROUNDINGS, _MOST_STROKES = 400.0, 200  # pixels round a correction, and the nearest strokes within them


class Example(NamedTuple):
    path: Path
    data: bytes

    @property
    def pack(self) -> str:
        return self.path.parent.name

    def page(self) -> Page:
        with blaming(self.path), interpreting():
            header, _, rest = self.data.partition(b"\n")
            check_version(json.loads(header), FORMAT, VERSION)
            (page,) = parse_pages(rest.decode())
            return page


def _folder() -> Path:
    return home() / "corrections"


def excerpt(sketch: Sketch, items: Iterable[Item], name: str) -> Page:
    """These items as labels on the ink around them."""
    labels = Reading(items)
    own = {stroke: sketch.strokes[stroke] for item in labels for stroke in item.strokes}
    box = box_around(own.values())
    around = sorted(
        sketch.strokes_in(box.grown(_SURROUNDINGS * next(iter(own.values())).pixel)),
        key=lambda stroke: abs(stroke.box.centre - box.centre),
    )
    return Page(name, Sketch([*around[:_MOST_STROKES], *own.values()]), labels)


def save_example(pack: str, page: Page, name: str | None = None) -> None:
    """With no name, it is named by its content, so that giving it twice adds nothing."""
    data = (as_line({"format": FORMAT, "version": VERSION}) + as_line(page_record(page, page.labels))).encode()
    path = _folder() / pack / f"{name or hashlib.sha256(data).hexdigest()[:24]}.jsonl"
    with blaming(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)


def delete_example(name: str, pack: str = "*") -> None:
    for path in _folder().glob(f"{pack}/{name}.jsonl"):
        with blaming(path):
            path.unlink(missing_ok=True)


def stored_examples(pack: str = "*") -> list[Example]:
    """Oldest first."""
    with blaming(_folder()):
        paths = sorted(_folder().glob(f"{pack}/*.jsonl"), key=lambda path: (path.stat().st_mtime_ns, path))
        return [Example(path, path.read_bytes()) for path in paths]


def readable(examples: Iterable[Example]) -> dict[Path, Page]:
    """A damaged example, or one from a newer version, is passed over and left as it is. `doctor` lists those."""
    pages = {}
    for example in examples:
        try:
            pages[example.path] = example.page()
        except SketchError:
            continue
    return pages
