"""The register of features. A new one is a function of a Measured stroke, under `@feature`."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsFloat

import numpy as np

from sketchapp.features.measured import Measured, MeasuredPage
from sketchapp.ink.geometry import Floats
from sketchapp.ink.stroke import Stroke

Measure = Callable[[Measured], SupportsFloat]


class Feature(NamedTuple):
    """One number that can be measured of any stroke."""

    name: str
    category: str
    meaning: str
    measure: Measure


FEATURES: dict[str, Feature] = {}


def register(name: str, category: str, meaning: str, measure: Measure) -> None:
    """Adds a feature to the library, in place of any of the same name."""
    FEATURES[name] = Feature(name, category, meaning, measure)


def feature(category: str) -> Callable[[Measure], Measure]:
    """A decorator that registers a function under its own name, with its docstring as the meaning."""

    def decorate(measure: Measure) -> Measure:
        register(measure.__name__, category, measure.__doc__ or "", measure)
        return measure

    return decorate


def ratio(above: SupportsFloat, below: SupportsFloat) -> float:
    """Zero where there is nothing to divide by."""
    return float(above) / float(below) if abs(float(below)) > 1e-9 else 0.0


def stroke_table(
    strokes: Sequence[Stroke], names: Sequence[str] | None = None, only: Sequence[int] | None = None
) -> Floats:
    """A row for each stroke, or for those at the places in `only`, and a column for each feature."""
    measures = [FEATURES[name].measure for name in names or FEATURES]
    page = MeasuredPage(strokes).strokes
    rows = [
        [float(measure(stroke)) for measure in measures]
        for stroke in (page if only is None else (page[at] for at in only))
    ]
    return np.array(rows).reshape(-1, len(measures))
