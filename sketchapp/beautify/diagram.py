"""The clean look of each item, worked out on demand. `Diagram.marks` alone decides whether ink is replaced."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar, Self

import numpy as np

from sketchapp.beautify import (
    agreeing,
    annotations,
    joining,
    lettering,
    marked_words,
    nodes,
    own_looks,
    placing,
    plausibility,
    shading,
    typesetting,
)
from sketchapp.beautify.graph import Graph, remembered
from sketchapp.beautify.nodes import Layout
from sketchapp.beautify.sureness import SURE_SHAPE, SURE_TEXT, SURE_WORD, doubtful_words, is_sure
from sketchapp.beautify.tracing import Trace
from sketchapp.beautify.typed_text import TypedText
from sketchapp.beautify.typesetting import Writing
from sketchapp.document.elements import CENTRED, UNFITTED, Contact, pen_of, styled
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.ink.geometry import Points, path_length, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import CONNECTORS, Vocabulary
from sketchapp.render.connectors import Connector, connector_marks
from sketchapp.render.curves import flattened
from sketchapp.render.forms import Form
from sketchapp.render.scene import Line, Mark, Text

__all__ = ["SURE_SHAPE", "SURE_TEXT", "SURE_WORD", "Diagram", "Layout", "doubtful_words", "is_sure", "remembered"]

_MOST_INKED = 0.85  # of a dashed line's length
_FEWEST_DASHES = 10  # in a dashed outline
_SHAFT_STEP, _MOST_SHAFT_POINTS = 2.0, 600  # pixels between the points of a stored shaft, as of a traced one
_SAME_PLACE = 0.5  # pixels by which a stored frame may differ from the one fitted to its ink, through rounding


class Diagram(Graph):
    """An item is shown clean if it is probably right and has a look that obeys the rules in `claims`.

    A pack that draws some symbols in its own way lists them in `own_looks`, overrides `own_form`, `own_layout` or
    `own_marks`. Those marks are held to the rules by `own_looks`.
    """

    own_looks: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        strokes: Mapping[int, Stroke],
        reading: Reading,
        vocabulary: Vocabulary,
        sketch: Sketch | None = None,
        best_guess: bool = False,
    ) -> None:
        """With `best_guess`, unsure items are made clean too."""
        self.best_guess = best_guess
        super().__init__(strokes, reading, vocabulary, sketch)
        self._typed_text = TypedText(self, self._stand_ins)
        self._adopt_labels(element.key for element in self.sketch.elements.values())
        self._typed_text.follow(self.sketch.notes)

    def refresh(self, change: Change, edit: Edit | None = None, reverse: Edit | None = None) -> list[Item]:
        """Takes in a change to the reading, and any edit that the sketch already has.

        Returns every item whose look may have changed.
        """
        keys = (*change.removed, *(item.key for item in change.items))
        places = [self.box(self.reading.items[key]) for key in keys if key in self.reading.items]
        stale, notes = self.take(change), set[int]()
        places += [self.box(item) for item in change.items]
        if edit and reverse:
            touched = {each.key for each in (*edit.elements.values(), *reverse.elements.values()) if each}
            restyled = [item for item in self.reading.items_of(touched) if not self.is_typed(item)]
            notes = {*edit.notes, *(touched & self.sketch.notes.keys())}
            stale |= self.take(Change([], restyled)) | self.take_highlights(edit, reverse)
        if self.sketch.elements:
            stale |= self._adopt_labels({item.key for place in places for item in self.near(place)})
        stale |= self._typed_text.follow(notes, places)
        return [self.reading.items[key] for key in sorted(stale) if key in self.reading.items]

    def _adopt_labels(self, keys: Iterable[int]) -> set[int]:
        """The recogniser leaves accepted writing alone, so it does not see that a node has been drawn round it."""
        changed = []
        for key in keys:
            text = self.as_read.items.get(key)
            if text and text.accepted and text.is_text and not self.reading.item_of(text.of) and key in self._known:
                node = self.node_drawn_round(text)
                now = replace(text, of=node.key) if node else text
                if now != self.reading.items[key]:
                    changed.append(now)
        return self.take(Change([], changed)) if changed else set()

    def note_as_set(self, key: int) -> tuple[Mark, ...] | None:
        """The lines of typed text, if the pack has set them in other places than they were typed in."""
        lines = [self.reading.items[line] for line in self._typed_text.keys(key)]
        return (
            tuple(mark for line in lines for mark in self.marks(line) or ())
            if any(map(self._in_layout, lines))
            else None
        )

    def restricted_to(self, items: Iterable[Item], best_guess: bool = False) -> Self:
        """A diagram of only some of these items."""
        kept, part = list(items), copy.copy(self.sketch)
        part.strokes, part.notes = {}, {item.key: part.notes[item.key] for item in kept if item.key in part.notes}
        inked = (self.as_read.items[item.key] for item in kept if not self.is_typed(item))
        return type(self)(self._ink, Reading(inked), self.vocabulary, part, best_guess)

    @remembered
    def marks(self, item: Item) -> tuple[Mark, ...] | None:
        """What replaces the item's ink; None if it stays ink."""
        element = self.element(item)
        if item.is_text:
            return lettering.marks_of(self, item)
        if not self.wants_clean(item) or (item.label in self.own_looks and own_looks.fault(self, item)):
            return None
        marks = self.own_marks(item) if item.label in self.own_looks else self.shape_marks(item)
        layout = self.layout(item)
        return styled(marks, element, layout and layout.form) if marks and element else marks

    def is_clean(self, item: Item) -> bool:
        """Whether all of its ink is replaced. A line's doubtful words may stay ink among its type."""
        marks = self.marks(item)
        return bool(marks) and not any(isinstance(mark, Stroke) for mark in marks or ())

    def wants_clean(self, item: Item) -> bool:
        """Whether it is sure enough, or has been asked for. It may still have no look that is true."""
        element = self.element(item)
        if item.keep_ink or self.best_guess:
            return not item.keep_ink
        if element and (element.as_ink or element.has_geometry):
            return not element.as_ink
        return item.type_anyway or is_sure(item)

    # Nodes

    def _stored_form(self, item: Item) -> Form | None:
        """An element's own form, unless the pack draws this symbol in its own way."""
        form = element.form if (element := self.element(item)) else None
        return form if form and form.figure != UNFITTED and item.label not in self.own_looks else None

    @remembered
    def fitted(self, item: Item) -> Form | None:
        """The clean form that lies on the ink, if one does."""
        if item.label in self.own_looks:
            return self.own_form(item)
        return self._stored_form(item) or nodes.true_form(self, item)

    @remembered
    def layout(self, item: Item) -> Layout | None:
        """A node as it is shown, if it is shown clean."""
        if item.is_text or self.symbol(item).role in CONNECTORS or not self.wants_clean(item):
            return None
        own, form, element = item.label in self.own_looks, self.fitted(item), self.element(item)
        frame = element and element.form and element.form.box
        if not form or not (own or frame or self._may_be_shown(item, form)):
            return None
        if frame and not np.allclose(frame, form.box, 0, _SAME_PLACE * self.pixel(item)):
            form = replace(form, box=frame)
        return self.own_layout(item, form) if own else self._with_stored_labels(item, nodes.arranged(self, item, form))

    def _may_be_shown(self, node: Item, form: Form) -> bool:
        return not plausibility.is_doubted(self, node, form) and nodes.suits_nodes_around(self, node, form)

    def _with_stored_labels(self, node: Item, layout: Layout) -> Layout:
        texts, rows = dict(layout.texts), dict(layout.rows)
        for text in self.reading.texts_of(node):
            element = self._accepted(text)
            if element and element.stands == CENTRED and (pieces := self.stored_type(text)):
                texts[text.key], rows[text.key] = pieces[0]._replace(text=text.text or ""), pieces
        return layout._replace(texts=texts, rows=rows)

    def has_moved(self, item: Item) -> bool:
        """Whether a node has left its ink, as it does to make room for its text."""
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
        if stored := self._stored_connector(item):
            has_head = [float(head is not None) for head in stored.heads]
            shaft = resample(flattened(stored.course.curve), _SHAFT_STEP * self.pixel(item), most=_MOST_SHAFT_POINTS)
            return Trace(shaft, stored.heads, (has_head[0], has_head[1]), stored.dashed, False)
        return joining.traced(self, item)

    def _stored_connector(self, item: Item) -> Connector | None:
        element = self.element(item)
        return element.connector if element and item.accepted and self.symbol(item).role in CONNECTORS else None

    @remembered
    def connector(self, item: Item) -> Connector | None:
        """A connector as it is shown, if it is shown clean."""
        if stored := self._stored_connector(item):
            return stored if self.wants_clean(item) else None
        return joining.connector(self, item)

    def moved_connector(self, item: Item) -> Connector | None:
        """A connector between nodes that has left its ink to follow them."""
        ends_on_text = any(end and end.is_text for end in self.ends(item))
        return self.connector(item) if not ends_on_text and joining.follows_its_nodes(self, item) else None

    # Text

    @remembered
    def writing(self, item: Item) -> Writing | None:
        """The line with its size and margin, if all of it is to be typed."""
        if not item.text or UNKNOWN in item.text or not self.wants_clean(item):
            return None
        if stored := self.stored_type(item):
            return placing.writing_as_set(self, item, stored)
        line, element = agreeing.agreed(self, item), self.element(item)
        return line._replace(size=element.size) if element and element.size else line

    def stored_type(self, item: Item) -> tuple[Text, ...]:
        """Where the user has put the text: by typing it there, or by touching it."""
        if self.is_typed(item):
            return (self._typed_text.line(item),)
        element = self.element(item)
        return element.type if element else ()

    def movable_writing(self, item: Item, node: Item) -> Writing | None:
        """The line, if nothing but this node cares where it is."""
        if self.stored_type(item) or typesetting.is_tall(item.text or ""):
            return None
        return None if marked_words.is_marked(self, item, but_for=node) else self.writing(item)

    def _in_layout(self, item: Item) -> tuple[Text, ...]:
        """The text as the node that it names has set it, if that has."""
        named = self.reading.item_of(item.of)
        is_free = self.is_typed(item) and not (named and named.label in self.own_looks)
        layout = self.layout(named) if named and not is_free else None
        if not named or not layout or item.key not in layout.texts:
            return ()
        if named.label in self.own_looks and own_looks.fault(self, named):
            return ()
        pieces, element = layout.rows.get(item.key) or (layout.texts[item.key],), self.element(item)
        return tuple(piece._replace(bold=True) for piece in pieces) if element and element.bold else pieces

    @remembered
    def placed_type(self, item: Item) -> tuple[Text, ...]:
        """The text's type, if its node or the user has settled where that goes."""
        return self._in_layout(item) or self.stored_type(item) or placing.carried_on(self, item)

    def typed(self, item: Item) -> Text | None:
        """The line as one piece of type, if that is how it is shown."""
        shown = lettering.lettering(self, item) if item.is_text else None
        return shown.typed[0] if shown and len(shown.typed) == 1 and not shown.inked else None

    # Marks

    def line(self, item: Item, curve: Points, fill: str | None = None, dashed: bool = False) -> Line:
        """A clean line in the pen that the item was drawn with."""
        return pen_of(self.strokes[item.key], curve)._replace(dashed=dashed, fill=fill)

    def shape_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """The general look of a connector, a node or a mark; None if it has none that is true."""
        if connector := self.connector(item):
            pen = self.line(item, connector.course.curve)
            return connector_marks(connector, pen.width, pen.colour, self.pixel(item))
        if layout := self.layout(item):
            inked = sum(map(path_length, self.paths(item))) / sum(map(path_length, layout.form.paths))
            dashed = len(item.strokes) >= _FEWEST_DASHES and inked < _MOST_INKED
            outlines = (self.line(item, curve, dashed=dashed) for curve in layout.form.curves)
            return *outlines, *(self.line(item, detail) for detail in layout.details)
        if "shading" in self.symbol(item).figures:
            return shading.tint(self, item)
        template = [self.box(item).places(curve) for curve in self.symbol(item).template]
        return tuple(self.line(item, curve) for curve in annotations.annotation(self, item) or template) or None

    # For packs to override

    def end_signs(self, item: Item) -> tuple[str | None, str | None]:
        """What is drawn at a connector's source and target, by the names that editable exports know."""
        return (self.connector(item) or self.traced(item)).heads

    def own_form(self, item: Item) -> Form | None:
        """The form of one of the pack's own symbols, fitted to its ink."""
        return None

    def own_contacts(self, item: Item) -> tuple[Contact, ...]:
        """Where a node is met, if that is part of its meaning. It is stored when the node is accepted."""
        return ()

    def own_facing(self, item: Item) -> complex | None:
        """The way that a node points, if that is part of its meaning. It is stored likewise."""
        return None

    def own_layout(self, item: Item, form: Form) -> Layout:
        """That form with its text set in it."""
        return nodes.arranged(self, item, form)

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """All that is drawn for one of the pack's own symbols."""
        return self.shape_marks(item)
