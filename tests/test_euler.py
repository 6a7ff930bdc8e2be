"""Euler and Venn diagrams, from ink to what they say."""

from itertools import product
from random import Random

import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.document.sketch import FIRST_VERSION, Edit, Sketch
from sketchapp.document.sketch_file import whole_file
from sketchapp.engine.meaning import meaning_of
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import Box, as_xy, from_xy
from sketchapp.packs.euler import PACK
from sketchapp.packs.euler.regions import region_of, simplest
from sketchapp.packs.euler.zones import zones_of
from sketchapp.packs.logic.simulation import columns_of
from sketchapp.recognition.reading import Item, Reading
from sketchapp.render.curves import flattened
from tests.circuits import Bench
from tests.drawing import demo_ink, diagram_of, drawn, read

CENTRES = {"A": 400 + 300j, "B": 580 + 300j, "C": 490 + 450j}
A, B, C = (shapely.Point(centre.real, centre.imag).buffer(160) for centre in CENTRES.values())
FRAME = shapely.box(150, 80, 830, 680)


def venn():
    bench = Bench(pack="euler")
    bench.pen.box(490 + 380j, 680, 600)
    bench.name("U", 180 + 110j, 28)
    for (name, centre), place in zip(CENTRES.items(), (255 + 175j, 725 + 175j, 640 + 580j), strict=True):
        bench.pen.oval(centre, 320, 320)
        bench.name(name, place, 28)
    return bench


def hatch(pen, region, spacing=14, slope=1 - 1j):
    way = slope / abs(slope)
    for offset in np.arange(-600, 600, spacing):
        line = shapely.LineString(as_xy(490 + 380j + way * (np.array([-900, 900]) + 1j * offset)))
        for part in shapely.get_parts(line.intersection(region)):
            if part.length > 12:
                pen.lines(*from_xy(shapely.get_coordinates(part))[[0, -1]].tolist())


def explained(sketch, **inputs):
    return PACK.explain(diagram_of(sketch), inputs)


def ground_of(marks):
    return shapely.union_all([shapely.Polygon(as_xy(flattened(mark.curve))).buffer(0) for mark in marks])


def assert_about(ground, region):
    assert ground.symmetric_difference(region).area < 0.15 * region.area


def test_the_demos_relations():
    said = PACK.exports[".md"](diagram_of(read(demo_ink("euler"), "euler")))
    assert said.startswith("- A and B overlap\n- C is a subset of A\n- A and D are disjoint\n")


@pytest.mark.parametrize(
    ("region", "expression"),
    [
        (A & B, "A ∩ B"),
        ((A & B).buffer(7), "A ∩ B"),
        (A & (B | C), "A ∩ (B ∪ C)"),
        (A - B - C, "A − (B ∪ C)"),
        ((A ^ B) - C, None),
        (FRAME.buffer(-8) - A - B - C - shapely.box(150, 80, 290, 210), "(A ∪ B ∪ C)′"),
    ],
)
def test_shading_selects_the_zones_that_it_covers(region, expression):
    hatch((bench := venn()).pen, region)
    diagram = diagram_of(sketch := bench.sketch())
    if expression:
        assert f"Shaded: {expression}" in explained(sketch).lines
    if region.area < 60_000 and region != (A & B).buffer(7):
        assert_about(ground_of(mark for item in diagram.labelled("shading") for mark in diagram.marks(item)), region)


def test_two_coats_of_different_spacing_both_count():
    hatch((bench := venn()).pen, A & B, 8)
    hatch(bench.pen, B & C, 26, 1 + 1j)
    assert "Shaded: B ∩ (A ∪ C)" in explained(bench.sketch()).lines


def test_a_small_scribble_does_not_shade_all_that_is_outside_the_sets():
    hatch((bench := venn()).pen, shapely.box(200, 560, 250, 600), 5)
    assert not any(line.startswith("Shaded") for line in explained(bench.sketch()).lines)


def test_a_zone_that_is_partly_shaded_is_a_doubt():
    hatch((bench := venn()).pen, (A & B) | ((A - B - C) & shapely.box(340, 140, 500, 300)))
    with pytest.raises(SketchError, match="the zone in A only is only partly shaded"):
        meaning_of(bench.sketch(), sketchapp.load_pack("euler"), ".md", guess=False)


def test_shading_may_mean_empty_and_does_in_a_sketch_of_version_1(tmp_path):
    hatch((bench := venn()).pen, A & B)
    sketch = bench.sketch()
    assert "A and B overlap" in explained(sketch).lines
    older = sketch.copy()
    older.facts[FIRST_VERSION] = "1"
    sketch.apply(Edit("Choose", options={"euler.shading": "Empty"}))
    for each in (sketch, older):
        (tmp_path / "a.sketch").write_bytes(whole_file(each))
        lines = explained(next(sketchapp.read_pages(tmp_path / "a.sketch")).sketch).lines
        assert {"A and B are disjoint", "Nothing is in A and B only"} <= set(lines)


@pytest.mark.parametrize("written", ["A ∩ (B ∪ C)", "An(BuC)", "A ∩ (B U C) = {1}"])
def test_a_written_expression_lights_its_region(written):
    (bench := venn()).name(written, 490 + 740j)
    assert_about(ground_of(explained(bench.sketch()).overlay), A & (B | C))


def test_the_panels_field_lights_a_region_or_says_why_not():
    sketch = venn().sketch()
    assert_about(ground_of(explained(sketch, region="U - (A ∪ B)").overlay), FRAME - A - B)
    assert explained(sketch, region="A ∩ D").lines[0] == 'A ∩ D cannot be shown: "D" is not understood'


