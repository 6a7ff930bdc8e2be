"""Runs the stroke graph network, redoing at each layer only the strokes that a change can have reached."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import onnxruntime

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.graph import NEIGHBOURS, StrokeGraph, in_chunks, with_rows
from sketchapp.recognition.heads import load_head
from sketchapp.recognition.models import load_model

LAYERS = 4
STATE_WIDTH = 128
EDGE_WIDTH = 48
RELATIONS = ("same", "from", "to", "of", "link")
_NO_EDGE = -1


class HeadScores(NamedTuple):
    """Log-odds, a row for each stroke."""

    labels: Floats  # in the head's own order, which starts with text
    relations: Floats  # (rows, NEIGHBOURS, RELATIONS)
    fit: Floats  # that the stroke is on a page of the pack's notation


class LiveNetwork:
    """The trunk's states for every stroke, kept in step with the ink."""

    def __init__(self) -> None:
        self.graph = StrokeGraph()
        self.strokes: dict[int, Stroke] = {}
        self.states = [np.zeros((0, STATE_WIDTH), np.float32) for _ in range(LAYERS + 1)]
        self.edges = np.zeros((0, NEIGHBOURS, EDGE_WIDTH), np.float32)
        self._edge_names = np.zeros((0, NEIGHBOURS), complex)  # the neighbour and the order that each edge is for
        self._places = np.zeros(0, np.int64)  # each row's place among those that a stage is given

    def update(self, added: Sequence[Stroke], removed: Sequence[int] = ()) -> tuple[set[int], set[int]]:
        """Returns the rows whose neighbours changed, and all rows whose scores may have."""
        graph = self.graph
        for stroke in removed:
            del self.strokes[stroke]
        self.strokes.update((stroke.id, stroke) for stroke in added)
        rows, features, rewired = graph.update(added, removed)
        self.states = [with_rows(table, len(graph.watchers)) for table in self.states]
        self.edges, self._edge_names, self._places = (
            with_rows(table, len(graph.watchers)) for table in (self.edges, self._edge_names, self._places)
        )
        if len(rows):
            self.states[0][rows] = load_model("strokes/stroke").run(None, {"strokes": features})[0]
            self._edge_names[rows] = _NO_EDGE
        for chunk in in_chunks(rewired):
            self._renew_edges(chunk)
        reached = rewired
        for layer in range(1, LAYERS + 1):
            for chunk in in_chunks(reached):
                model = load_model(f"strokes/layer{layer}")
                self.states[layer][chunk] = self._run(model, self.states[layer - 1], chunk)[0]
            reached = graph.spread(reached)
        return rewired, reached

    def _renew_edges(self, rows: Ints) -> None:
        """A rewired stroke keeps most of its neighbours, and the edges to those are not worked out again."""
        graph = self.graph
        names = graph.neighbours[rows] + 1j * graph.orders[rows]
        matches = names[:, :, None] == self._edge_names[rows][:, None]
        edges = self.edges[rows[:, None], matches.argmax(axis=2)]
        place, slot = np.nonzero(~matches.any(axis=2))
        if len(place):
            features = graph.slot_features(rows[place], slot)
            padded = np.resize(features, (math.ceil(len(place) / NEIGHBOURS), NEIGHBOURS, features.shape[1]))
            found = load_model("strokes/pair").run(None, {"pairs": padded})[0]
            edges[place, slot] = found.reshape(-1, EDGE_WIDTH)[: len(place)]
        self.edges[rows], self._edge_names[rows] = edges, names

    def scores(self, head: str, rows: Ints) -> HeadScores:
        labels, relations, fit = self._run(load_head(head).model, self.states[LAYERS], rows)
        return HeadScores(labels, relations, fit[:, 0])

    def embeddings(self, rows: Ints) -> Floats:
        """Unit vectors that are near for strokes alike in both form and surroundings."""
        halves = (self.states[0][rows], self.states[LAYERS][rows])
        return np.hstack([half / np.linalg.norm(half, axis=1, keepdims=True) for half in halves]) * np.float32(0.5**0.5)

    def _run(self, model: onnxruntime.InferenceSession, states: Floats, rows: Ints) -> list[Floats]:
        neighbours = self.graph.neighbours[rows]
        seen = np.concatenate([rows, neighbours.ravel()])
        self._places[seen] = np.arange(len(seen))  # one mention of each row wins, which is quicker than sorting them
        needed = seen[self._places[seen] == np.arange(len(seen))]
        self._places[needed] = np.arange(len(needed))
        inputs = {
            "states": states[needed],
            "own": self._places[rows],
            "neighbours": self._places[neighbours],
            "edges": self.edges[rows],
        }
        outputs: list[Floats] = model.run(None, inputs)
        return outputs
