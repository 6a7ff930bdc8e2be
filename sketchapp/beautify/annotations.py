"""The looks of marks that are made on writing: underlines, strikes and braces."""

import cmath
import itertools
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

import numpy as np

from sketchapp.beautify import claims
from sketchapp.beautify.nodes import ink_lines
from sketchapp.ink.geometry import Box, Points, distances_to, nearest_axis, resample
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
_BELOW_WORDS = 14.0  # pixels: the furthest that an underline lies from its words
_PLAINER = 2.2  # how much better a plain bracket must fit than a curly one, whose point a hand makes small
_UNDER, _THROUGH = 0.24, -0.3  # of the type size, from the baseline
_SHORTEST_RULE, _LONGEST_RULE = 0.5, 1.25  # of its ink's length, for a rule that follows the type
_POINT_RANGE = 0.35  # of a brace's length: how far from its middle its point may be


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
    slack = min(claims.line_slack(diagram.box(item), diagram.pixel(item)), _MOST_SLACK * diagram.pixel(item))
    as_one = [np.concatenate([resample(path, 1, 24, 24) for path in diagram.paths(item)])]  # gone over and over
    for paths, level_within in itertools.product((diagram.paths(item), as_one), (_LEVEL, 0)):
        lines = _straightened(paths, level_within, diagram.pixel(item))
        rules = _stacks(lines)
        if max(map(len, rules)) <= 2 and claims.accounts_for(lines, diagram.paths(item), slack):
            on_type = [_along_type(diagram, item, rule, depth) for rule in rules if level_within]
            if on_type and all(ends is not None for ends in on_type):
                yield tuple(
                    curves.polyline(ends + 1j * _DOUBLED * diagram.pixel(item) * row)
                    for rule, ends in zip(rules, on_type, strict=True)
                    for row in range(len(rule))
                    if ends is not None
                )
            yield tuple(map(curves.polyline, lines))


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
    """The ends of a rule at this depth below the baseline of the typed words that the level lines were drawn on."""
    top, pixel = min(lines, key=lambda line: line[0].imag), diagram.pixel(item)
    if any(line[0].imag != line[1].imag for line in lines):
        return None
    words = _typed_words(diagram, top, *((_BELOW_WORDS * pixel, 0) if depth > 0 else (pixel, pixel)))
    if not words or np.ptp([word.origin.imag for word in words]) > words[0].size / 2:
        return None
    span, level = Box.union(word.box for word in words), max(word.origin.imag + depth * word.size for word in words)
    is_like_length = _SHORTEST_RULE < span.width / abs(top[1] - top[0]) < _LONGEST_RULE
    return np.array([span.left, span.right]) + 1j * level if is_like_length else None


def _brace(diagram: "Diagram", item: Item) -> Iterator[Curves]:
    """Level or upright, or else leaning as it was drawn."""
    box, pixel = diagram.box(item), diagram.pixel(item)
    points = np.concatenate([resample(path, pixel, most=200) for path in diagram.paths(item)])
    leaning = cmath.rect(1, cmath.phase(((points - points.mean()) ** 2).sum()) / 2)
    for along in (nearest_axis(complex(box.width, box.height)), leaning):
        depth = np.ptp((points / along).imag)
        slack = min(claims.line_slack(box, pixel), 2 * pixel + 0.4 * depth)
        best = _bracket(points, along)
        if best is not None and claims.accounts_for([curves.flattened(best)], diagram.paths(item), slack):
            yield (best,)


def _bracket(points: Points, along: complex) -> Points | None:
    """A curly, square or round bracket that runs this way, whichever is nearest the ink."""
    level = points / along
    tips = level[[level.real.argmin(), level.real.argmax()]]
    middle = level[np.abs(level.real - level.real.mean()) < _POINT_RANGE * np.ptp(level.real)]
    if not len(middle):
        return None
    side = 1 if np.median(level.imag) > tips.imag.mean() else -1
    point = middle[(side * middle.imag).argmax()]
    open_at = (side * level.imag).min() * side
    start, end, depth = tips[0].real + 1j * open_at, tips[1].real + 1j * open_at, 1j * (point.imag - open_at)
    bend = min(abs(depth), (point.real - start.real) / 2, (end.real - point.real) / 2)
    spine = point - depth / 2
    curly = curves.joined(
        curves.quarter(start, start + depth / 2, start + depth / 2 + bend),
        curves.quarter(spine - bend, spine, point),
        curves.quarter(point, spine, spine + bend),
        curves.quarter(end + depth / 2 - bend, end + depth / 2, end),
    )
    back = 1j * (np.median(level.imag) - open_at)
    square = curves.polyline([start, start + back, end + back, end])
    bulge = 4 / 3 * depth
    bowed = np.array([start, start + 0.2 * (end - start) + bulge, end - 0.2 * (end - start) + bulge, end])
    misfits = [(distances_to(curves.flattened(curve), level) ** 2).sum() for curve in (curly, square, bowed)]
    return (curly, square, bowed)[int(np.argmin(np.multiply(misfits, (1, _PLAINER, _PLAINER))))] * along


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
