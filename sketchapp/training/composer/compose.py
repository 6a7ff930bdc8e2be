"""Composes a page of a random kind."""

from collections.abc import Callable
from random import Random

from sketchapp.training.composer import circuits, layouts, networks
from sketchapp.training.composer.bank import Bank
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.corpus import LabelledPage

KINDS: dict[Callable[[Sheet], None], float] = {
    networks.graph: 12,
    networks.flowchart: 5,
    networks.tree: 5,
    networks.uml: 8,
    networks.mindmap: 4,
    circuits.circuit: 9,
    circuits.bus_circuit: 5,
    layouts.euler: 7,
    layouts.todo: 5,
    layouts.form: 2.5,
    layouts.table: 3,
    layouts.chart: 2,
    layouts.prose: 3,
    layouts.lone_word: 70,
    layouts.lone_shapes: 45,
}


def compose(random: Random, bank: Bank, kind: Callable[[Sheet], None] | None = None) -> LabelledPage:
    sheet = Sheet(random, bank)
    # With every set of circuits left out of training, there are no gates to arrange.
    kinds = [each for each in KINDS if bank.marks["xor"] or each.__module__ != circuits.__name__]
    (kind or random.choices(kinds, [KINDS[each] for each in kinds])[0])(sheet)
    return sheet.page
