"""PNG and PDF, both painted by Skia."""

import math

import skia

from sketchapp.formats.picture import Picture
from sketchapp.render import painter
from sketchapp.render.palette import PRINT, Palette

MAX_PIXELS, MAX_SIDE = 32_000_000, 30_000
_POINTS_PER_PIXEL, _LARGEST_PAGE = 0.75, 14_400  # PDF viewers refuse larger pages


def _paint(canvas: skia.Canvas, picture: Picture, scale: float, palette: Palette = PRINT) -> None:
    painter.look_at(canvas, picture.box.corner, scale)
    for group in picture.scene:
        painter.paint_marks(canvas, group.marks, palette)


def image_of(picture: Picture, scale: float, palette: Palette = PRINT) -> skia.Image:
    box = picture.box
    scale = min(scale, math.sqrt(MAX_PIXELS / (box.width * box.height)), MAX_SIDE / max(box.width, box.height))
    surface = skia.Surface(math.ceil(box.width * scale), math.ceil(box.height * scale))
    surface.getCanvas().clear(painter.packed(palette.paper))
    _paint(surface.getCanvas(), picture, scale, palette)
    return surface.makeImageSnapshot()


def write_png(picture: Picture) -> bytes:
    return bytes(image_of(picture, 2).encodeToData())


def write_pdf(picture: Picture) -> bytes:
    box, stream = picture.box, skia.DynamicMemoryWStream()
    scale = min(_POINTS_PER_PIXEL, _LARGEST_PAGE / max(box.width, box.height))
    document = skia.PDF.MakeDocument(stream)
    canvas = document.beginPage(max(box.width * scale, 3), max(box.height * scale, 3))
    _paint(canvas, picture, scale)
    painter.paint_marks(canvas, picture.hidden_text(), PRINT)
    document.endPage()
    document.close()
    return bytes(stream.detachAsData())
