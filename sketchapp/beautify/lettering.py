"""Where a line of type goes: at its ink, beside what it names, and under whatever was drawn on its words."""

import itertools
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.beautify import agreeing, claims, typesetting
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box, nearest_on
from sketchapp.ink.stroke import box_around
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS
from sketchapp.render import curves
from sketchapp.render.fonts import text_width
from sketchapp.render.palette import DOUBT
from sketchapp.render.scene import Line, Mark, Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_MARK_REACH = 0.7  # of a line's height: how far above or below it a mark on its words may lie
_ON_WORDS = ("underline", "strike")  # these mind where the words are even at the ends of a line
_WIDE_GAP = 2.2  # type sizes
_WORD_SPACE = 0.2  # of the type size: the least gap between words that are each set on their own ink
_LEAST_TYPED, _FEWEST_TYPED = 0.6, 2  # the share of a line's strokes, and its words, that are worth typing among ink
_UNDERLINE_DROP, _UNDERLINE_WIDTH = 0.06, 0.06  # of the type size


def drawn_on(diagram: "Diagram", text: Item) -> list[Item]:
    """The drawings that depend on where the line's words are: rings, rules, braces, pointers and the like."""
    box = diagram.box(text)
    # A frame round the whole line, or a connector at either end of it, does not mind where each word is.
    margin = min(box.height, box.width / 3)
    middle = Box(
        box.left + margin, box.top - _MARK_REACH * box.height, box.right - margin, box.bottom + _MARK_REACH * box.height
    )
    whole = middle._replace(left=box.left, right=box.right)
    found = []
    for other in diagram.near(whole):
        if other.is_text or diagram.box(other).grown(box.height / 3).encloses(box) and other.label != "table":
            continue
        own = diagram.box(other)
        if other.label in _ON_WORDS and own.left < middle.left and own.right > middle.right:
            continue  # it is on the whole line, and is ruled to the type wherever that goes
        passes_by = (
            diagram.symbol(other).role in CONNECTORS and text not in diagram.ends(other) or other.label == "table"
        )
        if claims.cuts(ink_lines(diagram, other), box if passes_by else whole if other.label in _ON_WORDS else middle):
            found.append(other)
    return found


def has_wide_gap(diagram: "Diagram", text: Item, line: Writing) -> bool:
    """Words that stand far apart may belong to different columns or labels, and must not be closed up."""
    boxes = [box_around(diagram.strokes[stroke] for stroke in word.strokes) for word in text.words if word.strokes]
    gaps = (following.left - box.right for box, following in itertools.pairwise(boxes))
    return line.turn == 1 and any(gap > _WIDE_GAP * line.written for gap in gaps)


def word_by_word(diagram: "Diagram", text: Item, line: Writing) -> tuple[Text, ...] | None:
    """Each word on its own ink, in one size and on one baseline. None if the words' ink is not known."""
    if line.turn != 1 or not text.words or not all(word.strokes for word in text.words):
        return None
    if [word.text for word in text.words] != split_words(line.text):
        return None
    boxes = [box_around(diagram.strokes[stroke] for stroke in word.strokes) for word in text.words]
    middles, widths = (
        np.array([box.centre.real for box in boxes]),
        np.array([text_width(word.text, 1) for word in text.words]),
    )
    room = (np.diff(middles) / ((widths[1:] + widths[:-1]) / 2 + _WORD_SPACE)).min(initial=line.size)
    size = line.size if room >= line.size else typesetting.stepped(room, line.pixel, down=True)
    if size > room:
        return None
    return tuple(
        Text.centred(word.text, complex(middle, line.centre.imag), size, line.colour)
        for word, middle in zip(text.words, middles.tolist(), strict=True)
    )


