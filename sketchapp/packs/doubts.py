"""What an export of meaning cannot vouch for. Its reader cannot see the ink, so a guess must not pass for a fact."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.notation import plain
from sketchapp.recognition.reading import Item

DOUBT_MARK = " (?)"  # follows a doubtful name
_MOST_NAMED = 4  # in one message


class Doubt(NamedTuple):
    """Something that an export would rest on, and why it is not certain."""

    item: Item
    place: Box
    reason: str  # a clause, such as 'the name "A" is unsure'

    @property
    def sentence(self) -> str:
        """The reason, beginning with a capital."""
        return self.reason[0].upper() + self.reason[1:]

    def __str__(self) -> str:
        return f"{self.reason} near x {self.place.centre.real:.0f}, y {self.place.centre.imag:.0f}"


class DoubtError(SketchError):
    """Refuses an export, naming its first few doubts."""

    def __init__(self, doubts: list[Doubt]) -> None:
        more = f"; and {len(doubts) - _MOST_NAMED} more" if len(doubts) > _MOST_NAMED else ""
        super().__init__(
            f"the result would rest on a doubt: {'; '.join(map(str, doubts[:_MOST_NAMED]))}{more}. "
            "Settle it by exporting from the app, or take the best guess with --guess"
        )


def unmarked(text: str) -> str:
    """The text without the marks that flag doubtful words."""
    return text.replace(DOUBT_MARK, "")


def is_settled(item: Item) -> bool:
    """Whether the user has said what it is. Text that they only called text still has the reader's alternatives."""
    return item.pinned and not (item.is_text and (item.alternatives or item.type_anyway))


def is_unsure(diagram: Diagram, item: Item) -> bool:
    """`diagram` is as the canvas has it. Text is unsure unless the canvas would type all of it, given room."""
    if is_settled(item):
        return False
    if not item.is_text:
        return not is_sure(item)
    if item.keep_ink and item.alternatives:  # the user's wish says nothing of whether it was read right
        return not is_sure(
            replace(item, confidence=min(item.word_confidences, default=item.alternatives[0].probability))
        )
    return not (is_sure(item) and diagram.writing(item))


def named(item: Item) -> str:
    """How a message refers to the item."""
    name = plain(item.text or "")
    return f'the name "{name}"' if item.is_text else f'the symbol "{item.label}"'


def unsure_among(diagram: Diagram, items: Iterable[Item]) -> list[Doubt]:
    """A doubt for each of these items that is unsure."""
    return [Doubt(item, diagram.box(item), f"{named(item)} is unsure") for item in items if is_unsure(diagram, item)]


def all_unsure(diagram: Diagram) -> list[Doubt]:
    return unsure_among(diagram, diagram.reading)


@dataclass(frozen=True)
class Computed:
    """An export that is worked out from the diagram, so that a doubt cannot be marked in it and it is refused."""

    write: Callable[[Any], str]
    doubts: Callable[[Any], list[Doubt]] = all_unsure

    def __call__(self, diagram: Diagram) -> str:
        return self.write(diagram)
