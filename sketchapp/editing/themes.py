"""Themes, which give a whole diagram one consistent look."""

from collections.abc import Iterable
from typing import NamedTuple

from sketchapp.document.elements import CENTRED, Element
from sketchapp.editing import labels, moving, routes, styling
from sketchapp.editing.editor import Editor

_SMALLER = 0.85  # the labels of connectors, against those of nodes


class Theme(NamedTuple):
    """The colours and the pen that a diagram is given."""

    outline: str | None  # None is the ink of the app's own theme
    connector: str | None
    fills: tuple[str, ...]  # each kind of node takes the next
    container: str | None
    width: float = 2.0


THEMES = {
    "Plain": Theme(None, None, (), None),
    "Blue": Theme("#2b5cb8", "#55647d", ("#dbe7fdff",), "#f1f5fdff"),
    "Colourful": Theme(None, "#5c6472", ("#dbe7fdff", "#d9f2e1ff", "#fdeccdff", "#eadffbff", "#fde0e2ff"), "#f3f4f6ff"),
    "Grey": Theme(None, "#5c6472", ("#e8eaeeff",), "#f6f7f9ff", 1.6),
}


def _content(elements: Iterable[Element]) -> frozenset[int]:
    return frozenset(stroke for element in elements for stroke in element.strokes)


def apply_theme(editor: Editor, elements: Iterable[Element], theme: Theme) -> None:
    """Only nodes, what joins them and their labels are changed: notes and drawings round about are left alone."""
    chosen = list(elements)
    nodes = [each for each in chosen if editor.is_node(each) and each.form and not each.form.cells]
    joins = [each for each in chosen if editor.is_join(each) and routes.met_by(editor, each)]
    containers = [node for node in nodes if moving.smallest_frame(editor, node)]
    kinds = list(dict.fromkeys(node.item.label for node in nodes if node not in containers))
    for node in nodes:
        fill = theme.container
        if node not in containers:
            fill = theme.fills[kinds.index(node.item.label) % len(theme.fills)] if theme.fills else None
        if editor.symbol(node).movable:  # the others may overlap, and a fill would hide that
            styling.set_fill(editor, _content([node]), fill)
    for group, colour in ((nodes, theme.outline), (joins, theme.connector)):
        styling.set_colour(editor, _content(group), colour)
        styling.set_width(editor, _content(group), theme.width)
    names, captions = (styling.texts_in(editor, _content(group)) for group in (nodes, joins))
    size = labels.usual_size(editor, [text for text in names if text.stands == CENTRED] or [*names, *captions])
    styling.set_colour(editor, _content([*names, *captions]), None)
    titles = {text.key for node in containers for text in editor.texts_of(node)}
    for text in names:
        styling.set_type(editor, [editor[text.key]], size, text.key in titles)
    styling.set_type(editor, [editor[text.key] for text in captions], size and _SMALLER * size, False)
    moving.settle(editor)
