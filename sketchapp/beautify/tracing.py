"""Finds a connector's shaft and heads in its strokes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.solid_heads import solid_diamond
from sketchapp.ink.geometry import Box, Points, distances_along, distances_to, heading, path_length, points_at, resample

HEAD_REACH = 80.0  # pixels: the largest that a head is expected to be
_SLIGHTEST_HEAD = 2.0  # pixels that a head stands out from its shaft, at the least
_SHORTEST_BARB = 6.0  # pixels: anything shorter is a hook of the pen
_LONGEST_HEAD = 2.2  # times its width; more is a second shaft
_SMALLEST_DIAMOND = 10.0  # pixels
_SLIGHTER_HEAD = 0.35  # of the other head's ink: less at the far end is a hook
_HOOK = 10.0  # pixels: the most that a flick of the pen at an end may stand out
_LARGEST_DOT = 18.0  # pixels across
_DOT_WINDING = 2.3  # how many times its size a dot's stroke runs, at the least
_DOUBLED = 3.0  # pixels between two shafts, at the least; nearer, it is one gone over again
_SHORTEST_DASH = 4.0  # pixels
_LOOP_LENGTH = 1.7  # times the length of its head's strokes, at the least
_LOOP_BEND = 1.0  # radians: the most that a loop turns in a thirteenth of its length
_SMALLEST_LOOP = 24.0  # pixels across
_STRAY = 5.0  # pixels: ink further than this from the shaft, if it is no head, is something else
_RETRACED, _MOST_STRAY = 0.025, 10.0  # a long shaft is gone over less closely: by this share of it, up to these pixels


class Trace(NamedTuple):
    shaft: Points  # from tip to tip
    heads: tuple[str | None, str | None]  # at the start and at the end
    head_ink: tuple[float, float]  # how much ink each has
    dashed: bool
    stray: bool  # whether there is ink that is neither shaft nor head

    def reversed(self) -> "Trace":
        return self._replace(shaft=self.shaft[::-1], heads=self.heads[::-1], head_ink=self.head_ink[::-1])


def end_heading(path: Points, reach: float) -> complex:
    """Which way the path is going over its last stretch."""
    return heading(path[-1] - points_at(path, np.array([max(1 - reach / (path_length(path) + 1e-9), 0)]))[0])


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
    for at in np.flatnonzero(cosines < -0.3) + lag:
        if np.abs(path[at:] - path[at]).max() < min(reach, 0.8 * along[at]):
            tip = at + int((path[at : at + lag + 1] / before[at - lag]).real.argmax())
            return path[: tip + 1], path[tip:]
    return path, path[:0]


def _continues(shaft: Points, path: Points, pixel: float) -> float | None:
    """The gap, if this stroke carries the shaft on from its end."""
    length, span, onward = path_length(path), path[-1] - path[0], end_heading(shaft, 20 * pixel)
    gap = path[0] - shaft[-1]
    nearest = distances_along(path)[np.abs(path - shaft[-1]).argmin()]
    turn = (heading(span) / onward).real
    sides = ((path - shaft[-1]) / onward).imag
    if abs(span) < 0.9 * length < 3 * HEAD_REACH * pixel and min(sides.max(), -sides.min()) > max(
        0.12 * np.ptp(sides), 3 * pixel
    ):
        return None  # it wraps round the end, as a head does
    if length < 32 * pixel:
        aside = abs((gap / onward).imag)
        fits = (
            abs(span) > 0.8 * length
            and (span / onward).real + (gap / onward).real > 0.4 * length
            and abs(gap) < 36 * pixel
        )
        fits = fits and turn > 0.72 and aside < 3 * pixel + 0.4 * abs(gap)
    else:
        simple = abs(span) > (0.85 if length < HEAD_REACH * pixel else 0.3) * length
        fits = simple and nearest < 0.4 * length and turn > -0.45 and np.abs(path - shaft[-1]).min() < 30 * pixel
    return abs(gap) if fits else None


def _barb(local: Points, pixel: float) -> str | None:
    """Ink on one side of the shaft is a barb if it sweeps back from the tip. The tip is at 0, heading for 1."""
    outermost = local[np.abs(local.imag).argmax()]
    if abs(outermost) < _SHORTEST_BARB * pixel or outermost.real > local.real.max() - 0.3 * abs(outermost.imag):
        return None
    return "right barb" if outermost.imag > 0 else "left barb"


def _dots(paths: Sequence[Points], pixel: float) -> list[int]:
    """The places of the strokes that are a blob or a jab of the pen."""
    boxes = map(Box.around, paths)
    return [
        at
        for at, (path, box) in enumerate(zip(paths, boxes, strict=True))
        if box.diagonal < _LARGEST_DOT * pixel
        and path_length(path) > _DOT_WINDING * box.diagonal > 2 * _DOT_WINDING * pixel
    ]


def _head(ink: Points, length: float, shaft: Points, pixel: float) -> tuple[str | None, Points]:
    """The kind of head that this ink makes at the shaft's end, and the shaft run on to its tip."""
    onward = end_heading(shaft, 35 * pixel)
    local = (ink - shaft[-1]) / onward
    if len(ink) < 3 or np.abs(local.imag).max() < _SLIGHTEST_HEAD * pixel:
        return None, shaft
    if min(local.imag.max(), -local.imag.min()) < 0.5 * pixel:
        return _barb(local, pixel), shaft
    front = local.real.max()
    if front > 0:
        hook = min(round(0.15 * len(shaft)), 4)
        shaft = np.append(
            shaft[: len(shaft) - hook],
            shaft[len(shaft) - hook - 1]
            + (front + ((shaft[-1] - shaft[len(shaft) - hook - 1]) / onward).real) * onward,
        )
    return _two_sided(local, length, pixel), shaft


