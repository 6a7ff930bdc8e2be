"""Mends the network's reading of sets: which curve is a set, a universe or a name's box, and what is shading."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from sketchapp.beautify.claims import as_lines
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import as_line, as_xy, path_length, resample
from sketchapp.ink.stroke import Stroke, box_around
from sketchapp.packs.euler.symbols import MEMBER, SET, SHADING, UNIVERSE
from sketchapp.packs.euler.zones import FOUR_SIDED, are_parallel, area_of, boxiness, closed_area, hatch_way, zone_at
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Alternative, Item
from sketchapp.recognition.vocabulary import OTHER, TEXT

_CURVES = (SET, UNIVERSE, "rectangle")
_MAY_BE_CURVES = (OTHER, "cloud", "rounded-rectangle", "double-ellipse", "line", "arrow", "hexagon", "table")
_MAY_BE_HATCHING = (SHADING, OTHER, "line", "strike", "underline", "table", "arrow", "brace", None)
_SMALLEST_SET = 45.0  # pixels across, for a curve that the network did not take for one
_RIM = 0.06  # of a curve's size: how far from its edge its ink may stray
_OVAL = 0.78  # the boxiness below which a curve is no box, whatever the network says
_LARGE = 130.0  # pixels across
_FEWEST_HATCHES = 4
_LARGEST_DOT = 14.0  # pixels
_BY_RULE = 0.9  # the confidence of what these rules find
_MOST_STROKES, _LONGEST_LIST = 4, 14  # in a curve; in a line of members
_ON_EDGE, _MOST_COATS = 0.95, 3.2  # the share of a curve's ink that is at its edge; how often it may be gone round
_SAME_CURVE, _WITHIN = 0.6, 0.9  # the share of area that a second coat has in common; and that a subset has inside
_SCRIBBLE = 3.5  # the length of a scribble, over its size
_SMALLEST_HATCH, _ABREAST = 32.0, 0.3  # pixels; the share of the shorter of two lines that lies beside the other
_KEPT = 1024  # answers
_PROBES = 80
# Between hatch lines: of a line's length, and in pixels.
_HATCH_GAP_SHARE, _LEAST_HATCH_GAP, _MOST_HATCH_GAP = 0.6, 6, 32


def _ink(drawing: Drawing, item: Item) -> tuple[Stroke, ...]:
    return tuple(drawing.strokes[stroke] for stroke in item.strokes)


def _make(drawing: Drawing, strokes: Sequence[int], label: str) -> None:
    guess = (Alternative(label, _BY_RULE),)
    drawing.merge([drawing.read_as(strokes, label)], label, confidence=_BY_RULE, alternatives=guess)


@lru_cache(maxsize=_KEPT)
def _is_simple_curve(ink: tuple[Stroke, ...]) -> bool:
    """Closed, with next to no ink away from its edge."""
    box = box_around(ink)
    length = sum(path_length(stroke.points) for stroke in ink)
    if box.diagonal < _SMALLEST_SET * ink[0].pixel or length < 2 * box.diagonal or not (area := closed_area(ink)):
        return False
    probes = shapely.points(as_xy(np.concatenate([resample(stroke.points, length / _PROBES) for stroke in ink])))
    on_edge = shapely.dwithin(area.exterior, probes, _RIM * box.diagonal).mean()
    return bool(on_edge > _ON_EDGE and length < _MOST_COATS * area.length)


def _is_box(drawing: Drawing, item: Item) -> bool:
    """By its corners. Small boxes are drawn loosely, and large sets often have flat sides."""
    is_small = drawing.box(item).diagonal < _LARGE * drawing.pixel
    was_box = item.label in (UNIVERSE, "rectangle")
    return boxiness(_ink(drawing, item)) > (_OVAL if is_small or was_box else FOUR_SIDED)


def _part_curves(drawing: Drawing, item: Item) -> None:
    """Two closed curves in one item are two sets, unless the second only goes over the first."""
    closed = [stroke for stroke in _ink(drawing, item) if _is_simple_curve((stroke,))]
    for stroke in closed[1:] if len(closed) <= _MOST_STROKES else ():
        own, first = area_of((stroke,)), area_of((closed[0],))
        if own.intersection(first).area < _SAME_CURVE * own.union(first).area:
            _make(drawing, [stroke.id], SET)
            if len(item.strokes) == len(closed) == 2:
                _make(drawing, [closed[0].id], SET)


def _adopt_curves(drawing: Drawing) -> None:
    """A closed curve of any shape is a set if it meets or holds one, or is unknown and large or written in."""
    candidates = [item for item in drawing.shapes(*_MAY_BE_CURVES) if len(item.strokes) <= _MOST_STROKES]
    candidates = [item for item in candidates if _is_simple_curve(_ink(drawing, item))]
    areas = {item: area_of(_ink(drawing, item)) for item in (*drawing.shapes(*_CURVES), *candidates)}
    for item in candidates:
        is_written_in = any(drawing.box(item).encloses(drawing.box(text)) for text in drawing.texts())
        is_large = min(drawing.box(item).width, drawing.box(item).height) > _LARGE * drawing.pixel
        meets_one = any(other != item and areas[item].intersects(area) for other, area in areas.items())
        if meets_one or (item.label == OTHER and (is_written_in or is_large)):
            is_universe = any(areas[item].contains(area) for other, area in areas.items() if other != item)
            if is_universe and _is_box(drawing, item):
                _make(drawing, item.strokes, UNIVERSE)
            elif not _is_box(drawing, item):
                _make(drawing, item.strokes, SET)


def _name_curves(drawing: Drawing) -> None:
    curves = drawing.shapes(*_CURVES)
    areas = {item: area_of(_ink(drawing, item)) for item in curves}
    for item, area in areas.items():
        others = [other for each, other in areas.items() if each != item]
        holds_one = any(area.intersection(other).area > _WITHIN * other.area for other in others)
        if not _is_box(drawing, item):
            label = SET
        elif holds_one and not any(other.contains(area) for other in others):
            label = UNIVERSE
        else:
            label = "rectangle"
        if label != item.label:
            alike = sum(chance for each, chance in drawing.chances(item.strokes).items() if each in _CURVES)
            guess = (
                Alternative(label, round(alike, 3)),
                *(each for each in item.alternatives if each.value not in _CURVES),
            )
            drawing.change(item, label=label, alternatives=guess)


def _is_scribble(stroke: Stroke) -> bool:
    is_large = stroke.box.diagonal > _SMALLEST_SET * stroke.pixel
    return is_large and path_length(stroke.points) > _SCRIBBLE * stroke.box.diagonal and bool(hatch_way(stroke))


def _is_a_character(drawing: Drawing, item: Item) -> bool:
    return item.is_text and len(item.strokes) < 3 and drawing.box(item).diagonal < _SMALLEST_SET * drawing.pixel


def _gather_shading(drawing: Drawing, ground: shapely.Geometry) -> None:
    """Parallel lines close together in a diagram are hatching, whatever each was read as."""
    items = [item for item in drawing.reading if item.label in _MAY_BE_HATCHING and not drawing.is_fixed(item)]
    items = [item for item in items if shapely.contains_xy(ground, *as_xy(np.array(drawing.box(item).centre)))]
    # Writing, and an arrow, have straight strokes too, but not only parallel ones.
    items = [item for item in items if item.label not in (None, "arrow") or are_parallel(_ink(drawing, item))]
    items = [item for item in items if not _is_a_character(drawing, item)]
    lines = {stroke: as_line(stroke.points) for item in items for stroke in _ink(drawing, item) if hatch_way(stroke)}

    def beside(one: Stroke) -> list[Stroke]:
        reach = min(_HATCH_GAP_SHARE * one.box.diagonal + _LEAST_HATCH_GAP * one.pixel, _MOST_HATCH_GAP * one.pixel)
        close = (other for other in lines if other.box.meets(one.box.grown(reach)) and are_parallel((one, other)))
        return [other for other in close if _lie_abreast(one, other) and lines[one].dwithin(lines[other], reach)]

    for group in components(sorted(lines, key=lambda stroke: -stroke.box.diagonal), beside):
        owners = drawing.reading.items_of(stroke.id for stroke in group)
        shadings = [item for item in owners if item.label == SHADING]
        is_large = max(stroke.box.diagonal for stroke in group) > _SMALLEST_HATCH * drawing.pixel
        is_hatching = is_large and (len(group) >= _FEWEST_HATCHES or any(map(_is_scribble, group)))
        if (shadings or is_hatching) and owners != shadings[:1]:
            strokes = {*(stroke.id for stroke in group), *(stroke for item in shadings for stroke in item.strokes)}
            _make(drawing, sorted(strokes), SHADING)


def _lie_abreast(one: Stroke, other: Stroke) -> bool:
    """Side by side, as the dashes of one line do not."""
    along = hatch_way(one) ** 0.5
    first, second = ((stroke.points / along).real for stroke in (one, other))
    return bool(
        min(first.max(), second.max()) - max(first.min(), second.min()) > _ABREAST * min(np.ptp(first), np.ptp(second))
    )


def _part_members(drawing: Drawing, sets: Sequence[Item]) -> None:
    """Members on either side of a curve are no one line of writing, where the curve passes cleanly between them."""
    areas = {item.key: area_of(_ink(drawing, item)) for item in sets}
    edges = as_lines([path for item in sets for path in drawing.paths(item)])
    for text in drawing.texts():
        ink = _ink(drawing, text)
        if not 1 < len(ink) <= _LONGEST_LIST or not edges.intersects(shapely.box(*drawing.box(text))):
            continue
        height = drawing.box(text).height

        def touching(one: Stroke, ink: Sequence[Stroke] = ink, gap: float = 0.3 * height) -> list[Stroke]:
            return [
                other for other in ink if other.box.left - gap < one.box.right and one.box.left - gap < other.box.right
            ]

        by_zone: dict[frozenset[int], list[int]] = {}
        for word in components(ink, touching):
            by_zone.setdefault(zone_at(areas, box_around(word).centre), []).extend(stroke.id for stroke in word)
        if len(by_zone) > 1 and all(by_zone):
            for strokes in by_zone.values():
                drawing.put(replace(drawing.read_as(strokes, TEXT), confidence=text.confidence))


def mend(drawing: Drawing) -> None:
    """Curves come first, since shading and members are found by where they lie among them."""
    for item in drawing.shapes(*_CURVES, OTHER, "double-ellipse"):
        if 1 < len(item.strokes) <= _MOST_STROKES:
            _part_curves(drawing, item)
    _adopt_curves(drawing)
    _name_curves(drawing)
    if sets := drawing.shapes(SET):
        _gather_shading(
            drawing, shapely.union_all([area_of(_ink(drawing, each)) for each in drawing.shapes(SET, UNIVERSE)])
        )
        _part_members(drawing, sets)
    for dot in drawing.shapes(MEMBER):
        if drawing.box(dot).diagonal > 2 * _LARGEST_DOT * drawing.pixel:  # a picture of a member stays as it was drawn
            drawing.change(dot, label=OTHER)
