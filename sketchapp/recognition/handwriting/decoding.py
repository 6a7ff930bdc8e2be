"""From the network's frames to text: a CTC beam search under the language prior, and alignment back to frames."""

import heapq
import math
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.handwriting.encoding import ALPHABET
from sketchapp.recognition.handwriting.prior import Prior, State

BEAM = 12
PRIOR_WEIGHT = 0.6
CHARACTER_BONUS = 1.7  # offsets the prior's taste for short text
_LONE_CHARACTER = -5.0
_FAINTEST = 1e-3  # the prior cannot put in a character that the ink gives less chance than this
_WIDEST = 9.0  # nats behind the best at which a candidate is dropped


class Candidate(NamedTuple):
    text: str
    score: float
    ink_chance: float  # by the network alone


def beam_search(frames: Floats, prior: Prior) -> list[Candidate]:
    """The likeliest texts, best first, for frames of log probabilities."""
    chances = np.exp(frames)
    choices: list[list[tuple[str, float]]] = [[] for _ in frames]
    at, classes = np.nonzero(chances[:, 1:] > _FAINTEST)
    for frame, index, chance in zip(at.tolist(), classes.tolist(), chances[at, classes + 1].tolist(), strict=True):
        choices[frame].append((ALPHABET[index], chance))
    known: dict[str, tuple[State, float]] = {"": (State(), 0.0)}
    beam = {"": [1.0, 0.0]}  # the chance of each text ending in a blank, and in its last character
    for blank, options in zip(chances[:, 0].tolist(), choices, strict=True):
        grown = {text: [(ended + running) * blank, 0.0] for text, (ended, running) in beam.items()}
        if options:
            if len(options) > 8:
                options = heapq.nlargest(8, options, key=lambda option: option[1])
            for text, (ended, running) in beam.items():
                for character, chance in options:
                    repeats = text[-1:] == character
                    if repeats:
                        grown[text][1] += running * chance
                    grown.setdefault(text + character, [0.0, 0.0])[1] += (
                        ended if repeats else ended + running
                    ) * chance
            ranked = []
            for text, (ended, running) in grown.items():
                if text not in known:
                    state = prior.step(known[text[:-1]][0], text[-1])
                    known[text] = state, PRIOR_WEIGHT * prior.so_far(state) + CHARACTER_BONUS * len(text)
                ranked.append((math.log(ended + running + 1e-300) + known[text][1], text))
            ranked.sort(reverse=True)
            grown = {text: grown[text] for score, text in ranked[:BEAM] if score > ranked[0][0] - _WIDEST}
            known = {text: known[text] for text in grown} if len(known) > 2000 else known
        beam = grown
    merged: dict[str, Candidate] = {}
    for text, ends in beam.items():
        tidy = " ".join(text.split())
        # How often a character stands alone in prose says nothing of labels.
        likelihood = _LONE_CHARACTER if len(tidy) == 1 else prior.ended(known[text][0])
        score = math.log(sum(ends) + 1e-300) + PRIOR_WEIGHT * likelihood + CHARACTER_BONUS * len(text)
        if tidy and (tidy not in merged or merged[tidy].score < score):
            merged[tidy] = Candidate(tidy, score, sum(ends))
    if not merged:  # ink that is known to be writing says something
        frame, index = divmod(int(frames[:, 2:].argmax()), frames.shape[1] - 2)
        return [Candidate(ALPHABET[index + 1], 0.0, float(chances[frame, index + 2]))]
    return sorted(merged.values(), key=lambda candidate: -candidate.score)


def align(frames: Floats, text: str) -> Ints | None:
    """The frame that most clearly shows each character, in order; None if the ink is too short for the text."""
    if len(text) > len(frames):
        return None
    gains = frames[:, [ALPHABET.index(character) + 1 for character in text]].T - frames[:, 0].clip(min=-4)
    best = np.empty_like(gains)
    earlier = np.zeros(len(frames))
    for index, gain in enumerate(gains):
        best[index] = earlier + gain
        earlier = np.concatenate([[-np.inf], np.maximum.accumulate(best[index])[:-1]])
    places, limit = [], len(frames)
    for row in best[::-1]:
        limit = int(row[:limit].argmax())
        places.append(limit)
    return np.array(places[::-1])
