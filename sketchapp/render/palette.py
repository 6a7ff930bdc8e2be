"""Paper and ink colours."""

import colorsys
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # the window needs its colours before NumPy has loaded
    from sketchapp.ink.stroke import Style

_READABLE_ON_DARK = 0.42  # brightness
_NEAR_BLACK, _DIMMEST_ON_DARK, _NEAR_WHITE, _LIGHTEST_ON_DARK = 0.14, 0.68, 0.85, 0.92  # lightnesses
_DARKENING_STEP = 0.02
_TINT_RANGE = 0.6  # how much of the difference between pale fills is kept on dark paper
_YELLOW = "#ffd60a"


class Palette(NamedTuple):
    """The colours of the canvas in one theme."""

    paper: str
    ink: str
    rules: str
    text_tint: str  # blue against amber stays distinct in every common kind of colour blindness
    shape_tint: str
    accent: str
    desk: str  # round pages
    dark: bool = False
    keeps_colours: bool = False  # even those that would be hard to read on its paper


LIGHT = Palette("#fdfcfa", "#1f2430", "#d9dce3", "#1d4f9c", "#8a4b08", "#3b5bdb", "#e4e6eb")
DARK = Palette("#191b21", "#e9ebf0", "#363a46", "#a3c7ff", "#f3c27d", "#8da2fb", "#0c0d10", dark=True)
PRINT = LIGHT._replace(paper="#ffffff")
ON_BACKGROUND = PRINT._replace(keeps_colours=True)
DOUBT = "#d97706"  # marks whatever is unsure
HIGHLIGHTER_OPACITY = 0.35
_FAINT_ON_WHITE, _READABLE_ON_WHITE = 0.55, 0.28  # luminances, which give contrasts of 1.75 and 3.2 to 1


def channels(colour: str) -> tuple[int, int, int, int]:
    """Red, green, blue and alpha, from 0 to 255."""
    red, green, blue, alpha = bytes.fromhex((colour[1:] + "ff")[:8])
    return red, green, blue, alpha


def _luminance(rgb: Sequence[float]) -> float:
    return sum(weight * value**2.2 for weight, value in zip((0.2126, 0.7152, 0.0722), rgb, strict=True))


def _brightness(rgb: Sequence[float]) -> float:
    """Luma, as in Rec. 601."""
    return 0.3 * rgb[0] + 0.59 * rgb[1] + 0.11 * rgb[2]


def luminance(colour: str) -> float:
    """From 0 for black to 1 for white."""
    return _luminance([value / 255 for value in channels(colour)[:3]])


@cache
def visible(colour: str | None, palette: Palette) -> str:
    """The colour, unless it would be hard to read on this paper: then the same hue, lighter or darker."""
    if colour is None or palette.keeps_colours:
        return colour or palette.ink
    rgb = [value / 255 for value in channels(colour)[:3]]
    hue, lightness, saturation = colorsys.rgb_to_hls(*rgb)
    if palette.dark:
        if _brightness(rgb) >= _READABLE_ON_DARK:
            return colour
        lightness = min(max(1 - lightness, _DIMMEST_ON_DARK), _LIGHTEST_ON_DARK)
    elif lightness > _NEAR_WHITE:
        lightness = max(1 - lightness, _NEAR_BLACK)
    elif _luminance(rgb) > _FAINT_ON_WHITE:  # yellow, lime and cyan, as used on black paper
        while _luminance(colorsys.hls_to_rgb(hue, lightness, saturation)) > _READABLE_ON_WHITE:
            lightness -= _DARKENING_STEP
    else:
        return colour
    return "#" + bytes(round(255 * value) for value in colorsys.hls_to_rgb(hue, lightness, saturation)).hex()


@cache
def tint_on(palette: Palette, fill: str) -> str:
    """A pale fill is as dark on dark paper, so that the type on it can still be read."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*(value / 255 for value in channels(fill)[:3]))
    if not palette.dark or lightness < 0.5:
        return fill
    darker = colorsys.hls_to_rgb(hue, _NEAR_BLACK + _TINT_RANGE * (1 - lightness), saturation / 2)
    return "#" + bytes(round(255 * value) for value in darker).hex() + fill[7:]


def ink_colour(style: "Style", palette: Palette) -> str:
    """What a stroke of this style is painted in."""
    return (style.colour or _YELLOW) if style.highlighter else visible(style.colour, palette)


def parse_colour(css: str | None) -> str | None:
    """Any CSS colour as #rrggbb; None, the theme's ink, for one that has no such form."""
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(css or "")[:3]).hex()
    except ValueError:
        return None
