"""What is in front of what, and what is grouped."""

from collections.abc import Iterable

from sketchapp.document.elements import Element
from sketchapp.editing import moving
from sketchapp.editing.editor import Editor


def _depth(editor: Editor, key: int) -> int:
    depth: int = editor.tables["depths"].get(key, editor.sketch.depth(key))
    return depth


def keep_behind_contents(editor: Editor, node: Element) -> None:
    """A fill must not hide what its node holds, even if that was drawn first."""
    elements, loose = moving.family(editor, node.strokes)
    deepest = min(_depth(editor, key) for key in (node.key, *loose, *(each.key for each in elements)))
    if deepest < _depth(editor, node.key):
        editor.tables["depths"] |= dict.fromkeys(node.strokes, deepest)
    keep_in_front_of_containers(editor, node)


def keep_in_front_of_containers(editor: Editor, element: Element) -> None:
    """Sends each filled container that would hide the element behind it."""
    deepest = min(_depth(editor, each.key) for each in (element, *editor.texts_of(element)))
    seen = {element.key}
    while (parent := editor.get(element.parent)) and parent.key not in seen:
        if parent.fill and deepest < _depth(editor, parent.key):
            editor.tables["depths"] |= dict.fromkeys(parent.strokes, deepest)
        seen.add(parent.key)
        element = parent


def reorder(editor: Editor, selection: Iterable[int], to_front: bool) -> None:
    """Brings content in front of all else, or sends it behind, with all that it holds and in its own order."""
    elements, loose = moving.family(editor, selection)
    fills = {key: -editor.box(each).diagonal for each in elements if each.fill for key in each.strokes}
    content = loose.union(*(element.strokes for element in elements))
    keys = sorted(content, key=lambda key: (_depth(editor, key), fills.get(key, 0)))
    if to_front:
        editor.tables["depths"] |= {key: editor.sketch.new_id() for key in keys}
        return
    start = min([0, *editor.sketch.depths.values()]) - len(keys)
    editor.tables["depths"] |= {key: start + at for at, key in enumerate(keys)}
    for element in elements:
        keep_in_front_of_containers(editor, element)


def group(editor: Editor, selection: Iterable[int], together: bool) -> None:
    """Makes the selection one group, or without `together` takes it out of any."""
    editor.tables["groups"] |= dict.fromkeys(selection, editor.sketch.new_id() if together else None)
