"""PNG and PDF, both painted by Skia."""

import itertools
import math
from collections.abc import Mapping
from functools import partial

import skia

from sketchapp.document.records import Sheet
from sketchapp.formats.paging import Leaf, leaves_of
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke
from sketchapp.render import painter, pdf_pages, photos
from sketchapp.render.compact_ink import is_plain_ink, paint_compactly
from sketchapp.render.palette import PRINT, Palette
from sketchapp.render.paper import paint_ruling
from sketchapp.render.pdf_pages import PIXELS_A_POINT, Overlay
from sketchapp.render.scene import Photo

MAX_PIXELS, MAX_SIDE = 32_000_000, 30_000
_SMALLEST_PAGE, _LARGEST_PAGE = 3, 14_400  # points. PDF viewers refuse others
_RASTER_DPI = 720  # Skia rounds the size of a page to its dots
_SMOOTH = skia.SamplingOptions(skia.FilterMode.kLinear, skia.MipmapMode.kLinear)
_PNG_SCALE = 2


def _draw(canvas: skia.Canvas, image: skia.Image, box: Box, opacity: float = 1) -> None:
    canvas.drawImageRect(image, painter.rect(box), _SMOOTH, painter.fill("#000000", opacity))


def _paint_pixels(blobs: Mapping[str, bytes], canvas: skia.Canvas, photo: Photo, opacity: float = 1) -> None:
    if photos.is_usable(blobs.get(photo.blob)):
        longest = math.ceil(max(photo.box.width, photo.box.height) * canvas.getTotalMatrix().getScaleX())
        pixels = photos.pixels_of(blobs[photo.blob], max(longest, 1))
        _draw(canvas, skia.Image.fromarray(pixels, skia.kRGBA_8888_ColorType), photo.box, opacity)


def _paint_file(blobs: Mapping[str, bytes], canvas: skia.Canvas, photo: Photo, opacity: float = 1) -> None:
    """A JPEG then goes into a PDF as it is."""
    if photos.is_usable(blobs.get(photo.blob)):
        _draw(canvas, skia.Image.MakeFromEncoded(skia.Data.MakeWithCopy(blobs[photo.blob])), photo.box, opacity)


def _paint_background(canvas: skia.Canvas, picture: Picture, sheet: Sheet, scale: float) -> None:
    if original := picture.original(sheet):
        size = max(math.ceil(sheet.box.width * scale), 1), max(math.ceil(sheet.box.height * scale), 1)
        pixels = pdf_pages.pixels_of(original, size, (0, 0, *size))
        _draw(canvas, skia.Image.fromarray(pixels, skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType), sheet.box)
    elif sheet.blob:
        _paint_pixels(picture.sketch.blobs, canvas, Photo(sheet.blob, sheet.box))


def image_of_leaf(picture: Picture, leaf: Leaf, scale: float, palette: Palette = PRINT) -> skia.Image:
    """A leaf with no sheet has all of the picture's backgrounds."""
    box, palette = leaf.box, picture.palette(palette)
    scale = min(scale, math.sqrt(MAX_PIXELS / (box.width * box.height)), MAX_SIDE / max(box.width, box.height))
    surface = skia.Surface(math.ceil(box.width * scale), math.ceil(box.height * scale))
    canvas = surface.getCanvas()
    canvas.clear(0 if picture.output.transparent else painter.packed(palette.paper))
    painter.look_at(canvas, box.corner, scale)
    for sheet in [leaf.sheet] if leaf.sheet else picture.backgrounds:
        if sheet.box.meets(box):
            _paint_background(canvas, picture, sheet, scale)
            paint_ruling(canvas, sheet.box, sheet.ruling, palette.rules, box, scale)
    canvas.clipRect(painter.rect(leaf.shown or box))
    for group in leaf.scene:
        painter.paint_marks(canvas, group.marks, palette, paint_photo=partial(_paint_pixels, picture.sketch.blobs))
    return surface.makeImageSnapshot()


def image_of(picture: Picture, scale: float, palette: Palette = PRINT) -> skia.Image:
    """The whole picture as one bitmap."""
    return image_of_leaf(picture, Leaf(picture.box, picture.scene), scale, palette)


def write_png(picture: Picture) -> bytes:
    """Raises SketchError if the sketch has too many pages for one picture."""
    picture.check_fits_one_page()
    return bytes(image_of(picture, _PNG_SCALE).encodeToData())


def _paint_page(canvas: skia.Canvas, picture: Picture, leaf: Leaf) -> None:
    sheet, palette, paint_photo = leaf.sheet, picture.palette(PRINT), partial(_paint_file, picture.sketch.blobs)
    if sheet and picture.original(sheet):
        with skia.AutoCanvasRestore(canvas):  # widening the page must not bring to light what was cropped from it
            canvas.clipRect(painter.rect(sheet.box), skia.ClipOp.kDifference)
            if leaf.box != sheet.box:
                canvas.drawRect(painter.rect(leaf.box), painter.fill(palette.paper))
    elif sheet and sheet.blob:
        paint_photo(canvas, Photo(sheet.blob, sheet.box))
    elif sheet:
        paint_ruling(canvas, sheet.box, sheet.ruling, palette.rules, sheet.box)
    if leaf.shown:
        canvas.clipRect(painter.rect(leaf.shown))
    for group in leaf.scene:
        for are_plain, marks in itertools.groupby(group.marks, is_plain_ink):
            if are_plain:
                paint_compactly(canvas, [mark for mark in marks if isinstance(mark, Stroke)], palette)
            else:
                painter.paint_marks(canvas, marks, palette, paint_photo=paint_photo)
    painter.paint_marks(canvas, picture.hidden_text(leaf.scene), palette)


def _overlay(picture: Picture, leaf: Leaf) -> Overlay | None:
    original = picture.original(leaf.sheet) if leaf.sheet else None
    if not leaf.sheet or not original:
        return None
    place = (
        Box(0, 0, 1, 1)
        if leaf.box == leaf.sheet.box
        else Box.around(leaf.box.shares(leaf.sheet.box.places([0, 1 + 1j])))
    )
    return Overlay(original, place, is_blank=not leaf.scene)


def write_pdf(picture: Picture) -> bytes:
    """Page by page, with hidden text over handwriting, and over any originals."""
    leaves, stream = leaves_of(picture), skia.DynamicMemoryWStream()
    document = skia.PDF.MakeDocument(stream, RasterDPI=_RASTER_DPI)
    for leaf in leaves:
        box = leaf.box
        scale = min(leaf.scale / PIXELS_A_POINT, _LARGEST_PAGE / max(box.width, box.height))
        canvas = document.beginPage(max(box.width * scale, _SMALLEST_PAGE), max(box.height * scale, _SMALLEST_PAGE))
        painter.look_at(canvas, box.corner, scale)
        _paint_page(canvas, picture, leaf)
        document.endPage()
    document.close()
    own, overlays = bytes(stream.detachAsData()), [_overlay(picture, leaf) for leaf in leaves]
    return pdf_pages.laid_over(own, overlays) if any(overlays) else own
