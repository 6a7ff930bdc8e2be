"""Choosing a pack, with a card that shows what to draw in it."""

import contextlib
import math
from functools import cache, partial
from pathlib import Path

from sketchapp.document.sketch import Edit
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.learning.pack_file import SUFFIX, pack_path, read_pack, user_pack_names
from sketchapp.learning.sharing import export_pack
from sketchapp.packs import installed_packs
from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.pack import OWN, Pack
from sketchapp.render.scene import Line
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.files import SaveAs
from sketchapp.ui.panels.pad import paint_fitted
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Widgets

_LIST_WIDTH, _HEADING = 330, 34
_MOST_TAUGHT, _TAUGHT_A_ROW, _TAUGHT_SIDE, _TAUGHT_PITCH = 12, 6, 70, 110  # symbols in the picture; and their size


def switch_pack(app: Shell, name: str) -> None:
    """As one step of undo."""
    if name != app.board.session.pack_name:
        app.board.do(Edit("Switch pack", facts={"pack": name}))


@cache
def _example(name: str) -> list[Stroke]:
    pen = DemoPen()
    with contextlib.suppress(SketchError):  # somebody's pack may have a broken demo, and still work
        installed_packs()[name].demo(pen)
    return pen.strokes


def _proportions(name: str) -> dict[str, complex]:
    """By label: the width and height of its first example, in shares of the longer."""
    found: dict[str, complex] = {}
    for page in read_pack(pack_path(name)).pages:
        for item in page.labels:
            if item.label and item.label not in found:
                box = box_around(page.sketch.strokes[key] for key in item.strokes)
                found[item.label] = complex(box.width, box.height) / (max(box.width, box.height) or 1)
    return found


class Packs(Panel):
    """The packs in their groups, beside the card of the one in use."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._own = user_pack_names()
        self._proportions: dict[str, dict[str, complex]] = {}  # by pack, once they have been asked for
        self._groups: dict[str, list[tuple[str, str]]] = {}  # the name and title of each pack under each heading
        for name, pack in installed_packs().items():
            self._groups.setdefault(pack.group, []).append((name, pack.title))
        if own := [(name, name) for name in self._own if name not in installed_packs()]:
            self._groups[OWN] = own

    def _share(self, name: str, target: Path) -> None:
        said = f"Saved {target.name}. It holds the symbols that you drew, and none of your writing."
        self.app.board.session.run_in_background(
            partial(export_pack, name, target), lambda _: self.app.say(said), failed=self.app.stay
        )

    def _taught_symbols(self, pack: Pack) -> list[Line]:
        """The clean forms of the first few, in rows."""
        taught = [(label, symbol.template) for label, symbol in pack.vocabulary.symbols.items() if symbol.template]
        if taught and pack.name not in self._proportions:
            self._proportions[pack.name] = {}
            self.app.board.session.run_in_background(
                partial(_proportions, pack.name), self._proportions[pack.name].update, optional=True
            )
        lines = []
        for at, (label, template) in enumerate(taught[:_MOST_TAUGHT]):
            row, column = divmod(at, _TAUGHT_A_ROW)
            size = _TAUGHT_SIDE * self._proportions[pack.name].get(label, 1 + 1j)
            box = Box.at(_TAUGHT_PITCH * complex(column, row), size.real, size.imag)
            lines += [Line(box.places(curve)) for curve in template]
        return lines

    def _paint_list(self, ui: Widgets, room: Box) -> None:
        """Two packs to a row, so that all the bundled ones are in sight at once."""
        pitch, current = TARGET + 4, self.app.board.session.pack_name
        height = sum(_HEADING + pitch * math.ceil(len(packs) / 2) for packs in self._groups.values())
        with ui.scrolling("packs", room, height) as y:
            for heading, packs in self._groups.items():
                ui.label(box_at(room.left + 14, y, room.width, _HEADING), heading, 13, ui.theme.quiet, bold=True)
                for at, (name, title) in enumerate(packs):
                    row = box_at(room.left, y + _HEADING + pitch * (at // 2), room.width, TARGET)
                    choose = partial(switch_pack, self.app, name)
                    ui.button(columns(row, 2, 4)[at % 2], choose, title, chosen=name == current, flat=True, left=True)
                y += _HEADING + pitch * math.ceil(len(packs) / 2)

    def paint(self, ui: Widgets) -> None:
        """The list, and the card's picture and symbols."""
        app, pack = self.app, self.app.board.session.pack
        room = self.sheet(ui, "Packs", 1100, 640)
        self._paint_list(ui, room._replace(right=room.left + _LIST_WIDTH))
        card, palette = room._replace(left=room.left + _LIST_WIDTH + 24), app.board.stage.palette
        ui.label(card._replace(bottom=card.top + 26), pack.summary)
        ui.label(
            box_at(card.left, card.top + 26, card.width, 22),
            "Also exports " + ", ".join(pack.exports),
            13,
            ui.theme.quiet,
        )
        picture = box_at(card.left, card.top + 56, card.width, 0.44 * card.height)
        ui.fill(picture, palette.paper)
        ui.outline(picture, ui.theme.edge)
        paint_fitted(ui, picture.grown(-14), self._taught_symbols(pack) or _example(pack.base or pack.name), palette)
        if pack.name in self._own:
            share = partial(SaveAs, app, "Share this pack", pack.name, SUFFIX, partial(self._share, pack.name))
            ui.button(box_at(card.right - 110, card.top, 110, TARGET), lambda: app.show(share()), "Share", "share-2")
        taught_first = sorted(pack.vocabulary.symbols.items(), key=lambda entry: not entry[1].template)
        symbols = [(label, symbol.how) for label, symbol in taught_first if symbol.how]
        listing = card._replace(top=picture.bottom + 12)
        with ui.scrolling("symbols", listing, 46 * math.ceil(len(symbols) / 2)) as top:
            for at, (label, how) in enumerate(symbols):
                cell = columns(box_at(card.left, top + 46 * (at // 2), card.width, 21), 2)[at % 2]
                ui.label(cell, label.replace("-", " "), 14, bold=True)
                ui.label(cell.moved(19j), how, 13, ui.theme.quiet)
