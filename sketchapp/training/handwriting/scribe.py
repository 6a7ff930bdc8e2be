"""Writes any spelling, maths included, with real writers' characters and words."""

import string
from collections.abc import Sequence
from random import Random

import numpy as np

from sketchapp import notation
from sketchapp.notation import FRACTION, MARKS, ROOT, SUB, SUP, Part, parse, spelt
from sketchapp.training.distort import jitter, log_uniform, skew
from sketchapp.training.handwriting.glyphs import Glyphs, Ink, box_of
from sketchapp.training.handwriting.real import Written, as_written

__all__ = ["Scribe", "as_written"]

Row = Sequence[str | Part]
_AXIS = 0.42  # the height of a minus sign or a fraction's bar, in capitals
_LARGE = ("Σ", "Π", "∪", "∩")  # signs that carry limits
_LONGEST_RUN = 5  # of joined letters that is looked for
# Each mark is drawn as a character, flattened to a (width, height).
_DRAWN_AS = {
    notation.ACUTE: ("/", 0.2, 0.2), notation.GRAVE: ("\\", 0.2, 0.2), notation.HAT: ("^", 0.42, 0.22),
    notation.TILDE: ("~", 0.5, 0.14), notation.VECTOR: ("→", 0.65, 0.24), notation.DOT: (".", 0.05, 0.05),
    notation.DIAERESIS: (".", 0.05, 0.05), notation.CEDILLA: (",", 0.16, 0.32),
}  # fmt: skip


def _moved(ink: Ink, by: complex, scale: float = 1) -> Ink:
    return [path * scale + by for path in ink]


class Scribe:
    """Writes any spelling with real writers' characters and words."""

    def __init__(self, random: Random, characters: list[Written], words: list[Written]) -> None:
        self.random, self.glyphs = random, Glyphs(random)
        self.glyphs.add(characters + words)
        self.words_of = self.glyphs.words_of
        self.printers, self.word_writers = self.glyphs.printers(), sorted(self.words_of)

    def spell(self, spelling: str, writer: str | None = None) -> Written:
        """By one writer as far as their samples go."""
        return self.write(parse(spelling), writer or self.random.choice(self.printers))

    def with_words(self, writer: str) -> Written:
        """A label built round whole words of one writer, so that joined-up writing meets punctuation."""
        form = self.random.choice((
            "W W", "W W", "W W W", "W()", "W_W", "W: W", "W=D", "W L", "W L,L", "W?", "W.W", "L=W+D", "W(L)", "+W",
            "-W", "W>D", "W, W.", "WW", "W-W", "W[L]", "W D", "W → W", "• W W", "- W W W", "W W W W",
        ))  # fmt: skip
        choices = {"W": self.words_of[writer], "D": list(string.digits), "L": list(string.ascii_letters)}
        return self.write([self.random.choice(choices.get(slot, [slot])) for slot in form], writer)

    def write(self, row: Row, writer: str) -> Written:
        """The line has its left and its baseline at 0, and capitals about 1 high."""
        return Written(_Pen(self.glyphs, self.random, writer).row(row), spelt(list(row)), writer)


