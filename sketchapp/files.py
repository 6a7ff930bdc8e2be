"""Reading and writing whole files safely."""

import gzip
import io
import json
import lzma
import os
import secrets
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sketchapp.errors import SketchError

MAX_BYTES = 256 * 2**20  # of a foreign file, once unpacked
_MAX_RATIO, _RATIO_FROM = 200, 8 * 2**20  # real ink packs about 5 to 1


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
    with opener(io.BytesIO(data)) as stream:
        return read_limited(stream, len(data))


@contextmanager
def blaming(source: object) -> Iterator[None]:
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


def write_whole(path: Path, data: bytes) -> None:
    """After a crash at any moment, the file is either as it was or all new."""
    path = path.resolve()
    partial = path.with_name(f".{secrets.token_hex(6)}.partial")
    try:
        with open(partial, "xb") as file:
            if path.exists():
                os.chmod(partial, path.stat().st_mode)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    if os.name == "posix":
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def unused_name(folder: Path, stem: str, suffix: str) -> Path:
    path, count = folder / f"{stem}{suffix}", 1
    while path.exists():
        count += 1
        path = folder / f"{stem} {count}{suffix}"
    return path
