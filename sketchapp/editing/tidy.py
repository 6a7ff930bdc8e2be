"""Tidy: evens out the sizes, places and labels of a diagram, and keeps the layout that its author gave it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.arranging.evening import Frames, Piece, evened
from sketchapp.beautify.connectors import attached
from sketchapp.beautify.diagram import Diagram
from sketchapp.document.elements import BESIDE, CENTRED, Element
from sketchapp.document.sketch import Edit
from sketchapp.editing import moving, routes
from sketchapp.editing.belonging import Belonging, ground_of
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.even_labels import NEAR, clear_labels, even_type, holds_nodes, label_share, surroundings
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Points, distances_to, nearest_axis
from sketchapp.render.connectors import ELBOWED, STRAIGHT

_CORE = 0.15  # of a node's shorter side: how far into it a connector or a label may stray
# In pixels:
_NEIGHBOURLY = 80.0  # things further apart than this belong to different diagrams
_TOUCHING = 3.0


def _diagrams(editor: Editor) -> Iterator[list[int]]:
    """The nodes of each, with all that is near them or joined to them."""

    def neighbours(key: int) -> Iterator[int]:
        element = editor[key]
        box = editor.box(element)
        near = editor.before.near(box.grown(min(box.diagonal, _NEIGHBOURLY * editor.pixel(element))))
        related = (*editor.before.referrers(element), *editor.before.among(element.item.anchors))
        yield from (other.key for other in (*near, *related) if other.key not in done)

    done: set[int] = set()
    shapes = [element.key for element in editor.before if editor.is_node(element) or element.connector]
    for keys in components(shapes, neighbours):
        done.update(keys)
        yield sorted(keys)


def is_movable(editor: Editor, node: Element) -> bool:
    """A node that touches or lies across other things means something by that, and so does a frame round a drawing."""
    form = node.form
    if not editor.is_node(node) or not form or form.turn != 1 or not editor.symbol(node).movable:
        return False
    if any(other.connector and not editor.symbol(other).movable for other in editor.referrers(node)):
        return False
    pixel, is_container = editor.pixel(node), holds_nodes(editor, node)
    core = form.area.buffer(-_CORE * min(form.box.width, form.box.height))
    for other in editor.before.near(form.box.grown(NEAR * pixel)):
        is_own = other.item.is_text and other.item.of in node.strokes
        if other.key == node.key or is_own or (is_container and (other.item.is_text or editor.is_join(other))):
            continue
        ground = ground_of(editor, other)
        if other.item.is_text or other.connector:
            is_in_way = core.intersects(ground)
        elif editor.is_node(other) and (ground.contains(form.area) or form.area.contains(ground)):
            is_in_way = form.lines.dwithin(other.form.lines if other.form else ground, _TOUCHING * pixel)
        else:
            is_in_way = form.area.dwithin(ground, _TOUCHING * pixel)
        if is_in_way:
            return False
    return True


def piece_of(editor: Editor, node: Element) -> Piece:
    """What evening out needs to know of a node."""
    box, parent = editor.frame(node), editor.get(node.parent)
    least = min(label_share(editor, node), 1) * complex(box.width, box.height)
    return Piece(box, (node.item.label, bool(np.isclose(box.width, box.height))), parent.key if parent else None, least)


class _Clashes:
    """Finds the nodes that would come near something, or into or out of it, that they were not before."""

    def __init__(self, editor: Editor, keys: list[int], pieces: dict[int, Piece]) -> None:
        self._editor, self._pieces, self._pixel = editor, pieces, editor.pixel(editor[keys[0]])
        self._followed: dict[int, int] = {}  # text that goes along with a node
        self._grounds: dict[int, shapely.Geometry] = {}
        for element in map(editor.__getitem__, keys):
            named = editor.get(element.item.of)
            if named and (named.connector or element.stands == CENTRED):
                continue  # these find new places afterwards
            self._grounds[element.key] = ground_of(editor, element)
            if named and named.key in pieces:
                self._followed[element.key] = named.key
        self._joins = {
            key: {end.key for end in routes.met_by(editor, editor[key])} for key in keys if editor[key].connector
        }
        self._containers = {piece.parent for piece in pieces.values()}
        self._allowed = self._contacts(self._grounds)

    def _contacts(self, grounds: dict[int, shapely.Geometry]) -> set[tuple[int, int, bool, bool]]:
        keys, shapes = list(grounds), np.array(list(grounds.values()))
        first, second = shapely.STRtree(shapes).query(shapes, "dwithin", NEAR * self._pixel)
        overlap, holds = (test(shapes[first], shapes[second]) for test in (shapely.intersects, shapely.contains))
        found = zip(first.tolist(), second.tolist(), overlap.tolist(), holds.tolist(), strict=True)
        return {(keys[one], keys[other], *how) for one, other, *how in found if self._matters(keys[one], keys[other])}

    def _matters(self, one: int, other: int) -> bool:
        """A connector follows its own ends and the borders that it crosses, but no other node may come onto it."""
        if one in self._joins:
            return False
        if other in self._joins:
            return one in self._pieces and one not in self._joins[other] and one not in self._containers
        return one != other

    def __call__(self, frames: Frames) -> set[int]:
        grounds = dict(self._grounds)
        for key, frame in frames.items():
            if form := self._editor[key].form:
                grounds[key] = replace(form, box=frame).area
        for key, node in self._followed.items():
            text = self._editor[key]
            old, is_container = self._pieces[node].box, node in self._containers
            shift = moving.shift_of_text(self._editor.box(text), old, frames[node], text.stands == BESIDE, is_container)
            grounds[key] = shapely.box(*self._editor.box(text).moved(shift))
        contacts = self._contacts(grounds)
        changed = (contacts - self._allowed) | {
            contact for contact in self._allowed - contacts if contact[3] and contact[1] not in self._joins
        }
        return {self._followed.get(key, key) for contact in changed for key in contact[:2]}


def _even_nodes(editor: Editor, keys: list[int]) -> None:
    pieces = {key: piece_of(editor, editor[key]) for key in keys if is_movable(editor, editor[key])}
    for key in [
        key for key in pieces if any(_stays_in(editor, child, pieces) for child in editor.children(editor[key]))
    ]:
        del pieces[key]
    if not pieces:
        return
    pixel = editor.pixel(editor[keys[0]])
    frames = evened(pieces, _Clashes(editor, keys, pieces), pixel)
    if any(not np.allclose(frames[key], piece.box, 0, pixel) for key, piece in pieces.items()):
        for key in sorted(pieces, key=lambda key: -frames[key].diagonal):  # a container before what it holds
            if holds_nodes(editor, editor[key]):
                moving.resize(editor, key, frames[key])
            else:
                moving.place(editor, key, frames[key])


def _stays_in(editor: Editor, child: Element, pieces: dict[int, Piece]) -> bool:
    return editor.is_node(child) and child.key not in pieces


def _level_connectors(editor: Editor) -> None:
    """Of those that have followed their nodes, any that was or has become nearly level or upright is made quite so."""
    joins = [was for key in sorted(editor.routed) if (was := editor.before.get(key)) and not was.as_ink]
    joins = [join for join in joins if join.connector]
    arrivals = Counter(_arrival(editor, join, end) for join in joins for end in (0, -1))
    for join in joins:
        assert join.connector
        course, pixel = join.connector.course, editor.pixel(join)
        nodes = [editor.before.get(join.item.source), editor.before.get(join.item.target)]
        tips = course.points[[0]], course.points[[-1]]
        met = [(node, tip) for node, tip in zip(nodes, tips, strict=True) if node]
        is_on_outlines = all(
            node.form and distances_to(node.form.outline, tip)[0] < _TOUCHING * pixel for node, tip in met
        )
        if course.style in (STRAIGHT, ELBOWED) and join.ports == (None, None) and is_on_outlines:
            source, target = (editor[node.key].form if node else None for node in nodes)
            first, last = (_tip_shift(editor, node, tip) for node, tip in zip(nodes, tips, strict=True))
            is_alone = arrivals[_arrival(editor, join, 0)] == 1, arrivals[_arrival(editor, join, -1)] == 1
            routes.set_course(
                editor, editor[join.key], attached(course, (source, target), (first, last), pixel, is_alone)
            )


def _tip_shift(editor: Editor, node: Element | None, tip: Points) -> complex:
    return complex((editor.frame(editor[node.key]).places(editor.frame(node).shares(tip)) - tip)[0]) if node else 0j


def _arrival(editor: Editor, join: Element, end: int) -> tuple[int | None, complex]:
    """The node at this end, and the way that the connector leaves it."""
    node = editor.get(join.item.target if end else join.item.source)
    tip, next_point = routes.shaft_of(join)[:: -1 if end else 1][:2].tolist()
    return node.key if node else None, nearest_axis(next_point - tip)


def tidy(diagram: Diagram, pack: str) -> Edit:
    """A node whose tidy frame would touch something new stays as it is. The edit is empty if all is tidy already."""
    editor = Editor(Elements.of(diagram, pack))
    diagrams, belonging = list(_diagrams(editor)), Belonging(editor)
    for keys in diagrams:
        _even_nodes(editor, keys)
        even_type(editor, keys, may_grow=False)
    moving.settle(editor)
    _level_connectors(editor)
    for keys in diagrams:
        clear_labels(editor, keys, belonging, keep_distances=True)
        if not editor.changed.keys().isdisjoint(keys):  # a line's type goes by its neighbours', and must not change
            editor.accept(each for each in surroundings(editor, keys) if each.type)
    return editor.edit("Tidy")
