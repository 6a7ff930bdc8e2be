"""Paper and ink colours."""

import colorsys
from functools import cache
from typing import NamedTuple

from PIL import ImageColor

from sketchapp.ink.stroke import Style


class Palette(NamedTuple):
    paper: str
    ink: str
    rules: str
    text_tint: str  # blue against amber stays distinct in every common kind of colour blindness
    shape_tint: str
    accent: str
    dark: bool = False


LIGHT = Palette("#fdfcfa", "#1f2430", "#d9dce3", "#1d4f9c", "#8a4b08", "#3b5bdb")
DARK = Palette("#191b21", "#e9ebf0", "#363a46", "#a3c7ff", "#f3c27d", "#8da2fb", dark=True)
PRINT = LIGHT._replace(paper="#ffffff")
DOUBT = "#d97706"  # marks whatever is unsure
HIGHLIGHTER_OPACITY = 0.35


def channels(colour: str) -> tuple[int, int, int, int]:
    red, green, blue, alpha = bytes.fromhex((colour[1:] + "ff")[:8])
    return red, green, blue, alpha


@cache
def visible(colour: str | None, palette: Palette) -> str:
    """The colour, unless it would vanish on this paper: then the same hue at the opposite lightness."""
    if colour is None:
        return palette.ink
    rgb = [value / 255 for value in channels(colour)[:3]]
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    brightness = 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]
    if not (brightness < 0.42 if palette.dark else lightness > 0.85):
        return colour
    flipped = min(max(1 - lightness, 0.68), 0.92) if palette.dark else max(1 - lightness, 0.14)
    return "#" + bytes(round(255 * value) for value in colorsys.hls_to_rgb(hue, flipped, saturation)).hex()


@cache
def tint_on(palette: Palette, fill: str) -> str:
    """A pale fill is as dark on dark paper, so that the type on it can still be read."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(value / 255 for value in channels(fill)[:3]))
    if not palette.dark or lightness < 0.5:
        return fill
    darker = colorsys.hls_to_rgb(hue, 0.14 + 0.6 * (1 - lightness), 0.5 * saturation)
    return "#" + bytes(round(255 * value) for value in darker).hex() + fill[7:]


def ink_colour(style: Style, palette: Palette) -> str:
    return style.colour or "#ffd60a" if style.highlighter else visible(style.colour, palette)


def parse_colour(css: str | None) -> str | None:
    """Any CSS colour as #rrggbb; None, the theme's ink, for one that has no such form."""
    try:
        return "#" + bytes(ImageColor.getrgb(css or "")[:3]).hex()
    except ValueError:
        return None
