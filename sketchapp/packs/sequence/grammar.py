"""Mends a sequence diagram: lifelines under their participants, the bars on them, and the messages between them."""

from collections.abc import Sequence

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box
from sketchapp.packs.mending.boxes import BOXES
from sketchapp.packs.mending.captions import gap_from, name_from_outside
from sketchapp.packs.mending.connectors import connectors_in, course, head_of
from sketchapp.packs.mending.measures import extent_of, ink_of, is_straight
from sketchapp.packs.mending.outlines import is_outline
from sketchapp.packs.mending.pieces import mend_connectors
from sketchapp.packs.mending.regrouping import free, held_by, is_current, regroup, relabel, rename, scale_to_writing
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER

HEADS = ("participant", "actor")
MESSAGES = ("message", "reply")
_OUTLINES = (*BOXES, "ellipse", "cylinder")
_LEAN = 0.3  # the slope at which a stroke is still upright
_NARROW = 0.6  # of its height: the widest that a bar is
_IN_STEP = 0.3  # of a lifeline's length: by how much its ends may miss those of its neighbour
_MOST_IN_LEG = 3  # strokes
_BOXY = 0.6  # of its bounds: the least that a bar encloses
_OVERDRAWN = 0.3  # of the sideways gap that is allowed between dashes, for strokes that overlap
_BY = 1.5  # of a line's height: how far it may be from its message or its frame's top
# In pixels.
_SHORTEST_LIFELINE = 70.0
_DASH_GAP, _LINE_GAP = 48.0, 22.0  # between dashes, and between two long strokes
_LONG_DASH = 60.0
_ASIDE = 9.0  # sideways between one dash and the next
_UNDER_HEAD = 75.0  # between a participant and the top of its lifeline
_WIDEST_BAR = 42.0
_TAB = 16.0  # between a frame's corner and its tab


def mend(drawing: Drawing) -> None:
    """Lifelines come first: every other symbol is known by how it lies on them."""
    scale_to_writing(drawing)
    for item in free(drawing, drawing.shapes(*BOXES, OTHER, "ellipse")):
        if _is_bar(drawing, item):
            relabel(drawing, item, "activation")
    _find_lifelines(drawing)
    if not (lifelines := drawing.shapes("lifeline")):
        rename(drawing, {"activation": "rectangle"})
        return
    for bar in drawing.shapes("activation"):
        under = [line for line in lifelines if drawing.box(line).grown(_ASIDE * drawing.pixel).meets(drawing.box(bar))]
        bar = relabel(drawing, bar, "activation" if under else "rectangle", sure=bool(under))
        drawing.change(bar, links=tuple(line.key for line in under[:1]))
    for item in free(drawing, drawing.shapes(*BOXES)):
        _name_box(drawing, item, lifelines)
    _find_messages(drawing, lifelines)
    _find_captions(drawing)
    name_from_outside(drawing, drawing.shapes("actor"))


def _is_bar(drawing: Drawing, item: Item) -> bool:
    ink = extent_of(drawing, item)
    is_narrow = 4 * drawing.pixel < ink.box.width < min(_WIDEST_BAR * drawing.pixel, _NARROW * ink.box.height)
    is_box = item.label in BOXES or is_outline(ink_of(drawing, item), smallest=4)
    return is_narrow and is_box and ink.hull.area > _BOXY * ink.box.width * ink.box.height


