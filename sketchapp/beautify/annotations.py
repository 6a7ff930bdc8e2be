"""The looks of marks that are made on writing: underlines, strikes and braces."""

import cmath
import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.beautify import claims
from sketchapp.beautify.braces import braces
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.sureness import LETTER_SIZED
from sketchapp.ink.geometry import Box, Points, heading, resample
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import Text

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

Curves = tuple[Points, ...]
_LEVEL = 0.15  # the sine of the largest slope that is taken for an unsteady level line
_ONE_LINE = 2.0  # pixels between strokes that are one line, rather than a double one
_DOUBLED = 3.0  # pixels between the rules of a double line
_MOST_SLACK = 7.0  # pixels by which a rule may be off its ink; a wavy one is further
_BELOW_WORDS = 14.0  # pixels: the furthest from its words that an underline is ruled to their type
_FAR_BELOW_WORDS = 30.0  # pixels: the furthest from them that it is one at all
_UNDER, _THROUGH = 0.24, -0.3  # of the type size, from the baseline
_SHORTEST_RULE, _LONGEST_RULE = 0.5, 1.25  # of its ink's length, for a rule that follows the type


def _straightened(paths: list[Points], level_within: float, pixel: float) -> list[Points]:
    """The ends of each line of the mark. A flat one is made level, and strokes at one level become one line."""
    lines: list[Points] = []
    for path in paths:
        even = resample(path, 1, 24, 24)
        middle = even.mean()
        along = cmath.rect(1, cmath.phase(((even - middle) ** 2).sum()) / 2)
        along = 1 if abs(along.imag) < level_within else along
        reach = ((even - middle) / along).real
        ends = middle + along * np.array([reach.min(), reach.max()])
        if lines and np.ptp(np.append(lines[-1], ends).imag) < _ONE_LINE * pixel:
            ends = np.sort(np.append(lines.pop(), ends).real)[[0, -1]] + 1j * ends[0].imag
        lines.append(ends)
    return lines


def _typed_words(diagram: "Diagram", line: Points, above: float, below: float) -> list[Text] | None:
    """The type on whose ink this level line was drawn; None if some of that writing stays ink."""
    left, right, level = line[0].real, line[1].real, line[0].imag
    found: list[Text] = []
    for text in diagram.near(Box(left, level - above, right, level + below)):
        box = diagram.box(text)
        if text.is_text:
            marks = diagram.marks(text) or ()
            if (box.centre.imag > level and not below) or min(right, box.right) - max(left, box.left) < box.height / 2:
                continue
            if not marks or not all(isinstance(mark, Text) and mark.turn == 1 for mark in marks):
                return None
            found += [mark for mark in marks if isinstance(mark, Text) and left < mark.box.centre.real < right]
    return found


def _on_words(diagram: "Diagram", item: Item, depth: float) -> Iterator[Curves]:
    """Ruled to the words' type if they are typed, and otherwise straightened where it was drawn."""
    if not item.pinned and not diagram.best_guess and not _is_by_writing(diagram, item):
        return
    slack = min(claims.line_slack(diagram.box(item), diagram.pixel(item)), _MOST_SLACK * diagram.pixel(item))
    as_one = [np.concatenate([resample(path, 1, 24, 24) for path in diagram.paths(item)])]  # gone over and over
    for paths, level_within in itertools.product((diagram.paths(item), as_one), (_LEVEL, 0)):
        lines = _straightened(paths, level_within, diagram.pixel(item))
        rules = _stacks(lines)
        if max(map(len, rules)) <= 2 and claims.accounts_for(lines, diagram.paths(item), slack):
            on_type = [_along_type(diagram, item, rule, depth) for rule in rules]
            if on_type and all(ends is not None for ends in on_type):
                yield tuple(
                    curves.polyline(ends + 1j * _DOUBLED * diagram.pixel(item) * row)
                    for rule, ends in zip(rules, on_type, strict=True)
                    for row in range(len(rule))
                    if ends is not None
                )
            yield tuple(map(curves.polyline, lines))


