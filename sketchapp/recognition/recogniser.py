"""The incremental recogniser: keeps a reading in step with changing ink, at a cost set by the change."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from sketchapp.ink.clusters import reachable
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.grouping import is_plainly_whole, pair_evidence, partition
from sketchapp.recognition.handwriting.interface import Reader
from sketchapp.recognition.labelling import describe, label_chances
from sketchapp.recognition.mending import Mender, Regrouped
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.reading import Change, Correction, Item, Reading
from sketchapp.recognition.scores import BONDED, IMPOSSIBLE, Adapter, GroupScores, Scores
from sketchapp.recognition.transcriber import Transcriber, as_corrected
from sketchapp.recognition.vocabulary import TEXT, Vocabulary

_LIKELY_TEXT = -0.7  # log probability: about a half
_FEWEST_OF_A_WORD = 3  # strokes: fewer, beside a line, may be dots and bars that were added to it


class Spotter(Protocol):
    """Finds symbols that the user has taught, which the bundled network knows nothing of."""

    def possible_partners(self, network: LiveNetwork, row: int) -> Iterable[int]:
        """The rows that might be in one symbol with this one. The relation must be symmetric."""

    def spot(
        self, strokes: Sequence[Stroke], is_text: Sequence[bool]
    ) -> Iterable[tuple[list[int], Mapping[str, float]]]:
        """Disjoint sets of places in `strokes`, each with the chances of its labels."""


@dataclass(frozen=True)
class Knowledge:
    """All that a recogniser knows before it sees ink."""

    vocabulary: Vocabulary
    reader: Reader
    adapter: Adapter | None = None
    spotter: Spotter | None = None


class Recogniser:
    """The reading depends only on the strokes and corrections present, not on the order of the changes."""

    def __init__(self, knowledge: Knowledge) -> None:
        self.network = LiveNetwork()
        self.strokes = self.network.strokes
        self.reading = Reading()
        self._corrections: dict[int, Correction] = {}  # by stroke
        self._inherited: dict[int, Item] = {}  # by stroke
        self._accepted: dict[int, Item | Correction] = {}  # by stroke
        self._clusters: dict[int, tuple[int, ...]] = {}  # by stroke
        self._learn(knowledge)

    def _learn(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self._scores = Scores(self.network, knowledge.vocabulary, knowledge.adapter)
        self.transcriber = Transcriber(
            self.strokes, self.reading, self.network.graph, knowledge.vocabulary, knowledge.reader
        )
        grammar = knowledge.vocabulary.grammar
        self._mender = Mender(grammar, self.strokes, knowledge.vocabulary, self, self._fixed) if grammar else None

    def reread(
        self, knowledge: Knowledge, keep: bool = False, accepted: Iterable[Item | Correction] | None = None
    ) -> Change:
        """Go on with other knowledge. With `keep`, the saved reading and the text read so far still stand."""
        if accepted is not None:
            self._accepted = {stroke: each for each in accepted for stroke in each.strokes}
        earlier = self.transcriber
        self._learn(knowledge)
        if keep:
            self.transcriber.carry_on_from(earlier)
        else:
            self._inherited = {}
        self._scores.refresh(self.network.graph.row_of.values())
        return self._regroup(set(self.strokes), set() if keep else set(self.strokes))

    def restore(
        self,
        strokes: Iterable[Stroke],
        items: Iterable[Item],
        corrections: Iterable[Correction],
        accepted: Iterable[Item | Correction] = (),
    ) -> Change:
        """Start from a saved reading, which stands until the ink round it changes. `accepted` stand for good."""
        self._accepted = {stroke: each for each in accepted for stroke in each.strokes}
        unread = {stroke.id: stroke for stroke in strokes}
        labels = (None, *self.knowledge.vocabulary.symbols)
        whole = [item for item in items if item.label in labels and all(stroke in unread for stroke in item.strokes)]
        read = [unread.pop(stroke) for item in whole for stroke in item.strokes if stroke in unread]
        self._corrections = {stroke: correction for correction in corrections for stroke in correction.strokes}
        self._scores.refresh(self.network.update(read)[1])
        for item in whole:
            if not (item.pinned or item.accepted) and self._corrections.keys().isdisjoint(item.strokes):
                self._inherited.update(dict.fromkeys(item.strokes, item))
            self.transcriber.remember(item)
        self._regroup(set(self.strokes), set())
        self.update(list(unread.values()))
        return Change([], list(self.reading))

    def update(
        self,
        added: Sequence[Stroke] = (),
        removed: Iterable[int] = (),
        corrected: Iterable[Correction] = (),
        withdrawn: Iterable[Correction] = (),
        accepted: Mapping[int, Item | Correction | None] | None = None,
        keep: bool = False,
    ) -> Change:
        """Divide, group, label and connect. A stroke added under a known id replaces the old one.

        `accepted` says by stroke what is to stand from now on, or with None that the stroke is free again. With `keep`,
        ink has only been moved, and what has been read of it and of the ink around it stands until more is drawn there.
        """
        graph = self.network.graph
        gone = {stroke for stroke in (*removed, *(stroke.id for stroke in added)) if stroke in self.strokes}
        added = [stroke for stroke in added if not stroke.style.highlighter]
        touched = set(gone)
        for correction in withdrawn:
            touched.update(correction.strokes)
            for stroke in correction.strokes:
                self._corrections.pop(stroke, None)
        for correction in corrected:
            touched.update(correction.strokes)
            self._corrections.update(dict.fromkeys(correction.strokes, correction))
        rewired, reached = self.network.update(added, sorted(gone))
        self._scores.refresh(reached)
        affected = touched.union(graph.ids[list(reached)].tolist(), accepted or ())
        if keep:
            affected |= self._mender.drawings_of(affected) if self._mender else set()
            self._hold(affected)
            self._release(touched - gone)
        elif self._inherited:
            self._release(touched.union(graph.ids[list(rewired)].tolist()))
        for stroke, standing in (accepted or {}).items():
            self._accepted.pop(stroke, None)
            if standing:
                self._accepted[stroke] = standing
        return self._regroup(affected, gone)

    def _hold(self, strokes: set[int]) -> None:
        """What these strokes, and any that they might be grouped with, are read as now is to stand."""
        clusters = {self._clusters[stroke][0]: self._clusters[stroke] for stroke in strokes & self._clusters.keys()}
        for item in self.reading.items_of(strokes.union(*clusters.values())):
            if not item.accepted:
                self._release(item.strokes)
                self._inherited.update(dict.fromkeys(item.strokes, item))

    def _release(self, strokes: Iterable[int]) -> None:
        for stroke in strokes:
            for released in self._inherited[stroke].strokes if stroke in self._inherited else ():
                del self._inherited[released]

    def read_text(self, most: int | None = None) -> Change:
        """Read the lines that have changed since they were last read, or up to `most` of them."""
        mended = self.finish_mending()
        lines = self.transcriber.read_pending(most)
        self.reading.apply(Change([], lines))
        return Change(mended.removed, list({item.key: item for item in (*mended.items, *lines)}.values()))

    @property
    def has_pending(self) -> bool:
        """Whether `read_text` has work to do."""
        return self.transcriber.has_pending or bool(self._mender and self._mender.has_pending)

    def finish_mending(self) -> Change:
        """Apply the pack's grammar to the drawings that were too large to mend as they changed."""
        return self._publish(self._mender.finish(), set()) if self._mender else Change([], [])

    def _regroup(self, touched: set[int], moved: set[int]) -> Change:
        """Items with `moved` strokes are reported even if they read the same."""
        former = {self._clusters[stroke][0]: self._clusters[stroke] for stroke in touched & self._clusters.keys()}
        waiting = touched.union(*former.values())
        seen: set[int] = set()
        items: list[Item] = []
        while waiting:
            stroke = waiting.pop()
            seen.add(stroke)
            if stroke not in self.strokes:
                self._clusters.pop(stroke, None)
                continue
            cluster = self._cluster_around(stroke)
            seen.update(cluster)
            waiting.difference_update(cluster)
            self._clusters.update(dict.fromkeys(cluster, cluster))
            items += self._items_in(cluster)
        regrouped = Regrouped(items, seen)
        return self._publish(self._mender.take(regrouped) if self._mender else regrouped, moved)

    def _publish(self, regrouped: Regrouped, moved: set[int]) -> Change:
        items, seen = regrouped
        items = sorted(map(self.transcriber.with_known_text, items), key=lambda item: item.key)
        keys = {item.key for item in items}
        change = Change(
            [old.key for old in self.reading.items_of(seen) if old.key not in keys],
            [item for item in items if self.reading.items.get(item.key) != item or not moved.isdisjoint(item.strokes)],
        )
        self.transcriber.forget(change.removed)
        self.reading.apply(change)
        return change

    def _cluster_around(self, stroke: int) -> tuple[int, ...]:
        graph, spotter = self.network.graph, self.knowledge.spotter

        def joined_to(row: int) -> set[int]:
            joined = self._scores.bonded(row)
            if spotter:
                joined.update(spotter.possible_partners(self.network, row))
            if fixed := self._fixed(int(graph.ids[row])):
                joined.update(graph.row_of[other] for other in fixed.strokes if other in graph.row_of)
            return joined

        has_more_than_bonds = spotter or self._accepted or self._inherited or self._corrections
        rows = reachable(graph.row_of[stroke], joined_to if has_more_than_bonds else self._scores.bonded)
        return tuple(sorted(graph.ids[rows].tolist()))

    def _fixed(self, stroke: int) -> Correction | Item | None:
        return self._accepted.get(stroke) or self._inherited.get(stroke) or self._corrections.get(stroke)

    def _rows(self, strokes: Iterable[int]) -> Ints:
        return np.array([self.network.graph.row_of[stroke] for stroke in strokes])

    def _items_in(self, cluster: tuple[int, ...]) -> Iterator[Item]:
        free: list[int] = []
        fixed: dict[int, list[int]] = {}
        for stroke in cluster:
            (fixed.setdefault(id(pin), []) if (pin := self._fixed(stroke)) else free).append(stroke)
        for strokes in fixed.values():
            pin = self._fixed(strokes[0])
            yield (
                pin
                if isinstance(pin, Item) and len(pin.strokes) == len(strokes)
                else self._item(strokes, pin if isinstance(pin, Correction) else None)
            )
        if free and (spotter := self.knowledge.spotter):
            taken: set[int] = set()
            for places, chances in spotter.spot(
                [self.strokes[stroke] for stroke in free],
                (self._scores.labels[self._rows(free), 0] > _LIKELY_TEXT).tolist(),
            ):
                taken.update(places)
                by_label = np.array([chances.get(label, 0.0) for label in self.knowledge.vocabulary.labels])
                item = self._item([free[at] for at in places], chances=by_label)
                yield replace(item, confidence=round(float(by_label.max()), 3))
            free = [stroke for at, stroke in enumerate(free) if at not in taken]
        lines = [stroke for stroke in cluster if isinstance(pin := self._accepted.get(stroke), Item) and pin.is_text]
        if len(free) == 1:
            yield self._item(free)
        elif free:
            scores, nets = self.scores_of(free), self._scores.net_columns
            is_bonded_throughout = len(free) == len(cluster) and not spotter
            if is_bonded_throughout and is_plainly_whole(scores):
                yield describe(self._scores, scores, label_chances(scores))
                return
            for group in partition(len(free), pair_evidence(scores, nets)):
                strokes = [free[at] for at in group]
                item = self._item(strokes)
                is_written_on = lines and item.is_text and len(strokes) >= _FEWEST_OF_A_WORD
                yield self._apart_from(lines, strokes) if is_written_on else item

    def _apart_from(self, lines: list[int], strokes: list[int]) -> Item:
        """Words written on from an accepted line cannot join it, so seeming to belong to it casts no doubt on them."""
        group = self.scores_of(strokes)
        relations = group.relations.copy()
        relations[np.isin(group.neighbours, self._rows(lines)), 0] = -np.inf
        return describe(self._scores, group._replace(relations=relations), label_chances(group))

    def scores_of(self, strokes: Iterable[int]) -> GroupScores:
        """What the network makes of these strokes."""
        return self._scores.of(self._rows(strokes))

    def chances_of(self, strokes: Sequence[int]) -> dict[str, float]:
        """Of each label, were these strokes one item."""
        chances = label_chances(self.scores_of(strokes)).tolist()
        return dict(zip(self.knowledge.vocabulary.labels, chances, strict=True))

    def read_as(self, strokes: Sequence[int], label: str | None = None) -> Item:
        """These strokes as one item, with this label or else the likeliest. The reading is not changed."""
        chances = label_chances(self.scores_of(strokes))
        if label:
            chances = 0.4 * chances + 0.6 * (np.array(self.knowledge.vocabulary.labels) == label)
        item = self._item(list(strokes), chances=chances)
        return replace(item, label=label) if label and not item.is_text else item

    def _apart_from_accepted_text(self, group: GroupScores) -> GroupScores:
        """Writing that goes on from an accepted line cannot join it, so its bonds to that line are no doubt."""
        if not self._accepted:
            return group
        ids = self.network.graph.ids[group.neighbours].tolist()
        is_accepted = np.array([[self._is_accepted_text(stroke) for stroke in row] for row in ids])
        relations = group.relations.copy()
        is_bonded = relations[..., 0] > BONDED  # and so in one cluster, which is read again when acceptance changes
        relations[is_accepted & is_bonded & ~group.inside, 0] = IMPOSSIBLE
        return group._replace(relations=relations)

    def _is_accepted_text(self, stroke: int) -> bool:
        return stroke in self._accepted and self._accepted[stroke].kind == TEXT

    def _item(self, strokes: list[int], correction: Correction | None = None, chances: Floats | None = None) -> Item:
        group = self._apart_from_accepted_text(self.scores_of(strokes))
        chances = label_chances(group) if chances is None else chances
        item = describe(self._scores, group, chances, correction)
        if not correction or not item.is_text:
            return item
        if correction.text is not None and item.strokes == correction.strokes:
            return as_corrected(item, correction)
        if correction.type_anyway:  # wanting it typed does not vouch for its grouping
            unprompted = describe(self._scores, group, chances)
            return replace(item, type_anyway=True, confidence=unprompted.confidence * unprompted.is_text)
        return item
