"""Which elements hang together, so that arranging must not part them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import shapely

from sketchapp.document.elements import BESIDE, Element
from sketchapp.editing import routes
from sketchapp.editing.editor import Editor
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, as_line

_TOUCHING = 3.0  # pixels
_STRAYING = 30.0  # pixels by which what is shown of an element may lie beyond its ink
_LINE_SPACING = 0.8  # of a line's height: lines that are closer than this are one piece of text
_LONGEST_REMARK, _WIDEST_REMARK = 2, 1.5  # lines, and times the width of what it is about
_REMARK_REACH = 1.2  # of a line's height


def ground_of(editor: Editor, element: Element) -> shapely.Geometry:
    """What it covers: the whole of a node or a text, and only the lines of anything else."""
    if element.form and editor.is_node(element):
        return element.form.area
    if element.connector and not element.as_ink:
        return as_line(routes.shaft_of(element))
    if element.item.is_text:
        return shapely.box(*editor.box(element))
    return shapely.MultiLineString([as_line(stroke.points) for stroke in editor.ink(element)])


def reach_of(editor: Editor, element: Element) -> shapely.Geometry:
    """Its ground, and round text the margin within which that would seem to be about something else."""
    if not element.item.is_text:
        return ground_of(editor, element)
    box = _as_written(editor, element)
    return shapely.box(*editor.box(element).grown(_REMARK_REACH * min(box.height, box.width)))


def box_round(editor: Editor, keys: Iterable[int]) -> Box:
    return Box.union(editor.box(editor[key]) for key in keys)


class Belonging:
    """It judges by the sketch as it was before any change."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor = Editor(editor.before)
        self.ends: dict[int, tuple[int, int]] = {}  # of each connector that joins two things
        for element in editor.before:
            source, target = editor.get(element.item.source), editor.get(element.item.target)
            if element.connector and source and target and not editor.is_join(source) and not editor.is_join(target):
                self.ends[element.key] = source.key, target.key
        self._pairs = set(map(frozenset, self.ends.values()))
        self.joined = {key for pair in self._pairs for end in pair for key in self._lineage(end)}  # with containers
        self.held: dict[int | None, list[int]] = defaultdict(list)  # all but those connectors and their labels
        self.labels: dict[int, list[int]] = defaultdict(list)  # of each of those connectors
        for element in editor.before:
            named = editor.get(element.item.of)
            if named and named.key in self.ends and element.key not in self.joined:
                self.labels[named.key].append(element.key)
            elif element.key not in self.ends:
                self.held[self._holder(element.key)].append(element.key)

    def _holder(self, key: int) -> int | None:
        element = self._editor[key]
        holder = self._editor.get(element.parent if element.stands == BESIDE else element.item.of)
        return holder.key if holder else None

    def _lineage(self, key: int) -> Iterator[int]:
        at: int | None = key
        while at is not None:
            yield at
            at = self._holder(at)

    def within(self, key: int) -> list[int]:
        """An element and all that it holds, at any depth."""
        return [key, *(inner for held in self.held[key] for inner in self.within(held))]

    def _touch(self, one: Element, other: Element) -> bool:
        editor = self._editor
        if one.key in self.joined and other.key in self.joined:
            if one.item.is_text or other.item.is_text or frozenset((one.key, other.key)) in self._pairs:
                return False
        elif one.connector or other.connector:
            return False
        if one.item.is_text and other.item.is_text:
            boxes = [_as_written(editor, each) for each in (one, other)]
            return boxes[0].grown(_LINE_SPACING * min(box.height for box in boxes)).meets(boxes[1])
        return bool(ground_of(editor, one).dwithin(ground_of(editor, other), _TOUCHING * editor.pixel(one)))

    def clusters(self, keys: Iterable[int]) -> list[list[int]]:
        """Those that touch, or name or end on one another, and the lines of one paragraph."""
        editor, among = self._editor, set(keys)
        neighbours = defaultdict(list)
        for element in map(editor.__getitem__, sorted(among)):
            box = editor.box(element)
            to_next_line = 2 * box.height if element.item.is_text else 0
            near = editor.before.near(box.grown(to_next_line + _STRAYING * editor.pixel(element)))
            touching = (other for other in near if other.key in among and self._touch(element, other))
            for other in (*touching, *editor.before.among(element.item.anchors)):
                if other.key in among:
                    neighbours[element.key].append(other.key)
                    neighbours[other.key].append(element.key)
        return [sorted(cluster) for cluster in components(sorted(among), neighbours.__getitem__)]

    def with_remarks(self, clusters: list[list[int]]) -> list[list[int]]:
        """A few words that stand by something joined are about it, and join its cluster."""
        editor = self._editor
        subjects = [cluster for cluster in clusters if self.joined.intersection(cluster)]
        grounds = [shapely.union_all([ground_of(editor, editor[key]) for key in cluster]) for cluster in subjects]
        rest = []
        for cluster in (cluster for cluster in clusters if self.joined.isdisjoint(cluster)):
            if subjects and len(cluster) <= _LONGEST_REMARK and all(editor[key].item.is_text for key in cluster):
                box = box_round(editor, cluster)
                distances = shapely.distance(shapely.box(*box), grounds)
                nearest = int(distances.argmin())
                is_small = box.width < _WIDEST_REMARK * box_round(editor, subjects[nearest]).width
                if is_small and any(grounds[nearest].intersects(reach_of(editor, editor[key])) for key in cluster):
                    subjects[nearest] = [*subjects[nearest], *cluster]
                    continue
            rest.append(cluster)
        return [*subjects, *rest]


def _as_written(editor: Editor, text: Element) -> Box:
    """Handwriting is taller than its type, and it is the handwriting that was spaced."""
    return Box.union([editor.box(text), *(stroke.box for stroke in editor.ink(text))])
