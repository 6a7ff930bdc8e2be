"""Closed outlines: those drawn in several strokes, those that other ink has stuck to, and one inside another."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

import numpy as np
import shapely

from sketchapp.beautify import fitting
from sketchapp.ink.geometry import Box, Points, as_xy, path_length
from sketchapp.packs.mending.measures import (
    KEPT,
    PROBES,
    Ink,
    extent,
    extent_of,
    ink_of,
    is_filled,
    is_straight,
    lies_in,
    samples,
    share_near,
)
from sketchapp.packs.mending.regrouping import MOST_SHAPES, free, held_by, is_current, regroup
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

_SMALLEST = 18.0  # pixels across
_ON_HULL = 0.09  # of an outline's shorter side: how far inside its hull its ink may run
_ON_HULL_IN_PARTS = 0.15  # the same, for strokes that are known to lead round end to end
_MOSTLY = 0.9  # of an outline's ink is on its hull, and of its hull has ink
_JOINT = 12.0  # pixels between the ends of two parts of an outline
_COAT = 4.0  # pixels between an outline and a stroke that goes over it again
_MOST_PARTS = 4
_MOST_TRIES = 200  # of chains, from one stroke: hatching must not make the search costly
_SNUG = 0.55  # of an outline's width and height: the least that a second one inside it takes up
_LEAST_AREA = 0.3  # of its box: what an outline encloses
_WITHIN = 0.6  # of a stroke that does not lead away lies in its outline
_SMALLEST_ROUND_WORDS = 27.0  # pixels across
_SMALLEST_NAME = 0.25  # of its ring's height
_WOUND = 2.5  # times its perimeter: more ink is a scribble
_LEAST_SLACK = 1.5  # pixels
_OVERHANG = 0.08  # of an outline's size: how far its own ink, or a second outline, may lie outside it


@lru_cache(KEPT)
def is_outline(ink: Ink, smallest: float = _SMALLEST, within: float = _ON_HULL) -> bool:
    """Whether the ink goes all round a convex area, and nowhere else."""
    whole, pixel = extent(ink), ink[0].pixel
    shorter = min(whole.box.width, whole.box.height)
    if shorter < smallest * pixel or whole.hull.area < _LEAST_AREA * whole.box.width * whole.box.height:
        return False
    slack, rim = within * shorter + _LEAST_SLACK * pixel, whole.hull.exterior
    round_it = shapely.line_interpolate_point(rim, np.linspace(0, 1, PROBES), normalized=True)
    covered = shapely.dwithin(whole.lines, round_it, slack).mean()
    return bool(covered >= _MOSTLY and share_near(whole.points, rim, slack) >= _MOSTLY)


@lru_cache(KEPT)
def misfits(ink: Ink, figures: tuple[str, ...]) -> dict[str, float]:
    """How far the ink is from each figure, as a share of its size."""
    points, steps = fitting.ink_cloud([stroke.points for stroke in ink])
    size = max(extent(ink).hull.area, 1e-9) ** 0.5
    return {figure: fitting.misfit(fitting.FITTERS[figure](points, steps), points) / size for figure in figures}


def _likeliest(ink: Ink, figures: tuple[str, ...]) -> str:
    errors = misfits(ink, figures)
    return min(errors, key=errors.__getitem__)


def _rings(drawing: Drawing, strokes: Sequence[int]) -> Iterator[tuple[int, ...]]:
    """Sets of strokes that lead end to end back to where they began, and are an outline. The smallest come first."""
    ends = np.array([drawing.strokes[stroke].points[[0, -1]] for stroke in strokes]).ravel()
    meets = np.abs(ends[:, None] - ends) < _JOINT * drawing.pixel
    found: set[tuple[int, ...]] = {(stroke,) for stroke in strokes}
    for first in range(len(strokes)):
        chains = [[2 * first]]  # each is the ends by which its strokes are entered; `^ 1` gives the other end
        for chain in chains:
            may_grow = len(chain) < _MOST_PARTS and len(chains) < _MOST_TRIES
            for entry in np.flatnonzero(meets[chain[-1] ^ 1]).tolist():
                if entry == chain[0]:
                    found.add(tuple(sorted(strokes[end // 2] for end in chain)))
                elif entry // 2 > first and entry not in chain and entry ^ 1 not in chain and may_grow:
                    chains.append([*chain, entry])
    rings = (
        ring
        for ring in found
        if is_outline(ink_of(drawing, ring), within=_ON_HULL if len(ring) == 1 else _ON_HULL_IN_PARTS)
    )
    return iter(sorted(rings, key=lambda ring: (extent_of(drawing, ring).box.diagonal, ring)))


def mend_outlines(
    drawing: Drawing, figures: tuple[str, ...], nodes: Collection[str], may_be_empty: bool = False
) -> None:
    """Make a node of each outline that the network has broken up, or taken for a connector, a doodle or a letter.

    It is labelled as the nearest of `figures`. `nodes` are the labels that are right for an outline. It must hold
    writing, unless outlines `may_be_empty` and it has four corners.
    """
    whole = {
        item.key for item in drawing.shapes(*nodes) if item.label not in figures or is_outline(ink_of(drawing, item))
    }
    loose = [
        stroke
        for item in drawing.reading
        if not drawing.is_fixed(item) and item.key not in whole and item.label not in ("shading", "actor")
        for stroke in item.strokes
        if not item.is_text or _rings_its_line(drawing, item, stroke) or (may_be_empty and _is_all_sides(drawing, item))
    ]
    taken: set[int] = set()
    for ring in _rings(drawing, loose) if 0 < len(loose) <= MOST_SHAPES else ():
        figure = _likeliest(ink_of(drawing, ring), figures)
        if taken.isdisjoint(ring) and _is_node(
            drawing, ring, nodes, may_be_empty and _is_four_cornered(ink_of(drawing, ring))
        ):
            own = {*ring, *_gone_over(drawing, ring, [stroke for stroke in loose if stroke not in taken])}
            donors = [donor for donor in drawing.reading.items_of(ring) if donor.label in nodes]
            own.update(_not_leading_away(drawing, ring, [stroke for donor in donors for stroke in donor.strokes]))
            taken |= own
            if not donors or set(donors[0].strokes) != own:
                regroup(drawing, own, figure)
    for node in free(drawing, drawing.shapes(*nodes)):
        if is_current(drawing, node):
            _take_second_coats(drawing, node)


def _take_second_coats(drawing: Drawing, node: Item) -> None:
    """A shape that lies wholly along an outline goes over it again, or closes a gap in it."""
    area, reach = extent_of(drawing, node), _COAT * drawing.pixel
    around = area.box.grown(2 * reach)
    rim = shapely.union(area.lines, area.hull.boundary) if area.hull.area else area.lines
    coats = [
        other
        for other in free(drawing, drawing.near(around))
        if not other.is_text and other != node and around.encloses(drawing.box(other))
        if not is_filled(ink_of(drawing, other))
        and (other.label != "arrow" or len(other.strokes) == 1)
        and other.label not in ("shading", "underline")
        and share_near(extent_of(drawing, other).points, rim, reach) > _MOSTLY
    ]
    if coats and (made := regroup(drawing, [stroke for part in (node, *coats) for stroke in part.strokes], node.label)):
        drawing.change(made, confidence=max(made.confidence, node.confidence))


def _not_leading_away(drawing: Drawing, ring: Sequence[int], strokes: Sequence[int]) -> list[int]:
    area = extent_of(drawing, ring)
    reach = max(_OVERHANG * area.box.diagonal, 2 * _COAT * drawing.pixel)
    return [stroke for stroke in strokes if share_near(samples(drawing.strokes[stroke]), area.hull, reach) > _WITHIN]


def _is_four_cornered(ink: Ink) -> bool:
    """Rather than a ring or a closed arrowhead."""
    errors = misfits(ink, ("diamond", "rectangle", "ellipse", "triangle"))
    is_ring = len(ink) == 1 and errors["ellipse"] < errors["diamond"]
    return not is_ring and min(errors["diamond"], errors["rectangle"], errors["ellipse"]) < errors["triangle"]


def _is_all_sides(drawing: Drawing, line: Item) -> bool:
    """Whether what was read as writing is a few straight strokes that lie in no shape."""
    is_inside = any(drawing.box(other).encloses(drawing.box(line)) for other in drawing.reading.items_of(line.anchors))
    return 1 < len(line.strokes) <= _MOST_PARTS and not is_inside and all(map(is_straight, drawing.paths(line)))


def _rings_its_line(drawing: Drawing, line: Item, stroke: int) -> bool:
    """Whether a stroke that was read as writing goes right round others of its line."""
    box = drawing.strokes[stroke].box
    if min(box.width, box.height) < _SMALLEST_ROUND_WORDS * drawing.pixel:
        return False
    inner = [other for other in line.strokes if other != stroke and box.encloses(drawing.strokes[other].box)]
    return bool(inner) and extent_of(drawing, inner).box.height > _SMALLEST_NAME * box.height


def _is_node(drawing: Drawing, ring: tuple[int, ...], nodes: Collection[str], may_be_empty: bool) -> bool:
    """Rather than a closed arrowhead, a loop, or the gap between two connectors."""
    area = extent_of(drawing, ring)
    donors = drawing.reading.items_of(ring)
    joined = (drawing.reading.items_of(donor.anchors) for donor in donors if not donor.is_text)
    if len(ring) == len(donors) == 2 and all(len(ends) == 2 for ends in joined):
        return False
    if may_be_empty or any(donor.label in nodes for donor in donors):
        return True
    written = (
        drawing.strokes[stroke].box.centre
        for other in drawing.near(area.box)
        if other.is_text
        for stroke in other.strokes
        if stroke not in ring
    )
    looped = any(
        donor.source is not None and donor.target is not None and _is_shaft(drawing, ring, donor) for donor in donors
    )
    return not looped and any(lies_in(area, place) for place in written)


def _is_shaft(drawing: Drawing, ring: tuple[int, ...], connector: Item) -> bool:
    """Whether the ring is all of a connector but its head."""
    return drawing.box(connector).diagonal < extent_of(drawing, ring).box.diagonal + 2 * _JOINT * drawing.pixel


def _gone_over(drawing: Drawing, ring: tuple[int, ...], strokes: list[int]) -> list[int]:
    area = extent_of(drawing, ring)
    near = (
        stroke for stroke in strokes if area.box.grown(_JOINT * drawing.pixel).encloses(drawing.strokes[stroke].box)
    )
    return [
        stroke
        for stroke in near
        if share_near(samples(drawing.strokes[stroke]), area.lines, _COAT * drawing.pixel) > _MOSTLY
    ]


def shed_strays(drawing: Drawing, labels: Collection[str]) -> None:
    """Free what leads away from an outline that is whole without it, such as a loop or the start of a line."""
    for node in drawing.shapes(*labels):
        if len(node.strokes) < 2 or drawing.is_fixed(node):
            continue
        outlines = [stroke for stroke in node.strokes if is_outline((drawing.strokes[stroke],))]
        if not outlines:
            continue
        own = _not_leading_away(
            drawing, [max(outlines, key=lambda stroke: drawing.strokes[stroke].box.diagonal)], node.strokes
        )
        if len(own) < len(node.strokes) and not is_outline(ink_of(drawing, node)):
            regroup(drawing, own)


def fits_snugly(outer: Box, inner: Box) -> bool:
    """Whether one outline doubles another, as an accepting state's or a weak entity's does."""
    is_smaller = inner.diagonal < outer.diagonal and outer.grown(_OVERHANG * outer.diagonal).encloses(inner)
    return is_smaller and inner.width > _SNUG * outer.width and inner.height > _SNUG * outer.height


def usual_gap(first: Points, second: shapely.Geometry) -> float:
    """The median distance from these points to the other ink."""
    return float(np.median(shapely.distance(second, shapely.points(as_xy(first[:: 1 + len(first) // PROBES])))))


def double_rings(drawing: Drawing, rings: Collection[str], double: str) -> None:
    """Join a ring to a second one close inside it. If that only goes over the first again, they are one plain ring."""
    for outer in sorted(drawing.shapes(*rings), key=lambda ring: -drawing.box(ring).diagonal):
        if not is_current(drawing, outer):
            continue
        box = drawing.box(outer)
        for other in drawing.near(box):
            if other.key == outer.key or not (inner := _second_ring(drawing, outer, other)):
                continue
            gap = usual_gap(extent_of(drawing, inner).points, extent_of(drawing, outer).lines)
            label = double if gap > _JOINT / 4 * drawing.pixel else outer.label
            regroup(drawing, (*outer.strokes, *inner), label, sure=not other.is_text)
            break


def _second_ring(drawing: Drawing, outer: Item, other: Item) -> tuple[int, ...]:
    box = drawing.box(outer)
    for strokes in (other.strokes, *((stroke,) for stroke in other.strokes)):
        ink = ink_of(drawing, strokes)
        if not fits_snugly(box, extent(ink).box) or not is_outline(ink):
            continue
        # A lone round letter is the ring's name, however large.
        is_name = other.is_text and len(other.strokes) == 1 and len(held_by(drawing, outer)) == 1
        is_wound = sum(path_length(stroke.points) for stroke in ink) > _WOUND * extent(ink).hull.length
        if not is_name and not is_wound:
            return strokes
    return ()
