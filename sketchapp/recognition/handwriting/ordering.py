"""Puts a line's strokes in the order in which they are read, whatever the order in which they were drawn."""

from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats

# Lengths are in spreads (see `Frame`), of which a small letter is about three high.
_ROOF_SPAN = 0.9  # of the width of what it lies over
_LEAST_BODY = 0.9  # the height of anything but a dot, a dash or an accent
_LEAST_BAR = 1.2  # the width of a fraction's bar
_BAR_FLATNESS = 2.8  # its width over its height
_BAR_OVERHANG = 0.4  # how far past its ends a numerator's stroke may begin
_BAR_CROSSING = 0.3  # the share of its height by which a stroke may reach across the bar
_BAR_WOBBLE, _BAR_SLOPE = 1.0, 0.09  # its height is at most the one plus the other times its width
_CLEARLY_AHEAD = 0.5
_WIDEST_LIMIT = 14.0
_LEAST_BRACKET = 2.8  # the height of a bracket, and either side of a root
_ROOT_TICK = 1.0  # the least room that a root takes before what is under it
_RECENT = 3  # how many strokes back the pen's place in the line is judged by
_DEEPEST = 4  # fractions within fractions

ON_LINE, BAR, ABOVE, BELOW = range(4)


class Placed(NamedTuple):
    """A stroke's place in the reading order."""

    stroke: int  # its position among the boxes
    role: int  # in the innermost fraction
    depth: int  # how many fractions it is in


def reading_order(boxes: Floats) -> list[Placed]:
    """`boxes` are (left, top, right, bottom) in drawing order. A fraction is read bar, numerator, denominator."""
    return _ordered(boxes, np.arange(len(boxes)), ON_LINE, 0)


def _ordered(boxes: Floats, strokes: np.ndarray, role: int, depth: int) -> list[Placed]:
    units: dict[int, tuple[list[float], list[Placed]]] = {}  # by the first stroke drawn
    own = boxes[strokes]
    free = np.ones(len(strokes), bool)
    for bar in _possible_bars(own) if depth < _DEEPEST else ():
        if free[bar] and (sides := _fraction_at(own, bar, free)):
            above, below = sides
            members = above | below
            members[bar] = True
            free &= ~members
            read = [
                Placed(int(strokes[bar]), BAR, depth + 1),
                *_ordered(boxes, strokes[above], ABOVE, depth + 1),
                *_ordered(boxes, strokes[below], BELOW, depth + 1),
            ]
            whole = [*own[members, :2].min(axis=0), *own[members, 2:].max(axis=0)]
            units[int(strokes[members][0])] = whole, read
    for stroke, box in zip(strokes[free].tolist(), own[free].tolist(), strict=True):
        units[stroke] = box, [Placed(stroke, role, depth)]
    drawn = [units[first] for first in sorted(units)]
    return [placed for at in _late_ones_moved_back([box for box, _ in drawn]) for placed in drawn[at][1]]


def _possible_bars(boxes: Floats) -> list[int]:
    """Flat strokes, the widest first."""
    if len(boxes) < 3:
        return []
    widths, heights = boxes[:, 2] - boxes[:, 0], boxes[:, 3] - boxes[:, 1]
    flat = np.flatnonzero(
        (widths > _LEAST_BAR) & (widths > _BAR_FLATNESS * heights) & (heights < _BAR_WOBBLE + _BAR_SLOPE * widths)
    )
    return flat[np.argsort(-widths[flat], kind="stable")].tolist()


def _fraction_at(boxes: Floats, bar: int, free: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
    """Which strokes are over and under this one, if there is writing on both sides."""
    lefts, tops, rights, bottoms = boxes.T
    left, top, right, bottom = boxes[bar].tolist()
    middles, heights = (lefts + rights) / 2, bottoms - tops
    level = (top + bottom) / 2
    within = free & (middles > left) & (middles < right)
    within[bar] = False
    over = (bottoms - _BAR_CROSSING * heights < bottom) & (tops + bottoms < 2 * level)
    under = (tops + _BAR_CROSSING * heights > top) & (tops + bottoms > 2 * level)
    bodies = within & (heights > _LEAST_BODY) & (rights - lefts < 2 * (right - left))
    if not (bodies & over).any() or not (bodies & under).any():
        return None
    overhanging = free & (lefts < right + _BAR_OVERHANG) & (rights > left - _BAR_OVERHANG)
    overhanging &= (bottoms < top - _LEAST_BODY / 2) | (tops > bottom + _LEAST_BODY / 2)
    members = within | overhanging
    # The roof of a root may be drawn by itself. It lies over the whole numerator, and is no part of it.
    roof = (
        (rights - lefts > _ROOF_SPAN * (right - left)) & (heights < _LEAST_BODY) & (bottoms < tops[bodies & over].min())
    )
    members &= ~roof
    return members & over, members & under


def _late_ones_moved_back(boxes: list[list[float]]) -> list[int]:
    """Drawing order, with late dots, crossbars, brackets, roots and insertions moved back to where they stand."""
    order: list[int] = []
    for index, box in enumerate(boxes):
        place = len(order)
        recent = [boxes[other] for other in order[-_RECENT:]]
        ahead = [other for other in recent if other[0] > box[2] + _CLEARLY_AHEAD]
        if ahead and not all(_is_other_row(box, other) for other in ahead):
            passed = (box[0] + box[2]) / 2 + _CLEARLY_AHEAD
            while place and max(boxes[other][0] for other in order[max(place - _RECENT, 0) : place]) > passed:
                place -= 1
        while place and _is_opened_by(box, boxes[order[place - 1]]):
            place -= 1
        order.insert(place, index)
    return order


def _is_other_row(box: list[float], earlier: list[float]) -> bool:
    """Whether `box` begins a limit or script above or below the one that was just written."""
    _, top, right, bottom = box
    middle = (top + bottom) / 2
    is_above = bottom - top > _LEAST_BODY and middle < earlier[1]
    return (is_above or middle > earlier[3]) and earlier[0] < right + _WIDEST_LIMIT


def _is_opened_by(box: list[float], earlier: list[float]) -> bool:
    """Whether `box` is a bracket or a root that was put in front of an earlier stroke."""
    left, top, right, bottom = box
    middle = (earlier[0] + earlier[2]) / 2
    is_beside = top < (earlier[1] + earlier[3]) / 2 < bottom and bottom - top > _LEAST_BRACKET
    is_root = right - left > _LEAST_BRACKET and earlier[0] > left + _ROOT_TICK and earlier[1] > top
    return is_beside and (is_root or (middle > right and earlier[0] > (left + right) / 2))
