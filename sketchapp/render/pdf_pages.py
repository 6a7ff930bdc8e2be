"""All that is done with other programs' PDFs. PDFium is not thread-safe, so one thread does it while the caller waits.

Nothing here may be called from the thread that follows the pen.
"""

import atexit
import io
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import wraps
from itertools import groupby
from typing import Any, NamedTuple, ParamSpec, TypeVar

import numpy as np
from numpy.typing import NDArray

from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box

MAX_PAGES = 5000
PIXELS_A_POINT = 4 / 3
_SMALLEST_SIDE, _LARGEST_SIDE = 3, 14_400  # points, as the format allows
_PAGES_AN_OPENING = 20  # PDFium keeps all that it has parsed until the file is closed
_HEADER_BYTES, _TAIL_BYTES = 1024, 2048

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_thread = ThreadPoolExecutor(1, "pdf")


class PdfPage(NamedTuple):
    """One page of another program's PDF."""

    data: bytes  # the whole file
    number: int  # from 0


class Overlay(NamedTuple):
    """A page of our own PDF that is to be laid over another's."""

    original: PdfPage
    place: Box  # of the original on our page, in shares of that
    is_blank: bool


def _on_own_thread(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    def guarded(*arguments: Any, **named: Any) -> Result:
        import pypdfium2

        try:
            return function(*arguments, **named)
        except pypdfium2.PdfiumError as error:
            is_locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        raise SketchError(
            "the PDF is encrypted; save a copy with no password, and open that" if is_locked else "the PDF is damaged"
        )

    @wraps(function)
    def call(*arguments: Arguments.args, **named: Arguments.kwargs) -> Result:
        return _thread.submit(guarded, *arguments, **named).result()

    return call


@contextmanager
def _opened(data: bytes | None) -> Iterator[Any]:
    """With no data, a new one. It is closed here, since the garbage collector would do that on any thread."""
    import pypdfium2

    with closing(pypdfium2.PdfDocument.new() if data is None else pypdfium2.PdfDocument(data)) as document:
        yield document


class _Latest:
    """Keeps open the file, and the page of it, that were last asked for."""

    def __init__(self) -> None:
        self._stack, self._loads = ExitStack(), 0
        self._data: bytes | None = None
        self._document: Any = None
        self._page: tuple[int, Any] | None = None

    def page(self, wanted: PdfPage) -> Any:
        if wanted.data is self._data and self._page and self._page[0] == wanted.number:
            return self._page[1]
        self._close_page()
        if wanted.data is not self._data or self._loads >= _PAGES_AN_OPENING:
            self._close()
            self._document = self._stack.enter_context(_opened(wanted.data))
            self._data = wanted.data
            atexit.register(self._close)  # by which time the thread has ended
        self._loads += 1
        self._page = wanted.number, self._document[wanted.number]
        return self._page[1]

    def _close_page(self) -> None:
        if self._page:
            self._page[1].close()
            self._page = None

    def _close(self) -> None:
        atexit.unregister(self._close)
        self._close_page()
        self._stack.close()
        self._data, self._loads = None, 0


_latest = _Latest()


def is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:_HEADER_BYTES] and not data.startswith((b"\x89PNG", b"\xff\xd8"))


@_on_own_thread
def page_sizes(data: bytes) -> list[complex]:
    """In pixels. Raises SketchError if the file cannot be used."""
    import pypdfium2

    if not is_pdf(data):
        raise SketchError("it is not a PDF")
    with _opened(data) as document:
        if b"%%EOF" not in data[-_TAIL_BYTES:] and not pypdfium2.raw.FPDF_DocumentHasValidCrossReferenceTable(document):
            raise SketchError("the PDF is damaged: it has been cut short")
        if not 0 < len(document) <= MAX_PAGES:
            raise SketchError(f"the PDF has {len(document):,} pages, and must have from 1 to {MAX_PAGES:,}")
        sizes = [document.get_page_size(number) for number in range(len(document))]
    if not all(_SMALLEST_SIDE <= side <= _LARGEST_SIDE for size in sizes for side in size):
        raise SketchError("the PDF is damaged: a page has an impossible size")
    return [complex(*size) * PIXELS_A_POINT for size in sizes]


