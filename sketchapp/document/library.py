"""The user's folder of sketches, and its bin. Each may have folders in it, one deep."""

import contextlib
import hashlib
import os
import re
import shutil
import time
from pathlib import Path

from sketchapp.document.sketch_file import SUFFIX
from sketchapp.files import error_context, unused_name
from sketchapp.locations import home

_UNNAMED = re.compile(r"\d{4}-\d\d-\d\d \d\d\.\d\d( \d+)?")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)", re.IGNORECASE)  # Windows takes these for no file
_LONGEST_STEM = 60  # characters


def folder(binned: bool = False) -> Path:
    return home() / ("bin" if binned else "sketches")


def dated_sketches(binned: bool = False) -> list[tuple[Path, float]]:
    """Each with the time of its last change, the latest first. What is not a file just now is passed over."""
    dated = []
    for path in (*folder(binned).glob(f"*{SUFFIX}"), *folder(binned).glob(f"[!.]*/*{SUFFIX}")):
        with contextlib.suppress(OSError):
            if path.is_file():
                dated.append((path, path.stat().st_mtime))
    return sorted(dated, key=lambda entry: -entry[1])


def sketches(binned: bool = False) -> list[Path]:
    """The latest first."""
    return [path for path, _ in dated_sketches(binned)]


def file_stem(name: str) -> str:
    """A name that every system takes for a file."""
    stem = re.sub(r'[\\/:*?"<>|\x00-\x1f]', "-", name).strip(" .")[:_LONGEST_STEM].rstrip(" .") or "Sketch"
    return f"{stem[: device.end()]}_{stem[device.end() :]}" if (device := _DEVICE.match(stem)) else stem


def is_unnamed(path: Path) -> bool:
    """Whether it still has the name that `new_path` made up."""
    return bool(_UNNAMED.fullmatch(path.stem))


def folder_of(path: Path) -> str:
    """The name of its folder in the library or the bin; empty if it is in none."""
    return path.parent.name if path.parent.parent in (folder(), folder(binned=True)) else ""


def index_folder() -> Path:
    return home() / "index"


def index_file(path: Path) -> Path:
    """Where what this sketch says is cached, for searching."""
    return index_folder() / f"{hashlib.sha256(os.fsencode(path.absolute())).hexdigest()[:24]}.json"


def forget(path: Path) -> None:
    """Takes the sketch out of the index, which must not keep what has been erased or binned."""
    with contextlib.suppress(OSError):
        index_file(path).unlink()


def new_path(name: str | None = None, within: str = "") -> Path:
    """`within` names one of the library's folders."""
    place = folder() / within
    with contextlib.suppress(OSError):  # saving will say what is wrong, and drawing need not wait for that
        place.mkdir(parents=True, exist_ok=True)
    return unused_name(place, file_stem(name or time.strftime("%Y-%m-%d %H.%M")), SUFFIX)


def _moved(path: Path, target: Path) -> Path:
    """A folder goes with its last sketch."""
    with error_context(path):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(path, target)
    forget(path)
    if folder_of(path):
        with contextlib.suppress(OSError):
            path.parent.rmdir()
    return target


def rename(path: Path, name: str) -> Path:
    """Returns its new path, which has a number in it if the name was taken."""
    target = path.with_name(file_stem(name) + SUFFIX)
    if target.name == path.name:
        return path
    is_other_case = target.name.casefold() == path.name.casefold() and target.exists() and target.samefile(path)
    path = _moved(path, unused_name(path.parent, target.stem, SUFFIX))
    # Some file systems ignore a renaming that changes only case, so it goes by way of another name.
    return _moved(path, target) if is_other_case else path


def move_to_folder(path: Path, name: str) -> Path:
    """With no name, out of any."""
    place = folder() / file_stem(name) if name.strip() else folder()
    return path if place == path.parent else _moved(path, unused_name(place, path.stem, SUFFIX))


def set_binned(path: Path, binned: bool) -> Path:
    """It remembers its folder."""
    return _moved(path, unused_name(folder(binned) / folder_of(path), path.stem, SUFFIX))
