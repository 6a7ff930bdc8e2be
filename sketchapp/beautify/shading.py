"""The look of shading: an even tint over the regions that it fills, or else over the patch that was hatched."""

from typing import TYPE_CHECKING

import numpy as np
import shapely

from sketchapp.beautify import claims
from sketchapp.beautify.nodes import drawn_area, ink_lines, ink_points
from sketchapp.ink.geometry import as_xy, from_xy
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role
from sketchapp.render import curves
from sketchapp.render.scene import Line

if TYPE_CHECKING:
    from sketchapp.beautify.diagram import Diagram

_GREY, _OPACITY = "#6b7280", "55"
_BRIDGED, _MOST_BRIDGED = 0.2, 22.0  # half the widest gap between strokes: of the hatching's size; in pixels
_FEWEST_PASSES = 2.5  # the ink's length, in diagonals of its box: less is a few lines, not a tone
_SOLID = 0.75  # the share of a patch that ink covers when it is a blot rather than a tint
_FILLED = 0.6  # the share of a region that must be hatched for all of it to be meant
_WITHIN = 0.85  # the share of the ink that the tint must cover
_MOST_REGIONS = 12  # outlines near the hatching, so that its cost stays small
_SHRUNK, _ROUNDED = 1.3, 0.4  # of the reach by which the strokes were widened


def tint(diagram: "Diagram", item: Item) -> tuple[Line, ...] | None:
    """None if the ink is no even tone, or may be crossing out the writing under it."""
    ink, box, pixel = ink_lines(diagram, item).simplify(diagram.pixel(item)), diagram.box(item), diagram.pixel(item)
    if not box.diagonal or ink.length < _FEWEST_PASSES * box.diagonal:
        return None
    reach = min(_BRIDGED * box.diagonal, _MOST_BRIDGED * pixel)
    widened = shapely.union_all(shapely.buffer(shapely.get_parts(ink), reach, quad_segs=4))
    patch = widened.buffer(-_SHRUNK * reach, quad_segs=4).buffer(
        _ROUNDED * reach, quad_segs=4
    )  # closed up, then rounded
    first = diagram.ink(item)[0]
    if ink.length * first.width >= _SOLID * patch.area:
        return None
    regions = [region for region in _regions(diagram, item) if region.intersection(patch).area > _FILLED * region.area]
    options = [shapely.union_all(regions), *([] if _lies_on_writing(diagram, item, patch) else [patch])]
    for area in options:
        if ink.intersection(area.buffer(claims.APART * pixel)).length >= _WITHIN * shapely.unary_union(ink).length:
            fill = (first.style.colour or _GREY) + _OPACITY
            return tuple(Line(_outline(part), 0, fill=fill) for part in shapely.get_parts(area) if part.area)
    return None


def _regions(diagram: "Diagram", item: Item) -> list[shapely.Geometry]:
    """The pieces that the outlines and table rules round the hatching cut the page into."""
    edges = []
    for other in diagram.near(diagram.box(item)):
        if not other.is_text and diagram.symbol(other).role is Role.NODE:
            layout = diagram.layout(other)
            edges += [layout.form.area.boundary, layout.form.lines] if layout else [drawn_area(diagram, other).boundary]
    if not 0 < len(edges) <= 2 * _MOST_REGIONS:
        return []
    noded = shapely.union_all(edges, grid_size=diagram.pixel(item) / 8)
    return list(shapely.get_parts(shapely.polygonize([noded])))


def _lies_on_writing(diagram: "Diagram", item: Item, patch: shapely.Geometry) -> bool:
    texts = (other for other in diagram.near(diagram.box(item)) if other.is_text)
    return any(shapely.contains_xy(patch, as_xy(ink_points(diagram, text))).any() for text in texts)


def _outline(area: shapely.Polygon) -> np.ndarray:
    """One curve that goes round the area and, the other way, round each of its holes."""
    rings = shapely.get_rings(shapely.orient_polygons(area))
    return curves.joined(*(curves.polyline(from_xy(shapely.get_coordinates(ring))) for ring in rings))
