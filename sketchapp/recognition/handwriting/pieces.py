"""Cuts a line into pieces that stand apart: single characters, and runs that are joined up."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from sketchapp.ink.geometry import Box
from sketchapp.notation import MARKS, STRUCTURE
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, Encoded

INKLESS = MARKS + STRUCTURE + " "  # these go with the character before them

_OVERLAP = 0.7  # of the narrower's width, by which two strokes of one character overlap
_DOT_REACH = 0.6  # spreads
_LEAST_BODY = 1.5  # spreads: the height of anything but a dot, a dash or an accent


class Piece(NamedTuple):
    """Some strokes of a line, and the characters that they make."""

    strokes: list[int]  # in reading order
    box: Box  # levelled, in spreads
    characters: slice  # of the spelling


def stroke_at(encoded: Encoded, frame: int) -> int:
    """The network shows a character early in its ink, so a frame goes with its last point."""
    return encoded.strokes.item(min((frame + 1) * POINTS_PER_FRAME, len(encoded.strokes) - 1))


def cut_up(encoded: Encoded, spelling: str, frames: Sequence[int]) -> list[Piece]:
    """`frames` are those that show each character."""
    clusters = _clusters(encoded)
    cluster_of = {stroke: at for at, (strokes, _) in enumerate(clusters) for stroke in strokes}
    counts, home = [0] * len(clusters), 0
    for character, frame in zip(spelling, frames, strict=True):
        if character not in INKLESS:
            home = cluster_of[stroke_at(encoded, frame)]
        counts[home] += 1
    spans = (slice(*span) for span in pairwise(accumulate(counts, initial=0)))
    return _without_blanks([Piece(*cluster, span) for cluster, span in zip(clusters, spans, strict=True)], spelling)


def _clusters(encoded: Encoded) -> list[tuple[list[int], Box]]:
    """Strokes that follow each other in reading order and lie over one another."""
    clusters: list[tuple[list[int], Box]] = []
    boxes = encoded.boxes.tolist()
    for stroke in dict.fromkeys(encoded.strokes.tolist()):
        box = Box(*boxes[stroke])
        if clusters and _lies_over(box, clusters[-1][1]):
            strokes, earlier = clusters.pop()
            clusters.append(([*strokes, stroke], Box.union([earlier, box])))
        else:
            clusters.append(([stroke], box))
    return clusters


def _lies_over(box: Box, earlier: Box) -> bool:
    if box.left > earlier.right + _DOT_REACH:
        return False
    is_clear = box.top > earlier.bottom or box.bottom < earlier.top
    if is_clear and box.height > _LEAST_BODY:  # another row of a fraction
        return False
    is_raised_dot = box.bottom < 0 and box.diagonal < 1
    shared = min(earlier.right + _DOT_REACH * is_raised_dot, box.right) - max(earlier.left, box.left)
    return shared >= _OVERLAP * min(box.width, earlier.width)


def _without_blanks(pieces: list[Piece], spelling: str) -> list[Piece]:
    """A piece that shows no character is part of the nearer of its neighbours."""

    def gap_after(at: int) -> float:
        return pieces[at + 1].box.left - pieces[at].box.right if 0 <= at < len(pieces) - 1 else float("inf")

    at = 0
    while len(pieces) > 1 and at < len(pieces):
        if spelling[pieces[at].characters].strip(INKLESS):
            at += 1
            continue
        at = min(at - 1, at, key=gap_after)
        first, second = pieces[at : at + 2]
        characters = slice(first.characters.start, second.characters.stop)
        pieces[at : at + 2] = [Piece(first.strokes + second.strokes, Box.union([first.box, second.box]), characters)]
    return pieces
