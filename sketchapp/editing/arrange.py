"""Arrange: lays diagrams out afresh, in layers, as a tree, or round a centre."""

from dataclasses import replace

import numpy as np

from sketchapp.arranging.evening import equal_sizes
from sketchapp.arranging.plan import Arrangement
from sketchapp.arranging.whole import LAYOUTS, arranged
from sketchapp.beautify.diagram import Diagram
from sketchapp.document.elements import BESIDE
from sketchapp.document.sketch import Edit
from sketchapp.editing import moving, routes, tidy
from sketchapp.editing.belonging import Belonging
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.editing.even_labels import clear_labels, even_type, holds_nodes
from sketchapp.editing.planning import Planner
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import as_line
from sketchapp.ink.stroke import Placement
from sketchapp.recognition.vocabulary import CONNECTORS

_NAME = "Arrange"


def _even_sizes(editor: Editor, belonging: Belonging) -> None:
    """Like labels come to one size, and then like nodes."""
    labels = [key for keys in belonging.labels.values() for key in keys]
    own = [text.key for key in belonging.joined for text in editor.texts_of(editor[key])]
    nodes = [key for key in sorted(belonging.joined) if tidy.is_movable(editor, editor[key])]
    free = [key for key in own if editor[key].stands == BESIDE or editor[editor[key].item.of or 0].key in nodes]
    even_type(editor, sorted({*labels, *free}), may_grow=True)
    leaves = [
        key
        for key in nodes
        if belonging.joined.isdisjoint(belonging.held[key]) and not holds_nodes(editor, editor[key])
    ]
    for key, frame in equal_sizes({key: tidy.piece_of(editor, editor[key]) for key in leaves}).items():
        if not np.allclose(frame, editor.frame(editor[key]), 0, editor.pixel(editor[key])):
            moving.resize(editor, key, frame)


def _is_in_place(planner: Planner, done: Arrangement) -> bool:
    editor, pixel = planner.editor, planner.plan.pixel
    has_frames = all(np.allclose(frame, planner.blocks[key].box, 0, pixel) for key, frame in done.frames.items())
    shifts = (middle - editor.box(editor[key]).centre for key, middle in planner.middles(done).items())
    paths = ((course.line, as_line(routes.shaft_of(editor[key]))) for key, course in done.routes.items())
    has_routes = all(new.hausdorff_distance(old) < pixel for new, old in paths)
    return has_frames and has_routes and all(abs(shift) < pixel for shift in shifts)


def _carry_out(planner: Planner, done: Arrangement) -> None:
    editor, middles = planner.editor, planner.middles(done)
    for key, block in planner.blocks.items():
        if key in done.frames and not block.unseen:
            moved = editor.frame(editor[key]).moved(done.frames[key].centre - editor.box(editor[key]).centre)
            moving.place(editor, key, moved if block.rigid else done.frames[key])
    for link in planner.plan.links:
        if course := done.routes.get(link.key):
            routes.set_course(editor, replace(editor[link.key], ports=(None, None)), course)
    for key, middle in middles.items():
        if abs(shift := middle - editor.box(editor[key]).centre) > editor.pixel(editor[key]) / 100:
            editor.carry([editor[key]], Placement(1, shift))
    moving.settle(editor)


def arrange(diagram: Diagram, pack: str, layout: str) -> Edit:
    """Each diagram stays about where it was. The edit is empty if all are arranged already."""
    if layout not in LAYOUTS:
        raise SketchError(f"there is no layout called {layout!r}; there are {', '.join(LAYOUTS)}")
    if any(not diagram.symbol(line).movable for line in diagram.with_role(*CONNECTORS)):
        return Edit(_NAME)  # where others meet such a line is what they mean
    editor = Editor(Elements.of(diagram, pack))
    belonging = Belonging(editor)
    _even_sizes(editor, belonging)
    planner = Planner(editor, belonging)
    done = arranged(planner.plan, layout, planner.others())
    if not editor.changed and _is_in_place(planner, done):
        return Edit(_NAME)
    _carry_out(planner, done)
    clear_labels(editor, sorted(editor.changed), belonging, keep_distances=False)
    return editor.edit(_NAME)
