"""Keeps fitted models on disk as plain arrays, so that they are fitted only once."""

import contextlib
import hashlib
import io
import zipfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np

from sketchapp.classifiers.arrays import Arrays
from sketchapp.files import write_whole
from sketchapp.locations import MODELS, home

_RECIPE = b"4"  # raise this when fitting changes, so that cached models are rebuilt


@cache
def _models_digest() -> bytes:
    digest = hashlib.sha256(_RECIPE)
    for path in sorted([*MODELS.rglob("*.onnx"), MODELS / "handwriting" / "weights.npz"]):
        digest.update(path.read_bytes())
    return digest.digest()


def _path(name: str) -> Path:
    return home() / "cache" / f"{name}.npz"


def cached_fit(name: str, sources: Iterable[bytes], fit: Callable[[Arrays], Arrays]) -> Arrays:
    """The model for these examples.

    `fit` is given the last one if that is still usable, and runs if anything has changed.
    """
    digest = hashlib.sha256(b"".join(hashlib.sha256(source).digest() for source in sources)).hexdigest()
    earlier: Arrays = {}
    with (
        contextlib.suppress(OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile),
        np.load(_path(name)) as stored,
    ):
        earlier = dict(stored) if stored["models"].tobytes() == _models_digest() else {}
    if earlier and str(earlier["digest"]) == digest:
        return earlier
    fitted = fit(earlier) | {"digest": np.array(digest), "models": np.frombuffer(_models_digest(), np.uint8)}
    packed = io.BytesIO()
    np.savez(packed, allow_pickle=False, **fitted)
    with contextlib.suppress(OSError):  # without a cache it is only fitted again
        _path(name).parent.mkdir(parents=True, exist_ok=True)
        write_whole(_path(name), packed.getvalue())
    return fitted


def forget_fit(name: str) -> None:
    """Deletes the cached fit of this name, if there is one."""
    _path(name).unlink(missing_ok=True)
