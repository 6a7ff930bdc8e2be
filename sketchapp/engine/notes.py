"""The text of a sketch that has been read: as Markdown, plain text or LaTeX, and its tables as CSV."""

from collections.abc import Iterator
from functools import cached_property

from sketchapp.document.pages import Pages
from sketchapp.document.records import Sheet
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import LoadedPack
from sketchapp.errors import SketchError
from sketchapp.formats import svg
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.notes_latex import Latex
from sketchapp.formats.notes_text import Markdown, PlainText, as_csv
from sketchapp.formats.paging import Leaf, leaves_of
from sketchapp.formats.painted import image_of_leaf
from sketchapp.formats.picture import Picture
from sketchapp.notation import literal
from sketchapp.notes.blocks import Block, Figure, Heading, Paragraph, Table, Words
from sketchapp.notes.structure import Structure
from sketchapp.packs.doubts import Computed
from sketchapp.recognition.reading import Item
from sketchapp.render import pdf_pages, photos
from sketchapp.render.scene import Group, Photo

SUFFIXES = (".md", ".txt", ".csv")
_PAGE_WIDTH = 1200  # pixels, of the picture of a page


class Notes:
    """A page of a PDF gives its own text, then a picture of itself if it has been written on, then the notes on it."""

    def __init__(self, sketch: Sketch, loaded: LoadedPack, best_guess: bool = False) -> None:
        self._sketch, self._pack, self._diagram = sketch, loaded.pack, loaded.diagram(sketch, best_guess)
        self._picture, self._pages = Picture(sketch), Pages(sketch)
        self._page_pictures: dict[Figure, int] = {}  # with their pages' numbers
        self.blocks = list(self._blocks())
        self.tables = [block for block in self.blocks if isinstance(block, Table)]

    def _blocks(self) -> Iterator[Block]:
        diagram, pages = self._diagram, self._pages
        contents: dict[int | None, tuple[list[Item], list[Photo]]] = {at: ([], []) for at in (*range(len(pages)), None)}
        for item in diagram.reading:
            contents[pages.holding(diagram.box(item).centre)][0].append(item)
        for image in self._sketch.images.values():
            if photos.is_usable(self._sketch.blobs.get(image.blob)):
                contents[pages.holding(image.box.centre)][1].extend(image.marks)
        structure, used = Structure(diagram), pages.contents()
        for number, (items, pictures) in contents.items():
            if number is not None and pages.sheets[number].blob:
                yield from self._background(pages.sheets[number], number, bool(used[number]))
            yield from structure.blocks(items, pictures)

    def _background(self, sheet: Sheet, number: int, is_written_on: bool) -> Iterator[Block]:
        original = self._picture.original(sheet)
        lines = tuple((Words(literal(line)),) for line, _ in pdf_pages.text_of(original)) if original else ()
        if len(self._pages) > 1:
            yield Heading((Words(f"Page {number + 1}"),), 2)
        if lines:
            yield Paragraph(lines)
        if is_written_on or not lines:
            self._page_pictures[figure := Figure((), sheet.box, 1, (), False, ())] = number
            yield figure

    def mermaid(self, figure: Figure) -> str | None:
        """The pack's Mermaid for just this figure, if that says all that the drawing does."""
        export = self._pack.exports.get(".mmd")
        if not figure.is_graph or not export or isinstance(export, Computed):
            return None
        try:
            return export(self._diagram.restricted_to(figure.items, best_guess=True))
        except SketchError:  # it is no diagram of the pack's kind, and its picture will do
            return None

    @cached_property
    def _leaves(self) -> list[Leaf]:
        return leaves_of(self._picture)

    def picture(self, figure: Figure, scale: float) -> tuple[bytes, str]:
        """The file that shows this figure, and its suffix."""
        if figure in self._page_pictures:
            leaf = self._leaves[self._page_pictures[figure]]
            return bytes(image_of_leaf(self._picture, leaf, _PAGE_WIDTH / leaf.box.width).encodeToData()), ".png"
        if figure.photos and not figure.items:
            data = self._sketch.blobs[figure.photos[0].blob]
            return data, ".jpg" if photos.is_jpeg(data) else ".png"
        diagram, items = self._diagram, sorted(figure.items, key=lambda item: item.is_text)
        scene = [Group("picture", (photo,)) for photo in figure.photos]
        scene += [Group(item.label or "text", diagram.marks(item) or tuple(diagram.ink(item))) for item in items]
        return svg.write_scene(scene, figure.line_height / 4, scale, self._sketch.blobs), ".svg"

    def markdown(self, attachments: Attachments | None = None) -> str:
        return Markdown(self, attachments).write(self.blocks)

    def text(self, attachments: Attachments | None = None) -> str:
        return PlainText(self, attachments).write(self.blocks)

    def latex(self) -> str:
        return Latex(self, None).write(self.blocks)

    def csv(self, delimiter: str = ",") -> str:
        return as_csv(self.tables, delimiter)

    def written_as(self, suffix: str, attachments: Attachments | None) -> str:
        """As `.csv`, `.md` or `.txt`."""
        return self.csv() if suffix == ".csv" else (self.markdown if suffix == ".md" else self.text)(attachments)
