"""Where each character of a block is seen, for carets, selections and presses.

Skia sets the lines but does not say where their characters fall. So their order comes from Unicode's bidirectional
algorithm, and their widths from having Skia set the beginnings of each word.
"""

import itertools
import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import bidi

from sketchapp.ink.geometry import Box
from sketchapp.render.fonts import TAB_SIZE, printable
from sketchapp.render.wrapping import Row, TextBlock, block_box, block_marks, placed_rows, plain_width
from sketchapp.ui.text.model import Caret, grapheme_edges

_LONGEST_CONTEXT = 24  # characters of a word that are set together to measure the next
_LINE_FEED_WIDTH = 0.3  # of a selected line feed, in font sizes


class Cell(NamedTuple):
    """One character, with its accents."""

    start: int
    end: int
    left: float
    right: float
    right_to_left: bool

    def edge(self, way: int) -> Caret:
        """The caret at its right (1) or left (-1) edge."""
        return Caret(self.end, -1) if (way < 0) == self.right_to_left else Caret(self.start, 1)


def _levels(line: str, right_to_left: bool) -> list[int]:
    """The embedding level of each character: odd ones run right to left."""
    if line.isascii() and not right_to_left:
        return [0] * len(line)
    line = printable(line)
    report = str(bidi.get_display(line, base_dir="R" if right_to_left else "L", debug=True))
    of_bytes = re.findall(r"Level\(\s*(\d+)", report.rpartition("levels:")[2])
    starts = itertools.accumulate((len(character.encode()) for character in line[:-1]), initial=0)
    return [int(of_bytes[start]) for start in starts] if line else []


