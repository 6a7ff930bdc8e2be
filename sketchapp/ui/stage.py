"""What the canvas shows. The reading may change at every stroke; the stage changes only once the pen has moved on."""

import itertools
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Set

import skia

from sketchapp.beautify.diagram import is_sure
from sketchapp.document.elements import marks_of
from sketchapp.document.records import Content
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine.messages import Piece, SetNote
from sketchapp.ink.geometry import Box
from sketchapp.ink.index import SpatialIndex
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OTHER
from sketchapp.render import curves, painter
from sketchapp.render.order import Layer, back_to_front
from sketchapp.render.palette import DOUBT, LIGHT
from sketchapp.render.scene import Line, Mark, extent
from sketchapp.ui import easing
from sketchapp.ui.easing import Easing

SETTLE_SECONDS = 0.5  # that a reading must stand before it shows
REST_SECONDS = 1.6  # after which a lifted, still pen counts as having moved on
_NEAR = 70.0  # pixels from the pen within which nothing changes
_MOST_EASINGS = 80
_MOST_A_FRAME, _MOST_WHILE_PEN_IS_DOWN = 60, 6  # new looks
_MOST_GLIDING = 400  # strokes
_MOST_REGIONS = 40  # that are repainted one by one, rather than as the one region round them
_FAINT = 0.28  # the opacity of ink under its clean look
_RING_RADIUS, _RING_WIDTH, _RING_REACH = 2.6, 1.2, 8  # pixels, of the mark on what is unsure
_CONTENT_A_STEP = 200  # that is gathered before painting may pause


def _gliding_key(stroke: int) -> int:
    """Negative, so that it is no piece's key."""
    return -1 - stroke


def is_doubtful(item: Item) -> bool:
    """Whether it gets an amber ring: it is unsure, and neither a mere drawing nor waiting to be read."""
    return not is_sure(item) and item.label != OTHER and (not item.is_text or item.text is not None)


