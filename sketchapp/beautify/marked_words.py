"""Sets a line word by word, so that what was drawn on some of its words stays on them."""

import itertools
import math
import statistics
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchapp.beautify import claims
from sketchapp.beautify.graph import remembered
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box, as_line
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role
from sketchapp.render.fonts import text_width
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_MARK_REACH = 0.7  # of a line's height: how far above or below it a mark on its words may lie
_ON_WORDS = ("underline", "strike")  # these mind where the words are even at the ends of a line
_HIGHLIGHT_BAND = 0.4  # of a line's height: the middle part that a highlight must reach to be on that line
_MOST_OF_WORD = 0.55  # of its width
_ODD_GAP, _PARTED = 2.0, 0.2  # times the line's usual gap between words: a wide one, and the least that is one
# The rest are in type sizes.
_WIDE_GAP, _NARROWEST_ODD_GAP = 2.2, 1.7
_BESIDE_MARK = 0.3  # a word this near a mark's end is held by it too
_LEAST_SPACE, _SPACE, _WIDEST_SPACE = 0.18, 0.28, 0.6
_FURTHEST_PUSH = 0.45  # by which a held word may give way to a crowded neighbour


@remembered
def marks_on(diagram: "Diagram", text: Item) -> dict[int, Box]:
    """What depends on where the line's words are: rings, rules, braces, pointers and highlights.

    Each is given by its first stroke, with the box of the part of it that is by the line.
    """
    box = diagram.box(text)
    band = Box.at(box.centre, box.width, (1 + 2 * _MARK_REACH) * box.height)
    parts = {
        other.key: ink_lines(diagram, other).intersection(shapely.box(*band))
        for other in diagram.near(band)
        if _minds_words(diagram, other, text, band)
    }
    middle = shapely.box(*Box.at(box.centre, box.width, _HIGHLIGHT_BAND * box.height))
    for stroke in diagram.highlights(box.grown(box.height)):
        parts[stroke.id] = as_line(stroke.points).buffer(stroke.width / 2).intersection(middle)
    return {key: Box(*part.bounds) for key, part in parts.items() if not part.is_empty}


def is_marked(diagram: "Diagram", text: Item, but_for: Item) -> bool:
    """Whether anything other than this depends on where the line's words are."""
    return any(key != but_for.key for key in marks_on(diagram, text))


def _minds_words(diagram: "Diagram", other: Item, text: Item, band: Box) -> bool:
    """A frame round the whole line does not mind where each word is, nor does a connector at either end of it."""
    box, own = diagram.box(text), diagram.box(other)
    if other.is_text or (own.grown(box.height / 3).encloses(box) and other.label != "table"):
        return False
    middle = Box.at(band.centre, band.width - 2 * min(box.height, box.width / 3), band.height)
    if other.label in _ON_WORDS:
        is_on_whole_line = own.left < middle.left and own.right > middle.right  # it is ruled to wherever the type goes
        return not is_on_whole_line and own.top < band.bottom and own.bottom > box.top
    if diagram.symbol(other).role is Role.NODE and any(own.encloses(each.box) for each in diagram.ink(text)):
        return other.label != "table" or claims.cuts(ink_lines(diagram, other), box)
    if diagram.symbol(other).role in CONNECTORS and text not in diagram.ends(other):
        points_here = not diagram.owner(text) and any(map(middle.holds, diagram.traced(other).shaft[[0, -1]]))
        return points_here or claims.cuts(ink_lines(diagram, other), box)
    return claims.cuts(ink_lines(diagram, other), box if other.label == "table" else middle)


def word_boxes(diagram: "Diagram", text: Item, line: Writing) -> list[Box] | None:
    """Each word's ink, seen with the line's type turned level. None if the words' ink is not known."""
    if not all(word.strokes for word in text.words) or [word.text for word in text.words] != split_words(line.text):
        return None
    inks = ([diagram.strokes[stroke].points for stroke in word.strokes] for word in text.words)
    return [Box.around(np.concatenate(ink) / line.turn) for ink in inks]


