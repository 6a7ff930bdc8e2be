"""What the meaning panel shows of each circuit: its switches and levels, and its table or its timing diagram."""

import json
from collections.abc import Sequence
from dataclasses import replace

from sketchapp.ink.clusters import reachable
from sketchapp.packs.logic.blocks import CLOCK_NAMES
from sketchapp.packs.logic.checking import verdicts
from sketchapp.packs.logic.circuit import Circuit
from sketchapp.packs.logic.looks import LogicDiagram
from sketchapp.packs.logic.page import circuits_of
from sketchapp.packs.logic.reports import expressions, truth_table
from sketchapp.packs.logic.simulation import Simulation
from sketchapp.packs.logic.timing import HIGH, timing_diagram
from sketchapp.packs.pack import Button, Buttons, Inputs, Insight, Problem, Settings, Switch
from sketchapp.render import curves
from sketchapp.render.scene import Line, Mark

_MOST_SHOWN = 6  # inputs in the table beside the sketch
_HIGH_WIDTH = 3.5  # pixels


def _high_wires(diagram: LogicDiagram, simulation: Simulation) -> list[Mark]:
    high = (key for key, signal in simulation.circuit.carried.items() if simulation.levels.get(signal))
    nets = (diagram.reading.items[key] for key in high)
    return [
        Line(curves.polyline(run), _HIGH_WIDTH * diagram.pixel(net), HIGH) for net in nets for run in diagram.runs(net)
    ]


def _levels_now(simulation: Simulation) -> list[str]:
    return [f"{name} is now {'unknown' if level is None else level}" for name, level in simulation.outputs.items()]


def _combinational(diagram: LogicDiagram, circuit: Circuit, others: Sequence[Circuit], inputs: Inputs) -> Insight:
    levels = {name: int(name in inputs) for name in circuit.inputs}
    (simulation := Simulation(circuit)).apply(levels)
    checked = verdicts(diagram, circuit, others)
    return Insight(
        expressions(circuit) + _levels_now(simulation) + [each.message for each in checked if each.agrees is not False],
        [Problem(each.message, each.place) for each in checked if each.agrees is False],
        truth_table([circuit]) if len(levels) <= _MOST_SHOWN else [],
        1 + sum(bit << place for place, bit in enumerate(reversed(levels.values()))),
        [Switch(name, place, name in inputs) for name, place in circuit.switches],
        _high_wires(diagram, simulation),
    )


def clocks_of(circuit: Circuit) -> list[str]:
    """The inputs that are named as clocks, or else the one that reaches the flip-flops' clock pins."""
    named = [name for name in circuit.inputs if name.upper() in CLOCK_NAMES]
    pins = [
        register.clock for register in circuit.registers.values() if register.on_edge and register.clock is not None
    ]
    feeding = (
        each
        for pin in pins
        for each in reachable(pin, lambda at: circuit.gates[at].inputs if at in circuit.gates else ())
    )
    reaching = sorted(
        {circuit.sources[signal] for signal in feeding if signal in circuit.sources} & set(circuit.inputs)
    )
    plainly = [name for name in named if len(name) > 1 or name in reaching]
    return plainly or (reaching if len(reaching) == 1 else [])


def _sequential(diagram: LogicDiagram, circuit: Circuit, inputs: Inputs) -> Insight:
    """Its state is what has been done to it: a list of steps, each a list of moments at which some inputs flip."""
    control, clocks = f"steps of {circuit.items[0].key}", clocks_of(circuit)
    steps: list[list[list[str]]] = json.loads(inputs.get(control, "[]"))
    simulation, levels = Simulation(circuit), dict.fromkeys([*clocks, *circuit.inputs], 0)
    moments = [levels | simulation.outputs]
    for flipped in (moment for step in steps for moment in step):
        levels |= {name: 1 - levels[name] for name in flipped if name in levels}
        simulation.apply(levels)
        moments.append(levels | simulation.outputs)

    def then(*step: list[str]) -> Settings:
        return {control: json.dumps([*steps, step])}

    back, reset = ({control: json.dumps(steps[:-1])}, {control: None}) if steps else (None, None)
    buttons = [Button("Step clock", then(clocks, clocks))] if clocks else []
    buttons += [Button("Back", back), Button("Reset", reset)]
    blocks = [
        f"{block.name} takes {', '.join(block.inputs) or 'nothing'} and gives {', '.join(block.outputs) or 'nothing'}"
        for block in circuit.blocks
    ]
    traces = {name: [moment[name] for moment in moments] for name in moments[0]}
    return Insight(
        blocks + _levels_now(simulation),
        switches=[Switch(name, place, bool(levels[name]), then([name])) for name, place in circuit.switches],
        overlay=_high_wires(diagram, simulation),
        controls=[Buttons(tuple(buttons))] if circuit.has_memory else [],
        pictures=[timing_diagram(traces, len(circuit.outputs))] if circuit.has_memory else [],
    )


def explain(diagram: LogicDiagram, inputs: Inputs) -> Insight:
    """A section for each circuit. One with problems shows only those."""
    circuits, parts = circuits_of(diagram), []
    for number, circuit in enumerate(circuits, 1):
        if circuit.problems:
            insight = Insight(problems=circuit.problems)
        elif circuit.is_combinational:
            insight = _combinational(diagram, circuit, [other for other in circuits if other is not circuit], inputs)
        else:
            insight = _sequential(diagram, circuit, inputs)
        parts.append(replace(insight, title=f"Circuit {number}: {circuit.title}".removesuffix(": ")))
    return replace(parts[0], title="") if len(parts) == 1 else Insight(parts=parts)
