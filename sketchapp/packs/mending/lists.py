"""The rows of a list that is written in a box, such as a class's members."""

from collections.abc import Iterable

from sketchapp.beautify.diagram import Diagram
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
    return [" ".join(map(diagram.caption, row)) for row in list_rows(diagram, texts)]


def _is_over(diagram: Diagram, first: Item, second: Item) -> bool:
    one, other = diagram.box(first), diagram.box(second)
    return min(one.right, other.right) - max(one.left, other.left) > _OVER * min(one.width, other.width)
