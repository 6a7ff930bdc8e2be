"""Loads a pack with what the user has taught it, and recognises whole pages with it."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from sketchapp.beautify.diagram import Diagram
from sketchapp.document.sketch import Sketch
from sketchapp.editing.drafts import standing
from sketchapp.errors import SketchError
from sketchapp.files import error_context
from sketchapp.formats.ink_pages import stroke_from
from sketchapp.ink.stroke import Stroke
from sketchapp.learning.pack_file import check_pack, pack_path, read_pack, user_pack_names
from sketchapp.learning.personal import personalised
from sketchapp.packs import DEFAULT, installed_packs
from sketchapp.packs.choosing import pack_chances
from sketchapp.packs.pack import Pack
from sketchapp.recognition.handwriting.interface import Reader
from sketchapp.recognition.handwriting.reader import StrokeReader
from sketchapp.recognition.labelling import label_chances
from sketchapp.recognition.network import LiveNetwork
from sketchapp.recognition.reading import Alternative, Correction, Item, Reading
from sketchapp.recognition.recogniser import Knowledge, Recogniser
from sketchapp.recognition.scores import Scores, log_softmax
from sketchapp.recognition.transcriber import read_as_text
from sketchapp.recognition.vocabulary import OTHER, SHAPE

AnyStroke = Stroke | Mapping[str, Any] | Sequence[Sequence[float]]
_STROKES_TO_CHOOSE_BY, _MOST_ALTERNATIVES = 1000, 4


class LiveRun(NamedTuple):
    """The outcome of recognising a page stroke by stroke."""

    reading: Reading
    pen_up: list[str | None]  # each stroke's kind before later strokes existed
    milliseconds: list[float]


def _as_stroke(given: AnyStroke, number: int) -> Stroke:
    if isinstance(given, Stroke):
        return given
    if isinstance(given, Mapping):
        return stroke_from(given, number)
    try:
        record = {"x": [point[0] for point in given], "y": [point[1] for point in given]}
    except (TypeError, LookupError):
        raise SketchError(f"stroke {number}: it is not a list of (x, y) points") from None
    return stroke_from(record, number)


def as_strokes(strokes: Iterable[AnyStroke]) -> list[Stroke]:
    """Strokes that are not Stroke objects with distinct ids are numbered from 0, in the order given."""
    try:
        numbered = enumerate(strokes)
    except TypeError:
        raise SketchError(f"a list of strokes is needed, not {type(strokes).__name__}") from None
    made = [_as_stroke(given, at) for at, given in numbered]
    has_distinct_ids = len({stroke.id for stroke in made}) == len(made)
    return made if has_distinct_ids else [replace(stroke, id=at) for at, stroke in enumerate(made)]


@dataclass(frozen=True)
class LoadedPack:
    """A pack with its models, ready to recognise ink."""

    pack: Pack
    knowledge: Knowledge
    classify: Callable[[Sequence[Stroke]], Mapping[str, float]] | None = None  # among a user's own symbols

    def recognize(self, strokes: Iterable[AnyStroke]) -> Reading:
        """A stroke is a list of (x, y) points, a mapping as in an ink page, or a Stroke."""
        return self.read_sketch(Sketch(as_strokes(strokes)))

    def read_sketch(self, sketch: Sketch) -> Reading:
        """The sketch's corrections and elements hold, and what it has read already stands."""
        accepted = list(standing(sketch, sketch.elements.values(), self.pack.name, self.pack.vocabulary))
        if self._is_all_read(sketch, accepted):
            return sketch.reading.copy()
        recogniser = Recogniser(self.knowledge)
        recogniser.restore(sketch.in_order(), sketch.reading, sketch.corrections.values(), accepted)
        recogniser.read_text()
        return recogniser.reading

    def _is_all_read(self, sketch: Sketch, accepted: list[Item | Correction]) -> bool:
        """Whether the saved reading would stand just as it is, so that the networks need not run."""
        reading, labels = sketch.reading, self.pack.vocabulary.symbols
        ink = {key for key, stroke in sketch.strokes.items() if not stroke.style.highlighter}
        return (
            not sketch.corrections
            and ink == {stroke for item in reading for stroke in item.strokes}
            and all(item.text is not None if item.is_text else item.label in labels for item in reading)
            and sorted(accepted, key=lambda each: each.strokes)
            == [item for item in reading if item.accepted or item.pinned]
        )

    def recognize_live(self, strokes: Iterable[AnyStroke]) -> LiveRun:
        """Gives the strokes to the recogniser one at a time, as the app does, and times each."""
        recogniser, kinds, times = Recogniser(self.knowledge), [], []
        for stroke in as_strokes(strokes):
            started = time.perf_counter()
            recogniser.update([stroke])
            times.append(round(1000 * (time.perf_counter() - started), 2))
            kinds.append(item.kind if (item := recogniser.reading.item_of(stroke.id)) else None)
        recogniser.read_text()
        return LiveRun(recogniser.reading, kinds, times)

    def recognize_text(self, strokes: Iterable[AnyStroke]) -> Reading:
        """Takes all the ink as handwriting: an item for each line, or one for a formula."""
        return Reading(read_as_text(as_strokes(strokes), self.knowledge.reader))

    def recognize_symbol(self, strokes: Iterable[AnyStroke]) -> Reading:
        """Takes all the ink as one of the pack's symbols."""
        if not (ink := as_strokes(strokes)):
            return Reading()
        chances = self.classify(ink) if self.classify else self._symbol_chances(ink)
        ranked = tuple(
            Alternative(label, round(chances[label] / sum(chances.values()), 3))
            for label in sorted(chances, key=chances.__getitem__, reverse=True)[:_MOST_ALTERNATIVES]
        )
        return Reading(
            [
                Item(
                    SHAPE,
                    tuple(stroke.id for stroke in ink),
                    ranked[0].value,
                    confidence=ranked[0].probability,
                    alternatives=ranked,
                )
            ]
        )

    def _symbol_chances(self, ink: list[Stroke]) -> dict[str, float]:
        if self.knowledge.spotter:
            for places, chances in self.knowledge.spotter.spot(ink, [False] * len(ink)):
                if len(places) == len(ink):
                    return dict(chances)
        scores = Scores(LiveNetwork(), self.knowledge.vocabulary, self.knowledge.adapter)
        scores.refresh(scores.network.update(ink)[1])
        group = scores.of(np.arange(len(ink)))
        by_label = label_chances(group._replace(labels=log_softmax(group.labels[:, 1:])))
        return {
            label: chance + 1e-12
            for label, chance in zip(self.knowledge.vocabulary.symbols, by_label.tolist(), strict=True)
            if label != OTHER
        }

    def diagram(self, sketch: Sketch, best_guess: bool = False) -> Diagram:
        """The clean geometry of a sketch that has been read."""
        return self.pack.diagram(sketch.strokes, sketch.reading, self.pack.vocabulary, sketch, best_guess)


