"""What notes are made of, whatever format they are then written in."""

from typing import NamedTuple

from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Item
from sketchapp.render.scene import Photo


class Words(NamedTuple):
    """A run of text in one style."""

    text: str  # with any maths as LaTeX between dollars
    strong: bool = False  # underlined or ringed
    struck: bool = False


class Ink(NamedTuple):
    """Writing that cannot be vouched for, or a small drawing within a line."""

    strokes: tuple[Stroke, ...]
    guess: str  # at what it says; empty if there is none
    line_height: float


Spans = tuple[Words | Ink, ...]


class Heading(NamedTuple):
    """A title, or the title of a section."""

    spans: Spans
    level: int  # from 1


class Paragraph(NamedTuple):
    """Lines that belong together, and have no bullet."""

    lines: tuple[Spans, ...]  # broken where the writer meant a break, and not where the room ran out


class ListItem(NamedTuple):
    """A list is a run of these."""

    lines: tuple[Spans, ...]
    depth: int  # from 0
    number: int | None = None
    ticked: bool | None = None  # None if it has no tick box


class Formula(NamedTuple):
    """Maths that has a line to itself."""

    latex: str


class Code(NamedTuple):
    """Lines of a program."""

    lines: tuple[str, ...]  # indented


class Table(NamedTuple):
    """Its first row is taken for its head."""

    rows: tuple[tuple[Spans, ...], ...]
    box: Box


class Figure(NamedTuple):
    """Drawings or a picture, with the writing that labels them."""

    items: tuple[Item, ...]
    box: Box
    line_height: float  # of the writing round it
    labels: tuple[str, ...]  # the writing in it that is sure, in reading order
    is_graph: bool  # whether it is nothing but sure nodes, edges and their names
    outline: tuple[ListItem, ...]  # if it is a tree
    photos: tuple[Photo, ...] = ()  # that it is drawn on


class Divider(NamedTuple):
    """A line that is ruled across the page."""

    box: Box


Block = Heading | Paragraph | ListItem | Formula | Code | Table | Figure | Divider
