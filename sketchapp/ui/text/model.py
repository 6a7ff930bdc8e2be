"""Text that is being edited, with its caret, selection and undo. It knows nothing of fonts or events."""

import bisect
import re
from functools import lru_cache
from typing import NamedTuple

from uniseg.graphemecluster import grapheme_cluster_boundaries
from uniseg.wordbreak import word_boundaries

_LINE_BREAK = re.compile("\r\n?|[\v\f\x85\u2028\u2029]")
_UNTYPABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff]")


class Caret(NamedTuple):
    """A place in the text. At a wrap or a change of direction it has two places on screen, and `side` says which."""

    offset: int
    side: int = -1  # -1 stands by the character before it, and 1 by the one after


class _State(NamedTuple):
    text: str
    caret: Caret
    anchor: int


@lru_cache(maxsize=1024)
def _grapheme_ends(line: str) -> tuple[int, ...]:
    return tuple(range(1, len(line) + 1)) if line.isascii() else tuple(grapheme_cluster_boundaries(line))[1:]


def grapheme_edges(text: str) -> list[int]:
    """Where a caret may stand: never between a letter and its accent, or within an emoji."""
    edges, start = [], 0
    for line in text.split("\n"):
        edges += [start, *(start + end for end in _grapheme_ends(line))]
        start += len(line) + 1
    return edges


class EditedText:
    """Text with a caret, a selection, what an input method is composing, and an undo of its own."""

    def __init__(self, text: str = "") -> None:
        self.text, self.caret = text, Caret(len(text))
        self.anchor = len(text)  # the selection's other end
        self.composing, self._composing_caret = "", 0  # an input method's text so far, which is not yet in `text`
        self._undone: list[_State] = []
        self._earlier: list[_State] = []
        self._run = ""  # the kind of change that would share a step of undo with the last

    @property
    def selection(self) -> tuple[int, int]:
        return min(self.anchor, self.caret.offset), max(self.anchor, self.caret.offset)

    @property
    def selected(self) -> str:
        return self.text[slice(*self.selection)]

    @property
    def shown(self) -> tuple[str, Caret]:
        """The text and the caret as they are seen, with what is being composed in place of the selection."""
        if not self.composing:
            return self.text, self.caret
        start, end = self.selection
        return self.text[:start] + self.composing + self.text[end:], Caret(start + self._composing_caret)

    def move_to(self, caret: Caret, selecting: bool = False) -> None:
        """With `selecting`, the selection's other end stays."""
        self.caret, self._run = caret, ""
        if not selecting:
            self.anchor = caret.offset

    def select(self, start: int, end: int) -> None:
        self.move_to(Caret(start))
        self.move_to(Caret(end), selecting=True)

    def select_all(self) -> None:
        self.select(0, len(self.text))

    def word_at(self, caret: Caret) -> tuple[int, int]:
        """The word, or the run of spaces, that this caret stands by."""
        edges = list(word_boundaries(self.text)) or [0, 0]
        character = caret.offset - (caret.side < 0)
        after = min(max(bisect.bisect_right(edges, character), 1), len(edges) - 1)
        return edges[after - 1], edges[after]

    def next_grapheme(self, way: int) -> int:
        """The offset one character forwards (1) or backwards (-1) from the caret."""
        return self._next_of(grapheme_edges(self.text), way)

    def next_word(self, way: int) -> int:
        """The next end of a word forwards, or start of one backwards."""
        edges = list(word_boundaries(self.text))
        words = [(start, end) for start, end in zip(edges, edges[1:], strict=False) if self.text[start:end].strip()]
        return self._next_of([end if way > 0 else start for start, end in words], way)

    def _next_of(self, edges: list[int], way: int) -> int:
        if way > 0:
            return next((edge for edge in edges if edge > self.caret.offset), len(self.text))
        return next((edge for edge in reversed(edges) if edge < self.caret.offset), 0)

    def compose(self, text: str, caret: int | None = None) -> None:
        """Shows an input method's unfinished text, which is not yet part of `text`."""
        self.composing, self._composing_caret = text, len(text) if caret is None else min(max(caret, 0), len(text))

    def insert(self, text: str, typing: bool = False) -> None:
        """In place of the selection. With `typing`, a word's letters are undone together."""
        text = _UNTYPABLE.sub("", _LINE_BREAK.sub("\n", text))
        self._replace(*self.selection, text, "typing" if typing else "")
        if text[-1:].isspace():
            self._run = ""

    def delete_to(self, offset: int) -> None:
        """Deletes the selection, or if there is none, from the caret to this offset."""
        start, end = self.selection if self.selected else sorted((offset, self.caret.offset))
        self._replace(start, end, "", "deleting")

    def _replace(self, start: int, end: int, text: str, run: str) -> None:
        self.composing = ""
        if start == end and not text:
            return
        if not run or run != self._run:
            self._earlier.append(self._state())
        self.text = self.text[:start] + text + self.text[end:]
        offset = next(edge for edge in grapheme_edges(self.text) if edge >= start + len(text))
        self.move_to(Caret(offset))
        self._undone, self._run = [], run

    def _state(self) -> _State:
        return _State(self.text, self.caret, self.anchor)

    def undo(self) -> None:
        self._step(self._earlier, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._earlier)

    def _step(self, source: list[_State], target: list[_State]) -> None:
        if source:
            target.append(self._state())
            (self.text, self.caret, self.anchor), self._run = source.pop(), ""
