"""Moving and resizing, with all that goes along: labels, contents, marks on words, containers and connectors."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.document.elements import BESIDE, CENTRED, Element
from sketchapp.editing import labels, routes
from sketchapp.editing.editor import Editor
from sketchapp.ink.geometry import Box, nearest_on, path_length
from sketchapp.ink.stroke import Placement, Stroke
from sketchapp.recognition.vocabulary import Role

PADDING = 14.0  # pixels that a container leaves round what it holds
SMALLEST = 12.0  # pixels: of a node's width or height
_LONGEST_STUB = 130.0  # pixels: a connector this short that joins only one thing goes wherever that goes
_MARK_REACH = 0.7  # of a line's height: how far from its words an underline or a highlight may lie
_AT_EDGE = 0.2  # of a node's width or height: text this near a side keeps its distance from that side
_GROWTH, _MOST_GROWTHS = 0.04, 20  # of its size, at each step by which a rounded container makes room


def _on_words(editor: Editor, text: Element) -> Iterator[int]:
    """The underlines, strikes, rings and highlights on a line, by their first strokes."""
    box = editor.box(text)
    ink = Box.union([box, *(stroke.box for stroke in editor.ink(text))])
    reach = ink.grown(_MARK_REACH * min(ink.height, ink.width))
    for stroke in editor.sketch.strokes_in(reach):
        if stroke.id not in text.strokes and reach.encloses(stroke.box):
            other = editor.get(stroke.id)
            is_ruled = other is not None and other.item.label in ("underline", "strike")
            if stroke.style.highlighter or is_ruled or (other and _is_ring_on(editor, other, text)):
                yield stroke.id


def _is_ring_on(editor: Editor, ring: Element, text: Element) -> bool:
    """Whether it goes round some of the line's words, rather than being the node that the line is written in."""
    if not editor.is_node(ring) or (text.stands != BESIDE and text.item.of in ring.strokes):
        return False
    box, line = editor.box(ring), editor.box(text)
    is_joined = any(editor.is_join(other) for other in editor.referrers(ring))
    return box.top < line.centre.imag < box.bottom and line.left < box.centre.real < line.right and not is_joined


def _going_with(editor: Editor, element: Element, moving: set[int]) -> Iterator[int]:
    if element.item.is_text:
        yield from _on_words(editor, element) if len(element.strokes) > 1 else ()
    held = (child for child in editor.children(element) if not editor.is_join(child) and not editor.is_caption(child))
    yield from (child.key for child in held)
    if editor.is_node(element):  # pictures, highlights and ink that has yet to be read
        box = editor.box(element)
        loose = (key for key in editor.sketch.index.meeting(box) if not editor.before.get(key))
        yield from (key for key in loose if (content := editor.content_of(key)) and box.encloses(content.box))
    linked = filter(None, map(editor.get, element.item.links))
    for other in (*editor.referrers(element), *linked, *filter(editor.is_join, editor.children(element))):
        if other.item.is_text and other.item.of in element.strokes:
            yield other.key
        elif editor.is_join(other):
            yield from [other.key] if _is_carried_whole(editor, other, moving) else ()
        elif other.item.links or element.item.links:  # such as a bubble on a gate
            is_attachment = not editor.is_join(element) and editor.box(other).diagonal < editor.box(element).diagonal
            yield from [other.key] if is_attachment or _is_rigid(editor, element) else ()


def _is_rigid(editor: Editor, element: Element) -> bool:
    """Whether it is a line that keeps its shape and carries what is on it, as a lifeline does."""
    return editor.symbol(element).role is Role.LINE and not editor.symbol(element).movable


def _is_carried_whole(editor: Editor, join: Element, moving: set[int]) -> bool:
    met = routes.met_by(editor, join)
    if not all(other.key in moving for other in met):
        return False
    holder = editor.get(join.parent)
    if _is_rigid(editor, join):
        return True
    if len(met) != 1 or not join.connector or (holder and holder.key in moving):
        return True
    is_loop = join.item.source is not None and join.item.target is not None
    return is_loop or path_length(join.connector.course.points) < _LONGEST_STUB * editor.pixel(join)


def family(editor: Editor, selection: Iterable[int]) -> tuple[list[Element], set[int]]:
    """The elements that move when this content does, and the content that moves but is in none."""
    chosen = set(selection)
    whole = [each for each in editor.before.among(chosen) if chosen.issuperset(each.strokes) and editor.get(each.key)]
    moving = {element.key for element in whole}
    loose = chosen.difference(*(element.strokes for element in whole))
    is_everything = len(whole) == len(editor.before.reading)
    waiting = [] if is_everything else list(whole)
    while waiting:
        for key in _going_with(editor, waiting.pop(), moving):
            if not (other := editor.get(key)):
                loose.add(key)
            elif other.key not in moving:
                moving.add(other.key)
                waiting.append(other)
    elements = [editor[key] for key in sorted(moving)]
    return elements, loose.difference(*(element.strokes for element in elements))


def with_followers(editor: Editor, selection: Iterable[int]) -> frozenset[int]:
    """The content, with its labels and all else that goes where it goes."""
    elements, loose = family(editor, selection)
    return frozenset(loose.union(*(element.strokes for element in elements)))


def move(editor: Editor, selection: Iterable[int], by: Placement) -> None:
    """Call `settle` once everything has been moved."""
    move_only(editor, with_followers(editor, selection), by)