class Stage:
    """Holds the clean look that each item is shown with, and those that are waiting to be."""

    def __init__(self, sketch: Sketch, invalidate: Callable[[Box | None], None]) -> None:
        self.sketch, self._invalidate = sketch, invalidate
        self.palette, self.view, self.plain = LIGHT, "clean", False  # `plain` shows no sign of recognition
        self.presenting = False  # clean looks are shown then, but no tint and no ring
        self.paint_photo: painter.PaintPhoto | None = None
        self.lifted: Set[int] = frozenset()  # content that is being dragged, and so is painted apart
        self.withheld: Set[int] = frozenset()  # content that a gesture is changing, and paints itself
        self.shown: dict[int, Piece] = {}
        self.easings: dict[int, tuple[Easing, Box]] = {}  # by a piece's key, or a stroke's `_gliding_key`
        self._key_of: dict[int, int] = {}
        self._index = SpatialIndex()
        self._set_notes: dict[int, tuple[Mark, ...]] = {}  # typed text that is shown where its node has set it
        self._set_index = SpatialIndex()
        self._waiting: dict[int, tuple[Piece, float]] = {}
        self._fresh: set[int] = set()  # strokes just drawn, whose first clean look is worth easing into
        self._hurried: set[int] = set()
        self._kinds: dict[int, str] = {}
        self._pen: tuple[complex, float, bool] | None = None

    def piece_of(self, stroke: int) -> Piece | None:
        """The piece that is shown for this stroke."""
        return self.shown.get(self._key_of.get(stroke, -1))

    def pieces_in(self, box: Box) -> list[Piece]:
        return [self.shown[key] for key in sorted(self._index.meeting(box))]

    def others_in(self, box: Box) -> list[int]:
        """The typed text and the pictures here, from the front."""
        keys = (key for key in self._content_in(box) if key not in self.sketch.strokes)
        return sorted(keys, key=self.sketch.depth, reverse=True)

    def _content_in(self, box: Box) -> list[int]:
        keys = self.sketch.index.meeting(box)
        if self.view == "ink" or not self._set_notes:
            return keys
        return [*(key for key in keys if key not in self._set_notes), *self._set_index.meeting(box)]

    def set_notes(self, notes: Mapping[int, SetNote]) -> None:
        """Takes in where nodes have set their typed text."""
        for key, (note, marks) in notes.items():
            if marks != self._set_notes.get(key):
                self._invalidate(extent((*note.marks, *(marks or ()))))
                self._unset([key])
                if marks:
                    self._set_notes[key] = marks
                    self._set_index.update({key: extent(marks)})

    def _unset(self, notes: Collection[int]) -> None:
        for key in self._set_notes.keys() & notes:
            self._invalidate(extent(self._set_notes.pop(key)))
            self._set_index.update({}, [key])

    def is_clean(self, stroke: int) -> bool:
        """Whether a clean look is shown for this stroke."""
        return self.view != "ink" and bool((piece := self.piece_of(stroke)) and piece.marks)

    def note_pen(self, place: complex, now: float, down: bool) -> None:
        """Looks near the pen wait until it has moved on or rested."""
        self._pen = place, now, down

    def note_lift(self, now: float) -> None:
        """The press is over, however it ended."""
        if self._pen and self._pen[2]:
            self._pen = self._pen[0], now, False

    def note_hover(self, place: complex, now: float) -> None:
        """A pen that is on the move above the paper is not at rest."""
        if self._pen and abs(place - self._pen[0]) > _NEAR / 4:
            self._pen = place, now, False

    def hurry(self, strokes: Iterable[int]) -> None:
        """Show what these strokes become as soon as it is known, wherever the pen is."""
        self._hurried.update(strokes)

    def edited(self, edit: Edit, reverse: Edit, now: float) -> None:
        """Erased ink takes its clean look with it. Changed ink keeps its look until the new one comes."""
        self._hide({self._key_of[key] for key, stroke in edit.strokes.items() if not stroke and key in self._key_of})
        self._unset(edit.notes)
        old, new = ([each for each in side.content.values() if each] for side in (reverse, edit))
        drawn = [stroke for stroke in edit.strokes.values() if stroke] if edit.is_drawing else []
        if drawn and not old and not drawn[0].style.highlighter:  # the board stamps it on the tiles
            self._fresh.update(edit.strokes)
            return
        self._pen = self._pen if edit.is_drawing else None
        self.repaint([*old, *new])
        if edit.depths:
            self._invalidate(None)
        for key, stroke in edit.strokes.items():
            self.easings.pop(_gliding_key(key), None)  # or it would be left out of the tiles where it has now gone
            before, is_few = reverse.strokes[key], len(edit.strokes) <= _MOST_GLIDING
            if before and stroke and edit.glides and is_few and not self.is_clean(key):
                self.easings[_gliding_key(key)] = Easing([before], [stroke], now), extent([stroke])

    def repaint(self, changed: Collection[Content]) -> None:
        boxes = [extent(content.marks) for content in changed]
        for box in boxes if len(boxes) <= _MOST_REGIONS else [Box.union(boxes)]:
            self._invalidate(box)

    def anticipate(self, edit: Edit, carried: Mapping[int, Placement], own_looks: Collection[str]) -> None:
        """Shows an edit's clean looks at once, as far as they are known before the recogniser's thread has seen it."""
        pieces = []
        for element in filter(None, edit.elements.values()):
            ink = tuple(self.sketch.strokes[key] for key in element.strokes if key in self.sketch.strokes)
            old, by = self.shown.get(element.key), carried.get(element.key)
            has_same_strokes = old is not None and old.item.strokes == element.strokes
            if not ink or (has_same_strokes and edit.strokes.keys().isdisjoint(stroke.id for stroke in ink)):
                continue
            if old and by and has_same_strokes:
                marks = old.marks and tuple(mark.moved(by) for mark in old.marks)
                pieces.append(Piece(element.item, ink, marks, old.box.moved(by.shift, by.scale)))
            elif element.item.label not in own_looks and (marks := marks_of(element, ink[0])):
                pieces.append(Piece(element.item, ink, marks, extent((*ink, *marks))))
        self._hide({self._key_of[key] for piece in pieces for key in piece.item.strokes if key in self._key_of})
        self._show(pieces)

    def read(self, items: list[Item]) -> None:
        """Takes in each stroke's kind, by which the ink view tints it."""
        for item in items:
            for stroke in item.strokes:
                if self._kinds.get(stroke) != item.kind and self.view == "ink":
                    self._invalidate(extent([self.sketch.strokes[stroke]]))
                self._kinds[stroke] = item.kind

    def offer(self, pieces: list[Piece], now: float) -> None:
        """New looks, each to be shown once it has stood for a moment and the pen is away."""
        for piece in pieces:
            fresh = not self._fresh.isdisjoint(piece.item.strokes)
            earlier = self._waiting.pop(piece.item.key, None)
            if earlier and (earlier[0].item.strokes, earlier[0].item.label) == (piece.item.strokes, piece.item.label):
                due = earlier[1]
            else:
                due = now + SETTLE_SECONDS if fresh or self._pen else now
            self._waiting[piece.item.key] = piece, due

    def _under_pen(self, piece: Piece, now: float) -> bool:
        if not self._pen or (not self._pen[2] and now - self._pen[1] > REST_SECONDS):
            return False
        return piece.box.grown(_NEAR * piece.ink[0].pixel * (2 if piece.item.is_text else 1)).holds(self._pen[0])

    def _is_current(self, piece: Piece) -> bool:
        item = self.sketch.reading.items.get(piece.item.key)
        return (
            item is not None
            and item.strokes == piece.item.strokes
            and all(self.sketch.strokes.get(stroke.id) is stroke for stroke in piece.ink)
        )

    def _keeps_its_look(self, piece: Piece) -> bool:
        """Type stays while its ink is being read again. Otherwise a look never depends on the one before it, so that
        a sketch looks the same when it is opened again.
        """
        old = self.shown.get(piece.item.key)
        is_unread = piece.item.is_text and piece.item.text is None
        return bool(is_unread and old and old.marks and old.ink == piece.ink and not piece.item.keep_ink)

    @property
    def busy(self) -> bool:
        """Whether any look is waiting or easing in."""
        return bool(self._waiting or self.easings)

    def tick(self, now: float, visible: Box) -> None:
        """Shows the looks that are due, and ends the easings that are over."""
        for key, (each, box) in list(self.easings.items()):
            if now - each.start > easing.SECONDS:
                del self.easings[key]
                self._invalidate(box)
        due = (
            piece for piece, when in self._waiting.values()
            if not self._hurried.isdisjoint(piece.item.strokes) or (now >= when and not self._under_pen(piece, now))
        )  # fmt: skip
        most = _MOST_WHILE_PEN_IS_DOWN if self._pen and self._pen[2] else _MOST_A_FRAME
        for piece in list(itertools.islice(due, most)):
            del self._waiting[piece.item.key]
            if self._is_current(piece) and not self._keeps_its_look(piece):
                self._replace(piece, now, visible)

    def _replace(self, piece: Piece, now: float, visible: Box) -> None:
        item = piece.item
        old = [
            self.shown[key]
            for key in sorted({self._key_of[stroke] for stroke in item.strokes if stroke in self._key_of})
        ]
        before = [mark for each in old for mark in each.marks or ()] + [
            stroke for stroke in piece.ink if not self.is_clean(stroke.id)
        ]
        worth_easing = bool(old) or not self._fresh.isdisjoint(item.strokes)
        unchanged = (
            len(old) == 1
            and old[0].ink == piece.ink
            and easing.same_look(old[0].marks, piece.marks)
            and is_doubtful(old[0].item) == is_doubtful(item)
        )
        if unchanged:
            self.shown[item.key] = piece._replace(box=old[0].box)
        else:
            self._hide({each.item.key for each in old})
            self._show([piece])
            if (
                piece.marks
                and worth_easing
                and self.view != "ink"
                and len(self.easings) < _MOST_EASINGS
                and piece.box.meets(visible)
            ):
                self.easings[item.key] = Easing(before, piece.marks, now), piece.box
        if item.text is not None or not item.is_text:
            self._fresh.difference_update(item.strokes)
            self._hurried.difference_update(item.strokes)

    def _show(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            self.shown[piece.item.key] = piece
            self._key_of.update(dict.fromkeys(piece.item.strokes, piece.item.key))
        self._index.update({piece.item.key: piece.box.grown(_RING_REACH * piece.ink[0].pixel) for piece in pieces})
        self._repaint(pieces)

    def _hide(self, keys: set[int]) -> None:
        pieces = [self.shown.pop(key) for key in keys]
        for piece in pieces:
            self.easings.pop(piece.item.key, None)
            for stroke in piece.item.strokes:
                del self._key_of[stroke]
        self._index.update({}, keys)
        self._repaint(pieces)

    def _repaint(self, pieces: list[Piece]) -> None:
        """Ink that a piece hides or gives back may have moved since the piece was made."""
        if len(pieces) > _MOST_REGIONS:
            ink = (now for piece in pieces for then in piece.ink if (now := self.sketch.strokes.get(then.id)))
            whole = Box.union([*(piece.box for piece in pieces), *(stroke.box for stroke in ink)])
            self._invalidate(whole.grown(_RING_REACH * max(piece.ink[0].pixel for piece in pieces)))
            return
        for piece in pieces:
            moved = [now for then in piece.ink if (now := self.sketch.strokes.get(then.id)) and now is not then]
            self._invalidate(piece.box.grown(_RING_REACH * piece.ink[0].pixel))
            if moved:
                self._invalidate(extent(moved))

    def paint_stroke(self, canvas: skia.Canvas, stroke: Stroke) -> None:
        """Tinted in the ink view, and faint where it is shown under its clean look."""
        kind = self._kinds.get(stroke.id) or ((item := self.sketch.reading.item_of(stroke.id)) and item.kind)
        tint = None
        if kind and self.view == "ink" and not (self.plain or self.presenting):
            tint = self.palette.text_tint if kind == "text" else self.palette.shape_tint
        painter.paint_ink(canvas, stroke, self.palette, _FAINT if self.is_clean(stroke.id) else 1, tint)

    def paint_region(self, canvas: skia.Canvas, box: Box, lifted: bool) -> Iterator[None]:
        """Paints either what is lifted or all the rest."""
        sketch, layers = self.sketch, list[Layer[None]]()

        def add(key: int, marks: tuple[Mark, ...]) -> None:
            layers.append(Layer(None, marks, sketch.depth(key), key in sketch.depths))

        for count, key in enumerate(sorted(self._content_in(box)), 1):
            is_shown = self.view == "both" or not self.is_clean(key)
            if (
                is_shown
                and self._is_in(key, lifted)
                and _gliding_key(key) not in self.easings
                and (content := sketch.content(key))
            ):
                add(key, content.marks if self.view == "ink" else self._set_notes.get(key, content.marks))
            if count % _CONTENT_A_STEP == 0:
                yield
        for piece in [] if self.plain else self.pieces_in(box):
            if self._is_in(piece.item.key, lifted) and piece.item.key not in self.easings:
                add(piece.item.key, piece.marks if piece.marks and self.view != "ink" else self._doubt(piece))
        for layer in back_to_front(layers):
            if len(layer.marks) == 1 and isinstance(layer.marks[0], Stroke):
                self.paint_stroke(canvas, layer.marks[0])
            else:
                painter.paint_marks(canvas, layer.marks, self.palette, paint_photo=self.paint_photo)
            yield

    def _is_in(self, key: int, lifted: bool) -> bool:
        return (key in self.lifted) == lifted and key not in self.withheld

    def _doubt(self, piece: Piece) -> tuple[Mark, ...]:
        """A small ring at the corner of whatever is unsure."""
        pixel = piece.ink[0].pixel
        corner = complex(piece.box.right, piece.box.top) + (2 - 2j) * pixel
        return (
            (Line(curves.disc(corner, _RING_RADIUS * pixel), _RING_WIDTH * pixel, DOUBT),)
            if is_doubtful(piece.item) and not self.presenting
            else ()
        )
