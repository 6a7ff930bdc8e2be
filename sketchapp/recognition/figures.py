"""The general symbols: what a drawing can be on any page, whatever its notation."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import Points, from_xy, hull_of, simplify
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol

_OUTLINES = (
    "rectangle", "rounded-rectangle", "ellipse", "triangle", "diamond", "parallelogram", "hexagon", "trapezium",
)  # fmt: skip
_OBLONG, _SQUARE_CORNERED = 1.45, 0.88  # a ratio of sides; the share of its tightest rectangle that a figure fills
_TREMOR = 1.5  # pixels
_HEAD_TURN = 1.2  # radians: the least by which the pen turns to draw a head

GENERAL_SYMBOLS = {
    "line": Symbol(Role.LINE, ("line",), how="straight, curved or elbowed; solid or dashed"),
    "arrow": Symbol(Role.ARROW, ("arrow",), how="one head or two, added at once or later"),
    **{figure: Symbol(Role.NODE, (figure,), how="in any number and order of strokes") for figure in _OUTLINES},
    "double-ellipse": Symbol(Role.NODE, ("double-ellipse",), how="one ring close inside another"),
    "cylinder": Symbol(Role.NODE, ("cylinder",), how="a lid, two sides and a curved base"),
    "cloud": Symbol(Role.NODE, ("cloud",), how="a ring of bumps"),
    "actor": Symbol(Role.NODE, ("actor",), how="a stick figure"),
    "table": Symbol(Role.NODE, ("table",), how="rows, columns or both, with or without a frame"),
    "underline": Symbol(Role.MARK, ("underline",), how="under some words"),
    "strike": Symbol(Role.MARK, ("strike",), how="through some words"),
    "brace": Symbol(Role.MARK, ("brace",), how="beside, over or under what it gathers"),
    "shading": Symbol(Role.MARK, ("shading",), how="hatch or scribble over an area"),
    OTHER: Symbol(Role.DRAWING),
}


def is_oblong(points: Points) -> bool:
    """Whether the points outline a rectangle, at any angle, whose sides are plainly unequal. No diamond's do."""
    hull = hull_of(points)
    frame = shapely.oriented_envelope(hull)
    if not frame.area:
        return False
    sides = np.abs(np.diff(from_xy(shapely.get_coordinates(frame))))
    return bool(sides.max() > _OBLONG * sides.min() and hull.area > _SQUARE_CORNERED * frame.area)


def _is_turned_box(ink: Sequence[Stroke]) -> bool:
    """People draw diamonds so loosely that the network takes a turned rectangle for one. Its sides tell them apart."""
    return is_oblong(np.concatenate([stroke.points for stroke in ink]))


def _is_headless(ink: Sequence[Stroke]) -> bool:
    """One stroke that never turns sharply has no head, however much its place among other things says arrow."""
    if len(ink) > 1:
        return False
    runs = np.diff(simplify(ink[0].points, _TREMOR * ink[0].pixel))
    return bool((np.abs(np.angle(runs[1:] * runs[:-1].conj())) < _HEAD_TURN).all())


# A label, the one that the network most mistakes for it, and a test that the ink is the second.
LOOK_ALIKES: dict[str, tuple[str, Callable[[Sequence[Stroke]], bool]]] = {
    "diamond": ("rectangle", _is_turned_box),
    "arrow": ("line", _is_headless),
}


def with_general(symbols: Mapping[str, Symbol], replacing: Collection[str] = ()) -> dict[str, Symbol]:
    """A notation's own symbols, then the general ones for whatever is outside it.

    `replacing` names the general symbols that always mean one of the notation's, as a flowchart's rectangle is a step.
    """
    kept = (label for label in GENERAL_SYMBOLS if label not in symbols and label not in replacing)
    return {**symbols, **{label: GENERAL_SYMBOLS[label] for label in kept}}
