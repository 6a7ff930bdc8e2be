"""Clean curves that have exactly the zones that were drawn."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
import shapely

from sketchapp.beautify import fitting
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.beautify.forms import Form
from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box, Points, as_xy, from_xy, hull_of, resample
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import SOLID, Line, Mark

Zone = frozenset[int]  # the keys of the sets that it lies in
_TINTS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_SLIVER = 0.004  # of the smallest set's area: less than this is a slip of the pen, not a zone
_MOST_SETS = 12  # that are fitted together; more keep their drawn curves


def zones_of(areas: dict[int, shapely.Geometry], sliver: float = _SLIVER) -> dict[Zone, shapely.Geometry]:
    zones: dict[Zone, shapely.Geometry] = {}
    for key, area in areas.items():
        rest = area
        for zone, ground in list(zones.items()):
            if ground.intersects(area):
                zones[zone | {key}], zones[zone], rest = (
                    ground.intersection(area),
                    ground.difference(area),
                    rest.difference(ground),
                )
        zones[frozenset({key})] = rest
        zones = {zone: ground for zone, ground in zones.items() if ground.area > 0}
    return {
        zone: ground for zone, ground in zones.items() if ground.area > sliver * min(areas[key].area for key in zone)
    }


def zone_at(areas: dict[int, shapely.Geometry], point: complex) -> Zone:
    return frozenset(key for key, area in areas.items() if shapely.contains_xy(area, point.real, point.imag))


def _enclosed(paths: Sequence[Points]) -> shapely.Geometry:
    hull = hull_of(*paths).buffer(1e-3)
    if len(paths) == 1 and len(paths[0]) > 3:
        inside = max(
            shapely.get_parts(shapely.Polygon(as_xy(paths[0])).buffer(0)), key=lambda part: part.area, default=hull
        )
        if 0.5 * hull.area < inside.area < 0.93 * hull.area:  # dented on purpose
            return shapely.Polygon(inside.exterior)
    return hull


class EulerDiagram(Diagram):
    own_looks = ("set", "member", "shading")

    @remembered
    def drawn(self, item: Item) -> shapely.Geometry:
        return _enclosed(self.paths(item))

    def name_of(self, item: Item) -> list[Item]:
        """A set has one name: of the texts that seem to name it, those at its edge. Any deeper in are members."""
        area, texts = self.drawn(item), self.reading.texts_of(item)
        middles = [shapely.Point(self.box(text).centre.real, self.box(text).centre.imag) for text in texts]
        depths = [area.exterior.distance(middle) * area.contains(middle) for middle in middles]
        return [
            text for text, depth in zip(texts, depths, strict=True) if depth < min(depths) + 2 * self.box(text).height
        ]

    def company(self, item: Item) -> list[Item]:
        """The sets that touch this one, directly or not, itself included."""

        def touching(key: int) -> list[int]:
            return [other.key for other in self.near(self.box(self.reading.items[key])) if other.label == "set"]

        return self.reading.items_of(reachable(item.key, touching))

    def own_form(self, item: Item) -> Form | None:
        return self._forms(self.company(item)[0]).get(item.key) if item.label == "set" else None

    @remembered
    def _forms(self, first: Item) -> dict[int, Form]:
        """Ellipses, nudged until their zones and members are the drawn ones; failing that, the ink smoothed."""
        sets = self.company(first)
        drawn = {item.key: self.drawn(item) for item in sets}
        smoothed = {key: self._smoothed(area) for key, area in drawn.items()}
        if len(sets) > _MOST_SETS:
            return smoothed
        forms = {}
        for item in sets:
            form = fitting.fit(self.symbol(item).figures, self.paths(item))
            forms[item.key] = (
                form if form and not fitting.strays(form.outline, self.paths(item)) else smoothed[item.key]
            )
        things = [self.box(other).centre for other in self.near(Box.union(map(self.box, sets))) if other.label != "set"]
        zones, homes = set(zones_of(drawn)), [zone_at(drawn, thing) for thing in things]

        def faults(candidate: dict[int, Form]) -> int:
            areas = {key: form.area for key, form in candidate.items()}
            return (
                len(zones - set(zones_of(areas)))
                + len(set(zones_of(areas, 0)) - zones)
                + sum(zone_at(areas, thing) != home for thing, home in zip(things, homes, strict=True))
            )

        random, fitted, fewest = Random(0), dict(forms), faults(forms)
        for attempt in range(240 // len(sets) if fewest else 0):
            key, reach = random.choice(list(forms)), 0.03 + 0.001 * attempt
            box = fitted[key].box
            nudged = Box.at(
                box.centre + box.diagonal * complex(random.gauss(0, reach / 2), random.gauss(0, reach / 2)),
                *(side * random.lognormvariate(0, reach) for side in (box.width, box.height)),
            )
            candidate = forms | {key: replace(fitted[key], box=nudged)}
            if (count := faults(candidate)) < fewest:
                forms, fewest = candidate, count
            if not fewest:
                break
        return smoothed if fewest else forms

    @staticmethod
    def _smoothed(area: shapely.Geometry) -> Form:
        ring = resample(from_xy(shapely.get_coordinates(area.exterior)), 1, least=33, most=33)
        box = Box.around(ring)
        return Form("curve", box, box.shares(curves.through(np.concatenate([ring[-2:-1], ring, ring[1:2]]))[3:-3]))

    def own_layout(self, item: Item, form: Form) -> Layout:
        return Layout(form)

    def areas(self, sets: list[Item]) -> dict[int, shapely.Geometry]:
        return {item.key: layout.form.area if (layout := self.layout(item)) else self.drawn(item) for item in sets}

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        box = self.box(item)
        if item.label == "member":
            return (self.line(item, curves.disc(box.centre, 2.5 * self.pixel(item)), SOLID),)
        if item.label == "shading" and (under := [other for other in self.near(box) if other.label == "set"]):
            areas = self.areas(self.company(under[0]))
            ground = zones_of(areas).get(zone_at(areas, box.centre))
            parts = [shapely.orient_polygons(part) for part in shapely.get_parts(ground) if part.area] if ground else []
            rings = [
                [curves.polyline(from_xy(shapely.get_coordinates(ring))) for ring in shapely.get_rings(part)]
                for part in parts
            ]
            return tuple(Line(curves.joined(*own), 0, fill="#6b728066") for own in rings) or None
        if layout := self.layout(item):
            tint = _TINTS[self.company(item).index(item) % len(_TINTS)]
            outline = self.line(item, layout.form.curve, tint + "26")
            return (outline._replace(colour=outline.colour or tint),)
        return None
