"""The user's folder of sketches, and its bin."""

import contextlib
import re
import shutil
import time
from pathlib import Path

from sketchapp.document.sketch_file import SUFFIX
from sketchapp.files import blaming, unused_name
from sketchapp.locations import home


def folder(binned: bool = False) -> Path:
    return home() / ("bin" if binned else "sketches")


def sketches(binned: bool = False) -> list[Path]:
    """The latest first."""
    return sorted(folder(binned).glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)


def file_stem(name: str) -> str:
    """A name that every system takes for a file."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name).strip(" .")[:60] or "Sketch"


def new_path(name: str | None = None, binned: bool = False) -> Path:
    with contextlib.suppress(OSError):  # saving will say what is wrong, and drawing need not wait for that
        folder(binned).mkdir(parents=True, exist_ok=True)
    return unused_name(folder(binned), file_stem(name or time.strftime("%Y-%m-%d %H.%M")), SUFFIX)


def _moved(path: Path, target: Path) -> Path:
    with blaming(path):
        return Path(shutil.move(path, target))


def rename(path: Path, name: str) -> Path:
    return path if file_stem(name) == path.stem else _moved(path, unused_name(path.parent, file_stem(name), SUFFIX))


def set_binned(path: Path, binned: bool) -> Path:
    return _moved(path, new_path(path.stem, binned))
