"""The real ink that pages are composed from, sorted by use."""

from collections import defaultdict
from collections.abc import Mapping
from random import Random

import numpy as np

from sketchapp.ink.geometry import Box, Points, hull_of, path_length, points_at
from sketchapp.recognition.handwriting.lines import line_frame, split_lines
from sketchapp.training.composer.notebook_ink import levelled_arrow, upright_brace, writers_of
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
    "rounded-rectangle": "rounded-rectangle",
}
# The share of its box that each outline fills. One that is far off is turned, partial or wrongly labelled.
_FULLNESS = {
    "ellipse": (0.62, 0.88), "rectangle": (0.76, 1), "rounded-rectangle": (0.76, 1), "diamond": (0.4, 0.68),
    "triangle": (0.35, 0.68), "parallelogram": (0.5, 0.92),
}  # fmt: skip
_DOODLES = {
    "star", "pigtail", "delete_mark", "five_point_star", "six_point_star",
    "half_note", "pitchfork", "null", "asterisk",
}  # fmt: skip
_BRACES = {"brace", "left_curly_brace", "right_curly_brace", "left_sq_bracket", "right_sq_bracket"}
# Doodles and controls that people draw just as they draw some general figure, so that they teach nothing as `other`.
_PLAIN_DRAWINGS = {
    "circle", "square", "triangle", "hexagon", "diamond", "line", "squiggle", "spreadsheet", "calendar", "donut",
    "potato", "pillow", "moon", "blueberry", "bracelet", "picture frame", "yoga", "ladder", "fence", "pool", "pond",
    "bush", "hockey puck", "eraser", "back", "forward", "leftarrow", "plus", "cancel", "play", "menu",
}  # fmt: skip


def as_capitals_high(ink: Ink) -> Ink:
    """A line of writing with its left and its baseline at 0, and capitals about 1 high."""
    frame, box = line_frame(ink), Box.around(np.concatenate(ink))
    scale = min(0.26 / frame.spread, 1.6 / (box.height + 1e-6) if box.width < 4 * box.height else np.inf)
    return [(path - complex(box.left, frame.centre.imag)) * scale - 0.4j for path in ink]


class Bank:
    """Real words, outlines, arrows and marks, and the unsteadiness of real straight strokes."""

    def __init__(self, random: Random, sets: Mapping[str, list[LabelledPage]]) -> None:
        self.scribe = Scribe(random, as_written(sets["characters"]), as_written(sets["words"]))
        self.phrases = Phrases(random, common_words(5000))
        self.words = [page.paths for page in sets["words"]]
        self.lines = [as_capitals_high(page.paths) for page in sets["lines"] if len(page.paths) < 30]
        self.labels: list[Ink] = []  # writing from diagrams
        self.tremors: list[Points] = []  # straight strokes, put on the way from 0 to 1
        self.outlines: dict[str, list[list[Ink]]] = defaultdict(list)  # by figure, then by set
        self.marks: dict[str, list[Ink]] = defaultdict(list)
        self.writers = writers_of(sets.get("notes", ()))
        self.formulas = [_formula(page) for page in sets.get("maths", ()) if 2 < len(page.paths) < 32]
        self.drawings: list[tuple[str, Ink]] = []  # doodles and controls, each with its detailed label
        self.controls: dict[str, list[Ink]] = defaultdict(list)  # by label
        self.arrows: list[tuple[float, Ink]] = []  # with their lengths, shortest first
        for name, pages in sets.items():
            if name in ("doodles", "controls"):
                self._sort_drawings(pages)
            elif name not in ("words", "lines", "characters", "circuits-extra", "maths"):
                self._sort(name, pages)
        self.arrows.sort(key=lambda arrow: arrow[0])

    def _sort_drawings(self, pages: list[LabelledPage]) -> None:
        for page in pages:
            label = page.items[0]["label"]
            depicts = page.items[0].get("depicts", label)
            if label != "other":
                self.controls[label].append(page.paths)
            if depicts == "cloud":
                self.marks["cloud"].append(page.paths)
            elif depicts not in _PLAIN_DRAWINGS and len(page.paths) < 16:
                self.drawings.append(("doodle" if label == "other" else label, page.paths))

    def _sort(self, name: str, pages: list[LabelledPage]) -> None:
        outlines: dict[str, list[Ink]] = defaultdict(list)
        for page in pages:
            for item in page.items:
                ink, label = page.ink(item), item.get("label")
                if item["kind"] == "text":
                    if name != "notes" and 1 < len(ink) < 20 and len(split_lines(ink)) == 1:
                        self.labels.append(as_capitals_high(ink))
                    continue
                self.tremors += [tremor for path in ink if (tremor := _tremor(path)) is not None]
                if label in _OUTLINES:
                    outlines[_OUTLINES[label]] += [ink] * _is_typical(ink, _OUTLINES[label])
                elif label in _BRACES:
                    self.marks["brace"] += [upright_brace(ink)] * (5 if name == "notes" else 1)
                elif label == "arrow" and name != "unistrokes" and (arrow := levelled_arrow(ink)):
                    self.arrows += [arrow] * (3 if name == "notes" else 1)
                elif label in _DOODLES:
                    self.marks["doodle"].append(ink)
                elif label in ("check", "v", "X", "actor") or (name == "gates" and label in GATES):
                    self.marks[label].append(ink)
        for figure, inks in outlines.items():
            self.outlines[figure] += [inks] * (bool(inks) + (len(inks) > 200))


def _is_typical(ink: Ink, figure: str) -> bool:
    box, (least, most) = Box.around(np.concatenate(ink)), _FULLNESS[figure]
    return least * box.width * box.height < hull_of(*ink).area <= most * box.width * box.height


def _formula(page: LabelledPage) -> Ink:
    """With its left at 0, its middle a little above 0, and capitals about 1 high."""
    boxes = [Box.around(np.concatenate(page.ink(glyph))) for glyph in page.items[0]["glyphs"]]
    letter = float(np.percentile([max(box.height, box.width / 2) for box in boxes], 65)) + 1e-6
    origin = complex(min(box.left for box in boxes), np.median([box.centre.imag for box in boxes]))
    return [(path - origin) / letter - 0.4j for path in page.paths]


def _tremor(path: Points) -> Points | None:
    span = path[-1] - path[0]
    if len(path) < 6 or abs(span) < 35 or path_length(path) > 1.12 * abs(span):
        return None
    offsets = (points_at(path, TREMOR_SHARES) - path[0]) / span - TREMOR_SHARES
    return offsets if np.abs(offsets).max() < 0.06 else None
