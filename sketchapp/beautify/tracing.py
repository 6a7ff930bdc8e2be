"""Finds a connector's shaft and heads in its strokes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.arrowheads import (
    APPROACH,
    LARGEST_DOT,
    dots_among,
    end_heading,
    head_at,
    is_fair_likeness,
    is_filling,
)
from sketchapp.beautify.solid_heads import solid_diamond
from sketchapp.ink.geometry import Box, Points, distances_along, distances_to, heading, path_length, resample, simplify

HEAD_REACH = 80.0  # pixels: the largest that a head is expected to be
_SLIGHTER_HEAD = 0.35  # of the other head's ink: less at the far end is a hook
_HOOK = 10.0  # pixels: the most that a flick of the pen at an end may stand out
_FLICK = 5.0  # pixels: a shorter one is no part of a head either, and must not pass for its base
_DOUBLED = 3.0  # pixels between two shafts, at the least; nearer, it is one gone over again
_SMALLEST_BLOB = 5.0  # pixels across: a smaller dot is a jab of the pen
_SHORTEST_DASH = 4.0  # pixels
_LOOP_LENGTH = 1.7  # times the length of its head's strokes, at the least
_LOOP_BEND = 1.0  # radians: the most that a loop turns in a thirteenth of its length
_SMALLEST_LOOP = 24.0  # pixels across
_STRAY = 5.0  # pixels: ink further than this from the shaft, if it is no head, is something else
_RETRACED, _MOST_STRAY = 0.025, 10.0  # a long shaft is gone over less closely: by this share of it, up to these pixels
_NEAR_END, _ON_SHAFT = 1.5 * HEAD_REACH, 1.5  # pixels: a head's strokes lie this near an end, and further off the shaft
_LONGEST_DASH, _LONGEST_DASH_PITCH = 32.0, 60.0  # pixels
_LEAST_DASH_GAP, _WIDEST_DASH_GAP, _WIDEST_GAP = 3.0, 36.0, 30.0  # pixels between dashes, and between longer pieces
# A stroke's span, as a share of its length.
_IN_LINE, _STRAIGHT, _STRAIGHT_PIECE, _STRAIGHT_DASH, _WINDING_PIECE = 0.93, 0.9, 0.85, 0.8, 0.3
_NEW_PART = 0.4  # of a stroke that carries the shaft on
# Cosines of the sharpest turn: to the next dash, to the next longer piece, and before a stroke has doubled back.
_DASH_TURN, _PIECE_TURN, _TURNED_BACK = 0.72, -0.45, -0.3
_STEP_ASIDE, _LONGEST_STEP_ASIDE = 0.5, 20.0  # the cosine of the least turn to a head's first barb; its pixels
_PARALLEL = 0.2  # the sine of the angle between two shafts
_LARGEST_HOOK, _LARGEST_HEAD, _SECOND_SHAFT = 0.8, 0.9, 0.4  # of the shaft's length
_LAST_STRETCH = 20.0  # pixels of a shaft that give the way in which it goes on
_ASIDE, _GAP_ASIDE = 3.0, 0.4  # how far off that the next dash may begin: pixels, and a further share of the gap
_EACH_SIDE = 0.12  # of a head's width, that lies on either side of the shaft
_SHORT_STRAIGHTNESS, _LONG_STRAIGHTNESS = 2, 0.3  # the powers with which it counts towards being the shaft


class Trace(NamedTuple):
    """What a connector's ink comes to."""

    shaft: Points  # from tip to tip
    heads: tuple[str | None, str | None]  # at the start and at the end
    head_ink: tuple[float, float]  # how much ink each has
    dashed: bool
    stray: bool  # whether there is ink that is neither shaft nor head

    def reversed(self) -> "Trace":
        return self._replace(shaft=self.shaft[::-1], heads=self.heads[::-1], head_ink=self.head_ink[::-1])


