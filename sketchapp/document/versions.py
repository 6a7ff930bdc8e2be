"""Earlier versions of sketches, kept in the user's own folder and never in the file that is shared.

A journal is a .sketch file that is never rewritten: the sketch as it was opened, and then every edit. A version is the
part of a journal up to some line, so keeping one costs no more than the edits did.
"""

import contextlib
import hashlib
import itertools
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from sketchapp.document import library
from sketchapp.document.codec import Json
from sketchapp.document.sketch import Sketch
from sketchapp.document.sketch_file import facts_of, parse_sketch, record_in, record_line
from sketchapp.files import append_whole, error_context, interpreting, write_whole
from sketchapp.locations import home

MOST_BYTES = 256 * 2**20  # of all sketches' journals together
_JOURNAL_BYTES = 4 * 2**20  # that are added to a journal before the next begins, so that old ones can go
_CONTENT = ("strokes", "notes", "images", "pages")
_NANOSECONDS_A_SECOND = 1e9


@dataclass
class Version:
    """A sketch as it was at some time."""

    journal: Path
    length: int  # of the part of the journal that makes it
    time: float
    strokes: int
    notes: int
    pictures: int = 0
    erased_next: int = 0  # strokes and notes that were erased or retyped before anything new was added
    is_of_another_file: bool = False  # a copy of the sketch, or the sketch under an earlier name

    def sketch(self) -> Sketch:
        """Reads it from its journal. Raises SketchError if that has gone."""
        with error_context("that version"), interpreting(), open(self.journal, "rb") as file:
            return parse_sketch(file.read(self.length)).sketch

    @property
    def summary(self) -> str:
        """What it holds, in a few words."""
        counts = ((self.strokes, "stroke"), (self.notes, "typed text"), (self.pictures, "picture"))
        parts = [f"1 {name}" if count == 1 else f"{count:,} {name}s" for count, name in counts if count]
        held = " and ".join(parts) or "pages"
        held = f"{held}, then {self.erased_next:,} erased" if self.erased_next else held
        return f"{held} (under another name)" if self.is_of_another_file else held


def folder() -> Path:
    return home() / "versions"


def _tag(name: str) -> str:
    return hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]


def _path_tag(path: Path) -> str:
    return _tag(os.path.realpath(path))


def journals(sketch_id: str | None = None, path: Path | None = None) -> list[Path]:
    """Oldest first; with no arguments, every sketch's.

    The id follows a sketch that is renamed, and the path finds one whose file is gone, emptied or replaced.
    """
    patterns = [f"*-{_tag(str(sketch_id))}-*"] if sketch_id else []
    if path:
        patterns.append(f"*-{_path_tag(path)}")
    return sorted({found for pattern in patterns or ["*"] for found in folder().glob(f"{pattern}.journal")})


def size_of(paths: Iterable[Path]) -> int:
    """In bytes. A file that has gone counts for nothing."""
    total = 0
    for path in paths:
        with contextlib.suppress(OSError):
            total += path.stat().st_size
    return total


def clear(paths: Iterable[Path]) -> None:
    """Deletes these journals."""
    for path in paths:
        with error_context(path):
            path.unlink(missing_ok=True)


def delete_with_versions(path: Path) -> None:
    """Deletes a sketch for good. Its versions stay only if a copy of it in the library or the bin shares them."""
    sketch_id = facts_of(path).get("id")
    with error_context(path):
        path.unlink()
    others = (*library.sketches(), *library.sketches(binned=True))
    if sketch_id and all(facts_of(other).get("id") != sketch_id for other in others):
        clear(journals(str(sketch_id)))


def _keep_within_bounds() -> None:
    """The sketch with most gives up its oldest first, so that one large sketch cannot push out all the others."""
    by_sketch = defaultdict(list)
    for path in journals():
        by_sketch[path.stem.partition("-")[2].partition("-")[0]].append(path)
    sizes = {tag: size_of(paths) for tag, paths in by_sketch.items()}
    while sum(sizes.values()) > MOST_BYTES:
        held = [tag for tag, paths in by_sketch.items() if paths]
        with_several = [tag for tag in held if len(by_sketch[tag]) > 1]
        large = with_several or [tag for tag in held if sizes[tag] > MOST_BYTES / 2]  # as one with a large PDF may be
        tag = max(large, key=sizes.__getitem__) if large else min(held, key=by_sketch.__getitem__)
        by_sketch[tag].pop(0).unlink(missing_ok=True)
        sizes[tag] = size_of(by_sketch[tag])


