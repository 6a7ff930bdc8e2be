"""Doubts about a node that the network is sure of, and whose clean form lies near enough to its ink.

A form is allowed a good deal of slack, so lying near the ink does not prove that it is what was drawn.
"""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

import shapely

from sketchapp.beautify import claims, fitting, tables
from sketchapp.beautify.nodes import ink_lines
from sketchapp.beautify.sureness import is_sure
from sketchapp.ink.geometry import Points, path_length
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER
from sketchapp.render.forms import Form

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_MOST_ROUND_RECTANGLE = 0.7  # by `fitting.roundness`
_WORD = re.compile(r"[^\W\d_]{3}")
_MOST_INK = 1.5  # times the length of its outline, in a node that nothing names or joins
_MOST_MISFIT = 0.12  # of such a node's least width


def is_doubted(diagram: "Diagram", item: Item, form: Form) -> bool:
    """Whether the node had better stay ink. The user's word, or a call for the best guess, settles any doubt."""
    if item.pinned or diagram.best_guess:
        return False
    if _has_other_corners(diagram.symbol(item).figures, diagram.paths(item)):
        return True
    # What is named or joined is a symbol. Anything else has only its looks to tell it from a doodle.
    return all(map(_says_nothing, diagram.reading.referrers(item))) and (
        _is_part_of_a_drawing(diagram, item) or _is_loosely_drawn(diagram, item, form)
    )


def _says_nothing(item: Item) -> bool:
    """An unknown drawing, or a doubtful sign or two. Writing that is only hard to read still looks like a word."""
    if item.is_text:
        return item.text is not None and not is_sure(item) and not _WORD.search(item.text)
    return item.label == OTHER


def _has_other_corners(figures: Sequence[str], paths: Sequence[Points]) -> bool:
    """A long box and a long ellipse lie within each other's slack, but only one of them has corners."""
    if figures == ("ellipse",):
        return fitting.roundness(paths) < fitting.LEAST_ROUND
    return figures == ("rectangle",) and fitting.roundness(paths) > _MOST_ROUND_RECTANGLE


def _is_part_of_a_drawing(diagram: "Diagram", item: Item) -> bool:
    """An outline that holds nothing but unknown ink, or that an unknown drawing adjoins: a face, a ball, a tool."""
    box, reach = diagram.box(item), claims.APART * diagram.pixel(item)
    others = [other for other in diagram.near(box.grown(reach)) if other.key != item.key]
    outline = ink_lines(diagram, item)
    if any(other.label == OTHER and outline.dwithin(ink_lines(diagram, other), reach) for other in others):
        return True
    held = [other for other in others if box.encloses(diagram.box(other))]
    return bool(held) and all(_says_nothing(other) or not (other.is_text or is_sure(other)) for other in held)


def _is_loosely_drawn(diagram: "Diagram", item: Item, form: Form) -> bool:
    """Scribbled over, or far off its figure; or an empty table that is uneven, as a fence or a keyboard is."""
    paths, box = diagram.paths(item), diagram.box(item)
    if form.cells:
        is_empty = not any(other.is_text and box.holds(diagram.box(other).centre) for other in diagram.near(box))
        return is_empty and not tables.is_regular(form)
    if not form.encloses:  # a stick figure
        return False
    least_width = shapely.minimum_width(form.area).length
    is_scribbled = sum(map(path_length, paths)) > _MOST_INK * sum(map(path_length, form.paths))
    return is_scribbled or fitting.misfit(form, fitting.ink_cloud(paths)[0]) > _MOST_MISFIT * least_width
