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


class DemoPen:
    """Each call adds strokes. The same seed gives the same ink."""

    def __init__(self, seed: int = 1) -> None:
        self.strokes: list[Stroke] = []
        self._random = Random(seed)

    def _wander(self, spread: float) -> complex:
        return complex(self._random.gauss(0, spread), self._random.gauss(0, spread))

    def _put(self, ideal: Points, step: float | None = None) -> None:
        length = path_length(ideal)
        path = smooth(resample(ideal, step or (1.2 if length < 120 else 3.5), least=3), 1)
        shares = np.linspace(0, 1, len(path))
        for waves, sway in ((0.6, 1.0), (1.7, 0.5), (4.3, 0.2)):
            path += np.sin(shares * waves * math.tau + self._random.uniform(0, math.tau)) * self._wander(
                sway * min(length / 130, 2.2)
            )
        pressures = 0.3 + 0.32 * np.sin(np.pi * shares.clip(0.04, 0.96)) ** 0.5 + 0.06 * np.sin(shares * 9 + length)
        self.strokes.append(Stroke(len(self.strokes), path, 5.0 * np.arange(len(path)), pressures))

    def lines(self, *corners: complex) -> None:
        """Straight runs in one stroke."""
        self._put(
            np.array([corner + self._wander(min(path_length(np.array(corners)) / 70, 1.5)) for corner in corners])
        )

    def curve(self, *points: complex) -> None:
        self._put(curves.flattened(curves.through(np.array(points, complex))))

    def outline(self, box: Box, shares: Sequence[complex]) -> None:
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
        back = 17 * heading(coming_from - tip)
        self.lines(tip + back * cmath.rect(1, 0.5), tip, tip + back * cmath.rect(1, -0.55))

    def arrow(self, *corners: complex) -> None:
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
        self._put(Box.at(centre, width, height).places(0.5 + 0.5j + spiral / 2), step=1.2)

    def dashes(self, start: complex, end: complex) -> None:
        count = round(abs(end - start) / 24)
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
