"""Adding, moving and deleting pages, and making room on them. What is on a page goes with it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from sketchapp.document.pages import GAP, Pages, box_of_size, wholes
from sketchapp.document.records import Sheet
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing import moving
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.erasing import erase
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement

_MARGIN = 40.0  # pixels that a first page leaves round what is on the canvas already
_LEAST_ROOM = 8.0  # pixels that closing a space leaves


def _shifted(elements: Elements, name: str, drops: Mapping[float, Sequence[int]]) -> Edit:
    """Moves content down, each lot by its own distance."""
    editor = Editor(elements)
    for drop, keys in drops.items():
        if drop and keys:
            moving.move(editor, keys, Placement(1, 1j * drop))
    moving.settle(editor)
    return editor.edit(name)


def _restacked(elements: Elements, name: str, order: Sequence[tuple[int, Sheet]], top: float) -> Edit:
    """Lays these pages, by their ids, one below another. Any that is left out has been deleted."""
    sketch = elements.sketch
    pages = Pages(sketch)
    contents = pages.contents()
    held = dict(zip(pages.keys, contents.values(), strict=False))
    spacing = {
        key: below.box.top - above.box.bottom
        for key, above, below in zip(pages.keys, pages.sheets, pages.sheets[1:], strict=False)
    }
    changed: dict[int, Sheet | None] = dict.fromkeys(sketch.pages.keys() - {key for key, _ in order})
    drops: dict[float, list[int]] = {}
    for key, sheet in order:
        drop = round(top - sheet.box.top, 6)
        drops.setdefault(drop, []).extend(held.get(key, ()))
        if (placed := replace(sheet, box=sheet.box.moved(1j * drop))) != sketch.pages.get(key):
            changed[key] = placed
        top = placed.box.bottom + spacing.get(key, GAP)
    if pages.sheets:  # what lies further down the canvas keeps its distance, so that no page comes to cover it
        end = pages.sheets[-1].box.bottom
        below = [key for key in contents[None] if (content := sketch.content(key)) and content.box.top > end]
        drops.setdefault(max(top - GAP - end, 0), []).extend(below)
    return Edit.merged([_shifted(elements, name, drops), Edit(name, pages=changed, keeps_reading=True)])


def _first_corner(sketch: Sketch, size: complex, otherwise: complex) -> complex:
    """A first page goes under what there is, if that fits on it, and otherwise well below."""
    if not (box := sketch.index.bounds()):
        return otherwise
    if box.width + 2 * _MARGIN < size.real and box.height + 2 * _MARGIN < size.imag:
        return box.corner - _MARGIN * (1 + 1j)
    return complex(box.left, box.bottom + size.real)


def add_page(elements: Elements, number: int, size: complex, ruling: str, corner: complex = 0j) -> Edit:
    """It becomes the page of this number. `corner` is where the first page of an empty sketch goes."""
    sketch = elements.sketch
    pages = Pages(sketch)
    order = list(zip(pages.keys, pages.sheets, strict=True))
    corner = pages.sheets[0].box.corner if order else _first_corner(sketch, size, corner)
    order.insert(number, (sketch.new_id(), Sheet(box_of_size(size, corner), ruling)))
    return _restacked(elements, "Add a page", order, corner.imag)


def move_page(elements: Elements, number: int, to: int) -> Edit:
    """What is on it goes with it. Pages are numbered from 0."""
    pages = Pages(elements.sketch)
    order = list(zip(pages.keys, pages.sheets, strict=True))
    order.insert(to, order.pop(number))
    return _restacked(elements, "Move a page", order, pages.sheets[0].box.top)


def delete_page(elements: Elements, number: int) -> Edit:
    """What is on it is erased, and the later pages close up."""
    pages = Pages(elements.sketch)
    order = [pair for at, pair in enumerate(zip(pages.keys, pages.sheets, strict=True)) if at != number]
    closing_up = _restacked(elements, "Delete a page", order, pages.sheets[0].box.top)
    return Edit.merged([closing_up, erase(elements, pages.contents()[number])])


def change_paper(elements: Elements, number: int, size: complex, ruling: str) -> Edit:
    """What is on the page stays where it is, and later pages make way."""
    pages = Pages(elements.sketch)
    order = list(zip(pages.keys, pages.sheets, strict=True))
    key, sheet = order[number]
    order[number] = key, Sheet(box_of_size(size, sheet.box.corner), ruling)
    return _restacked(elements, "Change the paper", order, pages.sheets[0].box.top)


def insert_space(elements: Elements, place: complex, height: float) -> Edit:
    """Moves down all that is below this place, or with a negative height closes up as much as is empty.

    On a page, only what is on that moves. The page grows if it must, unless it has a background.
    """
    sketch, name = elements.sketch, "Insert space"
    pages = Pages(sketch)
    number = pages.holding(place)
    own = [(keys, box) for keys, box in wholes(sketch) if pages.holding(box.centre) == number]
    below = [(keys, box) for keys, box in own if box.centre.imag > place.imag]
    if not below:
        return Edit(name)
    block = Box.union(box for _, box in below)
    sheet = None if number is None else pages.sheets[number]
    ceiling = max(
        [box.bottom for _, box in own if box.centre.imag <= place.imag] + ([sheet.box.top] if sheet else []),
        default=-math.inf,
    )
    height = max(height, min(ceiling + _LEAST_ROOM - block.top, 0))
    if sheet and sheet.blob:
        height = min(height, max(sheet.box.bottom - block.bottom, 0))
    moved = _shifted(elements, name, {height: [key for keys, _ in below for key in keys]})
    if number is None or not sheet or sheet.blob or block.bottom + height <= sheet.box.bottom:
        return moved
    size = complex(sheet.box.width, block.bottom + height + _MARGIN - sheet.box.top)
    return Edit.merged([moved, change_paper(elements, number, size, sheet.ruling)])
