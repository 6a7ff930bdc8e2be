"""A picture as the objects of a diagram editor: shapes with labels, connectors tied to them, and loose marks."""

import base64
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from sketchapp import notation
from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.graph import note_id
from sketchapp.beautify.looks import LOOKS, Look
from sketchapp.document.records import Image, Note
from sketchapp.formats.picture import Picture
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.figures import GENERAL_SYMBOLS
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.render import curves, photos
from sketchapp.render.connectors import DETOUR, ELBOWED, Connector
from sketchapp.render.forms import RECTANGLE, Form
from sketchapp.render.scene import Line, Mark, Photo, Text

_TEXT_MARGIN = 0.3  # of the type size, round bare text that a connector joins
_LINE_SPACING = 0.6  # of the type size: lines that are closer than this are one label
_ALIGNED = 0.1  # of the type size


@dataclass(frozen=True)
class Caption:
    """Lines of type that are edited as one text."""

    lines: tuple[Text, ...]

    @property
    def text(self) -> str:
        """Plain text, with a line break between rows."""
        rows = rows_of([line.box for line in self.lines]) if len(self.lines) > 1 else [[0]]
        return "\n".join(" ".join(notation.plain(self.lines[at].text) for at in row) for row in rows)

    @property
    def first(self) -> Text:
        """It gives the size, colour and weight."""
        return self.lines[0]

    @property
    def box(self) -> Box:
        return Box.union(line.box for line in self.lines)

    @property
    def is_centred(self) -> bool:
        """Whether its lines' middles are one above another."""
        return bool(np.ptp([line.box.centre.real for line in self.lines]) < _ALIGNED * self.first.size)


class Embedded(NamedTuple):
    """A picture with its file."""

    name: str
    box: Box
    kind: str  # a MIME type
    packed: str  # in base 64


Part = Caption | Line | Stroke | Embedded


@dataclass(eq=False)
class Shape:
    """A node, a container or a group, with all that moves with it."""

    name: str
    form: Form
    outline: list[Line] = field(default_factory=list)  # the form as it is drawn; the first gives the pen
    look: Look | None = None  # if the outline is that of one of the general figures
    fill: str | None = None
    label: Caption | None = None  # in the middle
    title: Caption | None = None  # anywhere else: at the top of a container, or under an actor
    parts: list[Part] = field(default_factory=list)  # all else that moves with it
    parent: "Shape | None" = None
    children: list["Shape"] = field(default_factory=list)
    is_group: bool = False  # one that the user made, which is nothing but its contents

    def lineage(self) -> list["Shape"]:
        """Itself, and then each container round it."""
        return [self, *(self.parent.lineage() if self.parent else ())]


@dataclass(eq=False)
class Join:
    """A connector, with its labels and the shapes that it is tied to."""

    name: str
    connector: Connector
    pen: Line
    ends: tuple[Shape | None, Shape | None]
    labels: list[Caption]
    labels_keep_to_ends: bool  # whether a label means something by which end it is at

    @property
    def parent(self) -> Shape | None:
        """The innermost container of both ends."""
        source, target = (end.lineage()[1:] if end else [] for end in self.ends)
        return next((container for container in source if container in target), None)

    def fixed_point(self, end: int) -> complex:
        """Where it meets the shape at this end, in shares of that shape's box."""
        shape = self.ends[end]
        assert shape
        place: Points = self.connector.course.points[[-end]]
        box = shape.form.box
        return complex(box.shares((place - box.centre) / shape.form.turn + box.centre)[0])


def _captions(texts: Sequence[Text]) -> list[Caption]:
    """Lines that stand together in one style are one caption."""

    def together(at: int) -> Iterator[int]:
        one = texts[at]
        for number, other in enumerate(texts):
            is_alike = (one.size, one.colour, one.bold, one.turn) == (other.size, other.colour, other.bold, other.turn)
            if is_alike and one.turn == 1 and one.box.grown(_LINE_SPACING * one.size).meets(other.box):
                yield number

    return [Caption(tuple(texts[at] for at in sorted(run))) for run in components(range(len(texts)), together)]


