"""The bundled typefaces, and the measurements of text set in them."""

from __future__ import annotations

from functools import cache, lru_cache
from itertools import groupby
from typing import TYPE_CHECKING

from sketchapp.locations import ASSETS
from sketchapp.recognition.vocabulary import OVERBAR

if TYPE_CHECKING:  # Skia needs system graphics libraries, which recognition alone must not
    import skia

FAMILY = "Inter, Helvetica, Arial, sans-serif"
CAP_HEIGHT = 0.73  # of the font size
LINE_HEIGHT = 1.3


@cache
def typeface(name: str) -> skia.Typeface:
    import skia

    return skia.FontMgr.New_Custom_Empty().makeFromData(skia.Data.MakeWithCopy((ASSETS / "fonts" / name).read_bytes()))


@cache
def _typeface_for(character: str, bold: bool) -> skia.Typeface:
    """Scripts that Inter lacks come from the system's fonts."""
    import skia

    own = typeface("Inter-SemiBold.otf" if bold else "Inter-Regular.otf")
    if own.unicharToGlyph(ord(character)):
        return own
    return skia.FontMgr().matchFamilyStyleCharacter("", skia.FontStyle(), [], ord(character)) or own


def font(face: skia.Typeface, size: float) -> skia.Font:
    import skia

    made = skia.Font(face, size)
    made.setSubpixel(True)
    made.setLinearMetrics(True)
    made.setHinting(skia.FontHinting.kNone)
    return made


@lru_cache(maxsize=4096)
def runs(text: str, bold: bool = False) -> tuple[tuple[str, skia.Typeface, float], ...]:
    """The text in stretches of one typeface, each with its width at size 1."""
    plain = text.replace(OVERBAR, "").expandtabs(4)
    stretches = ["".join(run) for _, run in groupby(plain, lambda character: _typeface_for(character, bold).uniqueID())]
    faces = [_typeface_for(stretch[0], bold) for stretch in stretches]
    return tuple(
        (stretch, face, font(face, 100).measureText(stretch) / 100)
        for stretch, face in zip(stretches, faces, strict=True)
    )


def text_width(text: str, size: float, bold: bool = False) -> float:
    return size * sum(width for _, _, width in runs(text, bold))
