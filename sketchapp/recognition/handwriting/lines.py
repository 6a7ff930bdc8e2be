"""The layout of handwriting: which way it runs, how large it is, and where its lines break."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Ints, Points

_ZIGZAG_ACROSS, _ZIGZAG_ALONG = 18, 2.6  # up-and-down travel, in the ink's spread each way, that shows a direction
_SLIGHT_TILT = 0.45  # radians
_GENTLE_SLOPE = 0.8  # the cosine of the steepest
# These are in letter heights.
_LEAST_BODY = 0.35  # a stroke that is less tall is a dot or a dash
_ROW_GAP = 0.62  # between the middles of strokes in different rows
_ROW_OVERLAP = 0.1  # by which a line may reach into the one above
_LEAST_LINE = 0.6  # the height of a line, and the width that it shares with the one above
_SHORT_WORD = (1.5, 6)  # the least and the most width
# These are shares of the size of what is under a bar.
_BAR_CLEARANCE, _BAR_LEAST_WIDTH = 0.06, 0.35
_BAR_FLATNESS = 2.5  # its width over its own height
_SAME_ROW = 0.45  # of the taller line's height, between their middles
_FLAT_SPREAD, _LONG_SPREAD = 0.02, 0.004  # the least spread: of the widest stroke, and of the spread along the line


class Frame(NamedTuple):
    """Where a line lies. `spread` is the ink's standard deviation across it, about a third of an x-height."""

    centre: complex
    direction: complex
    spread: float

    def level(self, path: Points) -> Points:
        return (path - self.centre) / self.direction


def _segments(paths: Sequence[Points]) -> tuple[Points, Points]:
    """The middle and the span of each pen-down segment; a dot counts as one of no length."""
    starts = np.concatenate([path[:-1] if len(path) > 1 else path for path in paths])
    ends = np.concatenate([path[1:] if len(path) > 1 else path for path in paths])
    return (starts + ends) / 2, ends - starts


def _spread(offsets: Floats, spans: Floats, weights: Floats) -> float:
    return math.sqrt(float(weights @ (offsets**2 + spans**2 / 12)))


