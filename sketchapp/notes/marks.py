"""Drawings that belong to the writing: tick boxes, bullets, underlines, strikes, and rings round words."""

from collections.abc import Iterable, Mapping

from sketchapp.beautify import fitting
from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.ink.geometry import Box, path_length
from sketchapp.notes.lines import Line, Marker
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

# All in line heights.
_MARKER_REACH = 1.8  # from a marker to its line
_LARGEST_MARKER = 1.7
_SMALLEST_BOX = 0.4
_TALLEST_BULLET = 0.6
_UNDER_REACH = 0.7
_LONGEST_SIGN = 5.0
_RING_ROOM = 1.5  # that a ring or a frame leaves round its words

_RINGS = {"ellipse", "rectangle", "rounded-rectangle", "cloud"}
_MOST_OBLONG = 1.8  # of a tick box's sides
_FLAT = 8.0  # times as wide as tall, for a loose line to be an underline
_FILLED = 4.5  # diagonals of ink, past which a small figure is a blob
_FIRST_ROW = 1.5  # letter heights from a line's top, within which its marker lies
_RIM = 0.2  # of a tick box's width, which a tick must get past


def is_joined(diagram: Diagram, item: Item) -> bool:
    """Whether a connector ends on it."""
    return any(not other.is_text and other.of not in item.strokes for other in diagram.reading.referrers(item))


def _is_tick_box(diagram: Diagram, item: Item, height: float) -> bool:
    box, paths = diagram.box(item), diagram.paths(item)
    shorter, longer = sorted((box.width, box.height))
    if not _RINGS.intersection(diagram.symbol(item).figures):
        return False
    if shorter < _SMALLEST_BOX * height or longer > _MOST_OBLONG * shorter:
        return False
    form = fitting.fit(("rectangle", "ellipse"), paths)
    return bool(form and form.figure == "rectangle" and sum(map(path_length, paths)) < _FILLED * box.diagonal)


def take_marker(diagram: Diagram, line: Line, free: Mapping[int, Item]) -> list[Item]:
    """Gives the line the bullet or tick box that is drawn before it. Returns what that is made of."""
    box, height = line.box, line.height
    before = Box(box.left - _MARKER_REACH * height, box.top, box.left, box.top + min(box.height, _FIRST_ROW * height))
    small = [
        item
        for item in diagram.near(before)
        if item.key in free and max(diagram.box(item).width, diagram.box(item).height) < _LARGEST_MARKER * height
    ]
    level = [item for item in small if before.holds(diagram.box(item).centre) and not is_joined(diagram, item)]
    if tick_box := next((item for item in level if not item.is_text and _is_tick_box(diagram, item, height)), None):
        inside = diagram.box(tick_box).grown(-_RIM * diagram.box(tick_box).width)
        ticks = [item for item in small if item is not tick_box and diagram.box(item).meets(inside)]
        line.marker, taken = Marker(ticked=bool(ticks)), [tick_box, *ticks]
    elif taken := [item for item in level if _is_bullet(diagram, item, height)][-1:]:
        line.marker = Marker()
    line.box = Box.union([box, *(diagram.box(item)._replace(top=box.top, bottom=box.bottom) for item in taken[:1])])
    return taken


def _is_bullet(diagram: Diagram, item: Item, height: float) -> bool:
    """A dot, a dash, a small ring, or a short arrow that comes from nothing."""
    box = diagram.box(item)
    if item.is_text or all(diagram.ends(item)) or diagram.reading.texts_of(item):
        return False
    is_arrow = diagram.symbol(item).role is Role.ARROW and box.width > box.height
    return is_arrow or (diagram.pixel(item) < box.diagonal and box.height < _TALLEST_BULLET * height)


def _lines_near(diagram: Diagram, box: Box, lines: Mapping[int, Line]) -> list[Line]:
    return [lines[item.key] for item in diagram.near(box) if item.key in lines]


def _rule_words(diagram: Diagram, item: Item, lines: Mapping[int, Line], strikes: bool) -> bool:
    box = diagram.box(item)
    near = _lines_near(diagram, box.grown(box.width / 2), lines)

    def is_under(line: Line) -> bool:
        level = box.centre.imag
        if strikes:
            return line.box.top < level < line.box.bottom
        return line.box.centre.imag < level < line.box.bottom + _UNDER_REACH * line.height

    ruled = [
        (line, words)
        for line in near
        if is_under(line) and (words := [word for word in line.words if box.left < word.box.centre.real < box.right])
    ]
    if not ruled:
        return False
    line, words = min(ruled, key=lambda each: abs(each[0].box.centre.imag - box.centre.imag))
    for word in words:
        word.struck, word.strong = word.struck or strikes, word.strong or not strikes
    line.underlined |= not strikes and all(word.strong for word in line.words)
    return True


def _ring_words(diagram: Diagram, item: Item, lines: Mapping[int, Line]) -> bool:
    """A ring round words of a line, or a frame round a passage. One that touches other drawings is a node."""
    box = diagram.box(item)
    near = _lines_near(diagram, box, lines)
    inside = [(line, word) for line in near for word in line.words if box.holds(word.box.centre)]
    if not inside or is_joined(diagram, item):
        return False
    room = _RING_ROOM * max(line.height for line, _ in inside)
    others = (other for other in diagram.near(box) if not other.is_text and other.key != item.key)
    if any(diagram.symbol(other).role is not Role.MARK for other in others):
        return False
    held = {line for line, _ in inside}
    is_part_of_line = len(inside) < sum(len(line.words) for line in held)
    is_tight = Box.union(word.box for _, word in inside).grown(room).encloses(box)
    if not (is_part_of_line and is_tight) and not (len(inside) > 3 and (is_tight or len(held) > 2)):
        return False
    for _, word in inside if len(held) == 1 else ():
        word.strong = True
    return True


def arrow_sign(diagram: Diagram, item: Item, height: float) -> str | None:
    """The character for a short level arrow between words, if they have no other connectors."""
    box, ends = diagram.box(item), diagram.ends(item)
    if diagram.symbol(item).role is not Role.ARROW or not is_sure(item) or diagram.reading.referrers(item):
        return None
    if not (2 * box.height < box.width < _LONGEST_SIGN * height and box.height < height):
        return None
    if not all(end and end.is_text and end.of is None and diagram.reading.referrers(end) == [item] for end in ends):
        return None
    trace = diagram.traced(item)
    heads = [head is not None for head in trace.heads]
    at_left, at_right = heads if trace.shaft[0].real < trace.shaft[-1].real else heads[::-1]
    return {(True, True): "↔", (True, False): "←", (False, True): "→"}.get((at_left, at_right))


def take_emphasis(diagram: Diagram, drawings: Iterable[Item], lines: Mapping[int, Line]) -> list[Item]:
    """Marks the words that are underlined, struck out or ringed. Returns the drawings that did so."""
    taken = []
    for item in drawings:
        symbol, box = diagram.symbol(item), diagram.box(item)
        is_loose_rule = symbol.role in CONNECTORS and symbol.role is not Role.ARROW and not all(diagram.ends(item))
        if "strike" in symbol.figures:
            is_taken = _rule_words(diagram, item, lines, strikes=True)
        elif "underline" in symbol.figures or (is_loose_rule and box.width > _FLAT * box.height):
            is_taken = _rule_words(diagram, item, lines, strikes=False)
        else:
            is_taken = bool(_RINGS.intersection(symbol.figures)) and _ring_words(diagram, item, lines)
        if is_taken:
            taken.append(item)
    return taken
