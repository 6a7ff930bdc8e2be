"""The user's word on what an item is. It teaches the recogniser, and changes the item's element if it has one."""

from collections.abc import Collection
from dataclasses import replace

from sketchapp.beautify import typesetting
from sketchapp.beautify.standard_forms import standard_form
from sketchapp.document.elements import CENTRED, DRAFT, INSIDE, Element
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing import labels, moving, routes
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.notation import split_words
from sketchapp.packs.pack import Pack
from sketchapp.recognition.reading import Correction, Item
from sketchapp.recognition.vocabulary import CONNECTORS, SHAPE, Role
from sketchapp.render.fonts import text_width


def withdrawn(sketch: Sketch, strokes: Collection[int]) -> dict[int, Correction | None]:
    """The change that deletes every correction of any of these strokes."""
    return {key: None for key, earlier in sketch.corrections.items() if not set(earlier.strokes).isdisjoint(strokes)}


def correct(elements: Elements, correction: Correction) -> Edit:
    """It replaces whatever the user said of these strokes before."""
    editor, sketch = Editor(elements), elements.sketch
    editor.tables["corrections"] = withdrawn(sketch, correction.strokes) | {sketch.new_id(): correction}
    stored = {each.id: each for stroke in correction.strokes if (each := sketch.element_of(stroke))}
    if not stored and (draft := elements.get(correction.strokes[0])) and _moves_an_end(editor, draft, correction):
        stored = {draft.id: draft}  # read from its ink again, it would go on pointing where it was drawn
    for element in stored.values():
        is_same_item = element.strokes == correction.strokes and element.item.kind == correction.kind
        if not (is_same_item and element is elements.get(element.key) and _amend(editor, element, correction)):
            editor.remove(element)
    moving.settle(editor)
    return editor.edit("Correct", keeps_reading=bool(editor.changed))


def _moves_an_end(editor: Editor, join: Element, said: Correction) -> bool:
    ends = ((said.source, join.item.source), (said.target, join.item.target))
    return bool(join.connector) and any(new is not None and editor.get(new) is not editor.get(old) for new, old in ends)


def _amend(editor: Editor, element: Element, said: Correction) -> bool:
    """False if the element cannot be made to agree, so that its ink must be read again."""
    element = element.with_item(pinned=True, keep_ink=said.keep_ink, confidence=1.0)
    editor.put(element)
    if element.item.is_text:
        if said.text is None or said.doubts:
            return said.keep_ink
        reword(editor, element, said.text)
        return True
    label = said.label or element.item.label
    if label != element.item.label and not change_symbol(editor, element, str(label)):
        return False
    element = editor[element.key]
    editor.put(replace(element, as_ink=said.keep_ink or (element.as_ink and not element.has_geometry)))
    if element.connector and (said.source is not None or said.target is not None):
        routes.rejoin(editor, editor[element.key], said.source, said.target)
    return True


def reword(editor: Editor, line: Element, text: str) -> None:
    """Gives a handwritten line other words. It stays centred, or keeps its left end."""
    texts, item = split_words(text), line.item
    words = tuple(word._replace(text=new) for word, new in zip(item.words, texts, strict=False))
    words = words if len(texts) == len(item.words) else ()
    line = line.with_item(text=text, words=words, word_confidences=(), confidence=1.0, pinned=True, type_anyway=False)
    if not line.type:
        line = _first_typed(editor, line)
        editor.put(line)
    else:
        first = line.type[0]
        spare = editor.box(line).width - text_width(text, first.size, first.bold)
        is_centred = item.of is not None and line.stands != INSIDE and first.turn == 1
        origin = first.origin + spare / 2 if is_centred else first.origin
        editor.put(replace(line, type=(first._replace(text=text, origin=origin),)))
    if line.stands == CENTRED and (node := editor.get(item.of)):
        moving.refit(editor, node)


def _first_typed(editor: Editor, line: Element) -> Element:
    """For a line that was shown as ink. If it is all that its node holds, it becomes a label like those near it."""
    writing = typesetting.writing_of(line.item.text or "", editor.ink(line))
    node = editor.get(line.item.of) if line.stands == INSIDE else None
    if node and node.form and node.form.text_room and [each.key for each in editor.children(node)] == [line.key]:
        writing = writing._replace(size=labels.size_near(editor, node) or writing.size, turn=1 + 0j)
        line = replace(line, stands=CENTRED)
    typed = typesetting.in_place(writing, None if line.item.of is None else writing.centre)
    return replace(line, type=(typed,), as_ink=False)


def hand_over(editor: Editor, line: Element, heir: int) -> None:
    """Whatever ends on a line, or is linked to it, goes to the text that takes its place."""
    for other in editor.referrers(line):
        source, target = (heir if end in line.strokes else end for end in (other.item.source, other.item.target))
        links = tuple(heir if link in line.strokes else link for link in other.item.links)
        editor.put(other.with_item(source=source, target=target, links=links))


def change_symbol(editor: Editor, element: Element, label: str) -> bool:
    """Makes a node another kind of node, or a connector another kind of connector. False for any other change."""
    old, new = editor.symbol(element), editor.vocabulary.symbol(label)
    figure = next(iter(new.figures), None)
    changed = replace(element.with_item(label=label, confidence=1.0), figure=figure, as_ink=False)
    if old.role is Role.NODE and new.role is Role.NODE:
        kept = element.form if element.form and element.form.figure in new.figures else None
        editor.put(replace(changed, form=kept or standard_form(figure, editor.frame(element))))
        editor.reshaped.add(element.key)
        moving.refit(editor, editor[element.key])
        return True
    if element.connector and new.role in CONNECTORS:
        first, last = element.connector.heads
        heads = (None, new.head) if new.head else (first, last) if first or last else (None, "open")
        dashed = new.dashed if new.dashed is not None else element.connector.dashed and old.dashed is None
        connector = element.connector._replace(heads=heads if new.role is Role.ARROW else (None, None), dashed=dashed)
        editor.put(replace(changed, connector=connector))
        return True
    return False


def uncorrect(sketch: Sketch, item: Item) -> Edit:
    """The item is read again from its ink."""
    element = sketch.element_of(item.key)
    released = {element.id: None} if element and element.id != DRAFT else {}
    return Edit("Forget correction", corrections=withdrawn(sketch, item.strokes), elements=released)


def as_said(sketch: Sketch, pack: Pack, item: Item) -> Correction:
    """A correction that changes nothing: the starting point for one that changes something."""
    earlier = next(
        (each for each in sketch.corrections.values() if each.strokes == item.strokes), Correction(item.strokes)
    )
    said = labelled(pack, item, item.label) if item.label else Correction(item.strokes, item.kind)
    if item.accepted:
        return replace(said, text=item.text)
    return replace(said, text=earlier.text, source=earlier.source, target=earlier.target)


def labelled(pack: Pack, item: Item, label: str) -> Correction:
    """The correction that makes the item this symbol."""
    return Correction(item.strokes, SHAPE, label, next(iter(pack.vocabulary.symbol(label).figures), None))
