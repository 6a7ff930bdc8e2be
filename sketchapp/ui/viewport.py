"""Which part of the endless canvas the window shows."""

from dataclasses import dataclass

from sketchapp.ink.geometry import Box

MIN_ZOOM, MAX_ZOOM = 0.02, 16.0
_BARS = 70.0  # pixels
_FURTHEST = 2e6  # world units from the origin
_FRAMING = 220 + 160j  # pixels across and down that are left free round what is shown


@dataclass
class Viewport:
    """Converts between the world and the window's pixels."""

    size: complex = 1280 + 800j  # of the window, in its pixels
    density: float = 1.0  # the window's pixels to each of a 96 dpi screen's
    zoom: float = 1.0
    corner: complex = 0j  # the world point at the window's top left

    @property
    def scale(self) -> float:
        """The window's pixels to a world unit."""
        return self.zoom * self.density

    @property
    def offset(self) -> complex:
        """Whole pixels, so that cached tiles land on the screen's own."""
        shift = self.corner * self.scale
        return complex(round(shift.real), round(shift.imag))

    @property
    def box(self) -> Box:
        """The part of the world that is in view."""
        return Box(0, 0, self.size.real, self.size.imag).moved(self.offset / self.scale, 1 / self.scale)

    @property
    def clear_box(self) -> Box:
        """The part of the world that is in view, and not under the bars round the window's edge."""
        return self.box.grown(-_BARS / self.zoom)

    def world(self, place: complex) -> complex:
        """The point of the world at this pixel of the window."""
        return (place + self.offset) / self.scale

    def logical(self, box: Box) -> Box:
        """Where a part of the world is, in the units that controls are laid out in."""
        return box.moved(-self.offset / self.density, self.zoom)

    def pixels(self, box: Box) -> Box:
        """The whole pixels of the window that a part of the world touches. It may have no area."""
        left, top, right, bottom = box.moved(-self.offset, self.scale).grown(2)
        width, height = self.size.real, self.size.imag
        left, right = (int(min(max(side, 0), width)) for side in (left, right + 1))
        top, bottom = (int(min(max(side, 0), height)) for side in (top, bottom + 1))
        return Box(left, top, right, bottom)

    def drag(self, before: complex, after: complex, factor: float = 1) -> None:
        """Zoom by this factor, and bring what was at `before` to `after`."""
        held = self.corner + before / self.scale
        self.zoom = min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        corner = held - after / self.scale
        self.corner = complex(*(min(max(part, -_FURTHEST), _FURTHEST) for part in (corner.real, corner.imag)))

    def show(self, box: Box, most_zoom: float = 1.0) -> None:
        """Centres this part of the world, as large as fits but at no more than `most_zoom`."""
        room = self.size / self.density - _FRAMING
        self.zoom = max(min(room.real / (box.width + 1), room.imag / (box.height + 1), most_zoom), MIN_ZOOM)
        self.corner = box.centre - self.size / 2 / self.scale
