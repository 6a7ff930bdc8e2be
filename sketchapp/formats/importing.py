"""Opens any file that the app reads, by its extension."""

import gzip
import lzma
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from sketchapp.document.sketch_file import parse_sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting, read_limited, text_of, unpacked
from sketchapp.formats import excalidraw_reading, inkml, office, research, xournal
from sketchapp.formats.archive import Archive
from sketchapp.formats.ink_pages import parse_pages
from sketchapp.formats.markup import parse_xml
from sketchapp.formats.page import Page

_XML_ROOTS = {
    "xournal": xournal.parse,
    "MrWriter": xournal.parse,
    "ink": inkml.parse,
    "sketch": research.parse_mit,
    "Gesture": research.parse_gesture,
}


def _xml(data: bytes) -> Iterable[Page]:
    if data.startswith(b"\x1f\x8b"):
        data = unpacked(data, gzip.open)
    elif data.startswith(b"PK"):
        data = Archive(data).read("content.xml")
    root = parse_xml(data)
    if root.tag not in _XML_ROOTS:
        raise SketchError(f"<{root.tag}> begins no ink format that sketchapp reads")
    return _XML_ROOTS[root.tag](root)


def _sketch(data: bytes) -> Iterable[Page]:
    sketch, damaged = parse_sketch(data)
    return [Page("sketch", sketch, sketch.reading, left_out=+Counter({"damaged record": damaged}))]


READERS: dict[str, Callable[[bytes], Iterable[Page]]] = {
    ".sketch": _sketch,
    ".jsonl": lambda data: parse_pages(text_of(data)),
    ".jsonl.xz": lambda data: parse_pages(text_of(unpacked(data, lzma.open))),
    ".xopp": _xml, ".xoj": _xml, ".inkml": _xml, ".xml": _xml,
    ".pptx": lambda data: office.parse_slides(Archive(data)),
    ".docx": lambda data: office.parse_document(Archive(data)),
    ".excalidraw": lambda data: excalidraw_reading.parse(text_of(data)),
}  # fmt: skip
WITH_BACKGROUNDS = (".xopp", ".xoj", ".xml")  # whose pages may be written on other files


def format_of(path: Path) -> str | None:
    return next((suffix for suffix in READERS if path.name.lower().endswith(suffix)), None)


def read_pages(path: str | Path) -> Iterator[Page]:
    """Never writes to the file. Any fault in it is raised as one SketchError that names it."""
    path = Path(path)
    with error_context(path):
        with open(path, "rb") as file:
            if (suffix := format_of(path)) is None:
                raise SketchError(f"sketchapp does not read this kind of file, only {', '.join(READERS)}")
            data = file.read() if suffix == ".sketch" else read_limited(file, path.stat().st_size)
        with interpreting():
            yield from READERS[suffix](data)
