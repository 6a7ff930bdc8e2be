"""Reads Xournal++ and Xournal notebooks."""

import base64
import re
from collections.abc import Callable, Iterator
from xml.etree.ElementTree import Element

import numpy as np
import PIL.Image
import shapely
import skia

from sketchapp.document.pages import box_of_size
from sketchapp.document.records import CENTRE, LEFT, Content, Image, Note, Sheet
from sketchapp.document.sketch import blob_name
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.markup import number, numbers
from sketchapp.formats.page import Page, PageBuilder
from sketchapp.ink.cutting import remains_of
from sketchapp.ink.geometry import Box, as_line
from sketchapp.ink.stroke import Stroke, Style, checked_colour
from sketchapp.render import nib, painter, pdf_pages, photos
from sketchapp.render.palette import HIGHLIGHTER_OPACITY

Fetch = Callable[[str], bytes | None]  # the file that a notebook calls by this name, if it is to be had
_PIXELS = pdf_pages.PIXELS_A_POINT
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
RULINGS = {
    "plain": "plain", "ruled": "ruled", "graph": "squared", "dotted": "dotted",
    "lined": "ruled", "staves": "ruled", "isograph": "squared", "isodotted": "dotted",
}  # fmt: skip
_DETAIL, _LONGEST_SIDE = 3, 2000  # pixels to a unit, and to a side, of a picture that is made of vectors
_USUAL_TYPE = 12  # points


def _colour(element: Element) -> str | None:
    colour = element.get("color", "black")
    return checked_colour(_NAMED.get(colour, colour[:7]))