@_on_own_thread
def pixels_of(page: PdfPage, size: tuple[int, int], part: tuple[int, int, int, int]) -> NDArray[np.uint8]:
    """Rows of BGRA. `part` is the left, top, right and bottom of what is wanted, when the page is drawn at `size`."""
    import pypdfium2

    left, top, right, bottom = part
    raw, loaded = pypdfium2.raw, _latest.page(page)
    pixels = np.full((bottom - top, right - left, 4), 255, np.uint8)
    bitmap = raw.FPDFBitmap_CreateEx(right - left, bottom - top, raw.FPDFBitmap_BGRx, pixels.ctypes, pixels.strides[0])
    raw.FPDF_RenderPageBitmap(bitmap, loaded, -left, -top, *size, 0, raw.FPDF_ANNOT | raw.FPDF_RENDER_LIMITEDIMAGECACHE)
    raw.FPDFBitmap_Destroy(bitmap)
    return pixels


def _from_shares(page: Any) -> Any:
    """The matrix from shares of a page as it is seen, with y down, to its own coordinates, which may be turned."""
    import pypdfium2

    left, bottom, right, top = page.get_bbox()
    corners = [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]
    origin, right_end, _, lower_end = np.roll(corners, page.get_rotation() // 90).tolist()
    across, down = right_end - origin, lower_end - origin
    return pypdfium2.PdfMatrix(across.real, across.imag, down.real, down.imag, origin.real, origin.imag)


@_on_own_thread
def text_of(page: PdfPage) -> list[tuple[str, Box]]:
    """Each line, with its box in shares of the page."""
    loaded = _latest.page(page)
    a, b, c, d, x, y = _from_shares(loaded).get()
    across, down = complex(a, b), complex(c, d)
    lines = []
    with closing(loaded.get_textpage()) as text:
        start = 0
        for line in text.get_text_range().split("\r\n"):
            boxes = [text.get_rect(at) for at in range(text.count_rects(start, len(line)))] if line.strip() else []
            start += len(line) + 2
            if boxes:
                corners = np.array(boxes).reshape(-1, 2) @ [1, 1j] - complex(x, y)
                lines.append((line.strip(), Box.around((corners / across).real + 1j * (corners / down).real)))
    return lines


def _gathered(stack: ExitStack, pages: Sequence[PdfPage]) -> Any:
    """A PDF of just these pages. If they are all of one file, that is it, with its bookmarks and links."""
    runs = [list(run) for _, run in groupby(pages, lambda page: id(page.data))]
    sources = [stack.enter_context(_opened(run[0].data)) for run in runs]
    if len(runs) == 1 and [page.number for page in pages] == list(range(len(sources[0]))):
        return sources[0]
    document = stack.enter_context(_opened(None))
    for source, run in zip(sources, runs, strict=True):
        document.import_pages(source, [page.number for page in run])
    return document


def _saved(document: Any) -> bytes:
    import pypdfium2

    document.save(file := io.BytesIO(), flags=pypdfium2.raw.FPDF_REMOVE_SECURITY)
    return file.getvalue()


@_on_own_thread
def gathered(pages: Sequence[PdfPage]) -> bytes:
    """One PDF of just these pages."""
    with ExitStack() as stack:
        return _saved(_gathered(stack, pages))


def _lay_over(document: Any, ours: Any, number: int, place: Box) -> None:
    import pypdfium2

    width, height = ours.get_page_size(number)
    with closing(document[number]) as page, closing(ours.page_as_xobject(number, document)) as overlay:
        matrix = pypdfium2.PdfMatrix(1 / width, 0, 0, -1 / height, -place.left, 1 - place.top)
        matrix = matrix.scale(1 / place.width, 1 / place.height).multiply(_from_shares(page))
        placed = overlay.as_pageobject()
        placed.transform(matrix)
        page.insert_obj(placed)
        page.gen_content()
        if place != (0, 0, 1, 1):  # there is writing in the margin
            page.set_mediabox(*matrix.on_rect(0, 0, width, height))
            page.set_cropbox(*matrix.on_rect(0, 0, width, height))


@_on_own_thread
def laid_over(own_pdf: bytes, overlays: Sequence[Overlay | None]) -> bytes:
    """Our pages, each over its original if it has one. The originals keep their own vectors and text."""
    with ExitStack() as stack:
        ours = stack.enter_context(_opened(own_pdf))
        document = _gathered(stack, [overlay.original for overlay in overlays if overlay])
        for number, overlay in enumerate(overlays):
            if not overlay:
                document.import_pages(ours, [number], number)
            elif not overlay.is_blank:
                _lay_over(document, ours, number, overlay.place)
        return _saved(document)
