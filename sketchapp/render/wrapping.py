"""Breaks a block of typed text into lines and places them. The canvas, the exports and the editor all use this."""

import itertools
import re
from functools import lru_cache
from typing import NamedTuple, Protocol

from uniseg.graphemecluster import grapheme_clusters
from uniseg.linebreak import line_break_units

from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.render.fonts import LINE_HEIGHT, is_right_to_left, text_width
from sketchapp.render.scene import Text

BASELINE = 0.95  # below the top of its line, in font sizes
_ROUNDING = 1e-3  # in font sizes; a line still fits a width that was measured from it
_SHARE_ON_LEFT = {"left": 0.0, "centre": 0.5, "right": 1.0}  # of a line's spare room


class Block(Protocol):
    """Plain text at a place. Right-to-left paragraphs mirror `align`, so that "left" means where reading starts."""

    @property
    def text(self) -> str: ...
    @property
    def corner(self) -> complex: ...
    @property
    def size(self) -> float: ...
    @property
    def colour(self) -> str | None: ...
    @property
    def bold(self) -> bool: ...
    @property
    def width(self) -> float | None: ...
    @property
    def align(self) -> str: ...


class TextBlock(NamedTuple):
    """A `Block` for text that is not in a sketch."""

    text: str
    corner: complex = 0j  # top left
    size: float = 20.0
    colour: str | None = None
    bold: bool = False
    width: float | None = None  # None is as wide as its longest line
    align: str = "left"  # or "centre" or "right"

    @classmethod
    def of(cls, block: Block) -> "TextBlock":
        return cls(block.text, block.corner, block.size, block.colour, block.bold, block.width, block.align)


class Row(NamedTuple):
    """One line of a block."""

    start: int  # in the block's text
    text: str
    hanging: str  # the spaces at which it was wrapped, which take no room
    right_to_left: bool  # as its paragraph is

    @property
    def end(self) -> int:
        return self.start + len(self.text) + len(self.hanging)

    @property
    def shown(self) -> str:
        """Set alone, a line runs the way of its first letter. An invisible mark keeps it to its paragraph's."""
        if is_right_to_left(self.text) == self.right_to_left or not self.text:
            return self.text
        return ("\N{RIGHT-TO-LEFT MARK}" if self.right_to_left else "\N{LEFT-TO-RIGHT MARK}") + self.text


def plain_width(text: str, size: float, bold: bool = False) -> float:
    """The width of just these characters, whatever dollars are among them."""
    return text_width(literal(text), size, bold)


@lru_cache(maxsize=8192)
def _unbreakable_parts(word: str) -> tuple[str, ...]:
    return (word,) if word.isascii() and word.rstrip(" ").isalnum() else tuple(line_break_units(word))


def _wrapped_paragraph(paragraph: str, bold: bool, room: float) -> list[str]:
    """`room` is in font sizes. The lines keep their trailing spaces, so that together they are the paragraph."""

    def fits(line: str) -> bool:
        return plain_width(line.rstrip(" "), 1, bold) <= room + _ROUNDING

    if fits(paragraph):
        return [paragraph]
    lines = [""]
    for word in re.findall("[^ ]+ *| +", paragraph):
        for part in _unbreakable_parts(word):
            if lines[-1].strip(" ") and not fits(lines[-1] + part):
                lines.append("")
            if fits(lines[-1] + part):
                lines[-1] += part
                continue
            for letter in grapheme_clusters(part):  # too long for a line of its own
                if lines[-1] and letter != " " and not fits(lines[-1] + letter):
                    lines.append("")
                lines[-1] += letter
    return lines


@lru_cache(maxsize=4096)
def rows_of(text: str, size: float, bold: bool = False, width: float | None = None) -> tuple[Row, ...]:
    """Broken at line feeds, and wherever Unicode allows so as to be no wider than `width`."""
    rows, start = [], 0
    for paragraph in text.split("\n"):
        lines = [paragraph] if width is None else _wrapped_paragraph(paragraph, bold, width / size)
        right_to_left = is_right_to_left(paragraph)
        for line in lines:
            kept = line if width is None else line.rstrip(" ")
            rows.append(Row(start, kept, line[len(kept) :], right_to_left))
            start += len(line)
        start += 1
    return tuple(rows)


def block_box(block: Block) -> Box:
    rows = rows_of(block.text, block.size, block.bold, block.width)
    width = block.width or max(plain_width(row.text, block.size, block.bold) for row in rows)
    return Box(0, 0, width, len(rows) * LINE_HEIGHT * block.size).moved(block.corner)


def placed_rows(block: Block) -> list[tuple[Row, Box]]:
    """Each row with its box, aligned within the block."""
    whole, height, placed = block_box(block), LINE_HEIGHT * block.size, []
    rows = rows_of(block.text, block.size, block.bold, block.width)
    for row, top in zip(rows, itertools.count(whole.top, height)):
        width, share = plain_width(row.text, block.size, block.bold), _SHARE_ON_LEFT[block.align]
        left = whole.left + (whole.width - width) * (1 - share if row.right_to_left else share)
        placed.append((row, Box(left, top, left + width, top + height)))
    return placed


def block_marks(block: Block) -> tuple[Text, ...]:
    """One mark for each line."""
    return tuple(
        Text(literal(row.shown), box.corner + 1j * BASELINE * block.size, block.size, block.colour, bold=block.bold)
        for row, box in placed_rows(block)
    )
