"""Gives a name the bar that was drawn over it, since that turns its meaning round."""

from sketchapp.packs.logic.contacts import ink_of
from sketchapp.packs.logic.ends import lines_of
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.handwriting.lines import overbar_in
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER, TEXT

# In heights of the name.
_HIGHEST_BAR = 0.8  # above its top
_OVERHANG = 0.8  # past either end


def _name_under(drawing: Drawing, bar: Item, near: float) -> Item | None:
    """The bar must meet no shape, and lie nearer to the name than to any other writing, which it might underline."""
    box, line = drawing.box(bar), lines_of(ink_of(drawing.strokes, bar))
    around = [other for other in drawing.near(box.grown(max(box.width, 3 * near))) if other != bar]
    gaps = {other: lines_of(ink_of(drawing.strokes, other)).distance(line) for other in around}
    name = min((other for other in around if other.is_text), key=gaps.__getitem__, default=None)
    if not name or any(gap < near / 2 for other, gap in gaps.items() if not other.is_text):
        return None
    own, paths = drawing.box(name), drawing.paths(name)
    fits = gaps[name] < _HIGHEST_BAR * own.height and box.width < own.width + 2 * _OVERHANG * own.height
    return name if fits and overbar_in([*paths, *drawing.paths(bar)]) == len(paths) else None


def join_overbars(drawing: Drawing, near: float) -> None:
    """A bar that was added later, or drawn high, may have been read as a dash or a line of its own."""
    for bar in (*drawing.texts(), *drawing.shapes("line", OTHER)):
        is_lone_stroke = len(bar.strokes) == 1 and drawing.reading.item_of(bar.key) is bar
        if is_lone_stroke and (name := _name_under(drawing, bar, near)):
            drawing.merge([name, bar], TEXT)