def _without_turn_back(path: Points, reach: float) -> tuple[Points, Points]:
    """The path up to where it first doubles back near its end, as a hook or a head in the same stroke does; and the
    rest.
    """
    lag = 4
    if len(path) <= 2 * lag:
        return path, path[:0]
    before, after = (
        path[lag:-1] - path[: -lag - 1],
        path[np.minimum(np.arange(2 * lag, len(path) + lag - 1), len(path) - 1)] - path[lag:-1],
    )
    cosines = (after * before.conj()).real / (np.abs(after * before) + 1e-12)
    along = distances_along(path)
    for at in np.flatnonzero(cosines < _TURNED_BACK) + lag:
        if np.abs(path[at:] - path[at]).max() < min(reach, _LARGEST_HOOK * along[at]):
            tip = at + int((path[at : at + lag + 1] / before[at - lag]).real.argmax())
            return path[: tip + 1], path[tip:]
    return path, path[:0]


def _without_first_barb(shaft: Points, head: Points, pixel: float) -> tuple[Points, Points]:
    """A head in the shaft's own stroke may begin with a step aside, before the pen doubles back. That is the head's."""
    corners = simplify(shaft, _ON_SHAFT * pixel)
    if len(corners) < 3:
        return shaft, head
    before, step = np.diff(corners[-3:]).tolist()
    is_short = abs(step) < min(_LONGEST_STEP_ASIDE * pixel, path_length(head), abs(before))
    if (
        not is_short
        or path_length(head) > _LARGEST_HOOK * abs(before)
        or (heading(step) / heading(before)).real > _STEP_ASIDE
    ):
        return shaft, head
    at = int(np.abs(shaft - corners[-2]).argmin())
    return shaft[: at + 1], np.append(shaft[at:-1], head)


def _continues(shaft: Points, path: Points, pixel: float) -> float | None:
    """The gap, if this stroke carries the shaft on from its end."""
    length, span, onward = path_length(path), path[-1] - path[0], end_heading(shaft, _LAST_STRETCH * pixel)
    gap = path[0] - shaft[-1]
    nearest = distances_along(path)[np.abs(path - shaft[-1]).argmin()]
    turn = (heading(span) / onward).real
    sides = ((path - shaft[-1]) / onward).imag
    straightness = abs(span) / (length + 1e-12)
    is_bent = straightness < _STRAIGHT and _STRAIGHT * length < 3 * HEAD_REACH * pixel
    least_each_side = max(_EACH_SIDE * np.ptp(sides), _ASIDE * pixel)
    if is_bent and min(sides.max(), -sides.min()) > least_each_side:
        return None  # it wraps round the end, as a head does
    if length < _LONGEST_DASH * pixel:
        most_aside = _ASIDE * pixel + _GAP_ASIDE * abs(gap)
        is_in_line = turn > _DASH_TURN and abs((gap / onward).imag) < most_aside
        goes_further = ((span + gap) / onward).real > _NEW_PART * length
        fits = straightness > _STRAIGHT_DASH and is_in_line and goes_further and abs(gap) < _WIDEST_DASH_GAP * pixel
    else:
        is_simple = straightness > (_STRAIGHT_PIECE if length < HEAD_REACH * pixel else _WINDING_PIECE)
        begins_here = nearest < _NEW_PART * length and np.abs(path - shaft[-1]).min() < _WIDEST_GAP * pixel
        fits = is_simple and begins_here and turn > _PIECE_TURN
    return abs(gap) if fits else None


def _to_solid_diamond(paths: Sequence[Points], pixel: float) -> Trace | None:
    """The scribble that fills a diamond runs every way, so it is taken out before the shaft is followed."""
    if not (diamond := solid_diamond(paths, pixel)):
        return None
    found = _trace([path for at, path in enumerate(paths) if at not in diamond.strokes], pixel, True)
    gaps = distances_to(diamond.outline, found.shaft[[0, -1]])
    found = found if gaps[1] < gaps[0] else found.reversed()
    if found.heads[1] or gaps.min() > _HOOK * pixel:
        return None
    onward = end_heading(found.shaft, APPROACH * pixel)
    along = ((diamond.outline - found.shaft[-1]) / onward).real
    if along.max() < -along.min():  # the shaft runs on through it, as through a thick arrow's head
        return None
    tip = found.shaft[-1] + onward * along.max()
    ink = sum(path_length(paths[at]) for at in diamond.strokes)
    return found._replace(
        shaft=np.append(found.shaft, tip), heads=(found.heads[0], "filled diamond"), head_ink=(found.head_ink[0], ink)
    )


