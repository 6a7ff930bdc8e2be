"""The symbols of an Euler diagram."""

from sketchapp.recognition.vocabulary import OTHER, Role, Symbol

SET, UNIVERSE, MEMBER, SHADING = "set", "universe", "member", "shading"
_NAME = r"[A-Z]|[A-Za-z]{3,}"
SYMBOLS = {
    SET: Symbol(
        Role.NODE,
        ("ellipse", "rectangle"),
        expects=_NAME + r"|[a-z]|\d+",
        movable=False,
        how="any closed curve, named at its edge",
    ),
    MEMBER: Symbol(Role.NODE, movable=False, how="a dot, a number or a word inside"),
    SHADING: Symbol(Role.MARK, ("shading",), how="hatch or scribble over any zones"),
    UNIVERSE: Symbol(Role.NODE, ("rectangle",), expects=_NAME, movable=False, how="a box round the sets"),
    OTHER: Symbol(Role.DRAWING),
}
