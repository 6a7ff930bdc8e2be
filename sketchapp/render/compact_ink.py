"""Paints ink for a vector file: as few paths, of few points, with short whole-number coordinates."""

import itertools
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import shapely
import skia

from sketchapp.ink.geometry import Points, as_xy
from sketchapp.ink.stroke import Stroke
from sketchapp.render import nib, painter
from sketchapp.render.palette import Palette, ink_colour
from sketchapp.render.scene import Mark

_GRID = 0.1  # pixels, as the writer saw them
_TOLERANCE = 0.08  # pixels by which a point that is left out may lie off the line


def is_plain_ink(mark: Mark) -> bool:
    """Opaque and unbroken, so that it looks the same in whatever order its parts are painted."""
    return isinstance(mark, Stroke) and not (mark.style.highlighter or mark.style.dashed or mark.style.fill)


def paint_compactly(canvas: skia.Canvas, strokes: Sequence[Stroke], palette: Palette) -> None:
    """The strokes must all be plain ink."""
    for colour, run in itertools.groupby(strokes, lambda stroke: ink_colour(stroke.style, palette)):
        ink = list(run)
        corner, unit = ink[0].box.corner, _GRID * min(stroke.pixel for stroke in ink)
        by_width: dict[float, list[Points]] = defaultdict(list)
        for points, width in itertools.chain.from_iterable(map(nib.runs_of, ink)):
            by_width[round(width / unit, 0 if width > 10 * unit else 1)].append(points)
        with skia.AutoCanvasRestore(canvas):
            canvas.translate(corner.real, corner.imag)
            canvas.scale(unit, unit)
            for width, paths in by_width.items():
                canvas.drawPath(_path_of(paths, corner, unit), painter.pen(colour, width))


def _path_of(paths: Sequence[Points], corner: complex, unit: float) -> skia.Path:
    owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    lines = shapely.linestrings(as_xy((np.concatenate(paths) - corner) / unit), indices=owners)
    simpler = shapely.simplify(lines, _TOLERANCE / _GRID, preserve_topology=False)
    points = list(map(tuple, shapely.get_coordinates(simpler).round().tolist()))
    whole, start = skia.Path(), 0
    for count in shapely.get_num_coordinates(simpler).tolist():
        whole.addPoly(points[start : start + count], False)
        start += count
    return whole
