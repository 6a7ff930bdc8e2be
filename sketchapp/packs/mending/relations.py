"""Names a connector by its head and its dashes."""

from collections.abc import Collection, Mapping

from sketchapp.ink.geometry import path_length
from sketchapp.packs.mending.connectors import connectors_in, course, head_of, joins
from sketchapp.packs.mending.regrouping import BORNE_OUT, free, relabel
from sketchapp.packs.mending.tips import DIAMOND, OPEN, TRIANGLE
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER, Role

_CONVINCED = 0.9  # the network's chance for a label
_SLIGHTEST_HEAD = 7.0  # pixels of ink


def name_by_heads(drawing: Drawing, nodes: Collection[str], names: Mapping[tuple[str | None, bool], str]) -> None:
    """Label each connector that reaches one of these nodes by its head and by whether it is dashed."""
    for item in free(drawing, connectors_in(drawing)):
        head, dashed = head_of(drawing, item), course(drawing, item).dashed
        is_line = drawing.vocabulary.role(item.label) is Role.LINE
        is_convinced = drawing.chances(item.strokes).get(item.label or OTHER, 0) > _CONVINCED
        if is_convinced and head and drawing.vocabulary.symbol(item.label).head not in (None, OPEN):
            continue  # the network misses closed heads, but seldom invents one
        if is_convinced and is_line and head not in (TRIANGLE, DIAMOND):
            head = None  # it is only a hook, or the line gone over again
        if not (head or joins(drawing, item, nodes)):
            continue
        if not head and not is_line and _may_hide_a_head(drawing, item):
            if item.label in names.values():
                continue
            head = OPEN
        if label := names.get((head, dashed)) or names.get((head, False)):
            relabel(drawing, item, label)


def _may_hide_a_head(drawing: Drawing, item: Item) -> bool:
    """The network sees heads that are too slight to measure. It also imagines them on lines between boxes."""
    spare = sum(map(path_length, drawing.paths(item))) - course(drawing, item).length
    return spare > _SLIGHTEST_HEAD * drawing.pixel or (course(drawing, item).dashed and item.confidence > BORNE_OUT)
