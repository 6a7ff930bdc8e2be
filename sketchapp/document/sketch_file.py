"""The .sketch file: a header, then checksummed lines of records. While a sketch is open, lines are added to it."""

import base64
import contextlib
import json
import re
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sketchapp.document.codec import TABLES, Json, decode_stroke, encode_stroke, has_ink
from sketchapp.document.elements import Element
from sketchapp.document.sketch import VERSION, Edit, Sketch
from sketchapp.document.version_1 import Migration
from sketchapp.errors import SketchError
from sketchapp.files import text_of
from sketchapp.recognition.reading import Change, Correction
from sketchapp.versioning import NewerVersionError, check_version

SUFFIX = ".sketch"
FORMAT = "sketchapp sketch"
HEADER = json.dumps({"format": FORMAT, "version": VERSION}).encode() + b"\n"
_LINE_START = re.compile(rb'(?=[0-9a-f]{8} \{")')  # cannot occur inside JSON, where such a quote would be escaped
_MALFORMED = (SketchError, ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)
_MALFORMED_LINE = (ValueError, TypeError, RecursionError, zlib.error)
_HEAD_BYTES = 4096  # that hold the header and the facts
_OWN_LINES = ("blobs", "notes", "images", "pages", "corrections")  # like new ink, each of these records has a line
_BOOKKEEPING = {"version", "next", "lines", "at", "closed"}  # what a line may have besides tables
_BLOB_PIECE = 3 * 2**16  # bytes, which base64 takes in threes
_ITEMS_A_LINE = 100
_MOST_INFLATION = 100  # times, of a deflated line


class Opened(NamedTuple):
    """What could be read of a file."""

    sketch: Sketch
    damaged_lines: int


