"""What a sketch holds besides ink and corrections."""

from dataclasses import dataclass, replace

from sketchapp.errors import SketchError
from sketchapp.ink.stroke import MAX_COORDINATE, Placement


@dataclass(frozen=True)
class Note:
    """Typed text, perhaps of several lines."""

    text: str
    corner: complex  # top left
    size: float = 20.0
    colour: str | None = None

    def __post_init__(self) -> None:
        if not (abs(self.corner) <= 2 * MAX_COORDINATE and 0 < self.size <= MAX_COORDINATE):
            raise SketchError("typed text has an impossible place or size")

    def moved(self, by: Placement) -> "Note":
        return replace(self, corner=self.corner * by.scale + by.shift, size=self.size * by.scale)


@dataclass(frozen=True)
class Tweak:
    """Where tidying put an item's clean form, relative to its ink so that it follows a move or a resize."""

    strokes: tuple[int, ...]
    corners: tuple[complex, complex] | None = None  # of a node, in shares of its ink's box
    text_size: float | None = None  # in the writer's pixels
    shift: complex = 0j  # of text, likewise
