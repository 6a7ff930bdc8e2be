"""Going from page to page."""

from sketchapp.ink.geometry import Box
from sketchapp.ui.board import Board
from sketchapp.ui.viewport import MAX_ZOOM, MIN_ZOOM, Viewport

_HEADROOM = 76.0  # pixels above a page, for the toolbars
_SCREENFUL = 0.85  # of the window's height, by which a canvas with no pages goes on
_SIDES = 200.0  # pixels beside a page, for the tools
_WIDEST = 1.5  # the zoom at which a notebook opens, at most


def current_page(board: Board) -> int:
    """The number, from 0, of the page nearest the window's middle."""
    return board.pages.nearest(board.view.box.centre)


def _centre_on(view: Viewport, box: Box) -> None:
    view.corner = box.centre - view.size / 2 / view.scale


def show_page(board: Board, number: int, filling: bool = False) -> None:
    """At the present zoom, or else `filling` the window."""
    view, box = board.view, board.pages.sheets[min(max(number, 0), len(board.pages) - 1)].box
    if filling:
        room = view.size / view.density
        view.zoom = min(max(min(room.real / box.width, room.imag / box.height), MIN_ZOOM), MAX_ZOOM)
    _centre_on(view, box)
    if not filling:
        view.corner = complex(view.corner.real, min(view.corner.imag, box.top - _HEADROOM / view.zoom))


def open_at_first_page(board: Board) -> None:
    """A slide is shown whole, and upright paper as wide as suits writing."""
    view, box = board.view, board.pages.sheets[0].box
    room = view.size / view.density - complex(_SIDES, 2 * _HEADROOM)
    zoom = min(room.real / box.width, room.imag / box.height if box.width > box.height else _WIDEST)
    view.zoom = min(max(zoom, MIN_ZOOM), MAX_ZOOM)
    show_page(board, 0)


def turn_page(board: Board, step: int, filling: bool = False) -> None:
    """Goes this many pages on, or on a canvas with none, this many screenfuls."""
    if board.pages:
        show_page(board, current_page(board) + step, filling)
    else:
        board.view.drag(0j, -1j * step * _SCREENFUL * board.view.size.imag)
