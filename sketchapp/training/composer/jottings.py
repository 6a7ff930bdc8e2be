"""Quick, untidy diagrams as people put them among their notes: bare words, blobs, dividers, brackets and icons."""

import cmath
import math

import numpy as np

from sketchapp.ink.geometry import Box, heading
from sketchapp.training.composer.bank import Ink
from sketchapp.training.composer.figures import brace, draw_figure, turned
from sketchapp.training.composer.hand import arc, box_of, centred, shifted
from sketchapp.training.composer.notes import prose, underline
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter, log_uniform


def _blob(sheet: Sheet, centre: complex, size: float) -> Ink:
    """A disc filled by going round and round, a few times or many."""
    random = sheet.random
    laps = log_uniform(random, 1.6, 12)
    along = np.linspace(0, 1, round(16 * laps))
    knots = np.linspace(0, 1, round(2 * laps) + 2)
    radii = np.interp(along, knots, [random.uniform(0.4, 1) for _ in knots]) * (1 - random.uniform(0, 0.7) * along)
    drift = np.interp(along, knots, [jitter(random, 0.12) for _ in knots])
    path = drift + radii * np.exp(1j * random.choice((1, -1)) * math.tau * laps * along)
    path = (path.real * random.uniform(0.6, 1) + 1j * path.imag) * cmath.rect(size / 2, random.uniform(0, math.tau))
    return [centre + (path[::-1] if sheet.chance(0.3) else path)]


def _short_of(start: complex, end: complex, first: float, last: float) -> np.ndarray:
    """The straight way between two places, less these lengths at its ends."""
    along = heading(end - start)
    return np.array([start + first * along, end - last * along])


def _join(sheet: Sheet, way: np.ndarray, head: str | None, source: int | None, target: int | None) -> int:
    ink = sheet.shaft_and_head(way, head)
    return sheet.shape(ink, "arrow" if head else "line", way=way, ends=(source, target))


def dotted_graph(sheet: Sheet) -> None:
    """A tree or graph of blobs with names beside them, whose lines stop well short."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    size, gap = letter * random.uniform(0.3, 1.1), letter * random.uniform(0, 1)
    head, names = random.choice((None, None, None, "open")), random.choice((0, 1, 1, 1, 2))
    places, nodes = [0j], [sheet.shape(_blob(sheet, 0j, size), "other")]
    for _ in range(random.randint(3, 9)):
        parent = random.randrange(len(places))
        place = places[parent] + cmath.rect(letter * random.uniform(3.5, 8), random.gauss(math.pi / 2, 0.9))
        if min(abs(place - other) for other in places) > 3.3 * letter:
            places.append(place)
            nodes.append(sheet.shape(_blob(sheet, place, size * random.uniform(0.7, 1.3)), "other"))
            gaps = (size / 2 + gap * random.uniform(0, 1) for _ in range(2))
            _join(sheet, _short_of(places[parent], place, *gaps), head, nodes[parent], nodes[-1])
    for node, place in list(zip(nodes, places, strict=True)) * names:
        name, taken = hand.name(), np.concatenate(sheet.page.paths)
        reach = size / 2 + box_of(name).diagonal / 2 + letter * random.uniform(0, 0.7)
        spots = [place + cmath.rect(reach, random.uniform(0, math.tau)) for _ in range(5)]
        sheet.write(centred(name, max(spots, key=lambda spot: np.abs(taken - spot).min())), node)


def branches(sheet: Sheet) -> None:
    """Words, some in outlines, with short lines or arrows fanning out to more words."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    head, way_out = random.choice((None, None, "open", "open", "open")), random.choice((1j, 1j, 1))
    text = centred(hand.text(2), 0)
    figure = random.choice((None, None, None, "ellipse", "rectangle", "cloud"))
    waiting = [sheet.node(figure, sheet.room_for(figure, [text]), [text]) if figure else sheet.write(text)]
    for parent in waiting:
        box, count = sheet.box(parent), random.choice((1, 2, 2, 3))
        root = box.places([0.5 + 1j if way_out == 1j else 1 + 0.5j])[0] + way_out * letter * random.uniform(0.1, 0.6)
        apart, fan = letter * random.choice((0, 0.3, 1)), random.uniform(0.5, 1)
        for side in np.linspace(-1, 1, count) if count > 1 else [0]:
            start = root + 1j * way_out * side * apart
            along = way_out * cmath.rect(1, side * fan + random.gauss(0, 0.15))
            end = start + along * letter * log_uniform(random, 1.2, 5)
            text = hand.text(2) if sheet.chance(0.7) else hand.name()
            own = box_of(text).grown(letter * random.uniform(0.15, 0.6))
            offset = complex(np.clip(2 * along.real, -1, 1) * own.width, (way_out == 1j) * own.height) / 2
            room = box_of(text := centred(text, end + offset))
            if not any(room.meets(sheet.box(at)) for at in range(len(sheet.page.items))):
                joined = _join(sheet, np.array([start, end]), head, parent, len(sheet.page.items) + 1)
                waiting += [sheet.write(text)][: len(waiting) < 4]
                if abs(end - start) > 2.5 * letter and sheet.chance(0.25):
                    sheet.caption(joined, hand.name(0.85), 0.5)


