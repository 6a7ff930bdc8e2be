"""Describes the characters that stand by themselves in a line: their shapes, and how they stand to their neighbours.

The line network sees a letter as some twenty points, and measures it against nothing. These features are finer, do not
hang on the order of its strokes, and say outright how much taller or lower it is than the letters beside it.
"""

import math
from statistics import median

import numpy as np

from sketchapp.ink.geometry import Floats, Points, distances_along
from sketchapp.recognition.handwriting.encoding import SIZE_FEATURES, Encoded
from sketchapp.recognition.handwriting.pieces import Piece
from sketchapp.recognition.handwriting.sighting import Sighted
from sketchapp.recognition.handwriting.zones import FLAT, zone_of

_SHARES = np.linspace(0, 1, 61)  # of the way along a glyph's path, at which it is sampled
_KEPT_EVERY = 4  # of those points are features themselves
_CELLS, _DIRECTIONS, _END_CELLS = 6, 8, 4  # of the maps of its ink, and of its strokes' ends
_SMALLEST = 1.0  # spreads: a dot is not blown up to the size of a letter
_NEIGHBOURS = (-2, -1, 1, 2)
_SIZED_BY = 6  # pieces either side, which show how high a capital is
_EITHER_CASE = frozenset("cCoOpPsSuUvVwWxXzZ")  # these say nothing of that
_SHORT_MARKS = frozenset(FLAT) | frozenset(",'\"`")
_PEN, _USUAL_CAPITAL = 0.2, 4.0  # spreads: added to each size, so that a dash has one; and a capital's height


def glyph_features(encoded: Encoded, seen: Sighted) -> Floats:
    """A row for each of the glyphs seen, of which there must be some."""
    texts, chosen = seen.texts, list(seen.glyphs)
    zones = [zone_of(text) if text and not _SHORT_MARKS.issuperset(text) else None for text in texts]
    capitals = [
        piece.box.height / (zone[0] - zone[1]) if zone and text not in _EITHER_CASE else 0.0
        for piece, zone, text in zip(seen.pieces, zones, texts, strict=True)
    ]
    places = [_place(seen.pieces, zones, capitals, at) for at in chosen]
    size = np.tile(encoded.features[0, SIZE_FEATURES], (len(chosen), 1))
    shapes = _shapes(encoded, [seen.pieces[at] for at in chosen])
    return np.concatenate([*shapes, np.arcsinh(places), size], axis=1, dtype=np.float32)


def _place(pieces: list[Piece], zones: list[tuple[float, float] | None], capitals: list[float], at: int) -> list[float]:
    """`capitals` are how high a capital would be, going by each piece; 0 where it does not say."""
    box = pieces[at].box
    height, width = box.height + _PEN, box.width + _PEN
    row = [math.log(height), math.log(width), 2 * math.log(width / height), box.top, box.bottom]
    row.append(len(pieces[at].strokes) - 1)
    telling = [capital for capital in capitals[max(at - _SIZED_BY, 0) : at] + capitals[at + 1 :][:_SIZED_BY] if capital]
    capital = median(telling) + _PEN if telling else _USUAL_CAPITAL
    row += [min(len(telling), 3), 4 * math.log(height / capital) * bool(telling)]
    for other in (at + step for step in _NEIGHBOURS):
        if not 0 <= other < len(pieces):
            row += [0.0] * 9
            continue
        beside, (top, bottom) = pieces[other].box, zones[other] or (0.0, 0.0)
        offsets = (box.top - beside.top, box.bottom - beside.bottom, box.left - beside.right, beside.left - box.right)
        row += [1.0, 2 * top, 3 * bottom, bool(capitals[other]), 2 * math.log(height / (beside.height + _PEN))]
        row += [4 * offset / capital for offset in offsets]
    return row


def _shapes(encoded: Encoded, pieces: list[Piece]) -> list[Floats]:
    """Where the ink runs in each direction, where its strokes begin and end, and the pen's path."""
    paths = [encoded.paths[stroke] for piece in pieces for stroke in piece.strokes]
    counts = np.array([len(piece.strokes) for piece in pieces])
    owners = np.repeat(np.arange(len(pieces)), counts)
    lengths = np.array(list(map(len, paths)))
    ends = np.cumsum(lengths) - 1
    starts = ends - lengths + 1
    points = _normalised(np.concatenate(paths), np.repeat(owners, lengths), pieces)

    along = distances_along(points)
    inked = np.diff(along, prepend=0)
    inked[starts] = 0  # the pen was up on the way there
    last_strokes = np.cumsum(counts) - 1
    first_strokes = last_strokes - counts + 1
    begun, ended = along[starts[first_strokes], None], along[ends[last_strokes], None]
    places = begun + (ended - begun) * _SHARES
    path, ink = np.interp(places, along, points), np.diff(np.interp(places, along, np.cumsum(inked)))

    steps = np.diff(path)
    turns = np.abs((np.angle(steps) * (_DIRECTIONS / math.tau) % _DIRECTIONS)[..., None] - np.arange(_DIRECTIONS))
    directions = np.maximum(1 - np.minimum(turns, _DIRECTIONS - turns), 0)
    ink_map = _cells(path[:, 1:] - steps / 2, _CELLS).swapaxes(1, 2) @ (directions * ink[..., None])
    end_maps = np.add.reduceat(_cells(points[np.stack([starts, ends], axis=1)], _END_CELLS), first_strokes)
    kept = path[:, ::_KEPT_EVERY]
    is_down = (ink / (np.diff(places) + 1e-9))[:, ::_KEPT_EVERY]
    maps = (3 * np.sqrt(ink_map.clip(min=0)), end_maps)
    return [*(each.reshape(len(pieces), -1) for each in maps), kept.real, kept.imag, is_down]


def _normalised(points: Points, owners: np.ndarray, pieces: list[Piece]) -> Points:
    """Each piece's points within -1 and 1. A narrow one is widened half way to a square."""
    boxes = np.array([piece.box for piece in pieces])
    centres, sides = (boxes[:, :2] + boxes[:, 2:]) / 2, boxes[:, 2:] - boxes[:, :2]
    longest = sides.max(axis=1, keepdims=True).clip(min=_SMALLEST)
    halves = np.sqrt(np.maximum(sides, longest / 4) * longest) / 2
    x, y = ((np.stack([points.real, points.imag], axis=1) - centres[owners]) / halves[owners]).T
    return x + 1j * y


def _cells(points: Points, count: int) -> Floats:
    """A new last axis: each point's share in the cells of a square grid."""
    places = (points + (1 + 1j)) * ((count - 1) / 2)
    across, down = (
        np.maximum(1 - np.abs(axis[..., None] - np.arange(count)), 0) for axis in (places.real, places.imag)
    )
    return (across[..., :, None] * down[..., None, :]).reshape(*points.shape, -1)
