"""Where a line of type goes: at its ink, beside what it names, under what was drawn on it, and off other type."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sketchapp.beautify import agreeing, bare_marks, clearance, marked_words, typesetting
from sketchapp.beautify.graph import remembered
from sketchapp.beautify.sureness import doubtful_words
from sketchapp.beautify.typesetting import Writing
from sketchapp.ink.geometry import Box, nearest_on
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS
from sketchapp.render import curves
from sketchapp.render.fonts import LINE_HEIGHT, text_width
from sketchapp.render.palette import DOUBT
from sketchapp.render.scene import Line, Mark, Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_LEAST_TYPED, _FEWEST_TYPED = 0.6, 2  # the share of a line's strokes, and its words, that are worth typing among ink
_MOST_INKED_RUNS = 2  # of words: a line that changes between type and ink more often reads worse than its ink
_CRAMMED = 0.7  # of the size that a line wants: rather than shrink further, it wraps
# The rest are in type sizes.
_SHORTEST_ROW = 10.0
_UNDERLINE_DROP, _UNDERLINE_WIDTH = 0.06, 0.06
_NUDGES = (0.0, -0.2, 0.2)  # by which a line is moved up or down to clear something
_OFF_LEVEL = 0.3  # the furthest that a held word's type may be above or below its ink
_NEIGHBOURS = 2.0  # how far from a line's type the ink of other type that meets it may be
_NEARER_LEFT = 1.3  # the ratio of the room on a line's right to that on its left
_LEFT_MARGIN = 1.5  # of a line's height


class Lettering(NamedTuple):
    """One way to show a line."""

    typed: tuple[Text, ...]  # the whole of it, its rows, or its words
    inked: tuple[Stroke, ...] = ()  # the ink of its doubtful words


def marks_of(diagram: "Diagram", text: Item) -> tuple[Mark, ...] | None:
    """The line's type, with any of its words that stay ink, or that are marked as typed in spite of a doubt."""
    if not (shown := lettering(diagram, text)):
        return None
    doubts = doubtful_words(text) if text.type_anyway else []
    return *shown.typed, *shown.inked, *_doubts_under(shown.typed, doubts)


@remembered
def lettering(diagram: "Diagram", text: Item) -> Lettering | None:
    """How the line is shown; None if it stays ink, as it does rather than lie on other type."""
    chosen = _yielding(diagram, text)
    if not chosen or _must_be_typed(diagram, text):
        return chosen
    others = (_yielding(diagram, other) for other in _senior_lines(diagram, text, chosen))
    return None if any(other and clearance.overlap(other.typed, chosen.typed) for other in others) else chosen


@remembered
def _yielding(diagram: "Diagram", text: Item) -> Lettering | None:
    """The line's best way that keeps off the first choices of its seniors.

    Yielding to their last choices instead would make each line of a page depend on all those before it.
    """
    first = _first_choice(diagram, text)
    if not first or diagram.placed_type(text):
        return first

    def is_clear(option: Lettering) -> bool:
        others = (_first_choice(diagram, other) for other in _senior_lines(diagram, text, option))
        return not any(other and clearance.overlap(other.typed, option.typed) for other in others)

    return first if is_clear(first) else next(filter(is_clear, _roomy_options(diagram, text)), first)


def _senior_lines(diagram: "Diagram", text: Item, option: Lettering) -> list[Item]:
    """The lines nearby that this one gives way to: those that must be typed, and then those written before it."""
    box = Box.union(piece.box for piece in option.typed)
    reach = box.grown(max(_NEIGHBOURS * option.typed[0].size, box.width / 4))
    rank = (not _must_be_typed(diagram, text), text.key)
    return [
        other for other in diagram.near(reach) if other.text and (not _must_be_typed(diagram, other), other.key) < rank
    ]


def _must_be_typed(diagram: "Diagram", text: Item) -> bool:
    return text.pinned or text.type_anyway or diagram.best_guess or bool(diagram.placed_type(text))


