"""Where each part is met. Links say what meets a part, and the ink says at which of its pins."""

from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.graph import Graph, remembered
from sketchapp.ink.geometry import nearest_axis
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.logic.contacts import contacts_of, nearness
from sketchapp.packs.logic.ends import End, arrow_ends, body_of, ends_of, free_ends, lines_of
from sketchapp.packs.logic.gates import Pose, pose_of
from sketchapp.packs.logic.symbols import BLOCKS, CONDUCTORS, GATES, PARTS, WIRE
from sketchapp.recognition.reading import Item

_APART = 0.14  # of a part's shorter side: two ends of one net that are further apart than this are two pins
_NOSE, _ONLY_NOSE = 0.7, 0.1  # how far forward of a gate's middle an output is; and the foremost contact
_SHORT_WIRE = 2.5  # times `near`


class Pin(NamedTuple):
    """Something that meets a part."""

    other: Item  # a wire, a part that touches this one, or a name at a gate's nose
    place: complex  # on the other's ink


def near_for(graph: Graph, item: Item) -> float:
    """The slack for a wire's ends, which goes by the size of the gates that it meets."""
    return nearness(graph.strokes, [item, *graph.reading.linked(item)], graph.pixel(item))


def stored_places(graph: Graph, part: Item, other: Item) -> list[complex]:
    """Where the other met the part when the user first moved either. Since then the ink may have been stretched."""
    element = graph.element(part)
    shares = [share for anchor, share in (element.contacts if element else ()) if anchor in other.strokes]
    return graph.box(part).places(shares).tolist()


@remembered
def loose_ends(graph: Graph, net: Item) -> list[End]:
    """Those of a wire or an arrow, at which it may meet a part."""
    ink = tuple(graph.ink(net))
    return free_ends(ink, near_for(graph, net)) if net.label == WIRE else arrow_ends(ink)


@remembered
def places_met(graph: Graph, net: Item) -> dict[int, list[complex]]:
    """Where a wire meets each part that it is linked to: twice if it ties two inputs, or feeds an output back."""
    parts = [other for other in graph.reading.linked(net) if other.label in PARTS]
    near, ink = near_for(graph, net), tuple(graph.ink(net))
    contacts = contacts_of(loose_ends(graph, net), parts, graph.strokes, near)
    found: dict[int, list[complex]] = {}
    for part in parts:
        box, places = graph.box(part), found.setdefault(part.key, stored_places(graph, part, net))
        if places:
            continue
        apart = max(_APART * min(box.width, box.height), near / 2)
        for end in sorted((end for end in contacts if contacts[end].part == part), key=lambda end: contacts[end].gap):
            if all(_is_another_pin(end, place, apart, near) for place in places):
                places.append(end.place)
        places += [] if places else [_nearest(ink, lines_of(tuple(graph.ink(part))), near)]
    return found


def _is_another_pin(end: End, place: complex, apart: float, near: float) -> bool:
    """Rather than the far end of a very short wire."""
    offset = (place - end.place) / end.heading
    return abs(offset.imag) > apart or abs(offset.real) > _SHORT_WIRE * near


def _nearest(ink: tuple[Stroke, ...], outline: shapely.Geometry, near: float) -> complex:
    """The end nearest to the outline, unless the wire passes much nearer than that."""
    ends = [end for stroke in ink for end in ends_of(stroke)]
    passing = shapely.shortest_line(lines_of(ink), outline)
    end = min(ends, key=lambda end: outline.distance(end.point), default=None)
    return end.place if end and outline.distance(end.point) < passing.length + 2 * near else complex(*passing.coords[0])


@remembered
def pins_of(graph: Graph, part: Item) -> list[Pin]:
    """One for each place where something linked to the part meets it."""
    pins = []
    for other in graph.reading.linked(part):
        if other.is_text and part.label not in GATES:
            continue  # it is written in the part, and is no pin of it
        if stored := stored_places(graph, part, other):
            pins += [Pin(other, place) for place in stored]
        elif other.label in CONDUCTORS:
            pins += [Pin(other, place) for place in places_met(graph, other)[part.key]]
        elif other.label in GATES and part.label in (*GATES, *BLOCKS):
            between = shapely.shortest_line(*(body_of(tuple(graph.ink(each))) for each in (other, part)))
            pins.append(Pin(other, complex(*between.coords[0])))
        elif other.label in PARTS or other.is_text:
            pins.append(Pin(other, graph.box(other).centre))
    return pins


@remembered
def drawn_pose(graph: Graph, gate: Item) -> Pose:
    """As its ink shows it, unless its element says which way it faces."""
    if (element := graph.element(gate)) and element.facing:
        return Pose.filling(graph.box(gate), element.facing)
    return pose_of(gate.label or "", tuple(graph.ink(gate)), [pin.place for pin in pins_of(graph, gate)])


@remembered
def gate_pins(graph: Graph, gate: Item) -> tuple[list[Pin], list[Pin]]:
    """Those at the gate's back, in order across it, and those at its nose."""
    pose, pins = drawn_pose(graph, gate), pins_of(graph, gate)
    reach = {pin: pose.reach(pin.place) for pin in pins}
    foremost = max(pins, key=lambda pin: reach[pin].real, default=None)
    ahead = [pin for pin in pins if reach[pin].real > (_ONLY_NOSE if pin == foremost else _NOSE)]
    return sorted((pin for pin in pins if pin not in ahead), key=lambda pin: reach[pin].imag), ahead


def side_of(graph: Graph, block: Item, place: complex) -> complex:
    """The way that the side nearest to this place faces: 1 for the right, 1j for the bottom."""
    corners = shapely.get_coordinates(
        shapely.simplify(body_of(tuple(graph.ink(block))), 0.06 * graph.box(block).diagonal)
    )
    ring, centre = corners[:, 0] + 1j * corners[:, 1], graph.box(block).centre
    if len(ring) < 4:
        return nearest_axis(place - centre)
    sides = shapely.linestrings(np.stack([corners[:-1], corners[1:]], axis=1))
    at = int(shapely.distance(sides, shapely.Point(place.real, place.imag)).argmin())
    normal = 1j * (ring[at + 1] - ring[at])
    return nearest_axis(normal * np.sign(((ring[at] - centre) / normal).real))
