"""A timing diagram."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from sketchapp.ink.geometry import Box
from sketchapp.notation import literal
from sketchapp.packs.logic.simulation import Level
from sketchapp.render import curves
from sketchapp.render.fonts import text_width
from sketchapp.render.scene import Line, Mark, Text

HIGH = "#16a34a"
_UNKNOWN, _RULE = "#d9770655", "#8b93a3"
_WIDTH, _PITCH, _SWING, _TYPE = 280.0, 30.0, 16.0, 13.0
MOMENTS = 17  # that are shown: eight cycles of a clock, and how things stood before
_LONGEST_NAME = 8


def timing_diagram(traces: Mapping[str, Sequence[Level]], outputs: int) -> list[Mark]:
    """A row for each signal, with its latest moments. The last `outputs` rows are coloured."""
    names = [literal(name[:_LONGEST_NAME]) for name in traces]
    left = max(text_width(name, _TYPE) for name in names) + 10
    step, marks = (_WIDTH - left) / MOMENTS, list[Mark]()
    for moment in range(1, MOMENTS + 1, 2):
        x = left + step * moment
        marks.append(
            Line(curves.polyline([complex(x, -_SWING - 4), complex(x, _PITCH * (len(names) - 1) + 4)]), 0.3, _RULE)
        )
    for row, (name, levels) in enumerate(zip(names, traces.values(), strict=True)):
        low, x, corners = _PITCH * row, left, list[complex]()
        colour = HIGH if row >= len(names) - outputs else None
        marks.append(Text(name, complex(0, low - 3), _TYPE))
        for level, run in (*((level, list(run)) for level, run in groupby(levels[-MOMENTS:])), (None, [])):
            end = x + step * len(run)
            if level is not None:
                corners += [complex(x, low - _SWING * level), complex(end, low - _SWING * level)]
            else:
                marks += [Line(curves.polyline(corners), 1.6, colour)] if corners else []
                band = Box(x, low - _SWING, end, low).places([0, 1, 1 + 1j, 1j])
                marks += [Line(curves.polygon(band), 0, fill=_UNKNOWN)] if run else []
                corners = []
            x = end
    return marks
