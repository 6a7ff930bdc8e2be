"""Pages of notes: lines and formulas, with the marks that people make on them, and ruled tables."""

import math

import numpy as np

from sketchapp.ink.geometry import Box, heading
from sketchapp.training.composer.bank import Ink
from sketchapp.training.composer.figures import brace, draw_figure, turned
from sketchapp.training.composer.hand import box_of, centred, shifted
from sketchapp.training.composer.notebook_ink import words_in
from sketchapp.training.composer.sheet import Sheet
from sketchapp.training.distort import jitter

# How often each kind of mark is made on a line.
_MARKS = {
    "under": 5, "strike": 3, "ring": 3, "frame": 2, "aside": 2, "hook": 2, "brace": 1.5, "doodle": 1.5, "rule": 1,
    "number": 1.5, "lead": 1.5, "cancel": 1, "person": 0.6,
}  # fmt: skip


def prose(sheet: Sheet) -> None:
    """Lines of notes and formulas, with underlining, rings, braces, arrows and doodles."""
    marked, at_once = sheet.random.choice((0, 0.5, 0.9, 0.9)), sheet.chance(0.6)
    lines = []
    for ink in _passage(sheet):
        lines.append(sheet.write(ink))
        if at_once and sheet.chance(marked):
            _mark_up(sheet, lines[-1])
    for line in [] if at_once else lines:
        if sheet.chance(marked):
            _mark_up(sheet, line)
    if sheet.chance(0.7 * marked):
        _gather(sheet, lines[: sheet.random.randint(min(2, len(lines)), len(lines))])
    if sheet.chance(0.08):  # written uphill or downhill
        sheet.page.paths = turned(sheet.page.paths, sheet.random.gauss(0, 0.25))


def _passage(sheet: Sheet) -> list[Ink]:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    count = random.randint(1, 5)
    if hand.notebook and hand.notebook.passages and sheet.chance(0.4):
        passage = random.choice(hand.notebook.passages)
        return [[path * letter for path in line] for line in passage[random.randrange(len(passage)) :][:count]]
    leading, formulas = letter * random.uniform(-0.15, 1.1), random.choice((0, 0, 0.4, 0.9))
    lines, bottom = [], 0.0
    for _ in range(count):
        ink = hand.formula() if sheet.chance(formulas) else hand.text(random.choice((2, 3, 5)))
        if sheet.chance(0.4 * formulas):  # words and formulas in one line
            more = hand.formula() if sheet.chance(0.6) else hand.text(2)
            ink = ink + shifted(more, box_of(ink).right + letter * random.uniform(0.3, 0.9))
        indent = letter * random.choice((0, 0, 0, 2)) + random.gauss(0, letter / 3)
        lines.append(shifted(ink, complex(indent, bottom + leading - box_of(ink).top)))
        box = box_of(lines[-1])
        if sheet.chance(0.12):  # a second column
            lines.append(shifted(hand.text(2), complex(box.right + letter * random.uniform(3, 6), box.bottom)))
        bottom = box.bottom
    return lines


