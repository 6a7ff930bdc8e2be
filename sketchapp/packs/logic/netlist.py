"""Turns the parts of one drawn circuit into gates and registers on numbered signals."""

import re
from collections.abc import Hashable, Iterator, Sequence

from sketchapp.beautify.graph import Graph
from sketchapp.ink.clusters import components
from sketchapp.packs.logic import blocks
from sketchapp.packs.logic.blocks import CLEAR, CLOCK, ENABLE, PRESET, BlockPin, Face
from sketchapp.packs.logic.circuit import Block, Circuit, Gate, Register
from sketchapp.packs.logic.names import is_tag
from sketchapp.packs.logic.pins import Pin, gate_pins, pins_of
from sketchapp.packs.logic.symbols import BLOCKS, BUBBLE, CONDUCTORS, GATES, INVERTING, MULTIPLEXER
from sketchapp.packs.pack import Problem
from sketchapp.recognition.reading import Item

_OPERATIONS = {"not": "and", "nand": "and", "nor": "or", "xnor": "xor"}
_KINDS = ("D", "T", "JK", "SR")
_ADDER = re.compile(r"(?i)[FH]\.?A\.?\d*|.*adder.*")
_SELECT = re.compile(r"S\d?|SEL.*")
_OUTPUT = re.compile(r"(?i).*out.*|sum|[YQ]\d*")


