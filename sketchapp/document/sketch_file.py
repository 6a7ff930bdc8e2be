"""The .sketch file: a header, then one checksummed line for each change. Lines are only ever added."""

import json
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.document.codec import DECODERS, ENCODERS, decode_stroke, encode_stroke
from sketchapp.document.sketch import TABLES, Edit, Sketch
from sketchapp.errors import SketchError
from sketchapp.files import text_of
from sketchapp.recognition.reading import Change

SUFFIX = ".sketch"
FORMAT, VERSION = "sketchapp sketch", 1
HEADER = json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n"


class Stamp(NamedTuple):
    """Tells whether anyone else has written to a file."""

    inode: int
    size: int

    @classmethod
    def of(cls, path: Path) -> "Stamp":
        status = path.stat()
        return cls(status.st_ino, status.st_size)


class Opened(NamedTuple):
    sketch: Sketch
    damaged_lines: int


def _line(record: Mapping[str, Any]) -> bytes:
    body = json.dumps(record, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def _encoded(table: str, changes: Mapping[Any, Any]) -> dict[str, Any]:
    return (
        {table: {key: None if value is None else ENCODERS[table](value) for key, value in changes.items()}}
        if changes
        else {}
    )


def edit_line(edit: Edit, reverse: Edit) -> bytes:
    """A stroke that is only moved or restyled is written without its ink."""
    record = {name: changes for table in TABLES[1:] for name, changes in _encoded(table, getattr(edit, table)).items()}
    strokes = {
        key: stroke and encode_stroke(stroke, with_ink=reverse.strokes[key] is None)
        for key, stroke in edit.strokes.items()
    }
    return _line(record | ({"strokes": strokes} if strokes else {}))


def reading_line(change: Change) -> bytes:
    return _line(_encoded("items", dict.fromkeys(change.removed) | {item.key: item for item in change.items}))


def whole_file(sketch: Sketch, still_open: bool = False) -> bytes:
    """A line for each record, so that damage to one costs only that one.

    Corrections of erased ink are kept only while the sketch is still open, since undo may bring the ink back.
    """

    def lines() -> Iterator[bytes]:
        yield HEADER
        yield _line({"next": sketch.next_id, **_encoded("facts", sketch.facts)})
        for table, records in (
            *((name, getattr(sketch, name)) for name in TABLES[:-1]),
            ("items", sketch.reading.items),
        ):
            for key, record in sorted(records.items()):
                if still_open or table in ("strokes", "notes") or not sketch.strokes.keys().isdisjoint(record.strokes):
                    yield _line(_encoded(table, {key: record}))

    return b"".join(lines())


def check_version(header: Any, format_name: str, newest: int) -> None:
    if (
        not isinstance(header, dict)
        or header.get("format") != format_name
        or not isinstance(header.get("version"), int)
    ):
        raise SketchError(f"it is not a {format_name}")
    if header["version"] > newest:
        raise NewerVersionError(
            f"it was saved by a newer sketchapp (format {header['version']}; this one reads up to {newest}), so "
            "upgrade to open it"
        )


class NewerVersionError(SketchError):
    pass


def _replay(sketch: Sketch, line: bytes) -> None:
    checksum, _, body = line.partition(b" ")
    if int(checksum, 16) != zlib.crc32(body):
        raise ValueError("checksum")
    record = json.loads(body)
    tables: dict[str, dict[Any, Any]] = {}
    for table in record.keys() & DECODERS.keys():
        tables[table] = {
            key if table == "facts" else int(key): None if value is None else DECODERS[table](value)
            for key, value in record[table].items()
        }
    tables["strokes"] = {
        int(key): value and decode_stroke(int(key), value, sketch.strokes.get(int(key)))
        for key, value in record.get("strokes", {}).items()
        if value is None or "xy" in value or int(key) in sketch.strokes  # its ink may have been on a damaged line
    }
    items = tables.pop("items", {})
    sketch.apply(Edit("Open", **tables))
    sketch.next_id = max(sketch.next_id, int(record.get("next", 0)))
    sketch.reading.apply(
        Change([key for key, item in items.items() if item is None], [item for item in items.values() if item])
    )


def parse_sketch(data: bytes) -> Opened:
    """Whatever can be read. An empty file is an empty sketch."""
    if data[:1] in (b"\xef", b"\xff", b"\xfe"):  # saved again by a text editor
        data = text_of(data).encode()
    first, *lines = data.splitlines() or [HEADER]
    sketch, damaged, sound = Sketch(), int(bool(data) and not data.endswith(b"\n") and not lines), 0
    try:
        check_version(json.loads(first), FORMAT, VERSION)
        sound += 1
    except NewerVersionError:
        raise
    except (SketchError, ValueError, RecursionError):
        damaged += 1
    for line in filter(None, lines):
        try:
            _replay(sketch, line)
            sound += 1
        except (SketchError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
            damaged += 1
    if not sound:
        raise SketchError("it is not a sketch, or nothing in it can be read")
    sketch.reading.apply(
        Change(
            [item.key for item in sketch.reading if not all(stroke in sketch.strokes for stroke in item.strokes)], []
        )
    )
    return Opened(sketch, damaged)
