"""Things that hang together."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def reachable(start: T, neighbours: Callable[[T], Iterable[T]]) -> list[T]:
    """Everything joined to `start`, nearest first."""
    found, seen = [start], {start}
    for member in found:
        for other in neighbours(member):
            if other not in seen:
                seen.add(other)
                found.append(other)
    return found


def components(members: Iterable[T], neighbours: Callable[[T], Iterable[T]]) -> Iterator[list[T]]:
    """The groups of things that can reach each other."""
    seen: set[T] = set()
    for member in members:
        if member not in seen:
            component = reachable(member, neighbours)
            seen.update(component)
            yield component
