"""A head for a new notation, learnt from whole labelled diagrams on top of the bundled network."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.classifiers.arrays import Arrays, part, prefixed
from sketchapp.formats.page import Page
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.network import RELATIONS, LiveNetwork
from sketchapp.recognition.scores import IMPOSSIBLE, Scores, log_softmax
from sketchapp.recognition.vocabulary import TEXT, Vocabulary

_MOST_PAIRS = 60_000
_EMBEDDING_SCALE = 8  # brings an input to about unit size
_PRODUCT_SCALE = 60  # the same for the product of two embeddings
_PAIRED_FROM = 128  # pairs use an embedding from this column on
_SUREST = 8  # log-odds
_HIDDEN_UNITS, _DECAY = 96, 0.01
_ROWS_TO_SEE, _FEWEST_EPOCHS, _MOST_EPOCHS = 300_000, 6, 200
_PAIRS_A_STROKE = 16


def _stroke_inputs(network: LiveNetwork, rows: Ints, labels: Floats) -> Floats:
    return np.hstack([_EMBEDDING_SCALE * network.embeddings(rows), np.exp(labels[:, :1])])


def _pair_inputs(network: LiveNetwork, rows: Ints, chances: Floats, relations: Floats) -> Floats:
    others = network.embeddings(network.graph.neighbours[rows].ravel()).reshape(*relations.shape[:2], -1)[
        ..., _PAIRED_FROM:
    ]
    own = np.broadcast_to(chances[:, None], (*relations.shape[:2], chances.shape[1]))
    return np.concatenate(
        [
            relations.clip(-_SUREST, _SUREST) / 4,
            network.edges[rows] / 2,
            own,
            _EMBEDDING_SCALE * others,
            _PRODUCT_SCALE * others * network.embeddings(rows)[:, None, _PAIRED_FROM:],
        ],
        axis=2,
    )


def _fit(inputs: Floats, truths: np.ndarray) -> Arrays:
    from sklearn.neural_network import MLPClassifier

    with warnings.catch_warnings(action="ignore"):  # it is stopped early on purpose
        fitted = MLPClassifier(
            (_HIDDEN_UNITS,),
            alpha=_DECAY,
            max_iter=int(np.clip(_ROWS_TO_SEE // len(inputs), _FEWEST_EPOCHS, _MOST_EPOCHS)),
            random_state=0,
        ).fit(inputs, truths)
    return dict(
        zip(("hidden", "output", "hidden_bias", "output_bias"), (*fitted.coefs_, *fitted.intercepts_), strict=True)
    )


def _run(model: Arrays, inputs: Floats) -> Floats:
    return np.maximum(inputs @ model["hidden"] + model["hidden_bias"], 0) @ model["output"] + model["output_bias"]


def _label_scores(model: Arrays, inputs: Floats) -> Floats:
    scores = _run(part("labels", model), inputs)
    return log_softmax(np.pad(scores, ((0, 0), (1, 0))) if scores.shape[1] < len(model["columns"]) else scores)


def fit_head(pages: Sequence[Page], vocabulary: Vocabulary) -> Arrays:
    """Small networks for each stroke's label and each pair's relations."""
    seen = []
    for page in pages:
        network = LiveNetwork()
        scores = Scores(network, vocabulary)
        scores.refresh(network.update(page.sketch.in_order())[1])
        items = [item for item in page.labels for _ in item.strokes]
        rows = np.array([network.graph.row_of[stroke] for item in page.labels for stroke in item.strokes])
        seen.append((page, scores, rows, items, _stroke_inputs(network, rows, scores.labels[rows])))
    columns, truths = np.unique(
        [vocabulary.labels.index(item.label or TEXT) for entry in seen for item in entry[3]], return_inverse=True
    )
    model = prefixed("labels", _fit(np.concatenate([entry[4] for entry in seen]), truths)) | {"columns": columns}
    share, random = _MOST_PAIRS / (_PAIRS_A_STROKE * len(truths)), np.random.default_rng(0)
    inputs, answers = [], []
    for page, scores, rows, items, strokes in seen:
        graph, labels = scores.network.graph, page.labels
        pairs = _pair_inputs(scores.network, rows, np.exp(_label_scores(model, strokes)), scores.relations[rows])
        for at, slot in zip(
            *np.nonzero((graph.orders[rows] != 0) & (random.random(pairs.shape[:2]) < share)), strict=True
        ):
            item, other = items[at], labels.item_of(int(graph.ids[graph.neighbours[rows[at], slot]]))
            if other:
                inputs.append(pairs[at, slot])
                answers.append(
                    [
                        other is item,
                        *(anchor in other.strokes for anchor in (item.source, item.target, item.of)),
                        other in labels.linked(item),
                    ]
                )
    known = np.array(answers).reshape(-1, len(RELATIONS))
    return model | (
        prefixed("pairs", _fit(np.array(inputs), known)) | {"relations": np.flatnonzero(known.any(axis=0))}
        if len(known)
        else {}
    )


@dataclass(frozen=True)
class TaughtHead:
    """Puts a fitted head's opinion in place of the bundled one's."""

    model: Arrays

    def adjust(self, network: LiveNetwork, rows: Ints, labels: Floats, relations: Floats) -> None:
        """Changes these rows' log-odds in place."""
        scores, text = _label_scores(self.model, _stroke_inputs(network, rows, labels)), labels[:, 0].copy()
        if "relations" in self.model:  # relations that the pages never showed stay the bundled network's
            taught = self.model["relations"]
            relations[..., taught] = _run(
                part("pairs", self.model), _pair_inputs(network, rows, np.exp(scores), relations)
            )[..., taught]
        labels[:] = IMPOSSIBLE
        labels[:, 0] = text - np.log1p(1e-6 - np.exp(text))  # stands if the pages had no text
        labels[:, self.model["columns"]] = scores