def partly_typed(diagram: "Diagram", text: Item, doubtful: list[int]) -> tuple[Mark, ...] | None:
    """The sure words in type, and the others as their ink. None if too few are sure for that to read well."""
    inked = [diagram.strokes[stroke] for at in doubtful for stroke in text.words[at].strokes]
    is_mostly_sure = len(inked) <= (1 - _LEAST_TYPED) * len(text.strokes)
    if not text.text or not doubtful or not is_mostly_sure or len(text.words) - len(doubtful) < _FEWEST_TYPED:
        return None
    words = word_by_word(diagram, text, agreeing.agreed(diagram, text)) or ()
    typed = tuple(word for at, word in enumerate(words) if at not in doubtful)
    overlaps = any(word.box.holds(stroke.box.centre) for word in typed for stroke in inked)
    return (*typed, *inked) if typed and not overlaps and suits_ink_around(diagram, text, typed) else None


def word_spans(text: Item, typed: Text) -> list[tuple[float, float]]:
    """How far along a line of type each of its words begins and ends."""
    words = [word.text for word in text.words]
    ends = [text_width(" ".join(words[: at + 1]), typed.size, typed.bold) for at in range(len(words))]
    return [(end - text_width(word, typed.size, typed.bold), end) for word, end in zip(words, ends, strict=True)]


def doubts_under(text: Item, typed: tuple[Text, ...], doubtful: list[int]) -> list[Line]:
    """A dashed line under each of these words. `typed` is the whole line, or a piece for each word."""
    lines = []
    for at in doubtful:
        piece = typed[at if len(typed) > 1 else 0]
        span = (0.0, piece.length) if len(typed) > 1 else word_spans(text, piece)[at]
        drop = piece._replace(origin=0j, turn=1 + 0j).box.bottom + _UNDERLINE_DROP * piece.size
        ends = [piece.origin + complex(along, drop) * piece.turn for along in span]
        lines.append(Line(curves.polyline(ends), _UNDERLINE_WIDTH * piece.size, DOUBT, dashed=True))
    return lines


def in_one_piece(diagram: "Diagram", text: Item, line: Writing) -> Text:
    """Type is narrower than handwriting, so it keeps to the side of its ink that matters."""
    named = diagram.reading.item_of(text.of)
    layout = diagram.layout(named) if named else None
    if named is None:  # text that things point at stays centred between them; other text keeps its left margin
        return typesetting.in_place(line, line.centre if diagram.reading.referrers(text) else None)
    if owner := diagram.owner(text):
        others = [diagram.box(other) for other in diagram.reading.texts_of(owner) if other.key != text.key]
        return typesetting.in_place(line, _inner_anchor(diagram.box(owner), line, others))
    nearest = complex(nearest_on(np.concatenate(diagram.paths(named)), np.array([line.centre]))[0])
    typed = typesetting.in_place(line, nearest)
    if layout:
        return typesetting.clear_of(typed, layout.form.outline) if layout.form.encloses else typed
    if diagram.symbol(named).role not in CONNECTORS:
        return typed
    # The ink stands in for a connector that has not moved: where that is set depends on where text is.
    moved = diagram.moved_connector(named)
    return typesetting.clear_of(typed, curves.flattened(moved.course.curve) if moved else diagram.traced(named).shaft)


def _inner_anchor(node: Box, line: Writing, others: list[Box]) -> complex | None:
    """Text in a node keeps to the side that it was written at, as a pin's name does; None is the left."""
    if any(abs(other.left - line.box.left) < min(line.size, abs(other.right - line.box.right)) for other in others):
        return None  # it is one of a list
    left, right = line.box.left - node.left, node.right - line.box.right
    if left > 2 * right + line.box.height:
        return complex(node.right, line.centre.imag)
    return None if right > 1.3 * left or left < 1.5 * line.box.height < line.box.width / 3 else line.centre


def suits_ink_around(diagram: "Diagram", text: Item, marks: tuple[Text, ...]) -> bool:
    """Whether nothing comes to run through the type that kept off the handwriting."""
    for mark in marks:
        for other in diagram.near(mark.box):
            if not other.is_text and not diagram.has_moved(other):
                drawn, layout = ink_lines(diagram, other), diagram.layout(other)
                if claims.newly_cuts(drawn, diagram.box(text), layout.form.lines if layout else drawn, mark.box):
                    return False
    return True
