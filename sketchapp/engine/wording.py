"""Working with the words of handwritten lines: their other readings, typing them regardless, and copying them."""

from collections.abc import Iterable
from dataclasses import replace

from sketchapp.beautify.diagram import is_sure
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing.selection import Selection
from sketchapp.ink.stroke import box_around
from sketchapp.notation import has_maths, plain
from sketchapp.recognition.handwriting.alphabet import UNKNOWN
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import TEXT


def type_anyway(sketch: Sketch, items: Iterable[Item]) -> Edit:
    """Has the unsure lines among these typed as they were read. Another script, and what the user left as ink, stay."""
    unsure = [item for item in items if item.text and not (is_sure(item) or item.keep_ink or item.type_anyway)]
    unsure = [item for item in unsure if UNKNOWN not in (item.text or "")]
    strokes = {stroke for item in unsure for stroke in item.strokes}
    earlier = (key for key, correction in sketch.corrections.items() if not strokes.isdisjoint(correction.strokes))
    corrections: dict[int, Correction | None] = dict.fromkeys(earlier)
    corrections |= {sketch.new_id(): Correction(item.strokes, TEXT, type_anyway=True) for item in unsure}
    stored = (each for item in unsure if (each := sketch.element_of(item.key)))
    typed = {each.id: replace(each.with_item(type_anyway=True), as_ink=False) for each in stored}
    return Edit("Type anyway", corrections=corrections, elements=typed)


def selected_text(sketch: Sketch, selection: Selection) -> str:
    """The selected words and typed notes in reading order, with maths as LaTeX between dollars."""
    pieces = [(note.box, note.text) for key in sorted(selection) if (note := sketch.notes.get(key))]
    for item in sketch.reading.items_of(selection):
        chosen = [word.text for word in item.words if not selection.isdisjoint(word.strokes)]
        if text := " ".join(chosen) or item.text:
            box = box_around(sketch.strokes[stroke] for stroke in item.strokes)
            pieces.append((box, text if has_maths(text) else plain(text)))
    return "\n".join(" ".join(pieces[at][1] for at in row) for row in rows_of([box for box, _ in pieces]))
