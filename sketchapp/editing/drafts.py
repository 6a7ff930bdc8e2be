"""Every item as an element: the stored one if it has been accepted, and otherwise a draft of how it is shown."""

from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from typing import NamedTuple

from sketchapp.beautify.connectors import course_of
from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.graph import ROW_STEP
from sketchapp.document.elements import BESIDE, CENTRED, INSIDE, Element
from sketchapp.document.records import Content
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.ink.geometry import Box, distances_to
from sketchapp.recognition.reading import Change, Correction, Item, Reading
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, Role, Symbol, Vocabulary
from sketchapp.render.connectors import STRAIGHT, Connector, Course
from sketchapp.render.forms import Form
from sketchapp.render.scene import Line, Text

_WOBBLE = 0.12  # of its length: a connector in ink that strays less is moved about as a straight one


class Draft(NamedTuple):
    """With what it was made from, by which a stale one is known."""

    element: Element
    content: tuple[Content | None, ...]
    stored: Element | None


def stands(element: Element, pack: str) -> bool:
    """Whether a stored element settles what its item means. A symbol of one pack may mean something else in another."""
    return element.item.accepted and (element.pack == pack or element.item.is_text)


def _is_drawn_so(symbol: Symbol, connector: Connector) -> bool:
    has_head = any(head not in (None, "dot") for head in connector.heads)
    has_its_head = symbol.head is None or connector.heads == (None, symbol.head)
    return (
        symbol.role is (Role.ARROW if has_head else Role.LINE)
        and has_its_head
        and symbol.dashed in (None, connector.dashed)
    )


def connector_symbol(vocabulary: Vocabulary, connector: Connector, preferred: str | None) -> str | None:
    """The pack's symbol that is drawn with these heads and dashes: the most particular, and then the preferred."""
    alike = {label: symbol for label, symbol in vocabulary.symbols.items() if _is_drawn_so(symbol, connector)}
    return min(
        alike,
        key=lambda label: (alike[label].dashed is None, alike[label].head is None, label != preferred),
        default=None,
    )


def standing(
    sketch: Sketch, elements: Iterable[Element], pack: str, vocabulary: Vocabulary
) -> Iterator[Item | Correction]:
    """What the recogniser must hold to, of these elements."""
    for element in elements:
        item = element.item
        if not item.accepted or not all(stroke in sketch.strokes for stroke in item.strokes):
            continue
        if stands(element, pack):
            yield item
        elif label := _label_elsewhere(element, vocabulary):
            yield replace(item, label=label, alternatives=())
        else:
            yield Correction(item.strokes, SHAPE, None, element.figure, None, item.source, item.target)


def _label_elsewhere(element: Element, vocabulary: Vocabulary) -> str | None:
    """A connector keeps its ends, heads and dashes in another pack, unless there it would be a net."""
    if not element.connector or any(symbol.role is Role.NET for symbol in vocabulary.symbols.values()):
        return None
    label = element.item.label
    return connector_symbol(vocabulary, element.connector, label) or (label if label in vocabulary.symbols else None)


def needs_draft(diagram: Diagram, item: Item, pack: str) -> bool:
    """An element has one only if it is from another pack, or has since been made clean or had a node drawn round it."""
    if not item.accepted or not (element := diagram.element(item)):
        return not item.accepted
    is_newly_clean = not element.has_geometry and not diagram.is_typed(item) and diagram.is_clean(item)
    return is_newly_clean or element.item.of != item.of or not stands(element, pack)


def draft_of(diagram: Diagram, item: Item, pack: str) -> Draft | None:
    """None for writing that has yet to be read, and for the later lines of typed text, which go with the first."""
    draft: Draft | None = diagram.memory.recall(item.key, draft_of, lambda: _draft_of(diagram, item, pack))
    return draft


def _draft_of(diagram: Diagram, item: Item, pack: str) -> Draft | None:
    if item.key >= ROW_STEP or (item.is_text and item.text is None):
        return None
    container, stored = diagram.container(item), diagram.element(item)
    element = replace(
        stored or Element(item, pack),
        item=item,
        pack=pack,
        figure=None if item.is_text else next(iter(diagram.symbol(item).figures), None),
        parent=container.key if container else None,
        as_ink=not diagram.marks(item),
    )
    if item.is_text:
        element = _as_text(diagram, element)
    elif diagram.symbol(item).role in CONNECTORS:
        element = _as_connector(diagram, element)
    else:
        layout = diagram.layout(item)
        plain = layout and Form(**{field.name: getattr(layout.form, field.name) for field in fields(Form)})
        if plain and plain.turn == 1 and item.label in diagram.own_looks:  # so that another pack shows it the same
            lines = (mark for mark in diagram.marks(item) or () if isinstance(mark, Line) and mark.width)
            plain = replace(plain, drawing=tuple(plain.box.shares(line.curve) for line in lines) or None)
        figure = plain.figure if plain and plain.figure in diagram.symbol(item).figures else element.figure
        is_dashed = any(isinstance(mark, Line) and mark.dashed for mark in diagram.marks(item) or ())
        dashed = True if is_dashed and item.label not in diagram.own_looks else element.dashed
        element = replace(element, form=plain, figure=figure, dashed=dashed)
        element = replace(element, contacts=diagram.own_contacts(item), facing=diagram.own_facing(item))
    return Draft(element, tuple(map(diagram.sketch.content, item.strokes)), diagram.sketch.element_of(item.key))


