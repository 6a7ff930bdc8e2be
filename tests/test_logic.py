"""Circuits, from ink to what they compute."""

import csv
import io
from itertools import combinations
from pathlib import Path
from random import Random

import numpy as np
import pytest
import shapely

import sketchapp
from sketchapp.beautify.claims import as_lines
from sketchapp.engine.meaning import meaning_of
from sketchapp.errors import SketchError
from sketchapp.ink.geometry import as_xy
from sketchapp.packs.boolean import ExpressionError, evaluate
from sketchapp.packs.logic import PACK
from sketchapp.packs.logic.circuit import Circuit, Gate
from sketchapp.packs.logic.page import circuits_of
from sketchapp.packs.logic.simulation import Simulation, columns_of
from sketchapp.render.curves import flattened
from tests import circuits
from tests.circuits import BAR, Bench, built
from tests.conftest import missing
from tests.drawing import demo_ink, diagram_of, read
from tests.editing import Desk
from tests.test_consumers import output

LOGISIM = Path("/usr/share/logisim/logisim.jar")


def export(sketch, suffix, guess=True):
    return meaning_of(sketch, sketchapp.load_pack("logic"), suffix, guess)


def column(sketch, name):
    return "".join(row[name] for row in csv.DictReader(io.StringIO(export(sketch, ".csv"))))


def explained(sketch, inputs=None):
    return PACK.explain(diagram_of(sketch), inputs or {})


def pulses(*held):
    """A cycle of the clock for each, with those inputs high."""
    return [moment for inputs in held for moment in (inputs, f"{inputs},CLK")]


def set_and_cleared(bench):
    circuits.register(bench, "D")
    bench.name("CLR", 362 + 362j, 14)
    bench.wire(362 + 470j, 362 + 380j)
    bench.name("B", 362 + 495j)


def gated_latch(bench):
    bench.flip_flop(300 + 200j, ("D", "EN"), wedge=False)
    bench.source("A", 180 + 235j, 300 + 235j)
    bench.source("B", 180 + 345j, 300 + 345j)
    bench.sink("Y", 430 + 235j, 540 + 235j)


def falling_edge(bench):
    bench.flip_flop(300 + 200j, "T")
    bench.pen.oval(291 + 290j, 17, 17)
    bench.source("1", 180 + 235j, 300 + 235j)
    bench.source("CLK", 180 + 290j, 282 + 290j)
    bench.sink("Y", 430 + 235j, 540 + 235j)


# The inputs that are high at each moment, and the outputs then, in alphabetical order.
RUNS = {
    "tied": ((circuits.tied_nand,), ["", "E"], "1 0"),
    "latch": ((circuits.latch,), ["S", "", "R", "", "S"], "10 10 01 01 10"),
    "counter": ((circuits.counter,), pulses(*[""] * 5), "000 100 100 010 010 110 110 001 001 101"),
    "D": ((circuits.register, "D"), pulses("A", "", "A"), "0 1 1 0 0 1"),
    "T": ((circuits.register, "T"), pulses("A", "", "A"), "0 1 1 1 1 0"),
    "JK": ((circuits.register, "JK"), pulses("A", "", "B", "A,B", "A,B"), "0 1 1 1 1 0 0 1 1 0"),
    "SR": ((circuits.register, "SR"), pulses("A", "", "B"), "0 1 1 1 1 0"),
    "clear": ((set_and_cleared,), ["A", "A,CLK", "A", "A,B", "A,B,CLK"], "0 1 1 0 0"),
    "gated": ((gated_latch,), ["A", "A,B", "A", "", "B"], "0 1 1 1 0"),
    "falling": ((falling_edge,), pulses("", "", ""), "0 0 1 1 0 0"),
    "multiplexer": ((circuits.multiplexer,), ["A", "B", "A,C", "B,C"], "1 0 0 1"),
    "upside down": ((circuits.multiplexer, "10"), ["A", "B", "A,C", "B,C"], "0 1 1 0"),
    "adder": ((circuits.block, "FA", ("S", "Co")), ["", "B", "A,C", "A,B,C"], "00 10 01 11"),
}


@pytest.fixture(params=RUNS)
def trial(request):
    drawing, moments, expected = RUNS[request.param]
    sketch = built(*drawing)
    (circuit,) = circuits_of(diagram_of(sketch))
    assert circuit.problems == []
    return sketch, circuit, moments, expected.split()


