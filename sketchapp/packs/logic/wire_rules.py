"""Finds the wires and junction dots that were read as something else, and the lines that are no wires."""

from collections.abc import Collection
from dataclasses import replace

from sketchapp.ink.geometry import path_length, simplify
from sketchapp.packs.logic.contacts import ink_of
from sketchapp.packs.logic.ends import as_point, ends_of, is_dot, lines_of
from sketchapp.packs.logic.outlines import CLOSED, inked_share
from sketchapp.packs.logic.symbols import BLOCKS, GATES, PARTS, WIRE
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Alternative, Item
from sketchapp.recognition.vocabulary import OTHER

_MOST_STROKES, _MOST_CORNERS = 5, 7  # in a length of wire; in each of its strokes
_LINES = ("line", "underline", "strike")
_LONGER_THAN_A_TAG = 10.0  # times `near`: what was read as a box, and is shorter, is more likely a side of one
_ALONE = 4.0  # times `near`
_SURE = 0.95
_TOUCHING = 0.7  # of `near`
_DOT_OFF_WIRE = 0.25  # of a junction dot's size


def _is_open_run(drawing: Drawing, item: Item, near: float) -> bool:
    """Whether it is a line between parts or wires, as one that feeds back round a flip-flop is."""
    ink, box = ink_of(drawing.strokes, item), drawing.box(item)
    length = sum(path_length(stroke.points) for stroke in ink)
    if len(ink) > _MOST_STROKES or length < near * (_LONGER_THAN_A_TAG if item.label in BLOCKS else 1):
        return False
    corners = sum(len(simplify(stroke.points, near / 2)) for stroke in ink)
    if corners > _MOST_CORNERS * len(ink):
        return False
    others = [other for other in drawing.near(box.grown(near)) if other != item]
    met = [lines_of(ink_of(drawing.strokes, other)) for other in others if other.label in (*BLOCKS, *GATES, WIRE)]
    ends = [end for stroke in ink for end in ends_of(stroke)]
    # An end may stop a little short of what it points at.
    ahead = ((end.point, as_point(end.place + near * end.heading / 2)) for end in ends)
    touching = sum(any(lines.dwithin(point, _TOUCHING * near) for lines in met for point in pair) for pair in ahead)
    if touching < (1 if item.label == "line" else 2):
        return False
    held = [other for other in others if box.grown(-near / 2).meets(drawing.box(other))]
    if item.label not in BLOCKS and any(
        other.label in GATES and drawing.box(other).holds(box.centre) for other in others
    ):
        return False  # it is on a gate, not between two
    if item.label in _LINES or min(box.width, box.height) <= near:
        return True
    is_round_a_name = any(other.is_text for other in held) and not any(other.label in BLOCKS for other in held)
    return inked_share(ink) <= CLOSED and not (item.label in BLOCKS and is_round_a_name)


def _is_junction(drawing: Drawing, item: Item, near: float) -> bool:
    """A blot on a wire, clear of any part and of other writing."""
    box = drawing.box(item)
    if not all(map(is_dot, ink_of(drawing.strokes, item))) or box.diagonal > 2 * near:
        return False
    around = [other for other in drawing.near(box.grown(near / 2)) if other != item]
    wires = [lines_of(ink_of(drawing.strokes, other)) for other in around if other.label == WIRE]
    is_on_one = any(
        lines.dwithin(as_point(box.centre), _DOT_OFF_WIRE * box.diagonal + drawing.pixel) for lines in wires
    )
    return is_on_one and not any(other.is_text or other.label in (*GATES, "bubble") for other in around)


def adopt_wires(drawing: Drawing, near: float, blocks: Collection[int]) -> None:
    """`blocks` are the strokes that are known to be of blocks."""
    for item in drawing.shapes(*BLOCKS, *_LINES, OTHER, "ellipse"):
        is_run = item.label != "ellipse" and item.key not in blocks and _is_open_run(drawing, item, near)
        if is_run or (item.label not in PARTS and _is_junction(drawing, item, near)):
            wire = drawing.read_as(item.strokes, WIRE)
            drawing.merge([wire], WIRE, confidence=_SURE, alternatives=(Alternative(WIRE, _SURE),))


def demote_strays(drawing: Drawing, near: float) -> None:
    """One stroke that is nowhere near any other shape is only a line, until something is drawn at its end."""
    for wire in drawing.shapes(WIRE):
        around = drawing.near(drawing.box(wire).grown(_ALONE * near))
        if len(wire.strokes) == 1 and all(other.is_text or other == wire for other in around):
            drawing.put(replace(drawing.read_as(wire.strokes, "line"), confidence=wire.confidence, links=()))