def _find_lifelines(drawing: Drawing) -> None:
    """Upright strokes, one under another, below a participant. A bar may stand in for a stretch of them."""
    pixel, boxes = drawing.pixel, dict[int, Box]()
    for item in free(drawing, drawing.reading):
        if item.label in (*_OUTLINES, *HEADS, "activation", "frame") and not _holds_a_lifeline(drawing, item):
            continue
        upright = {
            each: stroke.box
            for each in item.strokes
            if (stroke := drawing.strokes[each]).box.width < _LEAN * stroke.box.height + pixel
            and is_straight(stroke.points)
        }
        if item.label == "arrow" and drawing.box(item).width > drawing.box(item).height:  # its barbs may be upright
            upright = {key: box for key, box in upright.items() if box.height > _LONG_DASH * pixel}
        if not item.is_text or len(upright) == len(item.strokes):
            boxes |= upright
    bars = {bar.key: drawing.box(bar) for bar in drawing.shapes("activation")}
    links = boxes | bars

    def in_line(key: int) -> list[int]:
        return [other for other in links if _continues(links[key], links[other], pixel)]

    found = []
    for chain in components(boxes, in_line):
        strokes, whole = [key for key in chain if key in boxes], Box.union(links[key] for key in chain)
        if whole.height > _SHORTEST_LIFELINE * pixel and not _is_a_leg(drawing, strokes):
            top = min((links[key] for key in chain), key=lambda box: box.top)
            found.append((strokes, whole, _head_over(drawing, complex(top.centre.real, top.top), strokes)))
    named = [whole for _, whole, head in found if head]
    for strokes, whole, head in found:
        slack = _IN_STEP * whole.height  # one that is not named yet must run beside one that is
        if not head and not any(
            abs(other.top - whole.top) + abs(other.bottom - whole.bottom) < slack for other in named
        ):
            continue
        column = whole.grown(_DASH_GAP * pixel)._replace(
            left=whole.left - _ASIDE * pixel, right=whole.right + _ASIDE * pixel
        )
        lines = (item for item in drawing.reading.items_of(strokes) if item.label == "line")
        strays = {
            each
            for line in lines
            for each in line.strokes
            if each not in boxes and column.encloses(drawing.strokes[each].box)
        }
        if lifeline := regroup(drawing, {*strokes, *strays}, "lifeline", sure=True):
            drawing.change(lifeline, source=head and head.key, target=None)
        if head and head.label in _OUTLINES and is_current(drawing, head):
            relabel(drawing, head, "participant")


def _holds_a_lifeline(drawing: Drawing, item: Item) -> bool:
    """Lifelines that messages cross look like a table, or with their participant like one tall symbol."""
    return item.label == "table" and drawing.box(item).height > 2 * _SHORTEST_LIFELINE * drawing.pixel


def _is_a_leg(drawing: Drawing, strokes: list[int]) -> bool:
    """Of a message that turns a corner, or of an arrow that points up or down."""
    arrows = [item for item in drawing.reading.items_of(strokes) if item.label == "arrow" and head_of(drawing, item)]
    in_arrows = sum(stroke in item.strokes for item in arrows for stroke in strokes)
    return in_arrows == len(strokes) <= _MOST_IN_LEG


def _continues(first: Box, second: Box, pixel: float) -> bool:
    gap = max(first.top - second.bottom, second.top - first.bottom)
    aside = max(first.left - second.right, second.left - first.right)
    are_long = min(first.height, second.height) > _LONG_DASH * pixel
    return gap < (_LINE_GAP if are_long else _DASH_GAP) * pixel and aside < _ASIDE * pixel * (
        1 if gap > 0 else _OVERDRAWN
    )


def _head_over(drawing: Drawing, top: complex, strokes: Sequence[int]) -> Item | None:
    """The box, figure or bare name that a lifeline hangs from."""
    reach, options = _UNDER_HEAD * drawing.pixel, []
    for item in drawing.near(Box.at(top, 2 * reach, 2 * reach)):
        box = drawing.box(item)
        if not (item.is_text or item.label in (*_OUTLINES, *HEADS)) or item.key in strokes:
            continue
        gap, aside = top.imag - box.bottom, max(box.left - top.real, top.real - box.right, 0)
        if (box.top if item.is_text else box.centre.imag) < top.imag and gap < reach and (item.is_text or not aside):
            owner = drawing.reading.item_of(item.of)
            is_inside = owner is not None and owner.label in (*_OUTLINES, *HEADS)
            options.append((max(gap, 0) + aside + reach * item.is_text * (0.5 + is_inside), item.key))
    return drawing.reading.item_of(min(options)[1]) if options else None


