"""Which pack suits a page. Each pack's head scores its own fit, so adding a pack changes no other's score."""

from collections.abc import Sequence

import numpy as np

from sketchapp.packs import DEFAULT, bundled_packs
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.scores import log_softmax, text_chances

_GENERAL_HANDICAP = 2.0  # nats: most pages in training are general, so that pack's head starts ahead of the others
_WORST_FIT = -6.0  # log probability: no one stroke can rule a pack out


def pack_chances(network: LiveNetwork, strokes: Sequence[int]) -> dict[str, float]:
    """How well each bundled pack fits these strokes. Shapes say far more about that than text does."""
    rows = np.array([network.graph.row_of[stroke] for stroke in strokes])
    weights = 1.05 - text_chances(network, DEFAULT, rows)
    odds = np.array([network.scores(pack.vocabulary.head, rows).fit for pack in bundled_packs().values()])
    scores = (-np.logaddexp(0, -odds)).clip(min=_WORST_FIT) @ weights / weights.sum()
    scores[list(bundled_packs()).index(DEFAULT)] -= _GENERAL_HANDICAP * (weights.max() > 0.5)
    return dict(zip(bundled_packs(), np.exp(log_softmax(scores)).tolist(), strict=True))
