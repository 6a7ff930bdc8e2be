"""Makes lines of type agree with each other: writing of one size gets one type size, margin and baseline.

Each line follows the nearest like line that was written before it, so new writing never changes what is there.
"""

from typing import TYPE_CHECKING

from sketchapp.beautify import typesetting
from sketchapp.beautify.graph import remembered
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box
from sketchapp.recognition.reading import Item

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_REACH = 7.0  # type sizes within which a line is followed
_LIKE_SIZE, _LIKE_LABEL = 1.5, 1.9  # the ratio within which two lines' writing is of one size; for short labels
_SHORT = 4  # characters: fewer say little of their size
_LONGEST_CHAIN = 40  # lines that are followed back, so that a line's cost does not grow with the page
_SAME_MARGIN = 0.7  # type sizes by which left edges may differ and still be meant as one
_SAME_LEVEL = 0.35  # the same for the lines of one row


@remembered
def _as_written(diagram: "Diagram", text: Item) -> Writing:
    return typesetting.writing_of(text.text or "", diagram.ink(text))


def _is_like(line: Writing, size: float) -> bool:
    ratio = _LIKE_LABEL if len(line.text) < _SHORT else _LIKE_SIZE
    return size / ratio < line.written < size * ratio


@remembered
def _followed(diagram: "Diagram", text: Item) -> Item | None:
    line = _as_written(diagram, text)
    earlier = (
        other for other in diagram.near(line.box.grown(_REACH * line.size)) if other.key < text.key and other.text
    )
    like = [other for other in earlier if _is_like(line, _as_written(diagram, other).written)]
    return min(like, key=lambda other: _apart(line.box, diagram.box(other)), default=None)


def _apart(first: Box, second: Box) -> float:
    """Lines of one list or paragraph begin close together."""
    return abs(first.corner - second.corner)


def agreed(diagram: "Diagram", text: Item) -> Writing:
    """The line with the size, margin and level of those that it follows."""
    chain = [text]
    while len(chain) < _LONGEST_CHAIN and (earlier := _followed(diagram, chain[-1])):
        chain.append(earlier)
    lines = [_as_written(diagram, item) for item in reversed(chain)]
    sizes: list[float] = []  # in use so far, the latest last
    margins: list[float] = []
    levels: list[float] = []
    for line in lines:
        size = next((size for size in reversed(sizes) if _is_like(line, size) and size <= line.largest), line.size)
        sizes += [size] * (size not in sizes)
        margin = _shared(margins, line.centre.real - line.length / 2, _SAME_MARGIN * size)
        level = _shared(levels, line.centre.imag, _SAME_LEVEL * size)
    if line.turn != 1:
        return line._replace(size=size)
    return line._replace(size=size, margin=margin, centre=complex(line.centre.real, level))


def _shared(in_use: list[float], own: float, within: float) -> float:
    """The nearest of those in use, if it is near enough. Otherwise `own`, which is then in use too."""
    nearest = min(in_use, key=lambda other: abs(other - own), default=own)
    if in_use and abs(nearest - own) < within:
        return nearest
    in_use.append(own)
    return own
