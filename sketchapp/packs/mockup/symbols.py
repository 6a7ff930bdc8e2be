"""The controls of a mock-up."""

from sketchapp.packs.mockup.icons import ICONS
from sketchapp.recognition.vocabulary import Role, Symbol

_BOX = ("rectangle", "rounded-rectangle")
SYMBOLS = {
    "frame": Symbol(Role.NODE, (*_BOX, "table"), how="a box round controls"),
    "button": Symbol(Role.NODE, (*_BOX, "ellipse"), how="a box with a word in the middle"),
    "field": Symbol(Role.NODE, _BOX, how="a box that is empty, or written in at the left"),
    "checkbox": Symbol(Role.NODE, ("rectangle",), how="a small square, ticked or not, before its label"),
    "radio": Symbol(Role.NODE, ("ellipse",), how="a small ring, with a dot or not, before its label"),
    "drop-down": Symbol(Role.NODE, how="a box with a small triangle or a v at its right"),
    "sliders": Symbol(Role.NODE, movable=False, how="a line with a knob on it"),
    "switch": Symbol(Role.NODE, how="a small oval with a knob at one end"),
    "placeholder": Symbol(Role.NODE, how="a box with a cross from corner to corner, for a picture"),
    "squiggle": Symbol(Role.NODE, movable=False, how="a zigzag, for some text"),
    **{label: Symbol(Role.NODE, movable=False, how=icon.how) for label, icon in ICONS.items()},
}
CHOICES = ("checkbox", "radio", "switch")
INPUTS = ("field", "drop-down", "sliders")