def line_frame(paths: Sequence[Points], turning: bool = True) -> Frame:
    """Without `turning`, the line is taken to run to the right."""
    middles, spans = _segments(paths)
    weights = np.abs(spans) + 1e-9
    weights /= weights.sum()
    centre = complex(weights @ middles)
    middles = middles - centre
    axis = cmath.rect(1, cmath.phase(complex(weights @ (middles**2 + spans**2 / 12))) / 2)
    along, steps = middles / axis, spans / axis
    length = _spread(along.real, steps.real, weights)
    across = _spread(along.imag, steps.imag, weights) + 1e-9
    # Only several letters' worth of up and down shows a direction: a lone "l" or "/" is long and thin too.
    zigzag = float(np.abs(steps.imag).sum())
    angle = 0.0
    if turning and zigzag > _ZIGZAG_ACROSS * across and zigzag > _ZIGZAG_ALONG * length:
        angle = cmath.phase(axis)
        if abs(angle) < _SLIGHT_TILT:  # ascenders tilt a short word's axis, so trust it by degrees
            angle *= min(max((length / across - 3) / 4, 0), 1)
        elif length < 3 * across:
            angle = 0.0
        elif abs(angle) > 1 and along.real[: len(along) // 2].mean() > 0:
            angle += math.pi
    direction = cmath.rect(1, angle)
    spread = _spread((middles / direction).imag, (spans / direction).imag, weights)
    widest = max(abs(path.item(-1) - path.item(0)) for path in paths)
    return Frame(centre, direction, max(spread, _FLAT_SPREAD * widest, _LONG_SPREAD * length, 1e-3))


def boxes_of(points: Points, starts: Ints) -> Floats:
    """(left, top, right, bottom) of each of the strokes that lie end to end in `points`."""
    axes = (points.real, points.imag)
    return np.stack([extreme.reduceat(axis, starts) for extreme in (np.minimum, np.maximum) for axis in axes], axis=1)


def split_lines(paths: Sequence[Points]) -> list[list[int]]:
    """The positions in `paths` of each line's strokes, from the top line down."""
    if len(paths) == 1:
        return [[0]]
    frame = line_frame(paths)
    # A tall block's long axis runs across its lines, so only a gentle slope is taken out.
    direction = frame.direction if frame.direction.real > _GENTLE_SLOPE else 1
    boxes = boxes_of(np.concatenate(paths) / direction, np.cumsum([0, *map(len, paths[:-1])]))
    heights, middles = boxes[:, 3] - boxes[:, 1], (boxes[:, 1] + boxes[:, 3]) / 2
    letter = float(np.sqrt((heights**3).sum() / (heights.sum() + 1e-9)))
    bodies = np.flatnonzero(heights >= _LEAST_BODY * letter)
    bodies = bodies[np.argsort(middles[bodies], kind="stable")]
    rows = np.split(bodies, np.flatnonzero(np.diff(middles[bodies]) > _ROW_GAP * letter) + 1)
    lines = [rows[0]]
    for row in rows[1:]:
        if _stacked(boxes[lines[-1]], boxes[row], letter):
            lines.append(row)
        else:
            lines[-1] = np.concatenate([lines[-1], row])
    if direction != frame.direction and max(map(len, lines)) <= 4:  # writing that runs up or down the page
        return [list(range(len(paths)))]
    levels = np.array([np.average(middles[line], weights=heights[line] + 1e-9) for line in lines])
    homes = np.abs(middles[:, None] - levels).argmin(axis=1)
    return [np.flatnonzero(homes == home).tolist() for home in np.unique(homes)]


def _stacked(upper: Floats, lower: Floats, letter: float) -> bool:
    """Whether two rows of boxes are lines of their own, rather than one line with its raised or lowered marks."""
    shared = min(upper[:, 2].max(), lower[:, 2].max()) - max(upper[:, 0].min(), lower[:, 0].min())
    shorter = min((upper[:, 3] - upper[:, 1]).max(), (lower[:, 3] - lower[:, 1]).max())
    apart = np.median(lower[:, 1]) > np.median(upper[:, 3]) - _ROW_OVERLAP * letter
    above = (np.minimum(upper[:, None, 2], lower[:, 2]) > np.maximum(upper[:, None, 0], lower[:, 0])).any()
    is_word_wide = _SHORT_WORD[0] * letter < shared < _SHORT_WORD[1] * letter
    one_character = len(upper) + len(lower) < 4 and not is_word_wide  # such as "=" or "8"
    return bool(min(shared, shorter) > _LEAST_LINE * letter and apart and above and not one_character)


def overbar_in(paths: Sequence[Points]) -> int | None:
    """The position of a flat stroke that lies clear above most of the rest."""
    boxes = [Box.around(path) for path in paths]
    top = min(range(len(boxes)), key=lambda at: boxes[at].centre.imag)
    if len(boxes) == 1:
        return None
    bar, rest = boxes[top], Box.union(boxes[:top] + boxes[top + 1 :])
    shared = min(bar.right, rest.right) - max(bar.left, rest.left)
    clear = bar.centre.imag < rest.top - _BAR_CLEARANCE * rest.height
    is_flat = bar.width > max(_BAR_FLATNESS * bar.height, _BAR_LEAST_WIDTH * rest.height)
    return top if clear and is_flat and shared >= rest.width / 2 else None


def rows_of(boxes: Sequence[Box]) -> list[list[int]]:
    """The positions of these lines of text in reading order, with those that stand side by side in one row."""
    rows: list[list[int]] = []
    for at in sorted(range(len(boxes)), key=lambda at: boxes[at].centre.imag):
        box, last = boxes[at], boxes[rows[-1][0]] if rows else None
        if last and box.centre.imag - last.centre.imag < _SAME_ROW * max(box.height, last.height):
            rows[-1].append(at)
        else:
            rows.append([at])
    return [sorted(row, key=lambda at: boxes[at].left) for row in rows]
