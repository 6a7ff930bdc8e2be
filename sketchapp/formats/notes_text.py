"""Notes as Markdown or plain text, and their tables as CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import Protocol

from sketchapp import notation
from sketchapp.formats import svg
from sketchapp.formats.attachments import Attachments
from sketchapp.notes.blocks import (
    Block,
    Code,
    Divider,
    Figure,
    Formula,
    Heading,
    Ink,
    ListItem,
    Paragraph,
    Spans,
    Table,
    Words,
)
from sketchapp.packs.doubts import DOUBT_MARK
from sketchapp.packs.escaping import for_markdown, for_spreadsheet
from sketchapp.render.scene import Group

_INK_HEIGHT = 24.0  # pixels that a line of handwriting is shown at, among type
_INK_MARGIN = 0.08  # of its height
_WIDEST_FIGURE = 760.0  # pixels
# A viewer that knows no maths takes a formula for Markdown, in which these would begin a tag, a link or a cell.
_IN_FORMULAS = {"<": r"\lt ", ">": r"\gt ", "|": r"\vert ", r"\|": r"\Vert ", "*": r"\ast ", "`": "'", "](": "] ("}
_LONGEST_UNDERLINE = 80  # characters


class Illustrator(Protocol):
    """Gives what stands for a figure in the text."""

    def picture(self, figure: Figure, scale: float) -> tuple[bytes, str]:
        """A file, and its suffix."""

    def mermaid(self, figure: Figure) -> str | None: ...


def _latex(formula: str) -> str:
    safe = re.sub(r"\\\||[<>|*`]|\]\(", lambda sign: _IN_FORMULAS[sign[0]], " ".join(formula.split()))
    return safe.strip()


def _fenced(lines: Sequence[str], language: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for line in lines for run in re.findall("`+", line))])
    return "\n".join([fence + language, *lines, fence])


def _ink_picture(ink: Ink) -> bytes:
    scene = [Group("ink", ink.strokes)]
    return svg.write_scene(scene, _INK_MARGIN * ink.line_height, _INK_HEIGHT / ink.line_height)


def with_doubts_marked(spans: Spans) -> str:
    """For where there can be no picture."""
    return " ".join(notation.plain(_marked(span).text) for span in spans)


def _marked(span: Words | Ink) -> Words:
    return span if isinstance(span, Words) else Words((span.guess + DOUBT_MARK).strip())


class PlainText:
    """With no `attachments` there are no pictures: a figure is only said to be there, and a doubt is marked."""

    line_break = "\n"
    divider = "* * *"

    def __init__(self, illustrator: Illustrator, attachments: Attachments | None) -> None:
        self._illustrator, self._attachments = illustrator, attachments

    def write(self, blocks: Iterable[Block]) -> str:
        """The whole text, with an empty line between blocks."""
        parts: list[str] = []
        for is_list, run in groupby(blocks, lambda block: isinstance(block, ListItem)):
            own = list(run)
            items = [block for block in own if isinstance(block, ListItem)]
            parts += [self.list_of(items)] if is_list else map(self._block, own)
        return "".join(f"{part}\n\n" for part in parts)[:-1]

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                return self.heading(self.line(block.spans), block.level)
            case Paragraph():
                return self.line_break.join(map(self.line, block.lines))
            case Formula():
                return self.formula(block.latex)
            case Code():
                return self.code(block.lines)
            case Table():
                return self.table([[self.line(cell) for cell in row] for row in block.rows])
            case Divider():
                return self.divider
            case Figure():
                return "\n\n".join([self.figure(block), *([self.list_of(block.outline)] if block.outline else [])])
        raise TypeError(block)

    def line(self, spans: Spans) -> str:
        return " ".join(self.words(span) if isinstance(span, Words) else self._ink(span) for span in spans)

    def _ink(self, ink: Ink) -> str:
        if not self._attachments:
            return self.words(_marked(ink))
        return self.picture("handwriting", lambda: (_ink_picture(ink), ".svg"))

    def list_of(self, items: Sequence[ListItem]) -> str:
        """A run of items, each indented under the text of the one that it belongs to."""
        lines: list[str] = []
        open_items: list[tuple[ListItem, str]] = []  # at each depth, with its sign
        for item in items:
            before = open_items[item.depth] if item.depth < len(open_items) else None
            del open_items[item.depth :]
            indent = " " * sum(len(sign) + 1 for _, sign in open_items)
            sign = self.sign(item, before)
            box = "" if item.ticked is None else "[x] " if item.ticked else "[ ] "
            # In Markdown a numbered list can only break into a paragraph if it begins at 1.
            is_new_list = (
                (before[0].number is None) != (item.number is None) if before else item.number not in (None, 1)
            )
            if lines and is_new_list:
                lines.append("")
            text = (self.line_break + indent + " " * (len(sign) + 1)).join(map(self.line, item.lines))
            lines.append(f"{indent}{sign} {box}{text}")
            open_items.append((item, sign))
        return "\n".join(lines)

    def sign(self, item: ListItem, before: tuple[ListItem, str] | None) -> str:
        """The bullet or number that begins a list item."""
        return "-" if item.number is None else f"{item.number}."

    def words(self, words: Words) -> str:
        text = notation.plain(words.text)
        return f"[struck out: {text}]" if words.struck else text

    def picture(self, name: str, file: Callable[[], tuple[bytes, str]]) -> str:
        """A reference to a picture. `file` gives its bytes and suffix, and is called only if they are kept."""
        return f"[{name}: {self._attachments.add(*file())}]" if self._attachments else f"[{name}]"

    def heading(self, text: str, level: int) -> str:
        return f"{text}\n{('=' if level == 1 else '-') * min(len(text), _LONGEST_UNDERLINE)}"

    def formula(self, latex: str) -> str:
        return notation.plain(f"${latex}$")

    def code(self, lines: Sequence[str]) -> str:
        return "\n".join(lines)

    def table(self, rows: list[list[str]]) -> str:
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)

    def figure(self, figure: Figure) -> str:
        labels = [] if figure.outline or not figure.labels else [", ".join(map(notation.plain, figure.labels))]
        return "\n".join([self.picture("figure", lambda: self._figure_picture(figure)), *labels])

    def _figure_picture(self, figure: Figure) -> tuple[bytes, str]:
        scale = min(_INK_HEIGHT / figure.line_height, _WIDEST_FIGURE / max(figure.box.width, 1e-6))
        return self._illustrator.picture(figure, scale)


class Markdown(PlainText):
    """CommonMark, with GitHub's tables, tick boxes, maths and Mermaid."""

    line_break = "  \n"

    def sign(self, item: ListItem, before: tuple[ListItem, str] | None) -> str:
        """Viewers renumber a list, so where the writer's numbers jump, a change of sign begins another."""
        if item.number is None or not before or before[0].number is None:
            return super().sign(item, before)
        ending = before[1][-1]
        return f"{item.number}{ending if item.number == before[0].number + 1 else '.' if ending == ')' else ')'}"

    def words(self, words: Words) -> str:
        text = "".join(self._escaped(words.text))
        text = f"**{text}**" if words.strong else text
        return f"~~{text}~~" if words.struck else text

    def _escaped(self, text: str) -> Iterator[str]:
        for part, is_latex in notation.spans(text) if notation.has_maths(text) else [(notation.plain(text), False)]:
            if is_latex:
                yield f"${_latex(part)}$"
            else:
                before, after = (" " if sign.isspace() else "" for sign in (part[0], part[-1]))
                inner = for_markdown(part).replace("$", r"\$")
                yield f"{before}{inner}{after}" if inner else " "

    def picture(self, name: str, file: Callable[[], tuple[bytes, str]]) -> str:
        return f"![{name}]({self._attachments.link(*file())})" if self._attachments else rf"\[{name}\]"

    def heading(self, text: str, level: int) -> str:
        return f"{'#' * level} {text}"

    def formula(self, latex: str) -> str:
        return f"$${_latex(latex)}$$"

    def code(self, lines: Sequence[str]) -> str:
        return _fenced(lines)

    def table(self, rows: list[list[str]]) -> str:
        return "\n".join(f"| {' | '.join(row)} |" for row in (rows[0], ["---"] * len(rows[0]), *rows[1:]))

    def figure(self, figure: Figure) -> str:
        if mermaid := self._illustrator.mermaid(figure):
            return _fenced(mermaid.splitlines(), "mermaid")
        labels = for_markdown(", ".join(map(notation.plain, figure.labels))).replace("$", r"\$")
        return self.picture(f"figure: {labels}" if labels else "figure", lambda: self._figure_picture(figure))


def as_csv(tables: Iterable[Table], delimiter: str = ",") -> str:
    """With an empty line between tables."""
    writer = csv.writer(out := io.StringIO(), delimiter=delimiter, lineterminator="\n")
    for count, table in enumerate(tables):
        if count:
            writer.writerow([])
        for row in table.rows:
            cells = map(with_doubts_marked, row)
            writer.writerow(cell if re.fullmatch(r"[-+][\d.]+", cell) else for_spreadsheet(cell) for cell in cells)
    return out.getvalue()
