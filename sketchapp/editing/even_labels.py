"""Evens out labels: like ones come to one size, and none lies on a line or on another."""

from collections.abc import Iterable
from statistics import median_low

import numpy as np
import shapely

from sketchapp.arranging.labels import LabelPlacer
from sketchapp.document.elements import BESIDE, CENTRED, Element
from sketchapp.editing import labels, moving, routes
from sketchapp.editing.belonging import Belonging, box_round, ground_of
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import as_line
from sketchapp.ink.stroke import Placement

_SMALLEST_LIKE, _LARGEST_LIKE = 0.55, 1.8  # of the usual type size: labels within these were meant to be that size
NEAR = 8.0  # pixels: things that were further apart than this are kept so
_SURROUNDINGS = 30  # times that: how far round a label its neighbours are looked for
_ROUND_LABEL = 0.8 + 0.3j  # of the type size: the width and height that a label needs to spare in its node
_SAME_SIZE = 0.01  # the share by which type sizes may differ and be left alone


def even_type(editor: Editor, keys: Iterable[int], may_grow: bool) -> None:
    """Handwritten labels that are near the usual size are given it. With `may_grow`, nodes make room for theirs."""
    texts = [text for text in map(editor.__getitem__, keys) if text.type and _is_label(editor, text)]
    names = [text for text in texts if editor[text.item.of or 0].form]
    usual = _usual_size(names or texts)
    _give_size(editor, names, usual, may_grow)
    if remarks := [text for text in texts if editor[text.item.of or 0].connector]:  # smaller, if they were written so
        _give_size(editor, remarks, min(_usual_size(remarks), usual), may_grow)


def _usual_size(texts: list[Element]) -> float:
    return median_low([text.type[0].size for text in texts] or [0])


def _give_size(editor: Editor, texts: list[Element], usual: float, may_grow: bool) -> None:
    by_subject: dict[int, list[Element]] = {}
    for text in texts:
        if text.size is None and _SMALLEST_LIKE * usual < text.type[0].size < _LARGEST_LIKE * usual:
            by_subject.setdefault(editor[text.item.of or 0].key, []).append(text)
    for key, own in by_subject.items():
        growth, is_centred = usual / min(text.type[0].size for text in own), own[0].stands == CENTRED
        if growth > 1 and not may_grow and not (is_centred and growth * label_share(editor, editor[key]) <= 1):
            continue
        changing = [text for text in own if not np.isclose(text.type[0].size, usual, _SAME_SIZE)]
        for text in changing:
            scale = usual / text.type[0].size
            about_middle = Placement(scale, editor.box(text).centre * (1 - scale))
            labels.set_type(editor, text, tuple(piece.moved(about_middle) for piece in text.type))
        if changing and is_centred:
            moving.refit(editor, editor[key])


def _is_label(editor: Editor, text: Element) -> bool:
    """Rather than a remark on a drawing, or one of the things that a node lists, which its author has set out."""
    if not (named := editor.get(text.item.of)) or any(each.connector for each in editor.referrers(text)):
        return False
    if named.connector:
        return None not in (named.item.source, named.item.target)
    return bool(named.form) and (text.stands in (CENTRED, BESIDE) or holds_nodes(editor, named))


def holds_nodes(editor: Editor, node: Element) -> bool:
    return any(editor.is_node(child) for child in editor.children(node))


def label_share(editor: Editor, node: Element) -> float:
    """How much of the room in a node its own text takes, across or down."""
    texts = [text.key for text in editor.texts_of(node) if text.stands != BESIDE]
    if not texts or not node.form or not (room := node.form.text_room):
        return 0.0
    box = box_round(editor, texts)
    if any(editor[key].stands != CENTRED or not labels.pieces_of(editor, editor[key]) for key in texts):
        return 1.0
    needed = complex(box.width, box.height) + _ROUND_LABEL * labels.pieces_of(editor, editor[texts[0]])[0].size
    return 1 / (room.room(box.centre, needed.real, needed.imag) + 1e-9)


