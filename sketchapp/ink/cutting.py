"""Rubbing out part of a stroke."""

import numpy as np

from sketchapp.ink.geometry import Floats, Points, distances_along, distances_to
from sketchapp.ink.stroke import Stroke

_MOST_SAMPLES = 20_000


def _sampled(channel: Floats | None, along: Floats, places: Floats) -> Floats | None:
    return None if channel is None else np.interp(places, along, channel)


def remains_of(stroke: Stroke, sweep: Points, radius: float) -> list[Stroke] | None:
    """The parts further than `radius` from the sweep, still with the stroke's id. None if all of it is."""
    along = distances_along(stroke.points)
    fine = np.union1d(along, np.linspace(0, along[-1], min(round(4 * along[-1] / radius), _MOST_SAMPLES) + 1))
    kept = distances_to(sweep, np.interp(fine, along, stroke.points)) > radius
    if kept.all():
        return None
    parts = []
    for run in np.split(np.arange(len(fine)), np.flatnonzero(np.diff(kept)) + 1):
        start, end = fine[run[0]], fine[run[-1]]
        if kept[run[0]] and end - start > stroke.pixel:
            places = np.unique([start, *along[(along > start) & (along < end)], end])
            times = _sampled(stroke.at_points(stroke.times), along, places)
            pressures = _sampled(stroke.at_points(stroke.pressures), along, places)
            points = np.interp(places, along, stroke.points)
            parts.append(Stroke(stroke.id, points, times, pressures, stroke.style, 1 / stroke.pixel))
    return parts
