"""Deliberate changes to what a diagram means: what contains what, what a connector joins, and new nodes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.beautify.standard_forms import standard_form
from sketchapp.document.elements import BESIDE, DRAFT, INSIDE, Element, marks_of
from sketchapp.editing import courses, moving, ordering, routes
from sketchapp.editing.editor import Editor
from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box, Points, as_line, distances_to, from_xy, nearest_axis, path_length, points_at
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import SHAPE, Role
from sketchapp.render import curves
from sketchapp.render.connectors import CURVED, ELBOWED, STRAIGHT
from sketchapp.render.scene import Line

PORTS = (0.5 + 0j, 1 + 0.5j, 0.5 + 1j, 0.5j)  # the middles of a node's sides
_NEW_NODE = 120 + 60j  # pixels across and down, for a node that has none beside it to go by
_SHORTEST_CONNECTOR = 70.0  # pixels that are left on each side of a node that is put on a connector


def node_around(editor: Editor, box: Box, among: Iterable[Element] | None = None) -> Element | None:
    """The smallest node that holds this box."""
    around = [
        node
        for node in (filter(editor.is_node, editor.near(box)) if among is None else among)
        if editor.box(node).encloses(box)
        and (outline := editor.outline(node))
        and outline.encloses
        and outline.holds(box.centre)
    ]
    return min(around, key=lambda node: editor.box(node).diagonal, default=None)


def rehome(editor: Editor) -> list[Element]:
    """What has been dragged leaves a container once its middle is outside, and joins one that it is wholly inside.

    Returns the containers that have gained something.
    """
    if not editor.carried:
        return []
    gained, region = [], Box.union(editor.box(editor[key]) for key in editor.carried)
    homes = [each for each in editor.before.near(region) if each.key not in editor.changed and editor.is_node(each)]
    for key in list(editor.carried):
        element = editor[key]
        parent, named = editor.get(element.parent), editor.get(element.item.of)
        is_carried_by_another = any(other and other.key in editor.carried for other in (parent, named))
        if is_carried_by_another or (editor.is_join(element) and not parent):
            continue
        box = editor.box(element)
        home = node_around(editor, box, homes)
        is_still_in = parent is not None and editor.box(parent).holds(box.centre)
        if parent and is_still_in and (not home or editor.box(home).diagonal >= editor.box(parent).diagonal):
            home = parent
        if (home and home.key) != (parent and parent.key):
            editor.put(_with_home(editor, element, home))
            ordering.keep_in_front_of_containers(editor, editor[key])
            if home:
                gained.append(home)
        elif element.stands != BESIDE:
            editor.put(replace(element, stands=INSIDE))  # it stays where it has been put, centred or not
    return gained


def _with_home(editor: Editor, element: Element, home: Element | None) -> Element:
    housed = replace(element, parent=home.key if home else None)
    if not element.item.is_text or (element.stands == BESIDE and element.item.of is not None):
        return housed
    return replace(housed.with_item(of=home.key if home else None), stands=INSIDE if home else BESIDE)


def connector_under(editor: Editor, node: Element) -> Element | None:
    """A connector that runs through the middle of a node which is joined to nothing yet."""
    if not editor.is_node(node) or moving.smallest_frame(editor, node):
        return None
    if any(editor.is_join(other) for other in editor.referrers(node)):
        return None
    box = editor.box(node)
    core = shapely.box(*Box.at(box.centre, box.width / 2, box.height / 2))
    for other in editor.before.near(box):
        if other.key not in editor.carried and routes.joins_two_nodes(editor, other):
            shaft = routes.shaft_of(other)
            if as_line(shaft).intersects(core) and not any(map(box.holds, shaft[[0, -1]].tolist())):
                return other
    return None


def with_own_ink(editor: Editor, element: Element, pen: Stroke) -> Element:
    """Adds an element that nobody drew. Its marks stand in for ink, in the pen of this stroke."""
    lines = (mark for mark in marks_of(element, pen) if isinstance(mark, Line))
    ink = [
        Stroke(
            editor.sketch.new_id(),
            curves.flattened(line.curve),
            style=replace(pen.style, dashed=line.dashed, fill=None),
            zoom=1 / pen.pixel,
        ).rounded()
        for line in lines
    ]
    editor.set_ink(ink)
    made = replace(element.with_item(strokes=tuple(stroke.id for stroke in ink), alternatives=()), id=DRAFT)
    editor.put(made)
    editor.routed.add(made.key)
    return made


def split(editor: Editor, join: Element, node: Element) -> None:
    """The connector now ends at the node, and one like it goes on from there. Its label stays with the first."""
    assert join.connector
    start, finish = routes.ends_of(editor, join)[1]
    middle = routes.end_on(editor, node, editor.box(node).centre)
    style, pixel = ELBOWED if join.connector.course.style == ELBOWED else STRAIGHT, editor.pixel(join)
    onward = replace(join.with_item(source=node.key), ports=(None, join.ports[1]), as_ink=False)
    obstacles = routes.surroundings(editor, onward, (middle, finish))[0]
    course = courses.afresh(style, (middle, finish), obstacles, pixel)
    with_own_ink(editor, replace(onward, connector=join.connector._replace(course=course)), editor.ink(join)[0])
    first = replace(join.with_item(target=node.key), ports=(join.ports[0], None))
    routes.route_afresh(editor, first, (start, middle), style)


def insert_node(editor: Editor, join: Element) -> Element | None:
    """Puts a new node in the middle of a connector, in the style of one that it joins. None if the pack has none."""
    shaft, pixel = routes.shaft_of(join), editor.pixel(join)
    symbols = editor.vocabulary.symbols
    boxes = [label for label, symbol in symbols.items() if symbol.role is Role.NODE and "rectangle" in symbol.figures]
    leaves = [each for each in routes.met_by(editor, join) if each.form and not moving.smallest_frame(editor, each)]
    like = next((each for each in leaves if each.item.label in boxes), None)
    if not (label := like.item.label if like else next(iter(boxes), None)):
        return None
    size = complex(editor.frame(like).width, editor.frame(like).height) if like else _NEW_NODE * pixel
    way = nearest_axis(complex(shaft[-1] - shaft[0]))
    captions = sum(_length_along(editor.box(text), way) for text in editor.texts_of(join))
    needed = abs(size.real if way.real else size.imag) + 2 * _SHORTEST_CONNECTOR * pixel + captions
    if (lacking := needed - path_length(_open_stretch(editor, join))) > 0 and len(routes.met_by(editor, join)) == 2:
        _open_gap(editor, join, way * lacking)
    stretch = _open_stretch(editor, editor[join.key])
    middle = complex(points_at(stretch, np.array([0.5 + captions / 2 / max(path_length(stretch), needed)]))[0])
    frame = Box.at(middle, size.real, size.imag)
    form = replace(like.form, box=frame) if like and like.form else standard_form("rectangle", frame)
    home = node_around(editor, Box.at(frame.centre, 0, 0))
    blank = Element(
        Item(SHAPE, (), label), editor.before.pack, "rectangle", parent=home.key if home else None, form=form
    )
    node = with_own_ink(editor, replace(blank, fill=like.fill if like else None), editor.ink(like or join)[0])
    split(editor, editor[join.key], node)
    return node


def _length_along(box: Box, way: complex) -> float:
    return box.width if way.real else box.height


def _open_stretch(editor: Editor, join: Element) -> Points:
    """The longest part of a connector that crosses no container's edge."""
    shaft = routes.shaft_of(join)
    line, edges = as_line(shaft), [each.form.lines for each in editor.near(Box.around(shaft)) if each.form]
    parts = shapely.get_parts(line.difference(shapely.union_all(edges).buffer(editor.pixel(join)))) if edges else []
    longest = max(parts, key=lambda part: part.length, default=line)
    return from_xy(shapely.get_coordinates(longest if longest.length else line))


