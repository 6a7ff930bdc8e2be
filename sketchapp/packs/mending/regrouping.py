"""Changes to a drawing that every step of grammar makes."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from statistics import median

from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

BORNE_OUT = 0.85  # the confidence of an item whose ink and place are both as its notation says
MOST_SHAPES = 400  # items or strokes: more are a picture, and too many to compare pair by pair
_USUAL_LETTER = 26.0  # pixels: the height of the tallest stroke in a line
_LEAST_SCALE, _MOST_SCALE = 0.7, 1.8


def regroup(drawing: Drawing, strokes: Iterable[int], label: str | None = None, sure: bool = False) -> Item | None:
    """Make one item of these strokes, and read afresh what is left of the shapes that had them.

    None if the user has settled otherwise. With `sure`, the geometry vouches for it where the network does not.
    """
    own = tuple(sorted(strokes))
    donors = drawing.reading.items_of(own)
    if any(drawing.is_fixed(donor) for donor in donors):
        return None
    item = donors[0] if donors[0].strokes == own and label == donors[0].label else drawing.read_as(own, label)
    if sure:
        item = replace(item, confidence=max(item.confidence, BORNE_OUT))
    if not drawing.put(item):
        return None
    for donor in donors:
        if not donor.is_text and (rest := [stroke for stroke in donor.strokes if stroke not in own]):
            drawing.put(drawing.read_as(rest))
    return item


def scale_to_writing(drawing: Drawing) -> None:
    """People who write large draw large, and miss by more. From here on a pixel is as for writing of the usual size."""
    lines = drawing.texts()
    heights = [max(drawing.strokes[stroke].box.height for stroke in line.strokes) for line in lines]
    scale = median([*heights, _USUAL_LETTER * drawing.pixel]) / (_USUAL_LETTER * drawing.pixel)
    drawing.pixel *= min(max(scale, _LEAST_SCALE), _MOST_SCALE)


def free(drawing: Drawing, items: Iterable[Item]) -> list[Item]:
    """Those that grammar may regroup and relabel."""
    return [item for item in items if not drawing.is_fixed(item)]


def is_current(drawing: Drawing, item: Item) -> bool:
    """Whether it is still as it was when a step listed it."""
    return drawing.reading.items.get(item.key) == item


def rename(drawing: Drawing, names: Mapping[str, str]) -> None:
    """Give general figures the names that they have in a notation."""
    for item in drawing.shapes(*names):
        relabel(drawing, item, names[item.label or ""])


def relabel(drawing: Drawing, item: Item, label: str, sure: bool = False) -> Item:
    """Gives the item as it now stands. With `sure`, the geometry vouches for the label."""
    return drawing.change(item, label=label, confidence=max(item.confidence, BORNE_OUT if sure else 0))


def held_by(drawing: Drawing, node: Item, labels: Collection[str] | None = None) -> list[Item]:
    """The shapes with these labels that lie within a node; with no labels, the writing whose middle does."""
    box = drawing.box(node)
    others = [other for other in drawing.near(box) if other.key != node.key]
    if labels is None:
        return [other for other in others if other.is_text and box.holds(drawing.box(other).centre)]
    return [other for other in others if other.label in labels and box.encloses(drawing.box(other))]
