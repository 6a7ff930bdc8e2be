"""Reads a column of lines as headings, paragraphs, lists, code and formulas."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

from sketchapp.ink.geometry import Box
from sketchapp.notation import has_maths, plain, spans
from sketchapp.notes.blocks import Block, Code, Formula, Heading, ListItem, Paragraph, Spans
from sketchapp.notes.lines import Line, Word, is_formula, spans_of

_OPENING, _HEADING, _TITLE = 1.15, 1.3, 1.45  # times the size of the body's writing
_LONGEST_HEADING = 9  # words
# In line heights.
_INDENT = 0.55
_PARAGRAPH_GAP = 0.5  # by which the room between paragraphs exceeds that between lines
_FULL = 0.6  # of the column's width: a line that goes this far may have run out of room

_CODE = re.compile(
    r"^(for|if|while|else|elif|def|class|switch|try)\b.*[:{]$|^(return|import|#include)\b|[)\]\w];$|\) ?\{$|^\};?$"
    r"|[\w\]] ?(==|!=|\+=|:=|\+\+)"
)


def body_size(lines: Sequence[Line]) -> float:
    """The size in which most letters are written."""
    return median([line.size for line in lines for _ in line.text or " "] or [1.0])


def _heading_level(line: Line, body: float) -> int | None:
    letters = sum(map(str.isalpha, line.text))
    is_bulleted = line.marker is not None and line.marker.number is None
    if is_bulleted or is_formula(line) or len(line.words) > _LONGEST_HEADING or letters < 3 or line.text[-1] in ",;":
        return None
    if line.size > (_OPENING if line.opens_page else _HEADING if line.underlined else _TITLE) * body:
        return 1
    is_marked = line.underlined and not line.marker
    return 2 if is_marked or (line.size > _HEADING * body and not line.text[0].islower()) else None


def _runs(lines: Sequence[Line], body: float) -> Iterator[list[Line]]:
    """The lines of each heading, paragraph or item."""
    gaps = [below.band[0] - above.band[1] for above, below in zip(lines, lines[1:], strict=False)]
    close = sorted(gap for gap in gaps if gap > -lines[0].height / 2)  # not those that share a row
    usual = min(max(close[len(close) // 4], 0), lines[0].height) if len(close) > 1 else lines[0].height / 2
    run = [lines[0]]
    for line, gap in zip(lines[1:], gaps, strict=True):
        first, height = run[0], run[-1].height
        is_apart = gap > usual + _PARAGRAPH_GAP * height
        is_outside_item = first.marker and line.box.left < first.box.left + _INDENT * height / 2
        is_outside_item = is_outside_item and not (line.text[:1].islower() and len(run[-1].words) > 3)
        is_heading = _heading_level(line, body) and not line.text[0].islower()
        ends_heading = first.underlined or (
            _heading_level(first, body) and not (line.size > _HEADING * body and line.text[:1].islower())
        )
        if line.marker or is_apart or is_outside_item or is_heading or ends_heading:
            yield run
            run = []
        run.append(line)
    yield run


def _runs_on(above: Line, below: Line, right: float, width: float) -> bool:
    """Whether the writer began another line only for want of room."""
    if any(is_formula(line) or _CODE.search(line.text) for line in (above, below)) or above.text.endswith(":"):
        return False
    if below.box.left > above.box.right or above.is_paragraph or below.is_paragraph:
        return False
    is_full = above.box.right + below.words[0].box.width + above.height > right
    is_long = above.box.width > _FULL * width and len(above.words) > 2
    return is_long and ((is_full and len(above.words) > 4) or below.text[:1].islower())


def _broken(run: Sequence[Line], right: float, width: float) -> tuple[Spans, ...]:
    lines = [spans_of(run[0].words, run[0].height)]
    for above, below in zip(run, run[1:], strict=False):
        own = spans_of(below.words, below.height)
        lines += [lines.pop() + own] if _runs_on(above, below, right, width) else [own]
    return tuple(lines)


def _as_formula(line: Line) -> Formula | None:
    parts = list(spans(line.text))
    is_plain = line.is_sure and not any(word.struck for word in line.words)
    return Formula(parts[0][0]) if is_plain and len(parts) == 1 and has_maths(line.text) else None


def _as_code(run: Sequence[Line]) -> Code | None:
    is_plain = all(line.is_sure and not any(word.struck for word in line.words) for line in run)
    if len(run) < 2 or not is_plain or 2 * sum(bool(_CODE.search(line.text)) for line in run) < len(run):
        return None
    margins: list[float] = []
    lines = []
    for line in run:
        margins = _margins(margins, line)
        lines.append("    " * (len(margins) - 1) + plain(line.text))
    return Code(tuple(lines))


def _margins(margins: list[float], line: Line) -> list[float]:
    """Those that this line is indented from, and then its own."""
    return [margin for margin in margins if margin < line.box.left - _INDENT * line.height] + [line.box.left]


def _heading(run: Sequence[Line], level: int) -> Heading:
    words = [replace(word, strong=False) for line in run for word in line.words]
    if (marker := run[0].marker) and marker.number is not None:
        words.insert(0, Word(f"{marker.number}.", run[0].box, (), True))
    return Heading(spans_of(words, run[0].height), level)


def _passage(run: Sequence[Line], right: float, width: float) -> Iterator[Block]:
    """Code, or else paragraphs with any formulas that have a line to themselves."""
    if code := _as_code(run):
        yield code
        return
    start = 0
    for at, line in enumerate(run):
        if formula := _as_formula(line):
            yield from [Paragraph(_broken(run[start:at], right, width))] if at > start else []
            yield formula
            start = at + 1
    yield from [Paragraph(_broken(run[start:], right, width))] if start < len(run) else []


def blocks_of_column(lines: Sequence[Line], body: float) -> Iterator[Block]:
    """`lines` run from the top, and `body` is the size of the page's usual writing."""
    if not lines:
        return
    right = max(line.box.right for line in lines)
    width = right - min(line.box.left for line in lines)
    margins: list[float] = []
    for run in _runs(lines, body):
        first = run[0]
        if level := _heading_level(first, body):
            margins = []
            yield _heading(run, level)
        elif first.marker:
            margins = _margins(margins, first)
            own = Box.union(line.box for line in run)
            yield ListItem(_broken(run, own.right, own.width), len(margins) - 1, *first.marker)
        else:
            margins = []
            yield from _passage(run, right, width)
