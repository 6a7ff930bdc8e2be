"""A control for choosing any colour: a field of saturation and brightness, over a strip of hues."""

import colorsys
from collections.abc import Callable

import skia

from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.render.palette import channels
from sketchapp.ui.input.contacts import Phase, Press
from sketchapp.ui.widgets import Region, Widgets

HEIGHT = 150.0
_STRIP = 30.0
_PALEST, _DARKEST_TINT = (
    0.55,
    0.75,
)  # the most saturation and the least brightness of a fill, so that type stays legible


def _colour(hue: float, saturation: float, value: float) -> str:
    return "#" + bytes(round(255 * part) for part in colorsys.hsv_to_rgb(hue, saturation, value)).hex()


def _gradient(box: Box, colours: list[str], downwards: bool = False) -> skia.Paint:
    end = (box.left, box.bottom) if downwards else (box.right, box.top)
    return skia.Paint(
        Shader=skia.GradientShader.MakeLinear([(box.left, box.top), end], list(map(painter.packed, colours)))
    )


class ColourPicker:
    """It keeps the colour that is being chosen between frames."""

    def __init__(self, colour: str, chosen: Callable[[str], object], tints: bool = False) -> None:
        """`chosen` is called each time that the pen lifts. With `tints`, all colours are pale enough to write on."""
        self._most_saturation, self._least_value = (_PALEST, _DARKEST_TINT) if tints else (1.0, 0.0)
        self._hue, saturation, value = colorsys.rgb_to_hsv(*(part / 255 for part in channels(colour)[:3]))
        self._spot = complex(min(saturation / self._most_saturation, 1), min((1 - value) / (1 - self._least_value), 1))
        self._chosen = chosen

    @property
    def colour(self) -> str:
        return _colour(
            self._hue, self._spot.real * self._most_saturation, 1 - self._spot.imag * (1 - self._least_value)
        )

    def paint(self, ui: Widgets, box: Box) -> None:
        field, strip = box._replace(bottom=box.bottom - _STRIP - 6), box._replace(top=box.bottom - _STRIP)
        shade = f"#000000{round(255 * (1 - self._least_value)):02x}"
        hues = [_colour(step / 6 % 1, self._most_saturation, 1) for step in range(7)]
        for place, paint in (
            (field, _gradient(field, ["#ffffff", _colour(self._hue, self._most_saturation, 1)])),
            (field, _gradient(field, ["#00000000", shade], downwards=True)),
            (strip, _gradient(strip, hues)),
        ):
            ui.canvas.drawRoundRect(painter.rect(place), 6, 6, paint)
        for place in (field.places([self._spot])[0], strip.places([self._hue + 0.5j])[0]):
            ui.fill(Box.at(place, 20, 20), "#ffffff", 10)
            ui.fill(Box.at(place, 14, 14), self.colour, 7)
        ui.add(Region(field, "Shade", raw=lambda press, place: self._take(press, field, place, is_hue=False)))
        ui.add(Region(strip, "Hue", raw=lambda press, place: self._take(press, strip, place, is_hue=True)))

    def _take(self, press: Press, box: Box, place: complex, is_hue: bool) -> None:
        across = min(max((place.real - box.left) / box.width, 0), 1)
        if is_hue:
            self._hue = across
        else:
            self._spot = complex(across, min(max((place.imag - box.top) / box.height, 0), 1))
        if press.phase is Phase.UP:
            self._chosen(self.colour)
