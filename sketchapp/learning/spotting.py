"""Finds taught symbols on the canvas, and turns away ink that is unlike any of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from sketchapp.classifiers.arrays import Arrays
from sketchapp.features.symbols import symbol_table
from sketchapp.ink.geometry import Floats
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.learning.wholeness import fit_wholeness, view_of
from sketchapp.recognition.network import LiveNetwork

_LONGEST_RUN = 20  # strokes in a taught symbol
_SIZES = (0.45, 3.0)  # of the smaller examples' size, and of the largest's
# The wholeness that a run needs: if it stands alone, among other ink, and if the network takes it for writing there.
_ALONE, _AMONG_INK, _AS_WRITING = 0.18, 0.45, 0.65
_LONGER = 0.2  # how much less whole a run may be, and still be preferred to a shorter one within it
_TOUCHING = 0.08  # of a run's size
_WORD_GAP = 0.45  # of a letter's height: strokes of writing that are nearer than this are in one word
_CUTS_A_WORD = 0.3  # the wholeness that a run loses by ending in the middle of one
_SPARE_STROKES = 3  # more than any example took
_SMALLER_EXAMPLES = 0.1  # a quantile
_SMALLEST_LETTER = 0.15  # of a letter's height
_KEPT_RUNS = 16384
_KEPT_SYMBOLS = 1024
_OVERLAPPING = 0.12  # of two strokes' joint size
_FOLLOWING = 1.5  # the same, between the middles of two that were drawn in turn


class Run(NamedTuple):
    """Strokes that were drawn one after another, by their places, and may be a symbol."""

    wholeness: float
    start: int
    end: int


def fit_familiarity(symbols: Sequence[Sequence[Stroke]]) -> Arrays:
    """How large the examples are, how many strokes they take, and what a whole one is like."""
    sizes = [box_around(own).diagonal / own[0].pixel for own in symbols]
    longest = min(max(map(len, symbols)) + _SPARE_STROKES, _LONGEST_RUN)
    limits = np.array([_SIZES[0] * np.quantile(sizes, _SMALLER_EXAMPLES), _SIZES[1] * max(sizes), longest])
    return fit_wholeness([[stroke.points for stroke in own] for own in symbols]) | {"limits": limits}


def _in_one_word(one: Stroke, other: Stroke, size: float) -> bool:
    """`size` is that of the run that one of them ends."""
    height = max(one.box.height, other.box.height)
    is_alike = min(one.box.diagonal, other.box.diagonal) > _SMALLEST_LETTER * min(height, size)
    return is_alike and one.box.grown(_WORD_GAP * height).meets(other.box)


def _only_adds_to(strokes: Sequence[Stroke], is_text: Sequence[bool], shorter: Run, longer: Run) -> bool:
    """Whether the longer run's other strokes are no label: they touch the shorter, or are plainly no writing."""
    others = [*is_text[longer.start : shorter.start], *is_text[shorter.end : longer.end]]
    if longer.wholeness >= _AS_WRITING and not any(others):
        return True
    box = box_around(strokes[shorter.start : shorter.end])
    return all(box.grown(_TOUCHING * box.diagonal).meets(each.box) for each in strokes[longer.start : longer.end])


class SymbolSpotter:
    """Finds the symbols that were taught one at a time."""

    def __init__(self, labels: Sequence[str], chances: Callable[[Floats], Floats], familiarity: Arrays) -> None:
        self.labels, self.chances, self._known = labels, chances, familiarity
        self._smallest, self._largest, self._longest = familiarity["limits"].tolist()
        self._lengths = np.square(familiarity["centres"]).sum(axis=1)
        self._wholeness = lru_cache(maxsize=_KEPT_RUNS)(self._wholeness_of)
        self._labelled = lru_cache(maxsize=_KEPT_SYMBOLS)(self._chances_of)

    def possible_partners(self, network: LiveNetwork, row: int) -> Iterator[int]:
        """Strokes as near to this one as they are large: those drawn just before and after it, and any that overlap
        it and were drawn about then.
        """
        graph, outlines = network.graph, network.graph.outlines
        own = network.strokes[int(graph.ids[row])]
        for other in {*graph.neighbours[row].tolist(), *graph.watchers[row]}:
            orders = (
                *graph.orders[row][graph.neighbours[row] == other],
                *graph.orders[other][graph.neighbours[other] == row],
            )
            reach = abs(outlines.extent[row]) + abs(outlines.extent[other])
            theirs = network.strokes[int(graph.ids[other])]
            is_next = any(abs(order) == 1 for order in orders)
            overlaps = (
                own.box.grown(_OVERLAPPING * reach).meets(theirs.box) and abs(own.id - theirs.id) <= self._longest
            )
            if overlaps or (is_next and abs(outlines.centre[row] - outlines.centre[other]) < _FOLLOWING * reach):
                yield other

    def _wholeness_of(self, run: tuple[Stroke, ...]) -> float:
        """About 1 for a whole symbol, and about 0 for anything else."""
        if not self._smallest <= box_around(run).diagonal / run[0].pixel <= self._largest:
            return 0.0
        view, known = view_of([stroke.points for stroke in run]), self._known
        apart = self._lengths + view @ view - 2 * (known["centres"] @ view)
        return float(np.exp(-known["sharpness"] * apart) @ known["weights"])

    def _chances_of(self, run: tuple[Stroke, ...]) -> dict[str, float]:
        return dict(zip(self.labels, self.chances(symbol_table([run]))[0].tolist(), strict=True))

    def _runs(self, strokes: Sequence[Stroke], is_text: Sequence[bool]) -> Iterator[Run]:
        for start in range(len(strokes)):
            for end in range(start + 1, min(start + int(self._longest), len(strokes)) + 1):
                run = tuple(strokes[start:end])
                size = box_around(run).diagonal
                edges = ((start, start - 1), (end - 1, end))
                cuts = sum(
                    0 <= beyond < len(strokes)
                    and is_text[own]
                    and is_text[beyond]
                    and _in_one_word(strokes[own], strokes[beyond], size)
                    for own, beyond in edges
                )
                is_writing = all(is_text[start:end])
                if cuts and is_writing:
                    continue
                needed = _ALONE if len(run) == len(strokes) and not is_writing else _AMONG_INK
                needed = _AS_WRITING if is_writing and len(run) < len(strokes) else needed
                if (wholeness := self._wholeness(run) - _CUTS_A_WORD * cuts) >= needed:
                    yield Run(wholeness, start, end)

    def spot(
        self, strokes: Sequence[Stroke], is_text: Sequence[bool]
    ) -> Iterator[tuple[list[int], Mapping[str, float]]]:
        """The wholest runs first, each with the chances of its labels. No two share a stroke."""
        runs, taken = sorted(self._runs(strokes, is_text), reverse=True), set[int]()
        for best in runs:
            around = (
                run
                for run in runs
                if run.start <= best.start and best.end <= run.end and taken.isdisjoint(range(run.start, run.end))
                if run.wholeness >= best.wholeness - _LONGER or _only_adds_to(strokes, is_text, best, run)
            )
            if longest := max(around, key=lambda run: run.end - run.start, default=None):
                taken.update(places := range(longest.start, longest.end))
                yield list(places), self._labelled(tuple(strokes[longest.start : longest.end]))
