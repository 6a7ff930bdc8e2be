"""What a block is, and what each of its pins is for, from what is written in it and where its wires arrive."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.graph import Graph, remembered
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.logic.ends import as_point, body_of
from sketchapp.packs.logic.names import AS_BITS, Name, name_in, names_at
from sketchapp.packs.logic.outlines import runs_of, taper_of, wedge_in
from sketchapp.packs.logic.pins import Pin, pins_of, side_of, stored_places
from sketchapp.packs.logic.symbols import BUBBLE, FLIP_FLOP, MULTIPLEXER
from sketchapp.recognition.reading import Item

CLOCK, ENABLE, PRESET, CLEAR = "clock", "enable", "preset", "clear"
CLOCK_NAMES = ("CLK", "CK", "CLOCK", "CP", "C", ">", "Φ")
_ROLES = {
    **{name: name for name in "DJKTSRQ"},
    **dict.fromkeys(CLOCK_NAMES, CLOCK),
    **dict.fromkeys(("E", "EN", "G", "CE", "WE", "ENABLE"), ENABLE),
    **dict.fromkeys(("PR", "PRE", "PRN", "SET", "SD", "PRESET"), PRESET),
    **dict.fromkeys(("CL", "CLR", "CLRN", "RST", "RD", "CD", "CLEAR", "RESET"), CLEAR),
    # Letters that a hand cannot be relied on to tell from these, and that no pin of a flip-flop bears.
    "5": "S", "+": "T", "A": "Q",
}  # fmt: skip
_INSET = 1.6  # of a name's height: how far from its pin it may be written, inside the block
_OFF_ROW = 1.0  # and how far to one side
_PAST_MIDDLE = 0.05  # of a block's size: how far into its other half a pin's name may lie
_AT_WEDGE = 0.9  # of a wedge's base: how far from the middle of that its wire may arrive
_TALLEST_NAME, _SHORTEST_NAME = 0.3, 8  # of its block's shorter side, and in pixels
_OFF_CENTRE = 0.25  # how much it counts that a name's middle is off its pin's row
_LEAST_INSET = 0.2  # of a block's shorter side: how deep a pin's name may always lie
_NAMES_REACH = 0.3  # of a block's size


class BlockPin(NamedTuple):
    """A wire at a block, with the name that is written for it."""

    pin: Pin
    side: complex
    name: Name | None
    text: Item | None  # that gives the name
    at_wedge: bool


class Face(NamedTuple):
    """All that a block shows."""

    pins: list[BlockPin]
    title: str
    spare: list[Name]  # written in it, but at no wire
    flow: complex  # from its inputs to its outputs


@remembered
def wedge_of(graph: Graph, block: Item) -> tuple[Points, tuple[Stroke, ...]] | None:
    """The corners of a flip-flop's wedge, and its strokes."""
    ink = graph.ink(block)
    for run in runs_of(ink, min(3, len(ink) - 1)) if block.label == FLIP_FLOP else ():
        rest = tuple(stroke for stroke in ink if stroke not in run)
        if (corners := wedge_in(run, rest)) is not None:
            return corners, run
    return None


def _naming_cost(graph: Graph, block: Item, place: complex, side: complex, text: Item) -> float:
    """Above one, the text is not this pin's name. One inside the block is preferred to one along the wire."""
    box, own = graph.box(text), graph.box(block)
    height = max(min(box.height, _TALLEST_NAME * min(own.width, own.height)), _SHORTEST_NAME * graph.pixel(block))
    local = Box.around((box.places([0, 1 + 1j]) - place) / side)
    aside = max(local.top, -local.bottom, 0) + _OFF_CENTRE * abs(local.centre.imag)
    if own.holds(box.centre):
        is_this_half = ((box.centre - own.centre) / side).real > -_PAST_MIDDLE * own.diagonal
        depth = -local.right / max(_INSET * height, _LEAST_INSET * min(own.width, own.height))
        return max(depth, aside / (_OFF_ROW * height)) if is_this_half else np.inf
    return 0.5 + max(local.left, aside) / (2 * height) if local.centre.real > 0 else np.inf


def _pin_place(graph: Graph, block: Item, pin: Pin) -> complex:
    rim = body_of(tuple(graph.ink(block))).boundary
    return complex(*shapely.shortest_line(rim, as_point(pin.place)).coords[0]) if rim.length else pin.place


def _stored_names(graph: Graph, block: Item, pins: list[Pin]) -> dict[int, Item]:
    """By each pin's place in the list. A name was stored with the very place of its pin."""
    element = graph.element(block)
    texts = (
        [item for item in graph.reading.items_of(each.anchor for each in element.contacts) if item.text]
        if element
        else []
    )
    return {at: text for text in texts for at, pin in enumerate(pins) if pin.place in stored_places(graph, block, text)}


