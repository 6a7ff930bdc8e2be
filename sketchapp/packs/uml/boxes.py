"""Classes, notes and packages: finding their compartments in the ink, and setting them clean."""

from dataclasses import replace
from itertools import pairwise
from statistics import median

import numpy as np
import shapely

from sketchapp.beautify import claims, fitting
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.beautify.tracing import Trace
from sketchapp.beautify.typesetting import stepped
from sketchapp.document.elements import Contact
from sketchapp.ink.geometry import Box, Points, distances_to, from_xy
from sketchapp.packs.doubts import unmarked
from sketchapp.packs.mending.measures import extent
from sketchapp.packs.mending.tips import OPEN, path_of
from sketchapp.packs.mending.walls import rules_of
from sketchapp.packs.mending.writing import list_rows
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.fonts import CAP_HEIGHT, LINE_HEIGHT, text_width
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import Text

_RECTANGLE = curves.polygon(RECTANGLE)
_STRAY = 6.0  # pixels: ink further than this from a relation's shaft and head is something else
_FOLD_SLACK = 1.8  # how much further than a class's a note's ink may be from its rectangle
_LEAST_TAB = 8.0  # pixels high
_PAST_TAB = 0.8  # of a package's width: no tab reaches further
_SMALLEST_TYPE = 11  # pixels
_FOLD = 12  # pixels: the turned corner of a note


def _with_tab(box: Box, points: Points) -> Form:
    """A package's outline, with the tab that stands above the right of its lid, if one does."""
    shares = box.shares(points)
    lid = float(shares.imag[shares.real > _PAST_TAB].min())
    if lid * box.height < _LEAST_TAB:
        return Form("rectangle", box, _RECTANGLE)
    width = float(shares.real[shares.imag < lid / 2].max())
    outline = curves.polygon([0, width, width + 1j * lid, 1 + 1j * lid, 1 + 1j, 1j])
    return Form("rectangle", box, outline, drawing=(outline, curves.polyline([1j * lid, width + 1j * lid])))


def is_stereotype(text: str) -> bool:
    """Whether the line is in guillemets, or says "interface"."""
    return text.startswith(("<", "«")) or unmarked(text).lower().strip("<>«»() ") == "interface"


