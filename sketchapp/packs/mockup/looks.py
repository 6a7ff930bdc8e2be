"""How each control is set, as its ink shows, and its clean look."""

import numpy as np

from sketchapp.beautify import claims
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.beautify.fitting import squared
from sketchapp.ink.geometry import Box, Points, distances_to
from sketchapp.packs.mending.measures import extent, is_filled
from sketchapp.packs.mending.outlines import is_outline
from sketchapp.packs.mockup.icons import ICONS
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import SOLID, Mark

_RECTANGLE = curves.polygon(RECTANGLE)
_MIDDLE = Box(0.3, 0.3, 0.7, 0.7)  # of a choice: ink here marks it
_TICK = np.array([0.2 + 0.52j, 0.42 + 0.76j, 0.82 + 0.26j])
_ICON_SLACK = 0.2  # of an icon's size: how far its ink and its clean lines may part
_SQUARE_WITHIN = 1.35  # the ratio of sides within which a choice or an icon is made square
_OFF_TRACK = 3.5  # pixels: a slider's ink further from its line is its knob
_SMALLEST_KNOB = 5.0  # pixels of radius
_CLOSING = 0.4  # of an outline's size: the most between its two ends
_OUTLINE = 0.6  # of a choice's size is its outline, at the least
_OFF_RIM = 0.2  # of a switch's height: ink further from its outline is its knob
_THICK = 0.6  # of a slider's greatest thickness: where it is thicker is its knob
_WAVE = 1.2  # of a squiggle's height
_KNOB = 0.68  # of a switch's radius
_OPENERS_ACROSS = 2.5  # the fewest that a drop-down has room for
_OPENER_INSET = 0.55  # of the room for a drop-down's triangle
_OPENER = [-0.17 - 0.1j, 0.17 - 0.1j, 0.13j]  # its corners, in the same measure
_RADIO_DOT = 0.22  # its radius, as a share of the button's width


class MockupDiagram(Diagram):
    """Adds the controls that are more than a box to the general looks."""

    own_looks = ("checkbox", "radio", "drop-down", "sliders", "switch", "placeholder", "squiggle", *ICONS)

    def _points(self, item: Item) -> Points:
        return extent(tuple(self.ink(item))).points

    @remembered
    def _outline(self, item: Item) -> Box:
        """Without a tick's tail, which may stick out."""
        strokes = sorted(self.ink(item), key=lambda stroke: stroke.id)
        is_closed = abs(strokes[0].points[0] - strokes[0].points[-1]) < _CLOSING * strokes[0].box.diagonal
        is_most = strokes[0].box.diagonal > _OUTLINE * self.box(item).diagonal
        return strokes[0].box if is_closed and is_most else self.box(item)

    @remembered
    def is_on(self, item: Item) -> bool:
        """Whether a check box or a radio button is marked, or a switch has its knob on the right."""
        box, points = self._outline(item), self._points(item)
        if item.label != "switch":
            return any(map(_MIDDLE.holds, box.shares(points).tolist()))
        rim = Form("switch", box, rounding=0.5).outline
        inner = points[distances_to(rim, points) > _OFF_RIM * box.height]
        return bool(len(inner)) and bool(inner.real.mean() > box.centre.real)

    @remembered
    def knob(self, item: Item) -> Box:
        """A slider's."""
        points, box = self._points(item), self.box(item)
        columns = np.rint((points.real - box.left) / (2 * _OFF_TRACK * self.pixel(item))).astype(int)
        thickness = np.array([np.ptp(points.imag[columns == at]) if at in columns else 0 for at in columns.tolist()])
        thick = Box.around(points[thickness >= _THICK * thickness.max()])
        size = max(thick.height, 2 * _SMALLEST_KNOB * self.pixel(item))
        return Box.at(thick.centre, size, size)

    def _has_dot(self, radio: Item) -> bool:
        """Rather than some other sign in its ring."""
        _, *inner = sorted(self.ink(radio), key=lambda stroke: -stroke.box.diagonal)
        is_speck = bool(inner) and extent(tuple(inner)).box.diagonal < self.box(radio).diagonal / 3
        return not inner or is_speck or is_filled(tuple(inner)) or is_outline(tuple(inner), smallest=4)

    def value(self, item: Item) -> float:
        """A slider's, from 0 to 1."""
        return float(self.box(item).shares(np.array([self.knob(item).centre])).real[0])

    def own_form(self, item: Item) -> Form | None:
        """The outline, or for a control with none, the lines that stand for it."""
        box = self.box(item)
        if not box.width or not box.height:
            return None
        if item.label in ("checkbox", "radio"):
            square = squared(self._outline(item), _SQUARE_WITHIN)
            return Form("rectangle", square, _RECTANGLE) if item.label == "checkbox" else Form("ellipse", square)
        if item.label == "switch":
            return Form("rounded-rectangle", box, rounding=0.5)
        if item.label in ("drop-down", "placeholder"):
            return Form("rectangle", box, _RECTANGLE)
        return Form("rectangle", box, _RECTANGLE, drawing=self._lines(item), text_share=0)

    def _lines(self, item: Item) -> tuple[Points, ...]:
        """Of what has no outline, in shares of its box."""
        if item.label in ICONS:
            return ICONS[item.label].lines
        box = self.box(item)
        if item.label == "squiggle":
            count = 2 * max(round(box.width / box.height / _WAVE), 1) + 1
            return (curves.polyline(np.linspace(0, 1, count) + 1j * (1 - np.arange(count) % 2)),)
        knob = self.knob(item)
        y = knob.centre.imag
        runs = [(start, end) for start, end in ((box.left, knob.left), (knob.right, box.right)) if start < end]
        track = (curves.polyline([complex(start, y), complex(end, y)]) for start, end in runs)
        return tuple(box.shares(curve) for curve in (curves.ellipse(knob), *track))

    def own_layout(self, item: Item, form: Form) -> Layout:
        """Adds the tick, cross, knob or opener. Writing stays where it is."""
        box, details = form.box, list[Points]()
        if item.label == "checkbox" and self.is_on(item):
            details = [curves.polyline(box.places(_TICK))]
        elif item.label == "placeholder":
            details = [curves.polyline(box.places(ends)) for ends in ([0, 1 + 1j], [1, 1j])]
        elif item.label == "switch":
            radius = min(box.width, box.height) / 2
            x = box.right - radius if self.is_on(item) else box.left + radius
            details = [curves.disc(complex(x, box.centre.imag), _KNOB * radius)]
        elif item.label == "drop-down":
            size = min(box.height, box.width / _OPENERS_ACROSS)
            middle = complex(box.right - _OPENER_INSET * size, box.centre.imag)
            details = [curves.polygon(middle + size * np.array(_OPENER))]
        return Layout(form, details=tuple(details))

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """None if the clean control is too unlike its ink."""
        if not (layout := self.layout(item)):
            return None
        box, lines = layout.form.box, [*layout.form.curves, *layout.details]
        slack = _ICON_SLACK * max(min(box.width, box.height), box.diagonal / 6) + 3 * self.pixel(item)
        slack *= 2 if item.label in ("drop-down", "squiggle") else 1  # whose details are drawn in many ways
        marks = [self.line(item, curve) for curve in lines]
        if item.label == "radio" and self.is_on(item):
            if not self._has_dot(item):
                return None
            marks.append(self.line(item, curves.disc(box.centre, _RADIO_DOT * box.width), SOLID))
        shown = [curves.flattened(mark.curve) for mark in marks]
        is_true = self.has_moved(item) or item.pinned or claims.accounts_for(shown, self.paths(item), slack)
        return tuple(marks) if is_true else None
