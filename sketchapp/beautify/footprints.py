"""Where items are seen, and which of them touch."""

import numpy as np
import shapely

from sketchapp.beautify.diagram import Diagram
from sketchapp.ink.geometry import Box, as_line, hull_of
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import Role

_NEAR = 8.0  # pixels


def footprint(diagram: Diagram, item: Item, as_drawn: bool = False) -> shapely.Geometry | None:
    """The ground that a node or a free text covers, in the clean view or as ink."""
    if as_drawn and (clean := footprint(diagram, item, False)) is not None and clean.area:
        return shapely.box(*diagram.box(item)) if item.is_text else hull_of(*diagram.paths(item))
    if item.is_text:
        ground = shapely.box(*Box.union(mark.box for mark in diagram.marks(item) or diagram.ink(item)))
        named = diagram.reading.item_of(item.of)
        if not named or not (layout := diagram.layout(named)):
            return ground
        is_set_by_pack = named.label in diagram.own_looks and layout.form.area.contains(ground)
        return None if item.key in layout.texts or is_set_by_pack else ground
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
        shapely.STRtree(shapes).query(shapes, "dwithin", [_NEAR * diagram.strokes[key].pixel for key in keys])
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
