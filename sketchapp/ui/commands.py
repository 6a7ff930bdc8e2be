"""Everything that a button or a shortcut can do."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from sketchapp.document.opening import new_sketch
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.engine import editing, wording
from sketchapp.engine.editing import Selection
from sketchapp.engine.requests import Arrange, Request, Tidy
from sketchapp.ink.stroke import box_around
from sketchapp.recognition.reading import Correction
from sketchapp.settings import CHOICES
from sketchapp.ui.clipboard import copy_png, copy_text
from sketchapp.ui.panels.export import Export, ExportJob
from sketchapp.ui.panels.files import OpenFile
from sketchapp.ui.panels.handwriting import TeachHandwriting
from sketchapp.ui.panels.item_menu import ItemMenu
from sketchapp.ui.panels.learning import Learnt, Teach
from sketchapp.ui.panels.library import Library
from sketchapp.ui.panels.packs import Packs
from sketchapp.ui.panels.preferences import Diagnostics, Preferences
from sketchapp.ui.panels.search import Search
from sketchapp.ui.panels.versions import Versions
from sketchapp.ui.shell import Shell
from sketchapp.ui.stage import is_doubtful


class Command(NamedTuple):
    title: str
    icon: str
    keys: tuple[str, ...]
    run: Callable[[Shell], object]
    enabled: Callable[[Shell], object] = lambda app: True

    @property
    def shortcut(self) -> str:
        return "+".join(part.capitalize() for part in self.keys[0].split("+")) if self.keys else ""

    def bound(self, app: Shell) -> Callable[[], object] | None:
        return partial(self.run, app) if self.enabled(app) else None


def _use(tool: str, app: Shell) -> None:
    app.tool = tool
    app.board.select(Selection())


def _zoom(factor: float | None, app: Shell) -> None:
    view = app.board.view
    view.drag(view.size / 2, view.size / 2, factor or 1 / view.zoom)


def _fit(app: Shell) -> None:
    if box := app.board.bounds():
        app.board.view.show(box)


def _selected(app: Shell) -> Sketch:
    return editing.extracted(app.board.sketch, app.board.selection)


def _has_selection(app: Shell) -> bool:
    return bool(app.board.selection)


def _paste(app: Shell, part: Sketch | None = None) -> None:
    """A duplicate lands beside its original, and a paste in the middle of the window."""
    board, source = app.board, part or app.clipboard
    if source:
        box = Selection(frozenset(source.strokes), frozenset(source.notes)).box(source)
        edit = editing.paste(
            board.sketch, source, box.width + 30 / board.view.zoom if part else board.view.box.centre - box.centre
        )
        board.do(edit)
        board.select(Selection(frozenset(edit.strokes), frozenset(edit.notes)))


def _copy(app: Shell) -> None:
    app.clipboard = _selected(app)


def _delete(app: Shell) -> None:
    app.board.do(editing.erase(app.board.selection.strokes, app.board.selection.notes))


def _cut(app: Shell) -> None:
    _copy(app)
    _delete(app)


def _group(app: Shell) -> None:
    """Merges several items, or splits strokes off from one."""
    board = app.board
    if strokes := tuple(
        key for key in sorted(board.selection.strokes) if not board.sketch.strokes[key].style.highlighter
    ):
        board.do(editing.correct(board.sketch, Correction(strokes)))
    board.select(Selection())


def _from_diagram(app: Shell, request: Request[Edit], otherwise: str) -> None:
    """Works an edit out on the recogniser thread, and makes it unless the sketch has changed meanwhile."""
    history = app.board.session.history
    last = history.undos[-1:]

    def apply(edit: Edit) -> None:
        if len(history.undos[-1:]) == len(last) and all(
            now is then for now, then in zip(history.undos[-1:], last, strict=True)
        ):
            history.do(edit) if edit else app.say(otherwise)

    app.board.session.ask(request, apply)


def _next_unsure(app: Shell, after: int = -1) -> None:
    board = app.board
    unsure = [item for item in board.sketch.reading if is_doubtful(item)]
    if not unsure:
        app.show(None)
        app.say("Nothing is unsure")
        return
    item = next((item for item in unsure if item.key > after), unsure[0])
    if not board.view.box.grown(-80 / board.view.zoom).encloses(
        box := box_around(board.sketch.strokes[stroke] for stroke in item.strokes)
    ):
        board.view.show(box, board.view.zoom)
    app.show(ItemMenu(app, item, partial(_next_unsure, app, item.key) if len(unsure) > 1 else None))


def _next_view(app: Shell) -> None:
    views = CHOICES["view"]
    app.change(view=views[(views.index(app.settings.view) + 1) % len(views)])


def _toggle(name: str, app: Shell) -> None:
    setattr(app, name, not getattr(app, name))


def _show(panel: Any, app: Shell) -> None:
    app.show(panel(app))


def _copy_picture(app: Shell) -> None:
    view = "ink" if app.settings.view == "ink" else "clean"
    ExportJob(app, app.board.selection, ".png", view, copy_png, "Copied as a picture").start()


def _type_anyway(app: Shell) -> None:
    """The selection, or with none the whole sketch."""
    board = app.board
    reading = board.sketch.reading
    if edit := wording.type_anyway(
        board.sketch, reading.items_of(board.selection.strokes) if board.selection else reading
    ):
        board.do(edit)
        board.select(Selection())
        app.say("Doubtful words are underlined. Tap one for its other readings.")
    else:
        app.say("There is no unsure writing to type")


def _copy_text(app: Shell) -> None:
    if text := wording.selected_text(app.board.sketch, app.board.selection):
        copy_text(text)
    app.say("Copied as text" if text else "There is no text in the selection")


def _arranging(layout: str) -> Command:
    return Command(
        f"Arrange: {layout}",
        "network",
        (),
        lambda app: _from_diagram(app, Arrange(layout), "There is nothing to rearrange"),
    )


TOOLS = {
    "pen": "pen",
    "highlighter": "highlighter",
    "eraser": "eraser",
    "lasso": "lasso",
    "type": "type",
    "pan": "hand",
}
COMMANDS = {
    **{
        tool: Command(tool.capitalize(), icon, (key,), partial(_use, tool))
        for (tool, icon), key in zip(TOOLS.items(), "pheltm", strict=True)
    },
    "undo": Command(
        "Undo",
        "undo-2",
        ("ctrl+z",),
        lambda app: app.board.session.history.undo(),
        lambda app: app.board.session.history.undos,
    ),
    "redo": Command(
        "Redo",
        "redo-2",
        ("ctrl+y", "ctrl+shift+z"),
        lambda app: app.board.session.history.redo(),
        lambda app: app.board.session.history.redos,
    ),
    "view": Command("Ink, both or clean", "eye", ("v",), _next_view),
    "tidy": Command("Tidy", "wand-sparkles", ("ctrl+t",), lambda app: _from_diagram(app, Tidy(), "It is tidy already")),
    **{layout: _arranging(layout) for layout in ("layered", "tree", "radial")},
    "unsure": Command("Next unsure item", "list-checks", ("u",), _next_unsure),
    "meaning": Command("What it means", "lightbulb", ("i",), partial(_toggle, "showing_meaning")),
    "search": Command("Search", "search", ("ctrl+f",), partial(_show, Search)),
    "packs": Command("Packs", "shapes", ("ctrl+k",), partial(_show, Packs)),
    "zoom out": Command("Zoom out", "minus", ("ctrl+-", "-"), partial(_zoom, 0.8)),
    "zoom in": Command("Zoom in", "plus", ("ctrl+=", "=", "ctrl+shift+="), partial(_zoom, 1.25)),
    "actual size": Command("Actual size", "", ("ctrl+0",), partial(_zoom, None)),
    "fit": Command("Zoom to fit", "maximize", ("f",), _fit),
    "all": Command(
        "Select all",
        "lasso",
        ("ctrl+a",),
        lambda app: app.board.select(Selection(frozenset(app.board.sketch.strokes), frozenset(app.board.sketch.notes))),
    ),
    "duplicate": Command(
        "Duplicate", "copy-plus", ("ctrl+d",), lambda app: _paste(app, _selected(app)), _has_selection
    ),
    "copy": Command("Copy", "copy", ("ctrl+c",), _copy, _has_selection),
    "cut": Command("Cut", "scissors", ("ctrl+x",), _cut, _has_selection),
    "paste": Command("Paste", "clipboard-paste", ("ctrl+v",), _paste, lambda app: app.clipboard),
    "picture": Command("Copy as a picture", "image", ("ctrl+shift+c",), _copy_picture, _has_selection),
    "text": Command("Copy as text", "keyboard", ("ctrl+shift+x",), _copy_text, _has_selection),
    "type anyway": Command("Type it anyway", "sparkles", ("ctrl+shift+t",), _type_anyway),
    "group": Command("These are one item", "merge", ("ctrl+g",), _group, _has_selection),
    "export selection": Command(
        "Export selection",
        "download",
        (),
        lambda app: app.show(Export(app, app.board.selection)),
        _has_selection,
    ),
    "delete": Command("Delete", "trash-2", ("delete", "backspace"), _delete, _has_selection),
    "new": Command("New sketch", "file-plus", ("ctrl+n",), lambda app: app.open(new_sketch)),
    "library": Command("Sketches", "library", ("ctrl+l",), partial(_show, Library)),
    "open": Command("Open or import", "folder-open", ("ctrl+o",), partial(_show, OpenFile)),
    "export": Command("Export", "download", ("ctrl+e",), partial(_show, Export)),
    "versions": Command("Earlier versions", "rotate-ccw", (), partial(_show, Versions)),
    "teach": Command("Teach a symbol", "graduation-cap", (), Teach.begin),
    "handwriting": Command("Teach it my handwriting", "signature", (), partial(_show, TeachHandwriting)),
    "learnt": Command("What it has learnt", "brain", (), partial(_show, Learnt)),
    "settings": Command("Settings", "settings", ("ctrl+,",), partial(_show, Preferences)),
    "diagnostics": Command("Pen diagnostics", "activity", (), partial(_show, Diagnostics)),
    "fullscreen": Command("Full screen", "fullscreen", ("f11",), partial(_toggle, "fullscreen")),
    "quit": Command("Quit", "log-out", ("ctrl+q",), lambda app: app.quit()),
}
