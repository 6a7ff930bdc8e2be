"""A node's clean form, chosen so that it is true to its ink, and the text set inside it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median, median_low
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import shapely

from sketchapp.beautify import claims, typesetting
from sketchapp.beautify.graph import Graph, remembered
from sketchapp.beautify.looks import LOOKS, forms_for
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box, Points, as_xy, hull_of, resample
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_OFF_CENTRE = 0.2  # of a node's or a cell's width: text further than this from its middle was put there on purpose
_LEAST_INDENT = 0.04  # of a cell's width
_SMALLEST_IN_TABLE = 0.7  # of a table's usual type size: the least that one cramped cell may bring all down to
_OFF_MIDDLE = 0.25  # of a node's height: text further than this from its middle is a title or a footnote
_CLOSED = 0.7  # of its hull: a stroke that encloses less has a gap or a knot


class Layout(NamedTuple):
    """A clean node: its outline, the text set inside it by key, and any further lines."""

    form: Form
    texts: Mapping[int, Text] = {}
    details: tuple[Points, ...] = ()
    rows: Mapping[int, tuple[Text, ...]] = {}  # the texts that are wrapped, as they are shown


@remembered
def ink_lines(graph: Graph, item: Item) -> shapely.Geometry:
    return claims.as_lines(graph.paths(item))


@remembered
def ink_points(graph: Graph, item: Item) -> Points:
    """A few points of each stroke, by which to tell what holds the item."""
    return np.concatenate([resample(path, 1, least=6, most=6) for path in graph.paths(item)])


@remembered
def drawn_area(graph: Graph, item: Item) -> shapely.Geometry:
    """What a node's ink encloses."""
    if "table" in graph.symbol(item).figures:  # which may have no frame
        return shapely.box(*graph.box(item))
    paths = graph.paths(item)
    hull = hull_of(*paths)
    ring = shapely.Polygon(as_xy(paths[0])).buffer(0) if len(paths) == 1 and len(paths[0]) > 3 else hull
    return ring if ring.area > _CLOSED * hull.area else hull


def neighbours(graph: Graph, item: Item, box: Box) -> list[Item]:
    """What is near the item's ink or near this box, leaving out the connectors that end on it, which follow it."""
    reach = Box.union((box, graph.box(item))).grown(claims.APART * graph.pixel(item))
    return [other for other in graph.near(reach) if other.key != item.key and item not in graph.ends(other)]


def accounts_for_ink(graph: Graph, item: Item, form: Form) -> bool:
    """Whether form and ink lie along each other. A side may be drawn by a neighbour."""
    slack = LOOKS[form.figure].slack * claims.outline_slack(form.box, graph.pixel(item))
    if claims.accounts_for(form.paths, graph.paths(item), slack):
        return True
    shapes = [other for other in graph.near(form.bounds.grown(slack)) if not other.is_text]
    return claims.accounts_for(form.paths, graph.paths(item), slack, [path for s in shapes for path in graph.paths(s)])


def _suits_ink_around(graph: Graph, item: Item, form: Form) -> bool:
    drawn = ink_lines(graph, item)
    for other in neighbours(graph, item, form.bounds):
        if other.is_text:
            kept = not claims.newly_cuts(drawn, graph.box(other), form.lines, graph.box(other))
        else:
            theirs = ink_lines(graph, other)
            kept = claims.keeps_contact((drawn, theirs), (form.lines, theirs), graph.pixel(item))
        points = ink_points(graph, other)
        if not kept or (form.encloses and not claims.keeps_holding(drawn_area(graph, item), form.area, points, points)):
            return False
    return True


def true_form(graph: Graph, item: Item) -> Form | None:
    """The tidiest form that accounts for the item's ink and stands to the ink around it as that did."""
    forms = forms_for(graph.symbol(item).figures, graph.paths(item), graph.pixel(item))
    return next(
        (form for form in forms if accounts_for_ink(graph, item, form) and _suits_ink_around(graph, item, form)), None
    )


def suits_nodes_around(diagram: "Diagram", item: Item, form: Form) -> bool:
    """Two forms that are each true beside the other's ink may still meet, or part, when both are shown."""
    for other in neighbours(diagram, item, form.bounds.grown(claims.outline_slack(form.box, diagram.pixel(item)))):
        if other.is_text or diagram.symbol(other).role is not Role.NODE or not diagram.wants_clean(other):
            continue
        drawn = (ink_lines(diagram, item), ink_lines(diagram, other))
        theirs = diagram.fitted(other)
        if theirs and not claims.keeps_contact(drawn, (form.lines, theirs.lines), diagram.pixel(item)):
            return False
    return True


