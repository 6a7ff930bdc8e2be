"""What is under the pen, as the canvas shows it: clean marks where there are some, and ink elsewhere."""

import numpy as np
import shapely

from sketchapp.beautify.diagram import doubtful_words
from sketchapp.beautify.lettering import word_spans
from sketchapp.engine.editing import Selection
from sketchapp.engine.messages import Piece
from sketchapp.formats.picture import note_marks
from sketchapp.ink.geometry import Box, Points, as_line, as_xy, hull_of, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import Mark, Text, extent
from sketchapp.ui.stage import Stage


def _sweep(path: Points) -> shapely.Geometry:
    return as_line(path) if Box.around(path).diagonal else shapely.Point(path[0].real, path[0].imag)


def _ground(mark: Mark) -> shapely.Geometry:
    if isinstance(mark, Text):
        return shapely.box(*mark.box)
    return _sweep(mark.points if isinstance(mark, Stroke) else curves.flattened(mark.curve))


def ink_touched(stage: Stage, path: Points, radius: float) -> list[Stroke]:
    sweep = _sweep(path)
    near = stage.sketch.strokes_in(Box.around(path).grown(radius))
    return [
        stroke
        for stroke in near
        if (stage.view == "both" or not stage.is_clean(stroke.id))
        and _ground(stroke).distance(sweep) <= radius + stroke.width / 2
    ]


def pieces_touched(stage: Stage, path: Points, radius: float) -> list[Piece]:
    sweep = _sweep(path)
    near = stage.pieces_in(Box.around(path).grown(radius)) if stage.view != "ink" else []
    return [piece for piece in near if any(_ground(mark).distance(sweep) <= radius for mark in piece.marks or ())]


def strokes_behind(piece: Piece, place: complex) -> tuple[int, ...]:
    """The ink of a clean shape, or of the typed word at this place."""
    words = piece.item.words
    return words[word_at(piece, place)].strokes if piece.marks and len(words) > 1 else piece.item.strokes


def word_at(piece: Piece, place: complex) -> int:
    """The place in its line of the word that is shown nearest to here."""
    marks, words = piece.marks or piece.ink, piece.item.words
    typed = [mark for mark in marks if isinstance(mark, Text)]
    if len(typed) == 1:
        ends = [end for _, end in word_spans(piece.item, typed[0])[:-1]]
        return int(np.searchsorted(ends, ((place - typed[0].origin) / typed[0].turn).real))
    nearest = min(piece.ink, key=lambda stroke: abs(stroke.box.centre - place))  # each word is on its own ink
    return next((at for at, word in enumerate(words) if nearest.id in word.strokes), 0)


def is_on_marked_word(stage: Stage, place: complex) -> bool:
    """Whether a word that was typed in spite of a doubt is shown here."""
    for piece in pieces_touched(stage, np.array([place]), 0):
        if piece.item.type_anyway and piece.item.words and word_at(piece, place) in doubtful_words(piece.item):
            return True
    return False


def item_at(stage: Stage, place: complex, radius: float) -> Item | None:
    """The nearest thing; failing that, the smallest that the place is inside."""
    point, here, reading = np.array([place]), shapely.Point(place.real, place.imag), stage.sketch.reading
    near = [(_ground(stroke).distance(here), stroke.id) for stroke in ink_touched(stage, point, radius)]
    near += [
        (min(_ground(mark).distance(here) for mark in piece.marks or ()), piece.item.key)
        for piece in pieces_touched(stage, point, radius)
    ]
    around = [
        (piece.box.diagonal, piece.item.key)
        for piece in stage.pieces_in(Box.around(point))
        if hull_of(*(stroke.points for stroke in piece.ink)).contains(here)
    ]
    return next((item for _, key in (*sorted(near), *sorted(around)) if (item := reading.item_of(key))), None)


def enclosed(stage: Stage, loop: Points) -> Selection:
    """Whatever lies mostly inside the loop."""
    area, sketch = (
        shapely.make_valid(shapely.Polygon(as_xy(np.concatenate([loop, loop[:1], loop[:1], loop[:1]])))),
        stage.sketch,
    )
    shapely.prepare(area)
    strokes = sketch.strokes_in(Box.around(loop))
    boxes = shapely.box(*np.array([stroke.box for stroke in strokes]).reshape(-1, 4).T)
    whole, touched = shapely.contains(area, boxes), shapely.intersects(area, boxes)

    def mostly_inside(stroke: Stroke) -> bool:
        points = resample(stroke.points, 1, 16, 16)
        return bool(shapely.contains_xy(area, points.real, points.imag).mean() > 0.7)

    chosen = (
        stroke.id
        for stroke, inside, near in zip(strokes, whole.tolist(), touched.tolist(), strict=True)
        if inside or (near and mostly_inside(stroke))
    )
    centres = {key: extent(note_marks(sketch.notes[key])).centre for key in stage.notes_in(Box.around(loop))}
    return Selection(
        frozenset(chosen),
        frozenset(key for key, centre in centres.items() if shapely.contains_xy(area, centre.real, centre.imag)),
    )