def trace(paths: Sequence[Points], pixel: float, headed: bool) -> Trace:
    """A dot counts as a head at an end that has no other; at the other end it is that head's filling."""
    if headed and (found := _to_solid_diamond(paths, pixel)):
        return found
    dots = dots_among(paths, pixel)
    if dots and len(dots) < len(paths):
        found = _trace([path for at, path in enumerate(paths) if at not in dots], pixel, headed)
        middle = Box.around(np.concatenate([paths[at] for at in dots]))
        if not headed:  # a plain line has no look for a dot at its end
            return found._replace(stray=found.stray or middle.diagonal > _SMALLEST_BLOB * pixel)
        for turned in (found, found.reversed()):
            at_tail = abs(turned.shaft[0] - middle.centre) + middle.diagonal / 2 < LARGEST_DOT * pixel
            if at_tail and not turned.heads[0] and turned.heads[1] and "barb" not in turned.heads[1]:
                return turned._replace(shaft=np.append(middle.centre, turned.shaft), heads=("dot", turned.heads[1]))
        rest = [path for at, path in enumerate(paths) if at not in dots]
        if any(found.heads) and middle.diagonal > _SMALLEST_BLOB * pixel and not is_filling(middle, rest, pixel):
            return found._replace(stray=True)
    return _trace(paths, pixel, headed)


