"""The built-in handwriting engine: English, names and code, read from the pen's path."""

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

import numpy as np

from sketchapp.ink.geometry import Box, Floats, Ints, Points
from sketchapp.recognition.handwriting.decoding import Candidate, align, beam_search
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, USUAL_SPREAD, encode
from sketchapp.recognition.handwriting.interface import Context, Transcription
from sketchapp.recognition.handwriting.lines import line_frame
from sketchapp.recognition.handwriting.prior import Prior
from sketchapp.recognition.models import load_model
from sketchapp.recognition.reading import Alternative, Word
from sketchapp.recognition.scores import log_softmax

_EXPECTED = 2.0  # nats in favour of text that matches what its place expects
_TWINS = "cosuvwxz"  # letters whose capitals differ only in size
_SMALL_LETTER = 3.1  # spreads: lower-case letters are below this height and capitals above


def run_network(features: Floats) -> tuple[Floats, Floats]:
    """Each frame's log probabilities, and the state that they came from."""
    scores, states = load_model("handwriting").run(None, {"points": features[None]})
    return scores[0], states[0]


@dataclass(frozen=True)
class StrokeReader:
    words: Set[str] = frozenset()  # that the user has taught it, in lower case
    adjust: Callable[[Floats, Floats], Floats] | None = None  # the user's letter forms: (scores, states) to scores

    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        features, owners = encode(paths, context.spread or USUAL_SPREAD)
        frames, states = run_network(features)
        if self.adjust:
            frames = self.adjust(frames, states)
        candidates = beam_search(frames, Prior(self.words, context.words))
        shares = np.exp(
            log_softmax(np.array([candidate.score + _favour(candidate, paths, context) for candidate in candidates]))
        )
        ranked = np.argsort(-shares, kind="stable")[:6]
        text = candidates[ranked[0]].text
        # Candidates that between them explain little of the ink mean that it is not legible at all.
        explained = min(sum(candidate.ink_chance for candidate in candidates), 1) ** (1 / max(len(text), 6) ** 0.5)
        alternatives = tuple(Alternative(candidates[at].text, round(float(shares[at]), 3)) for at in ranked)
        return Transcription(
            text, float(shares[ranked[0]] * explained), alternatives, _words(text, frames, owners, paths)
        )


def _favour(candidate: Candidate, paths: Sequence[Points], context: Context) -> float:
    favour = _EXPECTED if context.expects and re.fullmatch(context.expects, candidate.text) else 0.0
    if context.spread and len(candidate.text) == 1 and candidate.text.lower() in _TWINS:
        tall = Box.around(np.concatenate(paths)).height > _SMALL_LETTER * context.spread
        favour += 1.0 if tall == candidate.text.isupper() else -1.0
    return favour


def _words(text: str, frames: Floats, owners: Ints, paths: Sequence[Points]) -> tuple[Word, ...]:
    """Each space falls at the widest gap near the frame that shows it."""
    order = owners[np.flatnonzero(np.diff(owners, prepend=-1))]
    words = text.split()
    places = align(frames, text) if 1 < len(words) <= len(order) else None
    if places is None:
        return (Word(text, tuple(range(len(paths)))),)
    frame = line_frame(paths)
    boxes = np.array([Box.around(frame.level(paths[at]) / frame.spread) for at in order])
    gaps = np.minimum.accumulate(boxes[::-1, 0])[::-1][1:] - np.maximum.accumulate(boxes[:, 2])[:-1]
    lifts = np.flatnonzero(np.diff(owners)) / POINTS_PER_FRAME
    cuts = [0]
    spaces = places[[at for at, character in enumerate(text) if character == " "]]
    for count, space in enumerate(spaces):
        merit = np.minimum(gaps, 4) - 0.5 * np.abs(lifts - space - 0.5)
        cuts.append(cuts[-1] + 1 + int(merit[cuts[-1] : len(merit) - (len(spaces) - count - 1)].argmax()))
    return tuple(
        Word(word, tuple(sorted(part.tolist()))) for word, part in zip(words, np.split(order, cuts[1:]), strict=True)
    )
