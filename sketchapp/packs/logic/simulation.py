"""Runs a circuit. A level is 0, 1, or None where it cannot be known."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce

from sketchapp.packs.logic.circuit import Circuit, Gate, Register

Level = int | None
_OPERATORS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}
_DECIDING = {"and": 0, "or": 1}  # the level at one input that settles the output, whatever the others are


def columns_of(names: Sequence[str]) -> tuple[dict[str, int], int]:
    """Each input's column of a truth table, with a bit for each row; and a column of ones."""
    rows = 2 ** len(names)
    columns = {}
    for at, name in enumerate(names):
        run = rows >> (at + 1)
        columns[name] = int(("1" * run + "0" * run) * (rows // run // 2), 2)
    return columns, (1 << rows) - 1


def output_columns(circuit: Circuit, inputs: Mapping[str, int], ones: int) -> dict[str, int]:
    """Of a combinational circuit, for every row at once."""
    given = {"0": 0, "1": ones, **inputs}
    values = {signal: given[name] for signal, name in circuit.sources.items()}
    for (signal,) in circuit.stages:
        operation, inverts, feeds = circuit.gates[signal]
        values[signal] = reduce(_OPERATORS[operation], (values[each] for each in feeds)) ^ (ones * inverts)
    return {name: values[signal] for name, signal in circuit.outputs.items()}


def _output(gate: Gate, levels: Mapping[int, Level]) -> Level:
    inputs = [levels.get(each) for each in gate.inputs]
    known = [level for level in inputs if level is not None]
    if len(known) < len(inputs) and _DECIDING.get(gate.operation) not in known:
        return None
    return reduce(_OPERATORS[gate.operation], known) ^ gate.inverts


def _next_state(register: Register, state: Level, levels: Mapping[int, Level]) -> Level:
    data = [levels.get(each) for each in register.data]
    enabled = 1 if register.enable is None else levels.get(register.enable)
    if enabled == 0:
        return state
    if enabled is None or None in data:
        return None
    if register.kind == "D":
        return data[0]
    if data[0] != data[-1]:
        return data[0]
    toggled = None if state is None or register.kind == "SR" else 1 - state
    return toggled if data[0] else state


class Simulation:
    """Flip-flops begin at 0 and inputs low. A loop of gates is unknown until something sets it."""

    def __init__(self, circuit: Circuit) -> None:
        self.circuit = circuit
        self.levels: dict[int, Level] = dict.fromkeys(circuit.registers, 0)
        self.apply({})

    @property
    def outputs(self) -> dict[str, Level]:
        return {name: self.levels.get(signal) for name, signal in self.circuit.outputs.items()}

    def apply(self, inputs: Mapping[str, int]) -> None:
        """Sets the inputs, with any that are not given low, and lets all settle."""
        registers, before = self.circuit.registers, dict(self.levels)
        self.levels |= {signal: inputs.get(name, int(name == "1")) for signal, name in self.circuit.sources.items()}
        rounds = 2 * len(registers) + 2  # enough for a clock to ripple through them all
        for count in range(2 * rounds):
            self._settle_gates()
            states = {signal: self._stepped(signal, register, before) for signal, register in registers.items()}
            if not (changed := {signal: state for signal, state in states.items() if state != self.levels[signal]}):
                break
            before = dict(self.levels)
            self.levels |= changed if count < rounds else dict.fromkeys(changed)

    def _stepped(self, signal: int, register: Register, before: Mapping[int, Level]) -> Level:
        levels, state = self.levels, self.levels[signal]
        for control, forced in ((register.clear, 0), (register.preset, 1)):
            if control is not None and levels.get(control) != 0:
                return forced if levels.get(control) or state == forced else None
        clock = 1 if register.clock is None else levels.get(register.clock)
        if not register.on_edge:
            opened = _next_state(register, state, levels)
            return opened if clock == 1 or opened == state else state if clock == 0 else None
        was = before.get(register.clock, clock) if register.clock is not None else clock
        if clock == 0 or was in (1, clock):
            return state
        clocked = _next_state(register, state, before)  # the data as it stood just before the edge
        return clocked if (was, clock) == (0, 1) or clocked == state else None

    def _settle_gates(self) -> None:
        """The gates on a loop all change at once, so that a race has no winner, and what keeps changing is unknown."""
        gates, levels = self.circuit.gates, self.levels
        for stage in self.circuit.stages:
            rounds = 4 * len(stage) + 4
            for count in range(2 * rounds):
                outputs = {signal: _output(gates[signal], levels) for signal in stage}
                changed = {signal: level for signal, level in outputs.items() if level != levels.get(signal, -1)}
                if not changed:
                    break
                levels |= changed if count < rounds else dict.fromkeys(changed)
