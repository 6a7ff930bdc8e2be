"""What a domain provides."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.vocabulary import Vocabulary
from sketchapp.render.scene import Mark

# The headings of the list of packs, in order.
EVERYDAY, SOFTWARE, MATHS, ADDED, OWN = GROUPS = ("Everyday", "Software", "Maths and circuits", "Added", "Your own")

Inputs = Mapping[str, str]  # what the user has set in the meaning panel, by the name of each control
Settings = Mapping[str, str | None]  # changes to the inputs; None clears one


class Problem(NamedTuple):
    """A fault in the diagram. Tapping it shows the place."""

    message: str
    place: Box


class Switch(NamedTuple):
    """On the canvas, left of `place`. Unless `sets` says otherwise, its name is among the inputs while it is on."""

    name: str
    place: complex
    on: bool
    sets: Settings | None = None


class Button(NamedTuple):
    """Changes some inputs when it is tapped."""

    text: str
    sets: Settings | None  # None greys it out


class Buttons(NamedTuple):
    """Side by side."""

    buttons: tuple[Button, ...]


class Choice(NamedTuple):
    """The chosen option goes into the inputs, or if it is `stored` into the sketch's options, where it is saved."""

    name: str
    title: str
    options: tuple[str, ...]
    chosen: str
    stored: bool = False


class Field(NamedTuple):
    """A line of text, typed or written."""

    name: str
    title: str
    hint: str = ""


Control = Buttons | Choice | Field


@dataclass(frozen=True)
class Insight:
    """What a diagram means, for showing beside it."""

    lines: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    current_row: int | None = None
    switches: list[Switch] = field(default_factory=list)
    overlay: list[Mark] = field(default_factory=list)  # drawn on the canvas
    controls: list[Control] = field(default_factory=list)
    pictures: list[list[Mark]] = field(default_factory=list)  # each is shrunk, if need be, to the panel's width
    title: str = ""
    parts: list["Insight"] = field(default_factory=list)  # further sections, such as one for each of several figures

    def sections(self) -> list["Insight"]:
        """Itself, and then its parts at every depth."""
        return [self, *(section for part in self.parts for section in part.sections())]


@dataclass(frozen=True)
class Pack:
    """A notation: its symbols, how they are read and drawn, and what they mean."""

    name: str
    rank: int  # its place within its group
    title: str
    summary: str
    vocabulary: Vocabulary
    demo: Callable[[DemoPen], None]
    # These, and `fit`, are given an instance of `diagram`.
    explain: Callable[[Any, Inputs], Insight]
    exports: Mapping[str, Callable[[Any], str]]
    diagram: type[Diagram] = Diagram
    group: str = EVERYDAY
    # The chance that a page is in this notation, from its shapes alone. Above one half it outranks every head.
    fit: Callable[[Any], float] | None = None
    composer: str | None = None  # a module whose KINDS draw pages to train the pack's own head on
    base: str | None = None  # the pack that a user's own was built on
