"""What can be done to a selection, by button or by key."""

from functools import partial

from sketchapp.document.records import Note
from sketchapp.document.sketch import Sketch
from sketchapp.editing import aligning, correcting, erasing, moving, ordering, routes, structure, texts
from sketchapp.editing.editor import Editor
from sketchapp.editing.selection import Selection, box_of, extracted, paste, with_groups
from sketchapp.editing.texts import Passage
from sketchapp.ink.geometry import Box
from sketchapp.ink.stroke import Placement
from sketchapp.recognition.reading import Correction
from sketchapp.render.palette import tint_on
from sketchapp.ui.handles import only_element
from sketchapp.ui.panels.in_place import InPlaceEditor
from sketchapp.ui.shell import Shell

_DUPLICATE_GAP = 30.0  # pixels


def with_followers(app: Shell) -> Selection:
    """The selection with its labels and all that it holds."""
    return moving.with_followers(Editor(app.board.elements), app.board.selection)


def copied(app: Shell) -> Sketch:
    """The selection and all that goes with it, as a sketch of its own."""
    return extracted(app.board.sketch, with_followers(app), app.board.elements)


def _to_free_room(app: Shell, box: Box) -> complex:
    """To the first side of the box on which there is least in the way."""
    gap = _DUPLICATE_GAP / app.board.view.zoom
    across, down = box.width + gap, 1j * (box.height + gap)
    return min((across, down, -across, -down), key=lambda shift: len(app.board.sketch.index.meeting(box.moved(shift))))


def put_down(app: Shell, part: Sketch, beside_original: bool = False) -> None:
    """In the middle of the window, unless `beside_original`."""
    board, box = app.board, box_of(part, part.all_content())
    shift = _to_free_room(app, box) if beside_original else board.view.box.centre - box.centre
    board.do(edit := paste(board.sketch, part, shift))
    board.select(edit.content)


def delete(app: Shell) -> None:
    """Labels go with what they name. What a container holds stays, unless it is selected too."""
    editor = Editor(app.board.elements)
    named = (each for each in editor.before.among(app.board.selection) if app.board.selection.issuperset(each.strokes))
    labels = (stroke for each in named for text in editor.texts_of(each) for stroke in text.strokes)
    app.board.do(erasing.erase(editor.before, app.board.selection.union(labels)))


def make_one_item(app: Shell) -> None:
    """Merges several items, or splits strokes off from one."""
    board = app.board
    ink = (board.sketch.strokes[key] for key in sorted(board.selection & board.sketch.strokes.keys()))
    if strokes := tuple(stroke.id for stroke in ink if not stroke.style.highlighter):
        board.do(correcting.correct(board.elements, Correction(strokes)))
    board.select(())


def edit_passage(app: Shell, passage: Passage, place: complex | None = None) -> None:
    """The caret goes to `place`; with none, all the text is selected."""
    board = app.board

    def write(text: str) -> None:
        board.do(texts.write(board.elements, passage, text))

    fill = passage.fill and tint_on(board.stage.palette, passage.fill)
    app.show(InPlaceEditor(app, passage.block, write, place, fill, passage.covers, confirms=passage.is_unsure))


def selected_passage(app: Shell) -> Passage | None:
    """The text that editing the selection would edit, if there is any."""
    board, element = app.board, only_element(app.board)
    if element:
        return texts.passage_of(board.elements, element)
    note: Note | None = board.sketch.notes.get(min(board.selection)) if len(board.selection) == 1 else None
    return Passage(note, tuple(board.selection)) if note else None


def edit_text(app: Shell) -> None:
    if passage := selected_passage(app):
        edit_passage(app, passage)


def is_connector_selected(app: Shell) -> bool:
    return bool((element := only_element(app.board)) and element.connector)


def can_insert_node(app: Shell) -> bool:
    return bool((join := only_element(app.board)) and routes.joins_two_nodes(Editor(app.board.elements), join))


def insert_node(app: Shell) -> None:
    """Puts a box in the selected connector, and asks for its label."""
    board, editor = app.board, Editor(app.board.elements)
    if (join := only_element(board)) and (node := structure.insert_node(editor, join)):
        board.finish(editor, "Insert")
        board.select(node.strokes)
        edit_text(app)


def align(side: str, app: Shell) -> None:
    app.board.edit("Align", partial(aligning.align, selection=app.board.selection, side=side))


def distribute(across: bool, app: Shell) -> None:
    if not app.board.edit("Distribute", partial(aligning.distribute, selection=app.board.selection, across=across)):
        app.say("Select three things or more that are unevenly spaced")


def reorder(to_front: bool, app: Shell) -> None:
    app.board.edit("Reorder", partial(ordering.reorder, selection=app.board.selection, to_front=to_front))


def is_grouped(app: Shell) -> bool:
    return not app.board.sketch.groups.keys().isdisjoint(app.board.selection)


def group(together: bool, app: Shell) -> None:
    """Groups the selection, or without `together` ungroups it."""
    app.board.edit("Group", partial(ordering.group, selection=with_followers(app), together=together))


def nudge(app: Shell, step: complex) -> None:
    """`step` is in pixels."""

    def change(editor: Editor) -> None:
        moving.move(editor, app.board.selection, Placement(1, step / app.board.view.zoom))
        structure.rehome(editor)

    app.board.edit("Move", change)


def grow(app: Shell, step: complex) -> None:
    """Moves a node's bottom right corner by this many pixels."""
    editor, node, by = Editor(app.board.elements), only_element(app.board), step / app.board.view.zoom
    if node and editor.is_node(node):
        old = editor.frame(node)
        frame = old._replace(right=old.right + by.real, bottom=old.bottom + by.imag)
        moving.resize(editor, node.key, Box.union(filter(None, [frame, moving.smallest_frame(editor, node)])))
        app.board.finish(editor, "Resize")


def select_next(backwards: bool, app: Shell) -> None:
    """In drawing order. A label is reached through what it names."""
    board = app.board
    stops = [each for each in board.elements if not (each.item.is_text and board.elements.get(each.item.of))]
    stops, now = stops[::-1] if backwards else stops, min(board.selection, default=None)
    beyond = (each for each in stops if now is not None and (each.key < now if backwards else each.key > now))
    if element := next((each for each in beyond if each.key not in board.selection), stops[0] if stops else None):
        board.select(with_groups(board.sketch, element.strokes))
        if not board.view.box.meets(board.selection_box):
            board.view.show(board.selection_box, board.view.zoom)
