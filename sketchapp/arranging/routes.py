"""Gives each link a route between frames that are settled: straight, bowed or elbowed."""

import cmath
import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

import numpy as np
import shapely

from sketchapp.arranging.elbows import BEND, LANE, STUB, Ground, Port, elbowed
from sketchapp.arranging.plan import Arrangement, Link, Plan
from sketchapp.ink.geometry import Box, Points, as_line, as_xy, distances_to, from_xy, heading
from sketchapp.render.connectors import CURVED, ELBOWED, STRAIGHT, Course

_SIDES = (1j, 1 + 0j, -1 + 0j, -1j)
_PORT_SHARES = (0.0, -0.22, 0.22, -0.38, 0.38)  # of a side, from its middle
_WIDEST_PORT = 0.42
# What a port costs, as `elbows` counts: off the middle, deep in from the box's side, and across or against the flow.
_OFF_MIDDLE, _NEAR_CORNER, _RECESSED = 0.6 * BEND, 8.0, 6.0
_SIDEWAYS, _AGAINST = 0.6 * BEND, 2.5 * BEND
_OFF_POINT = 5 * BEND  # a decision is joined at its corners, and a short side at its middle
_BUSY_SIDE = 2 * BEND  # for a loop, on a side that other links use
_TAKEN = 100.0
_MOST_UNCROSSED = 12  # pairs of routes that are tried again; a diagram with more crossings stays a tangle anyway
_LOOP_CROWN = [0.65 - 0.42j, 1, 0.65 + 0.42j]  # in loop heights, outwards from the rim
_LOOP_EIGHTHS = (2, 6, 0, 4, 1, 3, 5, 7)  # of a turn, anticlockwise from the right: the best places first
_PORT_ROOM = 0.6  # of a lane, between a port and another route
# In gaps:
_REACH = 3.0  # how far round its ends a route looks
_LONGEST_UNCROSSED = 40.0  # a longer route costs too much to find again
_SHORT_SIDE = 0.7
_STRAIGHT_CLEARANCE = 0.15
_BOWS = (0.0, 0.35, -0.35, 0.7, -0.7, 1.2, -1.2, 1.8, -1.8, 2.6, -2.6)
_LOOP_HEIGHT = 0.7
_LOOP_SPREAD = 0.4  # radians from a loop's middle to its ends


def _segments(starts: Points, ends: Points) -> np.ndarray:
    return np.asarray(shapely.linestrings(as_xy(np.stack([starts, ends], axis=1))))


def _landings(outline: Points, insides: Points, outsides: Points) -> Points:
    """Where each line that comes from outside first meets the outline; its inner end if it never does."""
    met = shapely.intersection(_segments(insides, outsides), as_line(outline))
    xy, lines = shapely.get_coordinates(met, return_index=True)
    hits, places = from_xy(xy), insides.astype(complex)
    for at in np.argsort(-np.abs(hits - outsides[lines])):  # the nearest to the outer end comes last, and stands
        places[lines[at]] = hits[at]
    return places


def _landing(outline: Points, inside: complex, outside: complex) -> complex:
    return complex(_landings(outline, np.array([inside]), np.array([outside]))[0])


