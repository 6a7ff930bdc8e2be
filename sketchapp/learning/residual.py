"""A local amendment to a network's scores, which fades to nothing away from the user's examples.

It is kernel ridge regression on how far each example's scores must move to be right. Since it acts only near its
examples, one wrong correction can do only local harm.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sketchapp.classifiers.arrays import Arrays, squared_distances
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.locations import MODELS
from sketchapp.recognition.heads import head_path, load_head
from sketchapp.recognition.vocabulary import Vocabulary

FLOOR = -9.0  # log probabilities below this count as this
_MARGIN = 12.0  # nats by which a label is made to win; so wide that labels which were already right teach it too
ANY_SHAPE = -1  # the truth of a stroke that is known only not to be text
_SHARPNESS = (2.0, 4.0, 8.0, 16.0, 64.0)  # tried in turn: a sharper kernel reaches less far
_FEW_STROKES, _SHARP_FOR_FEW = (
    8,
    16.0,
)  # a correction or two may be a slip, so it reaches only ink that is much the same
_MOST_CENTRES = 1500  # of each kind: those that move the scores, and those that hold them
_GUARD_LOSS, _GUARD_SURENESS = 0.002, 0.3
_RIVAL_FALL = 0.75  # of a rival's lead
_ANCHOR_TRUST = 0.1  # the weight of another person's stroke, against one of the user's
_RIDGE = 0.02


class Cases(NamedTuple):
    """Strokes whose labels are known, a row each."""

    vectors: Floats  # of unit length
    scores: Floats  # the bundled network's log probabilities
    truths: Ints

    def pick(self, rows: Ints | slice) -> "Cases":
        return Cases(*(column[rows] for column in self))

    @classmethod
    def joined(cls, *parts: "Cases") -> "Cases":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


def guard_path(head: str, models: Path = MODELS) -> Path:
    """The file of other people's strokes, whose results an amendment to this head must not spoil."""
    return head_path(head, models).with_suffix(".guard.npz")


def guard_set(vocabulary: Vocabulary, columns: int) -> Cases:
    """Other people's ink, as the network sees it. A pack that borrows a head borrows its guard too."""
    with np.load(guard_path(vocabulary.head)) as stored:
        vectors, scores, truths = (stored[field] for field in Cases._fields)
    known = np.array(load_head(vocabulary.head).columns_in(vocabulary.labels))
    placed = np.full((len(scores), columns), FLOOR, np.float32)
    placed[:, known] = scores[:, : len(known)]
    return Cases(vectors.astype(np.float32), placed, np.where(truths == ANY_SHAPE, ANY_SHAPE, known[truths]))


def amended(model: Arrays, vectors: Floats, scores: Floats) -> Floats:
    """The scores with what the model adds to them. An empty model adds nothing."""
    if not model:
        return scores
    shift = np.exp(-model["sharpness"] * squared_distances(vectors, model["centres"])) @ model["weights"]
    return np.where(shift > 0.5, scores.clip(min=FLOOR), scores) + shift


def accuracy(model: Arrays, cases: Cases) -> float:
    """The share of the cases that are right once amended; 1 if there are none."""
    if not len(cases.truths):
        return 1.0
    best = amended(model, cases.vectors, cases.scores).argmax(axis=1)
    return float(np.where(cases.truths == ANY_SHAPE, best > 0, best == cases.truths).mean())


def _shortfall(cases: Cases) -> Floats:
    """Raises each true label, and lowers its rivals, until it leads by the margin."""
    rows, scores = np.arange(len(cases.truths)), cases.scores.clip(min=FLOOR)
    own = scores[rows, cases.truths]
    lead = np.maximum(scores - own[:, None] + _MARGIN, 0)
    lead[rows, cases.truths] = 0
    lift = lead.max(axis=1) / 2
    # Weaker rivals go further than they must, so that they keep their order as alternatives.
    wanted = -np.maximum(_RIVAL_FALL * lead - 0.5 * lift[:, None], 0)
    wanted[rows, cases.truths] = lift
    unnamed = cases.truths == ANY_SHAPE  # text must lose, and the shapes keep their order
    wanted[unnamed] = 0
    wanted[unnamed, 0] = -np.maximum(scores[unnamed, 0] - scores[unnamed, 1:].max(axis=1) + _MARGIN, 0)
    return wanted


def _candidates(cases: Cases, anchors: Cases) -> Iterator[Arrays]:
    from sklearn.kernel_ridge import KernelRidge

    if not len(cases.truths):
        yield {}
        return
    wanted = _shortfall(cases)
    needed = np.sort(np.argsort(np.abs(wanted).max(axis=1), kind="stable")[-_MOST_CENTRES:])
    # Other people's ink holds the amendment down; only that nearest to the user's matters.
    apart = squared_distances(anchors.vectors, cases.vectors[needed]).min(axis=1)
    nearest = np.argsort(apart, kind="stable")[:_MOST_CENTRES]
    centres = np.concatenate([cases.vectors[needed], anchors.vectors[nearest]])
    targets = np.concatenate([wanted[needed], np.zeros((len(nearest), wanted.shape[1]))])
    trust = np.concatenate([np.ones(len(needed)), np.full(len(nearest), _ANCHOR_TRUST)])
    least = _SHARP_FOR_FEW if len(cases.truths) < _FEW_STROKES else 0
    for sharpness in (each for each in _SHARPNESS if each >= least):
        fitted = KernelRidge(alpha=_RIDGE, kernel="rbf", gamma=sharpness).fit(centres.astype(float), targets, trust)
        yield {
            "centres": centres,
            "weights": fitted.dual_coef_.astype(np.float32),
            "sharpness": np.float32(sharpness) * np.ones(1, np.float32),
        }


def fit_residual(cases: Cases, guard: Cases, current: Arrays, earlier: Ints) -> Arrays:
    """The first candidate that is no worse than `current` on the `earlier` cases, nor than the bundled network on the
    guard set.
    """
    anchors, trial, known = guard.pick(slice(0, None, 2)), guard.pick(slice(1, None, 2)), cases.pick(earlier)
    # The network was trained on the guard's ink, and is less sure of anyone else's.
    trial = trial._replace(scores=trial.scores * _GUARD_SURENESS)
    least_on_trial, least_on_known = accuracy({}, trial) - _GUARD_LOSS, accuracy(current, known)
    for model in _candidates(cases, anchors):
        if accuracy(model, trial) >= least_on_trial and accuracy(model, known) >= least_on_known:
            return model
    return current
