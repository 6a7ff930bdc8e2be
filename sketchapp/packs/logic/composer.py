"""Pages for training the logic head: flip-flops, multiplexers, blocks, latches, tied inputs and annotated circuits."""

from collections.abc import Sequence

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.packs.logic.symbols import BOX, BUBBLE, FLIP_FLOP, MULTIPLEXER, WIRE
from sketchapp.render.forms import RECTANGLE
from sketchapp.training.composer import circuits
from sketchapp.training.composer.hand import box_of, centred, stretched
from sketchapp.training.composer.sheet import Sheet

_SIGNALS = ("A", "B", "X", "D", "Q0", "Q1", "Y", "S", "in", "out", "EN")
_TITLES = ("FA", "HA", "ALU", "ADD", "MUX", "REG", "DEC")


class _Bench:
    def __init__(self, sheet: Sheet) -> None:
        self.sheet, self.random, self.hand, self.letter = sheet, sheet.random, sheet.hand, sheet.letter
        sheet.page.pack, sheet.page.links, sheet.hand.miss = "logic", [], min(sheet.hand.miss, 1.4)
        self.dots = sheet.chance(0.6)

    def link(self, one: int, other: int) -> None:
        self.sheet.page.links = [*(self.sheet.page.links or []), [one, other]]

    def wire(self, corners: Sequence[complex], *met: int, net: int | None = None) -> int:
        """With `net`, it is a branch of that one, and begins on it."""
        ink = self.hand.strokes(np.array(corners)[:: self.random.choice((1, 1, -1))], self.hand.lifts * 0.6)
        ink += self.hand.dot(corners[0]) if net is not None and self.dots else []
        piece = self.sheet.shape(ink, "other", WIRE, loose=True)
        self.sheet.page.items[piece]["part_of"] = piece if net is None else net
        for other in met:
            self.link(piece if net is None else net, other)
        return piece if net is None else net

    def stub(self, part: int, pin: complex, way: complex, name: str | None = None, length: float = 0) -> int:
        end = pin + way * (length or self.letter * self.random.uniform(1.2, 3))
        wire = self.wire([pin, end], part)
        ink = self.hand.spell(name or self.random.choice(_SIGNALS), self.random.uniform(0.7, 1.1))
        room = box_of(ink).grown(self.letter * self.random.uniform(0.15, 0.6))
        place = end + complex(way.real * room.width, way.imag * room.height) / 2
        self.link(wire, self.sheet.add(centred(ink, place), kind="text"))
        return wire

    def pin_name(self, block: int, name: str, pin: complex, way: complex, barred: bool = False) -> None:
        ink = self.hand.spell(name, self.random.uniform(0.55, 0.85))
        inset = box_of(ink).width / 2 + self.letter * self.random.uniform(0.2, 0.5)
        self.sheet.write(centred(self.hand.overbarred(ink) if barred else ink, pin - way * inset), block)

    def gate(self, label: str, box: Box) -> int:
        return self.sheet.shape(stretched(self.random.choice(self.hand.bank.marks[label]), box), "other", label)


def flip_flops(sheet: Sheet) -> None:
    """A counter or a shift register."""
    bench, random, letter = _Bench(sheet), sheet.random, sheet.letter
    width, height, gap = (letter * random.uniform(*span) for span in ((3, 5.5), (4, 7), (3, 5)))
    kind, wedge, falling = (
        random.choice(("D", "D", "JK", "T", "SR")),
        letter * random.uniform(0.3, 0.6),
        sheet.chance(0.2),
    )
    count, previous, rail = random.randint(1, 3), None, None
    for at in range(count):
        box = Box.at(at * (width + gap), width, height)
        first, clock, second, high, low = box.places(
            [0.22j, (0.5 if len(kind) == 2 else 0.75) * 1j, 0.8j, 1 + 0.22j, 1 + 0.8j]
        ).tolist()
        ink = sheet.tool.polygon(box.places(RECTANGLE)) + sheet.hand.strokes(
            clock + wedge * np.array([-0.8j, 1.3, 0.8j])
        )
        block = end = sheet.shape(ink, ("rectangle", "other"), FLIP_FLOP)
        for name, pin in zip(kind, (first, second), strict=False):
            bench.pin_name(block, name, pin, -1)
        bench.pin_name(block, "Q", high, 1)
        if has_inverse := sheet.chance(0.7):
            bench.pin_name(block, "Q", low, 1, barred=True)
        if has_inverse and sheet.chance(0.5):
            out, over, back = (
                low + gap * random.uniform(0.2, 0.4),
                box.top - letter,
                first - gap * random.uniform(0.15, 0.3),
            )
            bench.wire([low, out, complex(out.real, over), complex(back.real, over), back, first], block)
        elif previous is not None:
            bench.wire([first - gap, first], previous, block)
        else:
            bench.stub(block, first, -1)
        if len(kind) == 2:
            bench.stub(block, second, -1, "1", gap / 4)
        if falling:
            ring = sheet.hand.outline("ellipse", Box.at(clock - 0.2 * letter, 0.4 * letter, 0.4 * letter))
            bench.link(end := sheet.shape(ring, "other", BUBBLE, loose=True), block)
            clock -= 0.4 * letter
        foot = complex(box.left - gap * 0.55, box.bottom + 1.3 * letter)
        if rail is None:
            rail = bench.stub(end, foot, -1, "CLK")
            bench.wire([foot, foot + (count - 1) * (width + gap) + 1], net=rail)
        bench.wire([foot, complex(foot.real, clock.imag), clock], *([end] * bool(at)), net=rail)
        previous = block
    bench.stub(block, high, 1)


