"""One imagined drawer, with habits of their own, who draws ideal figures with real strokes' unsteadiness."""

import bisect
import cmath
import copy
import math
from collections.abc import Sequence
from itertools import pairwise
from random import Random

import numpy as np

from sketchapp.ink.geometry import Box, Points, path_length, points_at, resample, smooth
from sketchapp.training.composer.bank import TREMOR_SHARES, Bank, Ink
from sketchapp.training.distort import jitter, log_uniform, skew, warp


def box_of(ink: Ink) -> Box:
    return Box.around(np.concatenate(ink))


def shifted(ink: Ink, by: complex) -> Ink:
    return [path + by for path in ink]


def centred(ink: Ink, centre: complex) -> Ink:
    return shifted(ink, centre - box_of(ink).centre)


def stretched(ink: Ink, target: Box) -> Ink:
    box = box_of(ink)
    across, down = target.width / (box.width + 1e-6), target.height / (box.height + 1e-6)
    return [(path - box.corner).real * across + 1j * (path - box.corner).imag * down + target.corner for path in ink]


def arc(start: float, sweep: float, count: int = 40) -> Points:
    """Part of the ellipse that fills the unit box."""
    return 0.5 + 0.5j + 0.5 * np.exp(1j * np.linspace(start, start + sweep, count))


