"""Ink inside PowerPoint and Word files, with the text and pictures that it was drawn on."""

import cmath
import math
import posixpath
from collections.abc import Callable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

import numpy as np

from sketchapp.document.pages import GAP, box_of_size
from sketchapp.document.records import Note, Sheet
from sketchapp.formats import inkml
from sketchapp.formats.archive import Archive
from sketchapp.formats.markup import number, parse_xml
from sketchapp.formats.page import Page, PageBuilder
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import box_around

_EMU, _TWIP = 9525, 15  # to a pixel
_LINE, _BODY_SIZE = 22.0, 15.0  # pixels that a line of a document is taken to fill, and the size of its type
_TEXT_WIDTH = 624.0  # where a document does not say
_INSET = 9.6  # between a shape's side and its text
_LEFT_OUT = {"graphicFrame": "table or chart", "cxnSp": "connector"}
_OLD_INK = "Office 2007 ink drawing"
_SHARES = {"left": 0, "top": 0, "inside": 0, "center": 0.5, "right": 1, "bottom": 1, "outside": 1}
_CORNERS = np.array([0, 1, 1 + 1j, 1j])

Transform = Callable[[Points], Points]
_DEGREE = 60_000  # in Office's units of angle
_WHOLE = 100_000  # in its units of share
_TYPE_PIXEL = 75  # in its hundredths of a point
_USUAL_TYPE = 24  # pixels
_ENDLESS = 1e6  # pixels: the height of a page that has no size


