"""One look for each general figure: how it is fitted to ink, and what other programs call it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sketchapp.beautify import compound, drawio_styles, fitting, tables
from sketchapp.ink.geometry import Points
from sketchapp.render.forms import Form

Fitter = Callable[[Sequence[Points], float], Iterable[Form]]  # given ink and the size of a pixel; the tidiest first


@dataclass(frozen=True)
class Look:
    """How one figure is fitted and exported."""

    fit: Fitter
    dot: str  # Graphviz attributes
    mermaid: str = "[{}]"  # brackets round a label
    slack: float = 1.0  # how much further than a plain outline its marks may lie from the ink
    drawio: Callable[[Form], str | None] = lambda form: None  # the style of a shape there that looks like this form
    excalidraw: str | None = None  # the type of element there that draws its outline


def _outline(figure: str) -> Fitter:
    return lambda paths, pixel: fitting.forms_of(figure, paths)


def _in_parts(fit: Callable[[Sequence[Points]], Iterable[Form]]) -> Fitter:
    return lambda paths, pixel: fit(paths)


def _always(style: str) -> Callable[[Form], str]:
    return lambda form: style


LOOKS = {
    "rectangle": Look(_outline("rectangle"), "shape=box", drawio=_always("rounded=0;"), excalidraw="rectangle"),
    "rounded-rectangle": Look(
        _outline("rounded-rectangle"),
        "shape=box, style=rounded",
        "({})",
        drawio=drawio_styles.rounded_rectangle,
        excalidraw="rectangle",
    ),
    "ellipse": Look(
        _outline("ellipse"), "shape=ellipse", "([{}])", slack=1.15, drawio=_always("ellipse;"), excalidraw="ellipse"
    ),
    "triangle": Look(_outline("triangle"), "shape=triangle", "[/{}\\]", drawio=drawio_styles.triangle),
    "diamond": Look(_outline("diamond"), "shape=diamond", "{{{}}}", drawio=_always("rhombus;"), excalidraw="diamond"),
    "parallelogram": Look(
        _outline("parallelogram"), "shape=parallelogram", "[/{}/]", drawio=drawio_styles.parallelogram
    ),
    "hexagon": Look(_outline("hexagon"), "shape=hexagon", "{{{{{}}}}}", drawio=drawio_styles.hexagon),
    "trapezium": Look(_outline("trapezium"), "shape=trapezium", "[/{}\\]", drawio=drawio_styles.trapezium),
    "double-ellipse": Look(
        _in_parts(compound.double_ellipse),
        "shape=ellipse, peripheries=2",
        "((({})))",
        drawio=drawio_styles.double_ellipse,
        excalidraw="ellipse",
    ),
    "cylinder": Look(_in_parts(compound.cylinder), "shape=cylinder", "[({})]", drawio=drawio_styles.cylinder),
    "cloud": Look(
        _in_parts(compound.cloud),
        "shape=ellipse, style=dotted",
        "([{}])",
        slack=1.4,
        drawio=_always("ellipse;shape=cloud;"),
    ),
    "actor": Look(_in_parts(compound.actor), "shape=plaintext", slack=1.4, drawio=_always("shape=umlActor;")),
    "table": Look(tables.table, "shape=box", slack=0.8, drawio=drawio_styles.table),
}


def forms_for(figures: Sequence[str], paths: Sequence[Points], pixel: float) -> Iterator[Form]:
    """The clean forms that the ink might be shown as, the likeliest figure's first. Ink with no area has none."""
    if fitting.is_flat(paths):
        return
    options = [forms for figure in figures if figure in LOOKS and (forms := list(LOOKS[figure].fit(paths, pixel)))]
    if len(options) > 1:
        points = fitting.ink_cloud(paths)[0]
        options.sort(key=lambda forms: fitting.misfit(forms[0], points))
    for forms in options:
        yield from forms
