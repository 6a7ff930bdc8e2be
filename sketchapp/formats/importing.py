"""Opens any file that the app reads, by its extension."""

import contextlib
import gzip
import lzma
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath

from sketchapp.document.pages import GAP, SOURCE, box_of_size
from sketchapp.document.records import Sheet
from sketchapp.document.sketch import blob_name
from sketchapp.document.sketch_file import parse_sketch
from sketchapp.errors import SketchError
from sketchapp.files import error_context, interpreting, read_limited, text_of, unpacked
from sketchapp.formats import excalidraw_reading, inkml, office, research, rnote, xournal
from sketchapp.formats.archive import Archive
from sketchapp.formats.ink_pages import parse_pages
from sketchapp.formats.markup import parse_xml
from sketchapp.formats.page import Page, PageBuilder
from sketchapp.memory import no_collecting
from sketchapp.render import pdf_pages, photos

_WIDEST_PICTURE = 1600  # pixels, of a page that is made of one
_NOTEBOOK_ROOTS = ("xournal", "MrWriter")
_XML_ROOTS = {
    "ink": inkml.parse,
    "sketch": research.parse_mit,
    "Gesture": research.parse_gesture,
}


def places_of(name: str, notebook: Path) -> list[Path]:
    """Where a file that a notebook is written on may be. A notebook that has been moved looks beside itself."""
    names = (f"{notebook.name}.{name}", name, PureWindowsPath(name).name)
    return [folder / each for folder in (notebook.parent, notebook.resolve().parent) for each in names]


def _fetch(archive: Archive | None, notebook: Path | None, name: str) -> bytes | None:
    if archive and name in archive:
        return archive.read(name)
    for path in places_of(name, notebook) if notebook else ():
        with contextlib.suppress(OSError, ValueError):
            if path.is_file():
                with open(path, "rb") as file:
                    return read_limited(file, path.stat().st_size)
    return None


def _xml(data: bytes, path: Path | None = None) -> Iterable[Page]:
    archive = Archive(data) if data.startswith(b"PK") else None
    if data.startswith(b"\x1f\x8b"):
        data = unpacked(data, gzip.open)
    root = parse_xml(archive.read("content.xml") if archive else data)
    if root.tag in _NOTEBOOK_ROOTS:
        return xournal.parse(root, partial(_fetch, archive, path))
    if root.tag not in _XML_ROOTS:
        raise SketchError(f"<{root.tag}> begins no ink format that sketchapp reads")
    return _XML_ROOTS[root.tag](root)


def _sketch(data: bytes) -> Iterable[Page]:
    sketch, damaged = parse_sketch(data)
    return [Page("sketch", sketch, sketch.reading, left_out=+Counter({"damaged record": damaged}))]


def _pdf(data: bytes) -> Iterable[Page]:
    sizes, page, top, sheets = pdf_pages.page_sizes(data), PageBuilder(), 0.0, []
    blob = page.add_blob(data)
    for number, size in enumerate(sizes):
        sheets.append(Sheet(box_of_size(size, 1j * top), blob=blob, number=number))
        top += round(size.imag) + GAP
    made = page.page("document", sheets)
    made.sketch.facts[SOURCE] = blob
    return [made]


def _picture(data: bytes) -> Iterable[Page]:
    file, page = photos.checked(data), PageBuilder()
    size = file.size * min(1, _WIDEST_PICTURE / file.size.real)
    made = page.page("picture", [Sheet(box_of_size(size), blob=page.add_blob(file.data))])
    made.sketch.facts[SOURCE] = blob_name(data)
    return [made]


# These hold no ink, but are opened to be written on.
BACKGROUND_READERS = {".pdf": _pdf, **dict.fromkeys(photos.SUFFIXES, _picture)}
READERS: dict[str, Callable[[bytes], Iterable[Page]]] = {
    ".sketch": _sketch,
    ".jsonl": lambda data: parse_pages(text_of(data)),
    ".jsonl.xz": lambda data: parse_pages(text_of(unpacked(data, lzma.open))),
    ".xopp": _xml, ".xoj": _xml, ".inkml": _xml, ".xml": _xml,
    ".rnote": lambda data: rnote.parse(text_of(unpacked(data, gzip.open))),
    ".pptx": lambda data: office.parse_slides(Archive(data)),
    ".docx": lambda data: office.parse_document(Archive(data)),
    ".excalidraw": lambda data: excalidraw_reading.parse(text_of(data)),
}  # fmt: skip
WITH_BACKGROUNDS = (".xopp", ".xoj", ".xml")  # whose pages may be written on other files


def format_of(path: Path) -> str | None:
    """Among the formats that hold ink."""
    return next((suffix for suffix in READERS if path.name.lower().endswith(suffix)), None)


def can_open(path: Path) -> bool:
    """Whether the path names a format that is read, as ink or as a background."""
    return format_of(path) is not None or path.suffix.lower() in BACKGROUND_READERS


def read_pages(path: str | Path) -> Iterator[Page]:
    """Never writes to the file. Any fault in it is raised as one SketchError that names it."""
    path = Path(path)
    with error_context(path):
        with open(path, "rb") as file:
            suffix, readers = format_of(path) or path.suffix.lower(), READERS | BACKGROUND_READERS
            if suffix not in readers:
                raise SketchError(f"sketchapp does not read this kind of file, only {', '.join(readers)}")
            data = file.read() if suffix == ".sketch" else read_limited(file, path.stat().st_size)
        with interpreting():
            with no_collecting():
                pages = iter(_xml(data, path) if suffix in WITH_BACKGROUNDS else readers[suffix](data))
            while True:
                with no_collecting():
                    page = next(pages, None)
                if page is None:
                    return
                yield page
