"""Squares up a net's skeleton. The shape of the tree is kept, so the clean net joins just what the ink did."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from sketchapp.ink.geometry import Points, as_line, from_xy, heading, nearest_axis, simplify, smooth
from sketchapp.packs.logic.skeleton import Skeleton

# Lengths are in units of `near`.
_WOBBLE = 0.42  # that a straight leg may have
_SLOPE, _DRIFT = 0.42, 3.0  # a leg is level if it rises by less than this share of its length, and this much in all
_HOP = 4.5  # the span of a bridge over another wire
_ROUNDED = 2.4  # the length of the cut across a rounded corner
_STEP = 0.7  # a leg that is shorter than this is no leg
_IN_LINE = 0.93  # the cosine of the angle between two legs
_NO_JOG = 0.15  # a leg that is off its pin by less than this slants to it


class Terminal(NamedTuple):
    """Where a net must meet a part."""

    place: complex  # as near as may be
    outward: complex  # the way that the wire leaves
    slack: tuple[float, float]  # how far it may slide either way, across `outward`
    outline: shapely.Geometry  # of the clean part

    def across(self, point: complex) -> float:
        """How far the point lies to one side of the line out from here."""
        return ((point - self.place) / self.outward).imag

    def landing(self, point: complex) -> complex:
        """On the outline, as nearly in line with the point as the slack allows."""
        start = self.place + 1j * self.outward * min(max(self.across(point), self.slack[0]), self.slack[1])
        ray = as_line(start + self.outward * self.outline.length * np.array([1, -1]))
        hits = from_xy(shapely.get_coordinates(self.outline.intersection(ray)))
        return complex(hits[(hits / self.outward).real.argmax()]) if len(hits) else start


class Wires(NamedTuple):
    """A clean net."""

    lines: list[Points]
    junctions: list[complex]


def _axis(leg: complex, near: float) -> complex:
    """1 if it is level, 1j if it is upright, and 0 if it slants on purpose."""
    way = nearest_axis(leg)
    rise = abs((leg / way).imag)
    return complex(abs(way.real), abs(way.imag)) if rise <= min(_SLOPE * abs((leg / way).real), _DRIFT * near) else 0j


def _without_hops(corners: list[complex], near: float) -> list[complex]:
    def in_line(one: complex, other: complex) -> bool:
        return (heading(one) / heading(other)).real > _IN_LINE

    for start in range(1, len(corners) - 3):
        for end in range(min(start + 5, len(corners) - 2), start + 1, -1):
            before, span = corners[start] - corners[start - 1], corners[end] - corners[start]
            after = corners[end + 1] - corners[end]
            is_small = max(abs(corner - corners[start]) for corner in corners[start : end + 1]) < _HOP * near
            if is_small and in_line(before, after) and abs((span / heading(before)).imag) < near:
                return _without_hops(corners[:start] + corners[end + 1 :], near)
    return corners


def _corners(path: Points, near: float) -> list[complex]:
    corners = _without_hops(simplify(path, _WOBBLE * near).tolist(), near)
    at = 1
    while at < len(corners) - 1:
        before, leg = corners[at] - corners[at - 1], corners[at + 1] - corners[at]
        after = corners[at + 2] - corners[at + 1] if at + 2 < len(corners) else 0j
        first, own, last = (_axis(each, near) if each else 0j for each in (before, leg, after))
        is_hook = (at == 1 and abs(before) < near and not first) or (not after and abs(leg) < near and not own)
        if is_hook or (first and first == own and _axis(before + leg, near)):
            del corners[at]
        elif first and last and first != last and not own and abs(leg) < _ROUNDED * near:
            corners[at : at + 2] = [corners[at] + first * (leg / first).real]
        elif first and first == last and abs((leg / first).imag) < _STEP * near and abs(leg) < _HOP * near:
            del corners[at : at + 2]
        else:
            at += 1
    return corners


def _squared(places: list[complex], legs: list[tuple[int, int]], terminals: Sequence[Terminal], near: float) -> None:
    """Legs that run on in one line are moved to it; and that line is kept within reach of the pins that it meets."""
    drawn = list(places)
    for axis in (1 + 0j, 1j):
        lines = scipy.cluster.hierarchy.DisjointSet(range(len(places)))
        along = [(one, other) for one, other in legs if _leg_axis(drawn[other] - drawn[one], near) in (axis, 1 + 1j)]
        for one, other in along:
            lines.merge(one, other)
        weighed = defaultdict(list)
        for one, other in along:
            weighed[lines[one]].append((((drawn[one] + drawn[other]) / 2 / axis).imag, abs(drawn[one] - drawn[other])))
        for root, parts in weighed.items():
            members = lines.subset(root)
            level = sum(middle * length for middle, length in parts) / (sum(length for _, length in parts) or 1)
            pins = [each for at, each in enumerate(terminals) if at in members and (each.outward / axis).real]
            for pin in sorted(
                pins, key=lambda pin: pin.slack[0] - pin.slack[1]
            ):  # the least yielding has the last word
                limits = [((pin.place + 1j * pin.outward * slack) / axis).imag for slack in pin.slack]
                level = min(max(level, min(limits)), max(limits))
            for at in members:
                places[at] = complex((places[at] / axis).real, level) * axis


def _leg_axis(leg: complex, near: float) -> complex:
    """Two junctions that all but coincide are both level and upright."""
    return 1 + 1j if abs(leg) < _STEP * near else _axis(leg, near)


def _landed(line: list[complex], terminal: Terminal, is_end: bool, near: float) -> list[complex]:
    """The line, which begins at a pin, carried on to the part's outline."""
    landing, way = terminal.landing(line[0]), terminal.outward
    first, second = ((point - landing) / way for point in line[:2])
    is_along = abs(first.imag - second.imag) < 1e-6
    if not is_end:
        return [landing, *line]
    if not is_along and abs(first.real - second.real) < 1e-6 and first.real > 0:  # it arrives sideways
        return [landing, landing + first.real * way, *line[1:]]
    if is_along and abs(first.imag) > _NO_JOG * near and second.real > near:
        turn = min(second.real / 2, 1.5 * near)
        return [landing, landing + turn * way, landing + complex(turn, first.imag) * way, *line[1:]]
    return [landing, *line[1:]]


def wires_of(skeleton: Skeleton, terminals: Sequence[Terminal | None], near: float, square: bool) -> Wires:
    """There is a terminal, or None, for each of the places that the skeleton reaches."""
    points, runs = skeleton
    stops = Counter(at for run in runs for at in (run[0], run[-1]))
    pinned = {at: terminal for at, terminal in enumerate(terminals) if terminal}
    number = {at: new for new, at in enumerate(dict.fromkeys([*pinned, *stops]))}
    places: list[complex] = points[list(number)].tolist()
    chains = []
    for run in runs:
        inner = (_corners(points[run], near) if square else simplify(smooth(points[run]), 0.06 * near).tolist())[1:-1]
        chains.append([number[run[0]], *range(len(places), len(places) + len(inner)), number[run[-1]]])
        places += inner
    if square:
        _squared(places, [leg for chain in chains for leg in pairwise(chain)], list(pinned.values()), near)
    lines, waiting = [], dict(pinned)
    for run, chain in zip(runs, chains, strict=True):
        line = [places[at] for at in chain]
        for stop in (run[0], run[-1]):
            line = (_landed(line, waiting.pop(stop), stops[stop] == 1, near) if stop in waiting else line)[::-1]
        lines.append(np.array(line))
    junctions = dict.fromkeys(places[number[at]] for at, count in stops.items() if count + (at in pinned) > 2)
    return Wires(lines, list(junctions))
