"""Swaps a stroke for a like one that somebody else wrote.

A network that can tell a composed stroke from a real one, or knows a real one by heart, need not look at what is round
it. So a bracket is redrawn with somebody's "(", an arrowhead with a "v", and a letter with another person's.
"""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

import numpy as np

from sketchapp.ink.geometry import Points, points_at
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import log_uniform

_SHARES = np.linspace(0, 1, 24)
_CANDIDATES = 3000
_SMALLEST, _LARGEST = 2.0, 70.0  # radii in pixels: a dot has no form, and a long arrow's head would be lost
_MOST_STRAY = 0.45  # of the radius, at any point
_MOST_STRAY_PIXELS = 9.0
_KNOTS = [0, 8, 15, 23]  # where the borrowed stroke is pulled towards the one that it replaces
# What keeps its label when its strokes are swapped for like ones. A hexagon might not, nor a gate, nor a UML head.
_PLAIN_FIGURES = ("arrow", "line", "underline", "strike", "brace", "table", "actor", "ellipse", ("arrow", "other"))
_FINE_NOTATIONS = ("logic", "uml")


def _form(path: Points) -> tuple[Points, complex, float]:
    """Evenly spaced points, with their centre and radius."""
    points = points_at(path, _SHARES)
    centre = complex(points.mean())
    return points, centre, float(np.sqrt((np.abs(points - centre) ** 2).mean()))


def _is_plain(item: dict[str, Any]) -> bool:
    """A drawing or a box counts if it takes several strokes, as then none of them is a whole outline."""
    label = item.get("label")
    return label in _PLAIN_FIGURES or (label in ("other", "rectangle") and len(item["strokes"]) > 2)


class Lenders:
    """Real strokes, in order of size."""

    def __init__(self, paths: Iterable[Points]) -> None:
        found = [(path, *_form(path)) for path in paths if len(path) > 3]
        found = sorted((each for each in found if _SMALLEST < each[3] < _LARGEST), key=lambda each: each[3])
        self._paths = [(path - centre) / radius for path, _, centre, radius in found]
        self._forms = np.array([(points - centre) / radius for _, points, centre, radius in found], np.complex64)
        self._radii = np.array([radius for *_, radius in found])

    def reinked(self, page: LabelledPage, random: Random) -> LabelledPage:
        """The page with many of its shapes' strokes, and a few of its letters', swapped for other people's."""
        paths = list(page.paths)
        shares = {"shape": random.choice((0, 0.6, 1, 1)), "text": random.choice((0, 0, 0.3))}
        for item in page.items:
            if item["kind"] == "text" or (_is_plain(item) and page.pack not in _FINE_NOTATIONS):
                for at in item["strokes"]:
                    if random.random() < shares[item["kind"]]:
                        paths[at] = self.lookalike(paths[at], random)
        return replace(page, paths=paths)

    def lookalike(self, path: Points, random: Random) -> Points:
        """A real stroke of much the same form, put in this one's place; or this one, if there is none."""
        points, centre, radius = _form(path)
        if not _SMALLEST < radius < _LARGEST or not self._paths:
            return path
        middle = int(np.searchsorted(self._radii, radius * log_uniform(random, 0.35, 1.2)))
        first = max(min(middle - _CANDIDATES // 2, len(self._paths) - _CANDIDATES), 0)
        forms = self._forms[first : first + _CANDIDATES]
        fits = (forms @ (points - centre).conj().astype(np.complex64)).conj() / len(_SHARES)  # each a turn and a scale
        few = min(int(log_uniform(random, 1, 60)), len(fits) - 1)
        chosen = int(np.argpartition(-np.abs(fits), few)[few])
        strays = points - centre - fits[chosen] * forms[chosen]
        if np.abs(strays).max() > min(_MOST_STRAY * radius, _MOST_STRAY_PIXELS):
            return path
        borrowed = self._paths[first + chosen]
        along = np.append(0, np.abs(np.diff(borrowed)).cumsum())
        pull = np.interp(along / along[-1], _SHARES[_KNOTS], strays[_KNOTS])
        return centre + fits[chosen] * borrowed + random.uniform(0.2, 0.8) * pull
