"""Draws the demos: made-up ink with a hand's unsteadiness."""

import cmath
import math
from collections.abc import Sequence
from random import Random

import numpy as np

from sketchapp.ink.geometry import Box, Points, heading, path_length, points_at, resample, smooth
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.demo_letters import LETTERS
from sketchapp.render import curves

STAGE = Box(0, 0, 1100, 680)  # demos are drawn within this
_FINE_STEP, _SHORT_STROKE, _COARSE_STEP = 1.2, 120, 3.5  # pixels
_FINE_STEP = 1.2
_SWAYS = ((0.6, 1.0), (1.7, 0.5), (4.3, 0.2))  # waves along a stroke, each with its share of the unsteadiness
_LENGTH_A_SWAY, _MOST_SWAY = 130, 2.2  # pixels
_SAMPLE_MS = 5.0
_LENGTH_A_MISS, _MOST_MISS = 70, 1.5  # pixels, for the corners of straight runs
_BARB = 17  # pixels
_DASH_PITCH = 24  # pixels


class DemoPen:
    """Each call adds strokes. The same seed gives the same ink."""

    def __init__(self, seed: int = 1) -> None:
        self.strokes: list[Stroke] = []
        self._random = Random(seed)

    def _wander(self, spread: float) -> complex:
        return complex(self._random.gauss(0, spread), self._random.gauss(0, spread))

    def _put(self, ideal: Points, step: float | None = None) -> None:
        length = path_length(ideal)
        path = smooth(resample(ideal, step or (_FINE_STEP if length < _SHORT_STROKE else _COARSE_STEP), least=3), 1)
        shares = np.linspace(0, 1, len(path))
        for waves, sway in _SWAYS:
            path += np.sin(shares * waves * math.tau + self._random.uniform(0, math.tau)) * self._wander(
                sway * min(length / _LENGTH_A_SWAY, _MOST_SWAY)
            )
        pressures = 0.3 + 0.32 * np.sin(np.pi * shares.clip(0.04, 0.96)) ** 0.5 + 0.06 * np.sin(shares * 9 + length)
        self.strokes.append(Stroke(len(self.strokes), path, _SAMPLE_MS * np.arange(len(path)), pressures))

    def lines(self, *corners: complex) -> None:
        """Straight runs in one stroke."""
        self._put(
            np.array(
                [
                    corner + self._wander(min(path_length(np.array(corners)) / _LENGTH_A_MISS, _MOST_MISS))
                    for corner in corners
                ]
            )
        )

    def curve(self, *points: complex) -> None:
        """One smooth stroke through the points."""
        self._put(curves.flattened(curves.through(np.array(points, complex))))

    def outline(self, box: Box, shares: Sequence[complex]) -> None:
        """One closed stroke, whose corners are given in shares of the box."""
        self.lines(*box.places([*shares, shares[0]]).tolist())

    def box(self, centre: complex, width: float, height: float) -> None:
        self.outline(Box.at(centre, width, height), (0, 1j, 1 + 1j, 1))

    def diamond(self, centre: complex, width: float, height: float) -> None:
        self.outline(Box.at(centre, width, height), (0.5, 0.5j, 0.5 + 1j, 1 + 0.5j))

    def oval(self, centre: complex, width: float, height: float) -> None:
        self._put(
            Box.at(centre, width, height).places(0.5 + 0.5j + 0.5 * np.exp(-1j * np.linspace(1.2, 1.45 + math.tau, 60)))
        )

    def head(self, tip: complex, coming_from: complex) -> None:
        """An open arrowhead, in one stroke."""
        back = _BARB * heading(coming_from - tip)
        self.lines(tip + back * cmath.rect(1, 0.5), tip, tip + back * cmath.rect(1, -0.55))

    def arrow(self, *corners: complex) -> None:
        """Straight runs in one stroke, and a head at the last corner in another."""
        self.lines(*corners)
        self.head(complex(self.strokes[-1].points[-1]), corners[-2])

    def curved_arrow(self, *points: complex) -> None:
        self.curve(*points)
        path = self.strokes[-1].points
        self.head(complex(path[-1]), complex(path[-5]))

    def dashed_arrow(self, start: complex, end: complex) -> None:
        self.dashes(start, end)
        self.head(end, start)

    def scribble(self, centre: complex, width: float, height: float) -> None:
        """A spiral that fills an oval."""
        turns = np.linspace(0, 1, 120)
        spiral = (1 - 0.95 * turns) * np.exp(1j * turns * math.tau * max(min(width, height) / 5, 3))
        self._put(Box.at(centre, width, height).places(0.5 + 0.5j + spiral / 2), step=_FINE_STEP)

    def dashes(self, start: complex, end: complex) -> None:
        """A straight dashed line, a stroke for each dash."""
        count = round(abs(end - start) / _DASH_PITCH)
        for dash in range(count):
            self.lines(*points_at(np.array([start, end]), np.array([dash, dash + 0.6]) / (count - 0.4)).tolist())

    def write(self, text: str, place: complex, height: float = 26, centred: bool = True) -> None:
        """`place` is the middle of the text, or of its left end."""
        paths: list[Points] = []
        x = 0.0
        for character in text:
            if character == " ":
                x += 3
                continue
            scale, lift = self._random.uniform(0.94, 1.06), self._random.gauss(0, 0.12)
            glyph = [_spline(stroke) * scale + complex(x, lift) for stroke in LETTERS[character].split("|")]
            paths += glyph
            x = max(float(path.real.max()) for path in glyph) + self._random.uniform(1, 1.4)
        for path in paths:
            self._put(place + (path - 0.12 * path.imag + complex(-x / 2 * centred, 3)) * height / 7)


def _spline(stroke: str) -> Points:
    points: list[complex] = []
    for run in stroke.split(";"):
        knots = points[-1:] + [complex(float(x), -float(y)) for x, y in (knot.split(",") for knot in run.split())]
        points += curves.flattened(curves.through(np.array(knots))).tolist()
    return np.array(points)
