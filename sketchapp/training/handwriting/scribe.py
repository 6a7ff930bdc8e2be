"""Writes any text with real writers' characters and words."""

import string
from collections import defaultdict
from random import Random
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import log_uniform

# Where each character stands, as (top, bottom) above the baseline in capital heights.
_ZONES = {
    "acemnorsuvwxz": (0.58, 0.0), "gpqy": (0.58, -0.45), "i": (0.88, 0.0), "j": (0.88, -0.45), "t": (0.9, 0.0),
    "f": (1.0, -0.15), "Q": (1.0, -0.08), "()[]{}|/\\$": (1.08, -0.12), ",": (0.12, -0.22), ";": (0.55, -0.22),
    ":": (0.58, 0.02), "'\"`": (1.1, 0.78), "^": (1.05, 0.62), "*": (0.85, 0.25), "+<>": (0.75, 0.12),
}  # fmt: skip
ZONES = {character: zone for characters, zone in _ZONES.items() for character in characters}
# Flat marks are sized by their width: (width, height of the middle).
FLAT = {".": (0.07, 0.03), "-": (0.5, 0.42), "_": (0.65, -0.06), "=": (0.58, 0.42), "~": (0.6, 0.45)}


class Written(NamedTuple):
    paths: list[Points]
    text: str
    writer: str = ""


def as_written(pages: list[LabelledPage]) -> list[Written]:
    return [Written(page.paths, " ".join(page.items[0]["text"].split()), page.writer) for page in pages]


def _zone(text: str) -> tuple[float, float]:
    tops, bottoms = zip(*(ZONES.get(character, (1.0, 0.0)) for character in text), strict=True)
    return max(tops), min(bottoms)


def _on_baseline(sample: Written) -> list[Points] | None:
    """The ink with its left at 0, its baseline at 0 and capitals 1 high; None if it is out of all proportion."""
    box = Box.around(np.concatenate(sample.paths))
    if sample.text in FLAT:
        width, middle = FLAT[sample.text]
        scale = width / max(box.width, box.height, 1e-6)
        return [(path - complex(box.left, box.centre.imag)) * scale - 1j * middle for path in sample.paths]
    top, bottom = _zone(sample.text)
    scale = (top - bottom) / max(box.height, 1e-6)
    if box.width * scale > 1.5 * len(sample.text):
        return None
    return [(path - box.corner) * scale - 1j * top for path in sample.paths]


class Scribe:
    def __init__(self, random: Random, characters: list[Written], words: list[Written]) -> None:
        self.random = random
        self.glyphs: dict[tuple[str, str], list[list[Points]]] = defaultdict(list)  # by writer ("" for any), text
        self.words_of: dict[str, list[str]] = defaultdict(list)
        for sample in characters + words:
            usable = len(sample.text) == 1 or (sample.text.isalpha() and len(sample.text) <= 9)
            if usable and (paths := _on_baseline(sample)):
                self.glyphs[sample.writer, sample.text].append(paths)
                if len(sample.text) == 1:
                    self.glyphs["", sample.text].append(paths)
                else:
                    self.words_of[sample.writer].append(sample.text)
        writers = sorted({writer for writer, _ in self.glyphs if writer})
        self.printers = [w for w in writers if sum((w, c) in self.glyphs for c in string.ascii_letters) > 20]
        self.word_writers = sorted(self.words_of)

    def spell(self, text: str) -> Written:
        """The text in separate characters, by one writer as far as their samples go."""
        return self.write(list(text), self.random.choice(self.printers))

    def with_words(self) -> Written:
        """A label built round whole words of one writer, so that joined-up writing meets punctuation."""
        writer = self.random.choice(self.word_writers)
        form = self.random.choice((
            "W W", "W W", "W W W", "W()", "W_W", "W: W", "W=D", "W L", "W L,L", "W?", "W.W", "L=W+D", "W(L)", "+W",
            "-W", "W>D", "W, W.", "WW", "W-W", "W[L]", "W D",
        ))  # fmt: skip
        choices = {"W": self.words_of[writer], "D": list(string.digits), "L": list(string.ascii_letters)}
        return self.write([self.random.choice(choices.get(slot, [slot])) for slot in form], writer)

    def write(self, pieces: list[str], writer: str) -> Written:
        random = self.random
        gap, small = random.uniform(0.03, 0.38), random.uniform(0.85, 1.25)
        paths: list[Points] = []
        x, previous = 0.0, " "
        for piece in pieces:
            if piece == " ":
                x += random.uniform(0.4, 0.9) + gap
            else:
                own = self.glyphs.get((writer, piece))
                glyph = random.choice(
                    own if own and (len(piece) > 1 or random.random() < 0.8) else self.glyphs["", piece]
                )
                scale = log_uniform(random, 0.88, 1.14) * (small if piece in string.ascii_lowercase else 1)
                drop = random.gauss(0, 0.05)
                if previous.isalpha() and piece.isdigit() and random.random() < 0.4:  # a subscript
                    scale, drop = scale * 0.6, 0.22
                room = 0.0 if piece.isalnum() else random.uniform(0, 0.15)
                placed = [path * scale + complex(x + room, drop) for path in glyph]
                paths += placed
                x = max(float(path.real.max()) for path in placed) + room + gap + random.gauss(0, 0.05)
            previous = piece
        return Written(paths, "".join(pieces), writer)
