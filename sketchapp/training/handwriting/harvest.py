"""Cuts real lines into characters and joined-up runs, by a network's alignment, so that new text can be written in
those hands.
"""

from collections.abc import Iterator
from statistics import median

import numpy as np

from sketchapp.ink.geometry import Box, Floats
from sketchapp.notation import MARKS, STRUCTURE
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.handwriting.decoding import align
from sketchapp.recognition.handwriting.encoding import POINTS_PER_FRAME, Encoded
from sketchapp.recognition.handwriting.lines import line_frame
from sketchapp.training.handwriting.glyphs import FLAT, box_of, zone_of
from sketchapp.training.handwriting.real import Written

_OVERLAP = 0.45  # of the narrower's width, by which two strokes of one character overlap
_DOT_REACH = 0.6  # spreads
_NEAR_PIECES = 3  # either side, which show where the baseline is
_SIZE_RANGE = (0.55, 1.8)  # of a piece's height, against what its text usually has


def pieces_of(line: Written, encoded: Encoded, frames: Floats) -> list[Written]:
    """Each run of strokes that stands apart, with its text, on its baseline."""
    places = align(frames, line.text)
    if places is None or not set(line.text).isdisjoint(STRUCTURE + UNKNOWN):
        return []
    clusters = _clusters(encoded)
    cluster_of = {stroke: at for at, cluster in enumerate(clusters) for stroke in cluster}
    texts = [""] * len(clusters)
    home = 0
    for character, frame in zip(line.text, places.tolist(), strict=True):
        if character not in MARKS + " ":
            point = min(frame * POINTS_PER_FRAME + 1, len(encoded.strokes) - 1)
            home = max(home, cluster_of[int(encoded.strokes[point])])
        texts[home] += character
    runs = _without_blanks(clusters, texts, encoded.boxes)
    frame = line_frame(line.paths)
    inks = [[frame.level(line.paths[stroke]) for stroke in strokes] for strokes, _ in runs]
    pieces = [Written(ink, text, line.writer) for ink, (_, text) in zip(inks, runs, strict=True)]
    return list(_on_baselines(pieces))


def _clusters(encoded: Encoded) -> list[list[int]]:
    """Strokes that follow each other in reading order and lie over one another."""
    clusters: list[list[int]] = []
    left = right = -np.inf
    for stroke in dict.fromkeys(encoded.strokes.tolist()):
        box = Box(*encoded.boxes[stroke].tolist())
        reach = _DOT_REACH * (box.diagonal < 1 and box.bottom < 0)
        if min(right + reach, box.right) - max(left, box.left) >= _OVERLAP * min(box.width, right - left):
            clusters[-1].append(stroke)
            left, right = min(left, box.left), max(right, box.right)
        else:
            clusters.append([stroke])
            left, right = box.left, box.right
    return clusters


def _without_blanks(clusters: list[list[int]], texts: list[str], boxes: Floats) -> list[tuple[list[int], str]]:
    """A cluster that shows no character is part of the nearer of its neighbours."""
    runs = list(zip(clusters, texts, strict=True))

    def gap_after(at: int) -> float:
        if not 0 <= at < len(runs) - 1:
            return np.inf
        return float(boxes[runs[at + 1][0], 0].min() - boxes[runs[at][0], 2].max())

    while len(runs) > 1 and (blanks := [at for at, (_, text) in enumerate(runs) if not text.strip()]):
        at = min(blanks[0] - 1, blanks[0], key=gap_after)
        runs[at : at + 2] = [(runs[at][0] + runs[at + 1][0], runs[at][1] + runs[at + 1][1])]
    return runs


def _on_baselines(pieces: list[Written]) -> Iterator[Written]:
    """The pieces keep their sizes relative to each other, which are part of the hand."""
    boxes = [box_of(piece.paths) for piece in pieces]
    texts = [piece.text.strip() for piece in pieces]
    zones = {at: zone_of(text) for at, text in enumerate(texts) if text and not set(text) <= {*FLAT, *",'\""}}
    if len(zones) < 2:
        return
    sizes = {at: boxes[at].height / (top - bottom) for at, (top, bottom) in zones.items()}
    size = median(sizes.values()) + 1e-6
    baselines = {at: boxes[at].centre.imag + size * sum(zone) / 2 for at, zone in zones.items()}
    for at, (piece, text) in enumerate(zip(pieces, texts, strict=True)):
        near = [baselines[other] for other in range(at - _NEAR_PIECES, at + _NEAR_PIECES + 1) if other in baselines]
        if near and " " not in text and _SIZE_RANGE[0] < sizes.get(at, size) / size < _SIZE_RANGE[1]:
            origin = complex(boxes[at].left, (median(near) + baselines.get(at, median(near))) / 2)
            yield Written([(path - origin) / size for path in piece.paths], text, piece.writer)
