"""Mends a data model: entities in parts, small diamonds, keys' underlines, and the marks at the ends of lines."""

import math

import numpy as np
import shapely

from sketchapp.ink.geometry import Box
from sketchapp.packs.er.feet import FEET, feet_of, shaft_of
from sketchapp.packs.mending.boxes import BOXES, mend_boxes, take_title_rules
from sketchapp.packs.mending.captions import mend_captions, name_from_outside
from sketchapp.packs.mending.connectors import AT_NODE, connectors_in, course, joins
from sketchapp.packs.mending.measures import Extent, extent_of, gap_to, ink_of, is_straight, lies_in
from sketchapp.packs.mending.outlines import double_rings, is_outline, mend_outlines, misfits, shed_strays
from sketchapp.packs.mending.pieces import mend_connectors
from sketchapp.packs.mending.regrouping import (
    MOST_SHAPES,
    free,
    held_by,
    is_current,
    regroup,
    relabel,
    rename,
    scale_to_writing,
)
from sketchapp.packs.mending.tips import Tip
from sketchapp.packs.mending.walls import rules_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

MULTIVALUED, SPECIALISATION = "double-ellipse", "triangle"
NODES = ("entity", "attribute", "relationship", MULTIVALUED, SPECIALISATION)
_NAMES = {"rectangle": "entity", "ellipse": "attribute", "diamond": "relationship"}
_FIGURES = tuple(_NAMES)
_SLOPPY = ("rounded-rectangle", "parallelogram", "hexagon", "trapezium", "cloud", "cylinder")
_FIT_WEIGHT = 40.0  # nats for a misfit as large as the figure
_AGAINST_GRAMMAR = 2.5  # nats against a node whose lines go where its kind's do not
_FOOT_REACH = 80.0  # pixels from a line's end to its furthest mark
_FOOT_WIDTH = 30.0  # pixels from a line to the end of a mark, or from its end to its entity
_MOST_IN_FOOT = 4  # strokes
_OFF_WALL = 3.0  # pixels
_CONCEIVABLE = 0.1  # the network's chance that a stroke which it gave to an outline is an underline
_TRUSTED = 0.6  # the confidence past which a short line that joins two things is no foot
_SHORTEST_UNDERLINE = 14.0  # pixels
_SHORT_OF_WALLS = 21.0  # pixels by which an underline is narrower than its entity
_OVER_BASELINE = 0.15  # of a line's height: how far up into it an underline may run
_UNDERLINED = 0.6  # of the words' width and of the stroke's is in common
_STRADDLE = 0.3  # of a mark's width lies on each side of its line, at the least
_THROUGH = 0.2  # of a diamond's size: how near its middle a line that runs through it comes
_LEAST_CHANCE = 0.03  # added to the network's, so that it rules no figure out


def mend(drawing: Drawing) -> None:
    """Nodes first, then the marks on and in them, then the lines between them."""
    if len(drawing.shapes()) > MOST_SHAPES:
        rename(drawing, _NAMES | {"table": "entity"})
        return
    scale_to_writing(drawing)
    mend_boxes(drawing, (*BOXES, "entity"))
    shed_strays(drawing, ("ellipse", "diamond", MULTIVALUED))
    mend_outlines(drawing, _FIGURES, (*BOXES, *_FIGURES, *_SLOPPY, *NODES), may_be_empty=True)
    double_rings(drawing, ("ellipse",), MULTIVALUED)
    rename(drawing, _NAMES | {"table": "entity"} | dict.fromkeys(_SLOPPY, "attribute"))
    take_title_rules(drawing, "entity")
    _find_underlines(drawing)
    _gather_feet(drawing)
    mend_connectors(drawing, NODES)
    for node in free(drawing, drawing.shapes(*_NAMES.values())):
        _weigh_kind(drawing, node)
    for line in free(drawing, connectors_in(drawing)):
        _name_line(drawing, line)
    for diamond in drawing.shapes("relationship"):
        _link_to_line_through(drawing, diamond)
    mend_captions(drawing, NODES)
    name_from_outside(drawing, drawing.shapes("entity", "relationship"))


def _weigh_kind(drawing: Drawing, node: Item) -> None:
    """Entity, attribute or relationship: by the network, by the fit of each figure, and by what it is joined to."""
    ink = ink_of(drawing, node)
    lines = [other for other in drawing.reading.referrers(node) if not other.is_text]
    ends = [end.label for line in lines for end in drawing.reading.items_of(line.anchors) if end.key != node.key]
    if ends.count("entity") > 1 and not held_by(drawing, node) and not rules_of(ink):
        relabel(drawing, node, "relationship")  # only these go unnamed
        return
    if (node.label == "entity" and (rules_of(ink) or not is_outline(ink))) or not extent_of(drawing, node).hull.area:
        return
    is_odd = {
        "rectangle": bool(ends) and "relationship" not in ends and "attribute" not in ends,
        "ellipse": "entity" in ends and len(ends) - ends.count("attribute") > 1,
        "diamond": "relationship" in ends or (bool(ends) and len(ends) - ends.count("attribute") < 2),
    }
    chances, errors = drawing.chances(node.strokes), misfits(ink, _FIGURES)
    chances["ellipse"] += chances["rounded-rectangle"] / 2
    chances["rectangle"] += chances["rounded-rectangle"] / 2 + chances["table"]
    costs = {
        figure: _FIT_WEIGHT * errors[figure]
        - math.log(chances[figure] + _LEAST_CHANCE)
        + _AGAINST_GRAMMAR * is_odd[figure]
        for figure in _FIGURES
    }
    relabel(drawing, node, _NAMES[min(costs, key=costs.__getitem__)])


