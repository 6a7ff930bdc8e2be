"""Composes a page of a random kind."""

from collections.abc import Callable
from random import Random

from sketchapp.training.composer import circuits, jottings, layouts, networks, notations, notes
from sketchapp.training.composer.bank import Bank
from sketchapp.training.composer.hand import box_of, shifted
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.corpus import LabelledPage

Kind = Callable[[Sheet], None]

# How often each kind of page is drawn.
KINDS: dict[Kind, float] = {
    networks.graph: 22,
    networks.web: 10,
    networks.flowchart: 3,
    networks.tree: 5,
    networks.uml: 7,
    networks.mindmap: 3,
    circuits.circuit: 4,
    circuits.bus_circuit: 2,
    layouts.euler: 7,
    layouts.todo: 3.5,
    layouts.form: 6,
    layouts.chart: 4,
    layouts.lone_word: 125,
    layouts.lone_shapes: 130,
    notes.prose: 30,
    notes.table: 11,
    notes.packed_boxes: 4,
    notations.automaton: 7,
    notations.entities: 3,
    notations.sequence: 2.5,
    notations.use_cases: 2.5,
    notations.linked_list: 3,
    notations.blocks: 2,
    jottings.dotted_graph: 6,
    jottings.branches: 10,
    jottings.timelines: 4,
    jottings.layers: 5,
    jottings.divided: 5,
    jottings.bracketed: 11,
    jottings.stressed: 11,
    jottings.buttons: 14,
}
_REFERENCES = ("from", "to", "of", "part_of", "in_line")


def compose(random: Random, bank: Bank, kind: Kind | None = None) -> LabelledPage:
    """A page of this kind, or of any; the second is now and then crowded with notes."""
    sheet = Sheet(random, bank)
    # With every set of circuits left out of training, there are no gates to arrange.
    kinds = [each for each in KINDS if bank.marks["xor"] or each.__module__ != circuits.__name__]
    (kind or random.choices(kinds, [KINDS[each] for each in kinds])[0])(sheet)
    if kind is None and sheet.chance(0.15 if len(sheet.page.items) > 1 else 0.04):
        _crowd(sheet)
    return sheet.page


def _crowd(sheet: Sheet) -> None:
    """Add some notes by the same hand, close beside what is there."""
    page, sheet.page = sheet.page, LabelledPage()
    notes.prose(sheet)
    there, new = box_of(page.paths).grown(sheet.letter * sheet.random.uniform(0, 1.5)), box_of(sheet.page.paths)
    side, other_side = sheet.random.choice(((0, 1j), (1j, 0), (1, 0), (0, 1)))
    strokes, items = len(page.paths), len(page.items)
    page.paths += shifted(sheet.page.paths, there.places([side])[0] - new.places([other_side])[0])
    for item in sheet.page.items:
        references = {key: item[key] + items for key in _REFERENCES if item.get(key) is not None}
        page.items.append(item | references | {"strokes": [at + strokes for at in item["strokes"]]})
    sheet.page = page