class Journal:
    """Keeps one open sketch's edits. What cannot be written yet waits in memory."""

    def __init__(self, sketch_id: str) -> None:
        self._id = sketch_id
        self._path: Path | None = None
        self._waiting: list[bytes] = []
        self._limit = 0  # the size at which it is full

    @property
    def needs_beginning(self) -> bool:
        """True at first, and again once it is full or has been cleared."""
        if self._waiting:
            return False
        return self._path is None or not 0 < size_of([self._path]) <= self._limit

    def begin(self, data: bytes, path: Path) -> None:
        """`data` is the sketch's file as it stands. A journal that ended with that very file is carried on."""
        self._limit = 2 * len(data) + _JOURNAL_BYTES
        ending = record_line({"closed": hashlib.sha256(data).hexdigest()})
        for earlier in journals(self._id)[-1:]:
            with contextlib.suppress(OSError), open(earlier, "rb") as file:
                size = file.seek(-len(ending), os.SEEK_END)
                if file.read() == ending and size < self._limit and earlier.stem.endswith(_path_tag(path)):
                    self._path = earlier
                    return
        self._path = folder() / f"{time.time_ns():020d}-{_tag(self._id)}-{_path_tag(path)}.journal"
        self._waiting = [data if data.endswith(b"\n") else data + b"\n"]

    def add(self, lines: bytes, is_edit: bool) -> None:
        """Keeps the lines for the next write, dated if they are an edit's."""
        if self._path:
            self._waiting += [record_line({"at": round(time.time())}), lines] if is_edit else [lines]

    def write(self, sync: bool = False) -> None:
        """Appends what is waiting, or begins the journal's file with it."""
        if not self._path or not self._waiting:
            return
        data = b"".join(self._waiting)
        if self._path.exists():
            with open(self._path, "ab", buffering=0) as file:
                append_whole(file, data, sync)
        elif data.startswith(b"{"):  # otherwise it has been cleared, and these lines have nothing to follow
            folder().mkdir(mode=0o700, parents=True, exist_ok=True)
            write_whole(self._path, data)
            _keep_within_bounds()
        self._waiting = []

    def end(self, digest: str) -> None:
        """`digest` is that of the file that the sketch was closed with."""
        if self._path:
            self._waiting.append(record_line({"closed": digest}))
            self.write(sync=True)
            _keep_within_bounds()

    def forget(self) -> None:
        """Stops recording, and drops what has not been written."""
        self._path, self._waiting = None, []


@dataclass
class _Step:
    """One edit in a journal, or one line of the file that it began with."""

    start: int
    time: float | None = None
    records: list[Json] = field(default_factory=list)


def _steps(data: bytes) -> Iterator[_Step]:
    lines = data.splitlines(keepends=True)
    step = _Step(0)
    for start, line in zip(itertools.accumulate(map(len, lines), initial=0), lines, strict=False):
        if record := record_in(line):
            if "at" in record or "closed" in record or step.time is None:
                yield step
                step = _Step(start, record.get("at"))
            step.records.append(record)
    yield step


def _versions_in(journal: Path) -> list[Version]:
    """One from just before each run of erasing, and one from each closing, so that all ever drawn is in one."""
    data = journal.read_bytes()
    held: dict[str, dict[str, str | None]] = {table: {} for table in _CONTENT}  # the notes with their text
    seen: set[str] = set()
    versions: list[Version] = []
    when = int(journal.stem.partition("-")[0]) / _NANOSECONDS_A_SECOND
    added = edited = False  # since the last version

    def keep(length: int) -> None:
        if any(held.values()):
            strokes, notes, pictures = (len(held[table]) for table in _CONTENT[:3])
            versions.append(Version(journal, length, when, strokes, notes, pictures))

    for step in _steps(data):
        changes = [
            (table, key, value)
            for record in step.records
            for table in _CONTENT
            for key, value in record.get(table, {}).items()
        ]
        lost = sum(
            key in held[table] and (value is None or value.get("text") != held[table][key])
            for table, key, value in changes
        )
        is_closing = any("closed" in record for record in step.records)
        is_first_edit = step.time is not None and not edited and not versions
        if (added and (lost or is_first_edit)) or (is_closing and (added or edited)):
            keep(step.start)
            added = edited = False
        if lost and versions:
            versions[-1].erased_next += lost
        for table, key, value in changes:
            if value is None:
                held[table].pop(key, None)
                continue
            # What the eraser leaves of a stroke is nothing new, but a retyped note is.
            added |= value.get("text") != held[table].get(key) or (key not in seen and not lost)
            held[table][key] = value.get("text")
            seen.add(key)
        if step.time is not None:
            when, edited = step.time, True
    if added or edited:
        keep(len(data))
    return versions


def versions_in(paths: Iterable[Path], of: Path | None = None) -> list[Version]:
    """The versions in these journals, the latest first.

    Copies of a sketch share its id. So those that were made of the file `of` come first, and the rest are marked.
    """
    found = []
    for journal in paths:
        with error_context(journal), contextlib.suppress(FileNotFoundError), interpreting():
            found += _versions_in(journal)
    for version in found:
        version.is_of_another_file = of is not None and not version.journal.stem.endswith(_path_tag(of))
    found.reverse()
    return sorted(found, key=lambda version: version.is_of_another_file)


def keep_file(path: Path) -> None:
    """Keeps a sketch that is about to be replaced as a version. Any other file is passed over."""
    if sketch_id := facts_of(path).get("id"):
        journal, data = Journal(str(sketch_id)), path.read_bytes()
        journal.begin(data, path)
        journal.end(hashlib.sha256(data).hexdigest())
