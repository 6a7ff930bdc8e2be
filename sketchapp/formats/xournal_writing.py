"""Writes Xournal++ notebooks."""

import base64
import gzip
import io
import zipfile

import numpy as np

from sketchapp import notation
from sketchapp.document.pages import PAPERS, box_of_size
from sketchapp.document.records import Sheet
from sketchapp.formats.markup import DECLARATION, escaped, short
from sketchapp.formats.paging import Leaf, leaves_of
from sketchapp.formats.picture import Picture
from sketchapp.formats.xournal import RULINGS
from sketchapp.ink.geometry import Box, Points, as_xy
from sketchapp.ink.stroke import Stroke
from sketchapp.render import curves, nib, pdf_pages, photos
from sketchapp.render.palette import PRINT, Palette, channels, ink_colour, visible
from sketchapp.render.pdf_pages import PIXELS_A_POINT
from sketchapp.render.scene import SOLID, Mark, Photo, Text

_OWN_PDF = "bg.pdf"
_THINNEST = 0.1  # pixels
_NEAR_ORIGIN = 1200  # pixels: ink that begins within this keeps its place on the page
_COMPRESSION = 5


def _element(mark: Mark, corner: complex, picture: Picture, palette: Palette) -> str:
    def coordinates(points: Points) -> str:
        pairs = as_xy((np.repeat(points, 2 if len(points) == 1 else 1) - corner) / PIXELS_A_POINT)
        return " ".join(short(value, 3) for value in pairs.ravel().tolist())

    def stroke(tool: str, colour: str, widths: str, looks: str, points: Points) -> str:
        return f'<stroke tool="{tool}" color="{colour}" width="{widths}"{looks}>{coordinates(points)}</stroke>\n'

    def filled(fill: str | None, colour: str, points: Points) -> tuple[str, str]:
        """A stroke is filled in its own colour, so another takes a second stroke. Gives that, or the attribute."""
        if not fill or fill == SOLID or fill[:7] == colour:
            return "", f' fill="{255 if fill == SOLID else channels(fill)[3]}"' if fill else ""
        return stroke("pen", f"{fill[:7]}ff", "0.01", f' fill="{channels(fill)[3]}"', points), ""

    if isinstance(mark, Photo):
        data, box = picture.sketch.blobs.get(mark.blob), mark.box.moved(-corner / PIXELS_A_POINT, 1 / PIXELS_A_POINT)
        sides = " ".join(f'{side}="{short(value)}"' for side, value in box._asdict().items())
        return (
            f"<image {sides}>{base64.b64encode(photos.as_png(data)).decode()}</image>\n"
            if data and photos.is_usable(data)
            else ""
        )
    if isinstance(mark, Text):
        place, font = (
            (mark.origin - 0.95j * mark.size - corner) / PIXELS_A_POINT,
            "Inter Bold" if mark.bold else "Inter",
        )
        looks = (
            f'font="{font}" size="{short(mark.size / PIXELS_A_POINT)}" x="{short(place.real)}" y="{short(place.imag)}"'
        )
        text = escaped(notation.plain(mark.text))
        return f'<text {looks} color="{visible(mark.colour, palette)}ff">{text}</text>\n' if text.strip() else ""
    if isinstance(mark, Stroke):
        style, pressures, colour = mark.style, mark.at_points(mark.pressures), ink_colour(mark.style, palette)
        is_even = pressures is None or style.highlighter
        varying = (
            [] if pressures is None or is_even else nib.widths_for(pressures[: max(len(pressures) - 1, 1)]).tolist()
        )
        widths = " ".join(short(mark.width * share / PIXELS_A_POINT, 3) for share in (1, *varying))
        tool, alpha = ("highlighter", "7f") if style.highlighter else ("pen", "ff")
        under, looks = filled(style.fill, colour, mark.points)
        return under + stroke(tool, colour + alpha, widths, looks + ' style="dash"' * style.dashed, mark.points)
    colour, points = visible(mark.colour, palette), curves.flattened(mark.curve)
    under, looks = filled(mark.fill, colour, points)
    width = short(max(mark.width, _THINNEST) / PIXELS_A_POINT)
    return under + stroke("pen", f"{colour}ff", width, looks + ' style="dash"' * mark.dashed, points)


def _paper(leaf: Leaf, is_pdf: bool) -> Box:
    """A canvas goes on a page that is at least A4. A PDF's page lies at the top left, so it can grow only away."""
    if leaf.sheet or leaf.shown:
        return (
            leaf.box._replace(left=leaf.sheet.box.left, top=leaf.sheet.box.top) if leaf.sheet and is_pdf else leaf.box
        )
    corner = complex(*(0 if 0 <= side < _NEAR_ORIGIN else side for side in (leaf.box.left, leaf.box.top)))
    return Box.union([box_of_size(PAPERS["a4"], corner), leaf.box])


def write(picture: Picture) -> bytes:
    """With pages of PDFs it is a zip file, which holds them."""
    originals: list[pdf_pages.PdfPage] = []
    pages, palette = [], picture.palette(PRINT)
    for leaf in leaves_of(picture):
        sheet, marks = leaf.sheet or Sheet(leaf.box), [mark for group in leaf.scene for mark in group.marks]
        if original := picture.original(sheet):
            named = "" if originals else f' domain="attach" filename="{_OWN_PDF}"'
            originals.append(original)
            background = f'type="pdf"{named} pageno="{len(originals)}"'
        else:
            style = next((style for style, ruling in RULINGS.items() if ruling == sheet.ruling), "plain")
            background = f'type="solid" color="#ffffffff" style="{style}"'
            marks = [Photo(sheet.blob, sheet.box), *marks] if sheet.blob else marks
        box = _paper(leaf, original is not None)
        layer = "".join(_element(mark, box.corner, picture, palette) for mark in marks)
        size = f'width="{short(box.width / PIXELS_A_POINT)}" height="{short(box.height / PIXELS_A_POINT)}"'
        pages.append(f"<page {size}>\n<background {background}/>\n<layer>\n{layer}</layer>\n</page>\n")
    content = f'{DECLARATION}<xournal creator="sketchapp" fileversion="4">\n{"".join(pages)}</xournal>\n'.encode()
    if not originals:
        return gzip.compress(content, _COMPRESSION, mtime=0)
    parts = {
        "mimetype": b"application/xournal++",
        "META-INF/version": b"current=4\nmin=4\n",
        "content.xml": content,
        _OWN_PDF: pdf_pages.gathered(originals),
    }
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, data in parts.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
