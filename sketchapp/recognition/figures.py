"""The general symbols: what a drawing can be on any page, whatever its notation."""

from collections.abc import Collection, Mapping

from sketchapp.recognition.vocabulary import OTHER, Role, Symbol

_OUTLINES = (
    "rectangle", "rounded-rectangle", "ellipse", "triangle", "diamond", "parallelogram", "hexagon", "trapezium",
)  # fmt: skip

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


def with_general(symbols: Mapping[str, Symbol], replacing: Collection[str] = ()) -> dict[str, Symbol]:
    """A notation's own symbols, then the general ones for whatever is outside it.

    `replacing` names the general symbols that always mean one of the notation's, as a flowchart's rectangle is a step.
    """
    kept = (label for label in GENERAL_SYMBOLS if label not in symbols and label not in replacing)
    return {**symbols, **{label: GENERAL_SYMBOLS[label] for label in kept}}
