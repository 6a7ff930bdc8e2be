"""Cuts a large canvas into pages, between its lines of writing and, where it can, between its drawings."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Floats

_LEAST_FILLED = 0.4  # of a page, before a cut
_LINE_COST = 4  # drawings that may be cut through, to spare one line that would have to move


class Thing(NamedTuple):
    """A line of writing or a drawing, to be given its page."""

    box: Box
    is_line: bool  # of writing


class Cut(NamedTuple):
    """A page's part of the canvas, and the things that it shows. A drawing may be on several, and a line on one."""

    box: Box
    members: list[int]


def _best_cut(starts: Floats, ends: Floats, costs: Floats, start: float, room: float) -> float:
    """Of the places that cross least, the furthest along the page that begins at `start`."""
    limit = start + room
    after_things = ends[(ends > start + _LEAST_FILLED * room) & (ends <= limit)]
    # The gap before something that would fit on a page of its own is worth any waste.
    before_last = np.sort(starts[(starts > start) & (ends - starts <= room)])[-1:]
    places = np.concatenate([[limit], np.sort(after_things)[::-1], before_last])
    crossed = (starts < places[:, None]) & (places[:, None] < ends)
    return float(places[(crossed @ costs).argmin()])


def _bands(
    spans: Sequence[tuple[float, float]], is_line: Sequence[bool], room: float
) -> Iterator[tuple[float, list[int]]]:
    """Along one axis: where each page begins, and what is on it."""
    starts, ends = np.array(spans).T
    is_whole = np.array(is_line) & (ends - starts < _LEAST_FILLED * room)
    left, start = np.ones(len(spans), bool), float(starts.min())
    while left.any():
        near = np.flatnonzero(left & (starts < start + room))
        cut = _best_cut(starts[near], ends[near], np.where(is_whole[near], _LINE_COST, 1), start, room)
        shown = near[np.where(is_whole[near], ends[near] <= cut, (starts[near] < cut) | (ends[near] <= cut))]
        yield start, shown.tolist()
        left[shown[ends[shown] <= cut]] = False
        following = np.where(is_whole, starts, np.maximum(starts, cut))[left]
        start = max(float(following.min(initial=np.inf)), start + room / 1000)


def cut_into_pages(things: Sequence[Thing], room: complex) -> list[Cut]:
    """Down the canvas, and across it too where it is wider than `room`. No page is empty."""
    cuts = []
    is_line = [thing.is_line for thing in things]
    for top, band in _bands([(thing.box.top, thing.box.bottom) for thing in things], is_line, room.imag):
        spans = [(things[at].box.left, things[at].box.right) for at in band]
        margin = min(thing.box.left for thing in things)
        fits = max((right for _, right in spans), default=margin) - margin <= room.real * (1 + 1e-9)
        across = [(margin, list(range(len(band))))] if fits else _bands(spans, [is_line[at] for at in band], room.real)
        cuts += [
            Cut(Box(left, top, left + room.real, top + room.imag), [band[at] for at in members])
            for left, members in across
            if members
        ]
    return cuts
