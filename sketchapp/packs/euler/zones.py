"""The geometry of sets: what a curve encloses, the zones that curves make, and what shading covers."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
import shapely

from sketchapp.beautify.claims import as_lines
from sketchapp.ink.geometry import from_xy, heading, hull_of, path_length, resample, simplify
from sketchapp.ink.stroke import Stroke, box_around

Zone = frozenset[int]  # the keys of the sets that it lies in
Areas = Mapping[int, shapely.Geometry]
_SLIVER = 0.004  # of the smallest set's area: less than this is a slip of the pen, not a zone
_GAPS = (0.02, 0.06, 0.14)  # of a curve's size: the gaps in it that are tried for closing, in turn
_HOLLOW = 0.15  # of its hull: the least that a closed curve encloses
FOUR_SIDED = 0.805  # the boxiness above which a curve is a box, however large
_DENTED = 0.85  # the share of its hull below which a curve is hollow on purpose, and no box
_PARALLEL = 0.9  # the cosine of the angle between two lines of hatching
_TO_AND_FRO = 2.5  # the length of a scribble, over its size
_FILLED = 0.42  # of a zone: shading over this much of it shades it
_CHIEFLY = 0.5  # of a patch of shading: a zone that has this much of it need not be filled,
_PATCH, _PATCH_OUTSIDE = 0.04, 0.15  # but only covered this far; more, if it is the ground outside all the sets
_SPACINGS = (3.0, 45.0)  # pixels between the lines of shading
_ONE_WAY, _SHORTEST_HATCH = 0.75, 8.0  # how well a stroke's legs agree in direction, from 0 to 1; pixels
_CRUMB = 0.1  # of all the shading: a smaller patch does not count by itself
_FINENESS = 400  # a curve is simplified to within its size over this
_RING_POINTS = 97
_HATCH_WOBBLE, _HATCH_WOBBLE_SHARE = 3, 0.05  # in pixels, and of the stroke's size
_TRIM = 0.75  # of the spacing: what is taken off the edge of a shaded patch


def zones_of(areas: Areas, sliver: float = _SLIVER) -> dict[Zone, shapely.Geometry]:
    """The ground of each zone that is in some set, less any slivers."""
    zones: dict[Zone, shapely.Geometry] = {}
    for key, area in areas.items():
        rest = area
        for zone, ground in list(zones.items()):
            if ground.intersects(area):
                zones[zone | {key}], zones[zone], rest = (
                    ground.intersection(area),
                    ground.difference(area),
                    rest.difference(ground),
                )
        zones[frozenset({key})] = rest
        zones = {zone: ground for zone, ground in zones.items() if ground.area > 0}
    return {
        zone: ground for zone, ground in zones.items() if ground.area > sliver * min(areas[key].area for key in zone)
    }


def zone_at(areas: Areas, point: complex) -> Zone:
    """The keys of the areas that hold the point."""
    return frozenset(key for key, area in areas.items() if shapely.contains_xy(area, point.real, point.imag))


@lru_cache(maxsize=512)
def closed_area(ink: tuple[Stroke, ...]) -> shapely.Polygon | None:
    """What a curve of any shape, in any strokes, encloses. None if it is open."""
    size, hull = box_around(ink).diagonal, hull_of(*(stroke.points for stroke in ink))
    lines = as_lines([stroke.points for stroke in ink]).simplify(size / _FINENESS)
    for gap in _GAPS if hull.area else ():
        band = max(shapely.get_parts(lines.buffer(radius := gap * size / 2, quad_segs=4)), key=lambda part: part.area)
        if any(shapely.Polygon(hole).area > _HOLLOW * hull.area for hole in band.interiors):
            # Shrinking it a little further, and growing it back, takes off the tails where the pen ran on.
            inside = shapely.Polygon(band.exterior).buffer(-1.5 * radius).buffer(0.5 * radius)
            return max(shapely.get_parts(inside), key=lambda part: part.area)
    return None


def area_of(ink: tuple[Stroke, ...]) -> shapely.Polygon:
    """What the ink encloses, or its convex hull if it is open."""
    return closed_area(ink) or hull_of(*(stroke.points for stroke in ink)).buffer(1e-3)


@lru_cache(maxsize=1024)
def boxiness(ink: tuple[Stroke, ...]) -> float:
    """The share of its hull that the largest quadrilateral in it covers: 1 for a box, and 0.64 for an oval."""
    hull = area_of(ink).convex_hull
    if area_of(ink).area < _DENTED * hull.area:
        return 0.0
    ring = resample(from_xy(shapely.get_coordinates(hull)), 1, least=_RING_POINTS, most=_RING_POINTS)[:-1]
    spans = ring[:, None] - ring
    # For each diagonal, the furthest corner on either side of it.
    heights = (spans[:, :, None].conj() * spans[:, None, :]).imag
    return float((heights.max(axis=2) - heights.min(axis=2)).max() / 2 / (hull.area + 1e-12))


@lru_cache(maxsize=4096)
def hatch_way(stroke: Stroke) -> complex:
    """The direction of a straight stroke or of a zigzag's legs, doubled so that either way is alike; otherwise 0."""
    legs = np.diff(simplify(stroke.points, _HATCH_WOBBLE * stroke.pixel + _HATCH_WOBBLE_SHARE * stroke.box.diagonal))
    length = float(np.abs(legs).sum())
    way = complex((legs**2 / (np.abs(legs) + 1e-9)).sum()) / (length + 1e-9)
    return heading(way) if abs(way) > _ONE_WAY and length > _SHORTEST_HATCH * stroke.pixel else 0j


