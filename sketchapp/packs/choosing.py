"""Which pack suits a page. Each pack scores its own fit, so adding a pack changes no other's score."""

from collections.abc import Sequence

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.log import log_fault
from sketchapp.packs import DEFAULT, installed_packs, packs_with_heads
from sketchapp.packs.pack import Pack
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.recogniser import Knowledge, Recogniser
from sketchapp.recognition.scores import log_softmax, text_chances

_GENERAL_HANDICAP = 2.0  # nats: most pages in training are general, so that pack's head starts ahead of the others
_WORST_FIT = -6.0  # log probability: no one stroke can rule a pack out
_SUREST = 1e-4  # how near a pack's own rule may come to certainty, either way
_SHAPE_WEIGHT = 1.05  # of a stroke that is surely a shape; sure text weighs one less


def _scores_by_head(network: LiveNetwork, strokes: Sequence[int]) -> dict[str, float]:
    """Log probabilities. Shapes say far more about the notation than text does."""
    rows = np.array([network.graph.row_of[stroke] for stroke in strokes])
    weights = _SHAPE_WEIGHT - text_chances(network, DEFAULT, rows)
    scores = {}
    for name, pack in packs_with_heads().items():
        try:
            odds = network.scores(pack.vocabulary.head, rows).fit
        except SketchError:  # the user is told when they choose that pack
            continue
        scores[name] = float((-np.logaddexp(0, -odds)).clip(min=_WORST_FIT) @ weights / weights.sum())
    scores[DEFAULT] -= _GENERAL_HANDICAP * bool(weights.max() > 0.5)
    return scores


def _odds_by_rule(pack: Pack, recogniser: Recogniser) -> float:
    """Log-odds, by the pack's own `fit`, of the ink that the recogniser has."""
    try:
        recogniser.reread(Knowledge(pack.vocabulary, recogniser.knowledge.reader))
        recogniser.finish_mending()
        diagram = pack.diagram(recogniser.strokes, recogniser.reading, pack.vocabulary)
        chance = float(np.clip(np.nan_to_num(pack.fit(diagram) if pack.fit else 0), _SUREST, 1 - _SUREST))
    except Exception as error:  # one pack's fault must not stop the others being chosen
        log_fault("judging a pack's fit", error)
        return -np.inf
    return float(np.log(chance / (1 - chance)))


def pack_chances(network: LiveNetwork, strokes: Sequence[int]) -> dict[str, float]:
    """How well each installed pack fits these strokes."""
    packs, by_head = installed_packs(), _scores_by_head(network, strokes)
    scores = dict.fromkeys(packs, -np.inf) | by_head
    if ruled := [pack for pack in packs.values() if pack.fit]:
        recogniser = Recogniser(Knowledge(packs[DEFAULT].vocabulary, StrokeReader()))
        recogniser.network.update([network.strokes[stroke] for stroke in sorted(strokes)])
        for pack in ruled:
            scores[pack.name] = max(scores[pack.name], max(by_head.values()) + _odds_by_rule(pack, recogniser))
    return dict(zip(scores, np.exp(log_softmax(np.array(list(scores.values())))).tolist(), strict=True))
