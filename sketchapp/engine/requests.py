"""Questions for the recogniser thread. Each is answered once it has caught up with the edits made before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, TypeVar

from sketchapp.document.sketch import Edit
from sketchapp.ink.stroke import Stroke
from sketchapp.packs.doubts import Computed
from sketchapp.packs.pack import Inputs, Insight, Problem
from sketchapp.recognition.reading import Reading

if TYPE_CHECKING:  # this brings in onnxruntime, which the window must not wait for
    from sketchapp.engine.recognition import Recognition

Answer_co = TypeVar("Answer_co", covariant=True)


class Request(Protocol[Answer_co]):
    """A question whose answer needs the recogniser's own diagram."""

    def answer(self, recognition: "Recognition") -> Answer_co:
        """Runs on the recogniser thread. It must change nothing there, and give nothing that will change."""


@dataclass(frozen=True)
class CatchUp:
    """Has no answer, but the reading is up to date when it comes."""

    def answer(self, recognition: "Recognition") -> None:
        return None


@dataclass(frozen=True)
class Explain:
    """What the diagram means, for the panel beside it."""

    inputs: Inputs

    def answer(self, recognition: "Recognition") -> Insight:
        pack, diagram = recognition.loaded.pack, recognition.diagram
        insight = pack.explain(diagram, self.inputs)
        computed = next((export for export in pack.exports.values() if isinstance(export, Computed)), None)
        doubts = [Problem(doubt.sentence, doubt.place) for doubt in computed.doubts(diagram)] if computed else []
        return replace(insight, problems=[*insight.problems, *doubts])


@dataclass(frozen=True)
class Tidy:
    """The edit that would tidy the diagram."""

    def answer(self, recognition: "Recognition") -> Edit:
        from sketchapp.editing.tidy import tidy

        return tidy(recognition.diagram, recognition.loaded.pack.name)


@dataclass(frozen=True)
class Arrange:
    """The edit that would lay the diagram out afresh."""

    layout: str

    def answer(self, recognition: "Recognition") -> Edit:
        from sketchapp.editing.arrange import arrange

        return replace(arrange(recognition.diagram, recognition.loaded.pack.name, self.layout), glides=True)


@dataclass(frozen=True)
class ReadText:
    """Reads handwriting that is no part of the sketch."""

    strokes: Sequence[Stroke]

    def answer(self, recognition: "Recognition") -> str:
        return " ".join(item.text or "" for item in recognition.loaded.recognize_text(self.strokes))


@dataclass(frozen=True)
class ReadInk:
    """Recognises ink that is no part of the sketch."""

    strokes: Sequence[Stroke]

    def answer(self, recognition: "Recognition") -> Reading:
        return recognition.loaded.recognize(self.strokes)