def held_words(diagram: "Diagram", text: Item, line: Writing) -> list[int]:
    """The places of the words that must stay on their ink."""
    boxes = word_boxes(diagram, text, line._replace(turn=1 + 0j)) or []
    marks = [mark.grown(_BESIDE_MARK * line.size) for mark in marks_on(diagram, text).values()]
    return [
        at for at, box in enumerate(boxes) if any(mark.left < box.right and box.left < mark.right for mark in marks)
    ]


def with_those_run_into(diagram: "Diagram", text: Item, line: Writing, inked: list[int]) -> list[int]:
    """The places of these words, and of any that no gap parts from one. Their strokes may be shared out wrongly, which
    would show a letter twice or not at all.
    """
    boxes = word_boxes(diagram, text, line.sloping()) or []
    gaps = [following.left - box.right for box, following in itertools.pairwise(boxes)]
    joined = {
        word
        for at, gap in enumerate(gaps)
        if gap < _PARTED * statistics.median(gaps) and (at in inked or at + 1 in inked)
        for word in (at, at + 1)
    }
    return sorted({*inked, *joined})


def has_split_word(diagram: "Diagram", text: Item, line: Writing, but_for: Collection[int]) -> bool:
    """Whether a ring or a strike takes in just part of a word or formula, which type could not keep it on."""
    boxes = word_boxes(diagram, text, line._replace(turn=1 + 0j)) or [diagram.box(text)]
    words = [box for at, box in enumerate(boxes) if at not in but_for]
    for other in filter(None, map(diagram.reading.items.get, marks_on(diagram, text))):
        if other.label == "strike" or diagram.symbol(other).role is Role.NODE:
            mark = diagram.box(other)
            if any(word.holds(mark.centre) and mark.width < _MOST_OF_WORD * word.width for word in words):
                return True
    return False


def wide_gaps(boxes: list[Box], line: Writing) -> list[int]:
    """The places of words that stand far from the one before, as in another column, and must not be closed up."""
    gaps = [following.left - box.right for box, following in itertools.pairwise(boxes)]
    usual = statistics.median_low(gaps) if len(gaps) > 1 else math.inf
    widest = min(_WIDE_GAP * line.written, max(_ODD_GAP * usual, _NARROWEST_ODD_GAP * line.written))
    return [at for at, gap in enumerate(gaps, 1) if gap > widest]


def word_by_word(
    text: Item, line: Writing, boxes: list[Box], held: Collection[int], inked: Collection[int]
) -> list[Text] | None:
    """Every word, in one size and on one baseline. None if they have no room.

    Held words are centred on their ink, and inked ones take up just their ink's room. Each run of other words starts
    where it was written, and is evenly spaced.
    """
    size, fixed = line.size, {*held, *inked}
    widths = [
        box.width if at in inked else text_width(word.text, size)
        for at, (word, box) in enumerate(zip(text.words, boxes, strict=True))
    ]
    starts = sorted({0, len(boxes), *wide_gaps(boxes, line), *fixed, *(at + 1 for at in fixed)})
    lefts: list[float] = []
    for first, end in itertools.pairwise(starts):
        if first in fixed:
            lefts.append(boxes[first].centre.real - widths[first] / 2)
            continue
        left = line.margin if first == 0 and line.margin is not None else boxes[first].left
        spare = (boxes[end - 1].right - left - sum(widths[first:end])) / max(end - first - 1, 1)
        space = _SPACE * size if end == len(boxes) else min(max(spare, _SPACE * size), _WIDEST_SPACE * size)
        lefts += itertools.accumulate((width + space for width in widths[first : end - 1]), initial=left)
    for at in (at for at in range(1, len(lefts)) if not (at in inked and at - 1 in inked)):
        push = lefts[at - 1] + widths[at - 1] + _LEAST_SPACE * size - lefts[at]
        if at in fixed and push > (0 if at in inked else _FURTHEST_PUSH * size):
            return None
        lefts[at] += max(push, 0)
    level = (line.centre / line.turn).imag
    return [
        Text.centred(word.text, complex(left + width / 2, level) * line.turn, size, line.colour, line.turn)
        for word, left, width in zip(text.words, lefts, widths, strict=True)
    ]
