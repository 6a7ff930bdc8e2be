"""The settings panel."""

from functools import partial

from sketchapp.settings import CHOICES
from sketchapp.ui.layout import TARGET, box_at
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

_ROWS = (
    ("Theme", "theme", ("Light", "Dark")),
    ("Paper", "paper", ("Plain", "Dotted", "Squared")),
    ("Writing hand", "hand", ("Right", "Left")),
    ("Size of controls", "scale", ("Auto", "100%", "125%", "150%", "200%")),
    ("Line width", "pressure", ("Fixed", "By pressure")),
    ("One finger", "finger_draws", ("Pans", "Draws")),
    ("Scribbling over writing", "scratch_out", ("Draws", "Erases")),
)
_ROW, _LANGUAGES_A_ROW = 52, 5


class Preferences(Panel):
    """A row of choices for each setting. Each takes effect at once."""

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
        for start in range(0, len(options), _LANGUAGES_A_ROW):
            rows.append(("" if start else "Handwriting", options[start : start + _LANGUAGES_A_ROW]))
        room = self.sheet(ui, "Settings", 640, 560)
        with ui.scrolling("settings", room, _ROW * len(rows) + 48) as top:
            for at, (title, choices) in enumerate(rows):
                ui.label(box_at(room.left, top + _ROW * at, 190, TARGET), title)
                ui.choices(box_at(room.left + 190, top + _ROW * at, room.width - 190, TARGET), choices)
            note = (
                "English, Spanish, Italian, French, German and Portuguese are built in. Others are read by Tesseract "
                "and appear here once it has them; 'sketchapp doctor' says how."
            )
            ui.paragraph(room._replace(top=top + _ROW * len(rows) + 4), note, 13, ui.theme.quiet)


def _other_languages() -> list[str]:
    from sketchapp.recognition.handwriting.tesseract import installed_languages

    return [code for code in installed_languages() if code != "eng"]