def _is_by_writing(diagram: "Diagram", item: Item) -> bool:
    """A rule with no writing on it or above it is part of some drawing."""
    box = diagram.box(item)
    above = box._replace(top=box.top - _FAR_BELOW_WORDS * diagram.pixel(item), bottom=box.centre.imag)
    return any(other.is_text for other in diagram.near(above))


def _stacks(lines: list[Points]) -> list[list[Points]]:
    """Lines that lie one over another are a double rule. Those side by side are each on words of their own."""
    stacks: list[list[Points]] = []
    for line in sorted(lines, key=lambda line: line.real.mean()):
        if stacks and line.real.mean() < stacks[-1][0].real.max():
            stacks[-1].append(line)
        else:
            stacks.append([line])
    return stacks


def _along_type(diagram: "Diagram", item: Item, lines: list[Points], depth: float) -> Points | None:
    """The ends of a rule at this depth below the baseline of the typed words that these flat lines were drawn on."""
    if any(abs(heading(line[1] - line[0]).imag) >= _LEVEL for line in lines):
        return None
    drawn, pixel = min(lines, key=lambda line: line.imag.mean()), diagram.pixel(item)
    top = drawn.real + 1j * drawn.imag.mean()
    words = _typed_words(diagram, top, *((_BELOW_WORDS * pixel, 0) if depth > 0 else (pixel, pixel)))
    if not words or np.ptp([word.origin.imag for word in words]) > words[0].size / 2:
        return None
    span, level = Box.union(word.box for word in words), max(word.origin.imag + depth * word.size for word in words)
    is_like_length = _SHORTEST_RULE < span.width / abs(top[1] - top[0]) < _LONGEST_RULE
    return np.array([span.left, span.right]) + 1j * level if is_like_length else None


def _brace(diagram: "Diagram", item: Item) -> Iterator[Curves]:
    """One that is no larger than a letter may as well be a bracket in some writing."""
    is_large = diagram.box(item).diagonal > LETTER_SIZED * diagram.pixel(item)
    if is_large or item.pinned or diagram.best_guess:
        yield from ((curve,) for curve in braces(diagram.paths(item), diagram.pixel(item)))


MARK_LOOKS: dict[str, Callable[["Diagram", Item], Iterator[Curves]]] = {
    "underline": lambda diagram, item: _on_words(diagram, item, _UNDER),
    "strike": lambda diagram, item: _on_words(diagram, item, _THROUGH),
    "brace": _brace,
}


def annotation(diagram: "Diagram", item: Item) -> Curves | None:
    """The mark's clean curves, if it has a look that leaves its relations as they were."""
    options = (
        each
        for figure in diagram.symbol(item).figures
        if figure in MARK_LOOKS
        for each in MARK_LOOKS[figure](diagram, item)
    )
    return next((option for option in options if _suits_surroundings(diagram, item, option)), None)


def _suits_surroundings(diagram: "Diagram", item: Item, option: Curves) -> bool:
    drawn, clean = ink_lines(diagram, item), claims.as_lines(list(map(curves.flattened, option)))
    reach = Box.union((diagram.box(item), Box(*clean.bounds))).grown(claims.APART * diagram.pixel(item))
    for other in diagram.near(reach):
        if other.is_text:
            typed = [mark.box for mark in diagram.marks(other) or () if isinstance(mark, Text)]
            if any(claims.newly_cuts(drawn, diagram.box(other), clean, box) for box in (diagram.box(other), *typed)):
                return False
        elif other.key != item.key:
            theirs, layout, joined = ink_lines(diagram, other), diagram.layout(other), diagram.connector(other)
            shown = layout.form.lines if layout else joined.course.line if joined else theirs
            if not claims.keeps_contact((drawn, theirs), (clean, shown), diagram.pixel(item)):
                return False
    return True
