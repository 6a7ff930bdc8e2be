"""Circuits of real gates, wired with branches, crossings, junction dots and bubbles."""

from dataclasses import dataclass, field

import numpy as np

from sketchapp.ink.geometry import Box, Points, nearest_on, resample
from sketchapp.training.composer.bank import GATES, Ink
from sketchapp.training.composer.hand import box_of, centred, stretched
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.corpus import LabelledPage
from sketchapp.training.distort import jitter


@dataclass
class _Net:
    start: complex
    meets: list[int]
    ways: list[Points] = field(default_factory=list)
    item: int | None = None


def _name(sheet: Sheet) -> Ink:
    hand = sheet.hand
    ink = hand.name(sheet.random.uniform(0.8, 1.3)) if sheet.chance(0.8) else hand.text(1, 0.8)
    return hand.overbarred(ink) if sheet.chance(0.2) else ink


def _gate(sheet: Sheet, centre: complex, size: float) -> int:
    random, hand = sheet.random, sheet.hand
    label = random.choice((*GATES, "and", "or", "xnor"))
    ink = random.choice(hand.bank.marks["xor" if label == "xnor" else label])
    drawn, height = box_of(ink), size * random.uniform(0.85, 1.2) * (0.65 if label == "not" else 1)
    width = height * min(max(drawn.width / (drawn.height + 1), 0.7), 1.7) * random.uniform(0.85, 1.15)
    ink = stretched(ink, Box.at(centre, width, height))
    if label == "xnor":
        ink += hand.outline("ellipse", Box.at(_tip(ink) + size / 10, size / 5, size / 5))
    if label != "not" and sheet.chance(0.03):
        sheet.add(centred(hand.name(0.45 * height / sheet.letter), centre), kind="text")
    return sheet.shape(
        hand.overtraced(ink),
        "other",
        label,
    )


def _tip(ink: Ink) -> complex:
    points = np.concatenate(ink)
    return complex(points[points.real.argmax()])


def _wire(sheet: Sheet, net: _Net, pin: complex, turn_at: float, dots: bool) -> None:
    hand, ink = sheet.hand, []
    if net.ways:
        places = np.concatenate([nearest_on(way, np.array([complex(turn_at, pin.imag)])) for way in net.ways])
        start = complex(places[np.abs(places - complex(turn_at, pin.imag)).argmin()])
        way = np.array([start, complex(start.real, pin.imag), pin])
        ink += hand.dot(start) if dots else []
    elif abs(pin.imag - net.start.imag) < 8:
        way = np.array([net.start, pin])
    else:
        way = np.array([net.start, complex(turn_at, net.start.imag), complex(turn_at, pin.imag), pin])
    way = way[np.append(True, np.abs(np.diff(way)) > 3)]
    if len(way) < 2:
        way = np.array([pin - 6, pin])
    net.ways.append(way)
    runs = hand.strokes(way[:: sheet.random.choice((1, 1, -1))], hand.lifts * 0.6)
    ink = ink + runs if sheet.chance(0.5) else runs + ink
    piece = sheet.shape(ink, "other", "wire", loose=True)
    if net.item is not None:
        sheet.page.items[piece]["part_of"] = net.item
    net.item = piece if net.item is None else net.item


def circuit(sheet: Sheet) -> None:
    """Real gates in columns, joined by wires and named at their ends."""
    for _ in range(8):  # the router is blind, so try again while a wire runs through a gate
        sheet.page = LabelledPage()
        wires = np.concatenate([resample(way, 4) for net in _draw_circuit(sheet) for way in net.ways])
        gates = [sheet.box(at) for at, item in enumerate(sheet.page.items) if item.get("role") in (*GATES, "xnor")]
        if not any(
            (
                (abs((wires - gate.centre).real - gate.width / 5) < gate.width / 8)
                & (abs((wires - gate.centre).imag) < gate.height / 2)
            ).any()
            for gate in gates
        ):
            return


