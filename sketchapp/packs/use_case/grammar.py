"""Mends a use-case diagram: whole stick figures, cases, the boundary round them, and what joins them."""

from sketchapp.ink.geometry import Box
from sketchapp.packs.mending import tips
from sketchapp.packs.mending.boxes import BOXES, mend_boxes
from sketchapp.packs.mending.captions import mend_captions, name_from_outside
from sketchapp.packs.mending.measures import extent_of, ink_of
from sketchapp.packs.mending.outlines import is_outline, mend_outlines, shed_strays
from sketchapp.packs.mending.pieces import mend_connectors
from sketchapp.packs.mending.regrouping import free, held_by, regroup, relabel, scale_to_writing
from sketchapp.packs.mending.relations import name_by_heads
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

SYSTEM = "rectangle"  # an actor that is no person
NODES = ("actor", "use-case", "boundary", SYSTEM)
RELATIONS = {
    (None, False): "association",
    (tips.OPEN, False): "directed-association",
    (tips.FILLED_TRIANGLE, False): "directed-association",
    (tips.OPEN, True): "dependency",
    (tips.FILLED_TRIANGLE, True): "dependency",
    (tips.TRIANGLE, True): "dependency",
    (tips.TRIANGLE, False): "generalization",
}
_ROUND = ("ellipse", "rounded-rectangle", "cloud", "hexagon", "double-ellipse", "cylinder")
_NO_LIMBS = ("use-case", "ellipse", "shading")
_MOST_LIMBS = 8  # strokes
_SMALLEST_HEAD, _LARGEST_HEAD = 9.0, 70.0  # pixels across
_BODY = Box(-1.9, 0.3, 1.9, 5.5)  # about the middle of the head, in head sizes
_SHORTEST_BODY = 1.3  # in head sizes
_NECK_GAP = 0.4  # in head sizes
_FEET = 0.15  # of the body's height
_STRIDE = 0.2  # in head sizes, to each side


def mend(drawing: Drawing) -> None:
    """Actors come first, or their heads would pass for cases."""
    scale_to_writing(drawing)
    _find_actors(drawing)
    mend_boxes(drawing)
    shed_strays(drawing, ("ellipse",))
    mend_outlines(drawing, ("ellipse", "rectangle"), (*BOXES, *_ROUND, *NODES))
    for item in free(drawing, drawing.shapes(*BOXES, *_ROUND)):
        if any(held_by(drawing, inner) for inner in held_by(drawing, item, (*_ROUND, "use-case"))):
            relabel(drawing, item, "boundary")
        elif item.label == "ellipse" or (item.label in _ROUND and held_by(drawing, item)):
            relabel(drawing, item, "use-case")
    mend_connectors(drawing, ("actor", "use-case", SYSTEM))
    name_by_heads(drawing, NODES, RELATIONS)
    mend_captions(drawing, ("use-case", "boundary", SYSTEM))
    name_from_outside(drawing, drawing.shapes("actor", "boundary"))


def _find_actors(drawing: Drawing) -> None:
    """A small empty ring over a body and two legs, which the network has taken apart."""
    for item in free(drawing, drawing.reading):
        is_alone = len(item.strokes) == 1 and item.label != "actor"
        box, pixel = drawing.box(item), drawing.pixel
        is_head = is_alone and _SMALLEST_HEAD * pixel < max(box.width, box.height) < _LARGEST_HEAD * pixel
        is_head = is_head and is_outline(ink_of(drawing, item), _SMALLEST_HEAD) and not held_by(drawing, item)
        if is_head and (body := _body_under(drawing, item)):
            regroup(drawing, (*item.strokes, *body), "actor")


def _body_under(drawing: Drawing, head: Item) -> list[int]:
    box = drawing.box(head)
    size = max(box.width, box.height)
    room = _BODY.moved(box.centre, size)
    parts = [other for other in drawing.near(room) if not other.is_text and other.label not in _NO_LIMBS]
    strokes = [
        stroke
        for part in parts
        for stroke in part.strokes
        if stroke != head.key and room.encloses(drawing.strokes[stroke].box)
    ]
    if not 2 <= len(strokes) <= _MOST_LIMBS:
        return []
    body = extent_of(drawing, strokes)
    has_neck = abs(body.points - complex(box.centre.real, box.bottom)).min() < _NECK_GAP * size
    feet = body.points[body.points.imag > body.box.bottom - _FEET * body.box.height].real
    has_legs = feet.min() < box.centre.real - _STRIDE * size and feet.max() > box.centre.real + _STRIDE * size
    return strokes if has_neck and has_legs and body.box.height > _SHORTEST_BODY * size else []