def are_parallel(ink: Sequence[Stroke]) -> bool:
    """Whether all run the way that the first does."""
    ways = [hatch_way(stroke) for stroke in ink]
    return all((way * ways[0].conjugate()).real > 2 * _PARALLEL**2 - 1 for way in ways)


@lru_cache(maxsize=256)
def cover_of(ink: tuple[Stroke, ...]) -> shapely.Geometry:
    """The ground that shading covers: its lines, and the gaps between them. Each coat of it has its own spacing."""
    coats: list[list[Stroke]] = []
    for stroke in sorted(ink, key=is_scribble):
        alike = (coat for coat in coats if not is_scribble(stroke) and are_parallel((coat[0], stroke)))
        if coat := next(alike, None):
            coat.append(stroke)
        else:
            coats.append([stroke])
    return shapely.union_all([_covered(coat) for coat in (*coats, ink)])


def is_scribble(stroke: Stroke) -> bool:
    return path_length(stroke.points) > _TO_AND_FRO * stroke.box.diagonal


def _covered(ink: Sequence[Stroke]) -> shapely.Geometry:
    pixel, length = ink[0].pixel, sum(path_length(stroke.points) for stroke in ink) + 1e-9
    lines = as_lines([stroke.points for stroke in ink]).simplify(pixel)
    cover = lines.convex_hull
    for _ in range(2):  # the hull is too generous for a bent region, so the spacing is measured again
        spacing = min(max(cover.area / length, _SPACINGS[0] * pixel), _SPACINGS[1] * pixel)
        cover = shapely.union_all(shapely.buffer(shapely.get_parts(lines), spacing, quad_segs=3)).buffer(
            -_TRIM * spacing
        )
    return cover


def shading_weights(cover: shapely.Geometry, zones: Mapping[Zone, shapely.Geometry]) -> dict[Zone, float]:
    """How much each zone is shaded, where one is just enough. What only spills over an edge counts for little."""
    patches = [patch for patch in shapely.get_parts(cover) if patch.area > _CRUMB * cover.area]
    weights = {}
    for zone, ground in zones.items():
        shares = (patch.intersection(ground).area / patch.area for patch in patches)
        filled = cover.intersection(ground).area / ground.area
        is_chief = max(shares, default=0) > _CHIEFLY
        weights[zone] = filled / (_FILLED if not is_chief else _PATCH if zone else _PATCH_OUTSIDE)
    return weights
