"""What the stroke network sees of one stroke, and of a pair. Neither time nor pressure is used."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints, Points, points_at, unit

_EVEN = np.linspace(0, 1, 65)
_NEAR_END = np.array([0.008, 0.016, 0.03, 0.045, 0.065, 0.09, 0.13])  # where a one-stroke arrow keeps its head
_SHARES = np.concatenate([_EVEN, _NEAR_END, 1 - _NEAR_END])
OUTLINE_POINTS = 33
ORDER_REACH = 3  # how many strokes before and after count as drawn "just then"
STROKE_FEATURES = 151
PAIR_FEATURES = 62
# Columns of a pair's features: the log distances from places on each stroke to the other, and the drawing order.
DISTANCE_COLUMNS = [*range(22, 27), *range(36, 41)]
ORDER_COLUMNS = slice(50, 59)


class Outlines(NamedTuple):
    """Strokes cut down to what pair features need, a row each."""

    centre: Points  # of the box
    points: np.ndarray  # evenly spaced, relative to the centre so that single precision holds anywhere
    extent: np.ndarray  # width + height j, never nothing
    pixel: Floats


def describe_strokes(paths: Sequence[Points], pixels: Floats) -> tuple[Outlines, Floats]:
    """Each stroke's outline, and what the network sees of it alone."""
    sampled = np.array([points_at(path, _SHARES) for path in paths])
    low = sampled.real.min(axis=1) + 1j * sampled.imag.min(axis=1)
    high = sampled.real.max(axis=1) + 1j * sampled.imag.max(axis=1)
    centre, extent = (low + high) / 2, high - low + (1 + 1j) * pixels
    sampled -= centre[:, None]
    size = np.abs(extent)
    outlines = Outlines(centre, sampled[:, :65:2].astype(np.complex64), extent.astype(np.complex64), pixels)

    sampled /= size[:, None]
    even = sampled[:, :65]
    steps = np.diff(even)
    length = np.abs(steps).sum(axis=1) + 0.05
    coarse = np.diff(even[:, ::2]) * (32 / length[:, None])
    headings = unit(coarse)
    turns = np.angle(steps[:, 1:] * steps[:, :-1].conj() + 1e-12)
    bends = np.abs(np.angle(coarse[:, 1:] * coarse[:, :-1].conj() + 1e-12))
    area = (even * np.roll(even, -1, axis=1).conj()).imag.sum(axis=1) / 2
    width, height = extent.real / size, extent.imag / size
    boxed = 2 * (even.real / width[:, None] + 1j * even.imag / height[:, None])
    ends = np.concatenate([sampled[:, 65:72] - even[:, :1], sampled[:, 72:] - even[:, -1:]], axis=1)
    moments = [(headings**power).mean(axis=1) for power in (2, 4, 6)]
    moments += [2 * (boxed**power).mean(axis=1) for power in (2, 3, 4)]
    vectors = [2.5 * even[:, ::4], coarse, ends / (np.tile(_NEAR_END, 2) * length[:, None]), np.stack(moments, axis=1)]
    scalars = [
        np.log(size / pixels / 40), np.log(width) + 1, np.log(height) + 1, 2 * np.log(length + 0.5) - 1,
        3 * np.abs(even[:, -1] - even[:, 0]) - 1.5, np.log1p(np.abs(turns).sum(axis=1)) - 2,
        np.log1p(bends.sum(axis=1)) - 1.5, np.arcsinh(turns.sum(axis=1) / 3), bends.max(axis=1) - 1,
        np.log1p((bends > 1).sum(axis=1)), 4 * area, 2 * np.minimum(np.abs(area) / (width * height), 2),
        5 * np.abs(boxed).std(axis=1),
    ]  # fmt: skip
    flat = np.concatenate(vectors, axis=1)
    return outlines, np.concatenate([flat.real, flat.imag, np.stack(scalars, axis=1)], axis=1).astype(np.float32)


def _placed(outlines: Outlines, own: Ints, other: Ints, stride: int = 1) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Both strokes' points with the origin at the first one's centre, and the second one's centre."""
    offset = (outlines.centre[other] - outlines.centre[own]).astype(np.complex64)
    return outlines.points[own, ::stride], outlines.points[other, ::stride] + offset[:, None], offset


def closeness(outlines: Outlines, own: Ints, other: Ints) -> Floats:
    """Rough distances to `other`: from anywhere on `own`, from its start, from its end, and as a larger stroke."""
    mine, theirs, _ = _placed(outlines, own, other, 2)
    gaps = np.abs(theirs.T[:, None] - mine.T[None]).min(axis=0)
    size, other_size = np.abs(outlines.extent[own]), np.abs(outlines.extent[other])
    gaps -= other_size / 40  # the points of a long stroke are far apart
    nearest = gaps.min(axis=0)
    larger = np.where(other_size > 2 * size, (np.maximum(nearest, 0) + size / 2) / np.sqrt(other_size), np.inf)
    return np.stack([nearest, gaps[0], gaps[-1], larger], axis=1)


