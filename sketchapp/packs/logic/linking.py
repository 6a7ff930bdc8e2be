"""Says what each net meets: the parts that it stops at, and the names at its free ends."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

import shapely

from sketchapp.ink.geometry import nearest_axis
from sketchapp.packs.logic.contacts import Contact, contacts_of, ink_of
from sketchapp.packs.logic.ends import End, arrow_ends, as_point, body_of, ends_of, free_ends, lines_of
from sketchapp.packs.logic.gates import pose_of
from sketchapp.packs.logic.symbols import BLOCKS, BOX, BUBBLE, GATES, WIRE
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Alternative, Item

_NAME_REACH, _AGREED_REACH = 1.6, 3.5  # in heights of the name: without and with the network's agreement
_NAME_HEIGHTS = (14.0, 40.0)  # pixels: the limits of that yardstick
_OFF_AXIS = 1.0  # what lying aside of a wire's line adds to a name's distance
_STILL_MET = 5.0  # times `near`: a link of the network's that is stretched further than this is dropped
_AT_NOSE = 0.6  # the cost, at most, of a name that stands at a gate's nose with no wire between
_IN_A_TAG = 0.9  # the confidence that the only writing in a tag is one whole name
_WIRED_UP = 0.97  # the confidence of a net that joins a part to something else, as few stray marks do
_END_TO_END = 1.5  # times `near`: between an arrow and the wire that it carries on
_FRONT_HALF = 0.1  # how far forward of a gate's middle its output is, at least


def _name_cost(drawing: Drawing, end: End, text: Item, agreed: bool) -> float:
    """Above one, the text does not name this end."""
    box, body = drawing.box(text), body_of(ink_of(drawing.strokes, text))
    height = min(max(box.height, _NAME_HEIGHTS[0] * drawing.pixel), _NAME_HEIGHTS[1] * drawing.pixel)
    axis = shapely.LineString([as_point(end.place + end.heading * height * way) for way in (-1, 2 * _AGREED_REACH)])
    distance = body.distance(end.point) + _OFF_AXIS * body.distance(axis)
    return float(distance / height / (_AGREED_REACH if agreed else _NAME_REACH))


class _Linker:
    def __init__(self, drawing: Drawing, parts: Sequence[Item], near: float) -> None:
        self.drawing, self.parts, self.near = drawing, parts, near
        self.bodies = {part.key: body_of(ink_of(drawing.strokes, part)) for part in parts}
        self.links: dict[int, set[int]] = defaultdict(set)
        self.loose: list[tuple[End, Item]] = []  # ends that have met nothing yet, and whose they are
        self.places: dict[int, list[complex]] = defaultdict(list)  # where each part is met
        self.meetings = Counter[int]()  # how many times each item meets a part

    def _join(self, item: Item, part: Item, place: complex) -> None:
        self.links[item.key].add(part.key)
        self.places[part.key].append(place)
        self.meetings[item.key] += 1

    def link_net(self, net: Item) -> None:
        ink, near = ink_of(self.drawing.strokes, net), self.near
        free = free_ends(ink, near)
        contacts = contacts_of(
            (end for stroke in ink for end in ends_of(stroke)), self.parts, self.drawing.strokes, near
        )
        said = [part for part in self.drawing.reading.linked(net) if part.key in self.bodies]
        for end, (gap, part) in contacts.items():
            if end in free or (part in said and gap < near):
                self._join(net, part, end.place)
        # The network may know better: a wire can stop well short, or run on through a part without ending there.
        for part in (part for part in said if part.key not in self.links[net.key]):
            body = self.bodies[part.key]
            if unused := [end for end in free if end not in contacts and body.dwithin(end.point, _STILL_MET * near)]:
                nearest = min(unused, key=lambda end: body.distance(end.point))
                contacts[nearest] = Contact(0, part)
                self._join(net, part, nearest.place)
            elif body.dwithin(lines_of(ink), near / 2) and not any(body.dwithin(end.point, near) for end in contacts):
                self.links[net.key].add(part.key)
        self.loose += [(end, net) for end in free if end not in contacts]

    def link_arrow(self, arrow: Item) -> None:
        """One that meets a part, or the end of a wire, is a length of wire."""
        ends = arrow_ends(ink_of(self.drawing.strokes, arrow))
        contacts = contacts_of(ends, self.parts, self.drawing.strokes, self.near)
        wires = {
            end: each for end in ends for each in self.loose if abs(each[0].place - end.place) < _END_TO_END * self.near
        }
        for end, (_, other) in (contacts | wires).items():
            self._join(arrow, other, end.place)
        if contacts or wires:
            self.loose = [each for each in self.loose if each not in wires.values()]
            self.loose += [(end, arrow) for end in ends if end not in contacts and end not in wires]

    def link_touching_parts(self) -> None:
        """A bubble belongs to the part that it is nearest. Gates that abut are left to the network."""
        bodies, hosts = self.bodies, [part for part in self.parts if part.label != BUBBLE]
        for bubble in (part for part in self.parts if part.label == BUBBLE):
            host = min(hosts, key=lambda host: bodies[host.key].distance(bodies[bubble.key]), default=None)
            if host and bodies[host.key].dwithin(bodies[bubble.key], self.near):
                self._join(bubble, host, self.drawing.box(bubble).centre)
        for gate in (part for part in self.parts if part.label in GATES):
            for other in self.drawing.reading.linked(gate):
                if other.label in (*GATES, BUBBLE) and bodies[gate.key].dwithin(bodies[other.key], self.near / 2):
                    self._join(other, gate, self.drawing.box(other).centre)

    def holder_of(self, text: Item) -> Item | None:
        """The block or gate that the text is written in."""
        centre = self.drawing.box(text).centre
        around = (part for part in self.parts if part.label != BUBBLE and self.drawing.box(part).holds(centre))
        return next((part for part in around if self.bodies[part.key].contains(as_point(centre))), None)

    def _bare_nose(self, gate: Item) -> End | None:
        places = self.places[gate.key]
        pose = pose_of(gate.label or "", ink_of(self.drawing.strokes, gate), places)
        if not places or any(pose.reach(place).real > _FRONT_HALF for place in places):
            return None
        return End(gate.key, pose.centre + pose.facing * pose.length / 2, pose.facing)

    def link_names(self, holders: dict[Item, Item | None]) -> None:
        """Each end has one name at most and each name one end, the nearest pairs first."""
        drawing, met = self.drawing, Counter(key for keys in self.links.values() for key in keys)
        ends = list(self.loose)
        for tag in (part for part in self.parts if part.label == BOX and met[part.key] == 1):
            held = [text.key for text, holder in holders.items() if holder == tag]
            wire = drawing.reading.items[next(key for key, keys in self.links.items() if tag.key in keys)]
            self.links[tag.key].update(held)
            if not held:  # it is too small to write in, and has its name beside it
                centre = drawing.box(tag).centre
                ends.append(
                    (
                        End(
                            tag.key,
                            centre,
                            nearest_axis(centre - self.places[tag.key][0] if self.places[tag.key] else 1),
                        ),
                        wire,
                    )
                )
        ends += [(nose, gate) for gate in self.parts if gate.label in GATES and (nose := self._bare_nose(gate))]
        reach = _AGREED_REACH * _NAME_HEIGHTS[1] * drawing.pixel
        texts = {text: drawing.box(text).grown(reach) for text, holder in holders.items() if not holder}
        options = [
            (cost, at, text.key)
            for at, (end, owner) in enumerate(ends)
            for text, around in texts.items()
            if around.holds(end.place)
            if (cost := _name_cost(drawing, end, text, text in drawing.reading.linked(owner))) <= 1
            if owner.label not in GATES or cost < _AT_NOSE
        ]
        named, used = set(), set()
        for _, at, key in sorted(options):
            if at not in named and key not in used:
                named.add(at)
                used.add(key)
                self.links[ends[at][1].key].add(key)
        self.loose = [each for at, each in enumerate(self.loose) if at not in named]


def link(drawing: Drawing, parts: Sequence[Item], near: float) -> None:
    """Replaces all the drawing's links, and gives each block the text that is written in it."""
    linker = _Linker(drawing, parts, near)
    for net in drawing.shapes(WIRE):
        linker.link_net(net)
    for arrow in drawing.shapes("arrow"):
        linker.link_arrow(arrow)
    linker.link_touching_parts()
    linker.link_names(holders := {text: linker.holder_of(text) for text in drawing.texts()})
    unfinished = {net.key for _, net in linker.loose}
    for item in list(drawing.reading):
        links, holder = linker.links[item.key], holders.get(item)
        changed = replace(
            item, links=tuple(sorted(links)), of=holder.key if holder and holder.label in BLOCKS else item.of
        )
        is_tags_name = holder and linker.links[holder.key] == {item.key}
        if is_tags_name and item.text is None:  # the tag says which strokes make the name
            changed = replace(changed, confidence=max(item.confidence, _IN_A_TAG))
        feeds_back = linker.meetings[item.key] > 1 and any(drawing.reading.items[key].label in BLOCKS for key in links)
        joins_parts = feeds_back or (len(links) > 1 and not links.isdisjoint(linker.bodies))
        if item.label == WIRE and joins_parts and (item.key not in unfinished or len(item.strokes) > 1):
            changed = replace(
                changed, confidence=max(item.confidence, _WIRED_UP), alternatives=(Alternative(WIRE, _WIRED_UP),)
            )
        if changed != item:
            drawing.put(changed)
