"""Heads are bound to their labels by name, and to the trunk that they were trained on."""

from dataclasses import replace
from random import Random

import numpy as np
import pytest

import sketchapp
from sketchapp.errors import SketchError
from sketchapp.ink.stroke import Stroke
from sketchapp.packs import bundled_packs
from sketchapp.recognition.graph import StrokeGraph
from sketchapp.recognition.heads import head_path, load_head
from sketchapp.recognition.models import trunk_name
from sketchapp.recognition.recogniser import Recogniser
from sketchapp.recognition.vocabulary import Role, Symbol
from tests.drawing import drawn, two_boxes


def labels_with(**changes):
    knowledge = sketchapp.load_pack().knowledge
    recogniser = Recogniser(replace(knowledge, vocabulary=replace(knowledge.vocabulary, **changes)))
    recogniser.update(drawn(two_boxes))
    return [item.label for item in recogniser.reading]


@pytest.mark.parametrize("pack", bundled_packs().values(), ids=bundled_packs())
def test_each_head_names_only_labels_that_its_pack_has(pack):
    assert set(load_head(pack.vocabulary.head).labels) <= set(pack.vocabulary.labels)  # a grammar gives the rest
    assert {"table", "underline", "strike", "brace", "shading", "cylinder", "other"} <= pack.vocabulary.symbols.keys()


def test_adding_and_reordering_symbols_changes_no_reading():
    symbols = bundled_packs()["general"].vocabulary.symbols
    shuffled = {"new": Symbol(Role.NODE), **dict(reversed(symbols.items()))}
    assert labels_with(symbols=shuffled) == ["rectangle", None, "rectangle", None, "arrow"]


def test_a_head_with_labels_that_its_pack_lacks_is_refused():
    with pytest.raises(SketchError, match="no symbol called 'process'"):
        labels_with(head="flowchart")


def test_a_head_of_another_trunk_is_refused(tmp_path):
    model = head_path("general").read_bytes()
    (tmp_path / "same.onnx").write_bytes(model)
    (tmp_path / "other.onnx").write_bytes(model.replace(trunk_name().encode(), b"0" * len(trunk_name())))
    assert "arrow" in labels_with(head=str(tmp_path / "same"))
    with pytest.raises(SketchError, match="another stroke network"):
        labels_with(head=str(tmp_path / "other"))


def hatching(count, random):
    starts = [complex(random.uniform(300, 360), random.uniform(300, 360)) for _ in range(count)]
    return [
        Stroke(at, np.linspace(start, start + random.uniform(40, 70) * (1 - 1j), 9)) for at, start in enumerate(starts)
    ]


def test_a_stroke_on_dense_hatching_touches_few_others():
    *pile, last = hatching(1500, Random(0))
    recogniser = Recogniser(sketchapp.load_pack().knowledge)
    recogniser.update(pile)
    assert sum(len(item.strokes) for item in recogniser.update([last]).items) <= 32
    assert len(recogniser.network.update([], [last.id])[1]) <= 32


@pytest.mark.parametrize("seed", range(3))
def test_a_pile_has_the_same_graph_however_it_came_to_be(seed):
    random, live, present = Random(seed), StrokeGraph(), {}
    pile = hatching(130, random)
    for some in (random.sample(pile, random.choice((1, 1, 1, 40))) for _ in range(60)):
        gone = [stroke.id for stroke in some if stroke.id in present and random.random() < 0.3]
        new = [stroke for stroke in some if stroke.id not in present]
        live.update(new, gone)
        present = {key: stroke for key, stroke in present.items() if key not in gone} | {each.id: each for each in new}
        (fresh := StrokeGraph()).update(list(present.values()), [])
        assert all(
            np.array_equal(*(graph.ids[graph.neighbours[graph.row_of[key]]] for graph in (live, fresh)))
            for key in present
        )