def underline(sheet: Sheet, box: Box) -> None:
    """Under the writing in this box: plain, double, wavy, broken, to and fro or turned up."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    drop = 1j * letter * random.uniform(-0.2, 0.4)
    ends = (
        box.places([1j, 1 + 1j]) + drop + [letter * complex(random.gauss(0, 0.3), random.gauss(0, 0.08)) for _ in "ab"]
    )
    if sheet.chance(0.1):
        shares = np.linspace(0, 1, 80)
        waves = 0.12j * letter * np.sin(shares * box.width / letter * random.uniform(5, 10))
        ink = [hand.curve(ends[0] + shares * (ends[1] - ends[0]) + waves + 0.15j * letter)]
    elif sheet.chance(0.1):  # to and fro, without lifting the pen
        turns = [ends[at % 2] + 0.13j * letter * at + jitter(random, letter / 8) for at in range(random.randint(3, 5))]
        ink = [hand.stroke(turns)]
    elif box.width > 4 * letter and sheet.chance(0.1):  # broken where the letters' tails come down
        cuts = np.sort([0, 1, *(random.uniform(0.15, 0.85) for _ in range(random.randint(1, 2)))])
        pieces = np.stack([cuts[:-1], np.maximum(cuts[1:] - 0.4 * letter / box.width, cuts[:-1] + 0.03)], axis=1)
        ink = [hand.stroke(ends[0] + piece * (ends[1] - ends[0])) for piece in pieces]
    elif sheet.chance(0.08):  # turned up at its end
        ink = hand.strokes([*ends, ends[1] - 1j * letter * random.uniform(0.6, 1.4)])
    else:
        apart = 1j * letter * random.uniform(0.15, 0.4)
        ink = [sheet.tool.stroke(ends + apart * row) for row in range(random.choice((1, 1, 1, 1, 2, 2)))]
    sheet.shape(ink, "underline")


def _strike(sheet: Sheet, box: Box) -> None:
    random, hand = sheet.random, sheet.hand
    rise = random.gauss(0, 0.08)
    through = [-0.04 + (0.55 + rise) * 1j, 1.04 + (0.55 - rise) * 1j]
    zigzag = [at / 8 + 1j * (0.9 if at % 2 else 0.15) for at in range(9)]
    to_and_fro = [at % 2 + 1j * (0.3 + 0.12 * at) for at in range(random.randint(3, 6))]
    ways = random.choice((
        [through], [through], [through], [through], [through, np.add(through, 0.15j)], [[1, 1j]], [[1j, 1]],
        [[0, 1 + 1j], [1, 1j]], [zigzag], [to_and_fro],
    ))  # fmt: skip
    sheet.shape([hand.stroke(box.places(way)) for way in ways], "strike")


def _mark_up(sheet: Sheet, line: int) -> None:
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    box, words = sheet.box(line), words_in(sheet.ink(line), letter)
    some = Box.union(map(box_of, words[random.randrange(len(words)) :][: random.randint(1, 3)]))
    kind = random.choices(list(_MARKS), list(_MARKS.values()))[0]
    if kind == "under":
        underline(sheet, box if sheet.chance(0.4) else some)
    elif kind == "strike":
        _strike(sheet, some)
    elif kind == "ring":
        figure = random.choice(("ellipse", "ellipse", "ellipse", "rectangle"))
        ring = sheet.shape(hand.outline(figure, some.grown(letter * random.uniform(0.15, 0.5))), figure)
        sheet.page.items[line]["of"] = ring if some == box else None
    elif kind == "frame":
        figure = random.choice(("rectangle", "rectangle", "rectangle", "rounded-rectangle", "ellipse"))
        frame = sheet.tool.outline(figure, box.grown(letter * random.uniform(0.2, 0.6)))
        sheet.page.items[line]["of"] = sheet.shape(frame, figure)
    elif kind == "aside":
        place = complex(box.right + letter * random.uniform(3.5, 7), box.bottom + random.gauss(0, 2 * letter))
        note = sheet.write(shifted(hand.text(2), place))
        sheet.connect(line, note, random.choice(("straight", "curved")), "open")
    elif kind == "hook" and line == len(sheet.page.items) - 1:  # an arrow that turns to a remark at the side
        start = complex(box.right - letter, box.top - letter / 4)
        way = start + letter * np.array([0, -1j, 2.5 - 1j]) * random.uniform(0.7, 1.5)
        sheet.shape(sheet.shaft_and_head(way, "open"), "arrow", ends=(line, line + 2))
        sheet.write(shifted(hand.text(2, 0.85), way[-1] + letter * (0.5 + 0.3j)))
    elif kind == "brace" and some.width > 1.5 * letter:
        under = sheet.shape(brace(hand, *some.grown(letter / 8).places([1j, 1 + 1j])), "brace")
        if line == under - 1 and sheet.chance(0.5):
            sheet.beside(under, hand.name(0.8) if sheet.chance(0.5) else hand.text(1, 0.8), math.pi / 2)
    elif kind == "doodle":
        size = letter * random.uniform(1.5, 5)
        sheet.doodle(complex(box.right + size + letter * random.uniform(0, 3), box.centre.imag), size)
    elif kind == "person":
        height = letter * random.uniform(1.6, 3.5)
        place = complex(box.left - height / 3 - letter * random.uniform(0.5, 2), box.centre.imag)
        sheet.shape(draw_figure(hand, "actor", Box.at(place, height, height)), "actor")
    elif kind == "number":  # in a ring, before the line
        size = letter * random.uniform(1.2, 2)
        ring_box = Box.at(complex(box.left - size * random.uniform(0.7, 1.3), box.centre.imag), size, size)
        sheet.node("ellipse", ring_box, [centred(hand.spell(random.choice("123456789ab"), 0.8), 0)])
    elif kind == "lead":  # an arrow that points at the line, or away from it
        near = box.places([random.choice((0.5j, 0.5j, 1 + 0.5j, random.random(), random.random() + 1j))])[0]
        outward = heading(complex(box.shares(np.array([near]))[0]) - 0.5 - 0.5j + jitter(random, 0.12))
        way = near + outward * letter * np.array([random.uniform(2, 4.5), random.uniform(0.2, 0.6)])
        inward = sheet.chance(0.6)
        sheet.shape(
            sheet.shaft_and_head(way if inward else way[::-1], "open"),
            "arrow",
            ends=(None, line) if inward else (line, None),
        )
    elif kind == "cancel":  # one term of a formula
        term = Box.at(box_of([random.choice(sheet.ink(line))]).centre, letter * random.uniform(0.8, 1.6), 1.6 * letter)
        sheet.shape([hand.stroke(term.places(random.choice(([1, 1j], [1j, 1], [0, 1 + 1j]))))], "strike")
    elif kind == "rule":
        margin = box.grown(letter * random.uniform(0.4, 1))
        way = random.choice(([-0.2 + 1j, 1.8 + 1j], [-1j, 3j], [1 - 1j, 1 + 3j]))
        sheet.shape([sheet.tool.stroke(margin.places(way))], "line")


def _gather(sheet: Sheet, lines: list[int]) -> None:
    """A brace beside some lines, or a frame round them."""
    box = Box.union(map(sheet.box, lines)).grown(sheet.letter * sheet.random.uniform(0.1, 0.7))
    if sheet.chance(0.25):
        frame = sheet.shape(sheet.tool.outline("rectangle", box), "rectangle")
        for line in lines:
            sheet.page.items[line]["of"] = sheet.page.items[line]["of"] or frame
        return
    on_left = sheet.chance(0.5)
    gathered = sheet.shape(brace(sheet.hand, *box.places([0, 1j] if on_left else [1 + 1j, 1])), "brace")
    if sheet.chance(0.6):
        del sheet.page.items[
            sheet.beside(gathered, sheet.hand.text(2) if sheet.chance(0.6) else sheet.hand.name(), math.pi * on_left)
        ]["of"]


def ruled(sheet: Sheet, box: Box, columns: list[float], rows: list[float], framed: bool = True) -> Ink:
    """A table's ink, with inner rules at these shares of its width and height."""
    hand = sheet.tool
    if framed and not (columns and rows) and sheet.chance(0.3):  # cell by cell, each sharing a side with the last
        edges, across = [*(columns or rows), 1], bool(columns)
        ink = hand.outline("rectangle", Box.around(box.places([0, edges[0] + 1j if across else 1 + 1j * edges[0]])))
        for near, far in zip(edges, edges[1:], strict=False):
            sides = np.array([near, far, far + 1j, near + 1j])
            ink += hand.strokes(box.places(sides if across else 1j * sides.conj()))
        return ink
    rules = [[[1j * share, 1 + 1j * share] for share in rows], [[share, share + 1j] for share in columns]]
    sheet.random.shuffle(rules)
    ink = hand.outline("rectangle", box) if framed else []
    for start, end in (box.places(ends) for ends in rules[0] + rules[1]):
        pause = start + (end - start) * sheet.random.uniform(0.5, 0.85)  # a rule made longer afterwards
        ink += hand.strokes([start, pause, end], 1) if sheet.chance(0.06) else [hand.stroke([start, end])]
    return ink


