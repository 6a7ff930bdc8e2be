"""The convert command."""

import argparse
import sys
from collections import Counter
from pathlib import Path

from sketchapp.cli.progress import progress, remark_left_out
from sketchapp.engine.converting import convert_with, pack_chooser
from sketchapp.errors import SketchError
from sketchapp.files import blaming
from sketchapp.formats.importing import format_of


def _targets(folder: Path, out: Path, suffix: str) -> dict[Path, Path]:
    """Files that differ only in extension keep it in their new names, and no input is written over."""
    sources = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and format_of(path)
        and (out.resolve() == folder.resolve() or out.resolve() not in path.resolve().parents)
    ]
    plain = {
        path: out / path.relative_to(folder).with_name(path.name[: -len(format_of(path) or "")] + suffix)
        for path in sources
    }
    claims = Counter(str(path.resolve()).casefold() for path in (*sources, *plain.values()))
    return {
        path: target if claims[str(target.resolve()).casefold()] == 1 else target.with_name(path.name + suffix)
        for path, target in plain.items()
    }


def run_convert(options: argparse.Namespace) -> int:
    choose = pack_chooser(options.pack, options.language)
    if not options.source.is_dir():
        remark_left_out(options.source, convert_with(options.source, options.target, choose, options.view))
        return 0
    targets, failures = _targets(options.source, options.target, "." + options.to.lstrip(".").lower()), []
    if not targets:
        raise SketchError(f"{options.source}: it holds no file that sketchapp reads")
    for source, target in progress(targets.items(), "files"):
        try:
            with blaming(target.parent):
                target.parent.mkdir(parents=True, exist_ok=True)
            remark_left_out(source, convert_with(source, target, choose, options.view))
        except SketchError as error:
            failures.append(f"sketchapp: {error}\n")
    sys.stderr.writelines(failures)
    print(f"Converted {len(targets) - len(failures)} of {len(targets)} files into {options.target}")
    return int(bool(failures))
