"""Dragging a selection or one of its handles, with a preview of all that follows it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

import skia

from sketchapp.document.elements import CENTRED, INSIDE, Element, marks_of
from sketchapp.editing import aligning, moving, structure, words
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.render import painter
from sketchapp.render.order import Layer, back_to_front
from sketchapp.render.scene import SOLID, Line, Mark
from sketchapp.ui.board import Board
from sketchapp.ui.handles import Does, Handle, only_element
from sketchapp.ui.input.events import Sample
from sketchapp.ui.tools.tool import STILL, Gesture

_SNAP = 6.0  # pixels within which a guide pulls
_END_REACH = 14.0  # pixels from a node or a port within which a connector's end takes to it
_MOST_PREVIEWED = 120  # strokes; for more, what follows the selection is worked out only when it is let go
_GUIDE_RANGE = 1500.0  # world units: however far the view is zoomed out, guides come from no further
_MOST_GUIDES = 80  # things in view that a drag may line up with
_LEAST_SCALE, _MOST_SCALE = 0.1, 10.0
_GUIDE = "#e8437a"
_DRAGGED_ALPHA = "60"  # of a fill, in hex


class Drag(Gesture):
    """A press that never moves is a tap, and is handed on."""

    def __init__(
        self, board: Board, sample: Sample, now: float, handle: Handle, tapped: Callable[[complex], object]
    ) -> None:
        super().__init__(board, sample, now)
        self._handle, self._tapped, self._element = handle, tapped, only_element(board)
        self._box, self._place = board.selection_box, self.start
        self._has_begun = self._has_split = self._is_stale = False
        self._lifted: frozenset[int] = frozenset()
        self._guides: list[tuple[complex, complex]] = []
        self._targets: list[Element] = []  # what it would be dropped into or on
        self._preview: list[Layer[None]] = []

    def move(self, sample: Sample, now: float) -> None:
        self._place, self._is_stale = self.board.view.world(sample.place), True
        if not self._has_begun and abs(self._place - self.start) * self.board.view.zoom > STILL:
            self._begin()

    def _begin(self) -> None:
        board, self._has_begun = self.board, True
        if self._handle.does in (Does.MOVE, Does.SCALE):
            self._split_lines(editor := Editor(board.elements))
            self._has_split = board.stage.view != "ink" and bool(editor.changed) and board.finish(editor, "Move")
            self._lifted = moving.with_followers(Editor(board.elements), board.selection)
            board.lift(self._lifted)

    @cached_property
    def _others(self) -> list[Box]:
        """What it may line up with."""
        board, view = self.board, self.board.view.box
        editor, taken = Editor(board.elements), self._lifted | board.selection
        near = Box.at(self.start, *(2 * min(side, _GUIDE_RANGE) for side in (view.width, view.height)))
        in_view = set(board.sketch.index.meeting(view if near.encloses(view) else near)) - taken
        nodes = (each for each in board.elements.among(in_view) if editor.is_node(each) and each.key not in taken)
        boxes = [*map(editor.box, nodes), *(board.sketch.images[key].box for key in board.sketch.images.keys() - taken)]
        return sorted(boxes, key=lambda box: abs(box.centre - self.start))[:_MOST_GUIDES]

    def _split_lines(self, editor: Editor) -> None:
        """Words that are taken from a typed line become a line of their own."""
        for line in self.board.elements.among(self.board.selection):
            if not self.board.selection.issuperset(line.strokes):
                words.split_line(editor, line, self.board.selection)

    def _snapped(self, box: Box, sides: tuple[str, ...] = tuple(aligning.SIDES)) -> complex:
        shift, self._guides = aligning.snapped(box, self._others, _SNAP / self.board.view.zoom, sides)
        return shift

    def _placement(self) -> Placement:
        shift = self._place - self.start
        if self._handle.does is Does.MOVE:
            return Placement(1, shift + self._snapped(self._box.moved(shift)))
        anchor = complex(self._box.places([1 + 1j - self._handle.share])[0])
        scale = min(max(((self._place - anchor) / (self.start - anchor + 1e-9)).real, _LEAST_SCALE), _MOST_SCALE)
        return Placement(scale, anchor * (1 - scale))

    def _resized(self, frame: Box) -> Box:
        shift, share = self._place - self.start, self._handle.share
        pulled = {"left": share.real == 0, "top": share.imag == 0, "right": share.real == 1, "bottom": share.imag == 1}

        def moved_by(by: complex) -> Box:
            left, top, right, bottom = frame.moved(by)
            least = moving.SMALLEST / self.board.view.zoom
            return Box(
                min(left, frame.right - least) if pulled["left"] else frame.left,
                min(top, frame.bottom - least) if pulled["top"] else frame.top,
                max(right, frame.left + least) if pulled["right"] else frame.right,
                max(bottom, frame.top + least) if pulled["bottom"] else frame.bottom,
            )

        return moved_by(shift + self._snapped(moved_by(shift), tuple(side for side in pulled if pulled[side])))

    def _change(self, editor: Editor, is_final: bool) -> None:
        does, element, self._targets = self._handle.does, self._element and editor.get(self._element.key), []
        if does in (Does.MOVE, Does.SCALE):
            moving.move_only(editor, self._lifted, self._placement())
            self._targets = structure.rehome(editor)
            node = element and editor.get(element.key)
            if node and (join := structure.connector_under(editor, node)):
                self._targets = [join]
                editor.routed.add(join.key)  # it is not to step aside
                if is_final:
                    structure.split(editor, join, node)
        elif element and does is Does.RESIZE:
            frame, held = self._resized(editor.frame(element)), moving.smallest_frame(editor, element)
            moving.resize(editor, element.key, Box.union([frame, held]) if held else frame)
        elif element and does is Does.WRAP and (note := editor.note(element)):
            width = max((note.width or self._box.width) + (self._place - self.start).real, note.size)
            editor.content[element.key] = replace(note, width=width)
            editor.put(replace(element, stands=INSIDE) if element.stands == CENTRED else element)
        elif element and element.connector and does is Does.END:
            at, reach = round(self._handle.share.real), _END_REACH / self.board.view.zoom
            self._targets = list(filter(None, [structure.move_end(editor, element, at, self._place, reach)]))
        elif element and element.connector:
            structure.move_middle(editor, element, self._place)

    def tick(self, now: float) -> bool:
        if not (self._has_begun and self._is_stale):
            return False
        self._is_stale, board = False, self.board
        if self._lifted:
            board.drag = self._placement()
        if len(self._lifted) <= _MOST_PREVIEWED:
            self._change(editor := Editor(board.elements), is_final=False)
            moving.settle(editor, with_ink=board.stage.view == "ink")
            self._show(editor)
        return True

    def _show(self, editor: Editor) -> None:
        """Whatever changes other than by going along with the sprite is painted from here."""
        board = self.board
        changing = [
            each
            for each in editor.changed.values()
            if each.key not in self._lifted or editor.carried.get(each.key) != board.drag
        ]
        board.withhold(frozenset(stroke for element in changing for stroke in element.strokes))
        self._preview = back_to_front(
            Layer(None, self._marks(editor, each), board.sketch.depth(each.key)) for each in changing
        )
        # A container that is painted from here would cover what it holds.
        self._preview = [layer._replace(marks=tuple(map(_see_through, layer.marks))) for layer in self._preview]

    def _marks(self, editor: Editor, element: Element) -> tuple[Mark, ...]:
        ink, stage = editor.ink(element), self.board.stage
        if not ink:
            return note.marks if (note := editor.note(element)) else ()
        piece, by = stage.piece_of(element.key), editor.carried.get(element.key)
        if stage.view != "ink" and piece and piece.marks and by:
            return tuple(mark.moved(by) for mark in piece.marks)
        is_plain = stage.view != "ink" and element.item.label not in self.board.session.pack.diagram.own_looks
        return (marks_of(element, ink[0]) if is_plain else ()) or tuple(ink)

    def lift(self, sample: Sample, now: float) -> None:
        if not self._has_begun:
            self._tapped(self.start)
            return
        self.rest = self._dropping()
        if len(self._lifted) <= _MOST_PREVIEWED:
            self.finish()

    def _dropping(self) -> Iterator[None]:
        """A step to a frame, while the sprite stands where it was let go."""
        board = self.board
        self._guides, board.drag = [], self._placement() if self._lifted else board.drag
        self._change(editor := Editor(board.elements), is_final=True)
        yield
        moving.settle(editor)
        yield
        edit = editor.edit("Move")
        yield
        board.drop()
        board.do(edit, self._has_split, editor.carried)

    @property
    def hides_selection(self) -> bool:
        return self._has_begun

    def paint(self, canvas: skia.Canvas) -> None:
        palette, pixel = self.board.stage.palette, 1 / self.board.view.zoom
        for layer in self._preview:
            painter.paint_marks(canvas, layer.marks, palette, paint_photo=self.board.stage.paint_photo)
        for target in self._targets:
            curve = target.connector.course.curve if target.connector else target.form.curve if target.form else None
            glow = painter.pen(palette.accent, 8 * pixel, 0.3)
            if curve is not None:
                canvas.drawPath(painter.path_of(curve), glow)
            else:
                canvas.drawRect(painter.rect(Editor(self.board.elements).box(target)), glow)
        for start, end in self._guides:
            canvas.drawLine(start.real, start.imag, end.real, end.imag, painter.pen(_GUIDE, pixel))


def _see_through(mark: Mark) -> Mark:
    is_filled = isinstance(mark, Line) and mark.fill not in (None, SOLID)
    return mark._replace(fill=f"{str(mark.fill)[:7]}{_DRAGGED_ALPHA}") if isinstance(mark, Line) and is_filled else mark
