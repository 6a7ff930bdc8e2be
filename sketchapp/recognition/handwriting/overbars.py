"""A bar over a letter turns its meaning round, so none is read where no stroke lies."""

import math

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.notation import BAR, SAME_BAR
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.encoding import Encoded
from sketchapp.recognition.handwriting.sighting import Sighted

_BARS = [CLASS_OF[BAR], CLASS_OF[SAME_BAR]]
_UNSEEN, _RULED_OUT = math.log(1e-4), -30.0  # log chances
_FLATNESS = 1.5  # the least width of a bar, over its height
_COVERED = 0.3  # of the narrower's width, that a bar and its letter share
_HIGH = 0.2  # the share of a piece's height, from its top, within which its own bar lies


def with_drawn_bars(scores: Floats, encoded: Encoded, seen: Sighted) -> Floats:
    """The scores, with the chance of a bar given to the blank after each piece that has no flat stroke above it."""
    if scores[:, _BARS].max() < _UNSEEN:
        return scores
    lefts, tops, rights, bottoms = encoded.boxes.T
    is_flat = rights - lefts > _FLATNESS * (bottoms - tops)
    amended = scores.copy()
    for (_, box, _), start, stop in zip(seen.pieces, seen.starts, [*seen.starts[1:], len(scores)], strict=True):
        shared = np.minimum(rights, box.right) - np.maximum(lefts, box.left)
        covers = shared >= _COVERED * np.minimum(rights - lefts, box.width)
        if not (is_flat & covers & (tops < box.top + _HIGH * box.height)).any():
            amended[start:stop, 0] = np.logaddexp.reduce(scores[start:stop, [0, *_BARS]], axis=1)
            amended[start:stop, _BARS] = _RULED_OUT
    return amended
