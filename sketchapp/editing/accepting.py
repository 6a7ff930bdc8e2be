"""What else must be accepted with an edit, so that nothing comes to mean something else merely by where things are."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchapp.beautify.typed_text import REACH
from sketchapp.document.elements import BESIDE, Element
from sketchapp.ink.geometry import Box

if TYPE_CHECKING:
    from sketchapp.editing.editor import Editor

_SURROUNDINGS = 60.0  # pixels round an element within which typed text might come to name it


def accept_surroundings(editor: "Editor") -> None:
    """Adds to the editor's changes whatever must be accepted with them."""
    editor.accept(list(_bystanders(editor)))
    editor.accept(list(_linked_to_moved(editor)))
    _accept_what_holds(editor)
    if editor.sketch.elements:
        _adopt(editor)


def _bystanders(editor: "Editor") -> Iterator[Element]:
    """Whatever is round or inside something that has moved, was so before, or might be named by typed text."""
    places = []
    for element in editor.changed.values():
        if any(key in editor.content for key in element.strokes):
            places.append((element, editor.content_box(element)))
            if element.key not in editor.carried and (was := editor.before.get(element.key)):
                places.append((was, editor.content_box(was, before=True)))
    reaches = [box.grown(_SURROUNDINGS * editor.pixel(element)) for element, box in places]
    found = editor.before.near(Box.union(reaches)) if places else []
    others = [
        other
        for other in found
        if not other.item.accepted
        and other.key not in editor.changed
        and editor.get(other.key)
        and all(map(editor.content_of, other.strokes))
    ]
    if others:
        grounds, tree = list(map(editor.content_box, others)), shapely.STRtree(shapely.box(*np.array(reaches).T))
        for at, near in tree.query(shapely.box(*np.array(grounds).T)).T.tolist():
            if _might_be_misread(editor, others[at], grounds[at], *places[near]):
                yield others[at]


def _might_be_misread(editor: "Editor", other: Element, ground: Box, moved: Element, box: Box) -> bool:
    holds = editor.is_node(other) and ground.encloses(box)
    is_held = editor.is_node(moved) and box.encloses(ground)
    note = editor.note(moved)
    may_end_on = note is not None and editor.is_join(other) and ground.meets(note.box.grown(REACH * note.size))
    return holds or is_held or may_end_on or editor.note(other) is not None


def _linked_to_moved(editor: "Editor") -> Iterator[Element]:
    """A pack may tell from the ink where linked things meet, so that must be stored before the ink changes."""
    for element in editor.changed.values():
        if any(key in editor.content for key in element.strokes):
            backwards = (each for each in editor.referrers(element) if set(each.item.links) & set(element.strokes))
            yield from (*filter(None, map(editor.get, element.item.links)), *backwards)


def _accept_what_holds(editor: "Editor") -> None:
    """An element's container and owner are accepted with it, since it names them from now on."""
    waiting = list(editor.changed.values())
    while waiting:
        element = waiting.pop()
        owner = element.item.of if element.stands != BESIDE else None
        for holder in filter(None, (editor.get(element.parent), editor.get(owner))):
            if holder.key not in editor.changed and not holder.item.accepted:
                editor.put(holder)
                waiting.append(holder)


def _adopt(editor: "Editor") -> None:
    """A node that was drawn round elements holds them only by where it is, until it is accepted too."""
    before = editor.before
    for node in [each for each in editor.changed.values() if not each.item.accepted and editor.is_node(each)]:
        if not (was := before.get(node.key)):
            continue
        editor.accept(text for text in editor.texts_of(node) if text.item.accepted)
        ground = editor.content_box(was, before=True)
        for held in before.near(ground):
            is_sibling = held.item.accepted and before.get(held.parent) is before.get(was.parent)
            now = editor.get(held.key)
            if is_sibling and now and now.parent == held.parent and ground.encloses(editor.content_box(held, True)):
                editor.put(replace(now, parent=node.key))
