"""Skia's Unicode tables, which on Windows are a file of their own."""

import contextlib
import importlib.metadata
import os
import shutil
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import skia

from sketchapp.errors import SketchError

_FILE_NAME = "icudtl.dat"
_STANDARD_ERROR = 2


def _put_beside_skia() -> None:
    """Skia looks beside its module, but `pip install --user` puts the file elsewhere."""
    wanted = Path(skia.__file__).with_name(_FILE_NAME)
    if not wanted.exists():
        for file in importlib.metadata.files("skia-python") or ():
            if file.name == _FILE_NAME:
                with contextlib.suppress(OSError):  # loading will fail, and say so
                    shutil.copyfile(str(file.locate()), wanted)


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Skia complains of each place where the file is not, even when it is in the next."""
    try:
        kept = os.dup(_STANDARD_ERROR)
    except OSError:  # there is no console
        yield
        return
    with open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), _STANDARD_ERROR)
    try:
        yield
    finally:
        os.dup2(kept, _STANDARD_ERROR)
        os.close(kept)


@cache
def unicode_tables() -> skia.Unicode:
    """Raises if they are missing, since laying text out without them would abort the process."""
    if sys.platform == "win32":
        _put_beside_skia()
        with _quietly():
            tables = skia.Unicodes.ICU.Make()
    else:
        tables = skia.Unicodes.ICU.Make()
    if tables is None:
        raise SketchError(f"Skia's {_FILE_NAME} is missing; run 'pip install --force-reinstall skia-python'")
    return tables
