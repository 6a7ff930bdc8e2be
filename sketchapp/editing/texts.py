"""Editing text where it stands: typed text, a handwritten line, or the label of a node or a connector."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sketchapp.document.elements import BESIDE, CENTRED, INSIDE, Element
from sketchapp.document.records import CENTRE, LEFT, Note
from sketchapp.document.sketch import Edit
from sketchapp.editing import correcting, labels, moving, structure
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box, Points
from sketchapp.ink.stroke import Placement
from sketchapp.notation import plain
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import TEXT
from sketchapp.render.fonts import LINE_HEIGHT

_NEW_SIZE = 20.0  # pixels, for a label with none near it to go by
_OF_INK_HEIGHT = 0.6  # the size at which a line that is shown as ink is edited


class Passage(NamedTuple):
    """Some text that is about to be edited."""

    block: Note  # as it is shown to the editor
    lines: tuple[int, ...] = ()  # the keys of the text that it has now
    named: int | None = None  # what it is the label of
    stands: str = BESIDE
    covers: Box | None = None  # what is shown of it now
    fill: str | None = None  # behind it
    is_unsure: bool = False  # it is shown as ink, so accepting its reading as it stands is a change too


def passage_of(elements: Elements, element: Element) -> Passage | None:
    """A text, or the label that something has or could have. The lines of a centred label are edited together."""
    editor = Editor(elements)
    named = editor.get(element.item.of) if element.item.is_text else element
    if named and (element is named or element.stands == CENTRED) and (lines := labels.label_of(editor, named)):
        return _centred(editor, named, lines)
    if not element.item.is_text:
        if not (texts := editor.texts_of(element)):
            return _new_label(editor, element)
        element = min(texts, key=lambda text: editor.box(text).top)
    box, holder = editor.box(element), editor.get(element.parent)
    if not (block := editor.note(element)):
        text, size = element.item.text or "", _OF_INK_HEIGHT * min(box.height, box.width + box.height / 2)
        block = Note.at_baseline(text, element.type[0]) if element.type else Note(text, box.corner, max(size, 1))
    return Passage(
        block, (element.key,), element.item.of, element.stands, box, holder.fill if holder else None, element.as_ink
    )


def _says(editor: Editor, text: Element) -> str:
    return note.text if (note := editor.note(text)) else text.item.text or ""


def _centred(editor: Editor, node: Element, lines: list[Element]) -> Passage:
    first, box = labels.pieces_of(editor, lines[0])[0], Box.union(map(editor.box, lines))
    width = max(editor.frame(node).width - first.size, box.width + 1)
    block = Note.at_baseline("\n".join(_says(editor, line) for line in lines), first)
    block = replace(block, corner=complex(box.centre.real - width / 2, block.corner.imag), width=width, align=CENTRE)
    return Passage(block, tuple(line.key for line in lines), node.key, CENTRED, box, node.fill)


def _new_label(editor: Editor, element: Element) -> Passage | None:
    box, pixel = editor.box(element), editor.pixel(element)
    size = labels.size_near(editor, element) or _NEW_SIZE * pixel
    height, width = LINE_HEIGHT * size, max(box.width - size, 4 * size)
    if element.connector:
        middle, is_level = structure.middle_of(element), box.width > box.height
        corner = middle - width / 2 - 1.1j * height if is_level else middle + size / 3 - 0.5j * height
        return Passage(
            Note("", corner, size, width=width if is_level else None, align=CENTRE if is_level else LEFT),
            named=element.key,
        )
    if not editor.is_node(element):
        return None
    if moving.smallest_frame(editor, element):
        return Passage(Note("", box.corner + size * (0.5 + 0.3j), size), (), element.key, INSIDE, fill=element.fill)
    has_inside = not element.form or element.form.encloses
    top = box.centre.imag - height / 2 if has_inside else box.bottom + size / 4
    stands = CENTRED if element.form and element.form.text_room else INSIDE if has_inside else BESIDE
    block = Note("", complex(box.centre.real - width / 2, top), size, width=width, align=CENTRE)
    return Passage(block, (), element.key, stands, fill=element.fill if has_inside else None)


def write(elements: Elements, passage: Passage, text: str) -> Edit:
    """Handwriting keeps its ink, unless a centred label gains or loses lines. Then typed text takes its place."""
    editor, rows = Editor(elements), [" ".join(row.split()) for row in text.split("\n")]
    lines = [line for key in passage.lines if (line := editor.get(key))]
    notes = [key for key in passage.lines if key in editor.sketch.notes]
    rows = [row for row in rows if row]
    is_extended = len(lines) == 1 and len(rows) > 1 and passage.stands != CENTRED
    if lines and not notes and (len(rows) == len(lines) or is_extended):
        for line, row in zip(lines, rows, strict=False):
            _correct(editor, line, row)
        if is_extended:
            _add_under(editor, passage, editor[lines[0].key], "\n".join(rows[1:]))
    elif len(passage.lines) == 1 and notes and text.strip():
        old = editor.sketch.notes[notes[0]]
        editor.content[notes[0]] = replace(old, text=text)
        editor.accept(lines if passage.named is not None else ())
        if lines and passage.stands == INSIDE and (node := editor.get(passage.named)):
            grown = replace(old, text=text).box
            _open_space(editor, node, grown, old.box.bottom - old.size / 2, grown.bottom - old.box.bottom, notes)
    else:
        editor.content |= dict.fromkeys([*notes, *(stroke for line in lines for stroke in line.strokes)])
        for line in lines:
            editor.remove(line)
        if text.strip():
            was_handwritten = len(notes) < len(lines)
            _add_note(editor, passage, replace(passage.block, text=plain(text) if was_handwritten else text), lines)
    if passage.stands == CENTRED and (node := editor.get(passage.named)):
        moving.refit(editor, node)
    moving.settle(editor)
    return editor.edit("Type")


def _correct(editor: Editor, line: Element, text: str) -> None:
    if text != line.item.text or not line.type:
        said = {editor.sketch.new_id(): Correction(line.strokes, TEXT, text=text)}
        editor.tables["corrections"] |= correcting.withdrawn(editor.sketch, line.strokes) | said
        correcting.reword(editor, editor[line.key], text)


def _add_under(editor: Editor, passage: Passage, line: Element, text: str) -> None:
    """Further lines after a handwritten one are typed text, for which its node makes room."""
    ink, shown = editor.content_box(line), editor.box(line)
    note = replace(passage.block, text=text, corner=complex(shown.left, max(ink.bottom, shown.bottom)))
    node = editor.get(passage.named) if passage.stands == INSIDE else None
    if node:
        _open_space(
            editor, node, note.box, ink.centre.imag + ink.height / 4, LINE_HEIGHT * note.size * len(note.marks), []
        )
    _add_note(editor, passage, note, [])


def _open_space(editor: Editor, node: Element, wanted: Box, level: float, height: float, staying: list[int]) -> None:
    """Pushes down all of a node that is below this level, its own rules too, and widens it to hold what is wanted."""
    frame = editor.frame(node)
    if height > 0:
        below = [each for each in editor.children(node) if editor.content_box(each).centre.imag > level]
        content = [stroke for each in below if each.key not in staying for stroke in each.strokes]
        moving.move(editor, content, Placement(1, 1j * height))
        old = editor.content_box(node)

        def opened(points: Points) -> Points:
            return np.where(points.imag > level, points + 1j * height, points)

        editor.set_ink(each.bent_to(opened(each.points)) for each in editor.ink(node))
        shares = editor.content_box(node).shares(opened(old.places([each.share for each in node.contacts])))
        contacts = tuple(each._replace(share=share) for each, share in zip(node.contacts, shares.tolist(), strict=True))
        frame = frame._replace(bottom=frame.bottom + height)
        editor.put(replace(editor[node.key], form=node.form and replace(node.form, box=frame), contacts=contacts))
    if (right := wanted.right + moving.PADDING * editor.pixel(node)) > frame.right:
        moving.resize(editor, node.key, frame._replace(right=right))


def _add_note(editor: Editor, passage: Passage, note: Note, replaced: list[Element]) -> None:
    key, named = editor.sketch.new_id(), editor.get(passage.named)
    editor.content[key] = note
    for line in replaced:
        correcting.hand_over(editor, line, key)
    if named or replaced:
        is_linked = named is not None and not named.connector and editor.is_join(named)
        links = replaced[0].item.links if replaced else (named.key,) if named and is_linked else ()
        beside = replaced[0] if replaced else named
        parent = named.key if named and passage.stands != BESIDE else beside.parent if beside else None
        item = Item(TEXT, (key,), of=named.key if named else None, links=links, pinned=True)
        editor.put(Element(item, editor.before.pack, parent=parent, stands=passage.stands))
