"""Makes near-equal sizes equal, near-aligned nodes aligned and near-even gaps even, keeping the author's layout."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Set
from statistics import fmean
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box

_SAME_SIZE = 1.4  # the largest ratio of sizes that were meant to be equal
_ALIGNED = 0.33  # of the nodes' size
_SAME_GAP = 1.5
_SAME_MARGIN = 2.0
_MOST_ROUNDS = 12


class Piece(NamedTuple):
    """A node that may be moved and resized."""

    box: Box
    kind: Hashable = None  # only nodes of one kind are made the same size
    parent: int | None = None
    least: complex = 0j  # the width and height that its label needs


Frames = dict[int, Box]


def _runs(keys: Sequence[int], value: Callable[[int], float], alike: Callable[[int, int], bool]) -> Iterator[list[int]]:
    """In order of value, runs whose members are each alike to the first."""
    run: list[int] = []
    for key in sorted(keys, key=value):
        if run and not alike(run[0], key):
            yield run
            run = []
        run.append(key)
    if run:
        yield run


def _equalised(sizes: dict[int, float], least: dict[int, float], kinds: dict[int, Hashable]) -> dict[int, float]:
    by_kind = defaultdict(list)
    for key, kind in kinds.items():
        by_kind[kind].append(key)
    equal = dict(sizes)
    for keys in by_kind.values():
        for run in _runs(keys, sizes.__getitem__, lambda one, other: sizes[other] < _SAME_SIZE * sizes[one]):
            equal |= dict.fromkeys(run, max(fmean(sizes[key] for key in run), *(least[key] for key in run)))
    # Two runs may have come near each other. Stopping here would leave something for the next Tidy to do.
    return equal if np.allclose(list(equal.values()), list(sizes.values())) else _equalised(equal, least, kinds)


def equal_sizes(pieces: Mapping[int, Piece]) -> Frames:
    """Each about its own middle."""
    kinds = {key: piece.kind for key, piece in pieces.items()}
    widths, heights = (
        _equalised(
            {key: (complex(piece.box.width, piece.box.height) / way).real for key, piece in pieces.items()},
            {key: (piece.least / way).real for key, piece in pieces.items()},
            kinds,
        )
        for way in (1, 1j)
    )
    return {key: Box.at(piece.box.centre, widths[key], heights[key]) for key, piece in pieces.items()}


def _aligned(middles: dict[int, float], sizes: dict[int, float]) -> dict[int, float]:
    def in_line(one: int, other: int) -> bool:
        return middles[other] - middles[one] < _ALIGNED * (sizes[one] + sizes[other]) / 2

    lanes = list(_runs(list(middles), middles.__getitem__, in_line))
    places = np.array([fmean(middles[key] for key in lane) for lane in lanes])
    halves = np.array([max(sizes[key] for key in lane) / 2 for lane in lanes])
    gaps = np.diff(places) - halves[1:] - halves[:-1]
    start = 0
    for end in range(1, len(gaps) + 1):
        if end == len(gaps) or not 0 < max(gaps[start : end + 1]) < _SAME_GAP * min(gaps[start : end + 1]):
            places[start + 1 : end + 1] += np.cumsum(gaps[start:end].mean() - gaps[start:end])
            start = end
    return {key: float(place) for lane, place in zip(lanes, places, strict=True) for key in lane}


def _container_frame(frame: Box, before: Box, after: Box) -> Box:
    """It keeps its margins round its contents. The left and right ones become equal, if they nearly are."""
    left, top, right, bottom = np.subtract(frame, before).tolist()
    if 0 < max(-left, right) < _SAME_MARGIN * min(-left, right):
        left, right = (left - right) / 2, (right - left) / 2
    return Box(after.left + left, after.top + top, after.right + right, after.bottom + bottom)


def _evened_once(pieces: Mapping[int, Piece], staying: Set[int]) -> Frames:
    children = defaultdict(list)
    for key, piece in pieces.items():
        children[piece.parent].append(key)
    sized = equal_sizes({key: piece for key, piece in pieces.items() if key not in children and key not in staying})
    frames = {key: piece.box for key, piece in pieces.items()}
    if sized:
        xs = _aligned(
            {key: box.centre.real for key, box in sized.items()}, {key: box.width for key, box in sized.items()}
        )
        ys = _aligned(
            {key: box.centre.imag for key, box in sized.items()}, {key: box.height for key, box in sized.items()}
        )
        frames |= {key: Box.at(complex(xs[key], ys[key]), box.width, box.height) for key, box in sized.items()}
    containers = [key for key in pieces if key in children and key not in staying]
    for key in sorted(containers, key=lambda key: pieces[key].box.diagonal):
        before = Box.union(pieces[child].box for child in children[key])
        after = Box.union(frames[child] for child in children[key])
        frames[key] = _container_frame(pieces[key].box, before, after)
    return frames


def evened(pieces: Mapping[int, Piece], clashing: Callable[[Frames], Set[int]], pixel: float = 1.0) -> Frames:
    """`clashing` names the pieces that would come to touch something new in these frames. They are left as they are.

    It goes on until nothing moves, so that doing it again changes nothing.
    """
    frames = {key: piece.box for key, piece in pieces.items()}
    for _ in range(_MOST_ROUNDS):
        now = {key: piece._replace(box=frames[key]) for key, piece in pieces.items()}
        staying: set[int] = set()
        while blamed := clashing(tried := _evened_once(now, staying)):
            moved = {key for key in pieces.keys() - staying if tried[key] != frames[key]}
            if not moved:
                return frames
            staying |= (moved & blamed) or moved
        if all(np.allclose(tried[key], frame, 0, pixel / 10) for key, frame in frames.items()):
            break
        frames = tried
    return frames
