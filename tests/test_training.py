"""The recipes' data, which needs the corpus and wordfreq but not PyTorch."""

from random import Random

import numpy as np
import pytest

from sketchapp.training.corpus import load_set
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