class Router:
    """Routes are found one at a time, the plainest first, and each keeps clear of those before it.

    Two that cross are then found again, since the first may have taken a way that the second needed more.
    """

    def __init__(self, plan: Plan, arranged: Arrangement, flows: Mapping[int, complex]) -> None:
        self.plan, self.frames, self.flows, self.gap = plan, arranged.frames, flows, plan.gap
        self.routes: dict[int, Course] = {}
        self._outlines = {key: plan.blocks[key].outline_in(frame) for key, frame in self.frames.items()}
        attached = (box for key, frame in self.frames.items() for box in plan.blocks[key].attached_to(frame))
        self._writing = [*attached, *arranged.titles.values()]
        self._twins = Counter(frozenset((link.source, link.target)) for link in plan.links)
        self._trunks = self._shared_trunks()
        self._lines: dict[int, shapely.Geometry] = {}  # of each route
        self._bounds: dict[int, Box] = {}
        links = sorted(plan.links, key=self._difficulty)
        for link in links:
            self._route(link)
        self._uncross({link.key: link for link in links})

    def _put(self, key: int, course: Course) -> None:
        self.routes[key], self._lines[key], self._bounds[key] = course, course.line, Box.around(course.points)

    def _take_up(self, key: int) -> Course:
        del self._lines[key], self._bounds[key]
        return self.routes.pop(key)

    def _route(self, link: Link) -> None:
        self._put(link.key, (None if link.square else self._direct(link)) or self._elbowed(link))

    def _crossed_by(self, line: shapely.Geometry) -> list[int]:
        return list(itertools.compress(self._lines, shapely.crosses(line, list(self._lines.values()))))

    def _crossings(self, keys: Iterable[int]) -> set[frozenset[int]]:
        """The pairs of routes that cross, of which one has one of these keys."""
        return {frozenset((key, other)) for key in keys for other in self._crossed_by(self._lines[key])}

    def _uncross(self, links: Mapping[int, Link]) -> None:
        """`links` are in the order in which they were routed."""
        order = {key: at for at, key in enumerate(links)}
        short = {key for key in links if self._bounds[key].diagonal < _LONGEST_UNCROSSED * self.gap}
        pairs = sorted(sorted(order[key] for key in pair) for pair in self._crossings(short) if pair <= short)
        in_order = list(links.values())
        for earlier, later in pairs[:_MOST_UNCROSSED]:
            one, other = in_order[earlier], in_order[later]
            for again in ((other, one), (one, other)):
                if self._lines[one.key].crosses(self._lines[other.key]):
                    self._try_again(again)

    def _try_again(self, links: Sequence[Link]) -> None:
        """Routes these afresh in this order, and keeps the new routes if they cross less."""
        keys = [link.key for link in links]
        before = len(self._crossings(keys))
        old = {key: self._take_up(key) for key in keys}
        for link in links:
            self._route(link)
        if len(self._crossings(keys)) >= before:
            for key, course in old.items():
                self._put(key, course)

    def _is_forward(self, link: Link) -> bool:
        span = self.frames[link.target].centre - self.frames[link.source].centre
        return link.key in self.flows and (span / self.flows[link.key]).real > self.gap

    def _difficulty(self, link: Link) -> tuple[bool, bool, bool, float]:
        span = self.frames[link.target].centre - self.frames[link.source].centre
        is_aligned = min(abs(span.real), abs(span.imag)) < self.plan.pixel
        is_backward = link.directed and not self._is_forward(link)
        return link.source == link.target, is_backward, not is_aligned, round(abs(span.real) + abs(span.imag), 2)

    def _shared_trunks(self) -> dict[int, Hashable]:
        """Like branches of a tree leave their node together, and like arrows that go back to a decision join.

        Nothing else shares a line, which could be misread.
        """
        forward = [link for link in self.plan.links if self._is_forward(link)]
        arrivals = Counter(link.target for link in forward)
        fans: dict[Hashable, list[int]] = defaultdict(list)
        for link in forward:
            if link.square and not link.labels and not self.plan.blocks[link.source].branches:
                fan = link.source, link.look, self.plan.blocks[link.target].parent
                if arrivals[link.target] == 1:
                    fans[fan].append(link.key)
        for link in self.plan.links:
            is_going_back = link.directed and link.key in self.flows and link not in forward
            if link.square and is_going_back and not link.labels and self.plan.blocks[link.target].branches:
                fans[link.target, link.look, "back"].append(link.key)
        return {key: fan for fan, keys in fans.items() if len(keys) > 1 for key in keys}

    def _surroundings(self, link: Link) -> tuple[list[int], list[int]]:
        """The blocks that are in a link's way, and the containers that it runs within."""
        around = {key for end in (link.source, link.target) for key in list(self.plan.lineage(end))[1:]}
        seen = [key for key in self.frames if not self.plan.blocks[key].unseen]
        return [key for key in seen if key not in around], [key for key in seen if key in around]

    # Straight and bowed

    def _direct(self, link: Link) -> Course | None:
        blocks, containers = self._surroundings(link)
        ends = (link.source, link.target)
        if set(ends) & set(containers):
            return None
        others = [key for key in blocks if not set(ends) & set(self.plan.lineage(key))]
        boxes = [*(self.frames[key] for key in others), *self._writing]
        in_way = shapely.box(*np.reshape([box.grown(_STRAIGHT_CLEARANCE * self.gap) for box in boxes], (-1, 4)).T)
        neighbours = [course.line for course in self._routes_at(link.source, link.target)]
        options = []
        for course in self._loops(link) if link.source == link.target else self._bows(link):
            line = course.line
            is_crowded = shapely.dwithin(line.interpolate(0.5, normalized=True), neighbours, LANE * self.gap).any()
            if not is_crowded and not shapely.intersects(line, in_way).any() and not self._cuts_own_ends(link, line):
                if course.style == STRAIGHT or not (crossed := self._crossed_by(line)):
                    return course
                options.append((len(crossed), course))
        return min(options, key=lambda option: option[0])[1] if options else None

    def _cuts_own_ends(self, link: Link, line: shapely.Geometry) -> bool:
        """From a pin, a line may take about the shortest way out of its node, but not go across what that holds."""
        for end, key in enumerate((link.source, link.target)):
            if (pinned := self._pinned(link, end)) is not None:
                depth = distances_to(self._outlines[key], np.array([pinned]))[0]
                if line.intersection(shapely.box(*self.frames[key])).length > 2 * depth + STUB * self.gap:
                    return True
        return False

    def _routes_at(self, *ends: int) -> list[Course]:
        links = (link for link in self.plan.links if link.source in ends or link.target in ends)
        return [self.routes[link.key] for link in links if link.key in self.routes]

    def _pinned(self, link: Link, end: int) -> complex | None:
        pin, frame = link.pins[end], self.frames[link.target if end else link.source]
        return None if pin is None else complex(frame.places([pin])[0])

    def _tip(self, link: Link, end: int, towards: complex) -> complex:
        key, pinned = link.target if end else link.source, self._pinned(link, end)
        return _landing(self._outlines[key], self.frames[key].centre, towards) if pinned is None else pinned

    def _bows(self, link: Link) -> Iterator[Course]:
        start, end = self.frames[link.source].centre, self.frames[link.target].centre
        tips = self._tip(link, 0, self._pinned(link, 1) or end), self._tip(link, 1, self._pinned(link, 0) or start)
        is_paired = self._twins[frozenset((link.source, link.target))] % 2 == 0
        for bow in _BOWS[1:] if is_paired else _BOWS:
            middle = sum(tips) / 2 + bow * self.gap * 1j * heading(end - start)
            points = [self._tip(link, 0, middle), middle, self._tip(link, 1, middle)]
            yield Course(CURVED, np.array(points)) if bow else Course(STRAIGHT, np.array(tips))

    def _loops(self, link: Link) -> Iterator[Course]:
        """On top if there is room, and otherwise on the side that is furthest from the node's other links."""
        frame, outline = self.frames[link.source], self._outlines[link.source]
        tips = [tip for course in self._routes_at(link.source) for tip in course.points[[0, -1]].tolist()]

        def rim(way: complex) -> complex:
            return _landing(outline, frame.centre, frame.centre + way * frame.diagonal)

        def crowding(way: complex) -> float:
            return -round(min([_LOOP_HEIGHT * self.gap, *(abs(tip - rim(way)) for tip in tips)]), 2)

        for way in sorted((cmath.rect(1, -eighth * math.tau / 8) for eighth in _LOOP_EIGHTHS), key=crowding):
            spread = min(_LOOP_SPREAD, _LOOP_HEIGHT * self.gap / 2 / abs(rim(way) - frame.centre + self.plan.pixel))
            feet = [rim(way * cmath.rect(1, turn)) for turn in (-spread, spread)]
            crown = rim(way) + _LOOP_HEIGHT * self.gap * way * np.array(_LOOP_CROWN)
            yield Course(CURVED, np.array([feet[0], *crown, feet[1]]))

    # Elbowed

    def _ports(self, link: Link, end: int, taken: shapely.Geometry) -> list[Port]:
        """Each place where the link may meet its source, if `end` is 0, or its target. `taken` is other routes."""
        key, other = (link.target, link.source) if end else (link.source, link.target)
        frame, pinned = self.frames[key], self._pinned(link, end)
        faces_inwards = key != other and key in self.plan.lineage(other)
        sides, offsets, rims, insides = map(np.array, zip(*self._rim_places(key, other, pinned), strict=True))
        if pinned is None:
            places = _landings(self._outlines[key], insides, rims + sides * self.gap)
        else:
            places = np.full(len(rims), pinned)
        stubs = rims + sides * STUB * self.gap * (-1 if faces_inwards else 1)

        is_pointed = self.plan.blocks[key].branches
        is_paired = key != other and self._twins[frozenset((key, other))] % 2 == 0
        is_paired &= not (is_pointed or self.plan.blocks[other].branches)
        lengths = np.where(sides.real, frame.height, frame.width)
        is_middle = np.abs(offsets) < self.plan.pixel / 2
        costs = _OFF_MIDDLE * (is_middle == is_paired) + _NEAR_CORNER * (offsets / lengths) ** 2
        if key == other:
            middles = shapely.points(as_xy(frame.places(0.5 + 0.5j + sides / 2)))
            costs += _BUSY_SIDE * shapely.dwithin(middles, taken, lengths / 2)
        costs += _OFF_POINT * (~is_middle & (is_pointed | (lengths < _SHORT_SIDE * self.gap)))
        by_side = {side: self._side_cost(link, -side if end else side) for side in _SIDES}
        costs += [by_side[side] for side in sides.tolist()] + _RECESSED * np.abs(places - rims) / frame.diagonal

        ways_out, around = _segments(places, stubs), frame.grown(self.gap)
        writing = shapely.union_all([shapely.box(*box) for box in self._writing if box.meets(around)])
        is_taken = shapely.intersects(ways_out, writing) | shapely.dwithin(
            taken, ways_out, _PORT_ROOM * LANE * self.gap
        )
        if pinned is not None:
            is_taken |= [self._cuts_own_ends(link, way_out) for way_out in ways_out]
        return list(map(Port, places.tolist(), stubs.tolist(), (costs + _TAKEN * is_taken).tolist()))

    def _rim_places(
        self, key: int, other: int, pinned: complex | None
    ) -> Iterator[tuple[complex, float, complex, complex]]:
        """For each port: its side, its offset along that, and the points abreast of it on the frame and mid-way in."""
        frame = self.frames[key]
        for side, middle in zip(_SIDES, frame.places(0.5 + 0.5j + np.array(_SIDES) / 2).tolist(), strict=True):
            along = 1j if side.real else 1 + 0j
            free = self._port_offsets(frame, self.frames[other], along)
            for offset in free if pinned is None else [((pinned - middle) / along).real]:
                yield side, offset, middle + offset * along, frame.centre + offset * along

    @staticmethod
    def _port_offsets(frame: Box, other: Box, along: complex) -> list[float]:
        """Its own, and those that face the other end's, so that a route can run straight."""
        length, others = (frame.height, other.height) if along.imag else (frame.width, other.width)
        facing = ((other.centre - frame.centre) / along).real
        offsets = [offset for share in _PORT_SHARES for offset in (share * length, facing + share * others)]
        return [offset for offset in dict.fromkeys(offsets) if abs(offset) <= _WIDEST_PORT * length]

    def _side_cost(self, link: Link, going: complex) -> float:
        if link.key not in self.flows:
            return 0.0
        agreement = round((going / self.flows[link.key]).real)
        if not self._is_forward(link):  # a link that goes back goes round by the side, unless it is one of a pair
            return 2 * _SIDEWAYS * (agreement < 0 and self._twins[frozenset((link.source, link.target))] == 1)
        sideways = _AGAINST if link.key in self._trunks else _SIDEWAYS
        return {1: 0.0, 0: sideways, -1: _AGAINST}[agreement]

    def _elbowed(self, link: Link) -> Course:
        blocks, containers = self._surroundings(link)
        boxes = [*(self.frames[key] for key in blocks), *self._writing]
        region = Box.union(self.frames[end] for end in (link.source, link.target)).grown(_REACH * self.gap)
        region = Box.union([region, *(box.grown(self.gap) for box in boxes if box.meets(region))])
        near = {key: course for key, course in self.routes.items() if self._bounds[key].meets(region)}
        shared = [key for key in near if key in self._trunks and self._trunks[key] == self._trunks.get(link.key)]
        lines = [course.points for key, course in near.items() if key not in shared]
        taken = shapely.GeometryCollection([self._lines[key] for key in near if key not in shared])
        starts, goals = self._ports(link, 0, taken), self._ports(link, 1, taken)
        if link.source == link.target:  # round a corner
            start = min(starts, key=lambda port: (round(port.cost, 2), -port.stub.real))
            starts, way = [start], heading(start.stub - start.place)
            goals = [port for port in goals if abs((heading(port.stub - port.place) / way).imag) > 0.5]
        borders = [self.frames[key].places([0, 1, 1 + 1j, 1j, 0]) for key in containers]
        trunks = [near[key].points for key in shared]
        ground = Ground([box for box in boxes if box.meets(region)], [*lines, *borders], trunks, self.gap, region)
        return Course(ELBOWED, elbowed(starts, goals, ground))
