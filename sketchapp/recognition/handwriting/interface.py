"""What every handwriting engine takes and gives."""

from collections.abc import Sequence, Set
from typing import NamedTuple, Protocol

from sketchapp.ink.geometry import Points
from sketchapp.recognition.reading import Alternative, Word


class Context(NamedTuple):
    expects: str | None = None  # a pattern that the text is likely to match
    words: Set[str] = frozenset()  # already in the sketch, in lower case
    spread: float | None = None  # of the writing nearby


class Transcription(NamedTuple):
    text: str
    confidence: float
    alternatives: tuple[Alternative, ...] = ()  # the best first
    words: tuple[Word, ...] = ()  # with places in the paths that were read


class Reader(Protocol):
    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        """Read one line, given in the writer's screen pixels."""
