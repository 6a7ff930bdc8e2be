"""Mends boxes, flip-flops and multiplexers: an outline is closed, a wedge marks a clock, and pins are named apart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import shapely

from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, nearest_axis
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.logic.contacts import ink_of
from sketchapp.packs.logic.ends import End, as_point, body_of, ends_of, line_of, lines_of
from sketchapp.packs.logic.outlines import inked_share, outline_kind, outline_slack, runs_of, wedge_in
from sketchapp.packs.logic.symbols import BLOCKS, BOX, FLIP_FLOP, GATES, MULTIPLEXER, WIRE
from sketchapp.packs.logic.wire_rules import adopt_wires
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Alternative, Item
from sketchapp.recognition.vocabulary import OTHER, TEXT

_MOST_SIDES = 5  # strokes in an outline
_SMALLEST_BLOCK = 30.0  # pixels
_SURE_GATE = 0.6  # a confidence
_LARGEST_TAG = 12.0  # times `near`
_PIN_GAP = 1.1  # of the writing's height: a wider gap in a block's line of text parts two pins' names
_SURE = 0.95  # the confidence of what is read from geometry this strict
_MISREAD = (
    *BLOCKS,
    *GATES,
    WIRE,
    OTHER,
    "table",
    "trapezium",
    "parallelogram",
    "rounded-rectangle",
    "triangle",
    "line",
)
_SECOND_COAT = 0.75  # of a box's width and height: writing that fills this much of both is not in it, but under it
_ALONG_RIM, _NEARLY_CLOSED = 0.4, 0.85  # the share of a stroke that hugs a tag's rim; and of that rim that is inked
_RIM = 1.5  # times an outline's slack: ink that lies deeper is writing
_NAME_ROOM = 1.1  # of a line's height, above and below a stroke together


def _put(drawing: Drawing, strokes: Iterable[int], label: str) -> None:
    drawing.merge([drawing.read_as(strokes, label)], label, confidence=_SURE, alternatives=(Alternative(label, _SURE),))


def _wedge_strokes(drawing: Drawing, outline: tuple[Stroke, ...]) -> tuple[Stroke, ...]:
    box = box_around(outline)
    inside = [
        stroke
        for item in drawing.near(box)
        for stroke in ink_of(drawing.strokes, item)
        if stroke not in outline and box.holds(stroke.box.centre) and not drawing.is_fixed(item)
    ]
    runs = runs_of(sorted(inside, key=lambda stroke: stroke.id), 3)
    return next((run for run in runs if wedge_in(run, outline) is not None and _is_whole(drawing, run)), ())


def _is_whole(drawing: Drawing, run: tuple[Stroke, ...]) -> bool:
    """Rather than a part of a letter, whose other strokes touch it."""
    lines, own = lines_of(run), {stroke.id for stroke in run}
    texts = (item for item in drawing.reading.items_of(own) if item.is_text)
    others = (stroke for text in texts for stroke in ink_of(drawing.strokes, text) if stroke.id not in own)
    return not any(lines.dwithin(line_of(stroke), 2 * stroke.pixel) for stroke in others)


def _pins_on(outline: tuple[Stroke, ...], ends: Sequence[End], near: float) -> list[End]:
    """The lines that come from well outside and stop at the outline."""
    around, body, own = box_around(outline).grown(near), body_of(outline), {stroke.id for stroke in outline}
    close = (end for end in ends if end.stroke not in own and around.holds(end.place))
    at_rim = (end for end in close if body.exterior.dwithin(end.point, near))
    return [end for end in at_rim if not body.dwithin(as_point(end.place - 2 * near * end.heading), near / 2)]


def _is_selected(pins: Sequence[End]) -> bool:
    """Whether wires arrive at two opposite sides, and at a third, as they do at a multiplexer and at no gate."""
    return len(pins) >= 4 and len({nearest_axis(end.heading) for end in pins}) >= 3


def _rough_kind(drawing: Drawing, outline: tuple[Stroke, ...]) -> str | None:
    """The network's word is taken for an untidy outline that is all of one block, but for its small strokes."""
    owner = drawing.reading.item_of(outline[0].id)
    if not owner or owner.label not in (*BLOCKS, "trapezium"):
        return None
    size = drawing.box(owner).diagonal
    is_all = all(stroke in outline or stroke.box.diagonal < size / 4 for stroke in ink_of(drawing.strokes, owner))
    if not is_all or any(stroke.id not in owner.strokes for stroke in outline) or not _is_closed(outline):
        return None
    return MULTIPLEXER if owner.label in (MULTIPLEXER, "trapezium") else BOX


