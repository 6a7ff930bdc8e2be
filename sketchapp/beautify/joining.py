"""A connector in its diagram: which way it runs, where it meets its nodes, and whether that is true to its ink."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchapp.beautify import claims
from sketchapp.beautify.arrowheads import end_heading
from sketchapp.beautify.connectors import as_drawn, attached, course_of
from sketchapp.beautify.graph import Graph, remembered
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.routing import square_route
from sketchapp.beautify.sureness import LETTER_SIZED, SURE_SMALL
from sketchapp.beautify.tracing import Trace, trace
from sketchapp.ink.geometry import Box, Points, as_line, distances_to, nearest_axis, path_length
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role
from sketchapp.render import curves
from sketchapp.render.connectors import CURVED, ELBOWED, Connector, Course, connector_marks
from sketchapp.render.forms import Form
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_SHORTEST = 4.0  # pixels
_CLEARANCE = 14.0  # pixels between a rerouted connector and the nodes that it passes
FURTHEST_PULL = 28.0  # pixels by which an end may be carried on to reach its node
_MOST_STRETCH = 0.2  # the same, as a share of the connector's length
_HEAD_BASE, _SAME_WAY = 12.0, 0.87  # the pixels of a shaft that aim its head; the cosine of the most that it is turned
_WELL_INSIDE, _GRAZE = 0.2, 0.25  # of a node's shorter side: how deep a pointer starts; how far a course may cut it
_FURTHER_THROUGH = 1.5  # times as far through a node as its ink ran
_ROUND_TEXT, _TEXT_ROUNDING = 0.3, 0.4  # the unseen ring round bare text: its margin in type sizes, and its corners
Heads = tuple[str | None, str | None]


def traced(graph: Graph, item: Item) -> Trace:
    """The connector's ink, from its source to its target. The end with the head is its target, whatever was read."""
    found = trace(graph.paths(item), graph.pixel(item), graph.symbol(item).role is Role.ARROW)
    source, target = graph.ends(item)
    leaning = 0.0 if source is target else _nearer_start(graph, source, found) - _nearer_start(graph, target, found)
    return found.reversed() if (leaning or found.head_ink[1] - found.head_ink[0]) < 0 else found


def _nearer_start(graph: Graph, end: Item | None, found: Trace) -> float:
    if end is None:
        return 0.0
    to_start, to_end = np.min([distances_to(path, found.shaft[[0, -1]]) for path in graph.paths(end)], axis=0)
    return float(to_end - to_start)


def _heads(graph: Graph, item: Item, found: Trace) -> Heads | None:
    """Each head is shown at the end where it was drawn. None if the ink lacks the head that the symbol has."""
    symbol, (first, last) = graph.symbol(item), found.heads
    if symbol.role is not Role.ARROW:
        return None, None
    if item.pinned and not (first or last):  # the user has said that it is an arrow
        return None, symbol.head or "open"
    if symbol.head:
        return (None, symbol.head) if last and (not first or found.head_ink[0] < found.head_ink[1] / 2) else None
    return (first, last) if {first, last} - {None, "dot"} else None


@remembered
def proposal(diagram: "Diagram", item: Item) -> Connector | None:
    """The tidiest connector that is true to its ink and to all that is around it, other clean connectors aside."""
    symbol, pixel = diagram.symbol(item), diagram.pixel(item)
    if symbol.role not in CONNECTORS or item.is_text or not diagram.wants_clean(item):
        return None
    if item.accepted and (element := diagram.element(item)) and element.connector:
        return element.connector
    is_doubtful = item.confidence < SURE_SMALL and not diagram.best_guess and not item.accepted
    if is_doubtful and diagram.box(item).diagonal < LETTER_SIZED * pixel:
        return None
    found = diagram.traced(item)
    heads = _heads(diagram, item, found)
    if found.stray or heads is None or path_length(found.shaft) < _SHORTEST * pixel:
        return None
    if symbol.role is Role.LINE and not any(diagram.ends(item)) and course_of(found.shaft, pixel).style == CURVED:
        return None  # a curve that joins nothing is a drawing, and smoothing it would make it no clearer
    dashed = found.dashed if symbol.dashed is None else symbol.dashed
    if follows_its_nodes(diagram, item):
        return Connector(_rerouted(diagram, item, next(_courses(diagram, item))), heads, dashed)
    for course in _courses(diagram, item):
        option = Connector(course, heads, dashed)
        is_true = accounts_for_ink(diagram, item, course) and _points_as_drawn(option, found.shaft, pixel)
        if is_true and _suits_surroundings(diagram, item, option):
            return option
    return None


