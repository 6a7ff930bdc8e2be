"""Gathers changes to elements, and works out all that must follow from them, as one edit."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from sketchapp.document.elements import BESIDE, DRAFT, Element
from sketchapp.document.records import Content, Note
from sketchapp.document.sketch import Edit
from sketchapp.editing import accepting
from sketchapp.editing.drafts import Elements
from sketchapp.ink.geometry import Box, from_xy, hull_of
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.vocabulary import CONNECTORS, Role, Symbol
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form

_TEXT_MARGIN = 0.3  # of the type size, between bare text and a connector that ends on it
_TEXT_ROUNDING = 0.4  # the radius of that margin's corners, as a share of its shorter side


class Editor:
    """Nothing changes in the sketch until its edit is made. An element is named by its key, which is its first stroke.

    Whatever is changed is accepted: it is stored with the meaning that it has now, and is never read again.
    """

    def __init__(self, elements: Elements) -> None:
        self.before, self.sketch, self.vocabulary = elements, elements.sketch, elements.vocabulary
        self.changed: dict[int, Element] = {}
        self.content: dict[int, Content | None] = {}
        self.tables: dict[str, dict[Any, Any]] = {"depths": {}, "groups": {}, "corrections": {}, "elements": {}}
        self._removed: set[int] = set()
        self._retied: set[int] = set()  # what is new, or now names or lies in something else
        self.routed: set[int] = set()  # connectors and nets that are where they should be already
        self.reshaped: set[int] = set()  # nodes that have another outline in the same frame
        self.carried: dict[int, Placement] = {}  # what has moved without changing shape

    # Looking

    def get(self, anchor: int | None) -> Element | None:
        """The element that a stroke belongs to, as it now is."""
        if anchor is None or anchor in self.changed:
            return None if anchor is None else self.changed[anchor]
        element = self.before.get(anchor)
        return None if not element or element.key in self._removed else self.changed.get(element.key, element)

    def __getitem__(self, key: int) -> Element:
        element = self.get(key)
        assert element, "there is no such element"
        return element

    def near(self, box: Box) -> list[Element]:
        """Elements as they now are, that are in this box."""
        there = (
            each for each in self.before.near(box) if each.key not in self._removed and each.key not in self.changed
        )
        return [*there, *(each for each in self.changed.values() if self.box(each).meets(box))]

    def referrers(self, element: Element) -> list[Element]:
        """Those that named it, ended on it or were linked to it before the edit, as they now are."""
        return [now for other in self.before.referrers(element) if (now := self.get(other.key))]

    def texts_of(self, element: Element) -> list[Element]:
        """The texts that name it."""
        found = self._with_retied(self.before.referrers(element))
        return [other for other in found if other.item.is_text and other.item.of in element.strokes]

    def _with_retied(self, found: Iterable[Element]) -> list[Element]:
        keys = dict.fromkeys([*(element.key for element in found), *self._retied])
        return [now for key in keys if (now := self.get(key))]

    def children(self, element: Element) -> list[Element]:
        """What a node contains directly, its own text included."""
        if not self.is_node(element):
            return []
        was = self.before.get(element.key)
        inside = self._with_retied(self.before.near(self.box(was, before=True)) if was else ())
        return [other for other in inside if other.parent in element.strokes]

    def symbol(self, element: Element) -> Symbol:
        return self.vocabulary.symbol(element.item.label)

    def is_node(self, element: Element) -> bool:
        return not element.item.is_text and self.symbol(element).role is Role.NODE

    def is_join(self, element: Element) -> bool:
        """Whether it is a connector or a net."""
        return not element.item.is_text and self.symbol(element).role in (*CONNECTORS, Role.NET)

    def is_caption(self, element: Element) -> bool:
        """Whether it is text beside what it names. It goes where that goes, whatever it happens to lie in."""
        return element.item.is_text and element.stands == BESIDE and self.get(element.item.of) is not None

    def content_of(self, key: int, before: bool = False) -> Content | None:
        """As it now is, or with `before` as it was. None if it is gone."""
        return self.sketch.content(key) if before or key not in self.content else self.content[key]

    def ink(self, element: Element, before: bool = False) -> list[Stroke]:
        return [each for key in element.strokes if isinstance(each := self.content_of(key, before), Stroke)]

    def note(self, element: Element) -> Note | None:
        """What it says, if it is typed text."""
        return content if isinstance(content := self.content_of(element.key), Note) else None

    def pixel(self, element: Element) -> float:
        """The world size of a pixel as it was written."""
        first = self.content_of(element.key)
        return first.pixel if isinstance(first, Stroke) else first.size / Note.size if isinstance(first, Note) else 1.0

    def box(self, element: Element, before: bool = False) -> Box:
        """Round what is shown of it. With `before`, its content is taken as it was."""
        return element.box or self.content_box(element, before)

    def content_box(self, element: Element, before: bool = False) -> Box:
        """Round its ink, by which the diagram judges what lies in what."""
        return Box.union(each.box for key in element.strokes if (each := self.content_of(key, before)))

    def frame(self, element: Element, before: bool = False) -> Box:
        """The box that resizing changes, and in whose shares a port is given."""
        return element.form.box if element.form else self.box(element, before)

    def outline(self, element: Element, before: bool = False) -> Form | None:
        """What a connector stops at. None for something that has no inside, such as another line."""
        if element.form or self.is_join(element):
            return element.form
        box = self.box(element, before)
        if element.item.is_text:
            return Form("text", box.grown(_TEXT_MARGIN * min(box.height, box.width)), rounding=_TEXT_ROUNDING)
        hull = hull_of(*(stroke.points for stroke in self.ink(element, before)))
        corners = box.shares(from_xy(shapely.get_coordinates(hull))) if hull.area else np.array(RECTANGLE)
        return Form("ink", box, curves.polygon(corners))

    # Changing

    def put(self, element: Element) -> None:
        """Stores this in place of the element that has its key, or as a new one."""
        self.changed[element.key] = element
        self._removed.discard(element.key)
        was = self.before.get(element.key)
        if not was or (was.key, was.parent, was.item.of) != (element.key, element.parent, element.item.of):
            self._retied.add(element.key)

    def accept(self, elements: Iterable[Element]) -> None:
        """Has these stored as they are, unless they have been changed already."""
        for element in elements:
            self.changed.setdefault(element.key, element)

    def remove(self, element: Element) -> None:
        """It is an element no more, and whatever is left of its ink is read again."""
        self.changed.pop(element.key, None)
        self._removed.add(element.key)
        if element.id != DRAFT:
            self.tables["elements"][element.id] = None

    def carry(self, elements: Iterable[Element], by: Placement, loose: Iterable[int] = ()) -> None:
        """Moves just these, and this `loose` content, as they are."""
        moving = list(elements)
        for element in moving:
            self.put(element.moved(by))
            self.carried[element.key] = self.carried.get(element.key, Placement()).then(by)
        for key in {*loose, *(stroke for element in moving for stroke in element.strokes)}:
            if content := self.content_of(key):
                moved = content.moved(by)
                self.content[key] = moved.checked() if isinstance(moved, Stroke) else moved

    def set_ink(self, strokes: Iterable[Stroke]) -> None:
        """Adds these strokes, or replaces those with their ids. Raises SketchError for one past a limit."""
        self.content |= {stroke.id: stroke.checked() for stroke in strokes}

    def edit(self, name: str, keeps_reading: bool = True) -> Edit:
        """Without `keeps_reading`, the ink around is read again, as it should be after drawing or erasing."""
        accepting.accept_surroundings(self)
        tables: Mapping[str, dict[Any, Any]] = {table: dict(changes) for table, changes in self.tables.items()}
        for element in self.changed.values():
            key = self.sketch.new_id() if element.id == DRAFT else element.id
            item = element.item if element.item.accepted else replace(element.item, accepted=True)
            if element is not self.sketch.elements.get(key) or item is not element.item:
                tables["elements"][key] = replace(element, id=key, item=item)
        keeps_reading &= not self._removed  # what is left of those must be read again
        return Edit.of_content(name, self.sketch, self.content, **tables, keeps_reading=keeps_reading)
