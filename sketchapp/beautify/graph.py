"""A reading laid over its ink: where each item is, what it is, and what it holds, names or joins."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, TypeVar, cast

from sketchapp.beautify.memory import Memory
from sketchapp.document.elements import BESIDE, Element
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import plain
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

Question = TypeVar("Question", bound=Callable[..., Any])
_OVERHANG = 0.2  # of a line's width: how much of it may stick out of the node that it is written in
_STRAY_DOTS = (".", "·", ",")  # a pen that touched down says nothing
ROW_STEP = 2**40  # the lines of typed text have its id as their key, plus this for each line above


def note_id(key: int) -> int:
    """The id of the typed text that a line is of. Any other key is left as it is."""
    return key % ROW_STEP


def remembered(question: Question) -> Question:
    """Keeps the answer of a function of a graph and an item, until something that it looked at changes."""

    @wraps(question)
    def recall(graph: "Graph", item: Item) -> Any:
        return graph.memory.recall(item.key, question, lambda: question(graph, item))

    return cast(Question, recall)


class Graph:
    """Read-only to all but its owner. With `sketch`, it also has that sketch's elements, typed text and choices."""

    def __init__(
        self, strokes: Mapping[int, Stroke], reading: Reading, vocabulary: Vocabulary, sketch: Sketch | None = None
    ) -> None:
        self.sketch, self.vocabulary = sketch or Sketch(), vocabulary
        self.as_read = reading  # without typed text
        self.reading = Reading()
        self._ink = strokes
        self._stand_ins: dict[int, Stroke] = {}  # for lines of typed text
        self.strokes: Mapping[int, Stroke] = ChainMap(strokes, self._stand_ins)  # type: ignore[arg-type]
        self.memory = Memory()
        self._known: dict[int, tuple[Item, Box]] = {}
        self._index, self._highlights = SpatialIndex(), SpatialIndex()
        self._highlights.update({key: each.box for key, each in self.sketch.strokes.items() if each.style.highlighter})
        self.take(Change([], list(reading)))

    @property
    def options(self) -> Mapping[str, str]:
        """The choices that the user has made among those that packs offer."""
        return self.sketch.options

    @property
    def first_version(self) -> int:
        return self.sketch.first_version

    def take(self, change: Change, places: Sequence[Box] = ()) -> set[int]:
        """Applies a change to the graph's own reading. Returns the key of every item whose look may have changed."""
        displaced = self.reading.items_of(stroke for item in change.items for stroke in item.strokes)
        keys = (*change.removed, *(item.key for item in (*displaced, *change.items)))
        self.reading.apply(change)
        before = [self._known.pop(key) for key in keys if key in self._known]
        now = {item.key: (item, box_around(self.ink(item))) for item in change.items}
        self._known |= now
        self._index.update({key: box for key, (_, box) in now.items()}, [item.key for item, _ in before])
        changed = [*before, *now.values()]
        related = (
            other.key
            for item, _ in changed
            for other in (*self.reading.items_of(item.anchors), *self.reading.referrers(item))
        )
        touched = [*((box, -1) for box in places), *((box, item.key) for item, box in changed)]
        return self.memory.forget((*keys, *related), touched)

    def take_highlights(self, edit: Edit, reverse: Edit) -> set[int]:
        """Takes in the highlighter strokes of an edit. Returns the keys of the items that they may affect."""
        old, new = (
            {key: stroke.box for key, stroke in each.strokes.items() if stroke and stroke.style.highlighter}
            for each in (reverse, edit)
        )
        self._highlights.update(new, old)
        return self.take(Change([], []), [*old.values(), *new.values()]) if old or new else set()

    def highlights(self, box: Box) -> list[Stroke]:
        self.memory.note_region(box)
        return [self.sketch.strokes[key] for key in sorted(self._highlights.meeting(box))]

    def element(self, item: Item) -> Element | None:
        """What is stored of the item, if the user has touched it."""
        self.memory.note_item(item.key)
        element = self.sketch.element_of(item.key) if self.sketch.elements else None
        return element if element and element.strokes == item.strokes else None

    def _accepted(self, item: Item) -> Element | None:
        """Its element, if that also settles what holds it. A later line of typed text goes by the first."""
        element = self.sketch.element_of(note_id(item.key)) if item.accepted else None
        self.memory.note_item(item.key)
        return element

    def is_typed(self, item: Item) -> bool:
        """Whether it is a line of text from the keyboard. Its ink is then a stand-in that goes round the line."""
        return item.key in self._stand_ins

    def ink(self, item: Item) -> list[Stroke]:
        self.memory.note_item(item.key)
        strokes = self._stand_ins if item.key in self._stand_ins else self._ink
        return [strokes[stroke] for stroke in item.strokes]

    def paths(self, item: Item) -> list[Points]:
        return [stroke.points for stroke in self.ink(item)]

    def box(self, item: Item) -> Box:
        self.memory.note_item(item.key)
        return self._known[item.key][1]

    def pixel(self, item: Item) -> float:
        """The world size of a screen pixel when the item was drawn."""
        return self.strokes[item.key].pixel

    def near(self, box: Box) -> list[Item]:
        """The items whose boxes meet this one, in drawing order."""
        self.memory.note_region(box)
        return [self._known[key][0] for key in sorted(self._index.meeting(box))]

    def earlier_near(self, box: Box, item: Item) -> list[Item]:
        """What lies in the box and was begun before the item. Later ink then leaves the asker's answer standing."""
        self.memory.note_region(box, item.key)
        return [self._known[key][0] for key in sorted(key for key in self._index.meeting(box) if key < item.key)]

    def symbol(self, item: Item) -> Symbol:
        self.memory.note_item(item.key)
        return self.vocabulary.symbol(item.label)

    def with_role(self, *roles: Role) -> list[Item]:
        return [item for item in self.reading if not item.is_text and self.symbol(item).role in roles]

    def labelled(self, *labels: str) -> list[Item]:
        return [item for item in self.reading if item.label in labels]

    def ends(self, item: Item) -> tuple[Item | None, Item | None]:
        """What a connector joins. One that ends at a node's text ends at the node, unless it starts in there too."""
        self.memory.note_item(item.key)
        source, target = (
            self._node_reached(item, end) if end and end.is_text and not item.accepted else end
            for end in map(self.reading.item_of, (item.source, item.target))
        )
        return source, target

    def _node_reached(self, connector: Item, text: Item) -> Item:
        node = self.owner(text)
        return node if node and not self.box(node).encloses(self.box(connector)) else text

    def owner(self, text: Item) -> Item | None:
        """The node that this text is written in. A ring round one word does not own the word's line."""
        node, line = self.reading.item_of(text.of), self.box(text)
        if (element := self._accepted(text)) and element.item.of == text.of:
            return None if element.stands == BESIDE else node
        if not node or self.symbol(node).role is not Role.NODE or not (box := self.box(node)).holds(line.centre):
            return None
        outside = max(box.left - line.left, 0) + max(line.right - box.right, 0)
        return node if outside <= _OVERHANG * line.width else None

    @remembered
    def container(self, item: Item) -> Item | None:
        """The smallest node that is drawn right round this item.

        An element stays in the one that it was in, whatever is moved over it, unless another is then drawn round it.
        """
        box, element = self.box(item), self._accepted(item)
        around = [
            other
            for other in self.near(box)
            if not other.is_text
            and self.symbol(other).role is Role.NODE
            and self.box(other) != box
            and self.box(other).encloses(box)
            and not (element and other.accepted)
        ]
        if element and (parent := self.reading.item_of(element.parent)):
            around = [other for other in around if self.box(parent).encloses(self.box(other))] or [parent]
        return min(around, key=lambda other: self.box(other).diagonal, default=None)

    def node_drawn_round(self, text: Item) -> Item | None:
        """A node that has been drawn round accepted text, and holds no other shape. The text is then its label."""
        node = self.container(text)
        if not node or node.accepted:
            return None
        box = self.box(node)
        shapes = (other for other in self.near(box) if not other.is_text and other.key != node.key)
        return None if any(box.encloses(self.box(other)) for other in shapes) else node

    def rows(self, texts: Iterable[Item]) -> list[str]:
        """What these texts say, in reading order, with any maths in plain Unicode."""
        lines = [text for text in texts if text.text and text.text not in _STRAY_DOTS]
        rows = rows_of([self.box(line) for line in lines])
        return [" ".join(plain(lines[at].text or "") for at in row) for row in rows]

    def caption(self, item: Item) -> str:
        """What a text says, or else all the text that names the item, on one line."""
        if item.key in self.sketch.notes and item.of is None:  # all its lines are one thing
            return " ".join(self.sketch.notes[item.key].text.split())
        return plain(item.text or "") if item.is_text else " ".join(self.rows(self.reading.texts_of(item)))
