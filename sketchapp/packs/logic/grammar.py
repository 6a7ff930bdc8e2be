"""Mends the network's reading of a circuit by what a circuit must be like."""

from collections import defaultdict

from sketchapp.ink.geometry import nearest_axis
from sketchapp.packs.logic.block_rules import mend_blocks
from sketchapp.packs.logic.contacts import contacts_of, ink_of, nearness
from sketchapp.packs.logic.ends import End, ends_of, free_ends
from sketchapp.packs.logic.gate_rules import mend_gates
from sketchapp.packs.logic.gates import pose_of
from sketchapp.packs.logic.linking import link
from sketchapp.packs.logic.name_rules import join_overbars
from sketchapp.packs.logic.nets import Wiring, nets_of
from sketchapp.packs.logic.symbols import BLOCKS, BOX, GATES, PARTS, WIRE
from sketchapp.packs.logic.wire_rules import demote_strays
from sketchapp.recognition.grammar import Drawing
from sketchapp.recognition.reading import Item

_FRAME = 1.3  # times the size of a part that it holds
_NAME_ROOM = 3.0  # times `near`
_NOSE = 0.55  # how far forward on a gate, from its middle, an output leaves
_AT_NOSE = 1.5  # times `near`: how far from it an output may begin


def parts_of(drawing: Drawing) -> list[Item]:
    """What wires end on. A box round other parts is only a frame."""
    parts = drawing.shapes(*PARTS)
    inner = [drawing.box(part) for part in parts if part.label in (*GATES, *BLOCKS)]

    def is_frame(part: Item) -> bool:
        box = drawing.box(part)
        return part.label in BLOCKS and any(
            box.encloses(other) and box.diagonal > _FRAME * other.diagonal for other in inner
        )

    return [part for part in parts if not is_frame(part)]


def _named_inputs(drawing: Drawing, wire: Item, flow: complex, near: float) -> dict[int, int]:
    """The strokes that begin at a name upstream of the gates, or at the top of a rail, with the name's key."""
    names = [other for other in drawing.reading.linked(wire) if other.is_text or other.label == BOX]
    ends, found = free_ends(ink_of(drawing.strokes, wire), near) if names else [], {}
    for name in names if ends else ():
        end = min(ends, key=lambda end: abs(end.place - drawing.box(name).centre))
        if nearest_axis(end.heading) in (-flow, -1j if flow.real else -1):
            found[end.stroke] = name.key
    return found


def regroup_wires(drawing: Drawing, parts: list[Item], near: float) -> None:
    """Makes one item of each net."""
    wires = [wire for wire in drawing.shapes(WIRE) if not drawing.is_fixed(wire)]
    ink = [stroke for wire in wires for stroke in ink_of(drawing.strokes, wire)]
    contacts = contacts_of((end for stroke in ink for end in ends_of(stroke)), parts, drawing.strokes, near)
    at_gate: dict[Item, list[End]] = defaultdict(list)
    for end, (_, part) in contacts.items():
        if part.label in GATES:
            at_gate[part].append(end)
    drivers, flow = {}, 0j
    for gate, ends in at_gate.items():
        pose = pose_of(gate.label or "", ink_of(drawing.strokes, gate), [end.place for end in ends])
        flow += pose.facing
        nearest = min(ends, key=lambda end: abs(pose.reach(end.place) - 1))
        if pose.reach(nearest.place).real > _NOSE and contacts[nearest].gap < _AT_NOSE * near:
            drivers[nearest.stroke] = gate.key
    for wire in wires if flow else ():
        drivers |= _named_inputs(drawing, wire, nearest_axis(flow), near)
    item_of = {stroke: wire for wire in wires for stroke in wire.strokes}
    written = [drawing.box(text).grown(_NAME_ROOM * near) for text in drawing.texts()]
    by_writing = {end for stroke in ink for end in ends_of(stroke) if any(box.holds(end.place) for box in written)}
    read_as = {stroke: wire.key for stroke, wire in item_of.items()}
    for net in nets_of(
        Wiring(ink, read_as, {end: gap for end, (gap, _) in contacts.items()}, drivers, near, by_writing)
    ):
        if tuple(net) != item_of[net[0]].strokes:
            drawing.put(drawing.read_as(net, WIRE))


def mend(drawing: Drawing) -> None:
    """Parts are settled first, since they say where the wires end."""
    near = nearness(drawing.strokes, drawing.shapes(*GATES), drawing.pixel)
    mend_blocks(drawing, near)
    mend_gates(drawing, near)
    join_overbars(drawing, near)
    parts = parts_of(drawing)
    regroup_wires(drawing, parts, near)
    link(drawing, parts, near)
    demote_strays(drawing, near)
