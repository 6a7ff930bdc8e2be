"""What a circuit's export would rest on, and is not certain.

One wrong part makes the whole table wrong, so each label must be surer than the canvas asks. The recogniser can be
sure and wrong, so what it says is joined is also checked against the ink.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

import shapely

from sketchapp.beautify.diagram import SURE_TEXT
from sketchapp.beautify.nodes import ink_lines
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box
from sketchapp.notation import OVERBAR
from sketchapp.packs.doubts import Doubt, is_settled, is_unsure, named
from sketchapp.packs.logic.blocks import role_of
from sketchapp.packs.logic.circuit import Circuit
from sketchapp.packs.logic.ends import line_of
from sketchapp.packs.logic.looks import LogicDiagram
from sketchapp.packs.logic.names import is_expression, is_tag, name_in, names_at
from sketchapp.packs.logic.page import circuits_of
from sketchapp.packs.logic.pins import loose_ends, near_for, places_met
from sketchapp.packs.logic.reports import Objection
from sketchapp.packs.logic.symbols import BOX, BUBBLE, GATES, PARTS, WIRE
from sketchapp.recognition.reading import Item

_SURE_PART = 0.9  # the best guess's share among its alternatives
_NAME_LEAD = 5.5  # how many times the chance of all its other readings a name must have
_SERIES_LEAD = 2.0  # is enough for D1 where there is a D0
_TOUCHING, _JOINED = 4.0, 18.0  # pixels: nearer is meant to meet, and further is not meant to
_NAME_REACH = 2.0  # of a name's height: how far from a wire's end it may be written
_SMALL_ONLY = set("abdefghnqrt")  # letters that look unlike their capitals
_PLAIN_NAME = re.compile(r"[^\W\d]\w*(\[\d+\])?|[01]")
_SHORT_OF = 0.2  # of a part's size: how much further from it than that a wire may stop


def _gap(diagram: LogicDiagram, one: Item, other: Item) -> float:
    """In pixels."""
    return float(ink_lines(diagram, one).distance(ink_lines(diagram, other))) / diagram.pixel(one)


def _neighbours(diagram: LogicDiagram, item: Item, pixels: float) -> list[Item]:
    box = diagram.box(item).grown(pixels * diagram.pixel(item))
    return [other for other in diagram.near(box) if other.key != item.key]


def _is_sure_name(diagram: LogicDiagram, text: Item, is_pin: bool, lead: float) -> bool:
    """Readings that come to the same count together: those that differ in case, or that name the same pin."""

    def meaning(value: str) -> tuple[str, bool]:
        name = name_in(value)
        return (is_pin and role_of(name)) or name.text.casefold(), name.inverted

    if not text.alternatives:
        return not is_unsure(diagram, text)
    chances: dict[tuple[str, bool], float] = defaultdict(float)
    for value, chance in text.alternatives:
        chances[meaning(value)] += chance
    best = chances.pop(meaning(text.text or ""), 0)
    is_ahead = best >= lead * (1 - best)
    # The canvas's own test must pass too, but for what the name loses to readings that come to the same.
    return is_ahead and text.confidence * best >= SURE_TEXT * text.alternatives[0].probability


def _continues_a_series(name: str, names: Collection[str]) -> bool:
    numbered = re.fullmatch(r"(\D+)(\d{1,3})", name)
    return bool(numbered and any(f"{numbered[1]}{int(numbered[2]) + step}" in names for step in (-1, 1)))


def _name_trouble(name: str, written: str, spellings: Mapping[str, set[str]]) -> str | None:
    letters = [each for own in spellings.values() for each in own if len(each) == 1 and each != name]
    if not _PLAIN_NAME.fullmatch(name):
        return "does not look like one"
    if len(spellings[name.casefold()]) > 1:
        return "differs from another only in case"
    if name in _SMALL_ONLY and len(letters) > 1 and _SMALL_ONLY.isdisjoint(letters):
        return "is the only small letter among capitals"
    if "=" not in written and 0 < written.count(OVERBAR) < sum(map(str.isalpha, written)):
        return "is only partly barred"
    return None


def _name_troubles(diagram: LogicDiagram, circuit: Circuit) -> Iterator[tuple[Item, str]]:
    at_wires = [text for key in circuit.carried for text in names_at(diagram, diagram.reading.items[key])]
    names = {text: name_in(text.text or "").text for text in at_wires if not is_expression(text.text or "")}
    spellings = defaultdict(set)
    for name in names.values():
        spellings[name.casefold()].add(name)
    for text in (text for text in circuit.names if text in names or text not in at_wires):
        in_series = text in names and _continues_a_series(names[text], names.values())
        if not _is_sure_name(diagram, text, text not in names, _SERIES_LEAD if in_series else _NAME_LEAD):
            yield text, f"{named(text)} is unsure"
        elif text in names and (trouble := _name_trouble(names[text], text.text or "", spellings)):
            yield text, f"{named(text)} {trouble}"


def _is_in_pieces(diagram: LogicDiagram, net: Item) -> bool:
    lines, reach = [line_of(stroke) for stroke in diagram.ink(net)], _JOINED * diagram.pixel(net)

    def meeting(at: int) -> list[int]:
        return [other for other, line in enumerate(lines) if line.dwithin(lines[at], reach)]

    return len(list(components(range(len(lines)), meeting))) > 1


def _unused_ends(diagram: LogicDiagram, net: Item) -> shapely.Geometry:
    """The free ends that are at no pin."""
    at_pins = [place for places in places_met(diagram, net).values() for place in places]
    slack = near_for(diagram, net)
    unused = (end for end in loose_ends(diagram, net) if all(abs(end.place - place) > slack for place in at_pins))
    return shapely.MultiPoint([end.point for end in unused])


def _wire_troubles(diagram: LogicDiagram, net: Item) -> Iterator[str]:
    linked, ends, pixel = diagram.reading.linked(net), _unused_ends(diagram, net), diagram.pixel(net)
    if _is_in_pieces(diagram, net):
        yield "the wire has a gap, and may be two"
    for other in linked:
        if not other.is_text and _gap(diagram, net, other) > _JOINED + _SHORT_OF * diagram.box(other).diagonal / pixel:
            yield f"the wire stops short of {named(other)}"
    for other in _neighbours(diagram, net, _TOUCHING):
        touches = other.label in (*PARTS, WIRE) and ends.dwithin(ink_lines(diagram, other), _TOUCHING * pixel)
        by_a_bubble = any(each in linked for each in diagram.reading.linked(other) if each.label == BUBBLE)
        is_frame = other.label == BOX and not diagram.reading.linked(other)
        if touches and other not in linked and not by_a_bubble and not is_frame:
            yield f"the wire touches {'another' if other.label == WIRE else named(other)} but is not joined to it"
    for other in _neighbours(diagram, net, 2 * _JOINED) if len(linked) < 2 else ():
        if (
            other.label in GATES
            and other not in linked
            and ends.dwithin(ink_lines(diagram, other), 2 * _JOINED * pixel)
        ):
            yield f"the wire ends near {named(other)}, and may be meant to meet it"
    if len({name_in(text.text or "") for text in names_at(diagram, net) if not is_expression(text.text or "")}) > 1:
        yield "the wire has two names"


def _part_troubles(diagram: LogicDiagram, part: Item) -> Iterator[str]:
    if is_tag(diagram, part) and any(other.is_text for other in diagram.reading.linked(part)):
        return  # whatever is round a name at the end of one wire, the name is the wire's
    share = sum(chance for value, chance in part.alternatives if value == part.label) if part.alternatives else 1
    if is_unsure(diagram, part) or share < _SURE_PART:
        yield f"{named(part)} is unsure"
    elif part.label in GATES and diagram.marks(part) is None and not part.keep_ink:
        yield f"{named(part)} does not fit its ink"
    elif part.label == WIRE:
        yield from _wire_troubles(diagram, part)


def _is_in_the_way(diagram: LogicDiagram, item: Item, mark: Item) -> bool:
    """A frame, or a long arrow that only points at the circuit or passes over it, cannot be a part of it."""
    if item.is_text:
        return diagram.box(mark).diagonal < 3 * diagram.box(item).diagonal
    is_long = diagram.box(mark).diagonal > 4 * _JOINED * diagram.pixel(item)
    return not (is_long and mark.label in (BOX, "ellipse", "arrow"))


def _strays(diagram: LogicDiagram, used: Mapping[int, Item]) -> Iterator[tuple[Item, str]]:
    """Ink that the export takes no account of, though it lies where a name, a bar, a bubble or a wire would."""
    for item in used.values():
        pixel = diagram.pixel(item)
        reach = 0.5 * diagram.box(item).height / pixel if item.is_text else _TOUCHING
        for other in _neighbours(diagram, item, max(reach, 4 * _JOINED)):
            if other.key in used:
                continue
            if not other.is_text and _gap(diagram, item, other) < reach and _is_in_the_way(diagram, item, other):
                unjoined = f"the wire touches {named(item)} but is not joined to it"
                yield other, unjoined if other.label == WIRE else "a mark on the circuit is not understood"
            elif other.is_text and item.is_text and _gap(diagram, item, other) < reach:
                yield other, f'"{other.text}" may be part of a name'
            elif other.is_text and item.label == WIRE and not names_at(diagram, item):
                near = _NAME_REACH * min(diagram.box(other).height, 2 * _JOINED * pixel)
                if _unused_ends(diagram, item).dwithin(ink_lines(diagram, other), near):
                    yield other, f'"{other.text}" may name a wire, but is not attached to it'


def _troubles(diagram: LogicDiagram, circuits: Sequence[Circuit]) -> Iterator[tuple[Item, str]]:
    for circuit in circuits:
        yield from ((part, trouble) for part in circuit.items for trouble in _part_troubles(diagram, part))
        yield from _name_troubles(diagram, circuit)
    yield from _strays(diagram, {item.key: item for circuit in circuits for item in (*circuit.items, *circuit.names)})


def _fragments(
    diagram: LogicDiagram, sound: Sequence[Circuit], faulty: Sequence[Circuit]
) -> Iterator[tuple[Item, str]]:
    """A faulty circuit that lies among a sound one's parts may be a piece of it that has come adrift."""
    grounds = [Box.union(map(diagram.box, circuit.items)) for circuit in sound]
    for circuit in faulty:
        ground = Box.union(map(diagram.box, circuit.items)).grown(_JOINED * diagram.pixel(circuit.items[0]))
        if any(map(ground.meets, grounds)):
            yield circuit.items[0], f"{named(circuit.items[0])} is not joined to the circuit beside it"


def circuit_doubts(diagram: LogicDiagram, objection: Objection) -> list[Doubt]:
    """One for each item at most, of the circuits that would be exported. What the user has settled stands."""
    circuits, doubts = circuits_of(diagram), dict[int, Doubt]()
    sound = [circuit for circuit in circuits if not objection(circuit)]
    faulty = [circuit for circuit in circuits if circuit.problems]
    for item, reason in (*_troubles(diagram, sound), *_fragments(diagram, sound, faulty)):
        if not is_settled(item):
            doubts.setdefault(item.key, Doubt(item, diagram.box(item), reason))
    return list(doubts.values())