def _trace(paths: Sequence[Points], pixel: float, headed: bool) -> Trace:
    step = 2 * pixel
    rest = [resample(path, step, most=1000) for path in paths]
    shaft = rest.pop(_main_stroke(rest, pixel))
    spare: list[Points] = []
    gaps = []
    for _ in range(2):
        while True:
            options = [
                (gap, at, way)
                for at, path in enumerate(rest)
                for way in (1, -1)
                if (gap := _continues(shaft, path[::way], pixel)) is not None
            ]
            if not options:
                trimmed, tail = _without_turn_back(shaft, (HEAD_REACH if headed else _HOOK) * pixel)
                if len(tail) > 1 and path_length(tail) > _FLICK * pixel:
                    trimmed, tail = _without_first_barb(trimmed, tail, pixel) if headed else (trimmed, tail)
                    spare.append(tail)
                shaft = trimmed
                break
            gap, at, way = min(options)
            path = rest.pop(at)[::way]
            gaps.append(gap)
            shaft = np.concatenate([shaft, path[np.abs(path - shaft[-1]).argmin() :]])
        shaft = shaft[::-1]
    for _ in range(2):
        shaft, rest = _lengthened(shaft[::-1], rest, pixel)
    at_ends: tuple[list[Points], list[Points]] = ([], [])
    stray, slack = False, min(_STRAY * pixel + _RETRACED * path_length(shaft), _MOST_STRAY * pixel)
    for path in rest + spare:
        off = distances_to(shaft[:: max(len(shaft) // 200, 1)], path).max()
        reaches = [float(np.abs(path - end).max()) for end in (shaft[0], shaft[-1])]
        if headed and _is_second_shaft(path, shaft, pixel):
            stray = True
        elif headed and min(reaches) < _NEAR_END * pixel and off > _ON_SHAFT * pixel:
            at_ends[int(np.abs(path - shaft[-1]).min() < np.abs(path - shaft[0]).min())].append(path)
        else:
            stray |= off > slack
    lengths = sum(map(path_length, at_ends[0])), sum(map(path_length, at_ends[1]))
    first, shaft = head_at(np.concatenate([shaft[:0], *at_ends[0]]), lengths[0], shaft[::-1], pixel)
    last, shaft = head_at(np.concatenate([shaft[:0], *at_ends[1]]), lengths[1], shaft[::-1], pixel)
    heads = [first, last]
    for end, ink in enumerate(at_ends):
        head, other = heads[end], heads[1 - end]
        if (
            head
            and other
            and (lengths[end] < _SLIGHTER_HEAD * lengths[1 - end] or "barb" in head and "barb" not in other)
        ):
            heads[end] = None
        tip, points = shaft[-end], np.concatenate([shaft[:0], *ink])
        if head := heads[end]:
            stray |= not is_fair_likeness(head, ink, shaft if end else shaft[::-1], pixel)
            stray |= np.abs(points - tip).max() > min(
                HEAD_REACH * pixel, _LARGEST_HEAD * path_length(shaft) + _STRAY * pixel
            )
        elif ink:
            stray |= distances_to(shaft, points).max() > slack and np.abs(points - tip).max() > _HOOK * pixel
    dashed = len(gaps) >= 2 and float(np.median(gaps)) > _LEAST_DASH_GAP * pixel
    dashed = dashed and path_length(shaft) / len(gaps) < _LONGEST_DASH_PITCH * pixel
    stray |= len(paths) > 2 and np.median([path_length(path) for path in paths]) < _SHORTEST_DASH * pixel  # an ellipsis
    return Trace(shaft, (heads[0], heads[1]), lengths, dashed, bool(stray))


def _lengthened(shaft: Points, paths: list[Points], pixel: float) -> tuple[Points, list[Points]]:
    """The shaft with any stroke that was drawn over its end to carry it further; and the other strokes."""
    others = []
    for path in paths:
        onward = end_heading(shaft, _LAST_STRETCH * pixel)
        local = (path - shaft[-1]) / onward
        local = local[:: 1 if local[-1].real > local[0].real else -1]
        in_line = (local[-1] - local[0]).real > _IN_LINE * path_length(path) > _HOOK * pixel
        if in_line and local[-1].real > _STRAY * pixel and np.abs(local).min() < _HOOK * pixel:
            shaft = np.append(shaft, shaft[-1] + onward * local[local.real > 0])
        else:
            others.append(path)
    return shaft, others


def _is_second_shaft(path: Points, shaft: Points, pixel: float) -> bool:
    """Whether the stroke runs beside the shaft, as in a double arrow."""
    span, along = path[-1] - path[0], shaft[-1] - shaft[0]
    is_long = abs(span) > max(_SECOND_SHAFT * abs(along), _STRAIGHT * path_length(path))
    parallel = is_long and abs((heading(span) / heading(along)).imag) < _PARALLEL
    return bool(parallel and np.median(distances_to(shaft, path)) > _DOUBLED * pixel)


def _main_stroke(paths: list[Points], pixel: float) -> int:
    """The place of the stroke that is most surely part of the shaft. A small loop is one, however far from straight."""
    likeliest = max(range(len(paths)), key=lambda at: _shaft_likeness(paths[at], pixel))
    longest = max(range(len(paths)), key=lambda at: path_length(paths[at]))
    if path_length(paths[longest]) < _LOOP_LENGTH * path_length(paths[likeliest]):
        return likeliest
    steps = np.diff(resample(paths[longest], 1, 14, 14))
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    is_smooth = turns.max() < _LOOP_BEND and turns.sum() < 2 * np.pi
    is_wide = min(np.ptp(paths[longest].real), np.ptp(paths[longest].imag)) > _SMALLEST_LOOP * pixel
    return longest if is_smooth and is_wide else likeliest


def _shaft_likeness(path: Points, pixel: float) -> float:
    """Long strokes win, and among short ones the straight ones, so that a head is not taken for a dash."""
    reach, length = float(np.abs(path - path[0]).max()), path_length(path) + 1e-9
    return reach * (reach / length) ** (_SHORT_STRAIGHTNESS if reach < HEAD_REACH * pixel else _LONG_STRAIGHTNESS)
