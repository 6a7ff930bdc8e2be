"""A notation's grammar: rules that mend what the network made of a drawing, before its handwriting is read."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Protocol

from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.recognition.reading import Change, Item, Reading
from sketchapp.recognition.vocabulary import TEXT, Vocabulary


class Opinion(Protocol):
    """What the network makes of any strokes that a grammar cares to ask about."""

    def chances_of(self, strokes: Sequence[int]) -> dict[str, float]: ...
    def read_as(self, strokes: Sequence[int], label: str | None = None) -> Item: ...


class Drawing:
    """Items that lie together on the page. However it is changed, each of its strokes stays in exactly one item."""

    def __init__(
        self,
        items: Iterable[Item],
        strokes: Mapping[int, Stroke],
        vocabulary: Vocabulary,
        opinion: Opinion,
        held: Collection[int] = (),
        taught: Collection[int] = (),
    ) -> None:
        """By their keys: `held` items stay exactly as they are, and `taught` ones keep their strokes and label."""
        self.reading, self.vocabulary = Reading(items), vocabulary
        self.strokes = {stroke: strokes[stroke] for item in self.reading for stroke in item.strokes}
        self.pixel = self.strokes[min(self.strokes)].pixel
        self._opinion, self._held, self._taught = opinion, held, taught
        self._boxes: dict[tuple[int, ...], Box] = {}

    def shapes(self, *labels: str) -> list[Item]:
        """Those with any of these labels, or all of them, in drawing order."""
        return [item for item in self.reading if not item.is_text and (not labels or item.label in labels)]

    def texts(self) -> list[Item]:
        return [item for item in self.reading if item.is_text]

    def paths(self, item: Item) -> list[Points]:
        return [self.strokes[stroke].points for stroke in item.strokes]

    def box(self, item: Item) -> Box:
        if item.strokes not in self._boxes:
            self._boxes[item.strokes] = box_around(self.strokes[stroke] for stroke in item.strokes)
        return self._boxes[item.strokes]

    def near(self, box: Box) -> list[Item]:
        return [item for item in self.reading if self.box(item).meets(box)]

    def is_fixed(self, item: Item) -> bool:
        """Whether its strokes and label are not the grammar's to change."""
        return item.pinned or item.key in self._held or item.key in self._taught

    def chances(self, strokes: Iterable[int]) -> dict[str, float]:
        """The network's chance for each label, and for "text", were these strokes one item."""
        return self._opinion.chances_of(sorted(strokes))

    def read_as(self, strokes: Iterable[int], label: str | None = None) -> Item:
        """These strokes as one item, with the ends, owner and confidence that the network gives it. It is not put."""
        return self._opinion.read_as(sorted(strokes), label)

    def put(self, item: Item) -> bool:
        """Takes the item's strokes from whichever items have them; what is left of each keeps its label.

        Returns False, and changes nothing, if that would regroup or relabel an item that is fixed.
        """
        item = replace(item, strokes=tuple(sorted(set(item.strokes))))
        if not item.strokes or not self.strokes.keys() >= set(item.strokes):
            raise ValueError("an item must be made of the drawing's own strokes")
        if not item.is_text and item.label not in self.vocabulary.symbols:
            raise ValueError(f"the pack has no symbol called {item.label!r}")
        displaced = self.reading.items_of(item.strokes)
        is_same = (displaced[0].strokes, displaced[0].label) == (item.strokes, item.label)
        if any(old.key in self._held or (self.is_fixed(old) and not is_same) for old in displaced):
            return False
        if displaced[0].pinned:
            item = replace(displaced[0], source=item.source, target=item.target, of=item.of, links=item.links)
        elif not is_same:
            item = replace(item, text=None, words=(), word_confidences=(), pinned=False)
        left = ((set(old.strokes) - set(item.strokes), old.label or TEXT) for old in displaced)
        self.reading.apply(Change([], [item, *(self.read_as(strokes, label) for strokes, label in left if strokes)]))
        return True

    def change(self, item: Item, **fields: Any) -> Item:
        """Returns the item as it now stands, which is as it was if the change was refused."""
        changed = replace(item, **fields)
        return self.reading.items[min(changed.strokes)] if self.put(changed) else item

    def merge(self, items: Iterable[Item], label: str, **fields: Any) -> Item | None:
        """One item in place of these, or None if any is fixed. Unless told, it is as sure as its strokes were."""
        parts = list(items)
        strokes = [stroke for part in parts for stroke in part.strokes]
        confidence = round(sum(part.confidence * len(part.strokes) for part in parts) / len(strokes), 3)
        merged = replace(self.read_as(strokes, label), **{"confidence": confidence, **fields})
        return self.reading.items[merged.key] if self.put(merged) else None


@dataclass(frozen=True)
class Grammar:
    """`mend` changes one drawing in place, and must depend on nothing else. It may meet its own labels there."""

    mend: Callable[[Drawing], None]
    reach: float = 30.0  # screen pixels: items whose boxes are nearer than this are in one drawing
