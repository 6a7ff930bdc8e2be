"""Sets typed text where the handwriting was, or centred in its node."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.ink.geometry import Box, Points, as_line, heading, nearest_axis, nearest_on
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import flattened, has_maths, split_words
from sketchapp.recognition.handwriting.lines import Frame, line_frame, rows_of
from sketchapp.render.fonts import LINE_HEIGHT, text_width
from sketchapp.render.forms import Form
from sketchapp.render.scene import Text

_SIZES = np.array([9, 11, 14, 18, 24, 32, 42, 56, 72, 96, 128])  # pixels, as the writer saw them
_BODY, _EVENING = 22.0, 0.7  # handwriting swells more than is meant, so sizes past this many pixels are drawn in
# A line's spread, of its type size: with small letters alone, and what ascenders and descenders each add.
_SMALL_SPREAD, _RISING_SPREAD, _FALLING_SPREAD = 0.175, 0.065, 0.05
_CAPITAL_SPREAD = 0.33  # of the height of a digit or a capital
_LEAST_LABEL = 14.0  # pixels
_LABEL_GROWTH = 1.1  # people write a lone character smaller than their lines
_LABEL_HEIGHT = 2.3  # the largest type size for a character or two, as a multiple of their ink's height
_OVERRUN, _LABEL_OVERRUN = 1.12, 1.5  # how much more room than its ink a line's type may take, and a label's
_SPARE = 1.2  # room that a line leaves when it picks a size, so that those that follow it can take the same
_FORMULA_FILL = 0.85  # of its ink's room
_SLIGHT_SLOPE = 0.16  # radians: writing that slopes less was meant to be level
_JUST_UNDER = 0.99
_CRAMMED = 0.55  # of the size that a line's height suggests: a width that allows less is not that text's own
_NARROWING = 0.88  # from one width at which a label is wrapped to the next that is tried
# In type sizes.
_PADDING, _LEAST_PADDING = 0.35, 0.2  # between text and outline; it is cut to the second before the text is shrunk
_ROW_HEIGHT = 0.8
_CLEARING_STEP, _CLEARING_STEPS = 0.15, 7  # by which text is moved off a path, and how many are tried


class Writing(NamedTuple):
    """A line of text, and where and how large it was written."""

    text: str
    box: Box
    centre: complex
    length: float
    turn: complex
    size: float
    pixel: float
    colour: str | None
    written: float  # the type size that it suggests, before that is made one of the steps
    largest: float  # that it has room for
    wanted: float  # the size that it would have with room enough
    frame: Frame  # of its ink, whose slope `turn` leaves out if it is slight
    is_rewritten: bool = False  # by the user, so that its length says nothing of its ink's size
    margin: float | None = None  # where a level line begins, in agreement with those round it

    def sloping(self) -> "Writing":
        """The line at the very slope of its ink."""
        along = self.frame.direction
        centre = complex((self.centre / along).real, (self.frame.centre / along).imag) * along
        return self._replace(turn=along, centre=centre, margin=None)


def stepped(size: float, pixel: float, down: bool = False) -> float:
    """The nearest of a few sizes, or the next below."""
    at = (
        np.searchsorted(_SIZES, size / pixel + 1e-6) - 1
        if down
        else np.abs(np.log(_SIZES * pixel / max(size, 1e-9))).argmin()
    )
    return float(_SIZES[max(at, 0)] * pixel)


def smaller(size: float, pixel: float) -> float:
    """The size one step down, if there is one."""
    return stepped(_JUST_UNDER * size, pixel, down=True)


def is_tall(text: str) -> bool:
    """Whether it has a fraction or limits, and so takes more than a line's height."""
    return has_maths(text) and Text(text, 0j, 1).box.height > LINE_HEIGHT


def writing_of(text: str, strokes: Sequence[Stroke]) -> Writing:
    """Measures a line's ink, and picks the type size that it suggests by itself."""
    paths, pixel = [stroke.points for stroke in strokes], strokes[0].pixel
    frame = line_frame(paths, turning=not is_tall(text))
    axis = nearest_axis(frame.direction)
    turn = axis if (frame.direction / axis).real > math.cos(_SLIGHT_SLOPE) else frame.direction
    level = Box.around(np.concatenate(paths) / turn)
    written, largest = _sizes(text, frame.spread, level, pixel)
    size = min(stepped(written, pixel), stepped(largest / _SPARE, pixel, down=True))
    centre = complex(level.centre.real, (frame.centre / turn).imag) * turn
    box, colour = Box.around(np.concatenate(paths)), strokes[0].style.colour
    return Writing(
        text, box, centre, level.width, turn, size, pixel, colour, written, largest, stepped(written, pixel), frame
    )


