"""Clean curves that have exactly the zones that were drawn."""

from dataclasses import replace
from random import Random

import numpy as np
import shapely

from sketchapp.beautify import claims, fitting
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box, from_xy, resample
from sketchapp.packs.euler.symbols import MEMBER, SET, SHADING, UNIVERSE
from sketchapp.packs.euler.zones import (
    FOUR_SIDED,
    Areas,
    Zone,
    area_of,
    boxiness,
    cover_of,
    shading_weights,
    zone_at,
    zones_of,
)
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.forms import Form
from sketchapp.render.scene import SOLID, Line, Mark

_TINTS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_SHADE = "#4b556366"
_SLACK = 0.6  # of any other outline's: a set's shape says where its zones are
_MOST_SETS = 12  # that are fitted together; more keep their drawn curves
_MOSTLY_SHOWN = 0.8  # of shading must lie in the zones that it is shown as filling
_NUDGES = 240  # tried in all, to give clean sets the zones that were drawn
_FIRST_NUDGE, _NUDGE_GROWTH = 0.03, 0.001  # of a set's size
_RING_POINTS = 33
_DOT_RADIUS = 2.5  # pixels


def filled(ground: shapely.Geometry, colour: str) -> list[Mark]:
    """A mark for each piece of the ground, which leaves its holes open."""
    marks: list[Mark] = []
    for part in (shapely.orient_polygons(part) for part in shapely.get_parts(ground) if part.area):
        rings = [curves.polyline(from_xy(shapely.get_coordinates(ring))) for ring in shapely.get_rings(part)]
        # Going back to the start after each hole keeps the ways to and from it from enclosing anything.
        marks.append(Line(curves.joined(*(curve for ring in rings for curve in (ring, rings[0][:1]))), 0, fill=colour))
    return marks


