"""Makes near-equal sizes equal, near-aligned nodes aligned and near-even gaps even, keeping the author's layout.

It always starts from the ink, so doing it twice changes nothing.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean, median

import numpy as np
import shapely

from sketchapp.beautify.diagram import Diagram
from sketchapp.beautify.typesetting import stepped
from sketchapp.document.records import Tweak
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, as_line, hull_of, nearest_on
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import CONNECTORS, Role
from sketchapp.render import curves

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


def _text_tweaks(diagram: Diagram, texts: list[Item]) -> dict[int, Tweak]:
    """Sizes near the usual one become it."""
    lines = {text.key: line for text in texts if (line := diagram.writing(text))}
    usual = median([line.size for line in lines.values()] or [0])
    tweaks = {}
    for text in texts:
        if (line := lines.get(text.key)) and 0.55 * usual < line.size < 1.8 * usual:
            tweaks[text.key] = Tweak(text.strokes, text_size=stepped(usual, line.pixel, down=True) / line.pixel)
    return tweaks


def tidy(diagram: Diagram) -> dict[int, Tweak]:
    """Tidies the diagram, and returns its tweaks for the sketch to keep."""
    reading = diagram.reading
    diagram.refresh(diagram.retweak(dict.fromkeys(diagram.tweaks)))
    allowed = contacts(diagram)

    def company(key: int) -> list[int]:
        item = reading.items[key]
        reach = min(diagram.box(item).diagonal, 80 * diagram.pixel(item))
        return [
            other.key
            for other in (
                *diagram.near(diagram.box(item).grown(reach)),
                *reading.referrers(item),
                *reading.items_of(item.anchors),
            )
        ]

    tweaks: dict[int, Tweak] = {}
    done: set[int] = set()
    for keys in components(sorted(reading.items), lambda key: [other for other in company(key) if other not in done]):
        done.update(keys)
        items = [reading.items[key] for key in sorted(keys)]
        tweaks |= _text_tweaks(diagram, [item for item in items if item.is_text])
        forms = {
            item.key: form
            for item in items
            if not item.is_text and _is_movable(diagram, item) and (form := diagram.fitted(item))
        }
        kinds: dict[int, object] = {
            key: (reading.items[key].label, form.box.width == form.box.height) for key, form in forms.items()
        }
        for key, box in _tidy_boxes({key: form.box for key, form in forms.items()}, kinds).items() if forms else ():
            first, last = diagram.box(reading.items[key]).shares(box.places([0, 1 + 1j])).round(5).tolist()
            tweaks[key] = Tweak(reading.items[key].strokes, (first, last))
    diagram.refresh(diagram.retweak(tweaks))
    diagram.refresh(diagram.retweak(_following_labels(diagram)))
    # Whatever has come to touch something new goes back to where it was drawn.
    while clashing := {key for contact in contacts(diagram) - allowed for key in contact[:2]}:
        undone = clashing.union(text.key for key in clashing for text in reading.texts_of(reading.items[key])) & set(
            diagram.tweaks
        )
        if not undone:
            break
        diagram.refresh(diagram.retweak(dict.fromkeys(undone)))
    return dict(diagram.tweaks)


def _following_labels(diagram: Diagram) -> dict[int, Tweak]:
    """Text beside a connector or a node keeps its distance as that moves."""
    tweaks = {}
    for text in diagram.reading:
        named = diagram.reading.item_of(text.of)
        if named and not diagram.owner(text) and (line := diagram.writing(text)):
            centre = np.array([line.centre])
            shift = diagram.displacement(named, line.centre)
            if connector := diagram.connector(named):
                drawn = nearest_on(diagram.traced(named).shaft, centre)
                shift = complex((nearest_on(curves.flattened(connector.course.curve), drawn) - drawn)[0])
            kept = diagram.tweak(text) or Tweak(text.strokes)
            tweaks[text.key] = replace(kept, shift=complex(np.round(shift / line.pixel, 2)))
    return tweaks
