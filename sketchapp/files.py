"""Reading and writing whole files safely."""

import gzip
import io
import json
import lzma
import os
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from sketchapp.errors import SketchError
from sketchapp.locations import home

MAX_BYTES = 256 * 2**20  # of a foreign file, once unpacked
_MAX_RATIO, _RATIO_FROM = 200, 8 * 2**20  # real ink packs about 5 to 1
PRIVATE, _PUBLIC = 0o600, 0o666


def text_of(data: bytes) -> str:
    """UTF-8, -16 or -32, with or without a byte-order mark."""
    return data.decode(json.detect_encoding(data))


def read_limited(stream: IO[bytes] | io.BufferedIOBase, packed_size: int, already: int = 0) -> bytes:
    """`already` is how much has been unpacked from the same file before."""
    limit = min(MAX_BYTES, max(_RATIO_FROM, _MAX_RATIO * packed_size)) - already
    if packed_size > MAX_BYTES or len(data := stream.read(limit + 1)) > limit:
        raise SketchError(
            f"it is too large: the limits are {MAX_BYTES >> 20} MB unpacked and {_MAX_RATIO} times its packed size"
        )
    return data


def unpacked(data: bytes, opener: Callable[[io.BytesIO], IO[bytes] | io.BufferedIOBase]) -> bytes:
    """Raises SketchError if it unpacks to more than the limits."""
    with opener(io.BytesIO(data)) as stream:
        return read_limited(stream, len(data))


@contextmanager
def error_context(source: object) -> Iterator[None]:
    """Turns a failure into one line that names its source."""
    try:
        yield
    except SketchError as error:
        raise SketchError(f"{source}: {error}") from error
    except OSError as error:
        raise SketchError(f"{source}: {error.strerror or error}") from error


@contextmanager
def interpreting() -> Iterator[None]:
    """Turns whatever a parser trips over in someone's file into a SketchError."""
    try:
        yield
    except UnicodeError:
        raise SketchError("it is not text in UTF-8 or UTF-16") from None
    except RecursionError:
        raise SketchError("it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise SketchError(f"it is not JSON: {error.msg} at character {error.pos}") from None
    except (EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile, gzip.BadGzipFile, NotImplementedError) as error:
        raise SketchError(f"it cannot be unpacked, and may be cut short: {error}") from None
    except KeyError as error:
        raise SketchError(f"it is malformed: {error} is missing") from None
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError) as error:
        raise SketchError(f"it is malformed: {str(error)[:120]}") from None


class Stamp(NamedTuple):
    """What the system says of a file. Any write changes it, unless it comes within a tick of the one before."""

    inode: int
    size: int
    modified: int
    changed: int  # which, unlike `modified`, a sync tool cannot set back

    @classmethod
    def of(cls, file: Path | int) -> "Stamp":
        """From a path or an open descriptor."""
        status = os.stat(file)
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def mode_of(path: Path) -> int:
    """The permissions for a file that is made from this one: its own, with writing for the owner."""
    return path.stat().st_mode & _PUBLIC | PRIVATE


def _partial_prefix(path: Path) -> str:
    return f".{zlib.crc32(os.fsencode(path.name)):08x}-"


def write_whole(path: Path, data: bytes, mode: int | None = None, check: Callable[[], None] = lambda: None) -> None:
    """After a crash at any moment, the file is either as it was or all new.

    A file that is replaced keeps its permissions. A new one gets `mode`, less the umask; in the user's own folder it
    is private. `check` is called at the last moment, and may raise to leave the file as it is.
    """
    path = Path(os.path.realpath(path))
    partial = path.with_name(f"{_partial_prefix(path)}{secrets.token_hex(4)}.partial")
    private = path.exists() or path.is_relative_to(os.path.realpath(home()))
    permissions = PRIVATE if private else mode or _PUBLIC
    try:
        with open(partial, "xb", opener=lambda name, flags: os.open(name, flags, permissions)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, partial)
        check()
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def remove_partials(path: Path) -> None:
    """Removes what a crash in the middle of `write_whole` left beside this file."""
    path = Path(os.path.realpath(path))
    with suppress(OSError):
        for partial in path.parent.glob(f"{_partial_prefix(path)}*.partial"):
            partial.unlink()


def append_whole(file: IO[bytes], data: bytes, sync: bool = True) -> None:
    """Adds to an unbuffered file. If that fails, none of it is left there."""
    size = file.seek(0, os.SEEK_END)
    try:
        rest = memoryview(data)
        while rest:
            rest = rest[file.write(rest) :]
        if sync:
            os.fsync(file.fileno())
    except OSError:
        file.truncate(size)
        raise


def unused_name(folder: Path, stem: str, suffix: str) -> Path:
    """A path in the folder that nothing has yet, numbered if need be."""
    path, count = folder / f"{stem}{suffix}", 1
    while os.path.lexists(path):
        count += 1
        path = folder / f"{stem} {count}{suffix}"
    return path
