"""Real characters and joined-up runs of them, each standing on a baseline at 0 with capitals about 1 high."""

import string
from collections import defaultdict
from collections.abc import Iterable
from random import Random

import numpy as np

from sketchapp.ink.geometry import Box, Points
from sketchapp.notation import MARKS
from sketchapp.recognition.handwriting.zones import FLAT, zone_of
from sketchapp.training.handwriting.real import Written

Ink = list[Points]

_WIDEST = 1.7  # capital heights a character
_LONGEST_WORD = 9
_MOST_KEPT = 40  # samples of one text by one writer
_OWN_SHARE = 0.9  # how often a writer's own sample is used when there is one
_ANYONE = ""


def box_of(ink: Ink) -> Box:
    return Box.around(np.concatenate(ink))


def on_baseline(ink: Ink, text: str) -> Ink | None:
    """The ink sized and placed as its text usually is; None if it is out of all proportion."""
    box = box_of(ink)
    if text in FLAT:
        width, middle = FLAT[text]
        scale = width / max(box.width, box.height, 1e-6)
        return [(path - complex(box.left, box.centre.imag)) * scale - 1j * middle for path in ink]
    top, bottom = zone_of(text)
    scale = (top - bottom) / max(box.height, 1e-6)
    if box.width * scale > _WIDEST * len(text):
        return None
    return [(path - box.corner) * scale - 1j * top for path in ink]


class Glyphs:
    """Each writer's samples of single characters and short words."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.by_writer: dict[str, dict[str, list[Ink]]] = defaultdict(dict)
        self.words_of: dict[str, list[str]] = defaultdict(list)

    def add(self, samples: Iterable[Written]) -> None:
        """Single characters and words, of any size."""
        for sample in samples:
            usable = len(sample.text) == 1 or (sample.text.isalpha() and len(sample.text) <= _LONGEST_WORD)
            if usable and (ink := on_baseline(sample.paths, sample.text)):
                self.add_placed([sample._replace(paths=ink)])

    def add_placed(self, samples: Iterable[Written]) -> None:
        """Those that are on their baselines already."""
        for ink, text, writer, _ in samples:
            own = self.by_writer[writer].setdefault(text, [])
            if len(own) < _MOST_KEPT or writer == "unknown":
                own.append(ink)
                if len(text.rstrip(MARKS)) == 1:
                    self.by_writer[_ANYONE].setdefault(text, []).append(ink)
                elif text.isalpha():
                    self.words_of[writer].append(text)

    def printers(self) -> list[str]:
        """The writers who have most of the alphabet in separate letters."""
        return [
            writer
            for writer, own in sorted(self.by_writer.items())
            if writer and sum(letter in own for letter in string.ascii_letters) > 20
        ]

    def has(self, text: str, writer: str = _ANYONE) -> bool:
        return text in self.by_writer[writer]

    def pick(self, text: str, writer: str) -> Ink:
        own, anyones = self.by_writer[writer].get(text), self.by_writer[_ANYONE].get(text)
        return self.random.choice(own if own and (not anyones or self.random.random() < _OWN_SHARE) else anyones or [])
