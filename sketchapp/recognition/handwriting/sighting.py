"""What the line network sees with no prior, and which of those characters are glyphs: pieces of ink by themselves."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF
from sketchapp.recognition.handwriting.encoding import Encoded
from sketchapp.recognition.handwriting.pieces import INKLESS, Piece, cut_up

_SEEN = 0.4  # the chance of any character at a frame, at which there is taken to be one
_LEAST_SHARE = 1e-5  # of a frame's characters, so that the line network cannot rule one out alone
_CHARACTERS = np.array([at for character, at in CLASS_OF.items() if character not in INKLESS])


class Sighted(NamedTuple):
    """The characters that the network sees in a line, before any knowledge of language."""

    pieces: list[Piece]
    texts: list[str]  # of each piece, without accents
    starts: list[int]  # the frame at which each piece's first character shows
    glyphs: dict[int, range]  # the frames that show each piece of one character, by its place


def sighted(encoded: Encoded, scores: Floats) -> Sighted:
    """Takes the likeliest class of each frame, and cuts the ink up to match."""
    is_inked = np.exp(scores[:, :2]).sum(axis=1) < 1 - _SEEN  # neither a blank nor a space
    classes = np.where(is_inked, scores[:, 2:].argmax(axis=1) + 2, 0)
    begun = np.flatnonzero(is_inked & (np.diff(classes, prepend=0) != 0))
    found = ((frame, ALPHABET[at - 1]) for frame, at in zip(begun.tolist(), classes[begun].tolist(), strict=True))
    characters = {frame: character for frame, character in found if character not in INKLESS}
    spelling, frames = "".join(characters.values()), list(characters)
    pieces = cut_up(encoded, spelling, frames)
    texts = [spelling[piece.characters] for piece in pieces]
    edged = [-1, *frames, len(scores) + 1]
    glyphs = {
        at: _frames_round(*edged[piece.characters.start : piece.characters.start + 3])
        for at, piece in enumerate(pieces)
        if len(texts[at]) == 1
    }
    starts = [0, *(frames[piece.characters.start] for piece in pieces[1:])]
    return Sighted(pieces, texts, starts, glyphs)


def _frames_round(before: int, own: int, after: int) -> range:
    """A character may spill into the frame on either side, unless that is another's."""
    return range(max(own - 1, before + 1), max(min(own + 2, after - 1), own + 1))


def reweighed(scores: Floats, weights: Mapping[range, Floats], power: float = 1) -> Floats:
    """At these frames, each character's chance is raised to the power and multiplied by its class's weight.

    The chance that there is a character at all stays as it was.
    """
    if not weights:
        return scores
    cells = np.ix_(np.array([frame for frames in weights for frame in frames]), _CHARACTERS)
    factors = np.array([weight for frames, weight in weights.items() for _ in frames])[:, _CHARACTERS]
    chances = np.exp(scores[cells]) + 1e-30
    inked = chances.sum(axis=1, keepdims=True)
    weighed = (chances / inked + _LEAST_SHARE) ** power * factors
    amended = scores.copy()
    amended[cells] = np.log(weighed / weighed.sum(axis=1, keepdims=True)) + np.log(inked)
    return amended
