"""Keeps connectors and nets on what they join, with their ink and their labels."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.document.elements import Element
from sketchapp.editing import bending, courses, nets
from sketchapp.editing.courses import End
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import (
    Box,
    Points,
    as_line,
    distances_along,
    heading,
    nearest_on,
    path_length,
    points_at,
    resample,
)
from sketchapp.ink.stroke import Placement
from sketchapp.render import curves
from sketchapp.render.connectors import DETOUR, ELBOWED, STRAIGHT, Course

_LABEL_GAP = 5.0  # pixels between a connector and a label beside it
_ON_THE_LINE = 0.25  # of a label's height: one this near its connector was written on it
_AT_END = 0.3  # of a connector's length
_SAME_WAY = 0.05  # radians: where a connector has turned by less, its label keeps its very offset
_MOST_AVOIDED = 60  # elements that change at once; past this, connectors that they come to lie on are left alone
_MOST_OBSTACLES = 24  # the nearest; a route's cost grows with the square of their number
_ROUTE_REACH = 6 * courses.MARGIN  # pixels round its ends, within which a route minds other things
_MOST_POINTS = 400


def met_by(editor: Editor, join: Element) -> list[Element]:
    """What a connector ends on, or what a net meets."""
    if join.connector:
        met = [editor.get(join.item.source), editor.get(join.item.target)]
    else:
        backwards = (other for other in editor.referrers(join) if not set(other.item.links).isdisjoint(join.strokes))
        met = [*map(editor.get, join.item.links), *backwards]
    return list({other.key: other for other in met if other}.values())


def shaft_of(join: Element) -> Points:
    """The connector's course as a path."""
    assert join.connector
    return curves.flattened(join.connector.course.curve)


def is_rail(editor: Editor, element: Element) -> bool:
    """Whether it is something that a connector's end slides along, as a message's does along a lifeline."""
    return bool(element.connector) or (editor.is_node(element) and not editor.symbol(element).movable)


def joins_two_nodes(editor: Editor, join: Element) -> bool:
    met = met_by(editor, join)
    return bool(join.connector) and len(met) == 2 and not any(is_rail(editor, each) for each in met)


def ends_of(editor: Editor, join: Element) -> tuple[tuple[complex, complex], tuple[End, End]]:
    """Where each end aimed before the edit, and the ends as they are to be."""
    was = editor.before.get(join.key)
    was = was if was and was.connector else join
    shaft, pixel, by = shaft_of(was), editor.pixel(join), editor.carried.get(join.key, Placement())
    aims, ends = [], []
    for at, (anchor, path) in enumerate(((join.item.source, shaft), (join.item.target, shaft[::-1]))):
        tip, node, port = complex(path[0]), editor.get(anchor), join.ports[at]
        if not node:
            aims.append(tip)
            ends.append(End.at(tip * by.scale + by.shift))
            continue
        earlier = editor.before.get(node.key)
        if by != Placement() and node.key not in editor.carried and is_rail(editor, node):
            box = editor.box(node)
            aims.append(tip)
            ends.append(End.at(tip + (by.shift.real if box.width > box.height else 1j * by.shift.imag)))
            continue
        if node.connector and earlier and earlier.connector:
            aims.append(tip)
            ends.append(End.at(_carried_on_line(tip, shaft_of(earlier), shaft_of(node))))
            continue
        old, new, outline = editor.frame(earlier or node, bool(earlier)), editor.frame(node), editor.outline(node)
        before = next((point for point in path.tolist() if abs(point - tip) > pixel), tip)
        was_met = editor.outline(earlier or node, bool(earlier))
        aims.append(tip if port is not None else courses.aim_of(tip, before, complex(path[-1]), was_met, pixel))
        new_tip, new_aim = new.places(old.shares(np.array([tip, aims[-1]])) if port is None else [port, port]).tolist()
        ends.append(End(new_tip, new_aim, outline))
    return (aims[0], aims[1]), (ends[0], ends[1])


def _carried_on_line(place: complex, old: Points, new: Points) -> complex:
    """Where a place beside a line is once the line has moved: as far along it, and as far off."""
    share = np.array([np.nan_to_num(as_line(old).project(shapely.Point(place.real, place.imag), normalized=True))])
    return place + complex((points_at(new, share) - points_at(old, share))[0])


def surroundings(editor: Editor, join: Element, ends: tuple[End, End]) -> tuple[list[Box], list[Points]]:
    """The nodes that a square route between these ends should go round, and the routes that it should keep off."""
    span = Box.around(np.array([end.tip for end in ends]))
    region, met = span.grown(_ROUTE_REACH * editor.pixel(join)), {other.key for other in met_by(editor, join)}
    others = [other for other in editor.near(region) if other.key not in met and other.key != join.key]
    boxes = [editor.box(other) for other in others if editor.is_node(other)]
    boxes = [box for box in boxes if box.meets(region) and not any(box.holds(end.aim) for end in ends)]
    siblings = (other for other in others if other.connector and met & {end.key for end in met_by(editor, other)})
    taken = [shaft_of(other) for other in siblings if other.key in editor.routed or other.key not in editor.changed]
    return sorted(boxes, key=lambda box: abs(box.centre - span.centre))[:_MOST_OBSTACLES], taken


