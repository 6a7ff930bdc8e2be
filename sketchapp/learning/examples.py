"""The user's corrections, each with the ink around it. They are the truth; fitted models are only a cache."""

import contextlib
import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting, write_whole
from sketchapp.formats.ink_pages import as_line, page_record, parse_pages
from sketchapp.formats.page import Page
from sketchapp.ink.stroke import box_around
from sketchapp.locations import home
from sketchapp.recognition.reading import Item, Reading
from sketchapp.versioning import check_version

FORMAT, VERSION = "sketchapp correction", 1
_SURROUNDINGS, _MOST_STROKES = 400.0, 200  # pixels round a correction, and the nearest strokes within them
_NAME_DIGITS = 24


class Example(NamedTuple):
    """A stored correction with its ink: a file in its pack's folder."""

    path: Path
    data: bytes

    @property
    def pack(self) -> str:
        return self.path.parent.name

    def page(self) -> Page:
        """What the user did not say of an item is None: its label, or its kind as well."""
        with error_context(self.path), interpreting():
            first, _, rest = self.data.partition(b"\n")
            check_version(header := json.loads(first), FORMAT, VERSION)
            (page,) = parse_pages(rest.decode())
            unsaid: dict[str, Any] = dict.fromkeys({"kind", "label"}.intersection(header.get("guessed", ())))
            return replace(page, labels=Reading(replace(item, **unsaid) for item in page.labels)) if unsaid else page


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


def save_example(pack: str, page: Page, name: str | None = None, guessed: tuple[str, ...] = ()) -> None:
    """With no name, it is named by its content, so that giving it twice adds nothing.

    `guessed` are those of "kind" and "label" that are the recogniser's own guess, and so teach it nothing.
    """
    header = {"format": FORMAT, "version": VERSION} | ({"guessed": guessed} if guessed else {})
    data = (as_line(header) + as_line(page_record(page, page.labels))).encode()
    path = _folder() / pack / f"{name or hashlib.sha256(data).hexdigest()[:_NAME_DIGITS]}.jsonl"
    with error_context(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, data)


def delete_example(name: str, pack: str = "*") -> None:
    """From this pack, or by default from all. Both arguments may be glob patterns."""
    for path in _folder().glob(f"{pack}/{name}.jsonl"):
        with error_context(path):
            path.unlink(missing_ok=True)


def stored_examples(pack: str = "*") -> list[Example]:
    """Oldest first."""
    with error_context(_folder()):
        found = []
        for path in _folder().glob(f"{pack}/*.jsonl"):
            with contextlib.suppress(FileNotFoundError):  # a dangling link, or forgotten meanwhile
                found.append((path.stat().st_mtime_ns, Example(path, path.read_bytes())))
        return [example for _, example in sorted(found)]


def readable(examples: Iterable[Example]) -> dict[Path, Page]:
    """A damaged example, or one from a newer version, is passed over and left as it is. `doctor` lists those."""
    pages = {}
    for example in examples:
        try:
            pages[example.path] = example.page()
        except SketchError:
            continue
    return pages
