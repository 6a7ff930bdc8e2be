"""A circuit as expressions, a truth table and Verilog."""

import csv
import io
import re
from itertools import product

from sketchapp.errors import SketchError
from sketchapp.packs.doubts import Computed
from sketchapp.packs.escaping import for_spreadsheet, identifier
from sketchapp.packs.logic.circuit import CONSTANTS, Circuit, circuit_of
from sketchapp.packs.logic.doubts import circuit_doubts
from sketchapp.packs.logic.wiring import LogicDiagram

MOST_INPUTS = 16
_LONGEST_EXPRESSION = 400  # characters; shared signals make written-out expressions grow exponentially
_VERILOG_WORDS = """
    always and assign automatic begin bit buf bufif0 bufif1 byte case casex casez cell cmos config deassign default
    defparam design disable edge else end endcase endconfig endfunction endgenerate endmodule endprimitive
    endspecify endtable endtask event for force forever fork function generate genvar highz0 highz1 if ifnone incdir
    include initial inout input instance int integer join large liblist library localparam logic macromodule medium
    module nand negedge nmos nor noshowcancelled not notif0 notif1 or output parameter pmos posedge primitive pull0
    pull1 pulldown pullup rcmos real realtime reg release repeat rnmos rpmos rtran rtranif0 rtranif1 scalared
    showcancelled signed small specify specparam strong0 strong1 supply0 supply1 table task time tran tranif0
    tranif1 tri tri0 tri1 triand trior trireg unsigned use uwire vectored wait wand weak0 weak1 while wire wor xnor
    xor bool wreal wone pulsestyle_onevent pulsestyle_ondetect
""".split()  # noqa: SIM905


def expressions(circuit: Circuit) -> list[str]:
    terms = {signal: "¬" * name.inverted + name.text for signal, name in circuit.sources.items()}
    for signal, gate in circuit.gates.items():
        joined = {"and": " · ", "or": " + ", "xor": " ⊕ "}[gate.operation].join(terms[each] for each in gate.inputs)
        term = "¬" * gate.inverts + (f"({joined})" if len(gate.inputs) > 1 else joined)
        terms[signal] = term if len(term) < _LONGEST_EXPRESSION else "(…)"
    written = ((name, "¬" * inverted + terms[signal]) for name, (signal, inverted) in circuit.outputs.items())
    return [f"{name} = {term[1:-1] if term.startswith('(') else term}" for name, term in written]


def truth_table(circuit: Circuit) -> list[list[str]]:
    names = circuit.inputs
    rows = (
        [*bits, *circuit.results(dict(zip(names, bits, strict=True)))] for bits in product((0, 1), repeat=len(names))
    )
    return [[*names, *circuit.outputs], *([str(bit) for bit in row] for row in rows)]


def _sound_circuit(diagram: LogicDiagram) -> Circuit:
    circuit = circuit_of(diagram)
    if circuit.problems:
        message, place = circuit.problems[0]
        more = f", and {len(circuit.problems) - 1} more problems" * (len(circuit.problems) > 1)
        raise SketchError(
            f"the circuit is incomplete: {message} near x {place.centre.real:.0f}, y {place.centre.imag:.0f}{more}"
        )
    if not circuit.outputs:
        raise SketchError("no circuit was found")
    return circuit


def _as_csv(diagram: LogicDiagram) -> str:
    circuit = _sound_circuit(diagram)
    if len(circuit.inputs) > MOST_INPUTS:
        raise SketchError(
            f"the circuit has {len(circuit.inputs)} inputs, and a truth table takes at most {MOST_INPUTS}"
        )
    header, *rows = truth_table(circuit)
    table = io.StringIO()
    csv.writer(table, lineterminator="\n").writerows([map(for_spreadsheet, header), *rows])
    return table.getvalue()


def _port(name: str, taken: set[str], fallback: str) -> str:
    """The name as it was written. Verilog takes any printable ASCII between a backslash and a space."""
    if not re.fullmatch(r"[!-~]+", name) or name in taken or "`" in name:  # which would call a macro
        return identifier(name, taken, _VERILOG_WORDS, fallback, ascii_only=True)
    taken.add(name)
    return name if name.isidentifier() and name not in _VERILOG_WORDS else f"\\{name} "


def _as_verilog(diagram: LogicDiagram) -> str:
    circuit, taken = _sound_circuit(diagram), set[str]()
    inputs = {name: _port(name, taken, "in") for name in circuit.inputs}
    outputs = {name: _port(name, taken, "out") for name in circuit.outputs}
    values = inputs | {bit: f"1'b{bit}" for bit in CONSTANTS}
    wires = {signal: "~" * name.inverted + values[name.text] for signal, name in circuit.sources.items()}
    lines = []
    for number, (signal, gate) in enumerate(circuit.gates.items(), 1):
        joined = {"and": " & ", "or": " | ", "xor": " ^ "}[gate.operation].join(wires[each] for each in gate.inputs)
        wires[signal] = identifier(f"w{number}", taken, (), "w")
        lines.append(f"  wire {wires[signal]} = {f'~({joined})' if gate.inverts else joined};")
    lines += [
        f"  assign {outputs[name]} = {'~' * inverted}{wires[signal]};"
        for name, (signal, inverted) in circuit.outputs.items()
    ]
    ports = [*(f"input {name}" for name in inputs.values()), *(f"output {name}" for name in outputs.values())]
    return "\n".join([f"module circuit({', '.join(ports)});", *lines, "endmodule", ""])


as_csv, as_verilog = Computed(_as_csv, circuit_doubts), Computed(_as_verilog, circuit_doubts)
