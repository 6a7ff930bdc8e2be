"""Finds taught symbols on the canvas, and turns away ink that is unlike any of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache

import numpy as np

from sketchapp.features.symbols import BLOCKS, picture, symbol_table
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.learning.arrays import Arrays, squared_distances
from sketchapp.recognition.network import LiveNetwork

_LONGEST_RUN = 12  # strokes in a taught symbol
_LEAST_REACH, _MOST_REACH = 0.3, 0.5  # how far a picture may lie from its class's nearest example


def fit_familiarity(table: Floats, truths: Ints, symbols: Sequence[Sequence[Stroke]]) -> Arrays:
    """For each class: how far apart its examples lie, how large they are and how many strokes they take."""
    pictures = table[:, BLOCKS["picture"]]
    sizes, counts = np.array([(box_around(own).diagonal / own[0].pixel, len(own)) for own in symbols]).T
    kept, limits = [], []
    for truth in range(truths.max() + 1):
        own = np.flatnonzero(truths == truth)[:300]
        apart = np.sqrt(squared_distances(pictures[own], pictures[own])) + np.eye(len(own))
        reach = np.clip(1.3 * np.quantile(apart.min(axis=1), 0.9), _LEAST_REACH, _MOST_REACH)
        limits.append(
            (reach, 0.4 * np.quantile(sizes[own], 0.1), 3 * sizes[own].max(), min(counts[own].max() + 1, _LONGEST_RUN))
        )
        kept.append(own)
    return {
        "pictures": pictures[np.concatenate(kept)],
        "truths": truths[np.concatenate(kept)],
        "limits": np.array(limits),
    }


class SymbolSpotter:
    def __init__(self, labels: Sequence[str], chances: Callable[[Floats], Floats], familiarity: Arrays) -> None:
        self.labels, self.chances, self._known = labels, chances, familiarity
        self._judge = lru_cache(maxsize=4096)(self._judgement)

    def company(self, network: LiveNetwork, row: int) -> Iterator[int]:
        """The strokes drawn just before and after this one, if they are as near as they are large."""
        graph, outlines = network.graph, network.graph.outlines
        for other in {*graph.neighbours[row].tolist(), *graph.watchers[row]}:
            orders = (
                *graph.orders[row][graph.neighbours[row] == other],
                *graph.orders[other][graph.neighbours[other] == row],
            )
            if any(abs(order) == 1 for order in orders) and abs(outlines.centre[row] - outlines.centre[other]) < abs(
                outlines.extent[row]
            ) + abs(outlines.extent[other]):
                yield other

    def _judgement(self, run: tuple[Stroke, ...]) -> tuple[float, dict[str, float]] | None:
        """How strange the run is, from 0 to 1, and its labels' chances; None if it is no taught symbol."""
        reach, smallest, largest, longest = self._known["limits"].T
        size = box_around(run).diagonal / run[0].pixel
        possible = (smallest <= size) & (size <= largest) & (len(run) <= longest)
        if not possible.any():
            return None
        strangeness = np.full(len(reach), np.inf)
        np.minimum.at(
            strangeness,
            self._known["truths"],
            np.sqrt(squared_distances(picture([stroke.points for stroke in run])[None], self._known["pictures"])[0]),
        )
        strangeness = np.where(possible, strangeness / reach, np.inf)
        if strangeness.min() > 1:
            return None
        chances = self.chances(symbol_table([run]))[0]
        best = int(chances.argmax())
        return (
            (float(strangeness[best]), dict(zip(self.labels, chances.tolist(), strict=True)))
            if strangeness[best] <= 1 and chances[best] > 0.5
            else None
        )

    def spot(
        self, strokes: Sequence[Stroke], is_text: Sequence[bool]
    ) -> Iterator[tuple[list[int], Mapping[str, float]]]:
        found = []
        for start in range(len(strokes)):
            for end in range(start + 1, min(start + int(self._known["limits"][:, 3].max()), len(strokes)) + 1):
                run = tuple(strokes[start:end])
                box = box_around(run)
                beside = (strokes[at].box for at in (start - 1, end) if 0 <= at < len(strokes) and is_text[at])
                in_a_word = all(is_text[start:end]) and any(
                    box.grown(0.7 * box.height).meets(other) and other.height > 0.3 * box.height for other in beside
                )
                if not in_a_word and (judged := self._judge(run)):
                    found.append((judged[0] - 0.3 * len(run), start, end, judged[1]))
        taken: set[int] = set()
        for _, start, end, chances in sorted(found, key=lambda entry: entry[:3]):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                yield list(range(start, end)), chances