def test_the_simulation(trial):
    _, circuit, moments, expected = trial
    simulation, seen = Simulation(circuit), []
    for high in moments:
        simulation.apply(dict.fromkeys(high.split(","), 1))
        seen.append("".join(map(str, simulation.outputs.values())))
    assert seen == expected


def in_icarus(program, folder, verilog, inputs, outputs, moments):
    ports = [*(f"i[{at}]" for at in range(len(inputs))), *(f"o[{at}]" for at in range(outputs))]
    levels = ("".join(str(int(name in high.split(","))) for name in inputs) for high in moments)
    steps = "".join(f'i = {len(inputs)}\'b{bits}; #1 $display("%b", o);' for bits in levels)
    (folder / "all.v").write_text(
        f"{verilog}module bench; reg [0:{len(inputs) - 1}] i; wire [0:{outputs - 1}] o;"
        f"circuit c({', '.join(ports)}); initial begin {steps} end endmodule"
    )
    output(program("iverilog"), "-o", folder / "bench", folder / "all.v")
    return output(program("vvp"), folder / "bench").split()


def test_icarus_verilog(trial, program, tmp_path):
    sketch, circuit, moments, expected = trial
    assert in_icarus(program, tmp_path, export(sketch, ".v"), circuit.inputs, len(circuit.outputs), moments) == expected


@pytest.fixture(scope="module")
def logisim(program, tmp_path_factory):
    if not LOGISIM.exists():
        missing("Logisim")
    folder = tmp_path_factory.mktemp("logisim")
    output(program("javac"), "-cp", LOGISIM, "-d", folder, Path(__file__).with_name("DriveLogisim.java"))
    options = (
        "-Djava.awt.headless=true",
        "-Dfile.encoding=UTF-8",
        f"-Djava.util.prefs.userRoot={folder}",
        "-XX:TieredStopAtLevel=1",
    )
    return [program("java"), *options, "-cp", f"{LOGISIM}:{folder}", "DriveLogisim"]


def test_logisim(trial, logisim, tmp_path, monkeypatch):
    sketch, circuit, moments, expected = trial
    monkeypatch.setenv("LC_ALL", "C.UTF-8")
    (tmp_path / "out.circ").write_text(export(sketch, ".circ"), "utf-8")
    assert output(*logisim, tmp_path / "out.circ", ",".join(circuit.outputs), *moments).split() == expected


def test_a_block_of_unknown_workings_is_a_module_to_fill_in(program, tmp_path):
    sketch = built(circuits.block, "ALU", ("z", "v"))
    assert explained(sketch).lines[0] == "ALU takes a, b, c and gives z, v"
    verilog = export(sketch, ".v").replace("// The drawing", "assign z = a & c, v = b; //")
    assert in_icarus(program, tmp_path, verilog, "ABC", 2, ["A,C", "B"]) == ["10", "01"]
    with pytest.raises(SketchError, match='block, "ALU", whose workings are not known'):
        export(sketch, ".csv")


def test_a_race_and_a_ring_are_unknown():
    (latch,) = circuits_of(diagram_of(built(circuits.latch)))
    (simulation := Simulation(latch)).apply({"R": 1, "S": 1})
    simulation.apply({})
    assert simulation.outputs == {"Q": None, "Q" + BAR: None}
    ring = Simulation(Circuit({1: Gate("and", True, (0, 1))}, sources={0: "E"}, outputs={"Y": 1}))
    assert ring.outputs == {"Y": 1}
    ring.apply({"E": 1})
    assert ring.outputs == {"Y": None}


def test_stepping_the_clock_counts_and_draws_the_timing():
    sketch, inputs = built(circuits.counter), {}

    def press(text):
        (row,) = explained(sketch, inputs).controls
        inputs.update(next(button.sets for button in row.buttons if button.text == text))
        return explained(sketch, inputs)

    for _ in range(3):
        insight = press("Step clock")
    assert insight.lines == ["Q0 is now 1", "Q1 is now 1", "Q2 is now 0"]
    waves = [mark.curve for mark in insight.pictures[0] if getattr(mark, "width", 0) > 1]
    assert [np.count_nonzero(np.diff(wave.imag)) for wave in waves] == [6, 3, 1, 0]
    assert press("Back").lines[:2] == ["Q0 is now 0", "Q1 is now 1"]


