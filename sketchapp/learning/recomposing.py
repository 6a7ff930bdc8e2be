"""Writes new lines from pieces of the user's own, so that the network learns their letters and not their sentences."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Points
from sketchapp.notation import CLOSER_OF, SAME_BAR
from sketchapp.recognition.handwriting.decoding import align
from sketchapp.recognition.handwriting.encoding import USUAL_SPREAD, encode
from sketchapp.recognition.handwriting.network import bundled_network
from sketchapp.recognition.handwriting.pieces import cut_up

_LENGTHS = (4, 22)  # characters that a new line has at least: the fewest and the most
_LONGEST_RUN = 5  # pieces that are taken together, with the gaps that they had
_NEW_SPACE = 0.2  # the chance of a space between two runs
_SPACE, _GAP = (3.5, 6.0), (0.3, 1.2)  # the widths of each, in spreads


class Line(NamedTuple):
    """The strokes of a line of writing, and what they spell."""

    paths: list[Points]
    spelling: str


def pieces_of(line: Line) -> list[Line]:
    """Level, in spreads, and each where it stood. A script, a fraction, a root or a long bar is not cut."""
    encoded = encode(line.paths)
    frames = align(bundled_network().run(encoded.features).scores, line.spelling)
    if frames is None:
        return [Line(encoded.paths, line.spelling)]
    pieces: list[Line] = []
    for strokes, _, characters in cut_up(encoded, line.spelling, frames.tolist()):
        piece = Line([encoded.paths[stroke] for stroke in sorted(strokes)], line.spelling[characters])
        if pieces and (_is_open(pieces[-1].spelling) or piece.spelling[1:2] == SAME_BAR):
            earlier = pieces.pop()
            piece = Line(earlier.paths + piece.paths, earlier.spelling + piece.spelling)
        pieces.append(piece)
    return pieces


def _is_open(spelling: str) -> bool:
    return any(spelling.count(opener) > spelling.count(closer) for opener, closer in CLOSER_OF.items())


def recomposed(cut_lines: Sequence[list[Line]], random: Random) -> Line:
    """Runs of pieces from any of the lines, end to end."""
    paths: list[Points] = []
    spelling, right, length = "", 0.0, random.randint(*_LENGTHS)
    while len(spelling) < length:
        (pieces,) = random.choices(cut_lines, list(map(len, cut_lines)))
        run = pieces[random.randrange(len(pieces)) :][: random.randint(1, _LONGEST_RUN)]
        if spelling and not spelling.endswith(" ") and random.random() < _NEW_SPACE:
            spelling += " "
        left = right + random.uniform(*(_SPACE if spelling.endswith(" ") else _GAP))
        ink = [path for piece in run for path in piece.paths]
        across = np.concatenate(ink).real
        paths += [(path + left - across.min()) * USUAL_SPREAD for path in ink]
        spelling += "".join(piece.spelling for piece in run)
        right = left + float(np.ptp(across))
    return Line(paths, spelling.strip())
