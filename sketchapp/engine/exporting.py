"""Writes a sketch in any format, by the file's extension."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.editing.tidy import tidy
from sketchapp.engine import notes
from sketchapp.engine.loading import LoadedPack
from sketchapp.engine.meaning import meaning_of
from sketchapp.errors import SketchError
from sketchapp.formats import drawio, excalidraw, inkml, painted, svg, xournal_writing
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.ink_pages import as_line, page_record
from sketchapp.formats.page import Page
from sketchapp.formats.picture import Output, Picture
from sketchapp.formats.trimming import without_unused_pages
from sketchapp.packs import installed_packs
from sketchapp.packs.pack import Pack
from sketchapp.recognition.reading import Reading

INK, CLEAN = "ink", "clean"
PICTURES: dict[str, Callable[[Picture], bytes]] = {
    ".svg": svg.write, ".pdf": painted.write_pdf, ".png": painted.write_png,
    ".drawio": drawio.write, ".excalidraw": excalidraw.write, ".xopp": xournal_writing.write,
}  # fmt: skip
PAGED = (".pdf", ".xopp")
# These hold the ink as it was drawn, with its reading, so they have no clean view.
RECORDS: dict[str, Callable[[Page], bytes]] = {
    ".sketch": lambda page: whole_file(without_unused_pages(page.sketch)),
    ".jsonl": lambda page: as_line(page_record(page, page.sketch.reading)).encode(),
    ".inkml": lambda page: inkml.write(Picture(page.sketch)),
}


def export_formats(pack: Pack) -> list[str]:
    """The suffixes that can be written with this pack."""
    return list(dict.fromkeys([*PICTURES, *notes.SUFFIXES, *pack.exports, *RECORDS]))


def _packs_writing(suffix: str) -> str:
    return " or ".join(name for name, pack in installed_packs().items() if suffix in pack.exports)


def check_format(suffix: str, pack: Pack) -> None:
    """Raises SketchError, saying which pack would do, unless this one writes the format."""
    if suffix not in export_formats(pack):
        others = _packs_writing(suffix)
        cause = (
            f"{suffix} needs the pack {others}, not {pack.name}"
            if others
            else f"sketchapp does not write {suffix or 'files with no extension'}"
        )
        raise SketchError(f"{cause}; this pack writes {', '.join(export_formats(pack))}")


def left_out_of(sketch: Sketch, suffix: str) -> Counter[str]:
    """What this format cannot hold, by kind."""
    backgrounds = sum(bool(sheet.blob) for sheet in sketch.pages.values())
    lost = Counter({"image": len(sketch.images)} if suffix in (".jsonl", ".inkml") else {})
    lost["page background"] = backgrounds if suffix in (".jsonl", ".inkml", ".drawio", ".excalidraw") else 0
    return +lost


def usual_view(suffix: str, is_edited: bool = False) -> str:
    """Ink cannot be wrong, so it is the default wherever the format has a use for it, until its diagram is edited."""
    is_picture = suffix in (".svg", ".pdf", ".png")
    return CLEAN if suffix in (".drawio", ".excalidraw") or (is_edited and is_picture) else INK


def needs_reading(suffix: str, view: str) -> bool:
    """Whether the ink must be recognised for this export. A PDF's must, to be searchable."""
    return suffix not in PICTURES or suffix == ".pdf" or view == CLEAN


def exported(
    page: Page,
    loaded: LoadedPack,
    suffix: str,
    view: str,
    best_guess: bool,
    tidied: bool | None = None,
    attachments: Attachments | None = None,
    output: Output | None = None,
) -> bytes:
    """The page must have been read if `needs_reading`.

    It is as the canvas shows it, unless `best_guess` makes all clean however unsure. `tidied` follows that by default.
    The pictures that notes refer to are put in `attachments`.
    """
    check_format(suffix, loaded.pack)
    if suffix in RECORDS:
        return RECORDS[suffix](page)
    if suffix in loaded.pack.exports:
        return meaning_of(page.sketch, loaded, suffix, best_guess).encode()
    if suffix in notes.SUFFIXES:
        found = notes.Notes(page.sketch, loaded, best_guess)
        if suffix == ".csv" and not found.tables:
            raise SketchError(f"no table was found in it; another kind of .csv needs the pack {_packs_writing(suffix)}")
        return found.written_as(suffix, attachments).encode()
    diagram = loaded.diagram(page.sketch, best_guess) if view == CLEAN else None
    if diagram and (best_guess if tidied is None else tidied):
        page = replace(page, sketch=page.sketch.copy())
        page.sketch.apply(tidy(diagram, loaded.pack.name))
        diagram = loaded.diagram(page.sketch, best_guess)
    return PICTURES[suffix](Picture(page.sketch, diagram, output or Output()))


def read_for_export(page: Page, loaded: LoadedPack, suffix: str, view: str) -> Page:
    """Labels that came with the ink are passed on to formats that hold labels; otherwise the ink is recognised."""
    sketch = page.sketch.copy()
    if sketch.pack not in (None, loaded.pack.name):
        sketch.reading = Reading()
    if suffix in (".jsonl", ".inkml") and len(page.labels) and not len(page.sketch.reading):
        sketch.reading = page.labels
    else:
        sketch.facts["pack"] = loaded.pack.name
        if needs_reading(suffix, view):
            sketch.reading = loaded.read_sketch(sketch)
    return replace(page, sketch=sketch)