def test_members_and_counts_by_zone():
    bench = venn()
    for text, place in (("12", 330 + 270j), ("3", 490 + 235j), ("2, 5", 660 + 270j), ("30", 230 + 600j)):
        bench.name(text, place, 22)
    insight = explained(sketch := bench.sketch())
    assert {"In B only: 2, 5", "In no set: 30", "Counts: A has 2, B has 3, C has 0, U has 5"} <= set(insight.lines)
    assert ["B − (A ∪ C)", "2"] in insight.table
    sketch.apply(Edit("Choose", options={"euler.numbers": "Counts"}))
    assert "Counts: A has 15, B has 10, C has 0, U has 52" in explained(sketch).lines


def test_a_curve_of_any_shape_and_a_name_in_a_box():
    bench = Bench(pack="euler")
    bench.pen.curve(
        *(
            200
            + 200j
            + 90
            * np.array(
                [
                    0,
                    2,
                    4,
                    4.3 + 0.6j,
                    3.6 + 1j,
                    1.6 + 1j,
                    1.2 + 2j,
                    1.6 + 3j,
                    3.6 + 3j,
                    4.3 + 3.5j,
                    4 + 4j,
                    2 + 4j,
                    4j,
                    -0.3 + 2j,
                    0,
                ]
            )
        )
    )
    bench.name("A", 150 + 200j)
    bench.pen.oval(470 + 380j, 130, 90)
    bench.pen.box(680 + 380j, 50, 50)
    bench.name("B", 680 + 380j)
    bench.pen.lines(537 + 380j, 654 + 380j)
    diagram = diagram_of(sketch := bench.sketch())
    assert explained(sketch).lines == ["A and B are disjoint"]
    assert not shapely.intersects(*diagram.areas(diagram.labelled("set")).values())


def test_an_oval_is_never_shown_as_a_box():
    ring = np.exp(1j * np.linspace(0, 2 * np.pi, 24))
    ink = drawn(
        lambda pen: pen.curve(
            *(
                400
                + 300j
                + 150 * np.sign(ring.real) * abs(ring.real) ** 0.75
                + 60j * np.sign(ring.imag) * abs(ring.imag) ** 0.75
            )
        )
    )
    diagram = diagram_of(read(ink, "euler"))
    assert diagram.fitted(diagram.labelled("set")[0]).figure != "rectangle"


def test_each_diagram_on_a_page_has_its_own_sets():
    bench = Bench(pack="euler")
    for left, second in ((200, (130, 220)), (700, (20, 90))):
        bench.pen.oval(left + 300j, 240, 240)
        bench.name("A", left - 105 + 185j)
        bench.pen.oval(left + second[0] + 300j, second[1], second[1])
        bench.name("B", left + second[0] + second[1] * (0.3 - 0.5j) + 285j)
    assert [part.lines for part in explained(bench.sketch()).parts] == [["A and B overlap"], ["B is a subset of A"]]


def test_every_region_of_three_sets_has_an_expression_that_gives_it_back():
    sets, everything = columns_of("ABC")
    for region in range(everything + 1):
        assert region_of(simplest(region, sets, "U", everything), sets, "U", everything) == region
    for (first, one), (second, other) in product(sets.items(), repeat=2):
        assert simplest(one & ~other | one & other, sets, "U", everything) == first
        assert simplest(one & ~other, sets, "U", everything) == (f"{first} − {second}" if first != second else "∅")


def test_a_region_of_many_sets_has_one_too():
    sets, everything = columns_of("ABCDEF")
    region = Random(0).getrandbits(64) & Random(1).getrandbits(64) & Random(2).getrandbits(64)
    assert region_of(simplest(region, sets, "U", everything), sets, "U", everything) == region


def test_the_choice_is_made_in_the_panel_and_can_be_undone(driver):
    hatch((bench := venn()).pen, A & B, 24)
    driver.tap("Packs", "Euler diagram", "Close")
    driver.draw(bench.pen.strokes)
    driver.tap("What it means")
    driver.settle()
    driver.tap("Empty")
    driver.settle()
    assert (
        driver.sketch.options == {"euler.shading": "Empty"}
        and "A and B are disjoint" in driver.app.meaning.insight.lines
    )
    driver.tap("Undo")
    driver.settle()
    assert "Shaded: A ∩ B" in driver.app.meaning.insight.lines


@pytest.mark.parametrize(("name", "shaded"), [("venn", "A ∩ B"), ("venn-two-shadings", "B ∩ (A ∪ C)")])
def test_the_corpus_cases(shared, name, shaded):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{name}.jsonl")
    said = meaning_of(read(page.sketch.in_order(), "euler"), sketchapp.load_pack("euler"), ".md", guess=False)
    assert all(f"- {line}\n" in said for line in (f"Shaded: {shaded}", "U is the universe", "In no set: 7"))


@pytest.mark.parametrize("seed", range(12))
def test_clean_euler_curves_have_exactly_the_drawn_zones(seed):
    random = Random(seed)

    def draw(pen):
        for _ in range(4):
            box = Box.at(
                complex(random.uniform(0, 300), random.uniform(0, 300)),
                random.uniform(120, 330),
                random.uniform(120, 330),
            )
            knots = box.places([0.5, 0.15 + 0.1j, 0.5j, 0.1 + 0.88j, 0.5 + 1j, 0.8 + 0.8j, 1 + 0.5j, 0.9 + 0.1j, 0.5])
            pen.curve(*knots.tolist())

    sketch = Sketch(drawn(draw, seed))
    sketch.facts["pack"], sketch.reading = "euler", Reading(Item("shape", (key,), "set") for key in sketch.strokes)
    diagram, sets = diagram_of(sketch), list(sketch.reading)
    assert zones_of(diagram.areas(sets)).keys() == zones_of({item.key: diagram.drawn(item) for item in sets}).keys()
