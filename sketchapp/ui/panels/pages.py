"""The pages as thumbnails: going to one, and adding, moving, deleting and ruling them."""

import math
from collections import OrderedDict
from collections.abc import Callable
from functools import cached_property, partial

import skia

from sketchapp.document.pages import PAPERS, RULINGS, on_its_side, parse_range
from sketchapp.document.records import Sheet
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing import pages
from sketchapp.editing.drafts import Elements
from sketchapp.formats.paging import Leaf, leaves_of
from sketchapp.formats.painted import image_of_leaf
from sketchapp.formats.picture import Picture
from sketchapp.ink.geometry import Box
from sketchapp.ui import turning
from sketchapp.ui.layout import TARGET, box_at, columns
from sketchapp.ui.panels.library import paint_thumbnail
from sketchapp.ui.panels.prompt import Prompt
from sketchapp.ui.shell import Panel, Shell
from sketchapp.ui.widgets import Region, Widgets

_CARD = 170 + 190j
_THUMBNAIL_SIDE = 300  # pixels
_MOST_THUMBNAILS = 100
_SAME_SIZE = 2.0  # pixels


class _Thumbnails:
    """Of a copy of the sketch. Only the background thread uses it."""

    def __init__(self, sketch: Sketch) -> None:
        self._picture = Picture(sketch)

    @cached_property
    def _leaves(self) -> list[Leaf]:
        return leaves_of(self._picture)

    def of(self, number: int) -> skia.Image:
        leaf = self._leaves[number]
        return image_of_leaf(self._picture, leaf, _THUMBNAIL_SIDE / max(leaf.box.width, leaf.box.height))


