"""Which files a command may replace without being told to: only a picture or a text that it can make again."""

import os
from collections.abc import Iterable
from pathlib import Path

from sketchapp.document.sketch_file import facts_of
from sketchapp.document.versions import keep_file
from sketchapp.errors import SketchError
from sketchapp.files import error_context, write_whole
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.importing import format_of
from sketchapp.learning import pack_file

_WORKED_IN = (".drawio", pack_file.SUFFIX)  # besides the formats that are read


def is_same_file(one: Path, other: Path) -> bool:
    return os.path.exists(one) and os.path.exists(other) and one.samefile(other)


def _holds_work(path: Path) -> bool:
    """A link is judged by what it leads to, and a sketch is known by its content too."""
    real = Path(os.path.realpath(path))
    return any(format_of(each) or each.suffix.lower() in _WORKED_IN for each in (path, real)) or bool(facts_of(real))


def check_free(target: Path, force: bool) -> None:
    """Raises SketchError if the target exists, unless `force`."""
    if not force and os.path.exists(target):
        raise SketchError(f"{target}: it exists already; choose another name, or replace it with --force")


def check_replaceable(target: Path, force: bool, sources: Iterable[Path] = (), referred: Iterable[Path] = ()) -> None:
    """For the one output that the user named. `referred` are the files that the sources refer to."""
    if any(is_same_file(target, source) for source in sources):
        raise SketchError(f"{target}: it is the input, which is never written to")
    if not force and any(is_same_file(target, other) for other in referred):
        raise SketchError(f"{target}: the input is written on it; choose another name, or replace it with --force")
    if _holds_work(target):
        check_free(target, force)


def write_output(path: Path, data: bytes, mode: int | None = None, attachments: Attachments | None = None) -> None:
    """A sketch that is replaced can still be had from its earlier versions."""
    if attachments:
        attachments.write(path.parent, mode)
    with error_context(path):
        keep_file(path)
        write_whole(path, data, mode)
    if attachments:
        attachments.remove_stale(path.parent)
