"""Screens to train the mock-up head on: people's own controls, and made-up ones, among labels and plain boxes.

Frames, buttons and fields are only boxes here. The grammar tells them apart.
"""

from collections.abc import Callable

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.packs.mockup.icons import ICONS
from sketchapp.training.composer.bank import Ink
from sketchapp.training.composer.hand import box_of, centred, shifted, stretched
from sketchapp.training.composer.sheet import Sheet

_BOXES = ("rectangle", "rectangle", "rounded-rectangle")
Part = Callable[[Sheet, complex], None]  # draws with the middle of its left side at this place


def _theirs(sheet: Sheet, label: str, left: complex, height: float, stretch: float = 1) -> Ink:
    ink = sheet.random.choice(sheet.hand.bank.controls[label])
    drawn = box_of(ink)
    width = stretch * height * min(max(drawn.width / (drawn.height + 1), 0.5), 6)
    return stretched(ink, Box.at(left + width / 2, width, height))


def _label(sheet: Sheet, left: complex, of: int | None = None) -> float:
    """Returns where it ends."""
    ink = sheet.hand.text(sheet.random.choice((1, 1, 2)), 0.9)
    return sheet.box(sheet.write(centred(ink, left + box_of(ink).width / 2), of)).right


def _icon(sheet: Sheet, left: complex) -> None:
    label = sheet.random.choice(list(ICONS))
    sheet.shape(_theirs(sheet, label, left, sheet.letter * sheet.random.uniform(0.9, 2.4)), "other", label)


def _choice(sheet: Sheet, left: complex) -> None:
    random, hand, label = sheet.random, sheet.hand, sheet.random.choice(("checkbox", "checkbox", "radio", "switch"))
    size = sheet.letter * random.uniform(0.8, 1.6)
    box = Box.at(left + size / 2, size, size)
    if label == "switch":
        ink = _theirs(sheet, label, left, size)
        ink = centred([-path.conj() for path in ink], box_of(ink).centre) if sheet.chance(0.5) else ink
    elif label == "radio":
        ink = hand.outline("ellipse", box) + hand.dot(box.centre) * sheet.chance(0.45)
    elif sheet.chance(0.3):
        ink = _theirs(sheet, label, left, size)
    else:
        cross = [hand.stroke(box.grown(-size / 8).places(ends)) for ends in ([0, 1 + 1j], [1, 1j])]
        ink = hand.outline("rectangle", box) + random.choice(([], [], hand.mark("check", box.centre, size), cross))
    choice = sheet.shape(ink, "other", label)
    _label(sheet, left + box_of(ink).width + sheet.letter * random.uniform(0.3, 1), choice)


def _box(sheet: Sheet, left: complex, height: float, width: float) -> Box:
    return Box.at(left + width * sheet.letter / 2, width * sheet.letter, height * sheet.letter)


def _button(sheet: Sheet, left: complex) -> None:
    lines, figure = sheet.block(1, 1), sheet.random.choice(_BOXES)
    room = sheet.room_for(figure, lines)
    sheet.node(figure, room.moved(left + room.width / 2), lines)


def _field(sheet: Sheet, left: complex) -> None:
    box, figure = (
        _box(sheet, left, sheet.random.uniform(1.4, 2.6), sheet.random.uniform(5, 14)),
        sheet.random.choice(_BOXES),
    )
    field = sheet.shape(sheet.tool.outline(figure, box), figure)
    if sheet.chance(0.3):
        _hint(sheet, box, field)
    if sheet.chance(0.15):
        sheet.shape(_theirs(sheet, "search", left + box.width - box.height, 0.7 * box.height), "other", "search")


def _hint(sheet: Sheet, box: Box, of: int) -> None:
    ink = sheet.hand.text(1, 0.8)
    if box_of(ink).width < box.width - 1.6 * box.height:
        sheet.write(centred(ink, box.places([0.5j])[0] + box_of(ink).width / 2 + sheet.letter / 3), of)


