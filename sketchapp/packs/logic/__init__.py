"""Logic circuits."""

from sketchapp.packs.demo_pen import DemoPen
from sketchapp.packs.logic.circuit import CONSTANTS, circuit_of
from sketchapp.packs.logic.reports import as_csv, as_verilog, expressions, truth_table
from sketchapp.packs.logic.wiring import LogicDiagram
from sketchapp.packs.pack import MATHS, Inputs, Insight, Pack, Switch
from sketchapp.recognition.figures import with_general
from sketchapp.recognition.vocabulary import OTHER, Role, Symbol, Vocabulary
from sketchapp.render import curves
from sketchapp.render.scene import Line, Mark

_HIGH = "#16a34a"
_MOST_SHOWN = 6  # inputs in the table beside the sketch
_HOW = {
    "and": "a flat back and a round nose", "or": "a hollow back and a pointed nose", "not": "a triangle with a bubble",
    "nand": "AND with a bubble", "nor": "OR with a bubble", "xor": "OR with a second back", "xnor": "XOR with a bubble",
}  # fmt: skip
_PIN_NAMES = frozenset({"cin", "cout", "sum", "carry", "clk", "rst", "reset", "sel", "vcc", "vdd", "gnd"})
SYMBOLS = {
    **{gate: Symbol(Role.NODE, how=how) for gate, how in _HOW.items()},
    "bubble": Symbol(Role.NODE, ("ellipse",), movable=False, how="inverts an input"),
    "box": Symbol(Role.NODE, ("rectangle",), how="round a name, if you like"),
    "wire": Symbol(Role.NET, ("line",), how="name its end, or write 0 or 1; a bar over a name inverts it"),
    OTHER: Symbol(Role.DRAWING),
}


def explain(diagram: LogicDiagram, switched_on: Inputs) -> Insight:
    circuit = circuit_of(diagram)
    if circuit.problems or not circuit.outputs:
        return Insight(problems=circuit.problems)
    inputs = {name: int(name in switched_on) for name in circuit.inputs}
    overlay: list[Mark] = []
    for signal, value in circuit.signals(inputs).items():
        net = diagram.reading.items[signal]
        if value and net.label == "wire":
            runs = wires[0] if diagram.marks(net) and (wires := diagram.wires(net)) else diagram.runs(net)
            overlay += [Line(curves.polyline(run), 3.5 * diagram.pixel(net), _HIGH) for run in runs]
    switches = []
    for signal, name in circuit.sources.items():
        net = diagram.reading.items[signal]
        box = diagram.box(
            next((item for item in diagram.reading.linked(net) if item.is_text or item.label == "box"), net)
        )
        if name.text not in CONSTANTS:
            switches.append(Switch(name.text, complex(box.left, box.centre.imag), name.text in switched_on))
    values = [f"{name} is now {value}" for name, value in zip(circuit.outputs, circuit.results(inputs), strict=True)]
    table = truth_table(circuit) if len(inputs) <= _MOST_SHOWN else []
    row = 1 + sum(bit << place for place, bit in enumerate(reversed(inputs.values())))
    return Insight(expressions(circuit) + values, [], table, row, switches, overlay)


def demo(pen: DemoPen) -> None:
    for name, y in (("A", 190), ("B", 260), ("C", 450)):
        pen.write(name, complex(150, y), 34)
    pen.lines(360 + 170j, 360 + 280j)
    pen.curve(360 + 170j, 425 + 176j, 462 + 225j, 425 + 274j, 360 + 280j)
    pen.lines(370 + 412j, 370 + 488j, 440 + 450j, 370 + 412j)
    pen.oval(449 + 450j, 17, 17)
    pen.curve(660 + 280j, 684 + 335j, 660 + 390j)
    pen.curve(660 + 280j, 735 + 292j, 782 + 335j)
    pen.curve(660 + 390j, 735 + 378j, 782 + 335j)
    pen.lines(180 + 192j, 358 + 194j)
    pen.lines(180 + 260j, 358 + 258j)
    pen.lines(180 + 451j, 368 + 450j)
    pen.lines(464 + 225j, 570 + 226j, 571 + 310j, 676 + 311j)
    pen.lines(459 + 450j, 572 + 449j, 571 + 361j, 676 + 360j)
    pen.lines(784 + 335j, 900 + 336j)
    pen.write("Y", 930 + 334j, 34)


PACK = Pack(
    "logic",
    3,
    "Logic circuit",
    "Gates and wires that run: switches, a truth table and Verilog.",
    Vocabulary(
        "logic",
        with_general(SYMBOLS, ("rectangle",)),
        expects=r"[A-HJ-NP-Z]\d?|[abd-hmnqrt]\d?|[01]|[A-Za-z]{3,}\d?",
        words=_PIN_NAMES,
        overbars=True,
    ),
    demo,
    explain,
    {".csv": as_csv, ".v": as_verilog},
    LogicDiagram,
    MATHS,
)
