"""Entities with or without rules, and lines with crow's feet."""

from sketchapp.beautify.diagram import Diagram, remembered
from sketchapp.beautify.tracing import Trace
from sketchapp.ink.geometry import heading
from sketchapp.packs.er.feet import FEET, Foot, feet_of, foot_curves, shaft_of
from sketchapp.recognition.reading import Item
from sketchapp.render.scene import Mark


def _sign(foot: Foot) -> str | None:
    if foot.many:
        return "zero or many" if foot.optional else "one or many" if foot.bars else "many"
    return "zero or one" if foot.optional else (None, "one", "only one")[min(foot.bars, 2)]


class ErDiagram(Diagram):
    """Adds crow's feet to the general looks."""

    own_looks = FEET

    @remembered
    def traced(self, item: Item) -> Trace:
        """Crow's feet are no heads, and no stray ink either."""
        found = super().traced(item)
        if item.label not in FEET or item.accepted:
            return found
        shaft = shaft_of(tuple(self.ink(item)))
        is_backwards = abs(shaft[0] - found.shaft[0]) > abs(shaft[-1] - found.shaft[0])
        return Trace(shaft[::-1] if is_backwards else shaft, (None, None), (0, 0), False, False)

    @remembered
    def feet(self, item: Item) -> tuple[Foot, Foot]:
        """At its source and at its target. The label says which are many, so that correcting it corrects them."""
        first, last = feet_of(tuple(self.ink(item)), complex(self.traced(item).shaft[0]))
        many = FEET.index(item.label or "")
        source_is_many = many == 2 or (many == 1 and first.many and not last.many)
        return first._replace(many=source_is_many), last._replace(many=many == 2 or (many == 1 and not source_is_many))

    def end_signs(self, item: Item) -> tuple[str | None, str | None]:
        if item.label not in FEET:
            return super().end_signs(item)
        source, target = self.feet(item)
        return _sign(source), _sign(target)

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """The clean line, with the marks that were drawn at each end."""
        if not (connector := self.connector(item)):
            return None
        points, marks = connector.course.points, [connector.course.curve]
        for foot, (tip, before) in zip(self.feet(item), (points[:2], points[::-1][:2]), strict=True):
            marks += foot_curves(foot, tip, heading(before - tip), self.pixel(item))
        return tuple(self.line(item, curve) for curve in marks)
