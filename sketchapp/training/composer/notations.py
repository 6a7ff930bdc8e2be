"""The notations of a computing course, labelled with general figures and, in `detail`, with what those stand for."""

import math

import numpy as np

from sketchapp.ink.geometry import Box, heading
from sketchapp.training.composer.figures import draw_figure
from sketchapp.training.composer.hand import arc, box_of, centred, shifted
from sketchapp.training.composer.notes import ruled, underline
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter


def _nodes(sheet: Sheet, figures: list[str], words: bool = True) -> list[int]:
    texts = [sheet.block(words=1) if words else [centred(sheet.hand.name(), 0)] for _ in figures]
    boxes = sheet.grid(list(map(sheet.room_for, figures, texts)))
    return list(map(sheet.node, figures, boxes, texts))


def automaton(sheet: Sheet) -> None:
    """States with named transitions and loops, as an automaton or a state chart."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    chart = sheet.chance(0.3)
    figures = ("rounded-rectangle", "rounded-rectangle", "ellipse") if chart else ("ellipse",) * 3 + ("double-ellipse",)
    states = _nodes(sheet, random.choices(figures, k=random.randint(2, 5)), words=chart)
    pairs = sheet.near_pairs(states)
    pairs += [pair[::-1] for pair in pairs if sheet.chance(0.3)] + [(one, one) for one in states if sheet.chance(0.35)]
    for source, target in pairs:
        bowed = (target, source) in pairs or sheet.chance(0.3)
        joined = sheet.connect(source, target, "curved" if bowed else "straight", "open")
        if joined is not None and sheet.chance(0.9):
            sheet.caption(joined, hand.text(1, 0.8) if chart else hand.name(0.85), random.uniform(0.35, 0.65))
    first = sheet.box(states[0])
    way = first.places([0.5j])[0] - np.array([letter * random.uniform(1.5, 3.5) + jitter(random, letter / 2), 2])
    dot = sheet.shape(hand.dot(way[0] - 0.5 * letter, 2), "other", detail="start") if chart else None
    sheet.shape(sheet.shaft_and_head(way, "open"), "arrow", ends=(dot, states[0]))
    if chart and sheet.chance(0.5):
        place = sheet.box(states[-1]).places([0.5 + 1j])[0] + 4j * letter
        ring = hand.outline("ellipse", Box.at(place, 1.5 * letter, 1.5 * letter))
        end = sheet.shape(ring + hand.dot(place, 2), ("double-ellipse", "other"), detail="end")
        sheet.connect(states[-1], end, "straight", "open")


def entities(sheet: Sheet) -> None:
    """Chen's notation, or tables joined by crow's feet."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    if sheet.chance(0.35):
        nodes = _nodes(sheet, ["rectangle"] * random.randint(2, 4))
        for source, target in sheet.near_pairs(nodes):
            way = sheet.route(source, target, random.choice(("straight", "elbowed")))
            if len(way) > 1 and abs(way[-1] - way[0]) > 2.5 * letter:
                ink = sheet.shaft_and_head(way, None)
                for tip, before in ((way[0], way[1]), (way[-1], way[-2])):
                    back = heading(before - tip) * letter * random.uniform(0.5, 0.8)
                    mark = random.choice(([0.6j, 1, -0.6j], [0.7 + 0.5j, 0.7 - 0.5j]))
                    ink += hand.strokes(tip + back * np.array(mark))
                sheet.shape(ink, ("line", "other"), detail="crows-foot", ends=(source, target))
        return
    nodes = _nodes(sheet, ["rectangle", "diamond", "rectangle", "diamond", "rectangle"][: random.choice((3, 3, 5))])
    for source, target in zip(nodes, nodes[1:], strict=False):
        joined = sheet.connect(source, target, "straight", None)
        if joined is not None and sheet.chance(0.7):
            sheet.caption(joined, hand.spell(random.choice(("1", "N", "M", "n", "(0,n)", "1,1")), 0.8), 0.5)
    taken = list(map(sheet.box, nodes))
    for entity in nodes[::2] * 3:
        lines, around = sheet.block(1, 1), sheet.box(entity)
        room = sheet.room_for("ellipse", lines)
        reach = Box.at(around.centre, around.width + room.width, around.height + room.height).grown(2 * letter)
        box = room.moved(reach.places(arc(random.uniform(0, math.tau), 0, 1))[0])
        if not any(box.meets(other) for other in taken):
            taken.append(box)
            attribute = sheet.node("double-ellipse" if sheet.chance(0.1) else "ellipse", box, lines)
            if sheet.chance(0.25):
                underline(sheet, box_of(lines[0]).moved(box.centre))
            sheet.connect(entity, attribute, "straight", None)


