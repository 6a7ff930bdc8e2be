"""The clean look of each item, worked out on demand. `Diagram.marks` alone decides whether ink is replaced."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np

from sketchapp.beautify import agreeing, annotations, joining, lettering, nodes, typesetting
from sketchapp.beautify.connectors import Connector, connector_marks
from sketchapp.beautify.forms import Form
from sketchapp.beautify.graph import Graph, remembered
from sketchapp.beautify.nodes import Layout
from sketchapp.beautify.tracing import Trace
from sketchapp.beautify.typesetting import Writing
from sketchapp.document.records import Tweak
from sketchapp.ink.geometry import Box, Points, path_length
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import split_words
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import CONNECTORS, Vocabulary
from sketchapp.render.scene import Line, Mark, Text

__all__ = ["SURE_SHAPE", "SURE_TEXT", "Diagram", "Layout", "doubtful_words", "is_sure", "remembered"]

SURE_SHAPE, SURE_TEXT = 0.6, 0.35  # the confidence below which ink stays ink
SURE_WORD = 0.75  # in a line that is unsure, the other words are held to more
_FEWEST_DASHES = 10  # in a dashed outline


def is_sure(item: Item) -> bool:
    return item.confidence >= (SURE_TEXT if item.is_text else SURE_SHAPE)


def doubtful_words(item: Item) -> list[int]:
    """Their places in the line. A sure line has none."""
    if is_sure(item):
        return []
    return [at for at, confidence in enumerate(item.word_confidences) if confidence < SURE_WORD]


class Diagram(Graph):
    """An item is shown clean if it is probably right and has a look that obeys the rules in `claims`.

    A pack that draws some symbols in its own way lists them in `own_looks`, overrides `own_form`, `own_layout` or
    `own_marks`, and answers for their truth itself.
    """

    own_looks: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        strokes: Mapping[int, Stroke],
        reading: Reading,
        vocabulary: Vocabulary,
        tweaks: Mapping[int, Tweak] | None = None,
        best_guess: bool = False,
    ) -> None:
        """With `best_guess`, unsure items are made clean too."""
        self.tweaks, self.best_guess = dict(tweaks or {}), best_guess
        super().__init__(strokes, reading, vocabulary)

    @remembered
    def marks(self, item: Item) -> tuple[Mark, ...] | None:
        """What replaces the item's ink; None if it stays ink."""
        if not self.wants_clean(item):
            return None if item.keep_ink else lettering.partly_typed(self, item, doubtful_words(item))
        if item.is_text:
            typed = self._text_marks(item)
            return typed and (*typed, *lettering.doubts_under(item, typed, doubtful_words(item) * item.type_anyway))
        return self.own_marks(item) if item.label in self.own_looks else self.shape_marks(item)

    def is_clean(self, item: Item) -> bool:
        """Whether all of its ink is replaced. A line's doubtful words may stay ink among its type."""
        marks = self.marks(item)
        return bool(marks) and not any(isinstance(mark, Stroke) for mark in marks or ())

    def wants_clean(self, item: Item) -> bool:
        self.memory.note_item(item.key)
        return not item.keep_ink and (self.best_guess or item.type_anyway or is_sure(item))

    def retweak(self, tweaks: Mapping[int, Tweak | None]) -> Change:
        """Returns the change to refresh with."""
        for key, tweak in tweaks.items():
            self.tweaks.pop(key, None)
            if tweak:
                self.tweaks[key] = tweak
        return Change([], [self.reading.items[key] for key in tweaks if key in self.reading.items])

    def tweak(self, item: Item) -> Tweak | None:
        tweak = self.tweaks.get(item.key)
        return tweak if tweak and tweak.strokes == item.strokes else None

    # Nodes

    @remembered
    def fitted(self, item: Item) -> Form | None:
        """The clean form that lies on the ink, if one does."""
        return self.own_form(item) if item.label in self.own_looks else nodes.true_form(self, item)

    @remembered
    def layout(self, item: Item) -> Layout | None:
        """A node as it is shown, if it is shown clean."""
        if item.is_text or self.symbol(item).role in CONNECTORS or not self.wants_clean(item):
            return None
        own, form = item.label in self.own_looks, self.fitted(item)
        if not form or not (own or nodes.suits_nodes_around(self, item, form)):
            return None
        if (tweak := self.tweak(item)) and tweak.corners:
            form = replace(form, box=Box.around(self.box(item).places(tweak.corners)))
        return self.own_layout(item, form) if own else nodes.arranged(self, item, form)

    def has_moved(self, item: Item) -> bool:
        """Whether tidying, or making room for its text, has taken a node off its ink."""
        layout, drawn = self.layout(item), None if item.is_text else self.fitted(item)
        return bool(layout and drawn and layout.form.box != drawn.box)

    def displacement(self, node: Item, place: complex) -> complex:
        """How far the clean node has carried this place on its ink."""
        layout, drawn = self.layout(node), None if node.is_text else self.fitted(node)
        if not layout or not drawn:
            return 0j
        return complex(layout.form.box.places(drawn.box.shares(np.array([place])))[0]) - place

    # Connectors

    @remembered
    def traced(self, item: Item) -> Trace:
        """The connector's ink, from its source to its target."""
        return joining.traced(self, item)

    @remembered
    def connector(self, item: Item) -> Connector | None:
        """A connector as it is shown, if it is shown clean."""
        return joining.connector(self, item)

    def moved_connector(self, item: Item) -> Connector | None:
        """A connector between nodes that has left its ink to follow them."""
        ends_on_text = any(end and end.is_text for end in self.ends(item))
        return self.connector(item) if not ends_on_text and joining.follows_its_nodes(self, item) else None

    # Text

    @remembered
    def writing(self, item: Item) -> Writing | None:
        if not item.text or UNKNOWN in item.text or not self.wants_clean(item):
            return None
        line, tweak = agreeing.agreed(self, item), self.tweak(item)
        return line._replace(size=tweak.text_size * line.pixel) if tweak and tweak.text_size else line

    def movable_writing(self, item: Item, node: Item) -> Writing | None:
        """The line, if nothing but this node cares where it is."""
        is_held = any(other.key != node.key for other in self._drawn_on(item)) or typesetting.is_tall(item.text or "")
        return None if is_held else self.writing(item)

    @remembered
    def _drawn_on(self, item: Item) -> list[Item]:
        return lettering.drawn_on(self, item)

    @remembered
    def typed(self, item: Item) -> Text | None:
        """The line as one piece of type, if that is how it is shown."""
        named, line = self.reading.item_of(item.of), self.writing(item)
        layout = self.layout(named) if named else None
        if layout and item.key in layout.texts:
            return layout.texts[item.key]
        if not line or (self._drawn_on(item) and len(split_words(line.text)) > 1):
            return None
        if (
            lettering.has_wide_gap(self, item, line)
            and not self.tweak(item)
            and lettering.word_by_word(self, item, line)
        ):
            return None
        centred = typesetting.in_place(line, line.centre)
        options = [centred] if self._drawn_on(item) else [lettering.in_one_piece(self, item, line), centred]
        if item.pinned or self.tweak(item):
            return options[0]
        return next((typed for typed in options if lettering.suits_ink_around(self, item, (typed,))), None)

    def _text_marks(self, item: Item) -> tuple[Text, ...] | None:
        if typed := self.typed(item):
            return (typed,)
        if not (line := self.writing(item)):
            return None
        words = lettering.word_by_word(self, item, line)
        if words and lettering.suits_ink_around(self, item, words):
            return words
        return (typesetting.in_place(line, line.centre),) if item.pinned or self.best_guess else None

    # Marks

    def line(self, item: Item, curve: Points, fill: str | None = None, dashed: bool = False) -> Line:
        """A clean line in the pen that the item was drawn with."""
        first = self.strokes[item.key]
        return Line(curve, 0.9 * first.width, first.style.colour, dashed, fill)

    def shape_marks(self, item: Item) -> tuple[Mark, ...] | None:
        if connector := self.connector(item):
            pen = self.line(item, connector.course.curve)
            return connector_marks(connector, pen.width, pen.colour, self.pixel(item))
        if layout := self.layout(item):
            inked = sum(map(path_length, self.paths(item))) / sum(map(path_length, layout.form.paths))
            dashed = len(item.strokes) >= _FEWEST_DASHES and inked < 0.85
            outlines = (self.line(item, curve, dashed=dashed) for curve in layout.form.curves)
            return *outlines, *(self.line(item, detail) for detail in layout.details)
        template = [self.box(item).places(curve) for curve in self.symbol(item).template]
        return tuple(self.line(item, curve) for curve in annotations.annotation(self, item) or template) or None

    # For packs to override

    def own_form(self, item: Item) -> Form | None:
        return None

    def own_layout(self, item: Item, form: Form) -> Layout:
        return nodes.arranged(self, item, form)

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        return self.shape_marks(item)