def timelines(sheet: Sheet) -> None:
    """Upright lines under bare names, with sloping messages between them and remarks at their sides."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    pitch, step, count = letter * random.uniform(3.5, 11), letter * random.uniform(1.8, 4), random.randint(1, 6)
    lines, slope = [], random.choice((0, 0.4, 0.8)) * step
    pen = hand.with_ruler() if sheet.chance(0.4) else hand
    for column in range(random.choice((2, 2, 3))):
        way = column * pitch + 1j * np.array([0, (count + 1) * step]) + jitter(random, letter / 6)
        lines.append(sheet.shape(hand.dashes(way) if sheet.chance(0.1) else [pen.stroke(way)], "line"))
    for line in lines:
        sheet.beside(line, hand.text(1) if pitch > 7 * letter else hand.name(), -math.pi / 2)
    for row in range(count):
        source = random.randrange(len(lines))
        target = random.choice([other for other in (source - 1, source + 1) if 0 <= other < len(lines)])
        start, end = complex(source * pitch, (row + 0.6) * step), complex(target * pitch, (row + 0.6) * step + slope)
        way = _short_of(start, end, abs(random.gauss(0, 4)), abs(random.gauss(0, 4)))
        message = _join(sheet, way, "open", lines[source], lines[target])
        if pitch > 6 * letter and sheet.chance(0.6):
            sheet.caption(message, hand.text(1, 0.8), 0.5)
        for column, place in ((source, start), (target, end)):
            if column in (0, len(lines) - 1) and sheet.chance(0.3):
                remark = hand.text(2, 0.9)
                aside = (box_of(remark).width / 2 + letter * random.uniform(0.5, 2)) * (1 if column else -1)
                sheet.add(centred(remark, place + aside), kind="text")


def layers(sheet: Sheet) -> None:
    """Boxes or words one under another, with a short arrow and its name in each gap."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    boxed, width = sheet.chance(0.7), letter * random.uniform(6, 16)
    gap, y, above = letter * random.uniform(1.8, 3.5), 0.0, None
    for _ in range(random.randint(2, 4)):
        text = centred(hand.text(2), 0)
        room = sheet.room_for("rectangle", [text]) if boxed else box_of(text).grown(letter / 8)
        box = Box.at(1j * (y + room.height / 2), max(width, room.width), room.height)
        node = sheet.node("rectangle", box, [text]) if boxed else sheet.write(centred(text, box.centre))
        if above is not None:
            name = centred(hand.text(1, 0.9), 1j * (y - gap / 2))
            sides = random.choice(((-1,), (-1,), (1,), (-1, 1)))
            for side in sides:
                x = side * (box_of(name).width / 2 + letter * random.uniform(0.4, 1.2))
                way = x + 1j * (y - gap * np.array([random.uniform(0.8, 1), random.uniform(0, 0.2)]))
                down = sheet.chance(0.55)
                arrow = _join(sheet, way if down else way[::-1], "open", *((above, node) if down else (node, above)))
            if sheet.chance(0.75):
                sheet.write(name, arrow)
        above, y = node, box.bottom + gap


