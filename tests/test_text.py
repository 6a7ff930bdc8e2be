"""How text is set, on the canvas and in pictures."""

import base64
import io
import re

import numpy as np
import pytest
import skia
from fontTools.ttLib import TTFont

from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.formats import svg
from sketchapp.formats.picture import Picture
from sketchapp.render import painter
from sketchapp.render.fonts import text_width
from sketchapp.render.scene import Text

SIZE = 60


def inked(text):
    """Where a line of text is dark, without its margins."""
    surface = skia.Surface(900, 140)
    surface.getCanvas().clear(skia.ColorWHITE)
    painter.paint_text(surface.getCanvas(), Text(text, 20 + 90j, SIZE), "#000000")
    dark = surface.makeImageSnapshot().toarray()[..., 0] < 128
    columns = np.flatnonzero(dark.any(axis=0))
    return dark[:, columns[0] : columns[-1] + 1]


def gaps(dark):
    return int((np.diff(dark.any(axis=0).astype(int)) < 0).sum())


def test_hebrew_runs_from_right_to_left():
    tall, short = "ל", "םםם"
    for text in (tall + short, f"{tall}{short}.."):
        dark = inked(text)
        assert np.flatnonzero(dark[np.flatnonzero(dark.any(axis=1))[0]]).mean() > 0.75 * dark.shape[1]


def test_arabic_letters_are_joined():
    assert gaps(inked("سمسم")) == 0


def test_letters_and_digits_that_look_alike_do_not():
    widths = {letter: inked(letter).shape[1] for letter in "Il|"}
    assert widths["I"] > 2 * widths["|"] and widths["l"] > 1.5 * widths["|"]
    middles = {sign: dark[62:74, dark.shape[1] // 2].any() for sign in "0O" for dark in [inked(sign)]}
    assert middles == {"0": True, "O": False}


@pytest.mark.parametrize("text", ["3x4", "a->b"])
def test_no_sign_is_swapped_for_a_prettier_one(text):
    assert text_width(text, SIZE) == pytest.approx(sum(text_width(sign, SIZE) for sign in text), rel=0.04)


def test_a_bar_covers_only_its_own_letters():
    dark = inked("A\u0305BB")
    assert 0 < dark[:40].any(axis=0).mean() < 0.45


def test_an_svg_carries_its_letters_and_the_direction_of_each_line():
    written = svg.write(Picture(Sketch(notes=[Note("Il1", 0j), Note("שלום!", 50j)]))).decode()
    font = TTFont(io.BytesIO(base64.b64decode(re.search(r"base64,([^)]+)", written)[1])))
    assert set(map(chr, font.getBestCmap())) == set("Il1!")
    assert ['direction="rtl"' in line for line in written.splitlines() if "<text" in line] == [False, True]