def _name_box(drawing: Drawing, item: Item, lifelines: Sequence[Item]) -> None:
    """A box round messages is a frame, and any other that is written in is a note."""
    if not is_current(drawing, item):
        return
    box = drawing.box(item)
    crossed = [line for line in lifelines if drawing.box(line).meets(box) and drawing.box(line).top < box.top]
    if crossed and any(head_of(drawing, inner) for inner in held_by(drawing, item, ("arrow", "line", *MESSAGES))):
        corner = Box(box.left, box.top, box.centre.real, box.centre.imag).grown(_TAB * drawing.pixel)
        tabs = [
            other
            for other in free(drawing, drawing.shapes())
            if corner.encloses(drawing.box(other)) and _is_tab(drawing, other, box)
        ]
        regroup(drawing, [stroke for part in (item, *tabs) for stroke in part.strokes], "frame", sure=True)
    elif held_by(drawing, item) and not held_by(drawing, item, (*HEADS, "lifeline")):
        at_foot = any(abs(drawing.box(line).bottom - box.top) < _LINE_GAP * drawing.pixel for line in crossed)
        relabel(drawing, item, "participant" if at_foot else "note")


def _is_tab(drawing: Drawing, item: Item, frame: Box) -> bool:
    box, miss = drawing.box(item), _TAB * drawing.pixel
    return abs(box.left - frame.left) < miss and abs(box.top - frame.top) < miss


def _find_messages(drawing: Drawing, lifelines: Sequence[Item]) -> None:
    mend_connectors(drawing, ("lifeline", "activation", *HEADS))
    for item in connectors_in(drawing):
        source, target = (
            _lifeline_of(drawing, drawing.reading.item_of(end), lifelines) for end in (item.source, item.target)
        )
        if (source or target) and (head_of(drawing, item) or item.label != "line"):
            item = drawing.change(item, source=source and source.key, target=target and target.key)
            relabel(
                drawing,
                item,
                "reply" if course(drawing, item).dashed else "message",
                sure=bool(source and target and head_of(drawing, item)),
            )


def _lifeline_of(drawing: Drawing, end: Item | None, lifelines: Sequence[Item]) -> Item | None:
    """A message that reaches a bar is to the lifeline under it. One that reaches a participant creates it."""
    if end is None or end.label in ("lifeline", *HEADS):
        return end
    if end.label != "activation":
        return None
    return min(lifelines, key=lambda line: abs((drawing.box(line).centre - drawing.box(end).centre).real))


def _find_captions(drawing: Drawing) -> None:
    """Writing belongs to the box that it is in, to a frame's corner, or else to the message that it stands over."""
    messages, heads = drawing.shapes(*MESSAGES), {line.source: line.key for line in drawing.shapes("lifeline")}
    for text in drawing.texts():
        box = drawing.box(text)
        around = [
            item for item in drawing.shapes("participant", "note", "frame") if drawing.box(item).holds(box.centre)
        ]
        home = min(around, key=lambda item: drawing.box(item).diagonal, default=None)
        named = drawing.reading.item_of(text.of)
        if named and named.label == "actor":
            continue
        if text.key in heads:
            drawing.change(text, of=heads[text.key])
        elif home and (home.label != "frame" or _heads_frame(drawing, box, home)):
            drawing.change(text, of=home.key)
        elif not named or named.label not in MESSAGES:
            owner = _message_by(drawing, box, messages) or home or named
            drawing.change(text, of=owner and owner.key)


def _heads_frame(drawing: Drawing, line: Box, frame: Item) -> bool:
    box = drawing.box(frame)
    return line.left - box.left < 2 * line.height and line.top - box.top < _BY * line.height


def _message_by(drawing: Drawing, line: Box, messages: Sequence[Item]) -> Item | None:
    def cost(message: Item) -> float:
        is_over = drawing.box(message).bottom < line.top
        return gap_from(drawing, line, message) * (2 if is_over else 1)

    nearest = min(messages, key=cost, default=None)
    return nearest if nearest and cost(nearest) < _BY * line.height else None