def _approach(mine: np.ndarray, theirs: np.ndarray, scale: Floats) -> list[Floats]:
    """How five places along one stroke, and above all its ends, stand to the other stroke."""
    spans = np.diff(theirs)
    inverse = spans.conj() / (spans.real**2 + spans.imag**2 + 1e-9)
    offsets = mine[:, ::8, None] - theirs[:, None, :-1]
    offsets -= (offsets * inverse[:, None]).real.clip(0, 1) * spans[:, None]
    segment = np.abs(offsets).argmin(axis=2)
    gaps = np.take_along_axis(offsets, segment[..., None], axis=2)[..., 0] / scale[:, None]
    outward = unit(mine[:, [0, -1]] - mine[:, [2, -3]]).conj()
    ahead = -gaps[:, [0, -1]] * outward
    at_ends = segment[:, [0, -1]]
    parallel = np.abs((unit(np.take_along_axis(spans, at_ends, axis=1)) * outward).real)
    seen = theirs[:, ::2] - mine[:, ::8].mean(axis=1, keepdims=True)
    wound = np.abs(np.angle(seen[:, 1:] * seen[:, :-1].conj() + 1e-9).sum(axis=1, keepdims=True)) / np.pi
    return [
        np.log(np.abs(gaps) + 0.02) / 1.5 + 0.5, np.arcsinh(12 * ahead.real) / 2, np.arcsinh(12 * ahead.imag) / 2,
        at_ends / 15.5 - 1, 2 * parallel - 1, wound,
    ]  # fmt: skip


def _crossings(mine: np.ndarray, theirs: np.ndarray) -> Floats:
    def straddles(points: np.ndarray, path: np.ndarray) -> np.ndarray:
        left = ((points[:, :, None] - path[:, None, :-1]) * np.diff(path).conj()[:, None]).imag > 0
        return left[:, 1:] != left[:, :-1]

    return (straddles(mine, theirs) & straddles(theirs, mine).transpose(0, 2, 1)).sum(axis=(1, 2))


def describe_pairs(outlines: Outlines, own: Ints, other: Ints, order: Ints) -> Floats:
    """`order` is how many strokes later `other` was drawn, held within one more than ORDER_REACH either way."""
    mine, theirs, offset = _placed(outlines, own, other)
    extent, other_extent = outlines.extent[own], outlines.extent[other]
    size, other_size = np.abs(extent), np.abs(other_extent)
    scale = np.sqrt(size * other_size)
    half = (other_extent - extent) / 2
    gap = np.abs(offset.real) + 1j * np.abs(offset.imag) - (extent + other_extent) / 2
    tips = (theirs[:, [0, -1, 0, -1]] - mine[:, [-1, 0, 0, -1]]) / scale[:, None]
    vectors = np.concatenate(
        [np.stack([offset, offset - half, offset + half, gap], axis=1) / scale[:, None], tips[:, :2]], axis=1
    )
    overlapping, crossings = (gap.real < 0) & (gap.imag < 0), np.zeros(len(own))
    crossings[overlapping] = _crossings(mine[overlapping, ::2], theirs[overlapping, ::2])
    scalars = [
        np.log(other_size / size),
        np.log(other_extent.real / extent.real) / 2,
        np.log(other_extent.imag / extent.imag) / 2,
        np.log(scale / outlines.pixel[own] / 40),
        np.minimum(crossings, 3),
        np.log(
            np.abs(mine[:, ::4, None] - theirs[:, None, ::2]).min(axis=(1, 2)) / np.minimum(size, other_size) + 0.05
        ),
    ]
    columns = [
        np.arcsinh(3 * vectors.real) / 1.5,
        np.arcsinh(3 * vectors.imag) / 1.5,
        np.log(np.abs(tips) + 0.02) / 1.5,
        np.stack(scalars, axis=1),
        *_approach(mine, theirs, scale),
        *_approach(theirs, mine, scale),
        2 * (order[:, None] == np.array([-4, -3, -2, -1, 1, 2, 3, 4])),
        np.sign(order)[:, None],
        np.arcsinh(
            np.stack([gap.real, gap.imag, offset.imag], axis=1) / np.maximum(extent.imag, other_extent.imag)[:, None]
        ),
    ]
    return np.concatenate(columns, axis=1, dtype=np.float32)
