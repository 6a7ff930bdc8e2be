"""Working with the words of handwritten lines: their other readings, typing them regardless, and copying them."""

from collections.abc import Iterable

from sketchapp.beautify.diagram import is_sure
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.editing import Selection
from sketchapp.formats.picture import note_marks
from sketchapp.ink.stroke import box_around
from sketchapp.notation import has_maths, plain
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import TEXT
from sketchapp.render.scene import extent


def type_anyway(sketch: Sketch, items: Iterable[Item]) -> Edit:
    """Has the unsure lines among these typed as they were read. Another script, and what the user left as ink, stay."""
    unsure = [item for item in items if item.text and not (is_sure(item) or item.keep_ink or item.type_anyway)]
    unsure = [item for item in unsure if UNKNOWN not in (item.text or "")]
    strokes = {stroke for item in unsure for stroke in item.strokes}
    earlier = (key for key, correction in sketch.corrections.items() if not strokes.isdisjoint(correction.strokes))
    corrections: dict[int, Correction | None] = dict.fromkeys(earlier)
    corrections |= {sketch.new_id(): Correction(item.strokes, TEXT, type_anyway=True) for item in unsure}
    return Edit("Type anyway", corrections=corrections)


def selected_text(sketch: Sketch, selection: Selection) -> str:
    """The selected words and typed notes in reading order, with maths as LaTeX between dollars."""
    pieces = [(extent(note_marks(note)), note.text) for note in map(sketch.notes.__getitem__, sorted(selection.notes))]
    for item in sketch.reading.items_of(selection.strokes):
        chosen = [word.text for word in item.words if not selection.strokes.isdisjoint(word.strokes)]
        if text := " ".join(chosen) or item.text:
            box = box_around(sketch.strokes[stroke] for stroke in item.strokes)
            pieces.append((box, text if has_maths(text) else plain(text)))
    return "\n".join(" ".join(pieces[at][1] for at in row) for row in rows_of([box for box, _ in pieces]))