def _open_gap(editor: Editor, join: Element, shift: complex) -> None:
    """Moves on every node of the connector's diagram that lies wholly beyond its middle."""

    def neighbours(key: int) -> list[int]:
        element = editor[key]
        others = (*editor.referrers(element), *editor.children(element), *editor.before.among(element.item.anchors))
        return [other.key for other in (*others, editor.get(element.parent)) if other]

    middle = complex(points_at(_open_stretch(editor, join), np.array([0.5]))[0])
    nodes = [editor[key] for key in reachable(join.key, neighbours) if not editor.is_join(editor[key])]
    beyond = [
        node
        for node in nodes
        if node.item.of is None and ((editor.box(node).places([0, 1 + 1j]) - middle) / shift).real.min() > 0
    ]
    moving.move(editor, [stroke for node in beyond for stroke in node.strokes], Placement(1, shift))
    moving.settle(editor)


def end_target(editor: Editor, join: Element, place: complex, reach: float) -> tuple[Element | None, complex | None]:
    """What an end of a connector would join if it were let go here, and at which port if it is near one.

    A container is joined only at its outline, so that an end can be left loose inside it.
    """
    point, found = np.array([place]), []
    for other in editor.before.near(Box.at(place, 4 * reach, 4 * reach)):
        is_bare_text = other.item.is_text and other.item.of is None
        if (editor.is_node(other) or is_bare_text) and (outline := editor.outline(other)):
            is_inside = outline.holds(place) and not moving.smallest_frame(editor, other)
            if is_inside or distances_to(outline.outline, point)[0] < reach:
                found.append(other)
    if not (node := min(found, key=lambda each: editor.box(each).diagonal, default=None)):
        return None, None
    gaps = np.abs(editor.frame(node).places(PORTS) - place)
    return node, PORTS[gaps.argmin()] if gaps.min() < reach and node.form and node.form.turn == 1 else None


def move_end(editor: Editor, join: Element, at: int, place: complex, reach: float) -> Element | None:
    """Takes a connector's start (0) or end (1) to this place. Returns what it now joins there."""
    assert join.connector
    node, port = end_target(editor, join, place, reach)
    ends, ports, anchors = list(routes.ends_of(editor, join)[1]), list(join.ports), [join.item.source, join.item.target]
    ends[at], ports[at], anchors[at] = routes.end_on(editor, node, place, port), port, node.key if node else None
    moved = replace(join.with_item(source=anchors[0], target=anchors[1]), ports=(ports[0], ports[1]))
    style = join.connector.course.style
    routes.route_afresh(editor, moved, (ends[0], ends[1]), style if style in (ELBOWED, CURVED) else STRAIGHT)
    return node


def move_middle(editor: Editor, join: Element, place: complex) -> None:
    """Bends a connector so that it passes through this place."""
    assert join.connector
    ends, style = routes.ends_of(editor, join)[1], join.connector.course.style
    if len(routes.met_by(editor, join)) == 1 and None not in (join.item.source, join.item.target):  # a loop
        points = join.connector.course.points
        pull = np.sin(np.linspace(0, np.pi, len(points))) * (place - middle_of(join))
        routes.set_course(editor, join, join.connector.course._replace(points=points + pull))
    else:
        routes.set_course(editor, join, courses.through(style, ends, place, editor.pixel(join)))


def middle_of(join: Element) -> complex:
    return complex(points_at(routes.shaft_of(join), np.array([0.5]))[0])
