"""Mends gates by their anatomy: a bubble at the nose inverts, a second back makes XOR, and NOT has one input."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, as_line, from_xy, path_length
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.logic.contacts import ink_of
from sketchapp.packs.logic.ends import End, as_point, body_of, ends_of, is_dot, lines_of
from sketchapp.packs.logic.gates import Pose, misfit_of, pose_of
from sketchapp.packs.logic.outlines import CLOSED, inked_share
from sketchapp.packs.logic.symbols import BLOCKS, BUBBLE, GATES, INVERTING, WIRE, WITH_BUBBLE
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Alternative, Item
from sketchapp.recognition.vocabulary import OTHER

_WITHOUT_BUBBLE = {inverted: plain for plain, inverted in WITH_BUBBLE.items()}
_WITH_SHIELD = {"or": "xor", "nor": "xnor"}
_WITHOUT_SHIELD = {shielded: plain for plain, shielded in _WITH_SHIELD.items()}
_BUBBLE_SIZES = (0.1, 0.62)  # of the breadth of its gate
_ROUND = 0.45  # the share of its box that a bubble's hull fills
_GATE_SIZES = (2.5, 24.0)  # times `near`
_STRAIGHT = 0.8  # the span of a straight stroke, over its length
_ONCE_ROUND = 3.0  # the length of a ring's stroke, over its size; a dot's is more
_SHIELD_GAP, _DOUBLED = 0.11, 0.06  # of a gate's length: two backs are this far apart; one gone over twice, less
_NECK = 0.48  # of a gate's length: a bubble that is drawn in one with the body begins within this of the nose
_FITS, _KNOWN_FITS = 0.17, 0.2  # the misfits below which ink is like a standard gate: unknown ink, and a known gate
# The confidence of a label that the network did not give. A guess is enough to show, but too little to export.
_PLAIN_TO_SEE, _GUESSED = 0.92, 0.8
_PLUMP, _GOES_ROUND = 0.45, 1.2  # a ring's shorter side, over its longer; its length, over the two together
_FROM_NOSE, _OFF_AXIS = (-0.25, 2.0), 0.55  # where a bubble is: in its own sizes ahead; in half breadths aside
_CURLED = 1.5  # the length of a stroke that may be a bubble, over its size
_MOST_STROKES = 8  # in a gate
_BODY_SIZES = (1.3, 6.0)  # of its bubble's size
_TWO_INPUTS = 0.4  # half breadths between them
_OUTSIDE = 0.2  # of a bubble's size: how far its middle is from the part that it sits on, at least
_WHOLE_BODY, _STICKS_OUT = 0.15, 0.7  # a body's area, over its size squared; the share of a stub that leads away
_RAYS = (-0.36, -0.12, 0.12, 0.36)  # the places across a gate at which it is probed


def relabel(drawing: Drawing, parts: list[Item], label: str, confidence: float = _GUESSED) -> None:
    """Makes one gate of these."""
    others = (each for each in parts[0].alternatives if each.value != label)
    rest = (Alternative(value, round(chance * (1 - confidence), 3)) for value, chance in others)
    drawing.merge(parts, label, confidence=confidence, alternatives=(Alternative(label, confidence), *rest)[:4])


@lru_cache(maxsize=4096)
def is_ring(stroke: Stroke) -> bool:
    """Whether the stroke goes round a plump area, as a bubble does."""
    box = stroke.box
    is_plump = min(box.width, box.height) > _PLUMP * max(box.width, box.height)
    goes_round = path_length(stroke.points) > _GOES_ROUND * (box.width + box.height)
    return is_plump and goes_round and body_of((stroke,)).area > _ROUND * box.width * box.height


def _is_nose_bubble(stroke: Stroke, body: Pose) -> bool:
    size, place = (stroke.box.width + stroke.box.height) / 2, body.reach(stroke.box.centre)
    beyond = (place.real - 1) * body.length / 2
    is_sized = _BUBBLE_SIZES[0] < size / body.breadth < _BUBBLE_SIZES[1]
    is_at_nose = _FROM_NOSE[0] * size < beyond < _FROM_NOSE[1] * size and abs(place.imag) < _OFF_AXIS
    return is_ring(stroke) and is_sized and is_at_nose


def _body_ink(ink: tuple[Stroke, ...], facing: complex) -> tuple[Stroke, ...]:
    """Less any bubble that has a stroke of its own."""
    for stroke in ink if len(ink) > 1 else ():
        rest = tuple(other for other in ink if other is not stroke)
        if _is_nose_bubble(stroke, Pose.filling(box_around(rest), facing)):
            return rest
    return ink


def _crossings(ink: tuple[Stroke, ...], pose: Pose, across: float) -> np.ndarray:
    """Where a line along the gate meets its ink, from the back, in shares of its length."""
    ray = pose.world(np.array([-pose.length, pose.length]) + 0.5j * across * pose.breadth)
    met = from_xy(shapely.get_coordinates(lines_of(ink).intersection(as_line(ray))))
    return np.sort(pose.local(met).real) / (pose.length + 1e-9) + 0.5


@lru_cache(maxsize=1024)
def anatomy(ink: tuple[Stroke, ...], facing: complex) -> tuple[bool | None, bool | None]:
    """Whether the gate plainly has a bubble, and a second back; None where the ink leaves it open."""
    body = _body_ink(ink, facing)
    pose = Pose.filling(box_around(body), facing)
    rays = [_crossings(body, pose, across) for across in _RAYS]
    # The body is the last stretch along a ray, and a shield the one before it.
    gaps = [[gap for gap in np.diff(ray).tolist() if gap > _DOUBLED] for ray in rays]
    has_shield = all(len(each) >= 2 and each[0] > _SHIELD_GAP and each[1] > _SHIELD_GAP for each in gaps)
    shield = True if has_shield else False if all(len(each) == 1 for each in gaps) else None
    if body != ink:
        return True, shield
    has_neck = any(((ray > 1 - _NECK).sum() > 1) for ray in rays)
    curled = (stroke for stroke in ink if path_length(stroke.points) > _CURLED * stroke.box.diagonal)
    is_small = any(stroke.box.diagonal < _BUBBLE_SIZES[1] * pose.breadth for stroke in curled)
    return (None if has_neck or is_small or shield is None else False), shield


def _wire_ends_at(drawing: Drawing, item: Item, ends: Mapping[End, Item], reach: float) -> list[End]:
    box, body = drawing.box(item).grown(reach), body_of(ink_of(drawing.strokes, item))
    return [end for end in ends if box.holds(end.place) and body.dwithin(end.point, reach)]


def _likeliest(drawing: Drawing, strokes: tuple[int, ...], labels: tuple[str, ...]) -> str:
    return max(labels, key=drawing.chances(strokes).__getitem__)


def _adopt(drawing: Drawing, item: Item, ends: Mapping[End, Item], near: float) -> None:
    """An unknown mark is a gate if it has a gate's shape, with wires at its back and one at its nose."""
    ink = ink_of(drawing.strokes, item)
    reach = max(2 * near, 0.2 * drawing.box(item).diagonal)
    places = [end.place for end in _wire_ends_at(drawing, item, ends, reach)]
    if len(places) < 2 or len(ink) > _MOST_STROKES or min(drawing.box(item).width, drawing.box(item).height) < near:
        return
    facing = pose_of("and", ink, places).facing
    ahead = sum(Pose.filling(drawing.box(item), facing).reach(place).real > 0.5 for place in places)
    body = _body_ink(ink, facing)
    if len(places) - ahead == 1:
        labels: tuple[str, ...] = ("not",) if body != ink else ()
    else:
        labels = tuple(label for label in GATES if label != "not" and (label in INVERTING) == (body != ink))
    if ahead == 1 and labels:
        label = _likeliest(drawing, item.strokes, labels)
        if misfit_of(label, ink, facing) < _FITS:
            relabel(drawing, [item], label)


