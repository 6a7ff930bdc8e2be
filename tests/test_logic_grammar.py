"""The logic grammar, given readings that are wrong in the ways that the network's can be."""

from dataclasses import replace

import pytest

import sketchapp
from sketchapp.ink.stroke import box_around
from sketchapp.packs.logic import PACK
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item
from sketchapp.recognition.recogniser import Recogniser
from tests import circuits
from tests.circuits import Bench


def mended_drawing(bench, misread):
    """`misread` gives a label for each of some groups of strokes. The rest are as the network has them."""
    bare = replace(PACK.vocabulary, grammar=None)
    recogniser = Recogniser(replace(sketchapp.load_pack("logic").knowledge, vocabulary=bare))
    recogniser.update(bench.pen.strokes, corrected=bench.said)
    drawing = Drawing(recogniser.reading, recogniser.strokes, bare, recogniser)
    for strokes, label in misread.items():
        assert drawing.put(Item("shape", strokes, label, confidence=0.5))
    PACK.vocabulary.grammar.mend(drawing)
    return drawing


def mended(bench, misread):
    return {item.strokes: item.label for item in mended_drawing(bench, misread).shapes()}


@pytest.mark.parametrize(
    ("drawn", "strokes", "misread"),
    [
        ("xor", (0, 1, 2, 3), {(0, 1, 2, 3): "or"}),
        ("or", (0, 1, 2), {(0, 1, 2): "xor"}),
        ("and", (0, 1), {(0, 1): "nand"}),
        ("nand", (0, 1, 2), {(0, 1, 2): "and"}),
        ("nand", (0, 1, 2), {(0, 1): "and", (2,): "bubble"}),
        ("nand", (0, 1, 2), {(0, 1, 2): "not"}),
        ("nor", (0, 1, 2, 3), {(0, 1, 2, 3): "other"}),
    ],
)
def test_a_gate_is_what_its_anatomy_says(drawn, strokes, misread):
    (bench := Bench()).simple(drawn, 300 + 200j)
    assert mended(bench, misread)[strokes] == drawn


def test_a_fork_is_one_net_whatever_its_pieces_were_read_as():
    circuits.tied_nand(bench := Bench())
    stem = bench.said[0].strokes[-1] + 1
    for label in ("wire", "other", "line", "and", "nand"):
        assert mended(bench, {(3,): label, (stem,): "wire"})[3, stem] == "wire"


@pytest.mark.parametrize(
    ("rise", "width", "is_its_bar"), [(22, 26, True), (28, 26, True), (50, 26, False), (28, 110, False)]
)
def test_a_lone_flat_stroke_close_over_a_name_is_its_bar(rise, width, is_its_bar):
    (bench := Bench()).simple("or", 300 + 200j)
    name = box_around(bench.pen.strokes[at] for at in bench.said[0].strokes)
    bench.pen.lines(*(name.centre - 1j * rise + way for way in (-width / 2, width / 2)))
    bar = (bench.pen.strokes[-1].id,)
    bench.said.clear()
    assert (bar not in mended(bench, {bar: "line"})) == is_its_bar


def test_wires_that_only_cross_are_parted():
    circuits.latch(bench := Bench())
    first, second = (stroke.id for stroke in bench.pen.strokes[-2:])
    nets = [strokes for strokes, label in mended(bench, {(first, second): "wire"}).items() if label == "wire"]
    assert sorted((first in net, second in net) for net in nets if len(net) == 2) == [(False, True), (True, False)]


def test_a_flip_flop_is_taken_out_of_the_wire_that_loops_round_it():
    circuits.counter(bench := Bench(), 1)
    loop = max(bench.pen.strokes, key=lambda stroke: stroke.box.diagonal).id
    found = mended(bench, {(0, loop): "box", (1,): "other"})
    assert (found[0, 1], found[(loop,)]) == ("flip-flop", "wire")


def test_a_wire_from_one_pin_of_a_block_to_another_is_sure():
    circuits.counter(bench := Bench(), 1)
    loop = (max(bench.pen.strokes, key=lambda stroke: stroke.box.diagonal).id,)
    assert mended_drawing(bench, {loop: "wire"}).reading.item_of(loop[0]).confidence > 0.9


def test_a_gate_with_three_inputs_is_no_multiplexer():
    bench = Bench()
    bench.pen.lines(300 + 150j, 370 + 170j, 375 + 230j, 300 + 250j, 300 + 150j)
    for name, y in zip("ABC", (170j, 200j, 230j), strict=True):
        bench.source(name, 180 + y, 300 + y)
    bench.sink("Y", 375 + 200j, 470 + 200j)
    assert mended(bench, {(0,): "and"})[(0,)] == "and"


def test_a_name_may_stand_at_a_gates_nose():
    nose = (bench := Bench()).gate("or", 300 + 200j)
    bench.source("A", 180 + 178j, 300 + 178j)
    bench.source("B", 180 + 222j, 300 + 222j)
    bench.name("F", nose + 16)
    diagram = sketchapp.load_pack("logic").diagram(bench.sketch())
    assert PACK.explain(diagram, {}).lines[0] == "F = A + B"
