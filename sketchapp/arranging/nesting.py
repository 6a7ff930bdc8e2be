"""Lays out containers from the inside outwards: first what one holds, then it among its own siblings."""

import math
from collections.abc import Callable, Iterator

import shapely

from sketchapp.arranging.layers import layered
from sketchapp.arranging.plan import DOWN, RIGHT, Arrangement, Block, Edge, Level, Placed, Plan
from sketchapp.arranging.trees import neighbours
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, as_xy

Layout = Callable[[Level], Placed]
PADDING = 0.6  # of the gap, inside a container
_TITLE_INSET = 0.25  # of the gap
_LONGEST_ROW = 4  # unconnected things in a container; more of them make a grid
_SWELLING = 1.04  # of a round container, at each try
_MOST_SWELLINGS = 30
_OUTSIDER = 2**62  # added to, or taken from, a key to name its stand-in within a container
_BETWEEN_LABELS = 0.35  # of the gap, along one link
_LOOP_ROOM = 0.5  # of the gap, beside a node with a link to itself


def _transposed(point: complex) -> complex:
    return complex(point.imag, point.real)


def _transposed_box(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def _flowing(layout: Layout, level: Level, flow: complex) -> Placed:
    if flow == DOWN:
        return layout(level)
    edges = [
        edge._replace(
            offsets=(_transposed(edge.offsets[0]), _transposed(edge.offsets[1])), label=_transposed(edge.label)
        )
        for edge in level.edges
    ]
    boxes = {key: _transposed_box(box) for key, box in level.boxes.items()}
    drawn = {key: _transposed(place) for key, place in level.drawn.items()}
    middles, box = layout(level._replace(boxes=boxes, drawn=drawn, edges=edges))
    return Placed({key: _transposed(middle) for key, middle in middles.items()}, _transposed_box(box))


def container_round(block: Block, contents: Box, gap: float) -> tuple[Box, Box]:
    """The frame of a container of these contents, and the place of its title."""
    inset, title = _TITLE_INSET * gap, block.title
    inner = contents.grown(PADDING * gap)
    inner = inner._replace(top=inner.top - title.imag)
    inner = Box.at(inner.centre, max(inner.width, title.real + 2 * inset), inner.height)
    frame, needed = inner, shapely.box(*inner.grown(-inset))
    for _ in range(_MOST_SWELLINGS):
        if shapely.make_valid(shapely.Polygon(as_xy(block.outline_in(frame)))).contains(needed):
            break
        frame = Box.at(frame.centre, frame.width * _SWELLING, frame.height * _SWELLING)
    left = inner.left + inset if frame == inner else inner.centre.real - title.real / 2
    return frame, Box(0, 0, title.real, title.imag).moved(complex(left, inner.top + inset))


def _way_through(inside: Arrangement, inner: int, outer: int, side: int) -> complex:
    """Where a link is bound for, from a container's middle: the room left for its outer end, or else its inner end."""
    return inside.frames.get(_OUTSIDER * side + outer, inside.frames[inner]).centre


class Nest:
    """One layout of a plan. `arranged` has its blocks' frames and titles, but no routes or labels yet."""

    def __init__(self, plan: Plan, layout: Layout, gap: float) -> None:
        self.plan, self.layout, self.gap = plan, layout, gap
        self.flows: dict[int, complex] = {}  # of each link
        self.arranged = self._contents(None, DOWN)[0]
        self.arranged.frames = {key: frame for key, frame in self.arranged.frames.items() if key in plan.blocks}

    def _sibling(self, key: int, parent: int | None) -> int | None:
        """The child of this parent that is, or holds, this block."""
        return next((each for each in self.plan.lineage(key) if self.plan.blocks[each].parent == parent), None)

    def _links_within(self, parent: int | None) -> dict[int, Edge]:
        edges = {}
        for link in self.plan.links:
            source, target = self._sibling(link.source, parent), self._sibling(link.target, parent)
            if source is not None and target is not None and source != target:
                label = sum((label.size for label in link.labels), 0j)
                label += max(len(link.labels) - 1, 0) * _BETWEEN_LABELS * self.gap * (1 + 1j)
                edges[link.key] = Edge(source, target, label=label, directed=link.directed)
        return edges

    def _flow(self, edges: list[Edge], otherwise: complex) -> complex:
        """The way that most links were drawn."""
        votes = 0
        for edge in edges:
            one, other = self.plan.blocks[edge.source].box, self.plan.blocks[edge.target].box
            votes += other.top > one.bottom or (not edge.directed and one.top > other.bottom)
            votes -= other.left > one.right or (not edge.directed and one.left > other.right)
        return DOWN if votes > 0 else RIGHT if votes < 0 else otherwise

    def _block(self, key: int, flow: complex) -> Arrangement:
        """A block and all within it, about its middle."""
        block = self.plan.blocks[key]
        if block.rigid or key not in self.plan.children:
            within = {each: other.box for each, other in self.plan.blocks.items() if key in self.plan.lineage(each)}
            return Arrangement(within).moved(-block.box.centre)
        arranged, contents = self._contents(key, flow)
        arranged.frames[key], title = container_round(block, contents, self.gap)
        if block.title:
            arranged.titles[key] = title
        return arranged.moved(-arranged.frames[key].centre)

    def _room_for(self, key: int, frame: Box) -> Box:
        room = Box.union([frame, *self.plan.blocks[key].attached_to(frame)])
        for loop in (link for link in self.plan.links if link.source == link.target == key):
            label = max((label.size.real for label in loop.labels), default=0)
            room = room._replace(right=room.right + _LOOP_ROOM * self.gap + label)
        return room

    def _contents(self, parent: int | None, outer_flow: complex) -> tuple[Arrangement, Box]:
        plan, edges = self.plan, self._links_within(parent)
        flow = plan.flow or self._flow(list(edges.values()), outer_flow)
        self.flows |= dict.fromkeys(edges, flow)
        insides = {key: self._block(key, flow) for key in plan.children[parent]}
        for link in plan.links:
            if edge := edges.get(link.key):
                leaving = _way_through(insides[edge.source], link.source, link.target, 1)
                arriving = _way_through(insides[edge.target], link.target, link.source, -1)
                edges[link.key] = edge._replace(offsets=(leaving, arriving))
        rooms = {key: self._room_for(key, inside.frames[key]) for key, inside in insides.items()}
        drawn = {key: plan.blocks[key].box.centre for key in insides}
        outsiders = {}
        if parent is not None and flow == outer_flow and self.layout is layered:
            for crossing, inner, outer, side in self._crossing_links(parent):
                sibling, stand_in = self._sibling(inner, parent), _OUTSIDER * side + outer
                assert sibling is not None
                box = plan.blocks[outer].box
                rooms[stand_in], drawn[stand_in] = self._room_for(outer, box.moved(-box.centre)), box.centre
                edge = Edge(sibling, stand_in, (_way_through(insides[sibling], inner, outer, side), 0j))
                edges[crossing], outsiders[stand_in] = edge if side > 0 else edge.reversed(), side
        joined = neighbours((edge.source, edge.target) for edge in edges.values())
        parts = []
        for keys in map(sorted, components(list(insides), joined.__getitem__)):
            level = Level(
                {key: rooms[key] for key in keys},
                drawn,
                [edge for edge in edges.values() if edge.source in keys],
                frozenset(key for key in keys if key in insides and plan.blocks[key].branches),
                self.gap,
                {key: outsiders[key] for key in keys if key in outsiders},
            )
            parts.append(_flowing(self.layout, level, flow))
        middles, box = self._side_by_side(parts, rooms, flow)
        arranged = Arrangement()
        for key, inside in insides.items():
            arranged.update(inside.moved(middles[key]))
        arranged.frames |= {key: Box.at(middles[key], 0, 0) for key in outsiders}
        return arranged, box

    def _crossing_links(self, container: int) -> Iterator[tuple[int, int, int, int]]:
        """Each arrow through its border, with the inner end, the outer end, and whether that is before or after."""
        for link in self.plan.links:
            for inner, outer, side in ((link.source, link.target, 1), (link.target, link.source, -1)):
                is_outside = container not in self.plan.lineage(outer) and outer not in self.plan.lineage(container)
                if link.directed and is_outside and self._sibling(inner, container) is not None:
                    yield link.key, inner, outer, side

    def _side_by_side(self, parts: list[Placed], rooms: dict[int, Box], flow: complex) -> Placed:
        """Unconnected parts stand in a line across the flow, so that links from outside can reach each."""
        across = _transposed(flow)

        def drawn(part: Placed, way: complex) -> float:
            boxes = (self.plan.blocks[key].box for key in part.middles if key in self.plan.blocks)
            return (Box.union(boxes).centre * way.conjugate()).real

        def span(box: Box, way: complex) -> float:
            return box.width if way == RIGHT else box.height

        are_single = all(len(part.middles.keys() & self.plan.blocks.keys()) == 1 for part in parts)
        count = len(parts) if len(parts) <= _LONGEST_ROW else math.ceil(math.sqrt(len(parts)))
        parts = sorted(parts, key=lambda part: (round(drawn(part, flow), 3), drawn(part, across)))
        middles, boxes, along = dict[int, complex](), [], 0.0
        for start in range(0, len(parts), count):
            row = sorted(parts[start : start + count], key=lambda part: drawn(part, across))
            depth, aside = max(span(part.box, flow) for part in row), 0.0
            for part in row:
                whole = Box.union([part.box, *(rooms[key].moved(middle) for key, middle in part.middles.items())])
                shift = (aside - (whole.corner * across.conjugate()).real) * across
                indent = (depth - span(part.box, flow)) / 2 if are_single else 0.0
                shift += (along + indent - (part.box.corner * flow.conjugate()).real) * flow
                middles |= {key: middle + shift for key, middle in part.middles.items()}
                boxes.append(part.box.moved(shift))
                aside += span(whole, across) + self.gap
            along += depth + self.gap
        return Placed(middles, Box.union(boxes))
