"""Pages where place carries the meaning: Euler diagrams, lists, forms, charts and lone things."""

import cmath
import math
import string

import numpy as np

from sketchapp.ink.geometry import Box, heading
from sketchapp.training.composer.figures import brace, draw_figure, hatching, turned
from sketchapp.training.composer.hand import box_of, centred, shifted
from sketchapp.training.composer.networks import FIGURES, RARER_FIGURES
from sketchapp.training.composer.notes import ruled, underline
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter, log_uniform


def euler(sheet: Sheet) -> None:
    """Overlapping curves, with names, members and shading."""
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
        curve = sheet.shape(sheet.tool.outline(figure, box), figure, "set")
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
    for _ in range(random.choice((0, 0, 1, 2, 5))):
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
                    hand.text(1, 0.8)
                    if worded or sheet.chance(0.4)
                    else hand.spell(random.choice("abcdefghkxyz0123456789"), 0.8),
                    place,
                )
            )
    if sheet.chance(0.55):
        zone = Box.at(
            (boxes[0].centre + boxes[1].centre) / 2, boxes[0].width * 0.3, boxes[0].height * random.uniform(0.3, 0.6)
        )
        zone = random.choice(boxes).grown(-letter / 4) if sheet.chance(0.3) else zone
        sheet.shape(hatching(hand, zone), "shading", "shading")
    if sheet.chance(0.35):
        sheet.shape(sheet.tool.outline("rectangle", whole.grown(2.2 * letter)), "rectangle", "universe")


def todo(sheet: Sheet) -> None:
    """A nested list with bullets, some of it ticked or struck out."""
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
        underline(sheet, sheet.box(sheet.write(shifted(hand.text(2, 1.2), -1.3j * pitch))))
    for row in range(random.randint(2, 7)):
        depth = 0 if not row or sheet.chance(0.7) else min(depth + 1, 2)
        centre, kind = complex(depth * 2 * letter, row * pitch) + jitter(random, letter / 10), kinds[depth > 0]
        box = Box.at(centre, size * random.uniform(0.85, 1.15), size * random.uniform(0.85, 1.15))
        text = shifted(hand.text(3), centre + size / 2 + gap + 0.35j * letter)
        in_line = len(sheet.page.items) + 1
        if kind == "number":
            number = hand.spell(f"{row + 1}{random.choice('.)')}")
            text = shifted(number, centre + size / 2 - box_of(number).right + 0.35j * letter) + text
        elif kind in FIGURES:
            sheet.shape(hand.outline(kind, box), kind, "bullet")
        elif kind == "dash":
            sheet.shape([hand.stroke(box.places([0.5j, 1 + 0.5j]))], "other", "bullet", in_line=in_line)
        else:
            bullet_ink = hand.dot(centre) if kind == "dot" else hand.mark("doodle", centre, size)
            sheet.shape(bullet_ink, "other", "bullet", in_line=in_line)
        line = sheet.box(sheet.write(text))
        if sheet.chance(done):
            finishing.append((box if kind in FIGURES else None, line, centre.imag))
    for bullet, line, y in finishing:
        if sheet.chance(0.4):
            ends = [
                complex(line.left - random.uniform(-3, 9), y),
                complex(line.right + random.uniform(-6, 12), y + random.gauss(0, letter / 6)),
            ]
            sheet.shape([hand.stroke(ends)] + [hand.stroke(ends) + 3j] * sheet.chance(0.1), "strike", "strike")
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
        window, bar = box_of(sheet.page.paths).grown(letter * random.uniform(0.7, 2)), sheet.chance(0.5) * 1.8 * letter
        frame = sheet.shape(hand.outline("rectangle", window._replace(top=window.top - bar)), "rectangle")
        if bar:
            _title_bar(sheet, window._replace(top=window.top - bar, bottom=window.top), frame)
        for item in sheet.page.items[:frame]:
            if item.get("of", 0) is None:
                item["of"] = frame


def _title_bar(sheet: Sheet, bar: Box, window: int) -> None:
    hand = sheet.hand
    sheet.shape([hand.stroke(bar.places([1j, 1 + 1j]))], "line")
    if sheet.chance(0.6):
        sheet.write(centred(hand.text(1, 0.8), bar.places([0.35 + 0.5j])[0]), window)
    side = bar.height * sheet.random.uniform(0.3, 0.5)
    close, restore, hide = (Box.at(complex(bar.right - 2 * side * at, bar.centre.imag), side, side) for at in (1, 2, 3))
    ink = [hand.stroke(close.places(ends)) for ends in ([0, 1 + 1j], [1, 1j])]
    if sheet.chance(0.7):
        ink = [hand.stroke(hide.places([0.6j, 1 + 0.6j])), *hand.outline("rectangle", restore), *ink]
    sheet.shape(ink, "other")


