"""A taught symbol's clean form: one example, with its lines made straight, its rings round and its halves alike."""

from collections.abc import Callable, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
import scipy

from sketchapp.ink.geometry import Box, Points, distances_to, nearest_on, path_length, resample, simplify, smooth, unit
from sketchapp.render import curves

_LINES, _RING, _CURVE = "lines", "ring", "curve"
_BLOT_INK = 3.5  # times its own diagonal: a small stroke that is longer is a blot
_STEP, _FEWEST_POINTS = 0.01, 12  # of a resampled stroke; the step is a share of the symbol's diagonal
_SMALL_RING_WOBBLE, _RING_WOBBLE = 0.07, 0.03  # of its own diagonal
_RING_GAP = 0.4  # of its own diagonal, between its ends
_OWN_WOBBLE = 0.09  # of a stroke's own diagonal: the most that its legs may have
_MOST_LEGS = 8  # a leg that is shorter than its share of this many may be a hook
_OFF_LEGS, _OFF_LEGS_BY_LENGTH = 0.008, 0.0008  # how far the ink of an angular stroke lies from its legs
_TURN_A_KNOT, _MOST_KNOTS = 0.6, 40  # of a curve; the turn is in radians
_SMOOTHING = 6  # points for each knot
_STAYING_WEIGHT = 0.1  # a length of leg that counts for leaving the symbol unturned
_PROBE_STEP = 0.02
_TWIN_REACH = 1.5  # times the furthest that a symmetric symbol lies from its image
_PARALLEL = 0.9  # a cosine
_FILLINGS = (0.7, 0.4, 0.1)  # the sizes of the rings that fill a blot
# Lengths are shares of the symbol's diagonal.
_WOBBLE = 0.03  # that a straight leg may have
_SAME_PLACE, _SAME_LINE = 0.06, 0.025  # corners nearer than this are one; and so are their rows, or their columns
_MIRRORED = (0.028, 0.1)  # how far a symmetric symbol lies from its mirror image: on average, and at most
_SMALL = 0.3  # a part so small that it is drawn roughly
_CORNER, _LEVEL = 0.6, 0.2  # radians: the least turn that is a corner; the most slope of a level or upright leg
_MIRRORS: tuple[Callable[[Points], Points], ...] = (lambda points: -points.conj(), np.conj, np.negative)


class Piece(NamedTuple):
    """One stroke of the clean form."""

    kind: str
    points: Points  # the corners of lines; the top left and bottom right of a ring's box; points along a curve

    @property
    def curve(self) -> Points:
        """As a smooth curve, to be drawn."""
        if self.kind == _RING:
            return curves.ellipse(Box.around(self.points))
        return curves.polyline(self.points) if self.kind == _LINES else curves.through(self.points)

    @property
    def path(self) -> Points:
        """As points along that curve, to be measured."""
        return curves.flattened(self.curve)


def _is_blot(path: Points) -> bool:
    size = Box.around(path).diagonal
    return size < _SMALL and path_length(path) > _BLOT_INK * size


def _piece_of(path: Points) -> Piece:
    box, length = Box.around(path), path_length(path)
    even = resample(path, _STEP, least=_FEWEST_POINTS)
    ring = Piece(_RING, box.places([0, 1 + 1j]))
    roughness = _SMALL_RING_WOBBLE if box.diagonal < _SMALL else _RING_WOBBLE
    is_closed = abs(path[-1] - path[0]) < _RING_GAP * box.diagonal and length > 2 * box.diagonal
    if _is_blot(path) or (is_closed and distances_to(ring.path, even).mean() < roughness * box.diagonal):
        return ring
    corners = simplify(even, min(_WOBBLE, _OWN_WOBBLE * box.diagonal)).tolist()
    while len(corners) > 2 and min(legs := np.abs(np.diff(corners))) < min(
        _SAME_PLACE, length / _MOST_LEGS
    ):  # hooks, cut corners
        at = int(legs.argmin())
        corners[at : at + 2] = [corners[at + (at == 0)] if at in (0, len(legs) - 1) else sum(corners[at : at + 2]) / 2]
    steps = np.diff(corners)
    turns = np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    sharp = np.array(corners)[[True, *(turns > _CORNER / 2), True]]
    is_angular = (np.abs(turns - 0.75 * _CORNER) > _CORNER / 4).all()
    if (
        len(sharp) == 2
        and not len(turns)
        or is_angular
        and distances_to(sharp, even).mean() < _OFF_LEGS + _OFF_LEGS_BY_LENGTH * length
    ):
        return Piece(_LINES, sharp)
    count = int(min(4 + turns.sum() / _TURN_A_KNOT, _MOST_KNOTS))
    return Piece(
        _CURVE,
        resample(
            smooth(resample(path, 1, least=_SMOOTHING * count, most=_SMOOTHING * count), _SMOOTHING), 1, count, count
        ),
    )


