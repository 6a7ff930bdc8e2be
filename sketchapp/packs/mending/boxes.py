"""Makes one item of each box, with its rules."""

from collections.abc import Sequence

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, from_xy
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.mending.measures import extent_of, is_straight, samples, share_near
from sketchapp.packs.mending.outlines import fits_snugly
from sketchapp.packs.mending.regrouping import held_by, is_current, regroup
from sketchapp.packs.mending.walls import CORNER, JOINT, OFFSET, ON_FRAME, SHORTEST_RULE, Frame, frames_in
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role

BOXES = ("rectangle", "rounded-rectangle", "table")
_ROUND = ("ellipse", "double-ellipse", "diamond", "cloud", "cylinder", "actor", "shading", "hexagon")
_ALONG = 0.7  # of a stroke lies along the frame that it belongs to
_WHOLE = 0.8  # of a whole outline's hull has ink
_WITHIN = 0.6  # of a stroke that does not lead away lies in its box
# The rest are in pixels.
_LONGER_THAN_LETTERS = 60.0
_PATCH = 30.0  # a stroke no larger than this may as well be a barb or a letter as a piece of a wall


def _may_be_wall(drawing: Drawing, item: Item, stroke: Stroke) -> bool:
    if item.is_text:
        return stroke.box.diagonal > _LONGER_THAN_LETTERS * stroke.pixel and is_straight(stroke.points)
    return not drawing.is_fixed(item) and set(drawing.vocabulary.symbol(item.label).figures).isdisjoint(_ROUND)


def mend_boxes(drawing: Drawing, known_as: Sequence[str] = BOXES) -> None:
    """Make one item of each box, with its rules.

    `known_as` are the labels that the network gives boxes. One that is pieced together takes the first.
    """
    boxes = drawing.shapes(*known_as)
    inner = {box.key for box in boxes if any(_doubles(drawing, box, outer) for outer in boxes)}
    candidates = [
        stroke
        for item in drawing.reading
        if item.key not in inner
        for stroke in (drawing.strokes[each] for each in item.strokes)
        if _may_be_wall(drawing, item, stroke)
    ]
    frames = list(frames_in(candidates, drawing.pixel))
    claimed: dict[int, tuple[float, int]] = {}
    for at, frame in enumerate(frames):
        reach = frame.box.grown(CORNER * drawing.pixel)
        for stroke in (stroke for stroke in candidates if reach.meets(stroke.box)):
            share = share_near(samples(stroke), frame.lines, ON_FRAME * drawing.pixel)
            if share > claimed.get(stroke.id, (_ALONG, 0))[0]:
                claimed[stroke.id] = share, at
    for at, frame in enumerate(frames):
        along = {stroke for stroke, (_, owner) in claimed.items() if owner == at}
        _make_box(drawing, frame, along, claimed.keys() - along, known_as)


def _doubles(drawing: Drawing, inner: Item, outer: Item) -> bool:
    """Whether it is a whole second outline within another, whose lids would pass for that one's rules."""
    if not fits_snugly(drawing.box(outer), drawing.box(inner)):
        return False
    own, theirs = extent_of(drawing, inner), extent_of(drawing, outer)
    rim = from_xy(shapely.get_coordinates(own.hull.segmentize(own.box.diagonal / 20)))
    is_whole = share_near(rim, own.lines, JOINT * drawing.pixel) > _WHOLE
    return is_whole and share_near(own.points, theirs.lines, ON_FRAME / 2 * drawing.pixel) < 0.5


