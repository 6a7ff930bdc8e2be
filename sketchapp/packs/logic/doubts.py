"""What a circuit's truth table would rest on, and is not certain.

One wrong part makes the whole table wrong, so each must be surer than the canvas asks. The recogniser can be sure and
wrong, so what it says is joined is also checked against the ink.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

import numpy as np
import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import as_line, as_xy
from sketchapp.packs.doubts import Doubt, is_settled, is_unsure, named
from sketchapp.packs.logic.circuit import name_in, names_at
from sketchapp.packs.logic.gates import GATES
from sketchapp.packs.logic.wiring import LogicDiagram
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OVERBAR

_PARTS = (*GATES, "bubble", "wire", "box")
_SURE_NAME, _SURE_PART = 0.9, 0.9  # the best guess's share among its alternatives
_TOUCHING, _JOINED = 4.0, 18.0  # pixels: nearer is meant to meet, and further is not meant to
_NAME_REACH = 2.0  # of a name's height: how far from a wire's end it may be written
_SMALL_ONLY = set("abdefghnqrt")  # letters that look unlike their capitals
_PLAIN_NAME = re.compile(r"[^\W\d]\w*(\[\d+\])?|[01]")


def _ink(diagram: LogicDiagram, item: Item) -> shapely.Geometry:
    return shapely.MultiLineString([as_line(path) for path in diagram.paths(item)])


def _gap(diagram: LogicDiagram, one: Item, other: Item) -> float:
    """In pixels."""
    return float(_ink(diagram, one).distance(_ink(diagram, other))) / diagram.pixel(one)


def _stroke_ends(diagram: LogicDiagram, net: Item) -> shapely.Geometry:
    return shapely.MultiPoint(as_xy(np.concatenate([run[[0, -1]] for run in diagram.runs(net)])))


def _neighbours(diagram: LogicDiagram, item: Item, pixels: float) -> list[Item]:
    box = diagram.box(item).grown(pixels * diagram.pixel(item))
    return [other for other in diagram.near(box) if other.key != item.key]


def _share_of_best(item: Item) -> float:
    """Readings that differ only in case or spacing give the same table."""

    def plain(value: str) -> str:
        return value.replace(" ", "").casefold()

    best = plain(item.text or item.label or "")
    chances = [chance for value, chance in item.alternatives if plain(value) == best]
    return sum(chances) if item.alternatives else item.confidence


def _is_odd_case_out(name: str, spellings: Mapping[str, set[str]]) -> bool:
    letters = [each for own in spellings.values() for each in own if len(each) == 1 and each != name]
    return name in _SMALL_ONLY and len(letters) > 1 and not any(each in _SMALL_ONLY for each in letters)


def _is_in_pieces(diagram: LogicDiagram, net: Item) -> bool:
    lines, reach = [as_line(path) for path in diagram.paths(net)], _JOINED * diagram.pixel(net)

    def meeting(at: int) -> list[int]:
        return [other for other, line in enumerate(lines) if line.distance(lines[at]) <= reach]

    return len(list(components(range(len(lines)), meeting))) > 1


def _wire_troubles(diagram: LogicDiagram, net: Item) -> Iterator[str]:
    linked, ends, pixel = diagram.reading.linked(net), _stroke_ends(diagram, net), diagram.pixel(net)
    if _is_in_pieces(diagram, net):
        yield "the wire has a gap, and may be two"
    for other in linked:
        if not other.is_text and _gap(diagram, net, other) > _JOINED + 0.2 * diagram.box(other).diagonal / pixel:
            yield f"the wire stops short of {named(other)}"
    for other in _neighbours(diagram, net, _TOUCHING):
        if other not in linked and other.label in _PARTS and ends.distance(_ink(diagram, other)) < _TOUCHING * pixel:
            through_a_bubble = any(each in linked for each in diagram.reading.linked(other) if each.label == "bubble")
            at_a_pin = other.label == "wire" and any(
                ends.intersection(_ink(diagram, other).buffer(_TOUCHING * pixel)).distance(_ink(diagram, part))
                < _JOINED * pixel
                for part in linked
            )
            if not through_a_bubble and not at_a_pin:
                yield f"the wire touches {'another' if other.label == 'wire' else named(other)} but is not joined to it"
    if len({name_in(text.text or "") for text in names_at(diagram, net)}) > 1:
        yield "the wire has two names"


def _strays(diagram: LogicDiagram, used: dict[int, Item]) -> Iterator[tuple[Item, str]]:
    """Ink that the table takes no account of, though it lies where a name, a bar, a bubble or a wire would."""
    for item in used.values():
        height = diagram.box(item).height / diagram.pixel(item)
        reach = 0.5 * height if item.is_text else _TOUCHING
        for other in _neighbours(diagram, item, max(reach, 4 * _JOINED)):
            if other.key in used:
                continue
            if not other.is_text and _gap(diagram, item, other) < reach:
                yield other, "a mark on the circuit is not understood"
            elif other.is_text and item.is_text and _gap(diagram, item, other) < reach:
                yield other, f'"{other.text}" may be part of a name'
            elif other.is_text and item.label == "wire" and not names_at(diagram, item):
                near = _NAME_REACH * min(diagram.box(other).height, 2 * _JOINED * diagram.pixel(item))
                is_an_end = len(diagram.reading.linked(item)) < 2
                if _stroke_ends(diagram, item).distance(_ink(diagram, other)) < (near if is_an_end else near / 4):
                    yield other, f'"{other.text}" may name a wire, but is not attached to it'


def _troubles(diagram: LogicDiagram) -> Iterator[tuple[Item, str]]:
    parts = diagram.labelled(*_PARTS)
    names = [text for net in diagram.labelled("wire") for text in names_at(diagram, net)]
    spellings = defaultdict(set)
    for name in (name_in(item.text or "").text for item in names):
        spellings[name.casefold()].add(name)
    for item in (*parts, *names):
        if is_unsure(diagram, item) or _share_of_best(item) < (_SURE_NAME if item.is_text else _SURE_PART):
            yield item, f"{named(item)} is unsure"
        elif item.is_text and not _PLAIN_NAME.fullmatch(name_in(item.text or "").text):
            yield item, f"{named(item)} does not look like one"
        elif item.is_text and len(spellings[name_in(item.text or "").text.casefold()]) > 1:
            yield item, f"{named(item)} differs from another only in case"
        elif item.is_text and _is_odd_case_out(name_in(item.text or "").text, spellings):
            yield item, f"{named(item)} is the only small letter among capitals"
        elif item.is_text and 0 < (item.text or "").count(OVERBAR) < sum(map(str.isalpha, item.text or "")):
            yield item, f"{named(item)} is only partly barred"
        elif item.label in GATES and diagram.marks(item) is None and not item.keep_ink:
            yield item, f"{named(item)} does not fit its ink"
        elif item.label == "wire":
            yield from ((item, trouble) for trouble in _wire_troubles(diagram, item))
    yield from _strays(diagram, {item.key: item for item in (*parts, *names)})


def circuit_doubts(diagram: LogicDiagram) -> list[Doubt]:
    """One for each item at most. What the user has settled stands."""
    doubts: dict[int, Doubt] = {}
    for item, reason in _troubles(diagram):
        if not is_settled(item):
            doubts.setdefault(item.key, Doubt(item, diagram.box(item), reason))
    return list(doubts.values())