def packed_boxes(sheet: Sheet) -> None:
    """Whole boxes that touch or nearly do, as layers or a row of parts; often in a frame, and now and then askew."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    stacked, gap = sheet.chance(0.5), letter * random.uniform(0.1, 0.8)
    corner, figure = 0j, random.choice(("rectangle", "rectangle", "rectangle", "rounded-rectangle"))
    for _ in range(random.randint(1, 4)):
        lines = [centred(hand.text(1) if sheet.chance(0.6) else hand.name(), 0)]
        room = box_of(lines[0]).grown(letter * random.uniform(0.15, 0.7))
        box = room.moved(corner - room.corner + jitter(random, gap / 4))
        sheet.node(figure, box, lines if sheet.chance(0.85) else [])
        corner += 1j * (box.height + gap) if stacked else box.width + gap
    if sheet.chance(0.4):
        sheet.shape(sheet.tool.outline("rectangle", box_of(sheet.page.paths).grown(gap + 0.3 * letter)), "rectangle")
    if sheet.chance(0.25):
        sheet.page.paths = turned(sheet.page.paths, random.uniform(-0.6, 0.6))


def table(sheet: Sheet) -> None:
    """Grids with or without a frame, arrays and stacks."""
    random, hand, letter = sheet.random, sheet.hand, sheet.letter
    worded, grid = sheet.chance(0.35), sheet.chance(0.55)
    count = random.randint(2, 4 if worded else 9)
    columns, rows = (
        (random.randint(2, 4), random.randint(2, 5)) if grid else random.choice(((count, 1), (count, 1), (1, count)))
    )
    widths = [
        letter * (random.uniform(4, 7) if worded and sheet.chance(0.8) else random.uniform(1.5, 2.2))
        for _ in range(columns)
    ]
    xs = np.cumsum([0, *widths]) * random.uniform(1, 1.4)
    ys = np.cumsum([0, *(random.uniform(0.85, 1.15) for _ in range(rows))]) * letter * random.uniform(1.5, 2.8)
    whole, framed = Box(0, 0, xs[-1], ys[-1]), not grid or sheet.chance(0.55)
    row_rules = list(ys[1 : -1 if sheet.chance(0.65) or not grid else 2] / ys[-1])
    frame = sheet.shape(ruled(sheet, whole, list(xs[1:-1] / xs[-1]), row_rules, framed), "table")
    filled, numbered = random.choice((0, 0.5, 0.9, 1, 1, 1)), sheet.chance(0.3)
    for row in range(rows):
        for column in range(columns):
            cell = Box(xs[column], ys[row], xs[column + 1], ys[row + 1])
            if sheet.chance(filled):
                text = hand.text(1, 0.85) if cell.width > 3.5 * letter else hand.name()
                shrink = min(1, 0.85 * cell.width / (box_of(text).width + 1e-6))
                sheet.write(centred([path * shrink for path in text], cell.centre + jitter(random, letter / 8)), frame)
    for column in range(columns if numbered else 0):
        sheet.write(centred(hand.spell(str(column), 0.7), (xs[column] + xs[column + 1]) / 2 - 0.7j * letter))
    if sheet.chance(0.35):
        tip = whole.places([random.random() + 1j])[0] + 0.3j * letter
        way = np.array([tip + letter * complex(random.gauss(0, 0.4), random.uniform(1.2, 3)), tip])
        pointer = sheet.shape(sheet.shaft_and_head(way, "open"), "arrow", ends=(None, frame))
        sheet.page.items[pointer]["from"] = sheet.write(centred(hand.name(), way[0] + 0.9j * letter))
