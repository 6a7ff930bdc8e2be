"""What a tap or a long press on the canvas does."""

import numpy as np

from sketchapp.beautify.diagram import is_sure
from sketchapp.document.records import Note
from sketchapp.editing import correcting, routes, structure, texts
from sketchapp.editing.editor import Editor
from sketchapp.editing.texts import Passage
from sketchapp.engine.requests import CatchUp
from sketchapp.ink.geometry import Box
from sketchapp.recognition.reading import Correction
from sketchapp.recognition.vocabulary import SHAPE
from sketchapp.ui import hits
from sketchapp.ui.panels.item_menu import ItemMenu
from sketchapp.ui.selection_commands import edit_passage, selected_passage
from sketchapp.ui.shell import Shell
from sketchapp.ui.tools.lasso import tapped_at
from sketchapp.ui.tools.tool import TAP_REACH

_NEW_TEXT_SIZE = 24.0  # pixels
_ON_THE_LINE = 9.0  # pixels: a tap of the pen this near a clean line selects it, and one further off draws a dot


def open_at(app: Shell, place: complex) -> bool:
    """Opens whatever is here for correcting. Returns whether anything was."""
    board = app.board
    if not board.sketch.notes.keys().isdisjoint(board.stage.others_in(Box.at(place, 0, 0))):
        type_at(app, place)
    elif not board.stage.plain and (item := hits.item_at(board.stage, place, TAP_REACH / board.view.zoom)):
        app.show(ItemMenu(app, item, place=place))
    return app.panel is not None


def pen_tapped(app: Shell, place: complex) -> bool:
    """A tap on something clean selects it, or offers the readings of a marked word. Returns False if it is a dot."""
    board = app.board
    if hits.is_on_marked_word(board.stage, place):
        return open_at(app, place)
    is_on_typed_text = not board.sketch.notes.keys().isdisjoint(board.stage.others_in(Box.at(place, 0, 0)))
    touched = hits.clean_touched(board.stage, np.array([place]), _ON_THE_LINE / board.view.zoom)
    is_on_typed_text |= hits.is_on_type(board.stage, place)
    if is_on_typed_text or any(_takes_no_dot(app, piece.item.key, place) for piece, _ in touched):
        board.select(tapped_at(board, place))
    return bool(board.selection)


def _takes_no_dot(app: Shell, key: int, place: complex) -> bool:
    """People do dot the junctions of wires, and the tails of arrows."""
    editor = Editor(app.board.elements)
    if not (element := editor.get(key)):
        return False
    if element.connector:
        return bool(np.abs(routes.shaft_of(element)[[0, -1]] - place).min() > TAP_REACH / app.board.view.zoom)
    return bool(element.type) or editor.is_node(element)


def selection_tapped(app: Shell, place: complex) -> None:
    """A tap on something else within the selection selects that. A second tap on the same thing edits its text."""
    board = app.board
    here = tapped_at(board, place)
    named = board.elements.get(text.item.of) if (text := board.elements.get(min(here, default=None))) else None
    if named and board.selection == set(named.strokes):
        type_at(app, place)
    elif here and here != board.selection:
        board.select(here)
    elif passage := selected_passage(app):
        edit_passage(app, passage, place if passage.covers and passage.covers.holds(place) else None)


def type_at(app: Shell, place: complex) -> None:
    """Edits the text that is here, or the label of the empty node that is, or else begins new text."""
    board, size = app.board, _NEW_TEXT_SIZE / app.board.view.zoom
    editor, here = Editor(board.elements), hits.content_at(board.stage, place, 0)
    element, passage = editor.get(min(here, default=None)), None
    if element and element.item.is_text:
        passage = texts.passage_of(board.elements, element)
    elif here and (note := board.sketch.notes.get(min(here))):
        passage = Passage(note, tuple(here))
    elif (node := structure.node_around(editor, Box.at(place, 0, 0))) and not editor.children(node):
        passage = texts.passage_of(board.elements, node) if node.form and node.form.text_room else None
    edit_passage(app, passage or Passage(Note("", place - 0.6j * size, size, app.settings.colour or None)), place)


def snap(app: Shell, stroke: int) -> None:
    """Holding says that this is a shape, however unsure the recogniser is."""
    board = app.board
    board.stage.hurry([stroke])

    def insist(found: object) -> None:
        item = board.sketch.reading.item_of(stroke)
        if item and not is_sure(item) and not item.is_text and board.sketch.next_id == stroke + 1:
            board.do(correcting.correct(board.elements, Correction(item.strokes, SHAPE)), joined=True)

    board.session.ask(CatchUp(), insist)