def divided(sheet: Sheet) -> None:
    """Notes with long lines, solid or dashed, that part them from each other."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    prose(sheet)
    for _ in range(random.randint(1, 3)):
        box = box_of(sheet.page.paths).grown(letter * random.uniform(0.1, 1))
        near, far = random.uniform(-0.4, 0.1), random.uniform(1, 1.8)
        edge, upright = random.choice((0, 1, 1)), sheet.chance(0.5)
        way = box.places(edge + 1j * np.array([near, far + 0.5]) if upright else np.array([near, far]) + 1j * edge)
        if sheet.chance(0.25):
            stops = np.linspace(way[0], way[1], round(abs(way[1] - way[0]) / letter / 8) + 2)
            pieces = (_short_of(*ends, 0, letter / 3) for ends in zip(stops, stops[1:], strict=False))
            sheet.shape([dash for piece in pieces for dash in hand.dashes(piece)], "line")
        else:
            sheet.shape([sheet.tool.stroke(way)], "line")
        beyond = (1 if upright else 1j) * (1 if edge else -1)
        for share in np.arange(0.5, 3) * 1.7 * letter if upright else [5 * letter]:
            text = hand.text(3)
            reach = (box_of(text).width if upright else box_of(text).height) / 2 + letter * random.uniform(0.2, 1)
            if sheet.chance(0.6):
                sheet.write(centred(text, way[0] + heading(way[1] - way[0]) * share + beyond * reach))


def bracketed(sheet: Sheet) -> None:
    """Two or three short lines with a bracket at one side or both, and a remark at its point."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    pitch = letter * random.uniform(1.3, 2)
    lines = [sheet.write(shifted(hand.text(2), 1j * pitch * row)) for row in range(random.choice((2, 2, 3)))]
    box = Box.union(map(sheet.box, lines)).grown(letter * random.uniform(0, 0.5))
    curved, sides = sheet.chance(0.3), random.choice(((1,), (1,), (-1,), (-1, 1)))
    for side in sides:
        start, end = box.places([1 + 1j, 1] if side > 0 else [0, 1j])
        shares = np.linspace(0, 1, 20)
        bow = start + shares * (end - start) + side * letter * random.uniform(0.3, 0.8) * np.sin(math.pi * shares)
        bracket = sheet.shape([hand.curve(bow)] if curved else brace(hand, start, end), "brace")
    if sheet.chance(0.7):
        sheet.beside(bracket, hand.text(3) if sheet.chance(0.6) else hand.name(), math.pi * (sides[-1] < 0))


def stressed(sheet: Sheet) -> None:
    """Lines in which single short words are underlined, some with wide spaces or at a slope."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    space, pitch = letter * log_uniform(random, 0.4, 1.8), letter * random.uniform(1.7, 2.6)
    for row in range(random.randint(1, 3)):
        words, x = [], 0.0
        for _ in range(random.randint(2, 4)):
            word = hand.text(1) if sheet.chance(0.7) else hand.spell(hand.bank.phrases.word()[: random.randint(2, 3)])
            words.append(shifted(word, complex(x - box_of(word).left, row * pitch)))
            x = box_of(words[-1]).right + space * random.uniform(0.8, 1.2)
        sheet.write([path for word in words for path in word])
        for word in words:
            if sheet.chance(0.2):
                underline(sheet, box_of(word))
    if sheet.chance(0.3):
        sheet.page.paths = turned(sheet.page.paths, random.uniform(-0.8, 0.6))


def _icon(sheet: Sheet, box: Box) -> tuple[Ink, str | tuple[str, ...]]:
    hand, kind = sheet.hand, sheet.random.randrange(5)
    if kind == 0:
        way = box.places(sheet.random.choice(([0.5j, 1 + 0.5j], [1 + 0.5j, 0.5j], [0.5, 0.5 + 1j])))
        return sheet.shaft_and_head(way, "open"), ("arrow", "other")
    if kind == 1:
        turn = box.places(arc(sheet.random.uniform(0, math.tau), 4.5))
        return sheet.shaft_and_head(turn, "open"), ("arrow", "other")
    if kind == 2:
        return hand.mark("check", box.centre, box.width), "other"
    drawing = sheet.random.choice(hand.bank.drawings)[1] if hand.bank.drawings else hand.dot(0j)
    return centred([path * box.diagonal / (box_of(drawing).diagonal + 1e-6) for path in drawing], box.centre), "other"


def buttons(sheet: Sheet) -> None:
    """Outlines that each hold one small thing: an icon, a letter or a word."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    figure, size = random.choice(("rectangle", "rectangle", "ellipse")), letter * log_uniform(random, 1.8, 8)
    width, x = size * random.choice((1, 1, 1.5, 2.2)), 0.0
    for _ in range(random.choice((1, 1, 2, 3))):
        box = Box.at(x, width, size)
        node = sheet.shape(draw_figure(sheet.tool, figure, box), figure)
        small = min(0.55 * size, letter * random.uniform(1, 2.5))
        inner = Box.at(box.centre + jitter(random, (size - small) / 8), small, small)
        if sheet.chance(0.45):
            sheet.write(centred(hand.spell(random.choice("ZNMWVL17zvw<>")), inner.centre), node)
        else:
            sheet.shape(*_icon(sheet, inner))
        if sheet.chance(0.3):
            sheet.beside(node, hand.text(1, 0.8), math.pi / 2)
        x += width + letter * random.uniform(0.3, 4)
