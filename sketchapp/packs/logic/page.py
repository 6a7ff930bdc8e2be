"""Finds the circuits on a page, and names their inputs and outputs."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

import scipy

from sketchapp.beautify.graph import Graph
from sketchapp.ink.clusters import components
from sketchapp.packs.logic.circuit import Circuit
from sketchapp.packs.logic.names import CONSTANTS, Name, is_expression, is_tag, name_in, names_at
from sketchapp.packs.logic.netlist import Netlist
from sketchapp.packs.logic.symbols import BOX, CONDUCTORS, FLIP_FLOP, GATES, MULTIPLEXER, PARTS
from sketchapp.recognition.reading import Item

_SUPPLIES = {"vcc": "1", "vdd": "1", "gnd": "0"}


def _texts(netlist: Netlist) -> dict[int, list[Item]]:
    """Those at the ends of each signal's wires."""
    found: dict[int, list[Item]] = defaultdict(list)
    for key, signal in netlist.circuit.carried.items():
        found[signal] += names_at(netlist.graph, netlist.graph.reading.items[key])
    return found


def _names(netlist: Netlist) -> dict[int, Name]:
    named = {signal: [text.text or "" for text in texts] for signal, texts in _texts(netlist).items()}
    names = {signal: [name_in(text) for text in texts if not is_expression(text)] for signal, texts in named.items()}
    return {signal: own[0] for signal, own in names.items() if own}


class _Ends:
    """Wires that share a name are one signal.

    Ends are named for the user only if their circuit has no names, or if no end of their kind on the page has one.
    Otherwise an end with no name may be a break in a wire.
    """

    def __init__(self, netlist: Netlist, numbers: dict[str, Iterator[int]], named_kinds: set[str]) -> None:
        self.netlist, self.circuit, self._numbers = netlist, netlist.circuit, numbers
        self._texts, self._names = _texts(netlist), _names(netlist)
        self._named_kinds = named_kinds if self._names else set()
        self._wires = {signal: netlist.graph.reading.items[key] for key, signal in self.circuit.carried.items()}
        self._driven: dict[Name, int] = {}
        self.circuit.names += [text for texts in self._texts.values() for text in texts]

    def _made_up(self, stem: str) -> Name:
        return Name(f"{stem}{next(self._numbers[stem])}")

    def _may_be_unused(self, signal: int) -> bool:
        """As a flip-flop's second output may be, and an inverted rail that nothing taps."""
        return signal in self.netlist.optional or self.netlist.driver_of[signal].label == "not"

    def name_outputs(self) -> None:
        netlist, names = self.netlist, self._names
        driven = [signal for signal in self._wires if signal in netlist.driver_of]
        ends = [signal for signal in driven if signal not in netlist.used or signal in names]
        for signal in ends:
            if signal in names or self._texts[signal] or "out" not in self._named_kinds:
                name = names.get(signal) or self._made_up("out")
                if name in self._driven:
                    netlist.flag(f"Two outputs drive {name.written}", self._wires[signal])
                self._driven[name] = signal
            elif not self._may_be_unused(signal):
                netlist.flag("A wire leads nowhere", self._wires[signal])
        for name, signal in sorted(self._driven.items()):
            # A latch has both Q and its barred twin. A barred name by itself says what the plain one is.
            has_twin = Name(name.text) in self._driven
            title = name.written if has_twin else name.text
            self.circuit.outputs[title] = netlist.inverse(signal) if name.inverted and not has_twin else signal
            self.circuit.described += [(title, text) for text in self._texts[signal] if is_expression(text.text or "")]

    def name_inputs(self) -> None:
        netlist, names, circuit = self.netlist, self._names, self.circuit
        starts = [signal for signal in self._wires if signal in netlist.used and signal not in netlist.driver_of]
        for signal in starts:
            if signal not in names and "in" in self._named_kinds:
                netlist.flag("A wire comes from nowhere", self._wires[signal])
            name = names.get(signal) or self._made_up("in")
            if name in self._driven:
                netlist.gate("and", self._driven[name], output=signal)
            elif (opposite := name._replace(inverted=not name.inverted)) in self._driven:
                netlist.gate("and", self._driven[opposite], inverts=True, output=signal)
            else:
                source = netlist.new_signal() if name.inverted else signal
                circuit.sources[source] = _SUPPLIES.get(name.text.casefold(), name.text)
                if name.inverted:
                    netlist.gate("and", source, inverts=True, output=signal)
                if circuit.sources[source] not in CONSTANTS:
                    circuit.switches.append((name.text, self._switch_place(signal)))
        for signal in netlist.used - self._wires.keys() - netlist.driver_of.keys():  # two parts that only touch
            user = next(item for item in circuit.items if item.label in PARTS)
            circuit.sources[signal] = "0"
            if not circuit.problems:
                netlist.flag("Two inputs touch, and nothing drives them", user)

    def _switch_place(self, signal: int) -> complex:
        graph, wire = self.netlist.graph, self._wires[signal]
        tags = [other for other in graph.reading.linked(wire) if is_tag(graph, other)]
        box = graph.box([*tags, *self._texts[signal], wire][0])
        return complex(box.left, box.centre.imag)


def _pieces(graph: Graph) -> list[list[Item]]:
    """What is wired together, where that is more than wires and names."""

    def joined(item: Item) -> Iterator[Item]:
        return (other for other in graph.reading.linked(item) if other.label in (*PARTS, *CONDUCTORS))

    def is_part(item: Item) -> bool:
        return item.label in (*GATES, FLIP_FLOP, MULTIPLEXER) or (item.label == BOX and len(list(joined(item))) > 1)

    pieces = components(graph.labelled(*PARTS), joined)
    return [piece for piece in pieces if any(map(is_part, piece))]


def _gathered(graph: Graph, pieces: Sequence[list[Item]]) -> Iterator[list[Item]]:
    """Pieces are one circuit if one uses a name that only the other drives."""
    groups = scipy.cluster.hierarchy.DisjointSet(range(len(pieces)))
    drivers, users = defaultdict[str, list[int]](list), defaultdict[str, list[int]](list)
    for at, piece in enumerate(pieces):
        netlist = Netlist(graph, piece, itertools.count())
        for signal, name in _names(netlist).items():
            (drivers if signal in netlist.driver_of else users)[name.text].append(at)
    for text, driving in drivers.items():
        for user in users[text] if len(set(driving)) == 1 else ():
            groups.merge(driving[0], user)
    for group in sorted(groups.subsets(), key=min):
        yield sorted((item for at in group for item in pieces[at]), key=lambda item: item.key)


def circuits_of(graph: Graph) -> list[Circuit]:
    """In drawing order. Each has its own problems, and no two share a signal."""
    signals, numbers, circuits = itertools.count(), {"in": itertools.count(1), "out": itertools.count(1)}, []
    netlists = [Netlist(graph, items, signals) for items in _gathered(graph, _pieces(graph))]
    named_kinds = {"out" if signal in each.driver_of else "in" for each in netlists for signal in _names(each)}
    for netlist in netlists:
        ends = _Ends(netlist, dict(numbers), named_kinds)
        ends.name_outputs()
        ends.name_inputs()
        if not ends.circuit.outputs and not ends.circuit.problems:
            netlist.flag("The circuit has no output; name a wire's end", netlist.circuit.items[0])
        circuits.append(ends.circuit)
    return circuits
