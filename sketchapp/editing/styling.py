"""Restyling a selection. Each function changes whatever in it has that property, and passes over the rest."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from sketchapp.document.elements import BESIDE, CENTRED, Element
from sketchapp.document.records import Note
from sketchapp.editing import correcting, labels, moving, ordering, routes
from sketchapp.editing.drafts import connector_symbol
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import path_length
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.vocabulary import Role
from sketchapp.render.connectors import Connector


def whole_elements(editor: Editor, selection: Iterable[int]) -> list[Element]:
    """Those whose strokes are all selected."""
    chosen = set(selection)
    return [editor[each.key] for each in editor.before.among(chosen) if chosen.issuperset(each.strokes)]


def texts_in(editor: Editor, selection: Iterable[int]) -> list[Element]:
    """The selected text, and the labels of whatever else is selected."""
    elements = whole_elements(editor, selection)
    named = (text for element in elements if not element.item.is_text for text in editor.texts_of(element))
    return list({text.key: text for text in (*elements, *named) if text.item.is_text}.values())


def _set_pens(editor: Editor, keys: Iterable[int], **changes: Any) -> None:
    strokes = (each for key in keys if isinstance(each := editor.content_of(key), Stroke))
    editor.set_ink(replace(stroke, style=replace(stroke.style, **changes)) for stroke in strokes)


def set_colour(editor: Editor, selection: frozenset[int], colour: str | None) -> None:
    """Of lines and text. None is the theme's ink."""
    _set_pens(editor, selection, colour=colour)
    for key in selection:
        if isinstance(note := editor.content_of(key), Note):
            editor.content[key] = replace(note, colour=colour)
    for element in whole_elements(editor, selection):
        editor.put(replace(element, type=tuple(piece._replace(colour=colour) for piece in element.type)))


def set_width(editor: Editor, selection: frozenset[int], width: float) -> None:
    """In pixels. Writing keeps its pen, unless nothing else is selected."""
    elements = whole_elements(editor, selection)
    written = {stroke for element in elements if element.item.is_text for stroke in element.strokes}
    keys = [key for key in (selection - written) or selection if key in editor.sketch.strokes]
    _set_pens(editor, (key for key in keys if not editor.sketch.strokes[key].style.highlighter), width=width)
    editor.accept(elements)


def set_fill(editor: Editor, selection: frozenset[int], fill: str | None) -> None:
    """A figure that is shown as ink is filled by its longest stroke."""
    for element in whole_elements(editor, selection):
        if element.item.is_text or editor.symbol(element).role not in (Role.NODE, Role.DRAWING):
            continue
        editor.put(replace(element, fill=fill))
        if not element.form:
            _set_pens(editor, [max(editor.ink(element), key=lambda stroke: path_length(stroke.points)).id], fill=fill)
        if fill:
            ordering.keep_behind_contents(editor, editor[element.key])


def set_dashed(editor: Editor, selection: frozenset[int], dashed: bool) -> None:
    """Of outlines and connectors."""
    for element in whole_elements(editor, selection):
        if element.connector:
            _set_connector(editor, element, element.connector._replace(dashed=dashed))
        elif not element.item.is_text:
            editor.put(replace(element, dashed=dashed))
            _set_pens(editor, element.strokes if element.as_ink else (), dashed=dashed)


def set_head(editor: Editor, selection: frozenset[int], at: int, head: str | None) -> None:
    """At each connector's start (0) or end (1)."""
    for element in whole_elements(editor, selection):
        if connector := element.connector:
            heads = (head, connector.heads[1]) if at == 0 else (connector.heads[0], head)
            _set_connector(editor, element, connector._replace(heads=heads))


def _set_connector(editor: Editor, join: Element, connector: Connector) -> None:
    """Heads and dashes carry meaning, so the connector becomes whichever of the pack's symbols is drawn that way."""
    label = connector_symbol(editor.vocabulary, connector, join.item.label) or str(join.item.label)
    figure = next(iter(editor.vocabulary.symbol(label).figures), join.figure)
    editor.put(replace(join.with_item(label=label), figure=figure, connector=connector, as_ink=False))


def set_route(editor: Editor, selection: frozenset[int], style: str) -> None:
    """Routes each selected connector afresh in this style."""
    for element in whole_elements(editor, selection):
        if element.connector:
            routes.route_afresh(editor, replace(element, as_ink=False), routes.ends_of(editor, element)[1], style)


def set_symbol(editor: Editor, selection: frozenset[int], label: str) -> None:
    """It says nothing of what was drawn, so nothing is learnt from it."""
    for element in whole_elements(editor, selection):
        if not element.item.is_text:
            correcting.change_symbol(editor, element, label)


def set_type(editor: Editor, texts: Iterable[Element], size: float | None = None, bold: bool | None = None) -> None:
    """Writing that is shown as ink is left as it is."""
    owners = {}
    for text in texts:
        if pieces := labels.pieces_of(editor, text):
            _set_one_text(editor, text, size or pieces[0].size, pieces[0].bold if bold is None else bold)
            if text.stands == CENTRED and (node := editor.get(text.item.of)):
                owners[node.key] = node
    for key in owners:
        moving.refit(editor, editor[key])


def _set_one_text(editor: Editor, text: Element, size: float, bold: bool) -> None:
    """A label beside something keeps its middle. Other text keeps its left end, as a paragraph does."""
    box, pieces = editor.box(text), labels.pieces_of(editor, text)
    is_label = text.item.of is not None and text.stands == BESIDE
    anchor, scale = box.centre if is_label else complex(box.left, box.centre.imag), size / pieces[0].size
    by = Placement(scale, anchor * (1 - scale))
    if note := editor.note(text):
        editor.content[text.key] = replace(note.moved(by), bold=bold)
        editor.put(text)
    else:
        scaled = tuple(piece.moved(by)._replace(bold=bold) for piece in pieces)
        editor.put(replace(text, type=scaled, size=size, bold=bold))
