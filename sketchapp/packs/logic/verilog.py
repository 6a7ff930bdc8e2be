"""A page's circuits as one Verilog module."""

import re
from collections.abc import Iterator, Mapping

from sketchapp.beautify.graph import Graph
from sketchapp.notation import BAR
from sketchapp.packs.escaping import as_comments, identifier
from sketchapp.packs.logic.circuit import Block, Circuit, Register
from sketchapp.packs.logic.names import CONSTANTS
from sketchapp.packs.logic.reports import exportable, incomplete, ports_of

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
_SIGNS = {"and": " & ", "or": " | ", "xor": " ^ "}
_NEXT_STATE = {
    "D": "{0}",
    "T": "{q} ^ {0}",
    "JK": "({0} & ~{q}) | (~{1} & {q})",
    "SR": "{0} & {1} ? 1'bx : {0} | (~{1} & {q})",
}


def _port(name: str, taken: set[str], fallback: str) -> str:
    """The name as it was written. Verilog takes any printable ASCII between a backslash and a space."""
    name = f"{name.replace(BAR, '')}_bar" if BAR in name else name
    if not re.fullmatch(r"[!-~]+", name) or name in taken or "`" in name:  # which would call a macro
        return identifier(name, taken, _VERILOG_WORDS, fallback, ascii_only=True)
    taken.add(name)
    return name if name.isidentifier() and name not in _VERILOG_WORDS else f"\\{name} "


def _register(state: str, register: Register, names: Mapping[int, str]) -> Iterator[str]:
    controls = [(names[each], bit) for each, bit in ((register.clear, 0), (register.preset, 1)) if each is not None]
    conditions = [names[register.enable]] if register.enable is not None else []
    if register.on_edge and register.clock is not None:
        edges = " or ".join(f"posedge {name}" for name in (names[register.clock], *(name for name, _ in controls)))
        conditions.append("`STARTED")
    else:
        edges = " or ".join(dict.fromkeys(names[each] for each in register.inputs))
        conditions += [names[register.clock]] if register.clock is not None else []
    steps = [f"if ({name}) {state} <= 1'b{bit};" for name, bit in controls]
    following = _NEXT_STATE[register.kind].format(*(names[each] for each in register.data), q=state)
    guard = f"if ({' && '.join(conditions)}) " if conditions else ""
    steps.append(f"{guard}{state} <= {following};")
    yield f"  always @({edges})"
    yield from (f"    {'else ' * bool(at)}{step}" for at, step in enumerate(steps))


def _block(block: Block, names: Mapping[int, str], taken: set[str], modules: set[str]) -> tuple[str, str]:
    """An instance, and an empty module for the user to fill in."""
    module, own = identifier(block.name, modules, _VERILOG_WORDS, "block", ascii_only=True), set[str]()
    inputs, outputs = ({_port(name, own, "p"): each for name, each in pins.items()} for pins in block[1:])
    ports = ", ".join([*(f"input {name}" for name in inputs), *(f"output {name}" for name in outputs)])
    wired = ", ".join(f".{name}({names[signal]})" for name, signal in (inputs | outputs).items())
    instance = f"  {module} {identifier(f'u_{module}', taken, (), 'u')}({wired});"
    return instance, f"\nmodule {module}({ports});\n  // The drawing does not say what this block does.\nendmodule"


def _signal_names(circuit: Circuit, inputs: Mapping[str, str], taken: set[str]) -> dict[int, str]:
    names = {signal: f"1'b{name}" if name in CONSTANTS else inputs[name] for signal, name in circuit.sources.items()}
    unknown = (signal for block in circuit.blocks for signal in block.outputs.values())
    wires = (*unknown, *(signal for stage in circuit.stages for signal in stage))
    for stem, signals in (("q", circuit.registers), ("w", wires)):
        names |= {signal: identifier(f"{stem}{at}", taken, (), stem) for at, signal in enumerate(signals, 1)}
    return names


def as_verilog(graph: Graph) -> str:
    """Raises SketchError if no circuit is complete; a comment names any that are left out."""
    circuits, left_out = exportable(graph, incomplete)
    input_names, output_names = ports_of(circuits)
    taken, modules = set[str](), {"circuit"}
    inputs = {name: _port(name, taken, "in") for name in input_names}
    outputs = {_port(name, taken, "out"): owner for name, owner in output_names.items()}
    ports = [*(f"input {name}" for name in inputs.values()), *(f"output {name}" for name in outputs)]
    lines, after = [f"module circuit({', '.join(ports)});"], []
    if any(register.on_edge for circuit in circuits for register in circuit.registers.values()):
        lines += [
            "  // Signals that are only settling, as a simulation begins, make no clock edge.",
            *("`ifdef SYNTHESIS", "  `define STARTED 1", "`else", "  `define STARTED ($realtime > 0)", "`endif"),
        ]
    for circuit in circuits:
        names = _signal_names(circuit, inputs, taken)
        wires = [name for signal, name in names.items() if signal not in (*circuit.sources, *circuit.registers)]
        lines += [f"  reg {names[signal]} = 1'b0;" for signal in circuit.registers] + [f"  wire {', '.join(wires)};"]
        for signal in (signal for stage in circuit.stages for signal in stage):
            gate = circuit.gates[signal]
            joined = _SIGNS[gate.operation].join(names[each] for each in gate.inputs)
            joined = f"({joined})" if gate.inverts and len(gate.inputs) > 1 else joined
            lines.append(f"  assign {names[signal]} = {'~' * gate.inverts}{joined};")
        for signal, register in circuit.registers.items():
            lines += _register(names[signal], register, names)
        for block in circuit.blocks:
            instance, module = _block(block, names, taken, modules)
            lines.append(instance)
            after.append(module)
        own = ((port, name) for port, (owner, name) in outputs.items() if owner is circuit)
        lines += [f"  assign {port} = {names[circuit.outputs[name]]};" for port, name in own]
    return "\n".join([*lines, "endmodule", *after, as_comments(".v", left_out)])
