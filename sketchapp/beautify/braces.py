"""Fits a brace: curly if its ink has a point, and otherwise square or round."""

import cmath
from collections.abc import Iterator, Sequence

import numpy as np

from sketchapp.beautify import claims
from sketchapp.ink.geometry import Box, Points, distances_to, nearest_axis, path_length, resample, simplify
from sketchapp.render import curves

_WOBBLE, _DEPTH_SLACK = 2.0, 0.4  # how far a brace may be off its ink: in pixels, and a further share of its depth
_TREMOR, _LONG_TREMOR = 1.0, 0.012  # a smaller bend is no turn: in pixels, or as a share of the brace's length
_COUNTER_TURN = 0.35  # radians that the pen turns against its main way round, on the flanks of a point
_MOST_REVERSALS = 6  # of the way that the pen turns; with more it is a wavy line
_MOST_INK = 2.2  # times the clean brace's length
_LEAST_HOOK = 0.3  # of a plain bracket's depth, at each end
_SPINE_RANGE = (0.4, 0.7)  # of a curly brace's depth, from its open side
# In shares of its length.
_POINT_RANGE = 0.3  # how far from its middle its point may be
_POINT_FLANK = 0.1  # either side of its point
_ENDS = 0.12  # where its hooks are
_BOW_INSET = 0.2  # of a round bracket's controls


def braces(paths: Sequence[Points], pixel: float) -> Iterator[Points]:
    """The clean curves that account for the ink: level or upright, and then leaning as it was drawn."""
    box = Box.around(np.concatenate(paths))
    points = np.concatenate([resample(path, pixel, most=200) for path in paths])
    leaning = cmath.rect(1, cmath.phase(((points - points.mean()) ** 2).sum()) / 2)
    for along in (nearest_axis(complex(box.width, box.height)), leaning):
        level = points / along
        turns = [_inner_turns(path / along, Box.around(level), pixel) for path in paths]
        if sum(np.count_nonzero(np.diff(np.sign(own))) for own in turns) > _MOST_REVERSALS:
            return
        slack = min(claims.line_slack(box, pixel), _WOBBLE * pixel + _DEPTH_SLACK * np.ptp(level.imag))
        if (curve := _curly(level) if any(map(_has_point, turns)) else _plain(level)) is not None:
            clean = curves.flattened(curve * along)
            is_scribbled = sum(map(path_length, paths)) > _MOST_INK * path_length(clean)
            if not is_scribbled and claims.accounts_for([clean], paths, slack):
                yield curve * along


def _inner_turns(path: Points, whole: Box, pixel: float) -> np.ndarray:
    """The signed angles by which a stroke of a level brace turns, away from its hooks."""
    corners = simplify(path, max(_TREMOR * pixel, _LONG_TREMOR * whole.width))
    runs = np.diff(corners)
    is_inner = np.abs(corners[1:-1].real - whole.centre.real) < (0.5 - _ENDS) * whole.width
    return np.asarray(np.angle(runs[1:] * runs[:-1].conj())[is_inner])


def _has_point(turns: np.ndarray) -> bool:
    """The pen turns both ways to make a point, or else goes round in a loop."""
    one_way, other_way = sorted((turns[turns > 0].sum(), -turns[turns < 0].sum()))
    return bool(one_way > _COUNTER_TURN or other_way > np.pi)


def _point(level: Points) -> complex | None:
    """The ink near the middle that stands out most from the ink on either side of it."""
    box, ordered = Box.around(level), np.sort(level)
    off_middle = np.abs(level.real - box.centre.real) / (_POINT_RANGE * box.width + 1e-9)
    flanks = (np.interp(level.real + way * _POINT_FLANK * box.width, ordered.real, ordered.imag) for way in (-1, 1))
    standing_out = np.abs(level.imag - sum(flanks) / 2) * (1 - off_middle**2 / 2) * (off_middle < 1)
    return complex(level[standing_out.argmax()]) if standing_out.any() else None


def _curly(level: Points) -> Points | None:
    if (drawn := _point(level)) is None:
        return None
    box, back = Box.around(level), float(np.median(level.imag))
    tips = level[[level.real.argmin(), level.real.argmax()]].imag.mean()
    opens_up = back > tips
    if opens_up != (drawn.imag > tips):  # it might face either way
        return None
    open_at, far = (box.top, box.bottom) if opens_up else (box.bottom, box.top)
    rise = 1j * (far - open_at) * float(np.clip((back - open_at) / (far - open_at), *_SPINE_RANGE))
    start, end, point = complex(box.left, open_at), complex(box.right, open_at), complex(drawn.real, far)
    spine = complex(point.real, open_at) + rise
    bend = min(box.height, (point.real - start.real) / 2, (end.real - point.real) / 2)
    return curves.joined(
        curves.quarter(start, start + rise, start + rise + bend),
        curves.quarter(spine - bend, spine, point),
        curves.quarter(point, spine, spine + bend),
        curves.quarter(end + rise - bend, end + rise, end),
    )


def _plain(level: Points) -> Points | None:
    """Square or round, whichever is nearer the ink. None unless both its ends turn the same way."""
    box, back = Box.around(level), float(np.median(level.imag))
    at_ends = (level[level.real <= box.left + _ENDS * box.width], level[level.real >= box.right - _ENDS * box.width])
    opens_up = back - box.top > box.bottom - back
    open_at, far = (box.top, box.bottom) if opens_up else (box.bottom, box.top)
    hooks = [back - ink.imag.min() if opens_up else ink.imag.max() - back for ink in at_ends]
    if min(hooks) <= _LEAST_HOOK * box.height:
        return None
    start, end = complex(box.left, open_at), complex(box.right, open_at)
    square = curves.polyline([start, complex(box.left, back), complex(box.right, back), end])
    bulge, inset = 4j / 3 * (far - open_at), _BOW_INSET * box.width  # a Bézier goes three quarters of the way out
    bowed = np.array([start, start + inset + bulge, end - inset + bulge, end])
    return min((square, bowed), key=lambda curve: (distances_to(curves.flattened(curve), level) ** 2).sum())
