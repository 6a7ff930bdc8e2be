"""The user's folder of sketches, and its bin."""

import contextlib
import re
import shutil
import time
from pathlib import Path

from sketchapp.document.sketch_file import SUFFIX
from sketchapp.files import error_context, unused_name
from sketchapp.locations import home


def folder(binned: bool = False) -> Path:
    return home() / ("bin" if binned else "sketches")


def dated_sketches(binned: bool = False) -> list[tuple[Path, float]]:
    """Each with the time of its last change, the latest first. What is not a file just now is passed over."""
    dated = []
    for path in folder(binned).glob(f"*{SUFFIX}"):
        with contextlib.suppress(OSError):
            if path.is_file():
                dated.append((path, path.stat().st_mtime))
    return sorted(dated, key=lambda entry: -entry[1])


def sketches(binned: bool = False) -> list[Path]:
    return [path for path, _ in dated_sketches(binned)]


def file_stem(name: str) -> str:
    """A name that every system takes for a file."""
    return re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name).strip(" .")[:60] or "Sketch"


def new_path(name: str | None = None, binned: bool = False) -> Path:
    with contextlib.suppress(OSError):  # saving will say what is wrong, and drawing need not wait for that
        folder(binned).mkdir(parents=True, exist_ok=True)
    return unused_name(folder(binned), file_stem(name or time.strftime("%Y-%m-%d %H.%M")), SUFFIX)


def _moved(path: Path, target: Path) -> Path:
    with error_context(path):
        return Path(shutil.move(path, target))


def rename(path: Path, name: str) -> Path:
    return path if file_stem(name) == path.stem else _moved(path, unused_name(path.parent, file_stem(name), SUFFIX))


def set_binned(path: Path, binned: bool) -> Path:
    return _moved(path, new_path(path.stem, binned))
