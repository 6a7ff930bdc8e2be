"""Teaching it the user's handwriting, by copying out a few lines."""

from functools import partial

from sketchapp.document.sketch import Sketch
from sketchapp.formats.page import Page
from sketchapp.learning import examples
from sketchapp.packs import DEFAULT
from sketchapp.recognition.reading import Item, Reading
from sketchapp.recognition.vocabulary import TEXT
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.pad import Pad
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

# Every letter in both cases, the digits, and a little code, maths and accents: about two minutes' writing.
LINES = (
    "the quiet fox jumps back home",
    "we gave a lazy dog five rings",
    "PUT FIVE BIG JARS ON",
    "MY WHEEL DECK QUIZ BOX",
    "0 1 2 3 4 5 6 7 8 9",
    "getName(x, y) = a + b / 7",
    "$x^{2} - q_{1} < 4n$",
    "déjà años für não più",
)
_ADVICE = "Copy this on one line, at your usual speed."
_MISMATCH = "That does not look like this line. Clear it and write it again, or skip it."


def _is_a_copy(page: Page) -> bool:
    from sketchapp.learning.handwriting import is_borne_out, lines_of  # this brings in onnxruntime

    return all(map(is_borne_out, lines_of(page)))


def _save(pages: dict[int, Page]) -> None:
    for at, page in pages.items():
        examples.save_example(DEFAULT, page, f"handwriting-{at + 1}")


class TeachHandwriting(Panel):
    """Offers each of `LINES` in turn, and takes only ink that could say it."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.at, self._remark, self._is_checking = 0, _ADVICE, False
        self._pad = Pad("Write here")
        self._copied: dict[int, Page] = {}

    def close(self) -> None:
        self.keep_work()
        super().close()

    def keep_work(self) -> None:
        """The lines copied so far are learnt, however the lesson ends."""
        copied, self._copied = self._copied, {}
        if copied:
            self.app.say("Learning your handwriting")
            self.app.board.session.relearn(
                partial(_save, copied), partial(self.app.say, "It has learnt your handwriting")
            )

    def _offer(self) -> None:
        strokes = list(self._pad.strokes)
        line = Item(TEXT, tuple(stroke.id for stroke in strokes), text=LINES[self.at])
        page = Page(f"handwriting {self.at + 1}", Sketch(strokes), Reading([line]))
        self._is_checking = True
        self.app.board.session.run_in_background(
            partial(_is_a_copy, page), partial(self._take, page), failed=partial(self._take, page, False)
        )

    def _take(self, page: Page, is_a_copy: bool) -> None:
        self._is_checking, self._remark = False, _MISMATCH
        if is_a_copy:
            self._copied[self.at] = page
            if self.app.panel is self:
                self._go_on()
            else:
                self.keep_work()

    def _go_on(self) -> None:
        self._pad.strokes, self._remark = [], _ADVICE
        if self.at + 1 < len(LINES):
            self.at += 1
        else:
            self.close()

    def paint(self, ui: Widgets) -> None:
        room = self.sheet(ui, "Teach it my handwriting", 900, 420)
        ui.label(box_at(room.left, room.top - 6, room.width, 22), self._remark, 14, ui.theme.quiet)
        ui.label(box_at(room.left, room.top + 20, room.width, 52), LINES[self.at], 28)
        self._pad.paint(
            ui, room._replace(top=room.top + 80, bottom=room.bottom - TARGET - 14), self.app.board.stage.palette
        )
        count, clear, skip, go_on = columns(room._replace(top=room.bottom - TARGET), 4)
        has_ink = bool(self._pad.strokes) and not self._is_checking
        ui.label(count, f"Line {self.at + 1} of {len(LINES)}", 14, ui.theme.quiet)
        ui.button(clear, self._pad.strokes.clear if has_ink else None, "Clear")
        ui.button(skip, None if self._is_checking else self._go_on, "Skip")
        ui.button(
            go_on, self._offer if has_ink else None, "Next" if self.at + 1 < len(LINES) else "Finish", primary=True
        )
