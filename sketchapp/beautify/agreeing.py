"""Makes lines of type agree with each other: writing of one size gets one type size, margin and baseline.

Each line follows lines that were written before it, so new writing leaves what is there, unless it needs the room.
"""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import shapely

from sketchapp.beautify import typesetting
from sketchapp.beautify.graph import remembered
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box
from sketchapp.recognition.reading import Item
from sketchapp.render.fonts import text_width

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_PAGE = 1400.0  # pixels round a line, within which others lend it their sizes
_FIRST_LINES, _LATEST_LINES = 12, 12  # of those, so that a line's cost does not grow with the page
_REACHES = (6.0, 24.0)  # type sizes within which a line is followed; the further is tried if the nearer has none
# The ratio within which writing is of one size: for a character or two, and for a whole line, whose size is surer.
_LIKE_LABEL, _LIKE_LINE = 2.1, 1.5
_TYPE_SHARE = 0.89  # of the size that the writing suggests, so that its more cramped lines have room too
# The ratio by which a size may be off that: at first, and once this many more lines have taken it.
_FIRST_LEEWAY, _LATER_LEEWAY, _SETTLED = 1.18, 1.33, 6
_RATHER_SMALL = 1.1  # type that is too small still has room, so it may be this much further off
_GUESSED_SMALL, _OUTWEIGHED = 0.82, 3  # a size gives way sooner to a line that says this many times as much
_USE_COUNTS = 0.15  # how much being used more makes up for being further off, as a ratio of logarithms
_MOST_ENLARGED = 1.75  # even for those: digits under a heading are not of its size
_MOST_SPREAD = 1.3  # times the size that a line's own ink has room for
_FEWEST_POINTED_AT = 4  # characters; arrows to a shorter word mean all of it
_MOST_OVERRUN = 3.0  # type sizes by which it may then be longer than its ink
_WHOLE_LINE = 12  # characters
_LONGEST_CHAIN = 40  # lines that are followed back, so that a line's cost does not grow with the page
_SAME_MARGIN = 0.65  # type sizes by which left edges may differ and still be meant as one
_SAME_MIDDLE = 0.45  # the same for the middles of single characters
_SAME_LEVEL = 0.35  # the same for the lines of one row


@dataclass
class _TypeSize:
    """A type size that is in use, and how large the writing that took it was."""

    size: float = 0.0
    weight: float = 0.0
    log_sum: float = 0.0
    lines: int = 0
    usual: float = 0.0  # the mean size of that writing

    def take(self, line: Writing) -> None:
        """The size holds until the writing has shown it to be plainly too large or too small."""
        weight = _weight(line)
        was_a_guess = _OUTWEIGHED * self.weight < weight
        self.lines += 1
        self.weight += weight
        self.log_sum += weight * math.log(line.written)
        self.usual = math.exp(self.log_sum / self.weight)
        ideal = _TYPE_SHARE * self.usual
        leeway = _FIRST_LEEWAY + (_LATER_LEEWAY - _FIRST_LEEWAY) * min((self.lines - 1) / _SETTLED, 1)
        least = _GUESSED_SMALL if was_a_guess else 1 / (leeway * _RATHER_SMALL)
        if not least * ideal < self.size < leeway * ideal:
            self.size = typesetting.stepped(ideal, line.pixel)

    def suits(self, line: Writing) -> bool:
        sureness = min(_weight(line), self.weight)
        ratio = _LIKE_LABEL + (_LIKE_LINE - _LIKE_LABEL) * sureness
        return self.usual / min(ratio, _MOST_ENLARGED) < line.written < self.usual * ratio

    def appeal(self, line: Writing) -> float:
        """Greater for a size that is much used, and for one near the line's own."""
        return _USE_COUNTS * math.log(self.lines) - abs(math.log(line.written / self.usual))


def _weight(line: Writing) -> float:
    """How much the line says about the size of its writing, up to 1."""
    characters = 1 if line.is_rewritten else max(len(line.text), 1)
    return min(characters / _WHOLE_LINE, 1)


@remembered
def _as_written(diagram: "Diagram", text: Item) -> Writing:
    line = typesetting.writing_of(text.text or "", diagram.ink(text))._replace(is_rewritten=text.pinned)
    if stored := diagram.stored_type(text):  # its ink may have been gathered or stretched since, but its type stands
        size = stored[0].size
        return line._replace(written=size / _TYPE_SHARE, pixel=size / typesetting.stepped(size, 1), is_rewritten=True)
    return line


@remembered
def _followed(diagram: "Diagram", text: Item) -> Item | None:
    line = _as_written(diagram, text)
    for reach in _REACHES:
        near = diagram.earlier_near(line.box.grown(reach * line.written), text)
        if earlier := [other for other in near if other.text]:
            return min(earlier, key=lambda other: _apart(line.box, diagram.box(other)))
    return None


