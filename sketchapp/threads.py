"""The lifecycle that every background thread shares: open, closing, closed."""

import atexit
import contextlib
import itertools
import queue
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, Generic, TypeVar

from sketchapp.log import log_fault

T = TypeVar("T")
Message = TypeVar("Message")
_EXIT_PATIENCE = 10.0  # seconds that the process waits at exit for a thread that is closing
_LARGE_EDIT = 50  # strokes
_PAINTING_SECONDS = 0.02


def let_window_paint(strokes: int) -> None:
    """Call before working on an edit of so many strokes: sharing Python's lock doubles the frame that shows it."""
    if strokes >= _LARGE_EDIT:
        time.sleep(_PAINTING_SECONDS)


class State(Enum):
    """Of a service or a session. It only ever moves down this list."""

    OPEN = auto()  # takes work
    CLOSING = auto()  # finishes what it has, and takes no more
    CLOSED = auto()


@dataclass(frozen=True)
class _Call:
    work: Callable[[], Any]
    future: Future[Any]


class Service(Generic[Message]):
    """A thread that takes messages and calls in the order given.

    No error ends it, and every future that it gives out is settled: with a result, with the error, or by being
    cancelled if the service closed first. Subclasses override `_take`, `_chore`, `_finish` and `_failed`, all of which
    run on the thread.
    """

    def __init__(self, name: str, notify: Callable[[], None] = lambda: None) -> None:
        """`notify` is called on the thread when it falls idle or closes. Subclasses call this last: it starts work."""
        self.state = State.OPEN
        self.idle = threading.Event()
        self._name, self._notify = name, notify
        self._jobs: queue.SimpleQueue[Message | _Call | None] = queue.SimpleQueue()  # None is the last
        self._lock = threading.Lock()
        self._abandoning = False
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)
        _services.add(self)
        self._thread.start()

    def post(self, job: Message | _Call) -> bool:
        """Returns whether it was taken, which it is while the service is open."""
        with self._lock:
            if self.state is State.OPEN:
                self.idle.clear()
                self._jobs.put(job)
            return self.state is State.OPEN

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Runs `work` on the thread, after everything given so far."""
        future: Future[T] = Future()
        if not self.post(_Call(work, future)):
            future.cancel()
        return future

    def begin_closing(self, abandon: bool = False) -> None:
        """Returns at once. With `abandon`, work that has not begun is dropped."""
        with self._lock:
            if self.state is State.OPEN:
                self.state, self._abandoning = State.CLOSING, abandon
                self._jobs.put(None)

    def close(self, timeout: float | None = None) -> None:
        """Waits until it has finished what it has."""
        self.begin_closing()
        self._thread.join(timeout)

    def _take(self, messages: list[Message]) -> None:
        """Messages that have queued up come together, so that they can be dealt with as one."""

    def _chore(self) -> float | None:
        """Does a little of its own work. Returns the seconds until it has more, or None if it has no more."""
        return None

    def _finish(self) -> None:
        """The last thing that it does."""

    def _failed(self, error: Exception) -> None:
        log_fault(self._name, error)

    @contextlib.contextmanager
    def _surviving(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failed(error)

    def _waiting(self, timeout: float | None) -> list[Message | _Call | None]:
        """Everything that is queued, once anything is; nothing if the time runs out first."""
        jobs = []
        with contextlib.suppress(queue.Empty):
            jobs.append(self._jobs.get(timeout=timeout))
            while True:
                jobs.append(self._jobs.get_nowait())
        return jobs

    def _call(self, call: _Call) -> None:
        if self._abandoning:
            call.future.cancel()
        if call.future.set_running_or_notify_cancel():
            try:
                call.future.set_result(call.work())
            except Exception as error:
                call.future.set_exception(error)

    def _work_through(self, jobs: list[Any]) -> None:
        for are_calls, run in itertools.groupby(jobs, lambda job: isinstance(job, _Call)):
            if are_calls:
                for call in run:
                    self._call(call)
            elif not self._abandoning:
                with self._surviving():
                    self._take(list(run))

    def _run(self) -> None:
        wait: float | None = 0.0
        while True:
            jobs = self._waiting(wait)
            self._work_through([job for job in jobs if job is not None])
            if jobs and jobs[-1] is None:
                break
            wait = None
            with self._surviving():
                wait = self._chore()
            with self._lock:
                if wait is None and self._jobs.empty():
                    self.idle.set()
            if wait is None:
                self._notify()
        with self._surviving():
            self._finish()
        self.state = State.CLOSED
        self.idle.set()
        self._notify()


_services: weakref.WeakSet[Service[Any]] = weakref.WeakSet()


@atexit.register
def _let_closing_services_end() -> None:
    """A thread that is cut off inside a model's native code takes the process down with it."""
    for service in list(_services):
        if service.state is State.CLOSING:
            service.close(_EXIT_PATIENCE)
