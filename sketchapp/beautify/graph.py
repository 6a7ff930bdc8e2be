"""A reading laid over its ink: where each item is, what it is, and what it holds, names or joins."""

from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import Any, TypeVar, cast

from sketchapp.beautify.memory import Memory
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import plain
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import Role, Symbol, Vocabulary

Question = TypeVar("Question", bound=Callable[..., Any])
_OVERHANG = 0.2  # of a line's width: how much of it may stick out of the node that it is written in


def remembered(question: Question) -> Question:
    """Keeps the answer of a function of a graph and an item, until something that it looked at changes."""

    @wraps(question)
    def recall(graph: "Graph", item: Item) -> Any:
        return graph.memory.recall(item.key, question, lambda: question(graph, item))

    return cast(Question, recall)


class Graph:
    def __init__(self, strokes: Mapping[int, Stroke], reading: Reading, vocabulary: Vocabulary) -> None:
        self.strokes, self.reading, self.vocabulary = strokes, reading, vocabulary
        self.memory = Memory()
        self._known: dict[int, tuple[Item, Box]] = {}
        self._index = SpatialIndex()
        self.refresh(Change([], list(reading)))

    def refresh(self, change: Change) -> list[Item]:
        """Take in a change that the reading already shows. Returns every item whose look may have changed."""
        keys = (*change.removed, *(item.key for item in change.items))
        before = [self._known.pop(key) for key in keys if key in self._known]
        now = {item.key: (item, box_around(self.ink(item))) for item in change.items}
        self._known |= now
        self._index.update({key: box for key, (_, box) in now.items()}, change.removed)
        changed = [*before, *now.values()]
        related = (
            other.key
            for item, _ in changed
            for other in (*self.reading.items_of(item.anchors), *self.reading.referrers(item))
        )
        stale = self.memory.forget((*keys, *related), [box for _, box in changed])
        return [self.reading.items[key] for key in sorted(stale) if key in self.reading.items]

    def ink(self, item: Item) -> list[Stroke]:
        self.memory.note_item(item.key)
        return [self.strokes[stroke] for stroke in item.strokes]

    def paths(self, item: Item) -> list[Points]:
        return [stroke.points for stroke in self.ink(item)]

    def box(self, item: Item) -> Box:
        self.memory.note_item(item.key)
        return self._known[item.key][1]

    def pixel(self, item: Item) -> float:
        return self.strokes[item.key].pixel

    def near(self, box: Box) -> list[Item]:
        self.memory.note_region(box)
        return [self._known[key][0] for key in sorted(self._index.meeting(box))]

    def symbol(self, item: Item) -> Symbol:
        self.memory.note_item(item.key)
        return self.vocabulary.symbol(item.label)

    def playing(self, *roles: Role) -> list[Item]:
        return [item for item in self.reading if not item.is_text and self.symbol(item).role in roles]

    def labelled(self, *labels: str) -> list[Item]:
        return [item for item in self.reading if item.label in labels]

    def ends(self, item: Item) -> tuple[Item | None, Item | None]:
        """What a connector joins. One that ends at a node's text ends at the node, unless it starts in there too."""
        self.memory.note_item(item.key)
        source, target = (
            self._node_reached(item, end) if end and end.is_text else end
            for end in map(self.reading.item_of, (item.source, item.target))
        )
        return source, target

    def _node_reached(self, connector: Item, text: Item) -> Item:
        node = self.owner(text)
        return node if node and not self.box(node).encloses(self.box(connector)) else text

    def owner(self, text: Item) -> Item | None:
        """The node that this text is written in. A ring round one word does not own the word's line."""
        node, line = self.reading.item_of(text.of), self.box(text)
        if not node or self.symbol(node).role is not Role.NODE or not (box := self.box(node)).holds(line.centre):
            return None
        outside = max(box.left - line.left, 0) + max(line.right - box.right, 0)
        return node if outside <= _OVERHANG * line.width else None

    def container(self, item: Item) -> Item | None:
        """The smallest node that is drawn right round this item."""
        box = self.box(item)
        around = [
            other
            for other in self.near(box)
            if not other.is_text
            and self.symbol(other).role is Role.NODE
            and self.box(other) != box
            and self.box(other).encloses(box)
        ]
        return min(around, key=lambda other: self.box(other).diagonal, default=None)

    def rows(self, texts: Iterable[Item]) -> list[str]:
        """What these texts say, in reading order, with any maths in plain Unicode."""
        lines = [text for text in texts if text.text]
        rows = rows_of([self.box(line) for line in lines])
        return [" ".join(plain(lines[at].text or "") for at in row) for row in rows]

    def caption(self, item: Item) -> str:
        return plain(item.text or "") if item.is_text else " ".join(self.rows(self.reading.texts_of(item)))
