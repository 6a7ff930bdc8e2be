"""Turns a group of strokes into an item: its label, how sure that is, and what it connects to."""

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition import attaching
from sketchapp.recognition.confidence import confidence, evidence
from sketchapp.recognition.look_alikes import LOOK_ALIKES
from sketchapp.recognition.reading import Alternative, Correction, Item
from sketchapp.recognition.scores import GroupScores, Scores, log_softmax
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, TEXT, Role

_FAINTEST_VOTE = -9.0  # log probability: one stroke cannot rule a label out
_ALTERNATIVES = 4


def label_chances(group: GroupScores) -> Floats:
    """Strokes of one item see each other, so their votes count for less than independent ones."""
    return np.exp(log_softmax(np.maximum(group.labels, _FAINTEST_VOTE).sum(axis=0) / len(group.rows) ** 0.7))


def _allowed(scores: Scores, correction: Correction) -> list[int]:
    vocabulary = scores.vocabulary
    if correction.kind == TEXT:
        return [0]
    if correction.label in vocabulary.symbols:
        return [vocabulary.labels.index(correction.label)]
    alike = [at for at, symbol in enumerate(vocabulary.symbols.values(), 1) if correction.figure in symbol.figures]
    return alike or list(range(correction.kind == SHAPE, len(vocabulary.labels)))


def _mended(scores: Scores, group: GroupScores, chances: Floats) -> Floats:
    """The chances, with the likeliest label changed for its near kin where plain geometry rules it out."""
    labels = scores.vocabulary.labels
    kin, is_kin = LOOK_ALIKES.get(best := labels[chances.argmax()], (None, None))
    if not is_kin or kin not in labels:
        return chances

    strokes, ids = scores.network.strokes, scores.network.graph.ids
    own, around = ids[group.rows].tolist(), ids[group.neighbours[scores.likeliest[group.neighbours] == 0]].tolist()
    writing = (strokes[stroke] for stroke in around if stroke not in own)
    if not is_kin([strokes[stroke] for stroke in own], writing):
        return chances
    swapped, pair = chances.copy(), [labels.index(best), labels.index(kin)]
    swapped[pair] = chances[pair[::-1]]
    return swapped


def describe(scores: Scores, group: GroupScores, chances: Floats, correction: Correction | None = None) -> Item:
    """The item that these strokes make, given the chance of each label and whatever the user has said of them."""
    vocabulary, strokes = scores.vocabulary, tuple(scores.network.graph.ids[group.rows].tolist())
    allowed = _allowed(scores, correction or Correction(strokes, TEXT if chances[0] > 0.5 else SHAPE))
    ranked = allowed
    if allowed != [0]:
        chances = _mended(scores, group, chances)
        ranked = np.lexsort((-group.labels.sum(axis=0), -chances)).tolist()  # the faintest chances are all equal
    best = next(at for at in ranked if at in allowed)
    role = vocabulary.role(vocabulary.labels[best]) if best else None
    sureness = 1.0 if correction else confidence(SHAPE if best else TEXT, evidence(group, best))

    source = target = None
    links: tuple[int, ...] = ()
    if scores.net_columns or role in CONNECTORS:
        outside = attaching.outside_of(scores, group)
        if scores.net_columns:
            links = attaching.links_of(outside, best, role is Role.NODE)
        if role in CONNECTORS:
            source, target = (attaching.arrow_ends if role is Role.ARROW else attaching.line_ends)(
                scores, group, outside
            )
    if correction and role in CONNECTORS:
        source = source if correction.source is None else correction.source
        target = target if correction.target is None else correction.target
    others = [at for at in ranked if at][:_ALTERNATIVES]
    return Item(
        SHAPE if best else TEXT, strokes, vocabulary.labels[best] if best else None, confidence=round(sureness, 3),
        alternatives=tuple(Alternative(vocabulary.labels[at], round(float(chances[at]), 3)) for at in others),
        source=source, target=target, of=None if best else attaching.owner_of(scores, group), links=links,
        pinned=correction is not None, keep_ink=bool(correction and correction.keep_ink),
    )  # fmt: skip
