"""What every handwriting engine takes and gives."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from sketchapp.ink.geometry import Points
from sketchapp.recognition.handwriting.page import Lesson, PageMemory
from sketchapp.recognition.reading import Alternative, Word


class Context(NamedTuple):
    """What is known of a line before it is read."""

    expects: str | None = None  # a pattern that the text is likely to match
    page: PageMemory | None = None  # what the other lines have taught
    spread: float | None = None  # of the writing nearby, in the writer's pixels
    baseline: float | None = None  # of the writing beside it on its row
    siblings: tuple[str, ...] = ()  # the spellings of the short labels nearby
    words: frozenset[str] = frozenset()  # that its pack expects, in lower case
    flat: bool = False  # whether scripts belong on the line, as in a signal's name


class Transcription(NamedTuple):
    """What a reader makes of one line."""

    text: str
    confidence: float  # that of its least sure word
    alternatives: tuple[Alternative, ...] = ()  # the best first; each differs from it in one word
    words: tuple[Word, ...] = ()  # with places in the paths that were read
    word_confidences: tuple[float, ...] = ()
    lesson: Lesson | None = None
    is_saved: bool = False  # then its confidences allow for its grouping already


class Reader(Protocol):
    """Anything that turns a line of ink into text."""

    def read(self, paths: Sequence[Points], context: Context) -> Transcription:
        """Read one line, given in the writer's screen pixels."""