def _as_parts(marks: Iterable[Mark]) -> list[Part]:
    return [Caption((mark,)) if isinstance(mark, Text) else mark for mark in marks if not isinstance(mark, Photo)]


def _unseen(name: str, box: Box) -> Shape:
    return Shape(name, Form("rectangle", box, curves.polygon(RECTANGLE)))


def _embedded(image: Image, data: bytes) -> Embedded:
    kind = "image/jpeg" if photos.is_jpeg(data) else "image/png"
    return Embedded(image.blob, image.box, kind, base64.b64encode(data).decode())


class Objects:
    """From back to front: pictures, shapes, connectors, and whatever is loose."""

    def __init__(self, picture: Picture) -> None:
        self._sketch = sketch = picture.sketch
        images = (sketch.images[key] for key in sorted(sketch.images, key=sketch.depth))
        usable = (image for image in images if photos.is_usable(sketch.blobs.get(image.blob)))
        self.behind = [_embedded(image, sketch.blobs[image.blob]) for image in usable]
        self.shapes: list[Shape] = []  # the outermost
        self.joins: list[Join] = []
        self._by_key: dict[int, Shape] = {}
        self._groups: dict[tuple[int, Shape | None], Shape] = {}
        self._used: set[int] = set()  # content that is part of a shape or a connector
        if picture.diagram:
            self._diagram: Diagram = picture.diagram
            self._read(picture.clean_items)
        self.loose = self._loose(picture)

    def _marks(self, item: Item) -> Sequence[Mark]:
        """What is shown for the item, which is then no longer loose. Typed text is taken whole."""
        if note_id(item.key) in self._used:
            return ()
        self._used.update(map(note_id, item.strokes))
        note = self._sketch.notes.get(note_id(item.key))
        return note.marks if note else self._diagram.marks(item) or self._diagram.ink(item)

    def _parts(self, item: Item) -> list[Part]:
        marks = self._marks(item)
        texts = tuple(mark for mark in marks if isinstance(mark, Text))
        return [Caption(texts)] if texts and self._diagram.is_typed(item) else _as_parts(marks)

    def _read(self, clean: list[Item]) -> None:
        diagram = self._diagram
        connectors = {item.key: item for item in clean if diagram.connector(item)}
        ends = {end.key: end for item in connectors.values() for end in diagram.ends(item) if end}
        nodes = {item.key: item for item in clean if diagram.layout(item)}
        nodes |= {key: end for key, end in ends.items() if key not in connectors}
        self._by_key = {key: self._shape(nodes[key]) for key in sorted(nodes, key=self._sketch.depth)}
        for key, shape in self._by_key.items():
            self._adopt(shape, self._shape_round(nodes[key]))
        self.joins = list(map(self._join, connectors.values()))
        for key, shape in self._by_key.items():
            self._add_texts(shape, nodes[key])
        for item in diagram.reading:
            if note_id(item.key) not in self._used and (holder := self._shape_round(item)):
                holder.parts += self._parts(item)
        for group in self._groups.values():
            boxes = [*(child.form.box for child in group.children), *(part.box for part in group.parts)]
            group.form = _unseen(group.name, Box.union(boxes or [group.form.box])).form

    def _adopt(self, shape: Shape, parent: Shape | None) -> None:
        shape.parent = parent
        (parent.children if parent else self.shapes).append(shape)

    def _shape_round(self, item: Item) -> Shape | None:
        """The container or the group that the item is directly in."""
        holder = (item.is_text and self._diagram.owner(item)) or self._diagram.container(item)
        container = (self._by_key.get(holder.key) or self._shape_round(holder)) if holder else None
        number = self._sketch.groups.get(note_id(item.key))
        if number is None or (holder and self._sketch.groups.get(holder.key) == number):
            return container
        if (number, container) not in self._groups:
            group = self._groups[number, container] = _unseen(f"g{len(self._groups)}", self._diagram.box(item))
            group.is_group = True
            self._adopt(group, container)
        return self._groups[number, container]

    def _shape(self, item: Item) -> Shape:
        """Text or ink that connectors join gets an unseen box, so that they stay tied to it."""
        marks, layout, name = self._marks(item), self._diagram.layout(item), f"n{item.key}"
        if not layout:
            texts = [mark for mark in marks if isinstance(mark, Text) and mark.turn == 1]
            box = Box.union(mark.box for mark in marks or self._diagram.ink(item))
            shape = _unseen(name, box.grown(_TEXT_MARGIN * texts[0].size if texts else 0))
            if texts and len(texts) == len(marks):
                shape.label = Caption(tuple(texts))
            else:
                shape.parts = _as_parts(marks)
            return shape
        form, lines = layout.form, [mark for mark in marks if isinstance(mark, Line)]
        own = [line for line in lines if any(line.curve is curve for curve in (form.curve, *form.curves))]
        outline = [line for line in own or lines if line.width and (own or not line.fill)]
        rest = [mark for mark in marks if not any(mark is line for line in (*own, *outline))]
        fill = next((line.fill for line in own if line.fill), None)
        return Shape(name, form, outline, LOOKS.get(form.figure) if own else None, fill, parts=_as_parts(rest))

    def _add_texts(self, shape: Shape, node: Item) -> None:
        layout = self._diagram.layout(node)
        marks = [mark for text in self._diagram.reading.texts_of(node) for mark in self._marks(text)]
        texts = [mark for mark in marks if isinstance(mark, Text) and mark.text.strip()]
        rest = _as_parts(mark for mark in marks if not isinstance(mark, Text))
        is_in_parts = bool(rest or shape.form.cells or (layout and layout.details))
        captions = [Caption((text,)) for text in texts] if is_in_parts else _captions(texts)
        if captions and not is_in_parts and not shape.label:
            captions.sort(key=lambda caption: caption.box.top)
            is_in_middle = abs(captions[0].box.centre - shape.form.box.centre) < captions[0].first.size
            if len(captions) == 1 and layout and (layout.texts or is_in_middle and captions[0].is_centred):
                shape.label = captions.pop()
            elif (len(captions) == 1 or shape.children) and captions[0].first.turn == 1:
                shape.title = captions.pop(0)
        shape.parts += [*captions, *rest]

    def _join(self, item: Item) -> Join:
        diagram = self._diagram
        connector, pen = diagram.connector(item), self._marks(item)[0]
        assert connector and isinstance(pen, Line)
        connector = connector._replace(heads=diagram.end_signs(item))
        if connector.course.style == DETOUR:
            connector = connector.along(connector.course.points, ELBOWED)
        source, target = (self._by_key.get(end.key) if end else None for end in diagram.ends(item))
        typed = filter(diagram.is_clean, diagram.reading.texts_of(item))
        labels = _captions([mark for text in typed for mark in self._marks(text) if isinstance(mark, Text)])
        keep_to_ends = len(labels) > 1 or item.label not in GENERAL_SYMBOLS
        return Join(f"e{item.key}", connector, pen, (source, target), labels, keep_to_ends)

    def _loose(self, picture: Picture) -> list[Part]:
        clean = [part for item in picture.clean_items for part in self._parts(item)]
        rest = {key: each for key, each in self._sketch.all_content().items() if key not in self._used}
        in_order = [rest[key] for key in sorted(rest, key=self._sketch.depth)]
        ink = [each for each in in_order if isinstance(each, Stroke)]
        ink.sort(key=lambda stroke: not stroke.style.highlighter)
        return [*ink, *clean, *(Caption(each.marks) for each in in_order if isinstance(each, Note))]
