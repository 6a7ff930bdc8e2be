"""What a page teaches about its writer with no correction: their words, their language and their letter forms.

A letter that is plain within one word, because no other word would do, shows what the same form means elsewhere.
None of this is saved, and a line that is erased is forgotten.
"""

import itertools
from typing import NamedTuple

import numpy as np

from sketchapp.ink.geometry import Floats, Ints
from sketchapp.recognition.handwriting.familiar import Familiar
from sketchapp.recognition.handwriting.network import Frames

_LATEST_LINES, _MOST_FORMS = 120, 1500  # that are compared, so that a line's cost does not grow with the page
_SHARPNESS = 24.0  # how quickly a form's say falls off with its unlikeness
_HALF_SAY = 3e-4  # the summed likeness at which known forms have half of their greatest say
_MOST_SAY = 0.4  # the network always keeps the rest, so a wrong lesson can tip a doubt but not overrule the ink
_MOST_GAIN = 300.0  # times its own chance, so that a character which the ink is nothing like is not lent any
_FAINTEST = 0.02  # the chance of any character at a frame below which it is left alone
_MIDDLING_TRUST, _IMAGINED_LINES = 0.75, 3  # that a page starts with


class Lesson(NamedTuple):
    """What one line teaches."""

    spelling: str
    trust: float  # how likely its words are to be right
    forms: Floats = np.zeros((0, 0), np.float32)  # the network's state at each surely read character, of unit length
    classes: Ints = np.zeros(0, int)


def unit_rows(states: Floats) -> Floats:
    return states / np.linalg.norm(states, axis=1, keepdims=True)


class PageMemory:
    """What the lines read so far teach about this page and its writer."""

    def __init__(self) -> None:
        self.familiar = Familiar()
        self.lessons: dict[int, Lesson] = {}  # by the line's key, the latest last
        self._trust = 0.0

    @property
    def legibility(self) -> float:
        """The mean trust in its lines, drawn towards a middling value while there are few."""
        return (self._trust + _MIDDLING_TRUST * _IMAGINED_LINES) / (len(self.lessons) + _IMAGINED_LINES)

    def learn(self, key: int, lesson: Lesson) -> None:
        """Takes the place of any earlier lesson from the same line."""
        self.forget(key)
        self.lessons[key] = lesson
        self._trust += lesson.trust
        self.familiar.add(lesson.spelling, lesson.trust)
        self.familiar.note_language(lesson.spelling, lesson.trust)

    def forget(self, key: int) -> None:
        if lesson := self.lessons.pop(key, None):
            self._trust -= lesson.trust
            self.familiar.add(lesson.spelling, -lesson.trust)

    def forget_forms(self) -> None:
        """They mean nothing to another network."""
        self.lessons = {key: Lesson(lesson.spelling, lesson.trust) for key, lesson in self.lessons.items()}

    def amended(self, frames: Frames) -> Floats:
        """The frames' scores, with each character's chance shared with the known forms that it is like."""
        latest = [each for each in itertools.islice(reversed(self.lessons.values()), _LATEST_LINES) if len(each.forms)]
        if not latest:
            return frames.scores
        forms = np.concatenate([lesson.forms for lesson in latest])[:_MOST_FORMS]
        classes = np.concatenate([lesson.classes for lesson in latest])[:_MOST_FORMS]
        inked = 1 - np.exp(frames.scores[:, :2]).sum(axis=1)  # neither a blank nor a space
        rows = np.flatnonzero(inked > _FAINTEST)
        likeness = np.exp(_SHARPNESS * (unit_rows(frames.states[rows]) @ forms.T - 1))
        total = likeness.sum(axis=1, keepdims=True) + 1e-30
        say = _MOST_SAY * total / (total + _HALF_SAY)
        chances = np.exp(frames.scores[rows])
        cells = (np.arange(len(rows))[:, None] * chances.shape[1] + classes).ravel()
        votes = np.bincount(cells, likeness.ravel(), chances.size).reshape(chances.shape) / total
        lent = np.minimum(inked[rows, None] * votes[:, 2:], _MOST_GAIN * chances[:, 2:])
        chances[:, 2:] += say * (lent - chances[:, 2:])
        scores = frames.scores.copy()
        scores[rows] = np.log(chances + 1e-20)
        return scores