@remembered
def _first_choice(diagram: "Diagram", text: Item) -> Lettering | None:
    if placed := diagram.placed_type(text):
        return Lettering(placed)
    line, element = diagram.writing(text), diagram.element(text)
    if text.keep_ink or (element and element.as_ink):
        return None
    if not _must_be_typed(diagram, text) and not element and bare_marks.is_bare(diagram, text):
        return None
    if line and element and element.size:
        return Lettering((in_one_piece(diagram, text, line),))
    if roomy := next(_roomy_options(diagram, text), None):
        return roomy
    return Lettering((typesetting.in_place(line, line.centre),)) if line and _must_be_typed(diagram, text) else None


def _roomy_options(diagram: "Diagram", text: Item) -> Iterator[Lettering]:
    """The ways to show the line that suit the ink around it, the tidiest first."""
    line, doubtful = diagram.writing(text), []
    if not line:
        if not _is_worth_typing(text, doubtful_words(text)):
            return
        line = agreeing.agreed(diagram, text)
        doubtful = marked_words.with_those_run_into(diagram, text, line, doubtful_words(text))
        if not _is_worth_typing(text, doubtful):
            return
    if text.pinned and line.size < _CRAMMED * line.wanted:
        yield from _wrapped(diagram, text, line)
    if marked_words.has_split_word(diagram, text, line, but_for=doubtful):
        return
    held = marked_words.held_words(diagram, text, line)
    for placed in _placings(diagram, text, line, [*held, *doubtful]):
        nudged = [placed._replace(centre=placed.centre + 1j * by * placed.size * placed.turn) for by in _NUDGES]
        if _stays_in_one_piece(diagram, text, placed) and not doubtful:
            yield from _whole(diagram, text, nudged)
        else:
            yield from (option for each in nudged for option in _in_words(diagram, text, each, held, doubtful))


def _is_worth_typing(text: Item, doubtful: list[int]) -> bool:
    """Whether enough of an unsure line's words are sure for type among its ink to read well."""
    inked = sum(len(text.words[at].strokes) for at in doubtful)
    is_mostly_sure = inked <= (1 - _LEAST_TYPED) * len(text.strokes)
    runs = sum(at - 1 not in doubtful for at in doubtful)
    return 0 < runs <= _MOST_INKED_RUNS and is_mostly_sure and len(text.words) - len(doubtful) >= _FEWEST_TYPED


def _placings(diagram: "Diagram", text: Item, line: Writing, fixed: list[int]) -> Iterator[Writing]:
    """Level, then a size smaller, and last at the slope of the ink.

    A line that was written uphill is levelled at the words that are fixed on their ink, if they allow one level.
    """
    straight = [line]
    if fixed and line.turn == 1 and (boxes := marked_words.word_boxes(diagram, text, line)):
        slope = line.frame.direction.imag / line.frame.direction.real
        along = np.array([boxes[at].centre.real for at in fixed]) - line.frame.centre.real
        levels = line.frame.centre.imag + slope * along
        straight = [
            line._replace(centre=complex(line.centre.real, level))
            for level in (line.centre.imag, (levels.min() + levels.max()) / 2)
            if np.abs(levels - level).max() < _OFF_LEVEL * line.size
        ][:1]
    sloping = [line.sloping()] if line.turn != line.frame.direction else []
    smaller = typesetting.smaller(line.size, line.pixel)
    own = typesetting.smaller(line.written, line.pixel)  # which is less, if it took a size from larger writing
    sizes = (line.size, smaller, own) if own < smaller else (line.size, smaller)
    for each in (*straight, *sloping):
        for size in sizes:
            yield each._replace(size=size)


def _stays_in_one_piece(diagram: "Diagram", text: Item, line: Writing) -> bool:
    if len(split_words(line.text)) == 1:
        return True
    boxes = marked_words.word_boxes(diagram, text, line)
    return not marked_words.marks_on(diagram, text) and not (boxes and marked_words.wide_gaps(boxes, line))


def _whole(diagram: "Diagram", text: Item, nudged: list[Writing]) -> Iterator[Lettering]:
    """At the side of its ink that matters, and failing that in the middle."""
    free = [] if marked_words.marks_on(diagram, text) else [in_one_piece(diagram, text, line) for line in nudged]
    options = [clearance.off_walls(diagram, typed) for typed in free[:1]] + free
    for typed in (*options, *(typesetting.in_place(line, line.centre) for line in nudged)):
        if clearance.has_room(diagram, text, nudged[0], typed, diagram.paths(text)):
            yield Lettering((typed,))


