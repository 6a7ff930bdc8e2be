"""One stroke of a pen, from touching down to lifting."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box, Floats, Points

MAX_COORDINATE = 1e7
MAX_POINTS = 1_000_000
# The steps to which ink is kept: in a pixel as the writer saw it, in a millisecond, and in full pressure.
PIXEL_STEPS, TIME_STEPS, PRESSURE_STEPS = 20, 10, 200
Numbers = Sequence[float] | Floats


def checked_colour(colour: object) -> str | None:
    """In lower case. Raises SketchError unless it is None or #rrggbb."""
    if colour is not None and not (isinstance(colour, str) and re.fullmatch("#[0-9a-fA-F]{6}", colour)):
        raise SketchError(f"the colour {str(colour)[:20]!r} is not of the form #rrggbb")
    return colour and colour.lower()


def checked_fill(fill: object) -> str | None:
    """In lower case. Raises SketchError unless it is None or #rrggbbaa."""
    if fill is not None and not (isinstance(fill, str) and re.fullmatch("#[0-9a-fA-F]{8}", fill)):
        raise SketchError(f"the fill {str(fill)[:20]!r} is not of the form #rrggbbaa")
    return fill and fill.lower()


@dataclass(frozen=True)
class Style:
    """The pen that a stroke is drawn with. Its width is in pixels, as the writer saw them."""

    colour: str | None = None  # "#rrggbb"; None is the theme's ink
    width: float = 2.2
    highlighter: bool = False
    dashed: bool = False
    fill: str | None = None  # "#rrggbbaa", for the area that the stroke goes round


class Placement(NamedTuple):
    """A move and a uniform resize, applied on top of ink as it was drawn."""

    scale: float = 1.0
    shift: complex = 0j

    def then(self, other: "Placement") -> "Placement":
        """This one followed by the other."""
        return Placement(self.scale * other.scale, self.shift * other.scale + other.shift)


_UNMOVED = Placement()


@dataclass(frozen=True, eq=False)
class Stroke:
    """Immutable ink. Ids grow in drawing order and are never reused within a sketch."""

    id: int
    drawn: Points
    times: Floats | None = None  # milliseconds
    pressures: Floats | None = None  # 0 to 1
    style: Style = field(default_factory=Style)
    zoom: float = 1.0  # screen pixels to a world unit while it was drawn
    placement: Placement = field(default_factory=Placement)
    bent: Points | None = None  # where the ink runs now that its element has been stretched or rerouted

    @classmethod
    def from_xy(
        cls,
        x: Numbers,
        y: Numbers,
        t: Numbers | None = None,
        p: Numbers | None = None,
        id: int = 0,
        style: Style | None = None,
        zoom: float = 1.0,
    ) -> "Stroke":
        """A stroke from outside the program, checked: raises SketchError if the samples make no sense."""
        xs = _channel("x", x, None)
        ys = _channel("y", y, len(xs))
        times = None if t is None or len(t) == 0 else _channel("t", t, len(xs))
        pressures = None if p is None or len(p) == 0 else _channel("p", p, len(xs)).clip(0, 1)
        return cls(id, xs + 1j * ys, times, pressures, style or Style(), zoom).checked()

    def checked(self) -> "Stroke":
        """Itself, unless it is past a limit: then it raises SketchError."""
        if not 0 < (count := len(self.drawn if self.bent is None else self.bent)) <= MAX_POINTS:
            raise SketchError(f"it has {count:,} points, and must have from 1 to {MAX_POINTS:,}")
        left, top, right, bottom = self.box
        if not (
            -MAX_COORDINATE <= left <= right <= MAX_COORDINATE and -MAX_COORDINATE <= top <= bottom <= MAX_COORDINATE
        ):
            raise SketchError(f"a coordinate is beyond the limit of {MAX_COORDINATE:,.0f}")
        if not (1e-6 <= self.zoom <= 1e6 and 1e-6 <= self.placement.scale <= 1e6 and 0 <= self.style.width <= 1e4):
            raise SketchError("its width or scale is out of all proportion")
        return self

    @cached_property
    def points(self) -> Points:
        """Where the ink is now, in world coordinates."""
        path = self.drawn if self.bent is None else self.bent
        return path if self.placement == _UNMOVED else path * self.placement.scale + self.placement.shift

    def at_points(self, channel: Floats | None) -> Floats | None:
        """Times or pressures, with one value for each of `points`."""
        if channel is None or len(channel) == len(self.points):
            return channel
        return np.interp(np.linspace(0, len(channel) - 1, len(self.points)), np.arange(len(channel)), channel)

    @cached_property
    def box(self) -> Box:
        return Box.around(self.points)

    @property
    def marks(self) -> tuple["Stroke"]:
        return (self,)

    @property
    def pixel(self) -> float:
        """The world size of one screen pixel as the writer saw this stroke: recognition's yardstick."""
        return self.placement.scale / self.zoom

    @property
    def width(self) -> float:
        """In world units."""
        return self.style.width * self.pixel

    def moved(self, by: Placement) -> "Stroke":
        """The same ink, with a further placement."""
        moved = Stroke(
            self.id, self.drawn, self.times, self.pressures, self.style, self.zoom, self.placement.then(by), self.bent
        )
        moved.__dict__["box"] = self.box.moved(
            by.shift, by.scale
        )  # dragging thousands of strokes must not revisit their points
        return moved

    def bent_to(self, points: Points) -> "Stroke":
        """The same ink, now running through these points of the world."""
        unplaced = (points - self.placement.shift) / self.placement.scale
        return replace(self, bent=_rounded(unplaced, PIXEL_STEPS * self.zoom))

    def rounded(self) -> "Stroke":
        """As it will be saved, so that a sketch is exactly the same when it is opened again."""
        return replace(
            self,
            drawn=_rounded(self.drawn, PIXEL_STEPS * self.zoom),
            times=None if self.times is None else _rounded(self.times, TIME_STEPS),
            pressures=None if self.pressures is None else _rounded(self.pressures, PRESSURE_STEPS),
        )


def _rounded(values: Floats, steps: float) -> Floats:
    if np.iscomplexobj(values):
        return _rounded(values.real, steps) + 1j * _rounded(values.imag, steps)
    return np.rint(values * steps) / steps


def box_around(strokes: Iterable[Stroke]) -> Box:
    return Box.union(stroke.box for stroke in strokes)


def _channel(name: str, values: Numbers, length: int | None) -> Floats:
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise SketchError(f'"{name}" is not a list of numbers') from None
    if numbers.ndim != 1:
        raise SketchError(f'"{name}" is not a list of numbers')
    if length is not None and len(numbers) != length:
        raise SketchError(f'"{name}" has {len(numbers)} values but "x" has {length}')
    if not np.isfinite(numbers).all():
        raise SketchError(f'"{name}" holds NaN, null or infinity')
    return numbers
