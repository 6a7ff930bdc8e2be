"""Lays a connector's ink along a new route, and stretches a net's ink to follow what it meets."""

from collections.abc import Sequence

import numpy as np

from sketchapp.beautify.arrowheads import end_heading
from sketchapp.ink.geometry import Box, Floats, Points, distances_along, points_at, resample, unit

_RIGID = 34.0  # pixels of a connector's end, where its head is, that keep their shape
_MOST_POINTS = 400
_AT_CONTACT = 8.0  # pixels beyond its nearest point within which a net moves exactly as the thing that it meets
_MOST_RIGID = 0.4  # of a short connector's length, at each end
_LEAST_GAP, _FALL_OFF = 0.1, 1.5  # pixels, so that no pull is infinite; and the power of distance by which it weakens


def _rigid_length(old_length: float, new_length: float, pixel: float) -> float:
    return min(_RIGID * pixel, _MOST_RIGID * min(old_length, new_length))


def carried_along(along: Floats, old_length: float, new_length: float, pixel: float) -> Floats:
    """Where distances along the old route fall on the new one. Near the ends they keep their distance from the end."""
    rigid = _rigid_length(old_length, new_length, pixel)
    return np.interp(along, [0, rigid, old_length - rigid, old_length], [0, rigid, new_length - rigid, new_length])


def bend(ink: Points, old: Points, new: Points, pixel: float) -> Points:
    """Ink that lay along the old route, laid along the new one. Near the ends it is only moved and turned."""
    old = resample(old, 2 * pixel, most=_MOST_POINTS)
    old_along, new_length = distances_along(old), float(distances_along(new)[-1]) + 1e-9
    rigid = _rigid_length(old_along[-1], new_length, pixel)
    ink = resample(ink, 3 * pixel * min(old_along[-1] / new_length, 1) + 1e-9, most=_MOST_POINTS)
    nearest = np.abs(ink[:, None] - old).argmin(axis=1)
    along = carried_along(old_along[nearest], old_along[-1], new_length, pixel)
    places = points_at(new, along / new_length)
    old_ways = np.where(old_along[nearest] < old_along[-1] / 2, -end_heading(old[::-1], rigid), end_heading(old, rigid))
    new_ways = unit(points_at(new, (along + pixel) / new_length) - points_at(new, (along - pixel) / new_length))
    at_end = np.minimum(old_along[nearest], old_along[-1] - old_along[nearest]) <= rigid
    return places + at_end * (ink - old[nearest]) * new_ways / old_ways


def stretch(paths: Sequence[Points], met: Sequence[tuple[Box, Box]], pixel: float) -> list[Points]:
    """`met` has the old and the new frame of each thing that the net meets. Each part follows the nearest most."""
    paths = [resample(path, 4 * pixel, most=_MOST_POINTS) for path in paths]
    points = np.concatenate(paths)
    pulls, shifts = [], []
    for old, new in met:
        nearest = old.places(old.shares(points).real.clip(0, 1) + 1j * old.shares(points).imag.clip(0, 1))
        gaps = np.abs(nearest - points)
        pulls.append(((gaps - gaps.min() - _AT_CONTACT * pixel).clip(min=0) + _LEAST_GAP * pixel) ** -_FALL_OFF)
        shifts.append(new.places(old.shares(nearest)) - nearest)
    moved = points + (np.array(pulls) * shifts).sum(axis=0) / np.sum(pulls, axis=0)
    return np.split(moved, np.cumsum([len(path) for path in paths])[:-1])
