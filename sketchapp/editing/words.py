"""The words of a typed line, as the pen finds them: where each is shown, and which ink is behind it."""

import itertools
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from sketchapp.document.elements import CENTRED, DRAFT, INSIDE, Element
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement, box_around
from sketchapp.notation import split_words
from sketchapp.recognition.reading import Word
from sketchapp.render.fonts import text_width
from sketchapp.render.scene import Text

_SMALLEST_INK = 0.4  # of its size as written
_SAME_SIZE = 0.99  # ink that would shrink by less has been gathered already


def word_places(words: Sequence[Word], pieces: Iterable[Text]) -> list[Text]:
    """Each word as a piece of type, where it is shown. Empty if the words' ink is not known."""
    places = []
    for piece in pieces:
        texts = split_words(piece.text)
        for at, text in enumerate(texts):
            end = text_width(" ".join(texts[: at + 1]), piece.size, piece.bold)
            along = end - text_width(text, piece.size, piece.bold)
            places.append(piece._replace(text=text, origin=piece.origin + along * piece.turn))
    return places if len(places) == len(words) and all(word.strokes for word in words) else []


def shown_words(
    strokes: tuple[int, ...], words: Sequence[Word], pieces: Sequence[Text]
) -> list[tuple[Box, tuple[int, ...]]]:
    """The box and the ink of each word, or of the whole line if its words' ink is not known."""
    if places := word_places(words, pieces):
        return [(place.box, word.strokes) for place, word in zip(places, words, strict=True)]
    return [(Box.union(piece.box for piece in pieces), strokes)]


def gather_ink(editor: Editor, line: Element) -> None:
    """Type is shorter than handwriting. This brings each word's ink under its type, so that the pen finds it there."""
    ink = {stroke.id: stroke for stroke in editor.ink(line)}
    if not line.type or not ink:
        return
    parts = shown_words(line.strokes, line.item.words, line.type)
    written = [box_around(ink[key] for key in strokes) for _, strokes in parts]
    is_level = line.type[0].turn == 1
    shown_length, ink_length = (
        sum(box.width if is_level else box.diagonal for box in boxes) for boxes in ((box for box, _ in parts), written)
    )
    scale = min(max(shown_length / (ink_length + 1e-9), _SMALLEST_INK), 1)
    is_one_row = is_level and len({round(piece.origin.imag) for piece in line.type}) == 1
    level = box_around(ink.values()).centre.imag
    editor.put(line)
    for (shown, strokes), box in zip(parts, written, strict=True):
        middle = complex(box.centre.real, level) if is_one_row else box.centre  # words keep their common baseline
        if scale < _SAME_SIZE or abs(shown.centre - middle) > editor.pixel(line):
            editor.set_ink(ink[key].moved(Placement(scale, shown.centre - middle * scale)) for key in strokes)


def split_line(editor: Editor, line: Element, chosen: Collection[int]) -> list[Element]:
    """Makes a line of each run of chosen words, and of each run of others. Empty if part of a word is chosen."""
    words, strokes = line.item.words, set(chosen)
    is_torn = any(strokes.intersection(word.strokes) and not strokes.issuperset(word.strokes) for word in words)
    if is_torn or not line.type or not word_places(words, line.type):
        return []
    gather_ink(editor, line)
    editor.remove(line)
    runs = itertools.groupby(range(len(words)), lambda at: strokes.isdisjoint(words[at].strokes))
    parts = [_part_of(line, list(run)) for _, run in runs]
    for part in parts:
        editor.put(part)
    return parts


def _part_of(line: Element, kept: list[int]) -> Element:
    item, places = line.item, word_places(line.item.words, line.type)
    words = tuple(item.words[at] for at in kept)
    part = line.with_item(
        strokes=tuple(sorted(stroke for word in words for stroke in word.strokes)),
        text=" ".join(word.text for word in words),
        words=words,
        word_confidences=tuple(item.word_confidences[at] for at in kept if item.word_confidences),
        alternatives=(),
    )
    pieces = [places[at] for at in kept]
    if len(line.type) == 1:
        pieces = [pieces[0]._replace(text=part.item.text or "")]
    return replace(part, id=DRAFT, type=tuple(pieces), stands=INSIDE if line.stands == CENTRED else line.stands)
