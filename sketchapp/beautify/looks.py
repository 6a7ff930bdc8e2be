"""One look for each general figure: how it is fitted to ink, and what other programs call it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sketchapp.beautify import compound, fitting, tables
from sketchapp.beautify.forms import Form
from sketchapp.ink.geometry import Box, Points

Fitter = Callable[[Sequence[Points], float], Iterable[Form]]  # given ink and the size of a pixel; the tidiest first


@dataclass(frozen=True)
class Look:
    fit: Fitter
    dot: str  # Graphviz attributes
    mermaid: str = "[{}]"  # brackets round a label
    slack: float = 1.0  # how much further than a plain outline its marks may lie from the ink


def _outline(figure: str) -> Fitter:
    return lambda paths, pixel: fitting.forms_of(figure, paths)


def _in_parts(fit: Callable[[Sequence[Points]], Iterable[Form]]) -> Fitter:
    return lambda paths, pixel: fit(paths)


LOOKS = {
    "rectangle": Look(_outline("rectangle"), "shape=box"),
    "rounded-rectangle": Look(_outline("rounded-rectangle"), "shape=box, style=rounded", "({})"),
    "ellipse": Look(_outline("ellipse"), "shape=ellipse", "([{}])", slack=1.15),
    "triangle": Look(_outline("triangle"), "shape=triangle", "[/{}\\]"),
    "diamond": Look(_outline("diamond"), "shape=diamond", "{{{}}}"),
    "parallelogram": Look(_outline("parallelogram"), "shape=parallelogram", "[/{}/]"),
    "hexagon": Look(_outline("hexagon"), "shape=hexagon", "{{{{{}}}}}"),
    "trapezium": Look(_outline("trapezium"), "shape=trapezium", "[/{}\\]"),
    "double-ellipse": Look(_in_parts(compound.double_ellipse), "shape=ellipse, peripheries=2", "((({})))"),
    "cylinder": Look(_in_parts(compound.cylinder), "shape=cylinder", "[({})]"),
    "cloud": Look(_in_parts(compound.cloud), "shape=ellipse, style=dotted", "([{}])", slack=1.4),
    "actor": Look(_in_parts(compound.actor), "shape=plaintext", slack=1.4),
    "table": Look(tables.table, "shape=box", slack=0.8),
}


def forms_for(figures: Sequence[str], paths: Sequence[Points], pixel: float) -> Iterator[Form]:
    """The clean forms that the ink might be shown as, the likeliest figure's first. Ink with no area has none."""
    box = Box.around(np.concatenate(paths))
    if min(box.width, box.height) <= 1e-3 * box.diagonal:
        return
    options = [forms for figure in figures if figure in LOOKS and (forms := list(LOOKS[figure].fit(paths, pixel)))]
    if len(options) > 1:
        points = fitting.ink_cloud(paths)[0]
        options.sort(key=lambda forms: fitting.misfit(forms[0], points))
    for forms in options:
        yield from forms
