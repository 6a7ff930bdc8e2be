"""Which strokes each stroke looks at, kept up to date as ink comes and goes.

A stroke's neighbours depend only on the ink within its reach and on what was drawn just before and after it. So a
change touches a bounded region, and the graph is the same however the page came to be. Strokes that are buried in a
pile, as in dense hatching, are joined by drawing order alone, so the region's strokes are bounded too.
"""

import bisect
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Ints
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.crowding import Crowds
from sketchapp.recognition.features import (
    ORDER_REACH,
    OUTLINE_POINTS,
    PAIR_FEATURES,
    Outlines,
    closeness,
    describe_pairs,
    describe_strokes,
)

NEIGHBOURS = 16
_QUOTAS = (NEIGHBOURS, 3, 3, 2)  # places for each measure of `closeness`
_MOST_CANDIDATES = 256
_BURIED_RUN = 32  # buried strokes are chained in runs of at most this many, so that no item grows without end
_OFFSETS = np.array([offset for offset in range(-ORDER_REACH, ORDER_REACH + 1) if offset])
_MOST_SCREENED = 4096  # pairs: past this, ruling out the far ones costs more than it saves


def with_rows(table: np.ndarray, count: int) -> np.ndarray:
    """The table, with room for at least `count` rows."""
    if count <= len(table):
        return table
    grown = np.zeros((max(count, 2 * len(table)), *table.shape[1:]), table.dtype)
    grown[: len(table)] = table
    return grown


def in_chunks(rows: Iterable[int], size: int = 256) -> Iterator[Ints]:
    ordered = np.array(sorted(rows), dtype=int)
    for start in range(0, len(ordered), size):
        yield ordered[start : start + size]


def _ranks(groups: Ints, *keys: np.ndarray) -> Ints:
    """Each entry's place within its group, by the last key first. `groups` is in order already."""
    ranks = np.empty(len(groups), int)
    ranks[np.lexsort((*keys, groups))] = np.arange(len(groups)) - np.searchsorted(groups, groups)
    return ranks


class GraphChange(NamedTuple):
    """What an update did to the graph."""

    added: Ints  # rows
    features: Floats  # of the added rows
    rewired: set[int]  # rows whose neighbours changed, the added ones included