def set_course(editor: Editor, join: Element, course: Course, with_ink: bool = True) -> None:
    """Its ink is laid along the new course, and its labels keep their places beside it."""
    assert join.connector
    moved = replace(join, connector=join.connector._replace(course=course))
    old, new, pixel = shaft_of(join), shaft_of(moved), editor.pixel(join)
    editor.put(moved)
    editor.routed.add(join.key)
    editor.carried.pop(join.key, None)
    if with_ink or join.as_ink:
        editor.set_ink(stroke.bent_to(bending.bend(stroke.points, old, new, pixel)) for stroke in editor.ink(join))
    for text in editor.texts_of(join):
        editor.carry([text], Placement(1, _label_shift(editor.box(text), old, new, pixel)))


def end_on(editor: Editor, node: Element | None, place: complex, port: complex | None = None) -> End:
    """An end that is let go at this place: on this node, at this port or sliding round it, or else in the open."""
    outline = editor.outline(node) if node else None
    if node and port is not None:
        return End.at(complex(editor.frame(node).places([port])[0]), outline)
    if node and node.connector:
        return End.at(complex(nearest_on(shaft_of(node), np.array([place]))[0]))
    return End.aimed_at(outline) if outline else End.at(place)


def route_afresh(editor: Editor, join: Element, ends: tuple[End, End], style: str, with_ink: bool = True) -> None:
    """Gives a connector a new course of this style, or a loop if both ends are on one node."""
    source, target = editor.get(join.item.source), editor.get(join.item.target)
    if source and target and source.key == target.key and (outline := editor.outline(source)):
        course = courses.loop_on(outline, editor.pixel(join))
    else:
        obstacles, taken = surroundings(editor, join, ends) if style == ELBOWED else ([], [])
        course = courses.afresh(style, ends, obstacles, editor.pixel(join), taken)
    set_course(editor, join, course, with_ink)


def rejoin(editor: Editor, join: Element, source: int | None, target: int | None) -> None:
    """Makes a connector run from one element to another. None leaves that end as it is."""
    assert join.connector
    old = [editor.get(join.item.source), editor.get(join.item.target)]
    new = [editor.get(said) or was for said, was in zip((source, target), old, strict=True)]
    if new == old:
        return
    joined = join.with_item(source=new[0] and new[0].key, target=new[1] and new[1].key)
    if new == old[::-1]:  # it keeps its course, and its heads change ends
        connector = join.connector.along(join.connector.course.points[::-1])
        editor.put(replace(joined, connector=connector, ports=join.ports[::-1], as_ink=False))
        editor.routed.add(join.key)
        return
    first, last = (
        end if node is was else end_on(editor, node, end.tip)
        for end, node, was in zip(ends_of(editor, join)[1], new, old, strict=True)
    )
    ports = [port if node is was else None for port, node, was in zip(join.ports, new, old, strict=True)]
    route_afresh(editor, replace(joined, ports=(ports[0], ports[1])), (first, last), join.connector.course.style)


def _place_of_label(along: float, old_length: float, new_length: float) -> float:
    """One in the middle keeps its share of the way. One at an end belongs to that end, and gets no further from it."""
    share = along / old_length
    if share < _AT_END:
        return min(along, share * new_length)
    return max(new_length - (old_length - along), share * new_length) if share > 1 - _AT_END else share * new_length


def _label_shift(box: Box, old: Points, new: Points, pixel: float) -> complex:
    old, new_length = resample(old, 2 * pixel, most=_MOST_POINTS), path_length(new) + 1e-9
    at, old_along = int(np.abs(old - box.centre).argmin()), distances_along(old)
    along = _place_of_label(float(old_along[at]), float(old_along[-1]) + 1e-9, new_length)
    before, place, after = points_at(new, np.array([along - pixel, along, along + pixel]) / new_length).tolist()
    old_way, new_way = heading(old[min(at + 1, len(old) - 1)] - old[max(at - 1, 0)]), heading(after - before)
    offset = box.centre - complex(nearest_on(old, np.array([box.centre]))[0])
    if abs(offset) < _ON_THE_LINE * box.height or abs(new_way - old_way) < _SAME_WAY:
        return place + offset - box.centre
    aside = 1j * new_way * (1 if (offset / old_way).imag >= 0 else -1)
    reach = abs(aside.real) * box.width / 2 + abs(aside.imag) * box.height / 2 + _LABEL_GAP * pixel
    return complex(place + aside * reach - box.centre)


