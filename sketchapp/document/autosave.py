"""Keeps a sketch's file up to date from its own thread, and never loses or overwrites work in doing so."""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from pathlib import Path
from typing import NamedTuple

from sketchapp.document import library, versions
from sketchapp.document.opening import Opening
from sketchapp.document.sketch import TABLES, Edit
from sketchapp.document.sketch_file import (
    SUFFIX,
    blanked,
    edit_lines,
    has_added_lines,
    is_current,
    parse_sketch,
    reading_line,
    record_in,
    whole_file,
)
from sketchapp.document.version_1 import holds_erased
from sketchapp.document.watched_file import ChangedElsewhereError, WatchedFile
from sketchapp.errors import SketchError
from sketchapp.files import Stamp, interpreting, remove_partials, unused_name
from sketchapp.log import log_fault
from sketchapp.recognition.reading import Change, Reading
from sketchapp.threads import Service, let_window_paint

WATCH_SECONDS = 2.0  # between looks at the file, and between tries while saving fails
SCRUB_SECONDS = 10.0  # without an edit, before what has been erased is taken out of the file


class _SaveAs(NamedTuple):
    path: Path


Message = Edit | Change | Reading | _SaveAs


def _cause(error: Exception) -> str:
    return error.strerror if isinstance(error, OSError) and error.strerror else f"{error!r:.80}"