class UmlDiagram(Diagram):
    """Adds classes, notes and packages to the general looks."""

    own_looks = ("class", "note", "package")

    @remembered
    def traced(self, item: Item) -> Trace:
        """A diamond or a triangle in several strokes is all head, though some of its sides look like more shaft."""
        found = super().traced(item)
        if item.accepted:
            return found
        path = path_of(tuple(self.ink(item)))
        if abs(path.shaft[0] - found.shaft[0]) > abs(path.shaft[-1] - found.shaft[0]):
            path = path._replace(shaft=path.shaft[::-1], tips=path.tips[::-1])
        tail, tip = path.tips
        if not self.symbol(item).head or tail.head or tip.head in (None, OPEN):
            return found
        points = extent(tuple(self.ink(item))).points
        rest = points[np.abs(points - tip.place) > tip.size + _STRAY * self.pixel(item)]
        stray = len(rest) > 0 and distances_to(path.shaft, rest).max() > _STRAY * self.pixel(item)
        return Trace(path.shaft, (None, tip.head), (0, tip.size), found.dashed, bool(stray))

    def rules(self, item: Item) -> list[float]:
        """The height of each rule across a class. Once stored they are not sought again, as resizing bends the ink."""
        if item.label != "class":
            return []
        if item.accepted and (element := self.element(item)) and element.contacts:
            levels = self.box(item).places([contact.share for contact in element.contacts]).imag
            return [float(level) for level in levels[1:-1]]
        return rules_of(tuple(self.ink(item)))

    def own_contacts(self, item: Item) -> tuple[Contact, ...]:
        """Where a class's lids and rules meet its left wall, from the top down."""
        if item.label != "class":
            return ()
        shares = self.box(item).shares(1j * np.array(self.rules(item))).imag
        return tuple(Contact(item.key, 1j * share) for share in (0, *shares.tolist(), 1))

    def compartments(self, item: Item) -> list[list[Item]]:
        """The lines in each. Any that are written over or under the box are left out."""
        rules, box = self.rules(item), self.box(item)
        parts: list[list[Item]] = [[] for _ in range(len(rules) + 1)]
        for text in self.reading.texts_of(item):
            if box.top <= (level := self.box(text).centre.imag) <= box.bottom:
                parts[int(np.searchsorted(rules, level))].append(text)
        return parts

    def own_form(self, item: Item) -> Form | None:
        """Every stroke must lie along the outline or a rule, and the outline along ink."""
        ink, pixel = extent(tuple(self.ink(item))), self.pixel(item)
        if min(ink.box.width, ink.box.height) < _STRAY * pixel:
            return None
        fitted = fitting.fit(("rectangle",), [from_xy(shapely.get_coordinates(ink.hull))]) if ink.hull.area else None
        for box in ([fitted.box] if fitted and item.label != "package" else []) + [ink.box]:
            form = _with_tab(box, ink.points) if item.label == "package" else Form("rectangle", box, _RECTANGLE)
            rules = [np.array([complex(box.left, y), complex(box.right, y)]) for y in self.rules(item)]
            slack = claims.outline_slack(box, pixel) * (_FOLD_SLACK if item.label == "note" else 1)
            if claims.accounts_for([*form.paths, *rules], self.paths(item), slack):
                return form
        return None

    def own_layout(self, item: Item, form: Form) -> Layout:
        """Rows are evenly pitched, the name is centred and members are set left. The box grows to hold them."""
        if item.label == "package":
            return Layout(form)
        parts, box = self.compartments(item), form.box
        lines = {text.key: line for part in parts for text in part if (line := self.writing(text))}
        texts_in = [text for part in parts for text in part]
        if not lines or len(lines) < len(texts_in) or any(map(self.is_typed, texts_in)):  # all stays where it is
            return self._outlined(item, form, {}, self._rules_between(item, box, parts))
        rows = [[[text.key for text in row] for row in list_rows(self, part)] for part in parts]
        spelt = [[" ".join(lines[key].text for key in row) for row in part] for part in rows]
        widest = max(text_width(text, 1, bold=True) for part in spelt for text in part) + 1
        height = sum(len(part) * LINE_HEIGHT + 0.5 for part in rows)
        fitting_size = stepped(min(box.width / widest, box.height / height), self.pixel(item), down=True)
        size = min(median(line.size for line in lines.values()), max(fitting_size, _SMALLEST_TYPE * self.pixel(item)))
        width = max(box.width, widest * size)
        box = Box(
            box.centre.real - width / 2, box.top, box.centre.real + width / 2, box.top + max(box.height, height * size)
        )
        pitch, y, rules, texts = box.height / height, box.top, [], {}
        for number, part in enumerate(rows):
            title = number == 0 and item.label == "class"
            for at, (row, text) in enumerate(zip(part, spelt[number], strict=True)):
                bold = title and not is_stereotype(text)
                x = box.centre.real - text_width(text, size, bold) / 2 if title else box.left + size / 2
                for key in row:
                    texts[key] = Text(
                        lines[key].text,
                        complex(x, y + pitch * (0.25 + (at + 0.5) * LINE_HEIGHT) + CAP_HEIGHT * size / 2),
                        size,
                        lines[key].colour,
                        bold=bold,
                    )
                    x += text_width(lines[key].text + " ", size, bold)
            y += pitch * (len(part) * LINE_HEIGHT + 0.5)
            rules.append(y)
        return self._outlined(item, replace(form, box=box, turn=1), texts, rules[:-1])

    def _rules_between(self, item: Item, box: Box, parts: list[list[Item]]) -> list[float]:
        """Where the rules were drawn, or as near that as keeps them off the type that has been set in each part."""
        drawn = (self.fitted(item) or Form("rectangle", box)).box
        levels = box.places(drawn.shares(1j * np.array(self.rules(item)))).imag.tolist()
        set_in = [[piece.box for text in part for piece in self.stored_type(text)] for part in parts]
        for at, (above, below) in enumerate(pairwise(set_in)):
            highest = max((line.bottom for line in above), default=-np.inf)
            lowest = min((line.top for line in below), default=np.inf)
            levels[at] = min(max(levels[at], highest), lowest)
        return [float(level) for level in levels]

    def _outlined(self, item: Item, form: Form, texts: dict[int, Text], rules: list[float]) -> Layout:
        box = form.box
        if item.label != "note":
            return Layout(
                form, texts, tuple(curves.polyline([complex(box.left, y), complex(box.right, y)]) for y in rules)
            )
        fold = min(_FOLD * self.pixel(item), box.height / 3, box.width / 3)
        across, down = 1 - fold / box.width, 1j * fold / box.height
        cut = replace(form, figure="note", pattern=curves.polygon([0, across, 1 + down, 1 + 1j, 1j]))
        return Layout(cut, texts, (curves.polyline(box.places([across, across + down, 1 + down])),))