def _take_stray_outline(drawing: Drawing, gate: Item, near: float) -> None:
    """A gate that is only a bubble has lost its body to the wire that feeds it."""
    ring = drawing.strokes[gate.key]
    for wire in drawing.near(ring.box.grown(near)):
        for stroke in ink_of(drawing.strokes, wire) if wire.label == WIRE else ():
            is_body = _BODY_SIZES[0] < stroke.box.diagonal / ring.box.diagonal < _BODY_SIZES[1] and is_ring(stroke)
            if is_body and stroke.box.grown(near).meets(ring.box):
                relabel(drawing, [gate, replace(gate, strokes=(stroke.id,))], gate.label or "not")
                return


def _mend_gate(drawing: Drawing, gate: Item, ends: Mapping[End, Item], near: float) -> None:
    ink, label, parts = ink_of(drawing.strokes, gate), gate.label or "", [gate]
    met = _wire_ends_at(drawing, gate, ends, near)
    pose = pose_of(label, ink, [end.place for end in met])
    has_bubble, has_shield = anatomy(ink, pose.facing)
    if not has_bubble:
        for other in drawing.near(drawing.box(gate).grown(near)):
            is_loose = other.label in (BUBBLE, "ellipse", OTHER, "not") and len(other.strokes) == 1
            if is_loose and other != gate and _is_own_bubble(drawing, drawing.strokes[other.key], gate, pose):
                parts, has_bubble = [gate, other], True
    if has_bubble is not None:
        label = (WITH_BUBBLE if has_bubble else _WITHOUT_BUBBLE).get(label, label)
    if has_shield is not None:
        label = (_WITH_SHIELD if has_shield else _WITHOUT_SHIELD).get(label, label)
    across = {ends[end].key: place.imag for end in met if (place := pose.reach(end.place)).real < 0}
    if label == "not" and len(across) > 1 and np.ptp(list(across.values())) > _TWO_INPUTS:
        relabel(drawing, parts, _likeliest(drawing, gate.strokes, ("nand", "nor")))
    elif label != gate.label or len(parts) > 1:
        relabel(drawing, parts, label, _PLAIN_TO_SEE)
    elif len(met) >= (2 if label == "not" else 3) and misfit_of(label, ink, pose.facing) < _KNOWN_FITS:
        # Its shape and its wires vouch for its strokes, so that only its label is left in question.
        chance = min(drawing.chances(gate.strokes)[label], _PLAIN_TO_SEE)
        drawing.change(gate, confidence=max(gate.confidence, round(chance, 3)))


