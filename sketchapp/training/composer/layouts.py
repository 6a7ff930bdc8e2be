"""Pages where place carries the meaning: Euler diagrams, lists, forms, tables, charts, prose and lone things."""

import cmath
import math
import string

import numpy as np

from sketchapp.ink.geometry import Box
from sketchapp.training.composer.hand import box_of, centred, shifted
from sketchapp.training.composer.networks import FIGURES
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter, log_uniform


def euler(sheet: Sheet) -> None:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "euler"
    boxes = [Box.at(0, *(letter * random.uniform(5, 12) * np.array([1, random.uniform(0.7, 1.2)])))]
    for _ in range(random.randint(1, 3)):
        other = random.choice(boxes)
        apart, scale = random.choice(((0.55, 1), (0.55, 1), (0.7, 0.9), (0.15, 0.5), (1.25, 0.9)))
        step = cmath.rect(other.width * apart * random.uniform(0.8, 1.15), random.uniform(0, math.tau))
        boxes.append(
            Box.at(
                other.centre + step,
                *(max(side * scale * random.uniform(0.85, 1.15), 2.5 * letter) for side in (other.width, other.height)),
            )
        )
    whole, worded = Box.union(boxes), sheet.chance(0.3)
    for box in boxes:
        figure = "ellipse" if sheet.chance(0.92) else "rounded-rectangle"
        curve = sheet.shape(hand.outline(figure, box), figure, "set")
        name = (
            hand.text(1)
            if worded
            else hand.spell(random.choice("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), random.uniform(0.9, 1.5))
        )
        outward = cmath.phase(box.centre - whole.centre + jitter(random, letter))
        if sheet.chance(0.7):
            sheet.beside(curve, name, outward)
        else:
            sheet.write(centred(name, box.places([0.5 + 0.5j + cmath.rect(0.3, outward)])[0]), curve)
    for _ in range(random.choice((0, 0, 0, 2, 5))):
        place = random.choice(boxes).places(
            [0.5 + 0.5j + cmath.rect(random.uniform(0, 0.2), random.uniform(0, math.tau))]
        )[0] + jitter(random, letter / 2)
        if any(
            box_of([path]).grown(letter).holds(place) and box_of([path]).diagonal < 3 * letter
            for path in sheet.page.paths
        ):
            continue
        if sheet.chance(0.5):
            member = sheet.shape(hand.dot(place), "other", "member")
            if sheet.chance(0.7):
                sheet.beside(
                    member, hand.spell(random.choice("abcdefhkmnpqrstuvwxyz123456789"), 0.8), random.choice((0, -1, 1))
                )
        else:
            sheet.write(
                centred(
                    hand.text(1, 0.7) if worded else hand.spell(random.choice("abcdefghkxyz0123456789"), 0.8), place
                )
            )
    if sheet.chance(0.3):
        zone = Box.at(
            (boxes[0].centre + boxes[1].centre) / 2, boxes[0].width * 0.3, boxes[0].height * random.uniform(0.3, 0.6)
        )
        count = random.randint(4, 8)
        hatching = [
            hand.stroke(zone.places([1j * at / count + 0.2j, 1 + 1j * at / count - 0.1j])) for at in range(count)
        ]
        sheet.shape(hatching if sheet.chance(0.6) else [hand.scribble(zone)], "other", "shading")
    if sheet.chance(0.15):
        sheet.shape(hand.outline("rectangle", whole.grown(2.2 * letter)), "rectangle", "set")


def todo(sheet: Sheet) -> None:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    sheet.page.pack = "todo"
    kinds = random.choices(("rectangle", "rectangle", "ellipse", "ellipse", "dot", "dash", "number", "star"), k=2)
    pitch, gap, size = (
        letter * random.uniform(1.6, 3.2),
        letter * random.uniform(0.4, 1.8),
        letter * random.uniform(0.5, 1.25),
    )
    done, depth, finishing = random.choice((0, 0.3, 0.6)), 0, []
    if sheet.chance(0.3):
        _underlined(sheet, sheet.write(shifted(hand.text(2, 1.2), -1.3j * pitch)), "other")
    for row in range(random.randint(2, 7)):
        depth = 0 if not row or sheet.chance(0.7) else min(depth + 1, 2)
        centre, kind = complex(depth * 2 * letter, row * pitch) + jitter(random, letter / 10), kinds[depth > 0]
        box = Box.at(centre, size * random.uniform(0.85, 1.15), size * random.uniform(0.85, 1.15))
        text = shifted(hand.text(4), centre + size / 2 + gap + 0.35j * letter)
        if kind == "number":
            number = hand.spell(f"{row + 1}{random.choice('.)')}")
            text = shifted(number, centre + size / 2 - box_of(number).right + 0.35j * letter) + text
        elif kind in FIGURES:
            sheet.shape(hand.outline(kind, box), kind, "bullet")
        elif kind == "dash":
            sheet.shape([hand.stroke(box.places([0.5j, 1 + 0.5j]))], ("line", "other"), "bullet")
        else:
            sheet.shape(hand.dot(centre) if kind == "dot" else hand.mark("doodle", centre, size), "other", "bullet")
        line = sheet.box(sheet.write(text))
        if sheet.chance(done):
            finishing.append((box if kind in FIGURES else None, line, centre.imag))
    for bullet, line, y in finishing:
        if sheet.chance(0.4):
            ends = [
                complex(line.left - random.uniform(-3, 9), y),
                complex(line.right + random.uniform(-6, 12), y + random.gauss(0, letter / 6)),
            ]
            sheet.shape([hand.stroke(ends)] + [hand.stroke(ends) + 3j] * sheet.chance(0.1), "line", "strike")
        else:
            inside = bullet is not None and sheet.chance(0.6)
            place = (
                bullet.centre + (0.15 - 0.2j) * size
                if bullet and inside
                else complex(line.right + letter * random.uniform(0.9, 2), y)
            )
            sheet.shape(
                hand.mark("X" if inside and sheet.chance(0.25) else "check", place, letter * random.uniform(0.8, 1.6)),
                "other",
                "tick",
            )


def _underlined(sheet: Sheet, text: int, role: str = "other") -> None:
    box = sheet.box(text)
    sheet.shape(
        [sheet.hand.stroke(box.places([1j, 1 + 1j]) + 1j * sheet.letter * sheet.random.uniform(-0.1, 0.4))],
        "line",
        role,
    )


def form(sheet: Sheet) -> None:
    """A mock-up of a screen: fields, buttons, choices, menus, sliders and pictures."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    y = 0.0
    for _ in range(random.randint(3, 6)):
        kind, height = random.randrange(7), letter * random.uniform(1.3, 2.2)
        if kind == 0:
            x = 0.0
            for _ in range(random.randint(1, 3)):
                figure, size = random.choice(("rectangle", "ellipse")), letter * random.uniform(0.7, 1.2)
                choice = sheet.shape(hand.outline(figure, Box.at(complex(x, y), size, size)), figure)
                if sheet.chance(0.3):
                    sheet.shape(
                        hand.dot(complex(x, y)) if figure == "ellipse" else hand.mark("check", complex(x, y), size),
                        "other",
                    )
                x = sheet.box(sheet.beside(choice, hand.text(1), 0)).right + 2 * letter
        elif kind == 1:
            lines, figure = sheet.block(1, 1), random.choice(FIGURES[:2])
            room = sheet.room_for(figure, lines)
            sheet.node(figure, Box.at(complex(room.width / 2, y), room.width, room.height), lines)
        else:
            left = sheet.box(
                sheet.write(shifted(hand.text(2), 1j * (y + 0.4 * letter)))
            ).right + letter * random.uniform(0.4, 2)
            del sheet.page.items[-1]["of"]
            field = Box(
                left, y - height / 2, left + letter * random.uniform(4, 10), y + height / 2 + (kind == 2) * 2 * letter
            )
            if kind == 3:
                sheet.shape([hand.stroke(field.places([0.8j, 1 + 0.8j]))], "line")
            else:
                sheet.shape(hand.outline("rectangle", field), "rectangle")
            if kind == 2:
                for ends in ([0, 1 + 1j], [1, 1j]):
                    sheet.shape([hand.stroke(field.places(ends))], "line")
                y += 2 * letter
            elif kind == 4:
                opener = Box.at(complex(field.right - height / 2, y), height * 0.55, height * 0.45)
                sheet.shape(hand.polygon(opener.places([0, 1, 0.5 + 1j])), "triangle")
        y += height + letter * random.uniform(0.5, 1.6)
    if sheet.chance(0.6):
        frame = sheet.shape(
            hand.outline("rectangle", box_of(sheet.page.paths).grown(letter * random.uniform(0.7, 2))), "rectangle"
        )
        for item in sheet.page.items[:frame]:
            if item.get("of", 0) is None:
                item["of"] = frame


def table(sheet: Sheet) -> None:
    """Ruled tables, and rows or stacks of boxes that share their sides."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    worded, stacked = sheet.chance(0.5), sheet.chance(0.4)
    columns, rows = (
        random.choice(((1, 3), (2, 1), (4, 1), (1, 2))) if stacked else (random.randint(2, 4), random.randint(2, 4))
    )
    cell = complex(
        letter * (random.uniform(5, 7) if worded else random.uniform(1.6, 3.5)), letter * random.uniform(1.6, 2.8)
    )
    whole = Box(0, 0, columns * cell.real, rows * cell.imag)
    if not stacked:
        framed = sheet.chance(0.5)
        if framed:
            sheet.shape(hand.outline("rectangle", whole), "rectangle")
        rules = [[1j * row / rows, 1 + 1j * row / rows] for row in range(1, rows if framed or sheet.chance(0.5) else 2)]
        for ends in rules + [[column / columns, column / columns + 1j] for column in range(1, columns)]:
            sheet.shape([hand.stroke(whole.places(ends))], "line")
    for row in range(rows):
        for column in range(columns):
            box = Box.at(complex((column + 0.5) * cell.real, (row + 0.5) * cell.imag), cell.real, cell.imag)
            owner = None
            if stacked:
                open_sided = [0, 1j, 1 + 1j, 1] if row else [0, 1, 1 + 1j, 1j]
                owner = sheet.shape(
                    hand.strokes(box.places(open_sided)) if row or column else hand.outline("rectangle", box),
                    "rectangle",
                )
            if sheet.chance(0.85):
                text = hand.text(1, 0.85) if worded else hand.name()
                shrink = min(1, 0.9 * box.width / (box_of(text).width + 1e-6))
                sheet.write(centred([path * shrink for path in text], box.centre + jitter(random, letter / 8)), owner)
                if not stacked:
                    del sheet.page.items[-1]["of"]


def chart(sheet: Sheet) -> None:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    box = Box.at(0, letter * random.uniform(9, 18), letter * random.uniform(6, 12))
    head = random.choice(("open", None))
    for end, angle in ((1 + 1j, 0.3), (0j, -1.9)):
        axis = sheet.shape(sheet.shaft_and_head(box.places([1j, end]), head), "arrow" if head else "line")
        sheet.write(
            centred(
                hand.name() if sheet.chance(0.5) else hand.text(1),
                box.places([end])[0] + cmath.rect(2 * letter, angle) + letter * (end != 0),
            ),
            axis,
        )
    count, bars = random.randint(2, 5), sheet.chance(0.4)
    for step in range(1, count + 1):
        foot = box.places([step / (count + 1) + 1j])[0]
        if bars:
            bar = Box(
                foot.real - box.width / count / 3.5,
                box.bottom - box.height * random.uniform(0.2, 0.9),
                foot.real + box.width / count / 3.5,
                box.bottom,
            )
            sheet.shape(hand.strokes(bar.places([1j, 0, 1, 1 + 1j])), "rectangle")
        else:
            sheet.shape([hand.stroke([foot - 0.3j * letter, foot + 0.3j * letter])], ("line", "other"))
        sheet.add(centred(hand.spell(str(random.randrange(30)), 0.8), foot + 1.1j * letter), kind="text")
    if not bars:
        x = np.linspace(0.03, 0.95, 40)
        wave = np.sin(x * random.uniform(1, 12) + random.uniform(0, 6)) * random.uniform(0.1, 0.4)
        sheet.shape([hand.curve(box.places(x + 1j * (0.5 + wave)))], ("line", "other"))


def prose(sheet: Sheet) -> None:
    """Lines of notes, alone or with underlining, rings, arrows and doodles."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    pitch, decorated = letter * random.uniform(1.45, 2.6), sheet.chance(0.6)
    lines = [
        sheet.write(shifted(hand.text(5), complex(random.gauss(0, letter / 2), row * pitch)))
        for row in range(random.randint(1, 5))
    ]
    margin = box_of(sheet.page.paths).right
    for line in lines:
        box, pick = sheet.box(line), random.random() if decorated else 1
        if pick < 0.15:
            _underlined(sheet, line)
        elif pick < 0.3:
            sheet.doodle(
                complex(margin + letter * random.uniform(2.5, 5), box.centre.imag), letter * random.uniform(1.5, 4)
            )
        elif pick < 0.45:
            note = sheet.write(
                shifted(hand.text(2), complex(box.right + letter * random.uniform(2.5, 6), box.bottom - letter / 4))
            )
            sheet.connect(line, note, "straight", "open")
        elif pick < 0.55:
            figure = random.choice(FIGURES[:3])
            sheet.page.items[line]["of"] = sheet.shape(hand.outline(figure, box.grown(letter * 0.4)), figure)


def lone_word(sheet: Sheet) -> None:
    hand, pick = sheet.hand, sheet.random.random()
    if pick < 0.7:
        sheet.write(list(sheet.random.choice(hand.bank.words)))
    elif pick < 0.85:
        sheet.write(hand.name() if sheet.chance(0.6) else hand.spell(sheet.random.choice(string.punctuation)))
    else:
        sheet.write(
            hand.spell(
                sheet.random.choice((str.upper, str.title))(hand.bank.phrases.word()), sheet.random.uniform(1, 2.2)
            )
        )


def lone_shapes(sheet: Sheet) -> None:
    random, x = sheet.random, 0.0
    for _ in range(random.choice((1, 1, 1, 1, 2, 3, 6))):
        size, pick = log_uniform(random, 45, 240), random.random()
        box = Box.at(complex(x + size, random.gauss(0, 30)), size * log_uniform(random, 0.7, 2), size)
        if pick < 0.68:
            figure = random.choice(FIGURES)
            ink = sheet.hand.outline(figure, box)
            turn = cmath.rect(
                1, random.uniform(0, math.tau) if figure in ("ellipse", "triangle") and sheet.chance(0.3) else 0
            )
            sheet.shape([(path - box.centre) * turn + box.centre for path in ink], figure)
        elif pick < 0.9:
            shares = np.linspace(0, 1, 30)
            ways = (
                np.array([0, 1 + 0j]),
                shares + 1j * random.uniform(-0.3, 0.3) * np.sin(shares * math.pi),
                np.array([0, 0.6, 0.6 + 0.5j]),
            )
            way = random.choices(ways, (3, 1, 1))[0]
            angle = (
                random.randrange(4) * math.pi / 2 if len(way) == 3 or sheet.chance(0.5) else random.uniform(0, math.tau)
            )
            head = random.choice(("open", "open", "open", "triangle", "filled triangle", None, None, None))
            ink = sheet.shaft_and_head(
                (way - 0.5) * cmath.rect(1.3 * size, angle) + box.centre, head, sheet.chance(0.05)
            )
            sheet.shape(ink, "arrow" if head else "line")
        else:
            sheet.doodle(box.centre, size)
        x = box_of(sheet.page.paths).right + random.uniform(0, 40)
