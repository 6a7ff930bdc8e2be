"""Keeps a net on what it meets. Only the leg from a moved part to the nearest junction is routed again."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.beautify.routing import Grid
from sketchapp.editing.bending import stretch
from sketchapp.ink.geometry import Box, Floats, Points, distances_along, nearest_axis, resample, simplify

_STEP = 3.0  # pixels between the points of a net
_AT_PART = 10.0  # pixels further from a part than the net's nearest point, within which an end is at it
_JUNCTION = 7.0  # pixels between two strokes that meet
_STUB = 16.0  # pixels of a wire at a part, which keep their direction
_MARGIN = 12.0  # pixels that a new leg keeps from parts and from other wires


class Move(NamedTuple):
    """The frame of something that a net meets, before and after."""

    old: Box
    new: Box

    def of(self, points: Points) -> Points:
        """Points outside the frame go as its nearest edge does."""
        edge = _nearest_in(self.old, points)
        return points + self.new.places(self.old.shares(edge)) - edge


def _nearest_in(box: Box, points: Points) -> Points:
    return points.real.clip(box.left, box.right) + 1j * points.imag.clip(box.top, box.bottom)


def _gaps(box: Box, points: Points) -> Floats:
    return np.abs(_nearest_in(box, points) - points)


def followed(
    ink: Sequence[Points], moves: Sequence[Move], parts: Sequence[Box], wires: Sequence[Points], pixel: float
) -> list[Points]:
    """The net's strokes after these moves. New legs keep out of the `parts`, and do not run along the other `wires`."""
    paths = [resample(path, _STEP * pixel) for path in ink]
    nearest = [min(float(_gaps(move.old, path).min()) for path in paths) for move in moves]
    ends: dict[tuple[int, int], Move] = {}  # by a stroke's place and 0 or -1
    for move, least in zip(moves, nearest, strict=True):
        found = [
            (at, end)
            for at, path in enumerate(paths)
            for end in (0, -1)
            if _gaps(move.old, path[[end]])[0] <= least + _AT_PART * pixel
        ]
        if move.old != move.new and not found:  # it is met in passing, so there is no leg to route
            return stretch(ink, moves, pixel)
        ends |= dict.fromkeys(found if move.old != move.new else (), move)
    taken = [simplify(wire, _JUNCTION / 2 * pixel) for wire in wires]
    result = list(ink)
    for at in {at for at, _ in ends}:
        others = [path for other, path in enumerate(paths) if other != at]
        result[at] = _with_new_legs(paths[at], (ends.get((at, 0)), ends.get((at, -1))), others, parts, taken, pixel)
    return result


def _with_new_legs(
    path: Points,
    moves: tuple[Move | None, Move | None],
    others: Sequence[Points],
    parts: Sequence[Box],
    taken: Sequence[Points],
    pixel: float,
) -> Points:
    first, last = moves
    gaps = np.abs(path[:, None] - np.concatenate(others)).min(axis=1) if others else np.full(len(path), np.inf)
    junctions = np.flatnonzero(gaps < _JUNCTION * pixel)
    if first and first is last and not len(junctions):
        return first.of(path)
    along = distances_along(path)
    stub = min(int(np.searchsorted(along, _STUB * pixel)), (len(path) - 1) // 2)
    # What lies between the outermost junctions stays. With none, the stub at an end that has not moved does.
    start = int(junctions[0]) if len(junctions) else len(path) - 1 - stub
    end = int(junctions[-1]) if len(junctions) else stub
    if first and last and not len(junctions):
        return _joined(first.of(path[: stub + 1]), last.of(path[-stub - 1 :]), parts, taken, pixel)
    kept = path[start if first else 0 : end + 1 if last else len(path)]
    if first:
        kept = _joined(
            first.of(path[: min(stub, start) + 1]), kept, parts, taken, pixel, is_junction=bool(len(junctions))
        )
    if last:
        tail = last.of(path[max(len(path) - 1 - stub, end) :])
        kept = _joined(tail[::-1], kept[::-1], parts, taken, pixel, is_junction=bool(len(junctions)))[::-1]
    return kept


def _joined(
    head: Points, tail: Points, parts: Sequence[Box], taken: Sequence[Points], pixel: float, is_junction: bool = False
) -> Points:
    """The two, with a square route between them. It may come to a junction from any side."""
    start, goal, margin = complex(head[-1]), complex(tail[0]), _MARGIN * pixel
    leaving = nearest_axis(start - complex(head[0])) if len(head) > 1 else 0j
    arriving = 0j if is_junction or len(tail) < 2 else nearest_axis(complex(tail[min(4, len(tail) - 1)]) - goal)
    lanes = [start, goal, *((start + goal) / 2 + step * margin * (1 + 1j) for step in (-2, -1, 0, 1, 2))]
    grid = Grid(lanes, parts, margin, taken=taken)
    corners = grid.corners(grid.route(grid.node(start), leaving, {grid.node(goal)}, arriving))
    return np.concatenate([head, resample(corners, _STEP * pixel)[1:-1], tail])
