"""A whole symbol as one row of numbers, in blocks that different recognisers use."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from sketchapp.features.library import FEATURES, stroke_table
from sketchapp.ink.geometry import Box, Floats, Points, resample, unit
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.network import STATE_WIDTH, LiveNetwork

PATH_POINTS, DETAIL_CELLS = 64, 11
_CELLS = np.linspace(-1.5, 1.5, 8)
_SIZES = {
    "features": 118,
    "joined": 70,
    "picture": 5 * len(_CELLS) ** 2,
    "path": 2 * PATH_POINTS,
    "embedding": 2 * STATE_WIDTH,
    "detail": 2 * 4 * DETAIL_CELLS**2,
}
BLOCKS = {
    name: slice(end - size, end) for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
}
_CONTEXT = ("spatial context", "temporal context", "divider results", "second pass")
# Fixed now, so that features added by plug-ins do not shift the blocks.
STANDARD = tuple(FEATURES)[: _SIZES["features"]]
OWN = tuple(name for name in STANDARD if FEATURES[name].category not in _CONTEXT)
_PICTURE_STEPS = 45  # of resampling, in a symbol's diagonal
_DETAIL_STEPS = 60
_MOST_POINTS = 400  # in a stroke
_NARROWEST = 0.45  # of its longer side: a thin symbol is stretched no further
_PICTURE_BLUR = 0.55  # in standard deviations of the ink
_DETAIL_BLUR = 1.25  # in cells
_UNDIRECTED = 0.05  # what ink adds to the map of every direction
_ENDS_WEIGHT = 0.3  # of the map of ends, against those of the ink
_DETAIL_REACH = 1.7  # standard deviations of the ink, from a map's middle to its edge
_BATCH = 200  # symbols that the network sees at once
_APART = 1e5  # pixels between those, so that none is another's context


def picture(paths: Sequence[Points]) -> Floats:
    """Blurred maps of the ink in four directions and of its ends, the same in any order of drawing."""
    step = Box.around(np.concatenate(paths)).diagonal / _PICTURE_STEPS + 1e-9
    even = [resample(path, step, least=3, most=_MOST_POINTS) for path in paths]
    points = np.concatenate(even)
    centre = points.mean()
    across, down = points.real.std() + 1e-9, points.imag.std() + 1e-9
    across, down = (max(side, _NARROWEST * max(across, down)) for side in (across, down))

    def spread(places: Points) -> Floats:
        x, y = (
            np.exp(-(((part[:, None] - _CELLS) / _PICTURE_BLUR) ** 2))
            for part in ((places - centre).real / across, (places - centre).imag / down)
        )
        return (x[:, :, None] * y[:, None]).reshape(len(places), -1)

    doubled = np.concatenate([unit(np.gradient(path)) for path in even]) ** 2
    directions = np.maximum([doubled.real, doubled.imag, -doubled.real, -doubled.imag], 0) + _UNDIRECTED
    ink, ends = (
        np.sqrt(directions @ spread(points)).ravel(),
        np.sqrt(spread(np.concatenate([path[[0, -1]] for path in paths])).sum(axis=0)),
    )
    return np.concatenate([ink / np.linalg.norm(ink), _ENDS_WEIGHT * ends / (np.linalg.norm(ends) + 1e-9)])


def detail(paths: Sequence[Points]) -> Floats:
    """Finer maps of the ink in four directions, for symbols that differ only in a small mark.

    One set is fitted to the ink's spread, which a stray tail barely moves, and one to its box, as a frame is.
    """
    box = Box.around(np.concatenate(paths))
    even = [resample(path, box.diagonal / _DETAIL_STEPS + 1e-9, most=_MOST_POINTS) for path in paths]
    points, steps = np.concatenate(even), np.concatenate([np.gradient(path) for path in even])
    cells, maps = np.linspace(-1, 1, DETAIL_CELLS), []
    spread = (points.mean(), _DETAIL_REACH * points.real.std(), _DETAIL_REACH * points.imag.std())
    for centre, *reach in (spread, (box.centre, box.width / 2, box.height / 2)):
        across, down = (max(side, _NARROWEST * max(reach)) + 1e-9 for side in reach)
        x, y = (
            np.exp(-(((part[:, None] - cells) / (_DETAIL_BLUR * (cells[1] - cells[0]))) ** 2))
            for part in ((points - centre).real / across, (points - centre).imag / down)
        )
        doubled = unit(steps.real / across + 1j * steps.imag / down) ** 2
        directions = np.maximum([doubled.real, doubled.imag, -doubled.real, -doubled.imag], 0) + _UNDIRECTED
        ink = np.sqrt((directions[:, None] * x.T) @ y).ravel()
        maps.append(ink / (np.linalg.norm(ink) + 1e-9))
    return np.concatenate(maps) * 0.5**0.5


def path_of(paths: Sequence[Points]) -> Floats:
    """The strokes joined and resampled, about their mean, in shares of their longer side."""
    points = resample(np.concatenate(paths), 1, least=PATH_POINTS, most=PATH_POINTS)
    box = Box.around(points)
    points = (points - points.mean()) / (max(box.width, box.height) + 1e-9)
    return np.concatenate([points.real, points.imag])


def _joined(strokes: Sequence[Stroke]) -> Stroke:
    times = [stroke.at_points(stroke.times) for stroke in strokes]
    whole = (
        np.concatenate([each for each in times if each is not None])
        if all(each is not None for each in times)
        else None
    )
    return Stroke(0, np.concatenate([stroke.points for stroke in strokes]), whole, zoom=1 / strokes[0].pixel)


def symbol_table(symbols: Sequence[Sequence[Stroke]]) -> Floats:
    """Each symbol is taken alone: the mean of its strokes' features, those of its strokes joined, and the network's
    view.
    """
    rows = []
    for start in range(0, len(symbols), _BATCH):
        batch = symbols[start : start + _BATCH]
        apart = [
            stroke.moved(Placement(1 / own[0].pixel, (_APART * at - own[0].points[0] / own[0].pixel)))
            for at, own in enumerate(batch)
            for stroke in own
        ]
        network = LiveNetwork()
        network.update([replace(stroke, id=at) for at, stroke in enumerate(apart)])
        embeddings = np.split(network.embeddings(np.arange(len(apart))), np.cumsum([len(own) for own in batch])[:-1])
        for own, embedded in zip(batch, embeddings, strict=True):
            paths, features = [stroke.points for stroke in own], stroke_table(own, STANDARD)
            whole = (
                features[0, [STANDARD.index(name) for name in OWN]]
                if len(own) == 1
                else stroke_table([_joined(own)], OWN)[0]
            )
            shapes = (picture(paths), path_of(paths))
            rows.append(np.concatenate([features.mean(axis=0), whole, *shapes, embedded.mean(axis=0), detail(paths)]))
    return np.array(rows, np.float32)