def _block_of(
    drawing: Drawing, outline: tuple[Stroke, ...], ends: Sequence[End], near: float
) -> tuple[str, set[int]] | None:
    """The label and strokes of the block that has this outline, if it has a block's trappings."""
    box, kind = box_around(outline), outline_kind(outline) or _rough_kind(drawing, outline)
    if not kind or box.diagonal < _SMALLEST_BLOCK * drawing.pixel:
        return None
    owners = drawing.reading.items_of(stroke.id for stroke in outline)
    within = [item for item in drawing.near(box) if box.encloses(drawing.box(item)) and item not in owners]
    if any(item.label in GATES and item.confidence > _SURE_GATE for item in within):
        return None
    tag = {stroke for owner in owners if drawing.box(owner).diagonal < _LARGEST_TAG * near for stroke in owner.strokes}
    pins = _pins_on(outline, [end for end in ends if end.stroke not in tag], near)
    is_written_in = any(item.is_text for item in within)
    was_other_part = any(owner.label in GATES and owner.confidence > _SURE_GATE for owner in owners)
    wedge = _wedge_strokes(drawing, outline) if kind == BOX and (len(pins) > 1 or len(within) > 1) else ()
    if kind == MULTIPLEXER:
        if not _is_selected(pins) and any(owner.label != MULTIPLEXER for owner in owners):
            return None
    elif wedge and (len(pins) > 1 or sum(item.is_text for item in within) > 1):  # a tag has one wire and one name
        kind = FLIP_FLOP
    elif is_written_in and len(pins) >= 2 + was_other_part:
        wedge = ()
    else:
        return None
    rim = body_of(outline).exterior.buffer(outline_slack(outline))
    retraced = (
        stroke
        for owner in owners
        for stroke in ink_of(drawing.strokes, owner)
        if owner.label in (*BLOCKS, "trapezium") and rim.covers(line_of(stroke))
    )
    return kind, {stroke.id for stroke in (*outline, *wedge, *retraced)}


def _find_blocks(drawing: Drawing, near: float) -> set[int]:
    """Takes each block out of whatever it was read as. Returns their strokes."""
    loose = [stroke for item in drawing.shapes(*_MISREAD) for stroke in ink_of(drawing.strokes, item)]
    lines = (stroke for item in drawing.shapes(WIRE, BOX, "line", "arrow") for stroke in ink_of(drawing.strokes, item))
    ends, taken = [end for stroke in lines for end in ends_of(stroke)], set[int]()
    for outline in runs_of(sorted(loose, key=lambda stroke: stroke.id), _MOST_SIDES):
        if taken.isdisjoint(stroke.id for stroke in outline) and (block := _block_of(drawing, outline, ends, near)):
            _put(drawing, block[1], block[0])
            taken |= block[1]
    return taken


def _join_pieces(drawing: Drawing, near: float, found: set[int]) -> None:
    """A tag whose sides were read apart."""
    pieces = [item for item in drawing.shapes(BOX, OTHER, *GATES) if item.key not in found]
    pieces = [item for item in pieces if not _is_closed(ink_of(drawing.strokes, item))]
    if all(item.label != BOX for item in pieces):
        return
    lines = {item: lines_of(ink_of(drawing.strokes, item)) for item in pieces}

    def touching(item: Item) -> list[Item]:
        return [other for other in pieces if lines[item].dwithin(lines[other], near)]

    for group in components(pieces, touching):
        ink = tuple(stroke for item in group for stroke in ink_of(drawing.strokes, item))
        if len(group) < 2 or all(item.label != BOX for item in group) or not _is_closed(ink):
            continue
        if any(item.is_text for item in drawing.near(box_around(ink).grown(-near / 2))):
            drawing.merge(group, BOX)


