"""Mends a state machine: whole rings, double rings and start dots, and transitions that join them."""

from sketchapp.packs.mending.captions import mend_captions
from sketchapp.packs.mending.connectors import AT_NODE, connectors_in, course, head_of, joins
from sketchapp.packs.mending.measures import extent_of, gap_to, ink_of, is_filled
from sketchapp.packs.mending.outlines import double_rings, is_outline, mend_outlines, shed_strays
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
from sketchapp.packs.mending.walls import rules_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER

STATES = ("state", "final-state")
NODES = (*STATES, "start", "diamond")
_PLAIN = ("ellipse", "rectangle", "rounded-rectangle")
_SLOPPY = ("cloud", "hexagon", "parallelogram", "trapezium", "cylinder", "triangle")
_SMALLEST_DOT, _LARGEST_DOT = 7.0, 55.0  # pixels across
_ROUND = 1.7  # the greatest ratio of a dot's sides
_LARGEST_BULLS_EYE = 88.0  # pixels, from corner to corner
_OFF_CENTRE = 0.15  # of a bull's-eye's size
_LARGEST_PUPIL = 0.75  # of a bull's-eye's size
_LOOSELY = 1.5  # times the usual gap at a node
_SMALLEST_RING = 12  # pixels


def mend(drawing: Drawing) -> None:
    """States first, then the transitions that reach them."""
    scale_to_writing(drawing)
    shed_strays(drawing, (*_PLAIN, "double-ellipse"))
    mend_outlines(drawing, _PLAIN, (*_PLAIN, "double-ellipse", *NODES))
    double_rings(drawing, ("ellipse", "rounded-rectangle"), "double-ellipse")
    rename(drawing, dict.fromkeys(_PLAIN, "state") | {"double-ellipse": "final-state"})
    for item in free(drawing, drawing.reading) if len(drawing.shapes()) <= MOST_SHAPES else ():
        if is_current(drawing, item):
            _name_node(drawing, item)
    for item in free(drawing, drawing.shapes("state")):
        if _is_loop(drawing, item):
            regroup(drawing, item.strokes, "arrow")
    mend_connectors(drawing, NODES)
    for item in connectors_in(drawing):
        is_arrow = item.label == "arrow" or (head_of(drawing, item) and joins(drawing, item, NODES) == 2)
        if is_arrow and joins(drawing, item, NODES):
            relabel(drawing, item, "transition")
    mend_captions(drawing, STATES)


def _is_reached(drawing: Drawing, item: Item) -> bool:
    """Whether the tip of some connector is at this item."""
    ink, reach = extent_of(drawing, item), _LOOSELY * AT_NODE * drawing.pixel
    near = (other for other in connectors_in(drawing) if drawing.box(other).meets(ink.box.grown(reach)))
    return any(gap_to(ink, tip.place) < reach for other in near if other != item for tip in course(drawing, other).tips)


def _is_dot(drawing: Drawing, strokes: tuple[int, ...]) -> bool:
    box = extent_of(drawing, strokes).box
    shorter, longer = sorted((box.width / drawing.pixel, box.height / drawing.pixel))
    return (
        shorter > max(_SMALLEST_DOT, longer / _ROUND) and longer < _LARGEST_DOT and is_filled(ink_of(drawing, strokes))
    )


def _name_node(drawing: Drawing, item: Item) -> None:
    """Dots, bull's-eyes, and outlines too sloppy for the network to know."""
    if item in connectors_in(drawing) or (item.is_text and len(item.strokes) > 2):
        return
    box = drawing.box(item)
    if not item.is_text:
        outermost = max(item.strokes, key=lambda stroke: drawing.strokes[stroke].box.diagonal)
        inside = [other for other in drawing.near(box) if other != item and box.encloses(drawing.box(other))]
        pupil = tuple(stroke for part in (item, *inside) for stroke in part.strokes if stroke != outermost)
        is_small = box.diagonal < _LARGEST_BULLS_EYE * drawing.pixel
        if pupil and is_small and _is_bulls_eye(drawing, outermost, pupil) and not _has_way_out(drawing, item):
            regroup(drawing, (outermost, *pupil), "final-state", sure=True)
            return
    rings = (other for other in drawing.shapes(*STATES) if other != item and drawing.box(other).holds(box.centre))
    is_shading = any(drawing.box(ring).diagonal < 3 * box.diagonal for ring in rings)
    if _is_dot(drawing, item.strokes) and not is_shading and _has_way_out(drawing, item):
        regroup(drawing, item.strokes, "start", sure=True)
    elif _is_sloppy_outline(drawing, item) and held_by(drawing, item) and _is_reached(drawing, item):
        relabel(drawing, item, "state")


def _is_sloppy_outline(drawing: Drawing, item: Item) -> bool:
    if item.label == "table":  # a state may have its name ruled off
        return len(rules_of(ink_of(drawing, item))) <= 1
    return item.label in _SLOPPY or (item.label == OTHER and is_outline(ink_of(drawing, item)))


def _is_bulls_eye(drawing: Drawing, ring: int, pupil: tuple[int, ...]) -> bool:
    outer, inner = drawing.strokes[ring].box, extent_of(drawing, pupil).box
    is_central = (
        abs(inner.centre - outer.centre) < _OFF_CENTRE * outer.diagonal
        and inner.diagonal < _LARGEST_PUPIL * outer.diagonal
    )
    return is_central and is_outline(ink_of(drawing, [ring]), smallest=_SMALLEST_RING) and _is_dot(drawing, pupil)


def _has_way_out(drawing: Drawing, item: Item) -> bool:
    """Whether an arrow's tail is at this item."""
    ink, reach = extent_of(drawing, item), _LOOSELY * AT_NODE * drawing.pixel
    for other in connectors_in(drawing):
        if drawing.box(other).meets(ink.box.grown(reach)):
            tips = course(drawing, other).tips
            if any(far.head and not tail.head and gap_to(ink, tail.place) < reach for tail, far in (tips, tips[::-1])):
                return True
    return False


def _is_loop(drawing: Drawing, item: Item) -> bool:
    """An empty ring that is not quite closed, and stands on a state, is that state's transition to itself."""
    ink = extent_of(drawing, item)
    if held_by(drawing, item) or held_by(drawing, item, NODES):
        return False
    ends = max(drawing.paths(item), key=len)[[0, -1]].tolist()
    for other in drawing.shapes(*STATES):
        state = extent_of(drawing, other)
        stands_on = all(gap_to(state, end) < AT_NODE * drawing.pixel for end in ends)
        if other != item and stands_on and not state.box.holds(ink.box.centre) and held_by(drawing, other):
            return True
    return False