def _relations(archive: Archive, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    relations = parse_xml(archive.read(listing)) if listing in archive else ()
    return {
        each.attrib["Id"]: posixpath.normpath(posixpath.join(folder, each.attrib["Target"])).lstrip("/")
        for each in relations
    }


def _drop_fallbacks(root: Element) -> Element:
    """A fallback is a second copy, for programs that do not know the first."""
    for parent in list(root.iter("AlternateContent")):
        parent[:] = parent[:1]
    return root


def _frame(element: Element | None, offset: str = "off", extent: str = "ext") -> Box | None:
    corner, size = (None, None) if element is None else (element.find(offset), element.find(extent))
    if corner is None or size is None:
        return None
    x, y = number(corner, "x") / _EMU, number(corner, "y") / _EMU
    return Box(x, y, x + number(size, "cx") / _EMU, y + number(size, "cy") / _EMU)


def _into(frame: Box, transform: Element | None) -> Transform:
    """From shares of the frame to places, once it has been flipped and then turned about its middle."""
    said = {} if transform is None else transform.attrib
    across, down = (-1 if said.get(name) in ("1", "true") else 1 for name in ("flipH", "flipV"))
    turn = cmath.rect(1, math.radians(float(said.get("rot", 0)) / _DEGREE))

    def placed(shares: Points) -> Points:
        level = frame.places(shares) - frame.centre
        return frame.centre + (across * level.real + 1j * down * level.imag) * turn

    return placed


def _text_of(parent: Element) -> str:
    signs = {"br": "\n", "tab": "\t"}
    return "".join((each.text or "") if each.tag == "t" else signs.get(each.tag, "") for each in parent.iter())


class _Part(PageBuilder):
    def __init__(self, archive: Archive, part: str) -> None:
        super().__init__()
        self.archive, self.targets = archive, _relations(archive, part)
        self.root = _drop_fallbacks(parse_xml(archive.read(part)))
        drawings = [parse_xml(archive.read(name)) for name in self.targets.values() if name.endswith(".vml")]
        self.left_out.update(_OLD_INK for root in (self.root, *drawings) for _ in root.iter("ink"))

    def add_ink(self, content: Element, into: Transform | None) -> None:
        """Office stretches each piece of ink to fill its frame."""
        root = parse_xml(self.archive.read(self.targets[content.attrib["id"]]))
        strokes = inkml.strokes_of(root) if root.tag == "ink" else []
        drawn = box_around(strokes) if strokes else None
        for stroke in strokes:
            self.add(replace(stroke, drawn=into(drawn.shares(stroke.points)) if into and drawn else stroke.points))

    def add_pic(self, picture: Element, into: Transform | None) -> None:
        blip, crop = picture.find(".//blip"), picture.find(".//srcRect")
        name = None if blip is None else self.targets.get(blip.get("embed", ""))
        if not into or not name or name not in self.archive:
            self.left_out["image"] += 1
            return
        left, top, right, bottom = (0 if crop is None else number(crop, side, 0) / _WHOLE for side in "ltrb")
        self.add_placed_picture(self.archive.read(name), into(_CORNERS), Box(left, top, 1 - right, 1 - bottom))


class _Slide(_Part):
    def add_shapes(self, parent: Element, outward: Transform = lambda points: points) -> None:
        for shape in parent:
            transform = next(shape.iter("xfrm"), None)
            frame, inner = _frame(transform), _frame(transform, "chOff", "chExt")
            into = frame and _then(_into(frame, transform), outward)
            if shape.tag == "contentPart":
                self.add_ink(shape, into)
            elif shape.tag == "pic":
                self.add_pic(shape, into)
            elif shape.tag == "sp":
                self._add_text(shape, Box.around(into(_CORNERS)) if into else None)
            elif shape.tag in _LEFT_OUT:
                self.left_out[_LEFT_OUT[shape.tag]] += 1
            else:
                self.add_shapes(
                    shape, _then(inner.shares, into) if shape.tag == "grpSp" and inner and into else outward
                )

    def _add_text(self, shape: Element, frame: Box | None) -> None:
        text = "\n".join(map(_text_of, shape.iter("p"))).strip()
        if not (text and frame):
            self.left_out["placeholder text" if text else "shape"] += 1
            return
        size = next((number(run, "sz") / _TYPE_PIXEL for run in shape.iter("rPr") if "sz" in run.attrib), _USUAL_TYPE)
        wraps = all(body.get("wrap") != "none" for body in shape.iter("bodyPr"))
        width = max(frame.width - 2 * _INSET, size) if wraps else None
        self.add(Note(text, frame.corner + complex(_INSET, _INSET / 2), size, width=width))


def _then(first: Transform, second: Transform) -> Transform:
    return lambda points: second(first(points))


def parse_slides(archive: Archive) -> Iterator[Page]:
    """A page for each slide, in the order in which they are shown."""
    presentation, targets = parse_xml(archive.read("ppt/presentation.xml")), _relations(archive, "ppt/presentation.xml")
    sizes = [complex(number(size, "cx"), number(size, "cy")) / _EMU for size in presentation.iterfind("sldSz")]
    for count, listed in enumerate(presentation.iterfind("sldIdLst/sldId"), 1):
        slide = _Slide(archive, targets[listed.attrib["id"]])
        slide.add_shapes(slide.root)
        yield slide.page(f"slide {count}", [Sheet(box_of_size(size)) for size in sizes[:1]])


class _Document(_Part):
    """Laying out a document is Word's business, so its paragraphs are placed only roughly."""

    def __init__(self, archive: Archive) -> None:
        super().__init__(archive, "word/document.xml")
        size, margins = self.root.find(".//pgSz"), self.root.find(".//pgMar")
        self.is_paged = size is not None
        paper = (
            complex(_TEXT_WIDTH, _ENDLESS) if size is None else complex(number(size, "w"), number(size, "h")) / _TWIP
        )
        left, top, right, bottom = (
            0 if margins is None else abs(number(margins, side, 0)) / _TWIP
            for side in ("left", "top", "right", "bottom")
        )
        self.papers = [box_of_size(paper)]
        self._body = Box(left, top, max(paper.real - right, left + _LINE), max(paper.imag - bottom, top + _LINE))
        self._y = top
        self._drawn: set[Element] = set()  # a paragraph in a text box is met twice

    @property
    def body(self) -> Box:
        return self._body.moved(self.papers[-1].corner)

    def _turn_page(self) -> None:
        if self.is_paged and self._y > self.body.top:
            self.papers.append(self.papers[-1].moved(1j * (self.papers[-1].height + GAP)))
            self._y = self.body.top

    def _corner(self, drawing: Element, size: complex) -> complex:
        """A drawing in the line lies where its paragraph begins, and another where its anchor says."""
        paper, body, places = self.papers[-1], self.body, []
        for axis, length, low, high in (("positionH", size.real, 0, 2), ("positionV", size.imag, 1, 3)):
            position = drawing.find(f"anchor/{axis}")
            base = "paragraph" if position is None else position.get("relativeFrom", "paragraph")
            ground = {
                "page": (paper[low], paper[high]),
                "leftMargin": (paper.left, body.left),
                "topMargin": (paper.top, body.top),
                "rightMargin": (body.right, paper.right),
                "bottomMargin": (body.bottom, paper.bottom),
            }.get(base, (self._y if low and base != "margin" else body[low], body[high]))
            share = _SHARES.get(drawing.findtext(f"anchor/{axis}/align", ""), 0)
            offset = float(drawing.findtext(f"anchor/{axis}/posOffset") or 0) / _EMU
            places.append(ground[0] + offset + share * (ground[1] - ground[0] - length))
        return complex(*places)

    def _add_drawing(self, drawing: Element) -> float:
        """Returns the height that it takes from the page."""
        extent, parts = (
            drawing.find("*/extent"),
            [each for each in drawing.iter() if each.tag in ("contentPart", "pic")],
        )
        size = 0j if extent is None else complex(number(extent, "cx"), number(extent, "cy")) / _EMU
        corner = self._corner(drawing, size)
        if not parts:
            self.left_out["shape or chart"] += 1
        for part in parts:
            transform = next(part.iter("xfrm"), None)
            frame = (len(parts) > 1 and _frame(transform)) or box_of_size(size)
            into = _into(frame.moved(corner), transform) if size else None
            (self.add_pic if part.tag == "pic" else self.add_ink)(part, into)
        return size.imag if drawing.find("inline") is not None else 0

    def add_paragraph(self, paragraph: Element) -> None:
        if paragraph.find("r/lastRenderedPageBreak") is not None or self._y + _LINE > self.body.bottom:
            self._turn_page()
        drawings = [each for each in paragraph.iter("drawing") if each not in self._drawn]
        self._drawn.update(drawings)
        heights = [_LINE, *map(self._add_drawing, drawings)]
        runs = (run for child in paragraph for run in ([child] if child.tag == "r" else child.iterfind("r")))
        text = "".join(_text_of(each) for run in runs for each in run if each.tag in ("t", "br", "tab")).strip()
        if text:
            self.add(note := Note(text, complex(self.body.left, self._y), _BODY_SIZE, width=self.body.width))
            heights.append(_LINE + note.marks[-1].origin.imag - note.marks[0].origin.imag)
        for content in paragraph.iterfind("r/contentPart"):
            self.add_ink(content, None)
        self._y += max(heights)
        if any(each.get("type") == "page" for each in paragraph.iterfind("r/br")):
            self._turn_page()


def parse_document(archive: Archive) -> Iterator[Page]:
    """A Word document as one sketch."""
    document = _Document(archive)
    for paragraph in document.root.iter("p"):
        document.add_paragraph(paragraph)
    yield document.page("document", [Sheet(box) for box in document.papers if document.is_paged])
