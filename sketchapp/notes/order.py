"""Reading order: down the page, and where there are columns, down each in turn."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sketchapp.ink.geometry import Box
from sketchapp.recognition.handwriting.lines import rows_of

# In line heights.
_GUTTER = 1.5  # the narrowest gap between columns
_BREAK = 1.8  # a gap across the whole width, past which the columns end unless both go on
_OVERLAP = 0.3  # by which lines reach into those above and below
_LEAST_COLUMN = 1.7  # the height of more than one line

Stretch = tuple[float, float]
_MOST_TRIMMED = 0.4  # of a box's height, at its top and at its bottom


class Column(NamedTuple):
    """Things that are read one below another, by their places in the list that was given."""

    rows: list[list[int]]


class Columns(NamedTuple):
    """Two or more side by side."""

    parts: list[list[int]]


def _merged(stretches: list[Stretch], gap: float) -> list[Stretch]:
    merged: list[Stretch] = []
    for start, end in sorted(stretches):
        if merged and start < merged[-1][1] + gap:
            merged[-1] = (merged[-1][0], max(merged[-1][1], end))
        else:
            merged.append((start, end))
    return merged


def _grouped(stretches: dict[int, Stretch], gap: float) -> list[list[int]]:
    groups: list[list[int]] = []
    reached = 0.0
    for at in sorted(stretches, key=stretches.__getitem__):
        if not groups or stretches[at][0] >= reached + gap:
            groups.append([])
            reached = stretches[at][1]
        groups[-1].append(at)
        reached = max(reached, stretches[at][1])
    return groups


def side_by_side(boxes: Sequence[Box], members: Sequence[int], gutter: float) -> list[list[int]]:
    """The members in groups, from left to right, that have at least this much clear room between them."""
    return _grouped({at: (boxes[at].left, boxes[at].right) for at in members}, gutter)


def _strips(boxes: Sequence[Box], members: Sequence[int], height: float) -> list[list[int]]:
    """In groups, from the top, that have a clear gap between them right across."""

    def core(box: Box) -> Stretch:
        trim = min(_OVERLAP * height, _MOST_TRIMMED * box.height)
        return box.top + trim, box.bottom - trim

    return _grouped({at: core(boxes[at]) for at in members}, 0)


def _column_run(boxes: Sequence[Box], strips: list[list[int]], start: int, height: float) -> int:
    """How many strips, from this one on, leave a gutter open."""
    taken: list[Stretch] = []
    bottom = 0.0
    for at in range(start, len(strips)):
        own = _merged([(boxes[each].left, boxes[each].right) for each in strips[at]], _GUTTER * height)
        both = _merged([*taken, *own], _GUTTER * height)
        is_break = bool(taken) and min(boxes[each].top for each in strips[at]) > bottom + _BREAK * height
        if len(both) < 2 or (is_break and len(own) < len(both)):
            return at - start
        taken, bottom = both, max(boxes[each].bottom for each in strips[at])
    return len(strips) - start


def sections(boxes: Sequence[Box], members: Sequence[int], height: float) -> Iterator[Column | Columns]:
    """From the top. `height` is that of a usual line."""
    strips, at = _strips(boxes, members, height), 0
    rows: list[list[int]] = []
    while at < len(strips):
        count = _column_run(boxes, strips, at, height)
        run = [each for strip in strips[at : at + max(count, 1)] for each in strip]
        parts = side_by_side(boxes, run, _GUTTER * height)
        tall = [part for part in parts if Box.union(boxes[each] for each in part).height > _LEAST_COLUMN * height]
        if count and (len(tall) > 1 or (tall and count == 1)):
            yield from [Column(rows)] if rows else []
            yield Columns(parts)
            rows, at = [], at + count
        else:
            rows += [[strips[at][each] for each in row] for row in rows_of([boxes[each] for each in strips[at]])]
            at += 1
    yield from [Column(rows)] if rows else []