def _seen_order(levels: list[int]) -> list[int]:
    """Rule L2 of the bidirectional algorithm: from the deepest level outwards, reverse each run."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        runs = itertools.groupby(order, key=lambda at: levels[at] >= level)  # noqa: B023
        order = [at for is_deep, run in runs for at in (reversed(list(run)) if is_deep else run)]
    return order


def _width_before(beginning: str, following: str, bold: bool) -> float:
    """Of the beginning of a word, as it is joined or kerned to the character that follows."""
    if not (beginning and following):
        return plain_width(beginning, 1, bold)
    if unicodedata.bidirectional(following[0]) == "AL" and following[0].isalpha():
        return plain_width(beginning + "\N{ZERO WIDTH JOINER}", 1, bold)
    return plain_width(beginning + following, 1, bold) - plain_width(following, 1, bold)


def _advances(graphemes: list[str], bold: bool) -> list[float]:
    advances, word, column = [], "", 0
    for grapheme, following in zip(graphemes, [*graphemes[1:], ""], strict=False):
        if grapheme == "\t":
            grapheme = " " * (TAB_SIZE - column % TAB_SIZE)
        advance = _width_before(word + grapheme, following, bold) - _width_before(word, grapheme, bold)
        advances.append(max(advance, 0.0))
        word = "" if grapheme.isspace() else (word + grapheme)[-_LONGEST_CONTEXT:]
        column += len(grapheme)
    return advances


@lru_cache(maxsize=512)
def _unit_cells(line: str, bold: bool, right_to_left: bool) -> tuple[Cell, ...]:
    """From left to right, at size 1."""
    spans = list(itertools.pairwise(grapheme_edges(line)))
    of_characters = _levels(line, right_to_left)
    levels = [of_characters[start] for start, _ in spans]
    advances = _advances([line[start:end] for start, end in spans], bold)
    stretch = plain_width(line, 1, bold) / (sum(advances) or 1)
    cells, left = [], 0.0
    for at in _seen_order(levels):
        cells.append(Cell(*spans[at], left, left + advances[at] * stretch, levels[at] % 2 == 1))
        left = cells[-1].right
    return tuple(cells)


def _cells(row: Row, box: Box, block: TextBlock) -> list[Cell]:
    cells = [
        Cell(row.start + start, row.start + end, box.left + left * block.size, box.left + right * block.size, way)
        for start, end, left, right, way in _unit_cells(row.text, block.bold, row.right_to_left)
    ]
    space = plain_width(" ", block.size, block.bold)
    for count in range(len(row.hanging)):
        start = row.start + len(row.text) + count
        left = box.left - (count + 1) * space if row.right_to_left else box.right + count * space
        cells.insert(
            0 if row.right_to_left else len(cells), Cell(start, start + 1, left, left + space, row.right_to_left)
        )
    return cells


class Layout:
    """Where each character of a block stands, for placing the caret and the selection."""

    def __init__(self, block: TextBlock) -> None:
        self.block, self.box, self.marks = block, block_box(block), block_marks(block)
        self._placed = placed_rows(block)
        self.rows = [row for row, _ in self._placed]

    def _cells(self, line: int) -> list[Cell]:
        return _cells(*self._placed[line], self.block)

    def line_of(self, caret: Caret) -> int:
        """At a wrap, the caret's side says which line it is on."""
        lines = [at for at, row in enumerate(self.rows) if row.start <= caret.offset <= row.end]
        return lines[0] if caret.side < 0 else lines[-1]

    def caret_box(self, caret: Caret) -> Box:
        """It has no width."""
        line = self.line_of(caret)
        box, cells = self._placed[line][1], self._cells(line)
        after = [
            cell.left if cell.right_to_left else cell.right for cell in cells if cell.start < caret.offset <= cell.end
        ]
        before = [cell.right if cell.right_to_left else cell.left for cell in cells if cell.start == caret.offset]
        x = next(iter(after + before if caret.side < 0 else before + after), box.left)
        return Box(x, box.top, x, box.bottom)

    def caret_at(self, place: complex) -> Caret:
        """The nearest to this place."""
        line = sum(place.imag >= box.bottom for _, box in self._placed[:-1])
        return self._caret_on(line, place.real)

    def _caret_on(self, line: int, x: float) -> Caret:
        if not (cells := self._cells(line)):
            return Caret(self.rows[line].start, 1)
        cell = next((cell for cell in cells if x < cell.right), cells[-1])
        return cell.edge(1 if x > (cell.left + cell.right) / 2 else -1)

    def across(self, caret: Caret, way: int) -> Caret:
        """One character to the right (1) or left (-1), as seen. Off a line's end it goes on to the next line."""
        line = self.line_of(caret)
        cells = self._cells(line)[::way]
        # By place in the row, not by x, since a character can have no width.
        passed = [at + 1 for at, cell in enumerate(cells) if cell.edge(way) == caret]
        passed += [at for at, cell in enumerate(cells) if cell.edge(-way) == caret]
        passed += [at + 1 for at, cell in enumerate(cells) if cell.edge(way).offset == caret.offset]
        passed += [at for at, cell in enumerate(cells) if cell.edge(-way).offset == caret.offset]
        if passed and passed[0] < len(cells):
            return cells[passed[0]].edge(way)
        onwards = -way if self.rows[line].right_to_left else way
        if not 0 <= line + onwards < len(self.rows):
            return caret
        row = self.rows[line + onwards]
        return self._caret_on(line + onwards, float("-inf") * (-onwards if row.right_to_left else onwards))

    def down(self, caret: Caret, lines: int, x: float) -> Caret:
        """So many lines lower, as near to this x as may be. Past the first or last line it goes to the text's end."""
        line = self.line_of(caret) + lines
        if 0 <= line < len(self.rows):
            return self._caret_on(line, x)
        return Caret(0, 1) if line < 0 else Caret(len(self.block.text))

    def line_end(self, caret: Caret, way: int) -> Caret:
        """The end of the caret's line, or with a negative `way` its start."""
        row = self.rows[self.line_of(caret)]
        return Caret(row.end, -1) if way > 0 else Caret(row.start, 1)

    def boxes(self, start: int, end: int) -> list[Box]:
        """What covers this part of the text: in mixed directions, perhaps several boxes on a line."""
        boxes = []
        for line, (row, box) in enumerate(self._placed):
            if row.end < start or row.start >= end:
                continue
            for is_in, run in itertools.groupby(self._cells(line), key=lambda cell: start <= cell.start < end):
                if is_in:
                    cells = list(run)
                    boxes.append(box._replace(left=cells[0].left, right=cells[-1].right))
            if row.start == row.end:  # an empty line shows that it is selected too
                boxes.append(box._replace(right=box.left + _LINE_FEED_WIDTH * self.block.size))
        return boxes