def _stroke(element: Element) -> Stroke:
    values, widths = numbers(element.text) * _PIXELS, numbers(element.get("width", "1")) * _PIXELS
    if len(values) % 2:
        raise SketchError("it has an odd number of coordinates")
    width, pressures = float(widths[0]), None
    if len(widths) > 1 and len(values):
        width, pressures = nib.pressures_for(
            np.nan_to_num(np.pad(widths[1:], (0, len(values)), "edge")[: len(values) // 2]), width
        )
    colour, is_highlighter = _colour(element), element.get("tool") == "highlighter"
    opacity = min(number(element, "fill", 0), 255) * (HIGHLIGHTER_OPACITY if is_highlighter else 1)
    fill = f"{colour}{round(opacity):02x}" if opacity > 0 else None
    style = Style(colour, width, is_highlighter, element.get("style", "plain") != "plain", fill)
    return Stroke.from_xy(values[::2], values[1::2], None, pressures, style=style)


def _note(element: Element) -> Note:
    corner, width = complex(number(element, "x"), number(element, "y")) * _PIXELS, number(element, "wrap", 0) * _PIXELS
    size, align = number(element, "size", _USUAL_TYPE) * _PIXELS, CENTRE if element.get("align") == "center" else LEFT
    is_bold = "Bold" in element.get("font", "")
    return Note(element.text or "", corner, size, _colour(element), is_bold, width if width > 0 else None, align)


def _pixels_for(box: Box) -> tuple[int, int]:
    scale = min(_DETAIL, _LONGEST_SIDE / max(box.width, box.height, 1))
    return max(round(box.width * scale), 1), max(round(box.height * scale), 1)


class _Reader(PageBuilder):
    """Of one page."""

    def __init__(self, fetch: Fetch, has_background: bool) -> None:
        super().__init__()
        self._fetch, self._has_background = fetch, has_background

    def take(self, element: Element) -> None:
        has_text = bool((element.text or "").strip())
        if element.tag == "stroke" and has_text:
            (self._white_out if element.get("tool") == "eraser" else self.add)(_stroke(element))
        elif element.tag in ("text", "link") and has_text:
            self.add(_note(element))
        elif element.tag in ("image", "teximage"):
            self._add_image(element)

    def _add_image(self, element: Element) -> None:
        """A TeX formula is kept as a PDF."""
        box = Box(*(number(element, side, 0) * _PIXELS for side in ("left", "top", "right", "bottom")))
        attached = element.find("attachment")
        try:
            data = base64.b64decode(element.text or "") if attached is None else self._fetch(attached.get("path", ""))
            if data and pdf_pages.is_pdf(data):
                size = _pixels_for(box)
                pixels = pdf_pages.pixels_of(pdf_pages.PdfPage(data, 0), size, (0, 0, *size))
                data = photos.encoded(PIL.Image.fromarray(pixels[..., 2::-1])).data
        except (SketchError, ValueError):
            data = None
        self.add_placed_picture(data or b"", box.places([0, 1, 1 + 1j, 1j]))

    def _white_out(self, white_out: Stroke) -> None:
        """What its writer has hidden must not come to light. It erases ink and text, and covers pictures."""
        reach, line = white_out.box.grown(white_out.width), as_line(white_out.points)
        left: list[Content] = []
        for content in self.contents:
            if isinstance(content, Note) and line.intersects(shapely.box(*content.box)):
                self.left_out["whited-out text"] += 1
            elif isinstance(content, Stroke) and white_out.width and content.box.meets(reach):
                parts = remains_of(content, white_out.points, white_out.width / 2)
                left += [content] if parts is None else parts
            else:
                left.append(content)
        self.contents = left
        if self._has_background or any(isinstance(each, Image) and each.box.meets(reach) for each in left):
            surface = skia.Surface(*_pixels_for(reach))
            painter.look_at(surface.getCanvas(), reach.corner, surface.width() / max(reach.width, 1e-6))
            surface.getCanvas().drawPath(
                painter.path_through(white_out.points), painter.pen("#ffffff", white_out.width)
            )
            self.add_picture(bytes(surface.makeImageSnapshot().encodeToData()), reach)


class _Backgrounds:
    """A notebook names its PDF once, and a picture may be that of an earlier page."""

    def __init__(self, fetch: Fetch) -> None:
        self._fetch = fetch
        self._pdf: tuple[str, list[complex]] | None = None
        self._pictures: dict[int, str] = {}  # by page
        self.blobs: dict[str, bytes] = {}

    def _keep(self, data: bytes) -> str:
        self.blobs[name := blob_name(data)] = data
        return name

    def sheet(self, background: Element, box: Box, page: int) -> Sheet | None:
        """None if its file is not to be had, or cannot be used."""
        kind, name = background.get("type"), background.get("filename", "")
        try:
            if kind == "pdf":
                if name and (data := self._fetch(name)):
                    sizes = pdf_pages.page_sizes(data)
                    self._pdf = self._keep(data), sizes
                at = int(re.sub(r"\D", "", background.get("pageno", "")) or 1) - 1
                if not self._pdf or not 0 <= at < len(self._pdf[1]):
                    return None
                return Sheet(box_of_size(self._pdf[1][at]), blob=self._pdf[0], number=at)
            if kind == "pixmap":
                is_clone = background.get("domain") == "clone"
                blob = (
                    self._pictures.get(int(name))
                    if is_clone
                    else self._keep(photos.checked(self._fetch(name) or b"").data)
                )
                self._pictures |= {page: blob} if blob else {}
                return Sheet(box, blob=blob) if blob else None
        except SketchError:
            return None
        return Sheet(box, RULINGS.get(background.get("style", ""), "plain"))


def parse(root: Element, fetch: Fetch = lambda name: None) -> Iterator[Page]:
    """A page for each of the notebook's. `fetch` gives the files that they are written on."""
    backgrounds = _Backgrounds(fetch)
    for at, page in enumerate(root.iter("page")):
        box = Box(0, 0, number(page, "width", 0) * _PIXELS, number(page, "height", 0) * _PIXELS)
        sheet = backgrounds.sheet(next(page.iter("background"), Element("background")), box, at)
        reader = _Reader(fetch, has_background=bool(sheet and sheet.blob))
        if sheet is None:
            reader.left_out["page background"] += 1
        if sheet and sheet.blob:
            reader.blobs[sheet.blob] = backgrounds.blobs[sheet.blob]
        for count, element in enumerate(page.iterfind("layer/*"), 1):
            with error_context(f"page {at + 1}, stroke {count}"):
                reader.take(element)
        made = reader.page(f"page {at + 1}", [sheet or Sheet(box)] if box.width > 0 and box.height > 0 else [])
        made.backgrounds = [name for element in page.iter("background") if (name := element.get("filename"))]
        yield made
