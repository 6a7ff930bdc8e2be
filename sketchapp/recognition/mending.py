"""Keeps a grammar's mending in step with the network's reading, one drawing at a time."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.log import explained
from sketchapp.recognition.grammar import Drawing, Grammar
from sketchapp.recognition.heads import load_head
from sketchapp.recognition.reading import Change, Correction, Item, Reading
from sketchapp.recognition.scores import log_softmax
from sketchapp.recognition.vocabulary import Role, Vocabulary

if TYPE_CHECKING:
    from sketchapp.recognition.recogniser import Recogniser

MOST_AT_ONCE = 160  # strokes in a drawing that is mended at each change; a larger one waits for a pause
MOST_MENDED = 3000  # strokes; a larger drawing stands as the network read it
_TAUGHT_LEAD = 1.0  # nats by which the head alone would have preferred another label


class GrammarWarning(UserWarning):
    """A pack's grammar failed on a drawing, which then stands as the network read it."""


class Regrouped(NamedTuple):
    """New items, in place of whatever had their strokes."""

    items: list[Item]
    strokes: set[int]  # those of the items, and any that are gone


class Mender:
    """A drawing's mended items depend only on its ink, so the outcome is the same whatever the order of changes."""

    def __init__(
        self,
        grammar: Grammar,
        strokes: Mapping[int, Stroke],
        vocabulary: Vocabulary,
        opinion: "Recogniser",
        fixed: Callable[[int], Correction | Item | None],
    ) -> None:
        """`fixed` gives a stroke's correction, or the saved item that it stands in."""
        self._grammar, self._strokes, self._vocabulary = grammar, strokes, vocabulary
        self._opinion, self._fixed = opinion, fixed
        self._raw, self._mended = Reading(), Reading()
        self._reaches: dict[int, Box] = {}  # by raw item
        self._shapes, self._texts = SpatialIndex(), SpatialIndex()
        self._postponed: set[int] = set()  # raw items whose drawings are to be mended in a pause

    @property
    def has_pending(self) -> bool:
        return bool(self._postponed)

    def take(self, change: Regrouped) -> Regrouped:
        """Takes the network's new items for some strokes, and gives the items that stand in their place."""
        old = self._raw.items_of(change.strokes)
        gone = [item.key for item in old]
        # Whatever touched an item that has gone may now be a drawing by itself.
        seeds = {key for item in old for key in self._touching(item)}
        for key in gone:
            del self._reaches[key]
        self._raw.apply(Change(gone, change.items))
        self._reaches |= {item.key: self._reach(item) for item in change.items}
        for index, is_text in ((self._shapes, False), (self._texts, True)):
            index.update({item.key: self._reaches[item.key] for item in change.items if item.is_text == is_text}, gone)
        seeds.update(item.key for item in change.items)
        return self._published(self._mend_around(seeds, MOST_AT_ONCE), change.strokes)

    def finish(self) -> Regrouped:
        """Mends the large drawings that have changed."""
        seeds, self._postponed = self._postponed, set()
        return self._published(self._mend_around(seeds, len(self._strokes)), set())

    def drawings_of(self, strokes: Iterable[int]) -> set[int]:
        """All the strokes that are mended together with these."""
        found = self._raw.items_of(strokes)
        keys = {item.key for item in found}
        for item in found:
            new = set(self._touching(item)) - keys if len(keys) < MOST_MENDED else set()
            keys |= new
            found += (self._raw.items[key] for key in new)
        return {stroke for item in found for stroke in item.strokes}

    def _reach(self, item: Item) -> Box:
        ink = [self._strokes[stroke] for stroke in item.strokes]
        return box_around(ink).grown(self._grammar.reach * ink[0].pixel / 2)

    def _touching(self, item: Item) -> list[int]:
        """Writing does not join writing, so that a page of prose is not one great drawing."""
        reach = self._reaches[item.key]
        return self._shapes.meeting(reach) + ([] if item.is_text else self._texts.meeting(reach))

    def _mend_around(self, seeds: set[int], most: int) -> list[Item]:
        done: set[int] = set()
        large: set[int] = set()
        items: list[Item] = []
        for seed in sorted(seeds & self._raw.items.keys()):
            if seed in done:
                continue
            found, size, keys = [self._raw.items[seed]], 0, {seed}
            for item in found:
                size += len(item.strokes)
                if size > most or item.key in large:
                    large |= keys
                    self._postponed.add(seed)
                    break
                new = set(self._touching(item)) - keys
                keys |= new
                found += (self._raw.items[key] for key in new)
            else:
                items += self._mend(found) if size <= MOST_MENDED else found
            done |= keys
        return items

    def _mend(self, items: list[Item]) -> Iterable[Item]:
        saved = {item.key for item in items if self._fixed(item.key) is item}
        if len(saved) == len(items) or (len(items) == 1 and items[0].is_text):
            return items
        # A saved reading was mended before it was saved, and stands until there is something new in its drawing.
        is_unchanged = all(item.key in saved or item.pinned for item in items)
        held = saved if is_unchanged else {item.key for item in items if item.accepted}
        taught = {item.key for item in items if self._is_taught(item)}
        drawing = Drawing(items, self._strokes, self._vocabulary, self._opinion, held, taught - saved)
        try:
            self._grammar.mend(drawing)
        except Exception as error:  # a pack's fault must not cost the user the reading
            warnings.warn(explained("applying the pack's grammar", error), GrammarWarning, stacklevel=1)
            return items
        return map(self._as_corrected, drawing.reading)

    def _is_taught(self, item: Item) -> bool:
        """Whether it owes its label to what the user has taught, which outranks any rule."""
        network, knowledge = self._opinion.network, self._opinion.knowledge
        if (
            item.is_text
            or self._vocabulary.role(item.label) is Role.NET
            or not (knowledge.adapter or knowledge.spotter)
        ):
            return False
        rows = np.array([network.graph.row_of[stroke] for stroke in item.strokes])
        untaught = log_softmax(network.scores(self._vocabulary.head, rows).labels).mean(axis=0)
        labels = load_head(self._vocabulary.head).labels
        return item.label not in labels or untaught[1:].max() - untaught[labels.index(item.label or "")] > _TAUGHT_LEAD

    def _as_corrected(self, item: Item) -> Item:
        """An end that the user has chosen outranks the grammar's."""
        said = self._fixed(item.key)
        if not isinstance(said, Correction):
            return item
        source = item.source if said.source is None else said.source
        return replace(item, source=source, target=item.target if said.target is None else said.target)

    def _published(self, mended: list[Item], changed: set[int]) -> Regrouped:
        """Strokes whose drawing has to wait are given the network's items meanwhile."""
        items = [
            item for item in mended if self._mended.items.get(item.key) != item or not changed.isdisjoint(item.strokes)
        ]
        covered = {stroke for item in items for stroke in item.strokes}
        strokes, waiting = set[int](), covered | changed
        while waiting:
            strokes |= waiting
            stand_ins = self._raw.items_of(waiting - covered)
            covered.update(stroke for item in stand_ins for stroke in item.strokes)
            items += stand_ins
            displaced = (*stand_ins, *self._mended.items_of(waiting))
            waiting = {stroke for item in displaced for stroke in item.strokes} - strokes
        self._mended.apply(Change([item.key for item in self._mended.items_of(strokes)], items))
        return Regrouped(items, strokes)