@remembered
def face_of(graph: Graph, block: Item) -> Face:
    """Each pin takes the nearest name that no other pin is nearer to; the rest is the title."""
    box, pins, wedge = graph.box(block), pins_of(graph, block), wedge_of(graph, block)
    around = [item for item in graph.near(box.grown(_NAMES_REACH * box.diagonal)) if item.text and not item.accepted]
    texts = [*around, *(item for item in graph.reading.texts_of(block) if item.text and item not in around)]
    texts = [text for text in texts if all(other == block for other in graph.reading.linked(text))]
    places = [_pin_place(graph, block, pin) for pin in pins]
    sides = [side_of(graph, block, place) for place in places]
    gaps = [abs(place - (wedge[0][0] + wedge[0][2]) / 2) / abs(wedge[0][0] - wedge[0][2]) for place in places if wedge]
    clock = int(np.argmin(gaps)) if gaps and min(gaps) < _AT_WEDGE else None
    options = sorted(
        (cost, at, text.key)
        for at in range(len(pins))
        for text in texts
        if (cost := _naming_cost(graph, block, places[at], sides[at], text)) <= 1
        if at != clock or role_of(name_in(text.text or "")) == CLOCK
    )
    named = _stored_names(graph, block, pins)
    for _, at, key in options:
        if at not in named and graph.reading.items[key] not in named.values():
            named[at] = graph.reading.items[key]
    rest = [text for text in texts if text not in named.values()]
    rest = [text for text in rest if text.accepted or box.holds(graph.box(text).centre)]
    flow = taper_of(body_of(tuple(graph.ink(block)))) if block.label == MULTIPLEXER else 0j
    found = [
        BlockPin(pin, sides[at], name_in(named[at].text or "") if at in named else None, named.get(at), at == clock)
        for at, pin in enumerate(pins)
    ]
    return Face(found, " ".join(graph.rows(rest)), [name_in(text.text or "") for text in rest], flow or 1 + 0j)


def role_of(name: Name | None) -> str | None:
    """What a flip-flop's pin of this name is for. An index, as in Q1, makes no difference."""
    return _ROLES.get(re.sub(r"(?<=[A-Z])\d+$", "", name.text.upper()).replace("QN", "Q")) if name else None


def is_barred(pin: BlockPin) -> bool:
    """Whether its name makes it active when low. A bubble at a barred name only says the same again."""
    name = pin.name
    barred = bool(name and (name.inverted or name.text.upper() in ("QN", "CLRN", "PRN")))
    return barred and pin.pin.other.label != BUBBLE


def has_memory(block: Item, face: Face) -> bool:
    """Whether it is a latch or a flip-flop, by its label, its title or its pins' names."""
    roles = {role_of(name) for name in (*(pin.name for pin in face.pins), *face.spare)}
    is_named_so = bool(re.search(r"(?i)latch|flip|ff\b", face.title))
    fits = all(role_of(pin.name) for pin in face.pins if pin.name)
    return block.label == FLIP_FLOP or is_named_so or (fits and "Q" in roles and not roles.isdisjoint("DJTS"))


def register_roles(face: Face) -> Iterator[tuple[str | None, BlockPin]]:
    """Pins with no names are taken from the top: D or J and K at the left, and Q and its inverse at the right."""
    kind = re.match(r"(?i)(JK|SR|RS|T|D)\W*(ff|flip|latch|$)", face.title.replace("-", "", 1))
    said = {role_of(pin.name) for pin in face.pins}
    unsaid = {-1: [role for role in (kind[1].upper() if kind else "D") if said.isdisjoint("DJKTSR")], 1: ["Q", "Q'"]}
    if "Q" in said:
        unsaid[1] = []
    for pin in sorted(face.pins, key=lambda pin: pin.pin.place.imag):
        role, left = CLOCK if pin.at_wedge else role_of(pin.name), unsaid.get(round(pin.side.real), [])
        if role in ("S", "R") and not said.isdisjoint("DJT"):
            role = PRESET if role == "S" else CLEAR
        elif not role and not pin.name and left:
            role = left.pop(0)
            pin = pin._replace(name=Name("Q", True)) if role == "Q'" else pin
        yield role and role.rstrip("'"), pin


def wire_name(graph: Graph, pin: BlockPin) -> str:
    """The pin's own name, or else that of its wire, in capitals."""
    names = [pin.name] if pin.name else [name_in(text.text or "") for text in names_at(graph, pin.pin.other)]
    return names[0].text.upper() if names else ""


def in_order(graph: Graph, pins: list[BlockPin]) -> tuple[list[BlockPin], bool]:
    """By the numbers in their names, and True, if each has its own; otherwise from the top or the left."""
    across = sorted(pins, key=lambda pin: pin.pin.place.imag if pin.side.real else pin.pin.place.real)
    for names in ([pin.name.text if pin.name else "" for pin in across], [wire_name(graph, pin) for pin in across]):
        digits = [re.search(r"\d+$", name.translate(AS_BITS) if len(name) < 2 else name) for name in names]
        numbers = [int(found[0]) for found in digits if found]
        if len(set(numbers)) == len(pins):
            return [pin for _, pin in sorted(zip(numbers, across, strict=True))], True
    return across, False