def _drop_down(sheet: Sheet, left: complex) -> None:
    random, hand = sheet.random, sheet.hand
    box = _box(sheet, left, random.uniform(1.4, 2.6), random.uniform(5, 13))
    if sheet.chance(0.3):
        sheet.shape(_theirs(sheet, "drop-down", left, box.height, random.uniform(1, 1.6)), "other", "drop-down")
        return
    opener = Box.at(complex(box.right - 0.55 * box.height, left.imag), 0.5 * box.height, 0.38 * box.height)
    corners = opener.places([0, 0.5 + 1j, 1])
    ink = sheet.tool.outline(random.choice(_BOXES), box)
    ink += [hand.stroke(box.places([1, 1 + 1j]) - 1.1 * box.height)] if sheet.chance(0.4) else []
    ink += random.choice(
        ([hand.stroke(corners)], hand.polygon(corners), [*hand.polygon(corners), hand.scribble(opener.grown(-1))])
    )
    drop_down = sheet.shape(ink, "other", "drop-down")
    if sheet.chance(0.6):
        _hint(sheet, box, drop_down)


def _slider(sheet: Sheet, left: complex) -> None:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    if sheet.chance(0.4):
        ink = _theirs(sheet, "sliders", left, letter * random.uniform(0.6, 1.2), random.uniform(1, 1.5))
    else:
        length, size = letter * random.uniform(5, 16), letter * random.uniform(0.6, 1.2)
        place = left + length * random.uniform(0.1, 0.9)
        knobs = (
            hand.outline("ellipse", Box.at(place, size, size)),
            hand.outline("rectangle", Box.at(place, size / 2, size)),
            [hand.scribble(Box.at(place, size, size), tight=True)],
        )
        ink = [sheet.tool.stroke([left, left + length]), *random.choice(knobs)]
    sheet.shape(ink, "other", "sliders")


def _picture(sheet: Sheet, left: complex) -> None:
    box = _box(sheet, left, sheet.random.uniform(3, 7), sheet.random.uniform(3, 9))
    cross = [sheet.tool.stroke(box.places(ends)) for ends in ([0, 1 + 1j], [1, 1j])]
    sheet.shape(sheet.tool.outline("rectangle", box) + cross, "other", "placeholder")


def _squiggle(sheet: Sheet, left: complex) -> None:
    random, height = sheet.random, sheet.letter * sheet.random.uniform(0.4, 1)
    along = np.linspace(0, random.uniform(4, 14), 120)
    wave = sheet.hand.curve(left + height * (along + 0.5j * np.sin(along * random.uniform(2.5, 5))))
    sheet.shape([wave] if sheet.chance(0.4) else _theirs(sheet, "squiggle", left, height, 1.5), "other", "squiggle")


def _words(sheet: Sheet, left: complex) -> None:
    _label(sheet, left)
    del sheet.page.items[-1]["of"]


_ROWS: tuple[list[Part], ...] = (
    [_icon, _words, _icon], [_icon, _icon, _icon], [_icon, _words], [_words, _icon], [_choice], [_choice, _choice],
    [_choice], [_words, _field], [_field, _button], [_button, _button], [_words, _drop_down], [_drop_down],
    [_words, _slider], [_slider], [_picture], [_picture, _squiggle], [_squiggle], [_words],
)  # fmt: skip


def screen(sheet: Sheet) -> None:
    """Some rows of controls, most often in a frame."""
    random, letter, page = sheet.random, sheet.letter, sheet.page
    page.pack, y = "mockup", 0.0
    for row in random.choices(_ROWS, k=random.randint(2, 6)):
        first, x = len(page.paths), 0.0
        for part in row:
            part(sheet, complex(x))
            x = box_of(page.paths[first:]).right + letter * random.uniform(0.6, 3)
        page.paths[first:] = shifted(page.paths[first:], 1j * (y - box_of(page.paths[first:]).top))
        y = box_of(page.paths[first:]).bottom + letter * random.uniform(0.4, 1.8)
    if sheet.chance(0.7):
        figure = random.choice(_BOXES)
        sheet.shape(sheet.tool.outline(figure, box_of(page.paths).grown(letter * random.uniform(0.6, 2))), figure)


def lone_control(sheet: Sheet) -> None:
    """One person's control, by itself."""
    sheet.page.pack = "mockup"
    label = sheet.random.choice(list(sheet.hand.bank.controls))
    ink = sheet.random.choice(sheet.hand.bank.controls[label])
    scale = sheet.random.uniform(0.5, 1.4)
    sheet.shape([path * scale for path in ink], "other", label)


KINDS = {screen: 1.0, lone_control: 1.5}