def _find_underlines(drawing: Drawing) -> None:
    """A level stroke just under writing, within a node and short of its walls, marks a key."""
    for node in drawing.shapes("entity", "attribute"):
        lines = sorted(held_by(drawing, node), key=lambda line: drawing.box(line).top)
        members = lines[node.label == "entity" :]  # a stroke under an entity's name rules it off
        for item in free(drawing, drawing.near(drawing.box(node))):
            if item.label == "underline" or (item.label == "entity" and item.key != node.key):
                continue
            for stroke in item.strokes:
                if _is_level_in(drawing, stroke, node) and any(_underlines(drawing, stroke, line) for line in members):
                    _take_underline(drawing, stroke, node)


def _take_underline(drawing: Drawing, stroke: int, node: Item) -> None:
    regroup(drawing, [stroke], "underline", sure=True)
    if stroke in node.strokes and (rest := drawing.reading.items_of(set(node.strokes) - {stroke})):
        drawing.change(rest[0], label=node.label, confidence=node.confidence)


def _is_level_in(drawing: Drawing, stroke: int, node: Item) -> bool:
    ink, area, pixel = drawing.strokes[stroke], extent_of(drawing, node), drawing.pixel
    if ink.box.width < max(_SHORTEST_UNDERLINE * pixel, 4 * ink.box.height) or not is_straight(ink.points):
        return False
    if stroke in node.strokes and drawing.chances([stroke])["underline"] < _CONCEIVABLE:
        return False
    spare = area.box.width - ink.box.width
    is_inside = area.hull.buffer(-_OFF_WALL * pixel).contains(shapely.Point(ink.box.centre.real, ink.box.centre.imag))
    return (
        is_inside
        and area.box.grown(AT_NODE * pixel).encloses(ink.box)
        and (node.label != "entity" or spare > _SHORT_OF_WALLS * pixel)
    )


def _underlines(drawing: Drawing, stroke: int, line: Item) -> bool:
    if not (letters := [other for other in line.strokes if other != stroke]):
        return False
    box, words = drawing.strokes[stroke].box, extent_of(drawing, letters).box
    shared = min(box.right, words.right) - max(box.left, words.left)
    baseline = float(np.median([drawing.strokes[letter].box.bottom for letter in letters]))
    is_under = baseline - _OVER_BASELINE * words.height < box.centre.imag < words.bottom + 0.5 * words.height
    return is_under and shared > _UNDERLINED * max(box.width, words.width)


def _gather_feet(drawing: Drawing) -> None:
    """Bars, rings and toes that lie across a line, by the entity that it ends at, belong to the line."""
    pixel, entities = drawing.pixel, [extent_of(drawing, item) for item in drawing.shapes("entity")]
    for line in sorted(connectors_in(drawing), key=lambda item: -drawing.box(item).diagonal):
        if not is_current(drawing, line) or drawing.box(line).diagonal < _FOOT_REACH / 2 * pixel:
            continue
        path, marks = course(drawing, line), set[int]()
        if not all(any(gap_to(entity, tip.place) < _FOOT_WIDTH * pixel for entity in entities) for tip in path.tips):
            continue
        for tip in path.tips:
            around = Box.at(tip.place, 0, 0).grown(_FOOT_REACH * pixel)
            for other in free(drawing, drawing.near(around)):
                if other != line and around.encloses(drawing.box(other)) and not held_by(drawing, other):
                    marks.update(other.strokes if _lies_across(drawing, other, tip, entities) else ())
        if marks:
            regroup(drawing, {*line.strokes, *marks}, "line")


def _lies_across(drawing: Drawing, mark: Item, tip: Tip, entities: list[Extent]) -> bool:
    ink = extent_of(drawing, mark)
    if any(lies_in(entity, ink.box.centre) for entity in entities) or mark.label in (
        "relationship",
        "entity",
        "underline",
    ):
        return False
    if len(drawing.reading.items_of(mark.anchors)) == 2 and mark.confidence > _TRUSTED:
        return False
    aside = ((ink.points - tip.place) / tip.heading).imag
    if mark.is_text:  # a cardinality is written to one side
        return len(mark.strokes) <= _MOST_IN_FOOT and bool(min(aside.max(), -aside.min()) > _STRADDLE * np.ptp(aside))
    return bool(np.abs(aside).min() < 4 * drawing.pixel and np.abs(aside).max() < _FOOT_WIDTH * drawing.pixel)


def _name_line(drawing: Drawing, line: Item) -> None:
    if joins(drawing, line, ("entity",)) < 2:
        if line.label == "arrow" and joins(drawing, line, NODES) == 2 and not _has_head(drawing, line):
            relabel(drawing, line, "line")
        return
    ink, source = ink_of(drawing, line), extent_of(drawing, drawing.reading.item_of(line.source) or line)
    feet = feet_of(ink, min(shaft_of(ink)[[0, -1]].tolist(), key=lambda tip: gap_to(source, tip)))
    if not any(foot.is_marked for foot in feet):
        return
    label = FEET[sum(foot.many for foot in feet)]
    if feet[0].many and not feet[1].many:  # it goes from the one to the many
        line = drawing.change(line, source=line.target, target=line.source)
    relabel(drawing, line, label, sure=True)


def _link_to_line_through(drawing: Drawing, diamond: Item) -> None:
    """Some people join two entities first, and then draw the diamond on the line."""
    box = drawing.box(diamond)
    for line in connectors_in(drawing):
        if (
            joins(drawing, line, ("entity",)) == 2
            and gap_to(extent_of(drawing, line), box.centre) < box.diagonal * _THROUGH
        ):
            drawing.change(line, links=(diamond.key,))


def _has_head(drawing: Drawing, line: Item) -> bool:
    return any(tip.head for tip in course(drawing, line).tips)
