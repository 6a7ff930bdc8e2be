"""Whether type has the room that it needs: clear of drawings, of other handwriting and of other type."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box, Points, as_xy
from sketchapp.recognition.reading import Item
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_OVERWRITTEN = 2  # strokes of another line among a line's own
# In type sizes.
_BODY_INSET = 0.06  # from the edge of the type's box to its letters
_CORE_INSET = 0.22  # from there to where a line would run through the letters
_SPECK = 0.4  # a stroke smaller than this hides nothing
_MOST_INK_UNDER = 1.6  # the length of others' ink that may cross a piece of type, as their tails do
_WALL_GAP = 0.2  # between the end of a line and an outline
_SLIDES = (0.0, -0.2, 0.2, -0.4, 0.4, -0.6, 0.6)  # by which a line is moved along to leave that
_INK_BODY = 1.3  # of a line's spread: how far its small letters reach either side of its middle


def _turned(level: Box, turn: complex, origin: complex = 0j) -> shapely.Geometry:
    return shapely.Polygon(as_xy(origin + level.places([0, 1, 1 + 1j, 1j]) * turn))


def _area(typed: Text, inset: float) -> shapely.Geometry:
    level = typed._replace(origin=0j, turn=1 + 0j).box
    return _turned(level.grown(-inset * min(typed.size, level.width)), typed.turn, typed.origin)


def overlap(first: Iterable[Text], second: Sequence[Text]) -> bool:
    """Whether any letters of the one may touch those of the other."""
    pairs = ((one, other) for one in first for other in second if one.box.meets(other.box))
    return any(_area(one, _BODY_INSET).intersects(_area(other, _BODY_INSET)) for one, other in pairs)


def _ink_body(ink: Sequence[Points], line: Writing) -> shapely.Geometry:
    """The band along these strokes of the line in which their small letters lie."""
    along, reach = line.frame.direction, _INK_BODY * line.frame.spread
    points = np.concatenate(ink) / along
    middle = (line.frame.centre / along).imag
    top, bottom = np.clip((middle - reach, middle + reach), points.imag.min(), points.imag.max())
    return _turned(Box(points.real.min(), top, points.real.max(), bottom), along).convex_hull


def has_room(diagram: "Diagram", text: Item, line: Writing, typed: Text, ink: Sequence[Points]) -> bool:
    """Whether this piece of the line's type, which stands for this ink, is as clear of other things as that was."""
    core, body = _area(typed, _CORE_INSET), _ink_body(ink, line)
    for other in diagram.near(Box.union((typed.box, Box(*body.bounds)))):
        if other.is_text:
            if other.key != text.key and not diagram.stored_type(other) and _covers(diagram, other, typed, core, body):
                return False
        elif not diagram.has_moved(other):
            drawn, layout = ink_lines(diagram, other), diagram.layout(other)
            is_cut = core.intersects(layout.form.lines if layout else drawn)
            if is_cut and not drawn.intersects(body):
                return False
    return True


def off_walls(diagram: "Diagram", typed: Text) -> Text:
    """The type, slid along its line off any node's outline that it touches, if a little will do."""
    reach = typed.box.grown(max(_SLIDES) * typed.size + _WALL_GAP * typed.size)
    layouts = (diagram.layout(other) for other in diagram.near(reach))
    walls = [layout.form.lines for layout in layouts if layout]
    if not walls:
        return typed
    slid = (typed._replace(origin=typed.origin + by * typed.size * typed.turn) for by in _SLIDES)
    return next((each for each in slid if not shapely.intersects(_with_side_gaps(each), walls).any()), typed)


def _with_side_gaps(typed: Text) -> shapely.Geometry:
    level = typed._replace(origin=0j, turn=1 + 0j).box
    wider = Box.at(level.centre, level.width + 2 * _WALL_GAP * typed.size, level.height - 2 * _CORE_INSET * typed.size)
    return _turned(wider, typed.turn, typed.origin)


def _covers(diagram: "Diagram", other: Item, typed: Text, core: shapely.Geometry, body: shapely.Geometry) -> bool:
    """Whether type lies on another line's handwriting, or its own ink does, as when a word is written over.

    The tails of a line that is to be typed do not count.
    """
    middles = np.array(
        [stroke.box.centre for stroke in diagram.ink(other) if stroke.box.diagonal > _SPECK * typed.size]
    )
    if shapely.contains_xy(core, middles.real, middles.imag).any():
        return True
    if shapely.contains_xy(body, middles.real, middles.imag).sum() >= _OVERWRITTEN:
        return True
    return not diagram.wants_clean(other) and ink_lines(diagram, other).intersection(core).length > min(
        _MOST_INK_UNDER * typed.size, typed.length / 2
    )