class Autosave(Service[Message]):
    """The thread keeps a sketch of its own, so that it can write the whole file again at any time."""

    def __init__(self, opened: Opening, notify: Callable[[], None] = lambda: None) -> None:
        assert opened.path
        self.problem: str | None = None  # stays until saving works again
        self.remarks: deque[str] = deque()  # for the user, until they are taken
        self._sketch = opened.sketch.copy()
        self._file = WatchedFile(opened.path, opened.data, opened.mode)
        self._journal = versions.Journal(self._sketch.facts["id"])
        plain = opened.data if opened.data and opened.data.startswith(b"{") else None  # not recoded by an editor
        self._as_opened = plain  # until the journal has it
        self._is_outdated = bool(plain and not is_current(plain))
        self._unsaved: list[bytes] = []
        self._edited = opened.eager  # until then, a mere reading is not worth touching the file for
        self._lacks_work = opened.eager
        self._can_append = bool(plain and plain.endswith(b"\n")) and not self._is_outdated
        self._may_hold_erased = bool(opened.data and has_added_lines(opened.data))
        if plain and self._is_outdated:  # scrubbing would upgrade it, which merely opening it must not do needlessly
            self._may_hold_erased = holds_erased(filter(None, map(record_in, plain.splitlines())))
        self._left_out: set[object] = set()  # erased content whose records the file no longer has, and unused blobs
        self._harmless: Stamp | None = None  # of another's change to the file that kept all our work
        self._edited_at = time.monotonic()
        super().__init__("saving", notify)

    @property
    def path(self) -> Path:
        return self._file.path

    @property
    def mode(self) -> int | None:
        """The permissions for files that are made from this sketch."""
        return self._file.mode

    def record(self, change: Edit | Change | Reading) -> None:
        """A whole reading takes the place of the one that is saved."""
        self.post(change)

    def save_elsewhere(self, path: Path) -> None:
        """Asks the thread to keep the sketch at this path from now on."""
        self.post(_SaveAs(path))

    def flush(self) -> bool:
        """Waits until everything recorded has been tried. Returns whether it is safe on disk."""
        try:
            return self.submit(self._save).result()
        except CancelledError:
            self.close()
            return not self._lacks_work

    def secure(self) -> Future[bool]:
        """Makes sure of the file before leaving it. Work that cannot be saved there goes to the library."""
        return self.submit(self._secure)

    def journals(self) -> Future[list[Path]]:
        """The sketch's journals, once they are up to date."""

        def find() -> list[Path]:
            self._write_journal()
            return versions.journals(self._sketch.facts["id"], self.path)

        return self.submit(find)

    def clear_versions(self) -> Future[None]:
        """Afterwards what has been erased is neither in the file nor among the versions."""

        def clear() -> None:
            if self._save() and not self._scrub():
                raise SketchError(f"{self.path.name} cannot be written to, so what was erased is still in it")
            self._journal.forget()
            self._as_opened = None
            versions.clear(versions.journals(self._sketch.facts["id"], self.path))

        return self.submit(clear)

    # Everything below runs on the thread.

    def _take(self, messages: list[Message]) -> None:
        let_window_paint(sum(len(each.strokes) for each in messages if isinstance(each, Edit)))
        for message in messages:
            with self._surviving():
                if isinstance(message, Edit):
                    self._take_edit(message)
                elif isinstance(message, Change):
                    self._take_reading(message)
                elif isinstance(message, Reading):
                    self._take_reading(Change(list(self._sketch.reading.items), list(message)))
                else:
                    self._move_to(message.path)

    def _take_edit(self, edit: Edit) -> None:
        with self._surviving():
            self._begin_journal()
        self._edited = self._lacks_work = True
        self._edited_at = time.monotonic()
        reverse = self._sketch.apply(edit)
        is_erasing = any(each is None for each in (*edit.content.values(), *edit.pages.values()))
        self._may_hold_erased |= is_erasing or any(reverse.notes.values()) or any(reverse.corrections.values())
        self._may_hold_erased |= any(old and old.item.text for old in reverse.elements.values())
        brought = (*edit.content, *(each.blob for each in (*edit.images.values(), *edit.pages.values()) if each))
        if not self._left_out.isdisjoint(brought):  # Undo has brought something back, and what it needs must follow
            self._can_append = False
        self._add(edit_lines(edit, reverse), is_edit=True)

    def _take_reading(self, change: Change) -> None:
        if change.removed or change.items:
            self._sketch.reading.apply(change)
            self._add(reading_line(change), is_edit=False)

    def _add(self, lines: bytes, is_edit: bool) -> None:
        self._unsaved.append(lines)
        self._journal.add(lines, is_edit)

    def _move_to(self, path: Path) -> None:
        self._file = WatchedFile(path, None, self._file.mode)
        self._edited = self._lacks_work = True
        self._can_append = False

    def _failed(self, error: Exception) -> None:
        """The lines for the file cannot be trusted now, so it is written afresh from the sketch."""
        log_fault("saving", error)
        self._can_append = False
        self._lacks_work |= self._edited

    def _begin_journal(self) -> None:
        if self._journal.needs_beginning:
            if self._as_opened and self._is_outdated:  # edits cannot follow it, so it has a journal to itself
                self._journal.begin(self._as_opened, self.path)
                self._journal.end("")
                self._as_opened = None
            self._journal.begin(self._as_opened or whole_file(self._sketch), self.path)
            self._as_opened = None

    def _write_journal(self, sync: bool = False) -> None:
        try:
            self._journal.write(sync)
        except OSError:  # it is tried again at each save, and reported if it still fails at the end
            return

    def _chore(self) -> float:
        with self._surviving():
            if self._save() and time.monotonic() - self._edited_at > SCRUB_SECONDS:
                self._scrub()
        return WATCH_SECONDS

    def _save(self, thoroughly: bool = False) -> bool:
        """Returns whether all the user's work is on disk."""
        if not self._edited:
            return True
        before = self.problem, self.path, len(self.remarks)
        try:
            self._bring_up_to_date(thoroughly)
            self._lacks_work, self.problem = False, None
        except Exception as error:
            if self._lacks_work or not isinstance(error, OSError):
                if self.problem is None:
                    log_fault("saving", error)
                self.problem = f"{_cause(error)}: {self.path}"
        self._write_journal(sync=self._lacks_work)
        if (self.problem, self.path, len(self.remarks)) != before:
            self._notify()
        return not self._lacks_work

    def _bring_up_to_date(self, thoroughly: bool) -> None:
        try:
            if self._file.was_made and not self._file.is_ours(thoroughly):
                raise ChangedElsewhereError
            if not self._can_append:
                self._write_whole()
            elif self._unsaved:
                self._file.append(b"".join(self._unsaved))
                self._unsaved = []
        except ChangedElsewhereError:
            self._step_aside()

    def _write_whole(self) -> None:
        if self._as_opened:
            self._begin_journal()
        self._write_journal(sync=True)
        self._file.replace(whole_file(self._sketch))
        self._unsaved, self._can_append = [], True
        self._note_scrubbed()

    def _note_scrubbed(self) -> None:
        sketch = self._sketch
        named = {stroke for each in sketch.corrections.values() for stroke in each.strokes}
        named.update(sketch.depths, sketch.groups, *(each.strokes for each in sketch.elements.values()))
        used = {each.blob for each in sketch.images.values()} | {each.blob for each in sketch.pages.values()}
        self._left_out = {*(key for key in named if not sketch.content(key)), *(sketch.blobs.keys() - used)}
        self._may_hold_erased = False

    def _step_aside(self) -> None:
        """Another program has deleted or changed the file. Its change stands, and so does the work done here."""
        path, theirs = self.path, self._file
        if not self._lacks_work and self._is_kept_in(path):
            return
        self._lacks_work = True
        if not path.exists():
            self._write_whole()
            self.remarks.append(f"{path.name} was deleted or moved elsewhere, so it has been written again.")
            return
        self._move_to(unused_name(path.parent, f"{path.stem} (copy)", SUFFIX))
        try:
            self._write_whole()
        except Exception:
            self._file = theirs
            raise
        self.remarks.append(f"{path.name} was changed elsewhere, so the work done here is now in {self.path.name}.")

    def _is_kept_in(self, path: Path) -> bool:
        """Whether the file, as someone else has left it, has only been added to."""
        try:
            if (stamp := Stamp.of(path)) != self._harmless:
                with interpreting():
                    theirs, damaged = parse_sketch(path.read_bytes())
                missing = Edit.between("Compare", theirs, self._sketch)
                tables = (getattr(missing, table) for table in TABLES if table != "blobs")
                if damaged or any(value for table in tables for value in table.values()):
                    return False
                self._harmless = stamp
        except (OSError, SketchError):
            return False
        return True

    def _scrub(self) -> bool:
        """Takes what has been erased out of the file, so that it cannot travel with it. Returns whether it is out."""
        if not self._may_hold_erased:
            return True
        try:
            if not self._file.is_ours(thoroughly=True):
                self._may_hold_erased = False  # it is someone else's now, and is scrubbed when next opened
                return True
            data = self.path.read_bytes()
            scrubbed = blanked(data, parse_sketch(data).sketch) if not (self._edited or self._is_outdated) else None
            if scrubbed == data:  # it was opened with nothing to take out, as it is unless it was left by a crash
                self._may_hold_erased = False
                return True
            try:
                self._write_whole()
            except OSError:
                if not is_current(data):
                    raise
                self._file.overwrite(scrubbed or blanked(data, parse_sketch(data).sketch))
                self._note_scrubbed()
        except (OSError, ChangedElsewhereError):
            self._edited_at = time.monotonic()  # so that it is not tried again at once
        return not self._may_hold_erased

    def _secure(self) -> bool:
        if self._save(thoroughly=True):
            return True
        file, problem = self._file, self.problem
        self._move_to(library.new_path(f"{file.path.stem} (rescued)"))
        if self._save():
            self.remarks.append(f"{file.path.name} could not be saved, so it is in the library as {self.path.stem}.")
            return True
        self._file, self.problem = file, problem
        return False

    def _finish(self) -> None:
        held_erased = self._may_hold_erased
        self._may_hold_erased |= self._edited  # so that the file is left without the readings that were superseded
        if self._secure() and not self._scrub() and held_erased:
            self.remarks.append(f"{self.path.name} could not be written to, so what was erased is still in it.")
        try:
            if self._as_opened and not self._file.is_ours():  # this may be the last that is left of it
                self._begin_journal()
            remove_partials(self.path)
            self._journal.end(self._file.digest if not self._lacks_work else "")
        except OSError as error:
            log_fault("keeping earlier versions", error)
            self.remarks.append(f"Earlier versions of {self.path.name} could not be kept: {_cause(error)}.")