class _Pen:
    """One writer's habits, for one line."""

    def __init__(self, glyphs: Glyphs, random: Random, writer: str) -> None:
        self.glyphs, self.random, self.writer = glyphs, random, writer
        self.gap, self.space = random.uniform(0.02, 0.33), random.uniform(0.35, 1.1)
        self.small = random.uniform(0.88, 1.22)  # the size of small letters
        self.script = random.uniform(0.45, 0.8)

    def row(self, row: Row) -> Ink:
        random, ink = self.random, []
        right = script_left = 0.0
        base: Ink = []
        previous: str | Part = " "
        for each in self._in_runs(row):
            if each == " ":
                right += self.space
            elif isinstance(each, Part) and each.opener in (SUB, SUP) and base:
                is_limit = isinstance(previous, str) and previous in (*_LARGE, "lim")
                ink += self._limit(each, base) if is_limit else self._script(each, base, script_left)
                right = max(right, box_of(ink).right + self.gap)
                continue
            else:
                room = 0.0 if isinstance(each, str) and each[0].isalnum() else random.uniform(0, 0.18)
                base = _moved(self._piece(each), right + room)
                ink += base
                script_left = max(float(path.real.max()) for path in base)
                right = script_left + room + self.gap + random.gauss(0, 0.05)
            previous = each
        return ink

    def _in_runs(self, row: Row) -> list[str | Part]:
        """The row with letters put together where this writer has been seen to join them, or a bar covers them."""
        runs: list[str | Part] = []
        at = 0
        while at < len(row):
            count = 1
            for length in range(min(_LONGEST_RUN, len(row) - at), 1, -1):
                letters = [each for each in row[at : at + length] if isinstance(each, str)]
                run = "".join(letters)
                is_barred = all(letter.endswith(notation.SAME_BAR) for letter in letters[1:])
                is_joined = self.glyphs.has(run, self.writer) and self.random.random() < 0.7
                if len(letters) == length and (is_barred or is_joined or run == "lim"):
                    count = length
                    break
            runs.append(row[at] if count == 1 else run)
            at += count
        return runs

    def _piece(self, piece: str | Part) -> Ink:
        if isinstance(piece, Part):
            draw = {FRACTION: self._fraction, ROOT: self._root}.get(piece.opener)
            return draw(piece) if draw else self.row(piece.rows[0])
        if self.glyphs.has(piece, self.writer) or len(piece) == 1:
            scale = log_uniform(self.random, 0.9, 1.12) * (self.small if piece[0] in string.ascii_lowercase else 1)
            if piece in _LARGE[:2]:
                scale *= self.random.uniform(1, 1.6)
            return _moved(self.glyphs.pick(piece, self.writer), 1j * self.random.gauss(0, 0.045), scale)
        if piece[-1] in (notation.BAR, notation.SAME_BAR):
            under = self.row([sign for sign in piece if sign not in MARKS])
            box = box_of(under)
            left, right = box.left + self.random.uniform(-0.15, 0.12), box.right + self.random.uniform(-0.08, 0.15)
            return under + self._rule(left, max(right, left + 0.3), box.top - self.random.uniform(0.08, 0.35))
        if piece[-1] in MARKS:
            return self._marked(piece[:-1], piece[-1])
        first = self._piece(piece[0])
        return first + _moved(self.row(piece[1:]), box_of(first).right + self.gap)

    def _marked(self, letter: str, mark: str) -> Ink:
        ink = self._piece(letter)
        if letter == "i" and len(ink) > 1:  # the accent takes the place of the dot
            ink = [max(ink, key=lambda path: path.imag.max())]
        character, width, height = _DRAWN_AS[mark]
        box, size = box_of(ink), log_uniform(self.random, 0.7, 1.5)
        drawn = self.glyphs.pick(character, self.writer)
        own = box_of(drawn)
        drawn = skew(_moved(drawn, -own.centre), (width / (own.width + 0.02)) / (height / (own.height + 0.02)))
        drawn = _moved(drawn, 0, size * height / (own.height + 0.02))
        if self.random.random() < 0.4 and mark in (notation.ACUTE, notation.GRAVE):
            drawn = [path[::-1] for path in drawn]
        above = box.top - self.random.uniform(0.08, 0.3) - size * height / 2
        place = complex(box.centre.real, box.bottom + height / 2 if mark == notation.CEDILLA else above)
        place += jitter(self.random, 0.04) + self.random.gauss(0.03, 0.06)
        offsets = (-0.13, 0.13) if mark == notation.DIAERESIS else (0,)
        return ink + [path for offset in offsets for path in _moved(drawn, place + offset)]

    def _rule(self, left: float, right: float, level: float) -> Ink:
        dash = max(self.glyphs.pick("-", self.writer), key=len)
        shares = (dash.real - dash.real.min()) / (np.ptp(dash.real) + 1e-6)
        wobble = (dash.imag - dash.imag.mean()).clip(-0.06, 0.06)
        return [left + shares * (right - left) + 1j * (level + wobble)]

    def _script(self, part: Part, base: Ink, left: float) -> Ink:
        random, box = self.random, box_of(base)
        scale = self.script * log_uniform(random, 0.88, 1.12)
        if part.opener == SUB:
            baseline = min(max(box.bottom - 0.3, 0), 0.3) + random.uniform(0.12, 0.45)
        else:
            baseline = box.top + scale * random.uniform(-0.1, 0.55)
        return _moved(self.row(part.rows[0]), complex(left + random.uniform(-0.03, 0.18), baseline), scale)

    def _limit(self, part: Part, base: Ink) -> Ink:
        ink = _moved(self.row(part.rows[0]), 0, self.script)
        box, own, gap = box_of(base), box_of(ink), self.random.uniform(0.08, 0.35)
        level = box.bottom + gap - own.top if part.opener == SUB else box.top - gap - own.bottom
        return _moved(ink, complex(max(box.centre.real - own.width / 2, box.left - 0.3), level))

    def _fraction(self, part: Part) -> Ink:
        random, scale = self.random, self.random.uniform(0.65, 1)
        above, below = (_moved(self.row(row), 0, scale) for row in part.rows)
        top, bottom = box_of(above), box_of(below)
        width = max(top.width, bottom.width, 0.4) + random.uniform(0, 0.6)
        middles = [width / 2 + random.gauss(0, 0.1) for _ in range(2)]
        above = _moved(above, complex(middles[0] - top.centre.real, -_AXIS - random.uniform(0.06, 0.35) - top.bottom))
        below = _moved(below, complex(middles[1] - bottom.centre.real, random.uniform(0.06, 0.35) - _AXIS - bottom.top))
        return above + self._rule(0, width, -_AXIS) + below

    def _root(self, part: Part) -> Ink:
        random, tick = self.random, self.random.uniform(0.45, 0.8)
        under = _moved(self.row(part.rows[-1]), tick + random.uniform(0.05, 0.25))
        box = box_of(under)
        roof = box.top - random.uniform(0.15, 0.4)
        corners = [
            1j * (box.centre.imag + random.uniform(-0.2, 0.2)),
            tick / 2 + 1j * (box.bottom + 0.1),
            tick + 1j * roof,
        ]
        corners += [box.right + random.uniform(-0.1, 0.25) + 1j * roof]
        corners += [corners[-1] + 0.2j] * (random.random() < 0.3)
        along = np.linspace(0, len(corners) - 1, 8 * len(corners))
        sign = np.interp(along, np.arange(len(corners)), [corner + jitter(random, 0.04) for corner in corners])
        index = _moved(self.row(part.rows[0]), complex(0, corners[0].imag - 0.15), 0.5) if len(part.rows) > 1 else []
        return [sign, *index, *under]
