"""When nodes move, their text goes with them and their connectors' ink is bent onto new routes."""

from collections.abc import Mapping

import numpy as np
import shapely

from sketchapp.beautify.connectors import ELBOWED, STRAIGHT, course_of
from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.routing import square_route
from sketchapp.beautify.tracing import end_heading
from sketchapp.ink.geometry import (
    Box,
    Points,
    as_line,
    distances_along,
    from_xy,
    heading,
    hull_of,
    nearest_on,
    points_at,
    resample,
    unit,
)
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

_MARGIN = 22.0  # pixels that a route keeps from nodes
_RIGID = 34.0  # pixels of a connector's end, where its head is, that keep their shape


class Rerouter:
    def __init__(self, diagram: Diagram, moves: Mapping[int, Placement]) -> None:
        """`moves` is by item key."""
        self.diagram, self.moves = diagram, dict(moves)
        self.strokes: dict[int, Stroke] = {}

    def moved_ink(self, afresh: bool = False) -> list[Stroke]:
        """Every stroke that changes. `afresh` gives all connectors new routes, however their nodes moved."""
        diagram, reading = self.diagram, self.diagram.reading
        for key, move in list(self.moves.items()):
            for text in reading.texts_of(reading.items[key]):
                self.moves.setdefault(text.key, move)
        movers = [reading.items[key] for key in self.moves]
        self.strokes = {
            stroke.id: stroke.moved(self.moves[item.key]) for item in movers for stroke in diagram.ink(item)
        }
        joins = {
            other.key: other
            for item in movers
            for other in (*reading.referrers(item), *reading.linked(item))
            if not other.is_text
        }
        for join in joins.values():
            role = diagram.symbol(join).role
            if role in CONNECTORS and join.key not in self.moves:
                self._reroute(join, afresh)
            elif role is Role.NET and join.key not in self.moves:
                self._stretch(join)
        return list(self.strokes.values())

    def _move(self, item: Item | None) -> Placement:
        return self.moves.get(item.key, Placement()) if item else Placement()

    def _box(self, item: Item) -> Box:
        move = self._move(item)
        return self.diagram.box(item).moved(move.shift, move.scale)

    def _edge(self, node: Item, toward: complex) -> complex:
        """Where a line from the moved node's middle to this point leaves it."""
        move, box = self._move(node), self._box(node)
        ink = np.concatenate(self.diagram.paths(node)) * move.scale + move.shift
        body = hull_of(ink).buffer((8 if node.is_text else 2) * self.diagram.pixel(node))
        inside = from_xy(
            shapely.get_coordinates(
                body.intersection(
                    as_line(np.array([box.centre, box.centre + heading(toward - box.centre) * 2 * box.diagonal]))
                )
            )
        )
        return complex(inside[np.abs(inside - box.centre).argmax()]) if len(inside) else box.centre

    def _reroute(self, item: Item, afresh: bool) -> None:
        diagram, pixel = self.diagram, self.diagram.pixel(item)
        source, target = diagram.ends(item)
        old = resample(diagram.traced(item).shaft, 2 * pixel, most=1500)
        if self._move(source) == self._move(target) and (source is target or not afresh):
            for carried in (item, *diagram.reading.texts_of(item)):
                self.strokes |= {stroke.id: stroke.moved(self._move(source)) for stroke in diagram.ink(carried)}
            return
        course = course_of(old, pixel)
        aims = [self._box(end).centre if end else complex(tip) for end, tip in ((source, old[0]), (target, old[-1]))]
        new = np.array(
            [
                self._edge(end, other) if end else own
                for end, own, other in zip((source, target), aims, aims[::-1], strict=True)
            ]
        )
        if course.style not in (STRAIGHT, ELBOWED) and not afresh and abs(old[-1] - old[0]) > pixel:
            new = new[0] + (old - old[0]) * (new[1] - new[0]) / (old[-1] - old[0])
        region = Box.around(new).grown(6 * _MARGIN * pixel)
        around = {other.key: other for other in diagram.near(region)} | {
            key: diagram.reading.items[key] for key in self.moves
        }
        boxes = [
            self._box(other)
            for other in around.values()
            if other not in (source, target) and not other.is_text and diagram.symbol(other).role is Role.NODE
        ]
        obstacles = [box for box in boxes if box.meets(region) and not any(box.holds(aim) for aim in aims)]
        span = aims[1] - aims[0]
        elbowed = course.style == ELBOWED and not afresh and min(abs(span.real), abs(span.imag)) > _MARGIN * pixel
        if elbowed or any(as_line(new).intersects(shapely.box(*box.grown(3 * pixel))) for box in obstacles):
            first, last = (
                self._box(end) if end else Box.at(aim, 0, 0) for end, aim in zip((source, target), aims, strict=True)
            )
            new = square_route((first, last), obstacles, _MARGIN * pixel)
        self.strokes |= {
            stroke.id: stroke.bent_to(bend(stroke.points, old, new, pixel)) for stroke in diagram.ink(item)
        }
        for text in diagram.reading.texts_of(item):
            self._carry_label(text, old, new, obstacles)

    def _carry_label(self, text: Item, old: Points, new: Points, obstacles: list[Box]) -> None:
        box, pixel = self.diagram.box(text), self.diagram.pixel(text)
        along = distances_along(old)
        share = along[np.abs(old - box.centre).argmin()] / (along[-1] + 1e-9)
        before, place = points_at(new, np.array([share - 0.01, share + 0.01]))
        aside = 1j * heading(place - before)
        aside *= 1 if ((box.centre - nearest_on(old, np.array([box.centre]))[0]) / aside).real >= 0 else -1
        reach = abs(aside.real) * box.width / 2 + abs(aside.imag) * box.height / 2 + 6 * pixel
        shifts = (complex(place + side * reach - box.centre) for side in (aside, -aside))
        move = Placement(1, min(shifts, key=lambda shift: any(box.moved(shift).meets(other) for other in obstacles)))
        self.strokes |= {stroke.id: stroke.moved(move) for stroke in self.diagram.ink(text)}

    def _stretch(self, net: Item) -> None:
        """Each part of a net follows the things that it meets, the nearest most."""
        diagram = self.diagram
        met = diagram.reading.linked(net)
        for stroke in diagram.ink(net):
            points = resample(stroke.points, 4 * stroke.pixel)
            gaps = np.array([np.abs(nearest_on(np.concatenate(diagram.paths(item)), points) - points) for item in met])
            pulls = (gaps + 2 * stroke.pixel) ** -2
            shifts = np.array([points * (self._move(item).scale - 1) + self._move(item).shift for item in met])
            self.strokes[stroke.id] = stroke.bent_to(points + (pulls * shifts).sum(axis=0) / pulls.sum(axis=0))


def bend(ink: Points, old: Points, new: Points, pixel: float) -> Points:
    """Ink that lay along the old route, laid along the new one. Near the ends it is only moved and turned."""
    old_along, new_length = distances_along(old), float(distances_along(new)[-1]) + 1e-9
    rigid = min(_RIGID * pixel, old_along[-1] / 2.5, new_length / 2.5)
    ink = resample(ink, 3 * pixel * min(old_along[-1] / new_length, 1) + 1e-9, most=1500)
    nearest = np.abs(ink[:, None] - old).argmin(axis=1)
    along = np.interp(
        old_along[nearest], [0, rigid, old_along[-1] - rigid, old_along[-1]], [0, rigid, new_length - rigid, new_length]
    )
    places = points_at(new, along / new_length)
    old_ways = np.where(old_along[nearest] < old_along[-1] / 2, -end_heading(old[::-1], rigid), end_heading(old, rigid))
    new_ways = unit(points_at(new, (along + pixel) / new_length) - points_at(new, (along - pixel) / new_length))
    at_end = np.minimum(old_along[nearest], old_along[-1] - old_along[nearest]) <= rigid
    return places + at_end * (ink - old[nearest]) * new_ways / old_ways
