"""What a drawn circuit computes."""

import graphlib
import operator
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from sketchapp.packs.logic.gates import GATES, INVERTING
from sketchapp.packs.logic.wiring import LogicDiagram
from sketchapp.packs.pack import Problem
from sketchapp.recognition.reading import Item
from sketchapp.recognition.vocabulary import OVERBAR

_OPERATORS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
CONSTANTS = ("0", "1")


class Gate(NamedTuple):
    operation: str  # "and", "or" or "xor"; with one input they all pass it on
    inverts: bool
    inputs: tuple[int, ...]


class Name(NamedTuple):
    text: str
    inverted: bool


@dataclass
class Circuit:
    """A signal is the key of the net, or of the bubble, that carries it."""

    gates: dict[int, Gate] = field(default_factory=dict)  # by the signal that each drives, inputs first
    sources: dict[int, Name] = field(default_factory=dict)
    outputs: dict[str, tuple[int, bool]] = field(default_factory=dict)  # a signal, and whether it is inverted
    problems: list[Problem] = field(default_factory=list)

    @property
    def inputs(self) -> list[str]:
        return sorted({name.text for name in self.sources.values()} - set(CONSTANTS))

    def signals(self, inputs: Mapping[str, int]) -> dict[int, int]:
        given = {"0": 0, "1": 1, **inputs}
        values = {signal: given[name.text] ^ name.inverted for signal, name in self.sources.items()}
        for signal, gate in self.gates.items():
            values[signal] = reduce(_OPERATORS[gate.operation], (values[each] for each in gate.inputs)) ^ gate.inverts
        return values

    def results(self, inputs: Mapping[str, int]) -> list[int]:
        values = self.signals(inputs)
        return [values[signal] ^ inverted for signal, inverted in self.outputs.values()]


def names_at(diagram: LogicDiagram, net: Item) -> list[Item]:
    """The texts that name a net, at its ends or in boxes there."""
    met = diagram.reading.linked(net)
    boxed = [text for box in met if box.label == "box" for text in diagram.reading.linked(box)]
    return [item for item in (*met, *boxed) if item.text]


def name_in(text: str) -> Name:
    """A bar over a name or a prime after it inverts it, and an index may be written below the line."""
    written = text
    if "$" in text:
        written = re.sub(r"\\(?:overline|bar)\s*\{?([^{}$]+)\}?", rf"\1{OVERBAR}", written)
        written = re.sub(r"[$_{}]", "", re.sub(r"\^\{?\\prime\}?", "'", written))
    written = unicodedata.normalize("NFKC", written.replace(" ", "").replace("’", "'").replace("′", "'"))
    plain = written.replace(OVERBAR, "").rstrip("'")
    inversions = (OVERBAR in written) + len(written) - len(written.rstrip("'"))
    return Name(plain, inversions % 2 == 1) if plain else Name(written, False)


def _name(diagram: LogicDiagram, net: Item) -> Name | None:
    return next((name_in(item.text or "") for item in names_at(diagram, net)), None)


class _Builder:
    def __init__(self, diagram: LogicDiagram) -> None:
        self.diagram, self.circuit = diagram, Circuit()
        self.gates: dict[int, Gate] = {}

    def flag(self, message: str, item: Item) -> None:
        self.circuit.problems.append(Problem(message, self.diagram.box(item)))

    def drive(self, signal: Item, gate: Gate) -> None:
        if signal.key in self.gates:
            self.flag("Two outputs drive one wire", signal)
        self.gates[signal.key] = gate

    def add_gate(self, item: Item) -> None:
        label = item.label or ""
        inputs, outputs = self.diagram.pins(item)
        if len(inputs) != 1 if label == "not" else len(inputs) < 2:
            self.flag(
                f"{label.upper()} gate has {'too many inputs' if inputs and label == 'not' else 'a loose input'}", item
            )
        elif not outputs:
            self.flag(f"{label.upper()} gate has a loose output", item)
        operation = {"not": "and", "nand": "and", "nor": "or", "xnor": "xor"}.get(label, label)
        for output in outputs:
            self.drive(
                output,
                Gate(operation, (label in INVERTING) != (output.label == "bubble"), tuple(each.key for each in inputs)),
            )

    def add_bubble(self, bubble: Item, names: Mapping[int, Name | None]) -> None:
        """A bubble carries the inverted signal: from a gate's nose, to a gate's back, or from wire to wire."""
        nets = self.diagram.nets_at(bubble)
        if bubble.key not in self.gates and nets:
            source = max(
                nets,
                key=lambda net: (net.key in self.gates, names[net.key] is not None, -self.diagram.box(net).centre.real),
            )
            self.gates[bubble.key] = Gate("and", True, (source.key,))
            nets.remove(source)
        elif not nets:
            self.flag("Bubble has a loose end", bubble)
        for net in nets:
            self.drive(net, Gate("and", False, (bubble.key,)))

    def name_ends(self, names: Mapping[int, Name | None]) -> None:
        """Wires that share a name are one signal. Ends are named for the user only if none of their kind has a name."""
        circuit, items = self.circuit, self.diagram.reading.items
        used = {signal for gate in self.gates.values() for signal in gate.inputs}
        ends = [key for key in names if key in self.gates and (key not in used or names[key])]
        for number, key in enumerate(ends, 1):
            if not names[key] and any(names[other] for other in ends):
                self.flag("A wire leads nowhere", items[key])
            name = names[key] or Name(f"out{number}", False)
            if name.text in circuit.outputs:
                self.flag(f"Two outputs drive {name.text}", items[key])
            circuit.outputs[name.text] = key, name.inverted
        starts = [key for key in names if key in used and key not in self.gates]
        for number, key in enumerate(starts, 1):
            if not names[key] and any(names[other] for other in starts):
                self.flag("A wire comes from nowhere", items[key])
            name = names[key] or Name(f"in{number}", False)
            if name.text in circuit.outputs:
                signal, inverted = circuit.outputs[name.text]
                self.gates[key] = Gate("and", inverted != name.inverted, (signal,))
            else:
                circuit.sources[key] = name
        circuit.outputs = dict(sorted(circuit.outputs.items()))


def circuit_of(diagram: LogicDiagram) -> Circuit:
    builder = _Builder(diagram)
    names = {net.key: _name(diagram, net) for net in diagram.labelled("wire")}
    for gate in diagram.labelled(*GATES):
        builder.add_gate(gate)
    for bubble in diagram.labelled("bubble"):
        builder.add_bubble(bubble, names)
    builder.name_ends(names)
    try:
        order = graphlib.TopologicalSorter(
            {signal: gate.inputs for signal, gate in builder.gates.items()}
        ).static_order()
        builder.circuit.gates = {signal: builder.gates[signal] for signal in order if signal in builder.gates}
    except graphlib.CycleError as cycle:
        builder.flag("The circuit has a loop", diagram.reading.items[cycle.args[1][0]])
    return builder.circuit
