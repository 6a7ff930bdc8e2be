"""Ink inside PowerPoint and Word files."""

import posixpath
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.formats import inkml
from sketchapp.formats.archive import Archive
from sketchapp.formats.markup import number, parse_xml
from sketchapp.formats.page import Page, as_seen
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around

_EMU = 9525  # to a pixel
_LINE = 22.0  # pixels that a paragraph is taken to fill, since laying out a document is Word's business
_PICTURES = {"pic": "image", "graphicFrame": "table or chart", "cxnSp": "connector"}


def _relations(archive: Archive, part: str) -> dict[str, str]:
    folder, name = posixpath.split(part)
    listing = f"{folder}/_rels/{name}.rels"
    relations = parse_xml(archive.read(listing)) if listing in archive else ()
    return {
        each.attrib["Id"]: posixpath.normpath(posixpath.join(folder, each.attrib["Target"])).lstrip("/")
        for each in relations
    }


def _frame(element: Element, offset: str = "off", extent: str = "ext") -> Box | None:
    corner, size = element.find(offset), element.find(extent)
    if corner is None or size is None:
        return None
    x, y = number(corner, "x") / _EMU, number(corner, "y") / _EMU
    return Box(x, y, x + number(size, "cx") / _EMU, y + number(size, "cy") / _EMU)


def _own_frame(shape: Element) -> Box | None:
    return next((_frame(transform) for transform in shape.iter("xfrm")), None)


class _Sheet:
    def __init__(self, archive: Archive, part: str) -> None:
        self.archive, self.targets = archive, _relations(archive, part)
        self.strokes: list[Stroke] = []
        self.notes: list[Note] = []
        self.left_out = Counter[str]()

    def add_ink(self, content: Element, frame: Box | None) -> None:
        """Office stretches each piece of ink to fill its frame."""
        root = parse_xml(self.archive.read(self.targets[content.attrib["id"]]))
        strokes = inkml.strokes_of(root) if root.tag == "ink" else []
        drawn = box_around(strokes) if strokes else None
        for stroke in strokes:
            points = frame.places(drawn.shares(stroke.points)) if frame and drawn else stroke.points
            self.strokes.append(replace(stroke, id=len(self.strokes), drawn=points).checked())

    def add_shapes(self, parent: Element, groups: tuple[tuple[Box, Box], ...] = ()) -> None:
        for shape in parent:
            frame = _own_frame(shape) if shape.tag in ("contentPart", "sp") else None
            for inner, outer in groups:
                frame = frame and Box.around(outer.places(inner.shares(frame.places([0, 1 + 1j]))))
            if shape.tag == "contentPart":
                self.add_ink(shape, frame)
            elif shape.tag == "sp":
                text = "\n".join(
                    "".join(run.text or "" for run in paragraph.iter("t")) for paragraph in shape.iter("p")
                ).strip()
                size = next((number(run, "sz") / 75 for run in shape.iter("rPr") if "sz" in run.attrib), 24)
                if text and frame:
                    self.notes.append(Note(text, frame.corner, size))
                else:
                    self.left_out["placeholder text" if text else "shape"] += 1
            elif shape.tag in _PICTURES:
                self.left_out[_PICTURES[shape.tag]] += 1
            elif shape.tag != "Fallback":
                transform = shape.find("grpSpPr/xfrm") if shape.tag == "grpSp" else None
                inside, outside = (
                    (None, None) if transform is None else (_frame(transform, "chOff", "chExt"), _frame(transform))
                )
                self.add_shapes(shape, ((inside, outside), *groups) if inside and outside else groups)

    def page(self, name: str, sheet: Box | None = None) -> Page:
        return Page(name, Sketch(as_seen(self.strokes), self.notes), sheet=sheet, left_out=self.left_out)


def parse_slides(archive: Archive) -> Iterator[Page]:
    presentation, targets = parse_xml(archive.read("ppt/presentation.xml")), _relations(archive, "ppt/presentation.xml")
    size = presentation.find("sldSz")
    for count, slide in enumerate(presentation.iterfind("sldIdLst/sldId"), 1):
        sheet = _Sheet(archive, part := targets[slide.attrib["id"]])
        sheet.add_shapes(parse_xml(archive.read(part)))
        yield sheet.page(
            f"slide {count}", None if size is None else Box(0, 0, number(size, "cx") / _EMU, number(size, "cy") / _EMU)
        )


def parse_document(archive: Archive) -> Iterator[Page]:
    sheet, y = _Sheet(archive, "word/document.xml"), 0.0
    for paragraph in parse_xml(archive.read("word/document.xml")).iter("p"):
        if text := "".join(run.text or "" for run in paragraph.iterfind("r/t")).strip():
            sheet.notes.append(Note(text, 1j * y, 15))
        height = _LINE
        for drawing in paragraph.iter("drawing"):
            contents, extent = list(drawing.iter("contentPart")), drawing.find("*/extent")
            sheet.left_out.update(["image"] * (not contents))
            corner = (
                complex(
                    *(
                        float(drawing.findtext(f"anchor/{axis}/posOffset") or 0) / _EMU
                        for axis in ("positionH", "positionV")
                    )
                )
                + 1j * y
            )
            whole = None if extent is None else Box(0, 0, number(extent, "cx") / _EMU, number(extent, "cy") / _EMU)
            for content in contents:
                frame = (len(contents) > 1 and _own_frame(content)) or whole
                sheet.add_ink(content, frame and frame.moved(corner))
            if whole and drawing.find("inline") is not None:
                height = max(height, whole.height)
        for content in paragraph.iterfind("r/contentPart"):
            sheet.add_ink(content, None)
        y += height
    yield sheet.page("document")
