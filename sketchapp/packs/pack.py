"""What a domain provides."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.recognition.vocabulary import Vocabulary
from sketchapp.render.scene import Mark


class Problem(NamedTuple):
    message: str
    place: Box


class Switch(NamedTuple):
    name: str
    place: complex
    on: bool


@dataclass(frozen=True)
class Insight:
    """What a diagram means, for showing beside it."""

    lines: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    table: list[list[str]] = field(default_factory=list)
    current_row: int | None = None
    switches: list[Switch] = field(default_factory=list)
    overlay: list[Mark] = field(default_factory=list)


@dataclass(frozen=True)
class Pack:
    name: str
    rank: int  # its place in menus
    title: str
    summary: str
    vocabulary: Vocabulary
    demo: Callable[[DemoPen], None]
    # These are given an instance of `diagram`, and the names of the switches that are on.
    explain: Callable[[Any, Set[str]], Insight]
    exports: Mapping[str, Callable[[Any], str]]
    diagram: type[Diagram] = Diagram
