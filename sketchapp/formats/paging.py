"""Shares a picture out among the pages of a document: the sketch's own pages, or ones cut from its canvas."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from sketchapp.document.pages import PAPERS, Pages, box_of_size, on_its_side
from sketchapp.document.records import Sheet
from sketchapp.formats.cutting import Thing, cut_into_pages
from sketchapp.formats.picture import FIT, Picture
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.render.scene import Group, Mark, Text, extent, page_box

_MARGIN = 40.0  # pixels, round a page that is cut from a canvas
_OVERHANG = 3.0  # pixels by which ink may cross a page's edge before the page is made larger for it
_SMALLEST_SCALE = 0.4  # at which a canvas is put on paper. A wider one runs over several pages
_LONGEST_SINGLE_PAGE = 2  # A4 pages of the canvas's own width


class Leaf(NamedTuple):
    """A page of a document."""

    box: Box  # of the canvas
    scene: list[Group]
    sheet: Sheet | None = None
    scale: float = 1.0  # from the canvas to the paper
    shown: Box | None = None  # what is painted, if that is not all of `box`


class _Placed(NamedTuple):
    group: int
    mark: Mark
    whole: Box  # of the line of writing that it is in, or else its own
    is_writing: bool


def _placed(picture: Picture) -> Iterator[_Placed]:
    sketch = picture.sketch
    lines = {
        item.key: box_around(sketch.strokes[key] for key in item.strokes) for item in sketch.reading if item.is_text
    }
    for at, group in enumerate(picture.scene):
        line = Box.union(mark.box for mark in group.marks) if group.name == "text" else None
        for mark in group.marks:
            item = sketch.reading.item_of(mark.id) if isinstance(mark, Stroke) else None
            whole = line or (lines.get(item.key) if item else None)
            yield _Placed(at, mark, whole or mark.box, whole is not None or isinstance(mark, Text))


def _scene(picture: Picture, marks: Iterable[_Placed]) -> list[Group]:
    runs = groupby(marks, lambda each: each.group)
    return [Group(picture.scene[at].name, tuple(each.mark for each in run)) for at, run in runs]


def _own_page(picture: Picture, sheet: Sheet, marks: Sequence[_Placed]) -> Leaf:
    """It grows to take in whatever is written in its margin."""
    outside = [each.mark for each in marks if not sheet.box.grown(_OVERHANG).encloses(each.mark.box)]
    box = Box.union([sheet.box, extent(outside).grown(_OVERHANG)]) if outside else sheet.box
    return Leaf(box, _scene(picture, marks), sheet)


def _is_long(box: Box) -> bool:
    paper = PAPERS["a4"]
    return box.height > _LONGEST_SINGLE_PAGE * max(box.width, paper.real) * paper.imag / paper.real


def _cut(picture: Picture, marks: Sequence[_Placed], paper: complex) -> Iterator[Leaf]:
    wholes = list(dict.fromkeys(Thing(each.whole, each.is_writing) for each in marks))
    box = Box.union(thing.box for thing in wholes)
    paper = on_its_side(paper) if box.width > max(box.height, paper.real) and paper.real < paper.imag else paper
    room = paper - 2 * _MARGIN * (1 + 1j)
    pixel = next((each.mark.pixel for each in marks if isinstance(each.mark, Stroke)), 1.0)
    scale = max(min(room.real / max(box.width, 1e-6), 1 / pixel), _SMALLEST_SCALE / pixel)
    # However small its ink, a canvas does not run to more pages across than there are things on it.
    scale = min(scale, math.sqrt(len(wholes)) * abs(room) / max(box.width, box.height / len(wholes), 1e-6))
    places: dict[Thing, list[int]] = {}
    for at, each in enumerate(marks):
        places.setdefault(Thing(each.whole, each.is_writing), []).append(at)
    for cut in cut_into_pages(wholes, room / scale):
        own = sorted(at for member in cut.members for at in places[wholes[member]])
        page = box_of_size(paper / scale, cut.box.corner - _MARGIN * (1 + 1j) / scale)
        yield Leaf(page, _scene(picture, (marks[at] for at in own)), None, scale, cut.box.grown(_MARGIN / 4 / scale))


def leaves_of(picture: Picture) -> list[Leaf]:
    """The sketch's pages, and then whatever is on none of them. A canvas is one page, unless it is long."""
    pages, paper = Pages(picture.sketch), picture.output.paper
    on_page: dict[int | None, list[_Placed]] = {}
    for each in _placed(picture):
        on_page.setdefault(pages.holding(each.whole.centre), []).append(each)
    leaves = [_own_page(picture, sheet, on_page.get(number, [])) for number, sheet in enumerate(pages.sheets)]
    loose = on_page.get(None, [])
    scene = _scene(picture, loose)
    if loose and paper != FIT and (paper or _is_long(page_box(scene))):
        return [*leaves, *_cut(picture, loose, PAPERS[paper or "a4"])]
    return [*leaves, Leaf(page_box(scene), scene)] if loose or not leaves else leaves
