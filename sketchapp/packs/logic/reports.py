"""Circuits as expressions and truth tables, and which of a page's circuits can be exported."""

import csv
import io
from collections.abc import Callable, Sequence

from sketchapp.beautify.graph import Graph
from sketchapp.errors import SketchError
from sketchapp.packs.escaping import for_spreadsheet
from sketchapp.packs.logic.circuit import Circuit
from sketchapp.packs.logic.page import circuits_of
from sketchapp.packs.logic.simulation import columns_of, output_columns

MOST_INPUTS = 16
_LONGEST_EXPRESSION = 400  # characters; shared signals make written-out expressions grow exponentially
_SIGNS = {"and": " · ", "or": " + ", "xor": " ⊕ "}

Objection = Callable[[Circuit], str | None]  # why a circuit cannot be exported, if it cannot


def expressions(circuit: Circuit) -> list[str]:
    """Of a combinational circuit."""
    terms = dict(circuit.sources)
    for (signal,) in circuit.stages:
        gate = circuit.gates[signal]
        operands = [terms[each] for each in gate.inputs]
        operands = operands if gate.operation == "xor" else list(dict.fromkeys(operands))
        joined = _SIGNS[gate.operation].join(operands)
        term = ("¬" * gate.inverts + (f"({joined})" if len(operands) > 1 else joined)).removeprefix("¬¬")
        terms[signal] = term if len(term) < _LONGEST_EXPRESSION else "(…)"
    written = ((name, terms[signal]) for name, signal in circuit.outputs.items())
    return [f"{name} = {term[1:-1] if term.startswith('(') else term}" for name, term in written]


def ports_of(circuits: Sequence[Circuit]) -> tuple[list[str], dict[str, tuple[Circuit, str]]]:
    """The inputs, which circuits share by name; and the outputs, numbered where two circuits have the same."""
    inputs = sorted({name for circuit in circuits for name in circuit.inputs})
    outputs: dict[str, tuple[Circuit, str]] = {}
    for circuit in circuits:
        for name in circuit.outputs:
            title, count = name, 1
            while title in outputs or title in inputs:
                count += 1
                title = f"{name}_{count}"
            outputs[title] = circuit, name
    return inputs, dict(sorted(outputs.items()))


def truth_table(circuits: Sequence[Circuit]) -> list[list[str]]:
    """A header, then a row for each case, counting up in binary."""
    inputs, outputs = ports_of(circuits)
    given, ones = columns_of(inputs)
    worked = {id(circuit): output_columns(circuit, given, ones) for circuit in circuits}
    columns = [*given.values(), *(worked[id(circuit)][name] for circuit, name in outputs.values())]
    bits = (f"{column:0{2 ** len(inputs)}b}"[::-1] for column in columns)
    return [[*inputs, *outputs], *map(list, zip(*bits, strict=True))]


def incomplete(circuit: Circuit) -> str | None:
    """The circuit's first problem, as a reason for not exporting it."""
    if not circuit.problems:
        return None
    message, place = circuit.problems[0]
    more = f", and {len(circuit.problems) - 1} more problems" if len(circuit.problems) > 1 else ""
    return f"the circuit is incomplete: {message} near x {place.centre.real:.0f}, y {place.centre.imag:.0f}{more}"


def has_no_table(circuit: Circuit) -> str | None:
    """Why the circuit has no truth table, or None if it has one."""
    if circuit.problems or circuit.is_combinational:
        return incomplete(circuit)
    cause = f'a block, "{circuit.blocks[0].name}", whose workings are not known' if circuit.blocks else "memory"
    return f"the circuit has {cause}, and so no truth table; export it as .v"


def exportable(graph: Graph, objection: Objection) -> tuple[list[Circuit], list[str]]:
    """The circuits that can be exported, and what is to be said of the others. Raises SketchError if none can."""
    circuits = circuits_of(graph)
    sound = [circuit for circuit in circuits if not objection(circuit)]
    if not sound:
        raise SketchError(objection(circuits[0]) or "" if circuits else "no circuit was found")
    left_out = (circuit for circuit in circuits if objection(circuit) and circuit.carried)  # a lone gate is none
    return sound, [f"{circuit.title or 'One'} left out, as {objection(circuit)}" for circuit in left_out]


def as_csv(graph: Graph) -> str:
    """A circuit that has no table is given a last column that says why, so that it is not missed."""
    circuits, left_out = exportable(graph, has_no_table)
    if (count := len(ports_of(circuits)[0])) > MOST_INPUTS:
        raise SketchError(f"the circuit has {count} inputs, and a truth table takes at most {MOST_INPUTS}")
    header, *rows = truth_table(circuits)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(map(for_spreadsheet, header + left_out))
    writer.writerows(row + ["?"] * len(left_out) for row in rows)
    return table.getvalue()