def chart(sheet: Sheet) -> None:
    """A plot: its axes, ticks, bars and curves are one drawing."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    box = Box.at(0, letter * random.uniform(6, 18), letter * random.uniform(4, 12))
    head, crossed = random.choice(("open", "open", None)), sheet.chance(0.4)
    x, y = (random.uniform(0.1, 0.5), random.uniform(0.5, 0.9)) if crossed else (0, 1)
    axes = [box.places([x + 1j, x]), box.places([1j * y, 1 + 1j * y])]
    ink = [path for axis in axes for path in sheet.shaft_and_head(axis, head)]
    texts = [centred(hand.name(), axis[1] + heading(axis[1] - axis[0]) * 1.2 * letter) for axis in axes]
    count, bars = random.randint(0, 5), sheet.chance(0.25)
    for step in range(1, count + 1):
        foot = box.places([step / (count + 1) + 1j * y])[0]
        if bars:
            rise, half = 1j * box.height * y * random.uniform(0.2, 0.9), box.width / count / 3.5
            ink += hand.strokes([foot - half, foot - half - rise, foot + half - rise, foot + half])
        else:
            ink.append(hand.stroke([foot - 0.25j * letter, foot + 0.25j * letter]))
        texts.append(centred(hand.spell(str(random.randrange(30)), 0.8), foot + 1.1j * letter))
    along = np.linspace(0.03, 0.95, 40)
    for _ in range(0 if bars and count else random.choice((1, 1, 2))):
        wave = np.sin(along * log_uniform(random, 1, 14) + random.uniform(0, 6))
        wave = random.choice((wave, wave, np.sign(wave), 1 - 2 * along ** random.uniform(0.4, 3)))
        curve = box.places(along + 1j * (0.45 + wave * random.uniform(0.1, 0.4)))
        ink += [path for place in curve[::6] for path in hand.dot(place)] if sheet.chance(0.15) else [hand.curve(curve)]
    if sheet.chance(0.3):
        place = box.places([random.uniform(0.4, 0.8) + 0.35j])[0]
        ink += hand.dashes(np.array([place, complex(place.real, axes[1][0].imag)]))
    sheet.shape(ink, "other", detail="plot")
    for text in texts:
        sheet.add(text, kind="text")


def lone_word(sheet: Sheet) -> None:
    """A word, name or formula with nothing round it."""
    hand, pick = sheet.hand, sheet.random.random()
    if pick < 0.12:
        sheet.write(hand.formula())
    elif pick < 0.7:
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
    """One figure, arrow or doodle, or a row of them, with no writing."""
    random, x = sheet.random, 0.0
    for _ in range(random.choice((1, 1, 1, 1, 2, 3, 6))):
        size, pick = log_uniform(random, 45, 300), random.random()
        box = Box.at(complex(x + size, random.gauss(0, 30)), size * log_uniform(random, 0.7, 2), size)
        if pick < 0.5:
            figure = random.choice((*FIGURES, *FIGURES, *RARER_FIGURES, "rectangle", "hexagon"))
            ink = draw_figure(sheet.tool, figure, box)
            if figure in ("ellipse", "triangle", "hexagon") and sheet.chance(0.3):
                ink = turned(ink, random.uniform(0, math.tau))
            elif figure in ("rectangle", "rounded-rectangle", "trapezium") and sheet.chance(0.45):
                most = 0.8 if box.width > 1.4 * box.height else 0.45  # a square turned further is a diamond
                ink = turned(ink, random.uniform(-most, most))
            sheet.shape(ink, figure)
        elif pick < 0.52:
            sheet.shape(ruled(sheet, box, [0.33, 0.66], random.choice(([], [0.5]))), "table")
        elif pick < 0.54:
            sheet.shape(brace(sheet.hand, *box.places(random.choice(([0, 1j], [1j, 0], [0, 1], [1, 0])))), "brace")
        elif pick < 0.74:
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
            head = random.choice(
                ("open", "open", "open", "open", "barb", "barb", "triangle", "filled triangle", None, None, None)
            )
            way = (way - 0.5) * cmath.rect(1.3 * size, angle) + box.centre
            ink = sheet.shaft_and_head(way, head, sheet.chance(0.05))
            if head and sheet.chance(0.12):
                ink += sheet.hand.head(way[0], heading(way[0] - way[1]), head)[0]
            sheet.shape(ink, "arrow" if head else "line")
        else:
            sheet.doodle(box.centre, size)
        x = box_of(sheet.page.paths).right + random.uniform(0, 40)