def _as_text(diagram: Diagram, element: Element) -> Element:
    item, owner = element.item, diagram.owner(element.item)
    layout = diagram.layout(owner) if owner and owner.label not in diagram.own_looks else None
    is_centred = bool(layout and item.key in layout.texts and not layout.form.cells)
    pieces = tuple(mark for mark in diagram.marks(item) or () if isinstance(mark, Text))
    return replace(
        element.with_item(text=None) if diagram.is_typed(item) else element,  # its note says that
        type=pieces if diagram.is_clean(item) and not diagram.is_typed(item) else (),
        stands=CENTRED if is_centred else INSIDE if owner else BESIDE,
    )


def _as_connector(diagram: Diagram, element: Element) -> Element:
    item = element.item
    source, target = (end and end.key for end in diagram.ends(item))
    if not (connector := diagram.connector(item)):
        traced = diagram.traced(item)
        course, tips = course_of(traced.shaft, diagram.pixel(item)), traced.shaft[[0, -1]]
        if distances_to(tips, traced.shaft).max() < _WOBBLE * abs(tips[1] - tips[0]):
            course = Course(STRAIGHT, tips)
        head = diagram.symbol(item).head  # a symbol that has one points as it was read, whatever its ink looks like
        connector = Connector(course, (None, head) if head else traced.heads, traced.dashed)
    return replace(element.with_item(source=source, target=target), connector=connector)


class Elements:
    """What editing needs to know of a sketch. It is kept on the thread that edits, so that an edit never waits."""

    def __init__(self, sketch: Sketch, pack: str, vocabulary: Vocabulary) -> None:
        self.sketch, self.pack, self.vocabulary = sketch, pack, vocabulary
        self.reading = Reading()
        self._by_key: dict[int, Element] = {}
        self._put(element for element in sketch.elements.values() if self._is_settled(element))

    @classmethod
    def of(cls, diagram: Diagram, pack: str) -> "Elements":
        """Those of a diagram that has been read whole."""
        elements = cls(diagram.sketch, pack, diagram.vocabulary)
        elements.take(filter(None, (draft_of(diagram, item, pack) for item in diagram.reading)))
        return elements

    def __iter__(self) -> Iterator[Element]:
        return (self._by_key[item.key] for item in self.reading)

    def get(self, stroke: int | None) -> Element | None:
        """The element, stored or draft, that has this stroke."""
        item = self.reading.item_of(stroke)
        return self._by_key[item.key] if item else None

    def among(self, content: Iterable[int]) -> list[Element]:
        """Those that have any of this content."""
        return [self._by_key[item.key] for item in self.reading.items_of(content)]

    def near(self, box: Box) -> list[Element]:
        """Those with content in this box."""
        return self.among(self.sketch.index.meeting(box))

    def referrers(self, element: Element) -> list[Element]:
        """Those that name it, end on it or are linked to it."""
        return [self._by_key[item.key] for item in self.reading.referrers(element.item)]

    def _is_settled(self, element: Element) -> bool:
        return stands(element, self.pack) and self.sketch.is_whole(element)

    def _put(self, elements: Iterable[Element]) -> None:
        for element in elements:
            self._drop(element.strokes)
            self.reading.apply(Change([], [element.item]))
            self._by_key[element.key] = element

    def _drop(self, strokes: Iterable[int]) -> None:
        keys = [item.key for item in self.reading.items_of(strokes)]
        self.reading.apply(Change(keys, []))
        for key in keys:
            del self._by_key[key]

    def take(self, drafts: Iterable[Draft]) -> None:
        """Drafts of anything that has changed since they were made are dropped."""
        sketch = self.sketch
        for element, content, stored in drafts:
            is_same_ink = all(sketch.content(key) is then for key, then in zip(element.strokes, content, strict=True))
            others = (each for each in self.among(element.strokes) if each.id != element.id)
            if is_same_ink and sketch.element_of(element.key) is stored and not any(map(self._is_settled, others)):
                self._put([element])

    def follow_reading(self, change: Change) -> None:
        """Drafts of items that have been regrouped no longer hold."""
        regrouped = [item for item in change.items if not (own := self.get(item.key)) or own.strokes != item.strokes]
        stale = self.among([*change.removed, *(stroke for item in regrouped for stroke in item.strokes)])
        self._drop(element.key for element in stale if not self._is_settled(element))

    def follow_edit(self, edit: Edit, reverse: Edit) -> None:
        """The sketch already has the edit."""
        changed = self.among(key for key in edit.content if reverse.content[key])
        self._drop(element.key for element in changed if not self._is_settled(element))
        self._drop(element.key for element in reverse.elements.values() if element)
        restored = filter(None, map(self.sketch.element_of, edit.content)) if not edit.keeps_reading else ()
        stored = {element.id: element for element in (*restored, *edit.elements.values()) if element}
        self._put(filter(self._is_settled, stored.values()))
