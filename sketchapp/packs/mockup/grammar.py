"""Mends a mock-up: tells frames, buttons and fields by what is in them, and gives each control its label."""

from sketchapp.ink.geometry import Box
from sketchapp.packs.mending.boxes import BOXES
from sketchapp.packs.mending.captions import mend_captions
from sketchapp.packs.mending.measures import extent_of, ink_of, is_straight, share_near
from sketchapp.packs.mending.regrouping import free, held_by, is_current, regroup, relabel, scale_to_writing
from sketchapp.packs.mending.walls import rules_of
from sketchapp.packs.mockup.icons import ICONS
from sketchapp.packs.mockup.symbols import CHOICES, INPUTS, SYMBOLS
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

_PLAIN = (*BOXES, "frame", "button", "field")
_SQUARE = 1.6  # the ratio of sides within which a box may be a check box
_OFF_CENTRE = 0.14  # of a button's width
_OFF_DIAGONAL = 0.15  # of a picture's shorter side
_TALL = 3.5  # in line heights: a box that is taller is no button
_LONG = 0.6  # of a picture's diagonal: the least that each of its parts spans
_TRACK = 6  # the least ratio of a slider's line's width to its height
_OFF_LEVEL = 0.3  # of its height: how far a control's small part is from level with the rest
_KNOB_DIAGONAL = 56.0  # pixels, at the most
_THIN = 0.7  # of its knob's height: the most that a slider's line wanders
_BODY = 0.9  # of a drop-down's height is its box
_MOST_STROKES = 5  # in a drop-down's opener, or in a frame with a title bar
_END_BAND = 0.25  # of an opener's height: the part at its top, and at its foot, whose width is measured
_NARROWEST_OPENER = 0.7  # of its height
_WIDE_END = 0.75  # of an opener's width
_LINES_AT_FIRST = 1.5  # that a button has room for before it must be taller
_OVAL = 1.5  # the least ratio of an oval button's sides
_ROUND_ICON = 2.5  # times an icon's height: a taller box round it is a frame
_TICK_OVERHANG = 0.6  # of a checkbox's size
_OPENER_WIDTH, _OPENER_OVERHANG = 1.5, 0.15  # of a drop-down's height
# In pixels.
_LARGEST_CHOICE = 54.0
_LARGEST_KNOB = 40.0
_SHORTEST_SLIDER = 70.0
_LABEL_BESIDE, _LABEL_ABOVE = 150.0, 30.0


def mend(drawing: Drawing) -> None:
    """Small things are settled first, since what a box is depends on what it holds."""
    scale_to_writing(drawing)
    for step, labels in (
        (_cross_out, (*_PLAIN, "placeholder")),
        (_take_knob, ("line",)),
        (_bear_out, ("sliders", "drop-down")),
        (_take_tick, (*BOXES, "ellipse", "double-ellipse", "checkbox", "radio")),
        (_take_opener, _PLAIN),
        (_name_box, (*_PLAIN, "ellipse")),
    ):
        for item in sorted(free(drawing, drawing.shapes(*labels)), key=lambda item: drawing.box(item).diagonal):
            if is_current(drawing, item):
                step(drawing, item)
    mend_captions(drawing, ("frame", "button", "field", "drop-down", "placeholder"))
    _find_labels(drawing)


def _within(drawing: Drawing, box: Box, item: Item) -> list[Item]:
    return [other for other in free(drawing, drawing.near(box)) if other != item and box.encloses(drawing.box(other))]


def _cross_out(drawing: Drawing, item: Item) -> None:
    """A box with both its diagonals stands for a picture."""
    box = drawing.box(item)
    slack = _OFF_DIAGONAL * min(box.width, box.height)
    parts = [item, *(other for other in _within(drawing, box.grown(slack), item) if not other.is_text)]
    strokes = [stroke for part in parts for stroke in part.strokes]
    ink = extent_of(drawing, strokes)
    diagonals = [
        box.places([start + share * way for share in (0.15, 0.3, 0.7, 0.85)])
        for start, way in ((0, 1 + 1j), (1, -1 + 1j))
    ]
    is_crossed = all(share_near(diagonal, ink.lines, slack) == 1 for diagonal in diagonals)
    are_long = all(drawing.box(part).diagonal > _LONG * box.diagonal for part in parts)
    if is_crossed and are_long and len(parts) <= 3 and max(box.width, box.height) > _LARGEST_CHOICE * drawing.pixel:
        regroup(drawing, strokes, "placeholder", sure=True)


