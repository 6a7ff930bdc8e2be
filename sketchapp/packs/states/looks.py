"""The start dot and the bull's-eye. Other states have the general looks."""

from sketchapp.beautify import fitting, nodes
from sketchapp.beautify.diagram import Diagram, remembered
from sketchapp.ink.geometry import Box
from sketchapp.packs.mending.measures import is_filled
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.forms import Form
from sketchapp.render.scene import SOLID, Mark

_PUPIL = 0.55  # of a bull's-eye's width
_ROUND = 2.0  # the ratio of sides within which a dot is made a circle


class StatesDiagram(Diagram):
    """Adds the two filled symbols to the general looks."""

    own_looks = ("start", "final-state")

    @remembered
    def is_bulls_eye(self, item: Item) -> bool:
        """Whether it is a final state drawn as a ring round a filled dot, rather than as two rings."""
        _, *inner = sorted(self.ink(item), key=lambda stroke: -stroke.box.diagonal)
        return item.label == "final-state" and bool(inner) and is_filled(tuple(inner))

    def own_form(self, item: Item) -> Form | None:
        if item.label == "final-state" and not self.is_bulls_eye(item):
            return nodes.true_form(self, item)
        box = fitting.squared(self.box(item), _ROUND)
        return Form("ellipse", box) if box.width and box.height else None

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """A disc, a ring round a disc, or a double ring."""
        if not (layout := self.layout(item)) or (item.label == "final-state" and not self.is_bulls_eye(item)):
            return self.shape_marks(item)
        box = layout.form.box
        if item.label == "start":
            return (self.line(item, layout.form.curve, SOLID),)
        pupil = curves.ellipse(Box.at(box.centre, _PUPIL * box.width, _PUPIL * box.height))
        return self.line(item, layout.form.curve), self.line(item, pupil, SOLID)
