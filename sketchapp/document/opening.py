"""Reads a sketch's file in order to go on working in it."""

import hashlib
from pathlib import Path
from typing import NamedTuple

from sketchapp.document import library
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import SUFFIX, ends_in_torn_change, facts_of, parse_sketch
from sketchapp.files import error_context, interpreting, mode_of, unused_name
from sketchapp.ink.geometry import Box
from sketchapp.memory import no_collecting

_RECOVERED_FROM = "recovered from"  # a fact: the digest of a damaged file


class Opening(NamedTuple):
    """A sketch that is ready to be worked in, and how it is to be saved."""

    sketch: Sketch
    path: Path | None  # where it is to be saved; None for nowhere
    data: bytes | None = None  # the file as it was read; None if it is yet to be made
    eager: bool = False  # whether to write it before its first edit
    remark: str = ""
    mode: int | None = None  # the permissions of any file that is made of it
    incomplete: bool = False  # whether the file lacks something that an earlier version may have
    focus: Box | None = None  # what is to be pointed out in it


def new_sketch() -> Opening:
    return Opening(Sketch(), library.new_path())


def open_sketch(path: Path) -> Opening:
    """A damaged file is never written to: what can be read of it goes on in a new one."""
    with error_context(path), interpreting():
        if not path.exists():
            return Opening(Sketch(), path, eager=True)
        data, mode = path.read_bytes(), mode_of(path)
        if not data:
            remark = f"{path.name} is an empty file. If it should have something in it, it may not have synced yet."
            return Opening(Sketch(), path, data, remark=remark, mode=mode, incomplete=True)
        with no_collecting():
            sketch, damaged = parse_sketch(data)
    if not damaged:
        return Opening(sketch, path, data, mode=mode)
    if damaged == 1 and ends_in_torn_change(data):
        remark = f"The last change to {path.name} was cut short. Everything before it is here."
        return Opening(sketch, path, data, True, remark, mode, incomplete=True)
    return _recovered(path, sketch, hashlib.sha256(data).hexdigest(), mode)


def _recovered(path: Path, sketch: Sketch, digest: str, mode: int) -> Opening:
    damage = f"{path.name} is damaged and was left as it is."
    for other in (*sorted(path.parent.glob(f"*{SUFFIX}")), *library.sketches()):
        if facts_of(other).get(_RECOVERED_FROM) == digest:
            remark = f"{damage} This is {other.name}, which was recovered from it before."
            return open_sketch(other)._replace(remark=remark)
    sketch.facts[_RECOVERED_FROM] = digest
    rescue = unused_name(path.parent, f"{path.stem} (recovered)", SUFFIX)
    return Opening(sketch, rescue, None, True, f"{damage} What could be read is now {rescue.name}.", mode, True)
