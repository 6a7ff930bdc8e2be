"""The log of faults. It says what failed and where in the code, and holds no ink, text or names of the user's files."""

import contextlib
import errno
import threading
import time
import traceback
from pathlib import Path

from sketchapp import __version__
from sketchapp.errors import SketchError
from sketchapp.locations import home

_MOST_BYTES = 256 * 2**10  # of the log, which then becomes the one older log that is kept
_writing = threading.Lock()


def log_path() -> Path:
    return home() / "log.txt"


def _entry(activity: str, error: BaseException) -> str:
    """An exception's message may quote what the user wrote, so only its type and its place are given."""
    lines = [f"{time.strftime('%Y-%m-%d %H:%M:%S')} sketchapp {__version__}: {activity} failed"]
    cause: BaseException | None = error
    while cause:
        code = errno.errorcode.get(cause.errno or 0, "") if isinstance(cause, OSError) else ""
        lines.append(f"  {type(cause).__name__} {code}".rstrip())
        for frame in traceback.extract_tb(cause.__traceback__):
            place = "/".join(Path(frame.filename).parts[-2:])
            lines.append(f"    {place}:{frame.lineno} in {frame.name}")
        cause = cause.__cause__
    return "\n".join(lines) + "\n"


def log_fault(activity: str, error: BaseException) -> None:
    """`activity` must be fixed words, such as "saving". A log that cannot be written is no further fault."""
    entry = _entry(activity, error)
    with _writing, contextlib.suppress(OSError):
        path = log_path()
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists() and path.stat().st_size > _MOST_BYTES:
            path.replace(path.with_suffix(".old.txt"))
        with open(path, "a", encoding="utf-8") as file:
            file.write(entry)


def explained(activity: str, error: BaseException) -> str:
    """One line for the user about any error. One that was not foreseen is logged too."""
    if isinstance(error, SketchError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    log_fault(activity, error)
    return f"{activity.capitalize()} failed with {error!r:.120}. The details are in {log_path()}"
