"""Finds the part that each end of a wire stops at."""

import math
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

import shapely

from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.logic.ends import End, as_point, body_of, lines_of
from sketchapp.packs.logic.symbols import BLOCKS, BUBBLE, GATES
from sketchapp.recognition.reading import Item

_NEAR_SHARE, _NEAR_RANGE = 0.2, (5.0, 14.0)  # of the usual gate's size; and the limits of that, in pixels
_USUAL_GATE = 50.0  # pixels
_AIMED_AT = 2.4  # times `near`: how far short of a part a wire that points at it may stop
_PASSING = 0.7  # likewise, for a wire that points elsewhere
_AIM_WIDTH = 0.2  # of `near`, either side of where a wire points
_HEAD_START = 0.4  # of `near`: for a bubble, and for a part that the wire points at


class Contact(NamedTuple):
    """A part that a wire's end stops at, and how far short."""

    gap: float
    part: Item


def ink_of(strokes: Mapping[int, Stroke], item: Item) -> tuple[Stroke, ...]:
    return tuple(strokes[stroke] for stroke in item.strokes)


def nearness(strokes: Mapping[int, Stroke], parts: Iterable[Item], pixel: float) -> float:
    """How far a stroke may stop from what it was meant to meet. People who draw small aim better."""
    boxes = [box_around(ink_of(strokes, part)) for part in parts if part.label in GATES]
    size = median(math.sqrt(box.width * box.height) for box in boxes) / pixel if boxes else _USUAL_GATE
    return min(max(_NEAR_SHARE * size, _NEAR_RANGE[0]), _NEAR_RANGE[1]) * pixel


def contacts_of(
    ends: Iterable[End], parts: Sequence[Item], strokes: Mapping[int, Stroke], near: float
) -> dict[End, Contact]:
    """The one part that each end stops at, for the ends that stop at any."""
    inks = [ink_of(strokes, part) for part in parts]
    bodies = [body_of(ink) for ink in inks]
    tree, found = shapely.STRtree(bodies), {}
    for end in ends:
        options = []
        for at in sorted(tree.query(end.point, "dwithin", _AIMED_AT * near).tolist()):
            gap = bodies[at].distance(end.point)
            ray = shapely.LineString([end.point, as_point(end.place + end.heading * _AIMED_AT * near)])
            is_aimed = bodies[at].dwithin(ray, _AIM_WIDTH * near)
            if gap > near * (_AIMED_AT if is_aimed else _PASSING):
                continue
            # A bubble may lie within the hollow of a gate's back, and is then what the wire stops at.
            to_ink = lines_of(inks[at]).distance(end.point)
            if parts[at].label in BLOCKS and to_ink > _AIMED_AT * near:
                continue
            lead = _HEAD_START * near * (parts[at].label == BUBBLE) + _HEAD_START * near * is_aimed
            options.append(((gap + to_ink) / 2 - lead, at, gap))
        if options:
            _, at, gap = min(options)
            found[end] = Contact(gap, parts[at])
    return found
