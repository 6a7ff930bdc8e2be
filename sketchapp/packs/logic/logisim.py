"""A page's circuits as a Logisim file.

The parts descend like stairs, each on rows of its own, and each signal has a lane of its own. So no two wires overlap,
and since Logisim joins wires only where one ends, none can be shorted.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from sketchapp.beautify.graph import Graph
from sketchapp.packs.escaping import as_comments
from sketchapp.packs.logic.circuit import Circuit, Gate, Register
from sketchapp.packs.logic.names import CONSTANTS
from sketchapp.packs.logic.reports import exportable, incomplete, ports_of

_LIBRARIES = _WIRING, _GATES, _MEMORY, _BASE = ("#Wiring", "#Gates", "#Memory", "#Base")
_GRID = 10
_GATE_NAMES = {"and": ("AND", "NAND"), "or": ("OR", "NOR"), "xor": ("XOR", "XNOR")}
_FLIP_FLOPS = {"D": "D", "T": "T", "JK": "J-K", "SR": "S-R"}

Signal = int | str  # an input of the page goes by its name
_UNDERSIDE = 30  # how far below a flip-flop's output its bottom pins are
_LEFT_MARGIN, _TOP_MARGIN = 80.0, 20.0
_ROOM = 20  # round a component


class Component(NamedTuple):
    """A part, in Logisim's terms."""

    library: str
    name: str
    attributes: dict[str, str]
    output: Signal | None  # which leaves from the component's own place
    inputs: Sequence[tuple[Signal, complex]] = ()  # with where each is, from that place


def _label(name: str) -> str:
    return "".join(filter(str.isprintable, name))


