"""One head's opinion of every stroke, and the bonds between strokes that may belong together."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Protocol

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.graph import NEIGHBOURS, in_chunks, with_rows
from sketchapp.recognition.heads import load_head
from sketchapp.recognition.network import RELATIONS, LiveNetwork
from sketchapp.recognition.vocabulary import CONNECTORS, Role, Vocabulary

IMPOSSIBLE = -30.0
BONDED = -1.0  # log-odds past which two strokes may share an item, and so are grouped together or apart
_TEXT_HANDICAP = 1.5  # log-odds: the network takes an unfamiliar drawing for writing far more often than the reverse


class Adapter(Protocol):
    """Something learnt from the user that amends a head's scores."""

    def adjust(self, network: LiveNetwork, rows: Ints, labels: Floats, relations: Floats) -> None:
        """Change these rows' log-odds in place."""


def text_chances(network: LiveNetwork, head: str, rows: Ints) -> Floats:
    """By the bundled head alone, with nothing that the user has taught."""
    return np.exp(log_softmax(network.scores(head, rows).labels)[:, 0])


class GroupScores(NamedTuple):
    """The scores of some strokes, a row each."""

    rows: Ints
    labels: Floats  # log probabilities
    neighbours: Ints
    relations: Floats
    inside: np.ndarray  # which of each stroke's neighbours are among these strokes


def log_softmax(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def sigmoid(odds: float) -> float:
    return 0.5 + 0.5 * math.tanh(odds / 2)


class Scores:
    """Each stroke's label and relation scores, by its row in the graph."""

    def __init__(self, network: LiveNetwork, vocabulary: Vocabulary, adapter: Adapter | None = None) -> None:
        self.network, self.vocabulary, self.adapter = network, vocabulary, adapter
        self.labels = np.zeros((0, len(vocabulary.labels)), np.float32)
        self.relations = np.zeros((0, NEIGHBOURS, len(RELATIONS)), np.float32)
        self.likeliest = np.zeros(0, int)  # each stroke's best label
        self._is_chosen = np.zeros(0, bool)  # all false, but while `of` runs
        roles = [None, *(symbol.role for symbol in vocabulary.symbols.values())]
        self.net_columns = [at for at, role in enumerate(roles) if role is Role.NET]
        self.is_connector = np.array([role in CONNECTORS for role in roles])
        self.is_line = np.array([role is Role.LINE for role in roles])
        self._head_columns = load_head(vocabulary.head).columns_in(vocabulary.labels)
        self._bonds: dict[int, list[int]] = {}

    def refresh(self, rows: Iterable[int]) -> None:
        """Scores these rows again, after the network's states for them have changed."""
        graph = self.network.graph
        self.labels, self.relations, self.likeliest = (
            with_rows(table, len(graph.watchers)) for table in (self.labels, self.relations, self.likeliest)
        )
        self._is_chosen = with_rows(self._is_chosen, len(graph.watchers))
        for chunk in in_chunks(rows):
            known, relations, _ = self.network.scores(self.vocabulary.head, chunk)
            labels = np.full((len(chunk), self.labels.shape[1]), IMPOSSIBLE, np.float32)
            known[:, 0] -= _TEXT_HANDICAP
            labels[:, self._head_columns] = log_softmax(known)
            if self.adapter:
                self.adapter.adjust(self.network, chunk, labels, relations)
            relations[graph.orders[chunk] == 0] = IMPOSSIBLE
            self.labels[chunk], self.relations[chunk] = log_softmax(labels), relations
            self.likeliest[chunk] = labels.argmax(axis=1)
            bonded = np.where(relations[..., 0] > BONDED, graph.neighbours[chunk], chunk[:, None])
            self._bonds.update(zip(chunk.tolist(), bonded.tolist(), strict=True))

    def bonded(self, row: int) -> set[int]:
        """The rows that this one may share an item with, by its own opinion or theirs."""
        bonds = self._bonds
        return {*bonds[row], *(watcher for watcher in self.network.graph.watchers[row] if row in bonds[watcher])}

    def of(self, rows: Ints) -> GroupScores:
        """The scores of the strokes in these rows."""
        neighbours = self.network.graph.neighbours[rows]
        self._is_chosen[rows] = True
        inside = self._is_chosen[neighbours]
        self._is_chosen[rows] = False
        return GroupScores(rows, self.labels[rows], neighbours, self.relations[rows], inside)

    def gaps_to_ends(self, rows: Ints, others: Ints) -> Floats:
        """How far each of `others` is from the two ends of the line that `rows` make, earlier-drawn end first, as a
        share of the line's size.
        """
        outlines = self.network.graph.outlines
        tips = (outlines.points[rows][:, [0, -1]] + outlines.centre[rows, None]).ravel()
        ends = tips[list(np.unravel_index(np.abs(tips[:, None] - tips).argmax(), (len(tips), len(tips))))]
        gaps = np.abs((outlines.points[others] + outlines.centre[others, None])[..., None] - ends).min(axis=1)
        return gaps / max(abs(ends[1] - ends[0]), np.abs(outlines.extent[rows]).max())
