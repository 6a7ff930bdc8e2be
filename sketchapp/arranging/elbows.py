"""The cheapest square route between two sets of ports, among boxes and the routes that are there already."""

import itertools
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Points

# Costs are lengths, in gaps.
BEND = 1.2
_CROSSING = 8.0
_FORBIDDEN = 60.0  # for each gap's length through a box; taken only if there is no other way
_FOLLOWING = _FORBIDDEN / 3  # for each gap's length along another line
_ALONGSIDE = 0.8  # of a lane: a route so near another follows it
_CROWDING = 0.25  # for each gap's length right beside a box; it falls with distance, so routes keep mid-channel
_TRUNK = 0.5  # of the usual cost, along a route that may be shared
# In gaps:
STUB = 0.35  # the straight part at each end, which holds the head
LANE = 0.25  # between routes that run side by side
_CLEARANCE = 0.15  # from a box
_DIGITS = 4


class Port(NamedTuple):
    """A place where a route may begin or end."""

    place: complex  # on the outline
    stub: complex  # straight out from there, clear of the node
    cost: float


class Ground(NamedTuple):
    """What lies where a route is sought."""

    boxes: Sequence[Box]
    lines: Sequence[Points]  # may be crossed, but not followed
    trunks: Sequence[Points]  # may be followed
    gap: float
    region: Box  # within which all of these are known


def _legs(paths: Sequence[Points]) -> Floats:
    """The box of each straight piece, a row each."""
    pairs = np.array([pair for path in paths for pair in itertools.pairwise(path)], complex).reshape(-1, 2)
    sides = [pairs.real.min(1), pairs.imag.min(1), pairs.real.max(1), pairs.imag.max(1)]
    return np.stack(sides, axis=1).round(_DIGITS)


def _grid_lines(stubs: Floats, boxes: Floats, legs: Floats, trunks: Floats, gap: float) -> Floats:
    """Along one axis. `boxes`, `legs` and `trunks` hold a low and a high side in each row."""
    sides = np.unique(boxes)
    is_wide = np.diff(sides) > 2 * _CLEARANCE * gap
    lanes = np.unique(legs[legs[:, 0] == legs[:, 1]])
    found = [stubs, boxes[:, 0] - STUB * gap, boxes[:, 1] + STUB * gap, ((sides[1:] + sides[:-1]) / 2)[is_wide]]
    found += [lanes - LANE * gap, lanes + LANE * gap, trunks.ravel()]
    return np.unique(np.concatenate(found).round(_DIGITS))


def _level_costs(xs: Floats, ys: Floats, boxes: Floats, legs: Floats, trunks: Floats, gap: float) -> Floats:
    """Of each step from one x to the next, at each y."""
    starts, ends = xs[:-1], xs[1:]
    lefts, tops, rights, bottoms = boxes.T[..., None]
    besides, overs = np.maximum(lefts - ends, starts - rights), np.maximum(tops - ys, ys - bottoms)
    distance, from_box = np.full((len(starts), len(ys)), np.inf), np.empty((len(starts), len(ys)))
    for beside, over in zip(besides, overs, strict=True):
        np.minimum(distance, np.maximum(beside[:, None], over, out=from_box), out=distance)
    rate = 1 + _CROWDING / (1 + 2 * distance.clip(0) / gap) + _FORBIDDEN * (distance < _CLEARANCE * gap)
    tolls = np.zeros_like(rate)
    near = _ALONGSIDE * LANE * gap
    at_x, at_y = xs.tolist(), ys.tolist()
    for left, top, right, bottom in legs.tolist():
        if top == bottom:
            steps = slice(max(bisect_right(at_x, left - near) - 1, 0), bisect_left(at_x, right + near))
            rate[steps, bisect_right(at_y, top - near) : bisect_left(at_y, top + near)] += _FOLLOWING
        elif left == right and 0 < (beyond := bisect_left(at_x, left)) < len(at_x):
            tolls[beyond - 1, bisect_left(at_y, top) : bisect_right(at_y, bottom)] += _CROSSING
    for left, top, right, bottom in trunks:
        if top == bottom:
            rate[np.ix_((starts >= left) & (ends <= right), ys == top)] = _TRUNK
    return rate * (ends - starts)[:, None] / gap + tolls


def _corners(points: Points) -> Points:
    points = points[np.append(True, np.abs(np.diff(points)) > 10.0**-_DIGITS)]
    is_level = np.abs(np.diff(points.real)) > np.abs(np.diff(points.imag))
    return points[np.concatenate([[True], is_level[1:] != is_level[:-1], [True]])]


def elbowed(starts: Sequence[Port], goals: Sequence[Port], ground: Ground) -> Points:
    """The route's corners, from one of the starts to one of the goals."""
    from scipy.sparse import coo_array  # here, since the window must not wait for it at the start
    from scipy.sparse.csgraph import dijkstra

    boxes, legs, trunks = np.array(ground.boxes).reshape(-1, 4), _legs(ground.lines), _legs(ground.trunks)
    stubs, gap = np.array([port.stub for port in (*starts, *goals)]), ground.gap
    xs = _grid_lines(stubs.real, boxes[:, ::2], legs[:, ::2], trunks[:, ::2], gap)
    ys = _grid_lines(stubs.imag, boxes[:, 1::2], legs[:, 1::2], trunks[:, 1::2], gap)
    region = ground.region
    xs, ys = xs[(region.left <= xs) & (xs <= region.right)], ys[(region.top <= ys) & (ys <= region.bottom)]
    swapped = [1, 0, 3, 2]
    level = _level_costs(xs, ys, boxes, legs, trunks, gap)
    upright = _level_costs(ys, xs, boxes[:, swapped], legs[:, swapped], trunks[:, swapped], gap).T

    # Each crossing of the grid is two states, for going level and going upright, with a bend between them.
    states = np.arange(2 * len(xs) * len(ys)).reshape(2, len(xs), len(ys))
    origin = states.size

    def state(port: Port) -> int:
        way = port.stub - port.place
        x, y = np.abs(xs - port.stub.real).argmin(), np.abs(ys - port.stub.imag).argmin()
        return int(states[int(abs(way.imag) > abs(way.real)), x, y])

    def toll(port: Port) -> float:
        return port.cost + abs(port.stub - port.place) / gap

    entries = {state(port): port for port in sorted(starts, key=toll, reverse=True)}
    steps = [
        (states[0, :-1], states[0, 1:], level),
        (states[1, :, :-1], states[1, :, 1:], upright),
        (states[0], states[1], np.full(states[0].shape, BEND)),
        (np.full(len(entries), origin), np.array(list(entries)), np.array([toll(port) for port in entries.values()])),
    ]
    first, second, costs = (np.concatenate([step[part].ravel() for step in steps]) for part in range(3))
    graph = coo_array((costs, (first, second)), shape=(origin + 1, origin + 1)).tocsr()
    totals, before = dijkstra(graph, directed=False, indices=origin, return_predecessors=True)

    goal = min(goals, key=lambda port: round(totals[state(port)] + toll(port), _DIGITS))
    trail = [state(goal)]
    while before[trail[-1]] != origin:
        trail.append(before[trail[-1]])
    _, at_x, at_y = np.unravel_index(trail[::-1], states.shape)
    return _corners(np.array([entries[trail[-1]].place, *(xs[at_x] + 1j * ys[at_y]), goal.place]).round(_DIGITS))