class EulerDiagram(Diagram):
    """A page of sets."""

    own_looks = (SET, MEMBER, SHADING)

    @remembered
    def drawn(self, item: Item) -> shapely.Geometry:
        """The area that the item's ink encloses."""
        return area_of(tuple(self.ink(item)))

    def overlapping(self, item: Item) -> list[Item]:
        """The sets that touch this one, directly or not, itself included."""

        def touching(key: int) -> list[int]:
            return [other.key for other in self.near(self.box(self.reading.items[key])) if other.label == SET]

        return self.reading.items_of(reachable(item.key, touching))

    def universe_of(self, item: Item) -> Item | None:
        """The smallest universe that holds the item's middle, if any does."""
        around = (other for other in self.near(self.box(item)) if other.label == UNIVERSE and other != item)
        holding = (other for other in around if self.box(other).holds(self.box(item).centre))
        return min(holding, key=lambda other: self.box(other).diagonal, default=None)

    def zones(self, areas: Areas, universe: Item | None) -> dict[Zone, shapely.Geometry]:
        """With the zone that is in no set, if there is a universe."""
        zones = zones_of(areas)
        if universe:
            whole = layout.form.area if (layout := self.layout(universe)) else self.drawn(universe)
            if (outside := whole.difference(shapely.union_all(list(areas.values())))).area:
                zones[frozenset()] = outside
        return zones

    def own_form(self, item: Item) -> Form | None:
        return self._forms(self.overlapping(item)[0]).get(item.key) if item.label == SET else None

    @remembered
    def _forms(self, first: Item) -> dict[int, Form]:
        """Ellipses, nudged until their zones and members are the drawn ones; failing that, the ink smoothed."""
        sets = self.overlapping(first)
        drawn = {item.key: self.drawn(item) for item in sets}
        smoothed = {key: self._smoothed(area) for key, area in drawn.items()}
        if len(sets) > _MOST_SETS:
            return smoothed
        forms = {}
        for item in sets:
            figure = "rectangle" if boxiness(tuple(self.ink(item))) > FOUR_SIDED else "ellipse"
            form = fitting.fit([figure], self.paths(item))
            forms[item.key] = form if form and self._lies_on_ink(item, form) else smoothed[item.key]
        things = [
            self.box(other).centre
            for other in self.near(Box.union(map(self.box, sets)))
            if other.label not in (SET, UNIVERSE, SHADING)
        ]
        zones, homes = set(zones_of(drawn)), [zone_at(drawn, thing) for thing in things]

        def faults(candidate: dict[int, Form]) -> int:
            areas = {key: form.area for key, form in candidate.items()}
            return (
                len(zones - set(zones_of(areas)))
                + len(set(zones_of(areas, 0)) - zones)
                + sum(zone_at(areas, thing) != home for thing, home in zip(things, homes, strict=True))
            )

        random, fitted, fewest = Random(0), dict(forms), faults(forms)
        for attempt in range(_NUDGES // len(sets) if fewest else 0):
            key, reach = random.choice(list(forms)), _FIRST_NUDGE + _NUDGE_GROWTH * attempt
            box = fitted[key].box
            nudged = Box.at(
                box.centre + box.diagonal * complex(random.gauss(0, reach / 2), random.gauss(0, reach / 2)),
                *(side * random.lognormvariate(0, reach) for side in (box.width, box.height)),
            )
            candidate = forms | {key: replace(fitted[key], box=nudged)}
            if (count := faults(candidate)) < fewest and self._lies_on_ink(self.reading.items[key], candidate[key]):
                forms, fewest = candidate, count
            if not fewest:
                break
        return smoothed if fewest else forms

    def _lies_on_ink(self, item: Item, form: Form) -> bool:
        edge = from_xy(shapely.get_coordinates(self.drawn(item).exterior))
        return claims.accounts_for(form.paths, [edge], _SLACK * claims.outline_slack(form.box, self.pixel(item)))

    @staticmethod
    def _smoothed(area: shapely.Geometry) -> Form:
        ring = resample(from_xy(shapely.get_coordinates(area.exterior)), 1, least=_RING_POINTS, most=_RING_POINTS)
        box = Box.around(ring)
        return Form("curve", box, box.shares(curves.through(np.concatenate([ring[-2:-1], ring, ring[1:2]]))[3:-3]))

    def own_layout(self, item: Item, form: Form) -> Layout:
        return Layout(form)

    def areas(self, sets: list[Item]) -> dict[int, shapely.Geometry]:
        """What each set encloses as it is shown, by its key."""
        return {item.key: layout.form.area if (layout := self.layout(item)) else self.drawn(item) for item in sets}

    def _shading_marks(self, item: Item) -> tuple[Mark, ...] | None:
        universe, cover = self.universe_of(item), cover_of(tuple(self.ink(item)))
        under = [other for other in self.near(self.box(universe or item)) if other.label == SET]
        sets = list({each.key: each for other in under for each in self.overlapping(other)}.values())
        drawn = self.zones({each.key: self.drawn(each) for each in sets}, universe)
        shaded = [zone for zone, weight in shading_weights(cover, drawn).items() if weight >= 1]
        if sum(drawn[zone].intersection(cover).area for zone in shaded) <= _MOSTLY_SHOWN * cover.area:
            return None
        shown = self.zones(self.areas(sets), universe)
        ground = shapely.union_all([shown[zone].buffer(1e-3) for zone in shaded if zone in shown])
        return tuple(filled(ground, _SHADE)) or None

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """A tinted curve for a set, a dot for a member, and for shading the zones that it covers."""
        if item.label == MEMBER:
            return (self.line(item, curves.disc(self.box(item).centre, _DOT_RADIUS * self.pixel(item)), SOLID),)
        if item.label == SHADING:
            return self._shading_marks(item)
        if layout := self.layout(item):
            tint = _TINTS[self.overlapping(item).index(item) % len(_TINTS)]
            outline = self.line(item, layout.form.curve, tint + "26")
            return (outline._replace(colour=outline.colour or tint),)
        return None
