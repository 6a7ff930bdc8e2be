"""A second opinion on each character that stands by itself, from a small network that sees its shape and its size."""

from functools import cache
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.encoding import Encoded
from sketchapp.recognition.handwriting.glyph_features import glyph_features
from sketchapp.recognition.handwriting.network import stored_weights
from sketchapp.recognition.handwriting.sighting import Sighted, reweighed
from sketchapp.recognition.scores import log_softmax


class _Says(NamedTuple):
    """The powers to which the two networks' chances are raised, and to which a class's share of the training is."""

    first: float
    second: float
    share: float


# In a longer line the first network has the other letters to go by, and a piece is more often cut wrongly.
_IN_LINE, _IN_LABEL, _ALONE = _Says(0.8, 0.35, -0.12), _Says(0.6, 0.55, -0.12), _Says(0.55, 0.6, 0.15)
_LABEL_PIECES = 3
_PLAIN, _PLAIN_CASE = 0.98, 0.998  # the chance past which a glyph needs no second look; and if its cases look alike
_LEAST_CHANCE, _LEAST_SHARE = 2e-4, 1e-3  # so that it cannot rule a character out alone
_ALIKE = "cosuvwxzmp"  # letters whose two cases differ in little but size
_SIZE_SAY = 0.3  # for those, the further power of the odds that the glyph is as large as a capital
_SMALL, _CAPITAL = ([CLASS_OF[letter] for letter in letters] for letters in (_ALIKE, _ALIKE.upper()))


@cache
def _weights() -> dict[str, Floats]:
    return stored_weights("glyphs.npz")


def glyph_chances(features: Floats) -> Floats:
    """Each class's chance, for each row of `glyph_features`."""
    weights = _weights()
    for layer in range(2):
        features = np.maximum(features @ weights[f"weights.{layer}"] + weights[f"bias.{layer}"], 0)
    return np.exp(log_softmax(features @ weights["weights.2"] + weights["bias.2"]))


def with_second_look(scores: Floats, encoded: Encoded, seen: Sighted) -> Floats:
    """The line network's scores, amended at the frames of each glyph that it has any doubt of."""
    says = _ALONE if len(seen.pieces) == 1 else _IN_LABEL if len(seen.pieces) <= _LABEL_PIECES else _IN_LINE
    clearest = np.exp(scores[:, 2:].max(axis=1)).tolist()
    doubted = {
        at: frames
        for at, frames in seen.glyphs.items()
        if max(clearest[frames.start : frames.stop]) < (_PLAIN_CASE if seen.texts[at].lower() in _ALIKE else _PLAIN)
    }
    if not doubted:
        return scores
    seen = seen._replace(glyphs=doubted)
    chances = glyph_chances(glyph_features(encoded, seen)) + _LEAST_CHANCE
    weights = chances**says.second * (_weights()["shares"] + _LEAST_SHARE) ** says.share
    if len(seen.pieces) > 1:
        # A tall "V" that is taken for a "U" is still seen to be a capital.
        is_large = (chances[:, _CAPITAL].sum(axis=1) / chances[:, _SMALL].sum(axis=1))[:, None] ** (_SIZE_SAY / 2)
        weights[:, _CAPITAL] *= is_large
        weights[:, _SMALL] /= is_large
    return reweighed(scores, dict(zip(seen.glyphs.values(), weights, strict=True)), says.first)
