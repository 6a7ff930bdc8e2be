"""Lining things up: by command, and by guides while they are dragged."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from sketchapp.editing import moving
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement

# For each way of aligning: the direction that things move in, and the part of a box that is lined up.
SIDES: dict[str, tuple[complex, Callable[[Box], float]]] = {
    "left": (1, lambda box: box.left),
    "centre": (1, lambda box: box.centre.real),
    "right": (1, lambda box: box.right),
    "top": (1j, lambda box: box.top),
    "middle": (1j, lambda box: box.centre.imag),
    "bottom": (1j, lambda box: box.bottom),
}


class Unit(NamedTuple):
    """Something that is lined up as one."""

    content: frozenset[int]
    box: Box


class Snap(NamedTuple):
    """How far a drag is pulled, and the lines that show why."""

    shift: complex
    guides: list[tuple[complex, complex]]


def units_in(editor: Editor, selection: frozenset[int]) -> list[Unit]:
    """Its groups, its pictures, and each item that does not merely go along with another."""
    chosen = [each for each in editor.before.among(selection) if not editor.is_join(each)]
    followers: set[int] = set()
    for element in chosen:
        elements, loose = moving.family(editor, element.strokes)
        followers.update(loose, (each.key for each in elements if each.key != element.key))
    parts = [(each.strokes, editor.box(each)) for each in chosen if each.key not in followers]
    parts += [((key,), image.box) for key, image in editor.sketch.images.items() if key in selection - followers]
    by_group = defaultdict(list)
    for content, box in parts:
        by_group[editor.sketch.groups.get(content[0], content)].append((content, box))
    return [
        Unit(frozenset(key for content, _ in members for key in content), Box.union(box for _, box in members))
        for members in by_group.values()
    ]


def _shift_all(editor: Editor, units: Sequence[Unit], shifts: Iterable[complex]) -> None:
    for unit, shift in zip(units, shifts, strict=True):
        if abs(shift) > 1e-6:
            moving.move(editor, unit.content, Placement(1, shift))
    moving.settle(editor)


def align(editor: Editor, selection: frozenset[int], side: str) -> None:
    """Lines the selection up on this one of `SIDES`."""
    if units := units_in(editor, selection):
        way, part = SIDES[side]
        line = part(Box.union(unit.box for unit in units))
        _shift_all(editor, units, [way * (line - part(unit.box)) for unit in units])


def distribute(editor: Editor, selection: frozenset[int], across: bool) -> None:
    """Makes the gaps equal, and leaves the outermost two where they are."""
    (way, start), (_, end) = (SIDES[side] for side in (("left", "right") if across else ("top", "bottom")))
    units = sorted(units_in(editor, selection), key=lambda unit: start(unit.box) + end(unit.box))
    if len(units) < 3:
        return
    lengths = [end(unit.box) - start(unit.box) for unit in units]
    gap = (end(units[-1].box) - start(units[0].box) - sum(lengths)) / (len(units) - 1)
    places = (start(units[0].box) + sum(lengths[:at]) + at * gap for at in range(len(units)))
    _shift_all(editor, units, [way * (place - start(unit.box)) for place, unit in zip(places, units, strict=True)])


def snapped(box: Box, others: Sequence[Box], reach: float, sides: Iterable[str] = tuple(SIDES)) -> Snap:
    """The least shift, across and down, that lines one of these sides up with the same side of another box."""
    shift, lined_up = 0j, []
    for way in (1, 1j):
        options = [
            (gap, side, other)
            for side in sides
            if SIDES[side][0] == way
            for other in others
            if abs(gap := SIDES[side][1](other) - SIDES[side][1](box)) <= reach
        ]
        if options:
            middles = [option for option in options if option[1] in ("centre", "middle")]  # they straighten connectors
            gap, side, other = min(middles or options, key=lambda option: abs(option[0]))
            shift += way * gap
            lined_up.append((way, SIDES[side][1](other), other))
    guides = []
    for way, line, other in lined_up:
        both = Box.union([box.moved(shift), other])
        ends = (both.top, both.bottom) if way == 1 else (both.left, both.right)
        first, last = (complex(line, end) if way == 1 else complex(end, line) for end in ends)
        guides.append((first, last))
    return Snap(shift, guides)
