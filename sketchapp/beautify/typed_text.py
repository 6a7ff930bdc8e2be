"""Makes text from the keyboard part of a diagram: a text item for each line, naming what it is in or beside."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.beautify import joining
from sketchapp.beautify.graph import ROW_STEP, Graph, note_id
from sketchapp.beautify.nodes import drawn_area, ink_lines
from sketchapp.document.records import Note
from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, Style
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.reading import Change, Item
from sketchapp.recognition.vocabulary import CONNECTORS, TEXT, Role
from sketchapp.render.scene import Text

REACH = 1.3  # type sizes: how far typed text may be from what it names, or from a connector that ends on it
_USUAL_SIZE = 22.0  # pixels: typed text is taken to have been seen at this size
_MOST_NAMING_WORDS = 3  # in text that names a node from outside it


class TypedText:
    """Keeps a graph's items for typed text in step with the sketch."""

    def __init__(self, graph: Graph, stand_ins: dict[int, Stroke]) -> None:
        self._graph, self._stand_ins = graph, stand_ins
        self._notes: dict[int, Note] = {}
        self._reaches = SpatialIndex()

    def line(self, item: Item) -> Text:
        row, key = divmod(item.key, ROW_STEP)
        return self._notes[key].marks[row]

    def follow(self, changed: Iterable[int], places: Sequence[Box] = ()) -> set[int]:
        """Takes in these notes as they now are, and changes to ink at these places. Returns the stale keys."""
        graph, changed = self._graph, set(changed)
        if not changed and not self._notes:
            return set()
        places = [*places, *(_reach(self._notes[key]) for key in changed & self._notes.keys())]
        stale = self._restate(changed)
        places += [_reach(self._notes[key]) for key in changed & self._notes.keys()]
        near = {key for place in places for key in self._reaches.meeting(place)}
        around = [*places, *(_reach(self._notes[key]) for key in near)] if changed else places
        joins = {item.key for box in around for item in graph.near(box) if self._may_end_on_text(item)}
        stale |= self._take(self._with_typed_ends(graph.as_read.items[key]) for key in sorted(joins))
        near.update(key for join in joins for key in self._reaches.meeting(graph.box(graph.reading.items[join])))
        return stale | self._take(line for key in sorted(near) for line in self._naming(key))

    def _take(self, items: Iterable[Item]) -> set[int]:
        different = [item for item in items if self._graph.reading.items.get(item.key) != item]
        return self._graph.take(Change([], different)) if different else set()

    def keys(self, key: int) -> list[int]:
        """A blank line is no item, unless it is the first, which stands for the whole text."""
        marks = self._notes[key].marks
        return [key + row * ROW_STEP for row, line in enumerate(marks) if line.text.strip() or not row]

    def _restate(self, changed: set[int]) -> set[int]:
        old = [line for key in changed & self._notes.keys() for line in self.keys(key)]
        for line in old:
            del self._stand_ins[line]
        lines = []
        for key in changed:
            self._notes.pop(key, None)
            if note := self._graph.sketch.notes.get(key):
                self._notes[key] = note
                for line in self.keys(key):
                    text = note.marks[line // ROW_STEP]
                    outline = text.box.places([0, 1, 1 + 1j, 1j, 0])
                    self._stand_ins[line] = Stroke(
                        line, outline, style=Style(note.colour), zoom=_USUAL_SIZE / note.size
                    )
                    lines.append(Item(TEXT, (line,), text=text.text, pinned=True))
        self._reaches.update({key: _reach(self._notes[key]) for key in changed & self._notes.keys()}, changed)
        return self._graph.take(Change(old, lines)) if changed else set()

    def _may_end_on_text(self, item: Item) -> bool:
        return not (item.is_text or item.accepted) and self._graph.symbol(item).role in CONNECTORS

    def _with_typed_ends(self, item: Item) -> Item:
        """The recogniser sees only ink, so it cannot know that a connector runs to typed text."""
        graph = self._graph
        if not self._reaches.meeting(graph.box(item)):
            return item
        tips = joining.traced(graph, item).shaft[[0, -1]].tolist()
        source, target = (self._end_at(tip, end) for tip, end in zip(tips, (item.source, item.target), strict=True))
        return item if source == target else replace(item, source=source, target=target)

    def _end_at(self, tip: complex, as_read: int | None) -> int | None:
        here, met = shapely.Point(tip.real, tip.imag), self._graph.reading.item_of(as_read)
        near = self._reaches.meeting(Box.at(tip, 0, 0))
        key = min(near, key=lambda key: (shapely.box(*self._notes[key].box).distance(here), key), default=None)
        if key is None or (met and ink_lines(self._graph, met).distance(here) < REACH * self._notes[key].size):
            return as_read
        return key

    def _naming(self, key: int) -> list[Item]:
        graph = self._graph
        lines = [graph.reading.items[line] for line in self.keys(key)]
        if (element := graph.sketch.element_of(key)) and element.item.accepted:
            held = [replace(line, of=element.item.of, links=element.item.links, accepted=True) for line in lines]
            node = None if graph.reading.item_of(element.item.of) else graph.node_drawn_round(held[0])
            return [replace(line, of=node.key) for line in held] if node else held
        named = self._named_by(lines[0], self._notes[key])
        has_nets = any(symbol.role is Role.NET for symbol in graph.vocabulary.symbols.values())
        links = (named.key,) if named and has_nets else ()
        return [replace(line, of=named.key if named else None, links=links, accepted=False) for line in lines]

    def _named_by(self, first: Item, note: Note) -> Item | None:
        """The nearest thing that takes a label, among those in the same node as the text; failing that, the node."""
        graph, ground = self._graph, shapely.box(*note.box)
        shapes = [item for item in graph.near(_reach(note)) if not item.is_text]
        around = [
            item
            for item in shapes
            if graph.symbol(item).role is Role.NODE and drawn_area(graph, item).contains(ground.centroid)
        ]
        holder = min(around, key=lambda item: graph.box(item).diagonal, default=None)
        gaps = [
            (ink_lines(graph, item).distance(ground), item.key)
            for item in shapes
            if item not in around
            and (not holder or drawn_area(graph, holder).contains(shapely.box(*graph.box(item)).centroid))
            and self._takes_label(item, first, note)
        ]
        gap, nearest = min(gaps, default=(np.inf, 0))
        return graph.reading.items[nearest] if gap <= REACH * note.size else holder

    def _takes_label(self, item: Item, first: Item, note: Note) -> bool:
        graph = self._graph
        symbol = graph.symbol(item)
        if symbol.role in CONNECTORS:
            return first.key not in (note_id(end) for end in (item.source, item.target) if end is not None)
        if symbol.role is Role.NODE:
            if symbol.expects and re.fullmatch(symbol.expects, note.text.strip()):
                return True
            inner = graph.box(item)
            is_blank = not any(other.is_text and inner.holds(graph.box(other).centre) for other in graph.near(inner))
            return is_blank and len(note.text.split()) <= _MOST_NAMING_WORDS
        return symbol.role is Role.NET or (symbol.role is Role.MARK and item.label not in GENERAL_SYMBOLS)


def _reach(note: Note) -> Box:
    return note.box.grown(REACH * note.size)
