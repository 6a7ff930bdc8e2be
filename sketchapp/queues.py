"""Taking work from a thread's queue."""

import contextlib
import queue
from typing import TypeVar

T = TypeVar("T")


def drained(jobs: queue.SimpleQueue[T], timeout: float | None) -> list[T]:
    """Everything that is waiting, once anything is; nothing if the time runs out first."""
    taken = []
    with contextlib.suppress(queue.Empty):
        taken.append(jobs.get(timeout=timeout))
        while True:
            taken.append(jobs.get_nowait())
    return taken
