"""Lifelines, which are upright and stop at their bars; the bars; and frames with their tabs."""

import numpy as np

from sketchapp.beautify import claims, fitting
from sketchapp.beautify.diagram import Diagram, Layout
from sketchapp.ink.geometry import Box, distances_to, path_length
from sketchapp.packs.mending.measures import extent
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import Mark

_FEWEST_DASHES, _LONGEST_DASH = 3, 60.0  # in a dashed lifeline; pixels
_OFF_FRAME = 8.0  # pixels: ink further inside a frame is its tab
_TAB_CUT = 0.3  # of a tab's height


class SequenceDiagram(Diagram):
    """Adds lifelines, bars and frames to the general looks."""

    own_looks = ("lifeline", "activation", "frame")

    def own_form(self, item: Item) -> Form | None:
        """A level box. A lifeline has none."""
        if item.label == "lifeline":
            return None
        if item.label == "frame":
            form = fitting.fit(("rectangle",), self.paths(item))
            return form and Form("rectangle", form.box, curves.polygon(RECTANGLE))
        box = self.box(item)
        return Form("rectangle", box, curves.polygon(RECTANGLE)) if box.width and box.height else None

    def own_layout(self, item: Item, form: Form) -> Layout:
        """Nothing is centred in either."""
        points, drawn = extent(tuple(self.ink(item))).points, self.fitted(item) or form
        inside = points[distances_to(drawn.outline, points) > _OFF_FRAME * self.pixel(item)]
        inside = inside[[drawn.box.holds(point) for point in inside.tolist()]] if len(inside) else inside
        if item.label != "frame" or len(inside) < _OFF_FRAME:
            return Layout(form)
        size = complex(inside.real.max(), inside.imag.max()) - drawn.box.corner
        cut = _TAB_CUT * size.imag
        tab = form.box.corner + np.array([size.real, size - 1j * cut, size - cut, 1j * size.imag])
        return Layout(form, details=(curves.polyline(tab),))

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """None if a bar or a frame has ink that its clean form would hide."""
        if item.label == "lifeline":
            return self._lifeline(item)
        marks = self.shape_marks(item)
        if not (layout := self.layout(item)) or self.has_moved(item):
            return marks
        shown = [*layout.form.paths, *map(curves.flattened, layout.details)]
        slack = claims.outline_slack(layout.form.box, self.pixel(item))
        return marks if claims.accounts_for(shown, self.paths(item), slack) else None

    def _lifeline(self, item: Item) -> tuple[Mark, ...] | None:
        box, pixel, paths = self.box(item), self.pixel(item), self.paths(item)
        x = float(np.median(extent(tuple(self.ink(item))).points.real))
        if max(x - box.left, box.right - x) > claims.line_slack(box, pixel):
            return self.shape_marks(item)  # it leans too far for its messages to reach an upright one
        dashed = len(paths) >= _FEWEST_DASHES and np.median(list(map(path_length, paths))) < _LONGEST_DASH * pixel
        bars = [self.box(bar) for bar in self.near(Box(x, box.top, x, box.bottom)) if bar.label == "activation"]
        stretches, y = [], box.top
        for top, bottom in [*sorted((bar.top, bar.bottom) for bar in bars), (box.bottom, box.bottom)]:
            stretches += [curves.polyline([complex(x, y), complex(x, top)])] if top > y else []
            y = max(y, bottom)
        return tuple(self.line(item, stretch, dashed=bool(dashed)) for stretch in stretches) or None
