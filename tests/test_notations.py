"""What holds for every notation that has a grammar."""

import cmath
from random import Random

import pytest

from sketchapp.engine.loading import best_pack
from sketchapp.recognition.vocabulary import Role
from tests.drawing import demo_ink, diagram_of, read, tidied
from tests.notations import export, moved

MEANINGS = {"uml": ".puml", "use-case": ".puml", "states": ".csv", "er": ".mmd", "sequence": ".puml"}


@pytest.mark.parametrize("pack", MEANINGS)
def test_auto_knows_the_notation(pack):
    assert best_pack(demo_ink(pack)) == pack


@pytest.mark.parametrize("pack", MEANINGS)
def test_dragging_and_tidying_leave_the_meaning_alone(pack):
    random, sketch = Random(pack), read(demo_ink(pack), pack)
    before = export(sketch, MEANINGS[pack], guess=True)
    for node in diagram_of(sketch).labelled("participant") or diagram_of(sketch).with_role(Role.NODE):
        shift = random.uniform(-60, 60) if pack == "sequence" else cmath.rect(260, random.uniform(0, 6.3))
        assert export(moved(sketch.copy(), node, shift), MEANINGS[pack], guess=True) == before, node.label
    tidied(sketch)
    assert export(sketch, MEANINGS[pack], guess=True) == before


def test_a_participant_takes_its_lifeline_and_bar_along():
    sketch = read(demo_ink("sequence"), "sequence")
    old = diagram_of(sketch)
    new = diagram_of(moved(sketch.copy(), old.labelled("participant")[1], 50))
    for item in (old.labelled("lifeline")[1], *old.labelled("activation")):
        assert [*new.box(new.reading.items[item.key])] == pytest.approx([*old.box(item).moved(50)], abs=1)
    assert new.traced(new.labelled("message")[0]).shaft[-1].real > 570