def _apart(first: Box, second: Box) -> float:
    """Lines of one list or paragraph begin close together."""
    return abs(first.corner - second.corner)


def agreed(diagram: "Diagram", text: Item) -> Writing:
    """The line with the size, margin and level of those that it follows."""
    wanted = _page_size(diagram, text)
    size = _with_room(diagram, text, _as_written(diagram, text), wanted)
    chain = [text]
    while len(chain) < _LONGEST_CHAIN and (earlier := _followed(diagram, chain[-1])):
        chain.append(earlier)
    margins: list[float] = []
    levels: list[float] = []
    middles: list[float] = []
    for line in (_as_written(diagram, item) for item in reversed(chain)):
        margin = _shared(margins, line.centre.real - line.length / 2, _SAME_MARGIN * size)
        middle = _shared(middles, line.centre.real, _SAME_MIDDLE * size) if len(line.text) == 1 else line.centre.real
        level = _shared(levels, line.centre.imag, _SAME_LEVEL * size)
    line = line._replace(size=size, wanted=wanted)
    if len(line.text) == 1:  # a column of digits or letters lines up by their middles
        margin = middle - text_width(line.text, size) / 2
    return line._replace(margin=margin, centre=complex(middle, level)) if line.turn == 1 else line


@remembered
def _page_size(diagram: "Diagram", text: Item) -> float:
    """The size that the line takes from those before it on its part of the page.

    The first of them count as well as the latest, so that all its neighbours start from the same sizes.
    """
    line = _as_written(diagram, text)
    earlier = [other for other in diagram.earlier_near(line.box.grown(_PAGE * line.pixel), text) if other.text]
    del earlier[_FIRST_LINES:-_LATEST_LINES]
    sizes: list[_TypeSize] = []
    for other in earlier:
        _shared_size(sizes, _as_written(diagram, other))
    return _shared_size(sizes, line)


def _with_room(diagram: "Diagram", text: Item, line: Writing, wanted: float) -> float:
    """The wanted size, or the largest below it that fits. A cramped line may spread over blank paper beside it."""
    if _is_pointed_along(diagram, text, line):
        return typesetting.stepped(line.length / text_width(line.text, 1), line.pixel)
    if wanted <= line.largest:
        return wanted
    size = min(wanted, typesetting.stepped(_MOST_SPREAD * line.largest, line.pixel, down=True))
    overrun = max(text_width(line.text, size) - line.length, 0)
    beside = Box.at(line.box.centre, line.box.width + 2 * overrun, min(line.box.height, size) / 2)
    others = (other for other in diagram.near(beside) if other.key != text.key)
    may_spread = line.turn == 1 and overrun < _MOST_OVERRUN * size
    is_free = may_spread and not any(ink_lines(diagram, other).intersects(shapely.box(*beside)) for other in others)
    return size if is_free else typesetting.stepped(line.largest, line.pixel, down=True)


def _is_pointed_along(diagram: "Diagram", text: Item, line: Writing) -> bool:
    """Whether arrows point at different characters of one word, which must then be as long as its ink."""
    if " " in line.text or len(line.text) < _FEWEST_POINTED_AT or line.turn != 1 or line.is_rewritten:
        return False
    arrows = (other for other in diagram.reading.referrers(text) if other.target in text.strokes)
    tips = [tip for arrow in arrows if line.box.left < (tip := diagram.traced(arrow).shaft[-1].real) < line.box.right]
    return bool(tips) and max(tips) - min(tips) > line.length / 2


def _shared_size(in_use: list[_TypeSize], line: Writing) -> float:
    """The size in use that appeals most among those that suit the line, or else its own."""
    suiting = [each for each in in_use if each.suits(line)]
    if suiting:
        shared = max(suiting, key=lambda each: each.appeal(line)) if len(suiting) > 1 else suiting[0]
    else:
        shared = _TypeSize()
        if any(map(str.isalnum, line.text)):  # a speck sets no size
            in_use.append(shared)
        if line.is_rewritten:  # it stands for the lines that took its size before
            shared.take(line._replace(is_rewritten=False))
    if not (line.is_rewritten and shared.weight):
        shared.take(line)
    return shared.size


def _shared(in_use: list[float], own: float, within: float) -> float:
    """The nearest of those in use, if it is near enough. Otherwise `own`, which is then in use too."""
    nearest = min(in_use, key=lambda other: abs(other - own), default=own)
    if in_use and abs(nearest - own) < within:
        return nearest
    in_use.append(own)
    return own
