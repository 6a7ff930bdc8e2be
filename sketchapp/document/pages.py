"""A sketch's pages lie one below another on its canvas. This says which is where, and what is on each."""

import contextlib
import re
from bisect import bisect
from collections.abc import Collection, Iterable
from pathlib import Path

from sketchapp.document.records import Sheet
from sketchapp.document.sketch import Sketch, blob_name
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.render.palette import ON_BACKGROUND, Palette

SOURCE = "source"  # a fact: the digest of the PDF or picture that a sketch was made of
GAP = 48.0  # between pages
_A_MILLIMETRE = 96 / 25.4
# Upright, in pixels.
PAPERS = {
    "a4": (210 + 297j) * _A_MILLIMETRE,
    "letter": (8.5 + 11j) * 96,
    "a5": (148 + 210j) * _A_MILLIMETRE,
    "a3": (297 + 420j) * _A_MILLIMETRE,
    "slide": 1280 + 720j,
}
RULINGS = ("plain", "ruled", "squared", "dotted")
_MARGIN = 0.6  # of a page's width: what is written no further than this from it is in its margin


def on_its_side(size: complex) -> complex:
    return complex(size.imag, size.real)


def box_of_size(size: complex, corner: complex = 0j) -> Box:
    return Box(0, 0, size.real, size.imag).moved(corner)


class Pages:
    """As they are when this is made. They are numbered from 0."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.keys = sorted(sketch.pages, key=lambda key: (sketch.pages[key].box.top, key))
        self.sheets: list[Sheet] = [sketch.pages[key] for key in self.keys]
        self._borders = [
            (above.box.bottom + below.box.top) / 2 for above, below in zip(self.sheets, self.sheets[1:], strict=False)
        ]

    def __len__(self) -> int:
        return len(self.sheets)

    def nearest(self, place: complex) -> int:
        """The number of the nearest page, from 0."""
        return bisect(self._borders, place.imag)

    def holding(self, place: complex) -> int | None:
        """The page that this is on, or in the margin of."""
        if not self.sheets:
            return None
        box = self.sheets[number := self.nearest(place)].box
        return number if box.grown(_MARGIN * box.width).holds(place) else None

    def meeting(self, box: Box) -> list[Sheet]:
        near = self.sheets[self.nearest(box.corner) : self.nearest(1j * box.bottom) + 1]
        return [sheet for sheet in near if sheet.box.meets(box)]

    def contents(self) -> dict[int | None, list[int]]:
        """The ids of the content on each page, and under None of what is on none."""
        found: dict[int | None, list[int]] = {number: [] for number in (*range(len(self)), None)}
        for keys, box in wholes(self._sketch):
            found[self.holding(box.centre)] += keys
        return found


def wholes(sketch: Sketch) -> Iterable[tuple[Collection[int], Box]]:
    """All content, with the strokes of each line or symbol together, since those must never be parted."""
    for item in sketch.reading:
        yield item.strokes, Box.union(sketch.strokes[stroke].box for stroke in item.strokes)
    for key, content in sketch.all_content().items():
        if not sketch.reading.item_of(key):
            yield (key,), content.box


def palette_for(sketch: Sketch, wanted: Palette) -> Palette:
    """A slide is light or dark whatever the theme, so ink on slides keeps the colours that it was given."""
    return ON_BACKGROUND if any(sheet.blob for sheet in sketch.pages.values()) else wanted


def is_written_on(path: Path, sketch: Sketch) -> bool:
    """Whether the sketch's pages came from this file. A sketch has only the digest of that, and not its name."""
    names = {sheet.blob for sheet in sketch.pages.values() if sheet.blob}
    sizes = {len(sketch.blobs[name]) for name in names if name in sketch.blobs}
    with contextlib.suppress(OSError):
        if names and path.is_file() and (path.stat().st_size in sizes or path.suffix.lower() != ".pdf"):
            return blob_name(path.read_bytes()) in {*names, sketch.facts.get(SOURCE)}
    return False


def parse_range(text: str, count: int) -> list[int]:
    """The pages that "2-4, 7, 9-" names, in order and numbered from 0."""
    if not count:
        raise SketchError("it has no pages to choose among")
    chosen: set[int] = set()
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d{1,9})?\s*([-–])?\s*(\d{1,9})?\s*", part)
        if not ends or not (ends[1] or ends[3]) or (ends[3] and not ends[2]):
            raise SketchError(f'"{text[:40]}" is no range of pages, such as 2-4,7')
        first = int(ends[1] or 1)
        last = int(ends[3] or (count if ends[2] else first))
        if not 1 <= first <= last <= count:
            raise SketchError(f"{part.strip()} is not among its pages, which run from 1 to {count}")
        chosen.update(range(first - 1, last))
    return sorted(chosen)