def test_a_fault_in_one_circuit_stops_only_that_one():
    bench = Bench()
    bench.simple("xor", 300 + 150j)
    nose = bench.gate("and", 300 + 500j)
    bench.source("C", 180 + 478j, 300 + 478j)
    bench.sink("Z", nose, nose + 90)
    sketch = bench.sketch()
    sound, faulty = explained(sketch).parts
    assert sound.lines[0] == "Y = A ⊕ B" and [each.message for each in faulty.problems] == [
        "AND gate has a loose input"
    ]
    header, first, *_ = csv.reader(io.StringIO(export(sketch, ".csv")))
    assert header[:3] == ["A", "B", "Y"] and header[3].startswith("Z left out") and first == ["0", "0", "0", "?"]
    assert "// Z left out, as the circuit is incomplete: AND gate has a loose input" in export(sketch, ".v")


def test_circuits_are_joined_by_a_name_that_only_one_drives():
    bench = Bench()
    bench.simple("and", 300 + 150j, "ABX")
    bench.simple("or", 300 + 500j, "XCY")
    assert column(bench.sketch(), "Y") == "01010111"


def test_wires_join_where_one_ends_and_not_where_they_cross():
    bench = Bench()
    for name, x in (("A", 150), ("B", 210)):
        bench.name(name, x + 75j)
        bench.wire(x + 100j, x + 520j)
    for label, name, y in (("and", "X", 200j), ("or", "Y", 400j)):
        nose = bench.gate(label, 400 + y)
        bench.wire(150 + y - 22j, 400 + y - 22j)
        bench.wire(210 + y + 22j, 400 + y + 22j)
        bench.sink(name, nose, nose + 80)
    sketch = bench.sketch()
    assert (column(sketch, "X"), column(sketch, "Y")) == ("0001", "0111")
    diagram = diagram_of(sketch)
    assert sorted(len(diagram.wires(net).junctions) for net in diagram.labelled("wire")) == [0, 0, 2, 2]


def assert_clean_nets_are_the_drawn_ones(diagram):
    """Each is in one piece, reaches each of its parts, and has no dot or end on another."""
    nets = {net: diagram.wires(net) for net in diagram.labelled("wire")}
    for net, wires in nets.items():
        lines = as_lines(wires.lines)
        assert lines.buffer(0.1).geom_type == "Polygon"
        for part in (part for part in diagram.reading.linked(net) if not part.is_text and diagram.marks(part)):
            assert lines.dwithin(as_lines([flattened(mark.curve) for mark in diagram.marks(part)]), 1)
    for one, other in combinations(nets.values(), 2):
        for own, theirs in ((one, other), (other, one)):
            stops = np.array([*own.junctions, *(end for line in own.lines for end in line[[0, -1]])])
            assert as_lines(theirs.lines).distance(shapely.multipoints(as_xy(stops))) > 2


@pytest.mark.parametrize("seed", range(1, 4))
@pytest.mark.parametrize(("draw", "dots"), [(circuits.tied_nand, 1), (circuits.latch, 2), (circuits.counter, 2)])
def test_the_clean_drawing_has_exactly_the_drawn_nets(draw, dots, seed):
    diagram = diagram_of(built(draw, seed=seed))
    assert_clean_nets_are_the_drawn_ones(diagram)
    assert sum(len(diagram.wires(net).junctions) for net in diagram.labelled("wire")) == dots


def test_the_names_of_pins_stay_at_their_pins():
    diagram = diagram_of(built(circuits.register, "JK"))
    for text in (item for item in diagram.reading if item.is_text):
        assert abs(diagram.marks(text)[0].box.centre - diagram.box(text).centre) < 10


