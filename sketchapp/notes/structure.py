"""Sorts what is on a page into lines, tables and figures, and reads them in order."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.ink.geometry import Box
from sketchapp.notes import figures, marks
from sketchapp.notes.blocks import Block, Divider, Figure, Table
from sketchapp.notes.lines import Line, Word, is_formula, joined, line_of, parts_of_lines, usual_height, with_marker
from sketchapp.notes.order import Column, sections, side_by_side
from sketchapp.notes.prose import blocks_of_column, body_size
from sketchapp.notes.tables import ruled_table, unruled_table
from sketchapp.notes.typed import unwrapped
from sketchapp.packs.graph import Edge, edges_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role
from sketchapp.render.scene import Photo

Piece = Line | Table | Figure | Divider
_USUAL_HEIGHT = 28.0  # pixels, for a page with no writing
_SPECK = 0.25  # of a line's height: a lone mark smaller than this is a slip of the pen
_BULLET_ROOM = 0.7  # line heights
_BAR_REACH = 0.6  # line heights above or below a formula
_APART = 2.5  # line heights between things in one row that are not one line
_SHORTEST_DIVIDER = 8.0  # line heights
_SMALL_DRAWING = 1.6  # line heights: a drawing no taller than this is read as part of its line


def _drawing_as_line(diagram: Diagram, group: Sequence[Item], box: Box, height: float) -> Line:
    strokes = tuple(stroke for item in group for stroke in diagram.ink(item))
    return Line([Word("", box, strokes, sure=False)], box, 0, height)


def _add_small_drawing(diagram: Diagram, drawing: Line, lines: Mapping[int, Line], pieces: list[Piece]) -> None:
    """A bar or a root that was not read with its formula changes what that means, so the two stay ink together."""
    box, reach = drawing.box, _BAR_REACH * drawing.height
    for item in diagram.near(box._replace(top=box.top - reach, bottom=box.bottom + reach)):
        line = lines.get(item.key)
        if line and is_formula(line) and not diagram.is_typed(item) and box.diagonal > _SPECK * drawing.height:
            strokes = (*diagram.ink(item), *(each for word in (*line.words, *drawing.words) for each in word.strokes))
            line.words = [Word(line.text, line.box, tuple(dict.fromkeys(strokes)), sure=False)]
            return
    pieces.append(drawing)


def _is_rule(diagram: Diagram, item: Item) -> bool:
    figures = diagram.symbol(item).figures
    return is_sure(item) and figures[:1] in (("line",), ("underline",))


def _pieces(diagram: Diagram, items: Sequence[Item], photos: Sequence[Photo], edges: Mapping[int, Edge]) -> list[Piece]:
    free = {item.key: item for item in items}
    lines = {item.key: line for item in items if item.is_text and (line := line_of(diagram, item)).words}
    height = usual_height(lines.values(), _USUAL_HEIGHT * (diagram.pixel(items[0]) if items else 1))
    pieces: list[Piece] = []

    def take(taken: Iterable[Item]) -> None:
        for item in taken:
            free.pop(item.key, None)
            lines.pop(item.key, None)

    for first, *rest in parts_of_lines(diagram, diagram.reading.items_of(lines)):
        lines[first.key] = joined([lines[item.key] for item in (first, *rest)])
        take(rest)

    def drawings() -> dict[int, Item]:
        return {key: item for key, item in free.items() if not item.is_text}

    for photo in photos:
        on_it = [item for item in diagram.near(photo.box) if item.key in free]
        on_it = [item for item in on_it if photo.box.holds(diagram.box(item).centre)]
        box = Box.union([photo.box, *map(diagram.box, on_it)])
        pieces.append(Figure(tuple(on_it), box, height, figures.labels_among(diagram, on_it), False, (), (photo,)))
        take(on_it)
    emphases = marks.take_emphasis(diagram, drawings().values(), lines)
    take(emphases)
    for item in drawings().values():
        if "table" in diagram.symbol(item).figures and (found := ruled_table(diagram, item, lines)):
            pieces.append(found[0])
            take([item, *found[1]])
    for item in drawings().values():
        if sign := marks.arrow_sign(diagram, item, height):
            pieces.append(Line([Word(sign, diagram.box(item), (), sure=True)], diagram.box(item), 0, height))
            take([item])
    for key in list(lines):
        if key in lines and len(lines[key].text) > 2:
            take(marks.take_marker(diagram, lines[key], free))
    for group in list(figures.gathered(diagram, drawings(), lines, height)):
        take(group)
        box = Box.union(map(diagram.box, group))
        is_plain = all(not item.is_text and diagram.symbol(item).role is not Role.NODE for item in group)
        is_joining = any(item.key in edges and is_sure(item) for item in group)
        is_level = box.width > _SHORTEST_DIVIDER * height and box.height < height
        if is_level and len(group) == 1 and _is_rule(diagram, group[0]) and not is_joining:
            pieces.append(Divider(box))
        elif is_plain and box.height < _SMALL_DRAWING * height and not is_joining:
            _add_small_drawing(diagram, _drawing_as_line(diagram, group, box, height), lines, pieces)
        else:
            drawn_on = [mark for mark in emphases if box.holds(diagram.box(mark).centre)]
            pieces.append(figures.figure_of(diagram, [*group, *drawn_on], edges, height))
    return [piece for piece in (*pieces, *unwrapped(diagram, lines)) if piece.box.diagonal > _SPECK * height]


def _read_column(rows: Iterable[Sequence[Piece]], height: float, body: float) -> Iterator[Block]:
    """A figure or a table comes after the lines that run beside it."""
    lines: list[Line] = []
    waiting: list[Table | Figure | Divider] = []
    for row in rows:
        written = [piece for piece in row if isinstance(piece, Line)]
        if written and waiting and written[0].box.centre.imag > min(piece.box.bottom for piece in waiting):
            yield from (*blocks_of_column(lines, body), *waiting)
            lines, waiting = [], []
        apart = _APART * height if any(len(line.text) > 2 for line in written) else math.inf
        for close in side_by_side([line.box for line in written], range(len(written)), apart):
            lines.append(with_marker(joined([written[at] for at in close])))
        waiting += [piece for piece in row if not isinstance(piece, Line)]
    yield from (*blocks_of_column(lines, body), *waiting)


def _reading_box(piece: Piece) -> Box:
    """A bullet shows that a column begins there, so the gutter before it may be narrower."""
    box = piece.box
    if isinstance(piece, Line) and with_marker(piece).marker:
        return box._replace(left=min(box.left + _BULLET_ROOM * piece.height, box.centre.real))
    return box


def _read(pieces: Sequence[Piece], height: float, body: float) -> Iterator[Block]:
    for section in sections(list(map(_reading_box, pieces)), range(len(pieces)), height):
        if isinstance(section, Column):
            yield from _read_column(([pieces[at] for at in row] for row in section.rows), height, body)
            continue
        columns = [[pieces[at] for at in part] for part in section.parts]
        written = [[piece for piece in column if isinstance(piece, Line)] for column in columns]
        if written == columns and (table := unruled_table(written)):
            yield table
        else:
            for column in columns:
                yield from _read(column, height, body)


class Structure:
    """Of a diagram, which is read a page at a time."""

    def __init__(self, diagram: Diagram) -> None:
        self._diagram = diagram
        self._edges = {edge.item.key: edge for edge in edges_of(diagram)}

    def blocks(self, items: Sequence[Item], photos: Sequence[Photo] = ()) -> list[Block]:
        """Of the page that has these on it."""
        pieces = _pieces(self._diagram, items, photos, self._edges)
        lines = [piece for piece in pieces if isinstance(piece, Line) and piece.size]
        if lines:
            min(lines, key=lambda line: line.box.top).opens_page = True
        return list(_read(pieces, usual_height(lines, _USUAL_HEIGHT), body_size(lines)))
