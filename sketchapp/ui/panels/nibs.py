"""The pen's colours and widths, and the eraser's reach."""

from functools import partial

from sketchapp.ink.geometry import Box
from sketchapp.render.palette import visible
from sketchapp.settings import CHOICES, COLOURS, MARKERS
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

COLOUR_NAMES = dict(
    zip(
        (*COLOURS, *MARKERS),
        ("Ink", "Blue", "Red", "Green", "Orange", "Purple", "Yellow", "Lime", "Sky", "Pink"),
        strict=True,
    )
)


class Nibs(Panel):
    """The options of the tool in hand, beside its button."""

    def __init__(self, app: Shell, anchor: Box) -> None:
        super().__init__(app)
        self._anchor = anchor

    def paint(self, ui: Widgets) -> None:
        app, settings, anchor = self.app, self.app.settings, self._anchor
        width, height = 6 * TARGET + 16, 16 + TARGET * (2 if app.tool not in ("eraser", "highlighter") else 1)
        room = self.popup(
            ui,
            box_at(
                anchor.right + 14 if anchor.left < ui.screen.centre.real else anchor.left - 14 - width,
                anchor.top - 8,
                width,
                height,
            ),
        )
        first = room._replace(bottom=room.top + TARGET)
        if app.tool == "eraser":
            ui.choices(
                first,
                [
                    (text, settings.partial_eraser == part, self.then_close(partial(app.change, partial_eraser=part)))
                    for text, part in (("Whole strokes", False), ("Parts", True))
                ],
            )
            return
        name, colours = ("marker", MARKERS) if app.tool == "highlighter" else ("colour", COLOURS)
        for place, colour in zip(columns(first, len(colours), 0), colours, strict=True):
            shown = colour if name == "marker" else visible(colour or None, app.board.stage.palette)
            ui.swatch(
                place,
                shown,
                self.then_close(partial(app.change, **{name: colour})),
                COLOUR_NAMES[colour],
                getattr(settings, name) == colour,
            )
        for place, nib, text in zip(
            columns(first.moved(1j * TARGET), 4, 0),
            CHOICES["width"],
            ("Fine", "Medium", "Thick", "Heavy") if name == "colour" else (),
            strict=False,
        ):
            ui.swatch(
                place,
                ui.theme.text,
                self.then_close(partial(app.change, width=nib)),
                text,
                settings.width == nib,
                1 + nib,
            )