def _labels_beside(editor: Editor, elements: list[Element], belonging: Belonging) -> list[tuple[Element, list[int]]]:
    """The lines of each label that stands beside a connector or a node, with what it names."""
    by_subject: dict[int, list[int]] = {}
    for text in elements:
        named = editor.get(text.item.of)
        is_label = text.stands == BESIDE and text.key not in belonging.joined
        if named and is_label and (named.connector or named.form or named.key in belonging.joined):
            by_subject.setdefault(named.key, []).append(text.key)
    return [(editor[key], piece) for key, texts in by_subject.items() for piece in belonging.clusters(texts)]


def _obstacle(editor: Editor, element: Element) -> shapely.Geometry:
    """A label may lie within a container."""
    if element.form and _holds_others(editor, element):
        return as_line(element.form.outline)
    return ground_of(editor, element)


def _apart_from(editor: Editor, piece: list[int], elements: list[Element], before: Editor) -> list[shapely.Geometry]:
    """The ground of the nodes, drawings and text that a label kept well clear of, with that clearance round it."""
    was, margin = shapely.box(*box_round(before, piece)), NEAR * editor.pixel(editor[piece[0]])
    region = box_round(editor, piece).grown(_SURROUNDINGS * margin)
    others = (each for each in elements if not editor.is_join(each) and editor.box(each).meets(region))
    apart = (each for each in others if not was.dwithin(ground_of(before, before[each.key]), margin))
    return [ground_of(editor, each).buffer(margin) for each in apart]


def surroundings(editor: Editor, keys: list[int]) -> list[Element]:
    """These elements, and all that lies among them or round them."""
    region = box_round(editor, keys).grown(_SURROUNDINGS * NEAR * editor.pixel(editor[keys[0]]))
    return [editor[key] for key in sorted({*keys, *(each.key for each in editor.before.near(region))})]


def _lies_across(editor: Editor, named: Element, piece: list[int]) -> bool:
    """Whether a name is written in a node that is too small for it. It would not be that node's name anywhere else."""
    outline = editor.outline(named) if editor.is_node(named) else None
    return bool(outline and outline.encloses and outline.holds(box_round(editor, piece).centre))


def clear_labels(editor: Editor, keys: list[int], belonging: Belonging, keep_distances: bool) -> None:
    """A label that lies on a line, a node or another label moves to the nearest free place by what it names.

    With `keep_distances`, so does one that has come near something that it was not near before.
    """
    if not keys:
        return
    elements, before = list(map(editor.__getitem__, keys)), Editor(editor.before)
    beside = [pair for pair in _labels_beside(editor, elements, belonging) if not _lies_across(editor, *pair)]
    elements = surroundings(editor, keys)
    movable = {key for _, piece in beside for key in piece}
    fixed = (each for each in elements if each.key not in movable and each.item.label not in ("underline", "strike"))
    placer, crowded = LabelPlacer((_obstacle(editor, each) for each in fixed), editor.pixel(elements[0])), []

    def avoided(piece: list[int]) -> list[shapely.Geometry]:
        return _apart_from(editor, piece, [editor[each.key] for each in elements], before) if keep_distances else []

    for named, piece in beside:
        box = box_round(editor, piece)
        if placer.is_free(box) and not shapely.intersects(shapely.box(*box), avoided(piece)).any():
            placer.add(box)
        else:
            crowded.append((named, piece, box))
    for named, piece, box in crowded:
        path = form.outline if (form := editor.outline(named)) else routes.shaft_of(named)
        along = as_line(path).project(shapely.Point(box.centre.real, box.centre.imag), normalized=True)
        place = placer.place(complex(box.width, box.height), path, np.nan_to_num(along), avoided(piece))
        strokes = [stroke for key in piece for stroke in editor[key].strokes]
        moving.move(editor, strokes, Placement(1, place.centre - box.centre))


def _holds_others(editor: Editor, node: Element) -> bool:
    return any(child.item.of not in node.strokes for child in editor.children(node))
