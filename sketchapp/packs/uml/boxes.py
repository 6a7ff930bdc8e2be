"""Class boxes and notes: finding their compartments in the ink, and setting them clean."""

from dataclasses import replace
from statistics import median

import numpy as np

from sketchapp.beautify import fitting
from sketchapp.beautify.diagram import Diagram, Layout, remembered
from sketchapp.beautify.forms import Form
from sketchapp.beautify.typesetting import stepped
from sketchapp.ink.geometry import Box, Points, resample
from sketchapp.packs.doubts import unmarked
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.fonts import CAP_HEIGHT, LINE_HEIGHT, text_width
from sketchapp.render.scene import Text


def is_stereotype(text: str) -> bool:
    return text.startswith(("<", "«")) or unmarked(text).lower().strip("<>«»() ") == "interface"


class UmlDiagram(Diagram):
    own_looks = ("class", "note")

    @remembered
    def _frame_and_rules(self, item: Item) -> tuple[list[Points], list[float]]:
        """The ink of the box itself, and the height of each rule across it."""
        box, frame, levels = self.box(item), [], []
        edge = min(0.12 * box.height, 12 * self.pixel(item))
        for path in self.paths(item):
            own, level = Box.around(path), float(np.median(resample(path, 1, 20, 20).imag))
            if (
                own.width > 0.55 * box.width
                and own.height < 0.2 * own.width
                and own.height < 0.5 * box.height
                and box.top + edge < level < box.bottom - edge
            ):
                levels.append(level)
            else:
                frame.append(path)
        levels.sort()
        return frame or self.paths(item), [
            level for at, level in enumerate(levels) if not at or level - levels[at - 1] > 0.6 * edge
        ]

    def compartments(self, item: Item) -> list[list[Item]]:
        rules = self._frame_and_rules(item)[1]
        parts: list[list[Item]] = [[] for _ in range(len(rules) + 1)]
        for text in self.reading.texts_of(item):
            parts[int(np.searchsorted(rules, self.box(text).centre.imag))].append(text)
        return parts

    def own_form(self, item: Item) -> Form | None:
        frame = self._frame_and_rules(item)[0]
        form = fitting.fit(self.symbol(item).figures, frame)
        return None if not form or fitting.strays(form.outline, frame, self.paths(item), 0.22) else form

    def own_layout(self, item: Item, form: Form) -> Layout:
        """Rows are evenly pitched, the name is centred and members are set left. The box grows to hold them."""
        parts, box = self.compartments(item), form.box
        lines = {text.key: line for part in parts for text in part if (line := self.writing(text))}
        if not lines or len(lines) < sum(map(len, parts)):  # some stays ink, so all stays where it was written
            return self._outlined(item, form, {}, self._frame_and_rules(item)[1])
        rows = [[[part[at].key for at in row] for row in rows_of([self.box(text) for text in part])] for part in parts]
        spelt = [[" ".join(lines[key].text for key in row) for row in part] for part in rows]
        widest = max(text_width(text, 1, bold=True) for part in spelt for text in part) + 1
        height = sum(len(part) * LINE_HEIGHT + 0.5 for part in rows)
        fitting_size = stepped(min(box.width / widest, box.height / height), self.pixel(item), down=True)
        size = min(median(line.size for line in lines.values()), max(fitting_size, 11 * self.pixel(item)))
        width = max(box.width, widest * size)
        box = Box(
            box.centre.real - width / 2, box.top, box.centre.real + width / 2, box.top + max(box.height, height * size)
        )
        pitch, y, rules, texts = box.height / height, box.top, [], {}
        for number, part in enumerate(rows):
            title = number == 0 and item.label == "class"
            for at, (row, text) in enumerate(zip(part, spelt[number], strict=True)):
                bold = title and not is_stereotype(text)
                x = box.centre.real - text_width(text, size, bold) / 2 if title else box.left + size / 2
                for key in row:
                    texts[key] = Text(
                        lines[key].text,
                        complex(x, y + pitch * (0.25 + (at + 0.5) * LINE_HEIGHT) + CAP_HEIGHT * size / 2),
                        size,
                        lines[key].colour,
                        bold=bold,
                    )
                    x += text_width(lines[key].text + " ", size, bold)
            y += pitch * (len(part) * LINE_HEIGHT + 0.5)
            rules.append(y)
        return self._outlined(item, replace(form, box=box, turn=1), texts, rules[:-1])

    def _outlined(self, item: Item, form: Form, texts: dict[int, Text], rules: list[float]) -> Layout:
        box = form.box
        if item.label != "note":
            return Layout(
                form, texts, tuple(curves.polyline([complex(box.left, y), complex(box.right, y)]) for y in rules)
            )
        fold = min(12 * self.pixel(item), box.height / 3, box.width / 3)
        across, down = 1 - fold / box.width, 1j * fold / box.height
        cut = replace(form, figure="note", pattern=curves.polygon([0, across, 1 + down, 1 + 1j, 1j]))
        return Layout(cut, texts, (curves.polyline(box.places([across, across + down, 1 + down])),))