def sequence(sheet: Sheet) -> None:
    """Lifelines under boxes or actors, with messages and activations."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    pitch, step, count = letter * random.uniform(7, 12), letter * random.uniform(2, 3.5), random.randint(2, 5)
    dashed, lifelines = sheet.chance(0.5), []
    for column in range(random.randint(2, 4)):
        lines = sheet.block(1, 1)
        room = sheet.room_for("rectangle", lines).moved(column * pitch)
        if not column and sheet.chance(0.3):
            head = sheet.shape(draw_figure(hand, "actor", Box.at(-letter * 1j, letter, 3.5 * letter)), "actor")
        else:
            head = sheet.node("rectangle", room, lines)
        way = column * pitch + 1j * np.array([sheet.box(head).bottom + 2, (count + 1.7) * step])
        lifelines.append(
            sheet.shape(sheet.shaft_and_head(way, None, dashed), "line", detail="lifeline", ends=(head, None))
        )
    for row in range(count):
        source, target = random.randrange(len(lifelines)), random.randrange(len(lifelines))
        start, end = (column * pitch + 1j * (row + 1.5) * step for column in (source, target))
        way = np.array([start, end]) if source != target else start + letter * np.array([0, 2, 2 + 1j, 1j])
        reply = source > target and sheet.chance(0.6)
        ink = sheet.shaft_and_head(way, random.choice(("open", "open", "filled triangle")), reply)
        message = sheet.shape(ink, "arrow", way=way, ends=(lifelines[source], lifelines[target]))
        text = hand.text(1, 0.8)
        middle = (
            (start + end) / 2 - 0.75j * letter if source != target else way[1] + box_of(text).width / 2 + letter / 2
        )
        sheet.write(centred(text, middle), message)
        if source < target and sheet.chance(0.3):
            bar = Box.at(end + letter / 3 + 0.6j * step, letter * random.uniform(0.5, 0.9), 1.3 * step)
            sheet.shape(sheet.tool.outline("rectangle", bar), "rectangle", detail="activation")


def use_cases(sheet: Sheet) -> None:
    """Actors joined to ellipses, often in a boundary."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    cases = _nodes(sheet, ["ellipse"] * random.randint(2, 4))
    whole = box_of(sheet.page.paths).grown(letter * random.uniform(1.5, 2.5))
    if sheet.chance(0.7):
        boundary = sheet.shape(sheet.tool.outline("rectangle", whole), "rectangle")
        sheet.write(shifted(hand.text(1), whole.corner + letter * (0.5 + 1.3j)), boundary)
    for side in random.choice(((-1,), (-1, 1))):
        place = whole.centre + side * (whole.width / 2 + letter * random.uniform(3, 5))
        actor = sheet.shape(draw_figure(hand, "actor", Box.at(place, letter, letter * random.uniform(2.5, 6))), "actor")
        sheet.beside(actor, hand.text(1), math.pi / 2)
        for case in random.sample(cases, 2):
            sheet.connect(actor, case, "straight", random.choice((None, None, "open")))
    joined = sheet.connect(cases[0], cases[1], "straight", "open", dashed=True)
    if joined is not None:
        sheet.caption(joined, hand.spell(random.choice(("<<include>>", "<<extend>>")), 0.55), 0.5)


def linked_list(sheet: Sheet) -> None:
    """Cells whose pointers start inside them, often at a dot."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    width, height = letter * random.uniform(3, 5), letter * random.uniform(1.5, 2.5)
    pitch, dotted = width + letter * random.uniform(1.5, 4), sheet.chance(0.6)
    cells: list[int] = []
    for at in range(random.randint(2, 4)):
        box, split = Box.at(at * pitch + jitter(random, letter / 4), width, height), random.uniform(0.5, 0.7)
        cells.append(sheet.shape(ruled(sheet, box, [split], []), "table"))
        sheet.write(centred(hand.name(), box.places([split / 2 + 0.5j])[0]), cells[-1])
    for source, target in zip(cells, cells[1:], strict=False):
        way = np.array([sheet.box(source).places([0.83 + 0.5j])[0], sheet.box(target).places([0.5j])[0] - 3])
        dot = hand.dot(way[0]) if dotted else []
        sheet.shape(dot + sheet.shaft_and_head(way, "open"), "arrow", ends=(source, target))


def blocks(sheet: Sheet) -> None:
    """Flip-flops, multiplexers and named blocks, with their pins named inside and wires between them."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "logic"
    width, height = letter * random.uniform(3.2, 6), letter * random.uniform(4, 7)
    reach = letter * random.uniform(1.2, 3)
    for at in range(random.randint(1, 3)):
        box, kind = (
            Box.at(at * (width + 2 * reach), width, height),
            random.choice(("DQ", "DQ", "JKQ", "TQ", "SRQ", "01")),
        )
        if kind == "01":
            outline = hand.polygon(box.places([0, 1 + 0.25j, 1 + 0.75j, 1j]))
            block = sheet.shape(outline, "trapezium", detail="multiplexer")
        else:
            clock = hand.strokes(box.places([0.55j])[0] + letter * np.array([-0.35j, 0.5, 0.35j]))
            block = sheet.shape(
                hand.outline("rectangle", box) + clock, ("rectangle", "other"), "box", detail="flip-flop"
            )
        for name, pin in zip(
            kind,
            (0.25j, 0.8j) if kind == "01" else (0.25j, 0.8j, 1 + 0.25j) if len(kind) == 3 else (0.25j, 1 + 0.25j),
            strict=True,
        ):
            place, outward = box.places([pin])[0], 1 if pin.real else -1
            sheet.write(centred(hand.spell(name, 0.75), place - outward * 0.7 * letter), block)
            way = [place, place + outward * reach]
            way += [way[-1] + 1j * height * random.uniform(0.3, 0.9)] * sheet.chance(0.25)
            sheet.shape(hand.strokes(way), ("line", "other"), "wire", loose=True)
