"""Audits a finished clean page against the two geometric rules, from its marks and its ink."""

from collections.abc import Iterator

import numpy as np
import shapely

from sketchapp.beautify import claims, clearance
from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.joining import FURTHEST_PULL
from sketchapp.beautify.nodes import drawn_area, ink_points
from sketchapp.beautify.tracing import HEAD_REACH
from sketchapp.ink.geometry import Box, Points, as_xy
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import Line, Text

_LOOSEST = 1.4  # of an outline's slack: what the loosest look is allowed


def _drawn_lines(diagram: Diagram, item: Item) -> list[Points]:
    return [curves.flattened(mark.curve) for mark in diagram.marks(item) or () if isinstance(mark, Line)]


def _head_zones(diagram: Diagram, item: Item) -> shapely.Geometry:
    """Heads are redrawn at one size, so the ink round a tip that has one is not compared in detail."""
    joined = diagram.connector(item)
    tips = (
        [tip for tip, head in zip(joined.course.points[[0, -1]], joined.heads, strict=True) if head] if joined else []
    )
    return shapely.MultiPoint([(tip.real, tip.imag) for tip in tips]).buffer(HEAD_REACH * diagram.pixel(item))


def _accounts_for_ink(diagram: Diagram, item: Item) -> bool:
    marks, ink, box, pixel = _drawn_lines(diagram, item), diagram.paths(item), diagram.box(item), diagram.pixel(item)
    layout = diagram.layout(item)
    slack = _LOOSEST * claims.outline_slack(layout.form.box, pixel) if layout else claims.line_slack(box, pixel)
    if any(diagram.ends(item)):
        slack = max(slack, FURTHEST_PULL * pixel)
    elif any(
        isinstance(mark, Text) for other in diagram.near(box.grown(10 * pixel)) for mark in diagram.marks(other) or ()
    ):
        # An underline or a strike shrinks with its words, and what it must keep is those.
        slack = max(slack, box.width / 2) if item.label in ("underline", "strike") else slack
    shared = [path for other in diagram.near(box.grown(slack)) if not other.is_text for path in diagram.paths(other)]
    explained = claims.as_lines(marks).union(_head_zones(diagram, item))
    return claims.lie_along(ink, explained, slack) and claims.lie_along(marks, claims.as_lines(shared), slack)


def _broken_relation(diagram: Diagram, item: Item, other: Item) -> str | None:
    """Between a clean shape and anything else."""
    drawn, shown = claims.as_lines(diagram.paths(item)), claims.as_lines(_drawn_lines(diagram, item))
    typed = [mark.box for mark in diagram.marks(other) or () if isinstance(mark, Text)]
    if other.is_text:
        if any(claims.newly_cuts(drawn, diagram.box(other), shown, box) for box in typed or [diagram.box(other)]):
            return "runs through writing"
    else:
        before = (drawn, claims.as_lines(diagram.paths(other)))
        after = (shown, claims.as_lines(_drawn_lines(diagram, other) or diagram.paths(other)))
        at_heads = _head_zones(diagram, item).union(_head_zones(diagram, other))
        if not claims.keeps_contact(before, after, diagram.pixel(item)):
            if shapely.intersects(*after):
                return "new contact"
            if not at_heads.contains(shapely.intersection(*before)):
                return "lost contact"
    if (layout := diagram.layout(item)) and layout.form.encloses:
        points = ink_points(diagram, other)
        now = Box.union(typed).places(np.linspace(0.5j, 1 + 0.5j, 9)) if typed else points
        if not claims.keeps_holding(drawn_area(diagram, item), layout.form.area, points, now):
            return "holds something else"
    return None


def _tints_its_ink(diagram: Diagram, item: Item) -> bool:
    area = shapely.union_all([shapely.Polygon(as_xy(ring)).buffer(0) for ring in _drawn_lines(diagram, item)])
    slack = _LOOSEST * claims.outline_slack(diagram.box(item), diagram.pixel(item))
    return claims.lie_along(diagram.paths(item), area, slack)


def _type(diagram: Diagram, item: Item) -> list[Text]:
    return [mark for mark in diagram.marks(item) or () if isinstance(mark, Text)]


def _lies_on_type(diagram: Diagram, text: Item) -> bool:
    earlier = (other for other in diagram.reading if other.is_text and other.key < text.key)
    return any(clearance.overlap(_type(diagram, text), _type(diagram, other)) for other in earlier)


def breaches(diagram: Diagram) -> Iterator[tuple[Item, str]]:
    """Each clean shape or line that is not true to its ink, and how."""
    for item in diagram.reading:
        if item.is_text and _lies_on_type(diagram, item):
            yield item, "type on type"
        if item.is_text or item.label in diagram.own_looks or not diagram.marks(item):
            continue
        if item.label == "shading":  # a tint has no lines to cross anything
            yield from [] if _tints_its_ink(diagram, item) else [(item, "ink and marks differ")]
            continue
        if not _accounts_for_ink(diagram, item):
            yield item, "ink and marks differ"
        for other in diagram.near(diagram.box(item).grown(FURTHEST_PULL * diagram.pixel(item))):
            joined = other in diagram.ends(item) or item in diagram.ends(other)
            if other is not item and not joined and (how := _broken_relation(diagram, item, other)):
                yield item, how