def _reader(language: str | None) -> Reader:
    if language in (None, "", "en"):
        return StrokeReader()
    from sketchapp.recognition.handwriting.tesseract import TesseractReader

    return TesseractReader(str(language))


def load_pack(name: str = DEFAULT, language: str | None = None, personal: bool = True) -> LoadedPack:
    """`language` is a Tesseract code such as "deu"; without it the built-in reader is used.

    With `personal`, the user's corrections count.
    """
    check_pack(name)
    identity, classify = b"", None
    if name in user_pack_names():
        from sketchapp.features.symbols import symbol_table
        from sketchapp.learning.teaching import taught

        source = replace(read_pack(path := pack_path(name)), name=name)
        with error_context(path):
            pack, labels, chances, adapter, spotter = taught(source, identity := path.read_bytes())
        knowledge = Knowledge(pack.vocabulary, _reader(language), adapter, spotter)
        if chances and name not in installed_packs():

            def classify(strokes: Sequence[Stroke]) -> Mapping[str, float]:
                return dict(zip(labels, chances(symbol_table([strokes]))[0].tolist(), strict=True))
    else:
        pack = installed_packs()[name]
        knowledge = Knowledge(pack.vocabulary, _reader(language))
    return LoadedPack(pack, personalised(name, knowledge, identity) if personal else knowledge, classify)


def best_pack(strokes: Sequence[Stroke]) -> str:
    """The pack that the first strokes fit best."""
    ink = [stroke for stroke in strokes if not stroke.style.highlighter][:_STROKES_TO_CHOOSE_BY]
    if not ink:
        return DEFAULT
    network = LiveNetwork()
    network.update(ink)
    chances = pack_chances(network, [stroke.id for stroke in ink])
    return max(chances, key=chances.__getitem__)