def _follow(editor: Editor, join: Element, with_ink: bool) -> None:
    met = met_by(editor, join)
    if join.connector and not editor.symbol(join).movable and not any(other.key in editor.changed for other in met):
        return  # a lifeline does not follow the bars on it
    moves = {editor.carried.get(other.key) for other in met}
    if moves <= {editor.carried.get(join.key)} and join.key in editor.carried:
        return
    if len(moves) == 1 and (by := moves.pop()) and len(met) > 1 and join.key not in editor.carried:
        editor.carry([join, *(text for text in editor.texts_of(join) if text.key not in editor.carried)], by)
        return
    was = editor.before.get(join.key)
    if not join.connector or not was or not was.connector:
        _stretch(editor, join, met)
        return
    old_aims, ends = ends_of(editor, join)
    course = was.connector.course
    is_loop = len(met) == 1 and None not in (join.item.source, join.item.target)
    if is_loop and editor.is_join(met[0]):  # a line has no width to stretch a loop by
        shifts = np.array([end.tip for end in ends]) - course.points[[0, -1]]
        course = course._replace(points=course.points + np.linspace(shifts[0], shifts[1], len(course.points)))
    elif is_loop:
        old = editor.frame(editor.before.get(met[0].key) or met[0], before=True)
        course = course._replace(points=editor.frame(met[0]).places(old.shares(course.points)))
    else:
        obstacles, taken = surroundings(editor, join, ends)
        course = courses.rerouted(course, old_aims, ends, obstacles, editor.pixel(join), taken)
    set_course(editor, join, course, with_ink)


def _stretch(editor: Editor, net: Element, met: list[Element]) -> None:
    moves = [
        nets.Move(editor.frame(editor.before.get(each.key) or each, before=True), editor.frame(each)) for each in met
    ]
    if moves and (ink := editor.ink(net, before=True)):
        region = Box.union([*(move.new for move in moves), *(stroke.box for stroke in ink)])
        others = [each for each in editor.near(region) if each.key != net.key]
        others.sort(key=lambda each: abs(editor.box(each).centre - region.centre))
        parts = [editor.box(each) for each in others if editor.is_node(each)][:_MOST_OBSTACLES]
        wires = [stroke.points for each in others if editor.is_join(each) for stroke in editor.ink(each)]
        drawn = [stroke.points for stroke in ink]
        paths = nets.followed(drawn, moves, parts, wires, ink[0].pixel)
        editor.set_ink(  # in the pens that it has now
            stroke.bent_to(new)
            for stroke, old, new in zip(editor.ink(net), drawn, paths, strict=True)
            if new is not old
        )
    editor.put(net)
    editor.carried.pop(net.key, None)


def _disturbed_by(editor: Editor, node: Element) -> Iterator[Element]:
    """The connectors that a moved node has come to lie on, and those that no longer need to go round it."""
    was = editor.before.get(node.key)
    if not was or not node.form or not was.form or was.form.box == node.form.box or len(editor.changed) > _MOST_AVOIDED:
        return
    box, old, pixel = editor.box(node), editor.box(was), editor.pixel(node)
    for join in (*editor.before.near(box), *editor.before.near(old.grown(2 * courses.MARGIN * pixel))):
        if join.connector and join.key not in editor.changed and not join.as_ink:
            met, style, points = met_by(editor, join), *join.connector.course
            is_between_nodes = len(met) == 2 and all(each.form and each.key != node.key for each in met)
            is_covered = style in (STRAIGHT, ELBOWED) and courses.passes_through(points, [box], pixel)
            if (
                is_between_nodes
                and (style == DETOUR or is_covered)
                and not any(map(box.holds, points[[0, -1]].tolist()))
            ):
                yield join


def _follow_once(editor: Editor, key: int, with_ink: bool, is_certain: bool = True) -> None:
    """A line that it ends on is brought along first. Unless `is_certain`, it may turn out that nothing has moved."""
    if key in editor.routed or not (join := editor.get(key)):
        return
    editor.routed.add(key)
    for other in met_by(editor, join):
        if other.connector:
            _follow_once(editor, other.key, with_ink, is_certain=False)
    if is_certain or key in editor.carried or any(_has_moved(editor, other) for other in met_by(editor, join)):
        _follow(editor, editor[key], with_ink)


def _has_moved(editor: Editor, element: Element) -> bool:
    was = editor.before.get(element.key)
    if not was or element.key not in editor.changed:
        return False
    return element.key in editor.reshaped or editor.frame(was, before=True) != editor.frame(element)


def follow_ends(editor: Editor, with_ink: bool = True) -> None:
    """Brings every connector and net to what it joins. Some end on others, so it goes on until none is left."""
    seen: set[int] = set()
    while waiting := [editor[key] for key in editor.changed.keys() - seen]:
        seen.update(element.key for element in waiting)
        joins = {element.key for element in waiting if editor.is_join(element) and element.key in editor.carried}
        for element in waiting:
            if _has_moved(editor, element):
                others = (*editor.referrers(element), *editor.before.among(element.item.links))
                joins.update(other.key for other in others if editor.is_join(other))
        joins.update(join.key for element in waiting for join in _disturbed_by(editor, element))
        for key in sorted(joins):
            _follow_once(editor, key, with_ink)
