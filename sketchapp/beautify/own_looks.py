"""Holds the symbols that a pack draws in its own way to the two rules in `claims`.

A notation's symbol is a sign rather than an outline: a gate or a tick is redrawn in its standard shape. So its marks
may lie further from its ink than a plain figure's, but they must still cover that ink, and only that.
"""

from typing import TYPE_CHECKING

import shapely

from sketchapp.beautify import claims
from sketchapp.beautify.graph import remembered
from sketchapp.beautify.nodes import ink_lines
from sketchapp.ink.geometry import Box, Points, as_xy
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role
from sketchapp.render import curves
from sketchapp.render.scene import Line, Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_LEAST_SLACK, _MOST_SLACK = 14.0, 60.0  # pixels
_SLACK = 0.22  # of the symbol's diagonal


def slack(box: Box, pixel: float) -> float:
    """How far a pack's own marks and their ink may part."""
    return min(max(_SLACK * box.diagonal, _LEAST_SLACK * pixel), _MOST_SLACK * pixel)


@remembered
def _lines(diagram: "Diagram", item: Item) -> list[Line]:
    """What the pack would draw for the item."""
    marks = diagram.own_marks(item) if diagram.wants_clean(item) else None
    return [mark for mark in marks or () if isinstance(mark, Line)]


def _outlines(lines: list[Line]) -> list[Points]:
    """A tint has no line round it, and touches nothing."""
    return [curves.flattened(line.curve) for line in lines if line.width]


@remembered
def fault(diagram: "Diagram", item: Item) -> str | None:
    """Which rule the pack's marks for this item break, if any. What the user has placed is not judged by its ink."""
    lines = _lines(diagram, item)
    if not lines or any(map(diagram.has_moved, (item, *_joined(diagram, item)))) or item.accepted:
        return None
    if not _accounts_for_ink(diagram, item, lines):
        return "ink and marks differ"
    if not (outlines := _outlines(lines)):
        return None
    drawn, shown, joined = ink_lines(diagram, item), claims.as_lines(outlines), _joined(diagram, item)
    for other in diagram.near(Box(*shown.bounds).grown(slack(diagram.box(item), diagram.pixel(item)))):
        if other.is_text:
            if _runs_through(diagram, item, shown, other):
                return "runs through writing"
        elif other.key != item.key and other not in joined and not diagram.has_moved(other):
            theirs = ink_lines(diagram, other)
            clean = _outlines(_lines(diagram, other)) if other.label in diagram.own_looks else None
            were_apart = drawn.distance(theirs) > claims.APART * diagram.pixel(item)
            if were_apart and shown.intersects(claims.as_lines(clean) if clean else theirs):
                return "new contact"
    return None


def _joined(diagram: "Diagram", item: Item) -> list[Item]:
    """What the reading ties the item to, and so what it may be carried on to meet."""
    return [*diagram.reading.items_of(item.anchors), *diagram.reading.referrers(item)]


def _accounts_for_ink(diagram: "Diagram", item: Item, lines: list[Line]) -> bool:
    allowed, outlines = slack(diagram.box(item), diagram.pixel(item)), _outlines(lines)
    rings = [curves.flattened(line.curve) for line in lines if line.fill]
    filled = [shapely.make_valid(shapely.Polygon(as_xy(ring))) for ring in rings if len(ring) > 3]
    drawn = [other for other in diagram.near(diagram.box(item).grown(allowed)) if not other.is_text]
    if diagram.symbol(item).role is Role.LINE:  # it may pass behind a node, as a lifeline does behind its bars
        filled += [layout.form.area for other in drawn if (layout := diagram.layout(other))]
    covered = shapely.GeometryCollection([claims.as_lines(outlines), *filled] if outlines else filled)
    shared = claims.as_lines([path for other in drawn for path in diagram.paths(other)])
    return claims.lie_along(diagram.paths(item), covered, allowed) and claims.lie_along(outlines, shared, allowed)


def _runs_through(diagram: "Diagram", item: Item, shown: shapely.Geometry, text: Item) -> bool:
    """Type is set clear of nodes, so a node is judged by the writing's ink; anything else, by how that is shown."""
    layout, written = diagram.layout(item), diagram.box(text)
    if layout and text.key in layout.texts:
        return False
    typed = [] if layout else [mark.box for mark in diagram.marks(text) or () if isinstance(mark, Text)]
    return any(claims.newly_cuts(ink_lines(diagram, item), written, shown, box) for box in typed or [written])
