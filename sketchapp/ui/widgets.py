"""Controls that are laid out as they are painted, in units of a 96 dpi screen's pixels."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

import skia

from sketchapp.ink.geometry import Box
from sketchapp.locations import ASSETS
from sketchapp.notation import literal, plain
from sketchapp.render import fonts, painter
from sketchapp.render.fonts import CAP_HEIGHT, text_width
from sketchapp.render.palette import luminance
from sketchapp.render.scene import Text
from sketchapp.ui.input.contacts import Phase, Press
from sketchapp.ui.layout import box_at, columns

Action = Callable[[], object]
_LEAST_SWATCH_CONTRAST = 0.05  # in luminance: a swatch that is nearer than this to the card's colour gets a rim
_SLIP = 10.0  # how far a press may move and still be a tap
_LONGEST_LABEL = 400  # characters, which is more than any label has room for
_LEADING = 1.5  # type sizes from one line of a paragraph to the next
_CARD_RADIUS = 14.0


class Theme(NamedTuple):
    """The colours of controls."""

    card: str
    edge: str
    well: str  # buttons and fields on a card
    text: str
    quiet: str
    accent: str
    on_accent: str
    soft: str  # behind whatever is chosen
    warning: str


THEMES = {
    "light": Theme("#ffffff", "#dfe2e8", "#f1f3f6", "#1f2430", "#646b7a", "#3b5bdb", "#ffffff", "#e4e9fc", "#b45309"),
    "dark": Theme("#252830", "#3a3f4b", "#32363f", "#e9ebf0", "#a0a7b6", "#8da2fb", "#14161b", "#373f66", "#fbbf24"),
}


class Region(NamedTuple):
    """A part of the window that takes presses. Painting a control adds one."""

    box: Box
    name: str = ""  # its tooltip, or else its text
    action: Action | None = None
    tip: bool = False
    raw: Callable[[Press, complex], None] | None = None  # takes every sample, with its place
    scrolls: str | None = None


@cache
def _icons() -> dict[str, str]:
    return {name: chr(code) for name, code in json.loads((ASSETS / "fonts" / "Lucide.json").read_bytes()).items()}


@lru_cache(maxsize=2048)
def _shortened(text: str, size: float, bold: bool, width: float) -> str:
    text = " ".join(text[:_LONGEST_LABEL].split("\n"))
    if text_width(text, size, bold) <= width:
        return text
    text = literal(plain(text))  # half of a formula cannot be typeset
    while len(text) > 1 and text_width(text + "…", size, bold) > width:
        text = text[: -max(len(text) // 30, 1)]
    return text + "…"


@lru_cache(maxsize=256)
def wrapped(text: str, size: float, width: float) -> tuple[str, ...]:
    """The text's lines, broken at spaces."""
    lines = [""]
    for word in text.split(" "):
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) > width:
            lines.append(word)
        else:
            lines[-1] = f"{lines[-1]} {word}" if lines[-1] else word
    return tuple(lines)


