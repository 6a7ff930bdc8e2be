"""The diagrams on a page, each with its sets, zones, members and shading."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box
from sketchapp.notation import flattened
from sketchapp.packs.euler.looks import EulerDiagram
from sketchapp.packs.euler.naming import names_of, tag_round
from sketchapp.packs.euler.symbols import MEMBER, SET, SHADING, UNIVERSE
from sketchapp.packs.euler.zones import Zone, cover_of, shading_weights, zone_at
from sketchapp.recognition.reading import Item

_BOXES = ("rectangle", "rounded-rectangle")
_NEIGHBOURS = 0.8  # of the larger one's size: sets with no universe that are nearer than this are in one diagram
_NAME_ROOM = 110.0  # pixels round a diagram in which its names may be
_LIST = re.compile(r"\s*[,;]\s*|(?<!\w\w)\s+(?!\w\w)|(?<=\d)\s+(?=\d)")  # what parts members in one line


class Member(NamedTuple):
    """A named thing in a zone. One line of writing may list several."""

    name: str
    zone: Zone
    item: Item


def _name_in(text: Item) -> str:
    """Sets are named by capitals, so a lone letter that looks the same in either case is taken for one."""
    name = flattened(text.text or "")
    return name.upper() if name in set("cosuvwxz") and not text.pinned else name


@dataclass(frozen=True)
class Figure:
    """One diagram: sets that belong together, and their universe if they have one."""

    diagram: EulerDiagram
    sets: list[Item]
    universe: Item | None

    @cached_property
    def box(self) -> Box:
        return Box.union(self.diagram.box(item) for item in (*self.sets, *filter(None, [self.universe])))

    @cached_property
    def areas(self) -> dict[int, shapely.Geometry]:
        """What each set encloses as it was drawn, by its key."""
        return {item.key: self.diagram.drawn(item) for item in self.sets}

    @cached_property
    def zones(self) -> dict[Zone, shapely.Geometry]:
        """Those in fewest sets first."""
        zones = self.diagram.zones(self.areas, self.universe)
        return {zone: zones[zone] for zone in sorted(zones, key=lambda zone: (not zone, len(zone), sorted(zone)))}

    @cached_property
    def _around(self) -> list[Item]:
        return self.diagram.near(self.box.grown(_NAME_ROOM * self.diagram.pixel(self.sets[0])))

    @cached_property
    def titles(self) -> dict[int, Item]:
        """The text that names each curve, by the curve's key."""
        dots = [item for item in self._around if item.label == MEMBER]
        texts = [item for item in self._around if item.text and self.diagram.reading.item_of(item.of) not in dots]
        return names_of(self.diagram, [*self.sets, *filter(None, [self.universe])], texts)

    @cached_property
    def names(self) -> dict[int, str]:
        """Of each set, and never the same for two."""
        names: dict[int, str] = {}
        for number, item in enumerate(self.sets, 1):
            name = _name_in(self.titles[item.key]) if item.key in self.titles else f"set {number}"
            names[item.key] = f"{name} ({number})" if name in names.values() else name
        return names

    @cached_property
    def universe_name(self) -> str:
        title = self.titles.get(self.universe.key) if self.universe else None
        return _name_in(title) if title else "U"

    @cached_property
    def members(self) -> list[Member]:
        """The dots, and all writing inside the diagram that is neither a set's name nor a remark."""
        diagram, found = self.diagram, []
        for item in self._around:
            zone = zone_at(self.areas, centre := diagram.box(item).centre)
            if not (zone or (self.universe and self.box.holds(centre))):
                continue
            owner = diagram.reading.item_of(item.of)
            if item.label == MEMBER:
                found.append(Member(diagram.caption(item) or "an unnamed member", zone, item))
            elif item.text and item not in self.titles.values() and not (owner and owner.label == MEMBER):
                is_remark = bool(re.search("[=∩∪]", item.text) or tag_round(diagram, item))
                names = [] if is_remark else _LIST.split(flattened(item.text).strip("{} "))
                found += [Member(name, zone, item) for name in names if re.search(r"\w", name)]
        return found

    @cached_property
    def shadings(self) -> list[Item]:
        return [
            item for item in self._around if item.label == SHADING and self.box.holds(self.diagram.box(item).centre)
        ]

    @cached_property
    def shading_weights(self) -> dict[Zone, float]:
        """How much each zone is shaded, where 1 is just enough."""
        covers = [cover_of(tuple(self.diagram.ink(item))) for item in self.shadings]
        each = [shading_weights(cover, self.zones) for cover in (*covers, shapely.union_all(covers))] if covers else []
        return {zone: max((weights[zone] for weights in each), default=0) for zone in self.zones}

    @property
    def shaded(self) -> list[Zone]:
        return [zone for zone, weight in self.shading_weights.items() if weight >= 1]

    def where(self, zone: Zone) -> str:
        """The zone in words, such as "A and B only"."""
        return " and ".join(self.names[key] for key in sorted(zone)) + " only" if zone else "no set"


def _is_set(diagram: EulerDiagram, item: Item) -> bool:
    """A ring round some words of a line only stresses them. A box is a set if it is drawn among sets, and holds more
    than a name.
    """
    box, area = diagram.box(item), diagram.drawn(item)
    near = [other for other in diagram.near(box) if other != item]
    if any(other.is_text and tag_round(diagram, other) == item for other in near):
        return False
    is_among_sets = any(other.label in (SET, UNIVERSE) and diagram.drawn(other).intersects(area) for other in near)
    if item.label in _BOXES:
        return is_among_sets or any(other.label in _BOXES and diagram.drawn(other).overlaps(area) for other in near)
    lines = (
        diagram.box(other)
        for other in near
        if other.is_text and box.holds(complex(box.centre.real, diagram.box(other).centre.imag))
    )
    return is_among_sets or not any(line.width > box.width and box.height < 3 * line.height for line in lines)


def _groups(diagram: EulerDiagram, sets: Sequence[Item]) -> Iterator[list[Item]]:
    """Of sets that have no universe. Those that overlap go together; and so do neighbours, unless they share a name."""

    def overlapping(one: Item) -> list[Item]:
        return [other for other in sets if diagram.drawn(one).intersects(diagram.drawn(other))]

    figures: list[Figure] = []
    for group in components(sets, overlapping):
        own = Figure(diagram, group, None)
        for at, other in enumerate(figures):
            gap = shapely.box(*own.box).distance(shapely.box(*other.box))
            written = [{each.names[key] for key in each.titles} for each in (own, other)]
            if gap < _NEIGHBOURS * max(own.box.diagonal, other.box.diagonal) and written[0].isdisjoint(written[1]):
                figures[at] = Figure(diagram, other.sets + group, None)
                break
        else:
            figures.append(own)
    return (sorted(figure.sets, key=lambda item: item.key) for figure in figures)


def figures_of(diagram: EulerDiagram) -> list[Figure]:
    """In drawing order."""
    within: dict[Item | None, list[Item]] = {None: []}
    for item in diagram.labelled(SET, *_BOXES):
        if _is_set(diagram, item):
            within.setdefault(diagram.universe_of(item), []).append(item)
    figures = [Figure(diagram, sets, None) for sets in _groups(diagram, within.pop(None))]
    figures += [Figure(diagram, sets, universe) for universe, sets in within.items()]
    return sorted(figures, key=lambda figure: figure.sets[0].key)
