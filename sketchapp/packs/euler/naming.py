"""Which writing names which set."""

import re
from collections.abc import Iterator, Sequence

import shapely

from sketchapp.beautify.nodes import ink_lines
from sketchapp.notation import flattened
from sketchapp.packs.euler.looks import EulerDiagram
from sketchapp.packs.euler.symbols import UNIVERSE
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS

# In heights of the writing.
_REACH, _AGREED_REACH = 1.6, 9.0  # from a curve's edge: without and with the network's agreement
_POINTS_AT = 0.7  # from the end of a line to what it joins
_TAG_ROOM, _AT_EDGE = 55.0, 9.0  # pixels: round a name in its box; from a curve to a line that stops at it
_NOT_A_NAME = re.compile(r".*[=∩∪⊂⊆∈{}|+].*|[\W\d]*|.{40,}|.*\b\w\s*[-,]\s*\w\b.*")
_POINTER_MISS, _BARE_POINTER = 0.05, 0.1  # costs of a name with a line to its curve
_UNPOINTED = 0.15  # the least cost of a name with no such line
_AT_FULL_REACH, _INSIDE, _LOWER_CASE = 0.85, 0.15, 0.2  # what these add to that


def tag_round(diagram: EulerDiagram, text: Item) -> Item | None:
    """The small box that holds this text and nothing else."""
    box = diagram.box(text)
    room = max(4 * box.height, _TAG_ROOM * diagram.pixel(text))
    around = (other for other in diagram.near(box) if other.label in ("rectangle", "rounded-rectangle", "diamond"))
    snug = (other for other in around if diagram.box(other).diagonal < box.diagonal + room)
    return next((other for other in snug if diagram.box(other).holds(box.centre)), None)


def _pointed_at(diagram: EulerDiagram, text: Item, curves: Sequence[Item]) -> Iterator[tuple[float, Item]]:
    """The curves whose edges a line from this text, or from its box, stops at."""
    holder, height = tag_round(diagram, text) or text, diagram.box(text).height
    start = shapely.box(*diagram.box(holder))
    for line in diagram.near(diagram.box(holder).grown(height)):
        if line.is_text or diagram.symbol(line).role not in CONNECTORS:
            continue
        joined = [end for end in diagram.ends(line) if end]
        if {holder, text}.intersection(joined) and diagram.element(line):
            yield from ((0.0, curve) for curve in curves if curve in joined)
        points = shapely.points(shapely.get_coordinates(ink_lines(diagram, line)))
        gaps = shapely.distance(start, points)
        if gaps.min() < _POINTS_AT * height:
            for curve in curves:
                gap = diagram.drawn(curve).exterior.distance(points[gaps.argmax()]) / _AT_EDGE / diagram.pixel(text)
                if gap < 1:
                    yield _POINTER_MISS * gap + _BARE_POINTER * (holder == text), curve


def _costs(diagram: EulerDiagram, text: Item, curves: Sequence[Item]) -> Iterator[tuple[float, Item]]:
    """Above one, the text does not name the curve."""
    name, box = flattened(text.text or ""), diagram.box(text)
    if tag := tag_round(diagram, text):
        gaps = ((diagram.drawn(curve).exterior.distance(diagram.drawn(tag)), curve) for curve in curves)
        yield from ((_UNPOINTED + gap / (_TAG_ROOM * diagram.pixel(text)), curve) for gap, curve in gaps)
    elif _NOT_A_NAME.fullmatch(name):
        return
    yield from _pointed_at(diagram, text, curves)
    centre, said = shapely.Point(box.centre.real, box.centre.imag), diagram.reading.item_of(text.of)
    if text.accepted and said and said in curves and name[0].isupper():
        yield 0.0, said  # wherever the user has since put it
    holding = [curve for curve in curves if diagram.drawn(curve).contains(centre)]
    innermost = min(holding, key=lambda curve: diagram.drawn(curve).area, default=None)
    for curve in curves:
        is_inside, is_agreed = curve in holding, curve == said
        gap = diagram.drawn(curve).exterior.distance(shapely.box(*box)) / box.height
        is_small_letter = len(name) == 1 and name.islower() and name not in "cosuvwxzξ"
        if (is_inside and curve != innermost) or (is_small_letter and (holding or not is_agreed)):
            continue
        if is_inside and curve.label == UNIVERSE and name in ("U", "u", "ξ", "Ω", "E", "S"):
            gap /= 2
        elif (is_inside or curve.label == UNIVERSE) and name.islower() and not (is_agreed and len(name) > 1):
            continue
        reach = _AGREED_REACH if is_agreed else _REACH
        yield _UNPOINTED + _AT_FULL_REACH * gap / reach + _INSIDE * is_inside + _LOWER_CASE * name.islower(), curve


def names_of(diagram: EulerDiagram, curves: Sequence[Item], texts: Sequence[Item]) -> dict[int, Item]:
    """By the key of each curve that has one. Each text names one curve at most, the likeliest pairs first."""
    options = sorted(
        (cost, curve.key, at) for at, text in enumerate(texts) for cost, curve in _costs(diagram, text, curves)
    )
    names: dict[int, Item] = {}
    for cost, key, at in options:
        if cost <= 1 and key not in names and texts[at] not in names.values():
            names[key] = texts[at]
    return names
