"""Settings, the pen's colours and widths, and what the pen reports."""

from functools import partial
from itertools import pairwise

from sketchapp.ink.geometry import Box
from sketchapp.render.palette import visible
from sketchapp.settings import CHOICES, COLOURS, MARKERS
from sketchapp.ui.input.events import Device
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.pad import Pad
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

COLOUR_NAMES = dict(
    zip(
        (*COLOURS, *MARKERS),
        ("Ink", "Blue", "Red", "Green", "Orange", "Purple", "Yellow", "Lime", "Sky", "Pink"),
        strict=True,
    )
)
_ROWS = (
    ("Theme", "theme", ("Light", "Dark")),
    ("Paper", "paper", ("Plain", "Dotted", "Squared")),
    ("Writing hand", "hand", ("Right", "Left")),
    ("Size of controls", "scale", ("Auto", "100%", "125%", "150%", "200%")),
    ("Line width", "pressure", ("Fixed", "By pressure")),
    ("One finger", "finger_draws", ("Pans", "Draws")),
    ("Scribbling over writing", "scratch_out", ("Draws", "Erases")),
)


class Preferences(Panel):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._languages: list[str] = []
        app.board.session.run_in_background(_other_languages, partial(setattr, self, "_languages"), optional=True)

    def _set_language(self, language: str) -> None:
        self.app.change(language=language)
        self.app.board.session.set_language(language)

    def paint(self, ui: Widgets) -> None:
        app, languages = self.app, list(dict.fromkeys(["en", self.app.settings.language, *self._languages]))
        rows = [
            (
                title,
                [
                    (text, getattr(app.settings, name) == value, partial(app.change, **{name: value}))
                    for text, value in zip(texts, CHOICES.get(name, (False, True)), strict=True)
                ],
            )
            for title, name, texts in _ROWS
        ]
        options = [
            ("Built in" if code == "en" else code, app.settings.language == code, partial(self._set_language, code))
            for code in languages
        ]
        rows += [("Handwriting" * (not start), options[start : start + 5]) for start in range(0, len(options), 5)]
        room = self.sheet(ui, "Settings", 640, 560)
        with ui.scrolling("settings", room, 52 * len(rows) + 48) as top:
            for at, (title, choices) in enumerate(rows):
                ui.label(box_at(room.left, top + 52 * at, 190, TARGET), title)
                ui.choices(box_at(room.left + 190, top + 52 * at, room.width - 190, TARGET), choices)
            note = (
                "English, Spanish, Italian, French, German and Portuguese are built in. Others are read by Tesseract "
                "and appear here once it has them; 'sketchapp doctor' says how."
            )
            ui.paragraph(room._replace(top=top + 52 * len(rows) + 4), note, 13, ui.theme.quiet)


def _other_languages() -> list[str]:
    from sketchapp.recognition.handwriting.tesseract import installed_languages

    return [code for code in installed_languages() if code != "eng"]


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


class Diagnostics(Panel):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._pad = Pad("Draw here with each end of the pen, and with its buttons held")

    def paint(self, ui: Widgets) -> None:
        room, samples = self.sheet(ui, "Pen diagnostics", 720, 560), self.app.last_samples
        facts = {"Input": self.app.pen_source, "Screen scale": f"{self.app.board.view.density:.0%}"}
        if samples:
            last = samples[-1]
            waits = sorted(
                later.time - earlier.time
                for earlier, later in pairwise(samples)
                if later.device is earlier.device and later.time > earlier.time
            )
            facts |= {
                "Device": last.device.name.capitalize(),
                "State": ("Down" if last.down else "Hovering") + ", button held" * last.barrel,
                "Position": f"{last.place.real:.2f}, {last.place.imag:.2f}",
                "Pressure": "Not reported" if last.pressure is None else f"{last.pressure:.3f}",
                "Rate": f"{1000 / waits[len(waits) // 2]:.0f} samples a second" if waits else "",
                "Time": f"{last.time:.0f} ms",
            }
        for at, (name, value) in enumerate(facts.items()):
            cell = columns(box_at(room.left, room.top + 30 * (at // 2), room.width, 30), 2)[at % 2]
            ui.label(cell, name, 14, ui.theme.quiet)
            ui.label(cell._replace(left=cell.left + 110), value, 14)
        bar = box_at(room.left, room.top + 132, room.width, 8)
        ui.fill(bar, ui.theme.well, 4)
        if samples and samples[-1].device is not Device.MOUSE:
            ui.fill(bar._replace(right=bar.left + bar.width * (samples[-1].pressure or 0)), ui.theme.accent, 4)
        self._pad.paint(ui, room._replace(top=bar.bottom + 14), self.app.board.stage.palette)
