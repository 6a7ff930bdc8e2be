"""Mends a class diagram: one item for each box, and each relation named by what is drawn at its tip."""

import math

from sketchapp.packs.mending import tips
from sketchapp.packs.mending.boxes import mend_boxes, take_title_rules
from sketchapp.packs.mending.captions import mend_captions, name_from_outside
from sketchapp.packs.mending.connectors import connectors_in, course
from sketchapp.packs.mending.measures import extent_of, gap_to, ink_of
from sketchapp.packs.mending.outlines import is_outline
from sketchapp.packs.mending.pieces import mend_connectors
from sketchapp.packs.mending.regrouping import free, held_by, is_current, regroup, relabel, scale_to_writing
from sketchapp.packs.mending.relations import name_by_heads
from sketchapp.packs.mending.walls import rules_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER

BOXES = ("class", "note", "package")
LOLLIPOP = "ellipse"
RELATIONS = {
    (None, False): "association",
    (tips.OPEN, False): "directed-association",
    (tips.OPEN, True): "dependency",
    (tips.FILLED_TRIANGLE, False): "directed-association",
    (tips.FILLED_TRIANGLE, True): "dependency",
    (tips.TRIANGLE, False): "generalization",
    (tips.TRIANGLE, True): "realization",
    (tips.DIAMOND, True): "realization",  # no relation with a diamond is dashed
    (tips.DIAMOND, False): "aggregation",
    (tips.FILLED_DIAMOND, False): "composition",
}
_READ_AS_BOXES = (*BOXES, "table", "rounded-rectangle")
_ROUNDNESS = 0.07  # of its perimeter squared: the least area of a ring; a circle has 0.08 and a diamond 0.06
_LARGEST_TAB = 0.75  # of its package's width and height
_BOXY = 0.45  # of its bounds: the least that a tab encloses
_SMALLEST_LOLLIPOP = 8  # pixels
# In pixels.
_SMALLEST_CLASS = 45.0  # across, if nothing is written in it
_TAB_MISS = 14.0  # between a tab's corner and its package's
_LARGEST_LOLLIPOP = 50.0
_LOLLIPOP_GAP = 10.0


def mend(drawing: Drawing) -> None:
    """Boxes first, then the relations between them, then their writing."""
    scale_to_writing(drawing)
    mend_boxes(drawing, _READ_AS_BOXES)
    for box in free(drawing, drawing.shapes(*_READ_AS_BOXES)):
        if is_current(drawing, box):
            _name_box(drawing, box)
    take_title_rules(drawing, "class")
    _free_lollipops(drawing)
    mend_connectors(drawing, (*BOXES, LOLLIPOP))
    name_by_heads(drawing, BOXES, RELATIONS)
    _join_branches(drawing)
    mend_captions(drawing, BOXES)
    name_from_outside(drawing, drawing.shapes(LOLLIPOP, *BOXES))


def _name_box(drawing: Drawing, item: Item) -> None:
    box, pixel = drawing.box(item), drawing.pixel
    ink = ink_of(drawing, item)
    is_open = not is_outline(ink) and not rules_of(ink)
    if (is_open or box.diagonal < _SMALLEST_CLASS * pixel) and not held_by(drawing, item):
        relabel(drawing, item, OTHER)  # a piece of a relation, most likely
    elif tab := _tab_on(drawing, item):
        regroup(drawing, (*item.strokes, *tab.strokes), "package", sure=True)
    elif any(held_by(drawing, inner) for inner in held_by(drawing, item, _READ_AS_BOXES)):
        relabel(drawing, item, "package")
    elif item.label not in BOXES or (item.label == "note" and rules_of(ink_of(drawing, item))):
        relabel(drawing, item, "class")


def _tab_on(drawing: Drawing, body: Item) -> Item | None:
    """A small box, or three sides of one, on the left of the lid."""
    box, miss = drawing.box(body), _TAB_MISS * drawing.pixel
    if rules_of(ink_of(drawing, body)):
        return None
    for other in free(drawing, drawing.near(box.grown(miss))):
        ink = extent_of(drawing, other)
        sits = abs(ink.box.left - box.left) < miss and abs(ink.box.bottom - box.top) < miss
        is_small = (
            miss < ink.box.width < _LARGEST_TAB * box.width and miss / 2 < ink.box.height < _LARGEST_TAB * box.height
        )
        is_plain = not other.is_text and len(held_by(drawing, other)) < 2
        if sits and is_small and is_plain and ink.hull.area > _BOXY * ink.box.width * ink.box.height:
            return other
    return None


def _free_lollipops(drawing: Drawing) -> None:
    """A small ring on the far tip of a class's line is an interface, however it was grouped."""
    pixel, classes = drawing.pixel, [extent_of(drawing, item) for item in drawing.shapes("class")]
    for item in free(drawing, drawing.reading):
        for stroke in item.strokes if not item.is_text or len(item.strokes) == 1 else ():
            ring = extent_of(drawing, [stroke])
            is_round = ring.hull.area > _ROUNDNESS * ring.hull.length**2
            if ring.box.diagonal > _LARGEST_LOLLIPOP * pixel or not is_round or item.label in (LOLLIPOP, *BOXES):
                continue
            stands_off = all(gap_to(own, ring.box.centre) > ring.box.diagonal for own in classes)
            sticks = (tip for line in connectors_in(drawing) for tip in course(drawing, line).tips)
            is_held = any(gap_to(ring, tip.place) < _LOLLIPOP_GAP * pixel for tip in sticks)
            if (
                classes
                and stands_off
                and is_held
                and is_outline(ink_of(drawing, [stroke]), smallest=_SMALLEST_LOLLIPOP)
            ):
                regroup(drawing, [stroke], LOLLIPOP, sure=True)
                break


def _join_branches(drawing: Drawing) -> None:
    """Subclasses often share one triangle: a loose tip that lies on another relation ends on it."""
    relations = connectors_in(drawing)
    for item in relations:
        for tip in (tip for tip in course(drawing, item).tips if not tip.head):
            ends = drawing.reading.items_of(item.anchors)
            loose = "source" if item.source is None else "target" if item.target is None else None
            if not loose or any(gap_to(extent_of(drawing, end), tip.place) < _TAB_MISS * drawing.pixel for end in ends):
                continue
            gaps = (
                (gap_to(extent_of(drawing, other), tip.place), other.key)
                for other in relations
                if other.key != item.key
            )
            gap, key = min(gaps, default=(math.inf, 0))
            if gap < _LOLLIPOP_GAP * drawing.pixel:
                item = drawing.change(item, **{loose: key})