def _gate(output: Signal, gate: Gate, inputs: Sequence[Signal]) -> Component:
    count = len(inputs)
    if count == 1:
        return Component(_GATES, "NOT Gate", {"size": "30"}, output, [(inputs[0], -30)])
    length = 50 + 10 * gate.inverts + 10 * (gate.operation == "xor")
    pitch = 20 if count <= 3 else 10
    rows = [pitch * row for row in range(-(count // 2), count // 2 + 1) if row or count % 2]
    attributes = {"size": "50", "inputs": str(count)} | ({"xor": "odd"} if gate.operation == "xor" else {})
    pins = [(signal, complex(-length, row)) for signal, row in zip(inputs, rows, strict=True)]
    return Component(_GATES, f"{_GATE_NAMES[gate.operation][gate.inverts]} Gate", attributes, output, pins)


def _register(output: Signal, register: Register, circuit: Circuit, same: dict[int, Signal]) -> Iterator[Component]:
    clock, trigger = register.clock, "rising" if register.on_edge else "high"
    while clock in circuit.gates and len((gate := circuit.gates[clock]).inputs) == 1 and register.on_edge:
        clock = gate.inputs[0]  # an inverted clock is high from the start, which Logisim would take for an edge
        trigger = {"rising": "falling", "falling": "rising"}[trigger] if gate.inverts else trigger
        if clock == register.clock:
            break
    if clock is None:
        yield Component(_WIRING, "Constant", {"value": "0x1"}, f"always {output}")
    clocked = f"always {output}" if clock is None else same[clock]
    data = [same[each] for each in register.data]
    pins = (
        [(clocked, -40), (data[0], -40 + 20j)]
        if len(data) == 1
        else [(data[0], -40), (clocked, -40 + 10j), (data[1], -40 + 20j)]
    )
    below = ((register.preset, -30 + 30j), (register.enable, -20 + 30j), (register.clear, -10 + 30j))
    pins += [(same[signal], place) for signal, place in below if signal is not None]
    yield Component(_MEMORY, f"{_FLIP_FLOPS[register.kind]} Flip-Flop", {"trigger": trigger}, output, pins)


def _components(circuits: Sequence[Circuit]) -> Iterator[Component]:
    inputs, outputs = ports_of(circuits)
    yield from (Component(_WIRING, "Pin", {"label": _label(name), "tristate": "false"}, name) for name in inputs)
    for bit in sorted({name for circuit in circuits for name in circuit.sources.values()} & set(CONSTANTS)):
        yield Component(_WIRING, "Constant", {"value": f"0x{bit}"}, bit)
    for circuit in circuits:
        same = _without_buffers(circuit)
        for signal, register in circuit.registers.items():
            yield from _register(signal, register, circuit, same)
        for signal in (signal for stage in circuit.stages for signal in stage if same[signal] == signal):
            gate = circuit.gates[signal]
            if gate.inverts or len(gate.inputs) > 1:
                yield _gate(signal, gate, [same[each] for each in gate.inputs])
        for title, name in ((title, name) for title, (owner, name) in outputs.items() if owner is circuit):
            facts = {"label": _label(title), "output": "true", "facing": "west", "labelloc": "east"}
            yield Component(_WIRING, "Pin", facts, None, [(same[circuit.outputs[name]], 0j)])


def _without_buffers(circuit: Circuit) -> dict[int, Signal]:
    """What each signal is the same as."""
    same: dict[int, Signal] = {signal: signal for signal in (*circuit.gates, *circuit.registers)}
    for signal in same:
        source, passed = signal, {signal}
        while (gate := circuit.gates.get(source)) and len(gate.inputs) == 1 and not gate.inverts:
            if (source := gate.inputs[0]) in passed:
                break
            passed.add(source)
        same[signal] = circuit.sources.get(source, source)
    return same | circuit.sources


def _laid_out(components: Sequence[Component]) -> tuple[list[complex], list[tuple[complex, complex]]]:
    """Each component's place, and the wires. A signal that feeds back returns over the top, to a lane at the left."""
    made_at = {component.output: at for at, component in enumerate(components)}
    reads = ((at, signal) for at, component in enumerate(components) for signal, _ in component.inputs)
    fed_back = list(dict.fromkeys(signal for at, signal in reads if made_at.get(signal, at) >= at))
    lanes: dict[Signal, float] = {signal: 2 * _GRID * (at + 1) for at, signal in enumerate(fed_back)}
    taps: dict[float, list[float]] = defaultdict(list)
    wires, places = [], []
    x, y = 2 * _GRID * len(fed_back) + _LEFT_MARGIN, 2 * _GRID * len(fed_back) + _TOP_MARGIN
    for component in components:
        offsets = [offset for _, offset in component.inputs] or [0j]
        reach = max(abs(offset.imag) for offset in offsets) + _ROOM * (len(offsets) > 1)
        place = complex(x + _ROOM - min(offset.real for offset in offsets), y + max(reach, _ROOM))
        y = place.imag + max(reach, _ROOM)
        for signal, offset in component.inputs:
            pin = place + offset
            if (
                offset.imag == _UNDERSIDE and component.library == _MEMORY
            ):  # underneath, so it is reached from a row below
                wires.append((pin, pin := complex(pin.real, y)))
                y += _GRID
            wires.append((complex(lanes[signal], pin.imag), pin))
            taps[lanes[signal]].append(pin.imag)
        places.append(place)
        if component.output is not None:
            x = place.real + _ROOM
            wires.append((place, complex(x, place.imag)))
            taps[x].append(place.imag)
            if (back := lanes.get(component.output)) is not None:
                wires.append((complex(back, back), complex(x, back)))
                taps[back].append(back)
                taps[x].append(back)
            lanes[component.output] = x
    wires += [(complex(x, a), complex(x, b)) for x, rows in taps.items() for a, b in pairwise(sorted(set(rows)))]
    return places, wires


def has_no_logisim_form(circuit: Circuit) -> str | None:
    """Why the circuit cannot be written for Logisim, or None if it can."""
    if circuit.blocks and not circuit.problems:
        return f'the circuit has a block, "{circuit.blocks[0].name}", whose workings are not known; export it as .v'
    return incomplete(circuit)


def as_logisim(graph: Graph) -> str:
    """Raises SketchError if no circuit can be written; a comment names any that are left out."""
    circuits, left_out = exportable(graph, has_no_logisim_form)
    components = list(_components(circuits))
    places, wires = _laid_out(components)

    def spot(place: complex) -> str:
        return f"({place.real:.0f},{place.imag:.0f})"

    project = ElementTree.Element("project", source="2.7.1", version="1.0")
    for number, library in enumerate(_LIBRARIES):
        ElementTree.SubElement(project, "lib", desc=library, name=str(number))
    ElementTree.SubElement(project, "main", name="main")
    toolbar = ElementTree.SubElement(project, "toolbar")
    for tool in ("Poke Tool", "Edit Tool", "Text Tool"):
        ElementTree.SubElement(toolbar, "tool", lib=str(_LIBRARIES.index(_BASE)), name=tool)
    sheet = ElementTree.SubElement(project, "circuit", name="main")
    for start, end in wires:
        ElementTree.SubElement(sheet, "wire", {"from": spot(start), "to": spot(end)})
    for component, place in zip(components, places, strict=True):
        library = str(_LIBRARIES.index(component.library))
        element = ElementTree.SubElement(sheet, "comp", lib=library, loc=spot(place), name=component.name)
        for name, value in component.attributes.items():
            ElementTree.SubElement(element, "a", name=name, val=value)
    ElementTree.indent(project)
    text = ElementTree.tostring(project, "unicode")
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n{as_comments(".circ", left_out)}'