class Netlist:
    """Builds a circuit from its parts, and flags their faults. Its ends are named afterwards."""

    def __init__(self, graph: Graph, items: Sequence[Item], numbers: Iterator[int]) -> None:
        """`numbers` gives signals that no other circuit has."""
        self.graph, self.circuit, self._numbers = graph, Circuit(items=list(items)), numbers
        self.driver_of: dict[int, Item] = {}
        self.used: set[int] = set()
        self.optional: set[int] = set()  # outputs that may be left unused
        self._contacts: dict[Hashable, int] = {}
        self._bubble_flow: dict[int, tuple[int, bool]] = {}  # a bubble's contact with its part, and if that feeds it
        conductors = [item for item in items if item.label in CONDUCTORS]
        for net in components(conductors, lambda item: (it for it in graph.reading.linked(item) if it in conductors)):
            self.circuit.carried |= dict.fromkeys((item.key for item in net), self.new_signal())
        for gate in (item for item in items if item.label in GATES):
            self.circuit.carried |= {name.key: self.new_signal() for name in graph.reading.linked(gate) if name.is_text}
        for item in items:
            if item.label in GATES:
                self._add_gate(item)
            elif item.label in BLOCKS and not is_tag(graph, item):
                self._add_block(item)
        for item in items:
            if item.label == BUBBLE:
                self._add_bubble(item)

    def new_signal(self) -> int:
        return next(self._numbers)

    def flag(self, message: str, item: Item) -> None:
        """Notes a problem at this item, unless it is noted already."""
        if (problem := Problem(message, self.graph.box(item))) not in self.circuit.problems:
            self.circuit.problems.append(problem)

    def gate(self, operation: str, *inputs: int, inverts: bool = False, output: int | None = None) -> int:
        """Adds a gate, and gives its output: a new signal unless one is given."""
        output = self.new_signal() if output is None else output
        self.circuit.gates[output] = Gate(operation, inverts, inputs)
        return output

    def inverse(self, signal: int) -> int:
        """Adds an inverter, and gives its output."""
        return self.gate("and", signal, inverts=True)

    def _signal(self, part: Item, pin: Pin, drives: bool) -> int:
        if pin.other.key in self.circuit.carried:
            return self.circuit.carried[pin.other.key]
        contact = frozenset((part.key, pin.other.key))
        if contact not in self._contacts:
            self._contacts[contact] = self.new_signal()
        if pin.other.label == BUBBLE:
            self._bubble_flow.setdefault(pin.other.key, (self._contacts[contact], drives))
        return self._contacts[contact]

    def _read(self, part: Item, pin: Pin) -> int:
        self.used.add(signal := self._signal(part, pin, False))
        return signal

    def _drive(self, part: Item, pin: Pin, gate: Gate) -> int:
        signal = self._signal(part, pin, True)
        if signal in self.driver_of and self.circuit.gates[signal] != gate:
            self.flag("Two outputs drive one wire", pin.other)
        self.driver_of[signal], self.circuit.gates[signal] = part, gate
        return signal

    def _add_gate(self, item: Item) -> None:
        label, (inputs, outputs) = item.label or "", gate_pins(self.graph, item)
        if label == "not" and len({pin.other for pin in inputs}) > 1:
            self.flag("NOT gate has too many inputs", item)
        elif len(inputs) < (1 if label == "not" else 2):
            self.flag(f"{label.upper()} gate has a loose input", item)
        elif not outputs:
            self.flag(f"{label.upper()} gate has a loose output", item)
        signals = tuple(self._read(item, pin) for pin in inputs[: 1 if label == "not" else None])
        for pin in outputs:
            # A bubble at the nose of a gate that inverts is the gate's own, though it was read apart.
            inverts = label in INVERTING and not self._is_own_bubble(item, pin.other)
            self._drive(item, pin, Gate(_OPERATIONS.get(label, label), inverts, signals))

    def _is_own_bubble(self, gate: Item, other: Item) -> bool:
        parts = (each for each in self.graph.reading.linked(other) if each.label not in CONDUCTORS)
        return other.label == BUBBLE and all(each == gate for each in parts)

    def _add_bubble(self, bubble: Item) -> None:
        """It inverts from a part's output, to a part's input, or from one wire to another."""
        pins = pins_of(self.graph, bubble)
        signals = {pin: self._signal(bubble, pin, False) for pin in pins}
        contact, is_fed = self._bubble_flow.get(bubble.key, (None, False))
        if len(set(signals.values())) < 2:
            self.flag("Bubble has a loose end", bubble)
            return
        sides = [pin for pin in pins if is_fed == (signals[pin] == contact)]
        source = max(sides, key=lambda pin: (signals[pin] in self.driver_of, -pin.place.real))
        gate = Gate("and", True, (self._read(bubble, source),))
        for pin in (pin for pin in pins if signals[pin] != signals[source]):
            signal = self._drive(bubble, pin, gate)
            if signals[source] in self.optional:
                self.optional.add(signal)

    # Blocks

    def _pin_in(self, block: Item, pin: BlockPin) -> int:
        signal = self._read(block, pin.pin)
        return self.inverse(signal) if blocks.is_barred(pin) else signal

    def _pin_out(self, block: Item, pin: BlockPin, signal: int) -> int:
        return self._drive(block, pin.pin, Gate("and", blocks.is_barred(pin), (signal,)))

    def _add_block(self, block: Item) -> None:
        face = blocks.face_of(self.graph, block)
        self.circuit.names += [pin.text for pin in face.pins if pin.text]
        if blocks.has_memory(block, face):
            self._add_register(block, face)
        elif block.label == MULTIPLEXER or re.search(r"(?i)(?<!de)mux", face.title):
            self._add_multiplexer(block, face)
        elif not (_ADDER.fullmatch(face.title) and self._add_adder(block, face)):
            self._add_unknown(block, face)

    def _add_register(self, block: Item, face: Face) -> None:
        state, inputs = self.new_signal(), dict[str, int]()
        for role, pin in blocks.register_roles(face):
            if role == "Q":
                self.optional.add(self._pin_out(block, pin, state))
            elif role and role not in inputs:
                inputs[role] = self._pin_in(block, pin)
            else:
                name = f'a pin "{pin.name.written}"' if pin.name else "a pin with no name"
                self.flag(f"Flip-flop has {name}, and its use is not clear", block)
        data = {role for role in inputs if len(role) == 1}
        kind = next((kind for kind in _KINDS if data == set(kind)), None)
        has_wedge = blocks.wedge_of(self.graph, block) is not None
        is_clocked = CLOCK in inputs and "latch" not in face.title.casefold()
        if not (on_edge := has_wedge or is_clocked) and CLOCK not in inputs and ENABLE in inputs:
            inputs[CLOCK] = inputs.pop(ENABLE)
        if not kind:
            self.flag("Flip-flop needs D, T, J and K, or S and R", block)
        elif CLOCK not in inputs and (on_edge or kind != "SR"):
            self.flag("Flip-flop has no clock", block)
        elif not on_edge and kind in ("T", "JK"):
            self.flag(f"A {kind} flip-flop needs a wedge at its clock", block)
        else:
            self.circuit.registers[state] = Register(
                kind,
                tuple(inputs[role] for role in kind),
                inputs.get(CLOCK),
                on_edge,
                *map(inputs.get, (ENABLE, PRESET, CLEAR)),
            )

    def _add_multiplexer(self, block: Item, face: Face) -> None:
        outputs = [pin for pin in face.pins if pin.side == face.flow]
        inputs = [pin for pin in face.pins if pin not in outputs]
        selects = [pin for pin in inputs if pin.side != -face.flow]
        selects = selects or [pin for pin in inputs if _SELECT.fullmatch(blocks.wire_name(self.graph, pin))]
        data = blocks.in_order(self.graph, [pin for pin in inputs if pin not in selects])[0]
        selects, are_numbered = blocks.in_order(self.graph, selects)
        if not selects or len(data) != 2 ** len(selects) or not outputs:
            self.flag("Multiplexer needs an output, and 2, 4 or 8 inputs for 1, 2 or 3 selects", block)
            return
        highs = [self._pin_in(block, pin) for pin in (selects if are_numbered else selects[::-1])]  # lowest bit first
        levels = [(self.inverse(high), high) for high in highs]
        terms = (
            self.gate("and", self._pin_in(block, pin), *(pair[index >> bit & 1] for bit, pair in enumerate(levels)))
            for index, pin in enumerate(data)
        )
        chosen = self.gate("or", *terms)
        for pin in outputs:
            self._pin_out(block, pin, chosen)

    def _add_adder(self, block: Item, face: Face) -> bool:
        """Returns False if its pins are not an adder's."""
        names = {pin: blocks.wire_name(self.graph, pin) for pin in face.pins}
        sums = [pin for pin in face.pins if re.fullmatch(r"S\d*|SUM|Σ", names[pin])]
        rest = [pin for pin in face.pins if pin not in sums]
        carries = [pin for pin in rest if re.fullmatch(r"CO(UT)?|CARRY", names[pin])]
        carries = carries or [pin for pin in rest if names[pin].startswith("C") and pin.side == 1]
        inputs = [pin for pin in rest if pin not in carries]
        is_half = face.title.upper().startswith("H")
        if len(sums) != 1 or len(carries) != 1 or len(inputs) != 3 - is_half:
            return False
        bits = [self._pin_in(block, pin) for pin in inputs]
        pairs = [self.gate("and", one, other) for at, one in enumerate(bits) for other in bits[:at]]
        self._pin_out(block, sums[0], self.gate("xor", *bits))
        self._pin_out(block, carries[0], self.gate("or", *pairs))
        return True

    def _add_unknown(self, block: Item, face: Face) -> None:
        """Its outputs are the pins at its right, and those named like outputs."""
        found = Block(face.title or "block", {}, {})
        for number, pin in enumerate(sorted(face.pins, key=lambda pin: (pin.side.real, pin.pin.place.imag)), 1):
            name = pin.name.written if pin.name else f"p{number}"
            if name in found.inputs or name in found.outputs:
                name += f"_{number}"
            if pin.side == 1 or (pin.side != -1 and _OUTPUT.fullmatch(name)):
                found.outputs[name] = self.new_signal()
                self.optional.add(self._drive(block, pin.pin, Gate("and", False, (found.outputs[name],))))
            else:
                found.inputs[name] = self._read(block, pin.pin)
        self.circuit.blocks.append(found)