class StrokeGraph:
    """Each stroke has a row in every table. A spare neighbour slot points at the row itself."""

    def __init__(self) -> None:
        self.row_of: dict[int, int] = {}
        self.ids = np.zeros(0, int)
        self.outlines = Outlines(
            np.zeros(0, complex), np.zeros((0, OUTLINE_POINTS), np.complex64), np.zeros(0, np.complex64), np.zeros(0)
        )
        self.neighbours = np.zeros((0, NEIGHBOURS), int)
        self.orders = np.zeros((0, NEIGHBOURS), int)
        self.watchers: list[set[int]] = []  # the rows that have this one as a neighbour
        self._reaches = np.zeros((0, 4))
        self._to_beat = np.zeros((0, len(_QUOTAS)), np.float32)  # how close a newcomer must be to win a slot
        self._sequence: list[int] = []
        self._free: list[int] = []
        self._index = SpatialIndex()  # of the strokes that are not buried
        self._crowds = Crowds()
        self._buried = np.zeros(0, bool)

    def update(self, added: Sequence[Stroke], removed: Iterable[int]) -> GraphChange:
        """Takes strokes in and out, and chooses again the neighbours of all that may care."""
        suspects: set[int] = set()
        unsettled: set[int] = set()  # strokes that may have been buried or uncovered
        freed = [self._remove(stroke_id, suspects, unsettled) for stroke_id in removed]
        self._index.update({}, freed)
        had_ink = bool(self.row_of)
        rows, features = self._add(added)
        unsettled.update(buried for stroke in added for buried in (stroke.id, *self._crowds.add(stroke)))
        self._settle(sorted(unsettled & self.row_of.keys()), suspects, had_ink)
        fresh = set(rows.tolist())
        rewired = set(fresh)
        for chunk in in_chunks(suspects.difference(freed) | fresh):
            rewired.update(self._choose_neighbours(chunk))
        self._free += freed  # only now, so that a reused row is never taken for the stroke that left it
        return GraphChange(rows, features, rewired)

    def spread(self, rows: set[int]) -> set[int]:
        """These rows and all that look at them."""
        return rows.union(*(self.watchers[row] for row in rows))

    def _drawn_around(self, stroke_id: int) -> list[int]:
        """The rows of the strokes at each of _OFFSETS in drawing order, or -1."""
        place, count = bisect.bisect_left(self._sequence, stroke_id), len(self._sequence)
        return [self.row_of[self._sequence[at]] if 0 <= at < count else -1 for at in (place + _OFFSETS).tolist()]

    def _remove(self, stroke_id: int, suspects: set[int], unsettled: set[int]) -> int:
        suspects.update(row for row in self._drawn_around(stroke_id) if row >= 0)
        unsettled.update(self._crowds.remove(stroke_id))
        row = self.row_of.pop(stroke_id)
        del self._sequence[bisect.bisect_left(self._sequence, stroke_id)]
        if not self._buried[row]:
            suspects.update(self._index.meeting(Box(*self._reaches[row])))
        for neighbour in self.neighbours[row].tolist():
            self.watchers[neighbour].discard(row)
        return row

    def _add(self, strokes: Sequence[Stroke]) -> tuple[Ints, Floats]:
        if not strokes:
            return np.zeros(0, int), np.zeros((0, 0))
        for stroke in strokes:
            if not self._free:
                self._free.append(len(self.watchers))
                self.watchers.append(set())
            self.row_of[stroke.id] = self._free.pop()
            bisect.insort(self._sequence, stroke.id)
        count = len(self.watchers)
        self.outlines = Outlines(*(with_rows(table, count) for table in self.outlines))
        self.ids, self.neighbours, self.orders, self._reaches, self._to_beat = (
            with_rows(table, count) for table in (self.ids, self.neighbours, self.orders, self._reaches, self._to_beat)
        )
        rows = np.array([self.row_of[stroke.id] for stroke in strokes])
        self._buried = with_rows(self._buried, count)
        self._buried[rows] = True  # until they are settled
        self.ids[rows], self.neighbours[rows], self.orders[rows] = [stroke.id for stroke in strokes], rows[:, None], 0
        features = []
        for chunk in in_chunks(range(len(strokes))):
            paths, pixels = [strokes[at].points for at in chunk], np.array([strokes[at].pixel for at in chunk])
            outlines, described = describe_strokes(paths, pixels)
            features.append(described)
            for table, values in zip(self.outlines, outlines, strict=True):
                table[rows[chunk]] = values
        centre, extent, pixel = self.outlines.centre[rows], self.outlines.extent[rows], self.outlines.pixel[rows]
        half = extent / 2 + (1 + 1j) * (7 * np.sqrt(np.abs(extent) * pixel) + 12 * pixel)
        self._reaches[rows] = np.stack(
            [(centre - half).real, (centre - half).imag, (centre + half).real, (centre + half).imag], 1
        )
        return rows, np.concatenate(features)

    def _settle(self, stroke_ids: list[int], suspects: set[int], had_ink: bool) -> None:
        """Put in the index those of these strokes that show, take out those that are buried, and see who may care."""
        rows = np.array([self.row_of[stroke_id] for stroke_id in stroke_ids], int)
        buried = np.array([self._crowds.is_buried(stroke_id) for stroke_id in stroke_ids], bool)
        hidden, shown = rows[buried & ~self._buried[rows]], rows[~buried & self._buried[rows]]
        self._buried[rows] = buried
        suspects.update(rows.tolist())
        for row in hidden.tolist():
            suspects.update(self._index.meeting(Box(*self._reaches[row])))
        if had_ink:
            for chunk in in_chunks(shown.tolist()):
                newcomer, old = self._index.meeting_each(self._reaches[chunk])
                if len(old) <= _MOST_SCREENED:
                    old = old[(closeness(self.outlines, old, chunk[newcomer]) <= self._to_beat[old]).any(axis=1)]
                suspects.update(np.unique(old).tolist())
            suspects.update(row for stroke_id in stroke_ids for row in self._drawn_around(stroke_id) if row >= 0)
        reaches = zip(shown.tolist(), self._reaches[shown].tolist(), strict=True)
        self._index.update({row: Box(*reach) for row, reach in reaches}, hidden.tolist())

    def _candidates(self, rows: Ints, drawn_around: Ints) -> tuple[Ints, Ints]:
        """Places in `rows`, in order, each paired with a row within its reach."""
        showing = np.flatnonzero(~self._buried[rows])
        place, other = self._index.meeting_each(self._reaches[rows[showing]]) if len(showing) else (showing, showing)
        place = showing[place]
        chained, slot = np.nonzero((drawn_around >= 0) & (self._buried[rows, None] | self._buried[drawn_around]))
        if not len(chained):
            return place, other
        first, second = rows[chained], drawn_around[chained, slot]
        own, theirs = self._reaches[first], self._reaches[second]
        near = ((own[:, :2] <= theirs[:, 2:]) & (theirs[:, :2] <= own[:, 2:])).all(axis=1)
        one_run = self.ids[first] // _BURIED_RUN == self.ids[second] // _BURIED_RUN
        place, other = np.append(place, chained[near & one_run]), np.append(other, second[near & one_run])
        order = np.argsort(place, kind="stable")
        return place[order], other[order]

    def _choose_neighbours(self, rows: Ints) -> list[int]:
        """Give each row the strokes drawn just then, those nearest its ends, larger ones, then simply the nearest."""
        drawn_around = np.array([self._drawn_around(own) for own in self.ids[rows].tolist()])
        place, other = self._candidates(rows, drawn_around)
        wanted = other != rows[place]
        crowded = np.bincount(place, minlength=len(rows)) > _MOST_CANDIDATES
        if crowded.any():
            apart = np.abs(self.outlines.centre[other] - self.outlines.centre[rows[place]])
            wanted &= _ranks(place, self.ids[other], apart) < _MOST_CANDIDATES
        place, other = place[wanted], other[wanted]
        ids = self.ids[other]
        just_then = drawn_around[place] == other[:, None]
        order = np.where(
            just_then.any(axis=1), just_then @ _OFFSETS, (ORDER_REACH + 1) * np.sign(ids - self.ids[rows[place]])
        )

        distances = closeness(self.outlines, rows[place], other)
        to_beat = np.full((len(rows), len(_QUOTAS)), np.finfo(np.float32).max)
        favoured = np.abs(order) <= 2
        for measure, quota in enumerate(_QUOTAS):
            ranks, counts = _ranks(place, ids, distances[:, measure]), np.isfinite(distances[:, measure])
            last = counts & (ranks == quota - 1)
            to_beat[place[last], measure] = distances[last, measure]
            if measure:
                favoured |= counts & (ranks < quota)
        to_beat[crowded] = np.inf
        self._to_beat[rows] = to_beat

        chosen = _ranks(place, ids, distances[:, 0], ~favoured) < NEIGHBOURS
        place, slot = place[chosen], _ranks(place[chosen], ids[chosen])
        neighbours, orders = np.repeat(rows[:, None], NEIGHBOURS, axis=1), np.zeros((len(rows), NEIGHBOURS), int)
        neighbours[place, slot], orders[place, slot] = other[chosen], order[chosen]
        changed = ((neighbours != self.neighbours[rows]) | (orders != self.orders[rows])).any(axis=1)
        for row, new in zip(rows[changed].tolist(), neighbours[changed].tolist(), strict=True):
            for neighbour in self.neighbours[row].tolist():
                self.watchers[neighbour].discard(row)
            for neighbour in new:
                self.watchers[neighbour].add(row)
        self.neighbours[rows], self.orders[rows] = neighbours, orders
        return rows[changed].tolist()

    def slot_features(self, rows: Ints, slots: Ints) -> Floats:
        """Of each row paired with its neighbour in that slot; zero for a spare slot."""
        features = np.zeros((len(rows), PAIR_FEATURES), np.float32)
        used = self.orders[rows, slots] != 0
        own, slots = rows[used], slots[used]
        features[used] = describe_pairs(self.outlines, own, self.neighbours[own, slots], self.orders[own, slots])
        return features

    def pair_features(self, rows: Ints) -> Floats:
        """(rows, NEIGHBOURS, features)"""
        features = self.slot_features(rows.repeat(NEIGHBOURS), np.tile(np.arange(NEIGHBOURS), len(rows)))
        return features.reshape(len(rows), NEIGHBOURS, PAIR_FEATURES)