def _upright(paths: Sequence[Points]) -> list[Points]:
    """About 0, one across, and turned so that its nearly level and upright legs are so on the whole."""
    box = Box.around(np.concatenate(paths))
    centred = [(path - box.centre) / (box.diagonal or 1) for path in paths]
    legs = np.concatenate([[0j], *(np.diff(each.points) for each in map(_piece_of, centred) if each.kind == _LINES)])
    slopes = np.angle(legs**4) / 4
    weights = np.abs(legs) * (np.abs(slopes) < _LEVEL)
    turned = [path * np.exp(-1j * (slopes @ weights) / (weights.sum() + _STAYING_WEIGHT)) for path in centred]
    return [path - Box.around(np.concatenate(turned)).centre for path in turned]


def _mirrored(pieces: Sequence[Piece], mirror: Callable[[Points], Points]) -> list[Piece]:
    """Each point goes half way to its counterpart in the mirror, if the symbol is like its mirror image."""
    images = [mirror(piece.path) for piece in pieces]

    def counterparts(points: Points) -> Points:
        options = np.array([nearest_on(image, points) for image in images])
        return options[np.abs(options - points).argmin(axis=0), np.arange(len(points))]

    probes = np.concatenate([resample(piece.path, _PROBE_STEP) for piece in pieces])
    gaps = np.abs(counterparts(probes) - probes)
    if gaps.mean() > _MIRRORED[0] or gaps.max() > _MIRRORED[1]:
        return list(pieces)
    corners = mirror(np.concatenate([piece.points for piece in pieces if piece.kind == _LINES] or [np.zeros(0)]))
    rings = [Box.around(mirror(piece.points)).places([0, 1 + 1j]) for piece in pieces if piece.kind == _RING]
    evened = []
    for kind, points in pieces:
        if kind == _RING:
            twins = rings[int(np.abs(np.array(rings) - points).max(axis=1).argmin())]
        elif kind == _LINES:
            twins = corners[np.abs(points[:, None] - corners).argmin(axis=1)]
        else:
            twins = counterparts(points)
        evened.append(
            Piece(kind, np.where(np.abs(twins - points) < _TWIN_REACH * _MIRRORED[1], (points + twins) / 2, points))
        )
    return evened


def _squared(pieces: Sequence[Piece]) -> list[Piece]:
    """Corners that nearly meet do, and legs that are nearly level or upright are."""
    starts = np.cumsum([0, *(len(piece.points) for piece in pieces)]).tolist()
    points = np.concatenate([piece.points for piece in pieces])
    corners, legs = list[int](), list[tuple[int, int]]()
    for piece, (start, end) in zip(pieces, pairwise(starts), strict=True):
        corners += {_LINES: range(start, end), _CURVE: (start, end - 1), _RING: ()}[piece.kind]
        legs += pairwise(range(start, end)) if piece.kind == _LINES else ()
    ways = np.concatenate([unit(np.gradient(piece.points)) for piece in pieces])
    parts = []
    for axis in (1, 1j):
        lines, local = scipy.cluster.hierarchy.DisjointSet(range(len(points))), points / axis
        for one, other in combinations(corners, 2):
            offset = local[other] - local[one]
            is_level_leg = (one, other) in legs and abs(offset.imag) < _LEVEL * abs(offset.real)
            are_abreast = abs((ways[one] * ways[other].conjugate()).real) > _PARALLEL  # as the ends of two bars are
            meet = abs(offset) < _SAME_PLACE and not are_abreast
            is_beside = (one, other) not in legs and (meet or abs(offset.imag) < _SAME_LINE)
            if is_level_leg or is_beside:
                lines.merge(one, other)
        levels = local.imag.copy()
        for members in map(list, lines.subsets()):
            if np.ptp(levels[members]) < 3 * _SAME_PLACE:
                levels[members] = levels[members].mean()
        parts.append(1j * levels * axis)
    whole = parts[0] + parts[1]
    return [Piece(piece.kind, whole[start:end]) for piece, (start, end) in zip(pieces, pairwise(starts), strict=True)]


def ideal_form(paths: Sequence[Points]) -> list[Points]:
    """Curves, in shares of the symbol's box."""
    upright = _upright(paths)
    pieces = _squared([_piece_of(path) for path in upright])
    for _ in range(2):  # evening out one way moves the middle a little
        middle = Box.around(np.concatenate([piece.path for piece in pieces])).centre
        pieces = [Piece(kind, points - middle) for kind, points in pieces]
        for mirror in _MIRRORS:
            pieces = _mirrored(pieces, mirror)
        pieces = _squared(pieces)
    box = Box.around(np.concatenate([piece.path for piece in pieces]))
    blots = (piece for piece, path in zip(pieces, upright, strict=True) if _is_blot(path))
    fillings = [
        piece.points.mean() + (piece.curve - piece.points.mean()) * share for piece in blots for share in _FILLINGS
    ]
    return [box.shares(curve) for curve in (*(piece.curve for piece in pieces), *fillings)]
