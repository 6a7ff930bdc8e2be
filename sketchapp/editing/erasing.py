"""Erasing. What is left of a line of type stays as it was read, and where it was shown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sketchapp.document.elements import Element
from sketchapp.document.sketch import Edit, Sketch
from sketchapp.editing import correcting, words
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.ink.cutting import remains_of
from sketchapp.ink.geometry import Points
from sketchapp.ink.stroke import Stroke


def erase(elements: Elements, content: Iterable[int]) -> Edit:
    """Takes this content out, with its elements."""
    editor, gone = Editor(elements), set(content)
    for stored in filter(None, map(elements.sketch.element_of, gone)):
        editor.remove(stored)
    for line in elements.among(gone):
        parts = [] if gone.issuperset(line.strokes) else words.split_line(editor, line, gone)
        left = [part for part in parts if gone.isdisjoint(part.strokes)]
        for part in parts:
            if part not in left:
                editor.remove(part)
        if left:
            correcting.hand_over(editor, line, left[0].key)
    _hand_contents_on(editor, gone)
    editor.content |= dict.fromkeys(gone)
    return editor.edit("Erase", keeps_reading=False)


def _hand_contents_on(editor: Editor, gone: set[int]) -> None:
    """What an erased container held is now in whatever held that."""
    for node in filter(editor.is_node, editor.before.among(gone)):
        heir: Element | None = node
        while heir and not gone.isdisjoint(heir.strokes):
            heir = editor.before.get(heir.parent)
        for child in editor.children(node):
            if child.item.accepted and gone.isdisjoint(child.strokes):
                editor.put(replace(child, parent=heir.key if heir else None))


def cut(sketch: Sketch, strokes: Sequence[Stroke], sweep: Points, radius: float) -> Edit:
    """Rubs out the parts of these strokes within `radius` of the sweep. An element that is cut is ink again."""
    changes: dict[int, Stroke | None] = {}
    for stroke in strokes:
        if (parts := remains_of(stroke, sweep, radius)) is not None:
            changes[stroke.id] = None
            for part in parts:
                key = sketch.new_id()
                changes[key] = replace(part, id=key).rounded()
    broken = filter(None, map(sketch.element_of, changes))
    return Edit("Erase", changes, elements=dict.fromkeys(element.id for element in broken))
