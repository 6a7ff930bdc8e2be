"""The order in which things are painted: one for the canvas and every export."""

from collections.abc import Iterable
from typing import Generic, NamedTuple, TypeVar

from sketchapp.ink.stroke import Stroke
from sketchapp.render.scene import SOLID, Line, Mark, Photo, Text

T = TypeVar("T")
_COVER, _HIGHLIGHT, _SHAPE, _INK, _TEXT = range(5)


class Layer(NamedTuple, Generic[T]):
    """Something to paint, with the marks by which its place in the order is judged."""

    thing: T
    marks: tuple[Mark, ...]
    depth: int
    is_reordered: bool = False  # whether the user gave it its depth


def _tier(first: Mark) -> int:
    if isinstance(first, Stroke):
        return _COVER if first.style.fill else _HIGHLIGHT if first.style.highlighter else _INK
    if isinstance(first, Photo) or (isinstance(first, Line) and first.fill not in (None, SOLID)):
        return _COVER
    return _TEXT if isinstance(first, Text) else _SHAPE


def back_to_front(layers: Iterable[Layer[T]]) -> list[Layer[T]]:
    """By depth, wherever that shows: at a fill, a picture, or something that has been reordered.

    Between those, highlighter goes under clean shapes, those under ink, and ink under type.
    """
    tiered = [(layer, _tier(layer.marks[0])) for layer in layers if layer.marks]
    # At one depth, a container goes behind what it holds.
    tiered.sort(key=lambda pair: (pair[0].depth, pair[1], -pair[0].marks[0].box.diagonal if pair[1] == _COVER else 0))
    run, ranks = 0, list[tuple[int, int, int]]()
    for layer, tier in tiered:
        run += tier == _COVER or layer.is_reordered
        ranks.append((run, _COVER if layer.is_reordered else tier, len(ranks)))
    return [tiered[at][0] for _, _, at in sorted(ranks)]