def _sort_out_tag(drawing: Drawing, tag: Item, near: float) -> None:
    """The strokes on a tag's rim are the tag, and those well inside it are its name, whatever each was read as."""
    ink, box = ink_of(drawing.strokes, tag), drawing.box(tag)
    for text in (item for item in drawing.near(box) if item.is_text and box.holds(drawing.box(item).centre)):
        own = drawing.box(text)
        if own.width > _SECOND_COAT * box.width and own.height > _SECOND_COAT * box.height:
            drawing.put(drawing.read_as((*tag.strokes, *text.strokes), TEXT))
            return
    if not _is_closed(ink) or drawing.box(tag).diagonal > _LARGEST_TAG * near:
        return
    body, slack = body_of(ink), outline_slack(ink)
    texts = [text for text in drawing.near(drawing.box(tag)) if text.is_text]
    writing = [stroke for text in texts for stroke in ink_of(drawing.strokes, text)]
    core = body.buffer(-_RIM * slack)
    within = [stroke for stroke in ink if core.contains(as_point(stroke.box.centre)) and not _hugs(stroke, body, slack)]
    outline = tuple(stroke for stroke in ink if stroke not in within)
    if within and not texts and outline and _is_closed(outline):
        drawing.put(drawing.read_as([stroke.id for stroke in within], TEXT))
    on_rim = [stroke.id for stroke in writing if body.exterior.buffer(slack).covers(line_of(stroke))]
    if on_rim and len(on_rim) < len(writing) and any(line_of(drawing.strokes[each]).length > near for each in on_rim):
        drawing.put(replace(tag, strokes=(*tag.strokes, *on_rim)))
    for whole in drawing.reading.items_of(stroke.id for stroke in outline) if texts or within else ():
        chance = min(drawing.chances(whole.strokes)[BOX], _SURE)
        drawing.change(whole, confidence=max(whole.confidence, round(chance, 3)))


def _hugs(stroke: Stroke, body: shapely.Geometry, slack: float) -> bool:
    return bool(line_of(stroke).intersection(body.exterior.buffer(slack)).length > _ALONG_RIM * line_of(stroke).length)


def _is_closed(ink: tuple[Stroke, ...]) -> bool:
    return body_of(ink).area > 0 and inked_share(ink) > _NEARLY_CLOSED


def _part_pin_names(drawing: Drawing, block: Item) -> None:
    """Names at opposite sides of a block are no one line of text, nor are those of two rows."""
    box = drawing.box(block)
    for text in drawing.texts():
        if not box.meets(drawing.box(text)) or len(text.strokes) < 2:
            continue
        ink = ink_of(drawing.strokes, text)
        height = max(stroke.box.height for stroke in ink)

        def beside(one: Stroke, ink: tuple[Stroke, ...] = ink, height: float = height) -> list[Stroke]:
            reach = Box.at(one.box.centre, one.box.width + 2 * _PIN_GAP * height, one.box.height + _NAME_ROOM * height)
            is_inside = box.holds(one.box.centre)
            return [other for other in ink if reach.meets(other.box) and box.holds(other.box.centre) == is_inside]

        if len(groups := list(components(ink, beside))) > 1 and any(box.holds(stroke.box.centre) for stroke in ink):
            for group in groups:
                drawing.merge([drawing.read_as([stroke.id for stroke in group], TEXT)], TEXT, confidence=_SURE)


def mend_blocks(drawing: Drawing, near: float) -> None:
    """Finds the blocks, gives back the wires that were taken for them, and sorts out their writing."""
    found = _find_blocks(drawing, near)
    _join_pieces(drawing, near, found)
    adopt_wires(drawing, near, found)
    for block in drawing.shapes(*BLOCKS):
        if block.key in found:
            _part_pin_names(drawing, block)
        elif block.label != BOX and block.confidence < _SURE:  # not borne out by its outline
            drawing.change(block, label=BOX if block.label == FLIP_FLOP else "trapezium")
        elif block.label == BOX:
            _sort_out_tag(drawing, block, near)
