"""What the recogniser thread is told, and what it reports unasked."""

from typing import TYPE_CHECKING, NamedTuple

from sketchapp.document.records import Note
from sketchapp.document.sketch import Edit
from sketchapp.editing.drafts import Draft
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Change, Item
from sketchapp.render.scene import Mark

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.loading import LoadedPack


class UseLanguage(NamedTuple):
    """Read all handwriting again, in this language."""

    language: str


class UseLearnt(NamedTuple):
    """Go on with models that have learnt more."""

    loaded: "LoadedPack"


Order = Edit | UseLanguage | UseLearnt


class Piece(NamedTuple):
    """An item with the ink that it was made from, by which a stale one is known."""

    item: Item
    ink: tuple[Stroke, ...]
    marks: tuple[Mark, ...] | None  # None if it stays ink
    box: Box


class SetNote(NamedTuple):
    """Typed text, and its lines if its node has set them elsewhere than where it was typed."""

    note: Note
    marks: tuple[Mark, ...] | None


class Looks(NamedTuple):
    """How some items are now shown, and what each would be as an element."""

    pieces: list[Piece]
    drafts: list[Draft]
    notes: dict[int, SetNote]


class Suggestion(NamedTuple):
    """The ink looks like a job for this pack."""

    pack: str


class PackInUse(NamedTuple):
    """The changes that follow were read with this pack."""

    loaded: "LoadedPack"
    wanted: str  # the sketch's own, which may be missing


Report = Change | Looks | Suggestion | PackInUse | SketchError
