"""A sketch, and the edits that change it."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from sketchapp.document import codec
from sketchapp.document.elements import Element
from sketchapp.document.records import Content, Image, Note, Sheet
from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Change, Correction, Reading
from sketchapp.render.scene import extent

VERSION = 2  # of the file format
FIRST_VERSION = "first version"  # a fact of sketches that were begun in an earlier one
CONTENT: dict[type, str] = {Stroke: "strokes", Note: "notes", Image: "images"}  # the table for each kind
NUMBERED = (*CONTENT.values(), "pages", "corrections", "elements")  # the tables that share the series of ids
TABLES = (*NUMBERED, "depths", "groups", "blobs", "options", "facts")


def blob_name(data: bytes) -> str:
    """A file is stored under the hash of its content."""
    return hashlib.sha256(data).hexdigest()


@dataclass(frozen=True)
class Edit:
    """New values by key for each of the sketch's tables; None takes a key out."""

    name: str
    strokes: Mapping[int, Stroke | None] = field(default_factory=dict)
    notes: Mapping[int, Note | None] = field(default_factory=dict)
    images: Mapping[int, Image | None] = field(default_factory=dict)
    pages: Mapping[int, Sheet | None] = field(default_factory=dict)
    corrections: Mapping[int, Correction | None] = field(default_factory=dict)
    elements: Mapping[int, Element | None] = field(default_factory=dict)
    depths: Mapping[int, int | None] = field(default_factory=dict)
    groups: Mapping[int, int | None] = field(default_factory=dict)
    blobs: Mapping[str, bytes | None] = field(default_factory=dict)
    options: Mapping[str, str | None] = field(default_factory=dict)
    facts: Mapping[str, str | None] = field(default_factory=dict)
    keeps_reading: bool = False  # nothing has been drawn or erased, so the ink round about is not read again
    is_drawing: bool = False  # its strokes have just come from the pen
    glides: bool = False  # what it moves is shown gliding there

    def __bool__(self) -> bool:
        return any(getattr(self, table) for table in TABLES)

    @cached_property
    def content(self) -> dict[int, Content | None]:
        return {key: value for table in CONTENT.values() for key, value in getattr(self, table).items()}

    @classmethod
    def of_content(cls, name: str, sketch: "Sketch", content: Mapping[int, Content | None], **rest: Any) -> "Edit":
        """`rest` has any other tables."""
        tables: dict[str, Any] = {table: {} for table in CONTENT.values()}
        for key, value in content.items():
            if known := value or sketch.content(key):
                tables[CONTENT[type(known)]][key] = value
        return cls(name, **tables, **rest)

    @classmethod
    def between(cls, name: str, before: "Sketch", after: "Sketch") -> "Edit":
        """The edit that gives `before` the content and the pack of `after`. Records that are saved alike are equal."""

        def changes(table: str) -> dict[Any, Any]:
            old, new, saved = getattr(before, table), getattr(after, table), codec.TABLES[table].encode
            changed = {
                key: value
                for key, value in new.items()
                if key not in old or (old[key] is not value and saved(old[key]) != saved(value))
            }
            return changed | dict.fromkeys(old.keys() - new.keys())

        tables: dict[str, Any] = {table: changes(table) for table in TABLES}
        tables["facts"] = {} if before.pack == after.pack else {"pack": after.pack}
        return cls(name, **tables)

    @classmethod
    def merged(cls, edits: Sequence["Edit"]) -> "Edit":
        """One edit that does what these do in turn."""
        tables: dict[str, Any] = {
            table: {key: value for edit in edits for key, value in getattr(edit, table).items()} for table in TABLES
        }
        return cls(edits[0].name, **tables, keeps_reading=all(edit.keeps_reading for edit in edits))


