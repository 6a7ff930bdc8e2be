"""The rules or dots on a page."""

import numpy as np
import skia

from sketchapp.ink.geometry import Box, Floats
from sketchapp.render import painter

_STEPS = {"ruled": 32.0, "squared": 96 / 5.08, "dotted": 96 / 5.08}  # 24 points, and 5 mm
_HEAD = 320 / 3  # above the first rule
_CLOSEST = 5.0  # pixels on the screen, below which rules would be a haze
_MOST_CROSSINGS = 400_000  # which only a page of an absurd size has
_RULE_WIDTH, _DOT_WIDTH = 0.8, 2.0


def _places(start: float, end: float, step: float, low: float, high: float) -> Floats:
    first = max(np.ceil((low - start) / step) - 1, 0)
    return np.arange(start + first * step, min(end, high + step), step)


def paint_ruling(canvas: skia.Canvas, page: Box, ruling: str, colour: str, part: Box, scale: float = 1) -> None:
    """Only this part of the canvas need be painted. `scale` is the pixels to each of its units."""
    if (step := _STEPS.get(ruling, 0)) * scale < _CLOSEST:
        return
    xs = _places(page.left + step, page.right, step, part.left, part.right).tolist()
    ys = _places(page.top + (_HEAD if ruling == "ruled" else step), page.bottom, step, part.top, part.bottom).tolist()
    if len(xs) * len(ys) > _MOST_CROSSINGS:
        return
    if ruling == "dotted":
        canvas.drawPoints(
            skia.Canvas.kPoints_PointMode, [(x, y) for x in xs for y in ys], painter.pen(colour, _DOT_WIDTH)
        )
        return
    ends = [end for y in ys for end in ((page.left, y), (page.right, y))]
    if ruling == "squared":
        ends += [end for x in xs for end in ((x, page.top), (x, page.bottom))]
    canvas.drawPoints(skia.Canvas.kLines_PointMode, ends, painter.pen(colour, _RULE_WIDTH))
