"""Everything that a button or a shortcut can do."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from sketchapp.document.opening import new_sketch
from sketchapp.document.sketch import Edit
from sketchapp.editing.selection import box_of
from sketchapp.engine import wording
from sketchapp.engine.requests import Arrange, Request, Tidy
from sketchapp.ink.stroke import box_around
from sketchapp.settings import CHOICES
from sketchapp.ui import copying, pasting
from sketchapp.ui import selection_commands as chosen
from sketchapp.ui.panels.diagnostics import Diagnostics
from sketchapp.ui.panels.export import Export
from sketchapp.ui.panels.files import OpenFile
from sketchapp.ui.panels.handwriting import TeachHandwriting
from sketchapp.ui.panels.item_menu import ItemMenu
from sketchapp.ui.panels.learning import Learnt
from sketchapp.ui.panels.library import Library
from sketchapp.ui.panels.packs import Packs
from sketchapp.ui.panels.pages import PagesPanel
from sketchapp.ui.panels.preferences import Preferences
from sketchapp.ui.panels.search import Search
from sketchapp.ui.panels.style import Style, Themes
from sketchapp.ui.panels.teaching import Teach
from sketchapp.ui.panels.versions import Versions
from sketchapp.ui.presenting import Presentation
from sketchapp.ui.shell import Shell
from sketchapp.ui.stage import is_doubtful
from sketchapp.ui.turning import turn_page


class Command(NamedTuple):
    """Something that the user can ask for, and when."""

    title: str
    icon: str
    keys: tuple[str, ...]
    run: Callable[[Shell], object]
    enabled: Callable[[Shell], object] = lambda app: True

    @property
    def shortcut(self) -> str:
        """Its first key as it is shown, such as "Ctrl+Z"."""
        return "+".join(part.capitalize() for part in self.keys[0].split("+")) if self.keys else ""

    def bound(self, app: Shell) -> Callable[[], object] | None:
        """The action for its button; None while it is disabled."""

        def run_if_still_enabled() -> None:  # a button stays until the next frame, whatever happens meanwhile
            if self.enabled(app):
                self.run(app)

        return run_if_still_enabled if self.enabled(app) else None


def _use(tool: str, app: Shell) -> None:
    app.tool = tool
    app.board.select(())


def _zoom(factor: float | None, app: Shell) -> None:
    view = app.board.view
    view.drag(view.size / 2, view.size / 2, factor or 1 / view.zoom)


def _fit(app: Shell) -> None:
    if box := app.board.bounds():
        app.board.view.show(box)


def _has_selection(app: Shell) -> bool:
    return bool(app.board.selection)


def _on_selection(title: str, icon: str, keys: tuple[str, ...], run: Callable[[Shell], object]) -> Command:
    return Command(title, icon, keys, run, _has_selection)


def _from_diagram(app: Shell, request: Request[Edit], otherwise: str) -> None:
    """Works an edit out on the recogniser thread, and makes it unless the sketch has changed meanwhile."""
    history = app.board.session.history
    last = history.undos[-1:]

    def apply(edit: Edit) -> None:
        if list(map(id, history.undos[-1:])) != list(map(id, last)):
            return
        if not edit:
            app.say(otherwise)
            return
        history.do(edit)
        view = app.board.view
        if edit.glides and edit.content and not view.clear_box.encloses(box := box_of(app.board.sketch, edit.content)):
            view.show(box, view.zoom)

    app.board.session.ask(request, apply)


def _next_unsure(app: Shell, after: int = -1) -> None:
    board = app.board
    unsure = [item for item in board.sketch.reading if is_doubtful(item)]
    if not unsure:
        app.show(None)
        app.say("Nothing is unsure")
        return
    item = next((item for item in unsure if item.key > after), unsure[0])
    box = box_around(board.sketch.strokes[stroke] for stroke in item.strokes)
    if not board.view.clear_box.encloses(box):
        board.view.show(box, board.view.zoom)
    app.show(ItemMenu(app, item, partial(_next_unsure, app, item.key) if len(unsure) > 1 else None))


def _next_view(app: Shell) -> None:
    views = CHOICES["view"]
    app.change(view=views[(views.index(app.settings.view) + 1) % len(views)])


def _toggle(name: str, app: Shell) -> None:
    setattr(app, name, not getattr(app, name))


def _show(panel: Any, app: Shell) -> None:
    app.show(panel(app))


def _present(app: Shell) -> None:
    app.presentation = Presentation(app)


def _add_page(app: Shell) -> None:
    PagesPanel(app).add()


def _make_space(app: Shell) -> None:
    _use("space", app)
    app.say("Drag down to open a space there, or up to close one")


def _type_anyway(app: Shell) -> None:
    """The selection, or with none the whole sketch."""
    board = app.board
    reading = board.sketch.reading
    if edit := wording.type_anyway(board.sketch, reading.items_of(board.selection) if board.selection else reading):
        board.do(edit)
        board.select(())
        app.say("Doubtful words are underlined. Tap one for its other readings.")
    else:
        app.say("There is no unsure writing to type")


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
_ALIGNING_ICONS = {
    "left": "start-vertical",
    "centre": "center-vertical",
    "right": "end-vertical",
    "top": "start-horizontal",
    "middle": "center-horizontal",
    "bottom": "end-horizontal",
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
    "all": Command("Select all", "lasso", ("ctrl+a",), lambda app: app.board.select(app.board.sketch.all_content())),
    "next": Command("Select the next item", "", ("tab",), partial(chosen.select_next, False)),
    "previous": Command("Select the previous", "", ("shift+tab",), partial(chosen.select_next, True)),
    "edit text": Command("Edit text", "text-cursor-input", ("return", "f2"), chosen.edit_text, chosen.selected_passage),
    "style": _on_selection("Style", "paintbrush", ("s",), partial(_show, Style)),
    "theme": Command("Diagram theme", "swatch-book", (), partial(_show, Themes)),
    "insert node": Command(
        "Add a box in the middle", "square-plus", ("n",), chosen.insert_node, chosen.can_insert_node
    ),
    **{
        f"align {side}": _on_selection(f"Align {side}", f"align-{icon}", (), partial(chosen.align, side))
        for side, icon in _ALIGNING_ICONS.items()
    },
    "distribute across": _on_selection(
        "Distribute across", "align-horizontal-distribute-center", (), partial(chosen.distribute, True)
    ),
    "distribute down": _on_selection(
        "Distribute down", "align-vertical-distribute-center", (), partial(chosen.distribute, False)
    ),
    "front": _on_selection("Bring to front", "bring-to-front", ("ctrl+]",), partial(chosen.reorder, True)),
    "back": _on_selection("Send to back", "send-to-back", ("ctrl+[",), partial(chosen.reorder, False)),
    "group": _on_selection("Group", "group", ("g",), partial(chosen.group, True)),
    "ungroup": Command("Ungroup", "ungroup", ("shift+g",), partial(chosen.group, False), chosen.is_grouped),
    "duplicate": _on_selection(
        "Duplicate", "copy-plus", ("ctrl+d",), lambda app: chosen.put_down(app, chosen.copied(app), True)
    ),
    "copy": _on_selection("Copy", "copy", ("ctrl+c",), copying.copy),
    "cut": _on_selection("Cut", "scissors", ("ctrl+x",), copying.cut),
    "paste": Command("Paste", "clipboard-paste", ("ctrl+v",), pasting.paste),
    "picture": Command("Copy as a picture", "image", ("ctrl+shift+c",), copying.copy_picture, _has_selection),
    "text": Command("Copy as text", "keyboard", ("ctrl+shift+x",), copying.copy_text, _has_selection),
    "latex": _on_selection("Copy as LaTeX", "sigma", ("ctrl+shift+l",), copying.copy_latex),
    "markdown": _on_selection("Copy as Markdown", "copy", ("ctrl+shift+m",), copying.copy_markdown),
    "table": _on_selection("Copy as a table", "table", ("ctrl+shift+b",), copying.copy_table),
    "insert picture": Command("Insert a picture", "image-plus", (), partial(_show, pasting.ChoosePicture)),
    "pages": Command("Pages", "files", ("ctrl+p",), partial(_show, PagesPanel)),
    "add page": Command("Add a page", "plus", ("ctrl+return",), _add_page),
    "next page": Command("Next page", "chevron-down", ("page down",), lambda app: turn_page(app.board, 1)),
    "previous page": Command("Previous page", "chevron-up", ("page up",), lambda app: turn_page(app.board, -1)),
    "space": Command("Insert vertical space", "separator-horizontal", ("shift+space",), _make_space),
    "present": Command("Present", "presentation", ("f5",), _present),
    "search all": Command("Search all sketches", "search", ("ctrl+shift+f",), lambda app: app.show(Search(app, True))),
    "type anyway": Command("Type it anyway", "sparkles", ("ctrl+shift+t",), _type_anyway),
    "one item": _on_selection("These are one item", "merge", ("ctrl+g",), chosen.make_one_item),
    "export selection": Command(
        "Export selection",
        "download",
        (),
        lambda app: app.show(Export(app, chosen.with_followers(app))),
        _has_selection,
    ),
    "delete": Command("Delete", "trash-2", ("delete", "backspace"), chosen.delete, _has_selection),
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
