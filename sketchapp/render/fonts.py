"""The bundled typefaces, and the measurements of text set in them."""

from __future__ import annotations

import importlib.metadata
import io
import math
import unicodedata
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from sketchapp.locations import ASSETS
from sketchapp.notation import OVERBAR, has_maths, literal, plain
from sketchapp.render.formulas import Setting, Typesetter

if TYPE_CHECKING:  # Skia needs system graphics libraries, which recognition alone must not
    import skia

FAMILY = "Inter, Tahoma, Verdana, sans-serif"  # each of which tells I from l
CAP_HEIGHT = 0.73  # of the font size
LINE_HEIGHT = 1.3
TAB_SIZE = 4
LAYOUT_SIZE = 256.0  # at which text is laid out, to be scaled: large, so that rounding to pixels does not show
# Line breaks would begin another line, and half of a surrogate pair cannot be given to Skia.
_UNPRINTABLE = dict.fromkeys([*range(0x20), 0x85, 0x2028, 0x2029], " ") | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")


def _file_name(bold: bool) -> str:
    return "Inter-SemiBold.otf" if bold else "Inter-Regular.otf"


@cache
def typeface(name: str) -> skia.Typeface:
    """A bundled one, by its file's name."""
    import skia

    return skia.FontMgr.New_Custom_Empty().makeFromData(skia.Data.MakeWithCopy((ASSETS / "fonts" / name).read_bytes()))


@cache
def _signs_typeface() -> skia.Typeface:
    """Inter lacks most signs of sets and logic. matplotlib brings DejaVu Sans, so they look alike on every system."""
    folder = importlib.metadata.distribution("matplotlib").locate_file("matplotlib/mpl-data/fonts/ttf")
    return typeface(f"{folder}/DejaVuSans.ttf")


@cache
def _typeface_for(character: str, bold: bool) -> skia.Typeface:
    """Scripts that Inter lacks come from the system's fonts."""
    import skia

    own = typeface(_file_name(bold))
    if own.unicharToGlyph(ord(character)):
        return own
    if unicodedata.category(character)[0] == "S" and _signs_typeface().unicharToGlyph(ord(character)):
        return _signs_typeface()
    if found := skia.FontMgr().matchFamilyStyleCharacter("", skia.FontStyle(), [], ord(character)):
        return found
    return _signs_typeface() if _signs_typeface().unicharToGlyph(ord(character)) else own  # it has Hebrew and Arabic


def font(face: skia.Typeface, size: float) -> skia.Font:
    """Unhinted, so that text has the same width at every zoom."""
    import skia

    made = skia.Font(face, size)
    made.setSubpixel(True)
    made.setLinearMetrics(True)
    made.setHinting(skia.FontHinting.kNone)
    return made


def printable(text: str) -> str:
    """The text with a stand-in for each character that cannot be set on one line."""
    return text.translate(_UNPRINTABLE)


def is_right_to_left(text: str) -> bool:
    """A line runs the way of its first letter."""
    ways = (unicodedata.bidirectional(character) for character in text)
    return next((way for way in ways if way in ("L", "R", "AL")), "L") != "L"


def _laid_out(text: str, bold: bool, colour: int) -> skia.textlayout.Paragraph:
    import skia

    from sketchapp.render.unicode_tables import unicode_tables

    shown = printable(plain(text).replace(OVERBAR, "").expandtabs(TAB_SIZE))
    needed = (_typeface_for(character, bold) for character in dict.fromkeys(f" {shown}"))
    faces = {str(face.uniqueID()): face for face in needed}
    provider, collection = skia.textlayout.TypefaceFontProvider(), skia.textlayout.FontCollection()
    for name, face in faces.items():
        provider.registerTypeface(face, name)
    collection.setDefaultFontManager(provider)
    letters, style = skia.textlayout.TextStyle(), skia.textlayout.ParagraphStyle()
    letters.setFontFamilies(list(faces))
    letters.setFontSize(LAYOUT_SIZE)
    letters.setColor(colour)
    style.setTextStyle(letters)
    builder = skia.textlayout.ParagraphBuilder.make(style, collection, unicode_tables())
    # Skia's paragraphs always run left to right, so a line that does not is set as an isolate within one.
    builder.addText(
        f"\N{RIGHT-TO-LEFT ISOLATE}{shown}\N{POP DIRECTIONAL ISOLATE}" if is_right_to_left(shown) else shown
    )
    paragraph = builder.Build()
    paragraph.layout(math.inf)
    return paragraph


@lru_cache(maxsize=4096)
def shaped(text: str, bold: bool, colour: int) -> skia.textlayout.Paragraph:
    """One line at LAYOUT_SIZE, with its letters joined, kerned and in the order in which they are seen."""
    return _laid_out(text, bold, colour)


@lru_cache(maxsize=16_384)
def _unit_width(text: str, bold: bool) -> float:
    return float(_laid_out(text, bold, 0).MaxIntrinsicWidth) / LAYOUT_SIZE if text else 0.0


@lru_cache(maxsize=4096)
def typeset(text: str, bold: bool) -> Setting:
    """A line with maths in it, at size 1."""
    return Typesetter(lambda run: _unit_width(literal(run), bold)).line(text)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """`text` is as in `notation`: it may hold LaTeX between dollars."""
    return size * (typeset(text, bold).width if has_maths(text) else _unit_width(text, bold))


def subset(text: str, bold: bool) -> bytes:
    """The bundled font with only these characters, as WOFF."""
    from fontTools import subset as subsetting
    from fontTools.ttLib import TTFont

    face = TTFont(ASSETS / "fonts" / _file_name(bold), recalcTimestamp=False, recalcBBoxes=False)
    cutter = subsetting.Subsetter(subsetting.Options(layout_features=["kern", "mark"], hinting=False))
    cutter.populate(unicodes=set(map(ord, text)))
    cutter.subset(face)
    face.flavor = "woff"
    face.save(packed := io.BytesIO())
    return packed.getvalue()
