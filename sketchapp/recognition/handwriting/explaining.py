"""How well a given spelling explains a line's frames, summed over every way of lining the two up."""

import itertools
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF

_LEAST_SCORE = -25.0  # keeps every way possible, so that the sums never vanish


class Explanation(NamedTuple):
    """How well a spelling accounts for the network's scores."""

    cost: float  # the negative log probability of the spelling: the CTC loss
    shares: Floats  # (frames, classes): how likely each frame is to show each class, given the spelling


def explain(scores: Floats, spelling: str) -> Explanation | None:
    """`scores` are log probabilities. None if there are too few frames for the spelling."""
    states = np.zeros(2 * len(spelling) + 1, int)  # its classes, with blanks round each
    states[1::2] = [CLASS_OF[character] for character in spelling]
    chances = np.exp(scores[:, states].clip(min=_LEAST_SCORE).astype(float))
    arriving, totals = _forward(chances, states)
    ending = arriving[-1, -2:] @ chances[-1, -2:]
    if not ending > 0:
        return None
    leaving, _ = _forward(chances[::-1, ::-1], states[::-1])
    through = arriving * chances * leaving[::-1, ::-1]
    shares = np.zeros(scores.shape, np.float32)
    np.add.at(shares.T, states, (through / (through.sum(axis=1, keepdims=True) + 1e-300)).T)
    return Explanation(-float(np.log(totals[:-1]).sum() + np.log(ending)), shares)


def wrong_share(lines: Iterable[Floats], spellings: Sequence[str]) -> float:
    """Roughly, the share of characters that these lines' frames get wrong with no prior. Spaces do not count."""
    wrong = 0
    for scores, spelling in zip(lines, spellings, strict=True):
        classes = (index for index, _ in itertools.groupby(scores.argmax(axis=1).tolist()))
        read, wanted = "".join(ALPHABET[index - 1] for index in classes if index > 1), spelling.replace(" ", "")
        blocks = SequenceMatcher(None, read, wanted, False).get_matching_blocks()
        wrong += max(len(read), len(wanted)) - sum(block.size for block in blocks)
    return wrong / max(sum(map(len, spellings)), 1)


def _forward(chances: Floats, states: np.ndarray) -> tuple[Floats, Floats]:
    """The share of the ways that arrive at each state at each frame, and what each frame's total was scaled by."""
    may_skip = states[2:] != states[:-2]  # a blank between different characters
    arriving, totals = np.zeros(chances.shape), np.ones(len(chances))
    arriving[0, :2] = 1
    for frame in range(len(chances) - 1):
        here, following = arriving[frame] * chances[frame], arriving[frame + 1]
        totals[frame] = here.sum()
        here /= totals[frame]
        following[:] = here
        following[1:] += here[:-1]
        following[2:] += here[:-2] * may_skip
    return arriving, totals
