"""What the ink says: which strokes form which text or symbol, and how those connect."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

from sketchapp.recognition.vocabulary import TEXT


class Word(NamedTuple):
    """One word of a line, with its own ink."""

    text: str
    strokes: tuple[int, ...]


class Alternative(NamedTuple):
    """Something else that an item may be."""

    value: str  # a label for a shape, a transcription for text
    probability: float


@dataclass(frozen=True)
class Item:
    """A line of text or a symbol. Other items are named by any one of their strokes, which outlasts regrouping."""

    kind: str
    strokes: tuple[int, ...]
    label: str | None = None
    text: str | None = None  # None until the handwriting has been read
    confidence: float = 1.0
    alternatives: tuple[Alternative, ...] = ()
    words: tuple[Word, ...] = ()
    source: int | None = None
    target: int | None = None
    of: int | None = None
    links: tuple[int, ...] = ()
    pinned: bool = False  # the user has said what this is
    keep_ink: bool = False
    word_confidences: tuple[float, ...] = ()  # one for each of `words`, or none
    type_anyway: bool = False  # the user wants it typed, sure or not
    accepted: bool = False  # it is an element, so nothing may read it differently

    @property
    def key(self) -> int:
        return self.strokes[0]

    @property
    def is_text(self) -> bool:
        return self.kind == TEXT

    @property
    def anchors(self) -> tuple[int, ...]:
        return (*(anchor for anchor in (self.source, self.target, self.of) if anchor is not None), *self.links)

    def renumbered(self, new_id: Mapping[int, int]) -> "Item":
        """With other ids for its strokes and its anchors. Any that has none is left out."""

        def ids(strokes: Iterable[int]) -> tuple[int, ...]:
            return tuple(new_id[stroke] for stroke in strokes if stroke in new_id)

        source, target, of = (
            None if each is None else new_id.get(each) for each in (self.source, self.target, self.of)
        )
        words = tuple(Word(word.text, ids(word.strokes)) for word in self.words)
        return replace(
            self, strokes=ids(self.strokes), source=source, target=target, of=of, links=ids(self.links), words=words
        )

    def other_readings(self, at: int) -> list[Alternative]:
        """What else the line's word at this place may be, the likeliest first."""
        texts = [word.text for word in self.words]
        before, after = "".join(f"{text} " for text in texts[:at]), "".join(f" {text}" for text in texts[at + 1 :])
        others = (
            Alternative(line[len(before) : len(line) - len(after)], probability)
            for line, probability in self.alternatives
            if line.startswith(before) and line.endswith(after)
        )
        return [other for other in others if other.value not in ("", texts[at])]


@dataclass(frozen=True)
class Correction:
    """The user's word that these strokes are one item. Whatever is None is left to the recogniser."""

    strokes: tuple[int, ...]
    kind: str | None = None
    label: str | None = None
    figure: str | None = None  # what the label looks like, which carries the correction into packs that lack it
    text: str | None = None
    source: int | None = None
    target: int | None = None
    keep_ink: bool = False
    type_anyway: bool = False  # says nothing of what is right, so nothing is learnt from it
    doubts: tuple[
        int, ...
    ] = ()  # with `type_anyway`, the places of the words in `text` that the user has yet to settle


class Change(NamedTuple):
    """How a reading differs: the items that have gone, and those that are new or altered."""

    removed: list[int]  # keys
    items: list[Item]


class Reading:
    """What a sketch is taken to hold: its items, found by key or by stroke."""

    def __init__(self, items: Iterable[Item] = ()) -> None:
        self.items: dict[int, Item] = {}
        self._key_of: dict[int, int] = {}
        self._referrers: dict[int, set[int]] = {}
        self.apply(Change([], list(items)))

    def __iter__(self) -> Iterator[Item]:
        return (self.items[key] for key in sorted(self.items))

    def __len__(self) -> int:
        return len(self.items)

    def copy(self) -> "Reading":
        return Reading(self.items.values())

    def item_of(self, stroke: int | None) -> Item | None:
        key = None if stroke is None else self._key_of.get(stroke)
        return None if key is None else self.items[key]

    def items_of(self, strokes: Iterable[int]) -> list[Item]:
        return [
            self.items[key] for key in sorted({self._key_of[stroke] for stroke in strokes if stroke in self._key_of})
        ]

    def referrers(self, item: Item) -> list[Item]:
        """The texts that name this item, the connectors that end on it and whatever links to it."""
        keys = set().union(*(self._referrers.get(stroke, ()) for stroke in item.strokes))
        return [self.items[key] for key in sorted(keys - {item.key})]

    def texts_of(self, item: Item) -> list[Item]:
        return [other for other in self.referrers(item) if other.of in item.strokes]

    def linked(self, item: Item) -> list[Item]:
        backwards = (other.key for other in self.referrers(item) if not set(other.links).isdisjoint(item.strokes))
        return [other for other in self.items_of([*item.links, *backwards]) if other.key != item.key]

    def apply(self, change: Change) -> None:
        """A new item displaces every item that it shares a stroke with."""
        for key in change.removed:
            self._drop(key)
        for item in change.items:
            for stroke in item.strokes:
                if stroke in self._key_of:
                    self._drop(self._key_of[stroke])
            self.items[item.key] = item
            self._key_of.update(dict.fromkeys(item.strokes, item.key))
            for anchor in item.anchors:
                self._referrers.setdefault(anchor, set()).add(item.key)

    def _drop(self, key: int) -> None:
        if item := self.items.pop(key, None):
            for stroke in item.strokes:
                del self._key_of[stroke]
            for anchor in item.anchors:
                self._referrers[anchor].discard(key)
