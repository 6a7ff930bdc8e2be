"""A cache of answers about items that records what each answer was worked out from, and so knows when to forget it."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from itertools import count
from typing import Any

from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex

Fact = tuple[int, Hashable]  # an item's key and a question about it; None asks for the item itself


class Memory:
    """Answers are kept until `forget` names something that they looked at."""

    def __init__(self) -> None:
        self._answers: dict[Fact, Any] = {}
        self._readers: dict[Fact, set[Fact]] = defaultdict(set)  # the answers that were worked out from each fact
        self._working: list[Fact] = []
        # An answer that asked what lies in a region depends on whatever may come to lie there.
        self._regions = SpatialIndex()
        self._unindexed: dict[Fact, Box] = {}
        self._region_of: dict[Fact, int] = {}
        self._watcher_of: dict[int, Fact] = {}
        self._minds_up_to: dict[Fact, float] = {}  # the key from which items in its region are nothing to an answer
        self._numbers = count()

    def recall(self, key: int, question: Hashable, work: Callable[[], Any]) -> Any:
        """The kept answer, or else `work`'s. Whatever is being worked out comes to depend on it."""
        fact = (key, question)
        if self._working:
            self._readers[fact].add(self._working[-1])
        if fact not in self._answers:
            self._readers[key, None].add(fact)
            self._working.append(fact)
            try:
                self._answers[fact] = work()
            finally:
                self._working.pop()
        return self._answers[fact]

    def note_item(self, key: int) -> None:
        """The answer being worked out has looked at this item."""
        if self._working:
            self._readers[key, None].add(self._working[-1])

    def note_region(self, box: Box, before: float = math.inf) -> None:
        """The answer being worked out has asked what lies in this box, among the items with keys before this."""
        if self._working:
            fact = self._working[-1]
            self._unindexed[fact] = Box.union((box, self._unindexed.get(fact, box)))
            self._minds_up_to[fact] = max(before, self._minds_up_to.get(fact, before))

    def forget(self, keys: Iterable[int], places: Iterable[tuple[Box, int]]) -> set[int]:
        """Drop all that rests on these items, or on what lay in these places. Returns the affected keys.

        Each place comes with the key of the item that has changed there, or else with -1.
        """
        self._index_regions()
        waiting: list[Fact] = [(key, None) for key in keys]
        if self._watcher_of:
            watchers = ((self._watcher_of[region], key) for box, key in places for region in self._regions.meeting(box))
            waiting += [fact for fact, key in watchers if key < self._minds_up_to[fact]]
        dropped: set[Fact] = set()
        while waiting:
            if (fact := waiting.pop()) not in dropped:
                dropped.add(fact)
                self._answers.pop(fact, None)
                waiting += self._readers.pop(fact, ())
        unwatched = [self._region_of.pop(fact) for fact in dropped if fact in self._region_of]
        for region in unwatched:
            del self._minds_up_to[self._watcher_of.pop(region)]
        self._regions.update({}, unwatched)
        return {key for key, _ in dropped}

    def _index_regions(self) -> None:
        for fact in self._unindexed.keys() - self._region_of.keys():
            self._region_of[fact] = region = next(self._numbers)
            self._watcher_of[region] = fact
        self._regions.update({self._region_of[fact]: box for fact, box in self._unindexed.items()})
        self._unindexed = {}