def _make_box(drawing: Drawing, frame: Frame, along: set[int], taken: set[int], known_as: Sequence[str]) -> None:
    """`along` are the strokes that lie along the frame, and `taken` those that lie along others."""
    pixel, strokes = drawing.pixel, drawing.strokes
    large = {stroke for stroke in along if _is_a_side(strokes[stroke], pixel)} or along
    boxes = [item for item in drawing.reading.items_of(large) if item.label in known_as]
    is_large = frame.box.diagonal > _LONGER_THAN_LETTERS * pixel  # or it may be a head
    if not along or not (boxes or (is_large and (frame.closed or frame.rules))):
        return
    own = set(large)
    for item in drawing.reading.items_of(along):
        is_head = drawing.vocabulary.role(item.label) is Role.ARROW and not all(map(is_straight, drawing.paths(item)))
        if along.issuperset(item.strokes) and not is_head and not item.is_text:
            own.update(item.strokes)
        if item.label == "underline" and _underlines_a_member(drawing, item, frame):
            own.difference_update(item.strokes)
    for item in boxes:
        own.update(each for each in item.strokes if each not in taken and _may_stay(strokes[each], frame.box, pixel))
    if not own or not _covers(drawing, own, frame):
        return
    kept_label = boxes[0].label if len(boxes) == 1 and len(boxes[0].strokes) == len(own) else None
    made = regroup(drawing, own, kept_label or known_as[0])
    if made and (frame.closed or frame.rules) and held_by(drawing, made):
        regroup(drawing, own, made.label, sure=True)


def _is_a_side(stroke: Stroke, pixel: float) -> bool:
    """Rather than the barbs of an arrow that lie against one."""
    return stroke.box.diagonal > (_PATCH if is_straight(stroke.points) else _LONGER_THAN_LETTERS) * pixel


def _may_stay(stroke: Stroke, box: Box, pixel: float) -> bool:
    """What the network gave a box stays, unless it leads away. A lid or a wall that stands off does not."""
    own, is_small = stroke.box, stroke.box.diagonal < _PATCH * pixel
    if share_near(samples(stroke), shapely.box(*box), (ON_FRAME if is_small else OFFSET) * pixel) > _WITHIN:
        return True
    in_column = box.left - OFFSET * pixel < own.left and own.right < box.right + OFFSET * pixel
    at_side = min(own.right - box.left, box.right - own.left) < OFFSET * pixel
    return in_column and (at_side or own.width > SHORTEST_RULE * box.width)


def _underlines_a_member(drawing: Drawing, item: Item, frame: Frame) -> bool:
    """Rather than ruling off the name, or running from wall to wall."""
    box, joint = drawing.box(item), JOINT * drawing.pixel
    lines_above = sum(
        line.centre.imag < box.top and frame.box.holds(line.centre) for line in map(drawing.box, drawing.texts())
    )
    return lines_above > 1 and max(box.left - frame.box.left, frame.box.right - box.right) > joint


def _covers(drawing: Drawing, strokes: set[int], frame: Frame) -> bool:
    """A stroke that is half wall and half something else cannot be given to the box, which then lacks that wall."""
    points = np.concatenate([samples(drawing.strokes[stroke]) for stroke in strokes])
    middles = frame.box.places([0.5j, 1 + 0.5j])
    return bool(np.abs(points[:, None] - middles).min(axis=0).max() < CORNER * drawing.pixel)


def take_title_rules(drawing: Drawing, label: str) -> None:
    """Level strokes between a box's name and its list are its rule, though they stop short of the walls."""
    for node in drawing.shapes(label):
        box, lines = drawing.box(node), sorted(map(drawing.box, held_by(drawing, node)), key=lambda line: line.top)
        if len(lines) < 2 or not is_current(drawing, node):
            continue
        within = box.grown(JOINT * drawing.pixel)._replace(top=lines[0].centre.imag, bottom=lines[1].centre.imag)
        parts = [item for item in drawing.near(within) if not item.is_text and within.encloses(drawing.box(item))]
        parts = [item for item in parts if all(map(is_straight, drawing.paths(item)))]
        span = Box.union(map(drawing.box, parts)) if parts else None
        if span and span.width > max(SHORTEST_RULE * box.width, lines[0].width + JOINT * drawing.pixel):
            regroup(drawing, [stroke for part in (node, *parts) for stroke in part.strokes], label, sure=True)
