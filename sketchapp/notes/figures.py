"""Gathers drawings that belong together, with the writing that labels them, into figures."""

from collections.abc import Iterator, Mapping, Sequence

import shapely

from sketchapp.beautify.diagram import Diagram, is_sure
from sketchapp.beautify.nodes import ink_lines
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, hull_of
from sketchapp.ink.index import SpatialIndex
from sketchapp.notes.blocks import Figure
from sketchapp.notes.lines import Line, is_readable, with_marker
from sketchapp.notes.outline import outline_of
from sketchapp.packs.graph import Edge
from sketchapp.recognition.handwriting.lines import rows_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

# In line heights.
_TOGETHER = 1.0  # drawings this near each other are one figure
_LABEL_REACH = 0.6
_MOSTLY = 0.7  # of a line's area
_LONGEST_LABEL = 3  # words


def _is_prose(line: Line) -> bool:
    """It is read in its place among the notes, even if an arrow points at it."""
    return len(line.words) > _LONGEST_LABEL + 1 or with_marker(line).marker is not None


def _related(diagram: Diagram, item: Item) -> list[Item]:
    return [*diagram.reading.items_of(item.anchors), *diagram.reading.referrers(item)]


def gathered(
    diagram: Diagram, drawings: Mapping[int, Item], lines: Mapping[int, Line], height: float
) -> Iterator[list[Item]]:
    """Each figure's drawings and labels. No item is in two."""

    def is_label(text: Item, drawing: Item) -> bool:
        if (owner := diagram.owner(text)) and owner.key in drawings:
            return owner.key == drawing.key
        return text.of in drawing.strokes or (is_sure(drawing) and not _is_prose(lines[text.key]))

    def neighbours(key: int) -> Iterator[int]:
        item = diagram.reading.items[key]
        for other in _related(diagram, item):
            if item.is_text != other.is_text and (other.key in drawings or other.key in lines):
                text, drawing = (item, other) if item.is_text else (other, item)
                if is_label(text, drawing):
                    yield other.key
            elif other.key in drawings:
                yield other.key
        reach = _TOGETHER * height
        for other in () if item.is_text else diagram.near(diagram.box(item).grown(reach)):
            if other.key in drawings and _are_together(diagram, item, other, reach):
                yield other.key

    groups = [diagram.reading.items_of(keys) for keys in components(drawings, neighbours)]
    taken = {item.key for group in groups for item in group}
    for group in groups:
        labels = [text for text in _loose_labels(diagram, group, lines, height) if text.key not in taken]
        taken.update(label.key for label in labels)
        group += labels
    boxes = [Box.union(map(diagram.box, group)).grown(_LABEL_REACH * height / 2) for group in groups]
    index = SpatialIndex()
    index.update(dict(enumerate(boxes)))
    for overlapping in components(range(len(groups)), lambda at: index.meeting(boxes[at])):
        group = [item for at in overlapping for item in groups[at]]
        box = Box.union(boxes[at] for at in overlapping)
        within = (text for text in diagram.near(box) if text.key in lines and text.key not in taken)
        labels = [text for text in within if box.encloses(diagram.box(text)) and not _is_prose(lines[text.key])]
        taken.update(label.key for label in labels)
        yield group + labels


def _are_together(diagram: Diagram, one: Item, other: Item, reach: float) -> bool:
    if any(
        diagram.symbol(outer).role is Role.NODE and diagram.box(outer).encloses(diagram.box(inner))
        for outer, inner in ((one, other), (other, one))
    ):
        return True
    return bool(ink_lines(diagram, one).distance(ink_lines(diagram, other)) < reach)


def _loose_labels(diagram: Diagram, group: Sequence[Item], lines: Mapping[int, Line], height: float) -> Iterator[Item]:
    """Writing that names nothing, but lies within the figure, or is short and at its edge."""
    drawings = [item for item in group if not item.is_text]
    if all(diagram.symbol(item).role is Role.MARK for item in drawings):
        return
    hull = hull_of(*(path for item in group for path in diagram.paths(item)))
    for text in diagram.near(Box(*hull.bounds).grown(_LABEL_REACH * height)):
        if line := lines.get(text.key):
            ground = shapely.box(*line.box)
            is_at_edge = len(line.words) <= 2 and not _is_prose(line) and hull.distance(ground) < _LABEL_REACH * height
            if is_at_edge or hull.intersection(ground).area > _MOSTLY * ground.area:
                yield text


def _is_graph(diagram: Diagram, items: Sequence[Item], edges: Sequence[Edge]) -> bool:
    """Whether a list of nodes and edges would say all that the drawing does, and nothing that is in doubt."""
    ends = {end.key for edge in edges for end in (edge.source, edge.target)}
    joining = {edge.item.key for edge in edges}
    for item in items:
        if item.is_text:
            named = diagram.reading.item_of(item.of)
            is_name = (
                item.key in ends or diagram.owner(item) is not None or (named is not None and named.key in joining)
            )
            if not (is_name and is_readable(diagram, item)):
                return False
        else:
            symbol = diagram.symbol(item)
            is_node = symbol.role is Role.NODE and "table" not in symbol.figures
            is_part = (item.key in joining and item.key not in ends) if symbol.role in CONNECTORS else is_node
            if not (is_part and (diagram.best_guess or is_sure(item))):
                return False
    return bool(edges) and ends <= {item.key for item in items}


def labels_among(diagram: Diagram, items: Sequence[Item]) -> tuple[str, ...]:
    """The readable texts, in reading order."""
    texts = [item for item in items if item.is_text and is_readable(diagram, item)]
    return tuple(texts[at].text or "" for row in rows_of(list(map(diagram.box, texts))) for at in row)


def figure_of(diagram: Diagram, group: Sequence[Item], edges: Mapping[int, Edge], height: float) -> Figure:
    """It also shows any line of prose that one of its connectors ends on, or the connector would point at nothing."""
    connectors = (item for item in group if not item.is_text and diagram.symbol(item).role in CONNECTORS)
    ends = (end.key for item in connectors if is_sure(item) for end in diagram.ends(item) if end)
    items = diagram.reading.items_of([*(item.key for item in group), *ends])
    own_edges = [edges[item.key] for item in group if item.key in edges]
    is_whole = len(items) == len(group)
    return Figure(
        tuple(items),
        Box.union(map(diagram.box, group)),
        height,
        labels_among(diagram, group),
        is_whole and _is_graph(diagram, items, own_edges),
        outline_of(diagram, items, own_edges) if is_whole else (),
    )