def _wrapped(diagram: "Diagram", text: Item, line: Writing) -> Iterator[Lettering]:
    """A line that the user has made far longer than its ink, in rows from there down."""
    for size in (line.wanted, typesetting.smaller(line.wanted, line.pixel)):
        first, *rest = typesetting.wrapped(line.text, size, max(line.length, _SHORTEST_ROW * size))
        top = typesetting.in_place(line._replace(text=first, size=size))
        rows = [
            top._replace(text=row, origin=top.origin + 1j * LINE_HEIGHT * size * at * line.turn)
            for at, row in enumerate([first, *rest])
        ]
        if all(clearance.has_room(diagram, text, line, row, diagram.paths(text)) for row in rows):
            yield Lettering(tuple(rows))


def _in_words(
    diagram: "Diagram", text: Item, line: Writing, held: list[int], doubtful: list[int]
) -> Iterator[Lettering]:
    boxes = marked_words.word_boxes(diagram, text, line)
    if not boxes or not (words := marked_words.word_by_word(text, line, boxes, held, doubtful)):
        return
    inks = [[diagram.strokes[stroke] for stroke in word.strokes] for word in text.words]
    sure = [at for at in range(len(words)) if at not in doubtful]
    if all(clearance.has_room(diagram, text, line, words[at], [each.points for each in inks[at]]) for at in sure):
        yield Lettering(tuple(words[at] for at in sure), tuple(each for at in doubtful for each in inks[at]))


def _doubts_under(typed: tuple[Text, ...], doubtful: list[int]) -> Iterator[Line]:
    """A dashed line under the words at these places."""
    words = ((piece, split_words(piece.text)) for piece in typed if doubtful)
    spans = [(piece, " ".join(own[: at + 1]), word) for piece, own in words for at, word in enumerate(own)]
    for piece, so_far, word in (spans[at] for at in doubtful if at < len(spans)):
        end, drop = text_width(so_far, piece.size, piece.bold), piece._replace(origin=0j, turn=1 + 0j).box.bottom
        along = np.array([end - text_width(word, piece.size, piece.bold), end])
        ends = piece.origin + (along + 1j * (drop + _UNDERLINE_DROP * piece.size)) * piece.turn
        yield Line(curves.polyline(ends), _UNDERLINE_WIDTH * piece.size, DOUBT, dashed=True)


def in_one_piece(diagram: "Diagram", text: Item, line: Writing) -> Text:
    """Type is narrower than handwriting, so it keeps to the side of its ink that matters."""
    named = diagram.reading.item_of(text.of)
    layout = diagram.layout(named) if named else None
    if named is None:
        return typesetting.in_place(line, _pointed_from(diagram, text))
    if owner := diagram.owner(text):
        others = [diagram.box(other) for other in diagram.reading.texts_of(owner) if other.key != text.key]
        if not others and line.turn == 1:  # it agrees with its node, not with the lines outside
            line = line._replace(margin=None, centre=complex(line.box.centre.real, line.centre.imag))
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


def _pointed_from(diagram: "Diagram", text: Item) -> complex | None:
    """Text keeps to the connectors that meet it. None is the left, where it keeps its margin."""
    box = diagram.box(text)
    inks = (np.concatenate(diagram.paths(other)) for other in diagram.reading.referrers(text))
    tips = [ink[np.abs(ink - box.centre).argmin()] for ink in inks]
    return complex(np.mean(tips)) if any(tip.real > box.left + box.height for tip in tips) else None


def _inner_anchor(node: Box, line: Writing, others: list[Box]) -> complex | None:
    """Text in a node keeps to the side that it was written at, as a pin's name does; None is the left."""
    if any(abs(other.left - line.box.left) < min(line.size, abs(other.right - line.box.right)) for other in others):
        return None  # it is one of a list
    left, right = line.box.left - node.left, node.right - line.box.right
    if left > 2 * right + line.box.height:
        return complex(node.right, line.centre.imag)
    is_nearer_left, margin = right > _NEARER_LEFT * left, _LEFT_MARGIN * line.box.height
    is_long_from_left = left < margin < line.box.width / 3
    return None if is_nearer_left or is_long_from_left else line.centre
