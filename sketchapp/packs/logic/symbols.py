"""The symbols of a circuit, and the families that they fall into."""

from sketchapp.recognition.vocabulary import OTHER, Role, Symbol

WIRE, BUBBLE, BOX, FLIP_FLOP, MULTIPLEXER = "wire", "bubble", "box", "flip-flop", "multiplexer"
GATES = ("and", "or", "not", "nand", "nor", "xor", "xnor")
INVERTING = ("not", "nand", "nor", "xnor")
WITH_BUBBLE = {"and": "nand", "or": "nor", "xor": "xnor"}
BLOCKS = (BOX, FLIP_FLOP, MULTIPLEXER)
PARTS = (*GATES, BUBBLE, *BLOCKS)
CONDUCTORS = (WIRE, "arrow")  # an arrow conducts only if it is linked

_PIN_NAMES = r"(?i:clk|ck|clr|pre|en|rst|set|ff|dff)|[DJKTSRQCE]\d?"
_HOW = {
    "and": "a flat back and a round nose", "or": "a hollow back and a pointed nose", "not": "a triangle with a bubble",
    "nand": "AND with a bubble", "nor": "OR with a bubble", "xor": "OR with a second back", "xnor": "XOR with a bubble",
}  # fmt: skip
SYMBOLS = {
    **{gate: Symbol(Role.NODE, how=how) for gate, how in _HOW.items()},
    BUBBLE: Symbol(Role.NODE, ("ellipse",), movable=False, how="inverts an input, an output or a clock"),
    BOX: Symbol(Role.NODE, ("rectangle",), how="round a name; or a block, with its pins named inside"),
    WIRE: Symbol(Role.NET, ("line",), how="name its end, or write 0 or 1; a bar over a name inverts it"),
    FLIP_FLOP: Symbol(
        Role.NODE, expects=_PIN_NAMES, movable=False, how="a box with a wedge for the clock; D, J K, T or S R, and Q"
    ),
    MULTIPLEXER: Symbol(
        Role.NODE,
        ("trapezium",),
        expects=r"[01]{1,3}|[IDS]?\d|MUX",
        movable=False,
        how="a trapezium, selected from a slanting side",
    ),
    OTHER: Symbol(Role.DRAWING),
}