def _take_knob(drawing: Drawing, line: Item) -> None:
    box, pixel = drawing.box(line), drawing.pixel
    if box.width < max(_SHORTEST_SLIDER * pixel, _TRACK * box.height) or not all(map(is_straight, drawing.paths(line))):
        return
    for other in _within(drawing, box.grown(_LARGEST_KNOB * pixel), line):
        knob = drawing.box(other)
        is_on_it = (
            box.left < knob.centre.real < box.right and abs((knob.centre - box.centre).imag) < _OFF_LEVEL * knob.height
        )
        if is_on_it and knob.diagonal < _KNOB_DIAGONAL * pixel and (not other.is_text or len(other.strokes) == 1):
            regroup(drawing, (*line.strokes, *other.strokes), "sliders", sure=not other.is_text)
            return


def _bear_out(drawing: Drawing, item: Item) -> None:
    """The network is seldom sure of a long control with a small part. Their sizes and places can vouch for it."""
    box = drawing.box(item)
    small = [stroke for stroke in item.strokes if drawing.strokes[stroke].box.width < box.width / 3]
    if not small or len(small) == len(item.strokes):
        return
    part, body = extent_of(drawing, small).box, extent_of(drawing, set(item.strokes) - set(small)).box
    is_level = abs((part.centre - body.centre).imag) < _OFF_LEVEL * box.height and part.width < 2 * box.height
    if item.label == "sliders":
        is_as_drawn = body.height < _THIN * part.height and body.left < part.centre.real < body.right
    else:
        is_as_drawn = part.left > box.centre.real and body.height > _BODY * box.height
    relabel(drawing, item, item.label or "", sure=is_level and is_as_drawn)


def _take_tick(drawing: Drawing, item: Item) -> None:
    """A small square or ring before writing is a choice, with whatever marks it."""
    box = drawing.box(item)
    shorter, longer = sorted((box.width, box.height))
    is_small = longer < min(_LARGEST_CHOICE * drawing.pixel, _SQUARE * shorter)
    if not is_small or not (item.label in CHOICES or _label_after(drawing, item)):
        return
    marks = [
        other
        for other in _within(drawing, box.grown(_TICK_OVERHANG * longer), item)
        if box.holds(drawing.box(other).centre)
    ]
    label = "radio" if item.label in ("ellipse", "double-ellipse", "radio") else "checkbox"
    if all(len(mark.strokes) <= 2 for mark in marks):
        is_labelled = bool(_label_after(drawing, item))
        regroup(drawing, [stroke for part in (item, *marks) for stroke in part.strokes], label, sure=is_labelled)


def _take_opener(drawing: Drawing, item: Item) -> None:
    """A flat box with a small triangle or a v by itself at its right is a drop-down."""
    box = drawing.box(item)
    if box.width < 2 * box.height or box.height > 2 * _LARGEST_CHOICE * drawing.pixel:
        return
    end = Box(box.right - _OPENER_WIDTH * box.height, box.top, box.right, box.bottom).grown(
        _OPENER_OVERHANG * box.height
    )
    marks = _within(drawing, end, item)
    is_opener = any(_points_up_or_down(drawing, mark) for mark in marks if mark.label not in ("search", "forward"))
    if is_opener and sum(len(mark.strokes) for mark in marks) <= _MOST_STROKES:
        regroup(drawing, [stroke for part in (item, *marks) for stroke in part.strokes], "drop-down", sure=True)


def _points_up_or_down(drawing: Drawing, mark: Item) -> bool:
    ink = extent_of(drawing, mark)
    shares = ink.box.shares(ink.points)
    top, bottom = (shares.real[part] for part in (shares.imag < _END_BAND, shares.imag > 1 - _END_BAND))
    if not len(top) or not len(bottom) or ink.box.width < _NARROWEST_OPENER * ink.box.height:
        return False
    narrow, wide = sorted((top.max() - top.min(), bottom.max() - bottom.min()))
    return bool(narrow < 0.5 and wide > _WIDE_END)


