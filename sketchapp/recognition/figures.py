"""The general symbols: what a drawing can be on any page, whatever its notation."""

from collections.abc import Collection, Mapping

import numpy as np
import shapely

from sketchapp.ink.geometry import Points, from_xy, hull_of
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol

_OUTLINES = (
    "rectangle", "rounded-rectangle", "ellipse", "triangle", "diamond", "parallelogram", "hexagon", "trapezium",
)  # fmt: skip
_OBLONG, _SQUARE_CORNERED = 1.45, 0.88  # a ratio of sides; the share of its tightest rectangle that a figure fills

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


def with_general(symbols: Mapping[str, Symbol], replacing: Collection[str] = ()) -> dict[str, Symbol]:
    """A notation's own symbols, then the general ones for whatever is outside it.

    `replacing` names the general symbols that always mean one of the notation's, as a flowchart's rectangle is a step.
    """
    kept = (label for label in GENERAL_SYMBOLS if label not in symbols and label not in replacing)
    return {**symbols, **{label: GENERAL_SYMBOLS[label] for label in kept}}
