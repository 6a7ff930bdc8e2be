"""Reads rows of bullets, text, ticks and strike-throughs as nested tasks, and draws their marks clean."""

from typing import NamedTuple

import numpy as np

from sketchapp.beautify import fitting
from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box, path_length
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import SOLID, Mark

_SHORTEST_DASH, _SMALLEST_BOX = 6.0, 11.0  # pixels
_DASH_SHAPE = 3.0  # times its height
_FILLED = 4.5  # the length of a filled bullet's ink, in its diagonals
_LARGEST_TICK = 26  # pixels
_TICK_HEIGHT, _TICK = 0.8, [0.55j, 0.35 + 1j, 1]  # of its width; and its corners, in shares of its box
_DOT_RADIUS = 2.5  # pixels
_BOX_STEP = 9  # pixels: a box's side is a multiple of this
_RADII_IN_SIDE = 7  # of a box's rounded corners
_INDENT = 0.7  # of a line's height


class Task(NamedTuple):
    """One entry of the list, or a heading in it."""

    text: str
    depth: int
    done: bool
    heading: bool


class TodoDiagram(Diagram):
    """A page of tasks."""

    own_looks = ("bullet", "tick")

    def own_marks(self, item: Item) -> tuple[Mark, ...] | None:
        """A tick; or for a bullet, a dash, a dot, or an empty box or ring."""
        box, pixel, paths = self.box(item), self.pixel(item), self.paths(item)
        if item.label == "tick":
            side = min(max(box.width, box.height), _LARGEST_TICK * pixel)
            return (self.line(item, curves.polyline(Box.at(box.centre, side, _TICK_HEIGHT * side).places(_TICK))),)
        if box.width > max(_DASH_SHAPE * box.height, _SHORTEST_DASH * pixel):
            return (self.line(item, curves.polyline(box.places([0.5j, 1 + 0.5j]))),)
        form = fitting.fit(self.symbol(item).figures, paths)
        if not form or box.diagonal < _SMALLEST_BOX * pixel or sum(map(path_length, paths)) > _FILLED * box.diagonal:
            return (self.line(item, curves.disc(box.centre, _DOT_RADIUS * pixel), SOLID),)
        side = _BOX_STEP * pixel * max(round((box.width + box.height) / (2 * _BOX_STEP * pixel)), 2)
        radius = side / 2 if form.figure == "ellipse" else side / _RADII_IN_SIDE
        return (self.line(item, curves.rounded_box(Box.at(box.centre, side, side), radius, radius)),)

    def tasks(self) -> list[Task]:
        """In order down the page. Depth comes from how far each bullet is indented."""
        texts = [item for item in self.reading if item.text]
        rows = [[texts[at] for at in row] for row in rows_of([self.box(text) for text in texts])]
        if not rows:
            return []
        boxes = [Box.union(map(self.box, row)) for row in rows]
        levels = np.array([box.centre.imag for box in boxes])
        marks: list[list[Item]] = [[] for _ in rows]
        for mark in self.labelled("bullet", "tick", "strike"):
            at = int(np.abs(levels - self.box(mark).centre.imag).argmin())
            if abs(levels[at] - self.box(mark).centre.imag) < boxes[at].height + self.box(mark).height:
                marks[at].append(mark)
        step = _INDENT * float(np.median([box.height for box in boxes]))
        bulleted = any(mark.label == "bullet" for own in marks for mark in own)
        tasks: list[Task] = []
        margins: list[float] = []
        for row, box, own in zip(rows, boxes, marks, strict=True):
            text, done = " ".join(map(self.caption, row)), any(mark.label != "bullet" for mark in own)
            left = min([self.box(mark).centre.real for mark in own if mark.label == "bullet"], default=box.left)
            if bulleted and not any(mark.label == "bullet" for mark in own):
                if margins and left > margins[-1] + step / 2:  # the task above runs on
                    tasks[-1] = tasks[-1]._replace(text=f"{tasks[-1].text} {text}", done=tasks[-1].done or done)
                    continue
                if not done:
                    tasks.append(Task(text, 0, False, True))
                    margins = []
                    continue
            margins = [margin for margin in margins if margin < left - step] + [left]
            tasks.append(Task(text, len(margins) - 1, done, False))
        return tasks