def _is_own_bubble(drawing: Drawing, ring: Stroke, gate: Item, pose: Pose) -> bool:
    """Rather than one on the back of the next gate."""
    centre = as_point(ring.box.centre)
    rivals = (other for other in drawing.near(ring.box.grown(ring.box.width)) if other.label in GATES)
    gaps = {other.key: body_of(ink_of(drawing.strokes, other)).distance(centre) for other in rivals}
    gaps.pop(ring.id, None)
    return _is_nose_bubble(ring, pose) and min(gaps, key=gaps.__getitem__, default=None) == gate.key


def _adopt_bubble(drawing: Drawing, item: Item, ends: Mapping[End, Item], near: float) -> None:
    """A small ring between a wire's end and a part is a bubble, though it looks like a 0."""
    ring = drawing.strokes[item.key]
    size, centre = max(ring.box.width, ring.box.height), as_point(ring.box.centre)
    for host in (other for other in drawing.near(ring.box.grown(near)) if other.label in (*GATES, *BLOCKS)):
        body, box = body_of(ink_of(drawing.strokes, host)), drawing.box(host)
        sits_on_it = _OUTSIDE * size < body.distance(centre) < (size + near) / 2
        beyond = (end for end in _wire_ends_at(drawing, item, ends, near / 2) if not body.dwithin(end.point, size / 2))
        if sits_on_it and size < _BUBBLE_SIZES[1] / 2 * min(box.width, box.height) and any(beyond):
            relabel(drawing, [item], BUBBLE, _PLAIN_TO_SEE)
            return