def connector(diagram: "Diagram", item: Item) -> Connector | None:
    """The proposal, unless it would meet or part from another connector's as their inks did not."""
    own = proposal(diagram, item)
    if not own or follows_its_nodes(diagram, item):
        return own
    for other in _passed(diagram, item, own.course):
        theirs = None if follows_its_nodes(diagram, other) else proposal(diagram, other)
        if theirs and not keeps_contact(diagram, item, own.course.line, other, theirs.course.line):
            return None
    return own


def follows_its_nodes(diagram: "Diagram", item: Item) -> bool:
    """Whether a node has been tidied or grown away from its ink, so that the connector must leave its own ink too."""
    return any(end and diagram.has_moved(end) for end in diagram.ends(item))


def _courses(diagram: "Diagram", item: Item) -> Iterator[Course]:
    """From the tidiest to the nearest to the ink."""
    shaft, pixel, (source, target) = diagram.traced(item).shaft, diagram.pixel(item), diagram.ends(item)
    start, end = shaft[[0, -1]].tolist()
    forms = (_met_form(diagram, item, source, start), _met_form(diagram, item, target, end))
    shifts = (
        diagram.displacement(source, start) if source else 0j,
        diagram.displacement(target, end) if target else 0j,
    )
    alone = (_alone_at(diagram, item, source, start), _alone_at(diagram, item, target, end))
    course = course_of(shaft, pixel)
    yield attached(course, forms, shifts, pixel, alone)
    yield attached(course, forms, shifts, pixel, (False, False))
    yield attached(course, forms, shifts, pixel, None)
    yield attached(as_drawn(shaft, pixel), forms, shifts, pixel, None)
    yield attached(course, (None, None), shifts, pixel, (False, False))  # too far from its nodes to be carried to them
    yield as_drawn(shaft, pixel)


def _met_form(diagram: "Diagram", item: Item, end: Item | None, tip: complex) -> Form | None:
    """Bare text is approached as if it had a ring round it. A pointer from well inside a node stays inside it."""
    if end is None:
        return None
    if layout := diagram.layout(end):
        drawn = diagram.fitted(end) or layout.form
        depth = distances_to(drawn.outline, np.array([tip]))[0] if drawn.holds(tip) else 0
        inside = depth > max(claims.APART * diagram.pixel(item), _WELL_INSIDE * min(drawn.box.width, drawn.box.height))
        return None if inside or not drawn.encloses else layout.form
    typed = diagram.typed(end) if end.is_text else None
    return Form("text", typed.box.grown(_ROUND_TEXT * typed.size), rounding=_TEXT_ROUNDING) if typed else None


def _alone_at(diagram: "Diagram", item: Item, node: Item | None, tip: complex) -> bool:
    """Whether no other connector meets the same side of the node, so that this one may take its middle."""
    if node is None:
        return True
    others = [
        other
        for other in diagram.reading.referrers(node)
        if other.key != item.key and not other.is_text and diagram.symbol(other).role in CONNECTORS
    ]
    tips = [
        end
        for other in others
        for end, met in zip(diagram.traced(other).shaft[[0, -1]].tolist(), diagram.ends(other), strict=True)
        if met is node
    ]
    shares = diagram.box(node).shares(np.array([tip, *tips]))
    own, *sides = (nearest_axis(share - 0.5 - 0.5j) for share in shares.tolist())
    return own not in sides


def accounts_for_ink(diagram: "Diagram", item: Item, course: Course) -> bool:
    """The shaft, that is: tracing has already given the rest of the ink to a head, or called it stray."""
    shaft, pixel = diagram.traced(item).shaft, diagram.pixel(item)
    tips = np.stack([shaft[[0, -1]], course.points[[0, -1]]], axis=1)
    if np.abs(np.diff(tips)).max() > min(
        FURTHEST_PULL * pixel, claims.APART * pixel + _MOST_STRETCH * path_length(shaft)
    ):
        return False
    # At a node's edge an end is carried on, or cut back, by a little.
    pulls = [pull for pull, end in zip(tips, diagram.ends(item), strict=True) if end]
    slack, clean = claims.line_slack(Box.around(shaft), pixel), curves.flattened(course.curve)
    on_marks = claims.lie_along([shaft], claims.as_lines([clean, *pulls]), slack)
    return on_marks and claims.lie_along([clean], claims.as_lines([shaft, *pulls]), slack)