def block(sheet: Sheet) -> None:
    """A multiplexer, or a box with a title."""
    bench, random, letter = _Bench(sheet), sheet.random, sheet.letter
    count, is_box = random.choice((2, 2, 4)), sheet.chance(0.4)
    box = Box.at(
        0,
        letter * (random.uniform(5, 8) if is_box else random.uniform(1.5, 3)),
        letter * (count + 1) * random.uniform(1.2, 1.8),
    )
    taper = 0 if is_box else random.uniform(0.13, 0.3)
    if is_box:
        part = sheet.shape(sheet.tool.polygon(box.places(RECTANGLE)), "rectangle", BOX)
        sheet.write(centred(sheet.hand.spell(random.choice(_TITLES)), box.centre), part)
    else:
        part = sheet.shape(
            sheet.hand.polygon(box.places([0, 1 + taper * 1j, 1 + 1j - taper * 1j, 1j])), "trapezium", MULTIPLEXER
        )
    is_numbered = sheet.chance(0.7)
    for at, pin in enumerate(box.places(1j * (np.arange(count) + 1) / (count + 1)).tolist()):
        if is_numbered:
            bench.pin_name(part, "abcd"[at] if is_box else str(at), pin, -1)
        bench.stub(part, pin, -1)
    bench.stub(part, complex(box.right, 0), 1)
    way = random.choice((1j, -1j))
    bench.stub(part, way * box.height * (1 - taper) / 2, way, "S")


def latch(sheet: Sheet) -> None:
    """Two crossed gates, perhaps with a gate whose inputs are tied in front of one."""
    bench, random, letter = _Bench(sheet), sheet.random, sheet.letter
    size, label = letter * random.uniform(1.5, 3), random.choice(("nor", "nand"))
    apart, slant = size * random.uniform(1, 1.5), size * random.uniform(0.2, 0.5)
    boxes = {way: Box.at(way * apart, 1.3 * size, size) for way in (-1j, 1j)}
    gates = {way: bench.gate(label, box) for way, box in boxes.items()}
    for way, box in boxes.items():
        nose, back = complex(box.right, box.centre.imag), complex(box.left + 0.05 * size, box.centre.imag)
        net = bench.stub(gates[way], nose, 1, "Q", 1.6 * size)
        tap, pin = nose + size * random.uniform(0.4, 0.8), back.conjugate() + way * 0.22 * size
        turn = pin - size * random.uniform(0.4, 0.7)
        bench.wire([tap, tap.real + way * slant, turn.real - way * slant, turn, pin], gates[-way], net=net)
        free = back + way * 0.22 * size
        if sheet.chance(0.6):
            bench.stub(gates[way], free, -1, random.choice("SR"), 1.5 * size)
            continue
        front = Box.at(free - 2 * size, 1.2 * size, 0.9 * size)
        tied, fork = bench.gate("nand", front), complex(front.left - 0.4 * size, free.imag)
        bench.wire([complex(front.right, free.imag), free], tied, gates[way])
        net = bench.stub(tied, fork, -1)
        bench.wire(fork + size * np.array([0.4 - 0.2j, -0.2j, 0.2j, 0.4 + 0.2j]), net=net)


def annotated(sheet: Sheet) -> None:
    """A circuit as it is in notes: with terms along its wires, in a frame, or with its formula beside it."""
    random, letter = sheet.random, sheet.letter
    circuits.circuit(sheet)
    whole = box_of(sheet.page.paths)
    for at in [at for at, item in enumerate(sheet.page.items) if item.get("role") == WIRE and sheet.chance(0.3)]:
        path = max(sheet.ink(at), key=len)
        ink = sheet.hand.spell(random.choice(("A", "AB", "A+B", "Y1", "B2", "A'")), random.uniform(0.5, 0.8))
        ink = centred(ink, path[len(path) // 2] - 0.6j * letter)
        if not any(box_of(ink).holds(point) for other in sheet.page.paths for point in other[::3].tolist()):
            sheet.add(ink, kind="text")
    if sheet.chance(0.3):
        sheet.shape(
            sheet.tool.polygon(whole.grown(letter * random.uniform(0.4, 1.5)).places(RECTANGLE)), "rectangle", BOX
        )
    sheet.add(centred(sheet.hand.formula(), complex(whole.centre.real, whole.bottom + 3 * letter)), kind="text")


KINDS = {flip_flops: 4, block: 2.5, latch: 2, annotated: 2}
