"""Paints marks with Skia, for the screen, PNG and PDF alike."""

import cmath
import math
import re
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

import skia

from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import OVERBAR, has_maths
from sketchapp.render import curves, fonts, nib
from sketchapp.render.palette import HIGHLIGHTER_OPACITY, Palette, channels, ink_colour, tint_on, visible
from sketchapp.render.scene import DASHES, SOLID, Line, Mark, Photo, Text

PaintPhoto = Callable[[skia.Canvas, Photo, float], None]  # at an opacity
_BARRED = re.compile(f"(?:.{OVERBAR})+")
_CORNER = 5.0  # pixels over which ink rounds a turn
_BAR_TOP, _BAR_BOTTOM = 0.95, 0.88  # of the type size above the baseline, for a bar over letters


def rect(box: Box) -> skia.Rect:
    return skia.Rect(*box)


@cache
def packed(colour: str) -> int:
    """As Skia's integer."""
    return int(skia.Color(*channels(colour)))


def fill(colour: str, opacity: float = 1) -> skia.Paint:
    """A paint for areas."""
    paint = skia.Paint()
    paint.setColor(packed(colour))
    paint.setAntiAlias(True)
    if opacity < 1:
        paint.setAlphaf(paint.getAlphaf() * opacity)
    return paint


def pen(colour: str, width: float, opacity: float = 1, dashed: bool = False) -> skia.Paint:
    """A paint for lines, with round ends and corners."""
    paint = fill(colour, opacity)
    paint.setStyle(skia.Paint.kStroke_Style)
    paint.setStrokeWidth(width)
    paint.setStrokeCap(skia.Paint.kRound_Cap)
    paint.setStrokeJoin(skia.Paint.kRound_Join)
    if dashed:
        paint.setPathEffect(skia.DashPathEffect.Make([length * width for length in DASHES], 0))
    return paint


def path_through(points: Points) -> skia.Path:
    return skia.Path.Polygon(list(zip(points.real.tolist(), points.imag.tolist(), strict=True)), False)


def path_of(curve: Points) -> skia.Path:
    """A chain of Béziers as Skia's path, closed if it ends where it began."""
    path = skia.Path()
    path.moveTo(curve[0].real, curve[0].imag)
    for segment in curves.segments(curve):
        (path.lineTo if len(segment) == 1 else path.cubicTo)(
            *(part for point in segment for part in (point.real, point.imag))
        )
    if len(curve) > 4 and curve[0] == curve[-1]:
        path.close()
    return path


@lru_cache(maxsize=30_000)
def _ink_paths(stroke: Stroke) -> list[tuple[skia.Path, float]]:
    return [(path_through(points), width) for points, width in nib.runs_of(stroke)]


@lru_cache(maxsize=256)
def _ink_pen(colour: str, opacity: float, pixel: float) -> skia.Paint:
    paint = pen(colour, 1, opacity)
    paint.setPathEffect(skia.CornerPathEffect.Make(_CORNER * pixel))
    return paint


def paint_ink(
    canvas: skia.Canvas,
    stroke: Stroke,
    palette: Palette,
    opacity: float = 1,
    tint: str | None = None,
    cache: bool = True,
) -> None:
    """`tint` stands in for the theme's ink; ink that the user coloured keeps its colour."""
    style = stroke.style
    colour = tint if tint and style.colour is None else ink_colour(style, palette)
    opacity *= HIGHLIGHTER_OPACITY if style.highlighter else 1
    paint = skia.Paint(_ink_pen(colour, opacity, stroke.pixel)) if stroke.box.diagonal else pen(colour, 1, opacity)
    if style.fill:
        canvas.drawPath(path_through(stroke.points), fill(tint_on(palette, style.fill), opacity))
    if style.dashed:
        canvas.drawPath(path_through(stroke.points), pen(colour, stroke.width, opacity, dashed=True))
        return
    for path, width in _ink_paths(stroke) if cache else _ink_paths.__wrapped__(stroke):
        paint.setStrokeWidth(width)
        canvas.drawPath(path, paint)


def paint_text(canvas: skia.Canvas, text: Text, colour: str, opacity: float = 1) -> None:
    """Any maths in it is typeset."""
    if not has_maths(text.text):
        _paint_plain_text(canvas, text, colour, opacity)
        return
    for part in text.typeset():
        if isinstance(part, Text):
            _paint_plain_text(canvas, part, colour, opacity)
        else:
            _paint_line(canvas, part, colour, opacity)


def _paint_plain_text(canvas: skia.Canvas, text: Text, colour: str, opacity: float) -> None:
    canvas.save()
    canvas.translate(text.origin.real, text.origin.imag)
    if text.turn != 1:
        canvas.rotate(math.degrees(cmath.phase(text.turn)))
    if text.hidden_width:
        canvas.scale(text.hidden_width / (fonts.text_width(text.text, text.size) or 1), 1)
        opacity = 1 / 255  # Skia leaves fully clear text out of a PDF
    paint, scale = fill(colour, opacity), text.size / fonts.LAYOUT_SIZE
    for barred in _BARRED.finditer(text.text):  # one rule for each run, where combining marks would leave gaps
        left, right = (fonts.text_width(text.text[:end], text.size, text.bold) for end in barred.span())
        canvas.drawRect(skia.Rect(left, -_BAR_TOP * text.size, right, -_BAR_BOTTOM * text.size), paint)
    line = fonts.shaped(text.text, text.bold, paint.getColor())
    canvas.scale(scale, scale)
    line.paint(canvas, 0, -line.AlphabeticBaseline)
    canvas.restore()


def paint_marks(
    canvas: skia.Canvas,
    marks: Iterable[Mark],
    palette: Palette,
    opacity: float = 1,
    paint_photo: PaintPhoto | None = None,
) -> None:
    """With no `paint_photo`, a picture is a grey box."""
    for mark in marks:
        if isinstance(mark, Stroke):
            paint_ink(canvas, mark, palette, opacity)
        elif isinstance(mark, Text):
            paint_text(canvas, mark, visible(mark.colour, palette), opacity)
        elif isinstance(mark, Photo) and paint_photo:
            paint_photo(canvas, mark, opacity)
        elif isinstance(mark, Photo):
            canvas.drawRect(rect(mark.box), fill(palette.rules, opacity))
        else:
            is_tinted = mark.fill not in (None, SOLID)
            shown = mark._replace(fill=tint_on(palette, str(mark.fill))) if is_tinted else mark
            _paint_line(canvas, shown, visible(mark.colour, palette), opacity)


def _paint_line(canvas: skia.Canvas, line: Line, colour: str, opacity: float) -> None:
    path = path_of(line.curve)
    if line.fill:
        canvas.drawPath(path, fill(colour if line.fill == SOLID else line.fill, opacity))
    if line.width:
        canvas.drawPath(path, pen(colour, line.width, opacity, line.dashed))


def look_at(canvas: skia.Canvas, corner: complex, scale: float) -> None:
    """Put this world point at the canvas's origin."""
    canvas.translate(-corner.real * scale, -corner.imag * scale)
    canvas.scale(scale, scale)
