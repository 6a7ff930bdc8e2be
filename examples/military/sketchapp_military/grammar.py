"""Finds units in the ink. The general head knows none of these symbols, so all is done by geometry."""

from collections.abc import Iterator

import numpy as np

from sketchapp.beautify.claims import accounts_for
from sketchapp.ink.geometry import Box, path_length
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp_military.symbols import ECHELONS, FRAMES

_CORNERS = {"friendly": (0, 1, 1 + 1j, 1j, 0), "hostile": (0.5, 1 + 0.5j, 0.5 + 1j, 0.5j, 0.5)}  # in shares of a box
_SMALLEST_FRAME = 30.0  # pixels
_SLACK = 0.1  # of a frame's shorter side
_SURE = 0.9


def _side_of(ink: list[Stroke]) -> str | None:
    box = box_around(ink)
    shorter, paths = min(box.width, box.height), [stroke.points for stroke in ink]
    if shorter < max(_SMALLEST_FRAME * ink[0].pixel, box.diagonal / 3):
        return None
    return next((side for side in FRAMES if accounts_for([box.places(_CORNERS[side])], paths, _SLACK * shorter)), None)


def _frames(ink: list[Stroke]) -> Iterator[tuple[str, list[Stroke]]]:
    """A frame is up to four strokes that were drawn one after another."""
    start = 0
    while start < len(ink):
        runs = (ink[start : start + count] for count in range(1, 5))
        side, run = next(((side, run) for run in runs if (side := _side_of(run))), (None, ink[start : start + 1]))
        if side:
            yield side, run
        start += len(run)


def _is_straight(stroke: Stroke) -> bool:
    return abs(stroke.points[-1] - stroke.points[0]) > 0.85 * path_length(stroke.points)


def _arms(frame: Box, inside: list[Stroke]) -> Iterator[tuple[str, list[Stroke]]]:
    large = [stroke for stroke in inside if stroke.box.diagonal > 0.3 * frame.diagonal]
    diagonals = [stroke for stroke in large if _is_straight(stroke)]
    if len(diagonals) == 2:
        yield "infantry", diagonals
    if ovals := [stroke for stroke in large if abs(stroke.points[-1] - stroke.points[0]) < 0.4 * stroke.box.diagonal]:
        yield "armour", ovals
    central = [stroke for stroke in inside if abs(stroke.box.centre - frame.centre) < 0.15 * frame.diagonal]
    if dots := [each for each in central if each not in large and path_length(each.points) > 3 * each.box.diagonal]:
        yield "artillery", dots


def _echelon(frame: Box, above: list[Stroke]) -> str | None:
    slopes = [np.angle((stroke.points[-1] - stroke.points[0]) ** 2) / 2 for stroke in above if _is_straight(stroke)]
    if all(stroke.box.diagonal < 0.12 * frame.diagonal and not _is_long(stroke, frame) for stroke in above):
        mark, count = "dot", len(above)
    elif len(slopes) == len(above) and all(abs(slope) > 1.25 for slope in slopes):
        mark, count = "bar", len(above)
    elif len(slopes) == len(above) == 2 * sum(slope > 0 for slope in slopes):
        mark, count = "cross", len(above) // 2
    else:
        return None
    return ECHELONS[mark][count - 1] if 1 <= count <= 3 else None


def _is_long(stroke: Stroke, frame: Box) -> bool:
    return _is_straight(stroke) and stroke.box.diagonal > 0.07 * frame.diagonal


def _put(drawing: Drawing, label: str, ink: list[Stroke], of: int | None = None) -> None:
    drawing.put(Item("shape", tuple(stroke.id for stroke in ink), label, confidence=_SURE, of=of))


def mend(drawing: Drawing) -> None:
    """Makes items of each unit's frame, arms and echelon, and gives it the writing beside it."""
    ink = sorted(drawing.strokes.values(), key=lambda stroke: stroke.id)
    for side, outline in _frames(ink):
        frame, others = box_around(outline), [stroke for stroke in ink if stroke not in outline]
        over = Box(frame.left, frame.top - 0.5 * frame.height, frame.right, frame.top)
        marks = list(_arms(frame, [stroke for stroke in others if frame.holds(stroke.box.centre)]))
        above = [stroke for stroke in others if over.holds(stroke.box.centre)]
        if echelon := _echelon(frame, above):
            marks.append((echelon, above))
        _put(drawing, side, outline)
        for label, strokes in marks:
            _put(drawing, label, strokes, of=outline[0].id)
        for text in drawing.texts():
            if drawing.box(text).meets(frame.grown(0.4 * frame.height)):
                drawing.change(text, of=outline[0].id)