def _json(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode()


def record_line(record: Mapping[str, Any]) -> bytes:
    """A line of the file: the checksum, and then the JSON."""
    body = _json(record)
    return b"%08x %s\n" % (zlib.crc32(body), body)


def _blob_line(name: str, data: bytes) -> bytes:
    """What `record_line` would give. It is made a piece at a time, since no other thread runs while one is encoded."""
    pieces = (base64.b64encode(data[start : start + _BLOB_PIECE]) for start in range(0, len(data), _BLOB_PIECE))
    body = b"".join([b'{"blobs":{%s:"' % json.dumps(name).encode(), *pieces, b'"}}'])
    return b"".join([b"%08x " % zlib.crc32(body), body, b"\n"])


def _deflated_line(record: Json) -> bytes:
    deflated = zlib.compress(plain := _json(record), 9)
    is_within_limit = len(plain) < _MOST_INFLATION * len(deflated)
    return record_line({"deflated": base64.b64encode(deflated).decode()} if is_within_limit else record)


def record_in(line: bytes) -> Json | None:
    """None if the line is damaged."""
    checksum, _, body = line.rstrip(b"\r\n").partition(b" ")
    with contextlib.suppress(*_MALFORMED_LINE):
        if int(checksum, 16) == zlib.crc32(body):
            if isinstance(record := json.loads(body), dict) and "deflated" in record:
                deflated = base64.b64decode(record["deflated"])
                record = json.loads(zlib.decompressobj().decompress(deflated, _MOST_INFLATION * len(deflated)))
            return record if isinstance(record, dict) else None
    return None


def _encoded(table: str, changes: Mapping[Any, Any]) -> Json:
    records = {key: None if value is None else TABLES[table].encode(value) for key, value in changes.items()}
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
    for table in TABLES.keys() - {"strokes", "items", *_OWN_LINES}:
        rest |= _encoded(table, getattr(edit, table))
    for table in _OWN_LINES:
        changes = getattr(edit, table)
        for key in filter(changes.get, changes):
            value = changes[key]
            lines.append(_blob_line(key, value) if table == "blobs" else record_line(_encoded(table, {key: value})))
        rest |= _encoded(table, {key: None for key, value in changes.items() if not value})
    if rest:
        lines.append(record_line(dict(sorted(rest.items()))))
    return b"".join(lines)


def reading_line(change: Change) -> bytes:
    """The line that records this change to the reading."""
    return record_line(_encoded("items", dict.fromkeys(change.removed) | {item.key: item for item in change.items}))


def _without_erased(sketch: Sketch, record: Any) -> Any:
    """A correction, element or item as it may be written, or None. Its text would give away erased ink."""
    if isinstance(record, Element):
        return record if sketch.is_whole(record) else None
    left = tuple(stroke for stroke in record.strokes if stroke in sketch.strokes)
    if left == record.strokes:
        return record
    return replace(record, strokes=left, text=None) if left and isinstance(record, Correction) else None


def _saved_tables(sketch: Sketch) -> dict[str, Json]:
    """The records that belong in the file, encoded, by table and key. The facts and the blobs are left out."""
    tables: dict[str, Mapping[Any, Any]] = {
        name: sketch.reading.items if name == "items" else getattr(sketch, name)
        for name in TABLES
        if name not in ("facts", "blobs")
    }
    for name in ("corrections", "elements", "items"):
        tables[name] = {key: kept for key, each in tables[name].items() if (kept := _without_erased(sketch, each))}
    for name in ("depths", "groups"):
        tables[name] = {key: number for key, number in tables[name].items() if sketch.content(key)}
    saved = {name: {str(key): TABLES[name].encode(each[key]) for key in sorted(each)} for name, each in tables.items()}
    for name, records in sketch.unknown.items():
        if name in saved:
            saved[name] |= {key: extra | saved[name][key] for key, extra in records.items() if key in saved[name]}
        else:
            saved[name] = records
    return saved


def _saved_blobs(sketch: Sketch) -> dict[str, bytes]:
    used = {each.blob for each in sketch.images.values()} | {each.blob for each in sketch.pages.values()}
    unknown = _json(sketch.unknown).decode()  # a record that this version does not know may name a blob too
    return {name: data for name, data in sorted(sketch.blobs.items()) if name in used or name in unknown}


def _lines_of(name: str, records: Json) -> Iterator[bytes]:
    if name == "items":  # the reading can be worked out again, so many of its records may share a line's fate
        pairs = list(records.items())
        for start in range(0, len(pairs), _ITEMS_A_LINE):
            yield _deflated_line({name: dict(pairs[start : start + _ITEMS_A_LINE])})
    elif name in ("depths", "groups", "options"):
        yield from [record_line({name: records})] if records else []
    else:
        yield from (record_line({name: {key: record}}) for key, record in records.items())


def whole_file(sketch: Sketch) -> bytes:
    """A line for each record, and no trace of anything erased."""
    lines = [line for name, records in _saved_tables(sketch).items() for line in _lines_of(name, records)]
    lines += [_blob_line(name, data) for name, data in _saved_blobs(sketch).items()]
    first = {"version": VERSION, "next": sketch.next_id, **_encoded("facts", sketch.facts), "lines": len(lines)}
    return b"".join([HEADER, record_line(first), *lines])


def blanked(data: bytes, sketch: Sketch) -> bytes:
    """This file of the sketch, with empty lines in place of all that has been erased or replaced.

    Its length is unchanged, so it can be written over the file where there is no room for a second one.
    """
    current = json.loads(_json(_saved_tables(sketch) | {"blobs": {}} | _encoded("blobs", _saved_blobs(sketch))))

    def kept(table: str, key: str, value: Any) -> Any:
        """None if the record must go."""
        if value is None or (record := current[table].get(key)) is None:
            return None
        if table == "strokes":
            return value
        stored = TABLES[table].decode(TABLES[table].key(key), value)
        stored = _without_erased(sketch, stored) if table == "corrections" else stored
        now = TABLES[table].encode(TABLES[table].decode(TABLES[table].key(key), record))
        if stored is None or TABLES[table].encode(stored) != now:
            return None
        return record if table == "corrections" else value

    lines = data.splitlines(keepends=True)
    for at, line in enumerate(lines):
        if record := record_in(line):
            left = dict(record)
            for table in record.keys() & TABLES.keys() - {"facts"}:
                values = {key: kept(table, key, value) for key, value in left.pop(table).items()}
                if values := {key: value for key, value in values.items() if value is not None}:
                    left[table] = values
            if left != record:
                shorter = min(record_line(left), _deflated_line(left), key=len) if left else b""
                if len(shorter) <= len(line) or left.keys() == {"items"}:
                    lines[at] = (shorter if len(shorter) <= len(line) else b"").ljust(len(line), b"\n")
    return b"".join(lines)


def _is_sound_header(line: bytes, first: Json) -> bool:
    """The header has no checksum, so from version 2 the first record, which has one, repeats its number."""
    try:
        check_version(json.loads(line), FORMAT, VERSION)
    except NewerVersionError:
        stated = first.get("version", 1)
        sound = json.dumps({"format": FORMAT, "version": stated}).encode()
        difference = int.from_bytes(line) ^ int.from_bytes(sound)
        if difference.bit_count() == 1 and "next" in first and stated in range(1, VERSION + 1):
            return False
        raise
    except _MALFORMED:
        if "version" in first:
            check_version({"format": FORMAT, "version": first["version"]}, FORMAT, VERSION)
        return False
    return True


def _replay(sketch: Sketch, record: Json) -> None:
    tables: dict[str, Any] = {}
    for name in record.keys() & TABLES.keys() - {"strokes"}:
        table = TABLES[name]
        tables[name] = {
            table.key(key): None if value is None else table.decode(table.key(key), value)
            for key, value in record[name].items()
        }
    tables["strokes"] = {
        int(key): value and decode_stroke(int(key), value, sketch.strokes.get(int(key)))
        for key, value in record.get("strokes", {}).items()
        if value is None or has_ink(value) or int(key) in sketch.strokes  # its ink may have been on a damaged line
    }
    items = tables.pop("items", {})
    sketch.apply(Edit("Open", **tables))
    sketch.next_id = max(sketch.next_id, int(record.get("next", 0)))
    sketch.reading.apply(
        Change([key for key, item in items.items() if item is None], [item for item in items.values() if item])
    )
    _keep_unknown(sketch, record)


def _keep_unknown(sketch: Sketch, record: Json) -> None:
    """Whole records of tables that this version lacks, and the fields that it lacks in the rest."""
    for name in record.keys() - _BOOKKEEPING - {"items"}:
        for key, value in record[name].items() if isinstance(record[name], dict) else ():
            if name not in TABLES and value is None:
                sketch.unknown.get(name, {}).pop(key, None)
            elif name not in TABLES:
                sketch.unknown.setdefault(name, {})[key] = value
            elif isinstance(value, dict) and TABLES[name].fields and (extra := value.keys() - TABLES[name].fields):
                sketch.unknown.setdefault(name, {})[key] = {field: value[field] for field in sorted(extra)}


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
    sound, migration = int(_is_sound_header(header, _first_record(data))), Migration()
    sketch, damaged = Sketch(), int(not lines and not data.endswith(b"\n"))
    for line in filter(None, lines if sound else [header, *lines]):
        record = record_in(line)
        damaged += record is None
        for each in _salvaged(line) if record is None else [record]:
            try:
                _replay(sketch, migration.upgraded(sketch, each))
                sound += 1
            except _MALFORMED:
                damaged += 1
    if not sound:
        raise SketchError("it is not a sketch, or nothing in it can be read")
    orphans = [item.key for item in sketch.reading if not all(stroke in sketch.strokes for stroke in item.strokes)]
    sketch.reading.apply(Change(orphans, []))
    if not is_current(data):
        migration.finish(sketch)
    return Opened(sketch, damaged or int(_is_cut_short(data)))


def is_current(data: bytes) -> bool:
    """Whether the file is in this version of the format, so that lines may be added to it."""
    first = _first_record(data)
    return first.get("version") == VERSION if first else data.startswith(HEADER.rstrip())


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
