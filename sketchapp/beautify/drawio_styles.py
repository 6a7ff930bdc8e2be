"""For each figure, the style of the draw.io shape that looks like a given form of it; None if none does."""

import numpy as np
import shapely

from sketchapp.ink.geometry import Floats, Points, as_line
from sketchapp.render.forms import Form

_NOSES = {0.5 + 0j: "north", 0.5 + 1j: "south", 1 + 0.5j: "east", 0.5j: "west"}
_SIDES = {"north": "Top", "south": "Bottom", "east": "Right", "west": "Left"}  # a label keeps away from the nose
_ON_RULE = 0.02  # of a table's shorter side


def _corners(form: Form) -> Points:
    return np.zeros(1, complex) if form.pattern is None else form.pattern[::3].round(4)


def _cut(shares: Floats, length: float) -> float:
    """How far in from the start the last corner before the middle is."""
    return round(float(shares[shares < 0.5].max(initial=0)) * length, 2)


def rounded_rectangle(form: Form) -> str:
    return f"rounded=1;arcSize={round(100 * form.rounding)};"


def triangle(form: Form) -> str | None:
    nose = next((_NOSES[corner] for corner in _corners(form).tolist() if corner in _NOSES), None)
    if not nose:
        return None
    length = form.box.height if nose in ("north", "south") else form.box.width
    return f"triangle;direction={nose};anchorPointDirection=0;spacing{_SIDES[nose]}={round(length / 3, 2)};"


def parallelogram(form: Form) -> str:
    corners = _corners(form)
    lean = round(max(corners[0].real, 1 - corners[1].real) * form.box.width, 2)
    flip = "flipH=1;" if corners[0] == 0 else ""
    return f"shape=parallelogram;perimeter=parallelogramPerimeter;fixedSize=1;size={lean};anchorPointDirection=0;{flip}"


def hexagon(form: Form) -> str:
    corners, style = _corners(form), "shape=hexagon;perimeter=hexagonPerimeter2;fixedSize=1;anchorPointDirection=0;"
    if 0.5j in corners:
        return f"{style}size={_cut(corners.real, form.box.width)};"
    return f"{style}size={_cut(corners.imag, form.box.height)};direction=north;"


def trapezium(form: Form) -> str:
    corners, style = _corners(form), "shape=trapezoid;perimeter=trapezoidPerimeter;fixedSize=1;anchorPointDirection=0;"
    if np.isin(corners.imag, (0, 1)).all():
        return f"{style}size={_cut(corners.real, form.box.width)};direction={'west' if 0 in corners else 'east'};"
    return f"{style}size={_cut(corners.imag, form.box.height)};direction={'south' if 0 in corners else 'north'};"


def double_ellipse(form: Form) -> str:
    margin = (1 - form.text_share) * min(form.box.width, form.box.height) / 2
    return f"ellipse;shape=doubleEllipse;margin={round(margin, 2)};"


def cylinder(form: Form) -> str | None:
    has_bands = len(form.curves) > 2
    if has_bands or not form.text_box:
        return None
    return f"shape=cylinder3;boundedLbl=1;size={round(form.text_box.top * form.box.height / 2, 2)};"


def table(form: Form) -> str | None:
    """draw.io's tables have every rule."""
    ruled = form.lines.buffer(_ON_RULE * min(form.box.width, form.box.height))
    sides = [form.box.places(cell.places([0, 1, 1 + 1j, 1j, 0])) for column in form.cells for cell in column]
    is_whole = form.turn == 1 and shapely.covers(ruled, list(map(as_line, sides))).all()
    return "shape=table;childLayout=tableLayout;startSize=0;container=1;collapsible=0;" if is_whole else None
