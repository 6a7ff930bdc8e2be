"""Cuts a decoded line into words, each with its frames, its strokes and its other readings."""

import itertools
import math
import re
from typing import NamedTuple

import numpy as np

from sketchapp import notation
from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.handwriting.alphabet import CLASS_OF
from sketchapp.recognition.handwriting.decoding import Choice, Stretch, align
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, Encoded
from sketchapp.recognition.handwriting.lexicon import lexicon
from sketchapp.recognition.handwriting.spacing import is_wordy, without_stray_spaces

_WIDE_GAP = 4.0  # spreads, past which one gap is as good a place for a space as another
_GAP_PER_FRAME = 0.5  # spreads that a gap must be wider by, for each frame that it is from where the space was seen
_PLAIN_GAP, _PLAINLY_WIDER = 2.0, 3.0  # spreads, and times the next widest gap in the same word
_PLAIN_GAP_FAVOUR = 3.0  # nats
_SEEN_SPACE = 0.5  # its chance
_WORD = re.compile("[A-Za-z]{2,}")
_RARE_CHOICE, _MOST_CHOICES = 0.004, 4


class ReadWord(NamedTuple):
    """A word, or a whole formula."""

    spelling: str
    chance: float  # by the search: the product of those of its stretches
    frames: slice
    peaks: Ints  # the frame that shows each character
    others: list[Choice]
    agreement: float  # as `chance`, but counting the choices that differ only in spaces or in a word's letter case


def _spaced(scores: Floats, spelling: str) -> str:
    """The spelling with the spaces beside signs that these frames show."""
    if spelling.isalnum():
        return spelling
    spaces_by = np.cumsum(np.exp(scores[:, CLASS_OF[" "]]))  # how many have been seen by each frame
    if spaces_by[-1] - spaces_by[0] <= _SEEN_SPACE or (peaks := align(scores, spelling)) is None:
        return spelling
    seen = np.diff(spaces_by[peaks]) > _SEEN_SPACE
    spaces = (
        " " * (is_seen and " " not in pair and not all(map(is_wordy, pair)))
        for is_seen, pair in zip(seen.tolist(), itertools.pairwise(spelling), strict=True)
    )
    return spelling[0] + "".join(space + character for space, character in zip(spaces, spelling[1:], strict=True))


def _words(spellings: list[str]) -> list[str]:
    return notation.words_of(without_stray_spaces(" ".join(spellings)))


def _agreement(choices: list[Choice]) -> float:
    """The case of a lone letter is not overlooked, since x and X are different things."""
    gists = [_WORD.sub(lambda word: word.group().lower(), choice.spelling.replace(" ", "")) for choice in choices]
    return sum(choice.chance for choice, gist in zip(choices, gists, strict=True) if gist == gists[0])


def _gaps(boxes: Floats) -> Floats:
    """The clear width after each box but the last, between all that come before and all that follow."""
    return np.asarray(np.minimum.accumulate(boxes[::-1, 0])[::-1][1:] - np.maximum.accumulate(boxes[:, 2])[:-1])


def _is_two_words(spelling: str) -> bool:
    parts = spelling.lower().split(" ")
    return len(parts) == 2 and all(len(part) > 1 and lexicon().place(part) is not None for part in parts)


def with_plain_gap(stretch: Stretch, encoded: Encoded) -> Stretch:
    """Two words that also make one, as "in to" does, are kept apart if their ink plainly is."""
    best = stretch.choices[0].spelling
    parted = {each for each, _ in stretch.choices if each.replace(" ", "") == best and _is_two_words(each)}
    if not parted or not best.isalpha():
        return stretch
    points = slice(stretch.frames.start * POINTS_PER_FRAME, stretch.frames.stop * POINTS_PER_FRAME)
    boxes = encoded.boxes[np.unique(encoded.strokes[points][POINTS_PER_FRAME:])]
    gaps = np.sort(_gaps(boxes[np.argsort(boxes[:, 0])]))
    if len(gaps) < 2 or gaps[-1] < max(_PLAIN_GAP, _PLAINLY_WIDER * gaps[-2]):
        return stretch
    return stretch.reweighed(lambda spelling: _PLAIN_GAP_FAVOUR * (spelling in parted))


def words_in(scores: Floats, stretches: list[Stretch]) -> list[ReadWord]:
    """The words of a line's best reading, each with its place among the frames."""
    best = [_spaced(scores[stretch.frames], stretch.choices[0].spelling) for stretch in stretches]
    words = _words(best) or [notation.spelt([sign for sign in best[0] if sign not in notation.STRUCTURE]) or "."]
    line = " ".join(words)
    peaks = align(scores, line)
    if peaks is None:  # parts that were closed for it have made it longer than its ink
        peaks = np.linspace(0, len(scores) - 1, len(line)).astype(int)
    ends = np.cumsum([len(word) + 1 for word in words]) - 1
    edges = [0, *peaks[ends[:-1]].tolist(), len(scores)]
    starts = np.array([stretch.frames.start for stretch in stretches])
    found = []
    for at, word in enumerate(words):
        own = peaks[ends[at] - len(word) : ends[at]]
        members = sorted(set((np.searchsorted(starts, own, "right") - 1).clip(min=0).tolist()))
        chance = math.prod(stretches[member].choices[0].chance for member in members)
        agreement = math.prod(_agreement(stretches[member].choices) for member in members)
        found.append(ReadWord(word, chance, slice(edges[at], max(edges[at + 1], edges[at] + 1)), own, [], agreement))
    for at, stretch in enumerate(stretches):
        for choice in stretch.choices[1:_MOST_CHOICES]:
            if choice.chance > _RARE_CHOICE and choice.spelling:
                other = _words([*best[:at], _spaced(scores[stretch.frames], choice.spelling), *best[at + 1 :]])
                _note_other(found, other, choice.chance)
    return found


def _note_other(found: list[ReadWord], other: list[str], chance: float) -> None:
    """Gives this reading of the line to the one word that it differs in, if there is just one."""
    same = itertools.takewhile(lambda pair: pair[0].spelling == pair[1], zip(found[:-1], other, strict=False))
    at = len(list(same))
    rest = [word.spelling for word in found[at + 1 :]]
    end = len(other) - len(rest)
    if end > at and other[end:] == rest and other[at:end] != [found[at].spelling]:
        found[at].others.append(Choice(" ".join(other[at:end]), chance))


def strokes_of(words: list[ReadWord], encoded: Encoded) -> list[tuple[int, ...]] | None:
    """Each space falls at the widest gap near the frame that shows it. None if there are more words than strokes."""
    lifts = np.flatnonzero(np.diff(encoded.strokes))
    order = encoded.strokes[[*lifts, -1]]
    if len(words) > len(order):
        return None
    gaps = _gaps(encoded.boxes[order])
    cuts = [0]
    for count, word in enumerate(words[1:], 1):
        apart = np.abs(lifts / POINTS_PER_FRAME - word.frames.start - 0.5)
        merit = np.minimum(gaps, _WIDE_GAP) - _GAP_PER_FRAME * apart
        cuts.append(cuts[-1] + 1 + int(merit[cuts[-1] : len(order) - len(words) + count].argmax()))
    return [tuple(sorted(part.tolist())) for part in np.split(order, cuts[1:])]
