"""A sketch as it is to be exported: in ink, or clean."""

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.graph import note_id
from sketchapp.document.pages import Pages, palette_for
from sketchapp.document.records import Content, Note, Sheet
from sketchapp.document.sketch import Sketch
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.notation import literal, plain
from sketchapp.recognition.reading import Item, Word
from sketchapp.render.order import Layer, back_to_front
from sketchapp.render.palette import Palette
from sketchapp.render.pdf_pages import PdfPage, is_pdf
from sketchapp.render.scene import Group, Text, extent, page_box

_MOST_IN_ONE = 20  # pages with backgrounds, in a format that has no pages
FIT = "fit"  # a paper that is just as large as what is on it
_HIDDEN_SIZE, _SMALLEST_HIDDEN = 0.7, 4  # of searchable type: as a share of its line's height, and at the least
_DESCENT = 0.25  # of the type size


class Output(NamedTuple):
    """The choices that some formats offer."""

    paper: str | None = None  # FIT or one of the papers, for a canvas that goes to a format with pages
    transparent: bool = False


def _kind(content: Content) -> str:
    if isinstance(content, Stroke):
        return "highlighter" if content.style.highlighter else "ink"
    return "typed" if isinstance(content, Note) else "picture"


@dataclass
class Picture:
    """What the writers of pictures and documents are given."""

    sketch: Sketch
    diagram: Diagram | None = None  # None for the ink view
    output: Output = Output()

    @cached_property
    def clean_items(self) -> list[Item]:
        """Those that are shown clean in place of their ink; none in the ink view."""
        diagram = self.diagram
        return [item for item in diagram.reading if diagram.marks(item)] if diagram else []

    @cached_property
    def scene(self) -> list[Group]:
        """From back to front. Strokes that follow each other are one group."""
        sketch, diagram = self.sketch, self.diagram
        replaced = {note_id(stroke) for item in self.clean_items for stroke in item.strokes}
        shown = [(key, _kind(each), each.marks) for key, each in sketch.all_content().items() if key not in replaced]
        if diagram:
            shown += [(note_id(item.key), item.label or "text", diagram.marks(item) or ()) for item in self.clean_items]
        layers = back_to_front(
            Layer(name, marks, sketch.depth(key), key in sketch.depths) for key, name, marks in shown
        )
        groups = []
        for name, run in itertools.groupby(layers, lambda layer: layer.thing):
            marks = [layer.marks for layer in run]
            is_ink = name in ("ink", "highlighter")
            groups += [Group(name, each) for each in ([tuple(itertools.chain(*marks))] if is_ink else marks)]
        return groups

    @cached_property
    def backgrounds(self) -> list[Sheet]:
        """The pages that are those of a PDF, or a picture."""
        return [sheet for sheet in Pages(self.sketch).sheets if sheet.blob]

    def check_fits_one_page(self) -> None:
        """Raises SketchError if there are too many backgrounds for a format that has no pages."""
        if len(self.backgrounds) > _MOST_IN_ONE:
            raise SketchError(
                f"one picture holds {_MOST_IN_ONE} pages, not {len(self.backgrounds)}; choose a range of pages"
            )

    def original(self, sheet: Sheet) -> PdfPage | None:
        """The page of a PDF that this sheet shows, if it shows one."""
        data = self.sketch.blobs.get(sheet.blob or "", b"")
        return PdfPage(data, sheet.number) if is_pdf(data) else None

    def palette(self, wanted: Palette) -> Palette:
        return palette_for(self.sketch, wanted)

    @cached_property
    def box(self) -> Box:
        """Round all that is shown, backgrounds included."""
        if not self.backgrounds:
            return page_box(self.scene)
        return Box.union([*(sheet.box for sheet in self.backgrounds), *(extent(group.marks) for group in self.scene)])

    def hidden_text(self, scene: list[Group]) -> list[Text]:
        """Each word that this part of the scene shows as handwriting, laid over its ink."""
        shown = {mark.id for group in scene for mark in group.marks if isinstance(mark, Stroke)}
        marks = []
        for item in self.sketch.reading.items_of(shown):
            if item.text:
                line = box_around(self.sketch.strokes[stroke] for stroke in item.strokes)
                size = max(_HIDDEN_SIZE * line.height, _SMALLEST_HIDDEN)
                for word in item.words or (Word(item.text, item.strokes),):
                    strokes = word.strokes or item.strokes
                    box = box_around(self.sketch.strokes[stroke] for stroke in strokes)
                    origin = complex(box.left, line.bottom - _DESCENT * size)
                    if not shown.isdisjoint(strokes):
                        marks.append(Text(literal(plain(word.text)), origin, size, hidden_width=max(box.width, 2)))
        return marks
