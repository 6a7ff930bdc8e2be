"""Makes near-equal sizes equal, near-aligned nodes aligned and near-even gaps even, keeping the author's layout."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean

import numpy as np
import shapely

from sketchapp.beautify.diagram import Diagram
from sketchapp.document.sketch import Edit
from sketchapp.editing import moving
from sketchapp.editing.drafts import Elements
from sketchapp.editing.editor import Editor
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, as_line, hull_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role

_SAME_SIZE = 1.4  # the largest ratio of sizes that were meant to be equal
_ALIGNED = 0.33  # of the nodes' size
_SAME_GAP = 1.5


def _runs(keys: Sequence[int], value: Callable[[int], float], alike: Callable[[int, int], bool]) -> Iterator[list[int]]:
    """In order of value, runs whose members are each alike to the first."""
    run: list[int] = []
    for key in sorted(keys, key=value):
        if run and not alike(run[0], key):
            yield run
            run = []
        run.append(key)
    if run:
        yield run


def _equalised(sizes: dict[int, float], kinds: dict[int, object]) -> dict[int, float]:
    by_kind = defaultdict(list)
    for key, kind in kinds.items():
        by_kind[kind].append(key)
    runs = (
        run
        for keys in by_kind.values()
        for run in _runs(keys, sizes.__getitem__, lambda a, b: sizes[b] < _SAME_SIZE * sizes[a])
    )
    return {key: fmean(sizes[member] for member in run) for run in runs for key in run}


def _aligned(middles: dict[int, float], sizes: dict[int, float]) -> dict[int, float]:
    lanes = list(
        _runs(
            list(middles),
            middles.__getitem__,
            lambda a, b: middles[b] - middles[a] < _ALIGNED * (sizes[a] + sizes[b]) / 2,
        )
    )
    places = np.array([fmean(middles[key] for key in lane) for lane in lanes])
    halves = np.array([max(sizes[key] for key in lane) / 2 for lane in lanes])
    gaps = np.diff(places) - halves[1:] - halves[:-1]
    start = 0
    for end in range(1, len(gaps) + 1):
        if end == len(gaps) or not 0 < max(gaps[start : end + 1]) < _SAME_GAP * min(gaps[start : end + 1]):
            places[start + 1 : end + 1] += np.cumsum(gaps[start:end].mean() - gaps[start:end])
            start = end
    return {key: float(place) for lane, place in zip(lanes, places, strict=True) for key in lane}


def _tidy_boxes(drawn: dict[int, Box], kinds: dict[int, object]) -> dict[int, Box]:
    widths = _equalised({key: box.width for key, box in drawn.items()}, kinds)
    heights = _equalised({key: box.height for key, box in drawn.items()}, kinds)
    xs = _aligned({key: box.centre.real for key, box in drawn.items()}, widths)
    ys = _aligned({key: box.centre.imag for key, box in drawn.items()}, heights)
    return {key: Box.at(complex(xs[key], ys[key]), widths[key], heights[key]) for key in drawn}


def _is_movable(diagram: Diagram, node: Item) -> bool:
    """A node that touches, holds or lies across other things means something by that, so it stays."""
    layout = diagram.layout(node)
    if not layout or layout.form.turn != 1 or not diagram.symbol(node).movable:
        return False
    body = layout.form.area
    core = body.buffer(-0.15 * min(layout.form.box.width, layout.form.box.height))
    for other in diagram.near(layout.form.bounds.grown(4 * diagram.pixel(node))):
        if other.key != node.key and other.key not in layout.texts:
            joins = other.is_text or diagram.symbol(other).role in CONNECTORS
            ink = shapely.MultiLineString([as_line(path) for path in diagram.paths(other)])
            if core.intersects(ink) if joins else body.distance(ink) < 3 * diagram.pixel(node):
                return False
    return True


def footprint(diagram: Diagram, item: Item, as_drawn: bool) -> shapely.Geometry | None:
    """The ground that a node or a free text covers, in the clean view or as ink."""
    if as_drawn and (clean := footprint(diagram, item, False)) is not None and clean.area:
        return shapely.box(*diagram.box(item)) if item.is_text else hull_of(*diagram.paths(item))
    if item.is_text:
        named = diagram.reading.item_of(item.of)
        if named and (layout := diagram.layout(named)) and item.key in layout.texts:
            return None
        typed = diagram.typed(item)
        return shapely.box(*(typed.box if typed else diagram.box(item)))
    if diagram.symbol(item).role not in (Role.NODE, Role.DRAWING):
        return None
    layout = diagram.layout(item)
    return layout.form.area if layout else shapely.MultiLineString([as_line(path) for path in diagram.paths(item)])


def contacts(diagram: Diagram, as_drawn: bool = False) -> set[tuple[int, int, str]]:
    """Each pair of footprints that are all but touching, and how."""
    grounds = {
        item.key: ground for item in diagram.reading if (ground := footprint(diagram, item, as_drawn)) is not None
    }
    keys, shapes = list(grounds), np.array(list(grounds.values()), object)
    first, second = (
        shapely.STRtree(shapes).query(shapes, "dwithin", [8 * diagram.strokes[key].pixel for key in keys])
        if keys
        else ((), ())
    )
    pairs = ((keys[a], keys[b], shapes[a], shapes[b]) for a, b in zip(first, second, strict=True) if a != b)
    return {
        (a, b, how)
        for a, b, one, other in pairs
        for how, so in (("near", True), ("overlaps", one.intersects(other)), ("holds", one.contains(other)))
        if so
    }


def tidy(diagram: Diagram, pack: str) -> Edit:
    """A node whose tidy frame would touch something new stays as it is."""
    reading, editor = diagram.reading, Editor(Elements.of(diagram, pack))

    def company(key: int) -> list[int]:
        item = reading.items[key]
        reach = min(diagram.box(item).diagonal, 80 * diagram.pixel(item))
        around = (*diagram.near(diagram.box(item).grown(reach)), *reading.referrers(item))
        return [other.key for other in (*around, *reading.items_of(item.anchors))]

    done: set[int] = set()
    for keys in components(sorted(reading.items), lambda key: [other for other in company(key) if other not in done]):
        done.update(keys)
        nodes = [item for item in reading.items_of(keys) if not item.is_text and _is_movable(diagram, item)]
        drawn = {item.key: editor.frame(editor[item.key]) for item in nodes}
        kinds: dict[int, object] = {
            key: (reading.items[key].label, box.width == box.height) for key, box in drawn.items()
        }
        for key, box in _tidy_boxes(drawn, kinds).items() if drawn else ():
            others = (each for each in editor.near(box) if each.key != key and each.parent != key)
            grounds = [editor.box(each) for each in others if not editor.is_join(each)]
            is_new = not np.allclose(box, drawn[key], 0, diagram.pixel(reading.items[key]))
            if is_new and not any(box.meets(ground) and not drawn[key].meets(ground) for ground in grounds):
                moving.place(editor, key, box)
    moving.settle(editor)
    return editor.edit("Tidy")
