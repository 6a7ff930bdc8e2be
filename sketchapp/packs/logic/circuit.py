"""What a circuit is made of, apart from how it was drawn. A signal is a number."""

import graphlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import scipy

from sketchapp.packs.logic.names import CONSTANTS
from sketchapp.packs.pack import Problem
from sketchapp.recognition.reading import Item


class Gate(NamedTuple):
    """Drives one signal from some others, with no delay."""

    operation: str  # "and", "or" or "xor"; with one input they all pass it on
    inverts: bool
    inputs: tuple[int, ...]


class Register(NamedTuple):
    """A flip-flop, or a latch if it is not `on_edge`. It begins at 0, and all its inputs are active when high."""

    kind: str  # "D", "T", "JK" or "SR"
    data: tuple[int, ...]  # in the order of the kind's letters
    clock: int | None
    on_edge: bool
    enable: int | None = None
    preset: int | None = None
    clear: int | None = None

    @property
    def inputs(self) -> tuple[int, ...]:
        """Every signal that it reads."""
        return (*self.data, *(each for each in (self.clock, self.enable, self.preset, self.clear) if each is not None))


class Block(NamedTuple):
    """One whose workings are not known."""

    name: str
    inputs: dict[str, int]
    outputs: dict[str, int]


@dataclass
class Circuit:
    """One circuit, and where on the page each of its parts came from."""

    gates: dict[int, Gate] = field(default_factory=dict)  # by the signal that each drives
    registers: dict[int, Register] = field(default_factory=dict)  # likewise
    blocks: list[Block] = field(default_factory=list)
    sources: dict[int, str] = field(default_factory=dict)  # the name of an input, or a constant
    outputs: dict[str, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)  # the parts and wires that it was read from
    names: list[Item] = field(default_factory=list)  # and the texts
    carried: dict[int, int] = field(default_factory=dict)  # the signal on each wire, by its key
    switches: list[tuple[str, complex]] = field(default_factory=list)  # where each input begins
    described: list[tuple[str, Item]] = field(default_factory=list)  # outputs with an expression at their ends

    @property
    def inputs(self) -> list[str]:
        """Their names in order, without the constants."""
        return sorted(set(self.sources.values()) - set(CONSTANTS))

    @property
    def title(self) -> str:
        return ", ".join(self.outputs)

    @cached_property
    def stages(self) -> list[list[int]]:
        """The gates' signals, each after those that feed it. Those on a loop share a stage."""
        signals = sorted(self.gates)
        place = {signal: at for at, signal in enumerate(signals)}
        feeds = [
            (place[each], place[signal]) for signal in signals for each in self.gates[signal].inputs if each in place
        ]
        if not feeds:
            return [[signal] for signal in signals]
        graph = scipy.sparse.csr_array(([1] * len(feeds), tuple(zip(*feeds, strict=True))), shape=(len(signals),) * 2)
        stage_of = scipy.sparse.csgraph.connected_components(graph, connection="strong")[1].tolist()
        members: dict[int, list[int]] = {}
        for signal, stage in zip(signals, stage_of, strict=True):
            members.setdefault(stage, []).append(signal)
        sorter = graphlib.TopologicalSorter(dict.fromkeys(members, ()))
        for before, after in feeds:
            if stage_of[before] != stage_of[after]:
                sorter.add(stage_of[after], stage_of[before])
        return [members[stage] for stage in sorter.static_order()]

    @property
    def has_memory(self) -> bool:
        """Whether it has a register, or gates that feed back."""
        loops = (stage for stage in self.stages if len(stage) > 1 or stage[0] in self.gates[stage[0]].inputs)
        return bool(self.registers or any(loops))

    @property
    def is_combinational(self) -> bool:
        """Whether it has no memory, and no block whose workings are unknown."""
        return not self.has_memory and not self.blocks