@pytest.mark.parametrize(
    ("written", "agrees"),
    [
        ("Y = A'B + AB'", True),
        (r"$Y=\overline{A}B+A\overline{B}$", True),
        (r"$Y=(A+B)\overline{AB}$", True),
        (r"$Y=(A+B)\overline{A}\overline{B}$", False),
        ("Y(A, B) = a xor b", True),
        ("Y = A + B", False),
    ],
)
def test_a_written_expression_is_checked(written, agrees):
    bench = Bench()
    bench.simple("xor", 300 + 150j)
    bench.name(written, 350 + 330j)
    insight = explained(bench.sketch())
    assert (insight.lines[-1].endswith("agrees with the circuit"), len(insight.problems)) == (agrees, not agrees)
    if written == "Y = A + B":
        assert insight.problems[0].message == "Y = A + B gives 1 where A = 1, B = 1, but the circuit gives 0"


@pytest.mark.parametrize(
    ("last", "said"), [("110", "The table agrees"), ("111", "The table has Y = 1 where A = 1, B = 1")]
)
def test_a_written_table_is_checked(last, said):
    bench = Bench()
    bench.simple("xor", 300 + 150j)
    for row, cells in enumerate(("BAY", "OO0", "011", "10l", last)):
        for place, cell in enumerate(cells):
            bench.name(cell, complex(700 + 60 * place, 100 + 45 * row))
    bench.wire(670 + 123j, 850 + 123j)
    bench.wire(790 + 80j, 790 + 300j)
    insight = explained(bench.sketch())
    assert [*insight.lines, *(problem.message for problem in insight.problems)][-1].startswith(said)


@pytest.mark.parametrize("seed", range(20))
def test_expressions_mean_what_python_makes_of_them(seed):
    random, (values, ones) = Random(seed), columns_of(["A", "B1", "Cin"])

    def term(depth):
        if not depth:
            return (name := random.choice(list(values))), name
        (left, python_left), (right, python_right) = term(depth - 1), term(random.randrange(depth))
        sign, python = random.choice([("+", "|"), ("∨", "|"), ("", "&"), ("·", "&"), ("⊕", "^"), ("-", "&~")])
        before, after = random.choice([("", ""), ("¬", ""), ("", "'")])
        return (
            f"{before}({left}{sign}{right}){after}",
            f"{'~' * bool(before + after)}({python_left}{python}{python_right})",
        )

    written, python = term(3)
    assert evaluate(written, values, ones) == eval(python, dict(values)) & ones


@pytest.mark.parametrize("written", ["", "A +", "(A", "A)", "A + Q", "(" * 390, "A" * 500])
def test_a_bad_expression_says_so(written):
    with pytest.raises(ExpressionError):
        evaluate(written, {"A": 1}, 3)


def case(shared, name):
    (page,) = sketchapp.read_pages(shared / "cases" / f"{name}.jsonl")
    return read(page.sketch.in_order(), "logic")


def test_the_corpus_cases(shared, program, tmp_path):
    assert export(case(shared, "tied-nand"), ".csv", guess=False) == "A,Y\n0,1\n1,0\n"
    indexed = csv.reader(io.StringIO(export(case(shared, "indexed-names"), ".csv", guess=False)))
    assert " ".join(next(indexed)) == "A0 A1 B0 B1 D0 D1 X1 X2 Q1 S0 S1 Y3"
    adder = case(shared, "student-adder")
    assert (column(adder, "Cout"), column(adder, "sum")) == ("00010111", "01101001")
    assert_clean_nets_are_the_drawn_ones(diagram_of(adder))
    latch, counter = (export(case(shared, name), ".v", guess=False) for name in ("latch", "counter"))
    assert in_icarus(program, tmp_path, latch, "RS", 2, ["S", "", "R", ""]) == ["10", "10", "01", "01"]
    assert in_icarus(program, tmp_path, counter, ["CLK"], 2, pulses(*[""] * 4))[1::2] == ["10", "01", "11", "00"]


@pytest.mark.parametrize("name", ["latch", "JK", "upside down", "adder", "tied"])
def test_moving_and_resizing_change_nothing_that_a_circuit_does(name):
    desk = Desk(built(*RUNS[name][0]), seed=len(name))
    before = export(desk.sketch, ".v")
    for action in (desk.move, desk.resize, desk.move, desk.scale, desk.move, desk.resize):
        action()
        assert export(desk.sketch, ".v") == before


def test_wired_gates_claim_a_page_and_boxes_do_not():
    assert PACK.fit(diagram_of(built(circuits.latch))) > 0.99
    assert PACK.fit(diagram_of(read(demo_ink("flowchart"), "logic"))) == 0