class Sketch:
    """Tables of immutable records, by key. Change them only through `apply`, which keeps the indexes true."""

    def __init__(self, strokes: Iterable[Stroke] = (), notes: Iterable[Note] = ()) -> None:
        self.strokes = {stroke.id: stroke for stroke in strokes}
        self.next_id = max(self.strokes, default=-1) + 1
        self.notes = {self.new_id(): note for note in notes}
        self.images: dict[int, Image] = {}
        self.pages: dict[int, Sheet] = {}
        self.corrections: dict[int, Correction] = {}
        self.elements: dict[int, Element] = {}
        self.depths: dict[int, int] = {}  # content that has been brought forward or sent back; see `depth`
        self.groups: dict[int, int] = {}  # content that is selected together has the same number
        self.blobs: dict[str, bytes] = {}  # the files of pictures and PDFs, by `blob_name`
        self.options: dict[str, str] = {}  # the choices that packs offer
        self.facts: dict[str, str] = {"id": uuid.uuid4().hex}
        self.unknown: dict[str, dict[str, Any]] = {}  # tables and fields from a later version, kept as they were read
        self.reading = Reading()

    def new_id(self) -> int:
        """Uses one up."""
        self.next_id += 1
        return self.next_id - 1

    @property
    def pack(self) -> str | None:
        return self.facts.get("pack")

    @property
    def first_version(self) -> int:
        """The version of the format that it was first saved in."""
        return int(said) if (said := self.facts.get(FIRST_VERSION, "")).isdecimal() else VERSION

    def in_order(self) -> list[Stroke]:
        """The strokes, as they were drawn."""
        return [self.strokes[key] for key in sorted(self.strokes)]

    def content(self, key: int) -> Content | None:
        """The stroke, typed text or picture with this id."""
        return self.strokes.get(key) or self.notes.get(key) or self.images.get(key)

    def all_content(self) -> dict[int, Content]:
        return {key: value for table in CONTENT.values() for key, value in getattr(self, table).items()}

    def depth(self, key: int) -> int:
        """Content is painted in this order: as it was made, unless the user has reordered it."""
        return self.depths.get(key, key)

    def copy(self) -> "Sketch":
        """Records are immutable, so the copy shares them."""
        twin = Sketch()
        for table in TABLES:
            setattr(twin, table, dict(getattr(self, table)))
        twin.next_id, twin.reading, twin.unknown = self.next_id, self.reading.copy(), self.unknown
        return twin

    @cached_property
    def index(self) -> SpatialIndex:
        """Of all content."""
        index = SpatialIndex()
        index.update({key: extent(content.marks) for key, content in self.all_content().items()})
        return index

    def strokes_in(self, box: Box) -> list[Stroke]:
        """Those whose boxes meet this one, in drawing order."""
        return [self.strokes[key] for key in sorted(self.index.meeting(box)) if key in self.strokes]

    @cached_property
    def _element_ids(self) -> dict[int, int]:
        return {stroke: key for key, element in self.elements.items() for stroke in element.strokes}

    def element_of(self, stroke: int) -> Element | None:
        """The element that this stroke or typed text belongs to."""
        return self.elements.get(self._element_ids.get(stroke, -1))

    def is_whole(self, element: Element) -> bool:
        """Whether none of its ink or text has been erased."""
        return all(stroke in self.strokes or stroke in self.notes for stroke in element.strokes)

    def apply(self, edit: Edit) -> Edit:
        """Returns the edit that reverses it."""
        reverse: dict[str, Any] = {}
        for name in TABLES:
            if changes := getattr(edit, name):
                table = getattr(self, name)
                reverse[name] = {key: table.pop(key, None) for key in changes}
                table.update((key, value) for key, value in changes.items() if value is not None)
                if name in NUMBERED:
                    self.next_id = max(self.next_id, max(changes) + 1)
        if "index" in self.__dict__:
            self.index.update({key: extent(each.marks) for key, each in edit.content.items() if each}, edit.content)
        if "_element_ids" in self.__dict__ and edit.elements:
            for key, old in reverse["elements"].items():
                for stroke in old.strokes if old else ():
                    if self._element_ids.get(stroke) == key:
                        del self._element_ids[stroke]
            self._element_ids.update((each, key) for key, new in edit.elements.items() if new for each in new.strokes)
        if accepted := [each.item for each in edit.elements.values() if each and each.item.accepted]:
            self.reading.apply(Change([], [item for item in accepted if self.strokes.keys() >= set(item.strokes)]))
        return Edit(edit.name, **reverse, keeps_reading=edit.keeps_reading, glides=edit.glides)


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
