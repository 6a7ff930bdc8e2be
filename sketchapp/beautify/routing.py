"""Square routes that go round obstacles, on the grid of lines that matter."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Floats, Points, as_line, as_xy, nearest_axis

Node = tuple[int, int]
_MOVES = ((1, 0), (-1, 0), (0, 1), (0, -1))
_BLOCKED = 60.0  # times its length: a way through an obstacle is taken only if there is no other
_CLOSE_TOLL, _ASTRAY_TOLL = 0.7, 0.25  # likewise, for passing close to one, and for each margin away from the guide
_TAKEN = 3 * _BLOCKED  # for each step along another route
_TURN_BACK = 20  # in bends
# The rest are in margins.
_BEND = 4  # the length that a bend is worth
_TOUCHING, _CLOSE = 0.05, 0.9  # from an obstacle
_LANE = 0.45  # either side of another route
_ON_GUIDE, _FURTHEST_ASTRAY = 0.7, 8


class Grid:
    """Level and upright lines through the places that matter, with the cost of each step along them."""

    def __init__(
        self,
        lines_through: Iterable[complex],
        obstacles: Sequence[Box],
        margin: float,
        guide: Sequence[Points] = (),
        taken: Sequence[Points] = (),
    ) -> None:
        """Routes keep `margin` from the obstacles where they can, stay close to the `guide` ink, and do not run along
        `taken` routes.
        """
        places = np.array(
            [*lines_through, *(corner for box in obstacles for corner in box.grown(margin).places([0, 1 + 1j]))]
        )
        self.xs, self.ys = np.unique(places.real.round(4)), np.unique(places.imag.round(4))
        self.bend = _BEND * margin
        self._points = self.xs[:, None] + 1j * self.ys
        self._costs = [
            self._cost(self._points[:-1], self._points[1:], obstacles, margin, guide),
            self._cost(self._points[:, :-1], self._points[:, 1:], obstacles, margin, guide),
        ]
        for start, end in (leg for route in taken for leg in pairwise(route.tolist())):
            upright = abs((end - start).imag) > abs((end - start).real)
            left, top, right, bottom = Box.around(np.array([start, end])).grown(_LANE * margin)
            first, second = (
                (self._points[:, :-1], self._points[:, 1:]) if upright else (self._points[:-1], self._points[1:])
            )
            self._costs[upright] += _TAKEN * (
                (second.real > left) & (first.real < right) & (second.imag > top) & (first.imag < bottom)
            )

    @staticmethod
    def _cost(starts: Points, ends: Points, obstacles: Sequence[Box], margin: float, guide: Sequence[Points]) -> Floats:
        middles, rate = (starts + ends) / 2, np.ones(starts.shape)
        for box in obstacles:
            for reach, toll in ((_TOUCHING * margin, _BLOCKED), (_CLOSE * margin, _CLOSE_TOLL)):
                left, top, right, bottom = box.grown(reach)
                rate += toll * ((ends.real > left) & (starts.real < right) & (ends.imag > top) & (starts.imag < bottom))
        if guide and middles.size:
            ink = shapely.MultiLineString([as_line(path).simplify(margin / 4) for path in guide])
            astray = shapely.distance(ink, shapely.points(as_xy(middles))) / margin - _ON_GUIDE
            rate += _ASTRAY_TOLL * astray.clip(0, _FURTHEST_ASTRAY)
        return rate * np.abs(ends - starts)

    def node(self, point: complex) -> Node:
        return int(np.abs(self.xs - point.real).argmin()), int(np.abs(self.ys - point.imag).argmin())

    def corners(self, route: Sequence[Node]) -> Points:
        """The route's ends and turns."""
        turns = [
            now
            for before, now, after in zip(route, route[1:], route[2:], strict=False)
            if before[0] != after[0] and before[1] != after[1]
        ]
        return np.array([self._points[node] for node in (route[0], *turns, route[-1])])

    def route(self, start: Node, heading: complex, goals: set[Node], arriving: complex = 0j) -> list[Node]:
        """The cheapest way to any of the goals. A heading of 0 leaves the direction at that end free."""
        last = (round(arriving.real), round(arriving.imag))
        queue: list[tuple[float, Node, Node, int]] = [(0.0, start, (round(heading.real), round(heading.imag)), -1)]
        trail: list[tuple[Node, int]] = []
        seen = set()
        while queue:
            cost, node, moving, parent = heapq.heappop(queue)
            if (node, moving) in seen:
                continue
            seen.add((node, moving))
            trail.append((node, parent))
            if node in goals:
                break
            for move in _MOVES:
                x, y = node[0] + move[0], node[1] + move[1]
                if 0 <= x < len(self.xs) and 0 <= y < len(self.ys):
                    toll = self._costs[move[0] == 0].item(min(x, node[0]), min(y, node[1])) + self._turn(moving, move)
                    toll += self._turn(last, move) if (x, y) in goals else 0
                    heapq.heappush(queue, (cost + toll, (x, y), move, len(trail) - 1))
        route, at = [], len(trail) - 1
        while at >= 0:
            node, at = trail[at]
            route.append(node)
        return route[::-1]

    def _turn(self, before: Node, after: Node) -> float:
        if before in ((0, 0), after):
            return 0.0
        return self.bend * (1 if before[0] != -after[0] else _TURN_BACK)


def square_route(
    ends: tuple[Box, Box],
    obstacles: Sequence[Box],
    margin: float,
    guide: Sequence[Points] = (),
    taken: Sequence[Points] = (),
) -> Points:
    """From the edge of one box to the edge of the other, leaving each by the middle of a side."""
    start, goal = (box.centre for box in ends)
    round_about = (corner for box in ends for corner in box.grown(margin).places([0, 1 + 1j]))
    between = Box.around(np.concatenate([box.places([0, 1 + 1j]) for box in ends])).centre
    quarters = [
        Box.around(box.places([0.5 + 0.5j, corner])).grown(-2 * _TOUCHING * margin)
        for box in ends
        for corner in (0, 1, 1j, 1 + 1j)
        if box.diagonal
    ]
    lines_through = [start, goal, (start + goal) / 2, between, *round_about]
    grid = Grid(lines_through, [*obstacles, *quarters], margin, guide, taken)
    corners = grid.corners(grid.route(grid.node(start), 0j, {grid.node(goal)}))
    for box in ends:
        outside = (
            next((at for at, corner in enumerate(corners.tolist()) if not box.holds(corner)), len(corners) - 1) or 1
        )
        inner, way = corners[outside - 1], nearest_axis(corners[outside] - corners[outside - 1])
        side = box.places([0.5 + 0.5j + way / 2])[0]
        corners = np.append(((side / way).real + 1j * (inner / way).imag) * way, corners[outside:])[::-1]
    return corners