def _sizes(text: str, spread: float, ink: Box, pixel: float) -> tuple[float, float]:
    """The type size that the writing suggests, and the largest that its ink has room for."""
    unit = Text(text, 0j, 1).box
    filling = ink.width / (unit.width + 1e-9)
    if is_tall(text):  # a fraction's rows swell the spread
        fitting = min(filling, ink.height / unit.height)
        return _FORMULA_FILL * fitting, _OVERRUN * fitting
    letters = flattened(text)
    rises, falls = bool(re.search(r"[^acegmnopqrsuvwxyz .,:=+-]", letters)), bool(re.search("[gjpqy]", letters))
    if len(letters) < 3 and letters.isalnum() and not any(map(str.islower, letters)) and not has_maths(text):
        spread = _CAPITAL_SPREAD * ink.height  # a "4" has its ink in its middle and a "0" does not, at one height
    by_height = spread / (_SMALL_SPREAD + _RISING_SPREAD * rises + _FALLING_SPREAD * falls) / pixel
    by_height = pixel * min(by_height, _BODY * (by_height / _BODY) ** _EVENING)
    if len(letters) < 3:
        written = max(_LABEL_GROWTH * by_height, min(ink.height, _BODY * pixel))
        return max(written, _LEAST_LABEL * pixel), max(_LABEL_OVERRUN * filling, _LABEL_HEIGHT * ink.height)
    if filling < _CRAMMED * by_height:  # the user has put in more words than were written, so only the height tells
        return max(by_height, min(spread / (_SMALL_SPREAD + _RISING_SPREAD), _BODY * pixel)), _OVERRUN * filling
    return min(math.sqrt(by_height * filling), filling), _OVERRUN * filling


def in_place(writing: Writing, toward: complex | None = None) -> Text:
    """Type is narrower than handwriting, so it keeps to the side nearest `toward`; with none, to the left."""
    spare = (writing.length - text_width(writing.text, writing.size)) / 2
    if toward is None and writing.margin is not None:
        pull = writing.margin + writing.length / 2 - spare - writing.centre.real
    elif toward is None:
        pull = -max(spare, 0)
    else:
        pull = min(max(((toward - writing.centre) / writing.turn).real, -max(spare, 0)), max(spare, 0))
    return Text.centred(writing.text, writing.centre + pull * writing.turn, writing.size, writing.colour, writing.turn)


def clear_of(text: Text, path: Points) -> Text:
    """The text, moved by the least that takes it off the path, if a little will do."""
    line, step = as_line(path), _CLEARING_STEP * text.size
    away, box = heading(text.box.centre - nearest_on(path, np.array([text.box.centre]))[0]), text.box.grown(step)
    shifts = (count * step * away * turn for count in range(_CLEARING_STEPS) for turn in (1, 1 + 1j, 1 - 1j))
    return text._replace(
        origin=text.origin + next((by for by in shifts if not line.intersects(shapely.box(*box.moved(by)))), 0)
    )


def wrapped(text: str, size: float, width: float) -> list[str]:
    """The text in rows of at most this width. A word or a formula is never broken."""
    rows: list[str] = []
    for word in split_words(text):
        if rows and text_width(f"{rows[-1]} {word}", size) <= width:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return rows or [text]


def _middle(form: Form) -> complex:
    return complex(form.outline[:-1].mean()) if form.figure == "triangle" else form.box.centre


def _room(form: Form, rows: Sequence[str], padding: float = _PADDING) -> float:
    """The largest size at which these rows fit in the form's middle."""
    width = max(text_width(row, 1) for row in rows) + 2 * padding
    return form.room(_middle(form), width, (len(rows) - 1) * LINE_HEIGHT + _ROW_HEIGHT + padding)


def wrapped_in(form: Form, lines: Sequence[Writing]) -> list[tuple[Text, ...]] | None:
    """Each of the lines in rows, centred in the form: as large as they want to be, and in as few rows as that allows.

    None if they fit at no size.
    """
    order = sorted(range(len(lines)), key=lambda at: lines[at].centre.imag)
    wanted, pixel = min(line.wanted for line in lines), lines[0].pixel
    width = max(text_width(line.text, 1) for line in lines)
    longest_word = max((text_width(word, 1) for line in lines for word in split_words(line.text)), default=width)
    options: list[tuple[float, list[list[str]]]] = []
    while not options or (width > longest_word and options[-1][0] < wanted):
        rows = [wrapped(lines[at].text, 1, width) for at in order]
        room = _room(form, [row for own in rows for row in own])
        size = wanted if wanted <= room else stepped(room, pixel, down=True)
        options.append((size if size <= room else 0.0, rows))
        width *= _NARROWING
    size, rows = max(options, key=lambda option: option[0])
    if not size:
        return None
    count = sum(map(len, rows))
    centres = iter((_middle(form) + 1j * LINE_HEIGHT * size * (np.arange(count) - (count - 1) / 2)).tolist())
    placed = {
        at: tuple(Text.centred(row, next(centres), size, lines[at].colour) for row in own)
        for at, own in zip(order, rows, strict=True)
    }
    return [placed[at] for at in range(len(lines))]


def centred_in(form: Form, lines: Sequence[Writing], size: float) -> tuple[Form, list[Text]]:
    """The text shrinks to fit, and where it would become too small to read the form grows instead."""
    rows = rows_of([line.box for line in lines])
    texts = [" ".join(lines[at].text for at in row) for row in rows]
    centre = _middle(form)
    room = _room(form, texts)
    fits = size <= _room(form, texts, _LEAST_PADDING)
    size = size if fits else stepped(room, lines[0].pixel, down=True)
    if not fits and size > room:
        growth = size / max(room, size / 8)
        form = replace(
            form,
            box=Box.at(centre + (form.box.centre - centre) * growth, form.box.width * growth, form.box.height * growth),
        )
    placed: dict[int, Text] = {}
    for number, (row, text) in enumerate(zip(rows, texts, strict=True)):
        origin = Text.centred(text, centre + 1j * (number - (len(rows) - 1) / 2) * LINE_HEIGHT * size, size).origin
        for at in row:
            placed[at] = Text(lines[at].text, origin, size, lines[at].colour)
            origin += text_width(lines[at].text + " ", size)
    return form, [placed[at] for at in range(len(lines))]
