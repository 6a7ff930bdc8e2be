"""What is under the pen, as the canvas shows it: clean marks where there are some, and ink elsewhere."""

import re
from collections.abc import Iterator

import numpy as np
import shapely

from sketchapp.beautify.diagram import doubtful_words
from sketchapp.document.records import Note
from sketchapp.editing.selection import Selection
from sketchapp.editing.words import shown_words
from sketchapp.engine.messages import Piece
from sketchapp.ink.geometry import Box, Points, as_line, as_xy, hull_of, resample
from sketchapp.ink.stroke import Stroke
from sketchapp.recognition.reading import Item
from sketchapp.render import curves
from sketchapp.render.scene import Line, Mark, Photo, Text
from sketchapp.render.wrapping import TextBlock
from sketchapp.ui.stage import Stage
from sketchapp.ui.text.layout import Layout

_MOSTLY = 0.7  # of a stroke or a figure must be inside a lasso
_UNDERLINE_REACH = 0.7  # type sizes below a line within which a flat stroke underlines it
_TALLEST_ON_WORDS = 3.5  # type sizes: a stroke that is taller merely passes by the line

Part = tuple[shapely.Geometry, tuple[int, ...]]  # something that is shown, with the ink behind it


def sweep_of(path: Points) -> shapely.Geometry:
    """The path as a line, or as a point if it has not moved."""
    return as_line(path) if Box.around(path).diagonal else shapely.Point(path[0].real, path[0].imag)


def _ground(mark: Mark) -> shapely.Geometry:
    if isinstance(mark, Text | Photo):
        return shapely.box(*mark.box)
    return sweep_of(mark.points if isinstance(mark, Stroke) else curves.flattened(mark.curve))


def _typed_words(piece: Piece) -> list[tuple[Box, tuple[int, ...]]]:
    marks = piece.marks or ()
    inked = {mark.id for mark in marks if isinstance(mark, Stroke)}
    words = [word for word in piece.item.words if inked.isdisjoint(word.strokes)]
    typed = [mark for mark in marks if isinstance(mark, Text)]
    return shown_words(tuple(key for key in piece.item.strokes if key not in inked), words, typed) if typed else []


def parts_of(piece: Piece) -> Iterator[Part]:
    """A clean figure is one part. A line is a part for each typed word, and for each stroke that stays ink."""
    marks = piece.marks or ()
    if not piece.item.is_text:
        if marks:
            yield shapely.GeometryCollection(list(map(_ground, marks))), piece.item.strokes
        return
    yield from ((shapely.box(*box), strokes) for box, strokes in _typed_words(piece))
    yield from ((_ground(mark), (mark.id,)) for mark in marks if isinstance(mark, Stroke))


def ink_touched(stage: Stage, path: Points, radius: float) -> list[Stroke]:
    """The strokes on this path that are shown as ink."""
    sweep = sweep_of(path)
    near = stage.sketch.strokes_in(Box.around(path).grown(radius))
    return [
        stroke
        for stroke in near
        if (stage.view == "both" or not stage.is_clean(stroke.id))
        and _ground(stroke).distance(sweep) <= radius + stroke.width / 2
    ]


def _clean_pieces(stage: Stage, box: Box) -> list[Piece]:
    return [piece for piece in stage.pieces_in(box) if piece.marks] if stage.view != "ink" else []


def clean_touched(stage: Stage, path: Points, radius: float) -> list[tuple[Piece, tuple[int, ...]]]:
    """Each clean figure and typed word on this path, with its ink. Words stand close, so they must be hit squarely."""
    sweep = sweep_of(path)
    return [
        (piece, strokes)
        for piece in _clean_pieces(stage, Box.around(path).grown(radius))
        for ground, strokes in parts_of(piece)
        if ground.distance(sweep) <= (0 if ground.area else radius)
    ]


def words_of(note: Note) -> list[tuple[tuple[int, int], Box]]:
    """Where each word of typed text is in the text, and on the canvas."""
    layout = Layout(TextBlock.of(note))
    return [(word.span(), box) for word in re.finditer(r"\S+", note.text) for box in layout.boxes(*word.span())]


def word_at(piece: Piece, place: complex) -> int:
    """The place in its line of the word that is shown nearest to here."""
    here = shapely.Point(place.real, place.imag)
    parts = list(parts_of(piece)) or [(_ground(stroke), (stroke.id,)) for stroke in piece.ink]
    nearest = min(parts, key=lambda part: part[0].distance(here))[1][0]
    return next((at for at, word in enumerate(piece.item.words) if nearest in word.strokes), 0)


def is_on_marked_word(stage: Stage, place: complex) -> bool:
    """Whether a word that was typed in spite of a doubt is shown here."""
    for piece, _ in clean_touched(stage, np.array([place]), 0):
        if piece.item.type_anyway and piece.item.words and word_at(piece, place) in doubtful_words(piece.item):
            return True
    return False