def _free_outlines(drawing: Drawing, near: float) -> None:
    """A wire is no closed loop of a gate's size."""
    for wire in drawing.shapes(WIRE):
        for stroke in ink_of(drawing.strokes, wire):
            is_sized = _GATE_SIZES[0] * near < stroke.box.diagonal < _GATE_SIZES[1] * near
            if is_sized and not is_dot(stroke) and is_ring(stroke) and inked_share((stroke,)) > CLOSED:
                ends = {
                    end: each
                    for each in drawing.shapes(WIRE)
                    for end in _ends_of(drawing, each)
                    if end.stroke != stroke.id
                }
                _adopt(drawing, replace(wire, strokes=(stroke.id,)), ends, near)


def _ends_of(drawing: Drawing, wire: Item) -> list[End]:
    return [end for stroke in ink_of(drawing.strokes, wire) for end in ends_of(stroke)]


def _shed_stubs(drawing: Drawing, gate: Item) -> None:
    """A straight stroke that sticks out of a gate which is whole without it is a wire."""
    ink = ink_of(drawing.strokes, gate)
    for stroke in ink if len(ink) > 1 else ():
        rest, span = tuple(other for other in ink if other is not stroke), stroke.points[-1] - stroke.points[0]
        if is_dot(stroke) or abs(span) < _STRAIGHT * path_length(stroke.points):
            continue
        is_plump = body_of(rest).area > _WHOLE_BODY * box_around(rest).diagonal ** 2
        gaps = sorted(body_of(rest).distance(as_point(complex(end))) for end in stroke.points[[0, -1]])
        if gaps[1] - gaps[0] > _STICKS_OUT * abs(span) and is_plump and inked_share(rest) > CLOSED:
            drawing.put(drawing.read_as([stroke.id], WIRE))
            return


def _is_tie(drawing: Drawing, gate: Item, near: float) -> bool:
    """Whether it is only an open fork whose two ends run into one other gate, as when inputs are tied together."""
    ink = ink_of(drawing.strokes, gate)
    if len(ink) > 1 or len(ends := ends_of(ink[0])) < 2 or inked_share(ink) > CLOSED:
        return False
    ahead = [as_point(end.place + near * end.heading) for end in ends]
    others = (other for other in drawing.near(drawing.box(gate).grown(near)) if other.label in GATES and other != gate)
    bodies = (body_of(ink_of(drawing.strokes, other)) for other in others)
    return any(
        body.area > _WHOLE_BODY * Box(*body.bounds).diagonal ** 2
        and not body.contains(as_point(drawing.box(gate).centre))
        and all(body.dwithin(point, near / 2) for point in ahead)
        for body in bodies
    )


def mend_gates(drawing: Drawing, near: float) -> None:
    """Recovers the gates and bubbles that were missed, then checks each gate's label."""
    _free_outlines(drawing, near)
    for gate in drawing.shapes(*GATES):
        if _is_tie(drawing, gate, near):
            drawing.put(drawing.read_as(gate.strokes, WIRE))
        else:
            _shed_stubs(drawing, gate)
    ends = {end: wire for wire in drawing.shapes(WIRE) for end in _ends_of(drawing, wire)}
    for item in drawing.shapes(OTHER, "triangle"):
        _adopt(drawing, item, ends, near)
    for item in (*drawing.texts(), *drawing.shapes(OTHER, "ellipse")):
        if len(item.strokes) == 1 and is_ring(drawing.strokes[item.key]):
            _adopt_bubble(drawing, item, ends, near)
    for wire in drawing.shapes(WIRE):  # where it was taken for a junction's dot
        for ring in (stroke for stroke in ink_of(drawing.strokes, wire) if is_dot(stroke) and is_ring(stroke)):
            if ring.box.diagonal > near and path_length(ring.points) < _ONCE_ROUND * ring.box.diagonal:
                _adopt_bubble(drawing, replace(wire, strokes=(ring.id,)), ends, near)
    for gate in drawing.shapes(*INVERTING):
        if len(gate.strokes) == 1 and is_ring(drawing.strokes[gate.key]):
            _take_stray_outline(drawing, gate, near)
    for gate in sorted(drawing.shapes(*GATES), key=lambda gate: -drawing.box(gate).diagonal):
        if drawing.reading.item_of(gate.key) is gate and min(drawing.box(gate).width, drawing.box(gate).height) > 0:
            _mend_gate(drawing, gate, ends, near)
