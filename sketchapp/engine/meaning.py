"""Exports of what a diagram means, and what they do about doubts: mark them, or refuse."""

from dataclasses import replace

from sketchapp.beautify.diagram import Diagram
from sketchapp.document.sketch import Sketch
from sketchapp.engine.loading import LoadedPack
from sketchapp.errors import SketchError
from sketchapp.packs import DEFAULT, bundled_packs
from sketchapp.packs.doubts import DOUBT_MARK, Computed, Doubt, DoubtError, unsure_among
from sketchapp.packs.escaping import as_comments
from sketchapp.recognition.reading import Change, Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role


def _written(sketch: Sketch, loaded: LoadedPack, suffix: str, texts: dict[int, str] | None = None) -> str:
    """With `texts` in place of what some items say, by their keys."""
    if texts:
        sketch = sketch.copy()
        reworded = [
            replace(sketch.reading.items[key], text=text, words=(), word_confidences=()) for key, text in texts.items()
        ]
        sketch.reading.apply(Change([], reworded))
    return loaded.pack.exports[suffix](loaded.diagram(sketch, best_guess=True))


def _bears_meaning(diagram: Diagram, symbol: Item) -> bool:
    role = diagram.symbol(symbol).role
    if role is Role.MARK:  # those that every pack has, such as an underline, only adorn
        return symbol.label not in bundled_packs()[DEFAULT].vocabulary.symbols
    return all(diagram.ends(symbol)) if role in CONNECTORS else role is Role.NODE


def doubts_in(sketch: Sketch, loaded: LoadedPack, suffix: str) -> list[Doubt]:
    """Those that this export of a sketch that has been read would rest on, in drawing order."""
    export, diagram = loaded.pack.exports[suffix], loaded.diagram(sketch)
    if isinstance(export, Computed):
        return sorted(export.doubts(diagram), key=lambda doubt: doubt.item.key)
    doubts = unsure_among(diagram, (item for item in diagram.reading if item.text or _bears_meaning(diagram, item)))
    # Which names an export uses is found by giving each a word of its own, which no escaping alters.
    words = {doubt.item.key: f"zq{doubt.item.key}qz" for doubt in doubts if doubt.item.is_text}
    probe = _written(sketch, loaded, suffix, words) if words else ""
    return [doubt for doubt in doubts if words.get(doubt.item.key, "") in probe]


def meaning_of(sketch: Sketch, loaded: LoadedPack, suffix: str, guess: bool) -> str:
    """With `guess`, doubts are neither marked nor refused."""
    doubts = [] if guess else doubts_in(sketch, loaded, suffix)
    if isinstance(loaded.pack.exports[suffix], Computed):
        if doubts:
            raise DoubtError(doubts)
        text = _written(sketch, loaded, suffix)
    else:
        marked = {doubt.item.key: f"{doubt.item.text}{DOUBT_MARK}" for doubt in doubts if doubt.item.is_text}
        text = _written(sketch, loaded, suffix, marked)
    if (sketch.strokes or sketch.notes) and _is_blank(text, loaded, suffix):
        raise SketchError(
            f"the {loaded.pack.name} pack finds nothing here to write as {suffix}; is it the right pack for this ink?"
        )
    return text + as_comments(suffix, [f"Check this: {doubt}" for doubt in doubts if not doubt.item.is_text])


def _is_blank(text: str, loaded: LoadedPack, suffix: str) -> bool:
    try:
        return text == _written(Sketch(), loaded, suffix)
    except SketchError:  # this export refuses a blank page by itself
        return False
