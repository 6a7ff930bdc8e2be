"""A unit is a frame, with its arms drawn inside it and its echelon above."""

from sketchapp.recognition.vocabulary import Role, Symbol

FRAMES = {"friendly": "rectangle", "hostile": "diamond"}  # the general figure that each is drawn as
ARMS = {"infantry": "two diagonals", "armour": "an oval", "artillery": "a filled dot"}
# What one, two and three of each mark stand for.
ECHELONS = {
    "dot": ("squad", "section", "platoon"),
    "bar": ("company", "battalion", "regiment"),
    "cross": ("brigade", "division", "corps"),
}
MARKS_OF = {name: (mark, count) for mark, names in ECHELONS.items() for count, name in enumerate(names, 1)}

SYMBOLS = {
    **{side: Symbol(Role.NODE, (figure,), movable=False, how=f"a {figure}") for side, figure in FRAMES.items()},
    **{arm: Symbol(Role.MARK, how=f"{how} in the frame") for arm, how in ARMS.items()},
    **{name: Symbol(Role.MARK, how=f"{count} × {mark}, over the frame") for name, (mark, count) in MARKS_OF.items()},
}