class Widgets:
    """Paints controls, and remembers where they were so as to give them the next press."""

    canvas: skia.Canvas

    def __init__(self) -> None:
        self.theme, self.screen = THEMES["light"], Box(0, 0, 1, 1)
        self.regions: list[Region] = []
        self.hovered: Region | None = None
        self.offsets: dict[str, float] = {}
        self._pressed: tuple[Region, complex, bool] | None = None  # with where it last was, and whether it has scrolled
        self._clip: tuple[Box, str] | None = None

    def begin(self, canvas: skia.Canvas, screen: Box, theme: str) -> None:
        """Starts a frame, and forgets the last one's regions."""
        self.canvas, self.screen, self.theme, self.regions = canvas, screen, THEMES[theme], []
        self._clip = None

    def region_at(self, place: complex) -> Region | None:
        """The topmost."""
        return next((region for region in reversed(self.regions) if region.box.holds(place)), None)

    def add(self, region: Region) -> None:
        """Later regions lie on top. Within a scrolling list, only what can be seen takes presses."""
        if self._clip:
            clip, name = self._clip
            if not clip.meets(region.box):
                return
            region = region._replace(
                box=region.box._replace(top=max(region.box.top, clip.top), bottom=min(region.box.bottom, clip.bottom)),
                scrolls=name,
            )
        self.regions.append(region)

    def take(self, press: Press, place: complex) -> bool:
        """Returns whether the press belongs to a control."""
        if press.phase is Phase.DOWN and (region := self.region_at(place)):
            self._pressed = region, place, False
        if not self._pressed:
            return False
        region, last, scrolled = self._pressed
        if press.phase is Phase.UP:
            self._pressed = None
            self.hovered = region._replace(tip=False)  # no tooltip until the pen has left and come back
        if region.raw:
            region.raw(press, place)
        elif press.phase is Phase.MOVE and region.scrolls and (scrolled or abs((place - last).imag) > _SLIP):
            self.scroll(region, (last - place).imag)
            self._pressed = region, place, True
        elif press.phase is Phase.UP and region.action and not scrolled and region.box.grown(_SLIP).holds(place):
            region.action()
        return True

    def cancel_press(self) -> None:
        """The control that is held down is let go, and does nothing."""
        self._pressed = None

    def scroll(self, region: Region, distance: float) -> None:
        if region.scrolls:
            self.offsets[region.scrolls] = self.offsets.get(region.scrolls, 0) + distance

    @contextmanager
    def scrolling(self, name: str, box: Box, height: float) -> Iterator[float]:
        """Gives the y at which content of this height begins."""
        offset = self.offsets[name] = min(max(self.offsets.get(name, 0), 0), max(height - box.height, 0))
        self.regions.append(Region(box, scrolls=name))
        self._clip = box, name
        with skia.AutoCanvasRestore(self.canvas):
            self.canvas.clipRect(painter.rect(box))
            yield box.top - offset
        self._clip = None
        if height > box.height > 0:
            self.fill(
                box_at(box.right + 5, box.top + box.height * offset / height, 4, box.height**2 / height),
                self.theme.edge,
                2,
            )

    def fill(self, box: Box, colour: str, radius: float = 10, opacity: float = 1) -> None:
        self.canvas.drawRoundRect(painter.rect(box), radius, radius, painter.fill(colour, opacity))

    def outline(self, box: Box, colour: str, radius: float = 10, width: float = 1, dashed: bool = False) -> None:
        self.canvas.drawRoundRect(painter.rect(box), radius, radius, painter.pen(colour, width, dashed=dashed))

    def card(self, box: Box) -> None:
        """A raised surface, which keeps presses from the canvas under it."""
        for spread, opacity in ((4, 0.025), (1.5, 0.05)):  # outlines, since filling or blurring a large card is slow
            self.canvas.drawRoundRect(
                painter.rect(box.moved(1.5j)), _CARD_RADIUS, _CARD_RADIUS, painter.pen("#000000", 2 * spread, opacity)
            )
        self.fill(box, self.theme.card, _CARD_RADIUS)
        self.outline(box, self.theme.edge, _CARD_RADIUS)
        self.add(Region(box))

    def label(
        self,
        box: Box,
        text: str,
        size: float = 15,
        colour: str | None = None,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        """One line, in the middle of the box's height, and cut short to its width."""
        text = _shortened(text, size, bold, box.width)
        x = box.centre.real - text_width(text, size, bold) / 2 if centred else box.left
        painter.paint_text(
            self.canvas,
            Text(text, complex(x, box.centre.imag + CAP_HEIGHT * size / 2), size, bold=bold),
            colour or self.theme.text,
        )

    def paragraph(
        self, box: Box, text: str, size: float = 15, colour: str | None = None, centred: bool = False
    ) -> float:
        """Returns where it ends."""
        lines = wrapped(text, size, box.width)
        height = _LEADING * size
        for row, line in enumerate(lines):
            self.label(box_at(box.left, box.top + height * row, box.width, height), line, size, colour, centred=centred)
        return box.top + height * len(lines)

    def icon(self, centre: complex, name: str, colour: str | None = None, size: float = 21) -> None:
        """By its name in assets/fonts/Lucide.json."""
        font = fonts.font(fonts.typeface("Lucide.ttf"), size)
        self.canvas.drawString(
            _icons()[name],
            centre.real - size / 2,
            centre.imag + size / 2,
            font,
            painter.fill(colour or self.theme.text),
        )

    def button(
        self, box: Box, action: Action | None, text: str = "", icon: str = "", tip: str = "",
        chosen: bool = False, primary: bool = False, flat: bool = False, left: bool = False,
    ) -> None:  # fmt: skip
        """One with no action is greyed out."""
        theme, hovered = self.theme, bool(action and self.hovered and self.hovered.box == box)
        if primary and action:
            ground, colour = theme.accent, theme.on_accent
        elif chosen:
            ground, colour = theme.soft, theme.accent
        else:
            ground, colour = theme.edge if hovered and not flat else theme.well, theme.text
        if not action:
            colour = theme.edge if flat else theme.quiet
        if chosen or hovered or not flat:
            self.fill(box, ground)
        if icon:
            self.icon(complex(box.left + 24, box.centre.imag) if text else box.centre, icon, colour)
        if text:
            inset = 46 if icon else 14 if left else 4
            self.label(
                box._replace(left=box.left + inset, right=box.right - 4), text, 15, colour, centred=not (icon or left)
            )
        self.add(Region(box, tip or text, action, bool(tip)))

    def choices(self, box: Box, options: Sequence[tuple[str, bool, Action]]) -> None:
        """A row of equal buttons: each one's text, whether it is chosen, and its action."""
        for place, (text, chosen, action) in zip(columns(box, len(options), 4), options, strict=True):
            self.button(place, action, text, chosen=chosen)

    def swatch(
        self, box: Box, colour: str, action: Action, name: str, chosen: bool = False, radius: float = 11
    ) -> None:
        """A button that shows a colour."""
        self.button(box, action, tip=name, chosen=chosen, flat=True)
        self.canvas.drawCircle(box.centre.real, box.centre.imag, radius, painter.fill(colour))
        if abs(luminance(colour) - luminance(self.theme.card)) < _LEAST_SWATCH_CONTRAST:
            self.canvas.drawCircle(box.centre.real, box.centre.imag, radius, painter.pen(self.theme.quiet, 1))

    def kept_on_screen(self, box: Box) -> Box:
        """The box, moved by the least that brings it within the window."""
        room = self.screen.grown(-8)
        return box.moved(
            complex(
                max(min(room.right - box.right, 0), room.left - box.left),
                max(min(room.bottom - box.bottom, 0), room.top - box.top),
            )
        )

    def tooltip(self) -> None:
        """Of the control that the pen is over, if that has one."""
        if self.hovered and self.hovered.tip:
            anchor, width = self.hovered.box, text_width(self.hovered.name, 13) + 20
            at_side = (
                min(anchor.left, self.screen.right - anchor.right) < 30 and 70 < anchor.top < self.screen.bottom - 110
            )
            offset = (
                (anchor.width / 2 + width / 2 + 14) * (1 if anchor.left < 30 else -1)
                if at_side
                else 46j * (1 if anchor.bottom < self.screen.bottom - 70 else -1)
            )
            box = self.kept_on_screen(Box.at(anchor.centre + offset, width, 28))
            self.fill(box, self.theme.text, 7, 0.92)
            self.label(box, self.hovered.name, 13, self.theme.card, centred=True)
