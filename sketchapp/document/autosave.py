"""Keeps a sketch's file up to date from its own thread, and never loses or overwrites work in doing so."""

import contextlib
import os
import queue
import threading
from collections.abc import Callable
from pathlib import Path

from sketchapp.document.sketch import Edit, Sketch
from sketchapp.document.sketch_file import SUFFIX, Stamp, edit_line, reading_line, whole_file
from sketchapp.files import unused_name, write_whole
from sketchapp.queues import drained
from sketchapp.recognition.reading import Change

_RETRY_SECONDS = 2.0
Job = tuple[Edit, Edit] | Change | Path | threading.Event | None


class Autosave:
    """The thread keeps a sketch of its own, so that it can write the whole file again at any time."""

    def __init__(
        self,
        sketch: Sketch,
        path: Path,
        stamp: Stamp | None,
        notify: Callable[[], None] = lambda: None,
        eager: bool = False,
    ) -> None:
        """`stamp` is the file's as it was read; with None it is made at the first edit, or now if `eager`."""
        self.path = path
        self.problem: str | None = None  # stays until saving works again
        self.diverted_from: Path | None = None
        self._sketch, self._stamp, self._notify = sketch.copy(), stamp, notify
        self._unsaved: list[bytes] = []
        self._owed = eager  # whether there is work of the user's that the file lacks
        self._edited = eager  # until then, a mere reading is not worth touching the file for
        self._jobs: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._thread = threading.Thread(target=self._run, name="autosave", daemon=True)
        self._thread.start()

    def record(self, edit: Edit, reverse: Edit) -> None:
        self._jobs.put((edit, reverse))

    def record_reading(self, change: Change) -> None:
        self._jobs.put(change)

    def save_elsewhere(self, path: Path) -> None:
        self._jobs.put(path)

    def flush(self) -> bool:
        """Wait until everything recorded has been tried. Returns whether it is safe on disk."""
        done = threading.Event()
        self._jobs.put(done)
        done.wait()
        return not self._owed

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _run(self) -> None:
        jobs: list[Job] = []
        while None not in jobs:
            self._save()
            for job in jobs:
                if isinstance(job, threading.Event):
                    job.set()
            jobs = drained(self._jobs, _RETRY_SECONDS if self._owed else None)
            for job in jobs:
                self._take(job)
        self._save()
        with contextlib.suppress(OSError):
            if self._edited and not self._owed and Stamp.of(self.path) == self._stamp:
                write_whole(self.path, whole_file(self._sketch))  # so that erased ink does not travel with the file

    def _take(self, job: Job) -> None:
        if isinstance(job, Change):
            self._sketch.reading.apply(job)
            self._unsaved.append(reading_line(job))
        elif isinstance(job, tuple):
            self._sketch.apply(job[0])
            self._unsaved.append(edit_line(*job))
            self._owed = self._edited = True
        elif isinstance(job, Path):
            self.path, self._stamp, self._owed = job, None, True

    def _save(self) -> None:
        if not self._owed and not (self._unsaved and self._edited):
            return
        before = self.problem, self.path
        try:
            if not self._append():
                self._write_afresh()
            self._unsaved, self._owed, self.problem = [], False, None
        except OSError as error:
            if self._owed:
                self.problem = f"{error.strerror or error}: {self.path}"
        if (self.problem, self.path) != before:
            self._notify()

    def _append(self) -> bool:
        """False if the file is not the one that was last read or written here."""
        if not self._stamp or not self._stamp.size or not self.path.exists() or Stamp.of(self.path) != self._stamp:
            return not self._owed  # a reading alone is not worth a second file
        data = b"".join(self._unsaved)
        with open(self.path, "ab", buffering=0) as file:
            try:
                rest = memoryview(data)
                while rest:
                    rest = rest[file.write(rest) :]
                os.fsync(file.fileno())
            except OSError:
                file.truncate(self._stamp.size)  # leave no torn line
                raise
        self._stamp = self._stamp._replace(size=self._stamp.size + len(data))
        return Stamp.of(self.path) == self._stamp

    def _write_afresh(self) -> None:
        path = self.path
        if path.exists() and path.stat().st_size:  # another window or program has it now
            path = unused_name(path.parent, f"{path.stem} (copy)", SUFFIX)
        write_whole(path, whole_file(self._sketch, still_open=True))
        if path != self.path:
            self.diverted_from = self.path
        self.path, self._stamp = path, Stamp.of(path)
