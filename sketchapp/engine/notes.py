"""The text of a sketch that has been read: as Markdown, as plain text, and its tables as CSV."""

from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import LoadedPack
from sketchapp.errors import SketchError
from sketchapp.formats.attachments import Attachments
from sketchapp.formats.notes_text import Drawn, Markdown, PlainText, TextWithLatex, as_csv
from sketchapp.notes.blocks import Figure, Table
from sketchapp.notes.structure import blocks_of
from sketchapp.packs.doubts import Computed
from sketchapp.render.scene import Group

SUFFIXES = (".md", ".txt", ".csv")


class Notes:
    def __init__(self, sketch: Sketch, loaded: LoadedPack, best_guess: bool = False) -> None:
        self._pack, self._diagram = loaded.pack, loaded.diagram(sketch, best_guess)
        self.blocks = [block for page in blocks_of(self._diagram) for block in page]
        self.tables = [block for block in self.blocks if isinstance(block, Table)]

    def _mermaid(self, figure: Figure) -> str | None:
        export, diagram = self._pack.exports.get(".mmd"), self._diagram
        if not figure.is_graph or not export or isinstance(export, Computed):
            return None
        try:
            return export(diagram.restricted_to(figure.items, best_guess=True))
        except SketchError:  # it is no diagram of the pack's kind, and its picture will do
            return None

    def _draw(self, figure: Figure) -> Drawn:
        diagram = self._diagram
        items = sorted(figure.items, key=lambda item: item.is_text)
        scene = [Group(item.label or "text", diagram.marks(item) or tuple(diagram.ink(item))) for item in items]
        return Drawn(scene, self._mermaid(figure))

    def markdown(self, attachments: Attachments | None = None) -> str:
        return Markdown(self._draw, attachments).write(self.blocks)

    def text(self, attachments: Attachments | None = None, latex: bool = False) -> str:
        return (TextWithLatex if latex else PlainText)(self._draw, attachments).write(self.blocks)

    def csv(self, delimiter: str = ",") -> str:
        return as_csv(self.tables, delimiter)

    def written_as(self, suffix: str, attachments: Attachments | None) -> str:
        return self.csv() if suffix == ".csv" else (self.markdown if suffix == ".md" else self.text)(attachments)
