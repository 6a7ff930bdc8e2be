"""Gathers wire strokes into nets. Wires join where one ends on another or at a dot, and never where they only cross."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy
import shapely

from sketchapp.ink.geometry import heading
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.logic.ends import End, as_point, ends_of, is_dot, line_of

# All in units of `near`: how far a stroke may stop from what it was meant to meet.
_FURTHEST = 2.6  # across which strokes that the network took for one net stay joined
_AGREED = 0.4  # what the gap counts for if the network takes the strokes for one net
_BESIDE = 0.35  # further aside than this, an end that runs alongside a wire does not join it
_ALONGSIDE = 0.9  # the cosine of the angle between the two
_SIDE_BY_SIDE, _RUN_ON = 4.0, 1.2  # what the gap counts for then; and if the pen ran on past the wire
_AIMED = 0.6  # and if it stopped short, heading straight for it
_OVERRULING = 0.3  # added to the cost of a join that the network did not see, so that those it saw are made first
_TOUCHING = 0.55  # the cost of a join that is beyond question
_LAST_RESORT = 1.6  # across which a wire that would otherwise come from nowhere is joined
_DOT_SLACK = 0.25
_BLOB = 1.5  # pixels: the radius of a dot that was meant, and is no mere touch of the pen


class Join(NamedTuple):
    """Two strokes that may be of one net. The lower the cost, the surer."""

    cost: float
    one: int
    other: int


class Wiring(NamedTuple):
    """What is known of some wire strokes before they are gathered."""

    strokes: Sequence[Stroke]
    read_as: Mapping[int, int]  # the key of the item that the network put each stroke in
    pin_gaps: Mapping[End, float]  # for the ends that are near a part, how near
    drivers: Mapping[int, int]  # for the strokes that leave a gate's nose or an input's name, the key of that
    near: float
    by_writing: Collection[End]  # the ends that may have a name


def _direction_at(line: shapely.LineString, end: End, step: float) -> tuple[complex, complex]:
    """The place on the line that is nearest to the end, and the line's direction there."""
    along = line.project(end.point)
    before, place, after = (complex(*line.interpolate(max(along + by, 0)).coords[0]) for by in (-step, 0, step))
    return place, heading(after - before)


def _cost(wiring: Wiring, end: End, other: Stroke) -> float:
    """Of the end's joining this stroke; above one it does not."""
    place, direction = _direction_at(line_of(other), end, wiring.near / 2)
    offset = (place - end.place) / end.heading / wiring.near
    gap, agreed = abs(offset), wiring.read_as[end.stroke] == wiring.read_as[other.id]
    facing = (theirs for theirs in ends_of(other) if (theirs.heading / end.heading).real < -_ALONGSIDE)
    if wiring.pin_gaps.get(end) == 0 and any(
        wiring.pin_gaps.get(each) == 0 and abs(each.place - end.place) < 2 * _FURTHEST * wiring.near for each in facing
    ):
        return np.inf  # they come into a small gate from its two ends
    if agreed:
        return gap * _AGREED
    if end in wiring.pin_gaps and gap >= wiring.pin_gaps[end] / wiring.near:
        return np.inf
    if any(end.finishes_with(theirs, 2 * wiring.near) for theirs in ends_of(other)):
        return gap * _SIDE_BY_SIDE
    if abs((direction / end.heading).real) > _ALONGSIDE and abs(offset.imag) > _BESIDE:
        return gap * _SIDE_BY_SIDE
    if offset.real < 0:
        return gap * _RUN_ON
    return gap * (_AIMED if abs(offset.imag) < _BESIDE * offset.real else 1)


def _joins(wiring: Wiring) -> Iterator[Join]:
    runs = [stroke for stroke in wiring.strokes if not is_dot(stroke)]
    dots = [stroke for stroke in wiring.strokes if is_dot(stroke)]
    tree = shapely.STRtree([line_of(run) for run in runs])
    for dot in dots:
        centre, radius = as_point(dot.box.centre), max(dot.box.width, dot.box.height) / 2
        met = [runs[at] for at in tree.query(centre, "dwithin", radius + wiring.near).tolist()]
        gaps = sorted((line_of(run).distance(centre), run.id) for run in met)
        for place, (gap, run) in enumerate(gaps):
            is_blob = radius > _BLOB * dot.pixel or wiring.read_as[run] == wiring.read_as[dot.id]
            if place == 0 or (is_blob and gap < radius + _DOT_SLACK * wiring.near):
                yield Join(_OVERRULING + gap / wiring.near if place else 0, dot.id, run)
    for end in (end for run in runs for end in ends_of(run)):
        met = [runs[at] for at in tree.query(end.point, "dwithin", _FURTHEST * wiring.near).tolist()]
        costs = sorted((_cost(wiring, end, run), run.id, run) for run in met if run.id != end.stroke)
        agreed = [each for each in costs if wiring.read_as[each[1]] == wiring.read_as[end.stroke] and each[0] <= 1]
        yield from (
            Join(cost, end.stroke, key) for place, (cost, key, _) in enumerate(agreed) if not place or cost < 0.5
        )
        # An end that another stroke of its net carries on from only happens to lie on whatever else is there.
        is_continued = any(
            cost < _AGREED and not any(end.finishes_with(theirs, wiring.near) for theirs in ends_of(run))
            for cost, _, run in agreed
        )
        others = [each for each in costs if each not in agreed and each[0] <= 1]
        if others and not is_continued:
            yield Join(others[0][0] + _OVERRULING, end.stroke, others[0][1])


def _last_resorts(wiring: Wiring, net: Collection[int], driven: Collection[int]) -> Iterator[Join]:
    """A wire that feeds a part must come from somewhere, so its loose end may be further off than is usual."""
    ends = (end for stroke in wiring.strokes if stroke.id in net for end in ends_of(stroke))
    for end in (end for end in ends if end not in wiring.pin_gaps and end not in wiring.by_writing):
        for other in (stroke for stroke in wiring.strokes if stroke.id in driven and not is_dot(stroke)):
            if (gap := line_of(other).distance(end.point) / wiring.near) < _LAST_RESORT:
                yield Join(gap, end.stroke, other.id)


def nets_of(wiring: Wiring) -> list[list[int]]:
    """The surest joins are made first, and one that would put two gates' outputs on a net is taken for a slip."""
    nets = scipy.cluster.hierarchy.DisjointSet(stroke.id for stroke in wiring.strokes)
    driver = dict(wiring.drivers)
    refused = []
    for join in sorted(_joins(wiring)):
        drivers = {driver[root] for root in (nets[join.one], nets[join.other]) if root in driver}
        if len(drivers) > 1:
            refused.append(join)
        elif nets.merge(join.one, join.other) and drivers:
            driver[nets[join.one]] = drivers.pop()
    pins = [nets[end.stroke] for end in wiring.pin_gaps]
    for join in refused:  # an output that leads nowhere else was truly wired to the other, which is a fault to flag
        if min(pins.count(nets[join.one]), pins.count(nets[join.other])) < 2 and join.cost < _TOUCHING:
            nets.merge(join.one, join.other)
    driven = {stroke.id for stroke in wiring.strokes if nets[stroke.id] in driver}
    at_pins = {end.stroke for end in wiring.pin_gaps}
    for net in [net for net in nets.subsets() if net.isdisjoint(driven) and not net.isdisjoint(at_pins)]:
        if best := min(_last_resorts(wiring, net, driven), default=None):
            nets.merge(best.one, best.other)
    return sorted(sorted(net) for net in nets.subsets())
