"""Copying the selection, for this sketch and for other programs."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from sketchapp.document.sketch import Sketch
from sketchapp.editing import erasing
from sketchapp.engine.wording import selected_text
from sketchapp.ui import clipboard, selection_commands
from sketchapp.ui.exporting import Exporter, ExportJob
from sketchapp.ui.shell import Shell

if TYPE_CHECKING:
    from sketchapp.engine.notes import Notes


def text_in(part: Sketch) -> str:
    """What other programs get when this is copied."""
    return selected_text(part, frozenset(part.all_content()))


def copy(app: Shell) -> None:
    """For pasting here, while other programs get its text."""
    app.clipboard = selection_commands.copied(app)
    clipboard.copy_text(text_in(app.clipboard))


def cut(app: Shell) -> None:
    copy(app)
    app.board.do(erasing.erase(app.board.elements, selection_commands.with_followers(app)))


def copy_picture(app: Shell) -> None:
    """A PNG of the selection, as ink or clean as the canvas has it."""
    view = "ink" if app.settings.view == "ink" else "clean"
    ExportJob(
        app, selection_commands.with_followers(app), ".png", view, clipboard.copy_png, "Copied as a picture"
    ).start()


def copy_text(app: Shell) -> None:
    """The selection's words, by the best guess, with maths as LaTeX."""
    if text := selected_text(app.board.sketch, selection_commands.with_followers(app)):
        clipboard.copy_text(text)
    app.say("Copied as text" if text else "There is no text in the selection")


def _copy_notes(app: Shell, written: "Callable[[Notes], str]", what: str, otherwise: str) -> None:
    exporter = Exporter(app, selection_commands.with_followers(app))

    def work() -> str:
        from sketchapp.engine.notes import Notes

        page, loaded = exporter.read(".md", "clean")
        return written(Notes(page.sketch, loaded)).strip("\n")

    def done(text: str) -> None:
        if text:
            clipboard.copy_text(text)
        app.say(f"Copied as {what}" if text else otherwise)

    app.board.session.run_in_background(work, done)


def copy_latex(app: Shell) -> None:
    _copy_notes(app, lambda notes: notes.latex(), "LaTeX", "There is no text in the selection")


def copy_markdown(app: Shell) -> None:
    _copy_notes(app, lambda notes: notes.markdown(), "Markdown", "There is no text in the selection")


def copy_table(app: Shell) -> None:
    """With tabs between its cells, as spreadsheets take it."""
    _copy_notes(app, lambda notes: notes.csv("\t"), "a table", "There is no table in the selection")
