"""Converts a file from one format to another."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from sketchapp.document.pages import PAPERS, is_written_on
from sketchapp.document.sketch_file import SUFFIX
from sketchapp.editing.arrange import arrange
from sketchapp.editing.selection import only_pages
from sketchapp.engine.exporting import CLEAN, INK, check_format, exported, left_out_of, read_for_export, usual_view
from sketchapp.engine.loading import LoadedPack, best_pack, load_pack
from sketchapp.engine.replacing import check_replaceable, write_output
from sketchapp.errors import SketchError
from sketchapp.files import error_context, mode_of
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.importing import places_of, read_pages
from sketchapp.formats.page import Page, stacked
from sketchapp.formats.picture import FIT, Output
from sketchapp.packs import AUTO, DEFAULT

Chooser = Callable[[Page], LoadedPack]


class Manner(NamedTuple):
    """How to convert, as the command's options say."""

    view: str | None = None
    guess: bool = False
    force: bool = False
    tidy: bool | None = None  # None follows `guess`
    pages: str | None = None  # a range, such as "2-4,7"
    output: Output = Output()
    arrange: str | None = None  # a layout


def pack_chooser(name: str | None, language: str | None) -> Chooser:
    """With no name, a page's pack is the one that it was saved with, or the default."""
    load = cache(lambda chosen: load_pack(chosen, language))
    if name not in (None, AUTO):
        load(name)

    def choose(page: Page) -> LoadedPack:
        if name or not page.sketch.pack:
            return load(best_pack(page.sketch.in_order()) if name == AUTO else name or DEFAULT)
        try:
            return load(page.sketch.pack)
        except SketchError as error:
            raise SketchError(f"{error}. Add the pack that it was saved with, or choose one with --pack") from error

    return choose


def referred_files(source: Path, pages: Sequence[Page]) -> set[Path]:
    """Where the files that these pages are written on may be. A notebook that has been moved looks beside itself."""
    return {path for page in pages for name in page.backgrounds for path in places_of(name, source)}


def convert_with(source: Path, target: Path, choose: Chooser, manner: Manner) -> Counter[str]:
    """Returns what could not be brought along, by kind. Nothing is written unless all succeeds."""
    suffix = target.suffix.lower()
    pages = list(read_pages(source))
    referred = referred_files(source, pages) | {target for page in pages if is_written_on(target, page.sketch)}
    check_replaceable(target, manner.force, [source], referred)
    parts, attachments = [], Attachments(target.name)
    with error_context(source):
        whole = pages if suffix == ".jsonl" and manner.pages is None else [stacked(pages)]
        if manner.pages is not None:
            whole = [Page(page.id, only_pages(page.sketch, manner.pages)) for page in whole]
    for page in whole:
        with error_context(source):
            loaded = choose(page)
        with error_context(target):
            check_format(suffix, loaded.pack)
        with error_context(source):
            is_edited = source.suffix.lower() == SUFFIX and any(
                each.item.accepted for each in page.sketch.elements.values()
            )
            view = manner.view or (CLEAN if manner.arrange else usual_view(suffix, is_edited))
            read, tidied = read_for_export(page, loaded, suffix, CLEAN if manner.arrange else view), manner.tidy
            if manner.arrange:
                diagram = loaded.diagram(read.sketch, manner.guess)
                read.sketch.apply(arrange(diagram, loaded.pack.name, manner.arrange))
                tidied = bool(tidied)  # arranging evens things out itself
            parts.append(exported(read, loaded, suffix, view, manner.guess, tidied, attachments, manner.output))
    check_replaceable(target, manner.force, [source], referred)  # it may have appeared meanwhile
    write_output(target, b"".join(parts), mode_of(source), attachments)
    lost = (left_out_of(page.sketch, suffix) for page in whole)
    return sum((*(page.left_out for page in pages), *lost), Counter())


def convert(
    source: str | Path,
    target: str | Path,
    pack: str | None = None,
    view: str | None = None,
    language: str | None = None,
    *,
    guess: bool = False,
    force: bool = False,
    tidy: bool | None = None,
    pages: str | None = None,
    paper: str | None = None,
    transparent: bool = False,
    arrange: str | None = None,
) -> Counter[str]:
    """Returns what the source had that could not be brought along, by kind."""
    if view not in (None, INK, CLEAN):
        raise SketchError(f"there is no view called {view!r}, only {INK} and {CLEAN}")
    if paper not in (None, FIT, *PAPERS):
        raise SketchError(f"there is no paper called {paper}, only {', '.join([FIT, *PAPERS])}")
    manner = Manner(view, guess, force, tidy, pages=pages, output=Output(paper, transparent), arrange=arrange)
    return convert_with(Path(source), Path(target), pack_chooser(pack, language), manner)
