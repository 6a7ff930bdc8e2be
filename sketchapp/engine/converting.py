"""Converts a file from one format to another."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path

from sketchapp.engine.exporting import check_format, exported, read_for_export, usual_view, write_export
from sketchapp.engine.loading import LoadedPack, best_pack, load_pack
from sketchapp.errors import SketchError
from sketchapp.files import blaming
from sketchapp.formats.importing import read_pages
from sketchapp.formats.page import Page, stacked
from sketchapp.packs import AUTO, DEFAULT


def pack_chooser(name: str | None, language: str | None) -> Callable[[Page], LoadedPack]:
    """With no name, a page's pack is the one that it was saved with, or the default."""
    load = cache(lambda chosen: load_pack(chosen, language))
    if name not in (None, AUTO):
        load(name)
    return lambda page: load(best_pack(page.sketch.in_order()) if name == AUTO else name or page.sketch.pack or DEFAULT)


def convert_with(source: Path, target: Path, choose: Callable[[Page], LoadedPack], view: str | None) -> Counter[str]:
    suffix = target.suffix.lower()
    if target.exists() and source.exists() and target.samefile(source):
        raise SketchError(f"{target}: it is the input, which is never written to")
    pages = list(read_pages(source))
    parts = []
    with blaming(source):
        whole = pages if suffix == ".jsonl" else [stacked(pages)]
    for page in whole:
        loaded = choose(page)
        with blaming(target):
            check_format(suffix, loaded.pack)
        with blaming(source):
            chosen = view or usual_view(suffix)
            parts.append(
                exported(read_for_export(page, loaded, suffix, chosen), loaded, suffix, chosen, best_guess=True)
            )
    write_export(target, b"".join(parts))
    return sum((page.left_out for page in pages), Counter())


def convert(
    source: str | Path,
    target: str | Path,
    pack: str | None = None,
    view: str | None = None,
    language: str | None = None,
) -> Counter[str]:
    """Returns what the source had that could not be brought along, by kind."""
    return convert_with(Path(source), Path(target), pack_chooser(pack, language), view)