def is_on_type(stage: Stage, place: complex) -> bool:
    """The spaces between a line's words count too."""
    marks = (mark for piece in _clean_pieces(stage, Box.at(place, 0, 0)) for mark in piece.marks or ())
    return any(isinstance(mark, Text) and mark.box.holds(place) for mark in marks)


def lines_acted_on(stage: Stage, stroke: Stroke) -> list[Item]:
    """The typed lines that a new stroke strikes, underlines, rings or carries on, where their own ink lies hidden."""
    box, found = stroke.box, []
    for piece in _clean_pieces(stage, box.grown(box.height)) if stage.view == "clean" else ():
        typed = [mark for mark in piece.marks or () if isinstance(mark, Text)]
        if not typed or typed[0].turn != 1 or box.height > _TALLEST_ON_WORDS * typed[0].size:
            continue
        shown, is_flat = Box.union(mark.box for mark in typed), box.width > max(3 * box.height, typed[0].size)
        bottom = shown.bottom + _UNDERLINE_REACH * typed[0].size if is_flat else shown.bottom
        if shown.top < box.centre.imag < bottom and box.left < piece.box.right and box.right > piece.box.left:
            found.append(piece.item)
    return found


def item_at(stage: Stage, place: complex, radius: float) -> Item | None:
    """The nearest thing; failing that, the smallest that the place is inside."""
    point, here, reading = np.array([place]), shapely.Point(place.real, place.imag), stage.sketch.reading
    near = [(_ground(stroke).distance(here), stroke.id) for stroke in ink_touched(stage, point, radius)]
    pieces = _clean_pieces(stage, Box.around(point).grown(radius))
    gaps = ((min(_ground(mark).distance(here) for mark in piece.marks or ()), piece.item.key) for piece in pieces)
    near += [(gap, key) for gap, key in gaps if gap <= radius]
    around = [
        (piece.box.diagonal, piece.item.key)
        for piece in stage.pieces_in(Box.around(point))
        if _hull(stage, piece).contains(here)
    ]
    return next((item for _, key in (*sorted(near), *sorted(around)) if (item := reading.item_of(key))), None)


def _hull(stage: Stage, piece: Piece) -> shapely.Geometry:
    """Nothing is inside a typed line but its type, nor inside a clean connector."""
    if not stage.is_clean(piece.item.key):
        return hull_of(*(stroke.points for stroke in piece.ink))
    outlines = [] if piece.item.anchors and not piece.item.links else piece.marks or ()
    paths = [curves.flattened(mark.curve) for mark in outlines if isinstance(mark, Line)]
    return hull_of(*paths) if paths else shapely.Polygon()


def content_at(stage: Stage, place: complex, radius: float) -> Selection:
    """A clean line that is hit squarely; or else typed text, or a whole item, or a picture or a highlight."""
    others = stage.others_in(Box.at(place, 0, 0))
    outlines = [each for piece, each in clean_touched(stage, np.array([place]), radius / 3) if not piece.item.is_text]
    if outlines:  # typed text may fill its node right up to the edge
        return Selection(outlines[-1])
    if notes := [key for key in others if key in stage.sketch.notes]:
        return Selection(notes[:1])
    if item := item_at(stage, place, radius):
        return Selection(item.strokes)
    return Selection(others[:1] or [stroke.id for stroke in ink_touched(stage, np.array([place]), radius)][-1:])


def enclosed(stage: Stage, loop: Points) -> Selection:
    """Whatever is shown mostly inside the loop. A clean figure, like a typed word, is taken whole or not at all."""
    area = shapely.make_valid(shapely.Polygon(as_xy(np.concatenate([loop, loop[:1], loop[:1], loop[:1]]))))
    shapely.prepare(area)
    region = Box.around(loop)
    strokes = [stroke for stroke in stage.sketch.strokes_in(region) if not stage.is_clean(stroke.id)]
    boxes = shapely.box(*np.array([stroke.box for stroke in strokes]).reshape(-1, 4).T)
    whole, touched = shapely.contains(area, boxes), shapely.intersects(area, boxes)

    def mostly_inside(stroke: Stroke) -> bool:
        points = resample(stroke.points, 1, 16, 16)
        return bool(shapely.contains_xy(area, points.real, points.imag).mean() > _MOSTLY)

    chosen = {
        stroke.id
        for stroke, inside, near in zip(strokes, whole.tolist(), touched.tolist(), strict=True)
        if inside or (near and mostly_inside(stroke))
    }
    for piece in _clean_pieces(stage, region):
        if area.contains(shapely.box(*piece.box)):
            chosen.update(piece.item.strokes)
            continue
        for ground, behind in parts_of(piece):
            is_word = bool(ground.area)
            if (
                area.contains(ground.centroid)
                if is_word
                else area.intersection(ground).length > _MOSTLY * ground.length
            ):
                chosen.update(behind)
    for key in stage.others_in(region):
        if (content := stage.sketch.content(key)) and area.contains(shapely.box(*content.box).centroid):
            is_much_larger = key in stage.sketch.images and area.area < _MOSTLY * content.box.width * content.box.height
            chosen.update([] if is_much_larger else [key])
    return Selection(chosen)
