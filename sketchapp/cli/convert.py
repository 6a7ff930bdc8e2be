"""The convert command."""

import argparse
import contextlib
import os
import sys
from collections import Counter
from pathlib import Path

from sketchapp.cli.progress import progress, remark_left_out
from sketchapp.engine.converting import Manner, convert_with, pack_chooser, referred_files
from sketchapp.engine.replacing import check_free
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.importing import WITH_BACKGROUNDS, format_of, read_pages
from sketchapp.formats.picture import Output


def _sources(folder: Path, out: Path, suffix: str) -> list[Path]:
    """What an earlier conversion into the same folder, or one within it, has made is no source."""
    in_place = out.resolve() == folder.resolve()
    within = not in_place and folder.resolve() in out.resolve().parents
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and format_of(path)
        and not (within and out.resolve() in path.resolve().parents)
        and not (in_place and format_of(path) == suffix)
    ]


def _backgrounds(sources: list[Path]) -> set[Path]:
    found: set[Path] = set()
    for source in sources:
        if format_of(source) in WITH_BACKGROUNDS:
            with contextlib.suppress(SketchError):  # it is reported when its turn comes
                found |= referred_files(source, list(read_pages(source)))
    return {path for path in found if os.path.exists(path)}


def _targets(folder: Path, out: Path, suffix: str) -> dict[Path, Path]:
    """A file keeps its extension in its new name if that would be another's, an input's or a background's."""
    sources = _sources(folder, out, suffix)
    plain = {
        path: out / path.relative_to(folder).with_name(path.name[: -len(format_of(path) or "")] + suffix)
        for path in sources
    }
    taken = [*sources, *plain.values()]
    if any(target.exists() for target in plain.values()):
        taken += {path.resolve() for path in _backgrounds(sources)}
    claims = Counter(str(path.resolve()).casefold() for path in taken)
    return {
        path: target if claims[str(target.resolve()).casefold()] == 1 else target.with_name(path.name + suffix)
        for path, target in plain.items()
    }


def run_convert(options: argparse.Namespace) -> int:
    """Converts one file, or every file in a folder, going on past those that fail."""
    choose = pack_chooser(options.pack, options.language)
    manner = Manner(
        options.view,
        options.guess,
        options.force,
        options.tidy,
        pages=options.pages,
        output=Output(options.paper, options.transparent),
        arrange=options.arrange,
    )
    if not options.source.is_dir():
        remark_left_out(options.source, convert_with(options.source, options.target, choose, manner))
        return 0
    targets, failures = _targets(options.source, options.target, "." + options.to.lstrip(".").lower()), []
    if not targets:
        raise SketchError(f"{options.source}: it holds no file that sketchapp can convert")
    for source, target in progress(targets.items(), "files"):
        try:
            check_free(target, options.force)
            with error_context(target.parent):
                target.parent.mkdir(parents=True, exist_ok=True)
            remark_left_out(source, convert_with(source, target, choose, manner))
        except SketchError as error:
            failures.append(f"sketchapp: {error}\n")
    sys.stderr.writelines(failures)
    print(f"Converted {len(targets) - len(failures)} of {len(targets)} files into {options.target}")
    return int(bool(failures))