def _name_box(drawing: Drawing, item: Item) -> None:
    box, lines = drawing.box(item), held_by(drawing, item)
    inner = held_by(drawing, item, (*SYMBOLS, *BOXES, "ellipse"))
    words = Box.union(map(drawing.box, lines)) if lines else None
    is_centred = words is not None and abs((words.centre - box.centre).real) < _OFF_CENTRE * box.width
    is_low = box.height < _TALL * max((drawing.box(line).height for line in lines), default=box.height) * max(
        len(lines) / _LINES_AT_FIRST, 1
    )
    only_icons = all(other.label in ICONS for other in inner) and len(inner) <= 2
    if item.label == "ellipse":
        label = "button" if is_centred and is_low and not inner and box.width > _OVAL * box.height else "ellipse"
    elif item.label == "table" and not inner:
        label = "frame" if len(rules_of(ink_of(drawing, item))) == 1 and len(item.strokes) <= _MOST_STROKES else "table"
    elif inner and not (only_icons and box.height < _ROUND_ICON * drawing.box(inner[0]).height):
        label = "frame"
    elif inner and not lines:
        label = "button" if box.width < 3 * box.height else "field"
    elif len(lines) > 2:
        label = "frame"
    else:
        label = "button" if is_centred and is_low else "field"
    relabel(drawing, item, label)


def _free_lines(drawing: Drawing, box: Box) -> list[Item]:
    """The writing here that no control has yet."""
    owners = ((text, drawing.reading.item_of(text.of)) for text in drawing.near(box) if text.is_text)
    taken = ("button", "placeholder", *INPUTS)
    return [
        text
        for text, owner in owners
        if not (owner and owner.label in taken and drawing.box(owner).holds(drawing.box(text).centre))
    ]


def _label_after(drawing: Drawing, item: Item) -> Item | None:
    box = drawing.box(item)
    reach = Box(box.right, box.top, box.right + 1.5 * _LABEL_ABOVE * drawing.pixel, box.bottom)
    lines = (text for text in _free_lines(drawing, reach) if drawing.box(text).left > box.centre.real)
    return min(lines, key=lambda text: abs(drawing.box(text).places([0.5j])[0] - box.centre), default=None)


def _label_before(drawing: Drawing, item: Item, taken: set[int]) -> Item | None:
    """Level with its top and to its left, or else just over it."""
    box, pixel = drawing.box(item), drawing.pixel
    row = Box.at(box.corner + 0.5j * min(box.height, _LARGEST_CHOICE * pixel), 0, _LABEL_ABOVE / 2 * pixel)
    beside = row._replace(left=box.left - _LABEL_BESIDE * pixel)
    above = Box(box.left, box.top - _LABEL_ABOVE * pixel, box.centre.real, box.top)
    for reach in (beside, above):
        lines = [text for text in _free_lines(drawing, reach) if text.key not in taken]
        lines = [text for text in lines if not box.holds(drawing.box(text).centre)]
        if lines:
            return min(lines, key=lambda text: abs(drawing.box(text).places([1 + 1j])[0] - box.corner))
    return None


def _find_labels(drawing: Drawing) -> None:
    """Other writing that is outside every control belongs only to its frame."""
    taken: set[int] = set()
    for control in (*drawing.shapes(*CHOICES), *drawing.shapes(*INPUTS)):
        after = _label_after(drawing, control) if control.label in CHOICES else None
        if label := after if after and after.key not in taken else _label_before(drawing, control, taken):
            taken.add(label.key)
            drawing.change(label, of=control.key)
    for text in (text for text in drawing.texts() if text.key not in taken):
        named, centre = drawing.reading.item_of(text.of), drawing.box(text).centre
        if named and named.label in SYMBOLS and not drawing.box(named).holds(centre):
            frames = (frame for frame in drawing.shapes("frame") if drawing.box(frame).holds(centre))
            frame = min(frames, key=lambda frame: drawing.box(frame).diagonal, default=None)
            drawing.change(text, of=frame and frame.key)