def _draw_circuit(sheet: Sheet) -> list[_Net]:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "logic"
    hand.miss = min(hand.miss, 1.6)
    size, dots, boxed = letter * random.uniform(1.1, 3.2), sheet.chance(0.5), sheet.chance(0.25)
    across, down = size * random.uniform(2.4, 4), size * random.uniform(1.5, 2.4)
    links: list[list[int]] = []

    def terminal(place: complex, side: int) -> int:
        ink = _name(sheet)
        box = box_of(ink).grown(letter * random.uniform(0.1, 0.6))
        centre = place + side * box.width / 2
        text = sheet.add(centred(ink, centre), kind="text")
        if not boxed:
            return text
        frame, tagged = Box.at(centre, box.width, box.height), sheet.chance(0.4)
        outline = (
            hand.polygon(frame.places([0, 0.9, 1.3 + 0.5j, 0.9 + 1j, 1j]) - (side < 0) * 0.2 * box.width)
            if tagged
            else hand.outline("rectangle", frame)
        )
        links.append([text, sheet.shape(outline, "other" if tagged else "rectangle", "box")])
        return links[-1][1]

    count, pitch = random.randint(2, 4), max(down * random.uniform(0.5, 1), letter * (2.6 if boxed else 1.7))
    nets = [_Net(start, [terminal(start, -1)]) for start in 1j * pitch * (np.arange(count) - count / 2 + 0.3)]
    for column, gates in enumerate(sorted(random.choices((1, 2, 3), k=random.randint(0, 2)), reverse=True) + [1], 1):
        lanes, made = list(np.linspace(0.08, 0.6, 3 * gates)), []
        random.shuffle(lanes)
        for row in range(gates):
            gate = _gate(
                sheet, complex(column * across, (row - (gates - 1) / 2) * down) + jitter(random, size / 6), size
            )
            box, points = sheet.box(gate), np.concatenate(sheet.ink(gate))
            pins = 1 if sheet.page.items[gate]["role"] == "not" else min(random.choice((2, 2, 2, 3)), len(nets))
            sources = sorted(nets, key=lambda net: bool(net.ways) + random.random() * 1.3)[:pins]
            for at, net in enumerate(sorted(sources, key=lambda net: net.start.imag)):
                y = box.top + box.height * (at + 0.8) / (pins + 0.6)
                pin = complex(
                    points[(np.abs(points.imag - y) * 4 + points.real).argmin()].real + random.gauss(-0.5, 2), y
                )
                end = gate
                if pins > 1 and sheet.chance(0.08):
                    bubble = hand.outline("ellipse", Box.at(pin - size / 10, size / 5, size / 5))
                    end, pin = sheet.shape(bubble, "other", "bubble", loose=True), pin - size / 5
                    links.append([end, gate])
                left = (column - 1) * across + (size * 0.7 if column > 1 else 0)
                _wire(sheet, net, pin, left + lanes.pop() * 1.4 * (box.left - left), dots)
                net.meets.append(end)
            made.append(_Net(_tip(sheet.ink(gate)) + random.uniform(-1, 3), [gate]))
        nets += made
    for net in nets:
        if not net.ways:
            stop = net.start + letter * random.uniform(1, 2.5)
            _wire(sheet, net, stop, stop.real, dots)
            if net is nets[-1]:
                net.meets.append(terminal(stop, 1))
        assert net.item is not None
        links += [[net.item, other] for other in net.meets]
    sheet.page.links = links
    return nets


def bus_circuit(sheet: Sheet) -> None:
    """Inputs on long rails, tapped by a column of gates whose outputs meet in one more."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack, hand.miss = "logic", min(hand.miss, 1.1)
    size, pitch, dots = letter * random.uniform(1.1, 2.4), letter * random.uniform(0.8, 2), sheet.chance(0.6)
    rails, rows = random.randint(3, 6), random.randint(2, 4)
    down, column = size * random.uniform(1.3, 2), rails * pitch + size * random.uniform(0.8, 2.5)
    nets = []
    for at in range(rails):
        top = complex(at * pitch, -down * random.uniform(0.7, 1.1))
        name = hand.spell(hand.bank.phrases.variable()[0].upper(), min(1, pitch / letter))
        nets.append(
            _Net(
                top,
                [sheet.add(centred(name, top - 0.8j * letter), kind="text")],
                [np.array([top, top.real + 1j * down * rows])],
            )
        )
        nets[-1].item = sheet.shape([hand.stroke(nets[-1].ways[0])], "other", "wire", loose=True)

    def feed(gate: int, sources: list[_Net], turn_at: float | None) -> None:
        box = sheet.box(gate)
        for at, net in enumerate(sources):
            pin = complex(
                box.left + random.uniform(-1, 0.15 * box.width),
                box.top + box.height * (at + 0.8) / (len(sources) + 0.6),
            )
            ways = net.ways[:1]
            _wire(
                sheet,
                net,
                pin,
                net.start.real if turn_at is None else turn_at + abs(at - (len(sources) - 1) / 2) * size / 3,
                dots,
            )
            net.ways = ways or net.ways
            net.meets.append(gate)

    def fan_in(gate: int, most: int) -> int:
        return 1 if sheet.page.items[gate]["role"] == "not" else most

    outputs = []
    for row in range(rows):
        gate = _gate(sheet, complex(column, row * down), size)
        feed(gate, random.sample(nets, fan_in(gate, random.randint(2, 3))), None)
        outputs.append(_Net(_tip(sheet.ink(gate)), [gate]))
    last = _gate(sheet, complex(column + size * random.uniform(3, 4.5), (rows - 1) * down / 2), size * 1.2)
    feed(last, outputs[: fan_in(last, rows)], column + 1.3 * size)
    outputs.append(_Net(_tip(sheet.ink(last)), [last]))
    end = outputs[-1].start + letter * random.uniform(0.6, 2)
    _wire(sheet, outputs[-1], end, end.real, dots)
    name = _name(sheet)
    outputs[-1].meets.append(
        sheet.add(centred(name, end + box_of(name).width / 2 + letter * random.uniform(0, 0.6)), kind="text")
    )
    sheet.page.links = [[net.item, other] for net in nets + outputs if net.item is not None for other in net.meets]
