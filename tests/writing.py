"""Made-up handwriting with accents, signs and maths, and made-up output of the network."""

import numpy as np

from sketchapp import notation
from sketchapp.packs.demo_letters import LETTERS
from sketchapp.packs.demo_pen import DemoPen, _spline
from sketchapp.recognition.handwriting.alphabet import ALPHABET, CLASS_OF

FORMS = LETTERS | {
    "G": "4.3,6.1 2.7,7 .6,5.7 0,3.2 .8,.8 2.6,0 4.2,1 4.4,3|2.4,3.1 4.8,3.1",
    "I": "1.3,7 1.3,0|0,7 2.6,7|0,0 2.6,0",
    "Q": "2.7,7 .6,5.8 0,3.2 .8,.7 2.6,0 4.4,1.2 4.8,4 4,6.3 2.3,7|2.8,1.8 5.2,-.6",
    "4": "2.4,7 0,2.2;4,2.2|3,4.6 3,0",
    "5": ".6,7 .3,4;2,4.4 3.4,2.6 2.2,.2 0,.6|.6,7 3.4,7",
    ",": ".6,.5 .5,-.4 0,-1.4",
    "∩": "0,.4 .2,3.6 1.9,5 3.6,3.6 3.8,.4",
    "∪": "0,5 .2,1.8 1.9,.4 3.6,1.8 3.8,5",
    "∈": "3.8,5 1.2,4.7 0,2.8 1.2,.8 3.8,.5|0,2.8 3.5,2.8",
    "≤": "3.4,6 0,4;3.4,2|0,1.4 3.4,-.2",
    "→": "0,3 7,3|5.2,4.5 7,3;5.2,1.5",
    "α": "4.2,4.2 2.9,1.2 1.3,0 0,1.8 1.3,4 2.9,2.6 4.3,0",
    "π": "1,4 .8,0|3,4 3,.8 3.7,0|0,3.9 4.2,4.1",
    "Σ": "5,8 0,8;3,3.4;0,-1;5,-1",
    "∫": "3.4,9.4 2.5,10 1.8,8 1.6,-1 .9,-3 0,-2.4",
}
# This writer's "a" is a ring with a mere flick at its top, which others would mean for an "o".
OWN_FORMS = {"a": "1.8,4 .3,3.1 .1,1 1.5,0 2.9,1 3,3 1.7,4;3.3,3.2 3.6,2.4"}
MARKS = {
    notation.ACUTE: "-.4,1 .9,2.6",
    notation.GRAVE: "-.9,2.6 .4,1",
    notation.HAT: "-1.3,1 0,2.6;1.3,1",
    notation.TILDE: "-1.6,1.2 -.8,2 .6,1.3 1.6,2.1",
    notation.DIAERESIS: "-.8,1.5 -.7,1.6|.8,1.5 .9,1.6",
    notation.BAR: "-2.2,1.5 2.2,1.5",
}


def _edges(paths):
    points = np.concatenate(paths)
    return points.real.min(), points.imag.min(), points.real.max(), points.imag.max()


def _moved(paths, by, scale=1):
    return [path * scale + by for path in paths]


def _character(sign, forms):
    paths = [_spline(stroke) for stroke in forms[sign[0]].split("|")]
    left, top, right, _ = _edges(paths)
    marks = [_spline(stroke) for mark in sign[1:] for stroke in MARKS[mark].split("|")]
    return paths + _moved(marks, complex((left + right) / 2, top))


def _part(part, forms):
    first, *rest = (_row(row, forms) for row in part.rows)
    _, top, right, bottom = _edges(first)
    if part.opener == notation.FRACTION:
        _, lower_top, lower_right, _ = _edges(rest[0])
        width = max(right, lower_right) + 2
        above = _moved(first, complex((width - right) / 2, -4.6 - bottom))
        below = _moved(rest[0], complex((width - lower_right) / 2, -1.4 - lower_top))
        return [*above, np.array([-3j, width - 3j]), *below]
    if part.opener == notation.ROOT:
        sign = np.array([-3j, 1.5 + 1j * bottom, 3.4 + 1j * (top - 2), right + 5 + 1j * (top - 2)])
        return [sign, *_moved(first, 4.4)]
    return _moved(first, 2.2j if part.opener == notation.SUB else -5j, 0.6)


def _row(row, forms):
    paths, x = [], 0.0
    for each in row:
        if each == " ":
            x += 3.4
            continue
        paths += _moved(_character(each, forms) if isinstance(each, str) else _part(each, forms), x)
        x = _edges(paths)[2] + 1.2
    return paths


def write(pen, text, place=0j, height=26, forms=None):
    """`place` is the left end of the baseline. `forms` are this writer's own."""
    for path in _row(notation.parse(notation.spelling_of(text)), FORMS | (forms or {})):
        pen._put(place + (path - 0.1 * path.imag) * height / 7)


def written(*lines, seed=1, **how):
    """The lines, one under another."""
    pen = DemoPen(seed)
    for row, text in enumerate(lines):
        write(pen, text, 200 + 200j + 64j * row, **how)
    return pen.strokes


def frames_of(*choices):
    """A blank frame, then one for each of these {character: chance}."""
    frames = np.full((2 * len(choices), len(ALPHABET) + 1), 1e-7)
    frames[::2, 0] = 1
    for row, choice in zip(frames[1::2], choices, strict=True):
        for character, chance in ({choice: 1} if isinstance(choice, str) else choice).items():
            row[CLASS_OF[character]] = chance
    return np.log(frames)
