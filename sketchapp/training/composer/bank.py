"""The real ink that pages are composed from, sorted by use."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

import numpy as np

from sketchapp.ink.geometry import Box, Points, path_length, points_at
from sketchapp.recognition.handwriting.lines import line_frame, split_lines
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.handwriting.phrases import Phrases, common_words
from sketchapp.training.handwriting.scribe import Scribe, as_written

Ink = list[Points]
TREMOR_SHARES = np.linspace(0, 1, 33)
GATES = ("and", "or", "not", "nand", "nor", "xor")
_OUTLINES = {
    "ellipse": "ellipse",
    "circle": "ellipse",
    "connection": "ellipse",
    "rectangle": "rectangle",
    "process": "rectangle",
    "box": "rectangle",
    "diamond": "diamond",
    "decision": "diamond",
    "triangle": "triangle",
    "data": "parallelogram",
}
_DOODLES = {
    "star", "pigtail", "delete_mark", "five_point_star", "six_point_star",
    "half_note", "pitchfork", "null", "asterisk",
}  # fmt: skip


def as_capitals_high(ink: Ink) -> Ink:
    """A line of writing with its left and its baseline at 0, and capitals about 1 high."""
    frame, box = line_frame(ink), Box.around(np.concatenate(ink))
    scale = min(0.26 / frame.spread, 1.6 / (box.height + 1e-6) if box.width < 4 * box.height else np.inf)
    return [(path - complex(box.left, frame.centre.imag)) * scale - 0.4j for path in ink]


class Bank:
    def __init__(self, random: Random, sets: Mapping[str, list[LabelledPage]]) -> None:
        self.scribe = Scribe(random, as_written(sets["characters"]), as_written(sets["words"]))
        self.phrases = Phrases(random, common_words(5000))
        self.words = [page.paths for page in sets["words"]]
        self.lines = [as_capitals_high(page.paths) for page in sets["lines"] if len(page.paths) < 30]
        self.labels: list[Ink] = []  # writing from diagrams
        self.tremors: list[Points] = []  # straight strokes, put on the way from 0 to 1
        self.outlines: dict[str, list[list[Ink]]] = defaultdict(list)  # by figure, then by set
        self.marks: dict[str, list[Ink]] = defaultdict(list)
        for name, pages in sets.items():
            if name not in ("words", "lines", "characters", "circuits-extra"):
                self._sort(name, pages)

    def _sort(self, name: str, pages: list[LabelledPage]) -> None:
        outlines = defaultdict(list)
        for page in pages:
            for item in page.items:
                ink, label = page.ink(item), item.get("label")
                if item["kind"] == "text":
                    if 1 < len(ink) < 20 and len(split_lines(ink)) == 1:
                        self.labels.append(as_capitals_high(ink))
                    continue
                self.tremors += [tremor for path in ink if (tremor := _tremor(path)) is not None]
                if label in _OUTLINES:
                    outlines[_OUTLINES[label]].append(ink)
                elif label in _DOODLES:
                    self.marks["doodle"].append(ink)
                elif label in ("check", "v", "X") or (name == "gates" and label in GATES):
                    self.marks[label].append(ink)
        for figure, inks in outlines.items():
            self.outlines[figure] += [inks] * (1 + (len(inks) > 200))


def _tremor(path: Points) -> Points | None:
    span = path[-1] - path[0]
    if len(path) < 6 or abs(span) < 35 or path_length(path) > 1.12 * abs(span):
        return None
    offsets = (points_at(path, TREMOR_SHARES) - path[0]) / span - TREMOR_SHARES
    return offsets if np.abs(offsets).max() < 0.06 else None
