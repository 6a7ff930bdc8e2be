"""The .sketch file: a header, then checksummed lines of records. While a sketch is open, lines are added to it."""

import contextlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.document.codec import DECODERS, ENCODERS, Json, decode_stroke, encode_stroke
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.errors import SketchError
from sketchapp.files import text_of
from sketchapp.recognition.reading import Change, Correction

SUFFIX = ".sketch"
FORMAT, VERSION = "sketchapp sketch", 1
HEADER = json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n"
_LINE_START = re.compile(rb'(?=[0-9a-f]{8} \{")')  # cannot occur inside JSON, where such a quote would be escaped
_MALFORMED = (SketchError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_HEAD_BYTES = 4096  # that hold the header and the facts


class Opened(NamedTuple):
    sketch: Sketch
    damaged_lines: int


class NewerVersionError(SketchError):
    pass


def record_line(record: Mapping[str, Any]) -> bytes:
    body = json.dumps(record, separators=(",", ":")).encode()
    return b"%08x %s\n" % (zlib.crc32(body), body)


def record_in(line: bytes) -> Json | None:
    """None if the line is damaged."""
    checksum, _, body = line.rstrip(b"\r\n").partition(b" ")
    with contextlib.suppress(ValueError, RecursionError):
        if int(checksum, 16) == zlib.crc32(body) and isinstance(record := json.loads(body), dict):
            return record
    return None


def _encoded(table: str, changes: Mapping[Any, Any]) -> Json:
    records = {key: None if value is None else ENCODERS[table](value) for key, value in changes.items()}
    return {table: records} if records else {}


def edit_lines(edit: Edit, reverse: Edit) -> bytes:
    """New ink, text and corrections have a line each, so that damage to one costs only that one.

    All else follows in one line, so that an edit which is cut short has taken nothing away. A stroke that is only moved
    or restyled is written there, without its ink.
    """
    lines = []
    rest: dict[str, Json] = {}
    for key, stroke in edit.strokes.items():
        before = reverse.strokes[key]
        if stroke and (before is None or before.drawn is not stroke.drawn):
            lines.append(record_line(_encoded("strokes", {key: stroke})))
        else:
            rest.setdefault("strokes", {})[str(key)] = stroke and encode_stroke(stroke, with_ink=False)
    for table in ("notes", "corrections"):
        changes = getattr(edit, table)
        lines += [record_line(_encoded(table, {key: value})) for key, value in changes.items() if value]
        rest |= _encoded(table, {key: None for key, value in changes.items() if not value})
    rest |= _encoded("tweaks", edit.tweaks) | _encoded("facts", edit.facts)
    if rest:
        lines.append(record_line(rest))
    return b"".join(lines)


def reading_line(change: Change) -> bytes:
    return record_line(_encoded("items", dict.fromkeys(change.removed) | {item.key: item for item in change.items}))


def _without_erased(sketch: Sketch, record: Any) -> Any:
    """A correction, tweak or item as it may be written, or None. Its text would give away ink that has been erased."""
    left = tuple(stroke for stroke in record.strokes if stroke in sketch.strokes)
    if left == record.strokes:
        return record
    return replace(record, strokes=left, text=None) if left and isinstance(record, Correction) else None


def _records(sketch: Sketch) -> Iterator[tuple[str, int, Any]]:
    for key in sorted(sketch.strokes):
        yield "strokes", key, sketch.strokes[key]
    for key in sorted(sketch.notes):
        yield "notes", key, sketch.notes[key]
    about_ink: dict[str, Mapping[int, Any]] = {
        "corrections": sketch.corrections,
        "tweaks": sketch.tweaks,
        "items": sketch.reading.items,
    }
    for table, records in about_ink.items():
        for key in sorted(records):
            if record := _without_erased(sketch, records[key]):
                yield table, key, record


def whole_file(sketch: Sketch) -> bytes:
    """A line for each record, and no trace of anything erased."""
    lines = [record_line(_encoded(table, {key: record})) for table, key, record in _records(sketch)]
    first = record_line({"next": sketch.next_id, **_encoded("facts", sketch.facts), "lines": len(lines)})
    return b"".join([HEADER, first, *lines])


def blanked(data: bytes, sketch: Sketch) -> bytes:
    """This file of the sketch, with empty lines in place of all that has been erased or replaced.

    Its length is unchanged, so it can be written over the file where there is no room for a second one.
    """
    current = {(table, str(key)): record for table, key, record in _records(sketch)}

    def kept(table: str, key: str, value: Json | None) -> Json | None:
        if not value or not (record := current.get((table, key))):
            return None
        if table == "strokes":
            return value
        stored = DECODERS[table](value)
        if table != "notes":
            stored = _without_erased(sketch, stored)
        if stored != record:
            return None
        return value if table != "corrections" else json.loads(json.dumps(ENCODERS[table](record)))

    lines = data.splitlines(keepends=True)
    for at, line in enumerate(lines):
        if record := record_in(line):
            left = dict(record)
            for table in record.keys() & ENCODERS.keys() - {"facts"}:
                values = {key: kept(table, key, value) for key, value in left.pop(table).items()}
                if any(values.values()):
                    left[table] = {key: value for key, value in values.items() if value}
            if left != record and len(shorter := record_line(left) if left else b"") <= len(line):
                lines[at] = shorter.ljust(len(line), b"\n")
    return b"".join(lines)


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


def _is_sound_header(line: bytes, first: Json) -> bool:
    """The header has no checksum, so a later version repeats its number in the first record, which has one."""
    try:
        check_version(json.loads(line), FORMAT, VERSION)
    except NewerVersionError:
        difference = int.from_bytes(line) ^ int.from_bytes(HEADER.rstrip())
        if difference.bit_count() == 1 and "next" in first and "version" not in first:
            return False
        raise
    except _MALFORMED:
        if "version" in first:
            check_version({"format": FORMAT, "version": first["version"]}, FORMAT, VERSION)
        return False
    return True


def _replay(sketch: Sketch, record: Json) -> None:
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


def _salvaged(line: bytes) -> list[Json]:
    """The sound records in a damaged line. It has some if the damage is to the line break between two."""
    records = (record_in(part) or record_in(part[:-1]) for part in _LINE_START.split(line))
    return [record for record in records if record]


def _first_record(data: bytes) -> Json:
    lines = data[:_HEAD_BYTES].splitlines()
    return (record_in(lines[1]) or {}) if len(lines) > 1 else {}


def _is_cut_short(data: bytes) -> bool:
    """Whether lines are missing from those that were written when the file was last written whole."""
    promised = _first_record(data).get("lines")
    return isinstance(promised, int) and data.count(b"\n") < promised + 2


def parse_sketch(data: bytes) -> Opened:
    """Whatever can be read."""
    if not data:
        raise SketchError("it is empty")
    if data[:1] in (b"\xef", b"\xff", b"\xfe"):  # saved again by a text editor
        data = text_of(data).encode()
    header, *lines = data.splitlines()
    sound = int(_is_sound_header(header, _first_record(data)))
    sketch, damaged = Sketch(), int(not lines and not data.endswith(b"\n"))
    for line in filter(None, lines if sound else [header, *lines]):
        record = record_in(line)
        damaged += record is None
        for each in _salvaged(line) if record is None else [record]:
            try:
                _replay(sketch, each)
                sound += 1
            except _MALFORMED:
                damaged += 1
    if not sound:
        raise SketchError("it is not a sketch, or nothing in it can be read")
    orphans = [item.key for item in sketch.reading if not all(stroke in sketch.strokes for stroke in item.strokes)]
    sketch.reading.apply(Change(orphans, []))
    return Opened(sketch, damaged or int(_is_cut_short(data)))


def has_added_lines(data: bytes) -> bool:
    """Whether it may be more than `whole_file` wrote, and so hold what has been erased."""
    return data.count(b"\n") - 2 != _first_record(data).get("lines") or not data.endswith(b"\n")


def ends_in_torn_change(data: bytes) -> bool:
    """Whether the last line is one that was being added when a crash came."""
    is_counted = "lines" in _first_record(data)
    last = data.rpartition(b"\n")[2]
    return is_counted and bool(last) and record_in(last) is None and not _is_cut_short(data)


def facts_of(path: Path) -> Json:
    """The facts that a sketch's file begins with, without reading the rest; none if it cannot be read."""
    with contextlib.suppress(OSError):
        if path.is_file():
            with open(path, "rb") as file:
                facts = _first_record(file.read(_HEAD_BYTES)).get("facts")
            return facts if isinstance(facts, dict) else {}
    return {}
