"""Xournal++ and Xournal notebooks."""

import gzip
import textwrap
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np
import shapely

from sketchapp import notation
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.markup import DECLARATION, escaped, number, numbers, short
from sketchapp.formats.page import Page, as_seen
from sketchapp.formats.picture import Picture
from sketchapp.ink.cutting import remains_of
from sketchapp.ink.geometry import Box, Points, as_line, as_xy
from sketchapp.ink.stroke import Stroke, Style, checked_colour
from sketchapp.render import curves, nib
from sketchapp.render.palette import PRINT, channels, ink_colour, visible
from sketchapp.render.scene import SOLID, Mark, Photo, Text

_PIXELS = 4 / 3  # to a point
_NAMED = {
    "black": "#000000",
    "blue": "#3333cc",
    "red": "#ff0000",
    "green": "#008000",
    "gray": "#808080",
    "lightblue": "#00c0ff",
    "lightgreen": "#00ff00",
    "magenta": "#ff00ff",
    "orange": "#ff8000",
    "yellow": "#ffff00",
    "white": "#ffffff",
}
_UNSUPPORTED = {"image": "image", "teximage": "TeX formula"}


def _colour(element: Element) -> str | None:
    colour = element.get("color", "black")
    return checked_colour(_NAMED.get(colour, colour[:7]))


def _stroke(element: Element, key: int) -> Stroke:
    values, widths = numbers(element.text) * _PIXELS, numbers(element.get("width", "1")) * _PIXELS
    if len(values) % 2:
        raise SketchError("it has an odd number of coordinates")
    width, pressures = float(widths[0]), None
    if len(widths) > 1 and len(values):
        width, pressures = nib.pressures_for(
            np.nan_to_num(np.pad(widths[1:], (0, len(values)), "edge")[: len(values) // 2]), width
        )
    style = Style(_colour(element), width, element.get("tool") == "highlighter")
    return Stroke.from_xy(values[::2], values[1::2], None, pressures, key, style)


def _wrapped(element: Element) -> str:
    letters = round(2 * number(element, "wrap", 0) / max(number(element, "size", 12), 1))
    return "\n".join(textwrap.fill(line, letters) if letters > 0 else line for line in (element.text or "").split("\n"))


def _not_under(white_out: Stroke, strokes: list[Stroke]) -> list[Stroke]:
    """What its writer has hidden must not come to light, so white-out is taken as an eraser."""
    reach, left = white_out.box.grown(white_out.width), []
    for stroke in strokes:
        is_near = white_out.width and stroke.box.meets(reach)
        parts = remains_of(stroke, white_out.points, white_out.width / 2) if is_near else None
        left += [stroke] if parts is None else parts
    return [stroke if stroke.id == key else replace(stroke, id=key) for key, stroke in enumerate(left)]


def _touches(white_out: Stroke, note: Note) -> bool:
    ground = shapely.box(*note.box)
    return bool(as_line(white_out.points).intersects(ground))


def parse(root: Element) -> Iterator[Page]:
    for count, page in enumerate(root.iter("page"), 1):
        strokes: list[Stroke] = []
        notes, left_out = list[Note](), Counter[str]()
        for element in page.iter():
            with error_context(f"page {count}, stroke {len(strokes) + 1}"):
                if element.tag == "stroke" and element.get("tool") == "eraser" and (element.text or "").strip():
                    white_out = _stroke(element, 0)
                    strokes = _not_under(white_out, strokes)
                    shown = [note for note in notes if not _touches(white_out, note)]
                    left_out.update(["whited-out text"] * (len(notes) - len(shown)))
                    notes = shown
                elif element.tag == "stroke" and (element.text or "").strip():
                    strokes.append(_stroke(element, len(strokes)))
                    left_out.update(
                        kind for kind, name in (("fill", "fill"), ("dash pattern", "style")) if name in element.attrib
                    )
                elif element.tag == "text" and (element.text or "").strip():
                    corner = complex(number(element, "x"), number(element, "y")) * _PIXELS
                    notes.append(
                        Note(_wrapped(element), corner, number(element, "size", 12) * _PIXELS, _colour(element))
                    )
                elif element.tag in _UNSUPPORTED:
                    left_out[_UNSUPPORTED[element.tag]] += 1
                elif element.tag == "background" and element.get("type") != "solid":
                    left_out["page background"] += 1
        sheet = Box(0, 0, number(page, "width", 0) * _PIXELS, number(page, "height", 0) * _PIXELS)
        backgrounds = [name for element in page.iter("background") if (name := element.get("filename"))]
        sketch = Sketch(as_seen(strokes), notes)
        yield Page(f"page {count}", sketch, sheet=sheet, left_out=left_out, backgrounds=backgrounds)


def _element(mark: Mark, corner: complex) -> str:
    def coordinates(points: Points) -> str:
        pairs = as_xy((np.repeat(points, 2 if len(points) == 1 else 1) - corner) / _PIXELS)
        return " ".join(short(value, 3) for value in pairs.ravel().tolist())

    if isinstance(mark, Text):
        place = (mark.origin - 0.95j * mark.size - corner) / _PIXELS
        looks = f'font="Inter" size="{short(mark.size / _PIXELS)}" x="{short(place.real)}" y="{short(place.imag)}"'
        return (
            f'<text {looks} color="{visible(mark.colour, PRINT)}ff">{escaped(notation.plain(mark.text))}</text>\n'
            if mark.text.strip()
            else ""
        )
    if isinstance(mark, Photo):
        raise SketchError("this format is not written with pictures")
    if isinstance(mark, Stroke):
        pressures = mark.at_points(mark.pressures)
        varying = (
            []
            if pressures is None or mark.style.highlighter
            else nib.widths_for(pressures[: max(len(pressures) - 1, 1)]).tolist()
        )
        widths = " ".join(short(mark.width * share / _PIXELS, 3) for share in (1, *varying))
        tool, alpha = ("highlighter", "7f") if mark.style.highlighter else ("pen", "ff")
        return (
            f'<stroke tool="{tool}" color="{ink_colour(mark.style, PRINT)}{alpha}" width="{widths}">'
            f"{coordinates(mark.points)}</stroke>\n"
        )
    looks = ' style="dash"' * mark.dashed + (
        f' fill="{255 if mark.fill == SOLID else channels(mark.fill)[3]}"' if mark.fill else ""
    )
    width = short(max(mark.width, 0.1) / _PIXELS)
    return (
        f'<stroke tool="pen" color="{visible(mark.colour, PRINT)}ff" width="{width}"{looks}>'
        f"{coordinates(curves.flattened(mark.curve))}</stroke>\n"
    )


def write(picture: Picture) -> bytes:
    """One page, as large as the sketch and at least A4."""
    box = picture.box
    corner = complex(*(0 if 0 <= side < 1200 else side for side in (box.left, box.top)))
    width, height = max((box.right - corner.real) / _PIXELS, 595.28), max((box.bottom - corner.imag) / _PIXELS, 841.89)
    marks = "".join(_element(mark, corner) for group in picture.scene for mark in group.marks)
    page = (
        f'<page width="{short(width)}" height="{short(height)}">\n<background type="solid" color="#ffffffff" '
        f'style="plain"/>\n<layer>\n{marks}</layer>\n</page>'
    )
    return gzip.compress(
        f'{DECLARATION}<xournal creator="sketchapp" fileversion="4">\n{page}\n</xournal>\n'.encode(), 5, mtime=0
    )