def _points_as_drawn(option: Connector, shaft: Points, pixel: float) -> bool:
    """A curve that is pulled aside to reach its node gets a kink, which turns its head away."""
    if option.course.style != CURVED:
        return True
    clean = curves.flattened(option.course.curve)
    return all(
        (end_heading(clean[::way], _HEAD_BASE * pixel) / end_heading(shaft[::way], _HEAD_BASE * pixel)).real > _SAME_WAY
        for head, way in zip(option.heads, (-1, 1), strict=True)
        if head
    )


def _passed(diagram: "Diagram", item: Item, course: Course) -> list[Item]:
    """What lies near the connector, other than what it joins."""
    reach = Box.union((diagram.box(item), Box.around(course.points))).grown(FURTHEST_PULL * diagram.pixel(item))
    return [other for other in diagram.near(reach) if other.key != item.key and other not in diagram.ends(item)]


def keeps_contact(
    diagram: "Diagram", item: Item, clean: shapely.Geometry, other: Item, shown: shapely.Geometry
) -> bool:
    """Heads are redrawn at a standard size, so only the shaft's contacts must last."""
    pixel, theirs = diagram.pixel(item), ink_lines(diagram, other)
    if clean.intersects(shown):
        return claims.keeps_contact((ink_lines(diagram, item), theirs), (clean, shown), pixel)
    if not other.is_text and diagram.symbol(other).role in CONNECTORS:
        theirs = as_line(diagram.traced(other).shaft)
    return claims.keeps_contact((as_line(diagram.traced(item).shaft), theirs), (clean, shown), pixel)


def _suits_surroundings(diagram: "Diagram", item: Item, option: Connector) -> bool:
    course, pen = option.course, diagram.line(item, option.course.curve)
    marks = connector_marks(option, pen.width, pen.colour, diagram.pixel(item))
    with_heads = claims.as_lines([curves.flattened(mark.curve) for mark in marks])
    for other in _passed(diagram, item, course):
        if other.is_text:
            drawn, written = ink_lines(diagram, item), diagram.box(other)
            typed = [mark.box for mark in diagram.marks(other) or () if isinstance(mark, Text)]
            kept = not any(claims.newly_cuts(drawn, written, with_heads, box) for box in (written, *typed))
        else:
            layout = None if diagram.has_moved(other) else diagram.layout(other)
            shown = layout.form.lines if layout else ink_lines(diagram, other)
            touching = with_heads if with_heads.intersects(shown) else course.line
            kept = keeps_contact(diagram, item, touching, other, shown)
        if not kept:
            return False
    return True


def _rerouted(diagram: "Diagram", item: Item, course: Course) -> Course:
    """Taken round the nodes, if it now runs through one that its ink kept out of."""
    shaft, pixel, (source, target) = diagram.traced(item).shaft, diagram.pixel(item), diagram.ends(item)
    first, last = _met_form(diagram, item, source, shaft[0]), _met_form(diagram, item, target, shaft[-1])
    if not first or not last or source is target or not (bodies := _cut_through(diagram, course, shaft)):
        return course
    others = [box for box in bodies if box not in (first.bounds, last.bounds)]
    around = Course(ELBOWED, square_route((first.bounds, last.bounds), others, _CLEARANCE * pixel, [shaft]))
    return attached(around, (first, last), (0j, 0j), pixel, (False, False))


def _cut_through(diagram: "Diagram", course: Course, drawn: Points) -> list[Box]:
    """The nodes near a course, if it runs much further through one than its ink did."""
    nearby = diagram.near(Box.around(course.points).grown(Box.around(drawn).diagonal / 4))
    forms = [(layout.form, diagram.fitted(other)) for other in nearby if (layout := diagram.layout(other))]
    for form, fitted in forms:
        allowed = _GRAZE * min(form.box.width, form.box.height)
        if (
            fitted
            and course.line.intersection(form.area).length
            > allowed + _FURTHER_THROUGH * as_line(drawn).intersection(fitted.area).length
        ):
            return [form.bounds for form, _ in forms]
    return []
