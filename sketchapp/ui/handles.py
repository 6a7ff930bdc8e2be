"""The handles of a selection: a node's sides and corners, a connector's ends and middle, or the corners of the rest."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from sketchapp.document.elements import Element
from sketchapp.editing import routes, structure
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box, distances_to
from sketchapp.ui.board import Board

MARGIN = 8.0  # pixels between a selection and its frame
_REACH = 16.0  # pixels from a handle within which it is taken hold of
_CORNERS, _SIDES = (0j, 1 + 0j, 1 + 1j, 1j), (0.5 + 0j, 1 + 0.5j, 0.5 + 1j, 0.5j)
_REACH_INSIDE = 0.8  # of that, from within the selection, where a press more likely means to move it
_MOST_STROKES = 200  # in a selection that may be one element


class Does(Enum):
    """What dragging a handle does."""

    MOVE = auto()
    SCALE = auto()  # everything, type and pens included
    RESIZE = auto()  # one node
    WRAP = auto()  # typed text
    END = auto()
    MIDDLE = auto()


class Handle(NamedTuple):
    """A place on the selection that can be dragged."""

    does: Does
    place: complex
    share: complex = 0j  # where it is on the frame; for a connector's end, 0 at its start and 1 at its end


def only_element(board: Board) -> Element | None:
    """The element that is selected, if it is one whole one, with or without its labels."""
    first = board.elements.get(min(board.selection, default=None))
    if not first or len(board.selection) > _MOST_STROKES:
        return None
    chosen = board.elements.among(board.selection)
    if sum(len(each.strokes) for each in chosen) != len(board.selection):
        return None
    shapes = [each for each in chosen if not each.item.is_text] or chosen
    is_one = len(shapes) == 1 and all(each is shapes[0] or each.item.of in shapes[0].strokes for each in chosen)
    return shapes[0] if is_one else None


def frame_of(board: Board) -> Box:
    """Round the selection, in the world, as far as it has been dragged."""
    return board.selection_box.moved(board.drag.shift, board.drag.scale).grown(MARGIN / board.view.zoom)


def handles_of(board: Board) -> list[Handle]:
    """Those of the present selection."""
    element, frame = only_element(board), frame_of(board)

    def on_frame(does: Does, shares: tuple[complex, ...]) -> list[Handle]:
        return [Handle(does, place, share) for place, share in zip(frame.places(shares).tolist(), shares, strict=True)]

    if element and element.connector:
        start, end = element.connector.course.points[[0, -1]].tolist()
        return [Handle(Does.END, start), Handle(Does.END, end, 1), Handle(Does.MIDDLE, structure.middle_of(element))]
    if element and element.key in board.sketch.notes:
        return (
            on_frame(Does.SCALE, (1 + 1j,)) + on_frame(Does.WRAP, (1 + 0.5j,))
            if frame.height * board.view.zoom > 3 * _REACH
            else on_frame(Does.WRAP, (1 + 0.5j,))
        )
    if element and element.form and element.form.turn == 1:
        has_room = min(frame.width, frame.height) * board.view.zoom > 3 * _REACH
        return on_frame(Does.RESIZE, _CORNERS + _SIDES if has_room else _CORNERS)
    return on_frame(Does.SCALE, _CORNERS)


def handle_at(board: Board, place: complex) -> Handle | None:
    """What a press here would take hold of, if it is on the selection."""
    if not board.selection:
        return None
    reach, element = _REACH / board.view.zoom, only_element(board)
    nearest = min(handles_of(board), key=lambda handle: abs(handle.place - place))
    if element and element.connector:
        if abs(nearest.place - place) < reach:
            return nearest
        is_on_it = distances_to(routes.shaft_of(element), np.array([place]))[0] < reach
        is_loose = not routes.joins_two_nodes(Editor(board.elements), element)
        return Handle(Does.MOVE if is_loose else Does.MIDDLE, place) if is_on_it else None
    is_well_inside = board.selection_box.holds(place) and abs(nearest.place - place) > reach * _REACH_INSIDE
    if abs(nearest.place - place) < reach and not is_well_inside:
        return nearest
    return Handle(Does.MOVE, place) if frame_of(board).holds(place) else None
