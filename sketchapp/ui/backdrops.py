"""Pages of PDFs and pictures, on the screen. They are decoded in the background, and only so many are kept."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

import skia

from sketchapp.document.records import Sheet
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.render import painter, pdf_pages, photos
from sketchapp.render.scene import Photo

BUDGET = 96 * 2**20  # bytes
_PATCH = 1024  # pixels to the side of a part of a page that is rendered at once
_LONGEST_PICTURE = 2896  # pixels, so that the largest takes a third of the budget
_MISSING = "#d9dce3"
_SMOOTH = skia.SamplingOptions(skia.FilterMode.kLinear)
InBackground = Callable[[Callable[[], Any], Callable[[Any], object]], Future[Any]]


class _Key(NamedTuple):
    blob: str
    number: int | None  # of a PDF's page; None for a picture
    size: tuple[int, int]  # in pixels, of the whole
    part: tuple[int, int, int, int]

    def within(self, whole: Box) -> Box:
        """Where its part is, when the whole is here."""
        (width, height), (left, top, right, bottom) = self.size, self.part
        return Box.around(whole.places([complex(left / width, top / height), complex(right / width, bottom / height)]))


def _decoded(data: bytes | None, key: _Key) -> skia.Image | None:
    try:
        if key.number is None:
            pixels, order = photos.pixels_of(data or b"", key.size[0]), skia.kRGBA_8888_ColorType
            return skia.Image.fromarray(pixels, order, skia.kUnpremul_AlphaType)
        pixels = pdf_pages.pixels_of(pdf_pages.PdfPage(data or b"", key.number), key.size, key.part)
        return skia.Image.fromarray(pixels, skia.kBGRA_8888_ColorType, skia.kOpaque_AlphaType)
    except SketchError:
        return None


def _patches(sheet: Sheet, region: Box, scale: float) -> Iterator[_Key]:
    width, height = size = max(round(sheet.box.width * scale), 1), max(round(sheet.box.height * scale), 1)
    wanted = region.moved(-sheet.box.corner * scale, scale)
    for top in range(max(int(wanted.top // _PATCH), 0) * _PATCH, min(math.ceil(wanted.bottom), height), _PATCH):
        for left in range(max(int(wanted.left // _PATCH), 0) * _PATCH, min(math.ceil(wanted.right), width), _PATCH):
            part = left, top, min(left + _PATCH, width), min(top + _PATCH, height)
            yield _Key(sheet.blob or "", sheet.number, size, part)


def _bytes_in(image: skia.Image | None) -> int:
    return 4 * image.width() * image.height() if image else 1024


class Backdrops:
    """It paints what it has, at once. `changed` is told of each part of the canvas for which it then has better."""

    def __init__(self, blobs: Mapping[str, bytes], in_background: InBackground, changed: Callable[[Box], None]) -> None:
        self._blobs, self._in_background, self._changed = blobs, in_background, changed
        self._images: OrderedDict[_Key, skia.Image | None] = OrderedDict()  # the least recently used first
        self._waiting: OrderedDict[_Key, set[Box]] = OrderedDict()  # the most urgent last, each with where it shows
        self._is_working = False
        self._on_show: dict[str, _Key] = {}  # each picture that has been painted since the view last changed
        self.bytes_kept = 0

    @property
    def is_busy(self) -> bool:
        """Whether any page or picture is still being decoded."""
        return self._is_working

    def _want(self, key: _Key, place: Box, urgent: bool = True) -> None:
        if key in self._waiting and not urgent:
            return
        self._waiting.setdefault(key, set()).add(place)
        self._waiting.move_to_end(key, last=urgent)
        self._work()

    def look_at(self, box: Box) -> None:
        """Only what is near the view is worth decoding. The rest is asked for again if it comes back."""
        self._on_show.clear()
        for key in [key for key, places in self._waiting.items() if not any(map(box.meets, places))]:
            for place in self._waiting.pop(key):
                self._changed(place)

    def _work(self) -> None:
        if self._waiting and not self._is_working:
            self._is_working, key = True, next(reversed(self._waiting))
            self._in_background(partial(_decoded, self._blobs.get(key.blob), key), partial(self._take, key))

    def _take(self, key: _Key, image: skia.Image | None) -> None:
        self._is_working = False
        self._images[key] = image
        self.bytes_kept += _bytes_in(image)
        needed = {key, *self._on_show.values()}  # or pictures that overlap could push each other out for ever
        for old in [old for old in self._images if old not in needed]:
            if self.bytes_kept > BUDGET:
                self.bytes_kept -= _bytes_in(self._images.pop(old))
        for place in self._waiting.pop(key, ()):
            self._changed(place)
        self._work()

    def _paint(self, canvas: skia.Canvas, key: _Key, whole: Box, opacity: float = 1) -> None:
        place = key.within(whole)
        paint = painter.fill(_MISSING, opacity)
        paint.setAntiAlias(False)  # or there would be seams
        if key in self._images:
            self._images.move_to_end(key)
            image = self._images[key]
            if image:
                canvas.drawImageRect(image, painter.rect(place), _SMOOTH, paint)
            else:
                canvas.drawRect(painter.rect(place), paint)
            return
        self._want(key, place)
        others = [other for other, image in self._images.items() if image and other[:2] == key[:2]]
        with skia.AutoCanvasRestore(canvas):
            canvas.clipRect(painter.rect(place))
            for other in sorted(others, key=lambda other: other.size)[-1 if key.number is None else 0 :]:
                canvas.drawImageRect(self._images[other], painter.rect(other.within(whole)), _SMOOTH, paint)

    def paint_photo(self, canvas: skia.Canvas, photo: Photo, opacity: float = 1) -> None:
        """It is decoded at the next of a few sizes above that at which it is seen."""
        seen = max(photo.box.width, photo.box.height) * canvas.getTotalMatrix().getScaleX()
        longest = min(round(2 ** (math.ceil(2 * math.log2(max(seen, 16))) / 2)), _LONGEST_PICTURE)
        key = self._on_show[photo.blob] = _Key(photo.blob, None, (longest, longest), (0, 0, longest, longest))
        self._paint(canvas, key, photo.box, opacity)

    def _is_pdf(self, sheet: Sheet) -> bool:
        return pdf_pages.is_pdf(self._blobs.get(sheet.blob or "", b""))

    def paint_page(self, canvas: skia.Canvas, sheet: Sheet, region: Box, scale: float) -> None:
        """The page's background, as far as it lies in this region of the canvas."""
        if not self._is_pdf(sheet):
            self.paint_photo(canvas, Photo(sheet.blob or "", sheet.box))
            return
        for key in _patches(sheet, region, scale):
            # On whole pixels, so that type stays sharp.
            corner = complex(round(sheet.box.left * scale), round(sheet.box.top * scale))
            self._paint(canvas, key, Box(0, 0, *key.size).moved(corner / scale, 1 / scale))

    def prepare(self, sheet: Sheet, region: Box, scale: float) -> None:
        """Gets this part of a page ready, when there is nothing else to do."""
        for key in _patches(sheet, region, scale) if self._is_pdf(sheet) else ():
            if key not in self._images:
                self._want(key, key.within(sheet.box), urgent=False)
