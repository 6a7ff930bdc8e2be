"""Finds what lies in a region without looking at everything."""

from collections.abc import Collection, Mapping
from itertools import chain

import numpy as np
from rtree import index

from sketchapp.ink.geometry import Box, Floats, Ints

_CHANGES_AT_ONCE = 6  # that are made in the tree during one call
_MOST_WAITING = 1500  # changes that are not yet in the tree; each search goes through them all


class SpatialIndex:
    """Boxes under integer keys. Changing the tree is slow, so a large change is worked in a little at each call."""

    def __init__(self) -> None:
        self._boxes: dict[int, Box] = {}
        self._waiting: dict[int, Box | None] = {}  # the keys that have changed, with the box that the tree has for each
        self._tree = index.Index(properties=self._properties())

    @staticmethod
    def _properties() -> index.Property:
        return index.Property(leaf_capacity=24, index_capacity=24, near_minimum_overlap_factor=8, fill_factor=0.4)

    def __len__(self) -> int:
        return len(self._boxes)

    def update(self, boxes: Mapping[int, Box], removed: Collection[int] = ()) -> None:
        """Add or move these boxes, and take out the removed keys."""
        for key in (*removed, *boxes):
            self._waiting.setdefault(key, self._boxes.pop(key, None))
        self._boxes |= boxes
        if len(self._waiting) > min(_MOST_WAITING, len(self._boxes) / 4 + _CHANGES_AT_ONCE):
            self._pack()
        else:
            self._work_in(_CHANGES_AT_ONCE)

    def _pack(self) -> None:
        corners = np.fromiter(chain.from_iterable(self._boxes.values()), float).reshape(-1, 4)
        packed = (np.array(list(self._boxes)), corners[:, :2].copy(), corners[:, 2:].copy())
        self._tree = index.Index(packed if self._boxes else None, properties=self._properties())
        self._waiting = {}

    def _work_in(self, most: int) -> None:
        for _ in range(min(most, len(self._waiting))):
            key, old = self._waiting.popitem()
            if old:
                self._tree.delete(key, old)
            if new := self._boxes.get(key):
                self._tree.insert(key, new)

    def _catch_up(self) -> None:
        # Packing a whole tree costs about as much as changing one entry in a hundred.
        if len(self._waiting) > len(self._boxes) / 100 + _CHANGES_AT_ONCE:
            self._pack()
        self._work_in(len(self._waiting))

    def meeting(self, box: Box) -> list[int]:
        """The keys of the boxes that meet this one, in no order."""
        self._work_in(1)
        found = list(self._tree.intersection(box))
        if not self._waiting:
            return found
        changed = (key for key in self._waiting if (own := self._boxes.get(key)) and own.meets(box))
        return [*(key for key in found if key not in self._waiting), *changed]

    def meeting_each(self, boxes: Floats) -> tuple[Ints, Ints]:
        """For rows of (left, top, right, bottom): every row number, paired with every key that it meets."""
        self._catch_up()
        keys, counts = self._tree.intersection_v(boxes[:, :2].copy(), boxes[:, 2:].copy())
        return np.repeat(np.arange(len(boxes)), counts.astype(int)), keys

    def bounds(self) -> Box | None:
        """Round everything; None if it is empty."""
        self._catch_up()
        return Box(*self._tree.bounds) if self._boxes else None
