"""Each figure's usual form, for a node that the user makes by choosing it rather than by drawing it."""

from dataclasses import replace

import numpy as np

from sketchapp.beautify import compound
from sketchapp.ink.geometry import Box, resample
from sketchapp.render import curves
from sketchapp.render.forms import DIAMOND, RECTANGLE, Form

_CORNERS = {
    "rectangle": RECTANGLE,
    "diamond": DIAMOND,
    "triangle": (0.5, 1 + 1j, 1j),
    "parallelogram": (0.18, 1, 0.82 + 1j, 1j),
    "trapezium": (0.18, 0.82, 1 + 1j, 1j),
    "hexagon": (0.18, 0.82, 1 + 0.5j, 0.82 + 1j, 0.18 + 1j, 0.5j),
}
_ROUNDING = 0.22  # of the shorter side
_INNER_RING = 0.06  # of the size, between a double ellipse's rings
_LID = 0.2  # of a cylinder's height
_HEAD = 0.13  # the radius of an actor's, of its height
_LIMBS = ([0.5 + 0.26j, 0.5 + 0.7j], [0.38j, 1 + 0.38j], [0.1 + 1j, 0.5 + 0.7j, 0.9 + 1j])  # its body, arms and legs


def standard_form(figure: str | None, box: Box) -> Form | None:
    """None for a figure that has no usual form, such as a table."""
    if figure in _CORNERS:
        return Form(figure, box, curves.polygon(_CORNERS[figure]))
    if figure in ("ellipse", "rounded-rectangle"):
        return Form(figure, box, rounding=_ROUNDING if figure == "rounded-rectangle" else 0.0)
    if not box.width or not box.height:
        return None
    # The figures that are drawn in parts are fitted to a perfect drawing of them.
    ring = curves.flattened(curves.ellipse(box))
    if figure == "cloud":
        forms = compound.cloud([ring])
    elif figure == "double-ellipse":
        inner = curves.ellipse(Box.around(box.places(np.array([_INNER_RING, 1 - _INNER_RING]) * (1 + 1j))))
        forms = compound.double_ellipse([ring, curves.flattened(inner)])
    elif figure == "cylinder":
        lid = curves.flattened(curves.ellipse(box._replace(bottom=box.top + _LID * box.height)))
        base = lid[lid.imag >= lid.imag.mean()] + 1j * (1 - _LID) * box.height
        forms = compound.cylinder([lid, resample(base, 1, 30, 30)])
    elif figure == "actor":
        head = curves.flattened(curves.disc(box.places([0.5 + 1j * _HEAD])[0], min(_HEAD * box.height, box.width / 2)))
        forms = compound.actor([head, *map(box.places, _LIMBS)])
    else:
        return None
    return next((replace(form, box=box) for form in forms), None)
