"""The two geometric rules that anything shown clean must obey. They need no labels, so they hold on any page.

1. It accounts for its ink: every stroke lies along a mark, and every mark along some ink.
2. It keeps its relations: what touched or held something still does, and nothing new does.
"""

import math
from collections.abc import Sequence

import shapely

from sketchapp.ink.geometry import Box, Points, as_line, as_xy, resample

APART = 7.0  # pixels: ink this far apart was not meant to touch, and marks this far apart no longer do
_WOBBLE = 3.0  # pixels that even the smallest figure may be off
_OUTLINE_SLACK = 0.11  # of a figure's size
_CONNECTOR_SLACK, _MOST_CONNECTOR_SLACK = 0.06, 18.0  # of a connector's size; in pixels
_MOSTLY = 0.88  # of each stroke and mark lies within the slack; the rest may be a hook or an overshoot
_OVERSHOOT = 2.2  # of the slack
_TEXT_CORE = 0.22  # of a line's height: a stroke this far inside its box runs through the writing
_WHOLLY = 0.95  # of a thing's points


def as_lines(paths: Sequence[Points]) -> shapely.Geometry:
    return shapely.MultiLineString([as_line(path) for path in paths])


def outline_slack(box: Box, pixel: float) -> float:
    """How far a closed figure's marks and its ink may part."""
    longer, shorter = max(box.width, box.height), max(min(box.width, box.height), box.diagonal / 8)
    return _WOBBLE * pixel + _OUTLINE_SLACK * math.sqrt(longer * shorter)


def line_slack(box: Box, pixel: float) -> float:
    """How far an open line's marks and its ink may part."""
    return _WOBBLE * pixel + min(_CONNECTOR_SLACK * box.diagonal, _MOST_CONNECTOR_SLACK * pixel)


def lie_along(paths: Sequence[Points], ground: shapely.Geometry, slack: float) -> bool:
    """Whether every one of the paths keeps near the ground."""
    for path in paths:
        gaps = shapely.distance(ground, shapely.points(as_xy(resample(path, slack / 2, least=8, most=48))))
        if gaps.max() > _OVERSHOOT * slack or (gaps <= slack).mean() < _MOSTLY:
            return False
    return True


def accounts_for(marks: Sequence[Points], ink: Sequence[Points], slack: float, shared: Sequence[Points] = ()) -> bool:
    """`shared` is other items' ink, which may supply a side that two figures have in common."""
    return lie_along(ink, as_lines(marks), slack) and lie_along(marks, as_lines([*ink, *shared]), slack)


def keeps_contact(
    drawn: tuple[shapely.Geometry, shapely.Geometry], shown: tuple[shapely.Geometry, shapely.Geometry], pixel: float
) -> bool:
    """Of two things, as they were drawn and as they are shown."""
    before, after = shapely.distance(*drawn), shapely.distance(*shown)
    return not (min(before, after) == 0 and max(before, after) > APART * pixel)


def keeps_holding(drawn: shapely.Geometry, shown: shapely.Geometry, before: Points, after: Points) -> bool:
    """Whether the points of something lie in or out of an area as they did."""
    was, now = (shapely.contains_xy(area, at.real, at.imag).mean() for area, at in ((drawn, before), (shown, after)))
    has_left, has_entered = was > _WHOLLY and now < 0.5, was < 1 - _WHOLLY and now > 0.5
    return not (has_left or has_entered)


def cuts(lines: shapely.Geometry, text: Box, margin: float = 0) -> bool:
    """Whether the lines run through the writing in this box, or within `margin` of that."""
    core = text.grown(margin - _TEXT_CORE * min(text.width, text.height))
    return bool(lines.intersects(shapely.box(*core)))


def newly_cuts(drawn: shapely.Geometry, written: Box, shown: shapely.Geometry, typed: Box) -> bool:
    """Whether the shown lines run through type whose handwriting their ink kept clear of."""
    return cuts(shown, typed) and not drawn.intersects(shapely.box(*written))