class Hand:
    """Everything that it draws shares one letter height, steadiness and set of habits."""

    def __init__(self, random: Random, bank: Bank) -> None:
        self.random, self.bank = random, bank
        self.letter = log_uniform(random, 14, 28)  # the height of capitals
        self.shake = log_uniform(random, 0.35, 1.4)
        self.miss = log_uniform(random, 0.6, 3.2)  # by how much ends miss their mark
        self.lifts = random.choice((0, 0, 0.2, 0.5, 0.8, 1))  # how readily the pen lifts at a corner
        self.overtraces = random.choice((0, 0, 0, 0.05, 0.2))
        self.head_size = self.letter * random.uniform(0.45, 1.1)
        self.writer = random.choice(bank.scribe.word_writers)
        self.printer = random.choice(bank.scribe.printers)
        self.notebook = random.choice(bank.writers) if bank.writers and self.chance(0.6) else None
        self.exact = False

    def with_ruler(self) -> "Hand":
        """The same person, using an app's shape tools."""
        ruler = copy.copy(self)
        ruler.exact, ruler.overtraces, ruler.lifts = True, 0, self.random.choice((0, 0, 0, 1))
        return ruler

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def text(self, words: int = 1, size: float = 1) -> Ink:
        """Up to this many words, or a label, with its left and its baseline at 0."""
        random, bank = self.random, self.bank
        pick = random.random()
        if own := self.notebook:
            ink = random.choice(own.lines if words > 3 else own.phrases if words > 1 and pick < 0.5 else own.words)
        elif pick < 0.12 and words > 2:
            ink = random.choice(bank.lines)
        elif pick < 0.24:
            ink = random.choice(bank.labels)
        elif pick < 0.42:
            ink = bank.scribe.write(list(bank.phrases.label()[: 7 * words].strip()), self.printer).paths
        else:
            chosen = random.choices(bank.scribe.words_of[self.writer], k=random.randint(1, words))
            ink = bank.scribe.write([piece for word in chosen for piece in (" ", word)][1:], self.writer).paths
        return self._sized(ink, size)

    def formula(self) -> Ink:
        return self._sized(self.random.choice(self.bank.formulas), 1) if self.bank.formulas else self.text(2)

    def spell(self, text: str, size: float = 1) -> Ink:
        return self._sized(self.bank.scribe.write(list(text), self.printer).paths, size)

    def name(self, size: float = 1) -> Ink:
        """A letter or a number, perhaps with a subscript."""
        random = self.random
        if self.notebook and len(self.notebook.names) > 5 and self.chance(0.7):
            return self._sized(random.choice(self.notebook.names), size)
        text = random.choice(
            (self.bank.phrases.variable(), self.bank.phrases.variable().upper(), str(random.randrange(12)))
        )
        return self.spell(text, size)

    def overbarred(self, ink: Ink) -> Ink:
        overhang = self.letter * self.random.uniform(-0.05, 0.25) * np.array([-1, 1])
        rise = 1j * self.letter * self.random.uniform(0.12, 0.5)
        return [*ink, self.stroke(box_of(ink).places([0, 1]) + overhang - rise)]

    def _sized(self, ink: Ink, size: float) -> Ink:
        scale = self.letter * size * log_uniform(self.random, 0.85, 1.2)
        return skew([path * scale for path in ink], self.random.uniform(0.8, 1.15), 0, self.random.gauss(0, 0.025))

    def stroke(self, corners: Sequence[complex] | Points) -> Points:
        """Straight runs through these corners, in one stroke."""
        if self.exact:
            return np.array(corners, complex)
        miss = min(self.miss, path_length(np.asarray(corners, complex)) / 25)
        pieces = []
        for start, end in pairwise([corner + jitter(self.random, miss) for corner in corners]):
            tremor = self.random.choice(self.bank.tremors) * self.shake * min(1, (120 / (abs(end - start) + 1)) ** 0.4)
            shares = np.linspace(0, 1, min(max(round(abs(end - start) / 3), 4), 50))
            tremor = np.interp(shares, TREMOR_SHARES, tremor.conj() if self.chance(0.5) else tremor)
            pieces.append(start + (end - start) * (shares + tremor))
        return self._hooked(smooth(np.concatenate(pieces), self.random.choice((0, 1, 2, 4))))

    def curve(self, ideal: Points) -> Points:
        """One stroke along a smooth path."""
        if self.exact:
            return ideal
        length = path_length(ideal) + 1e-6
        path = resample(ideal, max(2.5, length / 120), least=12)
        tremor = np.interp(np.linspace(0, 1, len(path)), TREMOR_SHARES, self.random.choice(self.bank.tremors))
        path = path + tremor * min(length / 3, 120) * self.shake * cmath.rect(1, self.random.uniform(0, math.tau))
        return self._hooked(warp([path], self.random, length / 2, 0.09 * self.shake)[0])

    def _hooked(self, path: Points) -> Points:
        if self.chance(0.15) and len(path) > 12:
            hook = jitter(self.random, 2)
            return np.append(path, path[-1] + hook) if self.chance(0.6) else np.insert(path, 0, path[0] + hook)
        return path

    def strokes(self, corners: Sequence[complex] | Points, lifts: float | None = None) -> Ink:
        """The same runs, lifting the pen at some corners."""
        lifts = self.lifts if lifts is None else lifts
        cuts = [0, *(at for at in range(1, len(corners) - 1) if self.chance(lifts)), len(corners) - 1]
        return [self.stroke(corners[start : end + 1]) for start, end in pairwise(cuts)]

    def polygon(self, corners: Points) -> Ink:
        """A closed figure, begun at any corner, in one stroke or several."""
        corners = np.roll(corners[:: self.random.choice((1, -1))], self.random.choice((0, 0, 1, 2, 3)))
        closing = corners[0] + (corners[1] - corners[0]) * self.random.choice((0, 0, 0, 0.15))
        ink = self.strokes(np.append(corners, [corners[0]] if closing == corners[0] else [corners[0], closing]))
        if len(ink) > 1:
            ink = [path[::-1] if self.chance(0.4) else path for path in ink]
            if self.chance(0.4):
                self.random.shuffle(ink)
        return ink

    def loop(self, ideal: Points) -> Ink:
        """A closed curve, begun anywhere, that stops short or runs on."""
        if self.exact:
            return [ideal[:: self.random.choice((1, -1))]]
        ring = np.roll(
            resample(ideal, 1, least=81, most=81)[:-1][:: self.random.choice((1, -1))], self.random.randrange(80)
        )
        count = self.random.choice((79, 81, 81, 84, 90, 150 if self.chance(0.15) else 82))
        path = self.curve(np.tile(ring, 2)[:count])
        path = path + np.linspace(0, 1, len(path)) * jitter(self.random, min(self.miss, path_length(path) / 80))
        if self.chance(0.25 * self.lifts):
            cut = int(len(path) * self.random.uniform(0.3, 0.7))
            return [path[: cut + 1], path[cut:][:: self.random.choice((1, -1))] + jitter(self.random, self.miss / 2)]
        return [path]

    def outline(self, figure: str, box: Box) -> Ink:
        """A plain closed figure that fills the box: somebody's real one, or one drawn afresh."""
        random = self.random
        if figure in self.bank.outlines and not self.exact and self.chance(0.15 if "rounded" in figure else 0.55):
            for _ in range(4):
                ink = random.choice(random.choice(self.bank.outlines[figure]))
                drawn = box_of(ink)
                if 0.45 < (drawn.width + 1) / (drawn.height + 1) * box.height / box.width < 2.2:
                    return self.overtraced(stretched(ink, box))
        if figure == "ellipse":
            ink = self.loop(box.places(arc(0, math.tau)))
        elif figure == "rounded-rectangle":
            radius = min(box.width, box.height) * random.uniform(0.2, 0.5 if box.width > 1.8 * box.height else 0.3)
            centres = box.grown(-radius).places([1 + 1j, 1j, 0, 1, 1 + 1j])
            quarters = [
                centre + 2 * radius * (arc(turn * math.pi / 2, math.pi / 2, 8) - 0.5 - 0.5j)
                for turn, centre in enumerate(centres)
            ]
            ink = self.loop(np.concatenate(quarters)[:33])
        else:
            lean = min(box.height / box.width * random.uniform(0.3, 0.8), 0.35)
            corners = {
                "rectangle": [0, 1, 1 + 1j, 1j],
                "hexagon": random.choice(
                    [[lean, 1 - lean, 1 + 0.5j, 1 - lean + 1j, lean + 1j, 0.5j]] * 2
                    + [
                        [0.25, 0.75, 1 + 0.5j, 0.75 + 1j, 0.25 + 1j, 0.5j],
                        [0.5, 1 + 0.27j, 1 + 0.73j, 0.5 + 1j, 0.73j, 0.27j],
                    ]
                ),
                "trapezium": random.choice(
                    [[lean, 1 - lean, 1 + 1j, 1j]] * 2
                    + [[0, 1, 1 - lean + 1j, lean + 1j], [0, 1 + 0.25j, 1 + 0.75j, 1j], [0.25j, 1, 1 + 1j, 0.75j]]
                ),
                "diamond": [0.5, 1 + 0.5j, 0.5 + 1j, 0.5j],
                "parallelogram": [lean, 1, 1 - lean + 1j, 1j]
                if self.chance(0.85)
                else [0, 1 - lean, 1 + 1j, lean + 1j],
                "triangle": random.choice(
                    [[0.5, 1 + 1j, 1j]] * 3 + [[0, 1, 0.5 + 1j], [0, 1 + 0.5j, 1j], [0, 1 + 1j, 1j], [1, 1 + 1j, 0.5j]]
                ),
            }[figure]
            ink = self.polygon(box.places(corners))
        return self.overtraced(ink)

    def overtraced(self, ink: Ink) -> Ink:
        """The ink, now and then with part of it gone over again."""
        if not self.chance(self.overtraces):
            return ink
        start = self.random.uniform(0, 0.6)
        again = points_at(self.random.choice(ink), np.linspace(start, self.random.uniform(start + 0.2, 1), 24))
        return [*ink, again + jitter(self.random, 1.2)]

    def dashes(self, path: Points) -> Ink:
        """The path as uneven dashes, which may be little more than dots."""
        length = path_length(path)
        count = min(max(round(length / (self.letter * self.random.uniform(0.7, 1.5))), 3), 14)
        duty = self.random.uniform(0.1, 0.4) if count > 4 and self.chance(0.3) else self.random.uniform(0.4, 0.75)
        starts = (np.arange(count) + [self.random.gauss(0, 0.05) for _ in range(count)]) / (count - 1 + duty)
        return [points_at(path, start + np.linspace(0, duty / count, 5)) + jitter(self.random, 0.7) for start in starts]

    def head(self, tip: complex, heading: complex, kind: str) -> tuple[Ink, float]:
        """An arrowhead, and how far short of the tip the shaft stops."""
        random = self.random
        size = (
            self.head_size * log_uniform(random, 0.8, 1.3) * (1 if kind in ("open", "barb") else random.uniform(1, 1.4))
        )
        back = -heading * size * cmath.rect(1, random.gauss(0, 0.12))
        left, right = (
            tip + back * cmath.rect(random.uniform(0.8, 1.2), side * random.uniform(0.35, 0.75)) for side in (1, -1)
        )
        if self.chance(0.5):
            left, right = right, left
        if kind == "barb":
            return [self.stroke([tip, tip + (left - tip) * random.uniform(1, 1.8)])], 0
        if kind == "open" and self.chance(0.2) and not self.exact:  # rounded, as a quick hand makes it
            return [smooth(resample(self.stroke([left, tip, right]), 1, 12, 12), 3) - back / 6], 0
        if kind == "open":
            return (
                self.strokes([left, tip, right], self.lifts / 3)
                if self.chance(0.85)
                else [self.stroke([tip, end]) for end in (left, right)]
            ), 0
        corners = [tip, left, right] if "triangle" in kind else [tip, left, tip + 1.7 * back, right]
        ink = self.strokes([*corners, tip], self.lifts / 2)
        if "filled" in kind:
            fill = self.scribble(box_of(ink).grown(-size / 6), tight=True)
            if self.chance(0.5):  # to and fro, right to the edges
                shares = np.linspace(0.05, 0.95, random.randint(8, 24))
                sides = (points_at(np.array([tip, side, corners[len(corners) // 2]]), shares) for side in (left, right))
                fill = np.stack(list(sides), axis=1).ravel()
            ink = [*ink, fill] if self.chance(0.6) else [*ink[:-1], np.concatenate([ink[-1], fill])]
        return ink, size * (0.8 if "triangle" in kind else 1.7)

    def real_arrow(self, tail: complex, tip: complex) -> Ink:
        """Somebody's own arrow, of about this length."""
        arrows = self.bank.arrows
        wanted = abs(tip - tail) * log_uniform(self.random, 0.7, 1.4)
        at = bisect.bisect(arrows, wanted, key=lambda arrow: arrow[0]) + self.random.randint(-20, 20)
        ink, mirrored = arrows[min(max(at, 0), len(arrows) - 1)][1], self.chance(0.5)
        return [tail + (path.conj() if mirrored else path) * (tip - tail) for path in ink]

    def scribble(self, box: Box, tight: bool = False) -> Points:
        """Shading that fills the box's ellipse, or goes round and round in it."""
        count = self.random.randint(6, 16)
        if tight and self.chance(0.5):
            turns = np.linspace(0, 1, 8 * count)
            return box.places(0.5 + 0.5j + 0.5 * (1 - 0.8 * turns) * np.exp(1j * turns * count * 2.2))
        along = np.linspace(-0.9, 0.9, count)
        zigzag = (along + 1j * np.sqrt(1 - along**2) * (-1.0) ** np.arange(count)) * cmath.rect(
            0.5, self.random.uniform(0, 3)
        )
        return smooth(resample(box.places(zigzag + 0.5 + 0.5j), box.diagonal / 12 + 0.1))

    def dot(self, place: complex, size: float = 1) -> Ink:
        """A tap, or a small filled disc."""
        size *= self.letter * self.random.uniform(0.15, 0.45)
        if size < 0.4 * self.letter and self.chance(0.25):
            return [place + np.array([0, jitter(self.random, 0.7)])]
        return [self.scribble(Box.at(place, size, size), tight=True)]

    def mark(self, kind: str, centre: complex, size: float) -> Ink:
        ink = self.random.choice(self.bank.marks[kind])
        box = box_of(ink)
        return centred([path * size / (max(box.width, box.height) + 1e-6) for path in ink], centre)
