"""Which words lie in which cell of a table, ruled or not."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import fmean

from sketchapp.beautify import tables
from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.ink.geometry import Box
from sketchapp.notes.blocks import Table
from sketchapp.notes.lines import Line, Word, is_formula, spans_of, usual_height, with_marker
from sketchapp.notes.marks import is_joined
from sketchapp.notes.order import side_by_side
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role

_GUTTER = 1.2  # line heights between columns that have no rule
_ACROSS_RULE = 0.25  # of a word's width: how much of it may lie past a rule
_FEWEST_UNRULED_ROWS, _LONGEST_UNRULED_CELL = 3, 3  # the latter in words

Grid = list[list[list[Word]]]  # rows of cells of words


def _inner_rules(diagram: Diagram, item: Item) -> tuple[list[float], list[float]] | None:
    """Where the columns part, and the rows."""
    form = next(tables.table(diagram.paths(item), diagram.pixel(item)), None)
    if not form or not form.cells:
        return None
    xs = [form.box.left + column[0].left * form.box.width for column in form.cells[1:]]
    return xs, [form.box.top + cell.top * form.box.height for cell in form.cells[0][1:]]


def _gutters(words: Sequence[Word], height: float) -> list[float]:
    boxes = [word.box for word in words]
    groups = [
        Box.union(boxes[at] for at in group) for group in side_by_side(boxes, range(len(boxes)), _GUTTER * height)
    ]
    return [(left.right + right.left) / 2 for left, right in pairwise(groups)]


def _rows_in(band: list[tuple[Line, Word]]) -> list[list[Word]]:
    """The words between two rules, line of writing by line."""
    lines = list(dict.fromkeys(line for line, _ in band))
    rows = rows_of([Box.union(word.box for own, word in band if own is line) for line in lines])
    return [[word for at in row for own, word in band if own is lines[at]] for row in rows]


def _in_cells(row: list[Word], xs: list[float]) -> list[list[Word]]:
    return [[word for word in row if bisect(xs, word.box.centre.real) == column] for column in range(len(xs) + 1)]


def _mended(rows: Grid, height: float) -> Grid:
    """A row that slopes falls into parts, which are close together and have no column in common."""

    def level(row: list[list[Word]]) -> float:
        return fmean(word.box.centre.imag for cell in row for word in cell)

    whole: Grid = []
    for row in rows:
        pairs = list(zip(whole[-1], row, strict=True)) if whole else []
        if pairs and not any(map(all, pairs)) and level(row) - level(whole[-1]) < height:
            whole[-1] = [above + below for above, below in pairs]
        else:
            whole.append(row)
    return whole


def _as_table(grid: Grid, box: Box, height: float) -> Table:
    return Table(tuple(tuple(spans_of(cell, height) for cell in row) for row in grid), box)


def ruled_table(diagram: Diagram, item: Item, lines: Mapping[int, Line]) -> tuple[Table, list[Item]] | None:
    """With the lines that are in it. None if it has more in it than words, or a word that no one cell holds."""
    box = diagram.box(item)
    within = [other for other in diagram.near(box) if other.key != item.key and box.holds(diagram.box(other).centre)]
    texts = [other for other in within if other.key in lines]
    drawings = [other for other in within if not other.is_text and diagram.symbol(other).role is not Role.MARK]
    rules = _inner_rules(diagram, item) if is_sure(item) or diagram.best_guess else None
    if not rules or not texts or drawings or is_joined(diagram, item):
        return None
    words = [(lines[text.key], word) for text in texts for word in lines[text.key].words]
    height = usual_height((line for line, _ in words), 0)
    xs, ys = rules[0] or _gutters([word for _, word in words], height), rules[1]
    for _, word in words:
        inset = _ACROSS_RULE * word.box.width
        if bisect(xs, word.box.left + inset) != bisect(xs, word.box.right - inset):
            return None
    grid: Grid = []
    for at in range(len(ys) + 1):
        rows = _rows_in([(line, word) for line, word in words if bisect(ys, word.box.centre.imag) == at])
        cells = _mended([_in_cells(row, xs) for row in rows], height)
        # Where only the head is ruled off, each line is a row. Otherwise the lines are those of one cell.
        is_many_rows = len(ys) < 2 or (len(rows) > 2 and all(all(row) for row in cells))
        grid += cells if is_many_rows else [_in_cells([word for row in rows for word in row], xs)]
    return _as_table(grid, box, height), texts


def unruled_table(columns: Sequence[Sequence[Line]]) -> Table | None:
    """Columns of short entries that are level with each other, and none of them a list or a calculation."""
    lines = [line for column in columns for line in column]
    rows = [[lines[at] for at in row] for row in rows_of([line.box for line in lines])]
    if len(rows) < _FEWEST_UNRULED_ROWS:
        return None
    for row in rows:
        if len(row) != len(columns) or any(line not in column for line, column in zip(row, columns, strict=True)):
            return None
    if any(len(line.words) > _LONGEST_UNRULED_CELL or with_marker(line).marker or is_formula(line) for line in lines):
        return None
    grid = [[line.words for line in row] for row in rows]
    return _as_table(grid, Box.union(line.box for line in lines), usual_height(lines, 0))