def _two_sided(local: Points, length: float, pixel: float) -> str | None:
    """The head that ink on both sides of the shaft makes, if it is one. The shaft stops at 0, heading for 1.

    A quick hand loops its pen round the tip, so a hollow head counts only if the shaft stops short, at its back.
    """
    front, depth, width = local.real.max(), np.ptp(local.real) + 1e-9, np.ptp(local.imag)
    if depth > _LONGEST_HEAD * width + _SHORTEST_BARB * pixel:
        return None
    left, right = local[local.imag.argmin()], local[local.imag.argmax()]
    widest_at = (front - np.array([left.real, right.real])) / depth  # 0 at the tip, 1 at the back
    waisted = widest_at.min() > 0.25 and widest_at.max() < 0.72 and depth > max(0.9 * width, _SMALLEST_DIAMOND * pixel)
    stops_short = front > 0.6 * depth
    if length > 2.6 * (depth + width):
        return "filled diamond" if waisted and (stops_short or depth > 1.4 * width) else "filled triangle"
    if waisted and stops_short and length > 1.8 * abs(complex(depth, width)):
        return "diamond"
    base = left + (right - left) * np.array([0.28, 0.72])
    closed = np.abs(local[:, None] - base).min(axis=0).max() < 0.11 * width + 0.6 * pixel and depth > 0.35 * width
    return "triangle" if closed and stops_short else "open"


def _to_solid_diamond(paths: Sequence[Points], pixel: float) -> Trace | None:
    """The scribble that fills a diamond runs every way, so it is taken out before the shaft is followed."""
    if not (diamond := solid_diamond(paths, pixel)):
        return None
    found = _trace([path for at, path in enumerate(paths) if at not in diamond.strokes], pixel, True)
    gaps = distances_to(diamond.outline, found.shaft[[0, -1]])
    found = found if gaps[1] < gaps[0] else found.reversed()
    if found.heads[1] or gaps.min() > _HOOK * pixel:
        return None
    onward = end_heading(found.shaft, 35 * pixel)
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
    dots = _dots(paths, pixel) if headed else []
    if dots and len(dots) < len(paths):
        found = _trace([path for at, path in enumerate(paths) if at not in dots], pixel, headed)
        middle = Box.around(np.concatenate([paths[at] for at in dots]))
        for turned in (found, found.reversed()):
            at_tail = abs(turned.shaft[0] - middle.centre) + middle.diagonal / 2 < _LARGEST_DOT * pixel
            if at_tail and not turned.heads[0] and turned.heads[1] and "barb" not in turned.heads[1]:
                return turned._replace(shaft=np.append(middle.centre, turned.shaft), heads=("dot", turned.heads[1]))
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
                spare += [tail] * (len(tail) > 1)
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
        elif headed and min(reaches) < 1.5 * HEAD_REACH * pixel and off > 1.5 * pixel:
            at_ends[int(np.abs(path - shaft[-1]).min() < np.abs(path - shaft[0]).min())].append(path)
        else:
            stray |= off > slack
    lengths = sum(map(path_length, at_ends[0])), sum(map(path_length, at_ends[1]))
    first, shaft = _head(np.concatenate([shaft[:0], *at_ends[0]]), lengths[0], shaft[::-1], pixel)
    last, shaft = _head(np.concatenate([shaft[:0], *at_ends[1]]), lengths[1], shaft[::-1], pixel)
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
        if heads[end]:
            stray |= np.abs(points - tip).max() > min(HEAD_REACH * pixel, 0.9 * path_length(shaft) + _STRAY * pixel)
        elif ink:
            stray |= distances_to(shaft, points).max() > slack and np.abs(points - tip).max() > _HOOK * pixel
    dashed = len(gaps) >= 2 and float(np.median(gaps)) > 3 * pixel and path_length(shaft) / len(gaps) < 60 * pixel
    stray |= len(paths) > 2 and np.median([path_length(path) for path in paths]) < _SHORTEST_DASH * pixel  # an ellipsis
    return Trace(shaft, (heads[0], heads[1]), lengths, dashed, bool(stray))


def _lengthened(shaft: Points, paths: list[Points], pixel: float) -> tuple[Points, list[Points]]:
    """The shaft with any stroke that was drawn over its end to carry it further; and the other strokes."""
    others = []
    for path in paths:
        onward = end_heading(shaft, 20 * pixel)
        local = (path - shaft[-1]) / onward
        local = local[:: 1 if local[-1].real > local[0].real else -1]
        in_line = (local[-1] - local[0]).real > 0.93 * path_length(path) > _HOOK * pixel
        if in_line and local[-1].real > _STRAY * pixel and np.abs(local).min() < _HOOK * pixel:
            shaft = np.append(shaft, shaft[-1] + onward * local[local.real > 0])
        else:
            others.append(path)
    return shaft, others


def _is_second_shaft(path: Points, shaft: Points, pixel: float) -> bool:
    """Whether the stroke runs beside the shaft, as in a double arrow."""
    span, along = path[-1] - path[0], shaft[-1] - shaft[0]
    parallel = (
        abs(span) > max(0.4 * abs(along), 0.9 * path_length(path)) and abs((heading(span) / heading(along)).imag) < 0.2
    )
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
    return reach * (reach / length) ** (2 if reach < HEAD_REACH * pixel else 0.3)
