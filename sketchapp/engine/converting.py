"""Converts a file from one format to another."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from sketchapp.engine.exporting import check_format, exported, read_for_export, usual_view
from sketchapp.engine.loading import LoadedPack, best_pack, load_pack
from sketchapp.engine.replacing import check_replaceable, write_output
from sketchapp.errors import SketchError
from sketchapp.files import error_context, mode_of
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.importing import read_pages
from sketchapp.formats.page import Page, stacked
from sketchapp.packs import AUTO, DEFAULT

Chooser = Callable[[Page], LoadedPack]


class Manner(NamedTuple):
    view: str | None = None
    guess: bool = False
    force: bool = False
    tidy: bool | None = None  # None follows `guess`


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
    folders = {source.parent, source.resolve().parent}
    names = {name for page in pages for name in page.backgrounds}
    names |= {PureWindowsPath(name).name for name in names} | {f"{source.name}.{name}" for name in names}
    return {folder / name for folder in folders for name in names}


def convert_with(source: Path, target: Path, choose: Chooser, manner: Manner) -> Counter[str]:
    suffix = target.suffix.lower()
    pages = list(read_pages(source))
    referred = referred_files(source, pages)
    check_replaceable(target, manner.force, [source], referred)
    parts, attachments = [], Attachments(target.name)
    with error_context(source):
        whole = pages if suffix == ".jsonl" else [stacked(pages)]
    for page in whole:
        with error_context(source):
            loaded = choose(page)
        with error_context(target):
            check_format(suffix, loaded.pack)
        with error_context(source):
            view = manner.view or usual_view(suffix)
            read = read_for_export(page, loaded, suffix, view)
            parts.append(exported(read, loaded, suffix, view, manner.guess, manner.tidy, attachments))
    check_replaceable(target, manner.force, [source], referred)  # it may have appeared meanwhile
    write_output(target, b"".join(parts), mode_of(source), attachments)
    return sum((page.left_out for page in pages), Counter())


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
) -> Counter[str]:
    """Returns what the source had that could not be brought along, by kind."""
    return convert_with(Path(source), Path(target), pack_chooser(pack, language), Manner(view, guess, force, tidy))
