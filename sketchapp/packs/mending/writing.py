"""Where writing stands: in the rows of a list, such as a class's members, or along a connector."""

import re
from collections.abc import Iterable

import shapely

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Points, as_line
from sketchapp.notation import plain
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item

_OVER = 0.5  # of the narrower line's width: lines that share more are one over the other, however cramped


def list_rows(diagram: Diagram, texts: Iterable[Item]) -> list[list[Item]]:
    """From the top. A row is one line, or several that stand side by side."""
    lines, rows = [text for text in texts if text.text], list[list[Item]]()
    for level in rows_of([diagram.box(line) for line in lines]):
        parts: list[list[Item]] = []
        for line in sorted((lines[at] for at in level), key=lambda line: diagram.box(line).centre.imag):
            if parts and not any(_is_over(diagram, other, line) for other in parts[-1]):
                parts[-1].append(line)
            else:
                parts.append([line])
        rows += [sorted(part, key=lambda line: diagram.box(line).left) for part in parts]
    return rows


def list_lines(diagram: Diagram, texts: Iterable[Item]) -> list[str]:
    """The text of each of `list_rows`."""
    return list(map(row_text, list_rows(diagram, texts)))


def row_text(row: Iterable[Item]) -> str:
    """Each line of a typed text counts by itself here, where its caption would be the whole text."""
    return " ".join(plain(line.text or "") for line in row)


def _is_over(diagram: Diagram, first: Item, second: Item) -> bool:
    one, other = diagram.box(first), diagram.box(second)
    return min(one.right, other.right) - max(one.left, other.left) > _OVER * min(one.width, other.width)


def share_along(diagram: Diagram, shaft: Points, text: Item) -> float:
    """How far along a connector this writing stands, from 0 to 1."""
    centre = diagram.box(text).centre
    return float(as_line(shaft).project(shapely.Point(centre.real, centre.imag), normalized=True))


def says_something(diagram: Diagram, text: Item) -> bool:
    """A stray dot or dash beside a connector is no label."""
    return bool(re.search(r"[\w*∞]", diagram.caption(text)))