class PagesPanel(Panel):
    """Its buttons act on the chosen page, which the canvas behind it follows."""

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.chosen = turning.current_page(app.board)
        self._images: OrderedDict[int, skia.Image | None] = OrderedDict()  # by the page's id
        self._thumbnails = _Thumbnails(app.board.sketch.copy())
        self._paper = PAPERS["a4"], "ruled"  # for a first page
        self._is_drawing = self._has_scrolled = False

    @property
    def _sheet(self) -> Sheet | None:
        sheets = self.app.board.pages.sheets
        return sheets[self.chosen] if self.chosen < len(sheets) else None

    @property
    def paper(self) -> tuple[complex, str]:
        """The size and ruling of the chosen page, which a new one takes."""
        sheet = self._sheet
        return (complex(sheet.box.width, sheet.box.height), sheet.ruling) if sheet else self._paper

    def _edit(self, make: Callable[[Elements], Edit], then_choose: int) -> None:
        board = self.app.board
        board.do(make(board.elements))
        self._thumbnails, self._has_scrolled = _Thumbnails(board.sketch.copy()), False
        self._choose(max(min(then_choose, len(board.pages) - 1), 0))

    def _choose(self, number: int) -> None:
        self.chosen = number
        if self._sheet:
            turning.show_page(self.app.board, number)

    def add(self) -> None:
        """A page like the chosen one, after it."""
        board, (size, ruling) = self.app.board, self.paper
        number = self.chosen + 1 if self._sheet else 0
        self._edit(lambda elements: pages.add_page(elements, number, size, ruling, board.view.corner), number)

    def _move(self, to: int) -> None:
        self._edit(lambda elements: pages.move_page(elements, self.chosen, to), to)

    def _ask_where(self) -> None:
        def move(text: str) -> None:
            self._move(parse_range(text, len(self.app.board.pages))[0])

        self.app.show(Prompt(self.app, "Make it page", str(self.chosen + 1), move, "Move", back=self))

    def _delete(self) -> None:
        number = self.chosen
        self._edit(lambda elements: pages.delete_page(elements, number), number)
        self.app.say(f"Deleted page {number + 1}", ("Undo", self.then_close(self.app.board.undoing_last())))

    def _set_paper(self, size: complex, ruling: str) -> None:
        self._paper = size, ruling
        if self._sheet:
            self._images.pop(self.app.board.pages.keys[self.chosen], None)
            self._edit(lambda elements: pages.change_paper(elements, self.chosen, size, ruling), self.chosen)

    def _image(self, number: int) -> skia.Image | None:
        """They are drawn one at a time, so that those that are scrolled past cost nothing."""
        key = self.app.board.pages.keys[number]

        def take(image: skia.Image | None = None) -> None:
            self._images[key], self._is_drawing = image, False
            if len(self._images) > _MOST_THUMBNAILS:
                self._images.popitem(last=False)

        if key not in self._images and not self._is_drawing:
            self._is_drawing = True
            self.app.board.session.run_in_background(partial(self._thumbnails.of, number), take, True, failed=take)
        return self._images.get(key)

    def _paint_card(self, ui: Widgets, box: Box, number: int) -> None:
        picture, is_chosen = box._replace(bottom=box.bottom - 28), number == self.chosen
        paint_thumbnail(ui, picture, self._image(number), ui.theme.soft if is_chosen else ui.theme.well)
        if is_chosen:
            ui.outline(picture.grown(-1), ui.theme.accent, width=2)
        ui.label(box._replace(top=picture.bottom), str(number + 1), 13, ui.theme.quiet, centred=True)
        ui.add(Region(picture, f"Page {number + 1}", self.close if is_chosen else partial(self._choose, number)))

    def _paint_actions(self, ui: Widgets, row: Box) -> None:
        count, at = len(self.app.board.pages), self.chosen
        add, earlier, later, to, delete = columns(row, 5)
        ui.button(add, self.add, "Add a page", "plus", primary=True)
        ui.button(earlier, partial(self._move, at - 1) if at else None, "Earlier", "chevron-left")
        ui.button(later, partial(self._move, at + 1) if at < count - 1 else None, "Later", "chevron-right")
        ui.button(to, self._ask_where if count > 2 else None, "Move to…", "arrow-left-right")
        ui.button(delete, self._delete if count else None, "Delete", "trash-2")

    def _paint_paper(self, ui: Widgets, row: Box) -> None:
        if self._sheet and self._sheet.blob:
            ui.label(
                row,
                "This page keeps its own background. A page added after it is of the same size.",
                14,
                ui.theme.quiet,
            )
            return
        size, ruling = self.paper
        places = columns(row, len(PAPERS) + 1 + len(RULINGS), 4)
        for place, (name, paper) in zip(places, PAPERS.items(), strict=False):
            is_chosen = min(abs(size - paper), abs(size - on_its_side(paper))) < _SAME_SIZE
            ui.button(place, partial(self._set_paper, paper, ruling), name.capitalize(), chosen=is_chosen)
        ui.button(
            places[len(PAPERS)],
            partial(self._set_paper, on_its_side(size), ruling),
            icon="rotate-ccw",
            tip="Turn the paper",
            flat=True,
        )
        for place, name in zip(places[len(PAPERS) + 1 :], RULINGS, strict=True):
            ui.button(place, partial(self._set_paper, size, name), name.capitalize(), chosen=name == ruling)

    def paint(self, ui: Widgets) -> None:
        room, count = self.sheet(ui, "Pages", 960, 700), len(self.app.board.pages)
        self._paint_actions(ui, room._replace(bottom=room.top + TARGET))
        self._paint_paper(ui, room._replace(top=room.bottom - TARGET))
        grid = room._replace(top=room.top + TARGET + 14, bottom=room.bottom - TARGET - 10)
        across = max(int(grid.width // _CARD.real), 1)
        if not count:
            ui.label(grid, "This is an endless canvas. It can have pages too.", 15, ui.theme.quiet, centred=True)
        if not self._has_scrolled:
            row_top, self._has_scrolled = _CARD.imag * (self.chosen // across), True
            ui.offsets["pages"] = min(max(ui.offsets.get("pages", 0), row_top + _CARD.imag - grid.height), row_top)
        with ui.scrolling("pages", grid, _CARD.imag * math.ceil(count / across)) as top:
            for number in range(count):
                if (row := box_at(grid.left, top + _CARD.imag * (number // across), grid.width, _CARD.imag)).meets(
                    grid
                ):
                    self._paint_card(ui, columns(row, across, 12)[number % across], number)
