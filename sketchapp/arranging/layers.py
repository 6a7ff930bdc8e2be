"""Layered layout, after Sugiyama: break loops, give each node a layer, order the layers, then place them.

Between layers of nodes lie layers of stand-ins, one for each link that passes, as large as the link's labels. So
long links and labels have room. Layers and places are each a small linear program.
"""

import itertools
from collections import defaultdict
from collections.abc import Hashable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sketchapp.arranging.plan import Edge, Level, Placed
from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Box

Terms = Sequence[tuple[Hashable, float]]  # a sum of unknowns, each with its factor
_SWEEPS = 8
_LANE = 0.5  # of the gap: the room beside a passing link
_ROUND_LABELS = 0.8  # of the gap, above and below the labels between two layers
_LABEL_ROOM = 0.15  # of the gap, between a link and its label
# How much it matters that a link is straight, that a node is in the middle of its fan, and that layers are compact.
_FORWARD, _BACKWARD, _PASSING = 1.0, 0.2, 2.0
# Times as much: for the branch of a decision that has most after it, for its others, and through a border.
_MAIN_LINE, _SIDE_LINE, _THROUGH_BORDER = 2.0, 0.4, 3.0
_NEARLY_STRAIGHT = 1.0  # gaps
_CENTRING, _CENTRING_PARENT, _COMPACT = 0.4, 5.0, 0.01


class _Program:
    """Finds the numbers that keep to some least distances, and are otherwise as near as may be to some wishes."""

    def __init__(self) -> None:
        self._columns: dict[Hashable, int] = {}
        self._entries: list[tuple[float, int, int]] = []  # a factor, the number of its unknown, and of its condition
        self._values: list[float] = []
        self._pulls: list[tuple[float, float]] = []  # the least and the most force that each condition can exert

    def _add(self, terms: Terms, value: float, least: float, most: float) -> None:
        for unknown, factor in terms:
            self._entries.append((factor, self._columns.setdefault(unknown, len(self._columns)), len(self._values)))
        self._values.append(value)
        self._pulls.append((least, most))

    def at_least(self, terms: Terms, least: float, weight: float = 0) -> None:
        """The sum must be at least this. Each unit more costs `weight`."""
        self._add(terms, least, -weight, np.inf)

    def wish(self, terms: Terms, value: float, weight: float) -> None:
        """Each unit by which the sum misses this value costs `weight`."""
        self._add(terms, value, -weight, weight)

    def solve(self) -> dict[Hashable, float]:
        """By the dual program, which is far smaller: it balances the conditions' forces on each unknown."""
        from scipy.optimize import linprog  # here, since the window must not wait for it at the start
        from scipy.sparse import coo_array

        if not self._entries:
            return defaultdict(float)
        factors, unknowns, conditions = zip(*self._entries, strict=True)
        forces, balanced = coo_array((factors, (unknowns, conditions))), np.zeros(len(self._columns))
        dual = linprog(np.negative(self._values), A_eq=forces, b_eq=balanced, bounds=self._pulls, method="highs-ds")
        found = -dual.eqlin.marginals
        return defaultdict(float, zip(self._columns, (found - found.min()).tolist(), strict=True))


class _Hop(NamedTuple):
    """A link's step from one layer to the next."""

    upper: Hashable
    lower: Hashable
    offsets: tuple[float, float]
    weight: float


def _from_top(level: Level) -> list[int]:
    return sorted(level.boxes, key=lambda node: (round(level.drawn[node].imag, 3), level.drawn[node].real))


def roots(level: Level) -> list[int]:
    """The nodes from the top, those that nothing points at first."""
    targets = {edge.target for edge in level.edges if edge.directed}
    return sorted(_from_top(level), key=targets.__contains__)


def _without_loops(level: Level) -> list[tuple[Edge, bool]]:
    """Each edge pointing down, and whether it was turned round for that. Plain lines point down as they were drawn."""
    height = {node: at for at, node in enumerate(_from_top(level))}
    edges = [
        edge if edge.directed or height[edge.source] < height[edge.target] else edge.reversed() for edge in level.edges
    ]
    onward = defaultdict(list)
    for edge in sorted(edges, key=lambda edge: height[edge.target]):
        onward[edge.source].append(edge.target)
    finished: dict[int, int] = {}
    seen: set[int] = set()
    for root in roots(level):
        trail = [] if root in seen else [root]
        seen.add(root)
        while trail:
            child = next((node for node in onward[trail[-1]] if node not in seen), None)
            if child is None:
                finished[trail.pop()] = len(finished)
            else:
                seen.add(child)
                trail.append(child)
    closes_loop = [finished[edge.source] < finished[edge.target] for edge in edges]
    return [(edge.reversed() if turned else edge, turned) for edge, turned in zip(edges, closes_loop, strict=True)]


