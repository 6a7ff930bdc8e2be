"""The geometry of Tidy and Arrange, on made-up plans."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest
import shapely

from sketchapp.arranging.evening import Piece, evened
from sketchapp.arranging.labels import LabelPlacer
from sketchapp.arranging.plan import Block, Label, Link, Plan
from sketchapp.arranging.whole import LAYOUTS, arranged
from sketchapp.ink.geometry import Box, as_line, distances_to

DIAMOND = np.array([0.5, 1 + 0.5j, 0.5 + 1j, 0.5j, 0.5])


def some_plan(seed):
    """Up to ten nodes, some in containers that may be nested, with loops, twins and labels."""
    rng = random.Random(seed)
    containers = range(100, 100 + rng.randrange(3))
    blocks = {}
    for key in range(rng.randrange(3, 11)):
        box = Box.at(complex(rng.uniform(0, 900), rng.uniform(0, 900)), rng.uniform(60, 180), rng.uniform(40, 90))
        parent = containers[key] if key < len(containers) else rng.choice([None, None, *containers])
        blocks[key] = Block(box, parent, DIAMOND, branches=True) if rng.random() < 0.2 else Block(box, parent)
    leaves = list(blocks)
    for key in reversed(containers):
        box = Box.union(block.box for block in blocks.values() if block.parent == key).grown(30)
        blocks[key] = Block(box, key - 1 if key > 100 and rng.random() < 0.4 else None, title=90 + 20j)
    pairs = [(rng.randrange(key), key) for key in leaves[1:]] + [
        rng.choices(leaves, k=2) for _ in range(rng.randrange(4))
    ]
    links = [
        Link(200 + at, *pair, labels=(Label(300 + at, rng.uniform(20, 130) + 20j),) * (rng.random() < 0.5))
        for at, pair in enumerate(pairs)
    ]
    return Plan(blocks, links)


def after(plan, done):
    return replace(plan, blocks={key: replace(block, box=done.frames[key]) for key, block in plan.blocks.items()})


def chain(*places, **more):
    blocks = {key: Block(Box.at(place, 120, 60)) for key, place in enumerate(places)}
    return Plan(blocks, [Link(10 + key, key, key + 1, **more) for key in range(len(places) - 1)])


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(12))
def test_containers_hold_what_they_held_and_nothing_lies_on_anything(layout, seed):
    plan = some_plan(seed)
    done = arranged(plan, layout)
    for one, other in itertools.permutations(plan.blocks, 2):
        if one in plan.lineage(other):
            assert done.frames[one].grown(-5).encloses(done.frames[other])
        elif other not in plan.lineage(one):
            assert not done.frames[one].meets(done.frames[other])
    outlines = {key: block.outline_in(done.frames[key]) for key, block in plan.blocks.items()}
    areas = [shapely.Polygon(as_line(outline)) for key, outline in outlines.items() if key not in plan.children]
    for link in plan.links:
        route = done.routes[link.key]
        for end, tip in ((link.source, route.points[:1]), (link.target, route.points[-1:])):
            assert distances_to(outlines[end], tip)[0] < 0.01
        assert not shapely.intersects(route.line, shapely.buffer(areas, -3)).any()
    lines = [*(route.line for route in done.routes.values()), *map(as_line, outlines.values())]
    labels = [shapely.box(*box) for box in (*done.labels.values(), *done.titles.values())]
    assert len(done.labels) == sum(len(link.labels) for link in plan.links)
    for at, label in enumerate(labels):
        assert not shapely.intersects(label, [*lines, *areas, *labels[:at]]).any()


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("seed", range(6))
def test_arranging_again_changes_nothing(layout, seed):
    plan = some_plan(seed)
    done = arranged(plan, layout)
    again = arranged(after(plan, done), layout)
    assert all(np.allclose(again.frames[key], frame, atol=0.01) for key, frame in done.frames.items())


@pytest.mark.parametrize("way", [1, 1j])
def test_a_chain_is_straight_and_flows_the_way_it_was_drawn(way):
    done = arranged(chain(0j, (300 + 20j) * way, (520 - 25j) * way), "layered")
    steps = np.diff([done.frames[key].centre for key in range(3)]) / way
    assert np.allclose(steps.imag, 0) and (steps.real > 0).all()
    assert [len(route.points) for route in done.routes.values()] == [2, 2]


def test_a_long_label_gets_room_on_its_link():
    plan = chain(0j, 200 + 0j, labels=(Label(20, 300 + 20j),))
    done = arranged(plan, "layered")
    assert done.frames[0].right < done.labels[20].left < done.labels[20].right < done.frames[1].left
    assert done.routes[10].line.distance(shapely.box(*done.labels[20])) < 10


def test_a_tree_keeps_its_order_and_its_parent_stands_over_the_middle():
    places = [300 + 0j, 500 + 200j, 100 + 200j, 320 + 200j]
    plan = replace(chain(*places), links=[Link(10 + key, 0, key) for key in (1, 2, 3)])
    frames = arranged(plan, "tree").frames
    assert frames[2].right < frames[3].left < frames[1].left
    assert frames[0].centre.real == pytest.approx(frames[3].centre.real)


def test_links_through_a_container_s_border_run_straight():
    blocks = {9: Block(Box(200, -200, 400, 200), title=80 + 20j)}
    blocks |= {key: Block(Box.at(300 + y, 100, 40), 9) for key, y in ((0, -100j), (1, 100j))}
    blocks |= {key: Block(Box.at(700 + y, 100, 150)) for key, y in ((2, -130j), (3, 120j))}
    done = arranged(Plan(blocks, [Link(10, 0, 2), Link(11, 1, 3)]), "layered")
    assert [done.frames[key].centre.imag for key in (0, 1)] == pytest.approx(
        [done.frames[key].centre.imag for key in (2, 3)]
    )


def test_a_diagram_keeps_off_whatever_else_is_on_the_page():
    plan = chain(0j, 300 + 100j, 600 + 200j)
    in_the_way = shapely.box(*arranged(plan, "layered").frames[1])
    assert not any(
        in_the_way.intersects(shapely.box(*box)) for box in arranged(plan, "layered", [in_the_way]).frames.values()
    )


def test_a_pinned_end_keeps_its_place_in_its_node():
    done = arranged(chain(0j, 300 + 90j, pins=(0.8 + 0.25j, None)), "layered")
    assert done.routes[10].points[0] == pytest.approx(done.frames[0].places([0.8 + 0.25j])[0], abs=0.01)


def test_a_link_pinned_to_the_far_side_goes_round_its_own_node():
    done = arranged(chain(0j, 300 + 0j, pins=(0.5j, None), square=False), "layered")
    assert not done.routes[10].line.intersects(shapely.box(*done.frames[0].grown(-1)))


def crossings(done):
    return sum(one.line.crosses(other.line) for one, other in itertools.combinations(done.routes.values(), 2))


def test_routes_that_cross_are_found_again():
    assert crossings(arranged(some_plan(11), "layered")) == 0
    links = [Link(10 + at, *pair, square=False) for at, pair in enumerate(itertools.combinations(range(4), 2))]
    assert crossings(arranged(replace(chain(0j, 200j, 400j, 600j), links=links), "layered")) <= 1


def test_a_label_with_no_room_by_its_link_goes_to_the_nearest_free_place():
    path, wall = np.array([0, 100 + 0j]), shapely.box(-200, -30, 300, 80)
    placer = LabelPlacer([as_line(path), wall], 1.0)
    assert -60 < placer.place(40 + 20j, path, 0.5).bottom < -30 and placer.strays == 1


def test_evening_keeps_a_container_round_its_contents_and_a_label_within_its_node():
    pieces = {
        0: Piece(Box(0, 0, 500, 200)),
        1: Piece(Box(30, 60, 150, 120), parent=0),
        2: Piece(Box(300, 70, 460, 140), parent=0, least=155 + 30j),
    }
    frames = evened(pieces, lambda frames: set())
    assert frames[1].width == frames[2].width == 155 and frames[1].top == pytest.approx(frames[2].top)
    assert frames[1].left - frames[0].left == pytest.approx(frames[0].right - frames[2].right)


def test_evening_leaves_a_node_that_would_clash():
    pieces = {key: Piece(Box.at(200 * key + 6j * key, 100, 60)) for key in range(3)}
    frames = evened(pieces, lambda frames: {2} if frames[2] != pieces[2].box else set())
    assert frames[2] == pieces[2].box and frames[0].top == frames[1].top


@pytest.mark.parametrize("layout", LAYOUTS)
def test_links_may_end_on_a_container_from_outside_or_from_within(layout):
    blocks = {9: Block(Box(0, 0, 500, 200)), 2: Block(Box.at(800 + 100j, 100, 50))}
    blocks |= {key: Block(Box.at(100 + 250 * key + 100j, 100, 50), 9) for key in (0, 1)}
    links = [Link(10, 0, 1), Link(11, 9, 2), Link(12, 9, 0), Link(13, 9, 9)]
    done = arranged(Plan(blocks, links), layout)
    for link in links:
        for end, tip in (
            (link.source, done.routes[link.key].points[:1]),
            (link.target, done.routes[link.key].points[-1:]),
        ):
            assert distances_to(blocks[end].outline_in(done.frames[end]), tip)[0] < 0.01
    assert shapely.box(*done.frames[9].grown(0.01)).contains(done.routes[12].line)
