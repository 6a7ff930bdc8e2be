"""Cuts real lines into characters and joined-up runs, by a network's alignment, so that new text can be written in
those hands.
"""

from collections.abc import Iterator
from statistics import median

from sketchapp.ink.geometry import Floats
from sketchapp.notation import STRUCTURE
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.handwriting.decoding import align
from sketchapp.recognition.handwriting.encoding import Encoded
from sketchapp.recognition.handwriting.lines import line_frame
from sketchapp.recognition.handwriting.pieces import cut_up
from sketchapp.recognition.handwriting.zones import FLAT, zone_of
from sketchapp.training.handwriting.glyphs import box_of
from sketchapp.training.handwriting.real import Written

_NEAR_PIECES = 3  # either side, which show where the baseline is
_SIZE_RANGE = (0.55, 1.8)  # of a piece's height, against what its text usually has


def pieces_of(line: Written, encoded: Encoded, frames: Floats) -> list[Written]:
    """Each run of strokes that stands apart, with its text, on its baseline."""
    places = align(frames, line.text)
    if places is None or not set(line.text).isdisjoint(STRUCTURE + UNKNOWN):
        return []
    frame = line_frame(line.paths)
    pieces = [
        Written([frame.level(line.paths[stroke]) for stroke in piece.strokes], line.text[piece.characters], line.writer)
        for piece in cut_up(encoded, line.text, places.tolist())
    ]
    return list(_on_baselines(pieces))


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
