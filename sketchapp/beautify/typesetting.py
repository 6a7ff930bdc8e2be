"""Sets typed text where the handwriting was, or centred in its node."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import shapely

from sketchapp.beautify.forms import Form
from sketchapp.ink.geometry import Box, Points, as_line, heading, nearest_axis, nearest_on
from sketchapp.ink.stroke import Stroke
from sketchapp.notation import has_maths
from sketchapp.recognition.handwriting.lines import line_frame, rows_of
from sketchapp.render.fonts import LINE_HEIGHT, text_width
from sketchapp.render.scene import Text

_SIZES = np.array([9, 11, 14, 18, 24, 32, 42, 56, 72, 96, 128])  # pixels, as the writer saw them
_BODY = 22.0
_FORMULA_HEIGHT = 0.95  # of its ink's, at the most
_PADDING = 0.35  # of the font size, between text and outline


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


def stepped(size: float, pixel: float, down: bool = False) -> float:
    """The nearest of a few sizes, or the next below."""
    at = (
        np.searchsorted(_SIZES, size / pixel + 1e-6) - 1
        if down
        else np.abs(np.log(_SIZES * pixel / max(size, 1e-9))).argmin()
    )
    return float(_SIZES[max(at, 0)] * pixel)


def is_tall(text: str) -> bool:
    """Whether it has a fraction or limits, and so takes more than a line's height."""
    return has_maths(text) and Text(text, 0j, 1).box.height > LINE_HEIGHT


def writing_of(text: str, strokes: Sequence[Stroke]) -> Writing:
    paths, pixel = [stroke.points for stroke in strokes], strokes[0].pixel
    frame = line_frame(paths, turning=not is_tall(text))
    axis = nearest_axis(frame.direction)
    turn = axis if (frame.direction / axis).real > math.cos(0.25) else frame.direction
    level = Box.around(np.concatenate(paths) / turn)
    rises, falls = bool(re.search(r"[^acegmnopqrsuvwxyz .,:=+-]", text)), bool(re.search("[gjpqy]", text))
    written = frame.spread / (0.175 + 0.065 * rises + 0.05 * falls) / pixel
    evened = min(written, _BODY * (written / _BODY) ** 0.7)  # handwriting swells and shrinks more than is meant
    size = stepped(max(evened, 14 * (len(text) < 3)) * pixel, pixel)
    if has_maths(text):  # its scripts and fractions would swell the spread, so it is sized to take up its ink's room
        unit = Text(text, 0j, 1).box
        size = stepped(
            min(level.width / (unit.width + 1e-9), _FORMULA_HEIGHT * level.height / unit.height), pixel, down=True
        )
    elif len(text) > 2:
        size = min(size, stepped(1.2 * level.width / (text_width(text, 1) + 1e-9), pixel, down=True))
    else:
        size = min(
            size, stepped(max(1.3 * level.width / (text_width(text, 1) + 1e-9), 1.1 * level.height), pixel, down=True)
        )
    centre = complex(level.centre.real, (frame.centre / turn).imag) * turn
    return Writing(
        text, Box.around(np.concatenate(paths)), centre, level.width, turn, size, pixel, strokes[0].style.colour
    )


def in_place(writing: Writing, toward: complex | None = None) -> Text:
    """Type is narrower than handwriting, so it keeps to the side nearest `toward`; with none, to the left."""
    slack = max(writing.length - text_width(writing.text, writing.size), 0) / 2
    pull = -slack if toward is None else min(max(((toward - writing.centre) / writing.turn).real, -slack), slack)
    return Text.centred(writing.text, writing.centre + pull * writing.turn, writing.size, writing.colour, writing.turn)


def clear_of(text: Text, path: Points) -> Text:
    """The text, moved by the least that takes it off the path, if a little will do."""
    line, step = as_line(path), 0.15 * text.size
    away, box = heading(text.box.centre - nearest_on(path, np.array([text.box.centre]))[0]), text.box.grown(step)
    shifts = (count * step * away * turn for count in range(7) for turn in (1, 1 + 1j, 1 - 1j))
    return text._replace(
        origin=text.origin + next((by for by in shifts if not line.intersects(shapely.box(*box.moved(by)))), 0)
    )


def centred_in(form: Form, lines: Sequence[Writing], size: float) -> tuple[Form, list[Text]]:
    """The text shrinks to fit, and where it would become too small to read the form grows instead."""
    rows = rows_of([line.box for line in lines])
    texts = [" ".join(lines[at].text for at in row) for row in rows]
    centre = complex(form.outline[:-1].mean()) if form.figure == "triangle" else form.box.centre
    width, height = (
        max(text_width(text, 1) for text in texts) + 2 * _PADDING,
        (len(rows) - 1) * LINE_HEIGHT + 0.8 + _PADDING,
    )
    room = form.room(centre, width, height)
    size = size if size <= room else stepped(room, lines[0].pixel, down=True)
    if size > room:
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
