"""The versions command."""

import argparse
import time
from pathlib import Path

from sketchapp.document import versions
from sketchapp.document.sketch_file import SUFFIX, facts_of, whole_file
from sketchapp.engine.replacing import check_free, write_output
from sketchapp.errors import SketchError
from sketchapp.files import PRIVATE, mode_of, unused_name


def _megabytes(size: int) -> str:
    return f"{size / 2**20:.1f} MB"


def _restore(path: Path, found: list[versions.Version], options: argparse.Namespace) -> None:
    if not 1 <= options.restore <= len(found):
        raise SketchError(f"{path}: it has no version {options.restore}, only {len(found)} in all")
    target = options.out or unused_name(path.parent, f"{path.stem} (restored)", SUFFIX)
    if target.suffix.lower() != SUFFIX:
        raise SketchError(f"{target}: a version is restored as a {SUFFIX} file")
    check_free(target, options.force)
    write_output(target, whole_file(found[options.restore - 1].sketch()), mode_of(path) if path.exists() else PRIVATE)
    print(f"Restored version {options.restore} as {target}")


def run_versions(options: argparse.Namespace) -> None:
    """Lists, restores or clears earlier versions."""
    path = options.file
    if not path and options.restore is not None:
        raise SketchError("--restore needs the FILE whose version is to be restored")
    journals = versions.journals(facts_of(path).get("id"), path) if path else versions.journals()
    if path and not journals and not path.exists():
        raise SketchError(f"{path}: there is no such file, and no earlier version of one")
    size = _megabytes(versions.size_of(journals))
    if options.clear:
        versions.clear(journals)
        print(f"Cleared the earlier versions of {path or 'every sketch'}: {size}")
    elif not path:
        print(f"Earlier versions take {size} of at most {_megabytes(versions.MOST_BYTES)}, in {versions.folder()}")
    elif options.restore is not None:
        _restore(path, versions.versions_in(journals, path), options)
    else:
        found = versions.versions_in(journals, path)
        for number, version in enumerate(found, 1):
            print(f"{number:>4}  {time.strftime('%Y-%m-%d %H:%M:%S', time.localtime(version.time))}  {version.summary}")
        if not found:
            print(f"{path} has no earlier versions")
