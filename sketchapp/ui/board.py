"""The canvas: a session seen through a viewport."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Set

import numpy as np
import skia

from sketchapp.document.pages import Pages, palette_for
from sketchapp.document.sketch import Edit
from sketchapp.editing import moving
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.selection import Selection, box_of, shown_box, within
from sketchapp.engine.session import Session
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.render import painter
from sketchapp.render.palette import DARK, LIGHT, Palette
from sketchapp.render.paper import paint_ruling
from sketchapp.render.scene import extent
from sketchapp.settings import Settings
from sketchapp.ui.backdrops import Backdrops
from sketchapp.ui.stage import Stage
from sketchapp.ui.tiles import SIDE, Tiles
from sketchapp.ui.viewport import Viewport

_RULING = 32.0  # world units between the paper's dots or lines
_OVERHANG = 40.0  # pixels by which a wide pen may paint outside its stroke's box
_MOST_CHANGES = 24  # that are painted one by one
_ZOOM_REST = 0.1  # seconds after a zoom before tiles are painted at the new size
_CLOSEST_RULING = 14.0  # pixels, below which only every fourth dot or line is shown


class Board:
    """Paints the open sketch, holds its selection, and makes the edits that tools ask for."""

    def __init__(self, session: Session, view: Viewport, settings: Settings, plain: bool = False) -> None:
        self.session, self.sketch, self.view, self.settings = session, session.sketch, view, settings
        self.now = 0.0
        self.tiles = Tiles(self._paint_region)
        self.stage = Stage(self.sketch, self.tiles.invalidate)
        self.stage.plain = plain
        self.pages = Pages(self.sketch)
        self.backdrops = Backdrops(self.sketch.blobs, session.run_for_screen, self.tiles.invalidate)
        self.stage.paint_photo = self.backdrops.paint_photo
        self._looked_at: Box | None = None
        self.selection = Selection()
        self._selection_box: Box | None = None
        self.drag = Placement()  # of the lifted selection
        self._sprite: Tiles | None = None
        self._zoom = view.scale, -_ZOOM_REST
        session.history.listeners.append(self._edited)
        session.reading_listeners.append(self.stage.read)
        session.on_pieces = lambda pieces: self.stage.offer(pieces, self.now)
        session.on_notes = self.stage.set_notes
        self.restyle()

    @property
    def theme(self) -> Palette:
        """The user's own, whatever the sketch's pages need."""
        return DARK if self.settings.theme == "dark" else LIGHT

    def present(self, presenting: bool) -> None:
        """Begins or ends showing the sketch with no sign of recognition."""
        self.stage.presenting = presenting
        self.select(())
        self.restyle()

    def restyle(self) -> None:
        """Takes in a change of theme, paper or view."""
        is_ink = self.stage.plain or (self.stage.presenting and self.settings.view == "both")
        self.stage.palette = palette_for(self.sketch, self.theme)
        self.stage.view = "ink" if is_ink else self.settings.view
        self._selection_box = None
        self.tiles.invalidate()

    @property
    def elements(self) -> Elements:
        return self.session.elements

    def do(self, edit: Edit, joined: bool = False, carried: Mapping[int, Placement] | None = None) -> None:
        """`carried` has the elements that only move, whose looks can simply go with them."""
        self.session.history.do(edit, joined)
        if edit.elements:
            self.stage.anticipate(edit, carried or {}, self.session.pack.diagram.own_looks)

    def edit(self, name: str, change: Callable[[Editor], object], joined: bool = False) -> bool:
        """Makes a change to elements, and all that follows from it. Returns whether anything changed."""
        change(editor := Editor(self.elements))
        return self.finish(editor, name, joined)

    def finish(self, editor: Editor, name: str, joined: bool = False) -> bool:
        """Makes the editor's changes one step of undo, or `joined` to the last. Returns whether there were any."""
        moving.settle(editor)
        self.do(edit := editor.edit(name), joined, editor.carried)
        return bool(edit)

    def undoing_last(self) -> Callable[[], None]:
        """A way to take back the latest edit that still works after later ones, and does nothing if it is undone."""
        history = self.session.history
        reverse = history.undos[-1]

        def undo() -> None:
            if history.undos and history.undos[-1] is reverse:
                history.undo()
            elif any(each is reverse for each in history.undos):
                history.do(reverse)

        return undo

    def select(self, selection: Iterable[int]) -> None:
        self.selection, self._selection_box = Selection(selection), None

    @property
    def selection_box(self) -> Box:
        """Round the selection as it is shown."""
        if not self.selection:
            return Box(0, 0, 0, 0)
        if not self._selection_box:
            is_ink = self.stage.view == "ink"
            self._selection_box = (
                box_of(self.sketch, self.selection) if is_ink else shown_box(self.elements, self.selection)
            )
        return self._selection_box

    def bounds(self) -> Box | None:
        """Round all content and pages; None if there are none."""
        boxes = [*filter(None, [self.sketch.index.bounds()]), *(sheet.box for sheet in self.pages.sheets)]
        return Box.union(boxes) if boxes else None

    def lift(self, content: Set[int]) -> None:
        """This content is painted apart, at `drag`, until it is dropped."""
        self.stage.lifted, self.drag = content, Placement()
        self._sprite = Tiles(lambda canvas, box, _: self.stage.paint_region(canvas, box, lifted=True), opaque=False)
        self._repaint(content)

    def withhold(self, content: Set[int]) -> None:
        """This content is not painted, until `drop`."""
        self._repaint(content ^ self.stage.withheld, sprite_too=True)
        self.stage.withheld = content

    def drop(self) -> None:
        """Ends `lift` and `withhold`."""
        self._repaint(self.stage.lifted | self.stage.withheld)
        self.stage.lifted = self.stage.withheld = frozenset()
        self.drag, self._sprite = Placement(), None

    def _repaint(self, content: Set[int], sprite_too: bool = False) -> None:
        boxes = [each.box for key in content if (each := self.stage.piece_of(key) or self.sketch.content(key))]
        for tiles in (self.tiles, self._sprite if sprite_too else None) if boxes else ():
            if tiles:
                tiles.invalidate(Box.union(boxes).grown(_OVERHANG / self.view.zoom))

    def _edited(self, edit: Edit, reverse: Edit) -> None:
        self.stage.edited(edit, reverse, self.now)
        if edit.pages:
            self.pages = Pages(self.sketch)
            self.restyle()
        for stroke in filter(None, edit.strokes.values()) if edit.is_drawing else ():
            self.tiles.stamp(extent([stroke]), lambda canvas: self.stage.paint_stroke(canvas, stroke))  # noqa: B023 - called at once
        if self.selection:
            self.select(within(self.sketch, self.selection))

    def _dragged_view(self) -> Viewport:
        view, (scale, shift) = self.view, self.drag
        return Viewport(view.size, view.density, view.zoom * scale, (view.corner - shift) / scale)

    def tick(self, now: float, seconds: float) -> bool:
        """Works for at most about this long. Returns whether the picture is changing."""
        self.now, easing = now, bool(self.stage.easings)
        self.tiles.changed += [each.box for each, _ in self.stage.easings.values()]
        self.stage.tick(now, self.view.box)
        if self._zoom[0] != self.view.scale:  # the first view of a sketch does not wait
            self._zoom = self.view.scale, now if self._looked_at else -math.inf
        if now - self._zoom[1] < _ZOOM_REST:
            return True
        self._look_ahead()
        dragging = self._sprite and self.drag.scale == 1 and self._sprite.work(self._dragged_view(), seconds / 2)
        return self.tiles.work(self.view, seconds) or bool(dragging) or easing or bool(self.stage.easings)

    def _look_ahead(self) -> None:
        """Has what the window would show of the next page, and of the one before, made ready."""
        view, pages = self.view, self.pages
        if view.box == self._looked_at:
            return
        self._looked_at, number = view.box, pages.nearest(view.box.centre)
        beside = pages.sheets[max(number - 1, 0) : number + 2]
        self.backdrops.look_at(Box.union([view.box, *(sheet.box for sheet in beside)]).grown(SIDE / view.scale))
        for sheet in reversed(beside):
            region = view.box.moved(1j * (sheet.box.top - pages.sheets[number].box.top))
            self.backdrops.prepare(sheet, region, view.scale)

    def _paint_pages(self, canvas: skia.Canvas, box: Box, scale: float) -> Iterator[None]:
        palette = self.stage.palette
        canvas.clear(painter.packed(palette.desk))
        for sheet in self.pages.meeting(box):
            canvas.drawRect(painter.rect(sheet.box), painter.fill(palette.paper))
            if sheet.blob:
                self.backdrops.paint_page(canvas, sheet, box, scale)
            paint_ruling(canvas, sheet.box, sheet.ruling, palette.rules, box, scale)
            yield

    def _paint_region(self, canvas: skia.Canvas, box: Box, scale: float) -> Iterator[None]:
        palette = self.stage.palette
        canvas.clear(painter.packed(palette.paper))
        if self.pages:
            yield from self._paint_pages(canvas, box, scale)
        elif self.settings.paper != "plain":
            pixel = self.view.density / scale
            step = _RULING * 4 ** max(math.ceil(math.log(_CLOSEST_RULING * pixel / _RULING, 4)), 0)
            xs, ys = (
                (step * np.arange(math.floor(low / step), high / step + 1)).tolist()
                for low, high in ((box.left, box.right), (box.top, box.bottom))
            )
            if self.settings.paper == "dotted":
                canvas.drawPoints(
                    skia.Canvas.kPoints_PointMode,
                    [(x, y) for x in xs for y in ys],
                    painter.pen(palette.rules, 2 * pixel),
                )
            else:
                ends = [
                    *(end for x in xs for end in ((x, box.top - 1), (x, box.bottom + 1))),
                    *(end for y in ys for end in ((box.left - 1, y), (box.right + 1, y))),
                ]
                canvas.drawPoints(skia.Canvas.kLines_PointMode, ends, painter.pen(palette.rules, pixel, 0.55))
        yield from self.stage.paint_region(canvas, box, lifted=False)

    def look_at_world(self, canvas: skia.Canvas) -> None:
        """Makes the canvas take world coordinates."""
        painter.look_at(canvas, self.view.offset / self.view.scale, self.view.scale)

    @property
    def is_only_easing(self) -> bool:
        """Whether an animation is all that wants further frames, so that they need not come as fast as they can."""
        return bool(self.stage.easings) and self.tiles.is_done

    def take_changes(self) -> list[Box]:
        """The parts of the world that look different since this was last called, merged where they meet."""
        boxes, self.tiles.changed = self.tiles.changed, []
        merged: list[Box] = []
        for box in boxes if len(boxes) <= _MOST_CHANGES else [Box.union(boxes)]:
            met = [other for other in merged if other.meets(box)]
            merged = [*(other for other in merged if other not in met), Box.union([box, *met])]
        return merged

    def paint(self, canvas: skia.Canvas, part: Box | None = None) -> None:
        """With `part`, only that much of the world need be painted."""
        self.tiles.paint(canvas, self.view, self.stage.palette.paper, part)
        if self._sprite:
            self._sprite.paint(canvas, self._dragged_view())
        with skia.AutoCanvasRestore(canvas):
            self.look_at_world(canvas)
            for easing, _ in self.stage.easings.values():
                if not part or part.meets(easing.box):
                    easing.paint(canvas, self.stage.palette, self.now)
