"""The canvas as cached squares of pixels, repainted a little at a time so that no frame waits for them."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import skia

from sketchapp.ink.geometry import Box
from sketchapp.render import painter
from sketchapp.ui.viewport import Viewport

SIDE = 256
_SPARE = 160  # tiles kept beyond those on screen
Place = tuple[int, int]
PaintRegion = Callable[[skia.Canvas, Box, float], Iterator[None]]  # paints a world box at a scale, yielding often


@dataclass
class _Tile:
    image: skia.Image | None
    dirty: Box | None  # in the world


class Tiles:
    """They are kept for one zoom at a time, with those of the last two to stand in meanwhile."""

    def __init__(self, paint_region: PaintRegion, opaque: bool = True) -> None:
        self._paint_region, self._opaque = paint_region, opaque
        self.changed: list[Box] = []  # the parts of the world that have new pixels, until someone takes them
        self._scale = 0.0
        self._tiles: dict[Place, _Tile] = {}
        self._backups: list[tuple[float, dict[Place, _Tile]]] = []  # from other zooms, shown stretched meanwhile
        self._job: Iterator[None] | None = None
        self._working_on: Place | None = None
        self._is_done_for: Box | None = None  # a view in which nothing is left to paint

    @property
    def is_done(self) -> bool:
        """Whether there is nothing left to paint."""
        return self._is_done_for is not None

    def _box(self, place: Place, scale: float) -> Box:
        return Box(place[0], place[1], place[0] + 1, place[1] + 1).moved(0j, SIDE / scale)

    def _places(self, box: Box, scale: float) -> list[Place]:
        left, top, right, bottom = (math.floor(side * scale / SIDE) for side in box)
        return [(x, y) for y in range(top, bottom + 1) for x in range(left, right + 1)]

    def _cached(self, box: Box, scale: float, tiles: dict[Place, _Tile]) -> list[Place]:
        if (box.width * scale / SIDE + 2) * (box.height * scale / SIDE + 2) > len(tiles):
            return [place for place in tiles if self._box(place, scale).meets(box)]
        return [place for place in self._places(box, scale) if place in tiles]

    def invalidate(self, box: Box | None = None) -> None:
        """With no box, everything. What is there stays on show until it has been repainted."""
        self._is_done_for = None
        grown = box.grown(2 / self._scale) if box and self._scale else None
        for place in self._cached(grown, self._scale, self._tiles) if grown else self._tiles:
            tile, part = self._tiles[place], grown or self._box(place, self._scale)
            tile.dirty = Box.union([tile.dirty, part]) if tile.dirty else part

    def stamp(self, box: Box, paint: Callable[[skia.Canvas], None]) -> None:
        """Add something on top at once, at a cost that does not depend on what is under it."""
        self.changed.append(box)
        for scale, tiles in ((self._scale, self._tiles), *self._backups[:1]):
            for place in self._cached(box.grown(2 / scale), scale, tiles) if scale else ():
                tile = tiles[place]
                if tile.image:
                    surface = self._surface(tile)
                    painter.look_at(surface.getCanvas(), self._box(place, scale).corner, scale)
                    paint(surface.getCanvas())
                    tile.image = surface.makeImageSnapshot()
                if place == self._working_on:
                    self.invalidate(box)

    def _surface(self, tile: _Tile) -> skia.Surface:
        surface = skia.Surface(
            skia.ImageInfo.Make(
                SIDE,
                SIDE,
                skia.kBGRA_8888_ColorType,
                skia.kOpaque_AlphaType if self._opaque else skia.kPremul_AlphaType,
            )
        )
        if tile.image:
            surface.getCanvas().drawImage(tile.image, 0, 0)
        return surface

    def _repaint(self, place: Place) -> Iterator[None]:
        tile, whole, scale = self._tiles[place], self._box(place, self._scale), self._scale
        dirty, tile.dirty = tile.dirty if tile.image and tile.dirty else whole, None
        surface = self._surface(tile)
        clip = painter.rect(dirty.moved(-whole.corner * scale, scale)).roundOut()
        clip.intersect(skia.IRect(0, 0, SIDE, SIDE))
        canvas = surface.getCanvas()
        canvas.clipRect(skia.Rect.Make(clip))
        canvas.clear(0)
        painter.look_at(canvas, whole.corner, scale)
        region = Box(clip.left(), clip.top(), clip.right(), clip.bottom()).grown(1).moved(whole.corner, 1 / scale)
        yield from self._paint_region(canvas, region, scale)
        tile.image = surface.makeImageSnapshot()
        self.changed.append(region)

    def work(self, view: Viewport, seconds: float) -> bool:
        """Repaint for at most about this long, from the middle out. Returns whether there was anything to do."""
        if view.scale != self._scale:
            if sum(tile.image is not None for tile in self._tiles.values()) > len(self._tiles) / 2 or not self._backups:
                self._backups = [(self._scale, self._tiles), *self._backups[:1]] if self._scale else []
            self._scale, self._tiles, self._job, self._working_on = view.scale, {}, None, None
            self._is_done_for = None
        if self._is_done_for == view.box and not self._job:
            return False
        self._is_done_for = None
        shown, deadline = self._places(view.box, self._scale), time.perf_counter() + seconds
        for place in shown:  # re-inserted, so that the least recently seen come first
            known = place in self._tiles
            self._tiles[place] = self._tiles.pop(place) if known else _Tile(None, self._box(place, self._scale))
        for place in list(self._tiles)[: -len(shown) - _SPARE]:
            del self._tiles[place]
        middle = view.box.centre * self._scale / SIDE - (0.5 + 0.5j)
        waiting = sorted(
            (place for place in shown if self._tiles[place].dirty), key=lambda place: -abs(complex(*place) - middle)
        )
        if not waiting and not self._job:
            self._backups.clear()
            self._is_done_for = view.box
            return False
        while time.perf_counter() < deadline and (self._job or waiting):
            if not self._job:
                self._working_on = waiting.pop()
                self._job = self._repaint(self._working_on)
            if next(self._job, True):
                self._job = self._working_on = None
        return True

    def paint(self, canvas: skia.Canvas, view: Viewport, paper: str | None = None, part: Box | None = None) -> None:
        """With `part`, only that much of the world need be painted."""
        current, places = self._tiles if view.scale == self._scale else {}, self._places(part or view.box, view.scale)
        ready = {place: tile.image for place in places if (tile := current.get(place)) and tile.image}
        if len(ready) < len(places):
            if paper:
                canvas.clear(painter.packed(paper))
            stand_ins = (
                [*self._backups[::-1], (self._scale, self._tiles)] if view.scale != self._scale else self._backups[::-1]
            )
            for scale, tiles in stand_ins[-2:]:
                for place in self._cached(view.box, scale, tiles) if scale else ():
                    if image := tiles[place].image:
                        target = self._box(place, scale).moved(-view.offset, view.scale)
                        canvas.drawImageRect(image, skia.Rect(*map(round, target)))
        for (x, y), image in ready.items():
            canvas.drawImage(image, x * SIDE - view.offset.real, y * SIDE - view.offset.imag)
