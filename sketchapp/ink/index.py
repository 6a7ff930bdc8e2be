"""Finds what lies in a region without looking at everything."""

from collections.abc import Collection, Mapping
from itertools import chain

import numpy as np
from rtree import index

from sketchapp.ink.geometry import Box, Floats, Ints


class SpatialIndex:
    """Boxes under integer keys."""

    def __init__(self) -> None:
        self._boxes: dict[int, Box] = {}
        self._tree = index.Index(properties=self._properties())

    @staticmethod
    def _properties() -> index.Property:
        return index.Property(leaf_capacity=24, index_capacity=24, near_minimum_overlap_factor=8, fill_factor=0.4)

    def __len__(self) -> int:
        return len(self._boxes)

    def update(self, boxes: Mapping[int, Box], removed: Collection[int] = ()) -> None:
        """Add or move these boxes, and take out the removed keys."""
        stale = [key for key in {*removed, *boxes} if key in self._boxes]
        # Packing a whole tree costs about as much as changing one entry in thirty.
        if len(boxes) + 3 * len(stale) > len(self._boxes) / 30 + 8:
            for key in stale:
                del self._boxes[key]
            self._boxes |= boxes
            corners = np.fromiter(chain.from_iterable(self._boxes.values()), float).reshape(-1, 4)
            packed = (np.array(list(self._boxes)), corners[:, :2].copy(), corners[:, 2:].copy())
            self._tree = index.Index(packed if self._boxes else None, properties=self._properties())
        else:
            for key in stale:
                self._tree.delete(key, self._boxes.pop(key))
            self._boxes |= boxes
            for key, box in boxes.items():
                self._tree.insert(key, box)

    def meeting(self, box: Box) -> list[int]:
        return list(self._tree.intersection(box))

    def meeting_each(self, boxes: Floats) -> tuple[Ints, Ints]:
        """For rows of (left, top, right, bottom): every row number, paired with every key that it meets."""
        keys, counts = self._tree.intersection_v(boxes[:, :2].copy(), boxes[:, 2:].copy())
        return np.repeat(np.arange(len(boxes)), counts.astype(int)), keys

    def bounds(self) -> Box | None:
        return Box(*self._tree.bounds) if self._boxes else None
