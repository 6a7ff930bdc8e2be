"""Arranges a plan from start to finish: frames, then routes, then labels, then a free place on the page."""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from sketchapp.arranging.labels import LabelPlacer
from sketchapp.arranging.layers import layered
from sketchapp.arranging.nesting import Layout, Nest
from sketchapp.arranging.plan import DOWN, Arrangement, Plan
from sketchapp.arranging.routes import Router
from sketchapp.arranging.trees import neighbours, radial, tree
from sketchapp.ink.clusters import components
from sketchapp.ink.geometry import Box, as_line, as_xy
from sketchapp.render import curves

LAYOUTS: dict[str, Layout] = {"layered": layered, "tree": tree, "radial": radial}
_SPREADS = (1.0, 1.35, 1.8)  # of the usual gap; the next is tried if a label finds no room
_MOST_ROUNDS = 4
_CLEARANCE = 0.25  # of the gap, from whatever else is on the page
_MOST_PLACES_IN_RING = 48


def _graphs(plan: Plan) -> Iterator[Plan]:
    """The separate diagrams. A node that stands alone is none."""
    outermost = {key: list(plan.lineage(key))[-1] for key in plan.blocks}
    joined = neighbours((outermost[link.source], outermost[link.target]) for link in plan.links)
    for keys in map(set, components(plan.children.get(None, []), joined.__getitem__)):
        blocks = {key: block for key, block in plan.blocks.items() if outermost[key] in keys}
        links = [link for link in plan.links if link.source in blocks]
        if len(keys) > 1 or any(key in plan.children and not blocks[key].rigid for key in keys):
            yield replace(plan, blocks=blocks, links=links)


def _after(plan: Plan, nest: Nest) -> Plan:
    frames = nest.arranged.frames
    blocks = {
        key: replace(block, box=frames[key], attached=tuple(block.attached_to(frames[key])))
        for key, block in plan.blocks.items()
    }
    return replace(plan, blocks=blocks)


def _settled(plan: Plan, layout: Layout, gap: float) -> tuple[Nest, bool]:
    """A layout starts from where things are. Repeating it until it rests means that arranging again changes nothing.

    Also says whether it did come to rest.
    """
    nest = Nest(plan, layout, gap)
    for _ in range(_MOST_ROUNDS):
        frames = nest.arranged.frames
        nest = Nest(_after(plan, nest), layout, gap)
        if all(np.allclose(nest.arranged.frames[key], frame, atol=plan.pixel) for key, frame in frames.items()):
            return nest, True
    return nest, False


def _ever_wider(plan: Plan, layout: Layout) -> Iterator[Nest]:
    """A layout that will not rest at one spread is not waited for at the next."""
    rests = True
    for spread in _SPREADS:
        if rests:
            nest, rests = _settled(plan, layout, spread * plan.gap)
        else:
            nest = Nest(nest.plan, layout, spread * plan.gap)
        yield nest


def grounds(plan: Plan, arranged: Arrangement) -> list[shapely.Geometry]:
    """All that it covers: a container's outline, and the whole of any other node."""
    found = [course.line for course in arranged.routes.values()]
    boxes = [*arranged.titles.values(), *arranged.labels.values()]
    for key, frame in arranged.frames.items():
        block = plan.blocks[key]
        outline = block.outline_in(frame)
        if not block.unseen:
            found.append(
                as_line(outline) if key in plan.children else shapely.make_valid(shapely.Polygon(as_xy(outline)))
            )
        boxes += block.attached_to(frame)
    return [*found, *(shapely.box(*box) for box in boxes)]


def _arranged_graph(plan: Plan, layout: Layout) -> Arrangement:
    tries = []
    for nest in _ever_wider(plan, layout):
        arranged = nest.arranged
        arranged.routes = Router(plan, arranged, {} if layout is radial else nest.flows).routes
        placer = LabelPlacer(grounds(plan, arranged), plan.pixel)
        for link in plan.links:
            path = curves.flattened(arranged.routes[link.key].curve)
            arranged.labels |= {label.key: placer.place(label.size, path, label.along) for label in link.labels}
            if link.is_reversed:
                course = arranged.routes[link.key]
                arranged.routes[link.key] = course._replace(points=course.points[::-1])
        tries.append((placer.strays, arranged))
        if not placer.strays:
            break
    return min(tries, key=lambda each: each[0])[1]


def _free_shift(own: list[shapely.Geometry], taken: list[shapely.Geometry], start: complex, gap: float) -> complex:
    """The shift nearest to `start` that leaves these clear of what is taken, looked for in widening rings."""
    others, radius = shapely.STRtree(taken), 0.0
    while True:
        count = min(4 * math.ceil(math.tau * radius / gap / 4), _MOST_PLACES_IN_RING) or 1
        for shift in (start + cmath.rect(radius, math.tau * at / count) for at in range(count)):
            moved = shapely.transform(own, lambda xy: xy + (shift.real, shift.imag))  # noqa: B023 - called at once
            if not others.query(moved, "dwithin", _CLEARANCE * gap).size:
                return shift
        radius += max(gap / 2, radius / 8)


def arranged(plan: Plan, layout: str, others: Sequence[shapely.Geometry] = ()) -> Arrangement:
    """Each separate diagram stays about where it was, clear of the others and of whatever else is on the page."""
    if layout == "radial":
        plan = replace(plan, flow=DOWN, links=[link._replace(square=False) for link in plan.links])
    graphs, whole = list(_graphs(plan)), Arrangement()
    staying = {key: block.box for key, block in plan.blocks.items() if not any(key in each.blocks for each in graphs)}
    taken = [*others, *_covered(plan, Arrangement(staying))]
    for graph in graphs:
        fresh = _arranged_graph(graph, LAYOUTS[layout])
        start = Box.union(block.box for block in graph.blocks.values()).corner - Box.union(fresh.frames.values()).corner
        fresh = fresh.moved(_free_shift(_covered(graph, fresh), taken, start, graph.gap))
        taken += _covered(graph, fresh)
        whole.update(fresh)
    return whole


def _covered(plan: Plan, arranged: Arrangement) -> list[shapely.Geometry]:
    """With the insides of containers, so that nothing comes to lie in one."""
    insides = (frame for key, frame in arranged.frames.items() if key in plan.children and not plan.blocks[key].unseen)
    return [*grounds(plan, arranged), *(shapely.box(*frame) for frame in insides)]