def arranged(diagram: "Diagram", item: Item, form: Form) -> Layout:
    """Text is centred in a node, or a cell, that holds nothing else and that it was written in the middle of."""
    texts = [text for text in diagram.reading.texts_of(item) if diagram.owner(text)]
    if form.cells:
        return Layout(form, _in_cells(diagram, item, form, texts))
    lines, room = _plain_lines(diagram, item, texts), form.text_room
    if not lines or not room or form.turn != 1 or not _is_one_label(lines, diagram.box(item)):
        return Layout(form)
    inner = Box.at(diagram.box(item).centre, diagram.box(item).width / 2, diagram.box(item).height / 2)
    others = (other for other in diagram.near(inner) if other.key != item.key and other not in texts)
    if any(ink_lines(diagram, other).intersects(shapely.box(*inner)) for other in others):
        return Layout(form)
    grown, placed = typesetting.centred_in(room, lines, median_low(line.size for line in lines))
    rows = typesetting.wrapped_in(room, lines)
    if rows and (grown.box != room.box or rows[0][0].size > placed[0].size):
        pieces = {text.key: own for text, own in zip(texts, rows, strict=True)}
        whole = {text.key: pieces[text.key][0]._replace(text=text.text or "") for text in texts}
        return Layout(form, whole, rows=pieces)
    if grown.box != room.box:
        # A larger node is no longer what was drawn, so it takes the user's word, or a call for the best guess.
        if not diagram.best_guess and not any(text.pinned for text in texts):
            return Layout(form)
        form = replace(form, box=Box.around(grown.box.places(room.box.shares(form.box.places([0, 1 + 1j])))))
    return Layout(form, {text.key: mark for text, mark in zip(texts, placed, strict=True)})


def _plain_lines(diagram: "Diagram", node: Item, texts: Sequence[Item]) -> list[Writing]:
    """The texts' lines if all are free to move: typed, level, and with nothing drawn on them. Otherwise none."""
    lines = [line for text in texts if (line := diagram.movable_writing(text, node)) and line.turn == 1]
    return lines if len(lines) == len(texts) else []


def _is_one_label(lines: Sequence[Writing], box: Box) -> bool:
    """Rather than a title, a list, or the names of pins."""
    block = Box.union(line.box for line in lines)
    rows = rows_of([line.box for line in lines])
    lopsided = any(abs((line.centre - box.centre).real) > _OFF_CENTRE * box.width for line in lines)
    high_or_low = abs((block.centre - box.centre).imag) > max(_OFF_MIDDLE * box.height, block.height)
    spread_out = block.height > 2 * sum(line.box.height for line in lines)
    return len(rows) == len(lines) and not (lopsided or high_or_low or spread_out)


def _in_cells(diagram: "Diagram", table: Item, form: Form, texts: Sequence[Item]) -> dict[int, Text]:
    """In one size and on one baseline a row. A column whose cells each hold one line at most is centred, or set to one
    left margin, if it was written so.
    """
    entries: list[_Entry] = []
    for column in form.cells:
        cells = [Box.around(form.box.places([cell.corner, complex(cell.right, cell.bottom)])) for cell in column]
        found = [(text, cell) for cell in cells for text in texts if cell.holds(diagram.box(text).centre)]
        if not found or len({cell for _, cell in found}) < len(found):
            continue
        shares = [cell.shares(diagram.box(text).places([0, 0.5])).real for text, cell in found]
        lefts, middles = np.transpose(shares)
        is_centred = np.abs(middles - 0.5).max() < _OFF_CENTRE
        if is_centred or lefts.max() < _OFF_CENTRE:
            indent = None if is_centred else max(float(np.median(lefts)), _LEAST_INDENT) * cells[0].width
            entries += [
                _Entry(text, line, Form("rectangle", cell, curves.polygon(RECTANGLE)), indent)
                for text, cell in found
                for line in _plain_lines(diagram, table, [text])
                if line.box.width < cell.width and cell.height < 4 * line.box.height
            ]
    if not entries:
        return {}
    usual = typesetting.stepped(median(entry.line.size for entry in entries), diagram.pixel(table))
    fitting = [typesetting.centred_in(entry.cell, [entry.line], usual)[1][0].size for entry in entries]
    size = min((each for each in fitting if each >= _SMALLEST_IN_TABLE * usual), default=usual)
    return {entry.text.key: typed for entry in entries if (typed := entry.typed(size))}


class _Entry(NamedTuple):
    """A line in a table's cell."""

    text: Item
    line: Writing
    cell: Form
    indent: float | None  # from the cell's left; None if it is centred

    def typed(self, size: float) -> Text | None:
        grown, (typed,) = typesetting.centred_in(self.cell, [self.line], size)
        if self.indent is not None:
            typed = typed._replace(
                origin=complex(min(self.cell.box.left + self.indent, typed.origin.real), typed.origin.imag)
            )
        return typed if grown.box == self.cell.box else None
