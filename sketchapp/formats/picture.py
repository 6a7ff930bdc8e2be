"""A sketch as it is to be exported: in ink, or clean."""

from dataclasses import dataclass
from functools import cached_property

from sketchapp.beautify.diagram import Diagram
from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import literal, plain
from sketchapp.recognition.reading import Item, Word
from sketchapp.render.fonts import LINE_HEIGHT
from sketchapp.render.scene import Group, Text, page_box


def note_marks(note: Note) -> tuple[Text, ...]:
    lines = enumerate(note.text.split("\n"))
    return tuple(
        Text(literal(line), note.corner + 1j * note.size * (0.95 + row * LINE_HEIGHT), note.size, note.colour)
        for row, line in lines
    )


@dataclass
class Picture:
    sketch: Sketch
    diagram: Diagram | None = None  # None for the ink view

    @cached_property
    def clean_items(self) -> list[Item]:
        diagram = self.diagram
        return [item for item in diagram.reading if diagram.marks(item)] if diagram else []

    @cached_property
    def scene(self) -> list[Group]:
        """From back to front: highlighter, clean shapes, ink, then text."""
        sketch, diagram = self.sketch, self.diagram
        replaced = {stroke for item in self.clean_items for stroke in item.strokes}
        ink = [stroke for stroke in sketch.in_order() if stroke.id not in replaced]
        clean = [Group(item.label or "text", diagram.marks(item) or ()) for item in self.clean_items] if diagram else []
        groups = [
            Group("highlighter", tuple(stroke for stroke in ink if stroke.style.highlighter)),
            *(group for group in clean if group.name != "text"),
            Group("ink", tuple(stroke for stroke in ink if not stroke.style.highlighter)),
            *(group for group in clean if group.name == "text"),
            *(Group("typed", note_marks(note)) for note in sketch.notes.values()),
        ]
        return [group for group in groups if group.marks]

    @cached_property
    def box(self) -> Box:
        return page_box(self.scene)

    def hidden_text(self) -> list[Text]:
        """Each word that is shown as handwriting, laid over its ink."""
        shown = {mark.id for group in self.scene for mark in group.marks if isinstance(mark, Stroke)}
        marks = []
        for item in self.sketch.reading:
            if item.text and not shown.isdisjoint(item.strokes):
                line = box_around(self.sketch.strokes[stroke] for stroke in item.strokes)
                size = max(0.7 * line.height, 4)
                for word in item.words or (Word(item.text, item.strokes),):
                    strokes = word.strokes or item.strokes
                    box = box_around(self.sketch.strokes[stroke] for stroke in strokes)
                    origin = complex(box.left, line.bottom - 0.25 * size)
                    if not shown.isdisjoint(strokes):
                        marks.append(Text(literal(plain(word.text)), origin, size, hidden_width=max(box.width, 2)))
        return marks