def move_only(editor: Editor, content: frozenset[int], by: Placement) -> None:
    """Moves just this content. An element of which only a part is in it is read again."""
    elements = [now for element in editor.before.among(content) if (now := editor.get(element.key))]
    elements += [editor.changed[key] for key in content & editor.changed.keys() if not editor.before.get(key)]
    for torn in elements:
        if not content.issuperset(torn.strokes):  # part of it is going, so it is one thing no more
            editor.remove(torn)
    editor.carry((element for element in elements if content.issuperset(element.strokes)), by, content)


def smallest_frame(editor: Editor, node: Element) -> Box | None:
    """What a container must go on holding."""
    held = [
        editor.box(child)
        for child in editor.children(node)
        if child.item.of not in node.strokes and not editor.is_join(child) and not editor.is_caption(child)
    ]
    return Box.union(held).grown(PADDING / 2 * editor.pixel(node)) if held else None


def stretched(stroke: Stroke, old: Box, new: Box) -> Stroke:
    """Laid in the new box as it lay in the old."""
    return stroke.bent_to(new.places(old.shares(stroke.points)))


def resize(editor: Editor, key: int, frame: Box) -> None:
    """Gives a node this frame. Its own text follows, while whatever else it contains stays where it is."""
    node = editor[key]
    old, least = editor.frame(node), SMALLEST * editor.pixel(node)
    frame = Box.at(frame.centre, max(frame.width, min(least, old.width)), max(frame.height, min(least, old.height)))
    if node.form:
        frame = labels.with_room_for_label(editor, node, frame)
    is_container = smallest_frame(editor, node) is not None
    editor.put(replace(node, form=node.form and replace(node.form, box=frame)))
    editor.set_ink(stretched(stroke, old, frame) for stroke in editor.ink(node))
    editor.carried.pop(node.key, None)
    texts = editor.texts_of(node)
    for text in (text for text in texts if text.stands != CENTRED):
        shift = shift_of_text(editor.box(text), old, frame, text.stands == BESIDE, is_container)
        move(editor, text.strokes, Placement(1, shift))
    for other in (*filter(None, map(editor.get, node.item.links)), *editor.referrers(node)):
        is_attached = bool(other.item.links or node.item.links) and not editor.is_join(other) and other not in texts
        if is_attached and other.key not in editor.changed and editor.box(other).diagonal < old.diagonal:
            move(editor, other.strokes, Placement(1, shift_of_text(editor.box(other), old, frame, True, False)))
    labels.centre_label(editor, editor[key])


def refit(editor: Editor, node: Element) -> None:
    """Sets a node's label again, and grows the node if that needs more room."""
    if node.form and (frame := labels.with_room_for_label(editor, node, node.form.box)) != node.form.box:
        resize(editor, node.key, frame)
    else:
        labels.centre_label(editor, node)


def shift_of_text(text: Box, old: Box, new: Box, is_outside: bool, keeps_top: bool) -> complex:
    """How far text goes when its node changes from the old frame to the new."""
    centre = np.array([text.centre])
    anchor = nearest_on(old.places([0, 1, 1 + 1j, 1j, 0]), centre) if is_outside else centre
    shift = complex((new.places(old.shares(anchor)) - anchor)[0])
    if is_outside:
        return shift
    left, right = text.left - old.left, old.right - text.right
    if min(left, right) < _AT_EDGE * old.width and max(left, right) > 2 * min(left, right):
        shift = complex(new.left - old.left if left < right else new.right - old.right, shift.imag)
    if keeps_top and text.top - old.top < _AT_EDGE * old.height:
        shift = complex(shift.real, new.top - old.top)
    return shift


def place(editor: Editor, key: int, frame: Box) -> None:
    """Moves a node, with all that it holds, to the middle of this frame, and then gives it the frame's size."""
    element = editor[key]
    if shift := frame.centre - editor.frame(element).centre:
        move(editor, element.strokes, Placement(1, shift))
    if not np.allclose(editor.frame(editor[key]), frame):
        resize(editor, key, frame)


def _make_room(editor: Editor, child: Element) -> Element | None:
    """Grows the child's container to go on holding it. Returns the container if it has grown."""
    parent = editor.get(child.parent)
    if not parent or editor.is_join(child) or editor.is_caption(child) or not editor.symbol(parent).movable:
        return None
    if child.key in editor.carried and editor.carried[child.key] == editor.carried.get(parent.key):
        return None
    box, frame, pixel = editor.box(child), editor.frame(parent), editor.pixel(parent)
    if frame.encloses(box) or (child.item.of in parent.strokes and frame.holds(box.centre)):
        return None
    frame = Box.union([frame, box.grown(PADDING * pixel)])
    if form := parent.form:
        held = shapely.box(*box)
        for _ in range(_MOST_GROWTHS):
            if replace(form, box=frame).area.contains(held):
                break
            frame = frame.grown(_GROWTH * frame.diagonal)
    resize(editor, parent.key, frame)
    return editor[parent.key]


def settle(editor: Editor, with_ink: bool = True) -> None:
    """Containers grow to keep what they hold, and connectors follow what they join.

    Without `with_ink` it is quicker, and good only for a preview.
    """
    waiting = [each for each in editor.changed.values() if editor.symbol(each).role is not Role.MARK]
    while waiting:
        if grown := _make_room(editor, editor[waiting.pop().key]):
            waiting.append(grown)
    routes.follow_ends(editor, with_ink)
