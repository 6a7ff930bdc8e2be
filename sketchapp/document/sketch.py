"""A sketch, and the edits that change it."""

import operator
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sketchapp.document.records import Note, Tweak
from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Correction, Reading

TABLES = ("strokes", "notes", "corrections", "tweaks", "facts")


def _same_stroke(one: Stroke, other: Stroke) -> bool:
    return one.style == other.style and np.array_equal(one.points, other.points)


@dataclass(frozen=True)
class Edit:
    """New values by key for each of the sketch's tables; None takes a key out."""

    name: str
    strokes: Mapping[int, Stroke | None] = field(default_factory=dict)
    notes: Mapping[int, Note | None] = field(default_factory=dict)
    corrections: Mapping[int, Correction | None] = field(default_factory=dict)
    tweaks: Mapping[int, Tweak | None] = field(default_factory=dict)
    facts: Mapping[str, str | None] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(getattr(self, table) for table in TABLES)

    @classmethod
    def between(cls, name: str, before: "Sketch", after: "Sketch") -> "Edit":
        """The edit that gives `before` the content and the pack of `after`."""

        def changes(table: str, same: Callable[[Any, Any], bool] = operator.eq) -> dict[Any, Any]:
            old, new = getattr(before, table), getattr(after, table)
            changed = {key: value for key, value in new.items() if key not in old or not same(old[key], value)}
            return changed | dict.fromkeys(old.keys() - new.keys())

        facts = {} if before.pack == after.pack else {"pack": after.pack}
        return cls(
            name, changes("strokes", _same_stroke), changes("notes"), changes("corrections"), changes("tweaks"), facts
        )

    @classmethod
    def merged(cls, edits: Sequence["Edit"]) -> "Edit":
        """One edit that does what these do in turn."""
        tables: list[Any] = [
            {key: value for edit in edits for key, value in getattr(edit, table).items()} for table in TABLES
        ]
        return cls(edits[0].name, *tables)


class Sketch:
    def __init__(self, strokes: Iterable[Stroke] = (), notes: Iterable[Note] = ()) -> None:
        self.strokes = {stroke.id: stroke for stroke in strokes}
        self.next_id = max(self.strokes, default=-1) + 1
        self.notes = {self.new_id(): note for note in notes}
        self.corrections: dict[int, Correction] = {}
        self.tweaks: dict[int, Tweak] = {}
        self.facts: dict[str, str] = {"id": uuid.uuid4().hex}
        self.reading = Reading()

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    @property
    def pack(self) -> str | None:
        return self.facts.get("pack")

    def in_order(self) -> list[Stroke]:
        return [self.strokes[key] for key in sorted(self.strokes)]

    def copy(self) -> "Sketch":
        """Records are immutable, so the copy shares them."""
        twin = Sketch()
        for table in TABLES:
            setattr(twin, table, dict(getattr(self, table)))
        twin.next_id, twin.reading = self.next_id, self.reading.copy()
        return twin

    @cached_property
    def index(self) -> SpatialIndex:
        index = SpatialIndex()
        index.update({key: stroke.box.grown(stroke.width) for key, stroke in self.strokes.items()})
        return index

    def strokes_in(self, box: Box) -> list[Stroke]:
        return [self.strokes[key] for key in sorted(self.index.meeting(box))]

    def apply(self, edit: Edit) -> Edit:
        """Returns the edit that reverses it."""
        reverse: list[dict[Any, Any]] = []
        for name in TABLES:
            table, changes = getattr(self, name), getattr(edit, name)
            reverse.append({key: table.pop(key, None) for key in changes})
            table.update((key, value) for key, value in changes.items() if value is not None)
        self.next_id = max([self.next_id - 1, *edit.strokes, *edit.notes, *edit.corrections]) + 1
        if "index" in self.__dict__:
            boxes = {key: stroke.box.grown(stroke.width) for key, stroke in edit.strokes.items() if stroke}
            self.index.update(boxes, edit.strokes.keys())
        return Edit(edit.name, *reverse)


class History:
    """Makes edits, undoes and redoes them, and tells its listeners of each with its reverse."""

    def __init__(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.listeners: list[Callable[[Edit, Edit], None]] = []
        self.undos: list[Edit] = []
        self.redos: list[Edit] = []

    def do(self, edit: Edit, joined: bool = False) -> None:
        """A `joined` edit is undone together with the one before it."""
        if edit:
            reverse = self._apply(edit)
            self.undos.append(Edit.merged([reverse, self.undos.pop()]) if joined and self.undos else reverse)
            self.redos.clear()

    def undo(self) -> None:
        if self.undos:
            self.redos.append(self._apply(self.undos.pop()))

    def redo(self) -> None:
        if self.redos:
            self.undos.append(self._apply(self.redos.pop()))

    def _apply(self, edit: Edit) -> Edit:
        reverse = self.sketch.apply(edit)
        for listener in self.listeners:
            listener(edit, reverse)
        return reverse
