"""The recipes' data. Most of it needs the corpus and wordfreq but not PyTorch."""

from random import Random

import numpy as np
import pytest

from sketchapp.training.composer.borrowing import Lenders
from sketchapp.training.corpus import LabelledPage, load_set
from tests.conftest import missing


@pytest.fixture(scope="module")
def sets(shared):
    try:
        from sketchapp.training.strokes.batches import SETS
    except ImportError:
        missing("wordfreq")
    return {
        name: load_set(shared / "ink", name, "dev")
        for name in SETS
        if (shared / "ink" / f"{name}.dev.jsonl.xz").exists()
    }


def test_every_kind_of_composed_page_labels_each_stroke_once(sets):
    from sketchapp.training.composer.bank import Bank
    from sketchapp.training.composer.compose import KINDS, compose

    bank = Bank(random := Random(0), sets)
    for page in (compose(random, bank, kind) for kind in KINDS for _ in range(10)):
        assert sorted(stroke for item in page.items for stroke in item["strokes"]) == list(range(len(page.paths)))
        assert np.isfinite(np.concatenate(page.paths)).all()


def test_batches_follow_from_the_seed(sets):
    from sketchapp.training.strokes.batches import Batches

    first, second = (next(Batches(sets, Random(3)).stream(300, 1)) for _ in range(2))
    assert len(first.strokes) == 300 and all(map(np.array_equal, first, second))


def test_composed_text_never_repeats_a_banned_phrase(sets):
    from sketchapp.training.handwriting.phrases import Phrases, squashed

    phrases = Phrases(Random(0), ["start", "stop"], frozenset({"start"}))
    made = {squashed(phrases.label()) for _ in range(2000)}
    assert "stop" in made and "start" not in made


BOW = 20 * np.exp(1j * np.linspace(2, 4.3, 30))  # like a "("
RING = 15 * np.exp(1j * np.linspace(0, 2 * np.pi, 40))


@pytest.mark.parametrize("seed", range(5))
def test_a_borrowed_stroke_has_the_form_and_place_of_the_one_that_it_replaces(seed):
    lenders, bracket = Lenders([BOW] * 70 + [RING] * 70), 300 + 200j - 2 * BOW[::4]
    borrowed = lenders.lookalike(bracket, Random(seed))
    assert len(borrowed) == len(BOW)
    assert np.abs(borrowed[:, None] - bracket).min(axis=0).max() < 3


def test_a_stroke_that_nobody_has_written_the_like_of_is_kept():
    assert Lenders([RING] * 70).lookalike(BOW, Random(0)) is BOW


@pytest.mark.parametrize(("label", "is_swapped"), [("ellipse", True), ("hexagon", False)])
def test_a_figure_that_a_like_stroke_would_change_is_never_reinked(label, is_swapped):
    hexagon = 20 * np.exp(1j * np.linspace(0, 2 * np.pi, 7))
    page, lenders = LabelledPage([hexagon], [{"kind": "shape", "label": label, "strokes": [0]}]), Lenders([RING] * 70)
    assert any(lenders.reinked(page, Random(seed)).paths[0] is not hexagon for seed in range(10)) == is_swapped


def test_a_shape_is_sometimes_drawn_in_the_middle_of_the_line_beside_it(sets):
    from sketchapp.training.strokes.orders import drawing_order

    letters = [RING + 40 * at for at in range(6)]
    items = [{"kind": "text", "strokes": list(range(6))}, {"kind": "shape", "label": "underline", "strokes": [6]}]
    page = LabelledPage([*letters, np.array([25 + 20j, 55 + 20j])], items)
    orders = [drawing_order(page, Random(seed)).tolist() for seed in range(20)]
    assert [0, 1, 6, 2, 3, 4, 5] in orders and list(range(7)) in orders