def _depths(level: Level, edges: Sequence[Edge]) -> dict[int, int]:
    """Every edge goes down, and all together are as short as they can be."""
    program, nodes = _Program(), list(level.boxes)
    for outsider, side in level.outsiders.items():
        for node in level.boxes.keys() - level.outsiders.keys():
            program.at_least([(outsider, side), (node, -side)], 1)
    for edge in edges:
        program.at_least([(edge.target, 1), (edge.source, -1)], 1, weight=1)
    found = program.solve()
    top = min(found[node] for node in nodes)
    return {node: round(found[node] - top) for node in nodes}


def _main_lines(level: Level, edges: list[Edge]) -> list[Edge]:
    leaving = defaultdict(list)
    for edge in edges:
        leaving[edge.source].append(edge)

    def following(edge: Edge) -> int:
        return len(reachable(edge.target, lambda node: [each.target for each in leaving[node]]))

    return [max(leaving[node], key=following) for node in level.branching if leaving[node]]


class _Layers:
    def __init__(self, level: Level, edges: list[tuple[Edge, bool]]) -> None:
        self.level = level
        depths = _depths(level, [edge for edge, _ in edges])
        self.boxes: dict[Hashable, Box] = dict(level.boxes.items())
        self.layer_of: dict[Hashable, int] = {node: 2 * depth for node, depth in depths.items()}
        self.outside: set[Hashable] = set(level.outsiders)
        self.above: dict[Hashable, list[_Hop]] = defaultdict(list)
        self.below: dict[Hashable, list[_Hop]] = defaultdict(list)
        self.fans: dict[tuple[int, bool], list[Edge]] = defaultdict(list)  # by node, and whether they leave it
        in_drawn_order = sorted(edges, key=lambda each: (each[1], level.drawn[each[0].target].real))
        main_lines = _main_lines(level, [edge for edge, turned in in_drawn_order if not turned])
        for number, (edge, turned) in enumerate(in_drawn_order):
            importance = _MAIN_LINE if edge in main_lines else _SIDE_LINE if edge.source in level.branching else 1.0
            importance *= _THROUGH_BORDER if level.outsiders.keys() & {edge.source, edge.target} else edge.links
            self._add(number, edge, turned, importance)
        self.rows = self._first_order()

    def _add(self, number: int, edge: Edge, turned: bool, importance: float) -> None:
        first, last = self.layer_of[edge.source], self.layer_of[edge.target]
        stand_ins = [(number, layer) for layer in range(first + 1, last)]
        for stand_in in stand_ins:
            self.boxes[stand_in], self.layer_of[stand_in] = Box(0, 0, 0, 0), stand_in[1]
        if {edge.source, edge.target} & self.outside:
            self.outside.add(stand_ins[0] if edge.source in self.outside else stand_ins[-1])
        if edge.label:
            width, height = edge.label.real + _LABEL_ROOM * self.level.gap, edge.label.imag
            self.boxes[stand_ins[len(stand_ins) // 4 * 2]] = Box(0, -height / 2, width, height / 2)
        chain: list[Hashable] = [edge.source, *stand_ins, edge.target]
        for upper, lower in itertools.pairwise(chain):
            starts, ends = upper == edge.source, lower == edge.target
            weight = _PASSING if not (starts or ends) else _BACKWARD if turned and len(stand_ins) > 1 else _FORWARD
            hop = _Hop(upper, lower, (edge.offsets[0].real * starts, edge.offsets[1].real * ends), importance * weight)
            self.below[upper].append(hop)
            self.above[lower].append(hop)
        if not turned and len(stand_ins) == 1:
            self.fans[edge.source, True].append(edge)
            self.fans[edge.target, False].append(edge.reversed())

    def _first_order(self) -> list[list[Hashable]]:
        """Depth first and from the left as drawn, which leaves a tree in the order that it had."""
        rows: list[list[Hashable]] = [[] for _ in range(max(self.layer_of.values()) + 1)]
        tops = [node for node in self.level.boxes if not self.above[node]]
        waiting: list[Hashable] = [*sorted(tops, key=lambda node: -self.level.drawn[node].real)]
        seen = set()
        while waiting:
            if (node := waiting.pop()) not in seen:
                seen.add(node)
                rows[self.layer_of[node]].append(node)
                waiting += [hop.lower for hop in reversed(self.below[node])]
        return rows

    def _ends(self, layer: int) -> np.ndarray:
        """Where each hop from this layer begins and ends, in order along the rows."""
        uppers, lowers = ({node: at for at, node in enumerate(row)} for row in self.rows[layer : layer + 2])
        hops = [hop for node in uppers for hop in self.below[node]]
        return np.array([(self._port(uppers, hop, 0), self._port(lowers, hop, 1)) for hop in hops])

    def _port(self, order: dict[Hashable, int], hop: _Hop, end: int) -> float:
        node = hop.lower if end else hop.upper
        return order[node] + hop.offsets[end] / (self.boxes[node].width + self.level.gap)

    def _crossings(self) -> int:
        count = 0
        for ends in map(self._ends, range(len(self.rows) - 1)):
            count += int(((ends[:, None, 0] < ends[:, 0]) & (ends[:, None, 1] > ends[:, 1])).sum())
        return count

    def _sort(self, layer: int, downwards: bool) -> None:
        """By the mean place of each one's neighbours in the layer just sorted. One that has none keeps its place."""
        order = {node: at for at, node in enumerate(self.rows[layer - 1 if downwards else layer + 1])}
        hops, row = self.above if downwards else self.below, self.rows[layer]
        joined = [node for node in row if hops[node]]
        in_order = iter(sorted(joined, key=lambda node: fmean(self._port(order, h, not downwards) for h in hops[node])))
        self.rows[layer] = [next(in_order) if hops[node] else node for node in row]

    def untangle(self) -> None:
        fewest, best = self._crossings(), list(self.rows)
        for sweep in range(_SWEEPS):
            if not fewest:
                break
            downwards = sweep % 2 == 0
            for layer in range(1, len(self.rows)) if downwards else range(len(self.rows) - 2, -1, -1):
                self._sort(layer, downwards)
            if (count := self._crossings()) < fewest:
                fewest, best = count, list(self.rows)
        self.rows = best

    def _across(self) -> dict[Hashable, float]:
        """Solved twice. The second time, links that were nearly straight count for more, and come quite straight."""
        hops = [hop for hops in self.below.values() for hop in hops]
        xs = self._solved(hops)
        misses = (abs(xs[hop.lower] + hop.offsets[1] - xs[hop.upper] - hop.offsets[0]) for hop in hops)
        nearness = (_NEARLY_STRAIGHT / (_NEARLY_STRAIGHT + miss / self.level.gap) for miss in misses)
        return self._solved([hop._replace(weight=hop.weight * near) for hop, near in zip(hops, nearness, strict=True)])

    def _solved(self, hops: list[_Hop]) -> dict[Hashable, float]:
        program, level = _Program(), self.level
        for left, right in (pair for row in self.rows for pair in itertools.pairwise(row)):
            room = level.gap * (1 if left in level.boxes and right in level.boxes else _LANE)
            apart = [(right, 1), (left, -1)]
            program.at_least(apart, self.boxes[left].right + room - self.boxes[right].left, _COMPACT)
        for hop in hops:
            program.wish([(hop.lower, 1), (hop.upper, -1)], hop.offsets[0] - hop.offsets[1], hop.weight)
        for (node, leaving), fan in self.fans.items():
            if len(fan) > 1 and (weight := self._centring(node, fan, leaving)):
                others = [(edge.target, 1 / len(fan)) for edge in fan]
                offset = fmean((edge.offsets[0] - edge.offsets[1]).real for edge in fan)
                program.wish([*others, (node, -1)], offset, weight)
        return program.solve()

    def _centring(self, node: int, fan: list[Edge], leaving: bool) -> float:
        """A decision's main line stays straight, where it parts and where it meets the others again."""
        if node in self.level.branching if leaving else self.level.branching:
            return 0.0
        is_parent = leaving and all(len(self.above[edge.target]) == edge.links == 1 for edge in fan)
        return _CENTRING_PARENT if is_parent else _CENTRING

    def placed(self) -> Placed:
        xs, y, middles = self._across(), 0.0, dict[Hashable, complex]()
        for layer, row in enumerate(self.rows):
            extent = Box.union(self.boxes[node] for node in row)
            is_between = layer % 2 == 1
            height = (
                max(extent.height + _ROUND_LABELS * self.level.gap, self.level.gap) if is_between else extent.height
            )
            middles |= {node: complex(xs[node], y + height / 2 - extent.centre.imag) for node in row}
            y += height
        box = Box.union(self.boxes[node].moved(middle) for node, middle in middles.items() if node not in self.outside)
        return Placed({node: middles[node] for node in self.level.boxes}, box)


def _merged(edges: list[tuple[Edge, bool]]) -> list[tuple[Edge, bool]]:
    """Links between the same two places count as one, so that they do not push their nodes out of line."""
    merged: dict[Hashable, tuple[Edge, bool]] = {}
    for edge, turned in edges:
        ends = edge.source, edge.target, edge.offsets
        if ends in merged:
            first, was_turned = merged[ends]
            edge, turned = first._replace(label=first.label + edge.label, links=first.links + 1), turned and was_turned
        merged[ends] = edge, turned
    return list(merged.values())


def layered(level: Level) -> Placed:
    """Places the nodes in layers, with links pointing down wherever loops allow."""
    layers = _Layers(level, _merged(_without_loops(level)))
    layers.untangle()
    return layers.placed()
