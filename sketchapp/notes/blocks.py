"""What notes are made of, whatever format they are then written in."""

from typing import NamedTuple

from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Item
from sketchapp.render.scene import Photo


class Words(NamedTuple):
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
    spans: Spans
    level: int  # from 1


class Paragraph(NamedTuple):
    lines: tuple[Spans, ...]  # broken where the writer meant a break, and not where the room ran out


class ListItem(NamedTuple):
    lines: tuple[Spans, ...]
    depth: int  # from 0
    number: int | None = None
    ticked: bool | None = None  # None if it has no tick box


class Formula(NamedTuple):
    latex: str


class Code(NamedTuple):
    lines: tuple[str, ...]  # indented


class Table(NamedTuple):
    rows: tuple[tuple[Spans, ...], ...]
    box: Box


class Figure(NamedTuple):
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
