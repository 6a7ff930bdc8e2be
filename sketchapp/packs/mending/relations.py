"""Names a connector by its head and its dashes."""

from collections.abc import Collection, Mapping

from sketchapp.ink.geometry import path_length
from sketchapp.packs.mending.connectors import connectors_in, course, head_of, joins
from sketchapp.packs.mending.regrouping import BORNE_OUT, free, relabel
from sketchapp.packs.mending.tips import OPEN
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER, Role

_CONVINCED = 0.9  # the network's chance for a label
_SLIGHTEST_HEAD = 7.0  # pixels of ink


def name_by_heads(drawing: Drawing, nodes: Collection[str], names: Mapping[tuple[str | None, bool], str]) -> None:
    """Label each connector that reaches one of these nodes by its head and by whether it is dashed."""
    for item in free(drawing, connectors_in(drawing)):
        head, dashed = head_of(drawing, item), course(drawing, item).dashed
        label = names.get((head, dashed)) or names.get((head, False))
        if not label or not (head or joins(drawing, item, nodes)):
            continue
        if _stands(drawing, item, head) and item.label in names.values():
            continue
        if not head and drawing.vocabulary.role(item.label) is Role.ARROW and _may_hide_a_head(drawing, item):
            label = item.label if item.label in names.values() else names[OPEN, False]
        relabel(drawing, item, label or OTHER)


def _stands(drawing: Drawing, item: Item, head: str | None) -> bool:
    """Whether the network's label is likelier than the measured head. It misses closed heads but seldom invents one."""
    if drawing.chances(item.strokes).get(item.label or OTHER, 0) < _CONVINCED:
        return False
    if (read := drawing.vocabulary.symbol(item.label).head) is None:
        return head == OPEN and not any(tip.size for tip in course(drawing, item).tips)  # only a hook
    return read != OPEN and head is not None


def _may_hide_a_head(drawing: Drawing, item: Item) -> bool:
    """The network sees heads that are too slight to measure. It also imagines them on lines between boxes."""
    spare = sum(map(path_length, drawing.paths(item))) - course(drawing, item).length
    return spare > _SLIGHTEST_HEAD * drawing.pixel or (course(drawing, item).dashed and item.confidence > BORNE_OUT)
