"""Shading becomes a tint over just what was shaded."""

import numpy as np
import pytest
import shapely

from benchmarks.breaches import breaches
from sketchapp.ink.geometry import Box, as_xy
from sketchapp.render import curves
from tests.test_clean import Page, ring


def hatch(box):
    return [box.places([share, share + 1j]) for share in np.linspace(0, 1, round(box.width / 10))]


def tinted(diagram, item):
    (tint,) = diagram.marks(item)
    assert tint.fill and not tint.width and not list(breaches(diagram))
    return shapely.Polygon(as_xy(curves.flattened(tint.curve)))


def test_a_hatched_cell_is_tinted_to_its_rules():
    page = Page()
    page.box(Box(0, 0, 300, 100), "table", [100, 100 + 100j], [200, 200 + 100j])
    shading = page.shape("shading", *hatch(Box(108, 9, 193, 90)))
    assert tinted(page.diagram(), shading).bounds == pytest.approx((100, 0, 200, 100), abs=2)


def test_a_patch_in_a_ring_does_not_spread_to_the_whole_ring():
    page = Page()
    page.shape("ellipse", ring(Box(0, 0, 300, 300)))
    shading = page.shape("shading", *hatch(Box(100, 100, 180, 190)))
    assert tinted(page.diagram(), shading).bounds == pytest.approx((100, 100, 180, 190), abs=6)


def test_hatching_over_words_may_cancel_them_so_it_stays_ink():
    page = Page()
    page.text("apples", 140 + 145j)
    shading = page.shape("shading", *hatch(Box(90, 125, 190, 165)))
    assert page.diagram().marks(shading) is None


def test_a_blot_and_a_couple_of_lines_are_no_tint():
    page = Page()
    blot = page.shape("shading", [complex(x, 40 * (x % 2)) for x in range(40)])
    pair = page.shape("shading", [200, 260 + 60j], [215, 275 + 60j])
    assert page.diagram().marks(blot) is None and page.diagram().marks(pair) is None
